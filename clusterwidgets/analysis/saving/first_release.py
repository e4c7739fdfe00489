"""What the first release's defaults came to, for its files, which hold only the keywords that were given.

The rules here are copies of that release's own. They must never follow today's.
"""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.defaults import measure_named
from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.data.case_weights import weight_column
from clusterwidgets.data.encoding import levels_of
from clusterwidgets.data.exclusion import kept_rows
from clusterwidgets.data.keywords import Options, checked
from clusterwidgets.data.standardize import means, variances
from clusterwidgets.data.tidying import tidied

_ID_NAME = re.compile(
    r"(?i:|unnamed: ?\d+|index|idx|row([ _.]?(n|no|num|number|names?))?|case(num)?|obs|no\.?|nr\.?|#|key|code"
    r"|(.*[ _.-])?id|id[ _.-].*|(row|case|user|customer|subject|record|respondent)id)|.*[a-z](ID|Id)"
)
_OUTPUT_NAME = re.compile(r"cluster(_.*)?", re.IGNORECASE)


def resolved_then(table: pd.DataFrame, given: Mapping[str, Any], metric: Any) -> dict[str, Any]:
    """`Space.resolved`, as that release would have had it. The file's witness names the metric."""
    options = checked(TABLE, given)
    kinds = {name: _kind(name, column) for name, column in table.items()} | options.get("types", {})
    if options["label"] in kinds:
        kinds[options["label"]] = "identifier"
    for name in {table.attrs.get("weight"), weight_column(table, options)}.difference(
        options.get("types", ())
    ):
        kinds.pop(name, None)
    label = _label(table, kinds, options["label"])
    names = table.index if label is False else pd.Index(table[label])
    kept = table.iloc[kept_rows(options["exclude"], names, table.index)]
    is_ordinal = [name for name, kind in kinds.items() if kind == "ordinal"]
    then = {
        **_treatment(options, metric),
        **options,
        "metric": metric,
        "label": label,
        "keep_totals": True,
        "tidy": False if tidied(table, options)[1] else None,
        "types": {name: kind for name, kind in kinds.items() if kind not in ("output", "other")},
        "order": {
            name: levels_of(kept[name])
            for name in is_ordinal
            if _kind(name, kept[name]) in ("nominal", "identifier") and kept[name].nunique() > 1
        },
        "ignore": [] if "columns" in options else [name for name, kind in kinds.items() if kind == "output"],
    }
    if options["of"] == "columns" and options["most_variable"]:
        then |= _most_variable(table, then)
    space = build_space(table, then)
    counts_cases = space.case_weights is not None and not (space.case_weights % 1).any()
    return space.resolved | ({"frequencies": True} if counts_cases else {})


def _most_variable(table: pd.DataFrame, then: Mapping[str, Any]) -> dict[str, Any]:
    """That release chose among the columns, whichever way it clustered, and after dropping rows for them."""
    space = build_space(table, {**then, "most_variable": None}, allow_undefined=True)
    assert space.preparation is not None
    names, levels, values = space.preparation.variables, space.preparation.levels, space.derived
    ranked = (names[each] for each in np.argsort(-variances(values, means(values)), kind="stable"))
    least = {*[name for name in ranked if name not in levels][then["most_variable"] :]}
    return {
        "columns": [name for name in names if name not in least],
        "most_variable": None,
        "exclude": {"positions": np.delete(np.arange(len(table)), space.used_rows)},
    }


def _label(table: pd.DataFrame, kinds: Mapping[Hashable, str], given: Any) -> Any:
    if given in kinds:
        return given
    if not dtypes.is_integer_dtype(table.index) or table.index.name is not None:
        return False
    identifiers = [name for name, kind in kinds.items() if kind == "identifier"]
    return min(identifiers, key=lambda name: dtypes.is_numeric_dtype(table[name]), default=False)


def _treatment(options: Options, metric: Any) -> dict[str, str]:
    if options["convention"]:
        return {}
    measure = measure_named(metric)
    scaled = measure.by_differences or options["components"] or options["factors"]
    return {
        "missing": "pairwise" if measure.name.startswith("gower") else "drop",
        "standardize": "z" if scaled or options["standardize_by"] == "rows" else "none",
    }


def _kind(name: Hashable, column: pd.Series) -> str:
    is_padded = isinstance(name, tuple) and len(name) > 1 and all(part == "" for part in name[1:])
    heading = name[0] if isinstance(name, tuple) and is_padded else name
    if isinstance(heading, str) and _OUTPUT_NAME.fullmatch(heading):
        return "output"
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ordinal" if column.dtype.ordered else "nominal"
    if dtypes.is_bool_dtype(column.dtype):
        return "nominal"
    present = column.dropna()
    if dtypes.is_numeric_dtype(column.dtype) and not dtypes.is_complex_dtype(column.dtype):
        is_named = name is None or (isinstance(name, str) and _ID_NAME.fullmatch(name.strip()))
        if not (is_named and present.is_unique):
            return "numeric"
        values = present.to_numpy(float)
        return "identifier" if (values == values.round()).all() else "numeric"
    if not (dtypes.is_object_dtype(column.dtype) or dtypes.is_string_dtype(column.dtype)):
        return "other"
    if dtypes.infer_dtype(present) in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "numeric"
    try:
        return "identifier" if len(present) > 1 and present.is_unique else "nominal"
    except TypeError:
        return "other"
