"""Cluster means and within-cluster sums of squares, from coordinates or from distances alone."""

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.runtime.threads import stack_blocks
from clusterwidgets.engine.validity.cophenetic import merge_sums


def separations(centres: Floats) -> Floats:
    """The distances between centres, infinite from one to itself."""
    between = cdist(centres, centres)
    np.fill_diagonal(between, np.inf)
    return between


def cluster_means(values: Floats, labels: Ints, k: int, weights: Floats | None = None) -> Floats:
    """The means of clusters 1..k, over the cells that are not missing."""
    n = len(labels)
    membership = csc_array(
        (np.ones(n) if weights is None else weights, labels, np.arange(n + 1)), shape=(k + 1, n)
    )
    present = ~np.isnan(values)
    if present.all():
        sums, counts = membership @ values, np.bincount(labels, weights, k + 1)[:, None]
    else:
        sums, counts = membership @ np.where(present, values, 0), membership @ present.astype(float)
    return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)[1:]


def group_means(values: Floats, groups: Ints, weights: Floats | None = None) -> Floats:
    """`cluster_means` for groups that count from 0, with no noise."""
    return cluster_means(values, groups + 1, groups.max() + 1, weights)


def within_squares(coordinates: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's summed squared distances to its mean. Label 0 is left out."""
    if not k:
        return np.empty(0)
    means = cluster_means(coordinates, labels, k)
    deviations = coordinates - means[labels - 1]
    return np.bincount(labels, np.einsum("ij,ij->i", deviations, deviations), k + 1)[1:].astype(float)


def within_squares_of_distances(distances: Distances, labels: Ints, k: int) -> Floats:
    """Each cluster's sum of d² over its pairs, over its size: the same figure when d is Euclidean."""

    def own_squares(rows: slice) -> Floats:
        block = distances.block(rows, slice(None))
        block[labels[rows, None] != labels] = 0
        return (block if distances.squared else np.square(block, out=block)).sum(axis=1)

    by_row = stack_blocks(own_squares, distances.row_blocks(), "Sums of squares")
    return (np.bincount(labels, by_row, k + 1) / np.maximum(2 * np.bincount(labels, minlength=k + 1), 1))[1:]


def sweep_squares(coordinates: Floats, hierarchy: Hierarchy, max_k: int) -> Floats:
    """WSS for k = 1..max_k: the finest cut's, plus what each later merge adds."""
    nodes, left, right = hierarchy.top(max_k)
    sizes = hierarchy.sizes[nodes].astype(float)
    labels = hierarchy.labels(nodes[:max_k], np.arange(max_k))
    centred = coordinates - coordinates.mean(axis=0)
    sums = np.empty((len(nodes), centred.shape[1]))
    sums[:max_k] = cluster_means(centred, labels, max_k) * sizes[:max_k, None]
    for merge, (a, b) in enumerate(zip(left.tolist(), right.tolist(), strict=True), start=max_k):
        np.add(sums[a], sums[b], out=sums[merge])
    gaps = sums[left] / sizes[left, None] - sums[right] / sizes[right, None]
    added = np.einsum("ij,ij->i", gaps, gaps) * sizes[left] * sizes[right] / sizes[max_k:]
    return np.cumsum(np.append(within_squares(centred, labels, max_k).sum(), added))[::-1]


def sweep_squares_of_distances(distances: Distances, hierarchy: Hierarchy, max_k: int) -> Floats:
    plain, squares = merge_sums(distances, hierarchy)
    n, left, right = hierarchy.n, hierarchy.left, hierarchy.right
    inside = [0.0] * n
    for a, b, across in zip(left, right, plain if distances.squared else squares, strict=True):
        inside.append(inside[a] + inside[b] + across)
    by_node = np.array(inside) / hierarchy.sizes
    return np.cumsum(np.append(0, by_node[n:] - by_node[left] - by_node[right]))[::-1][:max_k]


def explained_shares(values: Floats, labels: Ints, k: int) -> Floats:
    """For each variable, the share of its sum of squares that lies between the clusters."""
    if not k:
        return np.zeros(values.shape[1])
    centred = values - cluster_means(values, np.minimum(labels, 1), 1)
    total = np.nansum(centred[labels > 0] ** 2, axis=0)
    within = np.nansum((centred - cluster_means(centred, labels, k)[labels - 1])[labels > 0] ** 2, axis=0)
    return np.divide(total - within, total, out=np.zeros_like(total), where=total > 0)
