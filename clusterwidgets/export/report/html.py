"""Blocks as HTML. Plain text is always escaped; only `Html` passes as it is."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from clusterwidgets.export.report.blocks import Block, Cell, Figure, Heading, Paragraph, Table
from clusterwidgets.export.report.layout import Piece, pieces_of


class Html(str):
    """Text that is markup already."""


def joined(parts: Iterable[str | None]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts if part))


def tag(name: str, *children: str | None, **attributes: str | None) -> Html:
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items() if value
    )
    return Html(f"<{name}{written}>{joined(children)}</{name}>")


def html_of(blocks: Iterable[Block]) -> Html:
    """The page's script draws the figures."""
    runs = groupby(blocks, lambda block: isinstance(block, Paragraph) and block.style == "item")
    return joined(tag("ul", *_each(run)) if is_list else joined(_each(run)) for is_list, run in runs)


def _each(blocks: Iterable[Block]) -> Iterator[Html]:
    for block in blocks:
        match block:
            case Heading(text):
                yield tag("h2", text)
            case Paragraph(text, style, lead):
                name = {"item": "li", "code": "pre"}.get(style, "p")
                yield tag(name, lead and tag("b", f"{lead} "), text, class_=style)
            case Figure(view, caption, width, height, number):
                place = tag("div", data_figure=view, data_width=str(width), data_height=str(height or ""))
                yield tag("figure", place, tag("figcaption", tag("b", f"Figure {number}. "), caption))
            case Table():
                yield from map(_table, pieces_of(block))


def _table(piece: Piece) -> Html:
    table, kinds = piece.table, piece.table.alignments

    def heading(cell: Cell, kind: str, width: float) -> Html:
        style = f"width: {width:.1%}" + (f"; border-bottom: 3px solid {cell.color}" if cell.color else "")
        return tag(
            "th" if cell.text else "td", cell.text, scope=cell.text and "col", class_=kind, style=style
        )

    def written(cell: Cell, kind: str, place: int) -> Html:
        return tag(
            "td" if place else "th",
            cell.color and tag("span", class_="swatch", style=f"background: {cell.color}"),
            tag("b", cell.text) if cell.is_bold else cell.text,
            scope=None if place else "row",
            class_="indented" if cell.is_indented else kind,
            style=cell.fill and f"background: {cell.fill}",
        )

    label = tag("b", f"Table {table.number}{' (continued)' * piece.is_continued}. ")
    rows = (tag("tr", *map(written, row, kinds, range(len(row)))) for row in table.rows)
    head = tag("thead", tag("tr", *map(heading, table.head, kinds, piece.widths)))
    return tag(
        "div",
        tag("table", tag("caption", label, table.caption), head, tag("tbody", *rows)),
        table.note and tag("p", table.note, class_="note"),
        class_="table short" if piece.is_short else "table",
    )
