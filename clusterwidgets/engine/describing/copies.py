"""Columns that follow from the variables, as saved z-scores, a logarithm or a total do."""

from collections.abc import Sequence

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.describing.moments import ratio
from clusterwidgets.engine.runtime.threads import blocks

# Fewer rows than this can line up by chance.
FEWEST_ROWS = 10
SCREENED_ROWS = 500
SUSPECT = 0.8
# Rounding and a second measurement fall short of 1.
NEAR_DUPLICATE = 0.95
SAME = 0.99999
# With fewer steps than this and than its variable, a column may be a class that the variable tells apart.
FEWEST_STEPS = 6
# The share of a sum's variance that rounding may leave unexplained. Of more terms, only the total is tried.
ROUNDING, MOST_TERMS = 0.002, 100


def _unit_columns(x: Floats) -> Floats:
    filled = np.isfinite(x)
    means = ratio(np.where(filled, x, 0).sum(axis=0), filled.sum(axis=0))
    centred = np.where(filled, x - means, 0)
    return np.nan_to_num(ratio(centred, np.linalg.norm(centred, axis=0)))


def copies_among(columns: Floats, variables: Floats, are_codes: Sequence[bool]) -> np.ndarray:
    """Which columns correlate almost perfectly with a variable (if codes, perfectly), or follow from them."""
    found = np.zeros(columns.shape[1], bool)
    if not (columns.size and variables.size):
        return found
    some = slice(None, None, -(-len(columns) // SCREENED_ROWS))
    screened = _unit_columns(variables[some])
    for part in blocks(len(found), 500):
        closeness = np.abs(_unit_columns(columns[some, part]).T @ screened)
        for place in np.flatnonzero(closeness.max(axis=1) > SUSPECT):
            pair = np.column_stack([columns[:, part.start + place], variables[:, closeness[place].argmax()]])
            a, b = _unit_columns(pair[np.isfinite(pair).all(axis=1)]).T
            least = SAME if are_codes[part.start + place] else NEAR_DUPLICATE
            found[part.start + place] = len(a) >= FEWEST_ROWS and abs(a @ b) > least
    return (
        found | _functions_among(columns[some], variables[some]) | _sums_among(columns[some], variables[some])
    )


def _functions_among(columns: Floats, variables: Floats) -> np.ndarray:
    """Which columns only rise, or only fall, with one of the variables."""
    found = np.zeros(columns.shape[1], bool)
    ranks = _unit_columns(_ranks(variables))
    for part in blocks(len(found), 500):
        closeness = np.abs(_unit_columns(_ranks(columns[:, part])).T @ ranks)
        for place in np.flatnonzero(closeness.max(axis=1) > SUSPECT):
            pair = np.column_stack([variables[:, closeness[place].argmax()], columns[:, part.start + place]])
            pair = pair[np.isfinite(pair).all(axis=1)]
            across, up = np.diff(np.unique(pair, axis=0), axis=0).T
            is_monotone = len(pair) >= FEWEST_ROWS and across.all() and ((up >= 0).all() or (up <= 0).all())
            found[part.start + place] = (
                is_monotone and np.count_nonzero(up) >= min(len(up), FEWEST_STEPS - 1) > 0
            )
    return found


def _sums_among(columns: Floats, variables: Floats) -> np.ndarray:
    """Which columns are a weighted sum of the variables."""
    if variables.shape[1] > min(MOST_TERMS, len(variables) - FEWEST_ROWS):
        variables = variables.sum(axis=1, keepdims=True)
    found = np.zeros(columns.shape[1], bool)
    filled = np.isfinite(columns) & np.isfinite(variables).all(axis=1, keepdims=True)
    alike: dict[bytes, list[int]] = {}
    for place, rows in enumerate(filled.T):
        alike.setdefault(rows.tobytes(), []).append(place)
    for places in alike.values():
        rows = filled[:, places[0]]
        if (spare := rows.sum() - variables.shape[1]) >= FEWEST_ROWS:
            terms, sums = _unit_columns(variables[rows]), _unit_columns(columns[:, places][rows])
            rest = ((sums - terms @ np.linalg.lstsq(terms, sums, rcond=None)[0]) ** 2).sum(axis=0)
            found[places] = sums.any(axis=0) & (rest < ROUNDING * spare / rows.sum())
    return found


def _ranks(x: Floats) -> Floats:
    """Equal values share the lowest."""
    ranks = [np.searchsorted(np.sort(column), column) for column in x.T]
    return np.where(np.isnan(x), np.nan, np.transpose(ranks))
