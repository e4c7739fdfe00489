"""Reading a file by choices that were typed, so that it can be written again with its columns in place."""

import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.originals.original import SETTLED
from clusterwidgets.data.reading import read_with
from clusterwidgets.data.reading.options import EVERY, Ambiguous, Options, codes_by_column
from clusterwidgets.data.reading.row_names import UNNAMED_FIRST, naming_column, with_row_names


def open_table(source: Any, name: str = "", /, **reading: Any) -> tuple[pd.DataFrame, Hashable | None]:
    """The table, and the column that names its rows, for `label`. One with no heading becomes the index."""
    codes = _by_column(reading.get("na_values") or [])
    table = read_with(source, Options({**reading, "index_col": False, "na_values": codes}, asks=True), name)
    label = naming_column(table)
    return (with_row_names(table, label), None) if label == UNNAMED_FIRST else (table, label)


def open_new_rows(source: Any, partition: Partition, **reading: Any) -> pd.DataFrame:
    """A file to score, read as the clustered one was. No single cell stops it, nor do doubtful dates."""
    settled = dict(partition.space.table.attrs.get(SETTLED, {}))
    # The new file's own cells come before these.
    answers = {"decimal": settled.pop("decimal", None), "dates": settled.pop("dates", "iso")}
    given = {
        **settled,
        **reading,
        "index_col": False,
        "na_values": _by_column(reading.get("na_values") or []),
    }
    try:
        table = read_with(source, Options(given, keeps_strays=True))
    except Ambiguous as question:
        asked = {name for remedy in question.remedies for name in remedy.change}.difference(reading)
        if not (answer := {name: answers[name] for name in asked if answers.get(name)}):
            raise
        return open_new_rows(source, partition, **reading, **answer)
    require_columns(table, reading.get("text") or (), "text")
    return with_row_names(table, UNNAMED_FIRST if naming_column(table) == UNNAMED_FIRST else None)


def require_scorable(partition: Partition) -> Partition:
    if partition.space.of_columns:
        raise ValueError("These are clusters of columns, so they have no place for new rows.")
    return partition


def typed_reading(source: Path, reading: Mapping[str, Any]) -> dict[str, Any]:
    """Reading keywords from flags, where everything is text."""
    reading = dict(reading)
    if reading.get("sheet", "").isdecimal():
        from clusterwidgets.data.reading.workbook import sheet_names

        if reading["sheet"] not in sheet_names(source.read_bytes()):
            reading["sheet"] = int(reading["sheet"])
    if reading.get("sep") == r"\t":
        reading["sep"] = "\t"
    return reading


def typed_codes(na_values: Any) -> list[str]:
    """Codes for no value as they are typed: 99 for every column, and score=99 for one."""
    return [
        code if column is EVERY else f"{column}={code}"
        for column, codes in codes_by_column(na_values).items()
        for code in codes
    ]


def _by_column(typed: list[str]) -> dict[Hashable, list[str]]:
    """A code that is given for some column holds only there, so an answer can be added to what was typed."""
    pairs = {entry: pair for entry in typed if (pair := re.fullmatch(r"(.*\S) *= *(.+)", entry))}
    placed = {pair[2] for pair in pairs.values()}
    codes: dict[Hashable, list[str]] = {EVERY: [code for code in typed if code not in {*pairs, *placed}]}
    for pair in pairs.values():
        codes.setdefault(pair[1], []).append(pair[2])
    return codes
