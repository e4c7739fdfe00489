"""Borůvka's rounds in very few columns, where the 64 points of a tile walk a binary tree of boxes together.

Node 1 is the root, node i has children 2i and 2i + 1, and the tiles are the second half of the nodes.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import NONE
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.forest import root_of
from clusterwidgets.engine.kernels.lanes import LANES, larger, least_lane, load, lowest_bit, store, zeros
from clusterwidgets.engine.kernels.tiles import to_tile


class Forest(NamedTuple):
    manhattan: bool
    points: Floats
    tiles: Floats
    lows: Floats
    highs: Floats
    # By point: no edge is shorter than its floor; its component; its nearest in another, or NONE; and the
    # cost of that, or a lower bound.
    floor: Floats
    component: NDArray[np.int32]
    nearest: Ints
    cost: Floats
    # By node: the component that fills it, or NONE.
    filling: NDArray[np.int32]
    # By component: its shortest edge so far, that edge's ends, and room to join it to others.
    shortest: Floats
    ends: Ints
    parent: Ints
    number: Ints
    edges: Floats


@inlined
def _note(forest: Forest, a: int, b: int, cost: float) -> None:
    for end in (np.uintp(forest.component[a]), np.uintp(forest.component[b])):
        if cost < forest.shortest[end]:
            forest.shortest[end], forest.ends[end, 0], forest.ends[end, 1] = cost, a, b


@inlined
def _gap_between(forest: Forest, node: int, other: int) -> float:
    total = 0.0
    for k in range(forest.lows.shape[1]):
        total += max(
            forest.lows[node, k] - forest.highs[other, k], forest.lows[other, k] - forest.highs[node, k], 0
        )
    return total


@inlined
def _walk(forest: Forest, tile: int, limits: Floats, stack: Ints) -> None:
    """Look for edges from a tile's points that are shorter than their limits, and lower those."""
    leaves, width, start = len(forest.filling) // 2, forest.lows.shape[1], tile * LANES
    # The tile itself comes first, and then ever more distant relatives.
    top = 0
    for level in range(lowest_bit(leaves) - 1, -1, -1):
        stack[top] = ((leaves + tile) >> level) ^ 1
        top += 1
    stack[top] = leaves + tile
    while top >= 0:
        node = stack[top]
        top -= 1
        apart = zeros(limits)
        for k in range(width):
            here = load(forest.tiles, (tile * width + k) * LANES)
            low, high = zeros(limits) + forest.lows[node, k], forest.highs[node, k]
            gap = larger(larger(low - here, here - high), 0)
            apart = apart + (gap if forest.manhattan else gap * gap)
        asking = larger(apart, load(forest.floor, start)) < load(limits, 0)
        asking &= load(forest.component, start) != forest.filling[node]
        if asking and node < leaves:
            second = _gap_between(forest, 2 * node + 1, leaves + tile) < _gap_between(
                forest, 2 * node, leaves + tile
            )
            stack[top + 1], stack[top + 2] = 2 * node + 1 - second, 2 * node + second
            top += 2
            continue
        first = (node - leaves) * LANES
        while asking:
            lane = lowest_bit(asking)
            asking &= asking - 1
            a: Any = np.uintp(start + lane)
            costs = to_tile(forest.tiles, node - leaves, forest.points, a, forest.manhattan)
            costs = larger(larger(costs, load(forest.floor, first)), forest.floor[a])
            limits[lane] = min(limits[lane], forest.shortest[np.uintp(forest.component[a])])
            passed = (costs < limits[lane]) & (load(forest.component, first) != forest.component[a])
            if passed:
                found = least_lane(costs, passed)
                store(limits, LANES, costs)
                forest.nearest[a], forest.cost[a] = first + found, limits[LANES + found]
                _note(forest, start + lane, first + found, forest.cost[a])
                limits[lane] = forest.cost[a]


@kernel
def find_edges(forest: Forest, first: int, stop: int, limits: Floats, stack: Ints) -> None:
    """Note every edge from these tiles that could be a component's shortest."""
    for tile in range(first, stop):
        start, asking = tile * LANES, 0
        for lane in range(LANES):
            point = np.uintp(start + lane)
            limit = forest.shortest[np.uintp(forest.component[point])]
            limits[lane] = limit if forest.cost[point] < limit else -1.0
            asking |= int(forest.cost[point] < limit) << lane
        if asking:
            _walk(forest, tile, limits, stack)
        while asking:
            lane = lowest_bit(asking)
            asking &= asking - 1
            # A neighbour that was found before the limit fell may not be the nearest.
            if forest.cost[start + lane] > limits[lane]:
                forest.nearest[start + lane] = NONE
            forest.cost[start + lane] = limits[lane]


@kernel
def join_components(forest: Forest, count: int) -> int:
    """Add each one's shortest edge, number them afresh, and return how many are left."""
    n, parent, component, left = len(forest.points), forest.parent, forest.component, count
    for own in range(count):
        parent[own] = own
    for own in range(count):
        a, b = forest.ends[own, 0], forest.ends[own, 1]
        first, second = root_of(parent, component[a]), root_of(parent, component[b])
        if first != second:
            parent[max(first, second)] = min(first, second)
            forest.edges[n - left, 0], forest.edges[n - left, 1] = a, b
            forest.edges[n - left, 2] = forest.shortest[own]
            left -= 1
    numbered = 0
    for own in range(count):
        forest.number[own] = numbered if parent[own] == own else forest.number[parent[own]]
        numbered += parent[own] == own
        forest.shortest[own] = np.inf
    for point in range(len(component)):
        component[point] = forest.number[np.uintp(component[point])]
    # A neighbour that is still in another component is still the nearest.
    for point in range(n):
        other = forest.nearest[point]
        if other != NONE:
            if component[other] == component[point]:
                forest.nearest[point] = NONE
            else:
                _note(forest, point, other, forest.cost[point])
    leaves, filling = len(forest.filling) // 2, forest.filling
    for tile in range(leaves):
        own = component[min(tile * LANES, n - 1)]
        is_mixed = tile < len(forest.tiles) and (load(component, tile * LANES) != own) != 0
        filling[leaves + tile] = NONE if is_mixed else own
    for node in range(leaves - 1, 0, -1):
        filling[node] = filling[2 * node] if filling[2 * node] == filling[2 * node + 1] else NONE
    return left
