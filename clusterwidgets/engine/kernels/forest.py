"""Disjoint sets of points: each point names a parent, and a set's root names itself."""

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import NONE
from clusterwidgets.engine.kernels.compiler import inlined, kernel


@inlined
def root_of(parent: Ints, point: int) -> int:
    while parent[point] != point:
        parent[point] = parent[parent[point]]
        point = parent[point]
    return point


@kernel
def join(parent: Ints, firsts: Ints, seconds: Ints, joined: Ints) -> None:
    """Join each pair's sets, flag the pairs that were apart, and point every point at its root."""
    for pair in range(len(firsts)):
        a, b = root_of(parent, firsts[pair]), root_of(parent, seconds[pair])
        joined[pair] = a != b
        parent[b] = a
    for point in range(len(parent)):
        parent[point] = root_of(parent, point)


@kernel
def note_edges(points: Ints, nearest: Ints, cost: Floats, sets: Ints, shortest: Floats, chosen: Ints) -> None:
    """Keep each set's shortest edge, outward or inward, and its point. An edge within a set is forgotten."""
    for point in points:
        if nearest[point] == NONE or sets[nearest[point]] == sets[point]:
            nearest[point] = NONE
            continue
        for end in (sets[point], sets[nearest[point]]):
            if cost[point] < shortest[end]:
                shortest[end], chosen[end] = cost[point], point


@kernel
def number_nodes(linkage: Floats, parent: Ints) -> None:
    """Turn merges that name any point of each side into SciPy's node numbers and sizes."""
    n = len(linkage) + 1
    for step in range(n - 1):
        a, b = root_of(parent, int(linkage[step, 0])), root_of(parent, int(linkage[step, 1]))
        parent[a] = parent[b] = n + step
        linkage[step, 0] = a if a < b else b
        linkage[step, 1] = b if a < b else a
        linkage[step, 3] = (linkage[a - n, 3] if a >= n else 1.0) + (linkage[b - n, 3] if b >= n else 1.0)


@kernel
def climb(found: Ints) -> None:
    """Each node names itself or a later one. Have each name the end of its path."""
    for node in range(len(found) - 1, -1, -1):
        found[node] = found[found[node]]
