runs <- expand.grid(k = c(2, 3, 5, 8), metric = c("euclidean", "manhattan"),
  dataset = c("usarrests", "utilities", "mtcars"), stringsAsFactors = FALSE)
cases <- .mapply(function(k, metric, dataset) {
  x <- get_x(dataset, "z")
  fit <- pam(x, k, metric = metric)
  list(id = path_id(dataset, metric, paste0("k", k)), dataset = dataset, metric = metric, k = k,
    r_call = "pam(scale(x),k,metric=metric)", medoids = fit$id.med, cost = fit$objective[["swap"]] * nrow(x),
    labels = fit$clustering)
}, runs, NULL)
put_json(list(cases = cases), "pam")
