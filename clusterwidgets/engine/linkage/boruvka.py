"""The minimum spanning tree of points, by Borůvka's rounds."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import CENTRES, NONE, Clusters, singletons
from clusterwidgets.engine.kernels.forest import join, note_edges
from clusterwidgets.engine.kernels.tiles import MANHATTAN, SQUARED
from clusterwidgets.engine.linkage.index import build_index, distinct_in_order, search_all, set_groups
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import worker_pool


def point_edges(points: Floats, original: Ints, form: str, cores: Floats | None = None) -> Floats:
    """The two rows and the length of each edge. `original` names each row's first equal."""
    rows, copies = distinct_in_order(points, original)
    power = 2 if form == "euclidean" else 1
    cores = np.zeros(len(points)) if cores is None else cores
    clusters = _searchers(points.take(rows, axis=0), form, 1)
    clusters.floor[:] = clusters.cost[:] = cores[rows] ** power
    _span(clusters)
    edges = clusters.merges
    edges[:, :2] = rows[edges[:, :2].astype(np.intp)]
    edges[:, 2] **= 1 / power
    return np.concatenate([np.c_[original[copies], copies, cores[copies]], edges])


def kth_distances(points: Floats, original: Ints, form: str, k: int) -> Floats:
    """Each row's distance to its k-th nearest, counting itself and any copies."""
    rows, _ = distinct_in_order(points, original)
    counts, found = np.bincount(original)[rows], np.zeros(len(points))
    queries = np.flatnonzero(counts < k)
    if len(queries):
        clusters = _searchers(points.take(rows, axis=0), form, min(k, len(rows)) - 1)
        index = build_index(clusters, np.arange(len(rows)))
        with task("Neighbours", len(queries)) as advance, worker_pool() as pool:
            search_all(index, clusters, queries, np.full(len(queries), np.inf), pool, advance, 1)
        nearest = clusters.shortlist[queries, 0]
        ranks = (counts[nearest].cumsum(axis=1) < k - counts[queries, None]).sum(axis=1)
        gaps = clusters.points[nearest[np.arange(len(queries)), ranks]] - clusters.points[queries]
        sums = np.abs(gaps).sum(axis=1) if form == "manhattan" else np.vecdot(gaps, gaps)
        found[rows[queries]] = np.sqrt(sums) if form == "euclidean" else sums
    return found[original]


def _searchers(points: Floats, form: str, shortlisted: int) -> Clusters:
    measure = MANHATTAN if form == "manhattan" else SQUARED
    return singletons(points, np.ones(len(points)), measure, CENTRES, False, False, shortlisted)


def _span(clusters: Clusters) -> None:
    """Record the tree's edges as merges. Each round joins every component to its nearest other."""
    n = len(clusters.points)
    nearest, cost = clusters.nearest, clusters.cost
    component = np.arange(n)
    index = build_index(clusters, np.arange(n))
    with task("Clustering", n - 1) as advance, worker_pool() as pool:
        while (done := clusters.made[0]) < n - 1:
            set_groups(index, component)
            # A point whose neighbour has joined it keeps that cost as a lower bound.
            shortest, chosen = np.full(n, np.inf), np.full(n, NONE)
            note_edges(index.cluster_in, nearest, cost, component, shortest, chosen)

            # A few points go first, so that the rest have a short edge to beat.
            for stride in (256, 16, 1):
                queries = stride * np.flatnonzero(cost[::stride] < shortest[component[::stride]])
                search_all(index, clusters, queries, shortest[component[queries]], pool, advance)
                note_edges(queries, nearest, cost, component, shortest, chosen)

            firsts = chosen[chosen != NONE]
            joined = np.empty_like(firsts)
            join(component, firsts, nearest[firsts], joined)
            firsts = firsts[joined != 0]
            clusters.merges[done : done + len(firsts)] = np.c_[firsts, nearest[firsts], cost[firsts]]
            clusters.made[0] += len(firsts)
            advance(len(firsts))
