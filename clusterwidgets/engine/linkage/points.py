"""Linkages of many points under a plain distance, in far less memory than their distance matrix."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import CENTRES, FARTHEST, MEAN, MEAN_SQUARE, Clusters, singletons
from clusterwidgets.engine.kernels.forest import join
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.kernels.merging import level_up
from clusterwidgets.engine.kernels.tiles import FORMS, SQUARED, between_groups
from clusterwidgets.engine.linkage.condensed import empty_condensed, later_cells
from clusterwidgets.engine.linkage.index import distinct_in_order
from clusterwidgets.engine.linkage.matrix import merge_matrix
from clusterwidgets.engine.linkage.rounds import merge_points
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.linkage.wide import WIDE
from clusterwidgets.engine.runtime.threads import blocks, map_blocks

# From this many columns a search is slow enough to repay keeping several neighbours.
SHORTLIST_FROM = 20
SHORTLISTED = 8
# Among this many cells, it repays keeping twice as many.
LONG_LISTS_FROM = 15_000_000


def point_merges(points: Floats, original: Ints, form: str, rule: Rule) -> Floats:
    """A point from each side, and the height, of every merge. `original` names each row's first equal."""
    if rule.by_members(form):
        measure = MEAN if rule.averages else FARTHEST
    else:
        measure = MEAN_SQUARE if rule.averages else CENTRES
    # Only a mean needs the root of every distance.
    root_last = rule.squares or (form == "euclidean" and measure != MEAN)
    n, width = points.shape
    members, copies = distinct_in_order(points, original)
    rows = np.arange(n)
    # A copy in spatial order keeps short rows close in memory. Long ones gain nothing from it.
    if width < WIDE or measure >= MEAN:
        points, rows, members = points.take(members, axis=0), members, rows[: len(members)]
    is_vast = points.size >= LONG_LISTS_FROM and width >= WIDE and not rule.approximate
    shortlisted = 2 * SHORTLISTED if is_vast else SHORTLISTED
    clusters = singletons(
        points,
        np.bincount(original, minlength=n)[rows].astype(float),
        SQUARED if root_last else FORMS[form],
        measure,
        ward=rule.name == "ward",
        halves=rule.name in ("weighted", "median"),
        shortlisted=shortlisted if rule.reducible and measure < MEAN and width >= SHORTLIST_FROM else 1,
    )
    merge_points(clusters, members, rule)
    if clusters.made[0] < len(members) - 1:
        _finish_in_matrix(clusters, rule)

    merges = clusters.merges[: len(members) - 1]
    if rule.approximate:
        level_up(merges, np.zeros(n))
    merges[:, :2] = rows[merges[:, :2].astype(np.intp)]
    if root_last:
        merges[:, 2] = np.sqrt(merges[:, 2])
    return np.concatenate([np.c_[original[copies], copies, np.zeros(len(copies))], merges])


def _finish_in_matrix(clusters: Clusters, rule: Rule) -> None:
    n, width = clusters.points.shape
    done = clusters.made[0]
    owner = np.arange(n)
    firsts, seconds = clusters.merges[:done, :2].T.astype(np.intp, order="C")
    join(owner, firsts, seconds, np.empty_like(firsts))
    order = np.argsort(owner, kind="stable")
    names, edges, groups = np.unique(owner[order], return_index=True, return_inverse=True)
    edges = np.append(edges, n)
    points, weights = clusters.points[order], clusters.weight[order]
    farthest = clusters.measure == FARTHEST
    m = len(names)
    matrix = empty_condensed(m)

    def fill(rows: slice) -> Floats:
        first = groups[rows.start]
        costs = between_groups(
            points[rows],
            groups[rows] - first,
            weights[rows],
            points,
            edges[first:],
            weights,
            clusters.form,
            farthest,
        )
        # A cluster that began in an earlier block is left to the caller, which adds its parts in order.
        for row in range(first + 1, first + len(costs)):
            later_cells(matrix, m, row)[:] = costs[row - first, row - first + 1 :]
        return costs[0, 1:].copy()

    parts = blocks(n, LANES * max(1, min(4, 2_000_000 // (n * width))))
    for rows, costs in zip(parts, map_blocks(fill, parts, "Distances between clusters"), strict=True):
        row = groups[rows.start]
        cells = later_cells(matrix, m, row)
        if edges[row] == rows.start:
            cells[:] = costs
        else:
            (np.maximum if farthest else np.add)(cells, costs, out=cells)

    merges = merge_matrix(matrix, clusters.size[names], rule)
    merges[:, :2] = names[merges[:, :2].astype(np.intp)]
    clusters.merges[done:] = merges
