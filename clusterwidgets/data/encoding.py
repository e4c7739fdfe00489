"""Columns as a matrix of floats: numbers as they are, categories coded 1, 2, ..., and NaN for empty."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.refusals import Refusal, Remedy, leaving_out
from clusterwidgets.data.scales import is_non_answer
from clusterwidgets.data.standardize import Floats

# Squares of larger numbers overflow when they are summed.
LARGEST_VALUE = 1e150


class Unfit(Refusal):
    """A column holds what the measure cannot take."""


class Unordered(Refusal):
    """A column is to be ordinal, and only the user can put its levels in order."""

    def __init__(self, column: Hashable, levels: list[Any], is_given: bool = False) -> None:
        name, named = quoted(column), listed(map(quoted, levels))
        super().__init__(
            f"The order of {name} leaves out {named}."
            if is_given
            else f"Column {name} is to be ordinal, and its labels do not tell their order: {named}.",
            Remedy("List them from least to most", order=...),
            Remedy("Take them as unordered", types={column: "nominal"}),
        )
        self.column = column


def levels_of(column: pd.Series) -> list[Any]:
    if column.dtype == bool:
        return [False, True]
    if isinstance(column.dtype, pd.StringDtype) or column.dtype == object:
        # A categorical takes ten times as long to make, which tells in thousands of columns.
        with suppress(TypeError):
            found = np.asarray(column.array.unique(), object)
            texts = found[~pd.isna(found)].tolist()
            if all(type(level) is str for level in texts):
                return sorted(texts)
    try:
        return column.astype("category").cat.categories.tolist()
    except TypeError as error:
        cause = f"Column {quoted(column.name)} holds neither numbers nor categories."
        raise Refusal(cause, leaving_out(column.name)) from error


def levels_in_order(column: pd.Series, orders: Mapping[Hashable, list[Any] | None]) -> list[Any]:
    """`orders` has the steps of ordinal columns, or None for one whose order is not known."""
    if column.name not in orders:
        return levels_of(column)
    order, found = orders[column.name], column.dropna().unique().tolist()
    unplaced = [level for level in found if level not in (order or ()) and not is_non_answer(level)]
    if order is None or unplaced:
        raise Unordered(column.name, unplaced, is_given=order is not None)
    return order


def encode(
    frame: pd.DataFrame,
    names: pd.Index,
    variables: list[Hashable],
    levels: Mapping[Hashable, list[Any]],
) -> Floats:
    chosen = frame if variables == frame.columns.tolist() else frame[variables]
    dtypes = chosen.dtypes.tolist()
    unusual = {dtype for dtype in set(dtypes) if not (isinstance(dtype, np.dtype) and dtype.kind in "biuf")}
    if unusual or levels:
        plain = [
            name not in levels and dtype not in unusual for name, dtype in zip(variables, dtypes, strict=True)
        ]
        values, labels = np.empty(chosen.shape), frame.attrs.get("value_labels", {})
        values[:, plain] = chosen.loc[:, plain].to_numpy(float)
        for position in np.flatnonzero(np.logical_not(plain)).tolist():
            name = variables[position]
            column = chosen[name] if name in levels else as_coded(chosen[name], labels.get(name))
            values[:, position] = _as_numbers(column, names, levels.get(name))
    else:
        values = np.ascontiguousarray(chosen.to_numpy(float))
    require_moderate(values, names, variables, "Correct it, or make it empty (NaN) to leave the row out.")
    return values


def require_moderate(values: Floats, names: pd.Index, variables: Sequence[Hashable], remedy: str) -> None:
    # One quick pass clears nearly every table; a NaN or an overflow leads to the careful ones.
    with np.errstate(all="ignore"):
        if np.einsum("ij,ij->", values, values) < LARGEST_VALUE:
            return
    if max(np.fmax.reduce(values, None), -np.fmin.reduce(values, None)) > LARGEST_VALUE:
        cells = np.argwhere(np.abs(values) > LARGEST_VALUE)
        row, column = cells[0]
        value = values[row, column]
        what = "infinite" if np.isinf(value) else f"too large to square ({value:g})"
        raise ValueError(
            f"Column {quoted(variables[column])} is {what} in row {quoted(names[row])} "
            f"({counted(len(cells), 'such cell')} in all). {remedy}"
        )


def as_coded(column: pd.Series, labels: Mapping[Any, str] | None) -> pd.Series:
    """A file's codes in place of their labels. Labels that several codes share are followed by the code."""
    if not labels or not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    codes = {
        text: code
        for code, label in labels.items()
        for text in (label, f"{label} ({str(code).removesuffix('.0')})")
    }
    return column.map(lambda text: codes.get(text, text), na_action="ignore")


def _codes_of_texts(column: pd.Series, levels: list[Any]) -> Floats | None:
    """By way of the distinct cells, if all are texts among the levels."""
    numbers = {level: number for number, level in enumerate(levels, 1) if type(level) is str}
    with suppress(KeyError, TypeError):
        places, found = column.array.factorize()
        return np.array([*(numbers[text] for text in np.asarray(found, object)), np.nan])[places]
    return None


def _as_numbers(column: pd.Series, names: pd.Index, levels: list[Any] | None) -> Floats:
    if column.dtype == bool and levels == [False, True]:
        return column.to_numpy() + 1.0
    if levels is not None and (numbers := _codes_of_texts(column, levels)) is not None:
        return numbers
    present = column.notna().to_numpy()
    if levels is not None:
        codes = pd.Index(levels, dtype=object).get_indexer(pd.Index(column.astype(object), dtype=object))
        numbers = np.where(codes < 0, np.nan, codes + 1.0)
    elif pd.api.types.is_any_real_numeric_dtype(column):
        numbers = column.to_numpy(float, na_value=np.nan)
    else:
        cells = column.astype(object).where(present, np.nan)
        numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
    unread = np.flatnonzero(np.isnan(numbers) & present)
    if len(unread) and levels is not None:
        cells = column.iloc[unread]
        unread = unread[~cells.isin([*filter(is_non_answer, cells.unique())])]
    if len(unread):
        expected = "a number" if levels is None else f"one of {listed(map(quoted, levels))}"
        raise Unfit(
            f"Column {quoted(column.name)} holds {quoted(column.iloc[unread[0]])} in row "
            f"{quoted(names[unread[0]])}, which is not {expected}.",
            leaving_out(column.name),
        )
    return numbers
