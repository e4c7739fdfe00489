"""One sheet of an Excel or OpenDocument workbook, as cells."""

import io
import zipfile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clusterwidgets.data.messages import did_you_mean, listed, quoted
from clusterwidgets.data.reading.grid import Grid, trimmed
from clusterwidgets.data.reading.options import MAX_BYTES, require_few_enough_cells
from clusterwidgets.data.reading.spelling import look_like_numbers
from clusterwidgets.data.refusals import Refusal

ROWS_LOOKED_AT = 50
# A cover or a codebook has fewer numbers than this, or has them in one column.
FEWEST_NUMBERS = 6


def split_sheet(content: bytes, wanted: str | int | None) -> tuple[Grid, dict[str, Any]]:
    """The cells, and for `attrs` the name of this sheet and of all."""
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
    return grid, {"sheet": sheet.name, "sheets": names}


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
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    require_few_enough_cells(sheet.height, sheet.width)
    return sheet


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with numbers in several columns; failing that, the widest."""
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
    rows = sheet.to_python(nrows=most_rows)
    stored = np.zeros((len(rows), len(rows[0]) if rows else 0), bool)
    columns = []
    for i, cells in enumerate(zip(*rows, strict=True)):
        stored[:, i] = numbers = [type(cell) in (float, int) for cell in cells]
        values = np.array(cells, dtype=object)
        texts = np.full(len(cells), None, dtype=object)
        texts[~stored[:, i]] = [str(cell) for cell in values[~stored[:, i]]]
        digits = pa.array(np.where(numbers, values, 0).astype(float)).cast(pa.string())
        columns.append(trimmed(pa.chunked_array([pc.coalesce(pa.array(texts, pa.string()), digits)])))
    first = sheet.start[0] + 1 if sheet.start else 1
    return Grid(columns, first + np.arange(len(rows)), "row", stored=stored)
