"""A space is saved as its table and keywords, with a witness by which to recognise it when rebuilt."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.choices import for_columns, same
from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.analysis.inputs.space import SAMPLED_FROM, Space, as_pins
from clusterwidgets.analysis.saving.archive import UnreadableFile
from clusterwidgets.analysis.saving.first_release import resolved_then
from clusterwidgets.analysis.saving.originals import (
    SavedOriginal,
    keepsake_of,
    require_fitting,
    saved_original,
)
from clusterwidgets.analysis.saving.storable import storable
from clusterwidgets.data.case_weights import weight_column
from clusterwidgets.data.frames import as_frame
from clusterwidgets.data.keywords import checked
from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.originals.original import KEY, MISSING_CODES, SETTLED, Keepsake, quick_to_copy
from clusterwidgets.data.places import REFERENCE_SYSTEMS
from clusterwidgets.data.reading.options import READING
from clusterwidgets.data.vectors import abridged, unabridged, with_parts_for
from clusterwidgets.engine.arrays import Floats, Ints

WITNESS_ROWS = 12
KEPT_ATTRS = ("variable_labels", "value_labels", REFERENCE_SYSTEMS, MISSING_CODES)
# Pins that hold only together.
PINNED_WITH = {
    "columns": ["columns", "include", "ignore", "most_variable"],
    "exclude": ["exclude", "keep_totals"],
}


@dataclass(frozen=True)
class Witness:
    rows: Ints
    variables: list[Hashable]
    measure: str | None
    # Among a few rows spread over the table; empty if one of them is undefined.
    distances: Floats

    @classmethod
    def of(cls, space: Space) -> "Witness":
        some = np.unique(np.linspace(0, space.n - 1, WITNESS_ROWS).astype(np.intp))
        distances = np.empty(0)
        with suppress(ValueError):
            distances = space.distances.block(some, some)
        return cls(space.rows, space.variables, space.measure.name if space.measure else None, distances)

    def knows(self, space: Space) -> bool:
        other = Witness.of(space)
        return (
            np.array_equal(self.rows, other.rows)
            and (repr(self.variables), self.measure) == (repr(other.variables), other.measure)
            and self.distances.shape == other.distances.shape
            and np.allclose(self.distances, other.distances, 1e-6, 1e-7 * self.distances.max(initial=0))
        )


@dataclass(frozen=True)
class SavedSpace:
    table: pd.DataFrame
    attrs: dict[Any, Any]
    # The space's keywords for `table`, and for the whole table with `columns`, of which it may be a part.
    options: dict[str, Any]
    whole_options: dict[str, Any]
    columns: list[Hashable]
    # The name of the user's function, if that was the metric. No code is ever saved.
    function: str | None
    witness: Witness
    # Since version 2: what the defaults came to, and the keywords as given, without a method's own defaults.
    resolved: dict[str, Any] | None = None
    given: dict[str, Any] | None = None
    # With annotations: how the table's file spelled it.
    original: SavedOriginal | None = None

    def require_sound(self) -> None:
        for options in (self.options, self.whole_options, self.given or {}):
            checked(TABLE, options)
        if self.resolved:
            checked(TABLE, self.resolved)
        of_columns = [self.attrs.get(key, {}) for key in KEPT_ATTRS]
        if not all(isinstance(each, dict) for each in [*of_columns, *of_columns[1].values()]):
            raise ValueError("its labels are not labels")
        if self.attrs.keys() - {*KEPT_ATTRS, "weight", SAMPLED_FROM, SETTLED} or self.witness.rows.ndim != 1:
            raise ValueError("its table is not described as one")
        checked(READING, self.attrs.get(SETTLED, {}))
        if self.original:
            require_fitting(self.original, self.table)

    def build(self, data: Any, metric: Callable[..., float] | None) -> tuple[Space, dict[str, Any]]:
        """The space, and the keywords that had to be added for today's defaults to give it.

        `data`, if it has passed `require_same`, brings back the columns that were not saved.
        """
        if self.function is not None and metric is None:
            raise UnreadableFile(
                f"This result was measured by your function {self.function}, and a file holds no code. "
                f"Pass the same function: cw.load(path, metric={self.function})."
            )
        if self.function is None and metric is not None:
            raise UnreadableFile("This result has a measure of its own. Leave metric out.")
        attempts = [(self.table, self.options)]
        if data is not None:
            attempts.insert(
                0, (data[[name for name in self.columns if name in data.columns]], self.whole_options)
            )
        for table, options in attempts:
            table.attrs = {**table.attrs, **quick_to_copy(self.attrs)}
            if self.original and not isinstance(table.attrs.get(KEY), Keepsake):
                table.attrs[KEY] = keepsake_of(self.original, self.table)
            if found := self.recognised(table, options, metric):
                return found
        cause = (
            f"metric is not the function {self.function} that it was measured by. Pass that one."
            if metric
            else "the file was altered, or this release prepares them differently. Run the analysis again."
        )
        raise UnreadableFile(f"The saved rows no longer give the saved distances: {cause}")

    def recognised(
        self, table: pd.DataFrame, options: Mapping[str, Any], metric: Callable[..., float] | None
    ) -> tuple[Space, dict[str, Any]] | None:
        """As few defaults are pinned as will do, so that the rest stay open and say why they apply."""
        table = unabridged(table)
        function, resolved = {"metric": metric} if metric else {}, self.resolved or {}
        is_older = self.resolved is None and self.witness.measure is not None
        if is_older:
            with suppress(ValueError):
                resolved = without_code(resolved_then(table, options, metric or self.witness.measure))
        pins = as_pins(resolved, options)
        unused = {"exclude": {"positions": np.setdiff1d(np.arange(len(table)), self.witness.rows)}}
        attempts = [pins, pins | unused] if resolved else []
        # Today's defaults might make something else of the columns that an older file does not hold.
        if not (is_older and len(self.columns) > table.shape[1]):
            attempts.insert(0, {})
        while attempts:
            added = attempts.pop(0)
            with suppress(ValueError):
                space = build_space(table, for_columns({**options, **added}, table.columns) | function)
                now = without_code(space.resolved)
                differing = [key for key in resolved if not same(resolved[key], now[key])]
                if set(differing) <= {"exclude"} and self.witness.knows(space):
                    return space, added
                needed = {key: pins[key] for each in differing for key in PINNED_WITH.get(each, [each])}
                if needed.keys() - added.keys():
                    attempts.insert(0, added | needed)
        return None

    def require_same(self, data: Any) -> pd.DataFrame:
        table = as_frame(data)
        if found := list(
            _differences(self.table, storable(abridged(with_parts_for(table, self.table.columns))))
        ):
            raise ValueError(
                f"This table is not the one that was saved: {listed(found, 4)}. Leave data out to use the "
                "saved rows, and label other rows with predict."
            )
        return table


def saved_space(space: Space, given: Mapping[str, Any], annotations: bool) -> SavedSpace:
    """With as few of the table's columns as will give the same space again, unless annotations are wanted."""
    function = space.options["metric"] if callable(space.options["metric"]) else None
    name = getattr(function, "__name__", type(function).__name__) if function else None
    options, resolved, witness = without_code(space.options), without_code(space.resolved), Witness.of(space)
    whole = storable(abridged(space.own_table))
    original = space.remembered("original", lambda: saved_original(whole)) if annotations else None
    for table in [whole] if annotations else [whole[_needed_columns(space)], whole]:
        fewer = for_columns(options, table.columns)
        saved = SavedSpace(
            table, _attrs(table), fewer, options, [*space.table], name, witness, resolved, without_code(given)
        )
        if saved.recognised(table, fewer, function):
            return replace(saved, original=original)
    raise ValueError(
        "This result's table no longer gives its distances, so it cannot be saved. Run it again."
    )


def without_code(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: None if callable(value) else value for name, value in options.items()}


def _needed_columns(space: Space) -> list[Hashable]:
    """Those that were considered as variables, and those that divide, name or weight the rows."""
    if space.preparation is None:
        return list(space.table.columns)
    recipe = space.preparation.recipe
    needed = {
        *(recipe.columns or {*space.usable_columns, *recipe.include}.difference(recipe.ignore)),
        *space.preparation.derivation.divisors.values(),
        space.row_names.name,
        weight_column(space.table, space.options),
    }
    return [name for name in space.table.columns if name in needed]


def _attrs(table: pd.DataFrame) -> dict[str, Any]:
    """What is known of these columns, such as SPSS's labels, and whether the rows are a sample."""
    found = {key: table.attrs[key] for key in KEPT_ATTRS if isinstance(table.attrs.get(key), dict)}
    held = {*table.columns, *table.index.names}
    attrs: dict[str, Any] = {key: {n: v for n, v in each.items() if n in held} for key, each in found.items()}
    if settled := table.attrs.get(SETTLED):
        attrs[SETTLED] = settled | {"text": [name for name in settled.get("text", ()) if name in held]}
    return attrs | {
        key: table.attrs[key] for key in ("weight", SAMPLED_FROM) if np.isscalar(table.attrs.get(key))
    }


def _differences(saved: pd.DataFrame, given: pd.DataFrame) -> Iterator[str]:
    if absent := [name for name in saved.columns if name not in given.columns]:
        yield f"it lacks {listed(map(quoted, absent))}"
    if len(saved) != len(given):
        yield f"it has {counted(len(given), 'row')}, not {len(saved):,}"
        return
    indexes = saved.index.to_flat_index(), given.index.to_flat_index()
    if not saved.index.equals(given.index) and len(renamed := _unequal(*indexes)):
        now, before = (quoted(index[renamed[0]]) for index in (given.index, saved.index))
        yield f"its rows have other names or another order (row {renamed[0] + 1:,} is {now}, not {before})"
        return
    for name in saved.columns.drop(absent):
        if len(changed := _unequal(saved[name], given[name])):
            now, before = (quoted(table[name].iloc[changed[0]]) for table in (given, saved))
            first = f"row {quoted(saved.index[changed[0]])} has {now}, not {before}"
            yield f"{quoted(name)} differs in {counted(len(changed), 'row')} ({first})"


def _unequal(first: pd.Series | pd.Index, second: pd.Series | pd.Index) -> Ints:
    empty = np.asarray(first.isna()), np.asarray(second.isna())
    unequal, filled = empty[0] != empty[1], ~(empty[0] | empty[1])
    a, b = (each[filled].to_numpy() for each in (first, second))
    if a.dtype.kind == b.dtype.kind == "f":
        # A trip through a text file may cost the last digits.
        unequal[filled] = ~np.isclose(a, b, 1e-12, 0)
    else:
        unequal[filled] = a != b if a.dtype == b.dtype else a.astype(object) != b.astype(object)
    return np.flatnonzero(unequal)
