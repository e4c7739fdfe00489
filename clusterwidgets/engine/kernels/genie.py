"""The order in which Genie takes a spanning tree's edges, in n log n steps."""

from typing import NamedTuple

import numpy as np

from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.kernels.clusters import NONE
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.forest import root_of

LAST = np.iinfo(np.int64).max


class Groves(NamedTuple):
    """The clusters so far. Edges are numbered from the shortest, and edge e has the ends 2e and 2e + 1."""

    parent: Ints
    size: Ints
    # A Fenwick tree by size: how many clusters there are, and their total size.
    tally: Ints
    # Each cluster's ends are a skew heap: its top, and every end's two children.
    top: Ints
    children: Ints
    # A knock-out contest for the smallest cluster with the shortest edge. Leaves follow the matches.
    contest: Ints
    is_taken: Ints


def groves_of(sizes: Ints) -> Groves:
    n = len(sizes)
    return Groves(
        parent=np.arange(n),
        size=sizes.copy(),
        tally=np.zeros((sizes.sum() + 1, 2), np.intp),
        top=np.full(n, NONE),
        children=np.full((2 * n, 2), NONE),
        contest=np.full(2 * n, LAST),
        is_taken=np.zeros(n, np.intp),
    )


@inlined
def _count(tally: Ints, size: int, change: int) -> None:
    place = size
    while place < len(tally):
        tally[place, 0] += change
        tally[place, 1] += change * size
        place += place & -place


@inlined
def _differences(tally: Ints, size: int, clusters: int, total: int) -> int:
    """The sum of the differences between this size and each that is counted."""
    below, total_below, place = 0, 0, size
    while place:
        below += tally[place, 0]
        total_below += tally[place, 1]
        place &= place - 1
    return size * (2 * below - clusters) + total - 2 * total_below


@inlined
def _meld(children: Ints, first: int, second: int) -> int:
    if first == NONE or second == NONE:
        return max(first, second)
    top = above = min(first, second)
    other = max(first, second)
    while True:
        following = children[above, 1]
        children[above, 1] = children[above, 0]
        if following == NONE:
            children[above, 0] = other
            return top
        children[above, 0] = min(following, other)
        above, other = min(following, other), max(following, other)


@inlined
def _enter(contest: Ints, cluster: int, key: int) -> None:
    place = len(contest) // 2 + cluster
    while place and contest[place] != key:
        contest[place] = key
        key = min(key, contest[place ^ 1])
        place //= 2


@kernel
def order_edges(ends: Ints, copies: int, gini: float, groves: Groves, order: Ints, joined: Ints) -> None:
    """Record each merge's edge, and the product of its two sizes. The first `copies` edges go first."""
    parent, size, tally, top, children, contest, is_taken = groves
    n = len(parent)
    for end in range(len(ends) - 1, -1, -1):
        children[end, 0] = top[ends[end]]
        top[ends[end]] = end
    # The Gini index is `spread`, the sum of all differences in size, over (clusters - 1) * total.
    spread = total = 0
    for row in range(n):
        spread += _differences(tally, size[row], row, total)
        total += size[row]
        _count(tally, size[row], 1)
        _enter(contest, row, size[row] * n + top[row] // 2)

    shortest = 0
    for step in range(n - 1):
        clusters = n - step
        while is_taken[shortest]:
            shortest += 1
        is_forced = step >= copies and spread / ((clusters - 1) * total) > gini
        edge = contest[1] % n if is_forced else shortest
        a, b = root_of(parent, ends[2 * edge]), root_of(parent, ends[2 * edge + 1])
        is_taken[edge], order[step], joined[step] = 1, edge, size[a] * size[b]

        both = size[a] + size[b]
        spread += abs(size[a] - size[b]) - both + _differences(tally, both, clusters, total)
        spread -= _differences(tally, size[a], clusters, total) + _differences(
            tally, size[b], clusters, total
        )
        _count(tally, size[a], -1)
        _count(tally, size[b], -1)
        _count(tally, both, 1)
        if size[a] < size[b]:
            a, b = b, a
        parent[b], size[a] = a, both
        end = _meld(children, top[a], top[b])
        while end != NONE and is_taken[end // 2]:
            end = _meld(children, children[end, 0], children[end, 1])
        top[a] = end
        _enter(contest, a, both * n + end // 2)
        _enter(contest, b, LAST)
