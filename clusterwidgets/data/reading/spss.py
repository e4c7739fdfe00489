"""SPSS system files: values, labels, user-missing codes and the weight."""

import struct
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from clusterwidgets.data.originals.original import Original, Reading, Written
from clusterwidgets.data.reading.labelled import as_spans, labelled_table, parsed
from clusterwidgets.data.reading.options import Options

# The formats of seconds since the Gregorian calendar began, and of seconds as such.
DATES = ("DATE", "ADATE", "EDATE", "JDATE", "SDATE", "QYR", "MOYR", "WKYR", "DATETIME", "YMDHMS")
DURATIONS = ("TIME", "DTIME", "MTIME")
DAY_ZERO = np.datetime64("1582-10-14", "us")
# Places in the file header, and the size of a variable record before its label and missing codes.
LAYOUT_CODE_AT, WEIGHT_INDEX_AT, FIRST_VARIABLE_AT = 64, 76, 176
VARIABLE_RECORD_BYTES = 32


def read_spss(content: bytes, options: Options) -> Reading:
    table, declared = parsed(pyreadstat.read_sav, "SPSS", content, options)
    numeric = [name for name in declared.column_names if declared.readstat_variable_types[name] != "string"]
    table = labelled_table(table, declared, options, _in_time, _weight(content, numeric))
    return table, lambda: _as_written(*parsed(pyreadstat.read_sav, "SPSS", content, options, True))


def _as_written(stored: pd.DataFrame, declared: Any) -> Original:
    entries = {
        "column_labels": declared.column_names_to_labels,
        "variable_value_labels": declared.variable_value_labels,
        "missing_ranges": declared.missing_ranges,
        "variable_format": declared.original_variable_types,
        "variable_display_width": declared.variable_display_width,
        "variable_measure": declared.variable_measure,
    }
    columns = [
        Written(name, [name], cells, declared={key: of[name] for key, of in entries.items() if of.get(name)})
        for name, cells in zip(declared.column_names, (cells for _, cells in stored.items()), strict=True)
    ]
    return Original(
        "typed", columns, declared={"file_label": declared.file_label or "", "note": declared.notes}
    )


def _in_time(seconds: np.ndarray, form: str) -> Any:
    kind = form.rstrip("0123456789.")
    if kind not in DATES + DURATIONS:
        return None
    spans = as_spans(seconds * 1e6, "us")
    return DAY_ZERO + spans if kind in DATES else spans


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
