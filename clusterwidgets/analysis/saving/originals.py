"""The source file's spelling in a saved result: only for the table's own cells, and only where it differs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.originals.matching import in_index, original_of
from clusterwidgets.data.originals.original import Keepsake, Mark, Original, Reading, Written, bare, file_name
from clusterwidgets.data.originals.texts import spelled_otherwise
from clusterwidgets.engine.arrays import Ints

DECLARED = {
    "column_labels": str,
    "variable_value_labels": dict,
    "missing_ranges": list,
    "variable_format": str,
    "variable_display_width": int,
    "variable_measure": str,
}


@dataclass(frozen=True)
class Stack:
    """Cells of one type from many columns, end to end: a record for each of thousands would be slow."""

    places: Ints
    lengths: Ints
    # By the row's position.
    cells: pd.Series

    def __iter__(self) -> Iterator[tuple[int, pd.Series]]:
        ends = np.cumsum(self.lengths).tolist()
        for place, start, end in zip(self.places.tolist(), [0, *ends], ends, strict=False):
            yield place, self.cells.iloc[start:end]


@dataclass(frozen=True)
class SavedOriginal:
    # Without its columns, which the rest make up.
    whole: Original
    names: list[Any]
    headings: list[list[str]]
    marks: list[Mark]
    declared: list[dict[str, Any]]
    cells: list[Stack]
    formats: list[Stack]
    file: str

    def restored(self) -> Original:
        cells, formats = (dict(chain(*stacks)) for stacks in (self.cells, self.formats))
        described = zip(self.names, self.headings, self.marks, self.declared, strict=True)
        columns = [
            Written(name, headings, cells[place], mark, formats.get(place), declared)
            for place, (name, headings, mark, declared) in enumerate(described)
        ]
        return replace(self.whole, columns=columns)


def saved_original(table: pd.DataFrame) -> SavedOriginal | None:
    if not (found := original_of(table)):
        return None
    original, values, _ = found
    columns = original.columns
    formats = {place: each.formats for place, each in enumerate(columns) if each.formats is not None}
    cells = _stacks(
        {place: each.cells for place, each in enumerate(columns)},
        lambda place: _needed(columns[place], values.get(columns[place].name), original.kind),
    )
    return SavedOriginal(
        replace(original, columns=[]),
        [each.name for each in columns],
        [each.headings for each in columns],
        [each.mark for each in columns],
        [each.declared for each in columns],
        cells,
        [
            replace(stack, cells=stack.cells.astype("category"))
            for stack in _stacks(formats, lambda place: formats[place].notna().to_numpy())
        ],
        file_name(table),
    )


def _stacks(columns: dict[int, pd.Series], needed: Callable[[int], np.ndarray]) -> list[Stack]:
    by_type, stacks = defaultdict(list), []
    for place, cells in columns.items():
        by_type[cells.dtype].append(place)
    for places in by_type.values():
        masks = [*map(needed, places)]
        cells = pd.concat([columns[place] for place in places], ignore_index=True)[np.concatenate(masks)]
        rows = np.concatenate([*map(np.flatnonzero, masks)])
        cells = cells.set_axis(rows.astype(np.min_scalar_type(-1 - rows.max(initial=0)))).rename(None)
        stacks.append(Stack(np.array(places), np.array([*map(np.count_nonzero, masks)]), cells))
    return stacks


def _needed(column: Written, values: pd.Series | None, kind: str) -> np.ndarray:
    cells, needed = column.cells, ~np.asarray(column.cells.array.isna())
    if values is not None:
        own = cells if len(cells) == len(values) else cells.iloc[: len(values)]
        if kind == "text":
            unusual = spelled_otherwise(own, values, column.mark)
            # A date that has no spelling counts as edited.
            needed[: len(values)] &= unusual | (values.dtype.kind == "M" and unusual.any())
        elif values.dtype.kind in "if" or dtypes.is_string_dtype(values.dtype):
            ours, theirs = (each.to_numpy(object, na_value=np.nan) for each in (values, own))
            needed[: len(values)] &= ours != theirs
    return needed


def keepsake_of(original: SavedOriginal, table: pd.DataFrame) -> Keepsake:
    kept = table.copy(deep=False)
    kept.attrs = {}

    def read() -> Reading:
        names = [name for name in original.names if name is not None]
        found = dict(bare(kept).items()) | in_index(kept, names)
        return pd.DataFrame(
            {name: found[name] for name in names}, range(len(kept)), copy=False
        ), original.restored

    return Keepsake.of(read, original.file, len(table))


def require_fitting(saved: SavedOriginal, table: pd.DataFrame) -> None:
    """For one that was read from a file."""
    original, names = saved.whole, [name for name in saved.names if name is not None]
    rows = {*map(len, saved.headings)} or {1}
    places = [place for stack in saved.cells for place in stack.places.tolist()]
    is_sound = (
        len(original.sep.encode()) == len(rows) == 1
        and 0 <= original.naming_row < min(rows)
        and len(names) == len({*names} & {*table.columns, *in_index(table, names)})
        and (original.index is None or (original.index.is_unique and len(original.index) == len(table)))
        and _is_declaration(original.declared, {"file_label": str, "note": list})
        and len(saved.names) == len(saved.headings) == len(saved.marks) == len(saved.declared)
        and sorted(places) == [*range(len(saved.names))]
        and all(map(_is_stacked, [*saved.cells, *saved.formats]))
        and (
            original.kind != "text"
            or all(dtypes.infer_dtype(each.cells) in ("string", "empty") for each in saved.cells)
        )
        and all(map(_is_dictionary_entry, saved.declared))
    )
    if not is_sound:
        raise ValueError("the spelling of its cells does not fit its table")


def _is_stacked(stack: Stack) -> bool:
    places, lengths, rows = stack.places, stack.lengths, stack.cells.index
    return bool(
        places.shape == lengths.shape == (len(places),)
        and ((lengths >= 0) & (lengths <= len(rows))).all()
        and lengths.sum() == len(rows)
        and rows.dtype.kind == "i"
        and pd.MultiIndex.from_arrays([places.repeat(lengths), rows]).is_unique
    )


def _is_dictionary_entry(declared: dict[str, Any]) -> bool:
    return (
        _is_declaration(declared, DECLARED)
        and all({*span} == {"lo", "hi"} for span in declared.get("missing_ranges", ()))
        and all(isinstance(text, str) for text in declared.get("variable_value_labels", {}).values())
    )


def _is_declaration(declared: dict[str, Any], kinds: dict[str, type]) -> bool:
    return all(isinstance(entry, kinds.get(key, ())) for key, entry in declared.items())
