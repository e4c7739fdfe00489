"""Estimates for empty cells, from the other cells of their row.

The variables are modelled as a few common factors plus noise (Tipping and Bishop's probabilistic PCA). A
row's filled cells give its factors, and those give the rest. The model is small, and holds no row.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from clusterwidgets.data.standardize import Floats, means, variances

FACTORS = 10
ROUNDS = 2
# The share of each variable's variance that is never put down to the factors. It keeps estimates cautious.
LEAST_NOISE = 0.03
# The model is fitted to a sample: of this many rows, or of `WIDE` if there are more columns than that.
SAMPLE_ROWS, WIDE = 5000, 500
# Only a variable's commonest categories can be estimated.
MOST_CATEGORIES = 30
BLOCK_ROWS = 8192


@dataclass(frozen=True)
class Estimator:
    # For each variable without an order, by position: the codes that have a column of 1 and 0 each.
    categories: dict[int, Floats]
    # The positions of ordered categories, whose estimates are rounded.
    stepped: list[int]
    # These have an entry for each other variable, and then one for each of those columns.
    centres: Floats
    spreads: Floats
    least: Floats
    greatest: Floats
    loadings: Floats
    noise: float

    def fill(self, values: Floats) -> Floats:
        filled, gappy = values.copy(), np.flatnonzero(np.isnan(values).any(axis=1))
        for start in range(0, len(gappy), BLOCK_ROWS):
            some = values[rows := gappy[start : start + BLOCK_ROWS]]
            filled[rows] = np.where(np.isnan(some), self._estimates(some), some)
        return filled

    def _estimates(self, values: Floats) -> Floats:
        z = (with_indicators(values, self.categories) - self.centres) / self.spreads
        expected = np.clip(self.centres + self.spreads * self.expected(z), self.least, self.greatest)
        estimates, start = np.empty_like(values), values.shape[1] - len(self.categories)
        estimates[:, np.delete(np.arange(values.shape[1]), list(self.categories))] = expected[:, :start]
        estimates[:, self.stepped] = np.rint(estimates[:, self.stepped])
        for position, codes in self.categories.items():
            estimates[:, position] = codes[expected[:, start : start + len(codes)].argmax(axis=1)]
            start += len(codes)
        return estimates

    def expected(self, z: Floats) -> Floats:
        """Each row as its factors would have it, given its filled cells."""
        known, loadings, count = ~np.isnan(z), self.loadings, self.loadings.shape[1]
        products = (loadings[:, :, None] * loadings[:, None, :]).reshape(len(loadings), count * count)
        normal = (known @ products).reshape(len(z), count, count) + self.noise * np.eye(count)
        factors = np.linalg.solve(normal, (np.where(known, z, 0) @ loadings)[:, :, None])
        return factors[:, :, 0] @ loadings.T


def fit_estimator(values: Floats, unordered: Collection[int], stepped: Collection[int]) -> Estimator:
    """`unordered` and `stepped` are the positions of the variables that hold categories' codes."""
    categories = {position: commonest_codes(values[:, position]) for position in unordered}
    table = with_indicators(values, categories)
    centres, least, greatest = means(table), np.fmin.reduce(table), np.fmax.reduce(table)
    spreads = np.sqrt(variances(table, centres))
    spreads[(least == greatest) | (spreads == 0)] = 1
    most = SAMPLE_ROWS if table.shape[1] <= WIDE else WIDE
    if len(table) > most:
        table = table[np.random.default_rng(0).choice(len(table), most, replace=False)]
    z = (table - centres) / spreads
    empty = np.isnan(z)
    filled = np.where(empty, 0, z)
    found = Estimator(categories, list(stepped), centres, spreads, least, greatest, *_factors(filled))
    for _ in range(ROUNDS if empty.any() else 0):
        loadings, noise = _factors(np.where(empty, found.expected(z), z))
        found = replace(found, loadings=loadings, noise=noise)
    return found


def commonest_codes(column: Floats) -> Floats:
    codes, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return codes[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]


def with_indicators(values: Floats, categories: dict[int, Floats]) -> Floats:
    indicators = [
        np.where(np.isnan(values[:, [position]]), np.nan, values[:, [position]] == codes)
        for position, codes in categories.items()
    ]
    return np.hstack([np.delete(values, list(categories), axis=1), *indicators]) if categories else values


def _factors(z: Floats) -> tuple[Floats, float]:
    """The loadings, and the variance that they leave to each variable."""
    n, width = z.shape
    count = max(min(FACTORS, width - 1, n // 3), 1)
    amounts, axes = np.linalg.eigh((z.T @ z if width <= n else z @ z.T) / (n - 1))
    noise = max(float(amounts[:-count].sum()) / max(width - count, 1), LEAST_NOISE)
    amounts, axes = np.maximum(amounts[-count:], noise), axes[:, -count:]
    if width > n:
        axes = z.T @ axes / np.sqrt((n - 1) * amounts)
    return axes * np.sqrt(amounts - noise), noise
