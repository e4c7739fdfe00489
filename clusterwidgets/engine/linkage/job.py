"""What every hierarchical method is given, and what it returns."""

from dataclasses import dataclass

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import Distances

CUSTOMARY_BETA = -0.25
CUSTOMARY_GINI = 0.3


@dataclass(frozen=True)
class Job:
    distances: Distances
    # Coordinates or 0/1 variables, for a method that needs more than distances.
    points: Floats | None = None
    beta: float = CUSTOMARY_BETA
    convention: str | None = None
    # The measure's own value at distance 0. A similarity falls from there, and any other measure rises.
    origin: float = 0.0
    is_similarity: bool = False
    # The distances are chords, and stand in for the great-circle arcs that the heights are to be.
    for_arcs: bool = False
    # Whether the lowest merges may be between clusters that are near, but not nearest.
    approximate: bool = False
    # For Genie: its threshold, and how many cases each item stands for.
    gini: float = CUSTOMARY_GINI
    weights: Floats | None = None


@dataclass(frozen=True)
class Merges:
    """SciPy's (n-1) x 4 linkage matrix in merge order, and what else is known of each merge."""

    linkage: Floats
    # What was compared to choose the merge, and what the schedule shows, where not the height.
    costs: Floats | None = None
    coefficients: Floats | None = None
    # The column of `Job.points` that splits the node, or -1.
    variables: Ints | None = None
