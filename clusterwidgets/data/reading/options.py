"""What the user has settled about a file, and the limits on its size."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import starmap
from types import SimpleNamespace
from typing import Annotated, Any, Literal, TypedDict

from clusterwidgets.data.keywords import (
    NAMES,
    SWITCH,
    Keyword,
    Kind,
    Option,
    as_list,
    checked,
    described,
    explained_by_docstrings,
    one_of,
    satisfying,
    whole,
)
from clusterwidgets.data.refusals import (
    Refusal,
    Remedy,
)

MAX_BYTES = 1_000_000_000
MAX_CELLS = 200_000_000
SEPARATOR_NAMES = {"Commas": ",", "Semicolons": ";", "Tabs": "\t", "Spaces": " ", "Vertical bars": "|"}
NO_ROWS = "The file has column names but no rows of data."
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
NAME_ENCODING = Remedy("Name the file's encoding", encoding=...)

_HEADERS = [Option(True, "Column names"), Option(False, "Data")]
_MARKS = [Option(".", "Point (1.5)"), Option(",", "Comma (1,5)")]


class Ambiguous(Refusal):
    """A file that can be read in several ways, one a remedy."""


@explained_by_docstrings
class ReadingOptions(TypedDict, total=False):
    sheet: Annotated[str | int | None, Keyword("Sheet")]
    """A workbook's sheet, by name or by position from 0. Default: the first with a table."""
    index_col: Annotated[Hashable, Keyword("Row names", default="auto", none=False)]
    """The column of row names, by name or position; False for none."""
    header: Annotated[
        bool | Literal["auto"] | None,
        Keyword("First line", SWITCH, "auto", none=False, shown=True, offers=lambda _: _HEADERS),
    ]
    """Whether the table starts with column names."""
    sep: Annotated[
        str | None,
        Keyword(
            "Separator",
            satisfying(lambda sep: isinstance(sep, str) and len(sep.encode()) == 1, "one plain character"),
            shown=True,
            offers=lambda _: [Option(mark, label) for label, mark in SEPARATOR_NAMES.items()],
        ),
    ]
    """The character between the fields of a text file."""
    decimal: Annotated[str | None, Keyword("Decimal mark", one_of(*_MARKS), shown=True)]
    """For numbers such as 1.234, which read both ways."""
    encoding: Annotated[
        str | None, Keyword("Encoding", shown=True, offers=lambda _: [*starmap(Option, ENCODINGS.items())])
    ]
    """The encoding of a text or SPSS file, such as cp1252."""
    skiprows: Annotated[int | None, Keyword("Lines above the table", whole(0), shown=True)]
    """How many lines to pass over first."""
    skipfooter: Annotated[int | None, Keyword("Lines below it", whole(0), shown=True)]
    """How many to pass over last, not counting empty ones."""
    na_values: Annotated[Any, Keyword("Codes for no value", Kind(form="names"), shown=True)]
    """More codes that mean no value, such as 99: some, or a dict by column."""
    text: Annotated[str | Iterable[Hashable] | None, Keyword("Text columns", NAMES)]
    """Columns to keep as text, however much they look like numbers."""
    value_labels: Annotated[bool, Keyword("Value labels", SWITCH, True)]
    """False gives an SPSS file's codes in place of their labels."""


READING = described(ReadingOptions)


class Options(SimpleNamespace):
    """The checked `ReadingOptions` as attributes, with their defaults."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        options = checked(READING, given)
        super().__init__(**{**options.defaults, "text": [], **options})

    @property
    def all_missing_words(self) -> list[str]:
        columns = self.na_values if isinstance(self.na_values, Mapping) else [None]
        return [word for column in columns for word in self.missing_codes(column)[1]]

    def missing_codes(self, column: Hashable) -> tuple[list[float], list[str]]:
        """The codes that mean "no value" in this column, as numbers and as text."""
        given = self.na_values.get(column) if isinstance(self.na_values, Mapping) else self.na_values
        words = [str(code).strip() for code in ([] if given is None else as_list(given))]
        numbers = []
        for word in words:
            try:
                numbers.append(float(word))
            except ValueError:
                continue
        return numbers, words


def require_few_enough_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table has {rows:,} rows by {columns:,} columns, past the limit of {MAX_CELLS:,} cells. "
            "Save only the rows and columns that you need."
        )
