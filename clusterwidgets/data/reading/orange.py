"""The three rows that head a table from Orange: names, types and roles."""

import re

from clusterwidgets.data.reading.grid import Column
from clusterwidgets.data.reading.header import Top

_CATEGORIES, _TEXT = ("d", "discrete", "categorical"), ("s", "string", "text")
_TYPES = (*_CATEGORIES, *_TEXT, "c", "continuous", "n", "numeric", "t", "time")
_ROLES = {role[0]: role for role in ("class", "meta", "ignore", "weight")}
_SPACE = re.compile(r"(?<!\\) +")


def orange_heading(top: Top) -> tuple[list[Column], int] | None:
    """The columns and the first row of data, if the table starts as Orange's do."""
    if len(top.texts) < 3 or not any(kind in _TYPES for kind in top.texts[1]):
        return None
    names, types, roles = top.texts[:3].tolist()
    # A row of no roles is an empty line.
    rows = 2 if top.grid.lines[2] > top.grid.lines[1] + 1 else 3
    flags = [[flag for flag in _SPACE.split(cell) if flag and "=" not in flag] for cell in roles]
    flags = flags if rows == 3 else [[] for _ in names]
    if (
        # A type may be the list of the categories.
        all(kind in _TYPES or " " in kind or not kind for kind in types)
        and all(flag in _ROLES or flag in _ROLES.values() for each in flags for flag in each)
        # Single letters in every cell are data.
        and any(len("".join(each)) != 1 for each in flags)
    ):
        return list(map(_column, names, types, flags)), rows
    return None


def _column(name: str, kind: str, flags: list[str]) -> Column:
    listed = [level.replace("\\ ", " ") for level in _SPACE.split(kind)] if " " in kind else None
    role = _ROLES[flags[0][0]] if flags else ""
    return Column(name, is_text=kind in _TEXT, levels=[] if kind in _CATEGORIES else listed, role=role)
