"""The kind of result that the methods without a tree have in common."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from clusterwidgets.analysis.inputs.choices import giving_way
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.family import FAMILIES, Family
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import counted
from clusterwidgets.data.refusals import (
    Refusal,
    lapsing,
)
from clusterwidgets.engine.arrays import Floats, Ints, sampled_rows
from clusterwidgets.engine.partitioning.starts import distinct_rows
from clusterwidgets.engine.validity.silhouette import silhouettes

Model = TypeVar("Model")

# Left to itself, k is the best of 2 up to this many, by the silhouette of at most this many rows.
MOST_TRIED_CLUSTERS = 10
SCORED_ROWS = 2000

# These keywords count rows, so in a resample they shrink with the table.
ROW_COUNTS = ("min_cluster_size", "min_samples")


class FittedPartition(Partition, Generic[Model]):
    """The result of a `Family`. All its fitted state is `model`: a frozen dataclass of plain values."""

    _internal = "entry again cluster_axes uses_case_weights chooses_k_by by_size in_usual_order"

    # The fields of the model that have an entry for each cluster, and along which axis.
    cluster_axes: ClassVar[Mapping[str, int]] = {}
    uses_case_weights: ClassVar[bool] = True

    def __init__(self, space: Space, members: Ints, model: Model, keywords: Mapping[str, Any]) -> None:
        super().__init__(space, members)
        self.model = model
        # The method's own.
        self._keywords = dict(keywords)

    @property
    def options(self) -> dict[str, Any]:
        return {**self._table_options, **self._keywords}

    @property
    def entry(self) -> Family:
        return FAMILIES[str(self.family)]

    @property
    def takes_k(self) -> bool:
        return "k" in self.entry.keywords

    @property
    def chooses_k_by(self) -> str | None:
        """The criterion by which the method finds its own k, unless it is given one."""
        return None

    def refit(self, space: Space | None = None, k: int | None = None) -> Partition:
        if k is not None and not self.takes_k:
            raise Refusal(f"{self.entry.label} finds its own number of clusters, so k cannot be set.")
        return self.again(space, **({} if k is None else {"k": k}))

    def again(self, space: Space | None = None, **change: Any) -> Self:
        """The method's own keywords with this change, in this space or on other rows."""
        space = self.space if space is None else space
        kept = self._keywords if space is self.space else {**self._keywords, **self._on_other_rows()}
        kept = {
            name: value for name, value in kept.items() if name in self.entry.keywords and name not in change
        }
        for name in kept.keys() & ROW_COUNTS if space.n != self.space.n else ():
            kept[name] = max(round(kept[name] * space.n / self.space.n), min(kept[name], 2))
        result = giving_way(partial(self.entry.run, space), kept | change, change)
        if space is self.space:
            result._table_options = self._table_options
        return result

    def _on_other_rows(self) -> dict[str, Any]:
        """What must change in the keywords, for the method to do on other rows what it did on these."""
        return {}

    def _renumbered(self, members: Ints, order: Ints) -> Self:
        return type(self)(self.space, members, self._model_in_order(order), self._keywords)

    def _model_in_order(self, order: Ints) -> Model:
        """The model once the cluster at position `order[i]` has moved to position i."""
        model: Any = self.model
        axes = self.cluster_axes.items()
        return replace(model, **{name: getattr(model, name).take(order, axis) for name, axis in axes})

    def by_size(self) -> Self:
        """Numbered from the largest cluster down; on a tie, by the earlier row."""
        return self.reordered(np.lexsort((self._first_rows(), -self.counts[self._clusters].to_numpy())))

    def in_usual_order(self) -> Self:
        """Numbered by size or, under a convention, in the order of the clusters' first rows."""
        return self.reordered(np.argsort(self._first_rows())) if self.space.convention else self.by_size()

    def _first_rows(self) -> Ints:
        firsts = np.full(self.k + 1, len(self.members))
        np.minimum.at(firsts, self.members, np.arange(len(self.members)))
        return firsts[1:]

    @property
    def notes(self) -> list[str]:
        notes = self.space.describe_left_out()
        if self.space.case_weights is not None and not self.uses_case_weights:
            notes.append("This method finds its clusters without the case weights.")
        return notes


def at_most(name: str, value: int, most: int, what: str) -> int:
    """A number that the table limits. As an older choice, it is lowered until the table allows it again."""
    if value > most:
        limit = f"the table has only {counted(most, what)}"
        raise lapsing(name, f"must be a whole number from 1 to {most}, not {value}: {limit}.", most)
    return value


def require_distinct(points: Floats, k: int) -> int:
    """k, if there are that many different rows."""
    return at_most("k", k, len(distinct_rows(points, min(k, len(points)))), "different row")


def best_by_silhouette(space: Space, fit: Callable[[int], Any], most: int) -> Any:
    """Of the fits for k = 2..10, the one with the widest mean silhouette."""
    rows = sampled_rows(space.n, SCORED_ROWS)
    distances = space.distances.take(rows)

    def score(partition: Partition) -> float:
        widths = silhouettes(distances, np.unique(partition.members[rows], return_inverse=True)[1] + 1)
        return -np.inf if np.isnan(widths).all() else float(np.nanmean(widths))

    last = max(min(MOST_TRIED_CLUSTERS, most, space.n - 1), min(2, most))
    return max(map(fit, range(min(2, last), last + 1)), key=score)
