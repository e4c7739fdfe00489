"""Whether a table has clusters at all. The verdict depends on its rows and measure, never on the method."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from clusterwidgets.analysis.inputs.cloud import Cloud, cloud_of
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.messages import counted
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage import METHODS
from clusterwidgets.engine.linkage.job import Job
from clusterwidgets.engine.measures.interval import euclidean
from clusterwidgets.engine.measures.metric import Parameters
from clusterwidgets.engine.measures.source import PointDistances
from clusterwidgets.engine.validity.gaps import ONE_CLOUD, Gap, gaps_of_neighbours, gaps_of_splits

SPLITS, CUTS = 30, 10
# In standard errors, as `Gap.excess`.
EVIDENT = 1.75
# Groups this many standard deviations apart hardly overlap.
WELL_APART = 5.0
SMALLEST_SHARE, FEWEST_ROWS = 0.01, 5
# With fewer rows, groups that are 4 standard deviations apart mostly go unseen.
ENOUGH_ROWS = 100


@dataclass(frozen=True)
class Structure:
    verdict: Literal["none", "weak", "clear"]
    # The verdict in a few words, and why in a sentence.
    title: str
    evidence: str

    def __str__(self) -> str:
        return f"{self.title}: {self.evidence}"


def structure_of(space: Space) -> Structure:
    return space.remembered("structure", lambda: _judged(space))


def _gaps(cloud: Cloud) -> list[Gap]:
    """Those that Ward's tree of the points suggests."""
    points = cloud.unrounded
    if len(points) < 2 * FEWEST_ROWS:
        return []
    merges = METHODS[0].build(Job(PointDistances(points, euclidean(points, Parameters()))))
    hierarchy = Hierarchy(merges.linkage)
    gaps = gaps_of_splits(hierarchy, points.__getitem__, SPLITS, len(points))
    for k in range(2, min(CUTS, len(points) // FEWEST_ROWS) + 1):
        labels = hierarchy.labels(hierarchy.cut_nodes(k), np.arange(k))
        gaps += gaps_of_neighbours(cloud.points, labels, cloud.steps)
    return gaps


def _judged(space: Space) -> Structure:
    cloud, noun = cloud_of(space), space.item_noun
    least = max(FEWEST_ROWS, SMALLEST_SHARE * len(cloud.rows))
    real = [gap for gap in _gaps(cloud) if gap.excess > EVIDENT and gap.rows >= least]
    surest = max(real, key=lambda gap: gap.excess * gap.ratio, default=Gap())
    apart = 2 * surest.ratio
    peaks = int((np.bincount(cloud.peaks) >= least).sum())
    distance = "over 100" if apart > 100 else f"{apart:.1f}"
    gap = f"some groups lie {distance} standard deviations apart, where cutting one cloud gives at most 3.5"
    weak = partial(Structure, "weak", "Structure is weak")
    if apart >= WELL_APART and surest.excess > EVIDENT + 1:
        return Structure("clear", "Structure is clear", f"{gap}.")
    if real and surest.ratio < ONE_CLOUD:
        return weak(f"the {noun}s thin out between some groups, but these overlap.")
    if real:
        return weak(f"{gap}, but they {'are small' if apart >= WELL_APART else 'overlap'}.")
    if peaks > 1:
        return weak(
            f"the {noun}s form {peaks} dense groups with thinly filled space between them, but no wide gap."
        )
    if len(cloud.rows) < ENOUGH_ROWS:
        few = f"no gap stands out, but {counted(len(cloud.rows), noun)} show only groups that lie far apart."
        return Structure("none", f"Too few {noun}s to judge structure", few)
    return Structure(
        "none",
        "No evidence of clusters",
        f"the {noun}s form one cloud, with no gap or second peak. Dividing it can still be useful, but the "
        "borders are arbitrary.",
    )
