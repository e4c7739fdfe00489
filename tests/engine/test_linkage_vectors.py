"""Trees of long vectors, and of measures that are squared distances between coordinates."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import clusterwidgets as cw
from clusterwidgets.engine.linkage.agglomerate import by_matrix, by_search, choose_algorithm
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.measures.source import AsSquares


def scipys_tree(points, metric, method):
    distances = pdist(points, {"pearson": "correlation"}.get(metric, metric))
    if method != "ward.D":
        return hierarchy.linkage(distances, method)
    return hierarchy.linkage(np.sqrt(distances), "ward") ** [1, 1, 2, 1]


@pytest.mark.parametrize(
    ("metric", "method"),
    [("cosine", "ward.D"), ("cosine", "ward"), ("cosine", "single"), ("pearson", "average")],
)
def test_large_tables_of_directions_give_scipys_tree(metric, method):
    points = np.random.default_rng(0).normal(size=(4_100, 12))
    tree = cw.hierarchical(points, metric=metric, method=method, standardize=None)
    np.testing.assert_allclose(tree.linkage, scipys_tree(points, metric, method), rtol=1e-9)


def test_cosine_needs_a_matrix_only_once_it_is_squared_or_altered():
    points = np.random.default_rng(1).normal(size=(4_100, 3))
    cosine = cw.hierarchical(points, metric="cosine").space.distances
    assert choose_algorithm(AsSquares(cosine), Rule("ward")) is by_search
    assert choose_algorithm(cosine, Rule("average")) is by_search
    assert choose_algorithm(cosine, Rule("ward")) is by_matrix
    assert cw.hierarchical(points[:9], metric="cosine", absolute=True).space.distances.as_points() is None
