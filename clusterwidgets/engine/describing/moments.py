"""Weighted means, spreads and quantiles by group, and one-way analysis of variance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.boxes import quantiles
from clusterwidgets.engine.describing.tails import log_f_tail
from clusterwidgets.engine.runtime.threads import blocks

BLOCK_CELLS = 250_000
# A spread this small beside the mean is rounding error.
ROUNDING = 1e-13


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """NaN where the divisor is not above 0."""
    return np.divide(above, np.where(np.greater(below, 0), below, np.nan))


@dataclass(frozen=True)
class Groups:
    """Rows labelled 1..k; those labelled 0 count for nothing."""

    labels: Ints
    k: int
    weights: Floats | None = None
    # Whether a weight counts cases. If not, a sample is worth Kish's (Σw)² / Σw² cases.
    frequencies: bool = True

    def rows(self) -> list[Ints]:
        order = np.argsort(self.labels, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.labels, minlength=self.k + 1))[:-1])[1:]

    def tally(self, codes: Floats, levels: int) -> tuple[Floats, Floats]:
        """Groups by codes 1..levels, as summed weights; and each group's summed `case_cost`."""
        cells = self.labels * (levels + 1) + np.fmax(codes, 0).astype(np.intp)

        def summed(weights: Floats | None) -> Floats:
            sums = np.bincount(cells, weights, (self.k + 1) * (levels + 1))
            return sums.reshape(-1, levels + 1)[1:, 1:].astype(float)

        table = summed(self.weights)
        return table, (table if self.frequencies else summed(self.case_cost)).sum(axis=1)

    def as_cases(self, table: Floats, costs: Floats) -> Floats:
        """What `tally` gives, scaled to the number of cases that a test may count on."""
        return table if self.frequencies else table * np.nan_to_num(ratio(table.sum(), costs.sum()))

    @property
    def case_cost(self) -> Floats | None:
        """Rows are worth (Σ weights)² / Σ this many cases."""
        return self.weights if self.frequencies or self.weights is None else self.weights**2


@dataclass(frozen=True)
class Moments:
    """Groups by variables, over the cells that are not missing."""

    weights: Floats
    costs: Floats
    means: Floats
    squares: Floats

    @property
    def cases(self) -> Floats:
        return np.nan_to_num(self.weights * ratio(self.weights, self.costs))

    @property
    def sds(self) -> Floats:
        return np.sqrt(ratio(self.squares, self.weights) * ratio(self.cases, self.cases - 1 - 1e-14))

    def pooled(self) -> "Moments":
        """All the groups as one."""
        weights = self.weights.sum(axis=0)
        means = ratio(np.nansum(self.weights * self.means, axis=0), weights)
        between = np.nansum(self.weights * (self.means - means) ** 2, axis=0)
        squares = self.squares.sum(axis=0) + _beyond_rounding(between, weights, means)
        return Moments(weights, self.costs.sum(axis=0), means, squares)


def _beyond_rounding(squares: Floats, weights: Floats, means: Floats) -> Floats:
    return np.where(squares > weights * (ROUNDING * means) ** 2, squares, 0)


def moments(values: Floats, groups: Groups) -> Moments:
    n, p = values.shape
    labels = groups.labels

    def summing(weights: Floats | None, rows: slice) -> csr_array:
        own = labels[rows]
        cells = np.ones(len(own)) if weights is None else weights[rows]
        return csr_array((cells, own, np.arange(len(own) + 1)), shape=(len(own), groups.k + 1)).T

    weights, costs, sums, squares = np.zeros((4, groups.k + 1, p))
    pieces = blocks(n, max(BLOCK_CELLS // max(p, 1), 4 * groups.k))
    case_cost = groups.case_cost
    for rows in pieces:
        block, empty = values[rows], np.isnan(values[rows])
        present = 1.0 - empty if empty.any() else np.ones((len(block), 1))
        by_group = summing(groups.weights, rows)
        sums += by_group @ (np.where(empty, 0, block) if empty.any() else block)
        weights += by_group @ present
        costs += summing(case_cost, rows) @ present
    means = ratio(sums, weights)
    for rows in pieces:
        deviations = values[rows] - means[labels[rows]]
        np.fmax(np.square(deviations, out=deviations), 0, out=deviations)
        squares += summing(groups.weights, rows) @ deviations
    return Moments(weights[1:], costs[1:], means[1:], _beyond_rounding(squares, weights, means)[1:])


def quantiles_of_columns(values: Floats, shares: list[float], weights: Floats | None) -> Floats:
    """Shares by columns, passing over missing cells and rows without weight."""
    found = np.full((len(shares), values.shape[1]), np.nan)
    if weights is not None and weights.any() and np.ptp(weights):
        for position, column in enumerate(values.T):
            if (kept := ~np.isnan(column) & (weights > 0)).any():
                found[:, position] = quantiles(column[kept], shares, weights[kept])
    elif len(values) and (weights is None or weights.any()):
        ordered = np.array(values.T, order="C")
        ordered.sort(axis=1)
        places = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0) * np.array(shares)
        low, high = (np.take_along_axis(ordered, to(places).astype(np.intp), 1) for to in (np.floor, np.ceil))
        found = (low + (high - low) * (places % 1)).T
    return found


@dataclass(frozen=True)
class Anova:
    between: Floats
    df_between: Floats
    within: Floats
    df_within: Floats
    f: Floats
    log_p: Floats
    explained: Floats


def one_way(found: Moments) -> Anova:
    """`between` and `within` are mean squares."""
    whole, filled = found.pooled(), (found.weights > 0).sum(axis=0)
    df_between, df_within = np.maximum(filled - 1.0, 0), np.maximum(whole.cases - filled, 0)
    inside, per_case = found.squares.sum(axis=0), ratio(whole.cases, whole.weights)
    between = ratio((whole.squares - inside) * per_case, df_between)
    within = ratio(inside * per_case, df_within)
    f = np.where((within == 0) & (between > 0), np.inf, ratio(between, within))
    explained = 1 - ratio(inside, whole.squares)
    return Anova(between, df_between, within, df_within, f, log_f_tail(f, df_between, df_within), explained)
