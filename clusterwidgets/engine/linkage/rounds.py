"""Agglomerating points through nearest-cluster searches, with no distance matrix."""

from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.kernels.centres import Index
from clusterwidgets.engine.kernels.clusters import MEAN, Clusters
from clusterwidgets.engine.kernels.merging import merge_closest, merge_mutual, recall
from clusterwidgets.engine.kernels.search import scratch_for
from clusterwidgets.engine.linkage.index import (
    Advance,
    build_index,
    in_order,
    search_all,
    searches_per_call,
    share_out,
)
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import worker_pool

# A round has stalled when it merges fewer than this share of the indexed clusters.
STALLED = 1 / 400
# The index is rebuilt once this share of its slots is empty.
REINDEXED_AFTER = 0.3
# Costing this many coordinates takes as long as one cell of a matrix does, to fill and to merge.
COORDINATES_PER_CELL = 60
# Coordinates of the stale clusters that a thread takes at a time.
RECALLED_PER_CALL = 300_000
# Once rounds stall on long centres, this many lone searches are followed by one for so many clusters.
FEW_SEARCHES, LOOKED_AHEAD = 24, 512
# An approximate tree searches this many tiles to either side, until so few clusters are left that it can
# search them all.
WINDOW = 12
EXACT_CLUSTERS = 8_000
# A cluster far from all in its window may have its like elsewhere. So of the costs to the nearest, only this
# share is low enough to merge at, and the rest wait for the next order.
TRUSTED = 0.9
APPROXIMATELY_REINDEXED_AFTER = 0.8
# Under this share of merges in one index, the next has no ceiling.
SLOW = 0.15


def merge_points(clusters: Clusters, members: Ints, rule: Rule) -> None:
    """Merge these clusters, which are in spatial order.

    Costs between members grow with the clusters, so those stop once a matrix would be quicker. Free memory
    has no say in that, as it would then decide ties.
    """
    n, width = len(members), clusters.points.shape[1]
    unsearched, slow = True, False
    with task("Clustering", n - 1) as advance, worker_pool() as pool:
        while len(members) > 1:
            done, count = clusters.made[0], len(members)
            windowed = rule.approximate and clusters.shortlist.shape[2] > 1 and count > EXACT_CLUSTERS
            index = build_index(clusters, members, advance)
            if windowed:
                index = index._replace(window=WINDOW)
            if unsearched:
                search_all(index, clusters, members, np.full(count, np.inf), pool, advance)
            if windowed and not slow:
                trusted = np.quantile(clusters.cost[members], TRUSTED, method="lower")
                index = index._replace(ceiling=float(np.nextafter(trusted, np.inf)))
            share = APPROXIMATELY_REINDEXED_AFTER if windowed else REINDEXED_AFTER
            last = done + max(int(count * share), 1)
            for costed in _thin_out(index, clusters, last, rule.reducible, pool, advance):
                merged, done = clusters.made[0] - done, clusters.made[0]
                advance(int(merged))
                saved = max(merged, 1) * (n - done) * COORDINATES_PER_CELL
                if clusters.measure >= MEAN and costed * (width + 4) > saved:
                    return
            del index
            members = in_order(clusters.points, members[clusters.size[members] > 0], advance, clusters)
            unsearched, slow = windowed, len(members) > (1 - SLOW) * count


def _thin_out(
    index: Index, clusters: Clusters, last: int, reducible: bool, pool: Executor, advance: Advance
) -> Iterator[int]:
    """Merge below the ceiling, up to merge number `last`, yielding the distances costed by each stretch."""
    members, shortlisted = index.cluster_in, clusters.shortlist.shape[2] > 1
    limits = np.full(len(members), index.ceiling)

    def unsettled(stale: Ints) -> Ints:
        advance(0)
        return stale[: recall(clusters, stale, index.ceiling, scratch_for(index, clusters))]

    def refresh(stale: Ints) -> int:
        if shortlisted:
            parts = np.array_split(stale, 1 + len(stale) * clusters.points.shape[1] // RECALLED_PER_CALL)
            stale = np.concatenate([*share_out(pool, unsettled, parts)])
        return search_all(index, clusters, stale, limits, pool, advance)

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
        costed = refresh(queries)

    winners, scratch = np.tile(members, 2), scratch_for(index, clusters)
    looks_ahead = shortlisted and index.rounded is not None
    searches = FEW_SEARCHES if looks_ahead else searches_per_call(index)
    while clusters.made[0] < last and clusters.cost[members].min() < index.ceiling:
        yield merge_closest(index, clusters, winners, limits, scratch, last, searches)
        # A lone search reads every long centre for itself, so the clusters next in line share one.
        if looks_ahead and clusters.made[0] < last:
            costs, rank = clusters.cost[members], min(LOOKED_AHEAD, len(members) - 1)
            next_up = members[costs < np.partition(costs, rank)[rank]]
            changed = np.maximum(clusters.changed[next_up], clusters.changed[clusters.nearest[next_up]])
            refresh(next_up[clusters.searched[next_up] < changed])
