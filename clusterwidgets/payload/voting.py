"""The vote on k, for the "How many" tab."""

from typing import Any

import numpy as np

from clusterwidgets.analysis.choosing.best_k import best_k
from clusterwidgets.engine.validity.indices import INDICES
from clusterwidgets.payload.scene import Scene, remembered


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
