"""Which of the first rows are headings, if any are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.data.messages import listed
from clusterwidgets.data.reading.grid import Grid, Mask
from clusterwidgets.data.reading.options import Ambiguous, Options
from clusterwidgets.data.reading.spelling import are_missing, look_like_numbers, parse
from clusterwidgets.data.refusals import Remedy

ROWS_LOOKED_AT = 100
# A row with less than this share of the usual number of cells is no part of the table's top.
WIDE_SHARE = 0.6
ROWS_OF_NUMBERS = 2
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
        words = filled & ~numbers & ~grid.by_cell(are_missing(cells, options.all_missing_words))
        lower = slice(len(grid) // 2, None)
        found = numbers[lower].sum(axis=0)
        return cls(grid, texts, filled, numbers, words, (found > 0) & (found >= words[lower].sum(axis=0)))

    def variety(self, row: int) -> int:
        return len(set(self.texts[row]) - {""})

    def values(self, rows: slice, columns: Mask) -> NDArray[np.float64]:
        cells = self.grid.rows(rows).only_columns(np.flatnonzero(columns).tolist())
        values = cells.by_cell(parse(cells.flat(), "."))
        return np.where(np.isinf(values), np.nan, values)

    def lacks_names(self, row: int) -> bool:
        """Whether a name is absent or repeated. Columns of row names and of stray remarks need none."""
        needed = self.numeric | (self.filled[len(self.filled) // 2 :].mean(axis=0) > 0.5)
        needed[: self.numeric.argmax() or 1] = False
        names = self.texts[row, needed]
        return len(set(names) - {""}) < len(names)


def find_header(top: Top, options: Options) -> range:
    """The rows of headings. The data start where they stop, even if there are none."""
    start = _first_wide_row(top) if options.skiprows is None else 0
    found = None if options.header is False else _first_headings(top, start, options)
    if found is None:
        start = _start_of_data(top, start)
        return range(start, start)
    first, stop = found.start, found.stop
    while first and top.lacks_names(found.start) and _heads_groups(top, first - 1):
        first -= 1
    while stop < len(top.texts) - 1 and _continues_headings(top, range(first, stop)):
        stop += 1
    return range(first, min(first + options.header_rows, len(top.texts)) if options.header_rows else stop)


def _first_headings(top: Top, start: int, options: Options) -> range | None:
    numbers, words = ((cells & top.numeric).sum(axis=1) for cells in (top.numbers, top.words))
    if words[start] > numbers[start]:
        return range(start, start + 1)
    # Column numbers, years or the date of an export may stand above the names.
    for row in range(start + 1, min(start + 1 + ROWS_OF_NUMBERS, len(words) - 1)):
        if words[row] == top.numeric.sum() and len(set(top.texts[row, top.numeric])) > 1:
            return range(start, row + 1)
    if options.header is True or options.header_rows or _names_columns(top, start):
        return range(start, start + 1)
    # Few names are still names, if they stand right above the numbers.
    above = start - 1
    if start and words[above] > max(numbers[above], 1):
        return range(above, start)
    if start and options.sep is None and top.grid.comma_separated and top.texts.shape[1] == 2:
        raise Ambiguous(
            f"{top.grid.place(start).capitalize()} ({','.join(top.texts[start])}) could be two values, "
            "or one with a decimal comma.",
            Remedy("Two values", sep=","),
            Remedy("One value", sep=";"),
        )
    return None


def _heads_groups(top: Top, row: int) -> bool:
    """Unlike a title, such a row has several cells, or one where the row below has none."""
    own = top.filled[row, 1:]
    adjoins = top.grid.lines[row + 1] == top.grid.lines[row] + 1
    return bool(adjoins and (own.sum() > 1 or (own & ~top.filled[row + 1, 1:]).any()))


def _continues_headings(top: Top, above: range) -> bool:
    """Whether the next row holds names under a group's heading, or labels, categories or units."""
    row = above.stop
    words, numbers = top.words[row] & top.numeric, top.numbers[row] & top.numeric
    if words.sum() > numbers.sum() and top.variety(row) > max(map(top.variety, above)):
        return True
    if numbers.any():
        if numbers.sum() < 2 or not all(map(top.lacks_names, above)):
            return False
        years, data = top.values(slice(row, row + 2), numbers)
        return _are_years(years) and not _are_years(data)
    said = top.words[row]
    if not said.any() or (top.texts[row + 1 :, said] == top.texts[row, said]).any(axis=0).mean() > 0.5:
        return False
    over_numbers = top.texts[row, words]
    bracketed = len(over_numbers) > 0 and all(unit[0] in "([" for unit in over_numbers)
    nameless = top.numeric.any() and not top.filled[row, 0] and top.filled[row + 1 :, 0].mean() > 0.5
    return bool(bracketed or nameless or len(set(over_numbers)) > 1)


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


def _names_columns(top: Top, row: int) -> bool:
    """Whether a row that has no words above the numbers, or few, is a header even so."""
    below = slice(row + 1, None)
    if not top.numeric.any():
        recurs = (top.texts[below] == top.texts[row]).any(axis=0)[top.filled[row]]
        return bool(recurs.mean() <= 0.5)
    # Our own export of a table whose columns are numbered.
    if "cluster" in top.texts[row, top.numeric]:
        return True
    values = top.values(slice(row, None), top.numbers[row] & top.numeric)
    names, data = values[0], values[1:]
    has_words = (top.words[row] & top.numeric).any()
    steps = np.diff(names)
    in_order = len(names) > 0 and ((steps > 0).all() or (steps < 0).all())
    # The same years under each of several headings.
    if len(data) and 2 * len(set(names)) <= len(names) > 3 and _are_years(names) and not _are_years(data[0]):
        return True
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
