"""Blocks as a Word document on A4, in Word's own styles, so that it can be restyled and added to."""

import io
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from clusterwidgets.export.figures import Easel
from clusterwidgets.export.report.blocks import Block, Cell, Figure, Heading, Paragraph, Table
from clusterwidgets.export.report.layout import Piece, pieces_of

MARGIN, TEXT_WIDTH, TALLEST_FIGURE = Mm(20), Mm(170), Mm(205)
# Enough to print, in a file that can be mailed.
PIXEL, DPI = Pt(0.75), 220
INK, FAINT = "1F2430", "5F6773"
# Size, colour, and the space before and after, in points.
STYLES = {
    "Normal": (10.5, INK, 0, 7),
    "Title": (22, INK, 0, 4),
    "Subtitle": (11, FAINT, 0, 12),
    "Heading 1": (14, INK, 18, 6),
    "Caption": (9.5, INK, 12, 4),
    "List Bullet": (10.5, INK, 0, 4),
    "Footer": (9, FAINT, 0, 0),
    "Figure": (10.5, INK, 8, 0),
    "Table Text": (9, INK, 2, 2),
    "Note": (8.5, FAINT, 4, 10),
    "Code": (9, INK, 0, 7),
}
PARAGRAPHS = {"subtitle": "Subtitle", "note": "Note", "item": "List Bullet", "code": "Code"}
TABLE_STYLE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ReportTable">
<w:name w:val="Report Table"/><w:basedOn w:val="TableNormal"/><w:tblPr><w:tblBorders>
<w:top w:val="single" w:sz="8" w:color="{INK}"/><w:bottom w:val="single" w:sz="8" w:color="{INK}"/>
<w:insideH w:val="single" w:sz="2" w:color="D5D9DF"/></w:tblBorders>
<w:tblCellMar><w:left w:w="72" w:type="dxa"/><w:right w:w="72" w:type="dxa"/></w:tblCellMar>
</w:tblPr></w:style>"""
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def docx_of(title: str, blocks: Iterable[Block], easel: Easel) -> bytes:
    document = _blank(title := _clean(title))
    document.add_paragraph(title, "Title")
    for block in blocks:
        match block:
            case Heading(text):
                document.add_heading(text)
            case Paragraph(text, style, lead):
                paragraph = document.add_paragraph(style=PARAGRAPHS.get(style))
                paragraph.paragraph_format.keep_with_next = style == "introduction" or None
                if lead:
                    paragraph.add_run(f"{lead} ", "Strong")
                paragraph.add_run(_clean(text))
            case Figure():
                _add_figure(document, block, easel)
            case Table():
                for piece in pieces_of(block):
                    _add_table(document, piece)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _clean(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def _blank(title: str) -> Any:
    document: Any = docx.Document()
    about, page, styles = document.core_properties, document.sections[0], document.styles
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    # Or Word would open it in its compatibility mode.
    document.settings.element.xpath("//*[@w:name='compatibilityMode']")[0].set(qn("w:val"), "15")
    styles.element.xpath("//w:docDefaults//w:lang")[0].set(qn("w:val"), "en-GB")
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    page.footer_distance = Mm(10)
    for name, (size, color, before, after) in STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        for own in styles[name].element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            own.getparent().remove(own)
        font, spacing = styles[name].font, styles[name].paragraph_format
        font.size, font.color.rgb = Pt(size), RGBColor.from_string(color)
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.15 if size > 10 else 1
    styles["Normal"].font.name, styles["Code"].font.name = "Arial", "Courier New"
    styles["Title"].font.bold = styles["Heading 1"].font.bold = True
    styles["Figure"].paragraph_format.keep_with_next = True
    for name in ("Caption", "Note"):
        styles[name].paragraph_format.keep_together = True
    for name in ("Figure", "Footer"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles.element.append(parse_xml(TABLE_STYLE))
    _add_field(page.footer.paragraphs[0], "PAGE", 1)
    return document


def _add_field(paragraph: Any, instruction: str, value: int, style: str = "DefaultParagraphFont") -> None:
    run = f'<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr><w:t>{value}</w:t></w:r>'
    paragraph._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="{instruction}">{run}</w:fldSimple>'))


def _add_caption(document: Any, block: Table | Figure, is_continued: bool = False) -> Any:
    """Numbered by a field, as Word's own are, so that they can be listed and referred to."""
    kind, paragraph = type(block).__name__, document.add_paragraph(style="Caption")
    paragraph.add_run(f"{kind} ", "Strong")
    _add_field(paragraph, f"SEQ {kind} \\* ARABIC" + " \\c" * is_continued, block.number, "Strong")
    paragraph.add_run(f"{' (continued)' * is_continued}. ", "Strong")
    paragraph.add_run(_clean(block.caption))
    return paragraph


def _add_figure(document: Any, block: Figure, easel: Easel) -> None:
    paragraph = document.add_paragraph(style="Figure")
    try:
        figure = easel.draw(block.view, block.width, block.height)
    except ValueError as error:
        paragraph.add_run(f"Not drawn: {_clean(str(error))}")
    else:
        scale = min(PIXEL, TEXT_WIDTH / figure.width, TALLEST_FIGURE / figure.height)
        picture = paragraph.add_run().add_picture(io.BytesIO(figure.png(DPI)), round(figure.width * scale))
        picture._inline.docPr.set("descr", _clean(block.caption))
    spacing = _add_caption(document, block).paragraph_format
    spacing.space_before, spacing.space_after = 0, Pt(12)


def _add_table(document: Any, piece: Piece) -> None:
    """As XML, since python-docx has neither fills nor rows that repeat."""
    table, widths = piece.table, [round(share * TEXT_WIDTH.twips) for share in piece.widths]
    alignments, rows = table.alignments, [table.head, *table.rows]
    written = []
    for place, row in enumerate(rows):
        after = rows[place + 1][0] if place + 1 < len(rows) else None
        # No page ends in headings, or begins with only a last row or a note.
        is_kept = piece.is_short or place < 3 or place > len(rows) - 4
        is_kept = (is_kept or after.is_indented > row[0].is_indented) if after else bool(table.note)
        cells = (_cell(*each, not place, is_kept) for each in zip(row, widths, alignments, strict=True))
        written += [
            "<w:tr><w:trPr><w:cantSplit/>",
            "<w:tblHeader/>" * (not place),
            "</w:trPr>",
            *cells,
            "</w:tr>",
        ]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    caption = _add_caption(document, table, piece.is_continued)
    caption.paragraph_format.keep_with_next = True
    caption._p.addnext(
        parse_xml(
            f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblStyle w:val="ReportTable"/>'
            f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid>{''.join(written)}</w:tbl>"
        )
    )
    if table.note:
        document.add_paragraph(_clean(table.note), "Note")


def _cell(cell: Cell, width: int, alignment: str, is_head: bool, is_kept: bool) -> str:
    rule = f'w:sz="18" w:color="{cell.color[1:]}"' if cell.color else f'w:sz="6" w:color="{INK}"'
    lines = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in _clean(cell.text).split("\n"))
    parts = [
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>',
        is_head and f'<w:tcBorders><w:bottom w:val="single" {rule}/></w:tcBorders>',
        cell.fill and f'<w:shd w:val="clear" w:color="auto" w:fill="{cell.fill[1:]}"/>',
        '</w:tcPr><w:p><w:pPr><w:pStyle w:val="TableText"/>',
        is_kept and "<w:keepNext/>",
        (cell.is_indented or alignment == "apart") and '<w:ind w:left="180"/>',
        alignment == "right" and '<w:jc w:val="right"/>',
        "</w:pPr>",
        cell.color
        and not is_head
        and f'<w:r><w:rPr><w:color w:val="{cell.color[1:]}"/></w:rPr><w:t>●\xa0</w:t></w:r>',
        "<w:r><w:rPr><w:b/></w:rPr>" if is_head or cell.is_bold else "<w:r>",
        "<w:br/>".join(lines),
        "</w:r></w:p></w:tc>",
    ]
    return "".join(part for part in parts if isinstance(part, str))
