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
from clusterwidgets.data.refusals import Refusal, Remedy

# In a workbook of results: the labelled table, which comes first, and one of the sheets after it.
TABLE_SHEET, METHOD_SHEET = "Clusters", "Method"
MAX_BYTES = 1_000_000_000
MAX_CELLS = 200_000_000
FORMATS = "CSV, text, Excel, OpenDocument, SPSS, Stata, ARFF or Parquet"
NO_ROWS = "The file has column names but no rows of data."
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
NAME_ENCODING = Remedy("Name the file's encoding", encoding=...)
# Among the codes for no value, the key of those that hold in every column.
EVERY = None
# What is said of the clustered file's cells holds for the next file too.
CARRIED = ("loose", "text", "value_labels", "decimal", "dates")

_SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", " ": "Spaces", "|": "Vertical bars"}
_DATES = [Option("dmy", "Day first"), Option("mdy", "Month first"), Option("iso", "Only 2024-01-31")]
_HEADERS = [Option(True, "Column names"), Option(False, "Data")]
_MARKS = [Option(".", "Point (1.5)"), Option(",", "Comma (1,5)")]


class Ambiguous(Refusal):
    """A file that can be read in several ways, one a remedy."""


class Doubt(str):
    """A note on a reading that is likely, but that the user should check. It is also given as a warning."""

    advice = ""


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
    header_rows: Annotated[int | None, Keyword("Lines of headings", whole(1), shown=True)]
    """How many rows name and describe the columns."""
    sep: Annotated[
        str | None,
        Keyword(
            "Separator",
            satisfying(lambda sep: isinstance(sep, str) and len(sep.encode()) == 1, "one plain character"),
            shown=True,
            offers=lambda _: [*starmap(Option, _SEPARATORS.items())],
        ),
    ]
    """The character between the fields of a text file. A space stands for any run of spaces and tabs."""
    decimal: Annotated[str | None, Keyword("Decimal mark", one_of(*_MARKS), shown=True)]
    """For numbers such as 1.234, which read both ways."""
    dates: Annotated[str | None, Keyword("Dates", one_of(*_DATES), shown=True)]
    """The order in dates such as 1/4/2013; or iso, to take only 2013-04-01 and the like for dates."""
    encoding: Annotated[
        str | None, Keyword("Encoding", shown=True, offers=lambda _: [*starmap(Option, ENCODINGS.items())])
    ]
    """The encoding of a text, SPSS or Stata file, such as cp1252."""
    skiprows: Annotated[int | None, Keyword("Lines above the table", whole(0), shown=True)]
    """How many lines to pass over first."""
    skipfooter: Annotated[int | None, Keyword("Lines below it", whole(0), shown=True)]
    """How many to pass over last, not counting empty ones."""
    na_values: Annotated[Any, Keyword("Codes for no value", Kind(form="names"), shown=True)]
    """More codes that mean no value, such as 99: some, or a dict by column (as a flag, COLUMN=CODE)."""
    loose: Annotated[bool, Keyword("Read <5 as 5, and - as 0", SWITCH, False, shown=True)]
    """Among numbers, take the number in a cell such as <5 or 12 kg, and 0 for a lone dash."""
    text: Annotated[str | Iterable[Hashable] | None, Keyword("Text columns", NAMES)]
    """Columns to keep as text, however much they look like numbers."""
    value_labels: Annotated[bool, Keyword("Value labels", SWITCH, True)]
    """False gives an SPSS or Stata file's codes in place of their labels."""


READING = described(ReadingOptions)


class Options(SimpleNamespace):
    """The checked `ReadingOptions` as attributes, with their defaults.

    `asks` is for the dashboard and the command line, which ask where Python would only warn.
    `keeps_strays` is for scoring, where a word among numbers stays in its cell and costs only its row.
    """

    def __init__(self, given: Mapping[str, Any], asks: bool = False, keeps_strays: bool = False) -> None:
        options = checked(READING, given)
        super().__init__(**{**options.defaults, "text": [], **options}, asks=asks, keeps_strays=keeps_strays)
        self.codes = codes_by_column(self.na_values)
        self.settled = {name: options[name] for name in CARRIED if name in options}

    @property
    def all_missing_words(self) -> list[str]:
        return [word for words in self.codes.values() for word in words]

    def missing_words(self, column: Hashable) -> list[str]:
        """The codes that mean "no value" in this column."""
        return [*self.codes.get(EVERY, ()), *self.codes.get(column, ())]

    def with_codes(self, words: list[str], columns: Iterable[Hashable]) -> Any:
        """`na_values`, changed so that these words hold in these columns, and no longer in every one."""
        codes = {**self.codes, EVERY: [word for word in self.codes.get(EVERY, ()) if word not in words]}
        codes |= {column: [*codes.get(column, ()), *words] for column in columns}
        codes = {column: each for column, each in codes.items() if each}
        return codes[EVERY] if list(codes) == [EVERY] else codes


def codes_by_column(na_values: Any) -> dict[Hashable, list[str]]:
    given = na_values if isinstance(na_values, Mapping) else {EVERY: na_values}
    return {
        column: [str(code).strip() for code in as_list(codes)]
        for column, codes in given.items()
        if codes is not None
    }


def require_few_enough_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table has {rows:,} rows by {columns:,} columns, past the limit of {MAX_CELLS:,} cells. "
            "Save only the rows and columns that you need."
        )
