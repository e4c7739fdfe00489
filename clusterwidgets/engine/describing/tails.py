"""Logarithms of p-values, which stay finite and ordered long after the p-values underflow."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from clusterwidgets.engine.arrays import Floats

FAR_TAIL = 1e-200


def log_f_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Floats:
    f, df1, df2 = np.broadcast_arrays(*np.atleast_1d(f, df1, df2))
    log_p, far = _near_tail(special.fdtrc(df1, df2, f), f)
    # In s = log(1 + f df1 / df2) the density falls off exponentially.
    a, b, start = df2[far] / 2, df1[far] / 2, np.log1p(f[far] * df1[far] / df2[far])
    tail = _log_integral(
        lambda s: (b - 1) * np.log(-np.expm1(-s)) - a * s,
        start,
        a + (b - 1) * np.exp(-start) / np.expm1(-start),
    )
    log_p[far] = tail - special.betaln(a, b)
    return log_p


def log_chi_square_tail(statistic: ArrayLike, df: ArrayLike) -> Floats:
    statistic, df = np.broadcast_arrays(*np.atleast_1d(statistic, df))
    log_p, far = _near_tail(np.where(df > 0, special.chdtrc(df, statistic), np.nan), statistic)
    a, start = df[far] / 2, statistic[far] / 2
    log_p[far] = _log_integral(
        lambda t: (a - 1) * np.log(t) - t, start, 1 - (a - 1) / start
    ) - special.gammaln(a)
    return log_p


def _near_tail(p: Floats, statistic: np.ndarray) -> tuple[Floats, np.ndarray]:
    with np.errstate(divide="ignore"):
        return np.log(p), (p < FAR_TAIL) & np.isfinite(statistic)


def _log_integral(log_density: Callable[[Floats], Floats], start: Floats, decay: Floats) -> Floats:
    """From `start` upwards, by Gauss-Laguerre quadrature, for a density that falls at about this rate."""
    nodes, weights = (column[:, None] for column in np.polynomial.laguerre.laggauss(12))
    first = log_density(start)
    return first + np.log(
        (weights * np.exp(log_density(start + nodes / decay) - first + nodes)).sum(0) / decay
    )
