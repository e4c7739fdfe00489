"""Two ways to merge clusters of points: every mutual pair at once, or the closest pair each time."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.centres import Index, move
from clusterwidgets.engine.kernels.clusters import (
    NONE,
    Clusters,
    absorb,
    clear_shortlist,
    cost_between,
    enlist,
    is_stale,
    settle,
)
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.search import Scratch, search

# Coordinates costed exactly before Python gets a turn.
COSTED_PER_CALL = 20_000_000


@kernel
def merge_mutual(index: Index, clusters: Clusters, stale: Ints) -> int:
    """Merge all mutual neighbours below the ceiling; list the stale clusters and return their count."""
    for a in index.cluster_in:
        # Comparing costs, not names, also pairs up clusters that have several equally near.
        if clusters.size[a] and clusters.cost[a] < index.ceiling and not is_stale(clusters, a):
            b = clusters.nearest[a]
            if clusters.cost[a] <= clusters.cost[b]:
                absorb(clusters, a, b)
                move(index, clusters, a, b)
    count = 0
    for a in index.cluster_in:
        if clusters.size[a] and is_stale(clusters, a):
            stale[count] = a
            count += 1
    return count


@inlined
def shortlisted_now(clusters: Clusters, a: int, others: Ints) -> int:
    """List the clusters that now hold those in a's shortlists, and return their count."""
    count = 0
    for half in range(2):
        for b in clusters.shortlist[a, half]:
            while b != NONE and clusters.owner[b] != b:
                b = clusters.owner[b]
            is_new = b != NONE and b != a
            for position in range(count):
                is_new &= others[position] != b
            others[count] = b
            count += is_new
    return count


@inlined
def _recall(clusters: Clusters, a: int, ceiling: float, scratch: Scratch) -> bool:
    """Settle a stale cluster from its shortlists, if they are sure to hold its nearest.

    Under a ceiling they are taken to, as the tree is then approximate.
    """
    others, costs = scratch.others, scratch.costs[0]
    if len(costs) == 1:
        return False
    count = shortlisted_now(clusters, a, others)
    clear_shortlist(clusters, a, ceiling if ceiling < np.inf else clusters.beyond[a], costs)
    for b in others[:count]:
        cost = cost_between(clusters, a, b, np.inf)[0]
        if cost < costs[len(costs) - 1]:
            enlist(clusters, a, b, cost, costs)
    if clusters.shortlist[a, 0, 0] == NONE and ceiling == np.inf:
        return False
    settle(clusters, a, costs)
    return True


@kernel
def recall(clusters: Clusters, stale: Ints, ceiling: float, scratch: Scratch) -> int:
    """Settle those that need no search; move the rest to the front and return their count."""
    unsettled = 0
    for a in stale:
        if not _recall(clusters, a, ceiling, scratch):
            stale[unsettled] = a
            unsettled += 1
    return unsettled


@inlined
def _play(winners: Ints, cost: Floats, match: int) -> None:
    left, right = winners[2 * match], winners[2 * match + 1]
    winners[match] = right if cost[right] < cost[left] else left


@inlined
def _replay(winners: Ints, cost: Floats, slot: int) -> None:
    match = (len(winners) // 2 + slot) // 2
    while match:
        _play(winners, cost, match)
        match //= 2


@kernel
def merge_closest(
    index: Index,
    clusters: Clusters,
    winners: Ints,
    limits: Floats,
    scratch: Scratch,
    last: int,
    searches: int,
) -> int:
    """Merge until merge number `last`, the ceiling or the last search; return the distances costed.

    `winners` is a tournament on cost whose second half is `index.cluster_in`. A stale cluster is only
    searched again once it wins: of any two clusters, the later one searched bounds their cost.
    """
    cost = clusters.cost
    for match in range(len(winners) // 2 - 1, 0, -1):
        _play(winners, cost, match)
    costed = 0
    while searches and clusters.made[0] < last and costed * clusters.points.shape[1] < COSTED_PER_CALL:
        a = winners[1]
        if cost[a] >= index.ceiling:
            break
        if is_stale(clusters, a):
            costed += scratch.costs.shape[1] - 1
            if not _recall(clusters, a, index.ceiling, scratch):
                costed += search(index, clusters, winners[1:2], limits, scratch)
                searches -= 1
        else:
            b = clusters.nearest[a]
            absorb(clusters, a, b)
            move(index, clusters, a, b)
            # A new centre may be closer to a third cluster than its two parts were to each other.
            cost[a] = 0.0
            _replay(winners, cost, index.slot_of[b])
        _replay(winners, cost, index.slot_of[a])
    return costed


@kernel
def level_up(merges: Floats, formed: Floats) -> None:
    """Raise each merge to those that it contains, which a search that missed a neighbour can leave higher."""
    for merge in merges:
        a, b = int(merge[0]), int(merge[1])
        merge[2] = formed[a] = max(merge[2], formed[a], formed[b])
