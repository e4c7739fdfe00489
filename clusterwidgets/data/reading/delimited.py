"""CSV, TSV and their kin, split into cells."""

import csv
import io
import re
from itertools import islice
from statistics import mode

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from clusterwidgets.data.reading.grid import Grid, trimmed
from clusterwidgets.data.reading.options import (
    NAME_ENCODING,
    SEPARATOR_NAMES,
    Ambiguous,
    Options,
    require_few_enough_cells,
)
from clusterwidgets.data.refusals import Refusal, Remedy

SEPARATORS = (",", ";", "\t", "|")
# What Excel and Notepad write, in any of Windows' main languages.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)
TELLING_LINES = 1_000
SAMPLE_BYTES = 2_000_000
SAMPLE_LINES = 60
DIALECT_CHARACTERS = 20_000
BLOCK_BYTES = 1 << 24
_OTHER_FORMATS = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc", b"Rar!", b"%PDF", b"\x89PNG", b"\xff\xd8\xff")
_MARKUP = re.compile(r'\s*(<[?!]|<(html|table)|\[?\s*\{\s*"|\[\s*\[)', re.IGNORECASE)
_NOT_A_TABLE = "This is not a CSV, TSV, Excel, SPSS or Parquet file. Save the table in one of those formats."


def split_text(content: bytes | str, options: Options) -> Grid:
    if isinstance(content, bytes) and content.startswith(_OTHER_FORMATS):
        raise ValueError(f"{_NOT_A_TABLE} If it is compressed, unpack it.")
    notes: list[str] = []
    text = content if isinstance(content, str) else _decode(content, options.encoding, notes)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text:
        text = text.replace("\0", "")
    if _MARKUP.match(text):
        raise ValueError(f"The file holds HTML, XML or JSON. {_NOT_A_TABLE}")
    declared = re.match(r'"?sep=([ -~\t])"?\s*?[\r\n]', text)
    start = options.skiprows or 0
    sample = re.split(r"\r\n|\r|\n", text[:SAMPLE_BYTES], maxsplit=start + SAMPLE_LINES)
    sample = [line for line in sample[start : start + SAMPLE_LINES] if line.strip()]
    if not sample:
        raise ValueError("The file is empty." if not start else f"Nothing is left after line {start}.")
    sep = options.sep or (declared[1] if declared else _separator(sample))
    try:
        if sep == " " or any(f'{sep} "' in line for line in sample):
            text = _without_padding(text, sep)
        width = mode(len(row) for row in _rows(sample, sep))
        grid = _split(text.encode(), sep, width, notes)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise ValueError(f"The file cannot be split into cells ({error}). Look for an open quote.") from error
    return grid.rows(slice(1, None)) if declared else grid


def _decode(content: bytes, encoding: str | None, notes: list[str]) -> str:
    if encoding is None:
        encoding = chardet.detect(_telling_cells(content), include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise Refusal(_NOT_A_TABLE, NAME_ENCODING)
        if not encoding.lower().startswith("utf"):
            notes.append(f"The text was read as {encoding}. If names look wrong, name another encoding.")
    try:
        return content.decode(encoding)
    except LookupError:
        raise Refusal("is not known. Try 'utf-8' or 'cp1252'.", about="encoding", given=encoding) from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} holds bytes that are not {encoding} text.", NAME_ENCODING) from None


def _telling_cells(content: bytes) -> bytes:
    """The cells that are not plain ASCII. A detector made for prose is led astray by all the digits."""
    lines = () if content.isascii() else (line for line in io.BytesIO(content) if not line.isascii())
    cells = re.split(rb"[,;\t\r\n]", b"".join(islice(lines, TELLING_LINES))[:SAMPLE_BYTES])
    return b" ".join(cell for cell in cells if not cell.isascii())


def _separator(sample: list[str]) -> str:
    ends = np.cumsum([len(line) for line in sample])
    enough = np.searchsorted(ends, max(DIALECT_CHARACTERS, 4 * max(map(len, sample)))) + 1
    dialect = clevercsv.Detector().detect("\n".join(sample[:enough]), SEPARATORS, method="consistency")
    spaced_numbers = len(sample) > 1 and re.search(r"\S +[-+.]?\d[\d.,]*$", sample[-1].rstrip())
    if dialect is None or (spaced_numbers and not dialect.delimiter):
        raise Ambiguous(
            f"It is not clear what separates the fields in {sample[-1][:80]!r}.",
            *(Remedy(name, sep=mark) for name, mark in SEPARATOR_NAMES.items() if mark in sample[-1]),
        )
    # A single column has no separator: split on a character that text does not hold.
    return dialect.delimiter or "\x1f"


def _rows(lines: list[str], sep: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=sep, skipinitialspace=True))


def _without_padding(text: str, sep: str) -> str:
    """Arrow cannot pass over the spaces that follow a separator."""
    tight = io.StringIO()
    lines = (line.strip(" \r\n") + "\n" for line in io.StringIO(text, newline=""))
    csv.writer(tight, delimiter=sep).writerows(csv.reader(lines, delimiter=sep, skipinitialspace=True))
    return tight.getvalue()


def _split(data: bytes, sep: str, width: int, notes: list[str]) -> Grid:
    """Arrow splits the lines that have the usual number of fields; the few others are put back among them."""
    line_count = data.count(b"\n") or data.count(b"\r")
    require_few_enough_cells(line_count, width)
    uneven: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number] = row.text
        return "skip"

    names = [str(i) for i in range(width)]
    quoted = b'"' in data
    columns = arrow_csv.read_csv(
        pa.BufferReader(data),
        # Only a single thread can number the lines that it sets aside.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=sep, newlines_in_values=quoted, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ).columns
    fields = np.full(len(columns[0]) + len(uneven), width)
    for number, text in uneven.items():
        if "\n" in text and text.count('"') % 2:
            raise _open_quote(text.split("\n")[0], number)
    if uneven:
        rows = [next(iter(_rows([text], sep)), []) for text in uneven.values()]
        places = np.fromiter(uneven, np.intp) - 1
        fields[places] = list(map(len, rows))
        require_few_enough_cells(len(fields), int(fields.max()))
        columns = _merged(columns, rows, places)
    lines = np.arange(1, len(fields) + 1)
    if quoted and line_count + (not data.endswith((b"\n", b"\r"))) > len(fields):
        lines = _lines_past_breaks(columns, sep, width)
    return Grid(list(map(trimmed, columns)), lines, "line", fields, comma_separated=sep == ",", notes=notes)


def _merged(
    columns: list[pa.ChunkedArray], rows: list[list[str]], places: np.ndarray
) -> list[pa.ChunkedArray]:
    even = len(columns[0])
    order = pa.array(np.insert(np.arange(even), places - np.arange(len(rows)), even + np.arange(len(rows))))
    merged = []
    for i in range(max(len(columns), *map(len, rows))):
        chunks = columns[i].chunks if i < len(columns) else [pa.repeat("", even)]
        others = pa.array([row[i] if i < len(row) else "" for row in rows], pa.string())
        merged.append(pa.chunked_array([*chunks, others]).take(order))
    return merged


def _lines_past_breaks(columns: list[pa.ChunkedArray], sep: str, width: int) -> np.ndarray:
    """Line numbers where cells hold line breaks. A stray quote makes such a cell out of whole rows."""
    breaks = [np.asarray(pc.count_substring(column, "\n")) for column in columns]
    per_row = np.sum(breaks, axis=0)
    lines = np.arange(1, len(per_row) + 1) + np.cumsum(per_row) - per_row
    for column, counts in zip(columns, breaks, strict=True):
        for row in np.flatnonzero(counts):
            first, *rest = column[row].as_py().split("\n")
            if width > 1 and len(rest) > 1 and all(line.count(sep) == width - 1 for line in rest[:-1]):
                raise _open_quote(first, lines[row])
    return lines


def _open_quote(text: str, line: int) -> ValueError:
    return ValueError(
        f"A quote at {text[:40]!r} on line {line} swallows the lines after it. Close it or remove it."
    )
