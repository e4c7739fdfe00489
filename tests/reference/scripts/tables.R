# The input tables in data/. The README gives their sources.
flowers <- `rownames<-`(flower, sprintf("flower%02d", 1:18))
put_table(flowers, "flower")
flowers[cbind(c(1, 2, 3, 4, 5, 5, 6), c(4, 7, 1, 5, 3, 8, 6))] <- NA
put_table(flowers, "flower_na")
put_table(animals - 1, "animals")
arrests <- get_table("usarrests")[1:8, ]
arrests[cbind(c(2, 3, 3, 5, 7), c(1, 2, 4, 3, 1))] <- NA
put_table(arrests, "usarrests_na")

square <- function(lower, names, diagonal = 0) {
  m <- matrix(0, length(names), length(names), dimnames = list(names, names))
  m[lower.tri(m)] <- lower
  `diag<-`(m + t(m), diagonal)
}
objects <- paste0("o", 1:5)
put_table(square(c(9, 4, 7, 5, 3, 11), LETTERS[1:4]), "spss_dist4")
put_table(square(c(.39, .75, .56, .81, .24, .63, .72, .42, .12, .93), LETTERS[1:5], 1), "spss_sim5")
put_table(data.frame(v1 = c(1, 2, 4, 7, 5), v2 = c(1, 1, 5, 7, 7), row.names = objects), "spss_points5")
put_table(square(c(1, 5, 8.5, 7.2, 4.5, 7.8, 6.7, 3.6, 2.2, 2), objects), "spss_dist5_rounded")
put_table(square(c(9, 3, 6, 11, 7, 5, 10, 9, 2, 8), LETTERS[1:5]), "rcourse_dist5")
put_table(data.frame(x1 = c(5, -1, 1, -3), x2 = c(3, 1, -2, -2), row.names = LETTERS[1:4]), "rcourse_abcd")

# The first letters of the words for one to ten in eleven languages, and how many each pair shares.
initials <- strsplit(c(E = "ottffssent", N = "ettffssant", Da = "ettffssont", Du = "etdvvzzant",
  G = "ezdvfssanz", Fr = "udtqcsshnd", Sp = "udtccssond", I = "udtqcssond", P = "jdtcpssodd",
  H = "ekhnohhnkt", Fi = "ykknvkskyk"), "")
alike <- sapply(initials, function(a) sapply(initials, function(b) sum(a == b)))
put_table(alike, "languages_recounted")
# The printed table swaps two counts, which changes its trees.
alike["Fi", c("P", "H")] <- alike[c("P", "H"), "Fi"] <- alike["Fi", c("H", "P")]
put_table(alike, "languages")

# Random integers, drawn once. A word is a row, and a digit is a cell.
put_digits <- function(name, ...) {
  x <- do.call(rbind, strsplit(scan(text = c(...), what = "", quiet = TRUE), ""))
  put_table(`dimnames<-`(x, list(paste0("r", seq_len(nrow(x))), letters[seq_len(ncol(x))])), name, "row")
}
put_digits("likert",
  "3443 4441 2322 3431 3413 2412 4214 4442 3434 3123 2324 1311 3222 4324 4211 1333 4433 1244 1223 1221",
  "4314 3132 2241 4144 1412 3311 2423 1442 4222 1412 3214 4412 2214 3112 4414 2141 1413 2123 1143 2343")
put_digits("grid", "13 32 24 24 41 14 21 31 43 12 12 11 42 24 21 31 31 31 41 12")
