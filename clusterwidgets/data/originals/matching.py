"""Which of a file's cells still stand in a table that may have been filtered, sorted or edited since."""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types as dtypes

from clusterwidgets.data.originals.original import KEY, UNNAMED_FIRST, Keepsake, Original, Written, bare

Ints = NDArray[np.intp]
Columns = dict[Hashable, pd.Series]
# For the table's rows and for the file's, numbers that are equal where the values are.
Codes = tuple[Ints, Ints]

EMPTY, ABSENT = -1, -2
# An index is believed if it leaves some column with under this share of the misses that chance would.
BELIEVABLE = 0.25


def original_of(table: pd.DataFrame) -> tuple[Original, Columns, bool] | None:
    """The file, cut down to this table's rows and columns and to the cells that still have its values.

    With it come the table's columns in the order to write them, and whether the index has more to say.
    """
    if not isinstance(keepsake := table.attrs.get(KEY), Keepsake):
        return None
    read, describe = keepsake.read()
    original, then = describe(), dict(bare(read).items())
    placed = in_index(table, then)
    is_reset = table.index.equals(pd.RangeIndex(len(table)))
    if is_reset and UNNAMED_FIRST in placed and not table.index.equals(pd.Index(then[UNNAMED_FIRST])):
        placed = {}
    now = _in_place(dict(bare(table).items()), placed, [*then])
    shared = [name for name in now if name in then]
    codes = {name: _codes(now[name], then[name]) for name in shared if not now[name].equals(then[name])}
    counter = np.full(len(table), -1)
    if dtypes.is_integer_dtype(table.index) and table.index.name is None:
        counter = (pd.RangeIndex(len(read)) if original.index is None else original.index).get_indexer(
            table.index
        )
    rows = np.arange(len(table))
    if codes or not shared:
        codes |= {name: _codes(now[name], then[name]) for name in shared if name not in codes}
        rows = _rows([*codes.values()], counter)
    is_whole = np.array_equal(rows, np.arange(len(read)))

    columns: dict[int, Written] = {}
    is_kept = True
    for place, column in enumerate(original.columns):
        # A column with no name goes with the one to its left, whose flags it may hold.
        if column.name is not None:
            is_kept, standing = column.name in now, rows
            if column.name in codes:
                ours, theirs = codes[column.name]
                standing = np.where(ours == theirs[rows], rows, -1)
        elif not place:
            standing = rows
        if is_kept:
            has_total = original.total and is_whole
            total = [len(read) if (standing >= 0).all() else -1] if has_total else []
            columns[place] = _taken(column, np.append(standing, total).astype(np.intp))
    only_counts = (counter >= 0).all() and ((counter == rows) | (rows < 0)).all()
    fitted = replace(
        original,
        columns=[*columns.values()],
        total=original.total if is_whole else None,
        index=table.index if only_counts and table.index.is_unique else None,
    )
    return _with_true_headings(fitted, is_in_order=shared == [*then]), now, not (placed or only_counts)


def _with_true_headings(original: Original, is_in_order: bool) -> Original:
    """A group's heading stands over its first column only, so it means something else once columns move."""
    named = [each for each in original.columns if each.name not in (None, UNNAMED_FIRST)]
    has_groups = any(len(each.headings) > 1 and not each.headings[original.naming_row] for each in named)
    if named and (is_in_order or not has_groups):
        return original
    columns = [
        replace(each, headings=["" if each.name in (None, UNNAMED_FIRST) else str(each.name)])
        for each in original.columns
    ]
    return replace(original, columns=columns, naming_row=0)


def in_index(table: pd.DataFrame, names: Collection[Hashable]) -> Columns:
    """Those of the file's columns that have become the index."""
    levels = [*table.index.names] if table.index.names != [None] else [UNNAMED_FIRST]
    if not all(name in names and name not in table.columns for name in levels):
        return {}
    return {name: pd.Series(table.index.get_level_values(i).array) for i, name in enumerate(levels)}


def _in_place(columns: Columns, placed: Columns, order: list[Hashable]) -> Columns:
    """Each goes back after the column that it followed."""
    names = [*columns]
    for name in sorted(placed, key=order.index):
        left = next((each for each in reversed(order[: order.index(name)]) if each in names), None)
        names.insert(0 if left is None else names.index(left) + 1, name)
    return {name: placed[name] if name in placed else columns[name] for name in names}


def _codes(now: pd.Series, then: pd.Series) -> Codes:
    try:
        theirs, distinct = pd.factorize(then)
        found, values = pd.factorize(now)
    except TypeError:  # Lists and the like.
        return np.full(len(now), ABSENT), np.zeros(len(then), np.intp)
    known, values = pd.Index(np.asarray(distinct)), pd.Index(np.asarray(values))
    places = known.get_indexer(values)
    # To Python, True is 1.
    is_recast = (known.inferred_type == "boolean") != (values.inferred_type == "boolean")
    places[(places < 0) | is_recast] = ABSENT
    return np.append(places, EMPTY)[found], theirs


def _rows(columns: list[Codes], counter: Ints) -> Ints:
    """Each row's position in the file, or -1: by the index, or by its values, whichever fits more cells."""
    ways = [counter if any(_bears_out(counter, *each) for each in columns) else np.full(len(counter), -1)]
    if unedited := [(ours, theirs) for ours, theirs in columns if (ours != ABSENT).all()]:
        ways.append(_joined(unedited, pairs_alike=len(unedited) == len(columns)))
    keys = [(ours, theirs) for ours, theirs in columns if theirs.max() + 1 == len(theirs)]
    ways += [_joined([max(keys, key=lambda key: (key[0] != ABSENT).sum())])] if keys else []

    def fit(rows: Ints) -> int:
        return sum(((ours == theirs[rows]) & (rows >= 0)).sum() for ours, theirs in columns)

    return max(ways, key=fit)


def _bears_out(rows: Ints, ours: Ints, theirs: Ints) -> bool:
    chance = 1 - ((np.bincount(theirs + 1) / len(theirs)) ** 2).sum()
    misses = (ours != theirs[rows])[ours != EMPTY]
    return bool(misses.sum() < BELIEVABLE * chance * len(misses))


def _joined(columns: list[Codes], pairs_alike: bool = False) -> Ints:
    """Rows that are alike in these columns are paired in the order in which they come, or not at all."""
    ours, theirs = (
        pd.util.hash_pandas_object(pd.DataFrame(np.column_stack(side)), index=False)
        for side in zip(*columns, strict=True)
    )
    order = np.argsort(theirs.to_numpy(), kind="stable")
    first, end = (np.searchsorted(theirs.to_numpy()[order], ours, side) for side in ("left", "right"))
    is_found = first < end if pairs_alike else first + 1 == end
    return np.where(is_found, order[np.minimum(first + ours.groupby(ours).cumcount(), end - 1)], -1)


def _taken(column: Written, rows: Ints) -> Written:
    def taken(cells: pd.Series) -> pd.Series:
        if cells.index.equals(pd.RangeIndex(len(rows))) and (rows == np.arange(len(rows))).all():
            return cells
        return cells.reindex(rows).reset_index(drop=True)

    return replace(
        column, cells=taken(column.cells), formats=None if column.formats is None else taken(column.formats)
    )
