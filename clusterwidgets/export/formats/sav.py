"""SPSS system files, with labels, formats, missing codes, measurement levels and the weight."""

import re
import struct
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyreadstat

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.originals.original import UNNAMED_FIRST
from clusterwidgets.data.reading.spss import WEIGHT_INDEX_AT, record_widths
from clusterwidgets.data.writing import scratch_folder
from clusterwidgets.export.formats.outgoing import Column, Outgoing
from clusterwidgets.export.formats.sav_variables import Variable, variable_of

NAME_BYTES, VALUE_LABEL_BYTES, LABEL_BYTES, TEXT_BYTES = 64, 120, 256, 32_767
RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
LONG_NAMES_RECORD = struct.pack("=3i", 7, 13, 1)


def sav_bytes(table: Outgoing) -> bytes:
    # A variable needs a name, and these have neither that nor a cell.
    columns = [each for each in table.columns if each.name is not None or each.written.cells.notna().any()]
    known, described = table.attrs.get("value_labels", {}), table.attrs.get("variable_labels", {})
    values, renamed, weight = {}, {}, None
    dictionary: dict[str, dict[str, Any]] = {}
    for column, name in zip(columns, _legal_names(columns), strict=True):
        variable = variable_of(column, known.get(column.name, {}))
        declared = dict(variable.declared)
        # A heading that SPSS does not allow as a name survives as the label.
        label = described.get(column.name) or ("" if name == _heading(column) else _heading(column))
        declared["column_labels"] = _clipped(label, LABEL_BYTES)
        declared["variable_value_labels"] = {
            code: _clipped(text, VALUE_LABEL_BYTES)
            for code, text in declared.get("variable_value_labels", {}).items()
        }
        is_text = variable.values.dtype == object
        values[name] = _at_full_width(column, variable) if is_text else variable.values
        for key, entry in declared.items():
            if entry and not (is_text and key == "variable_format"):
                dictionary.setdefault(key, {})[name] = entry
        if column.name is not None and column.name == table.attrs.get("weight") and not is_text:
            weight = sum(each.dtype != object for each in values.values()) - 1
        # Records other than that of long names would name a text variable's labels and codes.
        is_named_twice = is_text and (declared["variable_value_labels"] or declared.get("missing_ranges"))
        if column.written.declared and name != column.name and not is_named_twice:
            renamed[name] = str(column.name)
            if not described.get(column.name):
                del dictionary["column_labels"][name]
    content = _written(pd.DataFrame(values), {**table.original.declared, **dictionary})
    content = _renamed(content, renamed) if renamed else content
    return content if weight is None else _weighted_by(content, weight)


def _written(frame: pd.DataFrame, declared: Mapping[str, Any]) -> bytes:
    with scratch_folder() as folder:
        path, failure = folder / "table.sav", None
        try:
            pyreadstat.write_sav(frame, str(path), **{key: entry for key, entry in declared.items() if entry})
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            failure = error
        # On a full disk, pyreadstat leaves part of a file and may say nothing. Writing some more tells.
        with path.open("ab") as file:
            size = file.tell()
            file.write(bytes(1 << 16))
        if failure:
            raise ValueError(f"SPSS's format cannot hold this table ({failure}). Save it as CSV.")
        return path.read_bytes()[:size]


def _at_full_width(column: Column, variable: Variable) -> pd.Series:
    """pyreadstat makes a variable as wide as its longest text, and SPSS pads text with spaces anyway."""
    texts = variable.values.copy()
    lengths = texts.map(lambda text: len(text.encode()))
    if lengths.max() > TEXT_BYTES:
        raise ValueError(
            f"Row {lengths.argmax() + 1:,} of {quoted(column.name)} has more than the {TEXT_BYTES:,} bytes "
            "that SPSS holds in a cell. Save the table as CSV."
        )
    declared = re.fullmatch(r"A(\d+)", variable.declared.get("variable_format", ""))
    texts.iloc[0] += " " * (int(declared[1]) - lengths.iloc[0] if declared else 0)
    return texts


def _clipped(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def _heading(column: Column) -> str:
    headings = column.written.headings
    if column.name == UNNAMED_FIRST and not any(headings):
        return "id" if column.holds_numbers else "name"
    return headings[0].strip() if len(headings) == 1 or column.name is None else str(column.name)


def _legal_names(columns: list[Column]) -> list[str]:
    """Headings that SPSS allows have the first claim, and the user's come before ours."""
    headings = [*map(_heading, columns)]
    stems = [_legal_stem(heading) for heading in headings]
    names, taken = [""] * len(columns), set()
    for place in sorted(range(len(columns)), key=lambda place: stems[place] != headings[place]):
        name, count = _clipped(stems[place], NAME_BYTES).rstrip("."), 1
        while name.lower() in taken:
            count += 1
            name = f"{_clipped(stems[place], NAME_BYTES - 8)}_{count}"
        taken.add(name.lower())
        names[place] = name
    return names


def _legal_stem(heading: str) -> str:
    stem = heading.rstrip(".")
    if not re.fullmatch(r"[\w.@#$]+", stem):
        stem = re.sub(r"[^\w.]+", "_", heading).strip("_.")
    return stem if stem[:1].isalpha() and stem.lower() not in RESERVED else f"v{stem}"


def _renamed(content: bytes, names: Mapping[str, str]) -> bytes:
    """SPSS makes names such as @2020, which pyreadstat will not write."""
    at = content.index(LONG_NAMES_RECORD) + len(LONG_NAMES_RECORD)
    end = at + 4 + struct.unpack_from("=i", content, at)[0]
    pairs = (pair.partition(b"=") for pair in content[at + 4 : end].split(b"\t"))
    record = b"\t".join(
        short + sign + names.get(name.decode(), name.decode()).encode() for short, sign, name in pairs
    )
    return content[:at] + struct.pack("=i", len(record)) + record + content[end:]


def _weighted_by(content: bytes, among_numeric: int) -> bytes:
    """pyreadstat cannot write WEIGHT BY, which the header holds as a count of variable records."""
    records = [count for count, width in enumerate(record_widths(content, "="), start=1) if width == 0]
    patched = bytearray(content)
    struct.pack_into("=i", patched, WEIGHT_INDEX_AT, records[among_numeric])
    return bytes(patched)
