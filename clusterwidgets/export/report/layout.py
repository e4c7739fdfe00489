"""Fitting a table to the width of an A4 page. Lengths are in ems of the table's type."""

from dataclasses import dataclass, replace
from unicodedata import east_asian_width

import numpy as np

from clusterwidgets.export.report.blocks import Cell, Table

# 170 mm of 9-point type, and a cell's two margins.
PAGE, PADDING = 53.5, 0.9
INDENT = 1.2
# A longer word is broken. The rows' headings get this much before a table is divided.
LONGEST_WORD, ROW_HEADINGS = 14, 12.5
# A table of up to this many lines stays on one page.
SHORT_LINES = 20
# Of Arial's letters, with some to spare.
_WIDTHS = {
    **dict.fromkeys("ijlI.,:;!'’ ", 0.28),
    **dict.fromkeys("ftr()-", 0.34),
    **dict.fromkeys("mwMW%@", 0.9),
}


@dataclass(frozen=True)
class Piece:
    """A table, or as many of its clusters as fit side by side."""

    table: Table
    # The columns' shares of the page.
    widths: list[float]
    is_short: bool
    is_continued: bool


def width_of(text: str) -> float:
    return sum(
        _WIDTHS.get(letter) or (1 if east_asian_width(letter) in "WF" else 0.73 if letter.isupper() else 0.57)
        for letter in text
    )


def _widths(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Of each cell: its longest word, and all of it."""

    def measured(cell: Cell, is_head: bool) -> tuple[float, float]:
        scale = 1.08 if is_head or cell.is_bold else 1
        around = PADDING + INDENT * (cell.is_indented or bool(cell.color and not is_head))
        word = min(max(map(width_of, cell.text.split()), default=0), LONGEST_WORD)
        return scale * word + around, scale * max(map(width_of, cell.text.split("\n"))) + around

    found = np.array(
        [[measured(cell, row is table.head) for cell in row] for row in [table.head, *table.rows]]
    )
    return found[..., 0], found[..., 1]


def pieces_of(table: Table) -> list[Piece]:
    words, whole = _widths(table)
    least, wanted, before = words.max(axis=0), whole.max(axis=0), table.before_clusters
    if before is None:
        apart = INDENT * (np.array(table.alignments) == "apart")
        return [_piece(table, _shared_out(least + apart, wanted + apart), False)]
    least[0] = min(wanted[0], ROW_HEADINGS)
    least[before:] = each = least[before:].max()
    # A cluster's name may wrap, so that the rows' headings need not.
    wanted[before:] = max(each, min(wanted[before:].max(), 6))
    across, clusters = max((PAGE - least[:before].sum()) // each, 1), np.arange(before, len(least))
    parts = [
        [*range(before), *part] for part in np.array_split(clusters, int(np.ceil(len(clusters) / across)))
    ]
    widths = [_shared_out(least[part], wanted[part]) for part in parts]
    # Headings of one kind wrap alike: after the number of a named cluster, and before that of another.
    heads = zip(table.head[before:], whole[0, before:], strict=True)
    too_wide = {cell.text[0].isdigit() for cell, width in heads if width > widths[0][-1]}
    head = table.head[:before] + [
        cell._replace(value=cell.text.replace(" ", "\n", cell.text[0].isdigit() in too_wide))
        for cell in table.head[before:]
    ]
    return [
        _piece(
            replace(
                table,
                head=[head[place] for place in part],
                rows=[[row[place] for place in part] for row in table.rows],
                note=table.note if part is parts[-1] else "",
            ),
            shared,
            part is not parts[0],
        )
        for part, shared in zip(parts, widths, strict=True)
    ]


def _shared_out(least: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    if wanted.sum() <= PAGE:
        return wanted * PAGE / wanted.sum()
    widths = least * min(PAGE / least.sum(), 1)
    # Short columns are made whole first.
    short = np.flatnonzero(wanted > widths)
    for done, place in enumerate(short[np.argsort((wanted - widths)[short])]):
        widths[place] += min(wanted[place] - widths[place], (PAGE - widths.sum()) / (len(short) - done))
    return widths


def _piece(table: Table, widths: np.ndarray, is_continued: bool) -> Piece:
    lines = np.ceil(_widths(table)[1] / widths - 1e-9).max(axis=1).sum()
    return Piece(table, (widths / PAGE).tolist(), bool(lines <= SHORT_LINES), is_continued)
