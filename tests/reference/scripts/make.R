# Writes the reference files again: Rscript tests/reference/scripts/make.R [pca kmeans ...]
SCRIPTS <- c("tables", "linkage", "tied_trees", "distances", "validity", "compare", "pca", "kmeans", "pam", "worked")
PACKAGES <- c("cluster", "dendextend", "fpc", "jsonlite", "mclust", "NbClust", "psych", "vegan")

chosen <- if (length(commandArgs(TRUE))) commandArgs(TRUE) else SCRIPTS
if (!all(chosen %in% SCRIPTS)) stop("Choose among: ", toString(SCRIPTS))
absent <- setdiff(PACKAGES, rownames(installed.packages()))
if (length(absent)) stop("Install these R packages: ", toString(absent))
if ("kmeans" %in% chosen && !nzchar(Sys.which("pspp"))) stop("kmeans needs GNU PSPP's pspp on the PATH.")

# Rscript spells a space in the script's path as ~+~.
this_file <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
setwd(dirname(gsub("~+~", " ", this_file, fixed = TRUE)))
library(cluster)
for (helper in c("files", "trees", "nbclust")) source(file.path("helpers", paste0(helper, ".R")))
for (script in intersect(SCRIPTS, chosen)) source(paste0(script, ".R"), local = new.env())
