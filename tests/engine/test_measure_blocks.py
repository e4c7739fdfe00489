"""What every source of distances promises, whichever blocks it is asked for."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.engine.measures import MEASURES

# By definition, these rate two equal rows below the maximum.
NOT_ZERO_FOR_DUPLICATES = ("russell_rao", "anderberg", "dispersion")
EVERYTHING = slice(None)


def assert_consistent(distances):
    n = distances.n
    whole = distances.block(EVERYTHING, EVERYTHING)
    assert_array_equal(whole, whole.T)
    assert not whole.diagonal().any()
    assert whole.min() == 0
    order = np.random.default_rng(1).permutation(n)
    assert_array_equal(distances.take(order).block(slice(3, 10), EVERYTHING), whole[order[3:10]][:, order])
    assert_array_equal(distances.block(order[:1], slice(5, None)), whole[order[:1], 5:])
    square = distances.square()
    assert_array_equal(square, square.T)
    assert_allclose(square, whole, rtol=1e-10)
    return whole


@pytest.mark.parametrize("missing", ["drop", "pairwise"])
@pytest.mark.parametrize("width", [23, 75])
@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
def test_blocks_are_exactly_symmetric_and_duplicates_are_at_zero(measure, width, missing):
    rng = np.random.default_rng(0)
    table = rng.gamma(2, size=(20 if measure.pairwise else 90, width))
    if measure.takes == "binary":
        table = (table > 1.7) * 1.0
    if missing == "pairwise" and measure.pairwise:
        table[:10][rng.random((10, width)) < 0.05] = np.nan
    table[-2:] = table[[0, 12]]
    options = {"metric": measure.name, "missing": missing if measure.pairwise else "drop"}
    options |= {
        key: value for key, value in [("p", 3), ("weights", rng.random(width))] if key in measure.keywords
    }
    if measure.on_globe:
        table = pd.DataFrame(table[:, :2], columns=["lat", "lon"])
    whole = assert_consistent(build_space(table, options).distances)
    if measure.name not in NOT_ZERO_FOR_DUPLICATES:
        assert whole[0, -2] == whole[12, -1] == 0


@pytest.mark.parametrize("shape", [(400, 100), (40, 3000)])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_wide_euclidean_distances_keep_their_digits(shape, offset):
    rng = np.random.default_rng(0)
    table = rng.normal(size=shape) * 10 ** rng.uniform(-2, 2, (shape[0], 1)) + offset
    for row, gap in enumerate([0, 1e-7, 1e-4, 1e-2, 3e-2, 1e-1]):
        table[-1 - row] = table[row] + gap * table[row].std() * rng.normal(size=shape[1])
    whole = assert_consistent(build_space(table, {"standardize": None}).distances)
    assert_allclose(whole, cdist(table, table), rtol=1e-10)


def test_wide_whole_numbers_give_whole_squares():
    table = np.random.default_rng(0).integers(1, 6, (300, 150))
    distances = build_space(table, {"metric": "sqeuclidean", "standardize": None}).distances
    assert_array_equal(assert_consistent(distances), cdist(table, table, "sqeuclidean"))


@pytest.mark.parametrize("metric", ["cosine", "pearson"])
def test_a_tiny_angle_is_not_lost_to_rounding(metric):
    along, across, angle = np.array([1.0, -1, 0, 0]), np.array([0.0, 0, 1, -1]), 1e-9
    table = np.array([along, along + angle * across, across, -along])
    found = build_space(table, {"metric": metric}).distances.square()
    assert found[0, 1] == pytest.approx(angle**2 / 2, rel=1e-5, abs=0)


def test_weighted_and_whitened_points_keep_the_fast_paths():
    table = np.random.default_rng(0).normal(size=(30, 3))
    for options in ({"weights": [1, 2, 3]}, {"metric": "mahalanobis"}, {"factors": 2}):
        distances = build_space(table, options).distances
        assert distances.metric.form == "euclidean"
        assert_allclose(distances.square(), cdist(distances.points, distances.points))
    assert build_space(table, {"rescale": True}).distances.metric.form is None
