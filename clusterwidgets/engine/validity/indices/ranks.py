"""The distances in order of size, sorted once for every k."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.linkage.condensed import condensed
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.runtime.progress import task


def concordances(distances: Distances, labels: dict[int, Ints], tolerance: float) -> dict[int, Floats]:
    """How often a within distance is below, above and equal to a between one; and the number of pairs."""
    values = condensed(distances)
    order = np.argsort(values)
    values = values[order]
    runs = np.flatnonzero(np.diff(values, prepend=-np.inf) > tolerance * np.abs(values))
    lengths = np.diff(runs, append=len(values))
    first, second = (rows.astype(np.int32)[order] for rows in np.triu_indices(distances.n, 1))
    del values, order

    found = {}
    with task("Comparing distances", len(labels)) as advance:
        for k, members in labels.items():
            small = members.astype(np.min_scalar_type(k))
            within = np.add.reduceat(small[first] == small[second], runs, dtype=np.int64)
            between = lengths - within
            equal = within @ between
            above = within @ np.cumsum(between) - equal
            found[k] = np.array(
                [within.sum() * between.sum() - above - equal, above, equal, len(first)], float
            )
            advance(1)
    return found
