"""What the methods without a hierarchy of rows show of their own work."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.methods.density.result import DensityPartition
from clusterwidgets.analysis.methods.kmeans.result import KMeansPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.tables import table_payload

MOST_TABLE_ROWS = 300
MOST_TABLE_COLUMNS = 60
CURVE_POINTS = 600


def _in_words(scene: Scene, frame: pd.DataFrame) -> pd.DataFrame:
    """Our own headings without their underscores. The names of the user's columns stay as they are."""
    own = set(scene.space.variables)

    def spaced(label: Any) -> Any:
        is_ours = isinstance(label, str) and label not in own
        return label.replace("_", " ") if is_ours else label

    return frame.rename(columns=spaced)


def method_tables(scene: Scene, partition: Partition) -> dict[str, Any]:
    tables = [
        {
            "title": name,
            "table": table_payload(_in_words(scene, frame.iloc[:MOST_TABLE_ROWS, :MOST_TABLE_COLUMNS])),
            "cut": len(frame) > MOST_TABLE_ROWS or frame.shape[1] > MOST_TABLE_COLUMNS,
        }
        for name, frame in partition.tables().items()
    ]
    return {"tables": tables}


def k_distances(scene: Scene, partition: Partition) -> dict[str, Any]:
    if not isinstance(partition, DensityPartition):
        raise ValueError("Only the density methods have k-distances.")
    distances = np.sort(partition.model.core_distances)
    ranks = np.unique(np.linspace(0, scene.n - 1, CURVE_POINTS).round().astype(np.intp))
    return {"ranks": ranks, "distances": distances[ranks], "neighbours": partition.model.min_samples}


def iteration(scene: Scene, partition: Partition, step: int) -> dict[str, Any]:
    """The rows' clusters after a step of k-means, and where the centres have been on each possible axis."""
    if not isinstance(partition, KMeansPartition):
        raise ValueError("Only k-means has iterations to step through.")
    step = min(step, partition.iterations)
    steps, found, coordinates = partition.model.steps[: step + 1], scene.components, scene.space.coordinates
    members, original = partition.members_at(step), partition.steps.loc[:step]
    components = []
    axes = found.loadings
    if coordinates is not None and scene.space.on_globe:
        axes = np.linalg.lstsq(coordinates - coordinates.mean(axis=0), found.scores, rcond=None)[0]
    if coordinates is not None and axes is not None and steps.shape[2] == len(axes):
        components = [*((steps - coordinates.mean(axis=0)) @ axes).reshape(len(original), -1).T]
    names = [scene.space.variables[column] for column in scene.shown_variables]
    return {
        "step": step,
        "last": partition.iterations,
        "moved": partition.model.moved[step - 1] if step else None,
        "labels": members[scene.items],
        "sizes": np.bincount(members, minlength=partition.k + 1),
        # For each axis, the centres step by step.
        "components": components,
        "variables": [original[name].to_numpy(float) if name in original else None for name in names],
    }


FAMILY_REQUESTS: dict[str, Callable[..., dict[str, Any]]] = {
    "method tables": method_tables,
    "k-distances": k_distances,
    "iteration": iteration,
}
