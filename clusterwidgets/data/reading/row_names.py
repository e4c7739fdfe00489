"""Which column of a file names its rows."""

from collections.abc import Hashable

import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.originals.original import UNNAMED_FIRST
from clusterwidgets.data.places import holds_shapes
from clusterwidgets.data.roles.scores import scores_among
from clusterwidgets.data.roles.texts import text_among
from clusterwidgets.data.vectors import vector_columns

# Names may repeat or be missing here and there, as two makers' cars can share one.
DISTINCT_SHARE = 0.9
# From this many different names on, one repeat is allowed even in a short table.
FEW_NAMES = 5
ROWS_LOOKED_AT = 10_000


def with_row_names(table: pd.DataFrame, index_col: Hashable) -> pd.DataFrame:
    if index_col is False or index_col is None:
        return table
    if index_col == "auto":
        index_col = naming_column(table)
        if index_col is None:
            return table
    elif isinstance(index_col, int) and 0 <= index_col < table.shape[1]:
        index_col = table.columns[index_col]
    require_columns(table, [index_col], "index_col")
    table = table.set_index(index_col)
    if index_col == UNNAMED_FIRST:
        table.index.name = None
    return table


def naming_column(table: pd.DataFrame) -> Hashable | None:
    """The column that `index_col="auto"` takes, if any."""
    if not isinstance(table.index, pd.RangeIndex) or table.shape[1] < 2:
        return None
    return _naming_column(table.head(ROWS_LOOKED_AT))


def _naming_column(table: pd.DataFrame) -> Hashable | None:
    """The first column of distinct words; else of distinct codes; else R's or pandas' row numbers."""
    texts = [name for name, dtype in table.dtypes.items() if dtypes.is_string_dtype(dtype)]
    # An embedding's texts are too long for names, which every shared page holds.
    vectors = vector_columns(table)
    numeric = [name for name, dtype in table.dtypes.items() if dtypes.is_float_dtype(dtype)]
    texts = [name for name in texts if name not in vectors and not holds_shapes(table[name])]
    if (vectors or scores_among(table, numeric)) and (prose := text_among(table, texts)) is not None:
        texts.remove(prose)
    distinct = [
        name for name in texts if dtypes.infer_dtype(table[name]) == "string" and _differ(table[name])
    ]
    words = [name for name in distinct if any(map(str.isalpha, table[name].dropna().iloc[0]))]
    first = table.iloc[:, 0]
    numbered = first.name == UNNAMED_FIRST and dtypes.is_integer_dtype(first) and first.is_unique
    return next(iter(words + distinct), UNNAMED_FIRST if numbered else None)


def _differ(texts: pd.Series) -> bool:
    count = texts.nunique()
    return count >= DISTINCT_SHARE * len(texts) or (
        count >= max(len(texts) - 1, FEW_NAMES) and not texts.hasnans
    )
