"""Linear discriminant analysis, with leave-one-out classification in closed form.

It starts from the total scatter rather than the within-group one, so a variable that is constant inside
every group, as often happens with clusters, separates them instead of making the problem singular.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import BLOCK_CELLS
from clusterwidgets.engine.runtime.threads import blocks
from clusterwidgets.engine.validity.squares import group_means

TINY = 1e-9
# With fewer rows than this for each variable the rule would fit noise, so components stand in for them.
FEWEST_ROWS_EACH = 2
ROWS_A_COMPONENT = 5
MOST_COMPONENTS = 50


@dataclass(frozen=True)
class Rule:
    centre: Floats
    # Variables by axes, on which the within-group scatter is the identity; the best separating come first.
    axes: Floats
    # Each axis's share of scatter that lies within the groups.
    unexplained: Floats
    means: Floats
    sizes: Ints
    log_priors: Floats
    reduced: bool

    @property
    def df(self) -> int:
        return int(self.sizes.sum()) - len(self.sizes)

    def project(self, x: Floats) -> Floats:
        return (x - self.centre) @ self.axes

    def classify(self, points: Floats) -> Ints:
        """The group, from 0, of each projected row."""
        scores = self.df * (points @ self.means.T - 0.5 * np.square(self.means).sum(axis=1))
        return (scores + self.log_priors).argmax(axis=1)

    def classify_left_out(self, points: Floats, groups: Ints) -> Ints:
        """Each fitted row's group by the rule fitted without it: a rank-one update of the scatter."""
        found = np.empty(len(points), np.intp)
        for rows in blocks(len(points), BLOCK_CELLS // len(self.sizes)):
            own, sizes = groups[rows], self.sizes[groups[rows]]
            cell, residuals = (np.arange(len(own)), own), points[rows] - self.means[own]
            stretch = np.where(sizes > 1, sizes / np.maximum(sizes - 1, 1), 0)
            leverage = np.einsum("ij,ij->i", residuals, residuals)
            squares = cdist(points[rows], self.means, "sqeuclidean")
            along = np.einsum("ij,ij->i", residuals, points[rows])[:, None] - residuals @ self.means.T
            squares[cell], along[cell] = stretch**2 * leverage, stretch * leverage
            squares += (stretch / np.maximum(1 - stretch * leverage, TINY))[:, None] * along**2
            scores = self.log_priors - 0.5 * (self.df - (sizes > 1))[:, None] * squares
            scores[cell] = np.where(sizes > 1, scores[cell], -np.inf)
            found[rows] = scores.argmax(axis=1)
        return found


def fit_rule(x: Floats, groups: Ints, equal_priors: bool) -> Rule:
    """`groups` counts from 0 and skips no number. Every column of `x` varies."""
    n, sizes = len(x), np.bincount(groups)
    centre, spread = x.mean(axis=0), x.std(axis=0)
    scores = x - centre
    scores /= spread
    wide = x.shape[1] > n
    scatter, vectors = np.linalg.eigh(scores @ scores.T if wide else scores.T @ scores)
    kept = np.flatnonzero(scatter > TINY * scatter[-1])[::-1]
    if reduced := len(kept) > max((n - len(sizes)) // FEWEST_ROWS_EACH, 1):
        kept = kept[: np.clip(n // ROWS_A_COMPONENT, 1, MOST_COMPONENTS)]
    whitening = vectors[:, kept] / np.sqrt(scatter[kept])
    if wide:
        whitening = scores.T @ whitening / np.sqrt(scatter[kept])
    means = group_means(scores, groups) @ whitening
    unexplained, turn = np.linalg.eigh(np.eye(len(kept)) - (means.T * sizes) @ means)
    unexplained = unexplained.clip(TINY, 1)
    axes = whitening @ turn
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(kept))]) / np.sqrt(unexplained)
    priors = np.zeros(len(sizes)) if equal_priors else np.log(sizes / n)
    return Rule(
        centre, axes * signs / spread[:, None], unexplained, means @ turn * signs, sizes, priors, reduced
    )
