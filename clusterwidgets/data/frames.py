"""Whatever the user calls a table, as a DataFrame of our own."""

import os
import sys
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool

from clusterwidgets.data.messages import did_you_mean, listed, quoted
from clusterwidgets.data.refusals import Refusal


def is_dask_frame(data: Any) -> bool:
    # Whoever holds one has imported Dask already.
    return isinstance(data, getattr(sys.modules.get("dask.dataframe"), "DataFrame", ()))


def as_frame(data: Any) -> pd.DataFrame:
    """A private copy, so that neither side's later changes reach the other."""
    if isinstance(data, str | bytes | os.PathLike):
        raise ValueError("Expected a table, not a file name. Read it first, with cw.read_table(path).")
    if isinstance(data, pd.DataFrame):
        frame = data.copy()
    elif is_dask_frame(data):
        raise ValueError("Only twostep and predict take a Dask DataFrame. Use them, or call compute() first.")
    elif hasattr(data, "collect_schema") and hasattr(data, "collect"):
        raise ValueError("This is a lazy table. Call its collect() first.")
    elif hasattr(data, "toarray"):
        raise ValueError("This is a sparse matrix. Call its toarray() first.")
    elif not isinstance(data, pd.Series) and hasattr(data, "__arrow_c_stream__"):
        frame = _from_arrow(data)
    elif isinstance(data, np.ndarray) and data.ndim not in (1, 2):
        raise ValueError(f"Expected a table of rows by columns, not an array of shape {data.shape}.")
    elif type(data) is np.ndarray and data.dtype.kind in "biuf":
        # pandas' own copy goes column by column, and would have to be turned back to be clustered.
        frame = pd.DataFrame(np.array(data, order="C"), copy=False)
    else:
        try:
            frame = pd.DataFrame(data, copy=True)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"Could not make a table of this {type(data).__name__}. Pass a DataFrame or a 2-D array."
            ) from error
    if isinstance(frame.columns, pd.MultiIndex):
        frame.columns = frame.columns.to_flat_index()
    # To pandas, a list of the names True and False would be a mask of rows.
    if frame.columns.dtype.kind in "bO" and any(map(is_bool, names := frame.columns.tolist())):
        names = [str(name) if is_bool(name) else name for name in names]
        frame.columns = pd.Index(names, name=frame.columns.name, tupleize_cols=False)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(f"More than one column is named {listed(map(quoted, repeated))}. Rename them.")
    return frame.infer_objects()


def _from_arrow(data: Any) -> pd.DataFrame:
    """A Polars, Arrow or any other table that offers Arrow's stream interface."""
    import pyarrow as pa

    if isinstance(data, pa.ChunkedArray):
        return data.to_pandas().to_frame().copy()
    table = data.to_frame() if hasattr(data, "to_frame") else data
    # Arrow has no integers of 128 bits.
    for name, kind in table.schema.items() if hasattr(table, "with_columns") else ():
        if str(kind) in ("Int128", "UInt128"):
            narrow = table[name].cast(int, strict=False)
            fits = narrow.null_count() == table[name].null_count()
            table = table.with_columns(narrow if fits else table[name].cast(float))
    # Polars keeps an Enum's order only through its own conversion.
    return (table if hasattr(table, "to_pandas") else pa.table(table)).to_pandas().copy()


def names_among(names: pd.Index, wanted: Iterable[Hashable]) -> np.ndarray:
    """`isin` for names of any type: on an index of text, pandas' own fails for a tuple such as ("x", 1)."""
    known = set(wanted)
    return np.array([name in known for name in names.tolist()], bool)


def in_row_order(values: pd.Series, index: pd.Index, argument: str) -> pd.Series:
    """One value a row, matched by index, as pandas would."""
    if values.index.equals(index):
        return values
    if not (values.index.is_unique and index.isin(values.index).all()):
        raise ValueError(f"{argument} is not indexed like the table. Pass its values, in row order.")
    return values.reindex(index)


def require_columns(frame: pd.DataFrame, names: Iterable[Hashable], argument: str) -> None:
    for name in names:
        if name not in frame.columns:
            raise Refusal(
                f"names {quoted(name)}, which is not a column.{did_you_mean(name, frame.columns)} "
                f"The table has {listed(map(quoted, frame.columns), 12)}.",
                about=argument,
            )
