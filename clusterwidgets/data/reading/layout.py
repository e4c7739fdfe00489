"""Where the table lies among titles, notes and empty rows, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.originals.original import UNNAMED
from clusterwidgets.data.reading.grid import Column, Grid, Origin, Positions, mask, matches
from clusterwidgets.data.reading.header import Top, find_header
from clusterwidgets.data.reading.names import named_columns
from clusterwidgets.data.reading.options import NO_ROWS, Options
from clusterwidgets.data.reading.orange import orange_heading
from clusterwidgets.data.reading.spelling import FLAGS, look_like_numbers
from clusterwidgets.data.reading.strays import outside_the_table
from clusterwidgets.data.refusals import Refusal, Remedy

MOST_FOOTNOTES = 30
_FOOTNOTE = re.compile(
    r"[*#(`©†]|___|---|\w+( \w+)? ?[:\uff1a]|(source|note|fuente|nota|quelle|fonte)s?\b", re.IGNORECASE
)


def find_table(grid: Grid, options: Options) -> tuple[list[Column], Grid]:
    """The columns, and the rows of data."""
    if options.skiprows:
        grid = grid.rows(slice(int(np.searchsorted(grid.lines, options.skiprows + 1)), None))
    grid = grid.without_empty_rows()
    footers = _footnotes(grid) if options.skipfooter is None else options.skipfooter
    if len(grid) <= footers:
        raise ValueError("The file is empty, or nothing is left between the lines that are passed over.")
    grid = grid.rows(slice(len(grid) - footers))

    top = Top.of(grid, options)
    if options.header is not False and not options.header_rows and (declared := orange_heading(top)):
        columns, headings, naming_row = declared[0], range(declared[1]), 0
    else:
        headings = find_header(top, options)
        for row in range(headings.start):
            grid.note_passed_over(row, top.texts[row])
        columns, naming_row = named_columns(top, headings)
    body = replace(grid.rows(slice(headings.stop, None)), headings=len(headings), footers=footers)
    if not len(body):
        raise ValueError(NO_ROWS)
    shift = width = 0
    if body.fields is not None and grid.fields is not None:
        # Half a matrix of distances has one field more on each line.
        fields = body.fields[-1:] if len(body) > 2 and (np.diff(body.fields) == 1).all() else body.fields
        width = int(grid.fields[headings].max() if headings else np.median(fields))
        if headings and _holds_row_names(body, fields, width):
            columns, width, shift = [Column(""), *columns[:-1]], width + 1, 1
        require_even_lines(body, width)

    used = [i for i, column in enumerate(columns) if column.name or not _is_dispensable(body, i)]
    filled = [i for i, cells in enumerate(body.columns) if columns[i].name or cells.null_count < len(body)]
    span = range(0 if width else min(filled), max(width, max(filled) + 1))
    body = replace(body, origin=Origin(span, used, grid.lines[headings].tolist(), naming_row, shift))
    if not headings:
        grid.notes.append("The table has no column names, so they are V1, V2, ...")
        return [Column(f"V{i + 1}") for i in range(len(used))], body.only_columns(used)
    return with_distinct_names([columns[i] for i in used], grid.notes), body.only_columns(used)


def _is_dispensable(body: Grid, column: int) -> bool:
    """Whether a column with no name is empty, or holds the flags of a few of the numbers to its left."""
    cells = body.columns[column].drop_null()
    if body.headings and column and 0 < len(cells) < len(body) and matches(cells, FLAGS).all():
        if (note := "Columns with no name that hold only flags were passed over.") not in body.notes:
            body.notes.append(note)
        return True
    return not len(cells)


def _footnotes(grid: Grid) -> int:
    """A few words at the bottom are a note if they are set apart or read like one; else a row's name."""
    tail = grid.rows(slice(max(len(grid) - MOST_FOOTNOTES, 0), None))
    if not len(tail):
        return 0
    texts, numbers = tail.texts(), tail.by_cell(look_like_numbers(tail.flat())).any(axis=1)
    counts = (texts != "").sum(axis=1)
    full = np.flatnonzero((counts > 1) & (numbers | (2 * counts > counts.max()) | (not numbers.any())))
    for row in range(full[-1] + 1, len(tail)) if len(full) else ():
        text = "".join(texts[row])
        set_apart = tail.lines[row] > tail.lines[row - 1] + 1 or (
            tail.fields is not None and tail.fields[row] == 1
        )
        if (counts[row] == 1 and _FOOTNOTE.match(text)) or (set_apart and any(map(str.isalpha, text))):
            for note in range(row, len(tail)):
                tail.note_passed_over(note, texts[note])
            return len(tail) - row
    return 0


def _holds_row_names(body: Grid, fields: Positions, last: int) -> bool:
    """R's write.table gives the column of row names no field in the header."""
    is_longer = np.median(fields) == last + 1 and body.columns[last].null_count < len(body)
    return bool(is_longer) and len(body.columns[0].unique()) == len(body)


def require_even_lines(body: Grid, width: int) -> None:
    assert body.fields is not None
    for column in body.columns[width:]:
        if column.null_count < len(body):
            row = int(mask(column.is_valid()).argmax())
            remedies = outside_the_table(body, row)
            if body.headings and len(body) > 2 and (body.fields == body.fields[0]).all() and width > 1:
                remedies.append(Remedy("The table starts there", skiprows=int(body.lines[0]) - 1))
            if width == 1 and body.comma_separated and body.headings is not None:
                remedies.append(Remedy("Each line is one value", sep="|"))
            raise Refusal(
                f"Line {body.lines[row]} has {body.fields[row]} fields where the table has {width}, so "
                f"{column[row].as_py()[:60]!r} has no column. Put quotes around a value that holds the "
                "separator.",
                *remedies,
            )
    last_used = max((i for i, column in enumerate(body.columns) if column.null_count < len(body)), default=0)
    short = body.lines[body.fields <= last_used]
    if len(short):
        # Programs do leave off empty fields at the end, but one lost in the middle would look the same.
        body.warn(
            f"Fields are missing from {counted(len(short), 'line')} ({listed(map(str, short))}); "
            "the last cells there were taken as empty."
        )


def with_distinct_names(columns: list[Column], notes: list[str]) -> list[Column]:
    names = [
        " ".join(unicodedata.normalize("NFC", column.name).split()) or f"{UNNAMED}{i}"
        for i, column in enumerate(columns)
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
    return [
        column if name == column.name else replace(column, name=name)
        for column, name in zip(columns, names, strict=True)
    ]
