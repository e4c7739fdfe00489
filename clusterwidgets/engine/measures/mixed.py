"""Measures for variables of mixed kinds: Gower's, as R's `daisy` defines it, and Hamming's."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.kernels import by_formula, followed_by, root, shared_mean
from clusterwidgets.engine.measures.metric import Metric, Parameters, Terms


def gower(values: Floats, given: Parameters) -> Metric:
    """Asymmetric variables come as 1 for present and 0 for absent."""
    width = values.shape[1]
    weights = np.ones(width) if given.weights is None else given.weights
    nominal, asymmetric = (
        np.isin(np.arange(width), [] if positions is None else positions)
        for positions in (given.nominal, given.asymmetric)
    )
    numeric = ~nominal & ~asymmetric
    least = np.where(numeric, np.fmin.reduce(values), 0)
    ranges = np.fmax.reduce(values) - least
    # A variable with no range separates nothing, not even new rows.
    scales = np.where(numeric, 1 / np.where(ranges > 0, ranges, np.inf), 1)
    # Points hold the numeric variables, then the asymmetric ones, then the nominal ones.
    order = np.concatenate([np.flatnonzero(kind) for kind in (numeric, asymmetric, nominal)])
    flags_start, codes_start = numeric.sum(), width - nominal.sum()
    stretch = scales * np.where(nominal, 1, weights)
    code_weights = None if given.weights is None else weights[nominal]
    always_counted = weights[~asymmetric].sum()

    def pack(rows: Floats) -> Floats:
        return np.ascontiguousarray(((rows - least) * stretch)[:, order])

    def kernel(first: Floats, second: Floats) -> Floats:
        apart = _manhattan(first[:, :flags_start], second[:, :flags_start])
        if codes_start < width:
            unequal = cdist(first[:, codes_start:], second[:, codes_start:], "hamming", w=code_weights)
            apart += np.multiply(unequal, weights[nominal].sum(), out=unequal)
        if flags_start == codes_start:
            return np.divide(apart, always_counted, out=apart)
        x, y = first[:, flags_start:codes_start], second[:, flags_start:codes_start]
        in_one = _manhattan(x, y)
        in_either = (np.add.outer(x.sum(axis=1), y.sum(axis=1)) + in_one) / 2
        with np.errstate(invalid="ignore"):
            return (apart + in_one) / (always_counted + in_either)

    caps = np.where(nominal, 1, np.inf)

    def formula(x: Floats, y: Floats) -> Floats:
        terms = np.minimum(np.abs(x - y) * scales, caps)
        if asymmetric.any():
            terms[(asymmetric & (x == 0)) & (y == 0)] = np.nan
        return shared_mean(terms, weights)

    terms = Terms(weights, nominal, asymmetric, least, scales)
    return Metric(
        kernel, pack=pack, incomplete=by_formula(formula), irregular=always_counted == 0, terms=terms
    )


def gower_root(values: Floats, given: Parameters) -> Metric:
    metric = gower(values, given)
    return followed_by(metric, root, terms=metric.terms and replace(metric.terms, power=0.5))


def hamming(values: Floats, given: Parameters) -> Metric:
    """The weighted share of variables on which two items differ."""
    incomplete = by_formula(lambda x, y: shared_mean(np.sign(np.abs(x - y)), given.weights))
    terms = mismatches(values.shape[1], given.weights)
    return Metric(partial(cdist, metric="hamming", w=given.weights), incomplete=incomplete, terms=terms)


def mismatches(width: int, weights: Floats | None = None) -> Terms:
    ones = np.ones(width)
    return Terms(ones if weights is None else weights, ones > 0, ones == 0, 0 * ones, ones)


def _manhattan(first: Floats, second: Floats) -> Floats:
    return cdist(first, second, "cityblock") if first.shape[1] else np.zeros((len(first), len(second)))
