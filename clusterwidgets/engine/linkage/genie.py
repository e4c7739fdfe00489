"""Genie (Gagolewski, Bartoszuk and Cena, 2016): single linkage that keeps the clusters' sizes in balance.

While the Gini index of the sizes is above a threshold, only a smallest cluster may merge.
"""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.linkage.arrange import linkage_along
from clusterwidgets.engine.linkage.job import CUSTOMARY_GINI, Job, Merges
from clusterwidgets.engine.linkage.spanning import SpanningTree, spanning_tree

# Sizes are whole numbers. Weights that are not, or sum to more, are counted in about this many parts.
WEIGHT_PARTS = 2**22


def genie(job: Job) -> Merges:
    return genie_merges(spanning_tree(job.distances), job.gini, job.weights)


def genie_merges(tree: SpanningTree, gini: float = CUSTOMARY_GINI, weights: Floats | None = None) -> Merges:
    """The costs are the edges' lengths, which rise and fall. The heights only rise.

    A height is the root of the mean, over all pairs of rows, of the edge that has joined them so far, if any.
    """
    from clusterwidgets.engine.kernels.genie import growth_of, take_edges

    n = len(tree.lengths) + 1
    sizes = np.ones(n, np.intp) if weights is None else _whole(weights)
    growth, copies = growth_of(tree.pairs, sizes), int(np.count_nonzero(tree.lengths == 0))
    while len(edges := np.flatnonzero(growth.is_taken == 0)):
        # A merge makes a cluster of at least twice the least size, so those below that can be queued at once.
        ends = np.c_[2 * edges, 2 * edges + 1].ravel()
        held = growth.size[growth.parent[growth.rows[ends]]]
        small = np.flatnonzero(held < 2 * held.min())
        small = small[np.argsort(held[small], kind="stable")]
        take_edges(growth, ends[small], held[small], copies, float(gini))
    order, joined = growth.order, growth.joined
    lengths, pairs = tree.lengths[order], sizes.sum() * (sizes.sum() - 1) / 2
    heights = np.sqrt(np.cumsum(joined / pairs * lengths))
    return Merges(linkage_along(tree.pairs.take(order, axis=0), heights), costs=lengths)


def _whole(weights: Floats) -> Ints:
    parts = max(WEIGHT_PARTS, 8 * len(weights))
    if weights.sum() > parts or weights.min() == 0 or (weights % 1).any():
        weights = np.maximum(np.rint(weights / weights.sum() * parts), 1)
    return weights.astype(np.intp)
