"""Each new item's nearest among many clustered rows."""

import numpy as np
from scipy.spatial import KDTree

from clusterwidgets.analysis.results.assignment import NewItems, nearest
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.sphere import arcs_over
from clusterwidgets.engine.partitioning.neighbours import (
    POWERS,
    QUERIES_PER_BLOCK,
    TREE_ITEMS,
    TREE_VARIABLES,
)
from clusterwidgets.engine.runtime.threads import blocks, stack_blocks


def nearest_rows(found: NewItems, among: Ints) -> tuple[Floats, Ints]:
    """For each usable item: the least distance, NaN if none is defined, and its place in `among`."""

    def of_block(block: Floats) -> Floats:
        closest = np.maximum(nearest(block) - 1, 0)
        return np.column_stack([block[np.arange(len(block)), closest], closest])

    pairs = _by_tree(found, among)
    gaps, closest = (found.measured(of_block, among) if pairs is None else pairs).T
    return gaps, closest.astype(np.intp)


def _by_tree(found: NewItems, among: Ints) -> Floats | None:
    """None where a k-d tree cannot serve, or would not pay."""
    measuring, items = found.space.measuring, found.items
    if not measuring or len(among) <= TREE_ITEMS or not len(items) or items.shape[1] > TREE_VARIABLES:
        return None
    metric = measuring.metric(gaps=measuring.has_gaps or bool(np.isnan(items).any()))
    if not (power := 2 if metric.arcs else POWERS.get(str(metric.form))):
        return None
    tree, points = KDTree(metric.embed(measuring.items[among]), leafsize=32), metric.embed(items)
    parts = blocks(len(points), 8 * QUERIES_PER_BLOCK)
    pairs = stack_blocks(lambda rows: np.column_stack(tree.query(points[rows], p=power)), parts, "Neighbours")
    if metric.arcs:
        arcs_over(pairs[:, 0])
    return pairs
