"""Clusters against the categories of another column."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from clusterwidgets.analysis.describing.features import (
    Clusters,
    aligned,
    groups_of,
    shaped_the_clusters,
)
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.binning import commonest, fifths, is_continuous
from clusterwidgets.data.cluster_names import cluster_index
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.messages import quoted
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.describing import contingency
from clusterwidgets.engine.describing.copies import copies_among
from clusterwidgets.engine.describing.moments import ratio
from clusterwidgets.engine.describing.tails import log_chi_square_tail

# Numbers with more distinct values than this are cut into fifths.
MOST_CODES = 12
SPARSE_EXPECTED = 5
SPARSE_SHARE = 0.2


class Crosstab:
    """Clusters by categories, with Pearson's chi-square (not corrected for continuity) and a map.

    `validates` is False if the column had a hand in the clustering; the test is then only descriptive.
    """

    def __init__(self, part: Clusters, by: Any, most: int | None = None) -> None:
        if part.k == 0:
            raise ValueError("Every row is noise, so there is no cluster to set against a column.")
        column, self.validates = _column(part.space, by)
        self.name = "category" if column.name is None else column.name
        self._clusters = cluster_index(part)
        self._groups = groups = groups_of(part)
        binned = is_continuous(column, MOST_CODES)
        codes, categories = fifths(column) if binned else commonest(column, most or len(column))
        table, costs = groups.tally(codes + 1.0, len(categories))
        filled = table.sum(axis=0) > 0
        if not filled.any():
            raise ValueError(f"{quoted(self.name)} is empty in every cluster. Choose another column.")
        # Each clustered row's place among the table's columns; -1 if it has none.
        self.codes = np.append(np.where(filled, filled.cumsum() - 1, -1), -1)[codes]
        self._categories = pd.Index(categories, name=self.name, tupleize_cols=False)[filled]
        self._table = table[:, filled]
        self._cases = groups.as_cases(self._table, costs)
        self.chi_square, self.df, self.cramers_v = contingency.chi_square(self._cases)
        self.p = float(np.exp(log_chi_square_tail(self.chi_square, self.df))[0])

    def _labelled(self, cells: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(cells, self._clusters, self._categories, copy=True)

    @property
    def counts(self) -> pd.DataFrame:
        """Rows, or their summed case weights."""
        return self._labelled(self._table.astype(int) if self._groups.weights is None else self._table)

    @property
    def shares(self) -> pd.DataFrame:
        """Each category's share of each cluster."""
        return self._labelled(ratio(self._table, self._table.sum(axis=1, keepdims=True)))

    @property
    def category_shares(self) -> pd.DataFrame:
        """Each cluster's share of each category."""
        return self._labelled(self._table / self._table.sum(axis=0))

    @property
    def expected(self) -> pd.DataFrame:
        """The counts if clusters and categories were independent."""
        return self._labelled(contingency.expected_counts(self._table))

    @property
    def residuals(self) -> pd.DataFrame:
        """Adjusted residuals. Beyond ±2, a cell holds clearly more or fewer rows than expected."""
        return self._labelled(contingency.adjusted_residuals(self._cases))

    @cached_property
    def _map(self) -> tuple[Floats, Floats, Floats]:
        return contingency.correspondence(self._table)

    @property
    def _dimensions(self) -> pd.Index:
        return pd.RangeIndex(1, len(self._map[2]) + 1, name="dimension")

    @property
    def cluster_coordinates(self) -> pd.DataFrame:
        """The clusters' principal coordinates in a correspondence analysis."""
        return pd.DataFrame(self._map[0], self._clusters, self._dimensions, copy=True)

    @property
    def category_coordinates(self) -> pd.DataFrame:
        """The categories' principal coordinates, for the same map."""
        return pd.DataFrame(self._map[1], self._categories, self._dimensions, copy=True)

    @property
    def inertia(self) -> pd.Series:
        """Each dimension's inertia. They add up to chi-square over the number of cases."""
        return pd.Series(self._map[2], self._dimensions, name="inertia", copy=True)

    def describe_test(self) -> str:
        if not self.df:
            return "Chi-square needs two clusters and two categories."
        return (
            f"Chi-square {self.chi_square:,.1f} on {self.df:,} df, {describe_p(self.p)}; "
            f"Cramér's V {self.cramers_v:.2f}."
        )

    @property
    def notes(self) -> list[str]:
        """What to know before reading the p-value."""
        notes, groups = [], self._groups
        if not self.validates:
            notes.append(
                f"{quoted(self.name)} had a hand in the clustering, so the test is only descriptive."
            )
        expected = contingency.expected_counts(self._cases)
        if self.df and (sparse := np.mean(expected[expected > 0] < SPARSE_EXPECTED)) > SPARSE_SHARE:
            notes.append(f"{sparse:.0%} of the cells expect fewer than {SPARSE_EXPECTED}, so p is rough.")
        if empty := np.count_nonzero((self.codes < 0) & (groups.labels > 0)):
            notes.append(f"Left out for an empty cell: {empty:,}.")
        if groups.weights is not None:
            basis = "counts the weights as" if groups.frequencies else "uses an effective sample of"
            notes.append(f"Weighted; the test {basis} {self._cases.sum():,.0f} cases.")
        return notes

    def __repr__(self) -> str:
        table = self.counts.round(1).to_string(max_rows=40, max_cols=16)
        return "\n".join([table, self.describe_test(), *self.notes])


def describe_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _column(space: Space, by: Any) -> tuple[pd.Series, bool]:
    if isinstance(by, Hashable):
        if not space.variables or space.of_columns:
            raise ValueError(
                f"These clusters have no annotations. Pass one value for each {space.item_noun}."
            )
        require_columns(space.table, [by], "by")
        column = space.roles.typed(space.table[by].iloc[space.rows])
    else:
        table = aligned(space, by, "by")
        if table.shape[1] != 1:
            raise ValueError(f"by has {table.shape[1]} columns. Pass one, or a column's name.")
        name = by.columns[0] if isinstance(by, pd.DataFrame) else getattr(by, "name", None)
        column = table.iloc[:, 0].rename(name)
    if column.name == "cluster" or column.name in shaped_the_clusters(space):
        return column, False
    numbers = column.to_numpy(float, na_value=np.nan) if is_numeric_dtype(column) else np.zeros(space.n)
    return column, not copies_among(numbers[:, None], space.values, [column.nunique() <= MOST_CODES])[0]
