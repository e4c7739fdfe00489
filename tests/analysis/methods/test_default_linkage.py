"""Which linkage a measure gets by default, and what is said of distances that do not suit one."""

import numpy as np
import pandas as pd
import pytest
from changing import settings
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.engine.linkage import agglomerate

POINTS = np.random.default_rng(0).normal(size=(200, 6))
FLAGS = (POINTS > 0) * 1


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        *((POINTS, {"metric": name}, "ward.D") for name in ("gower", "cosine", "pearson", "spearman")),
        *((FLAGS, {"metric": name}, "ward.D") for name in (None, "jaccard", "hamming")),
        *((POINTS**2, {"metric": name}, "ward") for name in ("manhattan", "gower_root", "bray", "chisq")),
        (FLAGS, {"metric": "binary_euclidean"}, "ward"),
        (FLAGS, {"metric": "kulczynski_1"}, "average"),
        (POINTS[:9], {"metric": lambda x, y: abs(x - y).sum()}, "average"),
        (pdist(POINTS), {"metric": "precomputed"}, "average"),
        (POINTS, {"metric": "gower", "convention": "r"}, "complete"),
        (POINTS, {"metric": "cosine", "convention": "spss"}, "average"),
        (np.tile(POINTS, (21, 1)), {"metric": "manhattan"}, "complete"),
    ],
)
def test_the_default_follows_the_measure(table, options, expected):
    assert cw.hierarchical(table, **options).method.name == expected


@pytest.mark.parametrize("small", [4000, 10])
@pytest.mark.parametrize("metric", ["cosine", "pearson"])
def test_the_default_for_directions_is_ward_on_unit_vectors(metric, small, monkeypatch):
    monkeypatch.setattr(agglomerate, "SMALL", small)
    vectors = POINTS - POINTS.mean(axis=1, keepdims=True) * (metric == "pearson")
    expected = linkage(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), "ward")
    expected[:, 2] = expected[:, 2] ** 2 / 2
    assert_allclose(cw.hierarchical(POINTS, metric=metric).linkage, expected)


@pytest.mark.parametrize("small", [4000, 10])
@pytest.mark.parametrize("metric", ["gower", "euclidean", "sqeuclidean"])
def test_unsquared_ward_is_the_update_made_step_by_step(metric, small, monkeypatch):
    monkeypatch.setattr(agglomerate, "SMALL", small)
    options = {"metric": metric, "method": "ward.D", "standardize": None}
    expected = cw.hierarchical(POINTS, convention="r", **options).linkage
    assert_allclose(cw.hierarchical(POINTS, **options).linkage, expected)


def test_stray_rows_do_not_take_the_place_of_topics():
    rng, topics = np.random.default_rng(0), np.arange(600) % 4
    noise = rng.normal(size=(600, 64)) * np.where(np.arange(600) < 12, 12, 1)[:, None]
    table = rng.normal(size=(4, 64))[topics] + 2 + noise
    found, averaged = (cw.hierarchical(table, metric="cosine", method=m).cut(4) for m in (None, "average"))
    assert adjusted_rand_score(topics, averaged.labels) < 0.1
    assert adjusted_rand_score(topics, found.labels) > 0.9


def test_the_default_is_named_in_plain_words_and_is_in_the_menu():
    tree = cw.hierarchical(cw.datasets.iris(), metric="gower")
    assert tree.describe_method() == "Ward (unsquared) linkage, Gower distance"
    assert settings(tree)["method"].choices[:3] == ["auto", "ward", "ward.D"]
    assert "ward.D" in cw.compare(cw.datasets.iris(), metric="gower").trees


def is_noted(matrix, **options):
    notes = cw.hierarchical(matrix, **{"metric": "precomputed", **options}).cut(2).notes
    return any("not Euclidean" in note for note in notes)


@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
@pytest.mark.parametrize("rows", [8, 200])
def test_distances_that_are_not_euclidean_are_noted(method, rows):
    points = POINTS[:rows]
    straight = cdist(points, points)
    assert is_noted(straight**2, method=method)
    assert not is_noted(straight, method=method)
    assert not is_noted(straight.round(1), method=method)
    # SPSS takes what it is given for squares, and so does R but for Ward.
    assert not is_noted(straight**2, method=method, convention="spss")
    assert is_noted(straight**2, method=method, convention="r") == (method == "ward")


def test_the_note_is_for_distances_of_ones_own_and_a_method_of_centres():
    star = pd.DataFrame([[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]])
    assert is_noted(star, method="ward")
    assert not is_noted(star)
    assert is_noted(POINTS[:30], metric=lambda x, y: abs(x - y).max(), method="ward")
    assert not is_noted(POINTS[:30], metric="chebyshev")
