"""Two trees over the same leaves: how alike they are, and how to draw them with few crossings."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage.arrange import closing_gaps, with_swaps
from clusterwidgets.engine.runtime.progress import task

# Untangling starts again from random orders, up to this many times or this many leaves in all.
MOST_STARTS = 30
STARTED_LEAVES = 30_000
MOST_ROUNDS = 20


def pruned(tree: Hierarchy, leaves: Ints) -> tuple[Hierarchy, Ints]:
    """The tree of these leaves only, numbered in this order, and which of the merges it keeps."""
    m = len(leaves)
    if m == tree.n and (np.diff(leaves) > 0).all():
        return tree, np.arange(m - 1)
    order = np.argsort(tree.starts[leaves])
    positions = tree.starts[leaves][order]
    merges = np.maximum.reduceat(tree.gap_merges[: positions[-1]], positions[:-1])
    return Hierarchy(closing_gaps(order, np.argsort(merges), tree.heights[merges])), np.sort(merges)


def entanglement(first: Hierarchy, second: Hierarchy, power: float) -> float:
    """0 when the leaves are in the same order, and 1 when one order is the other reversed."""
    n = first.n
    shifts, worst = np.abs(first.starts[:n] - second.starts[:n]) / n, np.abs(np.arange(1 - n, n, 2)) / n
    return float((shifts**power).sum() / (worst**power).sum())


def _facing(tree: Hierarchy, other: Hierarchy) -> Hierarchy:
    """At each merge, the child whose leaves come earlier in `other` goes first.

    Of all the tree's orders, that one has the least sum of squared shifts.
    """
    means = tree.sums_under(other.starts) / tree.sizes
    swapped = means[tree.left] > means[tree.right]
    return Hierarchy(with_swaps(tree.linkage, swapped)) if swapped.any() else tree


def untangled(first: Hierarchy, second: Hierarchy, power: float) -> tuple[Hierarchy, Hierarchy]:
    """Turn each tree to face the other until neither moves, from several starts. Never worse than given."""
    random, count = np.random.default_rng(0), int(np.clip(STARTED_LEAVES // first.n, 2, MOST_STARTS))
    best, least = (first, second), entanglement(first, second, power)
    with task("Untangling", count) as advance:
        for start in range(count):
            if start < 2:
                left = _facing(first, second) if start else first
            else:
                left = Hierarchy(with_swaps(first.linkage, random.random(first.n - 1) < 0.5))
            right = second
            for _ in range(MOST_ROUNDS):
                right = _facing(right, left)
                before, left = left, _facing(left, right)
                if left is before:
                    break
            if (found := entanglement(left, right, power)) < least:
                best, least = (left, right), found
            advance(1)
    return best


def _scores(tree: Hierarchy) -> Floats:
    """Each merge's height and rank, centred and scaled to unit length over the pairs of leaves."""
    pairs = tree.pairs
    level = np.unique(tree.levels, return_inverse=True)[1]
    counts = np.bincount(level, pairs)
    scores = np.stack([tree.heights, (np.cumsum(counts) - counts / 2)[level]])
    varies = np.ptp(scores, axis=1) > 0
    scores -= (scores @ pairs / pairs.sum())[:, None]
    return scores / np.where(varies, np.sqrt(scores**2 @ pairs), np.nan)[:, None]


def tree_correlations(first: Hierarchy, second: Hierarchy) -> tuple[float, float]:
    """Over all pairs of leaves, Pearson's r of the heights at which they join, and Baker's gamma."""
    n, own_gaps, gaps = first.n, first.gap_merges, second.gap_merges
    own_scores, scores = _scores(first), _scores(second)
    positions = second.starts[first.leaf_order]
    joins, totals = np.empty(n, np.intp), np.zeros(2)
    with task("Comparing the trees", n) as advance:
        for leaf, position in enumerate(positions[:-1].tolist()):
            np.maximum.accumulate(gaps[position:], out=joins[position + 1 :])
            np.maximum.accumulate(gaps[:position][::-1], out=joins[:position][::-1])
            here, there = np.maximum.accumulate(own_gaps[leaf:]), joins[positions[leaf + 1 :]]
            totals += np.einsum("ij,ij->i", own_scores.take(here, axis=1), scores.take(there, axis=1))
            if leaf % 256 == 255:
                advance(256)
    heights, ranks = np.clip(totals, -1, 1).tolist()
    return heights, ranks
