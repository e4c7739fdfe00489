"""The ways in which people write a number, and the absence of one."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clusterwidgets.data.reading.grid import Mask, emptied, mask, matches, raw_bytes

MISSING_TEXT = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "#NULL!"]
# A dash is not among these, because accounts use it for zero.
MISSING_NUMBER = [
    *MISSING_TEXT,
    *("na", "Na", "NAN", "N/a", "n.a.", "N.A.", "n.d.", "N/D", "n/d", "None", "Null", "missing"),
    *(".", "..", "...", "…", ":", "?"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/D", "#NV", "#¡DIV/0!", "#¡VALOR!", "#¡NULO!"),
]
OTHER_MARK = {".": ",", ",": "."}
UNITS = "%$€£¥₹"
DASH = "[-−–—]"
# What a statistical office says of a value, such as p for provisional. Several come in alphabetical order.
FLAGS = "|".join(
    letter + "".join(f"{later}?" for later in "bcdefnprsuz"[i + 1 :])
    for i, letter in enumerate("bcdefnprsuz")
)

_UNIT = f"[{UNITS}]"
_GAP = "[ \u00a0\u202f\u2009]"
_MINUS = "[-−–]"
_FLAG = rf"{_GAP}+(?:{FLAGS})|{_GAP}*(?:[(\[](?:{FLAGS})[)\]]|[*†‡]+)"
_PROBED_CELLS = 100
# A letter that follows at once, or a capital alone, rather makes a code: "3a", "12 B".
_MEASURED = re.compile(
    rf"[-+\d.,]*\d(?:{_GAP}|(?=[a-z°]{{2}}|°))(?![A-Z]$)(?P<unit>(?:[^\W\d]|°)[\w°/]{{0,11}})"
)


def _pattern(mark: str) -> str:
    """A number with this decimal mark: perhaps grouped, with a sign or brackets, and one symbol."""
    other = f"[{OTHER_MARK[mark]}]"
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{other}|{_GAP}|['’])\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}}"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    amount = rf"(?:{_UNIT}{_GAP}*{digits}|{digits}(?:{_GAP}*{_UNIT})?)"
    return (
        rf"(?:{_MINUS}|\+)?(?:{amount}|(?i:inf|infinity))|{_UNIT}{_GAP}*(?:{_MINUS}{digits}|\({digits}\))"
        rf"|\({amount}\)|{amount}-"
    )


_NUMBER = {mark: f"(?:{_pattern(mark)})(?:{_FLAG})?" for mark in OTHER_MARK}


def are_numbers(cells: pa.ChunkedArray, mark: str) -> Mask:
    return matches(cells, _NUMBER[mark])


def look_like_numbers(cells: pa.ChunkedArray) -> Mask:
    return are_numbers(cells, ".") | are_numbers(cells, ",")


def are_among(cells: pa.ChunkedArray, words: list[str]) -> Mask:
    return mask(pc.is_in(cells, pa.array(words, pa.string())))


def are_missing(cells: pa.ChunkedArray, words: list[str]) -> Mask:
    """Among numbers. Eurostat's colon may have a flag that says why."""
    return are_among(cells, MISSING_NUMBER + words) | matches(cells, rf":{_GAP}*(?:{FLAGS}|@[A-Z])")


def flags_in(cells: pa.ChunkedArray) -> list[str]:
    flagged = cells.filter(matches(cells, f".*(?:{_FLAG})"))
    return pc.struct_field(pc.extract_regex(flagged, f"(?P<flag>{_FLAG})$"), "flag").unique().to_pylist()


def hold(cells: pa.ChunkedArray, characters: str) -> Mask:
    first_bytes = np.frombuffer(bytes(character.encode()[0] for character in characters), np.int8)
    if not any((part == byte).any() for part in raw_bytes(cells) for byte in first_bytes):
        return np.zeros(len(cells), bool)
    return mask(pc.match_substring_regex(cells, f"[{characters}]"))


def parse_plain(cells: pa.ChunkedArray, mark: str) -> NDArray[np.float64] | None:
    """The quick way, for cells that are all empty or bare numbers."""
    if mark == "," and hold(cells, ".").any():
        return None
    try:
        # A cast that fails on every cell is slow, so a few go first.
        for some in (cells[:_PROBED_CELLS], cells):
            values = (some if mark == "." else _with_points(some)).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    return np.require(values.to_numpy(), requirements="W")


def _with_points(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Commas as points. One pass over the memory is several times quicker than Arrow's over each cell."""
    chunks = []
    for chunk in cells.chunks:
        *layout, text = chunk.buffers()
        points = pa.py_buffer(bytes(text or b"").replace(b",", b"."))
        chunks.append(pa.Array.from_buffers(chunk.type, len(chunk), [*layout, points], offset=chunk.offset))
    return pa.chunked_array(chunks, cells.type)


def parse(cells: pa.ChunkedArray, mark: str) -> NDArray[np.float64]:
    """The cells' values; NaN where one is empty or no number, or has another unit than the column."""
    cells = pc.replace_substring_regex(emptied(cells, ~are_numbers(cells, mark)), f"(?:{_FLAG})$", "")
    cells = emptied(cells, _in_another_unit(cells))
    negative = mask(pc.match_substring_regex(cells, rf"^(?:{_UNIT}{_GAP}*)?(?:{_MINUS}|\()|-$"))
    bare = pc.replace_substring_regex(cells, rf"^[^\d{mark}iI]+|{_GAP}|[{OTHER_MARK[mark]}'’{UNITS})]|-$", "")
    values = np.array(pc.replace_substring(bare, ",", ".").cast(pa.float64()))
    return np.where(negative, -values, values)


def parse_loosely(cells: pa.ChunkedArray, mark: str) -> NDArray[np.float64]:
    """The one number in "<5", "about 12", "12 kg" or "12[3]", and 0 for a dash; NaN for any other cell."""
    before, after = r"^[<>~≈≤≥=]+ *|^\pL[\pL. ]* ", r" *(?:\+|\[[^]]*\]|\([^)]*\))$| \pL[\pL./ ]*$"
    bare = pc.replace_substring_regex(emptied(cells, are_numbers(cells, mark)), f"{before}|{after}", "")
    return np.where(matches(cells, DASH), 0, parse(bare, mark))


def parse_measured(cells: pa.ChunkedArray) -> tuple[NDArray[np.float64], str] | None:
    """The values and the unit, if each filled cell is a number and one same word, as "12 kg" is."""
    present = cells.drop_null()
    found = _MEASURED.fullmatch(present[0].as_py()) if len(present) else None
    if not (found and pc.all(pc.ends_with(present, unit := found["unit"])).as_py()):
        return None
    bare = pc.utf8_rtrim_whitespace(pc.utf8_slice_codeunits(cells, 0, -len(unit)))
    readings = [parse(bare, mark) for mark in OTHER_MARK if are_numbers(bare, mark).sum() == len(present)]
    is_certain = readings and np.array_equal(readings[0], readings[-1], equal_nan=True)
    return (readings[0], unit) if is_certain else None


def _in_another_unit(cells: pa.ChunkedArray) -> Mask:
    """0.5 among percentages, or euros among dollars, cannot be put on the column's scale."""
    if not hold(cells, UNITS).any():
        return np.zeros(len(cells), bool)
    units = {unit: hold(cells, unit) for unit in UNITS}
    percent = units.pop("%")
    if 2 * percent.sum() > len(cells) - cells.null_count:
        return ~percent
    del units[max(units, key=lambda unit: units[unit].sum())]
    return np.any([percent, *units.values()], axis=0)
