"""A tree's own merge heights as distances, worked out on demand."""

from functools import partial

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.metric import Metric
from clusterwidgets.engine.measures.source import PointDistances


def merge_heights(places: Floats, merges: Floats, heights: Floats) -> PointDistances:
    """From each leaf's place in leaf order, and the number and height of its merge with the next."""
    order, by_merge = np.argsort(places), np.argsort(merges)
    kernel = partial(_between, np.argsort(by_merge)[order], np.append(heights[by_merge], 0))
    return PointDistances(np.argsort(order)[:, None].astype(float), Metric(kernel))


def _between(joins: Ints, heights: Floats, first: Floats, second: Floats) -> Floats:
    """Two leaves join at the latest merge between them. A leaf joins itself at -1, which is height 0."""
    places, ranks = np.unique(np.append(first, second).astype(np.intp), return_inverse=True)
    gaps = np.maximum.reduceat(joins, places)[:-1]
    result, latest = np.empty((len(first), len(second))), np.empty(len(places), np.intp)
    for row, rank in enumerate(ranks[: len(first)]):
        latest[:rank][::-1], latest[rank] = np.maximum.accumulate(gaps[:rank][::-1]), -1
        latest[rank + 1 :] = np.maximum.accumulate(gaps[rank:])
        result[row] = heights[latest[ranks[len(first) :]]]
    return result
