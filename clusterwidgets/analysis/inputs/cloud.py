"""Any space's items as points, in which to look for gaps and peaks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.estimation import MOST_CATEGORIES, commonest_codes, with_indicators
from clusterwidgets.data.standardize import means, ranges
from clusterwidgets.engine.arrays import Floats, Ints, sampled_rows
from clusterwidgets.engine.measures.source import PointDistances
from clusterwidgets.engine.multivariate.components import principal_components, principal_coordinates
from clusterwidgets.engine.validity.peaks import density_peaks

SAMPLED_ROWS, SAMPLED_CELLS = 3000, 1_500_000
LANDMARKS, DIMENSIONS = 200, 20
# So many columns blur each other's steps, and their first components stand in for them.
WIDE, COMPONENTS = 200, 50
# Of a column's commonest value: rarer values are no steps of its scale, but strays.
COMMON = 0.03


@dataclass(frozen=True)
class Cloud:
    rows: Ints
    points: Floats
    # So many of the last columns stand for one category each.
    dummies: int = 0
    # The cells that were empty, and hold an estimate.
    holes: NDArray[np.bool_] | None = None

    @cached_property
    def steps(self) -> Floats:
        """What each column is rounded to, or 0."""
        steps = np.zeros(width := self.points.shape[1])
        for position, column in enumerate(self.points.T if width <= WIDE else ()):
            column = column if self.holes is None else column[~self.holes[:, position]]
            values, counts = np.unique(column.round(12), return_counts=True)
            is_step = counts >= max(2, COMMON * counts.max(initial=0))
            if is_step.sum() > 1 and 2 * counts[is_step].sum() > len(column):
                steps[position] = np.median(np.diff(values[is_step]))
        # Another category is a step in two columns at once.
        steps[width - self.dummies :] *= 2
        return steps

    @cached_property
    def unrounded(self) -> Floats:
        """Spread over their steps, as the space between two ratings is no gap. Columns keep their spreads."""
        if not self.steps.any():
            return self.points
        # A stream of its own, or it would repeat a table that was simulated from the same seed.
        noise = np.random.default_rng(0).spawn(1)[0].random(self.points.shape) - 0.5
        variances = self.points.var(axis=0)
        shrinking = np.sqrt(variances / np.where(variances > 0, variances + self.steps**2 / 12, 1))
        return (self.points + self.steps * noise) * shrinking

    @cached_property
    def peaks(self) -> Ints:
        return density_peaks(self.unrounded)


def cloud_at(space: Space, rows: Ints) -> Cloud:
    """These items, placed about as the measure sees them."""
    measuring, distances, dummies = space.measuring, space.distances, np.empty((len(rows), 0))
    if measuring is None or measuring.measure.group == "Custom" or measuring.measure.name == "kendall":
        points = principal_coordinates(distances.take(rows), DIMENSIONS, LANDMARKS).scores
    elif measuring.measure.takes == "numbers" and not measuring.has_gaps:
        assert isinstance(distances, PointDistances)
        points = distances.points[rows]
    elif measuring.measure.takes == "any" and space.preparation:
        items, unordered = measuring.items[rows], space.preparation.positions(space.preparation.unordered)
        points, dummies = _mixed(np.delete(items, unordered, axis=1), items[:, unordered])
    else:
        points = measuring.items[rows]
    if dummies.size or not points.size:
        points = np.hstack([np.zeros((len(rows), 1)), points, dummies])
    is_by_variable = points.shape[1] == space.values.shape[1] and not dummies.size
    holes = np.isnan(points) | (is_by_variable and np.isnan(space.values[rows]))
    if holes.any():
        points = np.where(np.isnan(points), np.nan_to_num(means(points)), points)
    points = (points - points.mean(axis=0)) / (np.abs(points).max() or 1)
    return Cloud(rows, points, dummies.shape[1], holes if holes.any() else None)


def _mixed(numbers: Floats, categories: Floats) -> tuple[Floats, Floats]:
    """As in Gower's measure, a number's range counts as much as another category."""
    levels = [*map(commonest_codes, categories.T)]
    table = with_indicators(
        categories, {place: codes for place, codes in enumerate(levels) if len(codes) > 2}
    )
    two_valued = sum(len(codes) <= 2 for codes in levels)
    points = np.hstack([numbers, table[:, :two_valued]])
    spans = ranges(points)
    return points / np.where(spans > 0, spans, 1), table[:, two_valued:] / np.sqrt(2)


def cloud_of(space: Space) -> Cloud:
    """Of a sample."""

    def sampled() -> Cloud:
        most = max(min(SAMPLED_ROWS, SAMPLED_CELLS // max(len(space.variables), 1)), LANDMARKS)
        rows = sampled_rows(space.n, most)
        cloud = cloud_at(space, rows[_without_copies(space.values[rows])])
        is_wide = cloud.points.shape[1] > WIDE and len(cloud.rows) > 1
        return Cloud(cloud.rows, principal_components(cloud.points, COMPONENTS).scores) if is_wide else cloud

    return space.remembered("cloud", sampled)


def _without_copies(values: Floats) -> Ints:
    """Equal ratings are chance, but equal measurements are copies of a row, and would pass for a clump."""
    if not 1 < values.shape[1] <= WIDE:
        return np.arange(len(values))
    firsts = np.sort(np.unique(values, axis=0, return_index=True)[1])
    finest = max(len(np.unique(column)) for column in values.T)
    return firsts if finest > MOST_CATEGORIES and len(firsts) < 2 * finest else np.arange(len(values))
