"""The members that stand for each cluster, and those that barely belong."""

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Clusters
from clusterwidgets.data.cluster_names import titled, titles
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.engine.describing.moments import Groups
from clusterwidgets.engine.describing.standing import standing


def notable_members(part: Clusters, count: int) -> dict[str, pd.DataFrame]:
    """The "typical" and the "doubtful" ones."""
    count = whole_number("count", count)
    if not part.members.any():
        raise ValueError("Every row is noise, so there are no members to rank.")
    space, groups = part.space, Groups(part.members, part.k)
    found = standing(space.distances, groups, count)
    tables = {}
    for kind, ends in zip(
        ("typical", "doubtful"), zip(*found.extremes(groups, count), strict=True), strict=True
    ):
        places = np.concatenate(ends)
        rows = found.rows[places]
        ranks = np.concatenate([np.arange(1, len(end) + 1) for end in ends])
        columns = {
            "name": space.names[space.rows[rows]].to_flat_index(),
            "position": space.rows[rows],
            "mean_distance": found.own[places],
            "silhouette": found.silhouettes[places],
            "neighbor": titled(part, np.where(found.neighbours[places], found.neighbours[places], -1)),
            "screened": len(found.rows) < np.count_nonzero(part.members),
        }
        index = pd.MultiIndex.from_arrays(
            [titles(part)[part.members[rows]], ranks], names=["cluster", "rank"]
        )
        tables[kind] = pd.DataFrame(columns, index)
    return tables
