"""New items, prepared as the clustered ones were, and their labels."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.frames import as_frame
from clusterwidgets.data.gaps import placeable
from clusterwidgets.data.matrices import as_numbers
from clusterwidgets.data.messages import counted
from clusterwidgets.data.new_rows import TOO_FEW_CELLS, Faults, with_columns
from clusterwidgets.data.originals.original import MISSING_CODES, quick_to_copy
from clusterwidgets.data.preparation import prepare
from clusterwidgets.data.refusals import without_remedies
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.standardize import NONE
from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.measures.source import BLOCK_CELLS
from clusterwidgets.engine.runtime.progress import Watcher, task, watched_by
from clusterwidgets.engine.runtime.threads import blocks, stack_blocks

# New rows are worked through in blocks of about this many cells, so that no whole copy of them is made.
ROW_BLOCK_CELLS = 1_000_000


@dataclass(frozen=True)
class NewItems:
    """New rows, prepared as the clustered ones were. For a precomputed space, `items` are distances."""

    space: Space
    # As they came, but with the clustered table's names for their columns.
    frame: pd.DataFrame
    faults: Faults
    # Which of them can be placed, and those alone.
    usable: np.ndarray
    items: Floats
    # The variables of all of them, as `Space.values` has those of the clustered rows.
    values: Floats | None = None

    @property
    def index(self) -> pd.Index:
        return self.frame.columns if self.space.of_columns else self.frame.index

    @property
    def points(self) -> Floats:
        """The usable items' coordinates."""
        assert self.space.measuring is not None
        return self.space.measuring.locate(self.items)

    def measured(self, work: Callable[[Floats], np.ndarray], rows: Rows = slice(None)) -> np.ndarray:
        """What `work` makes of each block of the usable items' distances to these clustered rows."""
        if self.space.measuring is None:
            return work(self.items[:, rows])
        return self.measured_among(self.space.measuring.items[rows], work)

    def measured_among(self, targets: Floats, work: Callable[[Floats], np.ndarray]) -> np.ndarray:
        measuring, items = self.space.measuring, self.items
        assert measuring is not None
        if not len(items):
            return work(np.empty((0, len(targets))))
        metric = measuring.metric(gaps=bool(np.isnan(targets).any() or np.isnan(items).any()))
        packed = metric.pack(metric.embed(targets))
        return stack_blocks(
            lambda rows: work(metric.kernel(metric.pack(metric.embed(items[rows])), packed)),
            blocks(len(items), BLOCK_CELLS // len(targets)),
            "Assigning rows",
        )

    def only(self, kept: Any) -> "NewItems":
        """With only these of the usable items."""
        return replace(self, usable=self.spread(kept, False), items=self.items[kept])

    def complete(self) -> "NewItems":
        return self.only(~np.isnan(self.items).any(axis=1))

    def spread(self, by_item: np.ndarray, fill: float = -1) -> np.ndarray:
        spread = np.full((len(self.usable), *by_item.shape[1:]), fill, by_item.dtype)
        spread[self.usable] = by_item
        return spread

    def settled(self, rule: Callable[["NewItems"], Ints]) -> Ints:
        """The cluster numbers that a rule gives, with a reason for each -1 and a -1 for each reason."""
        numbers = rule(self) if len(self.items) else np.full(len(self.usable), -1)
        if (unplaced := numbers < 0).any():
            self.faults.note(unplaced & ~self.complete().usable, TOO_FEW_CELLS)
            self.faults.note(unplaced, "the method cannot place it")
        return np.where(self.faults.sound, numbers, -1)


def row_blocks(frame: pd.DataFrame, variables: int = 1) -> list[slice]:
    """A column of vectors holds many variables."""
    return blocks(len(frame), ROW_BLOCK_CELLS // max(frame.shape[1], variables))


def new_frame(new: Any, of_columns: bool = False) -> pd.DataFrame:
    """A table, or one item as a dict or a Series. A DataFrame is not copied."""
    if isinstance(new, dict) and new and all(map(pd.api.types.is_scalar, new.values())):
        new = pd.Series(new)
    if isinstance(new, pd.Series):
        return as_frame(new.to_frame() if of_columns else new.to_frame().T)
    if type(new) is not pd.DataFrame:
        return as_frame(new)
    frame = new.copy(deep=False)
    frame.columns = as_frame(new.iloc[:0]).columns
    return frame


def placed(space: Space, new: Any, assign: Callable[[NewItems], Ints]) -> tuple[np.ndarray, pd.Index, Faults]:
    """What `assign` gives, block by block and in order; the new items' index; and their faults."""
    frame = new_frame(new, space.of_columns)
    if space.of_columns or len(parts := row_blocks(frame, len(space.variables) or 1)) < 2:
        found = new_items(space, frame)
        return assign(found), found.index, found.faults
    numbers, faults = np.empty(len(frame), np.int32), Faults(len(frame))
    with task("Assigning rows", len(parts)) as advance:
        for rows in parts:
            with watched_by(Watcher(lambda step, fraction: advance(0))):
                numbers[rows] = assign(found := new_items(space, frame.iloc[rows]))
            faults.take_over(rows, found.faults)
            advance(1)
    return numbers, frame.index, faults


@without_remedies()
def new_items(space: Space, new: Any) -> NewItems:
    frame, values, steps = new_frame(new, space.of_columns), None, space.preparation
    faults = Faults(frame.shape[space.of_columns])
    if steps is None or space.measuring is None:
        given = _given_distances(space, frame)
        faults.note(np.isnan(given).any(axis=1), TOO_FEW_CELLS)
        faults.note(np.isinf(given).any(axis=1), "a distance is infinite")
        return NewItems(space, frame, faults, faults.sound, given[faults.sound])
    if space.of_columns:
        items, usable = _prepared_columns(space, frame)
        faults.note(~usable, TOO_FEW_CELLS)
    else:
        # Places are held latitude first, whatever the table's order.
        order = (
            [name for name in space.table if name in space.variables] if space.on_globe else space.variables
        )
        frame = with_columns(with_column_names(frame, order, list(space.table.columns)), steps.columns)
        if not len(frame):
            return NewItems(space, frame, faults, faults.sound, space.measuring.items[:0])
        # A new file may have the codes where the clustered one had their labels.
        labels = space.table.attrs.get("value_labels", {}) | frame.attrs.get("value_labels", {})
        frame.attrs = quick_to_copy(
            {
                "value_labels": {name: labels[name] for name in steps.columns if name in labels},
                MISSING_CODES: frame.attrs.get(MISSING_CODES, {}),
            }
        )
        values, derived, levels = steps.read(frame, faults)
        if space.for_gaps and not steps.estimator and np.isnan(derived).any():
            steps = space.for_gaps()
        items = steps.finish(derived, levels, faults)
    usable = faults.sound
    items = space.measuring.reduce(items if usable.all() else items[usable])
    found = NewItems(space, frame, faults, usable, items, values)
    for requirement in space.measuring.measure.requires if len(items) else ():
        faults.note(found.spread(requirement.broken(items), False), f"it {requirement.fault}")
    return found if (kept := faults.sound[usable]).all() else found.only(kept)


def warn_of(faults: Faults, index: pd.Index) -> None:
    count, first = faults.in_words(index)
    if count:
        text = f"{counted(count, 'new row')} got no cluster: {first}. Use score to see every row's reason."
        warnings.warn(text, stacklevel=4)


def nearest(to_clusters: Floats) -> Ints:
    """The number, from 1, of the least in each row; -1 where all are undefined."""
    if not (undefined := np.isnan(to_clusters)).any():
        return to_clusters.argmin(axis=1) + 1
    return np.where(undefined.all(axis=1), -1, np.where(undefined, np.inf, to_clusters).argmin(axis=1) + 1)


def as_labels(numbers: np.ndarray, index: pd.Index, k: int, has_noise: bool) -> pd.Series:
    """Cluster numbers as users get them, with -1 as missing."""
    first = 0 if has_noise or (numbers == 0).any() else 1
    categories = pd.Index(np.arange(first, k + 1))
    codes = np.maximum(numbers - first, -1)
    return pd.Series(pd.Categorical.from_codes(codes, categories), index, name="cluster")


def are_own_labels(labels: Any) -> bool:
    """In these 0 is noise; in anyone else's, such as scikit-learn's, it is the first cluster."""
    return isinstance(labels, pd.Series) and labels.name == "cluster" and labels.dtype == "category"


def with_column_names(frame: pd.DataFrame, variables: list[Any], *others: list[Any]) -> pd.DataFrame:
    """A bare array's columns are the variables in order, or else all of the table's columns."""
    if not isinstance(frame.columns, pd.RangeIndex):
        return frame
    for names in (variables, *others):
        if frame.shape[1] == len(names):
            return frame.set_axis(pd.Index(names, tupleize_cols=False), axis=1)
    raise ValueError(
        f"Each new row needs {len(variables)} values, one a variable, but these have {frame.shape[1]}. "
        "Pass a single row as [[...]]."
    )


def _prepared_columns(space: Space, frame: pd.DataFrame) -> tuple[Floats, np.ndarray]:
    """New columns, on the clustered rows, prepared as the clustered columns were."""
    assert space.preparation is not None
    table, recipe = space.table, space.preparation.recipe
    if len(frame) != len(table):
        raise ValueError(
            f"These are clusters of columns, so pass new columns with the table's {len(table):,} rows, "
            f"not {len(frame):,}."
        )
    if table.index.is_unique and frame.index.is_unique and set(frame.index) == set(table.index):
        frame = frame.loc[table.index]
    # The table comes along for the columns that `per` divides by.
    others = table.drop(columns=frame.columns, errors="ignore")
    both = pd.concat([frame.set_axis(table.index), others], axis=1).iloc[space.used_rows]
    types = {name: kind for name, kind in (space.options.get("types") or {}).items() if name in both}
    roles = roles_of(both, {"types": types, "columns": list(frame.columns)})
    alone = replace(
        recipe,
        columns=list(frame.columns),
        missing="impute" if recipe.missing in ("impute", "estimate") else "pairwise",
        standardization=NONE,
        drops_constants=False,
        most_variable=None,
        orders=roles.orders | recipe.orders,
    )
    prepared = prepare(
        both, space.row_names[space.used_rows], roles.kinds | dict.fromkeys(recipe.orders, "ordinal"), alone
    )
    items = np.full((frame.shape[1], len(both)), np.nan)
    items[np.ix_(frame.columns.get_indexer(pd.Index(prepared.preparation.variables)), prepared.rows)] = (
        prepared.items
    )
    empty = frame.iloc[space.used_rows].isna().to_numpy()
    return space.preparation.scaling.apply(items), placeable(empty.T, recipe.missing)


def _given_distances(space: Space, frame: pd.DataFrame) -> Floats:
    # Distances to excluded rows may be given or not.
    names = space.names if frame.shape[1] == len(space.names) else space.names[space.rows]
    if frame.shape[1] != len(names):
        raise ValueError(
            f"These clusters come from a precomputed matrix, so each new row must give its distance (or "
            f"similarity) to all {space.n:,} clustered rows, not {frame.shape[1]:,}."
        )
    if names.is_unique and set(frame.columns) == set(names):
        frame = frame[list(names)]
    if len(names) > space.n:
        frame = frame.iloc[:, space.rows]
    given, proximity = as_numbers(frame), space.proximity
    given = np.abs(given) if proximity.absolute else given
    given = given if proximity.ceiling is None else proximity.ceiling - given
    return replace(proximity, absolute=False).alter(given)
