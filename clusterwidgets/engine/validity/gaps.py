"""Whether a real gap parts two sets of points, or only a line drawn through one cloud.

Along the line between their means, take the distance of the means over the sum of the two standard
deviations. Cutting a uniform distribution anywhere gives the root of 3, a normal one gives about 1.3, and
two normal groups d standard deviations apart give d / 2. Groups that overlap more show only as a dip
between their means, which takes many rows to see.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.squares import separations

# A little over the root of 3, as the sides of a cloud need not be parted by a plane.
ONE_CLOUD = 1.9
# The sides were chosen to lie apart, which flatters small ones most: their allowance is the squared error's.
SELECTION = 8.0
# For the same reason, a dip counts only from this many standard errors.
CHANCE_DIP = 4.0
# The ragged shapes of the sides add this error, which no number of rows removes.
SHAPE = 0.045
FEWEST_ROWS = 3
MOVES = 5


@dataclass(frozen=True)
class Gap:
    ratio: float = 0.0
    # How many standard errors it exceeds one cloud's by.
    excess: float = -np.inf
    # The rows on its smaller side.
    rows: int = 0


def gap_between(
    first: Floats, second: Floats, steps: Floats | float = 0, sizes: Sequence[int] | None = None
) -> Gap:
    """`steps` are what the columns are rounded to. `sizes` are the whole sides', if these are samples."""
    if min(len(first), len(second)) < FEWEST_ROWS:
        return Gap()
    line = second.mean(axis=0) - first.mean(axis=0)
    places = []
    for side, outwards in ((first, -1), (second, 1)):
        offsets = side - side.mean(axis=0)
        squares = np.einsum("ij,ij->i", offsets, offsets)
        # A row pulls the line towards itself, which in many dimensions would part any two sets.
        places.append(side @ line - outwards * (squares + squares.mean()) / (2 * (len(side) - 1)))
    # The coarsest step along the line adds to both spreads.
    rounding = np.abs(line * steps).max() ** 2 / 12
    apart = places[1].mean() - places[0].mean()
    spread = sum(np.sqrt(each.var(ddof=1) + rounding) for each in places)
    if apart <= 0:
        return Gap()
    ratio = apart / max(spread, 1e-6 * apart)
    error = np.sqrt(sum(1 / (8 * (len(each) - 1)) for each in places))
    excess = np.log(ratio / ONE_CLOUD) / np.hypot(error, SHAPE) - SELECTION * error
    # Coarse steps leave dips of their own.
    if np.sqrt(12 * rounding) < apart / 10:
        excess = max(excess, _dip(places, sizes or [len(first), len(second)]) - CHANCE_DIP)
    return Gap(ratio, excess, min(map(len, places)))


def _dip(places: list[Floats], sizes: Sequence[int]) -> float:
    """By how many standard errors fewer rows lie midway than at either mean, which one peak forbids."""
    low, high = places[0].mean(), places[1].mean()
    windows = np.array([low, (low + high) / 2, high])[:, None]
    counts = np.array([(np.abs(each - windows) < (high - low) / 6).sum(axis=1) for each in places])
    weights = np.divide(sizes, [*map(len, places)])
    rows, variances = weights @ counts, weights**2 @ (counts + 0.5)
    return float(((rows[::2] - rows[1]) / np.sqrt(variances[::2] + variances[1])).min())


def gaps_of_splits(
    hierarchy: Hierarchy, points_of: Callable[[Ints], Floats], most_clusters: int, most_rows: int
) -> list[Gap]:
    """Of the splits that give k = 2, 3, ..., each from a sample of at most so many rows a side."""
    merges = hierarchy.n - np.arange(2, min(most_clusters, hierarchy.n) + 1)
    # One shuffle serves all sides, so that those of later splits mostly take rows that are there already.
    shuffled = np.random.default_rng(0).permutation(hierarchy.n)
    places = hierarchy.starts[shuffled]
    pairs = np.column_stack([hierarchy.left[merges], hierarchy.right[merges]]).tolist()

    def sample_of(node: int) -> Ints:
        start = hierarchy.starts[node]
        return shuffled[(places >= start) & (places < start + hierarchy.sizes[node])][:most_rows]

    samples = {node: sample_of(node) for pair in pairs for node in pair}
    rows = np.unique(np.concatenate([*samples.values()]))
    points = points_of(rows)

    def gap_of(pair: list[int]) -> Gap:
        first, second = (points[np.searchsorted(rows, samples[node])] for node in pair)
        return gap_between(first, second, sizes=hierarchy.sizes[pair].tolist())

    return [*map(gap_of, pairs)]


def gaps_of_neighbours(points: Floats, labels: Ints, steps: Floats) -> list[Gap]:
    """Between each cluster and the nearest other, once rows have moved to their nearest centres."""
    for _ in range(MOVES):
        members = labels == np.unique(labels)[:, None]
        centres = members @ points / members.sum(axis=1, keepdims=True)
        labels = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
    nearest = separations(centres).argmin(axis=1)
    pairs = {(min(pair), max(pair)) for pair in enumerate(nearest.tolist())}
    return [
        gap_between(points[labels == first], points[labels == second], steps)
        for first, second in sorted(pairs)
    ]
