"""Association analysis: binary rows are split on the variable most associated with the others."""

import numpy as np

from clusterwidgets.data.refusals import IMPUTE, Refusal
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import TIE_TOLERANCE
from clusterwidgets.engine.linkage.divide import Pulse, Split, divide
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.runtime.memory import require_memory

# The 5% point of chi-square with one degree of freedom.
SIGNIFICANT = 3.84


def mona(job: Job) -> Merges:
    """Heights count the separation steps, from the last (1) up to the first."""
    table = _completed(job)
    deepest = table.shape[1] + 1

    def split(rows: Ints, height: float, pulse: Pulse) -> Split[float] | None:
        varying, cells = _varying(table[rows])
        if not len(varying):
            return None
        best = _most_associated(np.abs(_cross_differences(cells, cells)))
        return Split(cells[:, best] == 1, height, height - 1, varying[best])

    merges = divide(len(table), split, float(deepest))
    heights = merges.linkage[:, 2]
    heights[heights > 0] -= heights[heights > 0].min(initial=deepest) - 1
    return merges


def williams_lambert(job: Job) -> Merges:
    """A split's height is the largest chi-square in its cluster, or its parent's height if that is lower."""
    table = _completed(job)

    def split(rows: Ints, ceiling: float, pulse: Pulse) -> Split[float] | None:
        varying, cells = _varying(table[rows])
        present = cells.sum(axis=0)
        margins = present * (len(rows) - present)
        chi_squares = len(rows) * _cross_differences(cells, cells) ** 2 / np.outer(margins, margins)
        np.fill_diagonal(chi_squares, 0)
        if (largest := chi_squares.max(initial=0)) < SIGNIFICANT:
            return None
        best, height = _most_associated(chi_squares), min(largest, ceiling)
        return Split(cells[:, best] == 1, height, height, varying[best])

    return divide(len(table), split, np.inf)


def _varying(cells: Floats) -> tuple[Ints, Floats]:
    columns = np.flatnonzero((cells != cells[0]).any(axis=0))
    return columns, cells[:, columns]


def _cross_differences(first: Floats, second: Floats) -> Floats:
    """ad - bc of the 2 x 2 table of each column of `first` with each of `second`."""
    return len(first) * (first.T @ second) - np.outer(first.sum(axis=0), second.sum(axis=0))


def _most_associated(associations: Floats) -> int:
    """The first variable whose summed association with the others is the highest."""
    np.fill_diagonal(associations, 0)
    sums = associations.sum(axis=0)
    return int((sums >= sums.max() * (1 - TIE_TOLERANCE)).argmax())


def _completed(job: Job) -> Floats:
    """An empty cell copies the complete variable most associated with its own, inverted if they oppose."""
    assert job.points is not None
    table, empty = job.points.copy(), np.isnan(job.points)
    width = table.shape[1]
    require_memory(32 * width**2, f"Association analysis of {width:,} variables", "Choose fewer columns.")
    complete = table[:, ~empty.any(axis=0)]
    if not complete.size:
        raise Refusal(
            "Association analysis fills empty cells from a complete variable, and every variable has "
            "an empty cell.",
            IMPUTE,
        )
    for column in np.flatnonzero(empty.any(axis=0)):
        gaps = empty[:, column]
        associations = _cross_differences(table[~gaps, column, None], complete[~gaps])[0]
        donor = np.abs(associations).argmax()
        table[gaps, column] = complete[gaps, donor] if associations[donor] >= 0 else 1 - complete[gaps, donor]
    return table
