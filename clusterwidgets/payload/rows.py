"""The user's own rows and columns, sorted and searched here, and sent a few at a time."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import title
from clusterwidgets.data.vectors import parts_among
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.validity.silhouette import silhouettes
from clusterwidgets.payload.finding import plain
from clusterwidgets.payload.scene import Scene, remembered

MOST_COLUMNS = 50
LONGEST_TEXT = 400
WIDEST, WIDEST_NAME = 64, 28
# To sort by silhouette, every pair of rows is measured.
MOST_SORTED_BY_SILHOUETTE = 120_000


def table_columns(space: Space) -> dict[str, Hashable]:
    """By their titles. A shared result knows only those that are on show."""
    parts = (
        [name for names in parts_among(space.table).values() for name in names] if space.roles.vectors else []
    )
    known = {*space.variables, *space.left_out} - {space.roles.naming, *space.roles.vectors, *parts}
    return {title(name): name for name in space.table.columns if name in known}


def _shown_columns(space: Space, wanted: Sequence[str] | None) -> list[Hashable]:
    columns = table_columns(space)
    if named := [columns[name] for name in wanted or () if name in columns]:
        return named
    names = list(columns.values())
    if len(names) > MOST_COLUMNS or space.is_embedding:
        # What describes the rows says more than the first few of very many variables.
        names = sorted(names, key=lambda name: name not in space.left_out)
    return names[:MOST_COLUMNS]


def _is_number(column: pd.Series) -> bool:
    return dtypes.is_any_real_numeric_dtype(column)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return shortened(value)
    if isinstance(value, list | np.ndarray):
        return f"{len(value):,} values"
    if hasattr(value, "geom_type"):
        return str(value.geom_type)
    if dtypes.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    return _cell(str(value))


def _decimals(column: pd.Series) -> int | None:
    """As many as it was written with, up to six significant digits. None for tiny or huge numbers."""
    some = column.iloc[:: max(len(column) // 500, 1)].to_numpy(float, na_value=np.nan)
    if not len(some := np.abs(some[np.isfinite(some) & (some != 0)])):
        return 0
    if not 1e-4 <= (usual := np.median(some)) < 1e15:
        return None
    most = int(np.clip(5 - np.floor(np.log10(usual)), 0, 9))
    return next((places for places in range(most) if np.allclose(some.round(places), some, 1e-7, 0)), most)


def _texts(column: pd.Series, rows: Ints) -> list[str]:
    cells = column.iloc[rows]
    if not dtypes.is_float_dtype(column):
        return [*map(_cell, cells.tolist())]
    places = _decimals(column)
    form = ".4g" if places is None else f".{places}f"
    return [
        "" if number != number else format(number, form) for number in cells.to_numpy(float, na_value=np.nan)
    ]


def _names(space: Space) -> pd.Series:
    return pd.Series(space.row_names.to_flat_index())


@remembered(most=2 * MOST_COLUMNS)
def _width(scene: Scene, name: Hashable | None) -> int:
    """In letters, for nearly all of a column's cells. None stands for the rows' names."""
    column = _names(scene.space) if name is None else scene.space.table[name]
    spread = np.linspace(0, len(column) - 1, min(len(column), 200)).astype(np.intp)
    lengths = [*map(len, _texts(column, spread))]
    return int(min(max(lengths) if _is_number(column) else np.quantile(lengths, 0.95) + 1, WIDEST))


@remembered(most=1)
def _searchable(scene: Scene) -> list[tuple[Ints, pd.Series]]:
    """The names and each column of words, as codes and their texts without case or accents."""
    space = scene.space
    names = [name for name in table_columns(space).values() if space.roles.stated[name] != "numeric"]
    found = []
    for column in [_names(space), *(space.table[name] for name in names)]:
        # Lists and shapes are no words.
        if not _is_number(column) and (column.dtype.kind == "M" or space.kinds.get(column.name) != "other"):
            codes, texts = pd.factorize(column)
            found.append(
                (codes, pd.Series([plain(str(text)) for text in texts.tolist()], dtype="string[pyarrow]"))
            )
    return found


@remembered(most=2)
def _found(scene: Scene, search: str) -> np.ndarray:
    """The rows that hold every word, each in any column. A number also finds the cells that equal it."""
    space = scene.space
    found = np.ones(len(space.table), bool)
    for word in plain(search).split():
        holds = np.zeros_like(found)
        for codes, texts in _searchable(scene):
            holds |= np.append(texts.str.contains(word, regex=False).to_numpy(bool), False)[codes]
        with suppress(ValueError):
            number = float(word)
            for column in [_names(space), *(space.table[name] for name in _shown_columns(space, None))]:
                holds |= _is_number(column) and column.to_numpy(float, na_value=np.nan) == number
        found &= holds
    return found


def _in_order(keys: pd.Series, descending: bool) -> Ints:
    """Stable, with empty cells last, and text without regard to case or accents."""
    keys = keys.reset_index(drop=True)
    if not (_is_number(keys) or keys.dtype.kind in "bMm" or getattr(keys.dtype, "ordered", False)):
        keys = pd.Series([plain(_cell(each)) or None for each in keys.tolist()], dtype="string[pyarrow]")
    return keys.sort_values(ascending=not descending, kind="stable").index.to_numpy()


@remembered(most=2)
def _by_column(scene: Scene, name: Hashable | None, descending: bool) -> Ints:
    space = scene.space
    return _in_order(_names(space) if name is None else space.roles.typed(space.table[name]), descending)


@remembered(most=2)
def _by_result(scene: Scene, part: Partition, what: str, descending: bool) -> Ints:
    if what == "cluster":
        return _in_order(pd.Series(part.space.on_input(part.members.astype(float), np.nan)), descending)
    if scene.n > MOST_SORTED_BY_SILHOUETTE:
        raise ValueError(
            f"Up to {MOST_SORTED_BY_SILHOUETTE:,} rows can be sorted by silhouette. Sort by another column."
        )
    return _in_order(part.silhouettes, descending)


@remembered(most=1)
def _leaves(scene: Scene) -> Ints:
    return scene.space.on_input(np.argsort(scene.outline.leaf_order), -1)


def row_window(
    scene: Scene,
    part: Partition,
    first: int,
    count: int,
    sort: dict[str, str] | None = None,
    descending: bool = False,
    search: str = "",
    only: int | Sequence[int] | None = None,
    columns: Sequence[str] | None = None,
) -> dict[str, Any]:
    """`only` is a cluster's number, or the positions of some rows."""
    space = scene.space
    if space.of_columns or not space.variables:
        raise ValueError("These are not clusters of a table's rows.")
    clusters, known, sort = space.on_input(part.members, -1), table_columns(space), sort or {}
    if sort.get("own") in ("cluster", "silhouette"):
        order = _by_result(scene, part, sort["own"], descending)
    elif "own" in sort or sort.get("column") in known:
        order = _by_column(scene, known.get(sort.get("column", "")) if "column" in sort else None, descending)
    else:
        order = np.arange(len(space.table))
    if search.strip():
        order = order[_found(scene, search)[order]]
    if only is not None:
        order = order[
            clusters[order] == only if isinstance(only, int) else np.isin(order, np.array(only, np.intp))
        ]
    first = max(min(first, len(order) - count), 0)
    rows, shown = order[first : first + count], _shown_columns(space, columns)
    corner = "" if space.row_names.name is None else title(space.row_names.name)
    return {
        "first": first,
        "count": len(order),
        "of": len(shown) if columns else len(known),
        "corner": corner,
        "headings": [
            {
                "name": title(name),
                "isText": not _is_number(space.table[name]),
                "width": max(_width(scene, name), min(len(title(name)) + 1, 20)),
            }
            for name in shown
        ],
        "nameWidth": min(max(_width(scene, None), len(corner) + 1), WIDEST_NAME),
        "rows": rows,
        "leaves": _leaves(scene)[rows],
        "clusters": clusters[rows],
        "names": _texts(_names(space), rows),
        "cells": [_texts(space.table[name], rows) for name in shown],
    }


def row_texts(scene: Scene, first: int, count: int) -> dict[str, Any]:
    """Those of some slots."""
    texts = scene.space.texts if scene.space.shows_texts else None
    return {
        "first": first,
        "texts": [] if texts is None else [*map(shortened, texts.iloc[scene.items[first : first + count]])],
    }


def row_silhouettes(scene: Scene, part: Partition, leaves: Sequence[int]) -> dict[str, Any]:
    return {"widths": silhouettes(scene.space.distances, part.members, scene.outline.leaf_order[leaves])}
