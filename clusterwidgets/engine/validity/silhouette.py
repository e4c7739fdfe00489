"""Silhouettes of one partition, whatever made it."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.measures.sums import group_sums, summing_blocks
from clusterwidgets.engine.runtime.threads import run_blocks

# A table of sums, rows by groups, is worked through in pieces of this many cells.
TABLE_CELLS = 4_000_000


def mean_distances(
    sums: Floats, sizes: Ints, clusters: Ints, summed_itself: np.ndarray | bool = True
) -> tuple[Floats, Floats]:
    """From rows' summed distances by cluster: the mean to the rest of their own, and to each other one."""
    own_cell, others = (np.arange(len(sums)), clusters), sizes[clusters] - summed_itself
    means = sums / np.maximum(sizes, 1)
    # A sample may miss a small cluster altogether.
    means[own_cell] = means[:, sizes == 0] = np.inf
    return sums[own_cell] / np.where(others > 0, others, np.nan), means


def widths(own: Floats, nearest: Floats) -> Floats:
    """Silhouette widths from mean distances. A singleton, whose `own` is NaN, scores 0."""
    larger = np.maximum(own, nearest)
    return np.divide(nearest - own, larger, out=np.zeros_like(own), where=larger > 0)


def silhouettes(distances: Distances, labels: Ints, rows: Ints | None = None) -> Floats:
    """The widths of `rows` (default: all). Label 0 is noise: it scores NaN and is nobody's neighbour."""
    rows = np.arange(len(labels)) if rows is None else rows
    result = np.full(len(rows), np.nan)
    order = np.argsort(labels, kind="stable")[np.count_nonzero(labels == 0) :]
    numbers, starts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
    if not 1 < len(numbers) < len(order):
        return result
    grouped = distances.take(order)
    position = np.empty(len(labels), np.intp)
    position[order] = np.arange(len(order))
    scored = np.flatnonzero(labels[rows])
    if repeats := many_repeats(grouped, starts):
        # Equal rows in one piece are measured once.
        scored = scored[np.argsort(repeats.places[position[rows[scored]]], kind="stable")]

    def score(part: slice) -> None:
        items = rows[scored[part]]
        sums = group_sums(grouped, position[items], starts)
        own, means = mean_distances(sums, sizes, np.searchsorted(numbers, labels[items]))
        result[scored[part]] = widths(own, means.min(axis=1))

    run_blocks(score, summing_blocks(grouped, len(scored), starts), "Silhouettes")
    return result
