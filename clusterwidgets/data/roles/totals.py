"""Rows that are totals of other rows."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterwidgets.data.standardize import Floats
from clusterwidgets.data.words import word_set, words_of

Ints = NDArray[np.intp]

_TOTAL = word_set(
    "total totals subtotal totales totaux sum suma somme ensemble summe gesamt insgesamt zwischensumme"
)
_WHOLE = word_set("all world todos todas mundo tous monde alle welt")
# Rates and averages stand beside the sums, so several columns are tried. Published parts are rounded.
COLUMNS_TRIED = 10
TOLERANCE = 0.002
# Ratings and small counts add up by chance.
LEAST_SUM = 20
FEWEST_PARTS = 3
MOST_LEVELS = 4
NAMED_ROWS = 200
FIRST_ROWS, MANY_PARTS = 2000, 100


def total_rows(frame: pd.DataFrame, numeric: list[Hashable], texts: list[Hashable]) -> Ints:
    """Their positions. Subtotals come out first, and then the totals of what is left."""
    if len(frame) <= FEWEST_PARTS or not numeric:
        return np.empty(0, np.intp)
    # Codes and years stand on the left of the amounts.
    tried = numeric if len(numeric) <= COLUMNS_TRIED else [*numeric[:2], *numeric[2 - COLUMNS_TRIED :]]
    values = (frame if len(tried) == frame.shape[1] else frame[tried]).to_numpy(float, na_value=np.nan).T
    if len(frame) > FIRST_ROWS and not _may_hold_totals(values):
        return np.empty(0, np.intp)
    values = _amounts(values)
    rows = np.arange(len(frame))
    for _ in range(MOST_LEVELS if len(values) else 0):
        found = np.union1d(_adding_up(values), _named(values, frame, texts, rows))
        if not len(found) or len(rows) - len(found) < FEWEST_PARTS:
            break
        rows, values = np.delete(rows, found), np.delete(values, found, axis=1)
    return np.delete(np.arange(len(frame)), rows)


def _amounts(values: Floats) -> Floats:
    """The columns that could be added up, with 0 for an empty cell."""
    return np.nan_to_num(values[~((values < 0) | (values > 1e100)).any(axis=1)])


def _may_hold_totals(values: Floats) -> bool:
    """In a long table, either subtotals show among the first rows or each is of very many rows."""
    first = _amounts(values[:, :FIRST_ROWS])
    if not len(first):
        return False
    # Of rows that are all alike in size, none is a sum of very many.
    towers = (
        np.fmax.reduce(values, axis=1)
        > MANY_PARTS * np.nan_to_num(values[:, :FIRST_ROWS]).clip(0, 1e100).mean(axis=1)
    ).any()
    return bool(towers) or any(len(_matches(each)[0]) for each in (first, first[:, ::-1]))


def _adding_up(values: Floats) -> Ints:
    """Sums in two columns or more. A chance match covers a few rows; real totals cover most of the table."""
    n = values.shape[1]
    for flipped in (False, True):
        ends, starts = _matches(values[:, ::-1] if flipped else values)
        covered = np.cumsum(np.bincount(starts, minlength=n) - np.bincount(ends, minlength=n)) > 0
        if len(ends) and covered.sum() + len(ends) > n / 2:
            return n - 1 - ends if flipped else ends
    # A total may stand anywhere in a sorted list, and beside subtotals that count each row again.
    for row in np.unique(values.argmax(axis=1)) if n > 2 * FEWEST_PARTS else ():
        own = values[:, row]
        alone = (own >= LEAST_SUM) & ((values > 0.9 * own[:, None]).sum(axis=1) == 1)
        for times in range(2, MOST_LEVELS + 1):
            adds_up = alone & np.isclose(values.sum(axis=1), times * own, TOLERANCE / 4, 0)
            if len(np.unique(own[adds_up])) >= max(2, len(values) / 2):
                return np.array([row])
    return np.empty(0, np.intp)


def _matches(values: Floats, fewest: int = FEWEST_PARTS, least: float = LEAST_SUM) -> tuple[Ints, Ints]:
    """Each row that is the sum of a run of rows just above it, and where that run starts."""
    n, found = values.shape[1], [*_runs(values, fewest, least)]
    keys = np.concatenate([ends * n + starts for ends, starts, _ in found])
    # A column that repeats another is no second witness.
    witnesses = np.unique(np.column_stack([keys, np.concatenate([sums for *_, sums in found])]), axis=0)
    keys, counts = np.unique(witnesses[:, 0].astype(np.intp), return_counts=True)
    return np.divmod(keys[counts >= max(2, len(values) / 3)], n)


def _runs(values: Floats, fewest: int, least: float) -> Iterator[tuple[Ints, Ints, Floats]]:
    for column in values:
        above = np.append(0, column.cumsum())
        shortest = above[fewest:-1] - above[: -fewest - 1]
        ends = (
            np.flatnonzero((column[fewest:] * (1 + TOLERANCE) >= shortest) & (column[fewest:] >= least))
            + fewest
        )
        sums = column[ends]
        # The nearer of the two starts on either side of an exact one.
        after = np.minimum(np.searchsorted(above, above[ends] - sums), ends - fewest)
        errors = np.abs(above[ends] - above[[np.maximum(after - 1, 0), after]] - sums)
        starts = np.maximum(after - 1 + errors.argmin(axis=0), 0)
        fits = errors.min(axis=0) <= TOLERANCE * sums
        yield ends[fits], starts[fits], sums[fits]


def _says_total(label: Any) -> bool:
    words = words_of(str(label)[:60])
    return not _TOTAL.isdisjoint(words) or " ".join(words) in _WHOLE


def _named(values: Floats, frame: pd.DataFrame, texts: list[Hashable], rows: Ints) -> Ints:
    """A row that is called a total needs less: a short or small sum, one column's whole, or to tower."""
    usable = values[values.any(axis=1)]
    sizes = (usable / usable.mean(axis=1, keepdims=True)).sum(axis=0)
    largest = (
        np.argpartition(-sizes, NAMED_ROWS)[:NAMED_ROWS] if len(sizes) > NAMED_ROWS else np.arange(len(sizes))
    )
    labels: list[Any] = [
        frame.index[rows[largest]],
        *(frame[name].iloc[rows[largest]] for name in texts[:COLUMNS_TRIED]),
    ]
    is_named = np.zeros(len(largest), bool)
    for each in labels:
        if not pd.api.types.is_numeric_dtype(each.dtype):
            is_named |= [_says_total(label) for label in each.tolist()]
    # A table in which most rows say "total" lists totals, as "total exports" and "total imports" do.
    if not is_named.any() or 2 * is_named.sum() > len(sizes):
        return np.empty(0, np.intp)
    named, n = largest[is_named], len(sizes)
    sums = np.union1d(_matches(usable, 2, 1e-300)[0], n - 1 - _matches(usable[:, ::-1], 2, 1e-300)[0])
    own, others = usable[:, named], np.delete(usable, named, axis=1)
    is_whole = (np.isclose(own, others.sum(axis=1, keepdims=True), TOLERANCE, 0) & (own >= LEAST_SUM)).any(
        axis=0
    )
    towers = (own > 1.5 * others.max(axis=1, keepdims=True)).mean(axis=0) >= 0.5
    found = named[np.isin(named, sums) | is_whole | towers]
    # Where most rows of that name add nothing up, it means something else, as "ALL" does in medicine.
    return found if 2 * len(found) >= len(named) else found[:0]
