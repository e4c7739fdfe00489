"""Centres and scatter matrices of many partitions of the same points."""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.validity.squares import group_means

# With each variable's total scatter as its unit, a direction that has less than this has none.
NO_SCATTER = 1e-12


def _gram(matrix: Floats) -> Floats:
    """The smaller of the two products, which share their norm and their non-zero eigenvalues."""
    return matrix.T @ matrix if matrix.shape[1] <= len(matrix) else matrix @ matrix.T


class Cloud:
    """The points, summarised by the parts that no partition divides, so each k costs parts, not rows."""

    def __init__(self, points: Floats, parts: Ints, uncentred: bool) -> None:
        mean = points.mean(axis=0)
        self.points = points - mean
        # NbClust takes the total scatter about zero, not about the mean.
        self.offset = mean * uncentred
        self.parts = parts
        self.sizes = np.bincount(parts)
        self.means = group_means(self.points, parts)
        self.residuals = self.points - self.means[parts]
        self.variances = group_means(self.residuals**2, parts)
        self.totals = np.einsum("ij,ij->j", self.points, self.points)

    @cached_property
    def within(self) -> Floats:
        return self.residuals.T @ self.residuals

    @cached_property
    def total(self) -> Floats:
        return self.points.T @ self.points + len(self.points) * np.outer(self.offset, self.offset)

    @cached_property
    def spectrum(self) -> Floats:
        """The eigenvalues of `total`, largest first, with rounding errors set to zero."""
        points = self.points + self.offset if self.offset.any() else self.points
        values = np.linalg.eigvalsh(_gram(points))[::-1]
        values[values < values[0] * 1e-14] = 0
        return np.pad(values, (0, points.shape[1] - len(values)))


class Scatter:
    """One partition. `by_variable` holds each cluster's sum of squares on each variable."""

    def __init__(self, cloud: Cloud, labels: Ints) -> None:
        self.cloud, self.labels = cloud, labels
        self.sizes = np.bincount(labels)
        owner = np.empty(len(cloud.sizes), np.intp)
        owner[cloud.parts] = labels
        weights = np.zeros((len(self.sizes), len(owner)))
        weights[owner, np.arange(len(owner))] = cloud.sizes
        self.centres = weights @ cloud.means / self.sizes[:, None]
        self._offsets = cloud.means - self.centres[owner]
        self.by_variable = weights @ (cloud.variances + self._offsets**2)
        self.squares = self.by_variable.sum(axis=1)

    @cached_property
    def within(self) -> Floats:
        """W, as a sum of squares and never as T - B, which would cancel for tight clusters."""
        return self.cloud.within + (self._offsets.T * self.cloud.sizes) @ self._offsets

    @cached_property
    def is_singular(self) -> bool:
        totals = self.cloud.totals
        if len(totals) > len(self.labels) - len(self.sizes) or not totals.all():
            return True
        scale = np.sqrt(totals)
        return bool(np.linalg.eigvalsh(self.within / np.outer(scale, scale))[0] < NO_SCATTER)

    def column_variances(self) -> np.float64:
        """The summed sample variances of W's columns. A wide table's W is never formed."""
        if len(self.cloud.totals) < len(self.labels):
            return self.within.var(axis=0, ddof=1).sum()
        deviations = self.cloud.points - self.centres[self.labels]
        column_sums, p = deviations.sum(axis=1) @ deviations, deviations.shape[1]
        return (np.square(_gram(deviations)).sum() - column_sums @ column_sums / p) / (p - 1)

    @cached_property
    def centre_distances(self) -> Floats:
        return cdist(self.centres, self.centres)

    @cached_property
    def mean_radii(self) -> Floats:
        deviations = self.cloud.points - self.centres[self.labels]
        return np.bincount(self.labels, np.sqrt(np.einsum("ij,ij->i", deviations, deviations))) / self.sizes

    @property
    def spreads(self) -> Floats:
        """The length of each cluster's vector of variances."""
        return np.linalg.norm(self.by_variable / self.sizes[:, None], axis=1)

    def neighbours(self, radius: float) -> tuple[Floats, Floats]:
        """At [c, e], the members of cluster c within `radius` of centre e, and of the centres' midpoint."""
        k = len(self.sizes)
        near_centre, near_middle = np.empty((k, k)), np.empty((k, k))
        for cluster in range(k):
            squares = cdist(self.cloud.points[self.labels == cluster], self.centres, "sqeuclidean")
            to_middle = (squares + squares[:, [cluster]]) / 2 - self.centre_distances[cluster] ** 2 / 4
            near_centre[cluster] = (squares < radius**2).sum(axis=0)
            near_middle[cluster] = (to_middle < radius**2).sum(axis=0)
        return near_centre, near_middle
