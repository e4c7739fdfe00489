"""Cluster means and within-cluster sums of squares, from coordinates or from distances alone."""

from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.repeats import FEW_ROWS, many_repeats
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.measures.sums import sums_between
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.cophenetic import merge_sums

MOST_GROUPS = 1500
BATCH_ROWS = 256

# For each source, the groups of its last pass over all pairs, and the sums of d² between them.
_tables: WeakKeyDictionary[Distances, tuple[Ints, Floats]] = WeakKeyDictionary()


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
    deviations = means[labels - 1]
    deviations -= coordinates
    return np.bincount(labels, np.einsum("ij,ij->i", deviations, deviations), k + 1)[1:].astype(float)


def within_squares_of_distances(distances: Distances, labels: Ints, k: int) -> Floats:
    """Each cluster's sum of d² over its pairs, over its size: the same figure when d is Euclidean."""
    sizes = np.bincount(labels, minlength=k + 1)
    sums: np.ndarray = np.zeros(k + 1)
    if k <= MOST_GROUPS and distances not in _tables:
        sum_squares_for(distances, [labels])
    if known := _table_under(distances, labels):
        table, clusters = known
        sums = np.bincount(clusters, (table * (clusters[:, None] == clusters)).sum(axis=1), k + 1)
    else:
        order, ends = np.argsort(labels, kind="stable"), np.cumsum(sizes)
        # Small clusters are measured several at a time.
        firsts = np.flatnonzero(np.diff(ends // BATCH_ROWS, prepend=-1))
        with task("Sums of squares", len(labels)) as advance:
            for first, stop in pairwise([*np.union1d(firsts[firsts > 0], 1), k + 1]):
                rows = order[ends[first - 1] : ends[stop - 1]]
                if len(rows):
                    present, groups = np.unique(labels[rows], return_inverse=True)
                    sums[present] = _squares_between(distances.take(rows), groups).diagonal()
                advance(len(rows))
    return (sums / np.maximum(sizes, 1))[1:]


def common_parts(labellings: list[Ints]) -> Ints:
    """Groups 0, 1, ... that none of these divides. One that would make too many is passed over."""
    groups = np.zeros(len(labellings[0]), np.intp)
    for labels in labellings:
        finer = np.unique(groups * (labels.max() + 1) + labels, return_inverse=True)[1]
        groups = finer if finer.max() <= MOST_GROUPS else groups
    return groups


def labels_of_groups(groups: Ints, labels: Ints) -> Ints | None:
    """None if the labels divide a group."""
    found = np.empty(groups.max() + 1, np.intp)
    found[groups] = labels
    return found if np.array_equal(found[groups], labels) else None


def sum_squares_for(distances: Distances, labellings: list[Ints]) -> None:
    """One pass over all pairs, from which follow the sums of squares of these and of any coarser ones."""
    if distances.n > FEW_ROWS:
        _table_for(distances, common_parts(labellings))


def _table_for(distances: Distances, groups: Ints) -> tuple[Floats, Ints]:
    if known := _table_under(distances, groups):
        return known
    order = np.argsort(groups, kind="stable")
    table = _squares_between(distances.take(order), groups[order])
    _tables[distances] = groups, table
    return table, np.arange(len(table))


def _table_under(distances: Distances, labels: Ints) -> tuple[Floats, Ints] | None:
    """The kept sums between groups, and each group's label, if these labels divide none of them."""
    if (kept := _tables.get(distances)) is None:
        return None
    groups, table = kept
    of_groups = labels_of_groups(groups, labels)
    return None if of_groups is None else (table, of_groups)


def _squares_between(distances: Distances, groups: Ints) -> Floats:
    """For rows sorted into groups 0, 1, ...: the upper triangle of the sums of d² over pairs."""
    starts, weights = np.flatnonzero(np.diff(groups, prepend=-1)), np.ones(distances.n)
    table, power = np.zeros((len(starts), len(starts))), 1 if distances.squared else 2
    if repeats := many_repeats(distances, starts):
        distances, starts, weights = repeats.distances, repeats.places[starts], repeats.counts
        np.fill_diagonal(table, np.add.reduceat(repeats.inside**power * weights * (weights - 1) / 2, starts))
    for group, sums in sums_between(distances, starts, weights, power, "Sums of squares"):
        table[group, group:] += sums
    return table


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
    if max_k <= MOST_GROUPS and distances.n > FEW_ROWS:
        return _sweep_of_groups(distances, hierarchy, max_k)
    plain, squares = merge_sums(distances, hierarchy)
    n, left, right = hierarchy.n, hierarchy.left, hierarchy.right
    inside = [0.0] * n
    for a, b, across in zip(left, right, plain if distances.squared else squares, strict=True):
        inside.append(inside[a] + inside[b] + across)
    by_node = np.array(inside) / hierarchy.sizes
    return np.cumsum(np.append(0, by_node[n:] - by_node[left] - by_node[right]))[::-1][:max_k]


def _sweep_of_groups(distances: Distances, hierarchy: Hierarchy, max_k: int) -> Floats:
    nodes, left, right = hierarchy.top(max_k)
    labels = hierarchy.labels(nodes[:max_k], np.arange(max_k)) - 1
    table, clusters = _table_for(distances, labels)
    # In leaf order a node's clusters are a range.
    order = np.argsort(clusters, kind="stable")
    table, starts = table[np.ix_(order, order)], hierarchy.starts[nodes]
    firsts, stops = starts[clusters[order]].searchsorted([starts, starts + hierarchy.sizes[nodes]])
    by_node = (
        np.array([table[first:stop, first:stop].sum() for first, stop in zip(firsts, stops, strict=True)])
        / hierarchy.sizes[nodes]
    )
    return np.cumsum(np.append(by_node[:max_k].sum(), by_node[max_k:] - by_node[left] - by_node[right]))[::-1]


def explained_shares(values: Floats, labels: Ints, k: int) -> Floats:
    """For each variable, the share of its sum of squares that lies between the clusters."""
    if not k:
        return np.zeros(values.shape[1])
    centred = values - cluster_means(values, np.minimum(labels, 1), 1)
    means, (total, within) = cluster_means(centred, labels, k), np.zeros((2, values.shape[1]))
    for rows in np.array_split(np.flatnonzero(labels), 1 + len(labels) // BATCH_ROWS):
        total += np.nansum(centred[rows] ** 2, axis=0)
        within += np.nansum((centred[rows] - means[labels[rows] - 1]) ** 2, axis=0)
    return np.divide(total - within, total, out=np.zeros_like(total), where=total > 0)
