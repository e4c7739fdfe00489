"""Tukey's ladder of powers, and the rung that makes a variable most symmetric."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from clusterwidgets.data.messages import choose
from clusterwidgets.data.standardize import Floats, means, ranges

# A variable no more skewed than this is left as it is.
MILD_SKEW = 0.5


@dataclass(frozen=True)
class Transform:
    """An increasing function of the values above `floor`, and of the floor itself if `takes_floor`."""

    name: str
    label: str
    apply: Callable[[Floats], Floats]
    power: float
    floor: float = 0.0
    takes_floor: bool = False
    aliases: tuple[str, ...] = ()

    def refuses(self, values: Floats) -> np.ndarray:
        return values < self.floor if self.takes_floor else values <= self.floor

    @property
    def spelling(self) -> str | float:
        """What `transform_of` takes to give it."""
        return self.name if self in TRANSFORMS else self.power

    def __reduce__(self) -> tuple:
        return transform_of, (self.spelling,)

    def describe_domain(self) -> str:
        return f"values {'of at least' if self.takes_floor else 'above'} {self.floor:g}"


def _power(name: str, label: str, power: float, *aliases: str) -> Transform:
    # The minus sign keeps the values in order under a negative power.
    sign = math.copysign(1, power)
    return Transform(name, label, lambda x: sign * x**power, power, 0.0, power > 0, aliases)


UNCHANGED = Transform("none", "None", lambda x: x, 1, -math.inf)
LOG1P = Transform("log1p", "log(x + 1)", np.log1p, 0, -1.0)
ANTILOG = Transform("exp", "exp(x)", np.exp, math.inf, -math.inf, aliases=("antilog",))

TRANSFORMS = (
    UNCHANGED,
    _power("sqrt", "√x", 0.5),
    Transform("log", "log x", np.log, 0, aliases=("ln",)),
    LOG1P,
    _power("inverse_sqrt", "−1/√x", -0.5),
    _power("inverse", "−1/x", -1, "reciprocal"),
    _power("inverse_square", "−1/x²", -2),
    _power("square", "x²", 2),
    _power("cube", "x³", 3),
    ANTILOG,
)


def transform_of(wanted: object) -> Transform:
    """A transform by its name or its power, where 0 stands for the logarithm."""
    if wanted is None:
        return UNCHANGED
    if isinstance(wanted, Real) and not isinstance(wanted, bool) and math.isfinite(power := float(wanted)):
        rungs = (rung for rung in TRANSFORMS if rung.power == power)
        return next(rungs, _power(f"power {power:g}", f"x^{power:g}", power))
    return choose(TRANSFORMS, wanted, "transform")


def skewness(values: Floats) -> Floats:
    """Each column's third standardised moment; NaN if it is constant."""
    with np.errstate(all="ignore"):
        deviations = (values - means(values)) / ranges(values)
        squares = np.square(deviations)
        return means(squares * deviations) / means(squares) ** 1.5


def suggest(values: Floats) -> list[Transform]:
    """For each clearly skewed column, the rung that it can take and that leaves it least skewed."""
    least = np.fmin.reduce(values)
    best = np.abs(skewness(values))
    skewed = best > MILD_SKEW
    chosen = np.zeros(values.shape[1], int)
    for position, rung in enumerate(TRANSFORMS):
        if rung in (UNCHANGED, ANTILOG):
            continue
        # log(x + 1) stands in for the logarithm where there are zeros.
        columns = np.flatnonzero(skewed & (least == 0 if rung is LOG1P else ~rung.refuses(least)))
        with np.errstate(over="ignore"):
            skew = np.abs(skewness(rung.apply(values[:, columns])))
        # No transform helps a column of two values, whatever rounding says.
        better = skew < best[columns] - 1e-6
        best[columns[better]], chosen[columns[better]] = skew[better], position
    return [TRANSFORMS[position] for position in chosen]
