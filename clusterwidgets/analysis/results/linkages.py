"""Which hierarchical methods suit a table, and what they are given from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.messages import pickle_by_name, quoted
from clusterwidgets.data.refusals import Conflict, Refusal, Remedy
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage import METHODS, Method
from clusterwidgets.engine.linkage.agglomerate import SMALL, merges_by_centres
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.measures.cells import MixedDistances
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import AsSquares, PointDistances
from clusterwidgets.engine.measures.sphere import chords_of
from clusterwidgets.engine.multivariate.components import are_not_euclidean

DEFAULT_METHODS = {"r": "complete", "spss": "average"}
# Menus leave out what needs a matrix of distances beyond this many rows.
MATRIX_ROWS = 60_000

# The keywords that belong to one linkage, and its name.
PARAMETERS = {"beta": "flexible", "gini": "genie"}

CANNOT_BUILD = "An imported tree cannot be built again. Choose a method to cluster its table with."


def _cannot_build(job: Job) -> Merges:
    raise Refusal(CANNOT_BUILD)


IMPORTED = Method("imported", "Imported", _cannot_build)
pickle_by_name([*METHODS, IMPORTED])


def default_method(space: Space) -> str:
    if space.convention:
        return DEFAULT_METHODS[space.convention]
    if space.measure is None:
        return "average"
    # Of a large table's Manhattan distances, Ward needs the whole matrix, and complete linkage does not.
    is_manhattan = isinstance(space.distances, PointDistances) and space.distances.metric.form == "manhattan"
    return "complete" if is_manhattan and space.n > SMALL else space.measure.linkage


def why_unsuitable(method: Method, space: Space) -> str | None:
    if method.needs == "points" and _points(space) is None:
        return "works on cluster centres, so it needs complete numeric variables and Euclidean distance."
    if method.needs == "binary":
        if not space.variables:
            return "splits on variables, and distances have none."
        if not (binary := _two_valued(space.values)).all():
            variable = quoted(space.variables[binary.argmin()])
            return f"needs binary variables, and {variable} has more than two values."
    return None


def works_by_centres(method: Method, space: Space) -> bool:
    """Whether it needs no matrix at any size, and can be approximate."""
    if space.convention:
        return False
    if method.name == "ward.D":
        return merges_by_centres(AsSquares(space.distances), Rule("ward"))
    return merges_by_centres(space.distances, Rule(method.name))


def offered_methods(space: Space) -> list[Method]:
    """The methods for a menu: those that mean something for this data, and finish in reasonable time."""
    has_centres = _is_euclidean(space) or space.measure is None or space.convention is not None
    one_of_each = {method.needs: method for method in METHODS}
    met = {needs for needs, method in one_of_each.items() if why_unsuitable(method, space) is None}
    repeats = None if space.convention else many_repeats(space.distances)
    distinct = len(repeats.firsts) if repeats else space.n

    def suits(method: Method) -> bool:
        # Ward is widely used on other distances; centroid and median then have no meaning left.
        if method.geometric and method.name != "ward" and not has_centres:
            return False
        matrix_free = method.divisive or (method.geometric and _points(space) is not None)
        matrix_free |= method.name == default_method(space) and isinstance(space.distances, MixedDistances)
        matrix_free |= works_by_centres(method, space)
        rows = distinct if method.needs == "distances" else space.n
        small_enough = rows <= MATRIX_ROWS or matrix_free or method.connected or method.name == "genie"
        return method.needs in met and rows <= method.menu_rows and small_enough

    return [method for method in METHODS if suits(method)]


def job_for(space: Space, method: Method, keywords: Mapping[str, Any]) -> Job:
    if reason := why_unsuitable(method, space):
        any_measure = Remedy("Use DIANA, which takes any measure", method="diana")
        is_measure = method.needs == "points" and space.measure is not None and not _is_euclidean(space)
        giving_way: dict[str, Any] = dict.fromkeys(["method", "metric"] if is_measure else ["method"])
        raise Conflict(reason, any_measure, about="method", given=method.name, **giving_way)
    points = _points(space) if method.needs == "points" else None
    if method.needs == "binary":
        values = space.values
        points = np.where(np.isnan(values), np.nan, values == np.fmax.reduce(values, axis=0))
    own: dict[str, Any] = {name: float(keywords[name]) for name in PARAMETERS if name in keywords}
    origin = float(space.proximity.own_values(np.zeros(1))[0])
    job = Job(space.distances, points, convention=space.convention, origin=origin, **own)
    job = replace(job, approximate=bool(keywords.get("approximate")))
    job = replace(job, is_similarity=space.proximity.is_similarity, weights=space.case_weights)
    if chords := chords_of(space.distances):
        # Centres lie inside the globe, and the nearest or farthest pair is the same by chord as by arc.
        if method.needs == "points" or (method.geometric and not space.convention):
            return replace(job, distances=chords)
        if (method.connected or method.name == "complete") and not space.convention:
            return replace(job, distances=chords, for_arcs=True)
    return job


def geometry_notes(method: Method, space: Space) -> list[str]:
    """Whether distances of the user's own lack the centres that this method takes them to have."""
    if not method.geometric or (space.measure and space.measure.group != "Custom"):
        return []
    as_squares = space.convention == "spss" or (space.convention == "r" and method.name != "ward")
    if not are_not_euclidean(AsSquares(space.distances) if as_squares else space.distances):
        return []
    return [
        f"These distances are not Euclidean, so the clusters have no centres for {method.label} linkage to "
        "measure between. Average and complete linkage need none."
    ]


def _is_euclidean(space: Space) -> bool:
    return space.measure is not None and space.measure.name in ("euclidean", "sqeuclidean", "great_circle")


def _points(space: Space) -> Floats | None:
    distances = chords_of(space.distances) or space.distances
    if isinstance(distances, PointDistances) and distances.metric.form in ("euclidean", "sqeuclidean"):
        return distances.points
    return None


def _two_valued(values: Floats) -> np.ndarray:
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    return ~((values > low) & (values < high)).any(axis=0)
