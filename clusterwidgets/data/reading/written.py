"""The cells of a text file or a sheet as they were written, going by where the table was found in them."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.originals.original import Original, Written
from clusterwidgets.data.originals.texts import as_text
from clusterwidgets.data.reading.columns import Typed
from clusterwidgets.data.reading.grid import Grid
from clusterwidgets.data.reading.spelling import hold


def as_written(
    typed: Typed, body: Grid, grid: Grid, cells: list[Any], formats: list[Any] | None = None
) -> Original:
    """The arrays of `cells` and a sheet's `formats` lie like `grid`, of which `body` is the rows of data."""
    origin = body.origin
    total: Any = "first" if typed.rows.start else "last" if typed.rows.stop else None
    rows = np.roll(np.searchsorted(grid.lines, body.lines), -(total == "first"))
    above = np.searchsorted(grid.lines, origin.heading_lines)
    names = dict(zip(origin.used, typed.table.columns, strict=True))
    marks: dict[int, Any] = {
        origin.used[i]: mark for i, mark in typed.marks.items() if hold(body.columns[i], ".,").any()
    }
    # Where semicolons part the fields and no number says otherwise, a spreadsheet expects decimal commas.
    usual = "," if grid.sep == ";" else "."
    decimal: Any = Counter(marks.values()).most_common(1)[0][0] if marks and formats is None else usual

    index, is_one_run = pd.RangeIndex(len(rows)), (np.diff(rows) == 1).all()

    def taken(column: Any) -> pd.Series:
        some = column[rows[0] : rows[-1] + 1] if is_one_run else column.take(rows)
        return pd.Series(some, index, column.dtype, copy=False)

    def headings(place: int) -> list[str]:
        found = [None if place < 0 else cells[place][row] for row in above.tolist()]
        return ["" if pd.isna(cell) else as_text(cell) for cell in found]

    columns = [
        Written(
            names.get(place),
            headings(place - origin.shift) or [names.get(place, "")],
            taken(cells[place]),
            marks.get(place, decimal),
            None if formats is None else taken(formats[place]),
        )
        for place in origin.span
    ]
    # Blanks cannot part empty cells.
    sep = grid.sep if grid.sep.strip(" \x1f") else ";" if decimal == "," else ","
    return Original("text" if formats is None else "sheet", columns, sep, decimal, origin.naming_row, total)
