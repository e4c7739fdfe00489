"""How much each variable counts in the measure."""

import math
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import pandas as pd

from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.messages import listed, quoted
from clusterwidgets.data.refusals import Refusal


def weights_by_variable(wanted: Any, frame: pd.DataFrame, variables: list[Hashable]) -> dict[Hashable, float]:
    """From a mapping, in which a variable that is not named has weight 1, or from one weight a variable."""
    if wanted is None:
        return {}
    if isinstance(wanted, Mapping):
        weights = dict(wanted.items())
        require_columns(frame, weights, "weights")
    elif isinstance(wanted, str) or not isinstance(wanted, Iterable):
        raise ValueError(
            f"weights are for variables: a dict from column to weight, or a list. Got {wanted!r}."
        )
    elif len(given := list(wanted)) != len(variables):
        raise ValueError(
            f"weights has {len(given):,} entries for {len(variables):,} variables "
            f"({listed(map(quoted, variables))}). Give one each, or a dict from column to weight."
        )
    else:
        weights = dict(zip(variables, given, strict=True))
    for name, weight in weights.items():
        if not (isinstance(weight, Real) and 0 <= float(weight) < math.inf):
            raise Refusal(
                f"gives {quoted(name)} the weight {weight!r}. Give a number from 0 up.", about="weights"
            )
    return {name: float(weight) for name, weight in weights.items()}
