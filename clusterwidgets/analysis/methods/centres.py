"""Centres between the coordinates that are clustered, the table's own units, and files."""

import os
from collections.abc import Iterator
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.places import as_in_table
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import new_items
from clusterwidgets.data.frames import as_frame
from clusterwidgets.data.messages import quoted
from clusterwidgets.data.reading import read_table
from clusterwidgets.data.refusals import (
    Conflict,
    Refusal,
)
from clusterwidgets.data.writing import write_bytes
from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.measures.sphere import places_above
from clusterwidgets.engine.partitioning.kmeans import Cloud

# Names the index of centres that are given as they are clustered, because no units lead back from there.
AS_CLUSTERED = "cluster (prepared units)"


def points_of(space: Space) -> Floats:
    """The coordinates, with NaN for any cell that is skipped pair by pair."""
    assert space.measuring is not None
    return space.measuring.locate(space.measuring.items) if space.coordinates is None else space.coordinates


def rows_to_fit(space: Space, held_out: Ints | None = None) -> tuple[Rows, Cloud]:
    """The clustered rows that pull on a centre, and their coordinates and weights."""
    weights = np.ones(space.n) if space.case_weights is None else space.case_weights.copy()
    if held_out is not None:
        weights[held_out] = 0
    if not weights.any():
        raise Refusal("leaves no rows to fit. Hold out fewer.", about="hold_out")
    used = slice(None) if weights.all() else np.flatnonzero(weights)
    return used, Cloud.of(points_of(space)[used], weights[used], space.coordinates is not None)


def _scale_of(space: Space) -> tuple[Floats | float, Floats | float] | None:
    """The origin and the unit of each coordinate, if the preparation was no more than that."""
    steps, measuring = space.preparation, space.measuring
    assert steps is not None
    assert measuring is not None
    derived = steps.derivation.divisors or steps.derivation.transforms or steps.derivation.shifts
    if derived or measuring.factors or steps.scaling.fitted is None or space.of_columns or space.on_globe:
        return None
    origin, unit = steps.scaling.fitted
    return origin, unit if measuring.stretch is None else unit / measuring.stretch


def _numbered_levels(space: Space) -> Iterator[tuple[int, Floats, Floats]]:
    """For each variable whose levels are numbers: its position, its codes, and those numbers."""
    for name, levels in space.levels.items():
        if all(isinstance(level, Real) for level in levels):
            yield space.variables.index(name), np.arange(1.0, len(levels) + 1), np.array(levels, float)


def centres_table(space: Space, centres: Floats, index: pd.Index | None = None) -> pd.DataFrame:
    """Centres in original units; after a transform, a reduction or scaling by row, as they are clustered."""
    index = pd.RangeIndex(1, len(centres) + 1, name="cluster") if index is None else index
    if space.on_globe:
        return pd.DataFrame(as_in_table(space, places_above(centres)), index, space.variables)
    if (scale := _scale_of(space)) is None:
        marked = index.set_names([*index.names[:-1], AS_CLUSTERED])
        return pd.DataFrame(centres, marked, space.variables, copy=True)
    values = centres * scale[1] + scale[0]
    for column, codes, numbers in _numbered_levels(space):
        values[:, column] = np.interp(values[:, column], codes, numbers)
    return pd.DataFrame(values, index, space.variables)


def write_centres(centres: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() != ".csv":
        raise ValueError(
            f"Centres are saved as CSV, so the name must end in .csv, unlike {Path(path).name!r}."
        )
    write_bytes(path, lambda: centres.to_csv().encode())


def read_centres(source: Any) -> pd.DataFrame:
    """From a table, an array or a file."""
    is_file = isinstance(source, str | os.PathLike)
    frame = read_table(source, header=True, index_col=False) if is_file else as_frame(source)
    return frame.set_index(AS_CLUSTERED) if AS_CLUSTERED in frame.columns else frame


def is_prepared(centres: pd.DataFrame) -> bool:
    return centres.index.name == AS_CLUSTERED


def centres_for(frame: pd.DataFrame, space: Space) -> pd.DataFrame:
    """With the variables' names. Centres that lack one of them wait until it has gone again."""
    if isinstance(frame.columns, pd.RangeIndex):
        if frame.shape[1] != len(space.variables):
            cause = f"needs {len(space.variables)} values a centre, one a variable, not {frame.shape[1]}."
            raise Conflict(cause, about="start", start=None)
        return frame.set_axis(pd.Index(space.variables, tupleize_cols=False), axis=1)
    # A file's names are always text.
    frame = frame.rename(columns={str(name): name for name in space.variables if name not in frame.columns})
    divisors = space.preparation.derivation.divisors.values() if space.preparation else ()
    for name in [*space.variables, *(() if is_prepared(frame) else divisors)]:
        if name not in frame.columns:
            raise Conflict(f"lacks the column {quoted(name)}.", about="start", start=None)
    return frame


def centre_points(frame: pd.DataFrame, space: Space) -> Floats:
    """The coordinates of centres that are given in original units."""
    scale, cells = _scale_of(space), frame[space.variables]
    numeric = all(pd.api.types.is_numeric_dtype(kind) for kind in cells.dtypes)
    if numeric and is_prepared(frame):
        points = cells.to_numpy(float, copy=True)
    elif numeric and scale is not None:
        values = cells.to_numpy(float, copy=True)
        for column, codes, numbers in _numbered_levels(space):
            order = np.argsort(numbers)
            values[:, column] = np.interp(values[:, column], numbers[order], codes[order])
        points = (values - scale[0]) / scale[1]
    else:
        found = new_items(space, cells.T if space.of_columns else frame)
        if cause := found.faults.in_words(found.index, 1)[1]:
            raise ValueError(f"start has a centre that cannot be used: {cause}.")
        points = found.spread(found.points, np.nan)
    if not len(points) or not np.isfinite(points).all():
        raise ValueError(
            "start needs at least one centre, each with a value for every variable. Fill them in."
        )
    return np.ascontiguousarray(points)
