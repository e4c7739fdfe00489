"""`suggest_transforms`: the rung of Tukey's ladder that suits each variable."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.data.encoding import encode
from clusterwidgets.data.frames import as_frame
from clusterwidgets.data.keywords import checked
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.tidying import tidied
from clusterwidgets.data.transforms import skewness, suggest
from clusterwidgets.data.variables import chosen_columns, of_kind


def suggest_transforms(
    data: Any, *, columns: Iterable[Hashable] | None = None, types: Mapping[Any, str] | None = None
) -> pd.DataFrame:
    """For each numeric column: its skewness, the transform that most reduces it, its power, and what remains.

    A column whose skewness is within 0.5 of 0, or that has negative values, is left as it is. Pass
    the `transform` column as `transform=`, edited if you like, or just `transform="auto"`.

    Parameters:
        data: The table.
        columns, types: As in `hierarchical`.

    Returns:
        A row a variable.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.suggest_transforms(cw.datasets.usarrests())["transform"].tolist()
        ['none', 'none', 'none', 'log']
    """
    table = tidied(as_frame(data), {"types": types})[0]
    variables = chosen_columns(table, checked(TABLE, {"columns": columns})) or of_kind(
        roles_of(table, {"types": types}).open_kinds, "numeric"
    )
    if not variables or table.empty:
        raise ValueError("There is nothing to transform. Pass a table with a numeric column.")
    values = encode(table, table.index, variables, {})
    rungs = suggest(values)
    after = np.column_stack([rung.apply(column) for rung, column in zip(rungs, values.T, strict=True)])
    found = {
        "skewness": skewness(values),
        "transform": [rung.name for rung in rungs],
        "power": [float(rung.power) for rung in rungs],
        "skewness_after": skewness(after),
    }
    return pd.DataFrame(found, pd.Index(variables, name="variable", tupleize_cols=False))
