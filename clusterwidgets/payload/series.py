"""Tables whose variables are a sequence, so that each row is a curve."""

from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data import standardize
from clusterwidgets.data.sequences import sequence_of
from clusterwidgets.engine.arrays import Ints

MOST_STOPS = 400


def compares_shapes(space: Space) -> bool:
    """Whether each item's own level and spread were taken out before it was clustered."""
    steps, measure = space.preparation, space.measure
    if steps is None:
        return False
    if measure is not None and measure.name == "pearson" and steps.standardization is standardize.NONE:
        return True
    return steps.standardization is not standardize.NONE and steps.recipe.scales_each_item


def series_in(space: Space, most: int) -> tuple[Ints, dict[str, Any]] | None:
    """The variables that are sent, in their order and evenly thinned to `most`, and how they lie."""
    if space.levels or not (found := sequence_of(space.variables)):
        return None
    places, labels = found
    spaced = (
        np.linspace(0, len(places) - 1, min(len(places), max(most, 2), MOST_STOPS)).round().astype(np.intp)
    )
    columns = np.argsort(places)[spaced]
    return columns, {
        "positions": places[columns],
        "labels": [labels[column] for column in columns],
        "byShape": compares_shapes(space),
    }
