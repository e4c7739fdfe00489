"""Inserting into a tree of cluster features. `engine.twostep.features` says what an entry holds.

Node i owns a run of `branches + 1` entries, the last of them only until the node splits. The array's
very last entry is the item being inserted. `below` gives each entry's child node, or its sub-cluster.
"""

import math
from typing import NamedTuple

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.lanes import LANES, load, store, zeros

ROOT, HEIGHT, NODES, LEAVES = range(4)
# Log-likelihood distances below this are rounding errors.
NEGLIGIBLE = 1e-12


class Arrays(NamedTuple):
    entries: Floats
    # Each entry's cost over the continuous variables.
    costs: Floats
    below: Ints
    filled: Ints
    state: Ints
    # One over each continuous variable's overall variance.
    precisions: Floats
    # Working space: the entries passed on the way down, an entry's occupied categories, a split's sides.
    path: Ints
    held: Ints
    sides: Ints
    lanes: Floats
    categorical: int
    branches: int
    euclidean: bool


@inlined
def _lane_logs(tree: Arrays, a: int, b: int, share: float, pull: float) -> float:
    """The terms of `_distance` for as many variables as fill the lanes."""
    entries, width, logs = tree.entries, len(tree.precisions), 0.0
    first, second, whole = 1 + a * entries.shape[1], 1 + b * entries.shape[1], width - width % LANES
    products = zeros(entries) + 1.0
    for j in range(0, whole, LANES):
        gaps = load(entries, first + j) - load(entries, second + j)
        squares = gaps * gaps * pull
        # A single row has none, and in a wide table the time goes on reading.
        if entries[a, 0] != 1:
            squares = squares + load(entries, first + width + j)
        if entries[b, 0] != 1:
            squares = squares + load(entries, second + width + j)
        products = products * (squares * share * load(tree.precisions, j) + 1.0)
        if j + LANES == whole or (products < 1e100) != -1:
            store(tree.lanes, 0, products)
            products, product = zeros(entries) + 1.0, 1.0
            for lane in range(LANES):
                product *= tree.lanes[lane]
                if product > 1e100 or lane == LANES - 1:
                    logs, product = logs + math.log(product), 1.0
    return logs


@inlined
def _distance(tree: Arrays, a: int, b: int, held: int) -> float:
    """`tree.held[:held]` must list the categories that b occupies."""
    entries, width = tree.entries, len(tree.precisions)
    if tree.euclidean:
        total = 0.0
        for j in range(1, width + 1):
            total += (entries[a, j] - entries[b, j]) ** 2
        return math.sqrt(total)
    share = 1 / (entries[a, 0] + entries[b, 0])
    pull = entries[a, 0] * entries[b, 0] * share
    logs, product = _lane_logs(tree, a, b, share, pull) if width >= LANES else 0.0, 1.0
    for j in range(width - width % LANES, width):
        gap = entries[a, 1 + j] - entries[b, 1 + j]
        squares = entries[a, 1 + width + j] + entries[b, 1 + width + j] + pull * gap * gap
        product *= 1 + squares * share * tree.precisions[j]
        if product > 1e100:
            logs, product = logs + math.log(product), 1.0
    total = (logs + math.log(product)) / (2 * share) - tree.costs[a] - tree.costs[b]
    if tree.categorical:
        total += tree.categorical * _mixing(entries[a, 0], entries[b, 0])
        for i in range(held):
            if entries[a, tree.held[i]] > 0:
                total -= _mixing(entries[a, tree.held[i]], entries[b, tree.held[i]])
    return total if total > NEGLIGIBLE else 0.0


@inlined
def _mixing(first: float, second: float) -> float:
    return first * math.log1p(second / first) + second * math.log1p(first / second)


@inlined
def _hold(tree: Arrays, entry: int) -> int:
    held = 0
    for j in range(1 + 2 * len(tree.precisions), tree.entries.shape[1]):
        if tree.entries[entry, j] > 0:
            tree.held[held] = j
            held += 1
    return held


@inlined
def _price(tree: Arrays, entry: int) -> None:
    width, count = len(tree.precisions), tree.entries[entry, 0]
    share, logs, product = 1 / count, 0.0, 1.0
    for j in range(width):
        product *= 1 + tree.entries[entry, 1 + width + j] * share * tree.precisions[j]
        if product > 1e100:
            logs, product = logs + math.log(product), 1.0
    tree.costs[entry] = count / 2 * (logs + math.log(product))


@inlined
def _add(tree: Arrays, a: int, b: int, held: int) -> None:
    entries, width = tree.entries, len(tree.precisions)
    share = entries[b, 0] / (entries[a, 0] + entries[b, 0])
    for j in range(1, width + 1):
        gap = entries[b, j] - entries[a, j]
        entries[a, j] += gap * share
        entries[a, width + j] += entries[b, width + j] + entries[a, 0] * share * gap * gap
    entries[a, 0] += entries[b, 0]
    for i in range(held):
        entries[a, tree.held[i]] += entries[b, tree.held[i]]
    _price(tree, a)


@inlined
def _copy(tree: Arrays, target: int, source: int, below: int) -> None:
    for j in range(tree.entries.shape[1]):
        tree.entries[target, j] = tree.entries[source, j]
    tree.costs[target], tree.below[target] = tree.costs[source], below


@inlined
def _take(counters: Ints, position: int) -> int:
    counters[position] += 1
    return counters[position] - 1


@inlined
def _next_entry(tree: Arrays, node: int) -> int:
    return node * (tree.branches + 1) + _take(tree.filled, node)


@inlined
def _sum_up(tree: Arrays, entry: int, node: int) -> None:
    first = node * (tree.branches + 1)
    _copy(tree, entry, first, node)
    for other in range(first + 1, first + tree.filled[node]):
        _add(tree, entry, other, _hold(tree, other))


@inlined
def _split(tree: Arrays, node: int) -> int:
    """Move the entries nearer to the second of the two farthest into a new node, and return it."""
    size = tree.branches + 1
    first = node * size
    widest, stays, leaves = -1.0, first, first + 1
    for b in range(first + 1, first + size):
        held = _hold(tree, b)
        for a in range(first, b):
            apart = _distance(tree, a, b, held)
            if apart > widest:
                widest, stays, leaves = apart, a, b
    for b in range(first, first + size):
        held = _hold(tree, b)
        tree.sides[b - first] = _distance(tree, leaves, b, held) < _distance(tree, stays, b, held)
    tree.sides[stays - first], tree.sides[leaves - first] = 0, 1
    sibling = _take(tree.state, NODES)
    tree.filled[node] = 0
    for b in range(first, first + size):
        _copy(tree, _next_entry(tree, sibling if tree.sides[b - first] else node), b, tree.below[b])
    return sibling


@inlined
def _split_upwards(tree: Arrays, node: int) -> None:
    level = tree.state[HEIGHT] - 1
    while tree.filled[node] > tree.branches:
        sibling = _split(tree, node)
        level -= 1
        if level < 0:
            parent = tree.state[ROOT] = _take(tree.state, NODES)
            tree.state[HEIGHT] += 1
            entry = _next_entry(tree, parent)
        else:
            entry = tree.path[level]
            parent = entry // (tree.branches + 1)
        _sum_up(tree, entry, node)
        _sum_up(tree, _next_entry(tree, parent), sibling)
        node = parent


@inlined
def _load(tree: Arrays, items: Floats, i: int, are_rows: bool) -> int:
    item, width = len(tree.entries) - 1, len(tree.precisions)
    if not are_rows:
        for j in range(items.shape[1]):
            tree.entries[item, j] = items[i, j]
        _price(tree, item)
        return _hold(tree, item)
    for j in range(1 + width, tree.entries.shape[1]):
        tree.entries[item, j] = 0
    tree.entries[item, 0], tree.costs[item] = 1, 0
    for j in range(width):
        tree.entries[item, 1 + j] = items[i, j]
    for j in range(tree.categorical):
        tree.held[j] = 1 + 2 * width + int(items[i, width + j])
        tree.entries[item, tree.held[j]] = 1
    return tree.categorical


@kernel
def price(tree: Arrays, entries: Ints) -> None:
    for entry in entries:
        _price(tree, entry)


@kernel
def measure(tree: Arrays, firsts: Ints, seconds: Ints, out: Floats) -> None:
    """The distances between priced entries, which need be in no tree."""
    for column, b in enumerate(seconds):
        held = _hold(tree, b)
        for row, a in enumerate(firsts):
            out[row, column] = _distance(tree, a, b, held)


@kernel
def insert(
    tree: Arrays, items: Floats, are_rows: bool, threshold: float, may_grow: bool, owners: Ints
) -> int:
    """Insert rows or features until the tree is too deep, and return how many were dealt with.

    `owners` gets each item's sub-cluster, or -1 if it fits in none and the tree may not grow.
    """
    item = len(tree.entries) - 1
    for i in range(len(items)):
        held = _load(tree, items, i, are_rows)
        node, bottom = tree.state[ROOT], tree.state[HEIGHT] - 1
        nearest, least = 0, math.inf
        for level in range(bottom + 1):
            if level:
                node = tree.below[nearest]
            first = node * (tree.branches + 1)
            nearest, least = first, math.inf
            for entry in range(first, first + tree.filled[node]):
                apart = _distance(tree, entry, item, held)
                if apart < least:
                    nearest, least = entry, apart
            tree.path[level] = nearest
        absorbed = least <= threshold
        if not (absorbed or may_grow):
            owners[i] = -1
            continue
        for level in range(bottom + absorbed):
            _add(tree, tree.path[level], item, held)
        if absorbed:
            owners[i] = tree.below[nearest]
            continue
        owners[i] = _take(tree.state, LEAVES)
        _copy(tree, _next_entry(tree, node), item, owners[i])
        _split_upwards(tree, node)
        if tree.state[HEIGHT] > len(tree.path):
            return i + 1
    return len(items)
