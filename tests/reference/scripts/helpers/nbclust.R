# Running NbClust, and eleven of its indices written again from their definitions.

# NbClust rounds its output to 4 decimals; `exact` runs it with round() switched off.
run_nbclust <- function(x, method, ks, index = "alllong", exact = FALSE, distance = "euclidean") {
  run <- NbClust::NbClust
  environment(run) <- overrides <- new.env(parent = environment(run))
  if (exact) overrides$round <- function(x, ...) x
  # For a cluster of one row, Gap takes sum(diag(v)) of a single variance v. That builds a v x v identity
  # matrix, of gigabytes on unscaled data. This gives the same sum without it.
  overrides$diag <- function(x, ...) if (length(x) == 1 && x > 100) trunc(x) else diag(x, ...)
  pdf(NULL)
  on.exit(dev.off())
  set.seed(1)
  capture.output(result <- suppressWarnings(
    run(x, distance = distance, min.nc = min(ks), max.nc = max(ks), method = method, index = index)))
  result
}

nbclust_call <- function(method, ks, index) {
  sprintf('set.seed(1);NbClust(x,distance="euclidean",min.nc=%d,max.nc=%d,method="%s",index="%s")',
    min(ks), max(ks), method, index)
}

tally <- function(choices, ks) by_key(ks, function(k) sum(choices == k, na.rm = TRUE))

nbclust_vote <- function(result, ks) {
  votes <- tally(result$Best.nc[1, ], ks)
  list(best_nc = as.list(result$Best.nc[1, ]), best_value = as.list(result$Best.nc[2, ]), votes = votes,
    majority_k = ks[which.max(unlist(votes))])
}

centres <- function(x, labels) rowsum(x, labels) / tabulate(labels)
next_to_split <- function(labels, finer) which(tapply(finer, labels, function(each) length(unique(each))) == 2)

davies_bouldin <- function(x, labels, power) {
  means <- centres(x, labels)
  radius <- tapply(sqrt(rowSums((x - means[labels, ])^2))^power, labels, mean)^(1 / power)
  ratios <- outer(radius, radius, "+") / as.matrix(dist(means))
  diag(ratios) <- -Inf
  mean(apply(ratios, 1, max))
}

# Each index twice: as published (column 1), and as NbClust computes it (column 2).
two_ways <- function(x, d, h, k) {
  labels <- cut_k(h, k); finer <- cut_k(h, k + 1); n <- nrow(x); p <- ncol(x)
  inside <- as.vector(dist(labels)) == 0
  within <- d[inside]; between <- d[!inside]; sorted <- sort(as.vector(d))
  nw <- length(within); nb <- length(between); nt <- nw + nb; pairs <- choose(nt, 2)
  plus <- sum(sapply(within, function(each) sum(between > each)))
  minus <- sum(sapply(within, function(each) sum(between < each)))
  total <- crossprod(x); W <- crossprod(x - centres(x, labels)[labels, ]); B <- total - W

  splits <- next_to_split(labels, finer); m <- sum(labels == splits)
  # The split's second half: the real one, and the one that NbClust infers by matching cluster sizes.
  half <- c(max(finer[labels == splits]), 1 + max(which(tabulate(labels) != tabulate(finer)[-1])))
  ss <- function(rows) total_ss(x[rows, , drop = FALSE])
  # For a half of one row, NbClust takes the spread across that row's variables, not 0.
  nbclust_ss <- function(rows) if (sum(rows) == 1) sum((x[rows, ] - mean(x[rows, ]))^2) else ss(rows)
  duda <- c(ss(finer == splits) + ss(finer == half[1]),
    nbclust_ss(finer == splits) + nbclust_ss(finer == half[2])) / ss(labels == splits)

  rbind(
    Hartigan = (wss(x, labels) / wss(x, finer) - 1) * c(n - k - 1, n - k),
    Friedman = c(sum(diag(solve(W) %*% B)), sum(diag(solve(W)) * diag(B))),
    Rubin = c(det(total) / det(W), sum(diag(total)) / sum(diag(W))),
    Cindex = c((sum(within) - sum(head(sorted, nw))) / (sum(tail(sorted, nw)) - sum(head(sorted, nw))),
      (mean(within) - min(within)) / (max(within) - min(within))),
    DB = c(davies_bouldin(x, labels, 1), davies_bouldin(x, labels, 2)),
    Silhouette = mean(silhouettes(d, labels)) + c(0, sum(tabulate(labels) == 1) / n),
    McClain = mean(within) / mean(between) * c(1, nb / nw),
    Tau = (plus - minus) /
      sqrt(c((pairs - choose(nw, 2) - choose(nb, 2)) * pairs, (nt - (1 * nw * nb - plus - minus)) * nt)),
    Duda = duda,
    Pseudot2 = (1 / duda - 1) * (sapply(half, function(j) sum(finer %in% c(splits, j))) - 2),
    Beale = (1 / duda - 1) / c((m - 1) / (m - 2) * 2^(2 / p) - 1, (m - 1) / (m - 2) * (2^(2 / p) - 1)))
}

# The published values, and the k that each picks by NbClust's own rules and critical values.
as_published <- function(x, method, ks, exact) {
  d <- dist(x); h <- tree(d, method); p <- ncol(x)
  both <- sapply(ks, function(k) two_ways(x, d, h, k), simplify = "array")
  published <- by_column(t(both[, 1, ])); theirs <- t(both[, 2, ])
  stopifnot(all.equal(unname(theirs), unname(exact$All.index[, colnames(theirs)]), tolerance = 1e-10))

  critical <- exact$All.CriticalValues[, 1]
  size <- sapply(ks, function(k) sum(cut_k(h, k) == next_to_split(cut_k(h, k), cut_k(h, k + 1))))
  first <- function(holds) which(holds)[1]
  best <- lapply(with(published, list(
    Hartigan = 1 + which.max(abs(diff(Hartigan))), Friedman = 1 + which.max(abs(diff(Friedman))),
    Rubin = 1 + which.min(diff(Rubin, differences = 2)), Cindex = which.min(Cindex), DB = which.min(DB),
    Silhouette = which.max(Silhouette), McClain = which.min(McClain), Tau = which.max(Tau),
    Duda = first(Duda >= critical), PseudoT2 = first(Pseudot2 <= (1 - critical) / critical * (size - 2)),
    Beale = first(suppressWarnings(pf(Beale, p, (size - 2) * p, lower.tail = FALSE)) >= 0.1)
  )), function(position) ks[position])
  choices <- replace(exact$Best.nc[1, ], names(best), unlist(best))
  list(published_definition = published, published_best_nc = best,
    published_votes_all = tally(choices[!names(choices) %in% c("Gap", "Gamma", "Gplus", "Tau")], ks),
    duda_bug_at_k = I(ks[abs(published$Duda - theirs[, "Duda"]) > 1e-9]))
}
