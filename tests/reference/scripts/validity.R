cut_statistics <- function(d, labels, x = NULL) {
  found <- fpc::cluster.stats(d, labels, silhouette = FALSE)
  widths <- silhouettes(d, labels)
  c(list(labels = labels, sizes = tabulate(labels), silhouette_rows = widths, silhouette_mean = mean(widths),
      dunn = found$dunn),
    if (!is.null(x)) list(wss = found$within.cluster.ss, ch = found$ch, db = davies_bouldin(x, labels, 1),
      db_rms = davies_bouldin(x, labels, 2)))
}
cuts_case <- function(dataset, standardize, method, metric = "euclidean", x = get_x(dataset, standardize),
                      d = dist(x), call = paste0("h<-", R_CALL[[method]], "; ", CUT_CALL)) {
  h <- tree(d, method)
  c(list(id = path_id(dataset, standardize, method), dataset = dataset, standardize = standardize,
      metric = metric, method = method, r_call = call),
    tie_info(d, method, h, 2:8), if (!is.null(x)) list(total_ss = total_ss(x)),
    list(k = by_key(2:8, function(k) cut_statistics(d, cut_k(h, k), x))))
}
CUT_CALL <- paste("cl<-cutree(h,k); cluster::silhouette(cl,d); fpc::cluster.stats(d,cl) for wss, ch, dunn;",
  "db and db_rms from the definition")
cases <- list(
  cuts_case("usarrests", "z", "ward.D2"), cuts_case("usarrests", "z", "average"),
  cuts_case("utilities", "z", "average"), cuts_case("ecuador", "none", "ward.D2"),
  cuts_case("ecuador", "z", "ward.D2"), cuts_case("iris", "z", "complete"),
  cuts_case("flower", "none", "average", "gower", NULL, as.dist(as.matrix(daisy(flower))), paste(
    'd<-daisy(flower); cl<-cutree(hclust(d,"average"),k); cluster::silhouette(cl,d);',
    "fpc::cluster.stats(d,cl)$dunn")))

nbclust_case <- function(dataset, method, ks) {
  x <- get_x(dataset, "z")
  rounded <- run_nbclust(x, method, ks)
  exact <- run_nbclust(x, method, ks, exact = TRUE)
  stopifnot(identical(round(exact$All.index, 4), rounded$All.index))
  c(list(id = path_id(dataset, "z", method), dataset = dataset, standardize = "z", metric = "euclidean",
      method = method, k = ks, r_call = nbclust_call(method, ks, "alllong"),
      all_index = by_column(exact$All.index), all_critical_values = by_column(exact$All.CriticalValues),
      alllong = nbclust_vote(rounded, ks), all = nbclust_vote(run_nbclust(x, method, ks, "all"), ks),
      best_partition = rounded$Best.partition),
    as_published(x, method, ks, exact))
}
nbclust <- list(nbclust_case("ecuador", "ward.D2", 2:9), nbclust_case("usarrests", "average", 3:6),
  nbclust_case("iris", "complete", 2:8))

about <- paste("Validity of cutree partitions. NbClust all_index and all_critical_values are unrounded;",
  "NbClust prints them rounded to 4 decimals.")
put_json(list(about = about, cases = cases, nbclust = nbclust), "validity")

unscaled <- run_nbclust(get_x("usarrests"), "average", 2:12, distance = "manhattan")
write.csv(rbind(unscaled$All.index, best = unscaled$Best.nc[1, ]), data_path("nbclust_usarrests_unscaled_manhattan"))
