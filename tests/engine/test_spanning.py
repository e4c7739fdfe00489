"""The spanning tree against SciPy's single linkage, and Genie against the paper's definition."""

import numpy as np
import pandas as pd
import pytest
from awkward import SCIPY_NAMES, TABLES, source
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.engine.linkage import boruvka, spanning
from clusterwidgets.engine.linkage.genie import genie_merges
from clusterwidgets.engine.linkage.spanning import spanning_tree

ARRESTS = cw.datasets.usarrests()


@pytest.fixture(params=["searched", "in a matrix", "row by row"])
def every_way(request, monkeypatch):
    monkeypatch.setattr(spanning, "for_search", lambda given: given if request.param == "searched" else None)
    if request.param == "row by row":
        monkeypatch.setattr(spanning, "KEPT_ITEMS", 0)


@pytest.mark.usefixtures("every_way")
@pytest.mark.parametrize("table", TABLES)
def test_the_tree_is_minimal_with_and_without_core_distances(table):
    random = np.random.default_rng(0)
    shapes = [(2, 1), (3, 2), (65, 1), (200, 3), (150, 21), (130, 2)]
    for form, (n, width) in zip([*SCIPY_NAMES] * 2, shapes, strict=True):
        distances = source(TABLES[table](random, n, width), form)
        matrix = distances.square()
        for cores in (None, np.sort(matrix)[:, min(6, n - 1)]):
            reach = matrix if cores is None else np.maximum(matrix, np.maximum.outer(cores, cores))
            tree = spanning_tree(distances, cores)
            expected = hierarchy.linkage(squareform(reach, checks=False), "single")
            assert_allclose(tree.lengths, expected[:, 2], rtol=1e-12)
            assert_allclose(tree.lengths, reach[*tree.pairs.T], rtol=1e-12)
            assert tree.single_linkage()[-1, 3] == n


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("form", "width"), [("euclidean", 2), ("manhattan", 3)])
def test_narrow_tables_of_many_tiles_get_the_tree_that_wide_ones_do(monkeypatch, form, width, table):
    distances = source(TABLES[table](np.random.default_rng(5), 2_500, width), form)
    for cores in (None, distances.block(slice(None), slice(40)).min(axis=1)):
        monkeypatch.setattr(boruvka, "NARROW", 3)
        tree = spanning_tree(distances, cores)
        monkeypatch.setattr(boruvka, "NARROW", 0)
        assert_allclose(tree.lengths, spanning_tree(distances, cores).lengths, rtol=1e-12)
        assert tree.single_linkage()[-1, 3] == 2_500


def naive_genie(matrix, gini, weights):
    """Each row's cluster after every merge, from all the distances and no spanning tree."""
    labels, found = np.arange(len(matrix)), []
    for clusters in range(len(matrix), 1, -1):
        totals = np.bincount(labels, weights)
        sizes, allowed = totals[np.unique(labels)], labels[:, None] != labels
        if np.abs(sizes[:, None] - sizes).sum() / 2 / ((clusters - 1) * sizes.sum()) > gini:
            allowed &= (totals[labels] == sizes.min())[:, None]
        a, b = np.unravel_index(np.where(allowed, matrix, np.inf).argmin(), matrix.shape)
        labels = np.where(labels == labels[b], labels[a], labels)
        found.append((matrix[a, b], labels))
    return found


@pytest.mark.parametrize("gini", [0, 0.1, 0.3, 0.5, 1])
@pytest.mark.parametrize("weighted", ["no", "whole", "fractions"])
def test_genie_follows_the_paper(gini, weighted):
    random = np.random.default_rng(1)
    for n in (2, 3, 17, 120):
        distances = source(random.standard_t(3, (n, 2)))
        weights = {"whole": random.integers(1, 9, n) * 1.0, "fractions": random.lognormal(size=n)}.get(
            weighted
        )
        merges = genie_merges(spanning_tree(distances), gini, weights)
        lengths, labels = zip(*naive_genie(distances.square(), gini, weights), strict=True)
        assert_allclose(merges.costs, lengths)
        assert (np.diff(merges.linkage[:, 2]) > 0).all()
        k = min(5, n - 1)
        cut = hierarchy.fcluster(merges.linkage, k, "maxclust")
        assert adjusted_rand_score(cut, labels[-k]) == 1


def test_a_case_weight_is_that_many_copies():
    random = np.random.default_rng(2)
    points, copies = random.normal(size=(300, 3)), random.integers(1, 6, 300)
    options = {"method": "genie", "standardize": None}
    weighted = cw.hierarchical(points, case_weights=copies, **options)
    repeated = cw.hierarchical(points.repeat(copies, axis=0), **options)
    assert_allclose(repeated.linkage[:, 2], np.r_[np.zeros(copies.sum() - 300), weighted.linkage[:, 2]])
    assert adjusted_rand_score(repeated.cut(6).members, weighted.cut(6).members.repeat(copies)) == 1
    assert not weighted.tied_cuts(10).any()


@pytest.mark.parametrize(
    "options",
    [
        *({"metric": name} for name in ("euclidean", "cosine", "chebyshev", "gower", "sqeuclidean")),
        {"metric": "pearson", "absolute": True},
        {"metric": "cosine", "missing": "pairwise"},
        {"metric": "great_circle", "columns": ["lat", "lon"]},
    ],
)
def test_genie_takes_any_measure_and_is_single_linkage_at_1(options):
    table = pd.DataFrame(np.random.default_rng(3).normal(0, 20, (450, 4)), columns=["lat", "lon", "a", "b"])
    table.iloc[7, 3] = np.nan
    genie = cw.hierarchical(table, method="genie", gini=1, **options)
    single = cw.hierarchical(table, method="single", **options)
    assert_allclose(genie.merges.costs, single.linkage[:, 2], atol=1e-12)
    assert adjusted_rand_score(genie.cut(9).members, single.cut(9).members) == 1


def test_genie_is_not_led_astray_by_outliers():
    random = np.random.default_rng(4)
    angles, ring = random.uniform(0, 2 * np.pi, 600), np.arange(600) % 2
    rings = np.c_[np.cos(angles), np.sin(angles)] * (1 + 2 * ring[:, None]) + random.normal(0, 0.1, (600, 2))
    tree = cw.hierarchical(np.r_[rings, [[9, 9], [-9, 9], [0, -12]]], method="genie")
    assert adjusted_rand_score(tree.cut(2).members[:600], ring) == 1
    assert [tree.cut(height=tree.cut(k).height).k for k in range(1, 60)] == [*range(1, 60)]


def test_gini_belongs_to_genie():
    tree = cw.hierarchical(ARRESTS, method="genie", gini=0.5)
    assert tree.describe_method().startswith("Genie linkage (Gini 0.5)")
    assert tree.height_label == "Accumulated link"
    assert np.array_equal(tree.refit(tree.space).linkage, tree.linkage)
    with pytest.raises(ValueError, match="gini applies only to the genie linkage"):
        cw.hierarchical(ARRESTS, gini=0.5)
    with pytest.raises(ValueError, match="from 0 to 1"):
        cw.hierarchical(ARRESTS, method="genie", gini=1.5)
