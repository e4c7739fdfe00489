"""Formulas that an .xlsx file holds without their values, which calamine gives as empty cells."""

import io
import re
import zipfile

from defusedxml import ElementTree

# A formula that gave an empty text has the type "str".
_UNWORKED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def unworked_formulas(content: bytes, sheet: str) -> list[str]:
    """Their addresses, such as B2."""
    try:
        book = zipfile.ZipFile(io.BytesIO(content))
        sheets, links = (
            ElementTree.fromstring(book.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        own = next(each.attrib for each in sheets.iterfind(".//{*}sheet") if each.get("name") == sheet)
        link = next(value for key, value in own.items() if key.endswith("}id"))
        target = next(each.get("Target") for each in links if each.get("Id") == link)
        cells = book.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (zipfile.BadZipFile, KeyError, StopIteration, ElementTree.ParseError):  # Another kind of workbook.
        return []
    return [address.decode() for address in _UNWORKED.findall(cells)] if b"<f" in cells else []
