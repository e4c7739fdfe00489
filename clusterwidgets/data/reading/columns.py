"""From the cells of a table to typed columns."""

import unicodedata
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.originals.original import UNNAMED
from clusterwidgets.data.reading import spelling
from clusterwidgets.data.reading.codes import as_numbers, doubt_bare_codes
from clusterwidgets.data.reading.dates import dated_if_days, written_dates
from clusterwidgets.data.reading.grid import Column, Grid, emptied, mask, matches
from clusterwidgets.data.reading.levels import whole_if_possible
from clusterwidgets.data.reading.options import Options
from clusterwidgets.data.reading.strays import stray_question
from clusterwidgets.data.reading.survey import decimal_marks
from clusterwidgets.data.reading.totals import rows_but_totals

FEW_COLUMNS = 50


class Typed(NamedTuple):
    table: pd.DataFrame
    # The decimal mark of each numeric column, by position, and the rows that are not totals.
    marks: dict[int, str]
    rows: slice


def as_table(columns: list[Column], body: Grid, options: Options) -> Typed:
    names = [column.name for column in columns]
    marks = decimal_marks(columns, body, options)
    numbers, strays = _numeric_columns(names, body, marks, options)
    body.notes.extend(
        doubt_bare_codes(((name, numbers.get(i, body.columns[i])) for i, name in enumerate(names)), options)
    )
    for i, values in numbers.items() if options.codes else ():
        values[np.isin(values, list(as_numbers(options.missing_words(names[i])).values()))] = np.nan
    rows = rows_but_totals(body, numbers) if options.skipfooter is None else slice(None)
    if rows != slice(None):
        body, numbers = body.rows(rows), {i: values[rows] for i, values in numbers.items()}

    typed = _other_columns({i: each for i, each in enumerate(columns) if i not in numbers}, body, options)
    for i, values in numbers.items():
        values = whole_if_possible(values)
        typed[names[i]] = values if options.dates == "iso" else dated_if_days(names[i], values, body)
    for i, are_stray in strays.items():
        words = body.columns[i].to_numpy()
        typed[names[i]] = np.where(are_stray[rows], words, np.asarray(typed[names[i]], object))
    # Joining the columns into one block is slow for a long table, and pays off only for a wide one.
    table = pd.DataFrame({name: typed[name] for name in names}, copy=len(names) > FEW_COLUMNS)
    table.attrs = {"notes": body.notes, **_declared(columns, typed)}
    return Typed(table, marks, rows)


def _declared(columns: list[Column], typed: dict[str, Any]) -> dict[Hashable, Any]:
    listed_words = [each.name for each in columns if each.levels and typed[each.name].dtype == "category"]
    attrs = {
        "variable_labels": {each.name: each.label for each in columns if each.label not in ("", each.name)},
        "value_labels": {
            name: dict(enumerate(levels, 1))
            for name in listed_words
            if (levels := typed[name].cat.categories).inferred_type == "string"
        },
        "roles": {each.name: each.role for each in columns if each.role},
        "weight": next((each.name for each in columns if each.role == "weight"), None),
    }
    return {key: value for key, value in attrs.items() if value}


def _numeric_columns(
    names: list[str], body: Grid, marks: dict[int, str], options: Options
) -> tuple[dict[int, NDArray[np.float64]], dict[int, NDArray[np.bool_]]]:
    """With the cells that are no numbers, where those are kept."""
    numbers, flags, kept = {}, {}, {}
    for i, mark in marks.items():
        cells, words = body.columns[i], options.missing_words(names[i])
        if body.stored is not None and mark == ",":
            cells = pc.if_else(body.stored[:, i], pc.replace_substring(cells, ".", ","), cells)
        # Codes that are numbers are blanked later, once it is known where they stand.
        words = [word for word in words if word not in as_numbers(words)]
        values = None if words else spelling.parse_plain(cells, mark)
        if values is None:
            cells = emptied(cells, spelling.are_among(cells, spelling.MISSING_NUMBER + words))
            values = spelling.parse_plain(cells, mark)
        if values is None:
            values = spelling.parse(cells, mark)
            flags[names[i]] = spelling.flags_in(cells.filter(~np.isnan(values)))
            strays = np.flatnonzero(np.isnan(values) & mask(cells.is_valid()))
            strays = strays[~spelling.are_missing(cells.take(strays), [])]
            if len(strays) and options.loose:
                values[strays] = spelling.parse_loosely(cells.take(strays), mark)
                body.notes.append(
                    f"In {quoted(names[i])}, {counted(len(strays), 'cell')} had to be read loosely."
                )
                strays = strays[np.isnan(values[strays])]
            if len(strays) and options.keeps_strays:
                kept[i] = np.bincount(strays, minlength=len(values)) > 0
            elif len(strays):
                raise stray_question(names, body, marks, i, strays, options)
        numbers[i] = values
    if seen := sorted({flag.strip() for each in flags.values() for flag in each}):
        where = listed(quoted(name) for name, each in flags.items() if each)
        body.notes.append(f"Numbers in {where} have flags ({listed(seen)}), which were passed over.")
    return numbers, kept


def _other_columns(columns: dict[int, Column], body: Grid, options: Options) -> dict[str, Any]:
    texts = {each.name: _present(each.name, body.columns[i], options) for i, each in columns.items()}
    kept = {each.name for each in columns.values() if each.is_text} | set(options.text)
    free = [each.name for each in columns.values() if each.name not in kept and each.levels is None]
    typed = written_dates({name: texts[name] for name in free}, body, options)
    for column in (each for each in columns.values() if each.name not in typed):
        cells = texts[column.name]
        if column.name in free and (measured := spelling.parse_measured(cells)):
            typed[column.name] = pd.Series(whole_if_possible(measured[0]))
            body.notes.append(f"The numbers in {quoted(column.name)} are all in {measured[1]}.")
            continue
        typed[column.name] = cells.to_pandas() if column.name in kept else _typed(column, cells)
    return typed


def _present(name: str, cells: pa.ChunkedArray, options: Options) -> pa.ChunkedArray:
    unknown = [] if name in options.text else ["?"]
    cells = emptied(cells, spelling.are_among(cells, options.missing_words(name) + unknown))
    missing = spelling.are_among(cells, spelling.MISSING_TEXT)
    # Among two-letter codes, NA is Namibia or North America.
    if missing.any() and matches(cells, "[A-Z]{2}").sum() < len(cells) - cells.null_count:
        cells = emptied(cells, missing)
    return cells if pc.all(pc.string_is_ascii(cells), min_count=0).as_py() else _composed(cells)


def _typed(column: Column, cells: pa.ChunkedArray) -> pd.Series:
    present = cells.drop_null()
    if column.levels is not None:
        return _categories(cells, column.levels)
    if len(present) and all(matches(some, "(?i:true|false)").all() for some in (present[:1], present)):
        flags = pc.equal(pc.utf8_lower(cells), "true").to_pandas()
        return flags.astype("boolean") if cells.null_count else flags
    # A few remarks in the margin all differ, yet do not name the rows.
    is_margin = column.name.startswith(UNNAMED) and 2 * len(present) < len(cells)
    return cells.to_pandas().astype("category") if is_margin else cells.to_pandas()


def _categories(cells: pa.ChunkedArray, listed_levels: list[str]) -> pd.Series:
    """In the order in which the file lists them; as numbers if they all are."""
    levels = pd.Index(list(dict.fromkeys([*listed_levels, *sorted(cells.drop_null().unique().to_pylist())])))
    codes = levels.get_indexer(pd.Index(cells.to_pandas()))
    numbers: pd.Index = pd.Index(pd.to_numeric(levels.tolist(), errors="coerce"))
    if numbers.hasnans or not numbers.is_unique:
        return pd.Series(pd.Categorical.from_codes(codes, levels))
    return pd.Series(pd.Categorical.from_codes(codes, numbers).reorder_categories(sorted(numbers)))


def _composed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """One spelling for text that looks the same: accents joined to their letters, and plain spaces."""
    coded = cells.combine_chunks().dictionary_encode()
    texts = [unicodedata.normalize("NFC", text).replace("\xa0", " ") for text in coded.dictionary.to_pylist()]
    return pa.chunked_array([pa.array(texts, pa.string()).take(coded.indices)])
