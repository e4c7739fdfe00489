"""Tables of points chosen to break a search for neighbours."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.measures.metric import Metric
from clusterwidgets.engine.measures.source import PointDistances

SCIPY_NAMES = {"euclidean": "euclidean", "sqeuclidean": "sqeuclidean", "manhattan": "cityblock"}


def source(points, form="euclidean"):
    return PointDistances(points, Metric(partial(cdist, metric=SCIPY_NAMES[form]), form=form))


def near_ties(random, n, width):
    """A lattice whose ties are broken far below what float32 can see."""
    return random.integers(4, size=(n, width)) + 1e-9 * random.normal(size=(n, width))


def far_apart(random, n, width):
    return random.normal(size=(n, width)) + 1e9 * random.integers(-1, 2, size=(n, 1))


def blurred_by_float32(random, n, width):
    """Groups so tight that float32 gets the order of their distances wrong, yet is still used."""
    return (
        1e-6 * random.normal(size=(n, width)) + random.normal(size=(30, width))[random.integers(30, size=n)]
    )


TABLES = {
    "normal": lambda random, n, width: random.normal(size=(n, width)),
    "heavy tails": lambda random, n, width: random.standard_cauchy(size=(n, width)),
    "ties": lambda random, n, width: random.integers(1, 6, size=(n, width)).astype(float),
    "duplicates": lambda random, n, width: random.normal(size=(n // 3 + 1, width))[
        random.integers(n // 3 + 1, size=n)
    ],
    "all equal": lambda random, n, width: np.ones((n, width)),
    "near ties": near_ties,
    "large offset": lambda random, n, width: random.normal(size=(n, width)) + 1e10,
    "far apart": far_apart,
    "blurred": blurred_by_float32,
    "mixed scales": lambda random, n, width: random.normal(size=(n, width)) * np.logspace(-8, 8, width),
    "sentinel": lambda random, n, width: np.r_[random.normal(size=(n - 1, width)), np.full((1, width), 1e30)],
    "tiny": lambda random, n, width: random.normal(size=(n, width)) * 1e-60,
    "huge": lambda random, n, width: random.normal(size=(n, width)) * 1e60,
    "chain": lambda random, n, width: np.outer(random.permutation(n) ** 2.0, np.ones(width)),
    "even steps": lambda random, n, width: np.outer(random.permutation(n), np.ones(width)),
}
