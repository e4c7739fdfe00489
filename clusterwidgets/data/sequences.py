"""Columns whose names are a sequence in time: years, months, dates, hours."""

import datetime
import re
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from clusterwidgets.data.listing import calendar_places
from clusterwidgets.data.messages import title

FEWEST = 4
_NUMBER = re.compile(r"\d+")
_TIME_WORD = re.compile(
    r"(?<![a-z])(t|h|hr|hours?|horas?|heures?|stunde|uhr|min|minutes?|time|tiempo|zeit|days?|d[ií]as?|jours?|tag|wk|"
    r"weeks?|semanas?|semaines?|woche|months?|mes|mois|monat|quarters?|trimestres?|quartal|yr|years?|a[nñ]os?|"
    r"ann[eé]es?|jahr|waves?|periods?|periodos?|visits?|ages?|edad)(?![a-z])"
)


def _is_year(number: int) -> bool:
    return 1700 <= number <= 2200


def _by_their_numbers(names: list[str]) -> list[float] | None:
    """For names that differ only in their numbers, such as "GDP 1990", "2020 Q1", "08:30" or "week 3"."""
    stems = {_NUMBER.sub("#", name.lower()) for name in names}
    if len(stems) > 1 or "#" not in (stem := stems.pop()):
        return None
    parts = np.array([[int(digits[:9]) for digits in _NUMBER.findall(name)] for name in names])
    is_year = [all(map(_is_year, part)) for part in parts.T]
    if not (any(is_year) or "#:#" in stem or "#/#/#" in stem or _TIME_WORD.search(stem)):
        return None
    varied = parts[:, np.ptp(parts, axis=0) > 0]
    # The World Bank writes each year twice.
    if varied.size and (varied == varied[:, :1]).all():
        return varied[:, 0].tolist()
    # The largest unit comes first or, as in "31/12/2020" and "Q1 2020", last.
    for keys in (parts.tolist(), parts[:, ::-1].tolist(), np.roll(parts, 1, axis=1).tolist()):
        if all(before < after for before, after in pairwise(keys)):
            return [*range(len(names))]
    return None


def sequence_of(names: Sequence[Hashable]) -> tuple[np.ndarray, list[str]] | None:
    """Each column's place along the sequence and its name without what all share; None if they are none."""
    if len(names) < FEWEST:
        return None
    if all(isinstance(name, datetime.date | datetime.time | pd.Period) for name in names):
        texts = [str(name).removesuffix(" 00:00:00") for name in names]
    else:
        texts = [*map(title, names)]
    # A glance, which spares a wide table the rest.
    if not (_by_their_numbers(texts[:FEWEST]) or len(texts) <= 1000):
        return None
    words = [re.split(r"[\s_.]+", text.strip()) for text in texts]
    shared = set(words[0]).intersection(*words)
    labels = [" ".join(word for word in each if word not in shared or word.isdecimal()) for each in words]
    places = np.array(_by_their_numbers(texts) or calendar_places(labels) or [], float)
    steps = np.diff(places)
    if not len(places) or not ((steps > 0).all() or (steps < 0).all()):
        return None
    if all(map(_is_year, places)) and all(
        f"{place:.0f}" in text for place, text in zip(places, texts, strict=True)
    ):
        labels = [f"{place:.0f}" for place in places]
    return places, labels
