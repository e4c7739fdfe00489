"""The question about a cell that is no number, in a column of numbers. No answer to it loses a number."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from clusterwidgets.data.messages import counted, figure, listed, quoted
from clusterwidgets.data.reading.grid import Grid, Positions
from clusterwidgets.data.reading.options import EVERY, Ambiguous, Options
from clusterwidgets.data.reading.spelling import are_among, look_like_numbers, parse_loosely
from clusterwidgets.data.refusals import SPELLED_ENTRIES, Remedy

# A stray cell this near an end of the table may belong to a title or a footnote.
NEAR_THE_EDGE = 10


def stray_question(
    names: list[str], body: Grid, marks: dict[int, str], column: int, strays: Positions, options: Options
) -> Ambiguous:
    cells = body.columns[column].take(strays)
    distinct = cells.unique().to_pylist()
    words = [text for text in distinct if not any(map(str.isdigit, text))]
    # Words are asked about first, since one answer cannot suit both them and "about 12".
    shown = words or distinct
    row = int(strays[are_among(cells, shown[:1]).argmax()])
    others = f", with {listed((repr(text[:30]) for text in shown[1:]), SPELLED_ENTRIES)}" if shown[1:] else ""
    question = (
        f"Column {quoted(names[column])} holds numbers, but {shown[0][:60]!r} on {body.place(row)} is not "
        f"written like them ({counted(len(strays), 'such cell')} in all{others})."
    )
    remedies = outside_the_table(body, row)
    if 0 < len(words) <= SPELLED_ENTRIES:
        label = "They mean “no value”" if words[1:] else "It means “no value”"
        remedies.append(Remedy(label, na_values=options.with_codes(words, _where(words, names, body, marks))))
    values = parse_loosely(pa.chunked_array([shown]), marks[column])
    if not np.isnan(values).any():
        remedies.append(Remedy(f"Read {shown[0][:30]!r} as {figure(values[0])}", loose=True))
    remedies.append(Remedy("Keep the column as text", text=[*options.text, names[column]]))
    return Ambiguous(question, *remedies)


def _where(words: list[str], names: list[str], body: Grid, numeric: Collection[int]) -> list[str | None]:
    """In a column of text, the same word may be an answer. And "--" by itself cannot follow a flag."""
    holding = [i for i, cells in enumerate(body.columns) if are_among(cells, words).any()]
    if all(i in numeric for i in holding) and not any(word[1:] and word[0] == "-" for word in words):
        return [EVERY]
    return [names[i] for i in holding if i in numeric]


def outside_the_table(body: Grid, row: int) -> list[Remedy]:
    """Ways to pass over a row near an end, if it and those beyond it hold too few numbers to be data."""
    if body.headings is None or NEAR_THE_EDGE <= row < len(body) - NEAR_THE_EDGE:
        return []
    middle = len(body) // 2
    usual = np.median(_numbers_by_row(body, slice(max(middle - NEAR_THE_EDGE, 0), middle + NEAR_THE_EDGE)))
    if row < middle:
        most = _numbers_by_row(body, slice(row + 1)).max()
        if body.headings and not most:
            rows = max(int(_numbers_by_row(body, slice(2 * NEAR_THE_EDGE)).astype(bool).argmax()), row + 1)
            return [Remedy("That line is a heading", header_rows=body.headings + rows)]
        if not body.headings and 2 * most < usual:
            return [Remedy("The table starts below it", skiprows=int(body.lines[row + 1]) - 1)]
    elif row and 2 * _numbers_by_row(body, slice(row, None)).max() < usual:
        return [Remedy("The table ends above it", skipfooter=body.footers + len(body) - row)]
    return []


def _numbers_by_row(body: Grid, rows: slice) -> np.ndarray:
    some = body.rows(rows)
    return some.by_cell(look_like_numbers(some.flat())).sum(axis=1)
