"""What separates the fields of a text file, going by its first lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

SAMPLE_CHARACTERS = 2_000_000
SAMPLE_LINES = 200
# In order of preference: a comma is the likeliest to stand within a field.
SEPARATORS = ("\t", ";", "|", ",")
# A character that text does not hold: the separator of a single column, and what a wide gap is turned into.
UNUSED = "\x1f"
ANY_GAP, WIDE_GAP = r"[ \t]+", r"[ \t]{2,}|\t"
# Stands in a sample for a field in quotes.
QUOTED = '"'
LINE_END = re.compile(r"\r\n|\r|\n")

_IN_QUOTES = re.compile(r'("(?<![^\s,;|]")[^"]*(?:""[^"]*)*")')
_NUMBER = r"[-+]?(?:\d++[.,]?+\d*+|[.,]\d++)(?:[eE][-+]?\d++)?"
_LONE_NUMBER = re.compile(rf"(?<!\S){_NUMBER}(?!\S)")
# Not the groups of "1 234".
_TWO_NUMBERS = re.compile(rf"(?<!\S){_NUMBER}(?! \d{{3}}\b)\s++{_NUMBER}(?!\S)")


@dataclass(frozen=True)
class Dialect:
    """Fields are parted by the character `sep`, or by blanks that match `gap` and are turned into it."""

    sep: str = UNUSED
    gap: str | None = None

    def fields(self, line: str) -> list[str]:
        """For a line from `sample_of`."""
        return re.split(self.gap, line.strip(" \t")) if self.gap else line.split(self.sep)

    def usual_width(self, lines: list[str]) -> tuple[int, int]:
        """The commonest number of fields above one, and how many lines have it."""
        widths = Counter(width for line in lines if (width := len(self.fields(line))) > 1)
        return max(widths.items(), key=lambda found: found[::-1], default=(1, 0))

    def evenness(self, lines: list[str]) -> int:
        return self.usual_width(lines)[1]

    def joins_numbers(self, line: str) -> bool:
        return any(map(_TWO_NUMBERS.search, self.fields(line)))


def sample_of(text: str) -> list[str]:
    """The first lines that are not empty, without whatever stands in quotes."""
    start = _IN_QUOTES.sub(QUOTED, text[:SAMPLE_CHARACTERS])
    found = (line for line in re.finditer(r"[^\r\n]+", start) if not line[0].isspace())
    lines = [line[0] for line in islice(found, SAMPLE_LINES)]
    # The last may have been cut short.
    return lines[:-1] or lines if len(text) > SAMPLE_CHARACTERS else lines


def outside_quotes(text: str, pattern: str, replacement: str) -> str:
    """To the pattern, whatever stands in quotes is one NUL."""
    parts = _IN_QUOTES.split(text)
    parts[::2] = re.sub(pattern, replacement.replace("\\", r"\\"), "\0".join(parts[::2])).split("\0")
    return "".join(parts)


def count_numbers(line: str) -> int:
    return len(_LONE_NUMBER.findall(line))


def find_dialect(lines: list[str], sep: str | None) -> Dialect:
    """The separator that gives the most lines the same number of fields."""
    if sep not in (None, " "):
        return Dialect(sep)
    typical = lines[len(lines) // 2]
    marks = [
        Dialect(mark)
        for mark in SEPARATORS
        if 2 * sum(mark in line for line in lines) > len(lines)
        or 3 * Dialect(mark).evenness(lines) > len(lines)
    ]
    best = None if sep else max(marks, key=lambda mark: mark.evenness(lines), default=None)
    # It may yet be a tab among spaces, or the decimal comma of numbers that are parted by spaces.
    is_doubtful = best and (best.sep == "\t" or best.sep not in _LONE_NUMBER.sub("", typical))
    if best and not (is_doubtful and best.joins_numbers(typical)):
        return best
    blanks, wide = Dialect(" ", ANY_GAP), Dialect(UNUSED, WIDE_GAP)
    # Where columns are lined up, a name may hold single spaces.
    if wide.evenness(lines) > blanks.evenness(lines) and not wide.joins_numbers(typical):
        blanks = wide
    width, even = blanks.usual_width(lines)
    if best:
        return blanks if even >= best.evenness(lines) else best
    # R leaves the first line one field short.
    is_even = even >= len(lines) - (width > 2 or lines[0] == QUOTED)
    # As "Area 5" is, under a name of one word.
    is_one_value = width == 2 and " " not in lines[0] and not _TWO_NUMBERS.search(typical)
    return blanks if sep or is_even or (count_numbers(typical) and not is_one_value) else Dialect()
