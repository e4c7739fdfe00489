cases <- list()
add <- function(dataset, metric, method, call) {
  d <- dist(get_x(dataset), metric)
  cases <<- c(cases, list(c(
    list(id = path_id(dataset, metric, method), dataset = dataset, standardize = "none", metric = metric,
      method = method, r_call = call),
    tree_shape(eval(str2lang(call)), 2:6))))
}
metrics <- c("euclidean", "manhattan")
methods <- c("single", "complete", "average", "mcquitty", "centroid", "median", "ward.D", "ward.D2")
for (metric in metrics) for (method in methods) add("likert", metric, method, sprintf('hclust(d,"%s")', method))
for (metric in metrics) add("likert", metric, "flexible", 'as.hclust(agnes(d,method="flexible",par.method=0.625))')
add("likert", "manhattan", "diana", "as.hclust(diana(d))")
add("grid", "euclidean", "diana", "as.hclust(diana(d))")

splits <- mona(get_x("animals"))
cases <- c(cases, list(list(id = "animals/mona", dataset = "animals", method = "mona", r_call = "mona(x)",
  leaf_order = splits$order, steps = splits$step, variables = splits$variable)))

about <- paste0("Trees of tables full of ties, from R ", getRversion(), " and cluster ",
  packageVersion("cluster")[, 1:3], "; d = dist(x, metric). likert is 40 x 4 random integers from 1 to 4, ",
  "and grid is 20 x 2, chosen so that rounding settles a tie.")
put_json(list(about = about, cases = cases), "tied_trees")
