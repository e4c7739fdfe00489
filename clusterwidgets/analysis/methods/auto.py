"""`method="auto"`: the linkage whose cut best finds the table's dense groups."""

import numpy as np

from clusterwidgets.analysis.inputs.cloud import cloud_of
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.linkages import default_method, job_for
from clusterwidgets.analysis.results.opening import FOLLOWING_DENSITY, MATCH, opening_cuts
from clusterwidgets.data.keywords import Option
from clusterwidgets.data.messages import choose
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage import METHODS, Method
from clusterwidgets.engine.validity.suggestions import MOST_CLUSTERS, agreement_at, closest_cut
from clusterwidgets.engine.validity.sweep import sweep_silhouettes

AUTO = Option("auto", "Best for this table")
# By how much of the adjusted Rand index a linkage must beat a more usual one.
MARGIN = 0.05
SCORED_ROWS = 500


def best_linkage(space: Space) -> tuple[Method, str]:
    """And why, in a sentence."""
    return space.remembered("best linkage", lambda: _compared(space))


def _compared(space: Space) -> tuple[Method, str]:
    cloud, usual = cloud_of(space), choose(METHODS, default_method(space), "method")
    if not cloud.peaks.any():
        return (
            usual,
            f"{usual.label} suits this table: its {space.item_noun}s show no groups of unusual shape.",
        )
    sample, rows = space.take(cloud.rows), np.arange(len(cloud.rows))

    def tree_of(method: Method) -> Hierarchy:
        return Hierarchy(method.build(job_for(sample, method, {})).linkage)

    tree, scored = tree_of(usual), rows[:: max(len(rows) // SCORED_ROWS, 1)]
    widths = sweep_silhouettes(sample.distances, tree, min(MOST_CLUSTERS, tree.n), scored, scored[:1], 1)[0]
    usual_match = agreement_at(tree, opening_cuts(sample, usual, tree, widths)[0], rows, cloud.peaks)
    best, best_match = usual, usual_match
    for method in (choose(METHODS, name, "method") for name in FOLLOWING_DENSITY):
        if best_match + MARGIN < 1:
            match = closest_cut(tree_of(method), rows, cloud.peaks)[1]
            if match > max(best_match + MARGIN, MATCH):
                best, best_match = method, match
    groups = f"its {cloud.peaks.max() + 1} dense groups"
    if best is usual:
        return best, f"{best.label} suits this table: no other linkage finds {groups} clearly better."
    return best, (
        f"{best.label} suits this table: it finds {groups} better than {usual.label}’s suggested cut does "
        f"(agreement {best_match:.2f} against {usual_match:.2f})."
    )
