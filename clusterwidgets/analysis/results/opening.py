"""Where a tree is cut when nobody has said."""

from clusterwidgets.analysis.inputs.cloud import cloud_at, cloud_of
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage import Method
from clusterwidgets.engine.validity.gaps import gaps_of_splits
from clusterwidgets.engine.validity.suggestions import MOST_CLUSTERS, closest_cut, suggested_cuts

# These follow density, and so find groups of shapes that a silhouette does not reward.
FOLLOWING_DENSITY = ("genie", "single")
SIDE_ROWS, FEWEST_SIDE_ROWS, SIDE_CELLS = 1000, 30, 20_000
# The adjusted Rand index from which a cut counts as finding the peaks.
MATCH = 0.5


def opening_cuts(space: Space, method: Method, hierarchy: Hierarchy, silhouette_by_k: Floats) -> list[int]:
    """The best first."""
    rows = max(min(SIDE_ROWS, SIDE_CELLS // max(len(space.variables), 1)), FEWEST_SIDE_ROWS)
    gaps = gaps_of_splits(hierarchy, lambda some: cloud_at(space, some).unrounded, MOST_CLUSTERS, rows)
    cuts = suggested_cuts(hierarchy, silhouette_by_k, gaps)
    if method.name in FOLLOWING_DENSITY and (cloud := cloud_of(space)).peaks.any():
        k, agreement = closest_cut(hierarchy, cloud.rows, cloud.peaks)
        if agreement > MATCH:
            return [k, *(other for other in cuts if other != k)]
    return cuts
