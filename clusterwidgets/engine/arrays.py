"""Array types shared by the engine."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Rows = slice | Ints


def sampled_rows(n: int, most: int, seed: int = 0) -> Ints:
    """At most so many of n positions, drawn at random and in order."""
    return np.sort(np.random.default_rng(seed).permutation(n)[:most])


def stable_order(values: Floats) -> Ints:
    """`argsort` with ties in their own order. Without ties the unstable one does, which is far quicker."""
    values = np.ascontiguousarray(values)
    order = np.argsort(values)
    return order if np.diff(values[order]).all() else np.argsort(values, kind="stable")
