"""The sheets that follow the labelled table in an Excel file."""

import math
import re
import textwrap
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.crosstab import MOST_CODES, Crosstab
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.binning import brief
from clusterwidgets.data.reading.options import METHOD_SHEET
from clusterwidgets.export.formats.xlsx import CELL_CHARACTERS, write_text
from clusterwidgets.export.report.blocks import (
    COUNT,
    P_VALUE,
    SHARE,
    Cell,
    Row,
    Table,
    cells,
    in_bold,
    sentences,
)
from clusterwidgets.export.report.layout import width_of
from clusterwidgets.export.report.methods import data_sentences, method_sentences, notes_on
from clusterwidgets.export.report.tables import Tables
from clusterwidgets.export.report.variables import columns_of, variables_table

MOST_CLUSTERS, MOST_CATEGORIES, MOST_CROSSED = 1000, 50, 100
# Of more means than this, those of the variables that separate the clusters most are given.
MOST_MEANS = 200_000
MOST_SCHEDULED = 2000
# In Excel's unit of width, a digit.
NARROWEST, WIDEST, PROSE = 11, 60, 100
# An em in that unit; heights in points; and Excel's number for the paper.
EM, LINE_HEIGHT, TALLEST_ROW, A4 = 1.95, 13, 409, 9
FONT = {"font_name": "Arial", "font_size": 10, "valign": "vcenter"}


def add_sheets(book: Any, tables: Tables, silhouettes: pd.Series | None) -> None:
    style = cache(lambda **properties: book.add_format({**FONT, **properties}))
    for name, some in _sheets(tables, silhouettes).items():
        if filled := [table for table in some if table.rows]:
            _fill(book.add_worksheet(name), filled, style)


def _sheets(tables: Tables, silhouettes: pd.Series | None) -> Mapping[str, list[Table]]:
    partition, space = tables.partition, tables.space
    sheets = {"Sizes": [tables.sizes(MOST_CLUSTERS, silhouettes)]}
    notes = notes_on(partition)
    if partition.k > MOST_CLUSTERS:
        notes.append(f"There are no profiles of more than {MOST_CLUSTERS:,} clusters.")
    elif tables.can_profile and partition.k:
        every = np.arange(len(tables.features.names))
        columns = np.sort(tables.by_effect(every)[: MOST_MEANS // partition.k])
        if len(columns) < len(every):
            notes.append(f"The profiles are of the {len(columns):,} columns that separate the clusters most.")
        crossed = [name for name in tables.features.names[tables.by_effect(every)] if _is_coded(tables, name)]
        if len(crossed) > MOST_CROSSED:
            notes.append(
                f"The cross-tables are of the {MOST_CROSSED} columns that separate the clusters most."
            )
        sheets |= {
            "Profiles": [tables.profile(columns, MOST_CATEGORIES)],
            "Spreads": [tables.spreads(columns)],
            "Tests": [tables.separation(columns)] if partition.k > 1 else [],
            "Cross-tables": [*_cross_tables(tables, {*crossed[:MOST_CROSSED]})],
        }
    if (tree := partition.tree) and tree.n <= MOST_SCHEDULED:
        sheets |= {"Schedule": [_schedule(tree)], "Membership": [_membership(tree)]}
    mean = np.nan if silhouettes is None else silhouettes.mean()
    method = [*data_sentences(space), *method_sentences(partition, mean, space.n), *notes]
    sheets[METHOD_SHEET] = [Table("Method", [], [*map(cells, method)])]
    sheets["Variables"] = [variables_table(space, tables.scales, columns_of(space))]
    return sheets


def _schedule(tree: Tree) -> Table:
    head = cells(
        *("Stage", "Cluster 1", "Cluster 2", "Coefficient"),
        *("Cluster 1 first appears", "Cluster 2 first appears", "Next stage"),
    )
    forms = (".0f", ".0f", ".0f", ",.3f", ".0f", ".0f", ".0f")
    rows = [[*map(Cell, stage, forms)] for stage in tree.schedule().itertuples()]
    return Table("Agglomeration schedule", head, rows, "A cluster goes by its first case, counting from 1.")


def _membership(tree: Tree) -> Table:
    space, cuts = tree.space, tree.memberships()
    head = cells("Case", "Name", *(f"{k} clusters" for k in range(2, 2 + cuts.shape[1])))
    rows = [
        [Cell(row + 1, ".0f"), Cell(str(space.names[row])), *(Cell(number, ".0f") for number in numbers)]
        for row, numbers in zip(
            space.rows.tolist(), cuts.iloc[space.rows].to_numpy(int).tolist(), strict=True
        )
    ]
    return Table("Cluster membership", head, rows)


def _is_coded(tables: Tables, name: Hashable) -> bool:
    space = tables.space
    if space.of_columns:
        return False
    if space.kinds[name] != "numeric":
        return True
    return 0 < len(tables.labels.values.get(name, ())) <= MOST_CODES


def _cross_tables(tables: Tables, names: set[Hashable]) -> Iterator[Table]:
    form = COUNT if tables.space.case_weights is None else ",.1f"
    for name, values in zip(tables.features.names, tables.features.values.T, strict=True):
        if name not in names or np.isnan(values[tables.partition.members > 0]).all():
            continue
        found = Crosstab(tables.partition, name, MOST_CATEGORIES)
        counts = found.counts.to_numpy(float).T
        counts = np.column_stack([counts.sum(axis=1), counts])
        levels = [
            Cell(brief(tables.labels.category(name, level)), is_indented=True) for level in found.counts
        ]
        totals = counts.sum(axis=0)
        rows = []
        for title, numbers, each in (
            ("Cases", counts, form),
            ("Percentages", counts / np.where(totals, totals, np.nan), SHARE),
        ):
            rows.append(
                in_bold([Cell(title), *(Cell(total, each) for total in numbers.sum(axis=0).tolist())])
            )
            rows += [
                [level, *(Cell(n, each) for n in row)]
                for level, row in zip(levels, numbers.tolist(), strict=True)
            ]
        note = sentences(found.describe_test(), *found.notes)
        yield Table(tables.labels.title(name), [*cells("", "All"), *tables.clusters], rows, note, 2)


def _fill(sheet: Any, tables: list[Table], style: Any) -> None:
    """Each table has its caption and its note above it, where they are seen however long it is."""
    widths, style_of = _widths(tables), cache(lambda *manner: style(**_looks(*manner)))
    for place, width in enumerate(widths):
        sheet.set_column(place, place, width)
    sheet.hide_gridlines(2)
    sheet.set_paper(A4)
    sheet.set_footer("&C&A, &P")
    if sum(widths) > PROSE:
        sheet.set_landscape()
    sheet.fit_to_pages(math.ceil(sum(widths) / (2 * PROSE)), 0)
    at = 0
    for table in tables:
        sheet.set_row(at, 2 * LINE_HEIGHT)
        write_text(sheet, at, 0, table.caption[:CELL_CHARACTERS], style(bold=True, font_size=12))
        at += 1
        if table.note:
            across = widths[: max(int(np.searchsorted(np.cumsum(widths), PROSE)), 2)]
            sheet.set_row(at, _height([Cell(table.note)], [sum(across)]))
            faint = style(font_color="#5f6773", text_wrap=True)
            sheet.merge_range(at, 0, at, len(across) - 1, "", faint)
            write_text(sheet, at, 0, table.note[:CELL_CHARACTERS], faint)
            at += 1
        if table.head and len(tables) == 1:
            sheet.freeze_panes(at + 1, 1)
            sheet.repeat_rows(at)
        alignments = table.alignments
        for row in filter(None, [table.head, *table.rows]):
            sheet.set_row(at, _height(row, widths))
            for place, cell in enumerate(row):
                looks = style_of(cell[1:], alignments[place], row is table.head)
                if isinstance(cell.value, str) or not math.isfinite(cell.value):
                    write_text(sheet, at, place, cell.text[:CELL_CHARACTERS], looks)
                else:
                    sheet.write_number(at, place, cell.value, looks)
            at += 1
        at += 1


def _height(row: Row, widths: list[float]) -> float:
    """Not every spreadsheet makes room for text that wraps."""
    long = (
        len(
            textwrap.wrap(
                cell.value, max(int((width - 2) * len(cell.value) / (EM * width_of(cell.value))), 1)
            )
        )
        for cell, width in zip(row, widths, strict=True)
        if isinstance(cell.value, str) and 2 * len(cell.value) > width
    )
    return min(LINE_HEIGHT * max([1, *long]) + 4, TALLEST_ROW)


def _widths(tables: list[Table]) -> list[float]:
    if not tables[0].head:
        return [PROSE]
    widths = []
    for place, heading in enumerate(tables[0].head):
        # Headings wrap. Of a column's numbers, the longest is among the largest.
        texts = [*heading.text.split(), *(row[place].text for table in tables for row in table.rows)]
        longest = max(map(width_of, sorted(texts, key=len)[-20:]))
        widths.append(min(max(EM * longest + 4, NARROWEST), WIDEST))
    before = tables[0].before_clusters or len(widths)
    return widths[:before] + [max(widths[before:], default=0)] * len(widths[before:])


def _looks(manner: tuple, alignment: str, is_head: bool) -> dict[str, Any]:
    form, color, fill, is_bold, is_indented = manner
    looks = {
        "bold": is_bold or is_head,
        "indent": int(is_indented or alignment == "apart"),
        "text_wrap": not form,
    }
    looks |= {"align": "right" if alignment == "right" else "left", "bottom": 1, "bottom_color": "#e3e6ea"}
    if fill := color or fill or ("#eef0f3" if is_head else None):
        red, green, blue = bytes.fromhex(fill[1:])
        is_dark = 0.3 * red + 0.59 * green + 0.11 * blue < 140
        looks |= {"bg_color": fill, "font_color": "#ffffff" if is_dark else "#000000"}
    if form == P_VALUE:
        looks["num_format"] = '[<0.001]"<0.001";0.000'
    elif found := re.fullmatch(r"(,?)\.(\d+)(.)", form):
        digits = f"0.{'0' * int(found[2])}".rstrip(".")
        looks["num_format"] = "#,##" * bool(found[1]) + digits + {"f": "", "%": "%", "e": "E+00"}[found[3]]
    return looks
