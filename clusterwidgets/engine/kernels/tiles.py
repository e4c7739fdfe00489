"""Distances to a tile: 64 points stored variable by variable, so that each point has a lane."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.lanes import LANES, Lanes, larger, load, magnitude, root, store, zeros

EUCLIDEAN, SQUARED, MANHATTAN = range(3)
FORMS = {"euclidean": EUCLIDEAN, "sqeuclidean": SQUARED, "manhattan": MANHATTAN}

CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, since a split load costs double."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(length + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + length].view(dtype).reshape(shape)


def tiled(values: NDArray[Any], padding: float, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Rows in tiles of 64, with the lane as the last axis."""
    full, rest = divmod(len(values), LANES)
    tiles = aligned((full + bool(rest), *values.shape[1:], LANES), dtype)
    by_row = np.moveaxis(tiles, -1, 1)
    by_row[:full] = values[: full * LANES].reshape(full, LANES, *values.shape[1:])
    if rest:
        by_row[full, :rest] = values[full * LANES :]
        by_row[full, rest:] = padding
    return tiles


@inlined
def to_tile(tiles: NDArray[Any], tile: int, points: NDArray[Any], point: int, manhattan: bool) -> Lanes:
    """Manhattan or squared Euclidean distances from one point to the points of a tile."""
    width = tiles.shape[1]
    start = tile * width * LANES
    coordinates = points[point]
    total = zeros(tiles)
    if manhattan:
        for k in range(width):
            total = total + magnitude(load(tiles, start + k * LANES) - coordinates[k])
        return total
    # Two running sums, so that neither waits for its last step to finish.
    other = zeros(tiles)
    for pair in range(width // 2):
        gap = load(tiles, start + 2 * pair * LANES) - coordinates[2 * pair]
        total = total + gap * gap
        gap = load(tiles, start + (2 * pair + 1) * LANES) - coordinates[2 * pair + 1]
        other = other + gap * gap
    if width % 2:
        gap = load(tiles, start + (width - 1) * LANES) - coordinates[width - 1]
        total = total + gap * gap
    return total + other


@kernel
def _fold_tiles(
    tiles: Floats,
    row_groups: Ints,
    row_weights: Floats,
    points: Floats,
    edges: Ints,
    weights: Floats,
    form: int,
    farthest: bool,
    scratch: Floats,
    out: Floats,
) -> None:
    for tile in range(len(tiles)):
        groups = row_groups[tile * LANES : (tile + 1) * LANES]
        for column in range(len(edges) - 1):
            total = zeros(tiles)
            for point in range(edges[column], edges[column + 1]):
                distances = to_tile(tiles, tile, points, point, form == MANHATTAN)
                if form == EUCLIDEAN:
                    distances = root(distances)
                total = larger(total, distances) if farthest else total + distances * weights[point]
            store(scratch, 0, total if farthest else total * load(row_weights, tile * LANES))
            for lane in range(len(groups)):
                group = np.uintp(groups[lane])
                old = out[column, group]
                out[column, group] = max(old, scratch[lane]) if farthest else old + scratch[lane]


def between_groups(
    rows: Floats,
    row_groups: Ints,
    row_weights: Floats,
    points: Floats,
    edges: Ints,
    weights: Floats,
    form: int,
    farthest: bool = False,
) -> Floats:
    """Weighted sums, or maxima, of the distances between groups of points: row groups by column groups.

    `row_groups` numbers the `rows` from 0 upwards; column group c is `points[edges[c]:edges[c + 1]]`.
    """
    out = np.zeros((len(edges) - 1, row_groups[-1] + 1))
    tiles, row_weights = tiled(rows, 0), tiled(row_weights, 0)
    _fold_tiles(tiles, row_groups, row_weights, points, edges, weights, form, farthest, np.empty(LANES), out)
    return out.T
