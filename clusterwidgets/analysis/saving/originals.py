"""The source file's spelling in a saved result: only for the table's own cells, and only where it differs."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.originals.matching import in_index, original_of
from clusterwidgets.data.originals.original import Keepsake, Original, Written, bare
from clusterwidgets.data.originals.texts import spelled_otherwise


def saved_original(table: pd.DataFrame) -> Original | None:
    if not (found := original_of(table)):
        return None
    original, values, _ = found
    return replace(
        original, columns=[_slim(each, values.get(each.name), original.kind) for each in original.columns]
    )


def _slim(column: Written, values: pd.Series | None, kind: str) -> Written:
    cells, needed = column.cells, np.array(pd.notna(column.cells.array))
    if values is not None:
        own = cells if len(cells) == len(values) else cells.iloc[: len(values)]
        if kind == "text":
            unusual = spelled_otherwise(own, values, column.mark)
            # A date that has no spelling counts as edited.
            needed[: len(values)] &= unusual | (values.dtype.kind == "M" and unusual.any())
        elif values.dtype.kind in "if" or dtypes.is_string_dtype(values.dtype):
            ours, theirs = (each.to_numpy(object, na_value=np.nan) for each in (values, own))
            needed[: len(values)] &= ours != theirs
    formats = None if column.formats is None else column.formats.astype("category")
    return replace(column, cells=cells[needed], formats=formats)


def keepsake_of(original: Original, table: pd.DataFrame) -> Keepsake:
    names = [each.name for each in original.columns if each.name is not None]
    found = dict(bare(table).items()) | in_index(table, names)
    values = pd.DataFrame({name: found[name] for name in names}, range(len(table)), copy=False)
    return Keepsake.of(lambda: (values, lambda: original))
