# The examples of two sets of course notes, on SPSS and on R, computed from their tables.
cases <- list()
add <- function(id, dataset, standardize, ...) {
  cases <<- c(cases, list(c(list(id = id, dataset = dataset, standardize = standardize), ...)))
}
put_cases <- function(name, about) {
  put_json(list(about = about, cases = cases), name)
  cases <<- list()
}

## Trees
add_tree <- function(id, dataset, metric, method, ks = 2:4) {
  x <- get_x(dataset)
  d <- switch(metric, euclidean = dist(x), precomputed = as.dist(x), "1 - similarity" = as.dist(1 - x),
    "10 - concordance" = as.dist(10 - x))
  case <- tree_case(d, method, ks)
  if (metric == "1 - similarity") case$similarity_levels <- 1 - case$heights
  add(id, dataset, "none", metric = metric, case)
}
three <- c("single", "complete", "average")
six <- c("average", "single", "complete", "ward.D2", "median_unsquared", "centroid_unsquared")
eight <- c(six, "median_geometric", "centroid_geometric")
fits <- function(d, methods) by_key(methods, function(method) cophenetic_r(d, tree(d, method)))
wss_by_k <- function(x, h) by_key(1:7, function(k) wss(x, cut_k(h, k)))
FITS_CALL <- "cor(d,cophenetic(h)); trees as in linkage.json"

add_tree("spss/single_4x4", "spss_dist4", "precomputed", "single")
add_tree("spss/complete_similarities", "spss_sim5", "1 - similarity", "complete")
add_tree("spss/centroid_points", "spss_points5", "euclidean", "centroid_geometric")
for (method in c(three, "mcquitty")) {
  add_tree(paste0("spss/", method, "_rounded"), "spss_dist5_rounded", "precomputed", method)
}
for (method in three) add_tree(paste0("spss/", method, "_exact"), "spss_points5", "euclidean", method)
for (method in eight) add_tree(path_id("rcourse/dist5", method), "rcourse_dist5", "precomputed", method)
add("rcourse/dist5/ranking", "rcourse_dist5", "none", list(r_call = "order of cor(d,cophenetic(hclust(d,m)))",
  ranking = six[order(-unlist(fits(as.dist(get_x("rcourse_dist5")), six)))]))
for (dataset in c("languages", "languages_recounted")) for (method in c(three, "ward.D2")) {
  add_tree(path_id("rcourse", dataset, method), dataset, "10 - concordance", method, 2:6)
}

arrests <- get_x("usarrests", "z")
d <- dist(arrests)
add("rcourse/usarrests/exercise", "usarrests", "z", list(metric = "euclidean", r_call = FITS_CALL,
  cophenetic_r = fits(d, eight), complete_k4_sizes = tabulate(cut_k(tree(d, "complete"), 4)),
  ward_wss = wss_by_k(arrests, tree(d, "ward.D2"))))

cities <- get_x("ecuador")
d <- dist(cities)
ward <- tree(d, "ward.D2")
add("rcourse/ecuador/cophenetic", "ecuador", "none",
  list(metric = "euclidean", r_call = FITS_CALL, cophenetic_r = fits(d, eight)))
add("rcourse/ecuador/ward3", "ecuador", "none", list(metric = "euclidean",
  r_call = 'cutree(hclust(dist(x),"ward.D2"),3)', labels = cut_k(ward, 3), wss = wss_by_k(cities, ward),
  k3_height_interval = ward$height[21:22], clusters_at_printed_height = max(cutree(ward, h = 0.56695)),
  labels_if_standardized = cut_k(tree(dist(scale(cities)), "ward.D2"), 3)))
put_cases("worked_trees", "The hierarchical examples of two sets of course notes, on SPSS and on R, computed with R.")

## k-means
seeded_kmeans <- function(seed, ...) {
  set.seed(seed)
  kmeans(...)
}
x <- get_x("rcourse_abcd")
fit <- seeded_kmeans(123, x, 2, nstart = 20)
start <- rbind(c(2, 2), c(-1, -2))
stopifnot(kmeans(x, start, algorithm = "Lloyd")$cluster == fit$cluster)
add("rcourse/kmeans_abcd", "rcourse_abcd", "none", list(
  r_call = 'set.seed(123); kmeans(x,2,nstart=20); same result from kmeans(x,initial_centres,algorithm="Lloyd")',
  initial_centres = start, labels = fit$cluster, centres = fit$centers, withinss = fit$withinss, totss = fit$totss,
  wss_by_first_group = by_key(c("A", "B", "C", "D", "AB", "AC", "AD"),
    function(group) wss(x, rownames(x) %in% strsplit(group, "")[[1]]))))

fit <- seeded_kmeans(123, arrests, 4, nstart = 25)
add("rcourse/usarrests/kmeans4", "usarrests", "z", list(r_call = "set.seed(123); kmeans(scale(x),4,nstart=25)",
  labels = fit$cluster, sizes = fit$size, centres = fit$centers, withinss = fit$withinss,
  tot_withinss = fit$tot.withinss, totss = fit$totss, raw_means = centres(get_x("usarrests"), fit$cluster)))

for (k in 4:5) {
  fit <- seeded_kmeans(1, get_x("utilities", "z"), k, nstart = 5000, iter.max = 100)
  add(paste0("rcourse/utilities/kmeans", k), "utilities", "z", list(
    r_call = sprintf("set.seed(1); kmeans(x,%d,nstart=5000,iter.max=100)", k), labels = fit$cluster,
    sizes = fit$size, centres = fit$centers, centre_distances = as.vector(dist(fit$centers)),
    tot_withinss = fit$tot.withinss, explained = fit$betweenss / fit$totss))
}

fit <- seeded_kmeans(1, get_x("iris", "z"), 3, nstart = 500)
labels <- by_first_appearance(fit$cluster)
add("rcourse/iris/kmeans3", "iris", "z", list(
  r_call = "set.seed(1); kmeans(x,3,nstart=500); renumbered by first appearance", labels = labels,
  tot_withinss = fit$tot.withinss, tot_withinss_population_sd = fit$tot.withinss * 150 / 149,
  cluster_by_species = unclass(table(labels, get_table("iris")$Species))))
put_cases("worked_kmeans", "Worked examples of k-means, computed with R.")

## The vote on k
beside_printed <- function(what, printed, computed) {
  stopifnot(printed == computed)
  list(what = what, status = "ok", printed = printed, computed = computed, printed_decimals = 0)
}
vote <- nbclust_vote(run_nbclust(scale(cities), "ward.D2", 2:9, "all"), 2:9)
add("rcourse/ecuador/nbclust", "ecuador", "z", metric = "euclidean", r_call = nbclust_call("ward.D2", 2:9, "all"),
  vote, list(note = "The vote uses z scores; the tree that the notes cut uses raw values.", checks = list(
    beside_printed("votes for k = 2..9", c(6, 8, 2, 0, 5, 0, 1, 2), unlist(vote$votes)),
    beside_printed("majority", 3, vote$majority_k))))
put_cases("worked_vote",
  sprintf("The course's vote on the Ecuadorian cities, as NbClust %s gives it.", packageVersion("NbClust")))

## Principal components
kmo <- psych::KMO(cor(cities))
fit <- princomp(cities, cor = TRUE)
eigenvalues <- fit$sdev^2
put_json(list(id = "rcourse/ecuador/pca", r_call = "psych::KMO(cor(x)); princomp(x,cor=TRUE)", computed = list(
  KMO = kmo$MSA, MSA = kmo$MSAi, sdev = fit$sdev, eigenvalues = eigenvalues, proportion = eigenvalues / 8,
  cumulative = cumsum(eigenvalues) / 8, loadings = unclass(fit$loadings), "Kaiser components" = sum(eigenvalues > 1),
  "acceleration factor" = diff(eigenvalues, differences = 2),
  "optimal-coordinate prediction" = eigenvalues[2:7] + (eigenvalues[2:7] - eigenvalues[8]) / 6:1
)), "worked_pca")
