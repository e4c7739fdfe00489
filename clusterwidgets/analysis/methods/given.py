"""`from_labels`: clusters that were made elsewhere."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.keywords import TABLE, TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.borrowed import Borrowed, last_step, with_values
from clusterwidgets.analysis.results.assignment import NewItems, are_own_labels
from clusterwidgets.analysis.results.family import Family, K
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.exclusion import excluded_mask
from clusterwidgets.data.frames import as_frame, in_row_order, require_columns
from clusterwidgets.data.keywords import Options, checked, spelled_out
from clusterwidgets.data.messages import quoted
from clusterwidgets.data.new_rows import with_columns
from clusterwidgets.data.refusals import Conflict, Refusal
from clusterwidgets.data.roles import roles_of
from clusterwidgets.engine.arrays import Ints

NAME = "labels"


@dataclass(frozen=True)
class GivenModel:
    # Each input row's cluster, 0 for noise or none; and the name of cluster 1, 2, ..., which may be empty.
    labels: Ints
    names: list[str]
    # The kind of estimator that gave them, or the column that holds them.
    estimator: str | None = None
    column: Hashable = None


@dataclass(frozen=True)
class Origin:
    """What was given, to which every detour comes back."""

    model: GivenModel
    borrowed: Borrowed | None = None


class GivenPartition(FittedPartition[GivenModel]):
    """What `from_labels` returns: a Partition that can be fitted again only through its estimator."""

    _internal = "describe_source"

    family = NAME
    uses_case_weights = True

    def __init__(self, space: Space, members: Ints, model: GivenModel, keywords: Mapping[str, Any]) -> None:
        super().__init__(space, members, model, keywords)
        # No file holds an estimator. Where k was changed, this is the clone that was fitted for it.
        self._origin, self._borrowed = Origin(model), None

    @property
    def entry(self) -> Family:
        return _family(self._origin)

    @property
    def takes_k(self) -> bool:
        return _takes_k(self._origin)

    @property
    def labels_noise(self) -> bool:
        return self.noise > 0

    def refit(self, space: Space | None = None, k: int | None = None) -> Partition:
        """A clone of the estimator, fitted anew. Bare labels cannot be."""
        borrowed = self._origin.borrowed
        if not (borrowed and borrowed.can_refit) or (k is not None and not self.takes_k):
            raise Refusal(_why_not(self._origin))
        k = self._keywords.get("k") if k is None else k
        if space is None or space is self.space:
            return self.again(k=k)
        return _refitted(self._origin, self.space, space, k)

    def _renumbered(self, members: Ints, order: Ints) -> Self:
        renumbered = super()._renumbered(members, order)
        renumbered._origin, renumbered._borrowed = self._origin, self._borrowed
        return renumbered

    @property
    def _predicting(self) -> Borrowed | None:
        given = self._origin.borrowed
        return (
            self._borrowed
            if given and hasattr(given.estimator, "predict") and given.takes_this_table
            else None
        )

    def _assign(self, found: NewItems) -> Ints:
        if not (borrowed := self._predicting) or found.values is None:
            return super()._assign(found)
        values, frame = found.values[found.usable], with_columns(found.frame, borrowed.columns or [])
        table = with_values(frame[found.usable], self.space, values, np.ones(values.shape, bool))
        numbers = {-1: 0} | dict(
            zip(borrowed.labels[self.space.rows].tolist(), self.members.tolist(), strict=True)
        )
        codes, distinct = pd.factorize(borrowed.predicted(table))
        return found.spread(np.array([*(numbers.get(label, -1) for label in distinct), -1])[codes])

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"Cluster sizes": self.sizes.to_frame().assign(share=self.sizes / self.sizes.sum())}
        if self.variables:
            tables["Centres"] = self.centers
        if self._borrowed:
            settings = last_step(self._borrowed.estimator).get_params(deep=False)
            tables[f"Settings of {self._borrowed.kind}"] = (
                pd.Series(settings, name="value").map(str).to_frame()
            )
        return tables

    def describe_method(self) -> str:
        source = self.describe_source()
        return f"{source[0].upper()}{source[1:]}, measured by {self.space.describe_measure()}"

    def describe_source(self) -> str:
        if self.model.estimator:
            return f"the labels of {self.model.estimator}"
        return "given labels" if self.model.column is None else f"the labels in {quoted(self.model.column)}"

    @property
    def notes(self) -> list[str]:
        if self.model.estimator and not self._origin.borrowed:
            return [*super().notes, "A file holds no estimator, so new rows go to the nearest cluster."]
        return super().notes


def _takes_k(origin: Origin) -> bool:
    return bool(origin.borrowed and origin.borrowed.k_parameter and origin.borrowed.can_refit)


def _why_not(origin: Origin) -> str:
    kind, borrowed = origin.model.estimator, origin.borrowed
    if kind is None:
        return "These clusters came as bare labels, with no method that could be run again."
    if borrowed is None:
        return f"These clusters came from {kind}, which a file does not hold, so it cannot be run again."
    if borrowed.can_refit:
        return f"{kind} finds its own number of clusters, so k cannot be set."
    return (
        f"{kind} does not find these clusters in this table as it stands, so it cannot be run again. If the "
        "table was scaled or encoded first, make those steps and the estimator one pipeline."
    )


def _family(origin: Origin) -> Family:
    label = origin.model.estimator or "Given clusters"
    return Family(NAME, label, "", "from_labels", partial(_fit, origin), K, refuses=("of",))


def _fit(origin: Origin, space: Space, keywords: Options) -> GivenPartition:
    if len(origin.model.labels) != len(space.index):
        raise Refusal("These clusters belong to the rows that they came with, and this table has others.")
    given = _partition(origin, space, origin.model, origin.borrowed, {})
    if (k := keywords.get("k")) in (None, given.k):
        return given
    if not _takes_k(origin):
        raise Conflict(_why_not(origin), k=None)
    return _refitted(origin, space, space, k)


def _refitted(origin: Origin, original: Space, space: Space, k: int | None) -> GivenPartition:
    assert origin.borrowed is not None
    borrowed = origin.borrowed.refitted(original, space, k)
    labels, names = _numbered(pd.Series(borrowed.labels))
    model = replace(origin.model, labels=labels, names=[""] * len(names))
    return _partition(origin, space, model, borrowed, {} if k is None else {"k": k})


def _partition(
    origin: Origin, space: Space, model: GivenModel, borrowed: Any, keywords: Mapping[str, Any]
) -> GivenPartition:
    """A cluster whose rows are all left out leaves no gap in the numbers."""
    present, members = np.unique(np.append(0, model.labels[space.rows]), return_inverse=True)
    partition = GivenPartition(space, members[1:], model, keywords)
    partition._origin, partition._borrowed = origin, borrowed
    return partition.with_names({new: model.names[old - 1] for new, old in enumerate(present[1:], 1)})


def _numbered(labels: pd.Series) -> tuple[Ints, list[str]]:
    """From 1 in the labels' own order, with 0 for noise and -1 for none; and their names."""
    try:
        groups = pd.Categorical(labels).remove_unused_categories()
        groups = groups.remove_categories([each for each in groups.categories if not str(each).strip()])
    except TypeError:
        raise ValueError("labels must be numbers or text, one a row.") from None
    levels = [int(each) if isinstance(each, float) and each % 1 == 0 else each for each in groups.categories]
    if any(isinstance(level, float) for level in levels):
        raise ValueError("labels holds fractions, so it is a measurement. Pass whole numbers or text.")
    is_noise = np.array(
        [str(level).strip() in ("-1", "0" if are_own_labels(labels) else "-1") for level in levels], bool
    )
    names = [str(level).strip() for level, noise in zip(levels, is_noise, strict=True) if not noise]
    if len(set(names)) < len(names):
        raise ValueError("Two labels differ only in their type or in spaces. Spell them alike, or apart.")
    only_count = any(names == [*map(str, range(first, first + len(names)))] for first in (0, 1))
    numbers = np.append(np.cumsum(~is_noise) * ~is_noise, -1)[groups.codes]
    return numbers, [""] * len(names) if only_count else names


def _one_a_row(table: pd.DataFrame, labels: Any) -> pd.Series:
    if isinstance(labels, Partition):
        return _one_a_row(table, labels.labels.cat.rename_categories(labels.names))
    if isinstance(labels, Hashable) and (not isinstance(labels, tuple | range) or labels in table):
        require_columns(table, [labels], "labels")
        return table[labels]
    if isinstance(labels, pd.Series):
        if labels.index.is_unique and labels.index.isin(table.index).all():
            return labels.reindex(table.index)
        # An index that only counts the rows says no more than their order.
        if not labels.index.equals(pd.RangeIndex(len(table))):
            return in_row_order(labels, table.index, "labels")
    if np.shape(labels) != (len(table),):
        raise ValueError(
            f"labels needs an entry for each of the {len(table):,} rows, not the shape {np.shape(labels)}."
        )
    return pd.Series(labels).set_axis(table.index)


def _holding(table: pd.DataFrame, labels: pd.Series) -> list[Hashable]:
    """The columns that are these very labels."""
    first = int(labels.notna().to_numpy().argmax())
    cells = table.iloc[[first]].astype(object).iloc[0].items()
    likely = [name for name, cell in cells if np.isscalar(cell) and cell == labels.iloc[first]]
    wanted = pd.factorize(labels)[0]
    return [name for name in likely if np.array_equal(pd.factorize(table[name])[0], wanted)]


@spelled_out()
def from_labels(data: Any, labels: Any, **options: Unpack[TableOptions]) -> GivenPartition:
    """Take over clusters that were made elsewhere, to describe, compare, explore and export them.

    Clusters are numbered from 1 in the labels' order, so scikit-learn's 0 is 1 here, and text becomes their
    names. The keywords say how to measure the table, and never change a label.

    Parameters:
        data: The table. It is never changed.
        labels: A column's name; one label a row, where a Series goes by its index; or a fitted scikit-learn
            estimator or pipeline. -1 is noise, and a row with no label is left out.
        **options: How to prepare and measure the table.

    Returns:
        The clusters. With an estimator, `predict`, `stability` and another k use it or a clone of it.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.from_labels(cw.datasets.iris(), "Species").sizes.to_dict()
        {'setosa': 50, 'versicolor': 50, 'virginica': 50}
    """
    table, given, borrowed = as_frame(data), dict(checked(TABLE, options)), None
    if hasattr(labels, "fit") and hasattr(labels, "get_params"):
        space = build_space(table, given)
        borrowed = Borrowed.of(labels, space.own_table, variables := space.variables)
        if borrowed.columns and not given.keys() & {"columns", "ignore"}:
            given["ignore"] = [name for name in variables if name not in borrowed.columns] or None
        labels = borrowed.labels
    column = _one_a_row(table, labels)
    numbers, names = _numbered(column)
    if not names:
        raise ValueError("No row is in a cluster: every label is -1 or missing.")
    holding = [] if given.get("metric") == "precomputed" else _holding(table, column)
    if holding:
        given["types"] = {**(given.get("types") or {}), **dict.fromkeys(holding, "output")}
        for keyword in given.keys() & {"columns", "include"}:
            given[keyword] = [name for name in given[keyword] if name not in holding] or None
    if (numbers < 0).any():
        excluded = excluded_mask(given.get("exclude"), roles_of(table, given).row_names(table), table.index)
        given["exclude"] = {"positions": np.flatnonzero(excluded | (numbers < 0))}
    model = GivenModel(numbers.clip(0), names, borrowed.kind if borrowed else None, next(iter(holding), None))
    return _family(Origin(model, borrowed))(table, given)
