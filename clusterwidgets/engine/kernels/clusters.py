"""Clusters of points, and the exact cost of merging two of them."""

from typing import NamedTuple

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.compiler import add_in_any_order, inlined
from clusterwidgets.engine.kernels.tiles import EUCLIDEAN, MANHATTAN

# What a cost measures: the distance between centres, or the mean or largest one between members.
# The mean squared distance between members needs only the centres and each cluster's spread.
CENTRES, MEAN_SQUARE, MEAN, FARTHEST = range(4)
NONE = -1


class Clusters(NamedTuple):
    """A cluster goes by the number of its first point, and every array is indexed by that."""

    form: int
    measure: int
    ward: bool
    # Whether both sides of a merge count equally, whatever their sizes.
    halves: bool
    points: Floats
    lowest: float
    highest: float
    # The centre is the first point plus a row of `shifts`. Kept apart, they lose no digits far from the
    # origin. Single points share row 0, and the rows from `spare[made[1]]` on are free.
    shifts: Floats
    shift_of: Ints
    spare: Ints
    # Under MEAN_SQUARE, the mean squared distance from the members to the centre.
    spread: Floats
    # Zero once the cluster has been absorbed.
    size: Floats
    # Members form a linked list, and their weights sum to one.
    next_member: Ints
    weight: Floats
    # No cost between centres is less than either one's floor: for mutual reachability, its core distance.
    floor: Floats
    nearest: Ints
    # The cost of merging with `nearest`; a lower bound on the least cost once that is stale.
    cost: Floats
    # The few nearest at the last search, with room for an absorbed cluster's. Whatever holds none
    # of them costs at least `beyond`, so the next search can often be skipped.
    shortlist: Ints
    beyond: Floats
    # The cluster that absorbed this one, or itself.
    owner: Ints
    # How many merges had been made when `nearest` was found, and when the cluster last changed.
    searched: Ints
    changed: Ints
    # The two clusters and the cost of each merge, and in `made[0]` how many there are.
    merges: Floats
    made: Ints


def singletons(
    points: Floats, sizes: Floats, form: int, measure: int, ward: bool, halves: bool, shortlisted: int
) -> Clusters:
    n, width = points.shape
    return Clusters(
        form,
        measure,
        ward,
        halves,
        points,
        lowest=float(points.min()),
        highest=float(points.max()),
        shifts=np.zeros((n // 2 + 1, width)),
        shift_of=np.zeros(n, np.intp),
        spare=np.arange(1, n // 2 + 1),
        spread=np.zeros(n),
        size=sizes,
        next_member=np.full(n, NONE),
        weight=np.ones(n),
        floor=np.zeros(n),
        nearest=np.arange(n),
        cost=np.zeros(n),
        shortlist=np.full((n, 2, shortlisted), NONE),
        beyond=np.zeros(n),
        owner=np.arange(n),
        searched=np.full(n, NONE),
        changed=np.zeros(n, np.intp),
        merges=np.empty((n - 1, 3)),
        made=np.zeros(2, np.intp),
    )


@inlined
def is_stale(clusters: Clusters, a: int) -> bool:
    searched = clusters.searched[a]
    return searched < clusters.changed[a] or searched < clusters.changed[clusters.nearest[a]]


@inlined
def cost_between(clusters: Clusters, a: int, b: int, limit: float) -> tuple[float, int]:
    """The cost, or any value from `limit` up if it is that large; and how many distances it took."""
    points, form = clusters.points, clusters.form
    if clusters.measure < MEAN:
        shift_a, shift_b = clusters.shifts[clusters.shift_of[a]], clusters.shifts[clusters.shift_of[b]]
        total = 0.0
        for k in range(points.shape[1]):
            gap = (points[a, k] - points[b, k]) + (shift_a[k] - shift_b[k])
            total = add_in_any_order(total, abs(gap) if form == MANHATTAN else gap * gap)
        if clusters.ward:
            total *= 2 * clusters.size[a] * clusters.size[b] / (clusters.size[a] + clusters.size[b])
        elif clusters.measure == MEAN_SQUARE:
            total += clusters.spread[a] + clusters.spread[b]
        return max(total, clusters.floor[a], clusters.floor[b]), 1

    cost, pairs, i = 0.0, 0, a
    while i != NONE and cost < limit:
        j = b
        while j != NONE:
            total = 0.0
            for k in range(points.shape[1]):
                gap = points[i, k] - points[j, k]
                total = add_in_any_order(total, abs(gap) if form == MANHATTAN else gap * gap)
            if form == EUCLIDEAN:
                total = np.sqrt(total)
            if clusters.measure == MEAN:
                cost += total * clusters.weight[i] * clusters.weight[j]
            elif total > cost:
                cost = total
            pairs += 1
            j = clusters.next_member[j]
        i = clusters.next_member[i]
    return cost, pairs


@inlined
def absorb(clusters: Clusters, a: int, b: int) -> None:
    """Merge b into a, at the cost recorded for a."""
    size, spread = clusters.size, clusters.spread
    share = 0.5 if clusters.halves else size[b] / (size[a] + size[b])
    apart = _shift_centre(clusters, a, b, share)
    if clusters.measure == MEAN_SQUARE:
        spread[a] = (1 - share) * (spread[a] + share * apart) + share * spread[b]
    elif clusters.measure != CENTRES:
        _reweigh(clusters, b, share)
        clusters.next_member[_reweigh(clusters, a, 1 - share)] = b
    if clusters.shortlist.shape[2] > 1:
        _pool_shortlists(clusters, a, b, share)
    clusters.owner[b] = a
    size[a] += size[b]
    size[b] = 0
    step = clusters.made[0]
    clusters.merges[step, 0] = a
    clusters.merges[step, 1] = b
    clusters.merges[step, 2] = clusters.cost[a]
    clusters.made[0] = clusters.changed[a] = clusters.changed[b] = step + 1
    clusters.cost[b] = np.inf


@inlined
def _shift_centre(clusters: Clusters, a: int, b: int, share: float) -> float:
    """Move a's centre that share of the way to b's, and return the squared distance between the two."""
    points, shifts, made = clusters.points, clusters.shifts, clusters.made
    of_a, of_b = clusters.shift_of[a], clusters.shift_of[b]
    row = of_a if of_a else of_b
    if not row:
        row = clusters.spare[made[1]]
        made[1] += 1
    elif of_a and of_b:
        made[1] -= 1
        clusters.spare[made[1]] = of_b
    clusters.shift_of[a] = row
    apart = 0.0
    for k in range(points.shape[1]):
        gap = (points[b, k] - points[a, k]) + (shifts[of_b, k] - shifts[of_a, k])
        shifts[row, k] = shifts[of_a, k] + share * gap
        apart = add_in_any_order(apart, gap * gap)
    return apart


@inlined
def _pool_shortlists(clusters: Clusters, a: int, b: int, share: float) -> None:
    """The linkage's own update, applied to the two bounds, is a bound for the union."""
    for rank in range(clusters.shortlist.shape[2]):
        clusters.shortlist[a, 1, rank] = clusters.shortlist[b, 0, rank]
    size_a, size_b, beyond = clusters.size[a], clusters.size[b], clusters.beyond
    if clusters.searched[b] < clusters.changed[b]:
        beyond[a] = 0.0
    elif clusters.ward:
        # It is least for a third cluster of size 1 or of no limit.
        largest = beyond[a] + beyond[b] - clusters.cost[a]
        beyond[a] = min((size_a * beyond[a] + size_b * beyond[b] + largest) / (size_a + size_b + 1), largest)
    else:
        beyond[a] = (1 - share) * beyond[a] + share * beyond[b]


@inlined
def enlist(clusters: Clusters, a: int, b: int, cost: float, costs: Floats) -> None:
    """Put b in a's shortlist, which is sorted by `costs`, in place of the last."""
    rank = len(costs) - 1
    while rank and cost < costs[rank - 1]:
        costs[rank] = costs[rank - 1]
        clusters.shortlist[a, 0, rank] = clusters.shortlist[a, 0, rank - 1]
        rank -= 1
    costs[rank] = cost
    clusters.shortlist[a, 0, rank] = b


@inlined
def clear_shortlist(clusters: Clusters, a: int, limit: float, costs: Floats) -> None:
    for rank in range(len(costs)):
        costs[rank] = limit
        clusters.shortlist[a, 0, rank] = clusters.shortlist[a, 1, rank] = NONE


@inlined
def settle(clusters: Clusters, a: int, costs: Floats) -> None:
    clusters.nearest[a] = clusters.shortlist[a, 0, 0]
    clusters.cost[a] = costs[0]
    clusters.beyond[a] = costs[len(costs) - 1]
    clusters.searched[a] = clusters.made[0]


@inlined
def _reweigh(clusters: Clusters, member: int, factor: float) -> int:
    """Scale the weights of a cluster's members, and return the last member."""
    while True:
        clusters.weight[member] *= factor
        if clusters.next_member[member] == NONE:
            return member
        member = clusters.next_member[member]
