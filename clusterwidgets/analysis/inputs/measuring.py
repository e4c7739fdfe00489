"""From prepared items to their distances, by steps that can be replayed on new items."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.keywords import Options
from clusterwidgets.data.messages import counted, quoted
from clusterwidgets.data.preparation import Preparation
from clusterwidgets.data.refusals import Conflict, Refusal, Remedy
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures import Measure
from clusterwidgets.engine.measures.cells import distances_among
from clusterwidgets.engine.measures.kernels import allowing_gaps, followed_by
from clusterwidgets.engine.measures.metric import Metric, Parameters
from clusterwidgets.engine.measures.proximity import Proximity
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.measures.sphere import places_above, points_of
from clusterwidgets.engine.multivariate.factors import Factors, fit_factors
from clusterwidgets.engine.validity.squares import cluster_means

EUCLIDEAN = Remedy("Use Euclidean distance", metric="euclidean")


@dataclass(frozen=True)
class Measuring:
    """A measure fitted to its items."""

    measure: Measure
    # What the measure gets: the prepared items, or their factor scores.
    items: Floats
    fitted: Metric
    proximity: Proximity
    factors: Factors | None
    # What each variable is multiplied by, for its weight to count in sums of squares.
    stretch: Floats | None

    def reduce(self, prepared: Floats) -> Floats:
        return prepared if self.factors is None else self.factors.scores(_stretched(prepared, self.stretch))

    def metric(self, gaps: bool) -> Metric:
        metric = allowing_gaps(self.fitted) if gaps else self.fitted
        if self.proximity.alters_distances:
            return followed_by(metric, self.proximity.alter, irregular=True)
        return metric

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.items.min()))

    def distances(self, refusal: Callable[[int, int], str] | None) -> Distances:
        metric = self.metric(self.has_gaps)
        return distances_among(metric.embed(self.items), metric, refusal)

    def coordinates(self) -> Floats | None:
        """One column a variable, even for factor scores, so that a biplot's arrows keep their meaning."""
        if self.measure.takes != "numbers" or self.has_gaps:
            return None
        return self.locate(self.items)

    def locate(self, items: Floats) -> Floats:
        """The coordinates of these items, or of new ones."""
        if self.measure.on_globe:
            return points_of(items)
        return items @ self.factors.basis.T if self.factors else _stretched(items, self.stretch)

    def centres(self, items: Floats, labels: Ints, k: int, weights: Floats | None = None) -> Floats:
        """The middle of each of clusters 1..k, as an item."""
        if self.measure.on_globe:
            return places_above(cluster_means(points_of(items), labels, k, weights))
        return cluster_means(items, labels, k, weights)


def fit_measure(
    measure: Measure, prepared: Floats, preparation: Preparation, options: Options, names: pd.Index
) -> Measuring:
    weights = preparation.weights
    stretch = None if weights is None else np.sqrt(weights)
    factors = (
        _fit_factors(_stretched(prepared, stretch), options)
        if options.get("components") or options.get("factors")
        else None
    )
    items = prepared if factors is None else factors.scores(_stretched(prepared, stretch))
    if items.shape[1] < measure.fewest_variables:
        raise Refusal(
            f"{measure.label} distance needs at least {measure.fewest_variables} variables, and there is "
            f"{items.shape[1]}.",
            EUCLIDEAN,
        )
    if (
        measure.group == "Counts"
        and options.get("standardize") in ("z", "robust", "center")
        and (items < 0).any()
    ):
        raise Conflict(
            "Once centred, the variables have a negative count.",
            Remedy("Leave them unscaled", standardize="none"),
            standardize="auto",
        )
    require_measurable(measure, items, names, "Column" if preparation.recipe.of_columns else "Row")
    asymmetric = preparation.flagged if measure.takes == "any" else []
    given = Parameters(
        p=float(options["p"]),
        r=float(options["r"]),
        weights=None if factors else weights,
        convention=options.get("convention"),
        nominal=preparation.positions([name for name in preparation.unordered if name not in asymmetric]),
        asymmetric=preparation.positions(asymmetric),
    )
    proximity = Proximity(measure.ceiling, options["absolute"], options["reverse"])
    measuring = Measuring(measure, items, measure.fit(items, given), proximity, factors, stretch)
    if options.get("rescale"):
        return replace(measuring, proximity=proximity.rescaled_over(measuring.distances(None)))
    return measuring


def require_measurable(measure: Measure, items: Floats, names: pd.Index, noun: str) -> None:
    for requirement in measure.requires:
        if len(broken := np.flatnonzero(requirement.broken(items))):
            count = counted(len(broken), f"such {noun.lower()}")
            such = {"ignore" if noun == "Column" else "exclude": names[broken].tolist()}
            raise Refusal(
                f"{noun} {quoted(names[broken[0]])} {requirement.fault} as prepared, so it has no "
                f"{measure.label} distance ({count} in all).",
                Remedy(f"Leave such {noun.lower()}s out", **such),
                EUCLIDEAN,
            )


def refusal_for(measure: Measure, names: pd.Index, gaps: bool) -> Callable[[int, int], str]:
    def refusal(first: int, second: int) -> str:
        cause = "They may share too few filled cells; fill the empty ones in, leave" if gaps else "Leave"
        pair = f"{quoted(names[first])} and {quoted(names[second])}"
        return (
            f"{measure.label} distance is undefined between {pair}. "
            f"{cause} one of them out, or choose another measure."
        )

    return refusal


def _stretched(items: Floats, stretch: Floats | None) -> Floats:
    return items if stretch is None else items * stretch


def _fit_factors(coordinates: Floats, options: Options) -> Factors:
    keyword = "factors" if options.get("factors") else "components"
    count = None if options[keyword] == "kaiser" else options[keyword]
    factors = fit_factors(coordinates, count, rotated=keyword == "factors")
    if count and len(factors.variances) < count:
        spanned: Any = len(factors.variances)
        cause = f"is more than the {counted(spanned, 'dimension')} that these variables span."
        raise Conflict(cause, about=keyword, given=count, **{keyword: spanned})
    return factors
