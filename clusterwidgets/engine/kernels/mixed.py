"""Gower's distances to 64 mixed rows at once, and Ward's costs from their means.

Under any distance, Ward's update keeps the cost of merging A and B at 2ab / (a + b) times the mean distance
between their members, less each one's `spread`: half the mean distance among its own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import NONE, Clusters, clear_shortlist, enlist, settle
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.kernels.lanes import (
    LANES,
    Lanes,
    common_bits,
    larger,
    load,
    lowest_bit,
    magnitude,
    root,
    smaller,
    store,
    zeros,
)
from clusterwidgets.engine.kernels.merging import shortlisted_now
from clusterwidgets.engine.kernels.tiles import tiled

# How many random numbers there are to part ties, and the largest.
NOISY, NOISE = 1024, 64


class Cells(NamedTuple):
    # Weighted, and NaN where empty, which the first `whole` never are. The first `measured` are quantities.
    # The others are codes with too many categories for a word, whose differences count up to their `caps`.
    numbers: NDArray[Any]
    whole: int
    measured: int
    caps: NDArray[Any]
    # Each bit in one row's `held` and another's `sought` adds its word's weight: in the first `unlike` words
    # to the pair's difference, and in the rest to the weight that it is divided by, from `always` to `most`.
    held: NDArray[np.uint32]
    sought: NDArray[np.uint32]
    weights: NDArray[Any]
    unlike: int
    always: float
    most: float

    def take(self, rows: Ints) -> "Cells":
        numbers, held, sought = (each.take(rows, axis=0) for each in (self.numbers, self.held, self.sought))
        return self._replace(numbers=numbers, held=held, sought=sought)

    def rounded(self, dtype: Any) -> "Cells":
        numbers, caps, weights = (each.astype(dtype) for each in (self.numbers, self.caps, self.weights))
        return self._replace(numbers=numbers, caps=caps, weights=weights)


class Tiles(NamedTuple):
    numbers: NDArray[Any]
    held: NDArray[np.uint32]


def tiles_of(cells: Cells) -> Tiles:
    return Tiles(tiled(cells.numbers, 0, cells.numbers.dtype), tiled(cells.held, 0, np.uint32))


@inlined
def _mismatches(tiles: Tiles, tile: int, cells: Cells, row: Any) -> Lanes:
    apart, start = zeros(tiles.numbers), tile * cells.sought.shape[1]
    for k in range(cells.unlike):
        bits = common_bits(apart, load(tiles.held, (start + k) * LANES), cells.sought[row, k])
        apart = apart + bits * cells.weights[k]
    return apart


@inlined
def _to_tile(tiles: Tiles, tile: int, cells: Cells, row: Any) -> Lanes:
    numbers, words = cells.numbers.shape[1], cells.sought.shape[1]
    apart, counted = _mismatches(tiles, tile, cells, row), zeros(tiles.numbers) + cells.always
    for k in range(cells.whole):
        apart = apart + magnitude(load(tiles.numbers, (tile * numbers + k) * LANES) - cells.numbers[row, k])
    # `larger` turns a gap's NaN into 0.
    for k in range(cells.whole, cells.measured):
        gap = load(tiles.numbers, (tile * numbers + k) * LANES) - cells.numbers[row, np.uintp(k)]
        apart = apart + larger(magnitude(gap), 0)
    for k in range(cells.measured, numbers):
        gap = load(tiles.numbers, (tile * numbers + k) * LANES) - cells.numbers[row, np.uintp(k)]
        apart = apart + smaller(larger(magnitude(gap), 0), cells.caps[np.uintp(k - cells.measured)])
    for k in range(cells.unlike, words):
        bits = common_bits(
            apart, load(tiles.held, (tile * words + k) * LANES), cells.sought[row, np.uintp(k)]
        )
        counted = counted + bits * cells.weights[np.uintp(k)]
    return apart / counted


@kernel
def measure_tiles(tiles: Tiles, cells: Cells, out: Floats) -> None:
    for row in range(len(out)):
        for tile in range(len(tiles.numbers)):
            store(out, row * out.shape[1] + tile * LANES, _to_tile(tiles, tile, cells, row))


@kernel
def sum_tiles(
    tiles: Tiles,
    lane_groups: Ints,
    lane_weights: Floats,
    cells: Cells,
    edges: Ints,
    weights: Floats,
    power: float,
    found: Floats,
    out: Floats,
) -> None:
    """Add up weighted distances to a power, by groups of lanes and by runs of `cells`."""
    for tile in range(len(tiles.numbers)):
        groups = lane_groups[tile * LANES : (tile + 1) * LANES]
        for run in range(len(edges) - 1):
            total = zeros(out)
            for row in range(edges[run], edges[run + 1]):
                apart = _to_tile(tiles, tile, cells, np.uintp(row))
                if power == 2:
                    apart = apart * apart
                elif power != 1:
                    apart = root(apart)
                total = total + apart * weights[np.uintp(row)]
            store(found, 0, total * load(lane_weights, tile * LANES))
            group, so_far = groups[0], 0.0
            for lane in range(len(groups)):
                if groups[lane] != group:
                    out[np.uintp(group), run] += so_far
                    group, so_far = groups[lane], 0.0
                so_far += found[lane]
            out[np.uintp(group), run] += so_far


class Groups(NamedTuple):
    """Clusters with their members in runs, and again in stacks of tiles, where each has a lane."""

    names: Ints
    edges: Ints
    cells: Cells
    shares: NDArray[Any]
    stacks: Ints
    tiles: Tiles
    tile_shares: NDArray[Any]
    spread: NDArray[Any]
    # 1 / 2a: a cost is divided by the sum of two of these.
    reach: NDArray[Any]
    # Each one's least costs so far, as a heap with the greatest first; that greatest; and whose they are.
    costs: Floats
    limit: NDArray[Any]
    nearest: Ints
    rounding: float
    # Random steps of rounding. Without them, clusters that tie would all list the same few.
    noise: NDArray[Any]


@kernel
def list_members(next_member: Ints, names: Ints, members: Ints, edges: Ints) -> None:
    count = edges[0] = 0
    for group, member in enumerate(names):
        while member != NONE:
            members[count] = member
            count += 1
            member = next_member[member]
        edges[group + 1] = count


@inlined
def _offer(groups: Groups, group: int, other: int, cost: float) -> None:
    costs, nearest, place = groups.costs[group], groups.nearest[group], 0
    if other == group or not cost < costs[0]:
        return
    while place < len(costs) // 2:
        child = 2 * place + 1 + int(costs[2 * place + 2] > costs[2 * place + 1])
        if costs[child] <= cost:
            break
        costs[place], nearest[place], place = costs[child], nearest[child], child
    costs[place], nearest[place] = cost, groups.names[other]
    groups.limit[group] = costs[0]


@inlined
def _mean_to(groups: Groups, stack: int, group: int, only_mismatches: bool) -> Lanes:
    total = zeros(groups.shares)
    for member in range(groups.edges[group], groups.edges[group + 1]):
        row, to_row = np.uintp(member), zeros(groups.shares)
        for tile in range(groups.stacks[stack], groups.stacks[stack + 1]):
            if only_mismatches:
                apart = _mismatches(groups.tiles, tile, groups.cells, row)
            else:
                apart = _to_tile(groups.tiles, tile, groups.cells, row)
            to_row = to_row + apart * load(groups.tile_shares, tile * LANES)
        total = total + to_row * groups.shares[row]
    return total


@kernel
def screen(
    groups: Groups, first: int, stop: int, other_first: int, other_stop: int, found: NDArray[Any]
) -> None:
    """Offer the clusters of one range of stacks to those of another, or of the same."""
    cells, edges = groups.cells, groups.edges
    steps = cells.numbers.shape[1] + cells.held.shape[1] + 8
    is_worth_trying = cells.unlike > 0 and cells.numbers.shape[1] > 0
    for stack in range(first, stop):
        start, layers = stack * LANES, groups.stacks[stack + 1] - groups.stacks[stack]
        # The categories alone rule most clusters out, in some tables. That is tried for as long as it pays.
        credit = 0
        for group in range(other_first * LANES, min(other_stop * LANES, len(groups.names))):
            allowed = steps + layers + edges[group + 1] - edges[group]
            spreads = load(groups.spread, start) + groups.spread[group]
            reach = load(groups.reach, start) + groups.reach[group]
            credit = max(credit, int(is_worth_trying and group % 16 == 0))
            if credit:
                least = _mean_to(groups, stack, group, True) * (
                    (1 - (allowed + NOISE) * abs(groups.rounding)) / cells.most
                )
                if not least - spreads < reach * larger(load(groups.limit, start), groups.limit[group]):
                    credit = min(credit + 2, 8)
                    continue
                credit -= 1
            noise = load(groups.noise, ((group * 7919 + stack) * 40503 >> 4) & (NOISY - 1))
            total = _mean_to(groups, stack, group, False)
            excess = total - total * (noise + allowed) * groups.rounding - spreads
            theirs = excess < reach * load(groups.limit, start)
            own = (excess < reach * groups.limit[group]) if first != other_first else 0
            if theirs | own:
                store(found, 0, excess / reach)
            while theirs:
                lane = lowest_bit(theirs)
                theirs &= theirs - 1
                _offer(groups, start + lane, group, found[lane])
            while own:
                lane = lowest_bit(own)
                own &= own - 1
                _offer(groups, group, start + lane, found[lane])


@kernel
def choose(
    clusters: Clusters,
    cells: Cells,
    spread: Floats,
    stale: Ints,
    tiles: Tiles,
    lanes: Ints,
    sums: Floats,
    others: Ints,
    means: Floats,
    costs: Floats,
) -> int:
    """Settle clusters from their shortlists; return how many that cannot do for."""
    unsettled = 0
    for a in stale:
        count, filled = shortlisted_now(clusters, a, others), 0
        for position in range(count):
            means[position], member = 0, others[position]
            while member != NONE:
                for k in range(cells.numbers.shape[1]):
                    tiles.numbers[0, k, filled] = cells.numbers[member, k]
                for k in range(cells.held.shape[1]):
                    tiles.held[0, k, filled] = cells.held[member, k]
                lanes[0, filled], lanes[1, filled] = position, member
                filled += 1
                member = clusters.next_member[member]
                if filled == LANES or (member == NONE and position == count - 1):
                    total, row = zeros(sums), a
                    while row != NONE:
                        total = total + _to_tile(tiles, 0, cells, row) * clusters.weight[row]
                        row = clusters.next_member[row]
                    store(sums, 0, total)
                    for lane in range(filled):
                        means[lanes[0, lane]] += sums[lane] * clusters.weight[lanes[1, lane]]
                    filled = 0
        clear_shortlist(clusters, a, clusters.beyond[a] * (1 + 1e-14) + 1e-300, costs)
        for position in range(count):
            b = others[position]
            cost = (means[position] - (spread[a] + spread[b])) / (
                0.5 / clusters.size[a] + 0.5 / clusters.size[b]
            )
            if cost < costs[len(costs) - 1]:
                enlist(clusters, a, b, max(cost, 0.0), costs)
        if clusters.shortlist[a, 0, 0] == NONE:
            unsettled += 1
        else:
            settle(clusters, a, costs)
    return unsettled
