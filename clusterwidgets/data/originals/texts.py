"""Values as text, for cells that no file has spelled."""

import json
from collections.abc import Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types as dtypes

TEXT = pd.StringDtype("pyarrow")
# From here on, Arrow gives a number an exponent.
LONG = 1e10
# A float holds this many digits exactly.
EXACT_DIGITS = 15


def text_array(cells: pa.Array | pa.ChunkedArray) -> Any:
    return pd.arrays.ArrowStringArray(cells)


def plain(column: pd.Series) -> pd.Series:
    """Arrow's dates and decimals, categories and sparse columns in the types that NumPy or Python has."""
    kind = column.dtype
    if isinstance(kind, pd.ArrowDtype):
        return pa.chunked_array(pa.array(column)).to_pandas(integer_object_nulls=True).pipe(plain)
    if isinstance(kind, pd.CategoricalDtype):
        is_whole = kind.categories.dtype.kind in "iub"
        return column.astype(object if is_whole and column.hasnans else kind.categories.dtype)
    return column.astype(object).infer_objects() if isinstance(kind, pd.SparseDtype) else column


def as_texts(column: pd.Series, mark: str = ".") -> pd.Series:
    """Every digit that is needed, and no `.0` after a whole number."""
    column = plain(column)
    if column.dtype.kind in "fiu":
        return pd.Series(text_array(_digits(column, mark)), column.index)
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype(TEXT)
    if dtypes.is_datetime64_any_dtype(column):
        return column.astype(str).astype(TEXT).mask(column.isna())
    cells = zip(column.to_numpy(object), column.isna().to_numpy(), strict=True)
    return pd.Series(
        [None if is_empty else as_text(cell, mark) for cell, is_empty in cells], column.index, TEXT
    )


def _digits(column: pd.Series, mark: str) -> pa.Array:
    numbers = pa.array(column.values, from_pandas=True)
    digits = numbers.cast(pa.string())
    if pa.types.is_floating(numbers.type):
        values = numbers.to_numpy(zero_copy_only=False)
        if (long := np.abs(values) >= LONG).any():
            digits = pc.replace_with_mask(digits, long, pa.array([*map(as_text, values[long])], pa.string()))
    return digits if mark == "." else pc.replace_substring(digits, ".", mark)


def spelled_otherwise(cells: pd.Series, values: pd.Series, mark: str) -> np.ndarray:
    """Where a cell of text is not just its value written out."""
    is_numeric = isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiu"
    ours = _digits(values, mark) if is_numeric else pa.array(as_texts(values, mark).array)
    theirs = pa.array((cells if cells.dtype == TEXT else cells.astype(TEXT)).array)
    return np.asarray(pc.coalesce(pc.not_equal(ours, theirs), pc.is_valid(theirs)))


def as_text(cell: Any, mark: str = ".") -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Decimal):
        return f"{cell:f}".replace(".", mark)
    if isinstance(cell, Real):
        return str(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, timedelta):
        minutes, micro = divmod(abs(cell) // timedelta(microseconds=1), 60_000_000)
        seconds = f"{micro / 1e6:09.6f}".rstrip("0").rstrip(".")
        return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds}"
    if isinstance(cell, datetime) and cell.tzinfo is None and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, bytes):
        return cell.hex()
    if isinstance(cell, list | tuple | np.ndarray | Mapping):
        try:
            return json.dumps(cell, ensure_ascii=False, default=_for_json)
        except TypeError:  # A key that JSON does not allow.
            pass
    return str(cell)


def fits_a_float(number: Decimal) -> bool:
    return number.is_finite() and len("".join(map(str, number.as_tuple().digits)).strip("0")) <= EXACT_DIGITS


def _for_json(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else as_text(value)
