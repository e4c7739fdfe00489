"""The source file's spelling in a saved result: only for the table's own cells, and only where it differs."""

from dataclasses import replace

import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.originals.matching import in_index, original_of
from clusterwidgets.data.originals.original import Keepsake, Original, Written, bare
from clusterwidgets.data.originals.texts import as_texts


def saved_original(table: pd.DataFrame) -> Original | None:
    if not (found := original_of(table)):
        return None
    original, values, _ = found
    return replace(
        original, columns=[_slim(each, values.get(each.name), original.kind) for each in original.columns]
    )


def _slim(column: Written, values: pd.Series | None, kind: str) -> Written:
    cells = column.cells.dropna()
    if values is not None:
        own = column.cells.reindex(values.index)
        if kind == "text":
            usual = (own == as_texts(values, column.mark)).fillna(False)
            # A date that has no spelling counts as edited.
            usual &= values.dtype.kind != "M" or bool((usual | values.isna()).all())
            cells = cells.drop(usual.index[usual])
        elif values.dtype.kind in "if" or dtypes.is_string_dtype(values.dtype):
            usual = own.astype(object).fillna(pd.NaT) == values.astype(object).fillna(pd.NaT)
            cells = cells.drop(usual.index[usual])
    formats = None if column.formats is None else column.formats.astype("category")
    return replace(column, cells=cells, formats=formats)


def keepsake_of(original: Original, table: pd.DataFrame) -> Keepsake:
    names = [each.name for each in original.columns if each.name is not None]
    found = dict(bare(table).items()) | in_index(table, names)
    values = pd.DataFrame({name: found[name] for name in names}, range(len(table)), copy=False)
    return Keepsake.of(lambda: (values, lambda: original))
