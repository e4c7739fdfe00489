"""The data heatmap: standardised values in leaf order, with a tree over the variables too."""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from clusterwidgets.analysis.methods.blocks import BlockPartition
from clusterwidgets.data import standardize
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.squares import cluster_means
from clusterwidgets.payload.columns import title
from clusterwidgets.payload.scene import TILE_SIDE, Scene

MOST_VARIABLES = 200


def _scores_within_items(scene: Scene) -> Floats | None:
    """Items by variables, if each item was standardised by its own values."""
    space, steps = scene.space, scene.space.preparation
    if steps is None or steps.standardization is standardize.NONE or not steps.recipe.scales_each_item:
        return None
    profiles = (space.derived if space.of_columns else space.derived.T)[:, scene.items]
    centres = standardize.means(profiles)
    spreads = np.sqrt(standardize.variances(profiles, centres))
    return ((profiles - centres) / np.where(spreads > 0, spreads, 1)).T


def matrix_tile(scene: Scene, start: int, end: int, side: int = TILE_SIDE) -> dict[str, Any]:
    """The z-scores of the leaves start..end; where they do not fit, of means of neighbouring leaves."""
    space, columns = scene.space, scene.telling_variables(MOST_VARIABLES)
    slots = scene.spaced_slots(start, end, side)
    values = space.values[np.ix_(scene.items, columns)]
    means = np.nanmean(values, axis=0)
    spreads = np.sqrt(np.nansum((values - means) ** 2, axis=0) / (len(values) - 1))
    within = _scores_within_items(scene)
    scores = (values - means) / np.where(spreads > 0, spreads, 1) if within is None else within[:, columns]

    cells = (scene.positions - start) * len(slots) // (end - start) + 1
    cells[(scene.positions < start) | (scene.positions >= end)] = 0
    order, tree, breaks = np.arange(len(columns)), None, np.empty(0, np.intp)
    if isinstance(scene.result, BlockPartition):
        blocks = scene.result.model.columns[columns]
        order = np.argsort(blocks, kind="stable")
        breaks = np.flatnonzero(np.diff(blocks[order])) + 1
    elif len(columns) > 1:
        hierarchy = Hierarchy(linkage(pdist(np.nan_to_num(scores.T)), "average"))
        nodes, left, right = hierarchy.top(len(columns))
        order = hierarchy.leaf_order
        tree = {"left": left, "right": right, "heights": hierarchy.heights, "floor": 0, "keys": nodes}
    names = [space.variables[column] for column in columns[order]]
    return {
        "start": start,
        "end": end,
        "slots": slots,
        "scores": cluster_means(scores[:, order], cells, len(slots)).T.astype(np.float32),
        # Otherwise a value follows from its score.
        "values": cluster_means(values[:, order], cells, len(slots)).T.astype(np.float32)
        if within is not None
        else None,
        "variables": [
            {
                "name": title(name),
                "mean": mean,
                "sd": spread,
                "levels": [*map(str, space.levels.get(name, []))],
            }
            for name, mean, spread in zip(names, means[order], spreads[order], strict=True)
        ],
        "tree": tree,
        "breaks": breaks,
    }
