"""Standardisations. Each is a shift and a divisor per column; where that would be 0, SPSS's fallback."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.data.messages import pickle_by_name

Floats = NDArray[np.float64]
Fitted = tuple[Floats | float, Floats | float]

# The squares of smaller deviations underflow.
TINY_SPREAD = 1e-140
# The interquartile range of a normal distribution, in standard deviations.
NORMAL_IQR = 1.349
# How many times the machine's precision a sum may be off by.
ROUNDINGS = 8


@dataclass(frozen=True)
class Standardization:
    name: str
    label: str
    fit: Callable[[Floats], Fitted]
    aliases: tuple[str, ...] = ()
    # It divides by a spread, which a constant column lacks.
    needs_spread: bool = True


@dataclass(frozen=True)
class Scaling:
    """A standardisation, fitted once for each variable, or applied to each item on its own."""

    standardization: Standardization
    # None where each item is scaled by its own values.
    fitted: Fitted | None

    def apply(self, items: Floats) -> Floats:
        if self.standardization is NONE:
            return items
        if self.fitted is None:
            shift, divisor = self.standardization.fit(items.T)
            return np.ascontiguousarray(((items.T - shift) / divisor).T)
        scaled = items - self.fitted[0]
        scaled /= self.fitted[1]
        return scaled


def means(x: Floats) -> Floats:
    """Of each column's cells that are not empty; NaN, with no warning, if all are."""
    found = x.mean(axis=0)
    if (gappy := np.isnan(found)).any():
        with np.errstate(invalid="ignore"):
            found[gappy] = np.nansum(x[:, gappy], axis=0) / (~np.isnan(x[:, gappy])).sum(axis=0)
    return found


def variances(x: Floats, centres: Floats) -> Floats:
    deviations = x - centres
    squares, counts = np.einsum("ij,ij->j", deviations, deviations), np.full(x.shape[1], len(x))
    if (gappy := np.isnan(squares)).any():
        squares[gappy] = np.nansum(np.square(deviations[:, gappy]), axis=0)
        counts[gappy] = (~np.isnan(x[:, gappy])).sum(axis=0)
    return squares / np.maximum(counts - 1, 1)


def ranges(x: Floats) -> Floats:
    return np.fmax.reduce(x) - np.fmin.reduce(x)


def are_constant(x: Floats) -> NDArray[np.bool_]:
    # The first rows settle it for nearly every column.
    constant = ~(ranges(x[:16]) > 0)
    constant[constant] = ranges(x[:, constant]) == 0
    return constant


def vary_by_rounding(x: Floats, precision: Floats | float) -> NDArray[np.bool_]:
    """Columns that would be constant in exact arithmetic. `precision` is the machine's, for each."""
    found = ~(ranges(x[:16]) > ROUNDINGS * precision * np.fmax.reduce(np.abs(x[:16])))
    spans, sizes = ranges(x[:, found]), np.fmax.reduce(np.abs(x[:, found]))
    # Whole numbers that differ are never rounding, however large.
    found[found] = (
        (spans > 0)
        & (spans < 1)
        & (spans <= ROUNDINGS * np.broadcast_to(precision, len(found))[found] * sizes)
    )
    return found


def _or_one(divisors: Floats) -> Floats:
    return np.where(divisors == 0, 1, divisors)


def _centres(x: Floats) -> Floats:
    # Rounding leaves a constant column's mean a little off, and its variance a little above 0.
    centres, constant = means(x), are_constant(x)
    centres[constant] = np.fmax.reduce(x[:, constant])
    return centres


def _z(x: Floats) -> Fitted:
    centres = _centres(x)
    spreads = np.sqrt(variances(x, centres))
    if (tiny := spreads < TINY_SPREAD).any():
        spans = _or_one(ranges(x[:, tiny]))
        spreads[tiny] = spans * np.sqrt(variances(x[:, tiny] / spans, centres[tiny] / spans))
    return centres, _or_one(spreads)


def _quartiles(x: Floats) -> Floats:
    """As `np.nanquantile`, which would loop over the columns."""
    ordered, last = np.sort(x, axis=0), np.maximum((~np.isnan(x)).sum(axis=0) - 1, 0)
    places = np.multiply.outer([0.25, 0.5, 0.75], last)
    below, above = (np.take_along_axis(ordered, to(places).astype(np.intp), 0) for to in (np.floor, np.ceil))
    return below + (above - below) * (places % 1)


def _robust(x: Floats) -> Fitted:
    lower, medians, upper = _quartiles(x)
    spreads = upper - lower
    # Where the middle half is one value, a divisor of 1 would leave the column in its own units.
    if (flat := spreads <= 1e-13 * np.abs(medians)).any():
        spreads[flat] = NORMAL_IQR * _z(x[:, flat])[1]
    return medians, spreads


def _rescale(x: Floats) -> Fitted:
    spans = ranges(x)
    return np.fmin.reduce(x) - 0.5 * (spans == 0), _or_one(spans)


def _by_maximum(x: Floats) -> Fitted:
    least, greatest = np.fmin.reduce(x), np.fmax.reduce(x)
    return np.where(greatest == 0, least, 0), _or_one(np.where(greatest == 0, -least, greatest))


def _by_mean(x: Floats) -> Fitted:
    centres = means(x)
    # The mean of centred values is 0 only to within rounding.
    zero = np.abs(centres) <= 1e-13 * np.fmax.reduce(np.abs(x))
    return np.where(zero, -1.0, 0), np.where(zero, 1, centres)


NONE = Standardization("none", "Unscaled", lambda x: (0.0, 1.0), needs_spread=False)

STANDARDIZATIONS = (
    Standardization("z", "z-scores", _z, ("zscore",)),
    Standardization("robust", "Robust scores", _robust, ("iqr",)),
    Standardization("center", "Centred", lambda x: (_centres(x), 1.0), ("centre",), needs_spread=False),
    Standardization("range", "Range of 1", lambda x: (0.0, _or_one(ranges(x)))),
    Standardization("rescale", "Rescaled 0 to 1", _rescale),
    Standardization("max", "Maximum of 1", _by_maximum, needs_spread=False),
    Standardization("mean", "Mean of 1", _by_mean, needs_spread=False),
    Standardization("sd", "SD of 1", lambda x: (0.0, _z(x)[1])),
    NONE,
)
pickle_by_name(STANDARDIZATIONS)
