"""Groups of any shape: the peaks of a nearest-neighbour density that a deep valley parts.

Each point climbs to a peak, and a shallow peak joins its neighbour, as in ToMATo (Chazal and others, 2013).
"""

import numpy as np
from scipy.spatial import KDTree

from clusterwidgets.engine.arrays import Floats, Ints

LINKS = 8
# A peak must rise above its saddle by this many standard errors of the log density, times log n, as more
# points give chance more tries.
DEPTH = 0.8
# Beyond so many dimensions, neighbours say little about density. It is judged on a few points first.
MOST_DIMENSIONS = 4.0
PROBES = 100
FEWEST_ROWS = 3 * LINKS


def _dimension(points: Floats) -> float:
    """Levina and Bickel's estimate, from how fast the distances to the first neighbours grow."""
    squares, probes = np.einsum("ij,ij->i", points, points), slice(None, None, max(len(points) // PROBES, 1))
    nearest = np.sort(squares[probes, None] + squares - 2 * points[probes] @ points.T)[:, 1:11]
    logs = np.log(np.maximum(nearest, 1e-12 * squares.mean())) / 2
    return min(1 / max(float((logs[:, -1:] - logs[:, :-1]).mean()), 1e-9), points.shape[1])


def density_peaks(points: Floats) -> Ints:
    """Each point's group, from 0. All are in one where the density cannot be judged."""
    n, points = len(points), points - points.mean(axis=0)
    if n < FEWEST_ROWS or not points.any() or (dimension := _dimension(points)) > MOST_DIMENSIONS:
        return np.zeros(n, np.intp)
    count = max(round(np.sqrt(n) / 2), 6)
    distances, neighbours = KDTree(points).query(points, max(count, LINKS) + 1)
    reach = (distances[:, 1 : count + 1] ** 2).mean(axis=1)
    density = -dimension / 2 * np.log(np.maximum(reach, 1e-12 * points.var()))
    links = neighbours[:, 1 : LINKS + 1]

    is_higher = density[links] > density[:, None]
    peak = np.where(is_higher.any(axis=1), links[np.arange(n), is_higher.argmax(axis=1)], np.arange(n))
    while not np.array_equal(further := peak[peak], peak):
        peak = further
    rows, places = np.nonzero(peak[links] != peak[:, None])
    ends = np.column_stack([rows, links[rows, places]])
    saddles = density[ends].min(axis=1)
    order = np.argsort(-saddles, kind="stable")
    # Only the highest saddle of each two peaks matters.
    order = order[np.sort(np.unique(np.sort(peak[ends[order]]) @ [n, 1], return_index=True)[1])]

    depth = DEPTH * np.log(n) / np.sqrt(count)
    sizes, owner = np.bincount(peak, minlength=n), np.arange(n)
    for pair, saddle in zip(peak[ends[order]], saddles[order], strict=True):
        low, high = sorted(owner[pair], key=density.__getitem__)
        if low != high and (density[low] - saddle < depth or sizes[low] <= LINKS):
            owner[owner == low] = high
            sizes[high] += sizes[low]
    return np.unique(owner[peak], return_inverse=True)[1]
