"""CSV files in the dialect that the table came in, and in which text stays text."""

import pyarrow as pa
import pyarrow.compute as pc

from clusterwidgets.data.reading.guard import guarded
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks
from clusterwidgets.export.formats.outgoing import Column, Outgoing

ROWS_AT_A_TIME = 50_000


def csv_bytes(table: Outgoing) -> bytes:
    """UTF-8, marked as such for Excel."""
    sep, columns, parts = table.original.sep, list[pa.Array](), ["\ufeff".encode()]
    rows = len(table.columns[0].written.headings) + len(table)
    with task("Writing the table", len(table.columns)) as advance:
        # Short columns are searched many at once, as each search takes time to set up.
        for batch in blocks(len(table.columns), max(ROWS_AT_A_TIME // rows, 1)):
            chunks = [chunk for column in table.columns[batch] for chunk in _chunks(column)]
            cells = _quoted(guarded(pa.chunked_array([pa.concat_arrays(chunks)])), sep)
            columns += [cells.slice(start, rows) for start in range(0, len(cells), rows)]
            advance(len(cells) // rows)
    for start in range(0, len(columns[0]), ROWS_AT_A_TIME):
        some = (cells.slice(start, ROWS_AT_A_TIME) for cells in columns)
        lines = pc.binary_join_element_wise(*some, _text(sep), null_handling="replace")
        parts.append("\r\n".join([*lines.to_pylist(), ""]).encode())
    return b"".join(parts)


def _chunks(column: Column) -> list[pa.Array]:
    cells = pa.array(column.texts.array)
    return [pa.array(column.written.headings, pa.large_string()), *getattr(cells, "chunks", [cells])]


def _quoted(cells: pa.ChunkedArray, sep: str) -> pa.ChunkedArray:
    # A spreadsheet that expects another separator would find a formula after it.
    needed = pc.match_substring_regex(cells, rf'["\r\n\x{ord(sep):02x}]|[,;\t]\s*[-+=@]')
    if not pc.any(needed).as_py():
        return cells
    inner, quote = pc.replace_substring(cells, '"', '""'), _text('"')
    return pc.if_else(needed, pc.binary_join_element_wise(quote, inner, quote, _text("")), cells)


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
