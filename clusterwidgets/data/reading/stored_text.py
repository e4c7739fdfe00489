"""A DataFrame's columns of text, read by the rules for a file's."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from clusterwidgets.data.reading.columns import as_table
from clusterwidgets.data.reading.grid import Column, Grid, trimmed
from clusterwidgets.data.reading.options import Ambiguous, Options


def read_as_numbers(
    columns: Mapping[Hashable, pd.Series], settled: Mapping[str, Any]
) -> tuple[dict[Hashable, pd.Series], set[str]]:
    rows = len(next(iter(columns.values())))
    cells, stored = [], np.zeros((rows, len(columns)), bool)
    for place, column in enumerate(columns.values()):
        if column.dtype == object:
            stored[:, place] = [isinstance(cell, float | int) and type(cell) is not bool for cell in column]
            stored[:, place] &= column.notna().to_numpy()
            column = column.map(str, na_action="ignore").astype("string")
        cells.append(trimmed(pa.chunked_array(pa.table({"": column}).column(0).cast(pa.string()))))
    # As in a CSV file, 1.234 has decimals unless other cells say otherwise.
    grid = Grid(cells, np.arange(rows), "row", stored=stored if stored.any() else None, sep=",")
    headings = [Column(str(place)) for place in range(len(columns))]

    def read(decimal: str | None) -> Any:
        how = {"decimal": decimal, "loose": settled.get("loose"), "dates": "iso", "skipfooter": 0}
        return as_table(headings, grid, Options(how, keeps_strays=True))

    try:
        typed = other = read(settled.get("decimal"))
    except Ambiguous:
        typed, other = read("."), read(",")
    found = {
        name: column
        for place, (name, (heading, column)) in enumerate(zip(columns, typed.table.items(), strict=True))
        if (place in typed.marks or column.dtype.kind in "if")
        and (typed is other or column.equals(other.table[heading]))
    }
    return found, {*typed.marks.values()}
