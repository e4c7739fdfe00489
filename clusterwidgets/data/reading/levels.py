"""The levels and value labels of SPSS and Stata, as the dtypes that tell the package each column's role.

Declared levels cannot be taken on trust: old files call everything scale or everything nominal, and SPSS
itself calls any variable with few values nominal. Stata declares none. So the labels are read as well.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# This many variables with one set of labels are the items of a questionnaire.
BATTERY_SIZE = 3
MOST_RATING_POINTS = 11
# Words that grade, in English, Spanish, Portuguese, French, Italian, German and Dutch.
_GRADING = re.compile(
    r"agree|satisf|likely|importan|acuerdo|[cs]cord|accord|stimme|trifft|zufrieden|eens\b|tevreden"
    r"|\b(very|strongly|somewhat|slightly|extremely|not at all|a little|a lot|never|rarely|seldom|sometimes"
    r"|often|always|daily|weekly|low|medium|high|poor|fair|good|bad|excellent|none|mild|moderate|severe"
    r"|muy|nada|poco|bastante|mucho|nunca|a veces|siempre|baj[oa]|medi[oa]|alt[oa]|mal[oa]|regular|buen[oa]"
    r"|muito|pouco|sempre|très|peu|jamais|parfois|souvent|toujours|molto|mai|spesso"
    r"|sehr|nie|selten|oft|immer|gut|schlecht|nooit|soms|vaak|altijd)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Variable:
    # An array: a Series costs too much for each of thousands.
    values: Any
    level: str
    # Without the labels of missing codes.
    labels: dict[Any, str]

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "fi"

    @cached_property
    def held(self) -> list[Any]:
        return pd.unique(self.values[pd.notna(self.values)]).tolist()


def whole_if_possible(values: NDArray[np.float64]) -> NDArray[Any]:
    # The first value settles it for most columns of measurements.
    whole = len(values) and float(values[0]).is_integer()
    if whole and (values == np.round(values)).all() and np.abs(values).max() < 2**53:
        return values.astype(np.int64)
    return values


def with_roles(variables: Mapping[str, Variable], show_labels: bool) -> dict[str, pd.Categorical]:
    levels = {variable.level for variable in variables.values() if variable.is_numeric}
    label_sets = Counter(tuple(variable.labels.items()) for variable in variables.values())
    # The items of a questionnaire share theirs.
    columns, coding = {}, cache(_coding)
    for name, variable in variables.items():
        in_battery = label_sets[tuple(variable.labels.items())] >= BATTERY_SIZE
        role = _role(variable, levels_differ=len(levels) > 1, in_battery=in_battery)
        if role == "nominal":
            columns[name] = _categories(variable, show_labels, coding, ordered=False)
        elif role == "ordinal" and show_labels and _survives_recoding(variable):
            columns[name] = _categories(variable, show_labels, coding, ordered=True)
    return columns


def _role(variable: Variable, levels_differ: bool, in_battery: bool) -> str:
    labels = variable.labels
    if not variable.is_numeric:
        return "nominal" if labels else "as stored"
    if variable.level == "ordinal":
        return "ordinal"
    if not (labels or variable.level == "nominal") or any(value % 1 != 0 for value in variable.held):
        return "as stored"
    declared_nominal = variable.level == "nominal"
    if not labels:
        return "nominal" if levels_differ else "as stored"
    unlabelled = set(variable.held) - set(labels)
    if len(labels) > 2 and not unlabelled and _is_rating(labels, in_battery):
        return "as stored" if variable.level == "scale" else "ordinal"
    if unlabelled:
        # A code or two may have been forgotten; a scale is labelled at its ends, a quantity hardly at all.
        forgotten = len(unlabelled) < len(labels) / 2 and not _is_rating(labels, in_battery)
        return "nominal" if declared_nominal and forgotten else "as stored"
    declared_scale = variable.level == "scale" and levels_differ and len(labels) > 2
    return "as stored" if not declared_nominal and (declared_scale or in_battery) else "nominal"


def _is_rating(labels: Mapping[Any, str], in_battery: bool) -> bool:
    grading = sum(bool(_GRADING.search(label)) for label in labels.values())
    return (in_battery and len(labels) <= MOST_RATING_POINTS) or grading >= max(2, len(labels) / 3)


def _survives_recoding(variable: Variable) -> bool:
    """Ordered categories are clustered as 1, 2, ...; other codes stay numbers, to keep their spacing."""
    codes = sorted(variable.labels)
    in_step = len(codes) == 2 or codes == list(range(1, len(codes) + 1))
    return bool(codes) and in_step and set(variable.held) <= set(codes)


def _categories(variable: Variable, show_labels: bool, coding: Callable, ordered: bool) -> pd.Categorical:
    codes = sorted({*variable.labels, *variable.held})
    names: list[Any] = [int(code) if variable.is_numeric and code % 1 == 0 else code for code in codes]
    if show_labels and variable.labels:
        labels = [variable.labels.get(code) or str(name) for code, name in zip(codes, names, strict=True)]
        uses = Counter(labels)
        names = [
            label if uses[label] == 1 else f"{label} ({name})"
            for label, name in zip(labels, names, strict=True)
        ]
    index, dtype = coding(tuple(codes), tuple(names), ordered)
    return pd.Categorical.from_codes(index.get_indexer(variable.values), dtype=dtype)


def _coding(codes: tuple, names: tuple, ordered: bool) -> tuple[pd.Index, pd.CategoricalDtype]:
    return pd.Index(codes), pd.CategoricalDtype(pd.Index(names), ordered)
