"""The agglomerative methods, with our heights and tie rules or with those of R or SPSS."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage import updates
from clusterwidgets.engine.linkage.agglomerate import agglomerate
from clusterwidgets.engine.linkage.arrange import first_row_left
from clusterwidgets.engine.linkage.condensed import condensed
from clusterwidgets.engine.linkage.duplicates import (
    as_flexible_costs,
    as_within_costs,
    joining_first,
    with_copies,
)
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.linkage.spanning import spanning_tree
from clusterwidgets.engine.linkage.stepwise import merge_stepwise
from clusterwidgets.engine.linkage.updates import Update
from clusterwidgets.engine.measures.source import AsSquares
from clusterwidgets.engine.measures.sphere import arcs_over

# From this many rows, single linkage does without a matrix under any measure.
GROWN_FROM = 20_000


def classical(job: Job, name: str, update: Update) -> Merges:
    """One of SciPy's seven methods. Only a convention's tie rule needs the merges made one by one."""
    if job.convention is None:
        is_grown = name == "single" and job.distances.n > GROWN_FROM and not job.distances.as_points()
        linkage = (
            spanning_tree(job.distances).single_linkage()
            if is_grown
            else agglomerate(job.distances, name, job.approximate)
        )
        if job.for_arcs:
            arcs_over(linkage[:, 2])
        return Merges(linkage)
    if name == "ward":
        return _spss_ward(job) if job.convention == "spss" else _ward_d2(job)
    return as_given(job, update)


def unsquared_ward(job: Job) -> Merges:
    """R's ward.D: Ward on the roots of the distances, with its heights squared again."""
    if job.convention:
        return as_given(job, updates.ward)
    squares = job.distances if job.distances.squared else AsSquares(job.distances)
    linkage = agglomerate(squares, "ward", job.approximate)
    linkage[:, 2] **= 2
    return Merges(linkage)


def as_given(job: Job, update: Update) -> Merges:
    """Update the distances without squaring them."""
    if job.convention == "spss":
        return _as_spss(job, update)
    return Merges(merge_stepwise(condensed(job.distances), job.distances.n, update))


def _by_distinct_rows(job: Job, update: Update, as_costs: Callable[[Floats, Floats], None]) -> Merges:
    """A convention's order of ties is promised, so under one every row takes its own turn."""
    if job.convention or not (repeats := joining_first(job.distances)):
        return as_given(job, update)
    as_costs(matrix := condensed(repeats.distances), repeats.counts)
    return Merges(
        with_copies(merge_stepwise(matrix, repeats.distances.n, update, sizes=repeats.counts), repeats)
    )


def within(job: Job) -> Merges:
    return _by_distinct_rows(job, updates.within, as_within_costs)


def flexible(job: Job) -> Merges:
    update = partial(updates.flexible, beta=job.beta)
    if job.convention != "r":
        return _by_distinct_rows(job, update, partial(as_flexible_costs, beta=job.beta))
    linkage = merge_stepwise(condensed(job.distances), job.distances.n, update, "agnes")
    return Merges(first_row_left(linkage))


def _ward_d2(job: Job) -> Merges:
    matrix = condensed(job.distances, 1 if job.distances.squared else 2)
    linkage = merge_stepwise(matrix, job.distances.n, updates.ward)
    linkage[:, 2] = np.sqrt(linkage[:, 2])
    return Merges(linkage)


def _as_spss(job: Job, update: Update) -> Merges:
    """Ties go to the highest case numbers, which in reversed order are the earliest rows."""
    n = job.distances.n
    matrix = condensed(job.distances.take(np.arange(n)[::-1]))
    # SPSS updates the measure's own values, and for centroid and median their origin matters.
    sign = -1 if job.is_similarity else 1
    matrix += sign * job.origin
    linkage = merge_stepwise(matrix, n, update, "mirrored")
    linkage[:, :2] = np.where(linkage[:, :2] < n, n - 1 - linkage[:, :2], linkage[:, :2])
    linkage = first_row_left(linkage)
    if not (job.is_similarity or job.origin):
        return Merges(linkage)
    coefficients = sign * linkage[:, 2]
    linkage[:, 2] = np.maximum(sign * (coefficients - job.origin), 0)
    return Merges(linkage, coefficients=coefficients)


def _spss_ward(job: Job) -> Merges:
    """SPSS adds up half of each cost: on squared Euclidean distances, the within-cluster sum of squares."""
    merges = _as_spss(job, updates.ward)
    costs = merges.linkage[:, 2].copy()
    merges.linkage[:, 2] = np.cumsum(costs / 2)
    coefficients = None if merges.coefficients is None else np.cumsum(merges.coefficients / 2)
    return Merges(merges.linkage, costs, coefficients)
