"""The shape of a tree: leaf order, the range of leaves under each node, cuts and cluster numbers.

Nodes are numbered as in SciPy: leaves are 0..n-1, and merge i makes node n+i. Nothing here recurses
or loops over nodes, so a chain a million deep costs little more than a balanced tree.
"""

from functools import cached_property

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints

TIE_TOLERANCE = 1e-12


def are_tied(first: Floats, second: Floats) -> np.ndarray:
    return np.isclose(first, second, rtol=TIE_TOLERANCE, atol=0)


class Hierarchy:
    def __init__(self, linkage: Floats, weights: Ints | None = None) -> None:
        """`weights` is how many rows each leaf stands for, if not one."""
        self.linkage, self.weights = linkage, weights
        self.n = len(linkage) + 1
        self.left: Ints = linkage[:, 0].astype(np.intp)
        self.right: Ints = linkage[:, 1].astype(np.intp)
        self.heights: Floats = linkage[:, 2]
        self.sizes: Ints = np.concatenate([np.ones(self.n, np.intp), linkage[:, 3].astype(np.intp)])

    @cached_property
    def levels(self) -> Floats:
        """The running maximum of the heights, which rises even where the tree has inversions."""
        return np.maximum.accumulate(self.heights)

    @cached_property
    def parents(self) -> Ints:
        parents = np.full(2 * self.n - 1, 2 * self.n - 2)
        parents[self.left] = parents[self.right] = np.arange(self.n, 2 * self.n - 1)
        return parents

    @cached_property
    def starts(self) -> Ints:
        """Where each node's leaves begin in leaf order: the leaves passed on the way down to it."""
        passed = np.zeros(2 * self.n - 1, np.intp)
        passed[self.right] = self.sizes[self.left]
        ancestor, root = self.parents, 2 * self.n - 2
        while ancestor.min() < root:
            passed = passed + passed[ancestor]
            ancestor = ancestor[ancestor]
        return passed

    @property
    def pairs(self) -> Floats:
        """How many pairs of leaves each merge joins."""
        return self.sizes[self.left] * self.sizes[self.right].astype(float)

    @property
    def gap_merges(self) -> Ints:
        """The merge that joins each leaf to the next. Any two leaves join at the latest one between them."""
        merges = np.empty(self.n - 1, np.intp)
        merges[self.starts[self.right] - 1] = np.arange(self.n - 1)
        return merges

    @cached_property
    def leaf_order(self) -> Ints:
        order = np.empty(self.n, np.intp)
        order[self.starts[: self.n]] = np.arange(self.n)
        return order

    @cached_property
    def first_rows(self) -> Ints:
        """The earliest row under each node: the lesser minimum of two windows that cover its range."""
        first = np.empty(2 * self.n - 1, np.intp)
        powers = np.frexp(self.sizes)[1] - 1
        minima = self.leaf_order
        for power in range(self.n.bit_length()):
            width, nodes = 1 << power, np.flatnonzero(powers == power)
            starts = self.starts[nodes]
            first[nodes] = np.minimum(minima[starts], minima[starts + self.sizes[nodes] - width])
            minima = np.minimum(minima[:-width], minima[width:])
        return first

    @cached_property
    def row_counts(self) -> Ints:
        """The rows under each node, where `sizes` counts the leaves."""
        return self.sizes if self.weights is None else self.sums_under(self.weights)

    def sums_under(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of its leaves' whole numbers."""
        before = np.zeros(self.n + 1, values.dtype)
        np.cumsum(values[self.leaf_order], out=before[1:])
        return before[self.starts + self.sizes] - before[self.starts]

    @cached_property
    def numbers(self) -> Ints:
        """Each node's cluster number. At a split the larger child keeps it; the other takes the next."""
        left_keeps = self.row_counts[self.left] > self.row_counts[self.right]
        tied = np.flatnonzero(self.row_counts[self.left] == self.row_counts[self.right])
        left_keeps[tied] = self.first_rows[self.left[tied]] < self.first_rows[self.right[tied]]
        renumbered = np.where(left_keeps, self.right, self.left)
        numbers = np.ones(2 * self.n - 1, np.intp)
        numbers[renumbered] = np.arange(self.n, 1, -1)
        source = self.parents.copy()
        source[renumbered] = renumbered
        while not np.array_equal(further := source[source], source):
            source = further
        return numbers[source]

    def cut_nodes(self, k: int) -> Ints:
        """The k nodes left after undoing the last k-1 merges, in leaf order."""
        undone = slice(self.n - k, None)
        nodes = np.concatenate([self.left[undone], self.right[undone], [2 * self.n - 2]])
        nodes = nodes[nodes < 2 * self.n - k]
        return nodes[np.argsort(self.starts[nodes])]

    def labels(self, nodes: Ints, rank_by: Ints) -> Ints:
        """Each row's cluster, for a cut's nodes in leaf order, numbered 1..k in the order of `rank_by`."""
        labels = np.empty(self.n, np.intp)
        labels[self.leaf_order] = np.repeat(np.argsort(np.argsort(rank_by)) + 1, self.sizes[nodes])
        return labels

    def k_at(self, height: float) -> int:
        return self.n - int(np.searchsorted(self.levels, height, side="right"))

    @cached_property
    def cut_heights(self) -> Floats:
        """The height of the cut at k, at index k-1: the middle of its gap, and the root's for k=1."""
        levels = self.levels[::-1]
        return (np.append(levels[0], levels) + np.append(levels, min(levels[-1], 0))) / 2

    @cached_property
    def coefficient(self) -> float:
        """The mean over the leaves of one minus the height of their first merge, over the greatest."""
        if self.levels[-1] <= 0:
            return float("nan")
        return float(1 - self.heights[self.parents[: self.n] - self.n].mean() / self.levels[-1])

    @cached_property
    def inversions(self) -> Ints:
        """The merges that are lower than one of their own children."""
        node_heights = np.concatenate([np.full(self.n, -np.inf), self.heights])
        below = np.maximum(node_heights[self.left], node_heights[self.right])
        return np.flatnonzero(self.heights + TIE_TOLERANCE * np.abs(self.heights) < below)

    def top(self, k: int) -> tuple[Ints, Ints, Ints]:
        """The tree above the cut at k, as (nodes, left, right).

        `nodes` lists the cut's k nodes in leaf order and then the k-1 merges above them. `left` and
        `right` give those merges' children as positions in `nodes`.
        """
        nodes = np.concatenate([self.cut_nodes(k), np.arange(2 * self.n - k, 2 * self.n - 1)])
        position = np.empty(2 * self.n - 1, np.intp)
        position[nodes] = np.arange(len(nodes))
        return nodes, position[self.left[self.n - k :]], position[self.right[self.n - k :]]
