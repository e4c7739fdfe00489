cases <- list()
for (input in list(c("usarrests", "z"), c("utilities", "z"), c("ecuador", "none"))) {
  d <- dist(get_x(input[1], input[2]))
  for (method in names(R_CALL)) {
    case <- c(
      list(id = path_id(input, method), dataset = input[1], standardize = input[2], metric = "euclidean"),
      tree_case(d, method))
    if (method == "diana") case$divisive_coefficient <- diana(d)$dc
    if (method %in% c("single", "complete", "average")) case$agglomerative_coefficient <- agnes(d, method = method)$ac
    cases <- c(cases, list(case))
  }
}
put_json(list(about = "Hierarchical trees; d = dist(x). Heights are in merge order.", cases = cases), "linkage")
