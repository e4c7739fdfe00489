"""Agglomerating points through nearest-cluster searches, with no distance matrix."""

from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from clusterwidgets.engine.kernels.clusters import CENTRES, Clusters
from clusterwidgets.engine.kernels.merging import merge_closest, merge_mutual, recall
from clusterwidgets.engine.kernels.search import Index, scratch_for
from clusterwidgets.engine.linkage.index import (
    Advance,
    build_index,
    centres_of,
    search_all,
    searches_per_call,
    spatial_order,
)
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import worker_pool

# A round has stalled when it merges fewer than this share of the indexed clusters.
STALLED = 1 / 400
# The index is rebuilt once this share of its slots is empty.
REINDEXED_AFTER = 0.3
# Costing this many coordinates takes as long as one cell of a matrix does, to fill and to merge.
COORDINATES_PER_CELL = 60


def merge_points(clusters: Clusters, reducible: bool) -> None:
    """Merge clusters whose points are in spatial order.

    Costs between members grow with the clusters, so those stop once a matrix would be quicker. Free memory
    has no say in that, as it would then decide ties.
    """
    n, width = clusters.points.shape
    members = np.arange(n)
    with task("Clustering", n - 1) as advance, worker_pool() as pool:
        while len(members) > 1:
            done = clusters.made[0]
            index = build_index(clusters, members)
            for costed in _thin_out(index, clusters, reducible, pool, advance):
                merged, done = clusters.made[0] - done, clusters.made[0]
                advance(int(merged))
                saved = max(merged, 1) * (n - done) * COORDINATES_PER_CELL
                if clusters.measure != CENTRES and costed * (width + 4) > saved:
                    return
            members = members[clusters.size[members] > 0]
            members = members[spatial_order(centres_of(clusters, members, index.origin), advance)]


def _thin_out(
    index: Index, clusters: Clusters, reducible: bool, pool: Executor, advance: Advance
) -> Iterator[int]:
    """Merge until the index is due to be rebuilt, yielding the distances costed by each stretch."""
    members = index.cluster_in
    last = clusters.made[0] + max(int(len(members) * REINDEXED_AFTER), 1)
    no_limit = np.full(len(members), np.inf)
    if not clusters.made[0]:
        search_all(index, clusters, members, no_limit, pool, advance)

    # Where no merge brings a cluster closer to a third, mutual neighbours can merge in any order.
    stale = np.empty_like(members)
    costed, stalls = 0, 0
    while reducible and stalls < 2:
        before = clusters.made[0]
        queries = stale[: merge_mutual(index, clusters, stale)]
        yield costed
        if clusters.made[0] >= last:
            return
        stalls = stalls + 1 if clusters.made[0] - before < STALLED * len(members) else 0
        if (shortlisted := clusters.shortlist.shape[2]) > 1:
            queries = queries[
                : recall(clusters, queries, np.empty(2 * shortlisted, np.intp), np.empty(shortlisted))
            ]
        costed = search_all(index, clusters, queries, no_limit, pool, advance)

    winners, scratch = np.tile(members, 2), scratch_for(index, clusters)
    while clusters.made[0] < last:
        yield merge_closest(index, clusters, winners, no_limit, scratch, last, searches_per_call(index))
