"""Linkages of many points under a plain distance, in far less memory than their distance matrix."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.clusters import CENTRES, FARTHEST, MEAN, Clusters, singletons
from clusterwidgets.engine.kernels.forest import join
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.kernels.tiles import FORMS, SQUARED, between_groups
from clusterwidgets.engine.linkage.condensed import empty_condensed, row_offsets
from clusterwidgets.engine.linkage.index import distinct_in_order
from clusterwidgets.engine.linkage.matrix import merge_matrix
from clusterwidgets.engine.linkage.rounds import merge_points
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.runtime.threads import blocks, map_blocks

# From this many columns a search is slow enough to repay keeping several neighbours.
SHORTLIST_FROM = 20
SHORTLISTED = 8


def point_merges(points: Floats, original: Ints, form: str, rule: Rule) -> Floats:
    """A point from each side, and the height, of every merge. `original` names each row's first equal."""
    measure = (FARTHEST if rule.name == "complete" else MEAN) if rule.by_members else CENTRES
    # Only a mean needs the root of every distance.
    root_last = rule.squares or (form == "euclidean" and measure != MEAN)
    rows, copies = distinct_in_order(points, original)
    clusters = singletons(
        points.take(rows, axis=0),
        np.bincount(original)[rows].astype(float),
        SQUARED if root_last else FORMS[form],
        measure,
        ward=rule.name == "ward",
        halves=rule.name in ("weighted", "median"),
        shortlisted=SHORTLISTED if rule.name == "ward" and points.shape[1] >= SHORTLIST_FROM else 1,
    )
    merge_points(clusters, rule.reducible)
    if clusters.made[0] < len(rows) - 1:
        _finish_in_matrix(clusters, rule)

    merges = clusters.merges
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
    matrix, offsets = empty_condensed(m), row_offsets(m)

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
            matrix[offsets[row] + row + 1 : offsets[row] + m] = costs[row - first, row - first + 1 :]
        return costs[0, 1:].copy()

    parts = blocks(n, LANES * max(1, min(4, 2_000_000 // (n * width))))
    for rows, costs in zip(parts, map_blocks(fill, parts, "Distances between clusters"), strict=True):
        row = groups[rows.start]
        cells = matrix[offsets[row] + row + 1 : offsets[row] + m]
        if edges[row] == rows.start:
            cells[:] = costs
        else:
            (np.maximum if farthest else np.add)(cells, costs, out=cells)

    merges = merge_matrix(matrix, clusters.size[names], rule)
    merges[:, :2] = names[merges[:, :2].astype(np.intp)]
    clusters.merges[done:] = merges
