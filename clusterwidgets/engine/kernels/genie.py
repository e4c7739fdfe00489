"""The order in which Genie takes a spanning tree's edges."""

from typing import NamedTuple

import numpy as np

from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.forest import root_of

# Places in `Growth.counters`. The Gini index is SPREAD / ((clusters - 1) * TOTAL).
STEPS, SHORTEST, SPREAD, TOTAL, REACH = range(5)


class Growth(NamedTuple):
    """The clusters so far. Edges are numbered from the shortest, and edge e has the ends 2e and 2e + 1."""

    # The row at each end.
    rows: Ints
    parent: Ints
    size: Ints
    is_taken: Ints
    # A Fenwick tree by size, kept up to REACH: how many clusters there are, and their total size.
    tally: Ints
    # Each merge's edge, and the product of its two sizes.
    order: Ints
    joined: Ints
    counters: Ints


def growth_of(pairs: Ints, sizes: Ints) -> Growth:
    n, total = len(sizes), int(sizes.sum())
    is_taken, order, joined = np.zeros((3, n - 1), np.intp)
    spread = np.sort(sizes) @ np.arange(1 - n, n, 2)
    tally, counters = np.zeros((2 * total, 2), np.intp), np.array([0, 0, spread, total, 1])
    return Growth(pairs.ravel(), np.arange(n), sizes.copy(), is_taken, tally, order, joined, counters)


@inlined
def _count(growth: Growth, size: int, change: int) -> None:
    tally, counters = growth.tally, growth.counters
    while counters[REACH] < size:
        reach = counters[REACH]
        tally[2 * reach, 0], tally[2 * reach, 1] = tally[reach, 0], tally[reach, 1]
        counters[REACH] *= 2
    place = size
    while place <= counters[REACH]:
        tally[place, 0] += change
        tally[place, 1] += change * size
        place += place & -place


@inlined
def _differences(growth: Growth, size: int, clusters: int) -> int:
    """The sum of the differences between this size and every cluster's."""
    below, total_below, place = 0, 0, min(size, growth.counters[REACH])
    while place:
        below += growth.tally[place, 0]
        total_below += growth.tally[place, 1]
        place &= place - 1
    return size * (2 * below - clusters) + growth.counters[TOTAL] - 2 * total_below


@kernel
def take_edges(growth: Growth, ends: Ints, sizes: Ints, copies: int, gini: float) -> None:
    """Merge until all is one, or none of `ends` is left in a cluster that still has its size in `sizes`.

    Those are the ends to force, in order. The first `copies` edges are taken whatever the sizes.
    """
    rows, parent, size, is_taken, _, order, joined, counters = growth
    n, turn = len(parent), 0
    for row in range(0 if counters[STEPS] else n):
        _count(growth, size[row], 1)
    for step in range(counters[STEPS], n - 1):
        clusters = n - step
        if step >= copies and counters[SPREAD] / ((clusters - 1) * counters[TOTAL]) > gini:
            while turn < len(ends) and size[root_of(parent, rows[ends[turn]])] != sizes[turn]:
                turn += 1
            if turn == len(ends):
                break
            edge = ends[turn] // 2
        else:
            while is_taken[counters[SHORTEST]]:
                counters[SHORTEST] += 1
            edge = counters[SHORTEST]
        a, b = root_of(parent, rows[2 * edge]), root_of(parent, rows[2 * edge + 1])
        if size[a] < size[b]:
            a, b = b, a
        is_taken[edge], order[step], joined[step] = 1, edge, size[a] * size[b]
        both = size[a] + size[b]
        counters[SPREAD] += _differences(growth, both, clusters) - 2 * size[b]
        counters[SPREAD] -= _differences(growth, size[a], clusters) + _differences(growth, size[b], clusters)
        _count(growth, size[a], -1)
        _count(growth, size[b], -1)
        _count(growth, both, 1)
        parent[b], size[a] = a, both
        counters[STEPS] += 1
    for row in range(n):
        parent[row] = root_of(parent, row)
