"""How far each clustered row lies from the middle of its own cluster."""

import numpy as np

from clusterwidgets.analysis.methods.kmeans.result import KMeansPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.sums import group_sums, summing_blocks
from clusterwidgets.engine.runtime.progress import task


def centre_distances(partition: Partition) -> Floats:
    """In the result's own measure, to the cluster's mean or k-medoids' medoid; NaN for noise.

    Where the measure has no means, the medoid stands in: the member with the least summed distance.
    """
    space, members = partition.space, partition.members
    if isinstance(partition, KMeansPartition):
        return np.where(members > 0, partition.distances.to_numpy()[space.rows], np.nan)
    result = np.full(space.n, np.nan)
    groups = np.split(np.argsort(members, kind="stable"), np.cumsum(np.bincount(members))[:-1])
    # Under absolute correlation, opposite profiles share a cluster and cancel in its mean.
    cancels = space.proximity.absolute and space.proximity.ceiling
    has_means = space.coordinates is not None and not cancels and partition.family != "kmedoids"
    with task("Distances to centres", space.n) as advance:
        for rows in filter(len, groups[1:]):
            result[rows] = (_to_mean if has_means and space.measuring else _to_medoid)(partition, rows)
            advance(len(rows))
    return result


def _to_mean(partition: Partition, rows: Ints) -> Floats:
    measuring, weights = partition.space.measuring, partition.space.case_weights
    assert measuring is not None
    items, metric = measuring.items[rows], measuring.metric(gaps=False)
    weights = weights[rows] if weights is not None and weights[rows].any() else None
    mean = measuring.centres(items, np.ones(len(rows), np.intp), 1, weights)
    return metric.kernel(metric.pack(metric.embed(items)), metric.pack(metric.embed(mean)))[:, 0]


def _to_medoid(partition: Partition, rows: Ints) -> Floats:
    among, everyone = partition.space.distances.take(rows), np.arange(len(rows))
    whole = np.zeros(1, np.intp)
    sums = [group_sums(among, everyone[part], whole) for part in summing_blocks(among, len(rows), whole)]
    return among.block(everyone[[np.concatenate(sums).argmin()]], slice(None))[0]
