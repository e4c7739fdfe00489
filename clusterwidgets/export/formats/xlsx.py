"""Excel files. Each cell is written by its type, never by what its text looks like."""

import io
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.originals.texts import as_text, fits_a_float
from clusterwidgets.data.reading.options import TABLE_SHEET
from clusterwidgets.data.writing import scratch_folder
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.export.formats.number_formats import date_format, is_day_first, number_format
from clusterwidgets.export.formats.outgoing import Column, Outgoing

ROWS_AT_A_TIME = 5000
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
# Excel takes 1900 for a leap year, and keeps 15 digits.
FIRST_DAY, LONG_NUMBER = (1900, 3), 10**15
# Stands for the headings' style among the number formats.
BOLD = "bold"


def xlsx_bytes(table: Outgoing, add_sheets: Callable[[Any], None]) -> bytes:
    top, width = len(table.columns[0].written.headings), len(table.columns)
    if top + len(table) > SHEET_ROWS or width > SHEET_COLUMNS:
        raise ValueError(
            f"An Excel sheet holds {SHEET_ROWS - top:,} rows and {SHEET_COLUMNS:,} columns, and this table "
            f"has {len(table):,} and {width:,}. Save it as CSV."
        )
    file = io.BytesIO()
    with scratch_folder() as folder, task("Writing the table", len(table)) as advance:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True, "tmpdir": folder})
        try:
            _fill(book, book.add_worksheet(TABLE_SHEET), table, advance)
            add_sheets(book)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    return file.getvalue()


def _fill(book: Any, sheet: Any, table: Outgoing, advance: Callable[[int], None]) -> None:
    headings = [column.written.headings for column in table.columns]
    top, write = len(headings[0]), _cell_writer(book, sheet, [column.name for column in table.columns])
    sheet.freeze_panes(top, 0)
    sheet.autofilter(top - 1, 0, top - 1 + len(table), len(headings) - 1)
    for place, column in enumerate(table.columns):
        # A date or a formatted number that does not fit shows as ####.
        longest = max(map(len, column.texts[:100].dropna()), default=0) if not column.is_measured else 0
        sheet.set_column(place, place, min(max(len(headings[place][0]) + 4, longest + 2, 12), 40))
    for row, texts in enumerate(zip(*headings, strict=True)):
        for place, text in enumerate(texts):
            write(row, place, text, BOLD)
    columns = [*map(_cells_and_formats, table.columns)]
    for start in range(0, len(table), ROWS_AT_A_TIME):
        cells, formats = (
            np.column_stack([each[start : start + ROWS_AT_A_TIME].astype(object) for each in side])
            for side in zip(*columns, strict=True)
        )
        present = np.nonzero(pd.notna(cells))
        places = (top + start + present[0]).tolist(), present[1].tolist()
        for row, place, cell, form in zip(*places, cells[present], formats[present], strict=True):
            if form is None and type(cell) is float and _is_short(cell):
                sheet.write_number(row, place, cell)
            else:
                write(row, place, cell, form)
        advance(len(cells))


def _is_short(number: float) -> bool:
    """Whether it has at most 15 digits, and so needs no care."""
    return -1e7 < number < 1e7 and round(number * 1e8) / 1e8 == number


def _cells_and_formats(column: Column) -> tuple[np.ndarray, np.ndarray]:
    values, formats = column.plain, np.full(len(column.values), None)
    if column.kind != "text":
        if column.formats is not None:
            np.copyto(formats, column.formats.to_numpy(object), where=column.formats.notna().to_numpy())
        return column.stored.to_numpy(None if column.stored.dtype == float else object), formats
    if column.holds_numbers and not column.holds_codes:
        cells = values.to_numpy(object) if values.dtype.kind != "f" and not values.hasnans else column.numbers
        is_typed = ~np.isnan(column.numbers)
        for row, text in column.spellings.items():
            formats[row] = number_format(text, column.written.mark)
            is_typed[row] = formats[row] is not None
    elif isinstance(values.dtype, np.dtype) and values.dtype.kind == "M":
        cells, is_typed = values.to_numpy(object), (values >= datetime(*FIRST_DAY, 1)).to_numpy()
        day_first = is_day_first(column.texts, values)
        formats[is_typed] = [date_format(text, day_first) for text in column.texts[is_typed]]
    else:
        # Excel has no time zones. What the file did not spell has a type of the user's own.
        is_text = column.holds_codes or values.dtype.kind == "M"
        is_flag = pd.api.types.infer_dtype(values) == "boolean"
        cells, is_typed = (
            values.to_numpy(object),
            ~column.is_empty & (~column.has_cell | is_flag) & (not is_text),
        )
    return cells if is_typed.all() else np.where(is_typed, cells, column.texts.to_numpy(object)), formats


class _Exact(float):
    """XlsxWriter would round to 16 digits."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0").upper()


def _cell_writer(book: Any, sheet: Any, names: list[Any]) -> Callable[[int, int, Any, Any], None]:
    @cache
    def style(form: str | int | None) -> Any:
        return form and book.add_format({"bold": True} if form == BOLD else {"num_format": form})

    def write(row: int, column: int, cell: Any, form: Any) -> None:
        if isinstance(cell, bool | np.bool_):
            sheet.write_boolean(row, column, bool(cell))
        elif _is_number(cell):
            form = form or (number_format(f"{cell:f}", ".") if isinstance(cell, Decimal) else None)
            # With no format, Excel shows an identifier of 12 digits with an exponent.
            form = form or ("0" if 1e11 <= abs(cell) < LONG_NUMBER and cell % 1 == 0 else None)
            sheet.write_number(row, column, _Exact(cell), style(form))
        elif usual := _time_format(cell):
            sheet.write_datetime(row, column, cell, style(form or usual))
        elif len(text := as_text(cell)) > CELL_CHARACTERS:
            raise ValueError(
                f"Row {row} of {quoted(names[column])} has more than the {CELL_CHARACTERS:,} characters "
                "that an Excel cell holds. Save the table as CSV."
            )
        elif text:
            write_text(sheet, row, column, text, style(form))

    return write


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would pass such text on as markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [style]))
    elif text:
        sheet.write_string(row, column, text, style)
    else:
        sheet.write_blank(row, column, None, style)


def _is_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return -np.inf < cell < np.inf
    if isinstance(cell, Integral):
        return abs(int(cell)) < LONG_NUMBER
    return (
        fits_a_float(cell)
        if isinstance(cell, Decimal)
        else isinstance(cell, Real) and np.isfinite(float(cell))
    )


def _time_format(cell: Any) -> str | None:
    if isinstance(cell, date) and (cell.year, cell.month) >= FIRST_DAY:
        return "yyyy-mm-dd hh:mm:ss" if isinstance(cell, datetime) and cell.time() != time() else "yyyy-mm-dd"
    if isinstance(cell, timedelta) and cell.days >= 0:
        return "[h]:mm:ss"
    return "hh:mm:ss" if isinstance(cell, time) else None
