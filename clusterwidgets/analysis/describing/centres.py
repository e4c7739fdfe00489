"""The middle of each cluster, in the table's own units."""

from numbers import Real

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Clusters, central_places
from clusterwidgets.analysis.inputs.places import as_in_table
from clusterwidgets.data.cluster_names import cluster_index
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.validity.squares import cluster_means


def centres_of(part: Clusters) -> pd.DataFrame:
    if not part.space.variables:
        raise ValueError("Clusters made from precomputed distances have no variables, so no centres.")
    space = part.space
    if space.on_globe:
        return pd.DataFrame(as_in_table(space, central_places(part)), cluster_index(part), space.variables)
    means = cluster_means(space.values, part.members, part.k, space.case_weights)
    centres = pd.DataFrame(means, cluster_index(part), space.variables)
    for name, levels in space.levels.items():
        codes = np.nan_to_num(space.values[:, space.variables.index(name)]).astype(np.intp)
        ordinal = space.kinds[name] == "ordinal"
        if all(isinstance(level, Real) and (ordinal or level in (0, 1)) for level in levels):
            numbers = np.array([np.nan, *levels], float)[codes, None]
            centres[name] = cluster_means(numbers, part.members, part.k, space.case_weights)[:, 0]
        elif not ordinal:
            centres[name] = pd.Categorical.from_codes(_commonest(part, codes) - 1, pd.Index(levels))
    return centres


def _commonest(part: Clusters, codes: Ints) -> Ints:
    """Each cluster's most frequent code, the lowest on a tie; 0, for empty, only if it has no other."""
    size = codes.max() + 1
    weights = 1 if part.space.case_weights is None else part.space.case_weights
    counts = np.bincount(part.members * size + codes, weights * (codes > 0), (part.k + 1) * size)
    return counts.reshape(-1, size)[1:].argmax(axis=1)
