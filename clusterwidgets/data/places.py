"""Which columns hold a latitude and a longitude, or shapes."""

import re
import unicodedata
from collections.abc import Hashable, Iterable

import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.messages import title

# The key of a table's `attrs` that gives, by column, the reference system of shapes that are held as text.
REFERENCE_SYSTEMS = "reference_systems"

_WKT = re.compile(r"(MULTI)?(POINT|POLYGON|LINESTRING) ?Z? ?\(")
_LATITUDE = re.compile(r"latitude?|lat|breite(ngrad)?")
_LONGITUDE = re.compile(r"longitude?|long?|lng|lae?nge(ngrad)?")
# A quick look, which spares a wide table the rest.
_EITHER = re.compile("lat|breite|lon|lng|nge")
# The one part of the two names that may differ, as in "Latitude (°N)" and "Longitude (°E)".
_DIRECTION = re.compile(r"[\W_]+([nsewoxy]|nor(th|te|d)|south|su[dr]|east|west|o?este?|ouest|ost)\W*$")
_RADIANS = re.compile(r"(?<![a-z])rad(ian(e?s)?)?(?![a-z])")
_GERMAN_WIDTH = re.compile(r"^(?!.*geo).*breite(?!ngrad)")


def place_columns(frame: pd.DataFrame, among: Iterable[Hashable]) -> list[Hashable] | None:
    """The first latitude, and the longitude whose name is otherwise the same, as in start_lat, start_lon."""
    plain = {name: _plain(name) for name in among if _EITHER.search(str(name).lower())}
    longitudes = {rest: name for name, text in reversed(plain.items()) for rest in _around(_LONGITUDE, text)}
    for latitude, text in plain.items():
        for rest in filter(longitudes.__contains__, _around(_LATITUDE, text)):
            if _holds_numbers(frame[latitude]) and _holds_numbers(frame[longitudes[rest]]):
                return [latitude, longitudes[rest]]
    return None


def holds_shapes(column: pd.Series) -> bool:
    """Shapely's, or their well-known text, which is what a CSV file or a saved analysis has."""
    if column.dtype.name == "geometry":
        return True
    first = column.array[:20] if column.dtype.kind == "O" else ()
    return any(_WKT.match(cell) if isinstance(cell, str) else hasattr(cell, "geom_type") for cell in first)


def are_degrees(frame: pd.DataFrame, pair: list[Hashable]) -> bool:
    """A few values out of range are mistakes. If most are, these are metres or some other unit."""
    latitude, longitude = (frame[name].astype(float).abs().median() for name in pair)
    return bool(latitude <= 90 and longitude <= 360)


def may_be_sizes(frame: pd.DataFrame, pair: list[Hashable]) -> bool:
    """Breite and Länge are also width and length, which are never negative."""
    return bool(_GERMAN_WIDTH.match(_plain(pair[0]))) and not (frame[pair] < 0).any(axis=None)


def _plain(name: Hashable) -> str:
    return unicodedata.normalize("NFKD", title(name)).encode("ascii", "ignore").decode().lower()


def _around(word: re.Pattern[str], text: str) -> list[str]:
    """What is left of a name without the word, for each place where it occurs."""
    if not word.search(text) or _RADIANS.search(text):
        return []
    text = _DIRECTION.sub("", text)
    return [re.sub(r"[\W_]", "", text[: at.start()] + text[at.end() :]) for at in word.finditer(text)]


def _holds_numbers(column: pd.Series) -> bool:
    kind = dtypes.infer_dtype(column.dropna())
    return kind in ("integer", "floating", "mixed-integer-float", "decimal")
