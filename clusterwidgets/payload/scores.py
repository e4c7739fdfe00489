"""Silhouette and WSS by k, for the browser to look up while the cut moves.

Large tables get estimates first: the exact widths of a random sample of rows. A method without a tree
has to be run for each k, so its table starts empty.
"""

from typing import Any

import numpy as np

from clusterwidgets.analysis.results.opening import opening_cuts
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import ALL_CUTS_ROWS, Tree
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.silhouette import silhouettes
from clusterwidgets.engine.validity.squares import sum_squares_for
from clusterwidgets.engine.validity.sweep import sweep_silhouettes
from clusterwidgets.payload.scene import Scene

PLOTTED_ROWS = 5000
PLOTTED_CUTS = 32
# An estimate measures about this many distances, but never fewer than `FEWEST_SAMPLED` rows.
ESTIMATE_DISTANCES = 30_000_000
FEWEST_SAMPLED = 200
REFITTED_CUTS = 12
# Up to this many rows, a method is run for each k without being asked.
REFITTED_ROWS = 20_000


def _scored_leaves(scene: Scene, exact: bool) -> tuple[Ints, Ints]:
    """The leaves that are measured, and those among them whose widths are plotted."""
    if exact or scene.n <= ALL_CUTS_ROWS:
        return np.arange(scene.n), scene.sample(PLOTTED_ROWS)
    sample = scene.sample(min(max(ESTIMATE_DISTANCES // scene.n, FEWEST_SAMPLED), PLOTTED_ROWS))
    return sample, sample


def quick_table(scene: Scene) -> dict[str, Any]:
    return _tree_table(scene, scene.tree, exact=False) if scene.tree else _refitted_table(scene, 0)


def prepared(scene: Scene) -> Scene:
    """Do the slow work now, on the caller's thread."""
    _ = scene.packed
    scene.scores = scene.scores or quick_table(scene)
    return scene


def full_table(scene: Scene) -> dict[str, Any]:
    if scene.tree:
        return _tree_table(scene, scene.tree, exact=True)
    most = scene.outline.tips if scene.outline.kind == "subclusters" else scene.n - 1
    return _refitted_table(scene, min(REFITTED_CUTS, most))


def is_full(scene: Scene) -> bool:
    if isinstance(scene.result, Tree):
        return scene.scores["scored"] == scene.n
    return len(scene.scores["wss"]) > 0 or not scene.result.takes_k


def is_affordable(scene: Scene) -> bool:
    return scene.n <= REFITTED_ROWS if scene.outline.kind == "flat" else scene.shown == scene.n


def _tree_table(scene: Scene, tree: Tree, exact: bool) -> dict[str, Any]:
    scored, plotted = _scored_leaves(scene, exact)
    cuts = tree.swept_cuts
    means, widths = sweep_silhouettes(
        tree.space.distances, tree.hierarchy, cuts, scored, plotted, min(PLOTTED_CUTS, cuts)
    )
    return {
        "scored": len(scored),
        "silhouette": means,
        "wss": tree.wss_by_k(cuts),
        "wssFromDistances": tree.space.coordinates is None,
        "tied": tree.tied_cuts(cuts),
        "suggested": opening_cuts(tree.space, tree.method, tree.hierarchy, means)[:3],
        "slots": np.searchsorted(scene.positions, plotted),
        "widths": widths.astype(np.float32),
    }


def _refitted_table(scene: Scene, cuts: int) -> dict[str, Any]:
    assert isinstance(scene.result, Partition)
    scored = _scored_leaves(scene, exact=False)[0]
    means, wss = np.full((2, cuts), np.nan)
    partitions = {}
    with task("Trying each k", cuts) as advance:
        for k in range(1, cuts + 1):
            try:
                partitions[k] = partition = scene.result.refit(k=k)
            except ValueError:  # The method cannot give this many clusters of these rows: a gap in the curve.
                continue
            means[k - 1] = _mean(_widths(scene, partition, scored))
            advance(1)
    if partitions and scene.space.coordinates is None:
        sum_squares_for(
            scene.space.distances, [each.members for each in (scene.result, *partitions.values())]
        )
    for k, partition in partitions.items():
        wss[k - 1] = partition.wss
    best = np.argsort(-means)[: min(3, np.count_nonzero(~np.isnan(means)))] + 1
    return {
        "scored": len(scored),
        "silhouette": means,
        "wss": wss,
        "wssFromDistances": scene.space.coordinates is None,
        "tied": np.zeros(cuts, bool),
        "suggested": best.tolist(),
        "slots": np.empty(0, np.intp),
        "widths": np.empty(0, np.float32),
    }


def _widths(scene: Scene, partition: Partition, leaves: Ints) -> Floats:
    return silhouettes(scene.space.distances, partition.members, scene.outline.leaf_order[leaves])


def _mean(widths: Floats) -> float:
    return np.nan if np.isnan(widths).all() else float(np.nanmean(widths))


def score_partition(scene: Scene, partition: Partition, exact: bool) -> dict[str, Any]:
    """What the table holds for a cut, for clusters that it does not cover."""
    scored, plotted = _scored_leaves(scene, exact)
    widths = _widths(scene, partition, scored)
    k = partition.cut.get("k")
    return {
        "scored": len(scored),
        "silhouette": _mean(widths),
        "wss": partition.wss,
        "totalSs": partition.total_ss,
        "tied": bool(scene.tree and k and scene.tree.tied_cuts(k)[-1]),
        "slots": np.searchsorted(scene.positions, plotted),
        "widths": widths[np.searchsorted(scored, plotted)].astype(np.float32),
    }
