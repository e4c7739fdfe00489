"""Sums over the pairs that each merge joins, and the cophenetic correlation that follows from them."""

from functools import reduce

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.measures.sums import has_kernel, run_sums
from clusterwidgets.engine.runtime.threads import blocks, map_blocks

COMPILED_ROWS = 128


def merge_sums(distances: Distances, hierarchy: Hierarchy, compiled: bool = False) -> Floats:
    """For each merge, the summed distances between its children and, unless compiled, their squares."""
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
        # Past the block's own rows, columns come in runs that share their latest gap.
        latest = np.maximum.accumulate(gap_before[rows.stop :])
        runs = np.flatnonzero(np.diff(latest, prepend=-1))
        columns = np.concatenate([np.arange(count), count + runs])
        after = columns > np.arange(count)[:, None]
        merges = np.maximum.accumulate(np.where(after, gap_before[rows.start + columns], 0), axis=1)[after]
        return np.stack([np.bincount(merges, sums[after], n - 1) for sums in by_run(rows, columns)])

    def by_run(rows: slice, columns: Ints) -> list[Floats]:
        if compiled:
            some, shares = np.arange(rows.start, rows.stop), np.ones(n) if counts is None else counts * 1.0
            return [run_sums(ordered, some, some - rows.start, shares[rows], rows.start + columns, shares, 1)]
        block = ordered.block(rows, slice(rows.start, None))
        weighted = block if counts is None else block * np.outer(counts[rows], counts[rows.start :])
        plain = np.add.reduceat(weighted, columns, axis=1)
        return [plain, np.add.reduceat(np.multiply(block, weighted, out=block), columns, axis=1)]

    parts = blocks(ordered.n, COMPILED_ROWS) if compiled else ordered.row_blocks()
    return reduce(np.add, map_blocks(sum_block, parts, "Comparing the tree with the distances"))


def cophenetic_correlation(distances: Distances, hierarchy: Hierarchy) -> float:
    """Pearson's r between distances and merge heights; NaN if either does not vary."""
    if has_kernel(distances) and distances.metric.form == "euclidean":
        (sums,) = merge_sums(distances, hierarchy, compiled=True)
        squares = distances.n**2 * distances.points.var(axis=0)
    else:
        sums, squares = merge_sums(distances, hierarchy)
    pairs = hierarchy.pairs
    mean = sums.sum() / pairs.sum()
    spread = squares.sum() - mean * sums.sum()
    if np.ptp(hierarchy.heights) == 0 or spread <= 1e-14 * squares.sum():
        return float("nan")
    heights = hierarchy.heights - np.average(hierarchy.heights, weights=pairs)
    return float(heights @ (sums - mean * pairs) / np.sqrt(spread * (pairs @ heights**2)))
