"""The single values that JSON lacks: each is written as `{tag: plain value}`."""

import datetime as dt
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.standardize import STANDARDIZATIONS, Standardization
from clusterwidgets.data.transforms import Transform, transform_of

_STANDARDIZATIONS = {each.name: each for each in STANDARDIZATIONS}

# By tag: the type, how to write it, and how to read it. A subclass comes before its base.
SCALARS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "na": (type(pd.NA), lambda value: None, lambda plain: pd.NA),
    "nat": (type(pd.NaT), lambda value: None, lambda plain: pd.NaT),
    "float": (float, repr, float),
    "complex": (complex, repr, complex),
    "decimal": (Decimal, str, Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "timestamp": (pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
    "datetime": (dt.datetime, dt.datetime.isoformat, dt.datetime.fromisoformat),
    "date": (dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": (dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "timedelta": (dt.timedelta, lambda value: str(pd.Timedelta(value)), pd.Timedelta),
    "period": (pd.Period, lambda value: [str(value), value.freqstr], lambda plain: pd.Period(*plain)),
    "interval": (
        pd.Interval,
        lambda value: [write_scalar(value.left), write_scalar(value.right), value.closed],
        lambda plain: pd.Interval(*map(read_scalar, plain)),
    ),
    "tuple": (tuple, lambda value: [*map(write_scalar, value)], lambda plain: tuple(map(read_scalar, plain))),
    "standardization": (Standardization, lambda value: value.name, _STANDARDIZATIONS.__getitem__),
    "transform": (Transform, lambda value: value.spelling, transform_of),
}


def write_scalar(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value]).iloc[0]
    elif isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    for tag, (kind, write, _) in SCALARS.items():
        if isinstance(value, kind):
            return {tag: write(value)}
    raise ValueError(
        f"{value!r:.60} is a {type(value).__name__}, which cannot be saved. Turn it into text or a number."
    )


def read_scalar(plain: Any) -> Any:
    if not isinstance(plain, dict):
        return plain
    ((tag, content),) = plain.items()
    return SCALARS[tag][2](content)
