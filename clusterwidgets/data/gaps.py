"""Empty cells: which columns and rows have too many, and what stands in for the rest."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.data.standardize import Floats, means

Mask = NDArray[np.bool_]

# By treatment: a column emptier than this is left out, unless it lacks no more than a few rows.
SPARSE_SHARES = {"drop": 0.1, "estimate": 0.2}
FEW_ROWS = 3
# What became of the empty cells, by treatment.
TREATED = {
    "estimate": "estimated from the other cells of the row",
    "impute": "imputed",
    "pairwise": "skipped pair by pair",
}


def too_empty(empty: Mask, missing: str, optional: Mask) -> dict[int, str]:
    """Blank columns, and optional ones that would cost many rows or be largely guessed."""
    if not empty.any():
        return {}
    shares = empty.mean(axis=0)
    if missing == "estimate":
        rows = ~empty.all(axis=1)
        own = empty[rows].sum(axis=0) / max(rows.sum(), 1)
        # Where all columns have many gaps, none is at fault.
        sparse = optional & (own > np.clip(2 * np.quantile(own, 0.25), SPARSE_SHARES[missing], 0.5))
    else:
        sparse = optional & (shares > SPARSE_SHARES.get(missing, 1))
        rows = ~empty[:, ~sparse].any(axis=1)
    costly, blank = sparse & (empty[rows].sum(axis=0) > FEW_ROWS), shares == 1
    left_out = blank if (costly | blank).all() else costly | blank
    return {int(position): f"{shares[position]:.0%} empty" for position in np.flatnonzero(left_out)}


def placeable(empty: Mask, missing: str) -> Mask:
    """An estimate needs half of a row's cells, and at least two."""
    if not empty.any():
        return np.ones(len(empty), bool)
    width = empty.shape[1]
    needed = {"drop": width, "estimate": max(width / 2, min(width, 2))}.get(missing, 1)
    return width - empty.sum(axis=1) >= needed


def comparable(empty: Mask) -> Mask:
    """Rows of which each two share a filled cell. Of two that share none, the emptier goes."""
    patterns, of_row = np.unique(~empty, axis=0, return_inverse=True)
    counts = patterns.sum(axis=1)
    # Two rows that are each over half full always share one.
    kept, cells = 2 * counts > empty.shape[1], patterns.astype(np.float32)
    order = np.lexsort([-np.bincount(of_row.ravel()), -counts])
    for pattern in order[~kept[order]]:
        kept[pattern] = (cells @ cells[pattern])[kept].all()
    return kept[of_row.ravel()]


def typical(values: Floats, unordered: Collection[int], stepped: Collection[int]) -> Floats:
    """The mean of a number, the median of an ordinal, and the commonest value of a category."""
    found = means(values)
    for position in (*unordered, *stepped):
        column = values[:, position]
        codes, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        median = np.searchsorted(counts.cumsum(), counts.sum() / 2)
        found[position] = codes[counts.argmax() if position in unordered else median]
    return found
