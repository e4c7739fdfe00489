x <- get_x("usarrests", "z")
methods <- c("single", "complete", "average")
trees <- by_key(methods, function(method) tree(dist(x), method))
drawn <- lapply(trees, as.dendrogram)
drawn_by_agnes <- by_key(methods, function(method) as.dendrogram(agnes(x, method = method)))

cases <- combn(methods, 2, simplify = FALSE, function(pair) {
  a <- pair[1]; b <- pair[2]
  entanglement <- function(of) by_key(c(1, 1.5, 2), function(L) dendextend::entanglement(of[[a]], of[[b]], L = L))
  agreement <- function(k) {
    left <- cut_k(trees[[a]], k); right <- cut_k(trees[[b]], k)
    index <- dendextend::FM_index(left, right, assume_sorted_vectors = TRUE)
    list(fowlkes_mallows = index, fm_expected = attr(index, "E_FM"), fm_variance = attr(index, "V_FM"),
      adjusted_rand = mclust::adjustedRandIndex(left, right))
  }
  list(id = paste0(a, "_vs_", b), dataset = "usarrests", standardize = "z", metric = "euclidean", left = a, right = b,
    r_call = paste("a,b<-as.dendrogram(hclust(d,m)); dendextend::entanglement(a,b,L), cor_cophenetic(a,b),",
      "cor_bakers_gamma(a,b), FM_index(cutree...); mclust::adjustedRandIndex(cutree...)"),
    entanglement = entanglement(drawn), entanglement_agnes_order = entanglement(drawn_by_agnes),
    cor_cophenetic = dendextend::cor_cophenetic(drawn[[a]], drawn[[b]]),
    bakers_gamma = dendextend::cor_bakers_gamma(drawn[[a]], drawn[[b]]), k = by_key(2:8, agreement))
})

about <- paste("Entanglement (keyed by the exponent L; 1.5 is dendextend's default) depends on the leaf orders",
  "given here, with no untangling.")
put_json(list(about = about, leaf_order = lapply(trees, `[[`, "order"),
  leaf_order_agnes = lapply(drawn_by_agnes, order.dendrogram), cases = cases), "compare")
