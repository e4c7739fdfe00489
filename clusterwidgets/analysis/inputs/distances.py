"""`distances` and `proximities`: a measure between all rows or columns, as a labelled matrix."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.keywords import spelled_out
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.runtime.threads import blocks


@spelled_out()
def distances(data: Any, **options: Unpack[TableOptions]) -> pd.DataFrame:
    """The dissimilarities that `hierarchical` would cluster: symmetric, with a zero diagonal.

    A similarity s becomes 1 - s, or its largest value less s where it can exceed 1. Rows that are left
    out do not appear, and a pair for which the measure is undefined gets NaN.

    Parameters:
        data: A DataFrame, array, Polars or Arrow table; or a matrix, with `metric="precomputed"`.
        **options: `metric`, `standardize`, `missing`, `of` and the other keywords that all tables take.

    Returns:
        A square table, labelled by the rows' names.

    Examples:
        >>> import clusterwidgets as cw
        >>> float(cw.distances([[0, 0], [3, 4]], standardize=None).loc[0, 1])
        5.0
    """
    space = build_space(data, options, allow_undefined=True)
    return _labelled(space.distances.square(), space)


@spelled_out()
def proximities(data: Any, **options: Unpack[TableOptions]) -> pd.DataFrame:
    """The measure's own values, as in SPSS's proximity matrix.

    Unlike in `distances`, a similarity stays a similarity, and `reverse=True` negates the values.

    Parameters:
        data: As in `distances`.
        **options: As in `distances`.

    Returns:
        A square table, labelled by the rows' names.

    Examples:
        >>> import clusterwidgets as cw
        >>> float(cw.proximities([[1, 0, 1], [1, 1, 0]], metric="dice").loc[0, 1])
        0.5
    """
    space = build_space(data, options, allow_undefined=True)
    matrix = space.distances.square()
    # Some binary similarities rate an item below the maximum even against itself.
    if (fitted := space.measuring) and fitted.measure.takes == "binary" and not space.proximity.extremes:
        metric = fitted.metric(gaps=True)
        parts = [fitted.items[part] for part in blocks(space.n, 64)]
        np.fill_diagonal(matrix, np.concatenate([metric.between(part, part).diagonal() for part in parts]))
    return _labelled(space.proximity.own_values(matrix), space)


def _labelled(matrix: Floats, space: Space) -> pd.DataFrame:
    names = space.names[space.rows]
    return pd.DataFrame(matrix, names, names, copy=False)
