"""The minimum spanning tree of points, by Borůvka's rounds."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import CENTRES, NONE, Clusters, singletons
from clusterwidgets.engine.kernels.forest import join, note_edges
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.kernels.narrow import Forest, find_edges, join_components
from clusterwidgets.engine.kernels.tiles import MANHATTAN, SQUARED, tiled
from clusterwidgets.engine.linkage.index import build_index, distinct_in_order, search_all, set_groups
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, worker_pool

# Up to this many columns, a tile's points have nearly all their neighbours in the same few tiles.
NARROW = 3
TILES_PER_CALL = 2048


def point_edges(points: Floats, original: Ints, form: str, cores: Floats | None = None) -> Floats:
    """The two rows and the length of each edge. `original` names each row's first equal."""
    rows, copies = distinct_in_order(points, original)
    power = 2 if form == "euclidean" else 1
    cores = np.zeros(len(points)) if cores is None else cores
    span = _span_narrow if points.shape[1] <= NARROW else _span
    edges = span(points.take(rows, axis=0), form, cores[rows] ** power)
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


def _span_narrow(points: Floats, form: str, floors: Floats) -> Floats:
    """As `_span`. One thread does, as sharing the work out would take as long as doing it."""
    (n, width), tiles = points.shape, tiled(points, np.inf)
    leaves = 1 << (len(tiles) - 1).bit_length()
    lows, highs = np.full((2 * leaves, width), np.inf), np.full((2 * leaves, width), -np.inf)
    for bounds, extreme in ((lows, np.minimum), (highs, np.maximum)):
        bounds[leaves : leaves + len(tiles)] = extreme.reduce(tiles, axis=2)
        bounds[leaves + len(tiles) - 1] = extreme.reduce(points[(len(tiles) - 1) * LANES :])
        for level in 1 << np.arange(leaves.bit_length() - 1)[::-1]:
            bounds[level : 2 * level] = extreme(
                *(bounds[2 * level + side : 4 * level : 2] for side in (0, 1))
            )
    floors = tiled(floors, np.inf).ravel()
    forest = Forest(
        form == "manhattan",
        points,
        tiles,
        lows,
        highs,
        floors,
        component=tiled(np.arange(n), n - 1, np.int32).ravel(),
        nearest=np.full(n, NONE),
        cost=floors.copy(),
        filling=np.full(2 * leaves, NONE, np.int32),
        shortest=np.full(n, np.inf),
        ends=np.empty((n, 2), np.intp),
        parent=np.empty(n, np.intp),
        number=np.empty(n, np.intp),
        edges=np.empty((n - 1, 3)),
    )
    count, limits, stack = n, tiled(np.zeros(2 * LANES), 0).ravel(), np.empty(128, np.intp)
    with task("Clustering", n - 1) as advance:
        while (before := count) > 1:
            for part in blocks(len(tiles), TILES_PER_CALL):
                find_edges(forest, part.start, part.stop, limits, stack)
                advance(0)
            count = join_components(forest, count)
            advance(before - count)
    return forest.edges


def _span(points: Floats, form: str, floors: Floats) -> Floats:
    """The edges of points in spatial order. Each round joins every component to its nearest other."""
    n, clusters = len(points), _searchers(points, form, 1)
    clusters.floor[:] = clusters.cost[:] = floors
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
    return clusters.merges
