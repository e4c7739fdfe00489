"""Exact nearest clusters, by screening their centres in a tree of boxes.

No cost is less than the distance between centres divided by the sum of the two clusters' `reach`,
plus their `spread`. That bound is worked out in low precision, against a limit widened by the most that
rounding can take away. Whatever passes is costed exactly, and only exact costs choose the nearest.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.centres import Index, Rounded
from clusterwidgets.engine.kernels.clusters import (
    MEAN_SQUARE,
    NONE,
    Clusters,
    clear_shortlist,
    cost_between,
    enlist,
    settle,
)
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.lanes import (
    LANES,
    Lanes,
    add_products,
    as_floats,
    in_lane,
    larger,
    least_lane,
    load,
    lowest_bit,
    store,
    zeros,
)
from clusterwidgets.engine.kernels.tiles import MANHATTAN, SQUARED, aligned, to_tile

# Queries that walk the tree together, a bit each, so that a tile is fetched once for them all.
BATCH = 64
# Room for a batch's own tiles, and for every child at each level of the deepest tree.
STACK = BATCH + 8 * LANES
SKETCHES_TRIED = 6


class Scratch(NamedTuple):
    """One thread's working space for a batch."""

    centres: NDArray[Any]
    costs: Floats
    slack: Floats
    limit: NDArray[Any]
    askers: Ints
    stack: Ints
    # For rounded centres: the queries', those that a tile's sketches leave in doubt, and their distances.
    pairs: NDArray[np.int32]
    doubtful: Ints
    apart: NDArray[Any]
    # The clusters on two shortlists.
    others: Ints


def scratch_for(index: Index, clusters: Clusters) -> Scratch:
    dtype = index.tiles.dtype
    return Scratch(
        centres=np.empty((BATCH, index.tiles.shape[1]), dtype),
        costs=np.empty((BATCH, clusters.shortlist.shape[2])),
        slack=np.empty(BATCH),
        limit=np.empty(BATCH, dtype),
        askers=np.zeros(LANES, np.intp),
        stack=np.empty((STACK, 2), np.intp),
        pairs=np.empty((BATCH, index.rounded.tiles.shape[1] if index.rounded else 0), np.int32),
        doubtful=np.empty(BATCH, np.intp),
        apart=aligned((BATCH if index.rounded else 0, LANES), dtype),
        others=np.empty(2 * clusters.shortlist.shape[2], np.intp),
    )


@inlined
def _screening_limit(index: Index, form: int, cost: float, slack: float) -> float:
    distance = np.sqrt(cost) if form == SQUARED else cost
    widened = distance * index.scale * (1 + index.stretch) + slack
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


@inlined
def _in_window(index: Index, node: int, tile: int) -> int:
    """A bit for each child of an inner node that has tiles within the window around this one."""
    low, high = max(tile - index.window, 0), min(tile + index.window, len(index.tiles) - 1)
    while index.parent[high] < node:
        low, high = index.parent[low], index.parent[high]
    first = index.first_child[node - len(index.tiles)]
    return (-1 << max(low - first, 0)) & ~(-2 << min(high - first, LANES - 1))


@inlined
def _fetch_pairs(rounded: Rounded | None, slot: int, pairs: NDArray[np.int32]) -> None:
    if rounded is not None:
        for k in range(len(pairs)):
            pairs[k] = rounded.tiles[slot // LANES, k, slot % LANES]


@inlined
def _to_rounded(
    index: Index, rounded: Rounded | None, tile: int, batch: Ints, waiting: int, scratch: Scratch
) -> int:
    """Put the distances to a tile in `scratch.apart`, for the queries that its sketches do not turn away."""
    if rounded is None:
        return waiting
    doubtful, pairs, start = scratch.doubtful, scratch.pairs, tile * LANES
    count, kept, turned_away = 0, 0, False
    while waiting:
        query = lowest_bit(waiting)
        waiting &= waiting - 1
        # Sketches that turn none of the first few away are not worth asking again.
        if turned_away or count < SKETCHES_TRIED:
            reach = load(index.reach, start) + index.reach[index.slot_of[batch[query]]]
            if not to_tile(index.tiles, tile, scratch.centres, query, False) < reach * scratch.limit[query]:
                turned_away = True
                continue
        doubtful[count] = query
        count += 1
        kept |= 1 << query
    # Four queries share each load of the tile.
    width, last = pairs.shape[1], count - 1
    for first in range(0, count, 4):
        a, b = doubtful[first], doubtful[min(first + 1, last)]
        c, d = doubtful[min(first + 2, last)], doubtful[min(first + 3, last)]
        to_a = to_b = to_c = to_d = zeros(pairs)
        for k in range(width):
            lanes = load(rounded.tiles, (tile * width + k) * LANES)
            to_a, to_b = add_products(to_a, lanes, pairs[a, k]), add_products(to_b, lanes, pairs[b, k])
            to_c, to_d = add_products(to_c, lanes, pairs[c, k]), add_products(to_d, lanes, pairs[d, k])
        _note_distances(rounded, start, index.slot_of[batch[a]], to_a, scratch.apart[a])
        _note_distances(rounded, start, index.slot_of[batch[b]], to_b, scratch.apart[b])
        _note_distances(rounded, start, index.slot_of[batch[c]], to_c, scratch.apart[c])
        _note_distances(rounded, start, index.slot_of[batch[d]], to_d, scratch.apart[d])
    return kept


@inlined
def _note_distances(rounded: Rounded, start: int, slot: int, products: Lanes, apart: NDArray[Any]) -> None:
    twice = as_floats(products) * load(rounded.units, start) * (2 * rounded.units[slot])
    store(apart, 0, larger(load(rounded.squares, start) + rounded.squares[slot] - twice, 0))


@kernel
def search(index: Index, clusters: Clusters, queries: Ints, limits: Floats, scratch: Scratch) -> int:
    """Record each query's nearest cluster in another group, and return how many distances were costed.

    Only costs below the query's limit count: with none, its nearest is NONE and its cost the limit.
    """
    centres, costs, slack, limit, askers, stack = scratch[:6]
    last = costs.shape[1] - 1
    tile_count, width = index.tiles.shape[:2]
    reaches, groups = index.reach, index.group
    manhattan = clusters.form == MANHATTAN
    # An approximate search ranks by the screen alone, and costs only its choice.
    by_bounds = index.window < tile_count and len(scratch.apart) > 0
    costed = 0
    for start in range(0, len(queries), BATCH):
        batch = queries[start : start + BATCH]
        stack[0, 0] = len(index.parent) - 1
        stack[0, 1] = 0
        top = 1
        for query in range(len(batch)):
            a = batch[query]
            slot = index.slot_of[a]
            for k in range(width):
                centres[query, k] = index.tiles[slot // LANES, k, slot % LANES]
            _fetch_pairs(index.rounded, slot, scratch.pairs[query])
            slack[query] = index.slack[slot] / np.sqrt(reaches[slot])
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
            if inner < 0:
                waiting = _to_rounded(index, index.rounded, node, batch, waiting, scratch)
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
                elif len(scratch.apart):
                    apart = load(scratch.apart, query * LANES)
                else:
                    apart = to_tile(index.tiles, node, centres, query, manhattan)
                if clusters.measure == MEAN_SQUARE:
                    apart = apart + load(index.spread, node * LANES) + index.spread[slot]
                reach = load(reaches, node * LANES) + reaches[slot]
                passed = apart < reach * limit[query]
                if not passed:
                    continue
                passed &= load(groups, node * LANES) != groups[slot]
                if inner >= 0:
                    if index.window < tile_count:
                        passed &= _in_window(index, node, slot // LANES)
                    wanted |= passed
                    while passed:
                        askers[lowest_bit(passed)] |= 1 << query
                        passed &= passed - 1
                while passed:
                    bounds = apart / reach
                    lane = least_lane(bounds, passed)
                    b = index.cluster_in[node * LANES + lane]
                    if by_bounds:
                        cost, pairs = in_lane(bounds, lane) / index.scale**2, 0
                    else:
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
            a = batch[query]
            chosen = clusters.shortlist[a, 0, 0]
            if by_bounds and chosen != NONE:
                costs[query, 0] = cost_between(clusters, a, chosen, np.inf)[0]
            settle(clusters, a, costs[query])
    return costed
