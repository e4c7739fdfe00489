"""`kmedoids`: k clusters around representative rows, on any measure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, ClassVar, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import NewItems, nearest
from clusterwidgets.analysis.results.family import SEED, Family, K
from clusterwidgets.analysis.results.fitted import FittedPartition, at_most, best_by_silhouette
from clusterwidgets.data.keywords import (
    Keyword,
    Options,
    described,
    explained_by_docstrings,
    spelled_out,
    whole,
)
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import KEPT_ITEMS
from clusterwidgets.engine.partitioning.medoids import find_medoids
from clusterwidgets.engine.partitioning.neighbours import Neighbours

# Cells x medoids that the default number of starts may cover, and its limit.
SEARCH_WORK = 2e7
MOST_STARTS = 10


@dataclass(frozen=True)
class MedoidsModel:
    # Each cluster's medoid, as a position among the clustered rows.
    medoids: Ints
    # The rows that they were chosen from and for, if that was a sample.
    sampled: int = 0


class MedoidsPartition(FittedPartition[MedoidsModel]):
    """What `kmedoids` returns: a Partition with a representative row for each cluster."""

    family = "kmedoids"
    cluster_axes: ClassVar[Mapping[str, int]] = {"medoids": 0}

    def _assign(self, found: NewItems) -> Ints:
        """The cluster of each new row's nearest medoid."""
        order = np.argsort(self.model.medoids)
        numbers = found.spread(found.measured(nearest, self.model.medoids[order]))
        return np.append(order + 1, [-1, -1])[numbers - 1]

    @property
    def medoid_rows(self) -> Ints:
        """The input position of each cluster's medoid."""
        return self.space.rows[self.model.medoids]

    @property
    def medoids(self) -> pd.DataFrame:
        """Each cluster's medoid in original units, indexed by the cluster and the row's name."""
        space, rows = self.space, self.medoid_rows
        index = pd.MultiIndex.from_arrays(
            [self._clusters, space.names[rows].to_flat_index()], names=["cluster", "medoid"]
        )
        if space.of_columns:
            return pd.DataFrame(space.values[self.model.medoids], index, space.variables)
        return space.table[space.variables].iloc[rows].set_axis(index)

    @cached_property
    def _to_medoids(self) -> Floats:
        return self.space.distances.block(self.model.medoids, slice(None))

    @property
    def _distances(self) -> Floats:
        return self._to_medoids[self.members - 1, np.arange(self.space.n)]

    @property
    def distances(self) -> pd.Series:
        """Each input row's distance to its medoid."""
        return pd.Series(self.space.on_input(self._distances, np.nan), self.space.index, name="distance")

    @property
    def cost(self) -> float:
        """What the method minimises: the sum of those distances, with any case weights."""
        weights = self.space.case_weights
        return float((self._distances * (1 if weights is None else weights)).sum())

    def tables(self) -> dict[str, pd.DataFrame]:
        spread = pd.Series(self._distances).groupby(self.members).agg(["size", "mean", "max"])
        spread = spread.set_axis(["rows", "mean distance", "greatest distance"], axis=1)
        between = pd.DataFrame(self._to_medoids[:, self.model.medoids], self._clusters, self._clusters)
        return {
            "Medoids": self.medoids,
            "Distances to the medoid": spread.rename(self.names).rename_axis("cluster"),
            "Distances between medoids": between,
        }

    def describe_method(self) -> str:
        return f"k-medoids, {self.space.describe_measure()}"

    @property
    def notes(self) -> list[str]:
        sampled = (
            f"Medoids were found in a sample of {self.model.sampled:,} rows. A larger one may do better."
        )
        return [*super().notes, *([sampled] if self.model.sampled else [])]


@explained_by_docstrings
class MedoidsOptions(TableOptions, total=False):
    restarts: Annotated[int | None, Keyword("Starts", whole())]
    """The first is PAM's own and the rest are random. Default: up to 10, fewer for a large table, and 1 under
    R's convention."""
    sample: Annotated[int | None, Keyword("Rows searched", whole(2), KEPT_ITEMS)]
    """The most rows to search among; the rest join their nearest medoid."""
    seed: Annotated[int | None, SEED]


@spelled_out()
def kmedoids(data: Any, k: int | None = None, **options: Unpack[MedoidsOptions]) -> MedoidsPartition:
    """Choose k rows, the medoids, with the least sum of distances from each row to its nearest (PAM).

    Parameters:
        data: The table, or a square matrix with `metric="precomputed"`. It is never changed.
        k: The number of clusters. Default: the best silhouette in 2..10.
        **options: How to search, and how to prepare and measure the table.

    Returns:
        The clusters, with their medoids.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.kmedoids(cw.datasets.usarrests(), 2).medoids.index.tolist()
        [(1, 'Nebraska'), (2, 'New Mexico')]
    """
    return KMEDOIDS(data, {"k": k, **options})


def _fit(space: Space, keywords: Options) -> MedoidsPartition:
    seed, size = keywords["seed"], keywords["sample"]
    weights = np.ones(space.n) if space.case_weights is None else space.case_weights
    counting = np.flatnonzero(weights)
    rows = np.sort(np.random.default_rng(seed).permutation(counting)[:size])
    key = "neighbours" if len(rows) == space.n else ("medoid sample", size, seed)
    matrix = space.remembered(key, lambda: Neighbours(space.distances.take(rows))).matrix()

    def fit(k: int, exactly: bool = True) -> MedoidsPartition:
        k = at_most("k", k, len(rows), "row")
        usual = (
            1 if space.convention == "r" else int(np.clip(SEARCH_WORK / (matrix.size * k), 1, MOST_STARTS))
        )
        starts = keywords.get("restarts", usual)
        medoids = np.sort(rows[find_medoids(matrix, weights[rows], k, starts, seed)])
        if exactly:
            at_most("k", k, len(medoids), "different row")
        members = nearest(space.distances.block(medoids, slice(None)).T)
        members[medoids] = np.arange(1, len(medoids) + 1)
        model = MedoidsModel(medoids, len(rows) if len(rows) < len(counting) else 0)
        return MedoidsPartition(space, members, model, {**keywords, "k": len(medoids)}).in_usual_order()

    return (
        fit(keywords["k"])
        if "k" in keywords
        else best_by_silhouette(space, partial(fit, exactly=False), len(rows))
    )


KMEDOIDS = Family(
    "kmedoids",
    "k-medoids",
    "Around centres",
    "kmedoids",
    _fit,
    K | described(MedoidsOptions),
    ("k-medoids", "pam"),
)
