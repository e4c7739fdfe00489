"""A measure from the user's own function of two rows."""

import math
from collections.abc import Callable
from typing import Any

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.kernels import by_pair
from clusterwidgets.engine.measures.metric import Measure, Metric

# What rounding may leave of a distance that should be 0.
ROUNDING = 1e-12


def custom_measure(function: Callable[[Floats, Floats], Any], similarity: bool) -> Measure:
    def distance(x: Floats, y: Floats) -> float:
        returned = function(x, y)
        try:
            value = 1 - float(returned) if similarity else float(returned)
        except (TypeError, ValueError) as error:
            raise ValueError(f"metric must return one number for two rows, not {returned!r}.") from error
        if value < -ROUNDING or math.isinf(value):
            expected = (
                "a similarity must be finite and at most 1"
                if similarity
                else "a distance must be finite and at least 0. If it is a similarity, pass similarity=True"
            )
            raise ValueError(f"metric returned {returned!r}, but {expected}.")
        return 0.0 if value < 0 or (value < ROUNDING and x.tobytes() == y.tobytes()) else value

    kernel = by_pair(distance)
    name = getattr(function, "__name__", "<lambda>")
    return Measure(
        "custom",
        "Custom" if name == "<lambda>" else name,
        lambda values, given: Metric(kernel, incomplete=kernel, irregular=True, costly=True),
        group="Custom",
        keywords=("similarity",),
        ceiling=1.0 if similarity else None,
        signed=similarity,
        linkage="average",
    )
