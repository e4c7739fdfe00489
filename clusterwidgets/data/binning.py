"""Any column as a few categories: codes from 0, with -1 for empty, and their names."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.listing import listing_order


def is_continuous(column: pd.Series, most_codes: int) -> bool:
    has_order = dtypes.is_numeric_dtype(column) or dtypes.is_datetime64_any_dtype(column)
    return has_order and column.nunique() > most_codes


def fifths(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    ranks = np.ceil(column.rank(method="min", pct=True).to_numpy(float, na_value=np.nan) * 5)
    codes = pd.factorize(ranks, sort=True)[0]
    spans = column[codes >= 0].groupby(codes[codes >= 0]).agg(["min", "max"])
    return codes, [f"{brief(low)} to {brief(high)}" for low, high in spans.to_numpy(object)]


def commonest(column: pd.Series, most: int) -> tuple[np.ndarray, list[Any]]:
    """The `most` commonest categories, in their order, and then one for all others if there are any."""
    found = pd.Categorical(column).remove_unused_categories()
    if not found.ordered:
        found = found.reorder_categories(found.categories[listing_order(found.categories.tolist())])
    counts = np.bincount(found.codes[found.codes >= 0], minlength=len(found.categories))
    common = np.sort(np.argsort(-counts, kind="stable")[:most])
    recoded = np.append(np.full(len(counts), len(common)), -1)
    recoded[common] = np.arange(len(common))
    others = [f"{len(counts) - most:,} others"] if len(counts) > most else []
    return recoded[found.codes], [*found.categories[common].tolist(), *others]


def brief(value: Any) -> str:
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    if not isinstance(value, float | np.floating):
        return str(value)
    return f"{value:.0f}" if 1e5 <= abs(float(value)) < 1e12 else f"{value:.5g}"
