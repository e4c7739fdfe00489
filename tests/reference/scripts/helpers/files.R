# Reading the tables, and writing tables and JSON.
data_path <- function(name) file.path("..", "data", paste0(name, ".csv"))

put_table <- function(x, name, corner = "label") {
  x <- setNames(data.frame(rownames(x), x), c(corner, colnames(x)))
  write.csv(x, data_path(name), quote = FALSE, na = "", row.names = FALSE)
}

# Results are computed from the files that the tests read: the package's own tables, or those in data/.
get_table <- function(name) {
  bundled <- file.path("../../../clusterwidgets/data/tables", paste0(name, ".csv"))
  read.csv(if (file.exists(bundled)) bundled else data_path(name), row.names = 1, check.names = FALSE,
    na.strings = "", stringsAsFactors = TRUE, encoding = "UTF-8")
}

get_x <- function(name, standardize = "none") {
  x <- as.matrix(Filter(is.numeric, get_table(name)))
  if (standardize == "z") scale(x)[, ] else x
}

path_id <- function(...) paste(c(...), collapse = "/")
by_key <- function(keys, f) setNames(lapply(keys, f), keys)
by_column <- function(m) by_key(colnames(m), function(name) unname(m[, name]))

# A double gets 15 digits, or 17 if 15 do not give it back. I() forces an array; a matrix is its rows.
to_json <- function(x) {
  if (is.null(x)) return("null")
  array <- function(items) paste0("[", paste(items, collapse = ","), "]")
  if (is.matrix(x)) return(array(apply(x, 1, function(row) to_json(I(row)))))
  if (is.list(x)) {
    items <- vapply(x, to_json, "")
    if (is.null(names(x))) return(array(items))
    return(paste0("{", paste0('"', names(x), '":', items, collapse = ","), "}"))
  }
  is_array <- inherits(x, "AsIs") || length(x) != 1
  x <- as.vector(unclass(x))
  items <- if (is.character(x)) encodeString(x, quote = '"') else if (is.logical(x)) tolower(x) else {
    short <- sprintf("%.15g", x)
    ifelse(suppressWarnings(as.numeric(short)) == x, short, sprintf("%.17g", x))
  }
  items[is.na(x) | is.infinite(x)] <- "null"
  if (is_array) array(items) else items
}

# One case a line. The last digits vary with the BLAS, so a file that differs only in those is left alone.
put_json <- function(x, name) {
  sections <- vapply(x, function(section) {
    if (!is.list(section) || !is.null(names(section))) return(to_json(section))
    paste0("[\n", paste(vapply(section, to_json, ""), collapse = ",\n"), "\n]")
  }, "")
  text <- paste0("{\n", paste0('"', names(x), '":', sections, collapse = ",\n"), "\n}")
  path <- file.path("..", paste0(name, ".json"))
  new <- jsonlite::parse_json(text)
  changes <- if (file.exists(path)) all.equal(jsonlite::read_json(path), new, tolerance = 1e-9) else "new"
  if (isTRUE(changes)) changes <- "the same to 1e-9" else writeLines(text, path)
  cat(basename(path), ": ", paste(head(changes, 10), collapse = "\n  "), "\n", sep = "")
}
