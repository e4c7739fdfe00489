"""Each measure's values, against R, SciPy or its formula written out for one pair."""

from itertools import combinations
from math import sqrt

import numpy as np
import pandas as pd
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import clusterwidgets as cw
from clusterwidgets.engine.measures import correlation
from clusterwidgets.engine.measures.binary import BINARY_MEASURES

RNG = np.random.default_rng(0)
NUMBERS = RNG.gamma(2, size=(25, 7))
WEIGHTS = RNG.uniform(0.2, 3, 7)
COUNTS = RNG.poisson(2, (12, 8)).astype(float)
FLAGS = RNG.random((14, 9)) < 0.45
GAPPY = np.where(RNG.random(COUNTS.shape) < 0.12, np.nan, COUNTS)


def condensed(data, **options):
    return squareform(cw.distances(data, **{"standardize": None, **options}).to_numpy(), checks=False)


def by_pair(formula, table):
    """The formula on each pair's shared cells."""
    return [formula(x[~np.isnan(x + y)], y[~np.isnan(x + y)]) for x, y in combinations(table * 1.0, 2)]


@pytest.mark.parametrize(
    "case",
    reference.cases("distances", lambda case: case["metric"] != "euclidean_daisy_stand"),
    ids=reference.case_id,
)
def test_distances_match_r(case):
    table, name = reference.table(case["dataset"]), case["metric"]
    options = {"metric": name, "standardize": case["standardize"], "convention": "r"}
    if name.endswith("_between_columns"):
        options |= {"metric": name.split("_")[0], "of": "columns"}
    elif name == "minkowski_p3":
        options |= {"metric": "minkowski", "p": 3}
    elif name.startswith("gower"):
        options |= {"metric": "gower", "types": case.get("types"), "weights": case.get("weights")}
    if case["dataset"] == "iris":
        table.index = [f"iris{i:03}" for i in range(1, 151)]
    found = cw.distances(table, **options).loc[case["objects"], case["objects"]]
    # R leaves Dice undefined for two rows with nothing present; like Jaccard's, ours is 0.
    expected = [value or 0 for value in case["condensed"]]
    assert_allclose(squareform(found.to_numpy()), expected, rtol=1e-10, atol=1e-13)


WEIGHTED = [
    "euclidean",
    "sqeuclidean",
    "cityblock",
    "canberra",
    "cosine",
    "correlation",
    "braycurtis",
    "hamming",
]


@pytest.mark.parametrize("metric", [*WEIGHTED, "chebyshev", "mahalanobis", "seuclidean"])
def test_scipys_names_give_scipys_values(metric):
    table = NUMBERS.round(1) - 1
    assert_allclose(condensed(table, metric=metric), pdist(table, metric), rtol=1e-11)


@pytest.mark.parametrize("metric", WEIGHTED)
def test_weights_mean_what_they_do_in_scipy(metric):
    table = NUMBERS.round(1)
    assert_allclose(condensed(table, metric=metric, weights=WEIGHTS), pdist(table, metric, w=WEIGHTS))


@pytest.mark.parametrize("p", [0.5, 1, 2, 3.5, 40, np.inf])
def test_minkowski(p):
    found = condensed(NUMBERS, metric="minkowski", p=p, weights=WEIGHTS)
    assert_allclose(found, pdist(NUMBERS, "minkowski", p=p, w=WEIGHTS))


def test_a_high_power_does_not_overflow():
    found = condensed(NUMBERS * 1e6, metric="minkowski", p=5000)
    assert_allclose(found, pdist(NUMBERS * 1e6, "chebyshev"), rtol=1e-3)


def chi_square(x, y):
    table = np.array([x, y])[:, x + y > 0]
    return stats.chi2_contingency(table, correction=False).statistic


FORMULAS = [
    ({"metric": "power", "p": 3, "r": 2}, lambda x, y: sqrt(8 * np.mean(abs(x - y) ** 3))),
    ({"metric": "sqeuclidean"}, lambda x, y: 8 * np.mean((x - y) ** 2)),
    ({"metric": "canberra"}, lambda x, y: 8 * np.mean(abs(x - y) / np.maximum(x + y, 1))),
    ({"metric": "braycurtis"}, lambda x, y: sum(abs(x - y)) / sum(x + y)),
    ({"metric": "hamming"}, lambda x, y: np.mean(x != y)),
    ({"metric": "chisq"}, lambda x, y: sqrt(chi_square(x, y))),
    ({"metric": "ph2"}, lambda x, y: sqrt(chi_square(x, y) / sum(x + y))),
    ({"metric": "cosine"}, lambda x, y: 1 - x @ y / sqrt((x @ x) * (y @ y))),
    ({"metric": "pearson"}, lambda x, y: 1 - np.corrcoef(x, y)[0, 1]),
    ({"metric": "pearson", "absolute": True}, lambda x, y: 1 - abs(np.corrcoef(x, y)[0, 1])),
    ({"metric": "spearman"}, lambda x, y: 1 - stats.spearmanr(x, y).statistic),
    ({"metric": "kendall"}, lambda x, y: 1 - stats.kendalltau(x, y).statistic),
]


@pytest.mark.parametrize("table", [COUNTS, GAPPY], ids=["complete", "pairwise"])
@pytest.mark.parametrize(("options", "formula"), FORMULAS, ids=[str(options) for options, _ in FORMULAS])
def test_formulas(table, options, formula):
    assert_allclose(condensed(table, missing="pairwise", **options), by_pair(formula, table), atol=1e-13)


@pytest.mark.parametrize("table", [COUNTS, GAPPY], ids=["complete", "pairwise"])
@pytest.mark.parametrize("limit", ["KEPT_SIGNS", "SORTED_VARIABLES"])
def test_kendalls_routes_for_wide_tables_agree(table, limit, monkeypatch):
    expected = condensed(table, metric="kendall", missing="pairwise")
    monkeypatch.setattr(correlation, limit, 0)
    assert_allclose(condensed(table, metric="kendall", missing="pairwise"), expected, atol=1e-14)


def spss_binary(keyword, x, y):
    a, b, c, d = (float(np.sum((x == i) & (y == j))) for i, j in [(1, 1), (1, 0), (0, 1), (0, 0)])
    n, m = a + b + c + d, (a + b) * (a + c) * (b + d) * (c + d)
    t1, t2 = max(a, b) + max(c, d) + max(a, c) + max(b, d), max(a + c, b + d) + max(a + b, c + d)
    formulas = {
        "RR": lambda: a / n,
        "SM": lambda: (a + d) / n,
        "JACCARD": lambda: a / (a + b + c) if d < n else 1,
        "DICE": lambda: 2 * a / (2 * a + b + c) if d < n else 1,
        "SS1": lambda: 2 * (a + d) / (2 * (a + d) + b + c),
        "RT": lambda: (a + d) / (a + d + 2 * (b + c)),
        "SS2": lambda: a / (a + 2 * (b + c)) if d < n else 1,
        "K1": lambda: a / (b + c) if b + c else 9999.999,
        "SS3": lambda: (a + d) / (b + c) if b + c else 9999.999,
        "K2": lambda: (a / (a + b) + a / (a + c)) / 2,
        "SS4": lambda: (a / (a + b) + a / (a + c) + d / (b + d) + d / (c + d)) / 4,
        "HAMANN": lambda: (a + d - b - c) / n,
        "OCHIAI": lambda: a / sqrt((a + b) * (a + c)),
        "SS5": lambda: a * d / sqrt(m),
        "PHI": lambda: (a * d - b * c) / sqrt(m),
        "LAMBDA": lambda: (t1 - t2) / (2 * n - t2),
        "D": lambda: (t1 - t2) / (2 * n),
        "Y": lambda: (sqrt(a * d) - sqrt(b * c)) / (sqrt(a * d) + sqrt(b * c)),
        "Q": lambda: (a * d - b * c) / (a * d + b * c),
        "DISPER": lambda: (a * d - b * c) / n**2,
        "BEUCLID": lambda: sqrt(b + c),
        "BSEUCLID": lambda: b + c,
        "SIZE": lambda: (b - c) ** 2 / n**2,
        "PATTERN": lambda: b * c / n**2,
        "BSHAPE": lambda: (n * (b + c) - (b - c) ** 2) / n**2,
        "VARIANCE": lambda: (b + c) / (4 * n),
        "BLWMN": lambda: (b + c) / (2 * a + b + c) if d < n else 0,
    }
    try:
        return formulas[keyword]()
    except ZeroDivisionError:
        return np.nan


SPSS_KEYWORDS = [
    "RR",
    "SM",
    "JACCARD",
    "DICE",
    "SS1",
    "RT",
    "SS2",
    "K1",
    "SS3",
    "K2",
    "SS4",
    "HAMANN",
    "OCHIAI",
    "SS5",
    "PHI",
    "LAMBDA",
    "D",
    "Y",
    "Q",
    "DISPER",
    "BEUCLID",
    "BSEUCLID",
    "SIZE",
    "PATTERN",
    "BSHAPE",
    "VARIANCE",
    "BLWMN",
]


@pytest.mark.parametrize("layout", ["few rows", "many rows", "skipped cells"])
@pytest.mark.parametrize("keyword", SPSS_KEYWORDS)
def test_binary_measures(keyword, layout):
    table = np.vstack([FLAGS, FLAGS[:1], np.zeros((2, 9)), np.ones((1, 9))])
    n = len(table)
    if layout == "skipped cells":
        table[np.random.default_rng(1).random(table.shape) < 0.1] = 9
    given = np.tile(table, (3, 1)) if layout == "many rows" else table
    found = cw.proximities(given, metric=keyword, present=1, absent=0).to_numpy()[:n, :n]
    expected = [spss_binary(keyword, x, y) for x, y in combinations(table, 2)]
    assert_allclose(squareform(found, checks=False), expected, atol=1e-11)
    assert_allclose(found[0, 0], spss_binary(keyword, table[0], table[0]), atol=1e-11)
    assert len(BINARY_MEASURES) == len(SPSS_KEYWORDS)


@pytest.mark.parametrize("metric", ["jaccard", "dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"])
def test_scipys_binary_names(metric):
    assert_allclose(condensed(FLAGS, metric=metric), pdist(FLAGS, metric), atol=1e-15)


@pytest.mark.parametrize(
    ("yes", "no", "codes"),
    [
        (1, 0, {}),
        ("Yes", "No", {}),
        (1, 2, {"present": 1}),
        (1, 2, {"present": 1, "absent": 2}),
        (7, 0, {"absent": 0}),
        (7, 0, {"convention": "r"}),
        ("ill", "well", {"present": "ill"}),
    ],
)
def test_present_and_absent_codes(yes, no, codes):
    flags = np.column_stack([FLAGS, np.zeros(len(FLAGS), bool)])
    found = condensed(pd.DataFrame(np.where(flags, yes, no)), metric="rr", **codes)
    assert_allclose(found, pdist(flags, "russellrao"))


def test_gowers_root_and_a_variable_with_no_range():
    table = pd.DataFrame({"x": [0, 1, 4], "flat": 3, "kind": ["a", "a", "b"]})
    expected = np.array([0.25, 2, 1.75]) / 3
    assert_allclose(condensed(table, metric="gower"), expected)
    assert_allclose(condensed(table, metric="gower_root"), np.sqrt(expected))


def test_an_undefined_pair_is_nan_in_the_matrix_and_refused_by_name_in_a_tree():
    table = pd.DataFrame({"a": [1, np.nan, 3], "b": [np.nan, 2, 5]}, ["x", "y", "z"])
    assert np.isnan(cw.distances(table, missing="pairwise").loc["x", "y"])
    with pytest.raises(ValueError, match="undefined between 'x' and 'y'"):
        cw.hierarchical(table, missing="pairwise")


def test_mahalanobis_warns_of_a_redundant_variable_and_ignores_it():
    with pytest.warns(UserWarning, match="pseudo-inverse"):
        found = condensed(np.column_stack([NUMBERS, NUMBERS.sum(axis=1)]), metric="mahalanobis")
    assert_allclose(found, pdist(NUMBERS, "mahalanobis"))


def test_a_callable_is_called_once_a_pair():
    calls = []

    def manhattan(x, y):
        calls.append(1)
        return abs(x - y).sum()

    tree = cw.hierarchical(NUMBERS, metric=manhattan)
    built_in = cw.hierarchical(NUMBERS, metric="manhattan", standardize=None, method="average")
    assert_allclose(tree.linkage, built_in.linkage)
    pd.testing.assert_frame_equal(tree.sweep(), built_in.sweep())
    assert len(calls) == 25 * 24 / 2


def test_a_callable_similarity():
    found = condensed(NUMBERS, metric=lambda x, y: np.corrcoef(x, y)[0, 1], similarity=True)
    assert_allclose(found, pdist(NUMBERS, "correlation"))


def test_rescale_maps_the_closest_pair_to_0_and_the_farthest_to_1():
    plain = pdist(NUMBERS)
    expected = (plain - plain.min()) / np.ptp(plain)
    assert_allclose(condensed(NUMBERS, rescale=True), expected, atol=1e-15)
    assert_allclose(condensed(plain, metric="precomputed", rescale=True), expected, atol=1e-15)


def test_absolute_then_reverse_then_rescale():
    def own(**options):
        return squareform(cw.proximities(NUMBERS, metric="pearson", **options).to_numpy(), checks=False)

    r = 1 - pdist(NUMBERS, "correlation")
    assert_allclose(own(), r)
    assert_allclose(own(reverse=True), -r)
    assert_allclose(own(rescale=True), (r - r.min()) / np.ptp(r), atol=1e-14)
    v = -abs(r)
    assert_allclose(own(absolute=True, reverse=True, rescale=True), (v - v.min()) / np.ptp(v), atol=1e-14)
    assert_array_equal(
        condensed(NUMBERS, metric="pearson", reverse=True), condensed(NUMBERS, metric="pearson")
    )


def test_precomputed_input_in_every_layout():
    flat = pdist(NUMBERS, "cosine")
    square = squareform(flat)
    lower = np.where(np.tri(25, k=-1, dtype=bool), square, np.nan)
    for given in (flat, list(flat), square, lower):
        assert_allclose(condensed(given, metric="precomputed"), flat)
        assert_allclose(condensed(1 - np.array(given), metric="precomputed", similarity=True), flat)


def test_similarities_above_1_are_taken_from_the_largest():
    shared = reference.table("languages")
    found = cw.distances(shared, metric="precomputed", similarity=True)
    assert_array_equal(found, 10 - shared)
    assert list(found.columns) == list(shared.columns)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (NUMBERS, {"metric": "seuclid"}, "ambiguous"),
        (NUMBERS, {"p": 3}, "p does not apply to Euclidean distance"),
        (NUMBERS, {"metric": "minkowski", "p": 0}, "p must be a number above 0"),
        (NUMBERS, {"metric": "power", "r": np.inf}, "finite"),
        (NUMBERS, {"metric": "kendall", "weights": WEIGHTS}, "weights does not apply"),
        (NUMBERS, {"metric": "mahalanobis", "missing": "pairwise"}, "complete rows"),
        (NUMBERS, {"metric": "gower", "of": "columns"}, "compares rows"),
        (NUMBERS, {"metric": "jaccard"}, r"not binary.*present="),
        (NUMBERS, {"metric": "jaccard", "columns": [0]}, "in row 0, which is neither 1 nor 0"),
        (NUMBERS, {"similarity": True}, "similarity does not apply"),
        (NUMBERS, {"rescale": "yes"}, "True or False"),
        (NUMBERS, {"metric": lambda x, y: -1}, "similarity=True"),
        (NUMBERS, {"metric": lambda x, y: x - y}, "one number"),
        (NUMBERS, {"metric": lambda x, y: np.nan}, "undefined between 0 and 1"),
        (NUMBERS[:, :1], {"metric": "pearson"}, "at least 2 variables"),
        (FLAGS, {"metric": "dice", "standardize": "z"}, "standardize does not apply"),
        (FLAGS, {"present": 1, "absent": 1}, "two different values"),
        ([[1, 2], [3, 3], [2, 5]], {"metric": "pearson"}, "Row 1 has the same value"),
        ([[1, 2], [3, 3], [0, 0]], {"metric": "cosine"}, "Row 2 is 0 throughout"),
        ([[1, -2], [3, 3], [1, 0]], {"metric": "chisq"}, "Row 0 has a negative count"),
        ([[1, 0], [0, 1], [0, 0]], {"metric": "ochiai"}, "undefined between 0 and 2"),
        ({"a": [1, 2, 3]}, {"metric": "gower", "types": {"a": "asymmetric"}}, "call it nominal"),
        ([1, 2, 3, 4], {"metric": "precomputed"}, "such as 3 or 6"),
        (1 - squareform([0.1, 0.2, 0.3]), {"metric": "precomputed"}, "similarity=True"),
        ([1, 2, 3], {"metric": "precomputed", "transform": "log"}, "transform does not apply"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(data, **options)
