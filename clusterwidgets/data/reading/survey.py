"""Which columns hold numbers, and with which decimal mark."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.originals.texts import EXACT_DIGITS
from clusterwidgets.data.reading.grid import Column, Grid, Mask, mask, matches
from clusterwidgets.data.reading.options import Ambiguous, Options
from clusterwidgets.data.reading.spelling import are_missing, are_numbers, hold
from clusterwidgets.data.refusals import Remedy

SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Survey:
    """What each cell could be, as rows by columns."""

    grid: Grid
    with_point: Mask
    with_comma: Mask
    # Text that holds a point or a comma; a number stored as such shows neither.
    marked: Mask
    words: Mask

    @classmethod
    def of(cls, grid: Grid, options: Options) -> "Survey":
        cells = grid.flat()
        point, comma = (grid.by_cell(are_numbers(cells, mark)) for mark in ".,")
        marked = grid.by_cell(hold(cells, ".,")) & (point | comma)
        if grid.stored is not None:
            marked, point, comma = marked & ~grid.stored, point | grid.stored, comma | grid.stored
        present = mask(cells.is_valid()) & ~are_missing(cells, options.all_missing_words)
        return cls(grid, point, comma, marked, grid.by_cell(present) & ~point & ~comma)

    def is_numeric(self, column: int) -> bool:
        """Mostly numbers, or varied numbers beside a few words that repeat, such as "no answer"."""
        numbers, words = self.with_point[:, column] | self.with_comma[:, column], self.words[:, column]
        if numbers.sum() >= words.sum():
            return True
        cells = self.grid.columns[column]
        return len(cells.filter(numbers).unique()) > 2 * len(cells.filter(words).unique())

    def mark(self, column: int) -> str | None:
        """The decimal mark that most cells require; None if none requires either."""
        point, comma = self.with_point[:, column], self.with_comma[:, column]
        points, commas = (point & ~comma).sum(), (comma & ~point).sum()
        return None if not points + commas else "." if points >= commas else ","


def decimal_marks(columns: list[Column], body: Grid, options: Options) -> dict[int, str]:
    """The position of each numeric column, with its decimal mark."""
    sampled = len(body) > SAMPLE_ROWS
    rows = np.linspace(0, len(body) - 1, SAMPLE_ROWS).astype(np.intp)
    sample = Survey.of(body.rows(rows) if sampled else body, options)
    marks: dict[int, str] = {}
    shown, doubtful = set(), {}
    names = [column.name for column in columns]
    for i, (name, cells) in enumerate(zip(names, body.columns, strict=True)):
        if name in options.text or columns[i].is_text or columns[i].levels is not None:
            continue
        survey, column = sample, i
        seen = (sample.with_point[:, i] | sample.words[:, i] | sample.with_comma[:, i]).sum()
        if sampled and seen < SAMPLE_ROWS / 50:
            survey, column = Survey.of(body.only_columns([i]), options), 0
        if not survey.is_numeric(column):
            continue
        if not survey.marked[:, column].any() and _are_codes(cells, body, i):
            body.notes.append(f"Column {quoted(name)} holds codes, not amounts, and was kept as text.")
            continue
        if sampled and survey is sample and survey.mark(column) is None and hold(cells, ".,").any():
            survey, column = Survey.of(body.only_columns([i]), options), 0
        mark = survey.mark(column)
        marks[i] = mark or "."
        if mark is not None:
            shown.add(mark)
        elif survey.marked[:, column].any():
            doubtful[i] = int(survey.marked[:, column].argmax())
    for i, row in doubtful.items():
        marks[i] = options.decimal or _mark_of_file(shown, names[i], body, row, body.columns[i][row].as_py())
    return marks


def _mark_of_file(shown: set[str], name: str, body: Grid, row: int, text: str) -> str:
    if len(shown) == 1:
        return next(iter(shown))
    if not shown and body.comma_separated and "." in text:
        return "."
    decimal, thousands = (".", ",") if "." in text else (",", ".")
    raise Ambiguous(
        f"Column {quoted(name)} holds {text!r} on {body.place(row)}, which can be read in two ways.",
        Remedy(f"{decimal!r} marks decimals", decimal=decimal),
        Remedy(f"{decimal!r} marks thousands", decimal=thousands),
    )


def _are_codes(cells: pa.ChunkedArray, body: Grid, column: int) -> bool:
    """Digits padded with zeros to one width, or too many of them for a float."""
    lengths = np.asarray(pc.binary_length(cells).fill_null(0))
    suspect = (mask(pc.starts_with(cells, "0")) & (lengths > 1)) | (lengths > EXACT_DIGITS)
    if body.stored is not None:
        suspect &= ~body.stored[:, column]
    if not suspect.any():
        return False
    digits = matches(cells, r"\d+")
    suspect &= digits
    if not suspect.any():
        return False
    return bool(lengths[digits].min() >= lengths[suspect].min() or 2 * suspect.sum() >= digits.sum())
