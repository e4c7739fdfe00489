"""DataFrames as the small tables that views show."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes


def table_payload(frame: pd.DataFrame) -> dict[str, Any]:
    """Numbers stay numbers, for the browser to format; everything else is text."""
    columns = [
        column.astype(float).tolist()
        if dtypes.is_numeric_dtype(column) and not dtypes.is_bool_dtype(column)
        else ["" if missing else str(cell) for cell, missing in zip(column, column.isna(), strict=True)]
        for _, column in frame.items()
    ]
    return {
        "corner": " · ".join(str(name) for name in frame.index.names if name),
        "index": _texts(frame.index),
        "headings": _texts(frame.columns),
        "columns": columns,
    }


def _texts(labels: pd.Index) -> list[str]:
    return [" · ".join(map(str, label)) if labels.nlevels > 1 else str(label) for label in labels]


def without_rounding(means: Any, spreads: Any) -> Any:
    """The mean of z-scores is 0, and not 1e-16."""
    return np.where(np.abs(means) < 1e-12 * spreads, 0.0, means)
