"""The formats in which Excel shows a number or a date as a text file spelled it."""

import re
from functools import lru_cache

import pandas as pd

from clusterwidgets.data.reading.spelling import OTHER_MARK, UNITS

_CLOCK = re.compile(r"(\d\d?):\d\d(:\d\d)?(?:\.(\d{1,3})\d*)?( ?)([AaPp][Mm])?$|(?<=T)\d\d$")
_LATER_DIGITS = str.maketrans("23456789", "1" * 8)


def number_format(text: str, mark: str) -> str | None:
    """None for a cell with more in it than a format can show, such as a flag."""
    return _number_format(text.strip().translate(_LATER_DIGITS), mark)


@lru_cache(4096)
def _number_format(text: str, mark: str) -> str | None:
    around = rf"[-−–+(){UNITS}\s]*"
    digits = rf"((?:\d+(?:[{OTHER_MARK[mark]}\s'’]\d+)*)?)(?:[{mark}](\d*))?([eE][-+]?\d+)?"
    if not (found := re.fullmatch(f"({around}){digits}({around})", text)) or not (found[2] or found[3]):
        return None
    before, whole, decimals, exponent, after = found.groups("")
    form = (
        "0" * len(whole) if re.match(r"0\d", whole) else "0" if whole.isdigit() else "#,##0" if whole else "#"
    )
    form += ("." + "0" * len(decimals[:30]) if decimals else "") + ("E+00" if exponent else "")
    if before == "-" and not after:
        return form
    shown = "".join([_literal(before), form, _literal(after)])
    # In a section of its own, a negative number gets no second sign.
    return f"{form};{shown}" if re.search(r"[-−–(]", before + after) else shown


def _literal(text: str) -> str:
    return f'"{text}"' if text else ""


def date_format(text: str, day_first: bool) -> str:
    return _date_format(text.strip().translate(_LATER_DIGITS), day_first)


@lru_cache(4096)
def _date_format(day: str, day_first: bool) -> str:
    clock = ""
    if found := _CLOCK.search(day):
        hour, seconds, fraction, gap, half = found.groups("")
        day = day[: found.start()]
        clock = f"{'h' * len(hour)}:mm{seconds and ':ss'}" if hour else "hh"
        clock += ("." + "0" * len(fraction) if fraction else "") + (f"{gap}AM/PM" if half else "")
    parts = iter(
        "ymd"
        if re.match(r"\d{4}", day)
        else "dy"
        if re.search("[a-zA-Z]{3}", day)
        else "dmy"
        if day_first
        else "mdy"
    )

    def part(found: re.Match) -> str:
        if found[0].isdigit():
            return next(parts, "y") * len(found[0])
        return '"T"' if found[0] == "T" else "m" * min(len(found[0]), 4)

    return re.sub(r"\d{1,4}|[a-zA-Z]+", part, day) + clock


def is_day_first(texts: pd.Series, dates: pd.Series) -> bool:
    first = texts[dates.notna()].str.extract(r"(\d+)")[0].astype(float)
    return bool((first == dates.dropna().dt.day).all())
