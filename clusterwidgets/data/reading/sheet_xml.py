"""What an .xlsx file holds that calamine passes over: number formats, errors, and formulas with no value."""

import io
import re
import zipfile
from collections.abc import Iterator

from defusedxml import ElementTree

# A formula that gave an empty text has the type "str".
_UNWORKED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_STYLED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>]*? s="(\d+)"')
_ERROR = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>]*? t="e"[^<>]*+>(?:<f\b[^<>]*+>(?:[^<]*+</f>)?)?<v>([^<]++)')
# The other built-in formats depend on the locale, and are known by their numbers.
_BUILT_IN = {0: None, 1: "0", 2: "0.00"}


def sheet_xml(content: bytes, sheet: str) -> bytes:
    """Nothing for another kind of workbook."""
    try:
        book = zipfile.ZipFile(io.BytesIO(content))
        sheets, links = (
            ElementTree.fromstring(book.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        own = next(each.attrib for each in sheets.iterfind(".//{*}sheet") if each.get("name") == sheet)
        link = next(value for key, value in own.items() if key.endswith("}id"))
        target = next(each.get("Target") for each in links if each.get("Id") == link)
        return book.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (zipfile.BadZipFile, KeyError, StopIteration, ElementTree.ParseError):
        return b""


def unworked_formulas(cells: bytes) -> list[str]:
    """Their addresses, such as B2."""
    return [address.decode() for address in _UNWORKED.findall(cells)] if b"<f" in cells else []


def errors(cells: bytes) -> Iterator[tuple[int, int, str]]:
    """Row and column from 0, and a text such as #N/A."""
    for letters, row, text in _ERROR.findall(cells) if b't="e"' in cells else ():
        yield int(row) - 1, _column(letters), text.decode(errors="replace")


def number_formats(content: bytes, cells: bytes) -> Iterator[tuple[int, int, str | int]]:
    """Row and column from 0, and the format, for each cell that has one."""
    try:
        styles = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml"))
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = _BUILT_IN | {int(each.get("numFmtId")): each.get("formatCode") for each in own}
        numbers = [int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/{*}xf")]
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, ElementTree.ParseError):
        return
    formats = {b"%d" % style: code for style, n in enumerate(numbers) if (code := codes.get(n, n))}
    for found in _STYLED.finditer(cells) if formats else ():
        if found[3] in formats:
            yield int(found[2]) - 1, _column(found[1]), formats[found[3]]


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
