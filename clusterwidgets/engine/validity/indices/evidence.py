"""What the indices share: the partitions for a range of k, and sums worked out once for them all."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import TIE_TOLERANCE
from clusterwidgets.engine.linkage.condensed import condensed
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.validity.indices.pairs import Pairs, sum_pairs
from clusterwidgets.engine.validity.indices.ranks import concordances
from clusterwidgets.engine.validity.indices.scatter import Cloud, Scatter

Found = TypeVar("Found")

# Beyond these many rows, distances are summed or sorted, or the gap's references drawn, for a sample.
MOST_ROWS = {"sums": 20_000, "ranks": 5_000, "references": 5_000}


class Abstain(Exception):
    """An index has no value, or no choice. The message says why."""


def sample_of(n: int, most: int, seed: int) -> Ints:
    """All positions if there are few enough, else a sorted sample."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(seed).choice(n, most, replace=False))


class Evidence:
    """`labels[k]` numbers the rows 0..k-1, for each k in `ks` that was reached and for their neighbours.

    `gaps` gives the gap statistic and its standard error by k; only the caller can cluster again.
    """

    def __init__(
        self,
        labels: dict[int, Ints],
        ks: range,
        distances: Distances,
        points: Floats | None,
        gaps: Callable[[], dict[int, tuple[float, float]]],
        as_nbclust: bool = False,
        seed: int = 0,
    ) -> None:
        self.labels, self.ks, self.as_nbclust = labels, ks, as_nbclust
        self.n = distances.n
        self._distances, self._points, self._find_gaps, self._seed = distances, points, gaps, seed
        self._scatters: dict[int, Scatter] = {}

    @cached_property
    def cloud(self) -> Cloud:
        if self._points is None:
            raise Abstain("it needs complete numeric variables, not only distances")
        return Cloud(self._points, _common_parts(self.labels), self.as_nbclust)

    @property
    def p(self) -> int:
        return self.cloud.points.shape[1]

    def scatter(self, k: int) -> Scatter:
        if k not in self._scatters:
            self._scatters[k] = Scatter(self.cloud, _at(self.labels, k))
        return self._scatters[k]

    def wss(self, k: int) -> np.float64:
        return self.scatter(k).squares.sum()

    def _sampled(self, most: int) -> tuple[Distances, dict[int, Ints]]:
        rows = sample_of(self.n, most, self._seed)
        if len(rows) == self.n:
            return self._distances, self.labels
        return self._distances.take(rows), {k: labels[rows] for k, labels in self.labels.items()}

    @cached_property
    def _pairs(self) -> dict[int, Pairs]:
        distances, labels = self._sampled(MOST_ROWS["sums"])
        return sum_pairs(distances, labels, _common_parts(labels))

    def pairs(self, k: int) -> Pairs:
        return _at(self._pairs, k)

    @cached_property
    def _sorted(self) -> dict[int, tuple[float, float, float]]:
        distances, labels = self._sampled(MOST_ROWS["ranks"])
        pairs = self._pairs if distances.n == self.n else sum_pairs(distances, labels, _common_parts(labels))
        ordered = condensed(distances)
        ordered.sort()
        return {
            k: (found.within_sum, ordered[: int(found.within)].sum(), ordered[int(found.between) :].sum())
            for k, found in pairs.items()
        }

    def within_and_extremes(self, k: int) -> Floats:
        """The sum of the distances within clusters, and of as many of the smallest and of the largest."""
        return np.array(_at(self._sorted, k))

    @cached_property
    def _concordances(self) -> dict[int, Floats]:
        distances, labels = self._sampled(MOST_ROWS["ranks"])
        # Standardising leaves equal distances a rounding error apart, which NbClust takes for a difference.
        tolerance = 0 if self.as_nbclust else TIE_TOLERANCE
        return concordances(distances, {k: labels[k] for k in self.ks if k in labels}, tolerance)

    def concordance(self, k: int) -> Floats:
        """Comparisons in which the within distance is smaller, larger or equal; and the number of pairs."""
        return _at(self._concordances, k)

    @cached_property
    def _gaps(self) -> dict[int, tuple[float, float]]:
        return self._find_gaps()

    def gap(self, k: int) -> tuple[float, float]:
        _ = self.cloud
        return _at(self._gaps, k)

    @cached_property
    def nested(self) -> bool:
        return all(
            len(np.unique(self.labels[k + 1] * k + coarse)) == k + 1
            for k, coarse in self.labels.items()
            if k + 1 in self.labels
        )


def _at(by_k: dict[int, Found], k: int) -> Found:
    if k not in by_k:
        raise Abstain(f"it needs a partition into {k} clusters, and the method gives none")
    return by_k[k]


def _common_parts(labels: dict[int, Ints]) -> Ints:
    """Rows that are together at every k share a number. A tree has no more such parts than clusters."""
    parts = np.zeros(len(labels[1]), np.intp)
    for k, members in labels.items():
        codes = parts * k + members
        parts = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return parts
