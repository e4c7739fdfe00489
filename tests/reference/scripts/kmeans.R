from_rows <- function(dataset, standardize, rows) {
  x <- get_x(dataset, standardize)
  lapply(c("Lloyd", "MacQueen", "Hartigan-Wong"), function(algorithm) {
    fit <- kmeans(x, x[rows, ], iter.max = 300, algorithm = algorithm)
    list(id = path_id(dataset, standardize, paste0("k", length(rows)), algorithm), dataset = dataset,
      standardize = standardize, k = length(rows), algorithm = algorithm, initial_rows = rows,
      initial_centres = x[rows, ], r_call = sprintf('kmeans(x,x[initial_rows,],iter.max=300,algorithm="%s")', algorithm),
      r_iterations = fit$iter, labels = fit$cluster, sizes = fit$size, centres = fit$centers,
      withinss = fit$withinss, tot_withinss = fit$tot.withinss, totss = fit$totss)
  })
}

best_of_many <- function(dataset) {
  x <- get_x(dataset, "z")
  list(id = path_id(dataset, "z"), dataset = dataset, standardize = "z",
    r_call = "set.seed(1); kmeans(x,k,nstart=5000,iter.max=100); clusters renumbered by first appearance",
    totss = sum(x^2), k = by_key(2:8, function(k) {
      run <- function(starts) suppressWarnings(kmeans(x, k, nstart = starts, iter.max = 100))
      set.seed(1)
      best <- run(5000)
      labels <- by_first_appearance(best$cluster)
      list(tot_withinss = best$tot.withinss, labels = labels, sizes = tabulate(labels),
        single_start_hit_rate = mean(replicate(500, run(1)$tot.withinss < best$tot.withinss + 1e-8)))
    }))
}

quick_cluster <- function(standardize, k) {
  x <- get_x("utilities", standardize)
  syntax <- sprintf(
    "QUICK CLUSTER X1 TO X8 /CRITERIA=CLUSTERS(%d) MXITER(100) CONVERGE(1e-12) /PRINT=INITIAL CLUSTER.", k)
  file <- tempfile(fileext = ".sps")
  writeLines(c("SET FORMAT=F24.14.", "DATA LIST LIST NOTABLE /X1 TO X8 (F24.0).", "BEGIN DATA.",
    apply(x, 1, function(row) paste(sprintf("%.17g", row), collapse = " ")),
    "END DATA.", "FORMATS X1 TO X8 (F24.14).", syntax), file)
  # The tables are found by their English titles.
  pspp <- function(...) system2("pspp", c(...), stdout = TRUE, env = "LC_ALL=C")
  output <- pspp("-O", "format=csv", shQuote(file))
  printed <- function(title, headers, rows) {
    read.csv(text = output[match(paste("Table:", title), output) + headers + seq_len(rows)], header = FALSE)
  }
  initial <- t(printed("Initial Cluster Centers", 2, ncol(x))[-1])
  final <- t(printed("Final Cluster Centers", 2, ncol(x))[-1])
  labels <- printed("Cluster Membership", 1, nrow(x))[[2]]
  same <- function(a, b) isTRUE(all.equal(unname(a), unname(b), tolerance = 1e-10))
  list(id = path_id("utilities", standardize, paste0("k", k)),
    program = sprintf("GNU PSPP %s (not IBM SPSS)", sub(".* ", "", pspp("--version")[1])),
    dataset = "utilities", standardize = standardize, k = k, syntax = syntax,
    initial_rows = apply(initial, 1, function(centre) which.min(colSums((t(x) - centre)^2))),
    initial_centres = initial, final_centres = final, sizes = printed("Number of Cases in each Cluster", 1, k)[[3]],
    labels = labels, tot_withinss = wss(x, labels), final_centres_are_member_means = same(final, centres(x, labels)),
    same_as_r_lloyd_from_initial = same(labels, kmeans(x, initial, 300, algorithm = "Lloyd")$cluster))
}

put_json(list(
  about = "given_start: cluster j grows from initial centre j. best_of_many: lowest WSS found, not a proven optimum.",
  given_start = c(
    from_rows("usarrests", "z", 1:4), from_rows("utilities", "z", 1:4),
    from_rows("utilities", "z", c(2, 6, 10, 16, 17)), from_rows("iris", "z", c(1, 51, 101)),
    from_rows("mtcars", "z", c(1, 10, 20)), from_rows("ecuador", "none", 1:3)),
  best_of_many = lapply(c("usarrests", "utilities", "iris", "mtcars"), best_of_many),
  pspp_quick_cluster = list(quick_cluster("z", 3), quick_cluster("z", 4), quick_cluster("z", 5), quick_cluster("none", 4))
), "kmeans")
