"""Silhouettes for many cuts of a tree, from one blocked pass over the distances.

In leaf order every cluster is a range, so a row needs only its summed distances to the finest
clusters. A parent's mean distance lies between its children's, so as the splits proceed the nearest
other cluster is a running minimum.
"""

from collections.abc import Iterator

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.measures.sums import group_sums, summing_blocks
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, worker_pool
from clusterwidgets.engine.validity.silhouette import TABLE_CELLS, widths

# Cuts are scored together, so that NumPy's calls are few, but no more than stay in the cache.
BATCH_CELLS = 30_000


def _widths_by_cut(
    sums: Floats, splits: Ints, sizes: Ints, firsts: list[int], ends: list[int]
) -> Iterator[tuple[slice, Floats]]:
    """The rows' widths after each split, in batches. Each node holds the rows from its first to its end."""
    count = sums.shape[1]
    own, nearest = np.zeros(count), np.full(count, np.inf)
    for batch in blocks(len(splits), BATCH_CELLS // count):
        pairs = splits[batch]
        means, owns = sums[pairs], np.empty((len(pairs), count))
        means /= sizes[pairs, None].astype(float)
        for index, pair in enumerate(pairs.tolist()):
            for side, child in enumerate(pair):
                first, end = firsts[child], ends[child]
                if first < end:
                    own[first:end] = sums[child, first:end] / (sizes[child] - 1 or np.nan)
                    means[index, side, first:end] = np.inf
            owns[index] = own
        nearests = np.minimum(means[:, 0], means[:, 1])
        for line in nearests:
            nearest = np.minimum(nearest, line, out=line)
        yield batch, widths(owns, nearests)


def sweep_silhouettes(
    distances: Distances,
    hierarchy: Hierarchy,
    max_k: int,
    scored: Ints | None = None,
    kept: Ints | None = None,
    kept_k: int = 0,
) -> tuple[Floats, Floats]:
    """The mean silhouette for k = 1..max_k, and the widths of the `kept` leaves for k = 1..kept_k.

    The mean is over the `scored` leaves (default: all), each measured exactly against every row.
    Both are sorted positions in leaf order, and `kept` is a subset of `scored`.
    """
    n = hierarchy.n
    scored = np.arange(n) if scored is None else scored
    kept = np.empty(0, np.intp) if kept is None else kept
    ordered = distances.take(hierarchy.leaf_order)
    nodes, left, right = hierarchy.top(max_k)
    starts, sizes = hierarchy.starts[nodes], hierarchy.sizes[nodes]
    splits = np.column_stack([left, right])[::-1]
    totals = np.zeros(max_k)
    rows_by_k = np.full((kept_k, len(kept)), np.nan)
    parts = blocks(len(scored), max(TABLE_CELLS // max_k, 64))
    room = np.empty((len(nodes), parts[0].stop))

    with task("Silhouettes", len(scored)) as advance, worker_pool() as pool:
        for part in parts:
            rows = scored[part]
            sums = room[:, : len(rows)]
            pieces = summing_blocks(ordered, len(rows), starts[:max_k])
            found = pool.map(
                lambda some: group_sums(ordered, some, starts[:max_k]), [rows[p] for p in pieces]
            )
            for piece, piece_sums in zip(pieces, found, strict=True):
                sums[:max_k, piece] = piece_sums.T
                advance(len(piece_sums))
            for merge, (a, b) in enumerate(zip(left.tolist(), right.tolist(), strict=True), start=max_k):
                np.add(sums[a], sums[b], out=sums[merge])

            firsts, ends = np.searchsorted(rows, [starts, starts + sizes]).tolist()
            shown = slice(*np.searchsorted(kept, [rows[0], rows[-1] + 1]))
            shown_rows = np.searchsorted(rows, kept[shown])
            for cuts, cut_widths in _widths_by_cut(sums, splits, sizes, firsts, ends):
                totals[1:][cuts] += cut_widths.sum(axis=1)
                wanted = rows_by_k[1 : n - 1][cuts]
                wanted[:, shown] = cut_widths[: len(wanted), shown_rows]

    totals[0] = totals[n - 1 :] = np.nan
    return totals / len(scored), rows_by_k
