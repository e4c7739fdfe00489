"""A column as an SPSS variable: as its own SPSS file declared it, or else as its values suggest."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.encoding import as_coded
from clusterwidgets.data.originals.texts import as_text, fits_a_float
from clusterwidgets.data.reading.spss import DATES, DAY_ZERO, DURATIONS
from clusterwidgets.export.formats.number_formats import is_day_first, number_format
from clusterwidgets.export.formats.outgoing import Column

TEXTS = ("A", "AHEX")
MOST_MISSING_CODES, MISSING_TEXT_BYTES = 3, 8
MOST_DECIMALS, USUAL_DECIMALS, WIDEST = 8, 3, 40


class Variable(NamedTuple):
    # Floats, or text with nothing missing.
    values: pd.Series
    # As in `Written`.
    declared: dict[str, Any]


def variable_of(column: Column, labels: Mapping[Any, str]) -> Variable:
    """`labels` are the table's own for the column's codes."""
    if column.written.declared and (variable := _as_declared(column)):
        return variable
    labels = {code: text for code, text in labels.items() if isinstance(code, Real)}
    values = column.values
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _of_categories(column, labels)
    values = column.plain
    kind = dtypes.infer_dtype(values)
    if kind == "boolean":
        return _of_numbers(
            column, values.to_numpy(float, na_value=np.nan), "nominal", {0: "False", 1: "True"}
        )
    if not column.holds_numbers and (seconds := _seconds(values)) is not None and not _has_zones(column):
        return Variable(
            seconds, {"variable_measure": "scale", "variable_format": _time_format(column, seconds)}
        )
    if _fits_floats(values, kind) and not (column.holds_codes or _says_more(column)):
        return _of_numbers(
            column, np.where(np.isinf(column.numbers), np.nan, column.numbers), "scale", labels
        )
    return _of_text(column)


def _as_declared(column: Column) -> Variable | None:
    """None if the column has been given values that its declaration does not suit."""
    declared, cells = column.written.declared, column.written.cells
    form = re.sub(r"[\d.]+$", "", declared.get("variable_format", ""))
    if (is_new := ~(column.has_cell | column.is_empty)).any():
        new = _stored_as(form, as_coded(column.values[is_new], declared.get("variable_value_labels")))
        spans = declared.get("missing_ranges", ())
        if new is None or any(new.between(span["lo"], span["hi"]).any() for span in spans):
            return None
        cells = cells.astype(object).mask(is_new, new)
    is_text = form in TEXTS
    return Variable(
        cells.astype(object).where(cells.notna(), "") if is_text else cells.astype(float), declared
    )


def _stored_as(form: str, values: pd.Series) -> pd.Series | None:
    cells = values.astype(object).infer_objects()
    if form in TEXTS:
        return cells if dtypes.infer_dtype(cells) == "string" else None
    if form in DATES + DURATIONS:
        return _seconds(cells) if (form in DATES) == (cells.dtype.kind == "M") else None
    # Among labels, a code that has none is shown as its digits.
    numbers = pd.to_numeric(cells, errors="coerce") if values.dtype == "category" else cells
    return numbers if numbers.dtype.kind in "fiu" and not numbers.hasnans else None


def _of_categories(column: Column, labels: dict[Any, str]) -> Variable:
    """A file's own codes are kept."""
    values = column.values
    categories, level = values.cat.categories.tolist(), "ordinal" if values.cat.ordered else "nominal"
    codes = as_coded(pd.Series(values.cat.categories, dtype=values.dtype), labels).tolist()
    if not all(isinstance(code, Real) for code in codes):
        if not (values.cat.ordered or labels):
            return _of_text(column)
        # A labelled variable's other codes are shown as their digits.
        codes = pd.to_numeric(pd.Series(codes, dtype=object), errors="coerce").tolist()
        if not labels or np.isnan(codes).any():
            codes = list(range(1, len(categories) + 1))
            labels = dict(zip(codes, map(str, categories), strict=True))
    numbers = np.array([*codes, np.nan], float)[values.cat.codes.to_numpy()]
    return _of_numbers(column, numbers, level, labels)


def _fits_floats(values: pd.Series, kind: str) -> bool:
    if kind == "decimal":
        return all(map(fits_a_float, values.dropna()))
    if kind in ("integer", "integer-na"):
        return not (values.dropna().abs() > 2**53).any()
    return kind in ("floating", "mixed-integer-float")


def _says_more(column: Column) -> bool:
    """Whether there are cells such as 49.7 p or <5, in a column that need not be numbers."""
    return not column.is_measured and None in _spelled_formats(column)


def _spelled_formats(column: Column) -> set[str | None]:
    if not column.holds_numbers:
        return set()
    is_amount = ~column.is_empty & np.isfinite(column.numbers)
    texts = {text for row, text in column.spellings.items() if is_amount[row]}
    return {number_format(text, column.written.mark) for text in texts}


def _of_numbers(column: Column, numbers: np.ndarray, level: str, labels: Mapping[Any, str]) -> Variable:
    codes: list[Any] = np.unique(numbers[column.is_empty & ~np.isnan(numbers)]).tolist()
    if len(codes) > MOST_MISSING_CODES:
        amounts = numbers[~column.is_empty]
        if not ((codes[0] <= amounts) & (amounts <= codes[-1])).any():
            codes = [{"lo": codes[0], "hi": codes[-1]}]
        # Codes that cannot be declared would be taken for amounts.
        numbers = np.where(np.isin(numbers, codes[MOST_MISSING_CODES:]), np.nan, numbers)
    declared = {
        "variable_measure": level,
        "variable_value_labels": labels,
        "missing_ranges": codes[:MOST_MISSING_CODES],
        "variable_format": _number_format(column, numbers[~np.isnan(numbers)]),
    }
    return Variable(pd.Series(numbers), declared)


def _number_format(column: Column, numbers: np.ndarray) -> str:
    """Wide enough for every number, and with the zeros and the sign of a unit that its file showed."""
    if (largest := np.abs(numbers).max(initial=0)) >= 1e20 or 0 < largest < 0.1**USUAL_DECIMALS:
        return "E10.3"
    enough = (n for n in range(MOST_DECIMALS + 1) if (numbers.round(n) == numbers).all())
    shown = {*_spelled_formats(column), *(() if column.formats is None else column.formats.unique())}
    forms = " ".join(form for form in shown if isinstance(form, str))
    decimals = max([next(enough, USUAL_DECIMALS), *map(len, re.findall(r"(?<=\.)0{1,16}", forms))])
    if not decimals and numbers.min(initial=0) >= 0 and (padded := re.findall(r"(?<!\S)00+(?!\S)", forms)):
        return f"N{min(max(len(f'{largest:.0f}'), *map(len, padded)), WIDEST)}"
    kind = "PCT" if '"%"' in forms else "DOLLAR" if '"$"' in forms else "F"
    return f"{kind}{min(max(len(f'{largest:,.0f}') + 3 + decimals, 8), WIDEST)}.{decimals}"


def _seconds(values: pd.Series) -> pd.Series | None:
    """Dates, durations and times of day as SPSS counts them; None for anything else."""
    kind = dtypes.infer_dtype(values)
    if kind == "time":
        values = pd.to_timedelta(values.map(lambda cell: str(cell.replace(tzinfo=None)), na_action="ignore"))
    elif kind == "timedelta":
        values = pd.to_timedelta(values)
    elif kind in ("date", "datetime", "datetime64"):
        if values.dtype == object:
            values = values.map(lambda cell: pd.Timestamp(cell).tz_localize(None), na_action="ignore")
        values = pd.Series(values.dt.tz_localize(None).to_numpy("datetime64[us]") - DAY_ZERO, values.index)
        if (values < pd.Timedelta(0)).any():
            return None
    return values.dt.as_unit("us").dt.total_seconds() if values.dtype.kind == "m" else None


def _has_zones(column: Column) -> bool:
    """SPSS has none, so a file's dates that name theirs stay text."""
    return column.kind == "text" and isinstance(column.values.dtype, pd.DatetimeTZDtype)


def _time_format(column: Column, seconds: pd.Series) -> str:
    present = seconds.dropna()
    has_fractions = (present % 1 != 0).any()
    if dtypes.infer_dtype(column.plain).startswith("time"):
        return "TIME15.3" if has_fractions else "TIME11"
    if (present % 86_400 != 0).any():
        return "DATETIME24.3" if has_fractions else "DATETIME20"
    spelled = column.texts[present.index[:1]].tolist() if column.kind == "text" else []
    if not spelled or re.match(r"\s*\d{4}", spelled[0]):
        return "SDATE10"
    if re.search("[A-Za-z]", spelled[0]):
        return "DATE11"
    return "EDATE10" if is_day_first(column.texts, column.plain) else "ADATE10"


def _of_text(column: Column) -> Variable:
    texts = column.texts.fillna("").astype(object)
    codes = [as_text(code) for code in texts[column.values.isna()].unique() if code.strip()]
    short = [code for code in codes if len(code.encode()) <= MISSING_TEXT_BYTES and column.name is not None]
    return Variable(texts, {"variable_measure": "nominal", "missing_ranges": short[:MOST_MISSING_CODES]})
