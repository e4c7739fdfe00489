"""One minus the cosine or a correlation. With empty cells, each pair is compared on the cells it shares."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.kernels import FORMULA_CELLS, by_formula, by_pair, shared_cells, total
from clusterwidgets.engine.measures.metric import Kernel, Metric, Parameters, unchanged
from clusterwidgets.engine.measures.products import SAMPLED_ROWS, squares_by_products
from clusterwidgets.engine.runtime.threads import blocks

# Kendall's tau compares all pairs of variables. Up to this many cells, their signs are kept.
KEPT_SIGNS = 30_000_000
# Beyond this many variables, sorting each pair of items beats comparing all pairs of variables.
SORTED_VARIABLES = 3_000


def midranks(values: Floats) -> Floats:
    """Ranks from 1 along the last axis. Ties share their mean rank, and NaN stays NaN."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    width = values.shape[-1]
    places = np.arange(width)
    edges = np.ones((*values.shape[:-1], width + 1), bool)
    edges[..., 1:-1] = ordered[..., 1:] != ordered[..., :-1]
    firsts = lasts = places
    if not edges.all():
        firsts = np.maximum.accumulate(np.where(edges[..., :-1], places, 0), axis=-1)
        lasts = np.minimum.accumulate(np.where(edges[..., 1:], places, width)[..., ::-1], axis=-1)[..., ::-1]
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, (firsts + lasts) / 2 + 1, axis=-1)
    return np.where(np.isnan(values), np.nan, ranks)


def _directions(values: Floats, weights: Floats | None, centred: bool) -> Floats:
    """Vectors of squared length ½, whose squared distance is 1 - cosine. Empty cells become 0."""
    gaps = np.isnan(values)
    if not gaps.any():
        gaps = np.zeros(values.shape[-1], bool)
    values = np.where(gaps, 0, values - np.fmin.reduce(values, axis=-1, keepdims=True) if centred else values)
    if centred:
        # Counted from its least value, a constant row is exactly 0 and a large offset costs no digits.
        values -= (total(values, weights) / total(1.0 - gaps, weights))[..., None]
        values *= ~gaps
    if weights is not None:
        values *= np.sqrt(weights)
    with np.errstate(invalid="ignore", divide="ignore"):
        return values / np.sqrt(2 * total(np.square(values)))[..., None]


def _on_shared_cells(directions: Callable[[Floats], Floats]) -> Kernel:
    def formula(x: Floats, y: Floats) -> Floats:
        x, y = shared_cells(x, y)
        return total(np.square(directions(x) - directions(y)))

    return by_formula(formula)


def _angular(values: Floats, weights: Floats | None, centred: bool) -> Metric:
    def embed(rows: Floats) -> Floats:
        if rows.ndim != 2:
            return _directions(rows, weights, centred)
        # In blocks, whose temporaries stay in the cache.
        points = np.empty(rows.shape)
        for some in blocks(len(rows), FORMULA_CELLS // rows.shape[1]):
            points[some] = _directions(rows[some], weights, centred)
        return points

    sample = embed(values[:: max(len(values) // SAMPLED_ROWS, 1)])
    metric = squares_by_products(sample)
    return replace(metric, embed=embed, incomplete=_on_shared_cells(embed), coordinates=unchanged)


def cosine(values: Floats, given: Parameters) -> Metric:
    return _angular(values, given.weights, centred=False)


def pearson(values: Floats, given: Parameters) -> Metric:
    return _angular(values, given.weights, centred=True)


def _one_minus_cosine(products: Floats, squares: Floats) -> Floats:
    """From products and the two squared lengths multiplied, which are overwritten."""
    with np.errstate(invalid="ignore", divide="ignore"):
        np.divide(products, np.sqrt(squares, out=squares), out=squares)
    return np.subtract(1, squares, out=squares)


def _with_squared_lengths(vectors: np.ndarray) -> np.ndarray:
    return np.column_stack([vectors, np.einsum("ij,ij->i", vectors, vectors)])


def _between_whole_numbers(first: np.ndarray, second: np.ndarray) -> Floats:
    """Sums of whole numbers are exact, so equal rankings tie exactly."""
    products = first[:, :-1] @ second[:, :-1].T
    squares = np.append(first[:, -1], second[:, -1]).astype(float)
    if products.size and 0 < squares.min() == squares.max():  # As without ties, when no root is needed.
        ratios = np.divide(products, squares[0], dtype=float)
        return np.subtract(1, ratios, out=ratios)
    return _one_minus_cosine(products, np.multiply.outer(squares[: len(first)], squares[len(first) :]))


def spearman(values: Floats, given: Parameters) -> Metric:
    width = values.shape[1]

    def directions(rows: Floats) -> Floats:
        return _directions(midranks(rows), None, centred=True)

    def centred_ranks(rows: Floats) -> Floats:
        return 2 * midranks(rows) - (width + 1)

    incomplete = _on_shared_cells(directions)
    if width**3 / 3 > 2.0**53:
        metric = squares_by_products(directions(values))
        return replace(metric, embed=directions, incomplete=incomplete, coordinates=unchanged)
    exact = np.float32 if width**3 / 3 < 2.0**24 else np.float64

    def pack(ranks: Floats) -> np.ndarray:
        return _with_squared_lengths(ranks).astype(exact)

    return Metric(
        _between_whole_numbers,
        centred_ranks,
        pack=pack,
        incomplete=incomplete,
        coordinates=partial(_directions, weights=None, centred=False),
    )


def _signs_by_lag(rows: Floats) -> Iterator[np.ndarray]:
    for lag in range(1, rows.shape[1]):
        later, earlier = rows[:, lag:], rows[:, :-lag]
        yield np.subtract(later > earlier, later < earlier, dtype=np.float32)


def _kendall_by_lag(first: Floats, second: Floats) -> Floats:
    products, untied_first, untied_second = np.zeros((3, len(first), len(second)))
    has_first, has_second = first == first, second == second
    complete = has_first.all() and has_second.all()
    for lag, (x, y) in enumerate(zip(_signs_by_lag(first), _signs_by_lag(second), strict=True), start=1):
        products += x @ y.T
        if complete:
            untied_first += np.abs(x).sum(axis=1)[:, None]
            untied_second += np.abs(y).sum(axis=1)
        else:
            untied_first += np.abs(x) @ (has_second[:, lag:] & has_second[:, :-lag]).T.astype(np.float32)
            untied_second += (has_first[:, lag:] & has_first[:, :-lag]).astype(np.float32) @ np.abs(y).T
    return _one_minus_cosine(products, untied_first * untied_second)


def _kendall_by_sorting(x: Floats, y: Floats) -> float:
    from scipy.stats import kendalltau

    shared = ~np.isnan(x + y)
    x, y = x[shared], y[shared]
    if len(x) < 2 or not (np.ptp(x) and np.ptp(y)):
        return np.nan
    return 0.0 if np.array_equal(x, y) else max(1 - kendalltau(x, y).statistic, 0)


def kendall(values: Floats, given: Parameters) -> Metric:
    """Tau-b is the cosine between two items' signs of differences, over all pairs of variables."""
    n, width = values.shape
    if width > SORTED_VARIABLES:
        kernel = by_pair(_kendall_by_sorting)
        return Metric(kernel, incomplete=kernel, costly=True)
    if n * width * (width - 1) // 2 > KEPT_SIGNS:
        return Metric(_kendall_by_lag, incomplete=_kendall_by_lag, costly=True)

    def pack(rows: Floats) -> np.ndarray:
        return _with_squared_lengths(np.hstack(list(_signs_by_lag(rows))))

    return Metric(_between_whole_numbers, pack=pack, incomplete=_kendall_by_lag)
