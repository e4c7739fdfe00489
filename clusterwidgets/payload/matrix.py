"""The data heatmap: values in leaf order, with a tree over the variables too."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from clusterwidgets.analysis.methods.blocks import BlockPartition
from clusterwidgets.data import standardize
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.squares import cluster_means
from clusterwidgets.payload.columns import COLORS_APART, annotation_column, title
from clusterwidgets.payload.scene import TILE_SIDE, Scene
from clusterwidgets.payload.series import compares_shapes

MOST_VARIABLES = 3000
MOST_CELLS = 600_000
Z_REACH = 2.5
SHARED_LINKAGES = ("average", "complete", "weighted")


def _z_scores(columns: Floats) -> tuple[Floats, Floats, Floats]:
    """With the means and the standard deviations, all over the filled cells."""
    centres = standardize.means(columns)
    spreads = np.sqrt(standardize.variances(columns, centres))
    return (columns - centres) / np.where(spreads > 0, spreads, 1), centres, spreads


def _shown_columns(scene: Scene, names: Sequence[str] | None) -> tuple[Ints, int]:
    """And how many they were chosen from."""
    places = {title(name): place for place, name in enumerate(scene.space.variables)}
    if named := [places[name] for name in names or () if name in places]:
        return np.array(named[:MOST_VARIABLES]), len(named)
    most = min(MOST_VARIABLES, MOST_CELLS // min(scene.n, TILE_SIDE))
    return scene.telling_variables(most), len(scene.space.variables)


def _arranged(scene: Scene, columns: Ints, scores: Floats, k: int | None) -> tuple[Ints, Any, Ints]:
    """The variables' order, their tree, and where their clusters begin."""
    if isinstance(scene.result, BlockPartition):
        blocks = scene.result.model.columns[columns]
        order = np.argsort(blocks, kind="stable")
        return order, None, np.flatnonzero(np.diff(blocks[order])) + 1
    if len(columns) < 2:
        return np.arange(len(columns)), None, np.empty(0, np.intp)
    # Only now, as it takes a second to load.
    from sklearn.metrics import euclidean_distances

    filled = np.where(np.isnan(scores), np.nan_to_num(standardize.means(scores)), scores)
    distances = squareform(euclidean_distances(filled.T - filled.mean()), checks=False)
    method = scene.tree.method.name if scene.tree else None
    hierarchy = Hierarchy(linkage(distances, method if method in SHARED_LINKAGES else "ward"))
    nodes, left, right = hierarchy.top(len(columns))
    tree = {"left": left, "right": right, "heights": hierarchy.heights, "floor": 0, "keys": nodes}
    return hierarchy.leaf_order, tree, hierarchy.starts[hierarchy.cut_nodes(min(k or 1, len(columns)))][1:]


def _color_range(values: Floats) -> list[float]:
    """Without the most extreme 1% at each end, and even about 0 if it lies well inside."""
    low, high = np.nanquantile(values, [0.01, 0.99])
    reach = max(-low, high)
    return [-reach, reach] if min(-low, high) > reach / 4 else [low, high if high > low else low + 1]


def _strips(
    scene: Scene, variables: list[str], values: Mapping[str, Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """Their colours go on from those of the rows' usual strips, so that as few as can be are used twice."""
    of_rows = [each for each in scene.packed["json"]["annotations"] if each["simple"]][:3]
    color = sum(max(len(each["names"]), COLORS_APART) for each in of_rows)
    strips = []
    for name, by_variable in values.items():
        column = pd.Series([*map(by_variable.get, variables)], name=name)
        strips.append(annotation_column(column, np.arange(len(variables)), color))
        color += len(strips[-1]["names"]) * strips[-1]["simple"]
    return strips


def matrix_tile(
    scene: Scene,
    start: int,
    end: int,
    side: int = TILE_SIDE,
    z_scores: str | None = None,
    variables: Sequence[str] | None = None,
    variable_k: int | None = None,
    variable_strips: Mapping[str, Mapping[str, Any]] | None = None,
) -> dict[str, Any]:
    """The scores of the leaves start..end; where they do not fit, the means of neighbouring leaves."""
    space = scene.space
    if not space.variables:
        raise ValueError("These clusters come from precomputed distances, so they have no variables.")
    columns, among = _shown_columns(scene, variables)
    values = space.values[np.ix_(scene.items, columns)]
    scores, means, spreads = _z_scores(values)
    label, reach = "z-score", [-Z_REACH, Z_REACH]
    kind = z_scores or ("row" if compares_shapes(space) else "variable")
    if kind == "row":
        profiles = (space.derived if space.of_columns else space.derived.T)[:, scene.items]
        scores, label = _z_scores(profiles)[0].T[:, columns], f"z-score within each {space.item_noun}"
    elif kind == "none":
        scores, label, reach = values, "Value", _color_range(values)

    order, tree, breaks = _arranged(scene, columns, scores, variable_k)
    names = [space.variables[column] for column in columns[order]]
    slots = scene.spaced_slots(start, end, side)
    cells = (scene.positions - start) * len(slots) // (end - start) + 1
    cells[(scene.positions < start) | (scene.positions >= end)] = 0

    def by_cell(numbers: Floats) -> np.ndarray:
        return cluster_means(numbers[:, order], cells, len(slots)).T.astype(np.float32)

    return {
        "start": start,
        "end": end,
        "slots": slots,
        "scores": by_cell(scores),
        "values": None if kind == "variable" else by_cell(values),
        "label": label,
        "range": reach,
        "variables": [
            {
                "name": title(name),
                "mean": mean,
                "sd": spread,
                "levels": [*map(str, space.levels.get(name, []))],
            }
            for name, mean, spread in zip(names, means[order], spreads[order], strict=True)
        ],
        "of": among,
        "tree": tree,
        "breaks": breaks.tolist(),
        "strips": _strips(scene, [*map(title, names)], variable_strips or {}),
    }
