"""Variables, components and annotations as the columns that views plot."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.binning import brief, commonest, fifths, is_continuous
from clusterwidgets.data.messages import title
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.payload.palette import CATEGORY_COLORS, GREY, ORDERED_COLORS

FULL_PRECISION_ROWS = 5000
# A numeric annotation with more distinct values than this is shown in fifths.
MOST_CODES = 8
# Neighbouring strips start this many colours apart, so that their legends cannot be confused.
COLORS_APART = 4


def numeric_column(name: str, values: Floats, levels: Sequence[Any] | None = None) -> dict[str, Any]:
    """Long columns go as float32 offsets from their median, which keeps a far origin from costing digits."""
    origin = 0.0
    if len(values) > FULL_PRECISION_ROWS and not np.isnan(values[:1000]).all():
        origin = float(np.nanmedian(values[:1000]))
        if np.nanmax(np.abs(values - origin)) < np.finfo(np.float32).max:
            values = (values - origin).astype(np.float32)
        else:
            origin = 0.0
    return {"name": name, "origin": origin, "values": values, "levels": levels and list(map(str, levels))}


def annotation_column(column: pd.Series, rows: Ints, first_color: int) -> dict[str, Any]:
    """Any column as a few coloured groups. Missing and rare values share grey groups at the end."""
    if is_continuous(column, MOST_CODES):
        codes, names = fifths(column)
        colors, simple = list(ORDERED_COLORS[: len(names)]), False
    else:
        codes, categories = commonest(column, len(CATEGORY_COLORS))
        names, simple = [*map(brief, categories)], len(categories) <= len(CATEGORY_COLORS)
        colors = [*np.roll(CATEGORY_COLORS, -first_color).tolist(), GREY][: len(names)]
    if (codes < 0).any():
        codes = np.where(codes < 0, len(names), codes)
        names, colors = [*names, "missing"], [*colors, "#c9cdd1"]
    return {
        "name": title(column.name),
        "simple": simple,
        "groups": codes[rows].astype(np.uint8),
        "names": names,
        "colors": colors,
    }
