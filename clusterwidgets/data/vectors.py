"""A column of vectors, such as embeddings. Each of their numbers becomes a column beside it: a part."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.messages import title

# Shorter lists, and lists of whole numbers, are taken for vectors only if they are asked for by name.
SHORTEST = 8
LOOKED_AT = 50
# A table with more columns of text than this is a survey or the like, and is spared the search.
MOST_OPENED = 200
_IN_PARTS = "[…]"
_PART = re.compile(r"(.*)\[\d+\]", re.DOTALL)


def _vector(cell: Any) -> np.ndarray | None:
    """A CSV file holds one as text, with commas or, as NumPy prints it, without."""
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(cell, str) and cell.startswith("["):
            cell = json.loads(cell) if "," in cell else np.array(cell.strip("[]").split(), float)
        if isinstance(cell, list | tuple | np.ndarray) and (found := np.asarray(cell)).dtype.kind in "iuf":
            return found if found.ndim == 1 else None
    return None


def _length(column: pd.Series, is_named: bool) -> int:
    """That of most of its vectors; 0 if it holds none."""
    cells = column.iloc[:: max(len(column) // LOOKED_AT, 1)].dropna().tolist()
    vectors = [each for each in map(_vector, cells) if each is not None]
    ((length, count),) = Counter(map(len, vectors)).most_common(1) or [(0, 0)]
    looks_embedded = length >= SHORTEST and any(
        (each % 1 > 0).any() for each in vectors if np.isfinite(each).all()
    )
    return length if count > len(cells) / 2 and length > 1 and (is_named or looks_embedded) else 0


def _may_hold_vectors(frame: pd.DataFrame) -> list[Hashable]:
    kinds = enumerate(frame.dtypes.tolist())
    places = [at for at, kind in kinds if kind.kind in "OU" and not isinstance(kind, pd.CategoricalDtype)]
    return [*frame.columns[places]] if len(places) <= MOST_OPENED else []


def vector_columns(frame: pd.DataFrame) -> list[Hashable]:
    return [name for name in _may_hold_vectors(frame) if _length(frame[name], False)]


def _named_as_parts(frame: pd.DataFrame, names: Iterable[Hashable]) -> dict[Hashable, list[str]]:
    holders, parts = {title(name): name for name in _may_hold_vectors(frame)}, dict[Hashable, list[str]]()
    for name in names if holders else ():
        if isinstance(name, str) and (found := _PART.fullmatch(name)) and found[1] in holders:
            parts.setdefault(holders[found[1]], []).append(name)
    return parts


def parts_among(frame: pd.DataFrame, names: Iterable[Hashable] | None = None) -> dict[Hashable, list[str]]:
    """For each of the frame's columns of vectors, its parts among these names, or among its own columns."""
    parts = _named_as_parts(frame, frame.columns if names is None else names)
    return {holder: found for holder, found in parts.items() if _length(frame[holder], True)}


def _beside(frame: pd.DataFrame, holder: Hashable, length: int) -> pd.DataFrame:
    """A row whose vector is missing, or has another length, gets empty cells."""
    values = np.full((len(frame), length), np.nan)
    for row, vector in enumerate(map(_vector, frame[holder].tolist())):
        if vector is not None and len(vector) == length and np.isfinite(vector).all():
            values[row] = vector
    parts = pd.DataFrame(
        values, frame.index, [f"{title(holder)}[{place}]" for place in range(length)], copy=False
    )
    whole = pd.concat([pd.DataFrame(frame), parts], axis=1)
    whole.attrs, whole.columns.name = frame.attrs, frame.columns.name
    return whole


def with_parts(frame: pd.DataFrame, options: Mapping[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table with the parts that are asked for, or else those of its first column of vectors.

    Also gives the keywords that name a column of vectors, naming its parts instead.
    """
    naming = {key: options[key] for key in ("columns", "include", "ignore") if key in options}
    asked = [*naming.get("columns", ()), *naming.get("include", ())]
    parts, wanted = parts_among(frame), {*asked, *parts_among(frame, asked)}
    for holder in _may_hold_vectors(frame):
        is_open = not (parts or "columns" in naming or holder in naming.get("ignore", ()))
        if (
            holder not in parts
            and (is_open or holder in wanted)
            and (length := _length(frame[holder], holder in wanted))
        ):
            frame = _beside(frame, holder, length)
            parts[holder] = frame.columns[-length:].tolist()
    spelled = {
        key: [each for name in names for each in parts.get(name, [name])]
        for key, names in naming.items()
        if not parts.keys().isdisjoint(names)
    }
    return frame, spelled


def with_parts_for(frame: pd.DataFrame, variables: Iterable[Hashable]) -> pd.DataFrame:
    """New rows, with the parts that an earlier table was clustered on."""
    wanted = [
        name for name in variables if isinstance(name, str) and name.endswith("]") and name not in frame
    ]
    holders = {title(name): name for name in _may_hold_vectors(frame)} if wanted else {}
    lengths: dict[str, int] = {}
    for found in filter(None, map(_PART.fullmatch, wanted)):
        lengths[found[1]] = max(lengths.get(found[1], 0), int(found[0][len(found[1]) + 1 : -1]) + 1)
    for name in lengths.keys() & holders.keys():
        frame = _beside(frame, holders[name], lengths[name])
    return frame


def without_parts(frame: pd.DataFrame) -> pd.DataFrame:
    """The table as the user gave it."""
    parts = [name for names in parts_among(frame).values() for name in names]
    return frame.drop(columns=parts) if parts else frame


def abridged(frame: pd.DataFrame) -> pd.DataFrame:
    """For a file: a list or an array that its parts repeat gives way to a mark."""
    for holder, parts in parts_among(frame).items():
        pairs = zip(frame[holder].tolist(), frame[parts[0]].notna(), strict=True)
        frame = frame.copy(deep=False)
        frame[holder] = np.fromiter(
            (_IN_PARTS if held and type(cell) is not str else cell for cell, held in pairs), object
        )
    return frame


def unabridged(frame: pd.DataFrame) -> pd.DataFrame:
    for holder, parts in _named_as_parts(frame, frame.columns).items():
        if any(marks := [isinstance(cell, str) and cell == _IN_PARTS for cell in frame[holder].tolist()]):
            cells = zip(frame[holder].tolist(), marks, np.ascontiguousarray(frame[parts], float), strict=True)
            frame = frame.copy(deep=False)
            frame[holder] = np.fromiter(
                (row if is_marked else cell for cell, is_marked, row in cells), object
            )
    return frame
