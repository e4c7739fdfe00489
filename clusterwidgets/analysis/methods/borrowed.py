"""Someone else's fitted estimator, as far as it can be asked about a table's rows."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.messages import counted
from clusterwidgets.data.new_rows import with_columns
from clusterwidgets.engine.validity.agreement import adjusted_rand, cross_table

# The adjusted Rand index from which an estimator counts as giving its own labels again.
REPRODUCED = 0.9


def last_step(estimator: Any) -> Any:
    return last_step(estimator[-1]) if hasattr(estimator, "steps") else estimator


@dataclass(frozen=True)
class Borrowed:
    estimator: Any
    table: pd.DataFrame
    # The columns that it takes; None if they cannot be told.
    columns: list[Hashable] | None
    # Its own label for each row of the table.
    labels: np.ndarray

    @classmethod
    def of(cls, estimator: Any, table: pd.DataFrame, variables: list[Hashable]) -> "Borrowed":
        """`variables` are what it is taken to have seen if it kept no names, and they are as many."""
        estimator = getattr(estimator, "best_estimator_", estimator)
        kind, own = type(last_step(estimator)).__name__, getattr(last_step(estimator), "labels_", None)
        if not any(name.endswith("_") and name[0] != "_" for name in vars(last_step(estimator))):
            raise ValueError(f"This {kind} has not been fitted. Call its fit first, or pass its labels.")
        width, names = (
            getattr(estimator, "n_features_in_", None),
            getattr(estimator, "feature_names_in_", None),
        )
        guesses = [variables, [*table.select_dtypes("number")], [*table]] if names is None else [[*names]]
        columns = next((each for each in guesses if len(each) == width and set(each) <= {*table}), None)
        found = cls(estimator, table, columns, np.asarray(own))
        if own is not None and len(own) == len(table):
            return found
        if not hasattr(estimator, "predict"):
            raise ValueError(
                f"This {kind} has no label for each of the {counted(len(table), 'row')}, and cannot predict. "
                "Pass the very rows that it was fitted to."
            )
        if columns is None:
            with_columns(table, [] if names is None else [*names])
            raise ValueError(
                f"This {kind} takes {counted(width or 0, 'column')}. Pass a table of those alone."
            )
        return replace(found, labels=np.asarray(estimator.predict(found.given(table))))

    @property
    def kind(self) -> str:
        return type(last_step(self.estimator)).__name__

    def given(self, table: pd.DataFrame) -> Any:
        """The rows in the form that it was fitted to."""
        chosen = with_columns(table, self.columns or [])[self.columns]
        return chosen if hasattr(self.estimator, "feature_names_in_") else chosen.to_numpy()

    @cached_property
    def takes_this_table(self) -> bool:
        """False where it was fitted to other numbers, such as scaled ones, and so means nothing on these."""
        if self.columns is None:
            return False
        try:
            predicts = hasattr(self.estimator, "predict")
            again = self.estimator.predict(self.given(self.table)) if predicts else self._fit(self.table)[1]
        except (TypeError, ValueError):
            return False
        own, found = (pd.factorize(each)[0] for each in (self.labels, np.asarray(again)))
        return np.array_equal(own, found) or adjusted_rand(cross_table(own, found)) >= REPRODUCED

    @property
    def can_refit(self) -> bool:
        return hasattr(self.estimator, "fit_predict") and self.takes_this_table

    @property
    def k_parameter(self) -> str | None:
        settings = last_step(self.estimator).get_params()
        name = next((name for name in ("n_clusters", "n_components") if name in settings), None)
        return name if isinstance(settings.get(name), int | np.integer) else None

    def refitted(self, original: Space, space: Space, k: int | None) -> "Borrowed":
        """A clone, fitted to the rows of a space, as that has disturbed them."""
        estimator, found = self._fit(_table_of(original, space), k)
        return replace(self, estimator=estimator, labels=space.on_input(np.asarray(found), -1))

    def _fit(self, table: pd.DataFrame, k: int | None = None) -> tuple[Any, Any]:
        from sklearn.base import clone

        fresh = clone(self.estimator)
        settings = fresh.get_params().items()
        fresh.set_params(**{key: 0 for key, to in settings if key.endswith("random_state") and to is None})
        if k is not None:
            last_step(fresh).set_params(**{str(self.k_parameter): k})
        return fresh, fresh.fit_predict(self.given(table))

    def predicted(self, table: pd.DataFrame) -> np.ndarray:
        """Its labels, with None for a row that it refuses."""
        found, gappy = np.full(len(table), None), table[self.columns or []].isna().any(axis=1).to_numpy()
        # Empty cells are refused all together or not at all. Any other refusal is narrowed down by halves.
        waiting = [np.flatnonzero(gappy), np.flatnonzero(~gappy)]
        while waiting:
            if len(rows := waiting.pop()):
                try:
                    found[rows] = self.estimator.predict(self.given(table.iloc[rows]))
                except ValueError:
                    waiting += np.array_split(rows, 2) if len(rows) > 1 and not gappy[rows[0]] else []
        return found


def with_values(table: pd.DataFrame, space: Space, values: np.ndarray, changed: np.ndarray) -> pd.DataFrame:
    """The table, with these values of the space's variables in the cells that are marked."""
    table = table.copy(deep=False)
    for place in np.flatnonzero(changed.any(axis=0)):
        name, column = space.variables[place], values[:, place]
        if name in space.levels:
            known = np.nan_to_num(column).astype(np.intp)
            cells = np.array([None, *space.levels[name]], object).take(known, mode="clip")
            marked = changed[:, place] & (known > 0) & (known <= len(space.levels[name]))
            table[name] = pd.Series(np.where(marked, cells, table[name]), table.index).infer_objects()
        else:
            table[name] = column
    return table


def _table_of(original: Space, space: Space) -> pd.DataFrame:
    table = space.own_table.iloc[space.rows]
    if space.variables == original.variables:
        before = original.on_input(original.values, np.nan)[space.rows]
        return with_values(table, space, space.values, ~np.isnan(before) & (space.values != before))
    # A pipeline asks for its columns by name, so one that is left out stays, and says nothing.
    table = table.copy(deep=False)
    for name in set(original.variables).difference(space.variables):
        table[name] = table[name].dropna().iloc[0]
    return table
