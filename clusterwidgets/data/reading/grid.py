"""The cells of a text file or a sheet, before it is known where the table lies in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clusterwidgets.data.reading.options import Doubt

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Column:
    """What a file's heading says of a column."""

    name: str
    label: str = ""
    is_text: bool = False
    # For declared categories, those that are listed, if any are.
    levels: list[str] | None = None
    role: str = ""


@dataclass(frozen=True)
class Origin:
    """Where the rows of data were found. Columns are counted in the whole file."""

    # All that the table spreads over, and those that were read.
    span: Sequence[int] = ()
    used: Sequence[int] = ()
    heading_lines: Sequence[int] = ()
    naming_row: int = 0
    # 1 where the first column has no heading at all, so that the others' stand to their left.
    shift: int = 0


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, null where a cell is empty."""

    columns: list[pa.ChunkedArray]
    # Each row's number as an editor or a spreadsheet shows it, and the word for it there.
    lines: Positions
    line_word: str
    # In a text file, how many fields each line has.
    fields: Positions | None = None
    # In a sheet, the cells (rows by columns) stored as numbers, about which there is no doubt.
    stored: Mask | None = None
    # In a text file, what parts the fields, and all its columns before they were trimmed or cut down.
    sep: str = ""
    untrimmed: list[pa.ChunkedArray] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # For the rows of data, how many rows of headings stood above them, and of notes below.
    # None where the format itself says where they start and end.
    headings: int | None = None
    footers: int = 0
    origin: Origin = Origin()

    @property
    def comma_separated(self) -> bool:
        """Commas between fields make "1.234" a decimal, unless other cells say otherwise."""
        return self.sep == ","

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def note_passed_over(self, row: int, cells: NDArray[np.object_]) -> None:
        text = " ".join(filter(None, cells))
        self.notes.append(f"{self.place(row).capitalize()} is not data and was passed over: {text[:60]!r}.")

    def warn(self, note: str) -> None:
        self.notes.append(Doubt(note))

    def rows(self, which: slice | Positions) -> "Grid":
        indices = None if isinstance(which, slice) else pa.array(which)
        return replace(
            self,
            columns=[column[which] if indices is None else column.take(indices) for column in self.columns],
            lines=self.lines[which],
            fields=None if self.fields is None else self.fields[which],
            stored=None if self.stored is None else self.stored[which],
        )

    def only_columns(self, which: list[int]) -> "Grid":
        stored = None if self.stored is None else self.stored[:, which]
        return replace(self, columns=[self.columns[i] for i in which], stored=stored)

    def flat(self) -> pa.ChunkedArray:
        """Every cell, column after column, so that one pattern is compiled once for thousands of columns."""
        chunks = [chunk for column in self.columns for chunk in column.chunks]
        return pa.chunked_array([pa.chunked_array(chunks, pa.string()).combine_chunks()])

    def by_cell(self, flat: NDArray[np.generic]) -> NDArray:
        """Per-cell results in the order of `flat`, as rows by columns."""
        return flat.reshape(len(self.columns), len(self)).T

    def texts(self) -> NDArray[np.object_]:
        return self.by_cell(self.flat().fill_null("").to_numpy())

    def without_empty_rows(self) -> "Grid":
        filled = np.zeros(len(self), bool)
        for column in self.columns:
            filled |= mask(column.is_valid())
            if filled.all():
                return self
        rows = np.flatnonzero(filled)
        in_one_piece = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        return self.rows(slice(rows[0], rows[-1] + 1) if in_one_piece else rows)


def mask(flags: pa.ChunkedArray) -> Mask:
    return np.asarray(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


def matches(cells: pa.ChunkedArray, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def emptied(cells: pa.ChunkedArray, where: Mask) -> pa.ChunkedArray:
    if not where.any():
        return cells
    # Given a scalar and a slice of text, the `if_else` of Arrow 17 takes the wrong bytes.
    return pc.if_else(pa.array(where), pa.nulls(len(cells), pa.string()), cells)


def raw_bytes(cells: pa.ChunkedArray) -> list[NDArray[np.int8]]:
    """The memory behind the cells, perhaps with their neighbours': a quick way to rule a character out."""
    return [np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in cells.chunks]


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    # As signed bytes, every kind of space is 32 or less.
    if any(part.min(initial=127) <= 32 for part in raw_bytes(cells)):
        cells = pc.utf8_trim_whitespace(cells)
    return emptied(cells, np.asarray(pc.binary_length(cells)) == 0)
