"""The compiled sums behind the silhouettes and cophenetic correlations of large tables."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_samples

import clusterwidgets as cw
from clusterwidgets.engine.measures import repeats, sums


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_compiled_silhouettes_equal_scikit_learns(monkeypatch, metric):
    monkeypatch.setattr(sums, "COMPILED_FROM", 0)
    points = np.random.default_rng(0).standard_t(2, size=(333, 5))
    tree = cw.hierarchical(points, metric=metric, standardize=None)
    sweep = tree.sweep(max_k=40)["silhouette"]
    for k in (2, 7, 40):
        partition = tree.cut(k)
        expected = silhouette_samples(points, partition.labels.to_numpy(int), metric=metric)
        np.testing.assert_allclose(partition.silhouettes, expected, atol=1e-10)
        assert sweep[k] == pytest.approx(expected.mean(), abs=1e-10)


@pytest.mark.parametrize("method", ["ward", "single", "centroid"])
@pytest.mark.parametrize("copies", [1, 3])
def test_the_compiled_cophenetic_correlation_equals_scipys(monkeypatch, method, copies):
    monkeypatch.setattr(sums, "COMPILED_FROM", 0)
    monkeypatch.setattr(repeats, "FEW_ROWS", 0)
    points = np.tile(1e3 + np.random.default_rng(copies).standard_t(2, size=(333, 5)), (copies, 1))
    tree = cw.hierarchical(points, method=method, standardize=None)
    assert tree.cophenetic_correlation == pytest.approx(cophenet(tree.linkage, pdist(points))[0], rel=1e-10)
