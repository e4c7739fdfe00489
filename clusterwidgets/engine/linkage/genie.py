"""Genie (Gagolewski, Bartoszuk and Cena, 2016): single linkage that keeps the clusters' sizes in balance.

While the Gini index of the sizes is above a threshold, only a smallest cluster may merge.
"""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.linkage.job import CUSTOMARY_GINI, Job, Merges
from clusterwidgets.engine.linkage.spanning import SpanningTree, linkage_along, spanning_tree

# Sizes are whole numbers. Weights that are not, or sum to more, are counted in about this many parts.
WEIGHT_PARTS = 2**22


def genie(job: Job) -> Merges:
    return genie_merges(spanning_tree(job.distances), job.gini, job.weights, job.distances.squared)


def genie_merges(
    tree: SpanningTree, gini: float = CUSTOMARY_GINI, weights: Floats | None = None, squared: bool = False
) -> Merges:
    """The costs are the edges' lengths, which rise and fall. The heights only rise.

    A height is the root mean square, over all pairs of rows, of the edge that has joined them so far, if any.
    """
    from clusterwidgets.engine.kernels.genie import groves_of, order_edges

    n = len(tree.lengths) + 1
    sizes = np.ones(n, np.intp) if weights is None else _whole(weights)
    order, joined = np.empty((2, n - 1), np.intp)
    copies = int(np.count_nonzero(tree.lengths == 0))
    order_edges(tree.pairs.ravel(), copies, float(gini), groves_of(sizes), order, joined)
    lengths, pairs = tree.lengths[order], sizes.sum() * (sizes.sum() - 1) / 2
    heights = np.sqrt(np.cumsum(joined / pairs * (lengths if squared else lengths**2)))
    return Merges(linkage_along(tree.pairs[order], heights), costs=lengths)


def _whole(weights: Floats) -> Ints:
    parts = max(WEIGHT_PARTS, 8 * len(weights))
    if weights.sum() > parts or weights.min() == 0 or (weights % 1).any():
        weights = np.maximum(np.rint(weights / weights.sum() * parts), 1)
    return weights.astype(np.intp)
