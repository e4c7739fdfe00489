"""Two partitions of the same rows, compared."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import are_own_labels
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.cluster_names import titles
from clusterwidgets.data.messages import counted
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.validity.agreement import adjusted_rand, cross_table, fowlkes_mallows, jaccards


@dataclass(frozen=True)
class Labelling:
    """A group for each input row: 0 is noise, and -1 is none. `names` starts with noise's."""

    codes: Ints
    names: pd.Index
    # None for labels that are matched by position.
    index: pd.Index | None
    description: str

    @classmethod
    def of(cls, source: Any) -> "Labelling":
        if isinstance(source, Partition):
            codes = source.space.on_input(source.members, -1)
            return cls(codes, titles(source).rename(None), source.space.index, source.describe_method())
        if np.ndim(source) != 1:
            raise ValueError(
                f"compare takes trees, partitions or one label a row, not a {type(source).__name__} here. "
                "Cluster a table first, or pass one column of it."
            )
        groups = pd.Categorical(source).remove_unused_categories()
        codes = np.where(groups.codes < 0, -1, groups.codes.astype(np.intp) + 1)
        if are_own_labels(source) and groups.categories[:1].tolist() == [0]:
            codes, groups = np.maximum(codes - 1, -1), groups.remove_categories([0])
        index, name = (source.index, source.name) if isinstance(source, pd.Series) else (None, None)
        return cls(codes, pd.Index([0, *groups.categories]), index, "labels" if name is None else str(name))


def shared_rows(first: pd.Index | int, second: pd.Index | int) -> tuple[Ints, Ints]:
    """The input positions of the rows that two tables share. A number is that many rows with no index."""
    if isinstance(first, int) or isinstance(second, int) or first.equals(second):
        one, other = (rows if isinstance(rows, int) else len(rows) for rows in (first, second))
        if one != other:
            raise ValueError(f"One side has {one:,} rows and the other {other:,}. Give a label for each row.")
        return np.arange(one), np.arange(one)
    if first.is_unique and second.is_unique and ((found := second.get_indexer(first)) >= 0).any():
        return np.flatnonzero(found >= 0), found[found >= 0]
    # An array's rows have only their order.
    counts = [index.equals(pd.RangeIndex(len(index))) for index in (first, second)]
    if any(counts) and len(first) == len(second):
        return shared_rows(len(first), len(second))
    raise ValueError(
        "The two sides' rows cannot be matched: their indexes differ, and repeat or share no name. "
        "Cluster the same table, or give both a unique index."
    )


def shared_items(first: Space, second: Space) -> tuple[Ints, Ints]:
    """The positions, among each space's clustered items, of those that both cluster."""
    own, other = (
        space.on_input(np.arange(space.n), -1)[rows]
        for space, rows in zip((first, second), shared_rows(first.index, second.index), strict=True)
    )
    both = (own >= 0) & (other >= 0)
    _require_two(both)
    return own[both], other[both]


def _require_two(both: np.ndarray) -> None:
    if both.sum() < 2:
        raise ValueError("The two sides have fewer than 2 clustered rows in common. Cluster the same table.")


def describe_unshared(shared: int, *counts: int) -> list[str]:
    alone = sum(counts) - len(counts) * shared
    return [f"{counted(alone, 'row')} on one side only left out; {shared:,} compared."] if alone else []


class PartitionComparison:
    """The result of `compare` for two partitions. Noise has its line in `table`, but is outside the indices.

    Attributes:
        first, second: What was compared.
        adjusted_rand: 1 for the same clusters, and about 0 for unrelated ones.
        fowlkes_mallows: The geometric mean of the shares of each side's pairs that the other keeps together.
        fowlkes_mallows_expected, fowlkes_mallows_variance: Its mean and variance for unrelated clusters.
    """

    def __init__(self, first: Any, second: Any) -> None:
        self.first, self.second = first, second
        own, other = self._sides = Labelling.of(first), Labelling.of(second)
        rows, other_rows = shared_rows(*(len(s.codes) if s.index is None else s.index for s in self._sides))
        both = (own.codes[rows] >= 0) & (other.codes[other_rows] >= 0)
        _require_two(both)
        # The compared rows' input positions on the first side, and their code on each.
        self.positions = rows[both]
        self.codes = own.codes[self.positions], other.codes[other_rows[both]]
        self._counts = cross_table(*self.codes)
        clustered = self._counts[1:, 1:]
        self.adjusted_rand = adjusted_rand(clustered) if clustered.sum() > 1 else np.nan
        self.fowlkes_mallows, self.fowlkes_mallows_expected, self.fowlkes_mallows_variance = fowlkes_mallows(
            clustered
        )
        self.partners = _partners(self._counts)

    @property
    def table(self) -> pd.DataFrame:
        """The number of rows in each pair of clusters: the first's down, the second's across."""
        down, across = (np.flatnonzero(self._counts.any(axis=axis)) for axis in (1, 0))
        index, columns = self._sides[0].names[down], self._sides[1].names[across]
        counts = self._counts[np.ix_(down, across)].astype(int)
        return pd.DataFrame(counts, index.rename("first"), columns.rename("second"))

    @property
    def matches(self) -> pd.DataFrame:
        """Each of the first's clusters with its `partner`, their `shared` rows and `jaccard`.

        Clusters are paired one to one so that most rows stay; any left over have no line.
        """
        own = np.flatnonzero(self.partners > 0)
        cells = own, self.partners[own]
        columns = {
            "partner": self._sides[1].names[cells[1]],
            "shared": self._counts[cells].astype(int),
            "jaccard": jaccards(self._counts)[cells],
        }
        return pd.DataFrame(columns, self._sides[0].names[own].rename("first"))

    @property
    def _moves(self) -> np.ndarray:
        return self.partners[self.codes[0]] != self.codes[1]

    @property
    def moved_positions(self) -> Ints:
        """The input positions of the `moved` rows, as an explorer's `selection` takes them."""
        return self.positions[self._moves]

    @property
    def moved(self) -> pd.DataFrame:
        """The rows that are not in their cluster's partner, with their cluster on each side."""
        (own, other), moves, positions = self._sides, self._moves, self.moved_positions
        columns = {"first": own.names[self.codes[0][moves]], "second": other.names[self.codes[1][moves]]}
        return pd.DataFrame(columns, positions if own.index is None else own.index[positions])

    @property
    def notes(self) -> list[str]:
        notes = describe_unshared(
            len(self.positions), *(int((side.codes >= 0).sum()) for side in self._sides)
        )
        if noise := int(self._counts.sum() - self._counts[1:, 1:].sum()):
            notes.append(f"{counted(noise, 'row')} of noise left out of the indices.")
        return notes

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"First: {self._sides[0].description}",
                f"Second: {self._sides[1].description}",
                f"Adjusted Rand {self.adjusted_rand:.3f}, Fowlkes-Mallows {self.fowlkes_mallows:.3f}; "
                f"{len(self.moved_positions):,} of {len(self.positions):,} rows moved",
                self.table.to_string(max_rows=30, max_cols=20),
                *self.notes,
            ]
        )


def _partners(counts: Floats) -> Ints:
    """For each code of the first side, its partner on the second, or -1. Noise pairs with noise."""
    from scipy.optimize import linear_sum_assignment

    own, other = linear_sum_assignment(counts[1:, 1:], maximize=True)
    partners = np.full(len(counts), -1)
    partners[own + 1] = np.where(counts[own + 1, other + 1] > 0, other + 1, -1)
    partners[0] = 0
    return partners
