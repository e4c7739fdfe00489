"""A table on its way to a file: each column's values, beside the cells of the file that it came from."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types as dtypes

from clusterwidgets.data.originals.original import Kind, Mark, Original, Written
from clusterwidgets.data.originals.texts import TEXT, as_text, as_texts, plain, spelled_otherwise
from clusterwidgets.data.reading import spelling

_ZEROS = re.compile(r"(0+)(?:\.(0+))?")


@dataclass(frozen=True)
class Column:
    name: Hashable
    values: pd.Series
    written: Written
    kind: Kind = "typed"
    # Whether the analysis computes with it, so that it must stay numbers however they are spelled.
    is_measured: bool = False

    @classmethod
    def of(cls, name: Hashable, values: pd.Series, headings: list[str], mark: Mark) -> "Column":
        """One that no file has spelled."""
        return cls(name, values, Written(name, headings, pd.Series(np.nan, values.index), mark))

    @cached_property
    def plain(self) -> pd.Series:
        return plain(self.values)

    @cached_property
    def holds_numbers(self) -> bool:
        return self.plain.dtype.kind in "fiu" or dtypes.infer_dtype(self.plain) == "integer"

    @cached_property
    def stored(self) -> pd.Series:
        """Typed cells: a sheet's own, or the values with the codes that stood for no value."""
        cells, values = self.written.cells, self.plain
        if not self.has_cell.any():
            return values
        if self.kind == "typed":
            if not self.is_empty.any():
                return values
            cells = cells.where(values.isna() & (cells != ""))
            if self.values.dtype == "category" and not self.holds_numbers:
                labels = self.written.declared.get("variable_value_labels", {})
                cells = cells.map(lambda code: labels.get(code, code))
        return (
            values if cells.isna().all() else cells.astype(object).where(cells.notna(), values.astype(object))
        )

    @property
    def formats(self) -> pd.Series | None:
        """A sheet's number formats, or the one for SPSS's zero-padded numbers."""
        padded = re.fullmatch(r"N(\d+)", self.written.declared.get("variable_format", ""))
        return pd.Series("0" * int(padded[1]), self.values.index) if padded else self.written.formats

    @cached_property
    def texts(self) -> pd.Series:
        """The cells as a text file has them."""
        cells, mark = self.written.cells, self.written.mark
        if self.kind == "text":
            cells = cells if cells.dtype == TEXT else cells.astype(TEXT)
            if self.has_cell.all() or not (new := ~(self.has_cell | self.is_empty)).any():
                return cells
            # Dates in two spellings could not be read again.
            if self.plain.dtype.kind == "M":
                return as_texts(self.plain).fillna(cells)
            return cells.fillna(as_texts(self.plain[new], mark))
        if self.kind == "typed" and self.formats is None:
            return as_texts(self.stored, mark)
        formats = [None] * len(cells) if self.formats is None else self.formats
        shown = [_shown(*each, mark) for each in zip(self.stored.astype(object), formats, strict=True)]
        return pd.Series(shown, dtype=TEXT).mask(self.stored.isna())

    @cached_property
    def is_empty(self) -> np.ndarray:
        return np.asarray(self.values.array.isna())

    @cached_property
    def has_cell(self) -> np.ndarray:
        return ~np.asarray(self.written.cells.array.isna())

    @cached_property
    def numbers(self) -> np.ndarray:
        """Of a column that holds numbers: those, and the ones that stood for no value."""
        numbers = self.plain.to_numpy(float, copy=True, na_value=np.nan)
        if (coded := self.is_empty & self.has_cell).any():
            numbers[coded] = _numbers_in(as_texts(self.written.cells[coded]), self.written.mark)
        return numbers

    @cached_property
    def spellings(self) -> dict[int, str]:
        """Of a column that holds numbers: by row, those that are written as text in a way of their own."""
        cells = self.written.cells
        if self.kind == "typed":
            return {}
        if self.kind == "text":
            rows = spelled_otherwise(cells, self.plain, self.written.mark)
        else:
            rows = np.array([isinstance(cell, str) for cell in cells.tolist()])
        rows = np.flatnonzero(rows & ~np.isnan(self.numbers))
        return dict(zip(rows.tolist(), map(str.strip, cells.array.take(rows).tolist()), strict=True))

    @cached_property
    def holds_codes(self) -> bool:
        """Whether numbers would lose what the text says: a zero or a plus in front, or 1.10 beside 1.1."""
        if self.is_measured or self.kind != "text" or not self.holds_numbers:
            return False
        texts = [text for row, text in self.spellings.items() if not self.is_empty[row]]
        if not texts:
            return False
        marked = self.texts[~self.is_empty & self.texts.str.contains(self.written.mark, regex=False)]
        return bool(
            any(re.match(r"0\d", text) for text in texts)
            or sum(text.startswith("+") for text in texts) == (~self.is_empty).sum()
            or marked.str.strip().nunique() > self.values[marked.index].nunique()
        )

    def with_total(self, place: str) -> "Column":
        """Its cells end in the file's total, if it has one. This gives that a value, and its place."""
        values, written, n = self.values, self.written, len(self.values)
        cell = written.cells.reindex([n]).dropna()
        if values.dtype.kind in "iub":
            values = values.convert_dtypes()
        values = values.reindex(range(n + 1))
        if len(cell) and self.holds_numbers:
            values = values.astype(float)
            values[n] = _numbers_in(as_texts(cell, written.mark), written.mark)[0]
        elif len(cell) and dtypes.is_string_dtype(values.dtype):
            values[n] = as_text(cell[n])
        order = np.roll(np.arange(n + 1), place == "first")

        def placed(column: pd.Series) -> pd.Series:
            return column.reindex(order).reset_index(drop=True)

        formats = None if written.formats is None else placed(written.formats)
        written = replace(written, cells=placed(written.cells), formats=formats)
        return replace(self, values=placed(values), written=written)


@dataclass(frozen=True)
class Outgoing:
    columns: list[Column]
    original: Original
    attrs: Mapping[Any, Any]

    def __len__(self) -> int:
        return len(self.columns[0].values)


def _numbers_in(texts: pd.Series, mark: str) -> np.ndarray:
    cells = pa.chunked_array([pa.array(texts.str.strip().tolist(), pa.string())])
    return spelling.parse(cells, mark)


def _shown(cell: Any, form: Any, mark: str) -> str:
    """With the zeros that a number format shows, unless it would hide digits."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, Real) and isinstance(form, str) and (zeros := _ZEROS.fullmatch(form)):
        text = f"{cell:0{len(form) + (cell < 0)}.{len(zeros[2] or '')}f}"
        if float(text) == cell:
            return text.replace(".", mark)
    return as_text(cell, mark)
