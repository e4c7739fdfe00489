"""Every algorithm against the naive one and SciPy, on tables chosen to break it."""

import naive
import numpy as np
import pytest
from awkward import SCIPY_NAMES, TABLES, source
from scipy.cluster import hierarchy

from clusterwidgets.engine.linkage import points as point_linkage
from clusterwidgets.engine.linkage import rounds
from clusterwidgets.engine.linkage.agglomerate import (
    SMALL,
    agglomerate,
    by_matrix,
    by_scipy,
    by_search,
    choose_algorithm,
)
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.measures.source import MatrixDistances
from clusterwidgets.engine.runtime import threads

METHODS = ("ward", "average", "complete", "single", "weighted", "centroid", "median")
CASES = [(method, form) for method in METHODS for form in SCIPY_NAMES]
SEARCHED = [case for case in CASES if case[0] not in naive.SQUARING or case[1] != "manhattan"]


def check(algorithm, points, method, form):
    before = points.copy()
    distances = source(points, form)
    tree = algorithm(distances, Rule(method))
    naive.assert_merges_closest_pairs(tree, distances.square(), method, distances.squared)
    assert np.array_equal(points, before)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("method", "form"), SEARCHED)
def test_searches_merge_closest_pairs(method, form, table):
    random = np.random.default_rng(1)
    for n, width in ((2, 1), (3, 2), (65, 1), (200, 3), (150, 21)):
        check(by_search, TABLES[table](random, n, width), method, form)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("method", "form"), CASES)
@pytest.mark.parametrize("algorithm", [by_matrix, by_scipy])
def test_matrices_merge_closest_pairs(algorithm, method, form, table):
    random = np.random.default_rng(2)
    for n, width in ((2, 1), (3, 70), (90, 3), (40, 70)):
        check(algorithm, TABLES[table](random, n, width), method, form)


@pytest.mark.parametrize("table", ["normal", "ties", "far apart", "chain"])
@pytest.mark.parametrize("method", ["average", "complete", "weighted"])
@pytest.mark.parametrize("cell_cost", [0, 3, np.inf], ids=["at once", "midway", "never"])
def test_the_switch_to_a_matrix_can_come_at_any_time(monkeypatch, cell_cost, method, table):
    monkeypatch.setattr(rounds, "COORDINATES_PER_CELL", cell_cost)
    check(by_search, TABLES[table](np.random.default_rng(3), 300, 3), method, "euclidean")


@pytest.mark.parametrize("table", ["normal", "ties", "heavy tails"])
@pytest.mark.parametrize("shortlisted", [2, 8])
@pytest.mark.parametrize("stalled", [0.0025, 0.08, 1])
@pytest.mark.parametrize("method", ["ward", "average", "weighted"])
def test_shortlists_survive_switching_between_rounds_and_single_merges(
    monkeypatch, method, stalled, shortlisted, table
):
    monkeypatch.setattr(rounds, "STALLED", stalled)
    monkeypatch.setattr(point_linkage, "SHORTLIST_FROM", 1)
    monkeypatch.setattr(point_linkage, "SHORTLISTED", shortlisted)
    check(by_search, TABLES[table](np.random.default_rng(4), 300, 4), method, "sqeuclidean")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("algorithm", [by_search, by_matrix, by_scipy])
def test_without_ties_the_tree_is_the_naive_one(algorithm, method):
    distances = source(np.random.default_rng(5).normal(size=(200, 4)))
    expected = naive.linkage(distances.square(), method)
    np.testing.assert_allclose(algorithm(distances, Rule(method)), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("method", "form", "table", "width"),
    [
        *((method, "euclidean", "normal", 3) for method in METHODS),
        ("ward", "euclidean", "heavy tails", 24),
        ("ward", "euclidean", "far apart", 2),
        ("ward", "manhattan", "normal", 3),
        ("centroid", "euclidean", "heavy tails", 12),
        ("average", "manhattan", "heavy tails", 6),
        ("single", "manhattan", "blurred", 3),
    ],
)
def test_large_tables_give_scipys_tree(method, form, table, width):
    # Over 64 x 64 rows, so that the index has two levels of boxes.
    points = TABLES[table](np.random.default_rng(6), 4_300, width)
    expected = hierarchy.linkage(hierarchy.distance.pdist(points, SCIPY_NAMES[form]), method)
    tree = agglomerate(source(points, form), method)
    assert hierarchy.is_valid_linkage(tree)
    np.testing.assert_allclose(tree, expected, rtol=1e-11)


@pytest.mark.parametrize(("n", "width"), [(600, 70), (30, 11_000)])
@pytest.mark.parametrize("table", ["normal", "far apart", "blurred"])
def test_wide_tables_in_several_tiles_give_scipys_tree(table, n, width):
    points = TABLES[table](np.random.default_rng(7), n, width)
    expected = hierarchy.linkage(points, "average")
    np.testing.assert_allclose(agglomerate(source(points), "average"), expected, rtol=1e-11)


def test_wide_whole_numbers_keep_their_ties_exactly():
    points = TABLES["ties"](np.random.default_rng(8), 120, 80)
    assert np.array_equal(agglomerate(source(points), "ward"), hierarchy.linkage(points, "ward"))


@pytest.mark.parametrize("method", METHODS)
def test_dissimilarities_need_not_come_from_points(method):
    square = np.triu(np.random.default_rng(9).random((80, 80)), 1)
    square += square.T
    square.flags.writeable = False
    naive.assert_merges_closest_pairs(by_matrix(MatrixDistances(square), Rule(method)), square, method)


@pytest.mark.parametrize(
    ("method", "width"), [*((method, 6) for method in METHODS), ("ward", 24), ("ward", 700)]
)
def test_the_number_of_threads_changes_nothing(monkeypatch, method, width):
    distances = source(TABLES["ties"](np.random.default_rng(10), 700 if width == 700 else 6_000, width) / 3)
    trees = []
    for count in (1, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        trees.append(agglomerate(distances, method))
    assert np.array_equal(*trees)


@pytest.mark.parametrize("algorithm", [by_search, by_matrix, by_scipy])
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e160])
def test_unusable_distances_are_an_error(algorithm, bad):
    points = np.random.default_rng(11).normal(size=(20, 2))
    points[7, 0] = bad
    with pytest.raises(ValueError, match="cannot be clustered"):
        algorithm(source(points), Rule("ward"))


def test_only_small_or_very_wide_tables_give_ward_a_matrix():
    def chosen(n, width):
        return choose_algorithm(source(np.empty((n, width))), Rule("ward"))

    assert chosen(SMALL, 40) is by_scipy
    assert chosen(SMALL + 1, 40) is by_search
    assert chosen(20_000, 500) is by_search
    assert chosen(5_000, 1_000) is by_matrix
