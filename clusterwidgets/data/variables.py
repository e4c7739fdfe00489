"""Which columns a measure can take, and which of them are clustered on."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.encoding import levels_of
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.kinds import BINARY_KINDS, CATEGORY_KINDS, VARIABLE_KINDS, WHY_NOT_A_VARIABLE
from clusterwidgets.data.presence import Codes, are_zero_or_one
from clusterwidgets.data.refusals import Refusal

Takes = Literal["numbers", "binary", "any"]
Kinds = Mapping[Hashable, str]
# Up to this share of the usable columns, unordered categories are annotations.
NOMINAL_SHARE = 0.4


def of_kind(kinds: Kinds, *wanted: str) -> list[Hashable]:
    # A wide table is usually all of one kind, and then needs no look at each column.
    present = set(kinds.values())
    if present.issubset(wanted) or present.isdisjoint(wanted):
        return list(kinds) if present.issubset(wanted) else []
    return [name for name, kind in kinds.items() if kind in wanted]


def natural_family(
    frame: pd.DataFrame,
    kinds: Kinds,
    columns: list[Hashable] | None,
    codes: Codes,
    mostly_categories: bool = False,
    rates: bool = False,
) -> Takes:
    """What the default measure takes: binary if every variable is, and anything if few are numeric.

    With `rates`, ratings stand in for numbers where there are none.
    """
    if columns is not None:
        kinds = {name: kinds[name] for name in columns}
    numeric, categorical = of_kind(kinds, "numeric"), of_kind(kinds, *CATEGORY_KINDS)
    if "asymmetric" in map(kinds.get, categorical) and (not numeric or _all_zero_or_one(frame, numeric)):
        return "any"
    if codes.given:
        return "binary"
    # Beside numeric columns, nominal ones are annotations unless they are asked for.
    all_count = columns or not numeric or mostly_categories
    counted = [name for name in categorical if all_count or kinds[name] != "nominal"]
    others = [
        name for name in counted if kinds[name] == "ordinal" or not _reads_as_binary(frame[name], codes)
    ]
    if not others and (numeric or counted) and _all_zero_or_one(frame, numeric):
        return "binary"
    unordered = [name for name in counted if kinds[name] != "ordinal" and not _is_number(frame[name])]
    if mostly_categories and not columns and "nominal" in kinds.values():
        return "any"
    has_numbers = numeric or (rates and _are_mostly_ratings(frame, kinds))
    return "any" if (categorical and not has_numbers) or (columns and unordered) else "numbers"


def _are_mostly_ratings(frame: pd.DataFrame, kinds: Kinds) -> bool:
    ordinal, categorical = of_kind(kinds, "ordinal"), of_kind(kinds, *CATEGORY_KINDS)
    is_mostly = len(categorical) - len(ordinal) <= NOMINAL_SHARE * len(categorical)
    return is_mostly and any(frame[name].nunique() > 2 for name in ordinal)


def usable_columns(frame: pd.DataFrame, kinds: Kinds, takes: Takes, codes: Codes) -> list[Hashable]:
    """The columns that such a measure is given by default."""
    if takes == "any":
        return of_kind(kinds, "numeric", *CATEGORY_KINDS)
    if takes == "numbers":
        usable = of_kind(kinds, *VARIABLE_KINDS, *BINARY_KINDS)
        if worded := {name for name in of_kind(kinds, *BINARY_KINDS) if not _is_number(frame[name])}:
            usable = [name for name in usable if name not in worded]
        return usable or [name for name in of_kind(kinds, "nominal") if _is_number(frame[name])]
    numeric = of_kind(kinds, "numeric")
    if any(isinstance(code, str) for code in codes.given):
        numeric = []
    elif not codes.given:
        numeric = [name for name, flag in zip(numeric, are_zero_or_one(frame[numeric]), strict=True) if flag]
    categorical = of_kind(kinds, *CATEGORY_KINDS)
    flagged = [
        name for name in categorical if kinds[name] in BINARY_KINDS or _reads_as_binary(frame[name], codes)
    ]
    # A column in which the one given code never occurs is known by sharing the others' levels.
    seen = {level for name in flagged for level in levels_of(frame[name])} if codes.given else set()
    alike = [name for name in categorical if seen and seen.issuperset(levels_of(frame[name]))]
    found = {*numeric, *flagged, *alike}
    return [name for name in kinds if name in found]


def named_columns(options: Mapping[str, Any]) -> list[Hashable]:
    """The columns that are asked for by name."""
    ignored = set(options.get("ignore", ()))
    named = dict.fromkeys([*options.get("columns", ()), *options.get("include", ())])
    return [name for name in named if name not in ignored]


def chosen_columns(frame: pd.DataFrame, options: Mapping[str, Any]) -> list[Hashable] | None:
    """The variables, if `columns` says which they are."""
    for keyword in ("columns", "include", "ignore"):
        require_columns(frame, options.get(keyword, ()), keyword)
    if "columns" not in options:
        return None
    if not (chosen := named_columns(options)):
        raise Refusal("is empty. Choose at least one variable.", about="columns")
    return chosen


def without(kinds: Kinds, names: Iterable[Hashable]) -> Kinds:
    unwanted = set(names)
    return {name: kind for name, kind in kinds.items() if name not in unwanted} if unwanted else kinds


def why_left_out(
    kinds: Kinds,
    variables: list[Hashable],
    usable: list[Hashable],
    takes: Takes,
    reasons: Mapping[Hashable, str],
) -> dict[Hashable, str]:
    if len(variables) == len(kinds):
        return {}
    chosen, possible = set(variables), set(usable)
    unsuited = "not binary" if takes == "binary" else "categories"
    return {
        name: "not chosen"
        if name in possible
        else reasons.get(name) or WHY_NOT_A_VARIABLE.get(kind, unsuited)
        for name, kind in kinds.items()
        if name not in chosen
    }


def _is_number(column: pd.Series) -> bool:
    return dtypes.is_numeric_dtype(column) or dtypes.infer_dtype(column) == "boolean"


def _all_zero_or_one(frame: pd.DataFrame, numeric: list[Hashable]) -> bool:
    # The first column settles it for nearly every table that is not binary.
    return not numeric or all(are_zero_or_one(frame[some]).all() for some in (numeric[:1], numeric))


def _reads_as_binary(column: pd.Series, codes: Codes) -> bool:
    levels = levels_of(column)
    if codes.given:
        return any(code in levels for code in codes.given)
    return len(levels) <= 2 and not np.isnan(codes.of_levels(levels)).any()
