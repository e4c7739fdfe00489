"""Laying out long centres, whose single coordinates say little about which lie close."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from clusterwidgets.engine.arrays import Floats, Ints

SKETCH_AXES = 32
AXES_SAMPLE = 512
CELL_ROWS = 512
MOST_CELLS = 512
SAMPLE_PER_CELL = 32
REFINEMENTS = 3

# From the names of clusters to a new array of their centres, measured from the middle of them all.
Centres = Callable[[Ints], Floats]


def evenly(members: Ints, most: int) -> Ints:
    return members[:: -(-len(members) // most)]


def leading_axes(centres: Centres, members: Ints) -> Floats:
    """Orthonormal rows, near enough the first principal axes."""
    sample = centres(evenly(members, AXES_SAMPLE))
    sample /= np.abs(sample).max() or 1
    axes = np.random.default_rng(0).normal(size=(SKETCH_AXES, sample.shape[1]))
    for _ in range(REFINEMENTS):
        axes = np.linalg.qr(sample.T @ (sample @ axes.T))[0].T
    return np.ascontiguousarray(axes)


def cell_directions(centres: Centres, members: Ints) -> Floats:
    """Spherical k-means of a sample, with like directions side by side."""
    count = min(len(members) // CELL_ROWS + 2, MOST_CELLS, len(members))
    sample = unit(centres(np.random.default_rng(0).permutation(members)[: count * SAMPLE_PER_CELL]))
    directions = sample[:count]
    for _ in range(REFINEMENTS):
        belongs = (sample @ directions.T).argmax(axis=1) == np.arange(count)[:, None]
        directions = unit(belongs.astype(np.float32) @ sample)
    return directions[leaves_list(linkage(directions, "ward"))]


def unit(vectors: Floats) -> Floats:
    """Directions, in float32."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    return np.divide(vectors, np.where(lengths > 0, lengths, 1)[:, None], out=np.empty(vectors.shape, "f4"))
