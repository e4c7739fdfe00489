"""What kind of thing each column holds, and which columns are clustered on."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.messages import quoted
from clusterwidgets.data.refusals import Refusal

# Gower's measure ignores an asymmetric binary variable where it is absent in both rows.
BINARY_KINDS = ("binary", "asymmetric")
CATEGORY_KINDS = ("ordinal", "nominal", *BINARY_KINDS)
KINDS = ("numeric", *CATEGORY_KINDS, "identifier")
VARIABLE_KINDS = ("numeric", "ordinal")
KIND_ALIASES = {
    "interval": "numeric",
    "categorical": "nominal",
    "symmetric": "binary",
    "symmetric_binary": "binary",
    "symm": "binary",
    "asymmetric_binary": "asymmetric",
    "asymm": "asymmetric",
}

WHY_NOT_A_VARIABLE = {
    "nominal": "categories",
    "identifier": "an identifier",
    "output": "an earlier cluster result",
    "weight": "the case weight",
    "other": "neither numbers nor categories",
}

_ID_NAME = re.compile(
    r"(?i:|unnamed: ?\d+|index|idx|row([ _.]?(n|no|num|number|names?))?|case(num)?|obs|no\.?|nr\.?|#|key|code"
    r"|(.*[ _.-])?id|id[ _.-].*|(row|case|user|customer|subject|record|respondent)id)|.*[a-z](ID|Id)"
)
_NUMBER = re.compile(r"\s*[-+]?\d+(?P<decimals>[.,]\d+)?\s*")
TEXT_CELLS_LOOKED_AT = 100
_OUTPUT_NAME = re.compile(r"cluster(_.*)?", re.IGNORECASE)


def column_kinds(frame: pd.DataFrame, types: Mapping[Any, str] | None = None) -> dict[Hashable, str]:
    """Each column's kind: one of `KINDS`, "output" for our own results, "weight", or "other"."""
    column_dtypes = frame.dtypes.tolist()
    by_dtype = {dtype: _kind_of_dtype(dtype) for dtype in set(column_dtypes)}
    kinds: dict[Hashable, str] = dict(
        zip(frame.columns.tolist(), map(by_dtype.__getitem__, column_dtypes), strict=True)
    )
    # Only text columns and suspicious names are opened, so thousands of columns cost little.
    unnamed_numbers = isinstance(frame.columns, pd.RangeIndex) and "text" not in by_dtype.values()
    for name, kind in () if unnamed_numbers else kinds.items():
        if _has_output_name(name):
            kinds[name] = "output"
        elif kind == "text":
            kinds[name] = _kind_of_objects(frame[name])
        elif kind == "numeric" and _has_id_name(name) and _are_distinct_integers(frame[name]):
            kinds[name] = "identifier"
    if isinstance(weight := frame.attrs.get("weight"), str) and weight in kinds:
        kinds[weight] = "weight"
    require_columns(frame, types or (), "types")
    for name, kind in (types or {}).items():
        kinds[name] = KIND_ALIASES.get(kind, kind)
        if kinds[name] not in KINDS:
            known = ", ".join(map(repr, KINDS))
            raise Refusal(f"gives {quoted(name)} the kind {kind!r}. Choose from {known}.", about="types")
    return kinds


def _kind_of_dtype(dtype: Any) -> str:
    if isinstance(dtype, pd.CategoricalDtype):
        return "ordinal" if dtype.ordered else "nominal"
    if dtypes.is_bool_dtype(dtype):
        return "nominal"
    if dtypes.is_numeric_dtype(dtype):
        return "other" if dtypes.is_complex_dtype(dtype) else "numeric"
    return "text" if dtypes.is_object_dtype(dtype) or dtypes.is_string_dtype(dtype) else "other"


def _kind_of_objects(column: pd.Series) -> str:
    present = column.dropna()
    if dtypes.infer_dtype(present) in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "numeric"
    try:
        return "identifier" if len(present) > 1 and present.is_unique else "nominal"
    except TypeError:  # Cells that hold lists or dicts cannot be compared.
        return "other"


def _has_output_name(name: Hashable) -> bool:
    # Under two rows of headings, df["cluster"] = ... makes the column ("cluster", "").
    if isinstance(name, tuple) and len(name) > 1 and all(part == "" for part in name[1:]):
        name = name[0]
    return isinstance(name, str) and _OUTPUT_NAME.fullmatch(name) is not None


def _has_id_name(name: Hashable) -> bool:
    return name is None or (isinstance(name, str) and _ID_NAME.fullmatch(name.strip()) is not None)


def _are_distinct_integers(column: pd.Series) -> bool:
    present = column.dropna()
    values = present.to_numpy(float)
    return bool(present.is_unique and np.all(values == np.round(values)))


def numbers_stored_as_text(frame: pd.DataFrame, kinds: Mapping[Hashable, str]) -> list[Hashable]:
    """Text columns that start with nearly all numbers, some with decimals, so that they are not codes."""

    def looks_numeric(column: pd.Series) -> bool:
        cells = [cell for cell in column.iloc[:TEXT_CELLS_LOOKED_AT].tolist() if isinstance(cell, str)]
        numbers = [found for cell in cells if (found := _NUMBER.fullmatch(cell))]
        return len(numbers) >= 0.9 * len(cells) and any(found["decimals"] for found in numbers)

    texts = (name for name, kind in kinds.items() if kind in ("nominal", "identifier"))
    return [
        name for name in texts if _kind_of_dtype(frame[name].dtype) == "text" and looks_numeric(frame[name])
    ]


def row_names(frame: pd.DataFrame, kinds: Mapping[Hashable, str], label: Hashable | None) -> pd.Index:
    """The `label` column; else the index; else, where that only counts rows, the first identifier."""
    if label is not None:
        require_columns(frame, [label], "label")
    elif dtypes.is_integer_dtype(frame.index) and frame.index.name is None and "identifier" in kinds.values():
        identifiers = [name for name, kind in kinds.items() if kind == "identifier"]
        label = min(identifiers, key=lambda name: dtypes.is_numeric_dtype(frame[name]), default=None)
    return frame.index if label is None else pd.Index(frame[label])
