"""Ways to build a kernel from a formula, and one metric from another."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.metric import Kernel, Metric
from clusterwidgets.engine.runtime.progress import stop_if_cancelled
from clusterwidgets.engine.runtime.threads import blocks

# Pairs times variables in one step of a formula: its few temporaries stay in cache.
FORMULA_CELLS = 40_000


def by_formula(formula: Callable[[Floats, Floats], Floats]) -> Kernel:
    """A kernel from a formula that reduces the last axis of two arrays that broadcast to all pairs."""

    def kernel(first: Floats, second: Floats) -> Floats:
        result = np.empty((len(first), len(second)))
        width = first.shape[1]
        with np.errstate(invalid="ignore", divide="ignore"):
            for columns in blocks(len(second), FORMULA_CELLS // width):
                others = second[None, columns]
                for rows in blocks(len(first), FORMULA_CELLS // others.size):
                    result[rows, columns] = formula(first[rows, None], others)
        return result

    return kernel


def by_pair(function: Callable[[Floats, Floats], float]) -> Kernel:
    """A kernel from a function of two rows. Each pair is passed in one fixed order, by one thread."""
    lock = threading.Lock()

    def kernel(first: Floats, second: Floats) -> Floats:
        result = np.zeros((len(first), len(second)))
        mirrored = np.array_equal(first, second, equal_nan=True)
        others = [(row.tobytes(), row) for row in second]
        with lock:
            for i, row in enumerate(first):
                stop_if_cancelled()
                key, start = row.tobytes(), i + 1 if mirrored else 0
                result[i, start:] = [
                    function(row.copy(), other.copy()) if key <= rank else function(other.copy(), row.copy())
                    for rank, other in others[start:]
                ]
        return result + result.T if mirrored else result

    return kernel


def total(terms: Floats, weights: Floats | None = None) -> Floats:
    """The sum over the last axis. Unlike a matrix product, it adds up every pair in the same order."""
    return np.einsum("...j->...", terms) if weights is None else np.einsum("...j,j->...", terms, weights)


def shared_mean(terms: Floats, weights: Floats | None) -> Floats:
    """The weighted mean of the terms that are not NaN; NaN if there is none. Terms are at least 0."""
    return total(np.fmax(terms, 0), weights) / total((terms == terms).astype(float), weights)


def shared_cells(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Both rows of each pair, with NaN wherever either has it."""
    return x + 0 * y, y + 0 * x


def followed_by(metric: Metric, step: Callable[[Floats], Floats], **changes: Any) -> Metric:
    """The metric with `step`, which may work in place, applied to every distance."""

    def extended(kernel: Kernel) -> Kernel:
        return lambda first, second: step(kernel(first, second))

    incomplete = extended(metric.incomplete) if metric.incomplete else None
    quick = followed_by(metric.quick, step, **changes) if metric.quick else None
    changes = {"form": None, "arcs": False, "coordinates": None, "terms": None, **changes}
    return replace(metric, kernel=extended(metric.kernel), incomplete=incomplete, quick=quick, **changes)


def root(values: Floats) -> Floats:
    return np.sqrt(values, out=values)


def allowing_gaps(metric: Metric) -> Metric:
    """The metric for prepared rows that may have empty cells. Complete pairs keep the fast kernel."""
    incomplete = metric.incomplete
    assert incomplete is not None

    def kernel(first: Floats, second: Floats) -> Floats:
        gappy_rows, gappy_columns = np.isnan(first).any(axis=1), np.isnan(second).any(axis=1)
        result = np.empty((len(first), len(second)))
        whole = first[~gappy_rows]
        result[gappy_rows] = incomplete(first[gappy_rows], second)
        result[np.ix_(~gappy_rows, gappy_columns)] = incomplete(whole, second[gappy_columns])
        result[np.ix_(~gappy_rows, ~gappy_columns)] = metric.between(
            metric.embed(whole), metric.embed(second[~gappy_columns])
        )
        return result

    return Metric(kernel, squared=metric.squared, irregular=True, costly=metric.costly, terms=metric.terms)
