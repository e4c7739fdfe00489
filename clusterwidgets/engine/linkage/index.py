"""Building the tree of boxes that nearest-cluster searches walk, and searching it on every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.centres import ROUNDED_LENGTH, Index, Rounded, place
from clusterwidgets.engine.kernels.clusters import NONE, Clusters
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.kernels.search import BATCH, scratch_for, search
from clusterwidgets.engine.kernels.tiles import MANHATTAN, aligned, tiled
from clusterwidgets.engine.linkage.sketches import (
    SKETCH_AXES,
    Centres,
    cell_directions,
    evenly,
    leading_axes,
    unit,
)
from clusterwidgets.engine.linkage.wide import WIDE
from clusterwidgets.engine.runtime.process import one_blas_thread
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, worker_pool

Advance = Callable[[float], None]

# Coordinates that one call may compare if nothing is pruned: about a twentieth of a second.
COORDINATES_PER_CALL = 2_000_000_000
# Fewer than these are not worth handing to another thread.
COORDINATES_PER_THREAD = 40_000_000
SPLIT_SAMPLE = 16
# Cells of a table that are copied at a time, to stay in the cache.
CELLS_PER_CALL = 100_000


def share_out(pool: Executor, work: Callable[[Any], Any], parts: Sequence[Any]) -> Iterator[Any]:
    return pool.map(work, parts) if len(parts) > 1 else map(work, parts)


def spatial_order(points: Floats, advance: Advance) -> Ints:
    """The order of a k-d tree whose every cell but the last holds 64 times a power of two points."""
    n, width = points.shape
    order = np.arange(n)

    def split(cells: Ints, half: int) -> None:
        sample = points.take(cells[:, :: max(cells.shape[1] // SPLIT_SAMPLE, half.bit_length())].T, axis=0)
        widest = sample.var(axis=0).argmax(axis=1)
        ranks = points.take(cells * width + widest[:, None]).argpartition(half, axis=1)
        cells[:] = cells.take(ranks + np.arange(0, cells.size, cells.shape[1])[:, None])

    for level in reversed(range(((n - 1) // LANES).bit_length())):
        half = LANES << level
        whole = n - n % (2 * half)
        if whole:
            split(order[:whole].reshape(-1, 2 * half), half)
        if n - whole > half:
            split(order[None, whole:], half)
        advance(0)
    return order


def _middle(points: Floats, members: Ints) -> Floats:
    return np.median(points[evenly(members, 64)], axis=0)


def _centres(points: Floats, origin: Floats, clusters: Clusters | None, members: Ints) -> Floats:
    centres = points.take(members, axis=0)
    centres -= origin
    if clusters and clusters.made[0]:
        centres += clusters.shifts.take(clusters.shift_of[members], axis=0)
    return centres


def in_order(points: Floats, members: Ints, advance: Advance, clusters: Clusters | None = None) -> Ints:
    """These points, or the clusters that go by their names, with near ones side by side."""
    centres = partial(_centres, points, _middle(points, members), clusters)
    if points.shape[1] < WIDE or len(members) <= LANES:
        return members[spatial_order(centres(members) if clusters else points.take(members, 0), advance)]

    # First into cells by direction, and then in the k-d order of their sketches.
    sketches, cells = np.empty((len(members), SKETCH_AXES)), np.empty_like(members)

    def sketch(part: slice) -> None:
        advance(0)
        some = centres(members[part])
        sketches[part], cells[part] = some @ axes.T, (unit(some) @ directions.T).argmax(axis=1)

    with worker_pool() as pool:
        axes, directions = leading_axes(centres, members), cell_directions(centres, members)
        list(share_out(pool, sketch, blocks(len(members), CELLS_PER_CALL // points.shape[1])))
    by_cell = np.split(np.argsort(cells, kind="stable"), np.bincount(cells).cumsum()[:-1])
    orders = [cell[spatial_order(sketches[cell], advance)] for cell in by_cell if len(cell)]
    return members[np.concatenate(orders)]


def distinct_in_order(points: Floats, original: Ints) -> tuple[Ints, Ints]:
    """The rows that are their own first equal, in spatial order; and the others."""
    with task("Sorting rows", 1) as advance:
        is_copy = original != np.arange(len(points))
        return in_order(points, np.flatnonzero(~is_copy), advance), np.flatnonzero(is_copy)


def build_index(clusters: Clusters, members: Ints, advance: Advance = lambda amount: None) -> Index:
    """Index these clusters, which should be in spatial order. Each is a group of its own."""
    points, width = clusters.points, clusters.points.shape[1]
    origin = _middle(points, members)
    scale = float(1 / max(clusters.highest - origin.min(), origin.max() - clusters.lowest, 1e-300))
    centres = partial(_centres, points, origin, clusters)
    counts = [-(-len(members) // LANES)]
    while len(counts) == 1 or counts[-1] > 1:
        counts.append(-(-counts[-1] // LANES))
    starts = np.cumsum([0, *counts])
    lanes = starts[-1] * LANES

    rounded = _rounded(centres, scale, members) if width >= WIDE and clusters.form != MANHATTAN else None
    dtype = np.float32 if rounded or _float32_resolves(centres, scale, members) else np.float64
    rounding = _rounding(width) if rounded else 2 * float(np.finfo(dtype).eps)
    stretch = rounding if rounded else (width + 8) * rounding + 1e-12

    tiles = aligned((counts[0], len(rounded.axes) if rounded else width, LANES), dtype)
    tiles[-1] = np.nan
    lows, highs = (aligned((starts[-1] - counts[0], *tiles.shape[1:]), dtype) for _ in range(2))
    slot_of, group = np.empty(len(points), np.intp), np.full(lanes, NONE, np.int32)
    slot_of[members], group[: len(members)] = np.arange(len(members)), members
    levels = list(pairwise(starts[:-1]))
    index = Index(
        origin,
        scale,
        stretch,
        rounding,
        least_slack=2 * width * float(np.finfo(dtype).tiny) ** 0.5,
        slack=np.empty(len(members)),
        window=counts[0],
        ceiling=np.inf,
        cluster_in=members,
        slot_of=slot_of,
        tiles=tiles,
        rounded=rounded,
        reach=aligned((lanes,), dtype),
        spread=aligned((lanes,), dtype),
        group=group,
        lows=lows,
        highs=highs,
        first_child=np.concatenate([np.arange(start, end, LANES) for start, end in levels]),
        parent=np.concatenate([*(end + np.arange(end - start) // LANES for start, end in levels), [NONE]]),
        centre=np.empty(width),
    )
    parts = blocks(len(members), LANES * max(8 * CELLS_PER_CALL // (LANES * width), 1))
    with worker_pool() as pool:
        for _ in share_out(pool, lambda part: place(index, clusters, members[part], np.empty(width)), parts):
            advance(0)

    low, high, reach = tiles, tiles, index.reach.reshape(-1, LANES)
    for (start, end), count in zip(levels, counts[1:], strict=True):
        inner = slice(end - counts[0], end - counts[0] + count)
        low = lows[inner] = tiled(np.fmin.reduce(low, axis=2), np.inf, dtype)
        high = highs[inner] = tiled(np.fmax.reduce(high, axis=2), -np.inf, dtype)
        reach[end : end + count] = tiled(reach[start:end].max(axis=1), 0, dtype)
    tiles[-1][np.isnan(tiles[-1])] = np.inf
    return index


def _rounding(width: int) -> float:
    """Each coordinate moves by at most half a step, and a distance has two ends."""
    return width**0.5 / ROUNDED_LENGTH


def _rounded(centres: Centres, scale: float, members: Ints) -> Rounded | None:
    """Room for these centres in whole numbers, if those will do."""
    if not _resolves(centres(evenly(members, 96)) * scale):
        return None
    with one_blas_thread():
        axes = leading_axes(centres, members)
    pairs = aligned((-(-len(members) // LANES), (axes.shape[1] + 1) // 2, LANES), np.int32)
    units, squares = (np.full(len(pairs) * LANES, empty, np.float32) for empty in (0, np.inf))
    return Rounded(axes, pairs, pairs.view(np.int16).reshape(*pairs.shape, 2), units, squares)


def _resolves(sample: Floats) -> bool:
    """Whether rounded centres tell nearly all pairs apart. A pair that they cannot is costed exactly."""
    blur = 20 * _rounding(sample.shape[1]) * np.linalg.norm(sample, axis=1) + 1e-14
    return bool((cdist(sample, sample) < blur).sum() - len(sample) <= len(sample) ** 2 / 30)


def _float32_resolves(centres: Centres, scale: float, members: Ints) -> bool:
    """Whether float32 tells most tiles' centres apart. Where it cannot, it would screen nothing out."""
    firsts, lasts = (
        centres(members[: 1 - LANES : LANES]) * scale,
        centres(members[LANES - 1 :: LANES]) * scale,
    )
    blurred = np.abs(firsts - lasts).sum(axis=1) < 1e-6 * np.abs(firsts).sum(axis=1) + 1e-14
    return bool(blurred.sum() <= 1 + len(blurred) // 16)


def set_groups(index: Index, groups: Ints) -> None:
    """Searches pass over the query's own group. `groups` is by slot."""
    start = 0
    while start < len(index.group):
        level = tiled(groups, groups[-1], np.int32)
        index.group[start : start + level.size] = level.ravel()
        start += level.size
        groups = np.where(level.min(axis=1) == level.max(axis=1), level[:, 0], NONE)


def _coordinates_per_search(index: Index) -> int:
    tiles = index.rounded.tiles if index.rounded else index.tiles
    return tiles[: 2 * index.window + 1].size


def searches_per_call(index: Index) -> int:
    return BATCH * int(np.clip(COORDINATES_PER_CALL // (_coordinates_per_search(index) * BATCH), 1, 32))


def search_all(
    index: Index,
    clusters: Clusters,
    queries: Ints,
    limits: Floats,
    pool: Executor,
    advance: Advance,
    each: float = 0,
) -> int:
    """`search`, shared among threads in whole batches, so that their number changes nothing.

    Progress advances by `each` for a query.
    """

    def search_part(part: slice) -> int:
        advance(each * (part.stop - part.start))
        return search(index, clusters, queries[part], limits[part], scratch_for(index, clusters))

    share = max(len(queries) // 8, COORDINATES_PER_THREAD // _coordinates_per_search(index))
    size = min(searches_per_call(index), BATCH * (share // BATCH + 1))
    parts = blocks(len(queries), size)
    return sum(share_out(pool, search_part, parts))
