"""CSV files in the dialect that the table came in, and in which text stays text."""

import pyarrow as pa
import pyarrow.compute as pc

from clusterwidgets.data.reading.guard import guarded
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.export.formats.outgoing import Outgoing

ROWS_AT_A_TIME = 50_000


def csv_bytes(table: Outgoing) -> bytes:
    """UTF-8, marked as such for Excel."""
    sep, columns, parts = table.original.sep, [], ["\ufeff".encode()]
    with task("Writing the table", len(table.columns)) as advance:
        for column in table.columns:
            chunks = [pa.array(column.written.headings), *pa.chunked_array(pa.array(column.texts)).chunks]
            cells = pa.chunked_array([chunk.cast(pa.large_string()) for chunk in chunks])
            columns.append(_quoted(guarded(cells), sep))
            advance(1)
    for start in range(0, len(columns[0]), ROWS_AT_A_TIME):
        some = (cells.slice(start, ROWS_AT_A_TIME) for cells in columns)
        lines = pc.binary_join_element_wise(*some, _text(sep), null_handling="replace")
        parts.append("\r\n".join([*lines.to_pylist(), ""]).encode())
    return b"".join(parts)


def _quoted(cells: pa.ChunkedArray, sep: str) -> pa.ChunkedArray:
    # A spreadsheet that expects another separator would find a formula after it.
    needed = pc.match_substring_regex(cells, rf'["\r\n\x{ord(sep):02x}]|[,;\t]\s*[-+=@]')
    if not pc.any(needed).as_py():
        return cells
    inner, quote = pc.replace_substring(cells, '"', '""'), _text('"')
    return pc.if_else(needed, pc.binary_join_element_wise(quote, inner, quote, _text("")), cells)


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
