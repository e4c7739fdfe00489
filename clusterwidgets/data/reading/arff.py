"""Weka's ARFF files: declarations, then comma-separated rows.

`scipy.io.arff` refuses text attributes, sparse rows, and quotes that the first row does not have.
"""

import re
from dataclasses import replace

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.reading.delimited import split
from clusterwidgets.data.reading.dialect import LINE_END, find_dialect, sample_of
from clusterwidgets.data.reading.grid import Column, Grid, Origin
from clusterwidgets.data.reading.layout import require_even_lines, with_distinct_names
from clusterwidgets.data.reading.options import NO_ROWS, require_few_enough_cells

_STRING = r"""(?<!\\)(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_START = re.compile(r"(?:\s++|%[^\r\n]*+)*@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    rf"^[ \t]*+@attribute\s++({_STRING}|[^\s{{]++)\s*+(?:\{{((?:{_STRING}|[^}}])*)|(\w+))", re.I | re.M
)
_DATA = re.compile(r"^[ \t]*+@data\b.*", re.I | re.M)
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|%.*")
_ITEM = re.compile(rf"(?:{_STRING}|[^,])+")
_SPARSE_ROW = re.compile(r"^[ \t]*+\{(.*)\}[ \t]*$", re.M)


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def split_arff(text: str) -> tuple[Grid, list[Column], Grid]:
    """All the lines of data, the columns, and their rows."""
    text = LINE_END.sub("\n", text) if "\r" in text else text
    start = _DATA.search(text)
    head = _STRING_OR_COMMENT.sub(r"\1", text[: start.end()]) if start else ""
    columns = [_column(*declared) for declared in _ATTRIBUTE.findall(head)]
    if not (start and columns):
        raise ValueError("This ARFF file lacks its @attribute lines or its @data line.")
    rows = text[start.end() :]
    if "{" in rows:
        require_few_enough_cells(rows.count("\n"), len(columns))
        zeros = [_in_quotes(column.levels[0]) if column.levels else "0" for column in columns]
        rows = _SPARSE_ROW.sub(lambda row: _in_full(row[1], zeros), rows)
    rows = _STRING_OR_COMMENT.sub(lambda found: found[1] and _in_quotes(_unquoted(found[1])), rows)
    if not (sample := sample_of(rows)):
        raise ValueError(NO_ROWS)
    dialect = find_dialect(sample, "," if "," in sample[0] else " ")
    grid = split(rows, dialect, sample, head.count("\n") + 1)
    body, used = grid.without_empty_rows(), list(range(len(columns)))
    if len(body.columns) < len(columns):
        raise ValueError(f"The file declares {len(columns)} attributes, but no row has so many values.")
    require_even_lines(body, len(columns))
    body = replace(body.only_columns(used), origin=Origin(used, used))
    return grid, with_distinct_names(columns, body.notes), body


def _column(name: str, levels: str, kind: str) -> Column:
    name = _unquoted(name)
    if kind.lower() == "relational":
        raise ValueError(f"Attribute {quoted(name)} holds a table in each row. Flatten it in Weka first.")
    listed = None if kind else [_unquoted(level).strip() for level in _ITEM.findall(levels)]
    return Column(name, is_text=kind.lower() == "string", levels=listed)


def _unquoted(text: str) -> str:
    text = text.strip()
    if not re.fullmatch(_STRING, text):
        return text
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], text[1:-1])


def _in_quotes(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _in_full(sparse: str, zeros: list[str]) -> str:
    """A sparse row lists positions with their values. The others are 0, or the first category."""
    values = zeros.copy()
    for item in filter(str.strip, _ITEM.findall(sparse)):
        position, _, value = item.strip().partition(" ")
        if not (position.isdecimal() and int(position) < len(values)):
            raise ValueError(f"A sparse row has {item.strip()[:40]!r}, which names no attribute.")
        values[int(position)] = value
    return ",".join(values)
