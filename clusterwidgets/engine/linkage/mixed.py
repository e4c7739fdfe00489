"""Ward's linkage of mixed rows in linear memory, gaps and all.

Such clusters have no centres to search among. Instead, one pass over all pairs of rows gives every cluster
a shortlist, and mutual neighbours merge for as long as the shortlists can vouch for them. After a few
passes, so few clusters are left that a matrix holds them.
"""

from concurrent.futures import Executor
from itertools import pairwise
from typing import Any

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import MEAN, NONE, Clusters, singletons
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.kernels.merging import merge_mutual
from clusterwidgets.engine.kernels.mixed import (
    NOISE,
    NOISY,
    Cells,
    Groups,
    choose,
    list_members,
    screen,
    tiles_of,
)
from clusterwidgets.engine.kernels.tiles import SQUARED, tiled
from clusterwidgets.engine.linkage.condensed import empty_condensed, later_cells, matrix_bytes
from clusterwidgets.engine.linkage.duplicates import as_ward_costs
from clusterwidgets.engine.linkage.index import Advance, build_index, share_out
from clusterwidgets.engine.linkage.matrix import merge_matrix
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.measures.cells import MixedDistances
from clusterwidgets.engine.measures.sums import sums_between
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, worker_pool

# Odd, so that every parent in a heap of them has two children.
SHORTLISTED = 15
# The matrix takes over at this many clusters times the root of the number of rows.
MATRIX_SIDE = 28
# A cluster of more distinct rows is slow to cost, and waits for the next pass.
MOST_MEMBERS = 64
# Where the same few clusters are nearest to all others, shortlists achieve little. So a pass ends once each
# cluster has chosen this often, and the matrix takes over early if one merges less than this share.
MOST_CHOICES, STALLED, MOST_PASSES = 20, 0.02, 40
# A pass is shared out in squares of about this many pairs of rows times their numbers and words.
WORK_PER_CALL = 200_000_000


def mixed_merges(distances: MixedDistances, sizes: Floats) -> Floats:
    """A row from each side, and the cost, of every merge. The rows are distinct, and stand for `sizes`."""
    n, left = distances.n, min(int(MATRIX_SIDE * distances.n**0.5), distances.n)
    needed = matrix_bytes(left) + n * (32 * SHORTLISTED + 300) + 40 * distances.points.size
    require_memory(needed, f"Clustering {n:,} distinct rows", "Use TwoStep, or a sample of the rows.")
    # Like rows meet first, which spares the shortlists most changes. The first row decides ties.
    held = distances.cells.held
    rows = np.lexsort((held ^ held[0]).T[::-1]) if held.size and left < n else np.arange(n)
    distances = distances.take(rows)
    clusters = singletons(np.zeros((n, 1)), sizes[rows], SQUARED, MEAN, True, False, SHORTLISTED)
    spreads = np.zeros(n)
    if left < n:
        _thin_out(clusters, distances.cells, spreads, max(left, 2))
    done = clusters.made[0]
    if done < n - 1:
        clusters.merges[done:] = _merges_in_matrix(clusters, distances, spreads)
    clusters.merges[:, :2] = rows[clusters.merges[:, :2].astype(np.intp)]
    return clusters.merges


def _thin_out(clusters: Clusters, cells: Cells, spreads: Floats, left: int) -> None:
    n, made = len(spreads), clusters.made
    index, stale, members = build_index(clusters, np.arange(n)), np.empty(n, np.intp), np.ones(n, np.intp)
    # A cluster's spread times its size is its sum of squares, to which each merge adds half its cost.
    squares = np.zeros(n)
    dtype: Any = np.float32
    with task("Clustering", n - left / 2) as advance, worker_pool() as pool:

        def settle(queries: Ints) -> int:
            def settle_part(part: slice) -> int:
                advance(0)
                return choose(clusters, cells, spreads, queries[part], *_room_to_choose(cells))

            return sum(share_out(pool, settle_part, blocks(len(queries), 1024)))

        for _ in range(MOST_PASSES):
            names = np.flatnonzero(clusters.size)
            by_members = names[np.argsort(members[names], kind="stable")]
            _shortlist(clusters, cells, spreads, by_members, dtype, pool, advance)
            unsettled, before = settle(names), made[0]
            patience = MOST_CHOICES * len(names)
            while n - (done := made[0]) > left / 2 and patience > 0:
                queries = stale[: merge_mutual(index, clusters, stale)]
                if made[0] == done:
                    break
                kept, gone = clusters.merges[done : made[0], :2].T.astype(np.intp)
                members[kept] += members[gone]
                squares[kept] += squares[gone] + clusters.merges[done : made[0], 2] / 2
                spreads[kept] = squares[kept] / clusters.size[kept]
                queries = queries[
                    (members[queries] <= MOST_MEMBERS) & (clusters.shortlist[queries, 0, 0] != NONE)
                ]
                settle(queries)
                patience -= len(queries)
                advance(int(made[0] - done))
            stalled = made[0] - before < STALLED * len(names)
            if n - made[0] <= left or (stalled and dtype == np.float64):
                return
            if stalled or unsettled > len(names) / 8:
                dtype = np.float64


def _room_to_choose(cells: Cells) -> tuple[Any, ...]:
    lanes, listed = np.empty((2, LANES), np.intp), 2 * SHORTLISTED
    tiles = tiles_of(cells.take(np.zeros(LANES, np.intp)))
    return tiles, lanes, np.empty(LANES), np.empty(listed, np.intp), np.empty(listed), np.empty(SHORTLISTED)


def _in_runs(clusters: Clusters, names: Ints) -> tuple[Ints, Ints]:
    """The members of these clusters, and where each one's begin and end."""
    members, edges = np.empty(len(clusters.size), np.intp), np.empty(len(names) + 1, np.intp)
    list_members(clusters.next_member, names, members, edges)
    return members, edges


def _shortlist(
    clusters: Clusters,
    cells: Cells,
    spreads: Floats,
    names: Ints,
    dtype: Any,
    pool: Executor,
    advance: Advance,
) -> None:
    """Renew every shortlist. The clusters come from the one of fewest members."""
    members, edges = _in_runs(clusters, names)
    counts, shares = np.diff(edges), clusters.weight[members].astype(dtype)
    cells = cells.take(members).rounded(dtype)
    # Each 64 clusters get a stack of tiles, with a member of each in every tile until it runs out.
    lanes = tiled(np.arange(len(names)), len(names) - 1, np.intp)
    depths = counts[lanes[:, -1]]
    stacks = np.append(0, np.cumsum(depths))
    lanes = lanes.repeat(depths, axis=0)
    layers = (np.arange(stacks[-1]) - stacks[:-1].repeat(depths))[:, None]
    stacked = (edges[lanes] + np.minimum(layers, counts[lanes] - 1)).ravel()

    # Costs in float32 are lowered by the most that rounding can add, so that they bound the true ones. Those
    # in float64 are raised, so that a cluster's nearest passes even if its whole shortlist is tied.
    width = cells.numbers.shape[1] + cells.held.shape[1]
    rounding = float(np.finfo(dtype).eps) * (1 if dtype == np.float32 else -1)
    groups = Groups(
        names,
        edges,
        cells,
        shares,
        stacks,
        tiles_of(cells.take(stacked)),
        tiled(shares[stacked] * (layers < counts[lanes]).ravel(), 0, dtype),
        spread=tiled(spreads[names] + max(rounding, 0), -np.inf, dtype).ravel(),
        reach=tiled(0.5 / clusters.size[names], 1, dtype).ravel(),
        limit=tiled(np.full(len(names), np.inf), 0, dtype).ravel(),
        costs=np.full((len(names), SHORTLISTED), np.inf),
        nearest=np.full((len(names), SHORTLISTED), NONE),
        rounding=rounding,
        noise=np.random.default_rng(0).uniform(0, NOISE, NOISY + LANES).astype(dtype),
    )
    sides = 1 << max(int(len(members) * (width / WORK_PER_CALL) ** 0.5), 15).bit_length()
    bands = [*pairwise(np.searchsorted(stacks, np.linspace(0, stacks[-1], sides + 1)).tolist())]

    def screen_square(pair: tuple[int, int]) -> None:
        advance(0)
        screen(groups, *bands[pair[0]], *bands[pair[1]], np.empty(LANES, dtype))

    # The squares of one step share no cluster, so the number of threads changes nothing.
    for step in range(sides):
        list(pool.map(screen_square, [(band, band ^ step) for band in range(sides) if band <= band ^ step]))
    clusters.shortlist[names, 0], clusters.shortlist[names, 1] = groups.nearest, NONE
    clusters.beyond[names] = groups.costs.max(axis=1)


def _merges_in_matrix(clusters: Clusters, distances: MixedDistances, spreads: Floats) -> Floats:
    names = np.flatnonzero(clusters.size)
    members, edges = _in_runs(clusters, names)
    matrix = empty_condensed(len(names))
    matrix[:] = 0
    parts = sums_between(
        distances.take(members),
        edges[:-1],
        clusters.weight[members],
        1 / distances.power,
        "Distances between clusters",
    )
    for row, sums in parts:
        later_cells(matrix, len(names), row)[:] += sums[1:]
    as_ward_costs(matrix, clusters.size[names], spreads[names])
    merges = merge_matrix(matrix, clusters.size[names], Rule("ward"))
    merges[:, :2] = names[merges[:, :2].astype(np.intp)]
    return merges
