"""Columns that share one scale, in which their spreads mean something: component scores and embeddings."""

import re
from collections import Counter
from collections.abc import Hashable

import numpy as np
import pandas as pd

from clusterwidgets.data.standardize import Floats

_AXIS = re.compile(
    r"((?:.*[\W_])?(?:pca?|pcoa?|prin|cp|comp(?:onente?)?|komponente|dim(?:ension)?|axis|axe|ld|emb(?:ed(?:ding)?s?)?"
    r"|vec(?:tor)?|latent|umap|t.?sne|n?mds|svd|lsa|lsi|harmony)[\W_]*)\d+",
    re.IGNORECASE,
)
# Beside this many scores for each other number, those others only describe the rows.
SCORES_FOR_EACH_OTHER = 4
FEWEST_EMBEDDED = 8
LOOKED_AT = 8


def scores_among(frame: pd.DataFrame, numeric: list[Hashable]) -> list[Hashable]:
    """All of these columns, or nearly all, or none."""
    if len(numeric) < 2:
        return []
    named = _named_as_axes(numeric)
    if len(named) >= max(SCORES_FOR_EACH_OTHER * (len(numeric) - len(named)), 2):
        first = _cells(frame, named[:LOOKED_AT], 1000)
        # Ratings named PC1 and sizes named dim1 are never negative.
        return named if (first < 0).any() and (first % 1 > 0).any() else []
    return numeric if _are_unit_vectors(frame, numeric) or _are_components(frame, numeric) else []


def _named_as_axes(names: list[Hashable]) -> list[Hashable]:
    middle = names[len(names) // 2]
    if not (isinstance(middle, str) and _AXIS.fullmatch(middle)):
        return []
    stems = {name: found[1] for name in names if isinstance(name, str) and (found := _AXIS.fullmatch(name))}
    ((commonest, _),) = Counter(stems.values()).most_common(1)
    return [name for name, stem in stems.items() if stem == commonest]


def _cells(frame: pd.DataFrame, names: list[Hashable], rows: int | None = None) -> Floats:
    """The complete ones among the first rows."""
    chosen = frame if len(names) == frame.shape[1] else frame[names]
    values = chosen.iloc[:rows].to_numpy(float, na_value=np.nan)
    return values[(np.abs(values) < 1e100).all(axis=1)]


def _are_unit_vectors(frame: pd.DataFrame, names: list[Hashable]) -> bool:
    if len(names) < FEWEST_EMBEDDED or (np.abs(_cells(frame, names[:LOOKED_AT], 2)) > 1).any():
        return False
    some = _cells(frame, names, 20)
    return (
        len(some) > 2
        and bool((some % 1 > 0).any())
        and np.allclose(np.square(some).sum(axis=1), 1, atol=0.01)
    )


def _are_components(frame: pd.DataFrame, names: list[Hashable]) -> bool:
    """Centred and uncorrelated, far more exactly than chance allows, and in order of their spread."""
    for count in (1, LOOKED_AT):
        first = _cells(frame, names[:count])
        if (
            len(first) < 10
            or (np.abs(first.mean(axis=0)) >= (limit := 0.05 / len(first) ** 0.5) * first.std(axis=0)).any()
        ):
            return False
    ties = np.corrcoef(first.T) - np.eye(first.shape[1])
    spreads = first.std(axis=0)
    is_falling = (np.diff(spreads) < 0).all() and spreads[-1] < 0.99 * spreads[0]
    return bool(np.abs(ties).max() < limit and is_falling and (first % 1 > 0).any())
