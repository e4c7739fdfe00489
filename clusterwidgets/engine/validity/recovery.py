"""How well clusters and branches come back when some of their rows are clustered again."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.agreement import cross_table, jaccards


def recovered(original: Ints, found: Ints, k: int) -> tuple[Floats, Ints]:
    """Each of clusters 1..k's best Jaccard with a new cluster, and the cluster that each row went to.

    A new cluster goes by the number of the original that gives it most rows. Noise matches nothing,
    and a cluster with none of these rows scores NaN.
    """
    table = cross_table(original, found)
    table = np.pad(table, ((0, k + 1 - len(table)), (0, 0)))
    best = np.where(table[1:].any(axis=1), jaccards(table)[1:, 1:].max(axis=1, initial=0), np.nan)
    sources = table.argmax(axis=0)
    sources[0] = 0
    return best, sources[found]


def closest_branches(tree: Hierarchy, groups: np.ndarray) -> tuple[Floats, Ints]:
    """For each group, a row of flags in the tree's leaf order: its best Jaccard with a branch, and which."""
    best, nodes = np.full(len(groups), np.nan), np.zeros(len(groups), np.intp)
    starts, ends, running = tree.starts, tree.starts + tree.sizes, np.zeros(tree.n + 1, np.intp)
    for place, flags in enumerate(groups):
        np.cumsum(flags, out=running[1:])
        if size := running[-1]:
            shared = running[ends] - running[starts]
            scores = shared / (tree.sizes + size - shared)
            nodes[place] = scores.argmax()
            best[place] = scores[nodes[place]]
    return best, nodes


def branch_support(original: Hierarchy, nodes: Ints, rows: Ints, tree: Hierarchy) -> Floats:
    """The best Jaccard of each of these nodes with any branch of a tree over the original's `rows`."""
    positions = original.starts[rows[tree.leaf_order]]
    starts, ends = original.starts[nodes, None], (original.starts + original.sizes)[nodes, None]
    return closest_branches(tree, (positions >= starts) & (positions < ends))[0]


def matching_cut(tree: Hierarchy, members: Ints, k: int) -> Ints:
    """Label the leaves by the branches most like clusters 1..k; a branch within another keeps its own.

    A member under none of them goes to the one beside it that it joins sooner.
    """
    scores, nodes = closest_branches(tree, members[tree.leaf_order] == np.arange(1, k + 1)[:, None])
    labels = np.zeros(tree.n, np.intp)
    for cluster in np.argsort(-tree.sizes[nodes], kind="stable"):
        if scores[cluster] > 0:
            start = tree.starts[nodes[cluster]]
            labels[tree.leaf_order[start : start + tree.sizes[nodes[cluster]]]] = cluster + 1
    ordered, joins = labels[tree.leaf_order], np.r_[tree.n, tree.gap_merges, tree.n]
    for start, end in np.flatnonzero(np.diff(np.r_[0, ordered == 0, 0])).reshape(-1, 2):
        leftwards = np.maximum.accumulate(joins[start:end])
        rightwards = np.maximum.accumulate(joins[end:start:-1])[::-1]
        beside = np.where(leftwards < rightwards, ordered[start - 1], ordered[end % tree.n])
        rows = tree.leaf_order[start:end]
        labels[rows] = beside * (members[rows] > 0)
    return labels
