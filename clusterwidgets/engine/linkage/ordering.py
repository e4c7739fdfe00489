"""Optimal leaf ordering: turn the branches so that the distances between neighbours sum to the least.

This is the dynamic programme of Bar-Joseph, Gifford and Jaakkola, with no pruning. Leaves are named by
their place in the given order, so every node is a range, and `best[u, w]` is the shortest path
from u to w through all the leaves of the node that joins them.
"""

from collections.abc import Callable

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage.arrange import with_swaps
from clusterwidgets.engine.measures.source import BLOCK_CELLS, Distances
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks

# The work grows with the cube of the rows.
MOST_ORDERED_ROWS = 5000
# Up to here NumPy finishes before a compiled kernel could be loaded.
SMALL = 1000
SUMS_PER_CALL = 50_000_000

# Pairs of ranges: a path through a node that starts in one must end in the other.
Ends = list[tuple[slice, slice]]


def optimally_ordered(linkage: Floats, distances: Distances) -> Floats:
    tree = Hierarchy(linkage)
    require_memory(24 * tree.n**2, f"Ordering {tree.n:,} leaves", "Keep the order as merged.")
    matrix = distances.take(tree.leaf_order).square()
    spans = [slice(start, start + size) for start, size in zip(tree.starts, tree.sizes, strict=True)]
    ends: list[Ends] = [[(span, span)] for span in spans[: tree.n]]
    ends += [[(spans[a], spans[b]), (spans[b], spans[a])] for a, b in zip(tree.left, tree.right, strict=True)]
    best = _shortest_paths(tree, matrix, spans, ends)
    return with_swaps(linkage, _swaps_on_best_path(tree, matrix, best, ends))


def _shortest_paths(tree: Hierarchy, matrix: Floats, spans: list[slice], ends: list[Ends]) -> Floats:
    best = np.zeros_like(matrix)
    across = np.append(np.full(tree.n, 0.5), tree.pairs) * 2
    sums = across[tree.left] @ tree.sizes[tree.right] + across[tree.right] @ tree.sizes[tree.left]
    with task("Ordering leaves", sums) as advance:

        def extend(node: int, onward: Floats) -> Floats:
            """From each leaf of the node, through all of it, then on by a row of `onward`."""
            paths = [_min_plus(best[start, end], onward[_within(end, spans[node])], tree.n, advance)
                     for start, end in ends[node]]  # fmt: skip
            return np.concatenate(paths)

        for a, b in zip(tree.left.tolist(), tree.right.tolist(), strict=True):
            paths = extend(b, extend(a, matrix[spans[a], spans[b]]).T)
            best[spans[b], spans[a]], best[spans[a], spans[b]] = paths, paths.T
    return best


def _within(span: slice, outer: slice) -> slice:
    return slice(span.start - outer.start, span.stop - outer.start)


def _min_plus(left: Floats, right: Floats, n: int, advance: Callable[[float], None]) -> Floats:
    out, right = np.full((len(left), right.shape[1]), np.inf), np.ascontiguousarray(right)
    compiled = n > SMALL and right.shape[1] > 1
    for rows in blocks(len(left), (SUMS_PER_CALL if compiled else BLOCK_CELLS // 8) // right.size):
        if compiled:
            from clusterwidgets.engine.kernels.minplus import lower_to_min_plus

            lower_to_min_plus(np.ascontiguousarray(left[rows]), right, out[rows])
        else:
            out[rows] = (left[rows, :, None] + right).min(axis=1)
        advance((rows.stop - rows.start) * right.size)
    return out


def _swaps_on_best_path(tree: Hierarchy, matrix: Floats, best: Floats, ends: list[Ends]) -> np.ndarray:
    def least(costs: Floats, rows: slice, columns: slice) -> tuple[int, int]:
        row, column = divmod(int(costs.argmin()), costs.shape[1])
        return rows.start + row, columns.start + column

    def far_end(node: int, leaf: int) -> slice:
        return next(end for start, end in ends[node] if start.start <= leaf < start.stop)

    swapped = np.zeros(tree.n - 1, bool)
    halves = ends[-1][0]
    first_and_last = {2 * tree.n - 2: least(best[halves], *halves)}
    for merge in reversed(range(tree.n - 1)):
        first, last = first_and_last.pop(tree.n + merge)
        a, b = int(tree.left[merge]), int(tree.right[merge])
        if first > last:
            swapped[merge], a, b = True, b, a
        exits, entries = far_end(a, first), far_end(b, last)
        costs = best[first, exits, None] + matrix[exits, entries] + best[last, entries]
        leave, enter = least(costs, exits, entries)
        first_and_last[a], first_and_last[b] = (first, leave), (enter, last)
    return swapped
