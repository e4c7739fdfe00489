"""Columns that repeat a variable in other units or roundings, as saved z-scores do."""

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


def _unit_columns(x: Floats) -> Floats:
    filled = np.isfinite(x)
    means = ratio(np.where(filled, x, 0).sum(axis=0), filled.sum(axis=0))
    centred = np.where(filled, x - means, 0)
    return np.nan_to_num(ratio(centred, np.linalg.norm(centred, axis=0)))


def copies_among(columns: Floats, variables: Floats, are_codes: Sequence[bool]) -> np.ndarray:
    """Which columns correlate almost perfectly with one of the variables or, if codes, perfectly."""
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
    return found
