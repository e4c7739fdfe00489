"""Cluster features, which stand for groups of rows and merge without them, and their distances.

A feature is one row of floats: a count, the continuous variables' means, their sums of squared
deviations, and a tally for each category of each categorical variable.
A data row holds the continuous values and then, for each categorical variable, which tally is its own.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.runtime.threads import blocks, run_blocks

# Rows are compared with a cluster in blocks of this many cells, which stay in the processor's cache.
BLOCK_CELLS = 1 << 17
# One logarithm serves the product of this many variables' terms, too few to overflow.
TERMS_PER_LOGARITHM = 12


@dataclass(frozen=True)
class Layout:
    """The variables, and the distance between their features."""

    # Each continuous variable's overall variance, and each categorical variable's number of categories.
    variances: Floats
    categories: Ints
    euclidean: bool = False

    @property
    def continuous(self) -> int:
        return len(self.variances)

    @property
    def width(self) -> int:
        return 1 + 2 * self.continuous + int(self.categories.sum())

    @property
    def offsets(self) -> Ints:
        """Where each categorical variable's tallies begin."""
        return np.cumsum(self.categories) - self.categories

    def means(self, features: Floats) -> Floats:
        return features[..., 1 : 1 + self.continuous]

    def squares(self, features: Floats) -> Floats:
        return features[..., 1 + self.continuous : 1 + 2 * self.continuous]

    def tallies(self, features: Floats) -> Floats:
        return features[..., 1 + 2 * self.continuous :]

    def of_rows(self, rows: Floats) -> Floats:
        """Each row as a feature of its own."""
        features = np.zeros((len(rows), self.width))
        features[:, 0] = 1
        self.means(features)[:] = rows[:, : self.continuous]
        np.put_along_axis(self.tallies(features), rows[:, self.continuous :].astype(np.intp), 1, axis=1)
        return features

    def pooled(self, features: Floats, groups: Ints | None = None) -> Floats:
        """A feature for each of the groups 0, 1, ..., none of them empty; by default, one for all."""
        groups = np.zeros(len(features), np.intp) if groups is None else groups
        totals = np.empty((groups.max(initial=-1) + 1, self.width))
        for total, rows in zip(
            totals, np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()), strict=False
        ):
            some = features[rows]
            counts, means = some[:, :1].copy(), self.means(some).copy()
            self.means(some)[:] *= counts
            some.sum(axis=0, out=total)
            self.means(total)[:] /= total[0]
            means -= self.means(total)
            for spread in counts * means**2:
                self.squares(total)[:] += spread
        return totals

    def _spread_costs(self, counts: Floats, squares: Floats) -> Floats:
        return counts / 2 * np.log1p(squares / self.variances / counts[..., None]).sum(axis=-1)

    def log_likelihoods(self, features: Floats) -> Floats:
        counts, tallies = features[:, 0], self.tallies(features)
        spread = (
            self._spread_costs(counts, self.squares(features)) + counts / 2 * np.log(self.variances).sum()
        )
        return xlogy(tallies, tallies / counts[:, None]).sum(axis=1) - spread

    def between(self, first: Floats, second: Floats) -> Floats:
        """The distances from each feature of `first` to its partner in `second`, or to that one feature."""
        gaps = np.square(self.means(first) - self.means(second))
        if self.euclidean:
            return np.sqrt(gaps.sum(axis=-1))
        a, b = first[..., 0], second[..., 0]
        squares = self.squares(first), self.squares(second)
        together = squares[0] + squares[1] + (a * b / (a + b))[..., None] * gaps
        lost = self._spread_costs(a + b, together)
        lost -= self._spread_costs(a, squares[0]) + self._spread_costs(b, squares[1])
        if len(self.categories):
            held = np.flatnonzero(np.atleast_2d(self.tallies(second)).any(axis=0))
            shared = _mixing(self.tallies(first)[..., held], self.tallies(second)[..., held])
            lost += len(self.categories) * _mixing(a, b) - shared.sum(axis=-1)
        return np.maximum(lost, 0)

    def _to_rows(self, feature: Floats, columns: Floats, codes: Ints) -> Floats:
        """`between` for rows, which come a variable at a time."""
        terms = columns - self.means(feature)[:, None]
        terms *= terms
        if self.euclidean:
            return np.sqrt(terms.sum(axis=0))
        count, squares = feature[0], self.squares(feature)
        # Relative to the variances that a row on the centre would leave.
        centred = self.variances + squares / (count + 1)
        terms *= (count / (count + 1) ** 2 / centred)[:, None]
        terms += 1
        lost = np.zeros(terms.shape[1])
        with np.errstate(over="ignore"):
            for some in blocks(len(terms), TERMS_PER_LOGARITHM):
                lost += np.log(terms[some].prod(axis=0))
        lost *= (count + 1) / 2
        lost += self._spread_costs(count + 1, squares) - self._spread_costs(count, squares)
        if len(codes):
            lost += (_mixing(count, 1.0) - _mixing(self.tallies(feature), 1.0))[codes].sum(axis=0)
        return lost

    def nearest(self, features: Floats, rows: Floats) -> tuple[Ints, Floats]:
        """Each row's closest feature, and its distance."""
        closest, least = np.zeros(len(rows), np.intp), np.full(len(rows), np.inf)

        def place(some: slice) -> None:
            columns = np.ascontiguousarray(rows[some, : self.continuous].T)
            codes = rows[some, self.continuous :].T.astype(np.intp, order="C")
            for position, feature in enumerate(features):
                apart = self._to_rows(feature, columns, codes)
                closest[some][apart < least[some]] = position
                np.minimum(least[some], apart, out=least[some])

        run_blocks(place, blocks(len(rows), BLOCK_CELLS // rows.shape[1]), "Assigning rows")
        return closest, least


@dataclass(frozen=True)
class Limits:
    """The CF tree's shape and starting threshold."""

    branches: int = 8
    levels: int = 3
    threshold: float = 0.0
    # When the tree fills, sub-clusters under this share of the largest are set aside.
    outliers: float = 0.0

    @property
    def capacity(self) -> int:
        return self.branches**self.levels


@dataclass(frozen=True)
class Summary:
    """The features of the sub-clusters, and of those set aside as outliers."""

    leaves: Floats
    noise: Floats
    threshold: float

    @property
    def entries(self) -> Floats:
        """An owner is a position in this array."""
        return np.vstack([self.leaves, self.noise])


def _mixing(first: Floats, second: Floats | float) -> Floats:
    """The entropy of telling two groups of these sizes apart, times their total."""
    total = np.maximum(first + second, 1)
    return -xlogy(first, first / total) - xlogy(second, second / total)
