"""The source file's spelling in a saved result: only for the table's own cells, and only where it differs."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.originals.matching import in_index, original_of
from clusterwidgets.data.originals.original import Keepsake, Original, Written, bare
from clusterwidgets.data.originals.texts import spelled_otherwise

DECLARED = {
    "column_labels": str,
    "variable_value_labels": dict,
    "missing_ranges": list,
    "variable_format": str,
    "variable_display_width": int,
    "variable_measure": str,
}


def saved_original(table: pd.DataFrame) -> Original | None:
    if not (found := original_of(table)):
        return None
    original, values, _ = found
    return replace(
        original, columns=[_slim(each, values.get(each.name), original.kind) for each in original.columns]
    )


def _slim(column: Written, values: pd.Series | None, kind: str) -> Written:
    cells, needed = column.cells, np.array(pd.notna(column.cells.array))
    if values is not None:
        own = cells if len(cells) == len(values) else cells.iloc[: len(values)]
        if kind == "text":
            unusual = spelled_otherwise(own, values, column.mark)
            # A date that has no spelling counts as edited.
            needed[: len(values)] &= unusual | (values.dtype.kind == "M" and unusual.any())
        elif values.dtype.kind in "if" or dtypes.is_string_dtype(values.dtype):
            ours, theirs = (each.to_numpy(object, na_value=np.nan) for each in (values, own))
            needed[: len(values)] &= ours != theirs
    formats = None if column.formats is None else column.formats.astype("category")
    return replace(column, cells=cells[needed], formats=formats)


def keepsake_of(original: Original, table: pd.DataFrame) -> Keepsake:
    names = [each.name for each in original.columns if each.name is not None]
    found = dict(bare(table).items()) | in_index(table, names)
    values = pd.DataFrame({name: found[name] for name in names}, range(len(table)), copy=False)
    return Keepsake.of(lambda: (values, lambda: original))


def require_fitting(original: Original, table: pd.DataFrame) -> None:
    """For one that was read from a file."""
    names = [each.name for each in original.columns if each.name is not None]
    rows = {len(each.headings) for each in original.columns} or {1}
    is_sound = (
        len(original.sep.encode()) == len(rows) == 1
        and 0 <= original.naming_row < min(rows)
        and len(names) == len({*names} & {*table.columns, *in_index(table, names)})
        and (original.index is None or (original.index.is_unique and len(original.index) == len(table)))
        and _is_declaration(original.declared, {"file_label": str, "note": list})
        and all(_is_sound(each, original.kind) for each in original.columns)
    )
    if not is_sound:
        raise ValueError("the spelling of its cells does not fit its table")


def _is_sound(column: Written, kind: str) -> bool:
    parts = [column.cells] if column.formats is None else [column.cells, column.formats]
    return (
        all(part.index.is_unique and part.index.dtype.kind == "i" for part in parts)
        and (kind != "text" or dtypes.infer_dtype(column.cells) in ("string", "empty"))
        and _is_declaration(column.declared, DECLARED)
        and all({*span} == {"lo", "hi"} for span in column.declared.get("missing_ranges", ()))
        and all(isinstance(text, str) for text in column.declared.get("variable_value_labels", {}).values())
    )


def _is_declaration(declared: dict[str, Any], kinds: dict[str, type]) -> bool:
    return all(isinstance(entry, kinds.get(key, ())) for key, entry in declared.items())
