components <- function(fit, call) {
  list(r_call = call, sdev = fit$sdev, eigenvalues = fit$sdev^2, proportion = fit$sdev^2 / sum(fit$sdev^2),
    loadings = fit$rotation, scores = fit$x)
}
cases <- lapply(c("ecuador", "usarrests"), function(dataset) {
  x <- get_x(dataset); n <- nrow(x); columns <- seq_len(ncol(x))
  p_value <- Vectorize(function(i, j) if (i == j) 0 else cor.test(x[, i], x[, j])$p.value)
  kmo <- psych::KMO(cor(x))
  bartlett <- psych::cortest.bartlett(cor(x), n)
  scaled <- prcomp(x, scale. = TRUE)
  by_princomp <- princomp(x, cor = TRUE)
  lambda <- scaled$sdev[1:2] * sqrt(n)
  list(id = dataset, dataset = dataset, n = n, variables = colnames(x), mean = colMeans(x), sd = apply(x, 2, sd),
    correlation = list(r_call = "cor(x); cor.test(x[,i],x[,j])$p.value (two-sided, unadjusted; diagonal set to 0)",
      r = cor(x), p = outer(columns, columns, p_value)),
    kmo = list(r_call = "psych::KMO(cor(x))", overall = kmo$MSA, msa = kmo$MSAi),
    bartlett = list(r_call = "psych::cortest.bartlett(cor(x),n)", chisq = bartlett$chisq, df = bartlett$df,
      p = bartlett$p.value),
    prcomp_z = components(scaled, "prcomp(x,scale.=TRUE)"), prcomp_raw = components(prcomp(x), "prcomp(x)"),
    princomp_cor = list(r_call = "princomp(x,cor=TRUE)", sdev = by_princomp$sdev,
      loadings = unclass(by_princomp$loadings), scores = by_princomp$scores),
    biplot = list(
      r_call = paste("f<-prcomp(x,scale.=TRUE); L<-f$sdev[1:2]*sqrt(n); rows=f$x/L, arrows=f$rotation*L as in",
        "biplot(f,scale=1); variable_correlations=cor(x,f$x)"),
      rows = sweep(scaled$x[, 1:2], 2, lambda, "/"), arrows = sweep(scaled$rotation[, 1:2], 2, lambda, "*"),
      variable_correlations = cor(x, scaled$x[, 1:2])),
    kaiser_components = sum(scaled$sdev > 1))
})
about <- "Loadings are variables x components, scores are rows x components. The sign of each component is arbitrary."
put_json(list(about = about, cases = cases), "pca")
