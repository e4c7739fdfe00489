"""The data heatmap: standardised values in leaf order, with a tree over the variables too."""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.blocks import BlockPartition
from clusterwidgets.data.standardize import NONE
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.squares import cluster_means
from clusterwidgets.payload.columns import title
from clusterwidgets.payload.scene import TILE_SIDE, Scene

MOST_VARIABLES = 200


def _scales_each_item(space: Space) -> bool:
    steps = space.preparation
    return (
        steps is not None and steps.standardization is not NONE and steps.recipe.by_rows != space.of_columns
    )


def matrix_tile(scene: Scene, start: int, end: int, side: int = TILE_SIDE) -> dict[str, Any]:
    """The z-scores of the leaves start..end; where they do not fit, of means of neighbouring leaves."""
    space, columns = scene.space, scene.telling_variables(MOST_VARIABLES)
    slots = scene.spaced_slots(start, end, side)
    values = space.values[np.ix_(scene.items, columns)]
    means = np.nanmean(values, axis=0)
    spreads = np.sqrt(np.nansum((values - means) ** 2, axis=0) / (len(values) - 1))
    scores = (values - means) / np.where(spreads > 0, spreads, 1)
    if is_by_item := _scales_each_item(space):
        profiles = (space.derived.T if space.of_columns else space.derived)[scene.items]
        profiles = profiles - np.nanmean(profiles, axis=1, keepdims=True)
        counts = np.maximum((profiles == profiles).sum(axis=1, keepdims=True) - 1, 1)
        own = np.sqrt(np.nansum(profiles**2, axis=1, keepdims=True) / counts)
        scores = profiles[:, columns] / np.where(own > 0, own, 1)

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
        if is_by_item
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
