"""From the cells of a table to typed columns."""

import re
import unicodedata
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clusterwidgets.data.messages import counted, quoted
from clusterwidgets.data.reading.grid import Grid, emptied, mask, matches
from clusterwidgets.data.reading.layout import find_table
from clusterwidgets.data.reading.options import Ambiguous, Options
from clusterwidgets.data.reading.spelling import MISSING_NUMBER, MISSING_TEXT, are_among, parse
from clusterwidgets.data.reading.survey import decimal_marks
from clusterwidgets.data.refusals import Remedy

# A stray cell this near an end of the table may belong to a title or a footnote.
NEAR_THE_EDGE = 5
FEW_COLUMNS = 50
FEW_CATEGORIES = 100
_TOTAL = re.compile(
    r"(grand |sub)?total(s|e|es)?( (general|geral|nacional))?:?"
    r"|sum(a|me)?|(ins)?gesamt|totaal|итого|[合总總]计|合計",
    re.IGNORECASE,
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def as_table(grid: Grid, options: Options) -> pd.DataFrame:
    names, body = find_table(grid, options)
    numbers = {
        i: _numbers(names[i], body, i, mark, options)
        for i, mark in decimal_marks(names, body, options).items()
    }
    rows = _rows_but_totals(body, numbers) if options.skipfooter is None else slice(None)
    table = pd.DataFrame(
        {
            name: _whole_if_possible(numbers[i][rows]) if i in numbers else _text(name, cells[rows], options)
            for i, (name, cells) in enumerate(zip(names, body.columns, strict=True))
        },
        # Joining the columns into one block is slow for a long table, and pays off only for a wide one.
        copy=len(names) > FEW_COLUMNS,
    )
    for name in (name for i, name in enumerate(names) if i not in numbers):
        _warn_of_lookalikes(table[name], body)
    table.attrs["notes"] = body.notes
    return table


def _numbers(name: str, body: Grid, column: int, mark: str, options: Options) -> NDArray[np.float64]:
    codes, words = options.missing_codes(name)
    cells = body.columns[column]
    cells = emptied(cells, are_among(cells, MISSING_NUMBER + words))
    if body.stored is not None and mark == ",":
        cells = pc.if_else(body.stored[:, column], pc.replace_substring(cells, ".", ","), cells)
    values = parse(cells, mark)
    empty = np.isnan(values)
    if empty.sum() > cells.null_count:
        strays = np.flatnonzero(empty & mask(cells.is_valid()))
        raise _stray_error(name, body, column, strays)
    if codes:
        values[np.isin(values, codes)] = np.nan
    return values


def _stray_error(name: str, body: Grid, column: int, strays: NDArray[np.intp]) -> Ambiguous:
    row = int(strays[0])
    cell = body.columns[column][row].as_py()
    text = cell[:60]
    question = (
        f"Column {quoted(name)} holds numbers, but {text!r} on {body.place(row)} is not written like them "
        f"({counted(len(strays), 'such cell')} in all)."
    )
    remedies = [
        Remedy("It means “no value”", na_values=[cell]),
        Remedy("Keep the column as text", text=[name]),
    ]
    if row < NEAR_THE_EDGE:
        remedies.append(Remedy("The table starts there", skiprows=int(body.lines[row]) - 1))
    elif len(body) - row <= NEAR_THE_EDGE:
        remedies.append(Remedy("The table ends above it", skipfooter=...))
    return Ambiguous(question, *remedies)


def _whole_if_possible(values: NDArray[np.float64]) -> NDArray[Any]:
    whole = (values == np.round(values)).all() and np.abs(values).max() < 2**53
    return values.astype(np.int64) if whole else values


def _rows_but_totals(body: Grid, numbers: dict[int, NDArray[np.float64]]) -> slice:
    """A first or last row named "Total" would be a cluster of its own."""
    labels = [cells for i, cells in enumerate(body.columns) if i not in numbers]
    for row, others in ((len(body) - 1, slice(-1)), (0, slice(1, None))) if len(body) > 2 else ():
        label = next(filter(_TOTAL.fullmatch, (cells[row].as_py() or "" for cells in labels)), None)
        if label is None:
            continue
        with np.errstate(invalid="ignore"):
            adds_up = [
                np.isclose(values[row], np.nansum(values[others]), rtol=0.002)
                for values in numbers.values()
                if abs(values[row]) > 0
            ]
        # Rates and averages stand beside the sums in such a row.
        if any(adds_up):
            body.notes.append(f"{body.place(row).capitalize()} holds totals and was left out.")
            return others
        if row and adds_up:
            raise Ambiguous(
                f"{body.place(row).capitalize()} is named {label!r} but is not the sum of the others.",
                Remedy("Leave it out", skipfooter=1),
                Remedy("Keep it", skipfooter=0),
            )
    return slice(None)


def _text(name: str, cells: pa.ChunkedArray, options: Options) -> Any:
    cells = emptied(cells, are_among(cells, options.missing_codes(name)[1]))
    missing = are_among(cells, MISSING_TEXT)
    # Among two-letter codes, NA is Namibia or North America.
    if missing.any() and matches(cells, "[A-Z]{2}").sum() < len(cells) - cells.null_count:
        cells = emptied(cells, missing)
    present = cells.drop_null()
    if name not in options.text and len(present):
        first = present[0].as_py()
        if first.lower() in ("true", "false") and matches(present, "(?i:true|false)").all():
            flags = pc.equal(pc.utf8_lower(cells), "true").to_pandas()
            return flags.astype("boolean") if cells.null_count else flags
        if _ISO_DATE.match(first):
            with suppress(pa.ArrowInvalid):
                return cells.cast(pa.timestamp("us")).to_pandas().copy()
    if not pc.all(pc.string_is_ascii(present), min_count=0).as_py():
        cells = _composed(cells)
    return cells.to_pandas()


def _warn_of_lookalikes(column: pd.Series, body: Grid) -> None:
    categories = column.dropna().unique()
    seen: dict[str, str] = {}
    for text in map(str, categories) if len(categories) <= FEW_CATEGORIES else ():
        key = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        # In codes of a letter or two, case can carry meaning.
        if len(key) > 2 and seen.setdefault(key, text) != text:
            body.warn(
                f"Column {quoted(column.name)} holds both {seen[key]!r} and {text!r}, which count as "
                "different categories. If they are one, spell them alike."
            )
            return


def _composed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """One spelling for text that looks the same: accents joined to their letters, and plain spaces."""
    coded = cells.combine_chunks().dictionary_encode()
    texts = [unicodedata.normalize("NFC", text).replace("\xa0", " ") for text in coded.dictionary.to_pylist()]
    return pa.chunked_array([pa.array(texts, pa.string()).take(coded.indices)])
