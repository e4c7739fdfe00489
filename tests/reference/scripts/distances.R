cases <- list()
# `call` sees the whole table as x; the first `rows` objects are kept afterwards.
add <- function(dataset, standardize, metric, call, rows = 6, x = get_x(dataset, standardize), ...) {
  D <- as.matrix(suppressWarnings(eval(str2lang(call))))
  kept <- seq_len(min(rows, nrow(D)))
  cases <<- c(cases, list(list(
    id = path_id(dataset, standardize, metric), dataset = dataset, standardize = standardize, metric = metric,
    ..., r_call = call, objects = rownames(D)[kept], condensed = as.vector(as.dist(D[kept, kept])))))
}

calls <- c(euclidean = "dist(x)", sqeuclidean = "dist(x)^2", manhattan = 'dist(x,"manhattan")',
  maximum = 'dist(x,"maximum")', minkowski_p3 = 'dist(x,"minkowski",p=3)', canberra = 'dist(x,"canberra")',
  mahalanobis = 'vegan::vegdist(x,"mahalanobis")', cosine = "as.dist(1-tcrossprod(x/sqrt(rowSums(x^2))))",
  pearson = "as.dist(1-cor(t(x)))", spearman = 'as.dist(1-cor(t(x),method="spearman"))',
  kendall = 'as.dist(1-cor(t(x),method="kendall"))')
for (input in list(c("usarrests", "none"), c("utilities", "z"), c("ecuador", "none"))) {
  for (metric in names(calls)) add(input[1], input[2], metric, calls[[metric]])
}
add("utilities", "none", "canberra", calls[["canberra"]],
  note = "Rows 1 and 3 are both 0 in X7. R drops that term and multiplies the sum by 8/7; scipy counts it as 0.")
for (metric in c("pearson", "spearman", "kendall")) {
  add("mtcars", "none", paste0(metric, "_between_columns"), sprintf('as.dist(1-cor(x,method="%s"))', metric), 11,
    note = "Objects are the variables; tied ranks occur.")
}
for (standardize in c("none", "z")) for (metric in c("euclidean", "manhattan", "maximum")) {
  add("usarrests_na", standardize, metric, calls[[metric]], 8,
    note = "Uses the columns present in both rows. Sums (not the maximum) are multiplied by p/usable before any root.")
}
add("usarrests", "none", "euclidean_daisy_stand", "daisy(x,stand=TRUE)",
  note = "daisy divides by the mean absolute deviation, not the sd.")

add("usarrests", "none", "gower", 'daisy(x,"gower")')
add("iris", "none", "gower", 'daisy(x,"gower")', x = get_table("iris"), types = list(Species = "nominal"))
add_flowers <- function(dataset, metric, call, first_types = rep("nominal", 3), ...) {
  x <- get_table(dataset)
  types <- setNames(c(first_types, "nominal", "ordinal", "ordinal", "interval", "interval"), names(x))
  x[] <- Map(function(column, type) switch(type, nominal = factor(column), ordinal = ordered(column), column), x, types)
  add(dataset, "none", metric, call, 18, x, types = as.list(types), ...)
}
for (dataset in c("flower", "flower_na")) {
  add_flowers(dataset, "gower", 'daisy(x,"gower")')
  add_flowers(dataset, "gower_asymmetric", 'daisy(x,"gower",type=list(asymm=c(1,3),symm=2))',
    c("asymmetric_binary", "symmetric_binary", "asymmetric_binary"))
}
add_flowers("flower", "gower_weighted", 'daisy(x,"gower",weights=c(1,1,1,2,1,1,3,0.5))',
  weights = c(1, 1, 1, 2, 1, 1, 3, 0.5))

gaps <- "Columns missing in either row are left out."
add("animals", "none", "jaccard", 'dist(x,"binary")', 20, note = paste(gaps, "Two rows with no 1 between them get 0."))
add("animals", "none", "simple_matching", 'daisy(x,"gower",type=list(symm=1:6))', 20, note = gaps)
add("animals", "none", "dice", 'vegan::vegdist(x,"bray",na.rm=TRUE)', 20,
  note = paste(gaps, "null = 0/0, two rows with no 1 between them."))
formulas <- c(ochiai = "1-a/sqrt((a+b)*(a+c))", russell_rao = "1-a/(a+b+c+d)",
  rogers_tanimoto = "1-(a+d)/(a+d+2*(b+c))", phi = "1-(a*d-b*c)/sqrt((a+b)*(c+d)*(a+c)*(b+d))")
for (metric in names(formulas)) {
  add("animals", "none", metric, sprintf('vegan::designdist(x,"%s",abcd=TRUE)', formulas[[metric]]), 10,
    get_x("animals")[1:10, ], note = "1 - similarity, on the first ten rows (no missing cells).")
}

about <- paste("Distances are computed on the whole table (means, sds, ranges, covariances), then cut down to",
  "`objects`. `condensed` is in scipy pdist order.")
put_json(list(about = about, cases = cases), "distances")
