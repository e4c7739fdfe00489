"""The kinds of column, and which of them each column is by the way it is stored."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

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
    "output": "the clusters' labels",
    "other": "neither numbers nor categories",
}

_NUMBER = re.compile(r"\s*[-+]?\d+(?P<decimals>[.,]\d+)?\s*")
TEXT_CELLS_LOOKED_AT = 100


def stored_kinds(frame: pd.DataFrame) -> dict[Hashable, str]:
    """By name: "numeric", "ordinal", "nominal" or "other"."""
    column_dtypes = frame.dtypes.tolist()
    by_dtype = {dtype: _kind_of_dtype(dtype) for dtype in set(column_dtypes)}
    kinds: dict[Hashable, str] = dict(
        zip(frame.columns.tolist(), map(by_dtype.__getitem__, column_dtypes), strict=True)
    )
    # Only text columns are opened, so thousands of columns cost little.
    for name, kind in kinds.items() if "text" in by_dtype.values() else ():
        if kind == "text":
            kinds[name] = _kind_of_objects(frame[name])
    return kinds


def declared_kinds(frame: pd.DataFrame, options: Mapping[str, Any]) -> dict[Hashable, str]:
    """What `types` says. A column that is given an order is ordinal."""
    for keyword in ("types", "order"):
        require_columns(frame, options.get(keyword) or (), keyword)
    kinds: dict[Hashable, str] = dict.fromkeys(options.get("order") or (), "ordinal")
    for name, kind in (options.get("types") or {}).items():
        kinds[name] = KIND_ALIASES.get(kind, kind)
        if kinds[name] not in (*KINDS, "output"):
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
    if isinstance(column.dtype, pd.StringDtype):
        return "nominal"
    present = column.dropna()
    if dtypes.infer_dtype(present) in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "numeric"
    try:
        present.unique()
    except TypeError:  # Cells that hold lists or dicts cannot be compared.
        return "other"
    return "nominal"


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
