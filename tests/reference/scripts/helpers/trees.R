# Trees, their cuts, and whether ties decide them.
R_CALL <- c(
  single = 'hclust(d,"single")', complete = 'hclust(d,"complete")', average = 'hclust(d,"average")',
  mcquitty = 'hclust(d,"mcquitty")', ward.D = 'hclust(d,"ward.D")', ward.D2 = 'hclust(d,"ward.D2")',
  centroid_geometric = '{h<-hclust(d^2,"centroid");h$height<-sqrt(h$height);h}',
  median_geometric = '{h<-hclust(d^2,"median");h$height<-sqrt(h$height);h}',
  centroid_unsquared = 'hclust(d,"centroid")', median_unsquared = 'hclust(d,"median")',
  flexible = 'as.hclust(agnes(d,diss=TRUE,method="flexible",par.method=0.625))',
  diana = "as.hclust(diana(d,diss=TRUE))")
SCIPY <- c(single = "single", complete = "complete", average = "average", mcquitty = "weighted",
  ward.D2 = "ward", centroid_geometric = "centroid", median_geometric = "median")

tree <- function(d, method) eval(str2lang(R_CALL[[method]]))
cophenetic_r <- function(d, h) cor(as.vector(d), as.vector(cophenetic(h)))
cut_k <- function(h, k) unname(stats::cutree(h, k))
by_first_appearance <- function(labels) match(labels, unique(labels))
silhouettes <- function(d, labels) unname(silhouette(labels, d)[, "sil_width"])
total_ss <- function(x) sum(scale(x, scale = FALSE)^2)
wss <- function(x, labels) sum(sapply(split.data.frame(x, labels), total_ss))

# Replays the merges with the Lance-Williams update. Confirms every height, and says whether some step had a
# second pair of clusters at the same smallest distance.
has_tied_step <- function(d, method, h) {
  if (method == "diana") return(any(diff(h$height) <= 1e-10 * h$height[-1]))
  power <- if (method %in% c("ward.D2", "centroid_geometric", "median_geometric")) 2 else 1
  D <- unname(as.matrix(d))^power
  diag(D) <- Inf
  size <- rep(1, nrow(D)); slot <- integer(); tied <- FALSE
  for (step in seq_along(h$height)) {
    pair <- sapply(h$merge[step, ], function(node) if (node < 0) -node else slot[node])
    i <- pair[1]; j <- pair[2]
    e <- D[i, j]; a <- D[, i]; b <- D[, j]; p <- size[i]; q <- size[j]
    stopifnot(abs(e^(1 / power) - h$height[step]) <= 1e-8 * (1 + abs(h$height[step])))
    tied <- tied || sum(D <= e + 1e-10 * abs(e)) > 2
    merged <- switch(sub("[_.].*", "", method),
      single = pmin(a, b), complete = pmax(a, b), average = (p * a + q * b) / (p + q), mcquitty = (a + b) / 2,
      ward = ((p + size) * a + (q + size) * b - size * e) / (p + q + size),
      centroid = (p * a + q * b) / (p + q) - p * q * e / (p + q)^2, median = (a + b) / 2 - e / 4,
      flexible = 0.625 * (a + b) - 0.25 * e)
    merged[pair] <- Inf
    D[i, ] <- D[, i] <- merged
    D[j, ] <- D[, j] <- Inf
    size[i] <- p + q; slot[step] <- i
  }
  tied
}

# Shuffles the rows and nudges the distances by one part in 1e12, to see which answers depend on ties.
tie_info <- function(d, method, h, ks) {
  set.seed(1)
  D <- as.matrix(d)
  moved <- c(heights = FALSE, labels = FALSE, cophenetic_r = FALSE)
  for (trial in 1:40) {
    rows <- sample(nrow(D))
    nudged <- as.dist(D[rows, rows]) * (1 + 1e-12 * runif(length(d)))
    other <- tree(nudged, method)
    moved <- moved | c(
      max(abs(sort(other$height) - sort(h$height))) > 1e-9 * max(h$height),
      any(sapply(ks, function(k) by_first_appearance(cut_k(other, k)[order(rows)]) != cut_k(h, k))),
      abs(cophenetic_r(nudged, other) - cophenetic_r(d, h)) > 1e-9)
  }
  list(has_ties = has_tied_step(d, method, h) || any(moved), tie_sensitive = as.list(moved))
}

tree_shape <- function(h, ks) {
  list(merge = h$merge, heights = h$height, leaf_order = h$order, labels = by_key(ks, function(k) cut_k(h, k)))
}

tree_case <- function(d, method, ks = 2:6) {
  h <- tree(d, method)
  ks <- ks[ks < attr(d, "Size")]
  c(list(method = method, scipy_method = as.list(SCIPY)[[method]], r_call = R_CALL[[method]]),
    if (method == "flexible") list(params = list(beta = -0.25, par.method = 0.625)),
    tree_shape(h, ks),
    list(cophenetic_r = cophenetic_r(d, h), has_inversions = any(diff(h$height) < -1e-12)),
    tie_info(d, method, h, ks))
}
