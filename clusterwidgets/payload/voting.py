"""Whether there are clusters, and the vote on k, for the header and the "How many" tab."""

from dataclasses import asdict
from typing import Any

import numpy as np

from clusterwidgets.analysis.choosing.best_k import best_k
from clusterwidgets.analysis.choosing.structure import structure_of
from clusterwidgets.analysis.methods.auto import best_linkage
from clusterwidgets.analysis.results.linkages import default_method
from clusterwidgets.engine.validity.indices import INDICES
from clusterwidgets.payload.scene import Scene, remembered


def structure(scene: Scene) -> dict[str, Any]:
    return asdict(structure_of(scene.space))


def _better_method(scene: Scene) -> dict[str, str] | None:
    """One that fits clearly better than the usual linkage, unless it is in use."""
    best, reason = best_linkage(scene.space)
    is_known = best.name == default_method(scene.space) or (scene.tree and scene.tree.method is best)
    return None if is_known else {"label": best.label, "reason": reason}


@remembered(any_k=True)
def vote(scene: Scene, largest: int | None, extra: bool, nbclust: bool) -> dict[str, Any]:
    indices = [index for index in INDICES if extra or not index.extra]
    found = best_k(
        scene.result,
        k_max=largest and min(largest, scene.n - 1),
        indices=[index.name for index in indices],
        convention="r" if nbclust else None,
    )
    return {
        "first": found.votes.index[0],
        "votes": found.votes.to_numpy(),
        "winner": found.k,
        "summary": found.describe_vote(),
        "structure": structure(scene),
        "better": _better_method(scene),
        "notes": found.remarks,
        "curves": [
            {
                "name": index.name,
                "title": index.title,
                "values": np.where(np.isfinite(curve.values), curve.values, np.nan),
                "critical": curve.critical if index.critical else None,
                "rule": curve.rule,
                "k": None if curve.reason else curve.k,
                "reason": curve.reason,
            }
            for index in indices
            for curve in [found.curve(index.name)]
        ],
    }
