"""Exact nearest clusters, by screening their centres in a tree of boxes.

No cost is less than the distance between centres divided by the sum of the two clusters' `reach`.
That bound is worked out in low precision, against a limit widened by the most that rounding can
take away. Whatever passes is costed exactly, and only exact costs choose the nearest.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import (
    NONE,
    Clusters,
    clear_shortlist,
    cost_between,
    enlist,
    settle,
)
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.lanes import LANES, Lanes, larger, least_lane, load, lowest_bit, zeros
from clusterwidgets.engine.kernels.tiles import MANHATTAN, SQUARED, to_tile

# Queries that walk the tree together, a bit each, so that a tile is fetched once for them all.
BATCH = 64
# Room for a batch's own tiles, and for every child at each level of the deepest tree.
STACK = BATCH + 8 * LANES


class Index(NamedTuple):
    """Centres in tiles, under a tree with 64 children a node. Tiles are its first nodes; the root is last.

    A cluster's slot is `64 * tile + lane`. Empty slots and boxes lie at infinity.
    """

    # A centre is stored as (centre - origin) * scale, which is within -1..1.
    origin: Floats
    scale: float
    # The rounding of a stored centre: per unit of its length, and from underflow whatever its length.
    rounding: float
    least_slack: float
    cluster_in: Ints
    slot_of: Ints
    tiles: NDArray[Any]
    # By node and lane: the largest reach there, and the group that fills it, or NONE for several.
    reach: NDArray[Any]
    group: NDArray[np.int32]
    # By inner node, counted from 0: its children's boxes, and the first child.
    lows: NDArray[Any]
    highs: NDArray[Any]
    first_child: Ints
    parent: Ints


class Scratch(NamedTuple):
    """One thread's working space for a batch."""

    centres: NDArray[Any]
    costs: Floats
    slack: Floats
    limit: NDArray[Any]
    askers: Ints
    stack: Ints


def scratch_for(index: Index, clusters: Clusters) -> Scratch:
    dtype = index.tiles.dtype
    return Scratch(
        centres=np.empty((BATCH, index.tiles.shape[1]), dtype),
        costs=np.empty((BATCH, clusters.shortlist.shape[2])),
        slack=np.empty(BATCH),
        limit=np.empty(BATCH, dtype),
        askers=np.zeros(LANES, np.intp),
        stack=np.empty((STACK, 2), np.intp),
    )


@inlined
def _screening_limit(index: Index, form: int, cost: float, slack: float) -> float:
    distance = np.sqrt(cost) if form == SQUARED else cost
    widened = distance * index.scale * (1 + (index.tiles.shape[1] + 8) * index.rounding + 1e-12) + slack
    return widened if form == MANHATTAN else widened * widened


@inlined
def _to_boxes(index: Index, inner: int, centres: NDArray[Any], query: int, manhattan: bool) -> Lanes:
    width = index.lows.shape[1]
    total = zeros(centres)
    for k in range(width):
        start = (inner * width + k) * LANES
        here = zeros(centres) + centres[query, k]
        gap = larger(larger(load(index.lows, start) - here, here - load(index.highs, start)), 0)
        total = total + (gap if manhattan else gap * gap)
    return total


@kernel
def search(index: Index, clusters: Clusters, queries: Ints, limits: Floats, scratch: Scratch) -> int:
    """Record each query's nearest cluster in another group, and return how many distances were costed.

    Only costs below the query's limit count: with none, its nearest is NONE and its cost the limit.
    """
    centres, costs, slack, limit, askers, stack = scratch
    last = costs.shape[1] - 1
    tile_count, width = index.tiles.shape[:2]
    reaches, groups = index.reach, index.group
    manhattan = clusters.form == MANHATTAN
    costed = 0
    for start in range(0, len(queries), BATCH):
        batch = queries[start : start + BATCH]
        stack[0, 0] = len(index.parent) - 1
        stack[0, 1] = 0
        top = 1
        for query in range(len(batch)):
            a = batch[query]
            slot = index.slot_of[a]
            length = 0.0
            for k in range(width):
                centres[query, k] = index.tiles[slot // LANES, k, slot % LANES]
                length += abs(centres[query, k])
            slack[query] = (length * index.rounding + index.least_slack) / np.sqrt(reaches[slot])
            clear_shortlist(clusters, a, limits[start + query], costs[query])
            limit[query] = _screening_limit(index, clusters.form, costs[query, last], slack[query])
            # A query's own tile comes first, to give it a tight limit.
            stack[0, 1] |= 1 << query
            stack[top, 0] = slot // LANES
            stack[top, 1] = 1 << query
            top += 1

        descending = False
        while top:
            top -= 1
            node, waiting = stack[top, 0], stack[top, 1]
            descending |= top == 0
            inner = node - tile_count
            wanted = 0
            while waiting:
                query = lowest_bit(waiting)
                waiting &= waiting - 1
                # A query that has reached its floor is done.
                if limit[query] == 0:
                    continue
                a = batch[query]
                slot = index.slot_of[a]
                if inner >= 0:
                    apart = _to_boxes(index, inner, centres, query, manhattan)
                elif descending and node == slot // LANES:
                    continue
                else:
                    apart = to_tile(index.tiles, node, centres, query, manhattan)
                reach = load(reaches, node * LANES) + reaches[slot]
                passed = apart < reach * limit[query]
                if not passed:
                    continue
                passed &= load(groups, node * LANES) != groups[slot]
                if inner >= 0:
                    wanted |= passed
                    while passed:
                        askers[lowest_bit(passed)] |= 1 << query
                        passed &= passed - 1
                while passed:
                    lane = least_lane(apart / reach, passed)
                    b = index.cluster_in[node * LANES + lane]
                    cost, pairs = cost_between(clusters, a, b, costs[query, last])
                    costed += pairs
                    if cost < costs[query, last]:
                        enlist(clusters, a, b, cost, costs[query])
                        limit[query] = _screening_limit(
                            index, clusters.form, costs[query, last], slack[query]
                        )
                        if costs[query, last] <= clusters.floor[a]:
                            limit[query] = 0
                    passed &= ~(1 << lane) & (apart < reach * limit[query])

            if wanted:
                # Children are in k-d order, so those whose lanes share more high bits lie closer.
                first = index.first_child[inner]
                home = index.slot_of[batch[0]] // LANES
                while home < first:
                    home = index.parent[home]
                for remoteness in range(LANES - 1, -1, -1):
                    lane = remoteness ^ ((home - first) % LANES)
                    if wanted >> lane & 1:
                        stack[top, 0] = first + lane
                        stack[top, 1] = askers[lane]
                        askers[lane] = 0
                        top += 1
        for query in range(len(batch)):
            settle(clusters, batch[query], costs[query])
    return costed


@inlined
def move(index: Index, clusters: Clusters, a: int, b: int) -> None:
    """Bring the index up to date after b was merged into a."""
    slot, emptied = index.slot_of[a], index.slot_of[b]
    if clusters.ward:
        index.reach[slot] = 0.5 / clusters.size[a]
    for k in range(index.tiles.shape[1]):
        index.tiles[emptied // LANES, k, emptied % LANES] = np.inf
        node = slot // LANES
        centre = (clusters.points[a, k] - index.origin[k]) + clusters.shift[a, k]
        index.tiles[node, k, slot % LANES] = centre * index.scale
        stored = index.tiles[node, k, slot % LANES]
        while index.parent[node] != NONE:
            inner = index.parent[node] - len(index.tiles)
            lane = node - index.first_child[inner]
            if stored < index.lows[inner, k, lane]:
                index.lows[inner, k, lane] = stored
            elif stored > index.highs[inner, k, lane]:
                index.highs[inner, k, lane] = stored
            else:
                break
            node = index.parent[node]
