"""The order in which to list categories that have no rank: by the calendar, or with their numbers counted."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from clusterwidgets.data.words import words_of

# English, Spanish, French, German, Portuguese and Italian. A bar joins two words for one place.
_CYCLES = [
    [place.split("|") for place in cycle.split()]
    for cycle in (
        "january february march april may june july august september october november december",
        "enero febrero marzo abril mayo junio julio agosto septiembre|setiembre octubre noviembre diciembre",
        "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
        "januar|janner februar marz|maerz|mrz april mai juni juli august september oktober november dezember",
        "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "monday tuesday wednesday thursday friday saturday sunday",
        "lunes martes miercoles jueves viernes sabado domingo",
        "lundi mardi mercredi jeudi vendredi samedi dimanche",
        "montag dienstag mittwoch donnerstag freitag samstag|sonnabend sonntag",
        "segunda terca quarta quinta sexta sabado domingo",
        "lunedi martedi mercoledi giovedi venerdi sabato domenica",
        "spring summer autumn|fall winter",
        "primavera verano otono invierno",
        "printemps ete automne hiver",
        "fruhling sommer herbst winter",
    )
]
MOST_LISTED = 1000


def listing_order(labels: Sequence[Any]) -> list[int]:
    """The labels' positions, as a reader expects them. Only text in alphabetical order is rearranged."""
    places = list(range(len(labels)))
    is_text = len(labels) <= MOST_LISTED and all(isinstance(label, str) for label in labels)
    if not is_text or list(labels) != sorted(labels):
        return places
    words = [*map(words_of, labels)]
    for cycle in _CYCLES:
        dates = [_date(each, cycle) for each in words]
        # A label such as "unknown" goes last.
        if sum(date is not None for date in dates) >= max(2, len(dates) - max(len(dates) // 4, 1)):
            return sorted(places, key=lambda place: dates[place] or (float("inf"), 0))
    return sorted(places, key=lambda place: _counted(labels[place]))


def calendar_places(labels: Sequence[str]) -> list[int] | None:
    """For months, weekdays or seasons that follow each other, how far each is from the first."""
    words = [*map(words_of, labels)]
    for cycle in _CYCLES:
        dates = [*takewhile(bool, (_date(each, cycle) for each in words))]
        if len(dates) == len(labels):
            steps = np.diff([date[1] for date in dates if date]) % len(cycle)
            return (
                [0, *steps.cumsum().tolist()]
                if ((steps > 0) & (steps <= max(len(cycle) / 2 - 1, 1))).all()
                else None
            )
    return None


def in_listing_order(codes: np.ndarray, levels: Sequence[Any]) -> tuple[np.ndarray, list[Any]]:
    """The same categories, coded 1, 2, ... in that order. NaN stays."""
    order = listing_order(levels)
    if order == sorted(order):
        return codes, list(levels)
    recoded = np.array([np.nan, *np.argsort(order) + 1])[np.nan_to_num(codes).astype(np.intp)]
    return recoded, [levels[place] for place in order]


def _date(words: list[str], cycle: list[list[str]]) -> tuple[int, int] | None:
    """ "Sept 2024" gives 2024 and 8."""
    years = [int(word) for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal() and word not in ("de", "feira")]
    if len(names) != 1 or len(years) > 1 or len(names[0]) < (2 if len(cycle) == 7 else 3):
        return None
    found = [place for place, each in enumerate(cycle) if any(word.startswith(names[0]) for word in each)]
    return (sum(years), found[0]) if len(found) == 1 else None


def _counted(label: str) -> list[str | int]:
    """ "Week 2" comes before "Week 10". Digits after a decimal point are no count."""
    parts = re.split(r"(?<![\d.,])(\d{1,18})(?!\d)", label)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
