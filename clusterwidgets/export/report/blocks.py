"""What a document is made of, whatever its format. All text is plain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

COUNT, SHARE, P_VALUE = ",.0f", ".0%", "p"
NO_VALUE = "–"


class Cell(NamedTuple):
    value: str | float = ""
    # For a number: Python's format, or `P_VALUE`.
    form: str = ""
    # The colour of the cluster that it names, and that of its background.
    color: str | None = None
    fill: str | None = None
    is_bold: bool = False
    is_indented: bool = False

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value
        if not math.isfinite(self.value):
            return "∞" if self.value > 0 else NO_VALUE
        if self.form == P_VALUE:
            return "<0.001" if self.value < 0.001 else f"{self.value:.3f}"
        # A half goes up, as on screen and in Excel.
        return format(self.value * (1 + 1e-15 * (self.form == SHARE)), f"z{self.form}").replace("-", "−")


Row = list[Cell]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    # An introduction stays on the page of what follows it.
    style: Literal["body", "introduction", "subtitle", "note", "item", "code"] = "body"
    # In bold, before the text.
    lead: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    head: Row
    rows: list[Row]
    note: str = ""
    # Where there is a column for each cluster: how many stand before those.
    before_clusters: int | None = None
    number: int = 0

    @property
    def alignments(self) -> list[str]:
        """By column: "right" for numbers, "apart" for the text after them, and else "left"."""
        numbers = [
            not all(isinstance(cell.value, str) for cell in each) for each in zip(*self.rows, strict=True)
        ]
        return [
            "right" if now else "apart" if before else "left" for before, now in pairwise([False, *numbers])
        ]


@dataclass(frozen=True)
class Figure:
    view: str
    caption: str
    # In CSS pixels. Without a height, it takes what its names need.
    width: int
    height: int | None
    number: int = 0


Block = Heading | Paragraph | Table | Figure


def cells(*texts: str) -> Row:
    return [*map(Cell, texts)]


def form_for(spread: float, mean: float = 0) -> str:
    """With enough decimals to tell apart numbers that vary this much."""
    size = spread if spread > 0 else abs(mean) if abs(mean) > 0 else 1
    if size < 1e-5 or max(size, abs(mean)) >= 1e13:
        return ".2e"
    is_year = 1000 < mean < 2200 and size < 100
    return f"{'' if is_year else ','}.{max(2 - math.floor(math.log10(3 * size)), 0)}f"


def in_bold(row: Row) -> Row:
    return [cell._replace(is_bold=True) for cell in row]


def sentences(*some: str | None) -> str:
    return " ".join(filter(None, some))


def in_words(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
