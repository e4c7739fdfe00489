"""Silhouettes for many cuts of a tree, from one blocked pass over the distances.

In leaf order every cluster is a range, so a row needs only its summed distances to the finest
clusters. A parent's mean distance lies between its children's, so as the splits proceed the nearest
other cluster is a running minimum.
"""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.measures.sums import group_sums, summing_blocks
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, worker_pool
from clusterwidgets.engine.validity.silhouette import TABLE_CELLS, widths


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
    splits = list(zip(left.tolist(), right.tolist(), strict=True))
    totals = np.zeros(max_k)
    rows_by_k = np.full((kept_k, len(kept)), np.nan)

    with task("Silhouettes", len(scored)) as advance, worker_pool() as pool:
        for part in blocks(len(scored), max(TABLE_CELLS // max_k, 64)):
            rows = scored[part]
            sums = np.empty((len(nodes), len(rows)))
            pieces = summing_blocks(ordered, len(rows), starts[:max_k])
            found = pool.map(
                lambda some: group_sums(ordered, some, starts[:max_k]), [rows[p] for p in pieces]
            )
            for piece, piece_sums in zip(pieces, found, strict=True):
                sums[:max_k, piece] = piece_sums.T
                advance(len(piece_sums))
            for merge, (a, b) in enumerate(splits, start=max_k):
                np.add(sums[a], sums[b], out=sums[merge])

            firsts = np.searchsorted(rows, starts).tolist()
            ends = np.searchsorted(rows, starts + sizes).tolist()
            shown = slice(*np.searchsorted(kept, [rows[0], rows[-1] + 1]))
            shown_rows = np.searchsorted(rows, kept[shown])
            own, nearest = np.zeros(len(rows)), np.full(len(rows), np.inf)
            for index, children in enumerate(reversed(splits), start=1):
                for child in children:
                    inside, size = slice(firsts[child], ends[child]), sizes[child]
                    own[inside] = sums[child, inside] / (size - 1) if size > 1 else np.nan
                    means = sums[child] / size
                    means[inside] = np.inf
                    np.minimum(nearest, means, out=nearest)
                cut_widths = widths(own, nearest)
                totals[index] += cut_widths.sum()
                if index < min(kept_k, n - 1):
                    rows_by_k[index, shown] = cut_widths[shown_rows]

    totals[0] = totals[n - 1 :] = np.nan
    return totals / len(scored), rows_by_k
