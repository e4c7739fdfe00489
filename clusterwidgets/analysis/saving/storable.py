"""Columns of lists, geometry and other objects, in a form that a file can hold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.analysis.saving.scalars import write_scalar
from clusterwidgets.data.places import REFERENCE_SYSTEMS


def storable(table: pd.DataFrame) -> pd.DataFrame:
    """Lists stay lists. What else has no place in the format becomes its text, as geometry does WKT."""
    stored, systems = pd.DataFrame(table).copy(deep=False), {}
    for name, kind in table.dtypes.items():
        if kind.kind in "OV" and not isinstance(kind, pd.StringDtype):
            column = table[name]
            cells = column.cat.categories if isinstance(kind, pd.CategoricalDtype) else column.dropna()
            if dtypes.infer_dtype(cells) != "string" and not all(map(_is_scalar, cells)):
                plain = (
                    None if empty else _plain(cell) for cell, empty in zip(column, column.isna(), strict=True)
                )
                stored[name] = np.fromiter(plain, object)
            if system := getattr(column.array, "crs", None):
                systems[name] = system.to_wkt()
    stored.attrs = {**table.attrs, REFERENCE_SYSTEMS: systems} if systems else table.attrs
    return stored


def _is_scalar(cell: Any) -> bool:
    try:
        write_scalar(cell)
    except ValueError:
        return False
    return True


def _plain(cell: Any) -> Any:
    if _is_scalar(cell):
        return cell
    if isinstance(cell, Mapping):
        return {key if _is_scalar(key) else str(key): _plain(entry) for key, entry in cell.items()}
    return [*map(_plain, cell)] if isinstance(cell, list | tuple | set | np.ndarray) else str(cell)
