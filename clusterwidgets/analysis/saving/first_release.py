"""What the first release's defaults came to, for its files, which hold only the keywords that were given.

The rules here are copies of that release's own. They must never follow today's.
"""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.defaults import measure_named
from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.data.case_weights import weight_column
from clusterwidgets.data.keywords import Options, checked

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
    then = {
        **_treatment(options, metric),
        **options,
        "metric": metric,
        "types": {name: kind for name, kind in kinds.items() if kind not in ("output", "other")},
        "ignore": [] if "columns" in options else [name for name, kind in kinds.items() if kind == "output"],
    }
    return build_space(table, then).resolved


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
