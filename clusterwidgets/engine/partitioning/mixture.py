"""Gaussian mixtures: scikit-learn's EM, kept as plain arrays, with a guard against collapsed components."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular
from threadpoolctl import ThreadpoolController

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.runtime.process import ignoring_warnings, one_native_thread

# Added to every variance, as a share of the least among the variables.
RIDGE = 1e-6
MOST_ITERATIONS = 500
# EM stops when the log-likelihood gains less than this a row.
SETTLED = 1e-4


@dataclass(frozen=True)
class Form:
    name: str
    label: str
    aliases: tuple[str, ...] = ()
    # Whether variables may correlate within a cluster, which takes a matrix.
    correlated: bool = False


FORMS = (
    Form("spherical", "Spherical", ("VII",)),
    Form("diag", "Diagonal", ("diagonal", "VVI")),
    Form("tied", "Shared", ("shared", "EEE"), correlated=True),
    Form("full", "Full", ("VVV",), correlated=True),
)


@dataclass(frozen=True)
class Gaussians:
    form: str
    shares: Floats
    means: Floats
    # A matrix for each component if the form is correlated; otherwise a variance for each variable.
    covariances: Floats
    log_likelihood: float
    bic: float
    converged: bool
    # A component has next to no spread in some direction, or no rows, so the likelihood means nothing.
    collapsed: bool


def probabilities(points: Floats, shares: Floats, means: Floats, covariances: Floats) -> Floats:
    logs = np.empty((len(points), len(shares)))
    for component, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        if covariance.ndim == 1:
            spreads = np.sqrt(covariance)
            scores = (points - mean) / spreads
        else:
            root = np.linalg.cholesky(covariance)
            spreads, scores = np.diag(root), solve_triangular(root, (points - mean).T, lower=True).T
        logs[:, component] = -np.einsum("ij,ij->i", scores, scores) / 2 - np.log(spreads).sum()
    logs += np.log(shares)
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_gaussians(points: Floats, k: int, form: Form, starts: int, seed: int) -> Gaussians | None:
    """The best of several runs from k-means, preferring any that does not collapse. None if all fail."""
    states = np.random.SeedSequence(seed).generate_state(starts if k > 1 else 1)
    runs = [found for state in states if (found := _run(points, k, form, random_state=int(state)))]
    return min(runs, key=lambda found: (found.collapsed, found.bic), default=None)


def continued(points: Floats, form: Form, start: Gaussians) -> Gaussians | None:
    """EM on these points, from a mixture that was fitted to a sample of them."""
    precisions = np.linalg.inv(start.covariances) if form.correlated else 1 / start.covariances
    precisions = {"tied": precisions[0], "spherical": precisions[:, 0]}.get(form.name, precisions)
    initial = {"weights_init": start.shares, "means_init": start.means, "precisions_init": precisions}
    return _run(points, len(start.shares), form, **initial)


@cache
def _native_libraries() -> ThreadpoolController:
    import sklearn.mixture  # noqa: F401  Its native libraries must be loaded to be limited.

    return ThreadpoolController()


def one_thread() -> AbstractContextManager[None]:
    """Tables this small only lose by threads, and one thread makes the result the same on any machine."""
    return one_native_thread(_native_libraries())


def _run(points: Floats, k: int, form: Form, **start: Any) -> Gaussians | None:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    (n, width), variances = points.shape, points.var(axis=0)
    ridge = RIDGE * (variances[variances > 0].min() if variances.any() else 1.0)
    # scikit-learn takes a variance as a difference of squares, which far from the origin is all rounding.
    origin = points.mean(axis=0)
    points = points - origin
    if "means_init" in start:
        start["means_init"] = start["means_init"] - origin
    rules = {"covariance_type": form.name, "tol": SETTLED, "reg_covar": ridge, "max_iter": MOST_ITERATIONS}
    with ignoring_warnings(ConvergenceWarning):
        try:
            found = GaussianMixture(k, **rules, **start)
            sizes = np.bincount(found.fit_predict(points), minlength=k)
        except ValueError:  # A covariance matrix is singular even with the ridge.
            return None
    spreads = found.covariances_[:, None] if form.name == "spherical" else found.covariances_
    covariances = np.broadcast_to(spreads, (k, width, width) if form.correlated else (k, width)).copy()
    least = (np.linalg.eigvalsh(covariances) if form.correlated else covariances).min()
    # Barely more rows than variables always lie close to some plane.
    fewest = {"full": width + 2, "tied": 1}.get(form.name, 3) if k > 1 else 1
    collapsed = bool(least < 10 * ridge or sizes.min() < fewest)
    likelihood, bic = float(found.score(points)) * n, float(found.bic(points))
    return Gaussians(
        form.name,
        found.weights_,
        found.means_ + origin,
        covariances,
        likelihood,
        bic,
        bool(found.converged_),
        collapsed,
    )
