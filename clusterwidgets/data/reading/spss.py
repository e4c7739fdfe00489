"""SPSS system files: values, labels, user-missing codes and the weight."""

import io
import struct
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from clusterwidgets.data.reading.levels import Variable, with_roles
from clusterwidgets.data.reading.options import NAME_ENCODING, Options, require_few_enough_cells
from clusterwidgets.data.refusals import Refusal

# Places in the file header, and the size of a variable record before its label and missing codes.
LAYOUT_CODE_AT, WEIGHT_INDEX_AT, FIRST_VARIABLE_AT = 64, 76, 176
VARIABLE_RECORD_BYTES = 32


def read_spss(content: bytes, options: Options) -> pd.DataFrame:
    _, declared = _parse(content, options, metadataonly=True, user_missing=True)
    require_few_enough_cells(declared.number_rows or 0, declared.number_columns)
    table, _ = _parse(content, options)
    numeric = [name for name in declared.column_names if declared.readstat_variable_types[name] != "string"]
    weight = _weight(content, numeric)

    variables = {}
    for name in declared.column_names:
        numbers, words = options.missing_codes(name)
        codes = numbers if name in numeric else ["", *words]
        ranges = declared.missing_ranges.get(name, [])
        labels = {
            code: label
            for code, label in declared.variable_value_labels.get(name, {}).items()
            if code not in codes and not any(span["lo"] <= code <= span["hi"] for span in ranges)
        }
        values = table[name].mask(table[name].isin(codes))
        variables[name] = Variable(values, declared.variable_measure.get(name, "unknown"), labels)

    columns = {name: variable.values for name, variable in variables.items()}
    columns |= with_roles({name: v for name, v in variables.items() if name != weight}, options.value_labels)
    table = pd.DataFrame(columns)
    table.attrs["variable_labels"] = {k: v for k, v in declared.column_names_to_labels.items() if v}
    table.attrs["value_labels"] = {name: v.labels for name, v in variables.items() if v.labels}
    if weight is not None:
        table.attrs["weight"] = weight
    return table


def _parse(content: bytes, options: Options, **how: Any) -> tuple[pd.DataFrame, Any]:
    try:
        return pyreadstat.read_sav(io.BytesIO(content), encoding=options.encoding, **how)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        cause = f"This SPSS file could not be read ({error}). It may be damaged, or old with accented text."
        raise Refusal(cause, NAME_ENCODING) from error


def _weight(content: bytes, numeric: list[str]) -> str | None:
    """pyreadstat does not report WEIGHT BY. The header gives it as a count of variable records."""
    order = "<" if struct.unpack_from("<i", content, LAYOUT_CODE_AT)[0] in (2, 3) else ">"
    (records,) = struct.unpack_from(f"{order}i", content, WEIGHT_INDEX_AT)
    widths = list(islice(record_widths(content, order), max(records, 0)))
    return numeric[widths.count(0) - 1] if len(widths) == records and widths[-1:] == [0] else None


def record_widths(content: bytes, order: str) -> Iterator[int]:
    """The width in each variable record: 0 for a number, and -1 where a long text goes on."""
    at = FIRST_VARIABLE_AT
    while struct.unpack_from(f"{order}i", content, at)[0] == 2:
        width, has_label, missing_codes = struct.unpack_from(f"{order}3i", content, at + 4)
        yield width
        at += VARIABLE_RECORD_BYTES
        if has_label:
            at += 4 + 4 * int(np.ceil(struct.unpack_from(f"{order}i", content, at)[0] / 4))
        at += 8 * abs(missing_codes)
