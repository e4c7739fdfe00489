"""How many cases each row stands for: survey weights, or the frequencies of an aggregated table."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.frames import in_row_order, require_columns
from clusterwidgets.data.messages import counted, quoted
from clusterwidgets.data.refusals import (
    Refusal,
    Remedy,
    leaving_out,
)
from clusterwidgets.data.standardize import Floats
from clusterwidgets.data.variables import named_columns

UNWEIGHTED = Remedy("Count every row once", case_weights=False)


def kept_copy(argument: str, wanted: Any) -> Any:
    """A column's name, False, or the weights themselves, safe from the caller's later changes."""
    if wanted is True:
        raise ValueError(f"{argument} takes a column's name, one number a row, or False for no weights.")
    if isinstance(wanted, Hashable) and not isinstance(wanted, range):
        return wanted
    return wanted.copy() if isinstance(wanted, pd.Series) else np.array(wanted).tolist()


def weight_column(table: pd.DataFrame, options: Mapping[str, Any]) -> Hashable | None:
    """The column that holds the weights: the one asked for or else, unless given a type, the file's."""
    wanted = options.get("case_weights")
    if wanted is None:
        name = table.attrs.get("weight")
        in_use = options.get("of") != "columns" and name not in (options.get("types") or ())
        return name if isinstance(name, str) and name in table.columns and in_use else None
    if isinstance(wanted, pd.Series):
        return wanted.name if wanted.name in table.columns and table[wanted.name].equals(wanted) else None
    if wanted is False or isinstance(wanted, list):
        return None
    require_columns(table, [wanted], "case_weights")
    return wanted


def read_case_weights(table: pd.DataFrame, names: pd.Index, options: Mapping[str, Any]) -> Floats | None:
    """One weight for each row of the table. An empty one is 0."""
    column = weight_column(table, options)
    given = options.get("case_weights") if column is None else table[column]
    if given is None or given is False:
        return None
    if column is not None and column in named_columns(options):
        cause = f"Column {quoted(column)} holds the case weights, so it cannot also be a variable."
        raise Refusal(cause, leaving_out(column), UNWEIGHTED)
    if isinstance(given, pd.Series):
        given = in_row_order(given, table.index, "case_weights")
    if np.shape(given) != (len(table),):
        raise ValueError(
            f"case_weights must name a column, or give one number for each of the {len(table):,} rows."
        )
    try:
        weights = pd.to_numeric(pd.Series(given)).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise Refusal(f"must be numbers: {error}.", UNWEIGHTED, about="case_weights") from error
    if len(wrong := np.flatnonzero((weights < 0) | np.isinf(weights))):
        found = f"Row {quoted(names[wrong[0]])} has the case weight {weights[wrong[0]]:g}"
        raise Refusal(f"{found}, and weights must be finite and 0 or more.", UNWEIGHTED)
    return np.nan_to_num(weights)


def of_rows(weights: Floats | None, rows: np.ndarray) -> Floats | None:
    if weights is not None and not weights[rows].any():
        raise Refusal("Every case weight is 0 or empty.", UNWEIGHTED)
    return None if weights is None else weights[rows]


def describe_case_weights(table: pd.DataFrame, options: Mapping[str, Any], weights: Floats) -> str:
    column = weight_column(table, options)
    source = "the given case weights" if column is None else quoted(column)
    if options.get("case_weights") is None:
        source += ", as the file says"
    note = f"Sizes and profiles are weighted by {source}: {weights.sum():,.6g} cases in all."
    if weightless := int(np.count_nonzero(weights == 0)):
        note += f" Weight 0 or empty, so labelled but not counted: {counted(weightless, 'row')}."
    return note
