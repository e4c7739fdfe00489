"""What a file says beyond its values, and the note in a table's `attrs` that leads to it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

KEY = "original"
# What holds for new rows too: some keywords of the reading; and by column, what stood for no value. There
# a text is a code that the user gave, and a pair is the first and last of those that the file declared.
SETTLED, MISSING_CODES = "reading", "missing_codes"
BY_COLUMN = ("variable_labels", "value_labels", MISSING_CODES)
# What a column with no heading is called.
UNNAMED = "Unnamed: "
UNNAMED_FIRST = f"{UNNAMED}0"

Mark = Literal[".", ","]
# A typed file is one that declares its columns' types.
Kind = Literal["text", "sheet", "typed"]


@dataclass(frozen=True)
class Written:
    """One column. Where `cells` has nothing, the table's value says it all."""

    # None for a column that the reader passed over.
    name: Hashable
    headings: list[str]
    # By the row's position, and after those the cell in any row of totals.
    cells: pd.Series
    # The decimal mark of numbers that are written as text.
    mark: Mark = "."
    # In a sheet, the cells' number formats.
    formats: pd.Series | None = None
    # In an SPSS file, the variable's dictionary entry, under pyreadstat's keywords for writing it.
    declared: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Original:
    kind: Kind
    columns: list[Written]
    sep: str = ","
    decimal: Mark = "."
    # Which row of headings names the columns.
    naming_row: int = 0
    # Where the reader left out a row of totals.
    total: Literal["first", "last"] | None = None
    # The rows' numbers in the file, once some are gone.
    index: pd.Index | None = None
    # An SPSS file's own label and notes, likewise.
    declared: dict[str, Any] = field(default_factory=dict)


# A table as it was read, and a way to look at its file more closely, which only an export pays for.
Reading = tuple[pd.DataFrame, Callable[[], Original]]


class Keepsake(str):
    """To JSON and pickle it is only its text, so no copy of a table carries rows that the user removed."""

    read: Callable[[], Reading]
    # The file's name, without its folder, and the number of its rows.
    file: str
    rows: int

    @classmethod
    def of(cls, read: Callable[[], Reading], file: str, rows: int) -> "Keepsake":
        keepsake = cls("kept for exports")
        keepsake.read, keepsake.file, keepsake.rows = read, file, rows
        return keepsake

    def __deepcopy__(self, memo: dict) -> "Keepsake":
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


class _ByColumn(dict):
    """Labels in `attrs`, which pandas copies deeply into every column that is taken from a table.

    With thousands of columns that takes minutes, so copies share the entries.
    """

    def __deepcopy__(self, memo: dict) -> "_ByColumn":
        return _ByColumn(self)

    def __reduce__(self) -> tuple[type, tuple[dict]]:
        return dict, (dict(self),)


def quick_to_copy(attrs: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    return {key: _ByColumn(entry) if key in BY_COLUMN else entry for key, entry in attrs.items()}


def file_name(table: pd.DataFrame) -> str:
    """Empty if it is not known, or if rows have been added from elsewhere."""
    keepsake = table.attrs.get(KEY)
    return keepsake.file if isinstance(keepsake, Keepsake) and len(table) <= keepsake.rows else ""


def bare(table: pd.DataFrame) -> pd.DataFrame:
    """Rows by position, and no `attrs`, which pandas would copy into every column taken from it."""
    plain = table.copy(deep=False)
    plain.attrs, plain.index = {}, pd.RangeIndex(len(table))
    return plain
