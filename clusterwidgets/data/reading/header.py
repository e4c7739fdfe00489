"""Which of the first rows holds the column names, if any does."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.data.messages import listed
from clusterwidgets.data.reading.grid import Grid, Mask
from clusterwidgets.data.reading.options import Ambiguous, Options
from clusterwidgets.data.reading.spelling import MISSING_NUMBER, are_among, look_like_numbers, parse
from clusterwidgets.data.refusals import Remedy

ROWS_LOOKED_AT = 100
# A row with less than this share of the usual number of cells is no part of the table's top.
WIDE_SHARE = 0.6
FIRST_YEAR, LAST_YEAR = 1800, 2100


@dataclass(frozen=True)
class Top:
    """The first rows that are not empty; each array is rows by columns."""

    grid: Grid
    texts: NDArray[np.object_]
    filled: Mask
    numbers: Mask
    words: Mask
    # The columns that hold mostly numbers, going by the lower rows.
    numeric: Mask

    @classmethod
    def of(cls, grid: Grid, options: Options) -> "Top":
        grid = grid.rows(slice(ROWS_LOOKED_AT))
        cells, texts = grid.flat(), grid.texts()
        filled = texts != ""
        numbers = grid.by_cell(look_like_numbers(cells))
        words = (
            filled & ~numbers & ~grid.by_cell(are_among(cells, MISSING_NUMBER + options.all_missing_words))
        )
        lower = slice(len(grid) // 2, None)
        found = numbers[lower].sum(axis=0)
        return cls(grid, texts, filled, numbers, words, (found > 0) & (found >= words[lower].sum(axis=0)))


def find_header(top: Top, options: Options) -> tuple[int | None, int]:
    """The row of names, and the first row of data."""
    start = _first_wide_row(top) if options.skiprows is None else 0
    numbers, words = ((cells & top.numeric).sum(axis=1) for cells in (top.numbers, top.words))
    if options.header is False:
        return None, _start_of_data(top, start)
    if words[start] > numbers[start]:
        header = start
        if options.skiprows is None:
            # Of several rows of words, such as groups, names and units, the names are the most varied.
            end = next((row for row in range(start + 1, len(words)) if numbers[row] >= words[row]), start + 1)
            header = max(range(start, end), key=lambda row: len(set(top.texts[row]) - {""}))
        return header, header + 1 + _is_row_of_units(top, header + 1)
    if options.header is True or _names_columns(top, start):
        return start, start + 1
    # Few names are still names, if they stand right above the numbers.
    above = start - 1
    if start and words[above] > max(numbers[above], 1):
        return above, start
    if start and options.sep is None and top.grid.comma_separated and top.texts.shape[1] == 2:
        raise Ambiguous(
            f"{top.grid.place(start).capitalize()} ({','.join(top.texts[start])}) could be two values, "
            "or one with a decimal comma.",
            Remedy("Two values", sep=","),
            Remedy("One value", sep=";"),
        )
    return None, _start_of_data(top, start)


def _first_wide_row(top: Top) -> int:
    counts = top.filled.sum(axis=1)
    usual = np.median(counts[len(counts) // 2 :])
    used = top.filled[len(counts) // 2 :].any(axis=0)
    lacks_only_corner = top.filled[:, used][:, 1:].all(axis=1) & (used.sum() > 1)
    wide = (counts >= max(WIDE_SHARE * usual, min(usual, 2))) | lacks_only_corner
    # Export details come as a narrower block, and an empty line sets the table apart from it.
    for row in np.flatnonzero(np.diff(top.grid.lines) > 1)[:5] + 1:
        if counts[:row].max() < counts[row] == top.words[row].sum() and not lacks_only_corner[:row].any():
            return int(row)
    return int(wide.argmax())


def _start_of_data(top: Top, start: int) -> int:
    """With no names to mark the top, sparse rows of numbers right above the first wide one are data too."""
    while start and (top.numbers[start - 1] & top.numeric).any():
        if top.grid.lines[start] > top.grid.lines[start - 1] + 1:
            break
        start -= 1
    return start


def _is_row_of_units(top: Top, row: int) -> bool:
    if row >= len(top.texts) - 1 or top.numbers[row].any():
        return False
    units = top.texts[row, top.words[row] & top.numeric]
    bracketed = len(units) > 0 and all(unit[0] in "([" for unit in units)
    return bracketed or (len(units) > 1 and not top.filled[row, ~top.numeric].any())


def _names_columns(top: Top, row: int) -> bool:
    """Whether a row that has no words above the numbers, or few, is a header even so."""
    below = slice(row + 1, None)
    if not top.numeric.any():
        recurs = (top.texts[below] == top.texts[row]).any(axis=0)[top.filled[row]]
        return bool(recurs.mean() <= 0.5)
    # Our own export of a table whose columns are numbered.
    if "cluster" in top.texts[row, top.numeric]:
        return True
    numeric = np.flatnonzero(top.numbers[row] & top.numeric)
    cells = top.grid.only_columns(numeric.tolist())
    values = cells.by_cell(parse(cells.flat(), "."))
    values[np.isinf(values)] = np.nan
    names, data = values[row], values[below]
    has_words = (top.words[row] & top.numeric).any()
    steps = np.diff(names)
    in_order = len(names) > 0 and ((steps > 0).all() or (steps < 0).all())
    if not in_order or not len(data):
        if not has_words:
            return False
    else:
        first = top.filled[below].any(axis=0).argmax()
        blank_corner = not top.filled[row, first] and top.filled[below, first].all()
        years = _are_years(names) and not _are_years(data[0])
        unlike_data = len(names) > 2 or not ((data > FIRST_YEAR / 2) & (data < LAST_YEAR * 2)).any()
        if (years and (unlike_data or has_words)) or (len(names) > 1 and blank_corner):
            return True
        counts_up = len(names) > 2 and (steps == steps[0]).all()
        counts_up |= len(names) > 1 and names[0] == 0 and (steps == 1).all()
        alone_in_order = len(names) > 5 and not (np.sign(np.diff(data[0])) == np.sign(steps)).all()
        if not (years or has_words or counts_up or alone_in_order):
            return False
    raise Ambiguous(
        f"{top.grid.place(row).capitalize()} ({listed(filter(None, top.texts[row]))}) could be column names "
        "or data.",
        Remedy("Column names", header=True),
        Remedy("Data", header=False),
    )


def _are_years(values: NDArray[np.float64]) -> bool:
    return bool(((values >= FIRST_YEAR) & (values <= LAST_YEAR) & (values == np.round(values))).all())
