"""Laying a finished tree out: which child comes first, and which of two level merges."""

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy


def linkage_along(pairs: Ints | Floats, heights: Floats) -> Floats:
    """SciPy's linkage matrix for joining each pair's clusters in turn."""
    from clusterwidgets.engine.kernels.forest import number_nodes

    linkage = np.empty((len(pairs), 4))
    linkage[:, :2], linkage[:, 2] = pairs, heights
    number_nodes(linkage, np.arange(2 * len(pairs) + 1))
    return linkage


def with_swaps(linkage: Floats, swapped: NDArray[np.bool_]) -> Floats:
    turned = linkage.copy()
    turned[swapped, :2] = linkage[swapped, 1::-1]
    return turned


def first_row_left(linkage: Floats) -> Floats:
    """At every merge, the child with the earlier row comes first."""
    tree = Hierarchy(linkage)
    return with_swaps(linkage, tree.first_rows[tree.left] > tree.first_rows[tree.right])


def from_banner(linkage: Floats) -> Floats:
    """The tree as R's diana reports it: from the leaf order and the heights between neighbours.

    Of equal heights the last closes first, even where it was the parent of the other.
    """
    tree = Hierarchy(linkage)
    heights = tree.heights[tree.gap_merges]
    return closing_gaps(tree.leaf_order, np.lexsort((-np.arange(tree.n - 1), heights)), heights)


def closing_gaps(leaves: Ints, gaps: Ints, heights: Floats) -> Floats:
    """The linkage that closes these gaps in turn. Gap g follows `leaves[g]`, and closes at `heights[g]`."""
    # For a run of leaves, both its ends know the run's node and its other end.
    nodes, other_end, rows = leaves.tolist(), list(range(len(leaves))), []
    for node, gap in enumerate(gaps.tolist(), start=len(leaves)):
        start, end = other_end[gap], other_end[gap + 1]
        rows.append((nodes[gap], nodes[gap + 1], heights[gap], end - start + 1))
        nodes[start] = nodes[end] = node
        other_end[start], other_end[end] = end, start
    return np.array(rows, float)
