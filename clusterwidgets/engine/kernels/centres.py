"""The centres of clusters, stored in low precision for searches to screen."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import NONE, Clusters
from clusterwidgets.engine.kernels.compiler import add_in_any_order, inlined, kernel
from clusterwidgets.engine.kernels.lanes import LANES

# The length of a rounded centre: no coordinate overflows 16 bits, and no product of two centres 32.
ROUNDED_LENGTH = 32_000
# Taken off each squared length, so that |x|² + |y|² - 2xy in float32 is never too large.
CANCELLED = 1e-6


class Rounded(NamedTuple):
    """Long centres in whole numbers of 16 bits, whose products are exact and twice as quick as float32's."""

    # Orthonormal rows. The index's own tiles and boxes hold each centre's sketch: its place along these.
    axes: Floats
    # Each lane holds two coordinates. `halves` is the same memory, with a last axis for the two.
    tiles: NDArray[np.int32]
    halves: NDArray[np.int16]
    # By slot: what 1 stands for, and the squared length.
    units: NDArray[np.float32]
    squares: NDArray[np.float32]


class Index(NamedTuple):
    """Centres in tiles, under a tree with 64 children a node. Tiles are its first nodes; the root is last.

    A cluster's slot is `64 * tile + lane`. Empty slots and boxes lie at infinity.
    """

    # A centre is stored as (centre - origin) * scale, which is within -1..1.
    origin: Floats
    scale: float
    # The most that rounding adds to a distance: per unit of it, per unit of a centre's length, and whatever
    # the length. `slack` is the sum of the last two, by slot.
    stretch: float
    rounding: float
    least_slack: float
    slack: Floats
    # For an approximate tree: how many tiles to either side of its own a search looks at, and the cost below
    # which it merges.
    window: int
    ceiling: float
    cluster_in: Ints
    slot_of: Ints
    tiles: NDArray[Any]
    rounded: Rounded | None
    # By node and lane: the largest reach there, at most the least spread, and the group that fills it, or
    # NONE for several.
    reach: NDArray[Any]
    spread: NDArray[Any]
    group: NDArray[np.int32]
    # By inner node, counted from 0: its children's boxes, and the first child.
    lows: NDArray[Any]
    highs: NDArray[Any]
    first_child: Ints
    parent: Ints
    # Working space for merges, which one thread makes.
    centre: Floats


@inlined
def _store(index: Index, rounded: Rounded | None, slot: int, centre: Floats) -> float:
    """Store a scaled centre, and return the length that its rounding is in proportion to."""
    tile, lane, length = slot // LANES, slot % LANES, 0.0
    if rounded is None:
        for k in range(len(centre)):
            index.tiles[tile, k, lane] = centre[k]
            length += abs(centre[k])
        return length
    for axis in range(len(rounded.axes)):
        along = 0.0
        for k in range(len(centre)):
            along = add_in_any_order(along, rounded.axes[axis, k] * centre[k])
        index.tiles[tile, axis, lane] = along
    for k in range(len(centre)):
        length = add_in_any_order(length, centre[k] * centre[k])
    length = max(np.sqrt(length), index.least_slack)
    steps, square = ROUNDED_LENGTH / length, 0.0
    for k in range(len(centre)):
        whole = np.rint(centre[k] * steps)
        rounded.halves[tile, k >> 1, lane, k & 1] = whole
        square = add_in_any_order(square, whole * whole)
    rounded.units[slot] = 1 / steps
    rounded.squares[slot] = square / steps**2 * (1 - CANCELLED)
    return length


@inlined
def _place(index: Index, clusters: Clusters, a: int, centre: Floats) -> None:
    slot, shift = index.slot_of[a], clusters.shifts[clusters.shift_of[a]]
    for k in range(len(centre)):
        centre[k] = ((clusters.points[a, k] - index.origin[k]) + shift[k]) * index.scale
    index.slack[slot] = _store(index, index.rounded, slot, centre) * index.rounding + index.least_slack
    index.reach[slot] = 0.5 / clusters.size[a] if clusters.ward else 0.5
    index.spread[slot] = clusters.spread[a] * index.scale * index.scale


@kernel
def place(index: Index, clusters: Clusters, members: Ints, centre: Floats) -> None:
    """Put each cluster in its slot. `centre` is working space."""
    for a in members:
        _place(index, clusters, a, centre)


@inlined
def _empty(index: Index, rounded: Rounded | None, slot: int) -> None:
    for k in range(index.tiles.shape[1]):
        index.tiles[slot // LANES, k, slot % LANES] = np.inf
    if rounded is not None:
        rounded.squares[slot] = np.inf


@inlined
def move(index: Index, clusters: Clusters, a: int, b: int) -> None:
    """Bring the index up to date after b was merged into a."""
    # Under a ceiling, no search follows a merge.
    if index.ceiling < np.inf:
        return
    slot = index.slot_of[a]
    _empty(index, index.rounded, index.slot_of[b])
    _place(index, clusters, a, index.centre)
    for k in range(index.tiles.shape[1]):
        node = slot // LANES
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
