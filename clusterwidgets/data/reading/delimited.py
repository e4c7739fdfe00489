"""CSV, TSV, columns parted by blanks and their kin, split into cells."""

import re
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from clusterwidgets.data.reading.decoding import NOT_A_TABLE
from clusterwidgets.data.reading.dialect import (
    LINE_END,
    QUOTED,
    WIDE_GAP,
    Dialect,
    count_numbers,
    find_dialect,
    outside_quotes,
    sample_of,
)
from clusterwidgets.data.reading.grid import Grid, trimmed
from clusterwidgets.data.reading.guard import unguarded
from clusterwidgets.data.reading.options import Options, require_few_enough_cells

BLOCK_BYTES = 1 << 24
_MARKUP = re.compile(r'\s*+(<[?!]|<(html|table)|\[?\s*+\{\s*+"|\[\s*+\[)', re.IGNORECASE)
_DECLARED = re.compile(r'"?sep=([ -~\t])"?[ \t]*+(?:\r\n?|\n)')
_COMMENTS = re.compile(r"(?:\s*+#(?![^\s#])[^\r\n]*+(?:\r\n?|\n))*")


def split_text(text: str, options: Options) -> Grid:
    if _MARKUP.match(text):
        raise ValueError(f"The file holds HTML, XML or JSON. {NOT_A_TABLE}")
    declared = _DECLARED.match(text)
    skipped = max(options.skiprows or 0, bool(declared))
    text = _after(text, skipped)
    comments = _COMMENTS.match(text)[0] if options.skiprows is None else ""  # type: ignore[index]
    sample = sample_of(text[len(comments) :]) or sample_of(text)
    if not sample:
        raise ValueError(f"Nothing is left after line {skipped}." if skipped else "The file is empty.")
    dialect = find_dialect(sample, options.sep or (declared and declared[1]))
    notes = []
    if options.skiprows is None and (above := _lines_above(text, comments, dialect, sample)):
        lines = f"Line {skipped + 1} is" if above == 1 else f"Lines {skipped + 1} to {skipped + above} are"
        notes.append(f"{lines} not data, and passed over: {LINE_END.split(text.lstrip()[:60])[0]!r}.")
        text, skipped = _after(text, above), skipped + above
    if dialect.gap and text.startswith("# "):
        text = text[2:]
    return replace(split(text, dialect, sample, skipped + 1), notes=notes)


def _after(text: str, lines: int) -> str:
    if not lines:
        return text
    end = next(islice(LINE_END.finditer(text), lines - 1, None), None)
    return text[end.end() :] if end else ""


def _lines_above(text: str, comments: str, dialect: Dialect, sample: list[str]) -> int:
    """Comments, and titles that would fall apart at their spaces. The last comment may hold the names."""
    width, remarks = dialect.usual_width(sample)[0], LINE_END.split(comments)[:-1]
    if remarks and len(dialect.fields(sample_of(remarks[-1])[0].removeprefix("# "))) == width:
        return len(remarks) - (not dialect.gap or count_numbers(sample[0]) > 0)
    titles = list(takewhile(lambda line: _is_title(dialect, line, width), sample)) if dialect.gap else []
    # R's names are one field short, and stand right above the data.
    if titles and len(dialect.fields(titles[-1])) == width - 1:
        below = sample[len(titles)]
        titles = titles[:-1] if count_numbers(below) or QUOTED in below else titles
    if not titles:
        return len(remarks)
    last = next(islice(re.compile(r"\S[^\r\n]*").finditer(text, len(comments)), len(titles) - 1, None))
    return len(LINE_END.findall(text, 0, last.end())) + 1


def _is_title(dialect: Dialect, line: str, width: int) -> bool:
    fields = len(dialect.fields(line))
    return fields != width and 2 * count_numbers(line) < fields


def split(text: str, dialect: Dialect, sample: list[str], first_line: int) -> Grid:
    sep, width = dialect.sep, dialect.usual_width(sample)[0]
    if dialect.gap:
        # R puts a backslash before a quote within quotes.
        text = "\n" + text.replace("\r\n", "\n").replace("\r", "\n").replace('\\"', '""') + "\n"
        text = outside_quotes(text, WIDE_GAP, sep).replace(f"\n{sep}", "\n").replace(f"{sep}\n", "\n")[1:]
    elif any(f"{sep} " in line for line in sample) and '"' in text:
        # Arrow cannot pass over the spaces between a separator and a quote.
        text = outside_quotes(text, f"{re.escape(sep)} +(?=\0)", sep)
    try:
        grid = _split(text.encode(), sep, width, first_line)
        if sep == "\t" and not _is_even(grid) and "\t\t" in text:
            # Tabs that line columns up. Where they stand for empty cells, dropping them leaves lines uneven.
            text = outside_quotes(text, r"\t(?=[\t\r\n])", "")
            lined_up = _split(text.encode(), sep, dialect.usual_width(sample_of(text))[0], first_line)
            return lined_up if _is_even(lined_up) else grid
    except pa.ArrowInvalid as error:
        raise ValueError(f"The file cannot be split into cells ({error}). Look for an open quote.") from error
    return grid


def _is_even(grid: Grid) -> bool:
    """Whether all lines have one number of fields, but for titles and empty lines."""
    assert grid.fields is not None
    widths = grid.fields[grid.fields > 1]
    return bool((widths == widths[:1]).all())


def _split(data: bytes, sep: str, width: int, first_line: int) -> Grid:
    """Arrow splits the lines that have the usual number of fields; the few others are put back among them."""
    line_count = data.count(b"\n") or data.count(b"\r")
    require_few_enough_cells(line_count, width)
    columns, uneven = _columns(data, sep, width)
    fields = np.full(len(columns[0]) + len(uneven), width)
    for row in uneven:
        if "\n" in row.text and row.text.count('"') % 2:
            raise _open_quote(row.text, first_line + row.number - 1)
    if uneven:
        places = np.array([row.number - 1 for row in uneven])
        fields[places] = [row.actual_columns for row in uneven]
        widest = max(width, int(fields.max()))
        require_few_enough_cells(len(fields), widest)
        padded = "".join(f"{row.text}{sep * (widest - row.actual_columns)}\n" for row in uneven)
        others, unclosed = _columns(padded.encode(), sep, widest)
        if unclosed:
            raise _open_quote(unclosed[0].text, first_line + places[unclosed[0].number - 1])
        columns = _merged(columns, others, places)
    lines = first_line + np.arange(len(fields))
    if b'"' in data and line_count + (not data.endswith((b"\n", b"\r"))) > len(fields):
        lines += _breaks_above(columns, sep, lines, is_closed=data.rstrip().endswith(b'"'))
    if b"'" in data:
        columns = list(map(unguarded, columns))
    return Grid(list(map(trimmed, columns)), lines, "line", fields, sep=sep, untrimmed=columns)


def _columns(data: bytes, sep: str, width: int) -> tuple[list[pa.ChunkedArray], list[arrow_csv.InvalidRow]]:
    uneven = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    names = [str(i) for i in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        # Only a single thread can number the lines that it sets aside.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=sep,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return table.columns, uneven


def _merged(
    columns: list[pa.ChunkedArray], others: list[pa.ChunkedArray], places: np.ndarray
) -> list[pa.ChunkedArray]:
    even, added = len(columns[0]), np.arange(len(places))
    order = pa.array(np.insert(np.arange(even), places - added, even + added))
    columns = columns + [pa.chunked_array([pa.repeat("", even)])] * (len(others) - len(columns))
    return [
        pa.chunked_array([*column.chunks, *other.chunks]).take(order)
        for column, other in zip(columns, others, strict=True)
    ]


def _breaks_above(columns: list[pa.ChunkedArray], sep: str, lines: np.ndarray, is_closed: bool) -> np.ndarray:
    """For each row, the line breaks within the cells above it. A stray quote makes a cell of whole rows."""
    breaks = np.array([np.asarray(pc.count_substring(column, "\n")) for column in columns])
    per_row = breaks.sum(axis=0)
    above = np.cumsum(per_row) - per_row
    if breaks[-1, -1] and not is_closed:
        raise _open_quote(columns[-1][-1].as_py(), lines[-1] + above[-1])
    for column, row in np.argwhere(breaks > 1).tolist() if len(columns) > 1 else ():
        cell = columns[column][row].as_py()
        middle = [line.split(sep) for line in cell.split("\n")[1:-1]]
        if all(len(fields) == len(columns) for fields in middle) and all(
            count_numbers(fields[i].strip()) == count_numbers(other[row].as_py().strip())
            for i, other in enumerate(columns)
            if i != column
            for fields in middle
        ):
            raise _open_quote(cell, lines[row] + above[row])
    return above


def _open_quote(text: str, line: int) -> ValueError:
    start = LINE_END.split(text[:40])[0]
    return ValueError(
        f"A quote at {start!r} on line {line} swallows the lines after it. Close it or remove it."
    )
