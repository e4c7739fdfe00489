"""Sums over the pairs that each merge joins, and the cophenetic correlation that follows from them."""

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.runtime.threads import map_blocks


def merge_sums(distances: Distances, hierarchy: Hierarchy) -> tuple[Floats, Floats]:
    """For each merge, the sum of the distances between its two children, and of their squares."""
    n = hierarchy.n
    ordered = distances.take(hierarchy.leaf_order)
    gap_before, counts = np.append(0, hierarchy.gap_merges), None
    if (repeats := many_repeats(ordered)) and not repeats.inside.any():
        # Equal rows that joined before all else have nothing to sum between them, and count as one.
        joins_unlike = gap_before[1:][np.diff(repeats.places) != 0]
        firsts = np.flatnonzero(np.append(True, gap_before[1:] >= joins_unlike.min(initial=n)))
        ordered, gap_before, counts = ordered.take(firsts), gap_before[firsts], np.diff(firsts, append=n)

    def sum_block(rows: slice) -> Floats:
        count = rows.stop - rows.start
        block = ordered.block(rows, slice(rows.start, None))
        # Past the block's own rows, columns come in runs that share their latest gap.
        latest = np.maximum.accumulate(gap_before[rows.stop :])
        runs = np.flatnonzero(np.diff(latest, prepend=-1))
        columns = np.concatenate([np.arange(count), count + runs])
        after = columns > np.arange(count)[:, None]
        merges = np.maximum.accumulate(np.where(after, gap_before[rows.start + columns], 0), axis=1)[after]
        weighted = block if counts is None else block * np.outer(counts[rows], counts[rows.start :])
        plain = np.add.reduceat(weighted, columns, axis=1)[after]
        squares = np.add.reduceat(np.multiply(block, weighted, out=block), columns, axis=1)[after]
        return np.stack([np.bincount(merges, sums, n - 1) for sums in (plain, squares)])

    totals = np.zeros((2, n - 1))
    for sums in map_blocks(sum_block, ordered.row_blocks(), "Comparing the tree with the distances"):
        totals += sums
    return totals[0], totals[1]


def cophenetic_correlation(distances: Distances, hierarchy: Hierarchy) -> float:
    """Pearson's r between distances and merge heights; NaN if either does not vary."""
    sums, squares = merge_sums(distances, hierarchy)
    pairs = hierarchy.pairs
    mean = sums.sum() / pairs.sum()
    spread = squares.sum() - mean * sums.sum()
    if np.ptp(hierarchy.heights) == 0 or spread <= 1e-14 * squares.sum():
        return float("nan")
    heights = hierarchy.heights - np.average(hierarchy.heights, weights=pairs)
    return float(heights @ (sums - mean * pairs) / np.sqrt(spread * (pairs @ heights**2)))
