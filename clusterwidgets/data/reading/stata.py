"""Stata's .dta files."""

import re
from typing import Any

import numpy as np
import pyreadstat

from clusterwidgets.data.originals.original import Original, Reading
from clusterwidgets.data.reading.codes import codes_for_no_value
from clusterwidgets.data.reading.labelled import as_spans, labelled_table, parsed
from clusterwidgets.data.reading.options import Options

START = np.datetime64("1960")
# What each format counts since then: a unit, and how many of it make one step.
STEPS = {"c": ("ms", 1), "C": ("ms", 1), "d": ("D", 1), "m": ("M", 1), "q": ("M", 3), "h": ("M", 6)}
WEEKS_A_YEAR = 52


def read_stata(content: bytes, options: Options) -> Reading:
    table = labelled_table(*parsed(pyreadstat.read_dta, "Stata", content, options), options, _in_time)

    def as_written() -> Original:
        stored, declared = parsed(pyreadstat.read_dta, "Stata", content, options, True)
        for name, kind in declared.readstat_variable_types.items():
            if kind != "string" and stored[name].dtype.kind == "O":
                stored[name] = stored[name].map(lambda cell: f".{cell}" if isinstance(cell, str) else cell)
        return codes_for_no_value(table, stored)

    return table, as_written


def _in_time(counts: np.ndarray, form: str) -> Any:
    if not (found := re.match(r"%-?(?:t([cCdwmqh])|d)", form)):
        return None
    if found[1] == "w":
        dates = START + as_spans(counts // WEEKS_A_YEAR, "Y") + as_spans(counts % WEEKS_A_YEAR * 7, "D")
    else:
        unit, step = STEPS[found[1] or "d"]
        dates = START + as_spans(counts * step, unit)
    return dates.astype("datetime64[us]")
