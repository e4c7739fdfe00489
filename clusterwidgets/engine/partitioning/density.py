"""Clusters as regions where items crowd. Labels run from 1, in any order, and 0 is noise."""

import math

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.linkage.spanning import SpanningTree
from clusterwidgets.engine.measures.source import KEPT_ITEMS, MatrixDistances
from clusterwidgets.engine.partitioning.neighbours import Neighbours
from clusterwidgets.engine.runtime.progress import task


def knee_radius(core_distances: Floats) -> float:
    """Where the sorted k-distances sag farthest below their chord, rounded up to three digits."""
    rising = np.sort(core_distances)
    knee = rising[(np.linspace(rising[0], rising[-1], len(rising)) - rising).argmax()]
    # Among many duplicates the knee is 0, and any radius short of the next value finds them.
    knee = knee or (rising[rising > 0][0] / 2 if rising[-1] else 1.0)
    digits = 2 - math.floor(math.log10(knee))
    return round(math.floor(knee * 10.0**digits + 1) / 10.0**digits, digits)


def dbscan(near: Neighbours, radius: float, min_samples: int) -> tuple[Ints, Ints]:
    """Labels, and the core items. A border item joins its nearest core item, so order never matters."""
    if near.n > KEPT_ITEMS:
        # Core items are linked where the spanning tree is, which needs no list of every item's neighbours.
        cores = np.flatnonzero(near.kth(min_samples) <= radius)
        labels = np.zeros(near.n, np.intp)
        labels[cores] = _parts_at(near.links(min_samples), radius)[cores] + 1
        rest = np.flatnonzero(labels == 0) if len(cores) else cores
        gaps, nearest = near.nearest(rest, cores)
        labels[rest] = np.where(gaps <= radius, labels[nearest], 0)
        return labels, cores

    from sklearn.cluster import DBSCAN

    search = "brute" if near.points is None else "kd_tree"
    found = DBSCAN(near.in_table(radius), min_samples=min_samples, metric=near.form, algorithm=search)
    found.fit(near.table())
    labels, cores = found.labels_ + 1, found.core_sample_indices_
    border = np.setdiff1d(np.flatnonzero(labels), cores)
    labels[border] = labels[near.nearest(border, cores)[1]]
    return labels, cores


def optics_order(near: Neighbours, min_samples: int) -> tuple[Ints, Floats, Ints]:
    """The order of the walk, and each item's reachability and predecessor, as scikit-learn has them."""
    n = near.n
    distances = MatrixDistances(near.matrix()) if n <= KEPT_ITEMS else near.distances
    order, reachability, predecessors = np.empty(n, np.intp), np.full(n, np.inf), np.full(n, -1)
    waiting, item = np.ones(n, bool), 0
    with task("Ordering by reachability", n) as advance:
        for step in range(n):
            order[step], waiting[item] = item, False
            row = distances.block(slice(item, item + 1), slice(None))[0]
            row = np.maximum(row, np.partition(row, min_samples - 1)[min_samples - 1]).round(15)
            nearer = np.flatnonzero(waiting & (row < reachability))
            reachability[nearer], predecessors[nearer] = row[nearer], item
            item = int(np.where(waiting, reachability, np.inf).argmin())
            advance(1)
    return order, reachability, predecessors


def optics_valleys(
    walk: tuple[Ints, Floats, Ints], min_samples: int, min_cluster_size: int, xi: float
) -> Ints:
    from sklearn.cluster import cluster_optics_xi

    graph = dict(zip(("ordering", "reachability", "predecessor"), walk, strict=True))
    # Duplicates have a reachability of 0, which the slopes divide by.
    with np.errstate(divide="ignore", invalid="ignore"):
        return (
            cluster_optics_xi(**graph, min_samples=min_samples, min_cluster_size=min_cluster_size, xi=xi)[0]
            + 1
        )


def mode_levels(links: SpanningTree, min_cluster_size: int) -> Floats:
    """For each number of modes that occurs: that number, the last radius at which it does, and how long it
    lasts, as the logarithm of the factor by which the radius grows meanwhile."""
    pairs, radii = links.pairs, links.lengths
    sets, modes, levels = DisjointSet(range(len(radii) + 1)), 0, dict[int, tuple[float, float]]()
    for (a, b), radius, following in zip(pairs.tolist(), radii, [*radii[1:], np.inf], strict=True):
        sizes = sets.subset_size(a), sets.subset_size(b)
        modes += (sum(sizes) >= min_cluster_size) - sum(size >= min_cluster_size for size in sizes)
        sets.merge(a, b)
        if following > radius and modes:
            # Duplicates are dense from a radius of 0, which counts as one doubling.
            lasted = levels.get(modes, (0, 0))[1] + math.log(following / radius if radius else 2)
            levels[modes] = radius if following == np.inf else (radius + following) / 2, lasted
    return np.array([(modes, *level) for modes, level in sorted(levels.items())], float)


def steadiest_radius(levels: Floats) -> float:
    """The radius of the number of modes, above one if any is, that lasts longest."""
    return float(levels[np.where(levels[:, 0] > 1, levels[:, 2], -1).argmax(), 1])


def _parts_at(links: SpanningTree, radius: float) -> Ints:
    from scipy.sparse.csgraph import connected_components

    joined, n = links.pairs[links.lengths <= radius], len(links.pairs) + 1
    graph = coo_array((np.ones(len(joined)), tuple(joined.T)), shape=(n, n))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def modes_at(
    near: Neighbours, links: SpanningTree, radius: float, min_cluster_size: int
) -> tuple[Ints, Ints]:
    """Labels, and the dense items that make up the modes. Every other item joins the nearest of them."""
    parts = _parts_at(links, radius)
    labels = np.where(np.bincount(parts)[parts] >= min_cluster_size, parts + 1, 0)
    dense, rest = np.flatnonzero(labels), np.flatnonzero(labels == 0)
    if len(dense):
        labels[rest] = labels[near.nearest(rest, dense)[1]]
    return labels, dense


def mean_similarity(matrix: Floats) -> float:
    """Over all pairs, of 1 - distance / the greatest distance."""
    n = len(matrix)
    return float(1 - matrix.sum() / (n * (n - 1) * (matrix.max() or 1)))


def taxmap(matrix: Floats, threshold: float, min_cluster_size: int) -> Ints:
    """Grow a cluster from the closest free pair, by the nearest free item, until one fits too badly."""
    n, greatest = len(matrix), matrix.max() or 1
    labels, free = np.zeros(n, np.intp), np.ones(n, bool)
    partners, gaps = np.arange(n), np.zeros(n)
    stale = np.arange(n)
    with task("Taxmap", n) as advance:
        while free.sum() > 1:
            for item in stale:
                row = np.where(free, matrix[item], np.inf)
                row[item] = np.inf
                partners[item], gaps[item] = row.argmin(), row.min()
            seed = int(np.where(free, gaps, np.inf).argmin())
            if len(cluster := _grow(matrix, seed, free, threshold, greatest)) == 1:
                break
            labels[cluster] = seed + 1 if len(cluster) >= min_cluster_size else 0
            stale = np.flatnonzero(free & ~free[partners])
            advance(len(cluster))
    return labels


def _grow(matrix: Floats, seed: int, free: np.ndarray, threshold: float, greatest: float) -> list[int]:
    cluster, previous = [seed], None
    free[seed] = False
    nearest, totals = matrix[seed].copy(), matrix[seed].copy()
    while free.any():
        item = int(np.where(free, nearest, np.inf).argmin())
        similarity = 1 - totals[item] / len(cluster) / greatest
        drop = 0 if previous is None else max(previous - similarity, 0)
        if similarity - drop < threshold:
            break
        cluster.append(item)
        free[item], previous = False, similarity
        np.minimum(nearest, matrix[item], out=nearest)
        totals += matrix[item]
    return cluster
