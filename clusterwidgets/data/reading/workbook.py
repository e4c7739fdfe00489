"""One sheet of an Excel or OpenDocument workbook."""

import io
import zipfile
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from clusterwidgets.data.messages import counted, did_you_mean, listed, quoted
from clusterwidgets.data.originals.original import Reading
from clusterwidgets.data.originals.texts import as_text
from clusterwidgets.data.reading.columns import as_table
from clusterwidgets.data.reading.grid import Grid, trimmed
from clusterwidgets.data.reading.layout import find_table
from clusterwidgets.data.reading.options import (
    MAX_BYTES,
    METHOD_SHEET,
    TABLE_SHEET,
    Options,
    require_few_enough_cells,
)
from clusterwidgets.data.reading.sheet_xml import errors, number_formats, sheet_xml, unworked_formulas
from clusterwidgets.data.reading.spelling import look_like_numbers
from clusterwidgets.data.reading.written import as_written
from clusterwidgets.data.refusals import Refusal

ROWS_LOOKED_AT = 50
# A cover or a codebook has fewer numbers than this, or has them in one column.
FEWEST_NUMBERS = 6


def read_workbook(content: bytes, options: Options) -> Reading:
    wanted = options.sheet
    try:
        _require_small_enough_unpacked(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = _worksheets(book)
        shown = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
        visible = [name for name in names if name in shown]
        sheet = _first_table(book, visible or names) if wanted is None else _load(book, _name(wanted, names))
        grid = _grid(sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"This file could not be read as a workbook ({error}). If it is an archive, unpack it; "
            "otherwise save it again as .xlsx, with no password."
        ) from error
    if wanted is None and len(names) > 1:
        grid.notes.append(f"Sheet {quoted(sheet.name)} was read, of {listed(map(quoted, names))}.")
    if any(column.null_count for column in grid.columns) and (
        cells := unworked_formulas(sheet_xml(content, sheet.name))
    ):
        grid.warn(
            f"The file stores no value for {counted(len(cells), 'formula')} ({listed(cells)}), so those "
            "cells are empty. Open it in a spreadsheet program and save it, to have them worked out."
        )
    columns, body = find_table(grid, options)
    typed = as_table(columns, body, options)
    typed.table.attrs |= {"sheet": sheet.name, "sheets": names}
    return typed.table, lambda: as_written(typed, body, grid, *_cells_and_formats(content, sheet))


def _cells_and_formats(content: bytes, sheet: CalamineSheet) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The sheet's columns as they are stored."""
    cells, xml = np.array(_rows(sheet), object), sheet_xml(content, sheet.name)
    formats, (top, left) = np.full(cells.shape, None), sheet.start or (0, 0)
    for table, found in ((cells, errors(xml)), (formats, number_formats(content, xml))):
        for row, column, value in found:
            if 0 <= row - top < len(table) and 0 <= column - left < table.shape[1]:
                table[row - top, column - left] = value
    cells[cells == ""] = None
    return [*cells.T], [*formats.T]


def sheet_names(content: bytes) -> list[str]:
    """A workbook's sheets, even if none can be read as a table; nothing for any other file."""
    try:
        _require_small_enough_unpacked(content)
        return _worksheets(CalamineWorkbook.from_filelike(io.BytesIO(content)))
    except (CalamineError, zipfile.BadZipFile, ValueError):
        return []


def _worksheets(book: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _require_small_enough_unpacked(content: bytes) -> None:
    if content.startswith(b"PK"):
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if size > MAX_BYTES:
            raise ValueError(
                f"The workbook unpacks to more than the limit of {MAX_BYTES / 1e6:,.0f} MB. Save it as CSV."
            )


def _name(wanted: str | int, names: list[str]) -> str:
    if wanted in names:
        return str(wanted)
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return names[wanted]
    raise Refusal(
        f"is not in the workbook.{did_you_mean(wanted, names)} "
        f"It has {listed(map(quoted, names), 12)}; positions count from 0.",
        about="sheet",
        given=wanted,
    )


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    require_few_enough_cells(sheet.height, sheet.width)
    return sheet


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with numbers in several columns; failing that, the widest."""
    if names[:1] == [TABLE_SHEET] and METHOD_SHEET in names:
        return _load(book, TABLE_SHEET)
    passed = []
    for name in names:
        sheet = _load(book, name)
        top = _grid(sheet, ROWS_LOOKED_AT)
        numbers = top.by_cell(look_like_numbers(top.flat()))
        if numbers.sum() >= FEWEST_NUMBERS and numbers.any(axis=0).sum() > 1:
            return sheet
        passed.append(sheet)
    if not passed:
        raise ValueError("The workbook has no sheet of cells.")
    return max(passed, key=lambda sheet: (sheet.width, sheet.height))


def _grid(sheet: CalamineSheet, most_rows: int | None = None) -> Grid:
    rows, (top, _) = _rows(sheet, most_rows), sheet.start or (0, 0)
    stored = np.zeros((len(rows), len(rows[0]) if rows else 0), bool)
    columns = []
    for i, cells in enumerate(zip(*rows, strict=True)):
        stored[:, i] = numbers = [type(cell) in (float, int) for cell in cells]
        values = np.array(cells, dtype=object)
        texts = np.full(len(cells), None, dtype=object)
        texts[~stored[:, i]] = [_as_text(cell) for cell in values[~stored[:, i]]]
        digits = _digits(np.where(numbers, values, 0).astype(float))
        columns.append(trimmed(pa.chunked_array([pc.coalesce(pa.array(texts, pa.string()), digits)])))
    return Grid(columns, top + 1 + np.arange(len(rows)), "row", stored=stored)


def _rows(sheet: CalamineSheet, most_rows: int | None = None) -> list[list[Any]]:
    """A value merged downwards holds in each row. Merged across, it is a title or a group's heading."""
    rows, (top, left) = sheet.to_python(nrows=most_rows), sheet.start or (0, 0)
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
    return rows


def _as_text(cell: Any) -> str:
    return as_text(cell) if isinstance(cell, timedelta) else str(cell)


def _digits(values: np.ndarray) -> pa.Array:
    """Arrow would give a long identifier an exponent."""
    digits = pa.array(values).cast(pa.string())
    long = (np.abs(values) >= 1e10) & (np.abs(values) < 2**63) & (values == np.round(values))
    if not long.any():
        return digits
    return pc.if_else(long, pa.array(np.where(long, values, 0).astype(np.int64)).cast(pa.string()), digits)
