"""Sums and extremes of the distances within and between clusters, for many partitions in one pass."""

from dataclasses import dataclass

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.runtime.threads import run_blocks
from clusterwidgets.engine.validity.silhouette import mean_distances, widths


@dataclass(frozen=True)
class Pairs:
    """One partition. Sums run over ordered pairs, so each distance is in them twice."""

    sizes: Ints
    # Cluster by cluster.
    sums: Floats
    # Each row's summed distances, and summed squares, to all rows.
    row_sums: Floats
    row_squares: Floats
    silhouette: float
    closest_within: float
    farthest_within: float
    closest_between: float

    @property
    def total(self) -> np.float64:
        n = np.float64(self.sizes.sum())
        return n * (n - 1) / 2

    @property
    def within(self) -> np.float64:
        return (self.sizes * (self.sizes - 1.0)).sum() / 2

    @property
    def between(self) -> np.float64:
        return self.total - self.within

    @property
    def within_sum(self) -> np.float64:
        return np.trace(self.sums) / 2

    @property
    def mean_within(self) -> np.float64:
        return self.within_sum / self.within

    @property
    def mean_between(self) -> np.float64:
        return np.triu(self.sums, 1).sum() / self.between

    @property
    def spread(self) -> np.float64:
        """The distances' sum of squares about their mean."""
        return self.row_squares.sum() / 2 - (self.row_sums.sum() / 2) ** 2 / self.total


def sum_pairs(distances: Distances, labels: dict[int, Ints], parts: Ints) -> dict[int, Pairs]:
    """`parts` numbers the groups of rows that no partition divides: a block is first reduced to those."""
    n, order = distances.n, np.argsort(parts, kind="stable")
    ordered, starts = distances.take(order), np.flatnonzero(np.diff(parts[order], prepend=-1))
    members = np.stack(list(labels.values()))[:, order]
    # All the clusters of all the partitions side by side, so that one product sums them.
    firsts = np.cumsum([0, *labels])
    owners = members[:, starts]
    belongs = np.zeros((len(starts), firsts[-1]))
    belongs[np.arange(len(starts)), owners + firsts[:-1, None]] = 1
    sums, squares, extremes = np.empty((n, firsts[-1])), np.empty(n), np.empty((len(labels), 3, n))

    def reduce_block(rows: slice) -> None:
        block = ordered.block(rows, slice(None))
        sums[rows] = np.add.reduceat(block, starts, axis=1) @ belongs
        squares[rows] = np.einsum("ij,ij->i", block, block)
        largest = np.maximum.reduceat(block, starts, axis=1)
        np.fill_diagonal(block[:, rows], np.inf)
        least = np.minimum.reduceat(block, starts, axis=1)
        for own, owner, found in zip(members[:, rows], owners, extremes, strict=True):
            same = own[:, None] == owner
            found[0, rows] = np.where(same, least, np.inf).min(axis=1)
            found[1, rows] = (largest * same).max(axis=1)
            found[2, rows] = np.where(same, np.inf, least).min(axis=1)

    run_blocks(reduce_block, ordered.row_blocks(), "Distances within and between clusters")
    return {
        k: _pairs_of(members[place], sums[:, firsts[place] : firsts[place + 1]], squares, extremes[place])
        for place, k in enumerate(labels)
    }


def _pairs_of(members: Ints, sums: Floats, squares: Floats, extremes: Floats) -> Pairs:
    k = sums.shape[1]
    sizes = np.bincount(members, minlength=k)
    own, means = mean_distances(sums, sizes, members)
    silhouette = widths(own, means.min(axis=1)).mean() if np.count_nonzero(sizes) > 1 else np.nan
    by_cluster = np.stack([np.bincount(members, column, k) for column in sums.T]).astype(float)
    closest, farthest, apart = extremes[0].min(), extremes[1].max(), extremes[2].min()
    return Pairs(sizes, by_cluster, sums.sum(axis=1), squares, silhouette, closest, farthest, apart)
