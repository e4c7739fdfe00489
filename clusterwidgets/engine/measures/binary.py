"""The 27 binary measures of SPSS PROXIMITIES.

Each is a formula of four counts: a (present in both items), b and c (in only one) and d (in neither).
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import maximum, minimum, sqrt

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.metric import Form, Measure, Metric, Parameters
from clusterwidgets.engine.measures.mixed import mismatches

Formula = Callable[[Floats, Floats, Floats, Floats], Floats]

# What SPSS reports for a ratio with no mismatches.
LARGEST_RATIO = 9999.999
# With few variables, every possible answer fits in a table of this size.
TABLE_CELLS = 300_000


def _fit(
    formula: Formula, ceiling: float | None, form: Form | None, values: Floats, given: Parameters
) -> Metric:
    width = values.shape[1]
    counting: Any = np.float32 if width < 2**24 else np.float64

    def distances(a: Floats, first: Floats, second: Floats, n: Floats | int) -> Floats:
        """From the joint count and each item's own. With b and c sorted, rounding cannot tell the order."""
        b, c = minimum(first, second) - a, maximum(first, second) - a
        with np.errstate(invalid="ignore", divide="ignore"):
            found = formula(a, b, c, n - a - b - c)
        return found if ceiling is None else maximum(ceiling - found, 0)

    def count(first: np.ndarray, second: np.ndarray) -> Floats:
        return (first.astype(counting, copy=False) @ second.astype(counting, copy=False).T).astype(float)

    def incomplete(first: Floats, second: Floats) -> Floats:
        x, y, has_x, has_y = first == 1, second == 1, first == first, second == second
        n = count(has_x, has_y)
        return np.where(n > 0, distances(count(x, y), count(x, has_y), count(has_x, y), n), np.nan)

    def pack(points: Floats) -> np.ndarray:
        return np.column_stack([points, points.sum(axis=1)]).astype(counting)

    def by_counts(first: np.ndarray, second: np.ndarray) -> Floats:
        joint = count(first[:, :-1], second[:, :-1])
        return distances(joint, first[:, -1:].astype(float), second[:, -1].astype(float), width)

    size = width + 1

    def by_table(first: np.ndarray, second: np.ndarray) -> Floats:
        # Each of the first item's presences adds `size` to the place, and `size**2` more if it is shared.
        left = np.column_stack([first[:, :-1] * size**2, np.ones(len(first), counting), first[:, -1] * size])
        right = np.column_stack([second, np.ones(len(second), counting)])
        return table.take((left @ right.T).astype(np.intp), mode="wrap")

    tabulated = size**3 <= min(TABLE_CELLS, len(values) ** 2)
    if tabulated:
        joint, own, other = np.indices((size, size, size), float).reshape(3, -1)
        table = distances(joint, own, other, width)
    return Metric(
        by_table if tabulated else by_counts,
        form=form,
        pack=pack,
        incomplete=incomplete,
        squared=form == "sqeuclidean",
        irregular=True,
        terms=mismatches(width) if formula is _matching else None,
    )


def _matching(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return (a + d) / (a + b + c + d)


def _ratio(top: Floats, bottom: Floats, if_empty: float) -> Floats:
    return np.where(bottom > 0, top / bottom, if_empty)


def _odds(top: Floats, bottom: Floats) -> Floats:
    return minimum(_ratio(top, bottom, LARGEST_RATIO), LARGEST_RATIO)


def _margins(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return sqrt(((a + b) * (c + d)) * ((a + c) * (b + d)))


def _right_by_margins(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Right guesses of each item's values from its commoner value alone."""
    return maximum(a + c, b + d) + maximum(a + b, c + d)


def _gain(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """How many more guesses are right when the other item is known."""
    return maximum(a, b) + maximum(c, d) + maximum(a, c) + maximum(b, d) - _right_by_margins(a, b, c, d)


def _measure(
    names: str,
    label: str,
    formula: Formula,
    ceiling: float | None = 1.0,
    signed: bool = False,
    form: Form | None = None,
) -> Measure:
    name, *aliases = names.split()
    return Measure(
        name,
        label,
        partial(_fit, formula, ceiling, form),
        tuple(aliases),
        group="Binary",
        takes="binary",
        keywords=("present", "absent"),
        ceiling=ceiling,
        signed=signed,
        # A capped ratio puts equal rows at 0 and all others near the cap, so Ward would only find duplicates.
        linkage="average" if ceiling == LARGEST_RATIO else "ward" if form else "ward.D",
    )


_distance = partial(_measure, ceiling=None)
_signed = partial(_measure, signed=True)

# fmt: off
BINARY_MEASURES = (
    _measure("simple_matching sm matching", "Simple matching", _matching),
    _measure("jaccard binary", "Jaccard",
             lambda a, b, c, d: _ratio(a, a + b + c, 1)),
    _measure("dice czekanowski sorensen", "Dice",
             lambda a, b, c, d: _ratio(2 * a, 2 * a + b + c, 1)),
    _measure("russell_rao rr russellrao", "Russell-Rao",
             lambda a, b, c, d: a / (a + b + c + d)),
    _measure("rogers_tanimoto rt rogerstanimoto sokalmichener", "Rogers-Tanimoto",
             lambda a, b, c, d: (a + d) / (a + d + 2 * (b + c))),
    _measure("sokal_sneath_1 ss1", "Sokal-Sneath 1",
             lambda a, b, c, d: 2 * (a + d) / (2 * (a + d) + b + c)),
    _measure("sokal_sneath_2 ss2 sokalsneath", "Sokal-Sneath 2",
             lambda a, b, c, d: _ratio(a, a + 2 * (b + c), 1)),
    _measure("sokal_sneath_3 ss3", "Sokal-Sneath 3",
             lambda a, b, c, d: _odds(a + d, b + c), LARGEST_RATIO),
    _measure("sokal_sneath_4 ss4", "Sokal-Sneath 4",
             lambda a, b, c, d: (a / (a + b) + a / (a + c) + d / (b + d) + d / (c + d)) / 4),
    _measure("sokal_sneath_5 ss5", "Sokal-Sneath 5",
             lambda a, b, c, d: a * d / _margins(a, b, c, d)),
    _measure("kulczynski_1 k1 kulczynski1", "Kulczynski 1",
             lambda a, b, c, d: _odds(a, b + c), LARGEST_RATIO),
    _measure("kulczynski_2 k2", "Kulczynski 2",
             lambda a, b, c, d: (a / (a + b) + a / (a + c)) / 2),
    _measure("ochiai", "Ochiai",
             lambda a, b, c, d: a / sqrt((a + b) * (a + c))),
    _measure("lambda", "Goodman-Kruskal lambda",
             lambda a, b, c, d: _gain(a, b, c, d) / (2 * (a + b + c + d) - _right_by_margins(a, b, c, d))),
    _measure("anderberg d", "Anderberg's D",
             lambda a, b, c, d: _gain(a, b, c, d) / (2 * (a + b + c + d))),
    _signed("hamann", "Hamann",
            lambda a, b, c, d: (a + d - b - c) / (a + b + c + d)),
    _signed("phi", "Phi",
            lambda a, b, c, d: (a * d - b * c) / _margins(a, b, c, d)),
    _signed("yule_y y", "Yule's Y",
            lambda a, b, c, d: (sqrt(a * d) - sqrt(b * c)) / (sqrt(a * d) + sqrt(b * c))),
    _signed("yule_q q yule", "Yule's Q",
            lambda a, b, c, d: (a * d - b * c) / (a * d + b * c)),
    _signed("dispersion disper", "Dispersion",
            lambda a, b, c, d: (a * d - b * c) / (a + b + c + d) ** 2),
    _distance("binary_euclidean beuclid", "Binary Euclidean",
              lambda a, b, c, d: sqrt(b + c), form="euclidean"),
    _distance("binary_sqeuclidean bseuclid", "Binary squared Euclidean",
              lambda a, b, c, d: b + c, form="sqeuclidean"),
    _distance("size", "Size difference",
              lambda a, b, c, d: (b - c) ** 2 / (a + b + c + d) ** 2),
    _distance("pattern", "Pattern difference",
              lambda a, b, c, d: b * c / (a + b + c + d) ** 2),
    _distance("shape bshape", "Shape difference",
              lambda a, b, c, d: ((a + b + c + d) * (b + c) - (b - c) ** 2) / (a + b + c + d) ** 2),
    _distance("variance", "Variance",
              lambda a, b, c, d: (b + c) / (4 * (a + b + c + d))),
    _distance("lance_williams blwmn", "Lance-Williams",
              lambda a, b, c, d: _ratio(b + c, 2 * a + b + c, 0)),
)
# fmt: on
