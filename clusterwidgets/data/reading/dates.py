"""Dates that are written as text, or as a spreadsheet's count of days."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.reading.grid import Grid, emptied, mask, matches
from clusterwidgets.data.reading.options import Ambiguous, Options
from clusterwidgets.data.reading.spelling import are_missing
from clusterwidgets.data.refusals import Remedy

# How the day is written, and the formats that it may have once its punctuation is spaces.
_DAYS = {
    r"\d{4}[-/.]\d\d?[-/.]\d\d?": {"": "%Y %m %d"},
    r"\d\d?\.\d\d?\.\d{4}": {"": "%d %m %Y"},
    r"\d\d\.\d\d\.\d\d": {"": "%d %m %y"},
    r"\d\d?[-/]\d\d?[-/]\d{4}": {"dmy": "%d %m %Y", "mdy": "%m %d %Y"},
    r"\d\d?/\d\d?/\d\d|\d\d-\d\d-\d\d": {"dmy": "%d %m %y", "mdy": "%m %d %y"},
    r"\d\d?[- ]?[A-Za-z]{3,9},?[- ]?\d{4}": {"": "%d %b %Y"},
    r"\d\d?[- ][A-Za-z]{3}[- ]\d\d": {"": "%d %b %y"},
    r"[A-Za-z]{3,9}\.? \d\d?,? \d{4}": {"": "%b %d %Y"},
}
_CLOCK = r"(?:,? +\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)?"
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_NAME = re.compile(
    r"(?<![a-z])(?<!to.)(date(time)?|timestamp|dob|birth(date|day)|fecha)(?![a-z])|datum$|^day$"
)
DAY_ZERO = np.datetime64("1899-12-30", "us")
# As counts of days: 1927 to 2064, and 2000 to 2030.
ANY_DAY, RECENT_DAY = (10_000, 60_000), (36_526, 47_848)
FEWEST_DAYS = 5


def written_dates(texts: dict[str, pa.ChunkedArray], body: Grid, options: Options) -> dict[str, pd.Series]:
    """The columns in which every cell is a date. One that shows the order of day and month settles all."""
    found = {name: ways for name, cells in texts.items() if (ways := _readings(cells, options))}
    shown = {order for ways in found.values() if len(ways) == 1 for order in ways if order}
    order = options.dates or (shown.pop() if len(shown) == 1 else None)
    dates = {}
    for name, ways in found.items():
        first, *others = ways.values()
        if others and not order and (differ := mask(pc.not_equal(first, others[0]))).any():
            row = int(differ.argmax())
            raise Ambiguous(
                f"Column {quoted(name)} holds {texts[name][row].as_py()!r} on {body.place(row)}, a date that "
                "can be read in two ways.",
                Remedy("The day comes first", dates="dmy"),
                Remedy("The month comes first", dates="mdy"),
            )
        dates[name] = ways.get(order or "", first).to_pandas().copy()
    return dates


def _readings(cells: pa.ChunkedArray, options: Options) -> dict[str, pa.ChunkedArray]:
    """The dates, for each order of day and month that suits every cell."""
    top = cells.drop_null()[:FEWEST_DAYS].to_pylist()
    first = next((text for text in top if re.search(r"\d", text)), "")
    day = next((day for day in _DAYS if re.fullmatch(f"(?:{day}){_CLOCK}", first)), None)
    if not (day or _ISO.match(first)):
        return {}
    cells = emptied(cells, are_missing(cells, []))
    for zone in (None, "UTC") if _ISO.match(first) else ():
        with suppress(pa.ArrowInvalid):
            pa.array([first]).cast(pa.timestamp("us", zone))
            return {"": cells.cast(pa.timestamp("us", zone))}
    if (
        not day
        or options.dates == "iso"
        or matches(cells, f"(?:{day}){_CLOCK}").sum() < pc.count(cells).as_py()
    ):
        return {}
    coded = cells.combine_chunks().dictionary_encode()
    spaced = pc.replace_substring_regex(coded.dictionary, "[-/.,]", " ")
    ways = {}
    for order, form in _DAYS[day].items():
        dates = pc.coalesce(
            *(pc.strptime(spaced, form + clock, "us", error_is_null=True) for clock in _CLOCKS)
        )
        if not dates.null_count:
            ways[order] = pa.chunked_array([dates.take(coded.indices)])
    return ways


def dated_if_days(name: str, values: NDArray[Any], body: Grid) -> NDArray[Any]:
    """A date that has lost its format is a count of days. Only a name tells it from an amount."""
    if not ANY_DAY[0] <= values[0] <= ANY_DAY[1] and not np.isnan(values[0]):
        return values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    if ANY_DAY[0] <= low and high <= ANY_DAY[1] and _DATE_NAME.search(words):
        body.notes.append(
            f"Column {quoted(name)} holds a spreadsheet's counts of days, and was read as dates."
        )
        return DAY_ZERO + (values * 86_400.0).round().astype("timedelta64[s]")
    is_recent = RECENT_DAY[0] <= low and high <= RECENT_DAY[1] and values.dtype.kind == "i"
    if is_recent and len(np.unique(values)) >= FEWEST_DAYS:
        day = np.datetime_as_string(DAY_ZERO + np.timedelta64(low, "D"), "D")
        body.notes.append(
            f"Column {quoted(name)} may hold dates, not amounts: to a spreadsheet, {low} is {day}."
        )
    return values
