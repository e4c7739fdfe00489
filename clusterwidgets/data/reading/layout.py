"""Where the table lies among titles, notes and empty rows, and what its columns are called."""

import re
import unicodedata
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.reading.grid import Grid, mask
from clusterwidgets.data.reading.header import Top, find_header
from clusterwidgets.data.reading.options import NO_ROWS, Options
from clusterwidgets.data.refusals import Refusal, Remedy

MOST_FOOTNOTES = 30
_FOOTNOTE = re.compile(
    r"[*#(`©†]|\w+( \w+)? ?[:\uff1a]|(source|note|fuente|nota|quelle|fonte)s?\b", re.IGNORECASE
)


def find_table(grid: Grid, options: Options) -> tuple[list[str], Grid]:
    """The column names, and the rows of data."""
    if options.skiprows:
        grid = grid.rows(slice(int(np.searchsorted(grid.lines, options.skiprows + 1)), None))
    grid = grid.without_empty_rows()
    if options.skipfooter:
        grid = grid.rows(slice(max(len(grid) - options.skipfooter, 0)))
    elif options.skipfooter is None and len(grid):
        grid = _without_footnotes(grid)
    if not len(grid):
        raise ValueError("The file is empty, or nothing is left between the lines that are passed over.")

    top = Top.of(grid, options)
    header, first_data = find_header(top, options)
    for row in range(first_data):
        if row != header:
            _note_passed_over(grid, row, top.texts[row])
    body = grid.rows(slice(first_data, None))
    if not len(body):
        raise ValueError(NO_ROWS)
    names = [""] * len(grid.columns) if header is None else list(top.texts[header])
    if body.fields is not None and grid.fields is not None:
        width = int(np.median(body.fields) if header is None else grid.fields[header])
        # R's write.table gives the column of row names no field in the header.
        if header is not None and (body.fields == width + 1).all() and _holds_row_names(body, width):
            names, width = ["", *names[:-1]], width + 1
        _check_field_counts(body, body.fields, width)

    used = [i for i, column in enumerate(body.columns) if names[i] or column.null_count < len(body)]
    if header is None:
        grid.notes.append("The table has no column names, so they are V1, V2, ...")
        return [f"V{i + 1}" for i in range(len(used))], body.only_columns(used)
    return _distinct_names([names[i] for i in used], grid.notes), body.only_columns(used)


def _note_passed_over(grid: Grid, row: int, cells: NDArray[np.object_]) -> None:
    text = " ".join(filter(None, cells))
    grid.notes.append(f"{grid.place(row).capitalize()} is not data and was passed over: {text[:60]!r}.")


def _without_footnotes(grid: Grid) -> Grid:
    """A lone cell at the bottom is a note if it is set apart or reads like one; else it is a row's name."""
    offset = max(len(grid) - MOST_FOOTNOTES, 0)
    texts = grid.rows(slice(offset, None)).texts()
    full = np.flatnonzero((texts != "").sum(axis=1) > 1)
    for row in range(full[-1] + 1, len(texts)) if len(full) else ():
        text, at = "".join(texts[row]), offset + row
        set_apart = grid.lines[at] > grid.lines[at - 1] + 1 or (
            grid.fields is not None and grid.fields[at] == 1
        )
        if _FOOTNOTE.match(text) or (set_apart and any(map(str.isalpha, text))):
            for note in range(row, len(texts)):
                _note_passed_over(grid, offset + note, texts[note])
            return grid.rows(slice(at))
    return grid


def _holds_row_names(body: Grid, last: int) -> bool:
    return body.columns[last].null_count < len(body) and len(body.columns[0].unique()) == len(body)


def _check_field_counts(body: Grid, fields: NDArray[np.intp], width: int) -> None:
    for column in body.columns[width:]:
        if column.null_count < len(body):
            row = int(mask(column.is_valid()).argmax())
            raise Refusal(
                f"Line {body.lines[row]} has {fields[row]} fields where the table has {width}, so "
                f"{column[row].as_py()!r} has no column. Put quotes around a value that holds the separator.",
                Remedy("Name the separator", sep=...),
                Remedy("Say where the table starts", skiprows=...),
            )
    last_used = max((i for i, column in enumerate(body.columns) if column.null_count < len(body)), default=0)
    short = body.lines[fields <= last_used]
    if len(short):
        # Programs do leave off empty fields at the end, but one lost in the middle would look the same.
        body.warn(
            f"Fields are missing from {counted(len(short), 'line')} ({listed(map(str, short))}); "
            "the last cells there were taken as empty."
        )


def _distinct_names(written: list[str], notes: list[str]) -> list[str]:
    names = [
        " ".join(unicodedata.normalize("NFC", n).split()) or f"Unnamed: {i}" for i, n in enumerate(written)
    ]
    taken, uses = set(names), Counter[str]()
    for i, name in enumerate(names):
        if uses[name]:
            while (renamed := f"{name}.{uses[name]}") in taken:
                uses[name] += 1
            names[i] = renamed
            taken.add(renamed)
            notes.append(f"Another column named {quoted(name)} became {quoted(renamed)}.")
        uses[name] += 1
    return names
