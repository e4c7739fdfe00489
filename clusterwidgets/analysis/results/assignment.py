"""Placing new items in existing clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.measuring import require_measurable
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.frames import as_frame
from clusterwidgets.data.gaps import placeable
from clusterwidgets.data.matrices import as_numbers
from clusterwidgets.data.preparation import prepare
from clusterwidgets.data.refusals import without_remedies
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.standardize import NONE
from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.measures.source import BLOCK_CELLS
from clusterwidgets.engine.runtime.threads import blocks, run_blocks
from clusterwidgets.engine.validity.squares import cluster_means


@dataclass(frozen=True)
class NewItems:
    """New rows, prepared as the clustered ones were. For a precomputed space, `items` are distances."""

    space: Space
    index: pd.Index
    # Which of them can be placed, and those alone.
    usable: np.ndarray
    items: Floats

    def place(self, choose: Callable[[Floats], Ints], rows: Rows = slice(None)) -> Ints:
        """Cluster numbers, from each block of distances to these clustered rows; -1 where unusable."""
        if self.space.measuring is None:
            return self.spread(choose(self.items[:, rows]))
        return self.place_among(self.space.measuring.items[rows], choose)

    def place_among(self, targets: Floats, choose: Callable[[Floats], Ints]) -> Ints:
        measuring, items = self.space.measuring, self.items
        assert measuring is not None
        metric = measuring.metric(gaps=measuring.has_gaps or bool(np.isnan(items).any()))
        packed = metric.pack(metric.embed(targets))
        numbers = np.empty(len(items), np.intp)

        def place(rows: slice) -> None:
            numbers[rows] = choose(metric.kernel(metric.pack(metric.embed(items[rows])), packed))

        run_blocks(place, blocks(len(items), BLOCK_CELLS // len(targets)), "Assigning rows")
        return self.spread(numbers)

    def complete(self) -> "NewItems":
        """With only the items that have no empty cell usable."""
        whole: Any = ~np.isnan(self.items).any(axis=1)
        return replace(self, usable=self.spread(whole, False), items=self.items[whole])

    def spread(self, by_item: np.ndarray, fill: float = -1) -> np.ndarray:
        spread = np.full((len(self.index), *by_item.shape[1:]), fill, by_item.dtype)
        spread[self.usable] = by_item
        return spread


@without_remedies()
def new_items(space: Space, new: Any) -> NewItems:
    if isinstance(new, dict) and new and all(map(pd.api.types.is_scalar, new.values())):
        new = pd.Series(new)
    if isinstance(new, pd.Series):
        new = new.to_frame() if space.of_columns else new.to_frame().T
    frame = as_frame(new)
    if space.preparation is None or space.measuring is None:
        given = _given_distances(space, frame)
        usable: Any = ~np.isnan(given).any(axis=1)
        return NewItems(space, frame.index, usable, given[usable])
    if space.of_columns:
        index, (items, usable) = frame.columns, _prepared_columns(space, frame)
    else:
        # Places are held latitude first, whatever the table's order.
        order = (
            [name for name in space.table if name in space.variables] if space.on_globe else space.variables
        )
        frame = with_column_names(frame, order, list(space.table.columns))
        index, (items, usable) = frame.index, space.preparation.replay(frame)
        if space.for_gaps and not space.preparation.estimator and np.isnan(items[usable]).any():
            items, usable = space.for_gaps().replay(frame)
    if not usable.any():
        return NewItems(space, index, usable, space.measuring.items[:0])
    items = space.measuring.reduce(items[usable])
    require_measurable(space.measuring.measure, items, index[usable], "Column" if space.of_columns else "Row")
    return NewItems(space, index, usable, items)


def assign(space: Space, members: Ints, k: int, new: Any) -> tuple[Ints, pd.Index]:
    """Each new item's cluster number, or -1 if it cannot be placed, and the new items' index."""
    found = new_items(space, new)
    if k == 0:
        return np.where(found.usable, 0, -1), found.index
    # Under absolute correlation, opposite profiles share a cluster and cancel in its centre.
    cancels = space.proximity.absolute and space.proximity.ceiling
    if space.measuring and space.coordinates is not None and not cancels:
        centres = space.measuring.centres(space.measuring.items, members, k)
        return found.place_among(centres, nearest), found.index
    return found.place(lambda block: nearest(cluster_means(block.T, members, k).T)), found.index


def nearest(to_clusters: Floats) -> Ints:
    """The number, from 1, of the least in each row; -1 where all are undefined."""
    undefined = np.isnan(to_clusters)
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
    given[np.isnan(given).any(axis=1)] = np.nan
    return given if proximity.ceiling is None else proximity.ceiling - given
