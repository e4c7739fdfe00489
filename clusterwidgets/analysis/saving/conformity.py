"""Whether a value that was read from a file is of the type that its field declares."""

from collections.abc import Hashable
from functools import cache
from numbers import Real
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

_hints = cache(get_type_hints)


def require_conforming(kind: type, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if not _conforms(value, _hints(kind)[name]):
            raise ValueError(f"{name} is of the wrong type")


def _conforms(value: Any, hint: Any) -> bool:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_conforms(value, each) for each in inner)
    if origin is Literal:
        return value in inner
    if isinstance(value, np.ndarray) and "ndarray" in repr(hint).lower():
        return value.dtype.kind in ("iu" if "int" in repr(hint) else "biuf")
    if origin is list:
        return isinstance(value, list) and all(_conforms(each, inner[0]) for each in value)
    if origin is dict:
        return isinstance(value, dict) and all(_conforms(each, inner[1]) for each in value.values())
    if hint in (Any, Hashable):
        return hint is Any or isinstance(value, Hashable)
    return isinstance(value, Real if hint is float else origin or hint)
