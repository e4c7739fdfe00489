"""The default k-means kernels in NumPy, for tables that are done sooner than compiled code loads.

They add up in the kernels' order, so the results are the same to the last bit.
"""

import sys
from itertools import count
from typing import Any

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints

# Rows that the kernels measure side by side, so that the loop over them is vectorised.
LANES = 64
# A bound must win by more than rounding, or a tie could go the wrong way.
MARGIN = 1 + 1e-9
FEW_ROWS, FEW_CELLS = 200, 5_000
# After a second or two of calls, compiling pays for any table.
MOST_CALLS = 20_000

_calls = count()


def is_enough_for(points: Floats) -> bool:
    is_small = len(points) <= FEW_ROWS and points.size <= FEW_CELLS
    return is_small and f"{__package__}.kernels" not in sys.modules and next(_calls) < MOST_CALLS


def _squares(points: Floats, centres: Floats) -> Floats:
    return np.fmax(np.square(points - centres), 0).cumsum(axis=-1)[..., -1]


def own_squares(points: Floats, centres: Floats, labels: Ints, squares: Floats) -> None:
    squares[:] = _squares(points, centres[labels])


def reassign(
    points: Floats,
    weights: Floats,
    gaps: bool,
    centres: Floats,
    drift: Floats,
    labels: Ints,
    bounds: Floats,
    totals: Floats,
    *room: Any,
) -> int:
    nearest = _squares(points[:, None], centres).argmin(axis=1)
    moved = np.flatnonzero(nearest != labels)
    cells, filled = np.nan_to_num(points[moved]), ~np.isnan(points[moved])
    shares = weights[moved, None] * filled
    gained = np.stack([shares * cells, shares, filled], axis=1)
    # A row's gain to its new cluster, and then its loss to any old one.
    clusters, changes = np.c_[nearest[moved], labels[moved]], np.stack([gained, -gained], axis=1)
    np.add.at(totals, clusters[clusters >= 0], changes[clusters >= 0])
    labels[:], bounds[:] = nearest, (np.inf, 0)
    return len(moved)


def hartigan_pass(
    points: Floats, weights: Floats, centres: Floats, masses: Floats, labels: Ints, rivals: Ints
) -> int:
    """All the rows that are yet to come are costed at once, and the first that gains is moved."""
    n = stop = len(points)
    moved = step = 0
    while step < stop:
        rows = np.arange(step, n if step < n else stop) % n
        each, own, weight = np.arange(len(rows)), labels[rows], weights[rows]
        with np.errstate(divide="ignore", invalid="ignore"):
            scaled = _squares(points[rows, None], centres) * masses
            costs, saved = scaled / (masses + weight[:, None]), scaled[each, own] / (masses[own] - weight)
        costs[each, own] = np.inf
        best, may_leave = costs.argmin(axis=1) if step < n else rivals[rows], masses[own] > weight * MARGIN
        first = int(np.append(may_leave & (costs[each, best] * MARGIN < saved), True).argmax())
        rivals[rows[:first]] = np.where(may_leave, best, rivals[rows])[:first]
        step += min(first + 1, len(rows))
        if first < len(rows):
            row, old, new = rows[first], own[first], best[first]
            for cluster, change in ((old, -weights[row]), (new, weights[row])):
                masses[cluster] += change
                centres[cluster] += change * (points[row] - centres[cluster]) / masses[cluster]
            labels[row], rivals[row], moved, stop = new, old, moved + 1, min(max(step, n) + n, 50 * n)
    return moved
