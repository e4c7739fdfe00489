"""A row of totals at an end of the table."""

import re

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.data.reading.grid import Grid
from clusterwidgets.data.reading.options import Ambiguous
from clusterwidgets.data.refusals import Remedy

_TOTAL = re.compile(
    r"(grand |sub)?total(s|e|es)?( (general|geral|nacional))?:?"
    r"|sum(a|me)?|(ins)?gesamt|totaal|итого|[合总總]计|合計",
    re.IGNORECASE,
)


def rows_but_totals(body: Grid, numbers: dict[int, NDArray[np.float64]]) -> slice:
    """A first or last row named "Total" would be a cluster of its own."""
    labels = [cells for i, cells in enumerate(body.columns) if i not in numbers]
    for row, others in ((len(body) - 1, slice(-1)), (0, slice(1, None))) if len(body) > 2 else ():
        label = next(filter(_TOTAL.fullmatch, (cells[row].as_py() or "" for cells in labels)), None)
        if label is None:
            continue
        with np.errstate(invalid="ignore"):
            adds_up = [
                np.isclose(values[row], np.nansum(values[others]), rtol=0.002)
                for values in numbers.values()
                if abs(values[row]) > 0
            ]
        # Rates and averages stand beside the sums in such a row.
        if any(adds_up):
            body.notes.append(f"{body.place(row).capitalize()} holds totals and was left out.")
            return others
        if row and adds_up:
            raise Ambiguous(
                f"{body.place(row).capitalize()} is named {label!r} but is not the sum of the others.",
                Remedy("Leave it out", skipfooter=body.footers + 1),
                Remedy("Keep it", skipfooter=body.footers),
            )
    return slice(None)
