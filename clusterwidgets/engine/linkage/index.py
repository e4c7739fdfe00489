"""Building the tree of boxes that nearest-cluster searches walk, and searching it on every core."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import NONE, Clusters
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.kernels.search import BATCH, Index, scratch_for, search
from clusterwidgets.engine.kernels.tiles import tiled
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks

Advance = Callable[[float], None]

# Coordinates that one call may compare if nothing is pruned: about a twentieth of a second.
COORDINATES_PER_CALL = 2_000_000_000
# Fewer than these are not worth handing to another thread.
COORDINATES_PER_THREAD = 40_000_000
SPLIT_SAMPLE = 16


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


def distinct_in_order(points: Floats, original: Ints) -> tuple[Ints, Ints]:
    """The rows that are their own first equal, in spatial order; and the others."""
    with task("Sorting rows", 1) as advance:
        is_copy = original != np.arange(len(points))
        rows = np.flatnonzero(~is_copy)
        return rows[spatial_order(points.take(rows, axis=0), advance)], np.flatnonzero(is_copy)


def centres_of(clusters: Clusters, members: Ints, origin: Floats) -> Floats:
    centres = clusters.points.take(members, axis=0)
    centres -= origin
    centres += clusters.shift.take(members, axis=0)
    return centres


def build_index(clusters: Clusters, members: Ints) -> Index:
    """Index these clusters, which should be in spatial order. Each is a group of its own."""
    points = clusters.points
    origin = np.median(points[members[:: len(members) // 64 + 1]], axis=0)
    scale = 1 / max(points.max() - origin.min(), origin.max() - points.min(), 1e-300)
    centres = centres_of(clusters, members, origin)
    centres *= scale
    dtype = np.float32 if _float32_resolves(centres) else np.float64
    tiles = tiled(centres, np.nan, dtype)
    reach = [tiled(0.5 / clusters.size[members] if clusters.ward else np.full(len(members), 0.5), 0, dtype)]

    lows, highs, first_child, parent = [tiles], [tiles], [], []
    below = 0
    while len(lows) == 1 or len(lows[-1]) > 1:
        count = len(lows[-1])
        first_child.append(below + np.arange(0, count, LANES))
        below += count
        parent.append(below + np.arange(count) // LANES)
        lows.append(tiled(np.fmin.reduce(lows[-1], axis=2), np.inf, dtype))
        highs.append(tiled(np.fmax.reduce(highs[-1], axis=2), -np.inf, dtype))
        reach.append(tiled(reach[-1].max(axis=1), 0, dtype))
    tiles[-1][np.isnan(tiles[-1])] = np.inf

    slot_of = np.empty(len(points), np.intp)
    slot_of[members] = np.arange(len(members))
    group = np.full((below + 1) * LANES, NONE, np.int32)
    group[: len(members)] = members
    return Index(
        origin,
        float(scale),
        rounding=2 * float(np.finfo(dtype).eps),
        least_slack=2 * points.shape[1] * float(np.finfo(dtype).tiny) ** 0.5,
        cluster_in=members,
        slot_of=slot_of,
        tiles=tiles,
        reach=np.concatenate(reach).ravel(),
        group=group,
        lows=np.concatenate(lows[1:]),
        highs=np.concatenate(highs[1:]),
        first_child=np.concatenate(first_child),
        parent=np.concatenate([*parent, [NONE]]),
    )


def _float32_resolves(centres: NDArray[Any]) -> bool:
    """Whether float32 tells most tiles' centres apart. Where it cannot, it would screen nothing out."""
    firsts, lasts = centres[: 1 - LANES : LANES], centres[LANES - 1 :: LANES]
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


def searches_per_call(index: Index) -> int:
    return BATCH * int(np.clip(COORDINATES_PER_CALL // (index.tiles.size * BATCH), 1, 32))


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

    share = max(len(queries) // 8, COORDINATES_PER_THREAD // index.tiles.size)
    size = min(searches_per_call(index), BATCH * (share // BATCH + 1))
    parts = blocks(len(queries), size)
    return sum(pool.map(search_part, parts) if len(parts) > 1 else map(search_part, parts))
