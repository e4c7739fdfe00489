"""What a view may ask for after the scene has arrived, by name."""

from collections.abc import Callable, Sequence
from typing import Any

from clusterwidgets.payload import checks, finding, trust
from clusterwidgets.payload.families import FAMILY_REQUESTS
from clusterwidgets.payload.maps import map_of
from clusterwidgets.payload.matrix import matrix_tile
from clusterwidgets.payload.profiles import PROFILE_REQUESTS
from clusterwidgets.payload.rows import row_silhouettes, row_texts, row_window
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.scores import score_partition
from clusterwidgets.payload.steps import steps_of
from clusterwidgets.payload.validation import VALIDATION_REQUESTS
from clusterwidgets.payload.voting import structure, vote


def schedule_page(scene: Scene, first: int, count: int) -> dict[str, Any]:
    """Stages first..first+count-1, from 0, with the names of the two cases that stand for each merge."""
    page = scene.schedule.iloc[first : first + count]
    names = [[*map(str, scene.space.names[page[case].to_numpy() - 1])] for case in ("cluster_1", "cluster_2")]
    return {"columns": [page[name].to_numpy() for name in page], "names": names}


def with_selection(arguments: dict[str, Any], selection: Sequence[int]) -> dict[str, Any]:
    """A sampled view cannot name the selected rows, so it says only that it wants them."""
    return arguments | {"only": selection} if arguments.get("only") == "selection" else arguments


def _of_scene(answer: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
    return lambda scene, partition, **arguments: answer(scene, **arguments)


# Each is called in the background with the scene, the partition on screen and the view's arguments.
REQUESTS: dict[str, Callable[..., dict[str, Any]]] = {
    "tile": _of_scene(Scene.tile),
    "component": _of_scene(Scene.component),
    "column names": _of_scene(finding.column_names),
    "column": _of_scene(finding.column),
    "annotations": _of_scene(finding.annotations),
    "absent rows": finding.absent_rows,
    "score": score_partition,
    "schedule": _of_scene(schedule_page),
    "row window": row_window,
    "row silhouettes": row_silhouettes,
    "texts": _of_scene(row_texts),
    "map": _of_scene(map_of),
    "steps": _of_scene(steps_of),
    "matrix": _of_scene(matrix_tile),
    **FAMILY_REQUESTS,
    **PROFILE_REQUESTS,
    "structure": _of_scene(structure),
    "vote": _of_scene(vote),
    "linkages": _of_scene(trust.linkages),
    "tanglegram": _of_scene(trust.tanglegram),
    "agreement": trust.agreement,
    "stability": trust.stability,
    **VALIDATION_REQUESTS,
    "findings": _of_scene(checks.findings),
    "distributions": _of_scene(checks.distributions),
    "correlogram": _of_scene(checks.correlogram),
    "scree": _of_scene(checks.scree),
    "loadings": _of_scene(checks.loadings),
    "umap": _of_scene(checks.umap),
}
