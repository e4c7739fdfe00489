import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from clusterwidgets.engine.measures.interval import EUCLIDEAN
from clusterwidgets.engine.measures.source import PointDistances
from clusterwidgets.engine.multivariate.components import principal_components, principal_coordinates


@pytest.mark.parametrize("shape", [(40, 5), (5, 40), (30_000, 30), (100, 3000)])
def test_each_route_to_components_matches_scikit_learn(shape):
    x = np.random.default_rng(0).normal(size=shape) * np.linspace(1, 5, shape[1]) + 100
    found, expected = principal_components(x, 3), PCA(3, svd_solver="full").fit(x)
    assert_allclose(found.variances / found.total_variance, expected.explained_variance_ratio_)
    assert_allclose(np.abs(found.scores), np.abs(expected.transform(x)), atol=1e-7)


def test_principal_coordinates_of_euclidean_distances_are_the_components():
    x = np.random.default_rng(0).normal(size=(60, 3))
    found, expected = principal_coordinates(PointDistances(x, EUCLIDEAN), 10), PCA().fit(x)
    assert_allclose(found.variances, expected.explained_variance_)
    assert_allclose(np.abs(found.scores), np.abs(expected.transform(x)), atol=1e-9)


def test_rows_beyond_the_landmarks_keep_their_distances():
    x = np.random.default_rng(0).normal(size=(1700, 2))
    scores = principal_coordinates(PointDistances(x, EUCLIDEAN), 2).scores
    assert_allclose(EUCLIDEAN.between(scores, scores[:5]), EUCLIDEAN.between(x, x[:5]), atol=1e-8)
