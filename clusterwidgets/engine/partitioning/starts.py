"""Initial centres for k-means, and the search for the start that ends best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.kmeans import LLOYD, Cloud, Rules, run
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.squares import separations

Random = np.random.Generator

# Starts are tried on at most this many rows.
SEARCH_ROWS = 10_000
# The regions in which such a sample is made to match the table.
REGIONS = 40
# The search builds each k on the one before, up to here.
CHAINED = 30
# Rows x centres x variables that the search may spend on one k, and the limits on its number of starts.
SEARCH_WORK = 6e6
FEWEST_STARTS, MOST_STARTS = 4, 120


def filled(cloud: Cloud) -> Floats:
    """The points with the mean in each empty cell, so that any of them can be a centre."""
    points = cloud.points
    if not cloud.gaps:
        return points
    empty = np.isnan(points)
    return np.where(empty, np.nansum(points, axis=0) / np.maximum((~empty).sum(axis=0), 1), points)


def _draw(odds: Floats, count: int, random: Random) -> Ints:
    steps = np.cumsum(odds)
    return np.minimum(np.searchsorted(steps, random.random(count) * steps[-1], "right"), len(odds) - 1)


def _one_more(
    points: Floats, weights: Floats, squares: Floats, tries: int, random: Random
) -> tuple[int, Floats]:
    """Of a few points drawn by their squared distance from the centres, the one that helps most."""
    drawn = _draw(weights * squares, tries, random)
    after = np.minimum(cdist(points[drawn], points, "sqeuclidean"), squares)
    best = np.einsum("ij,j->i", after, weights).argmin()
    return drawn[best], after[best]


def plus_plus(cloud: Cloud, k: int, random: Random) -> Floats:
    points = filled(cloud)
    rows = [int(_draw(cloud.weights, 1, random)[0])]
    squares = cdist(points[rows], points, "sqeuclidean")[0]
    while len(rows) < k:
        row, squares = _one_more(points, cloud.weights, squares, 2 + int(np.log(k)), random)
        rows.append(row)
    return points[rows]


def distinct_rows(points: Floats, count: int) -> Ints:
    """The first `count` rows that differ from each other, or as many as there are."""
    size = count
    while True:
        rows = np.sort(np.unique(points[:size], axis=0, return_index=True)[1])
        if len(rows) >= count or size >= len(points):
            return rows[:count]
        size *= 8


def random_rows(cloud: Cloud, k: int, random: Random) -> Floats:
    points = filled(cloud)[random.permutation(len(cloud.points))]
    return points[distinct_rows(points, k)]


def _complete(cloud: Cloud, k: int) -> Floats:
    if not cloud.gaps:
        return cloud.points
    complete = cloud.points[~np.isnan(cloud.points).any(axis=1)]
    return complete if len(complete) >= k else filled(cloud)


def first_rows(cloud: Cloud, k: int, random: Random) -> Floats:
    return _complete(cloud, k)[:k].copy()


def _next_replacement(points: Floats, row: int, centres: Floats, apart: Floats) -> int:
    """The first row from this one on that lies farther from every centre than the closest two are, or
    farther from its second centre than its nearest is from any other. All are squares."""
    size = 16
    while row < len(points):
        squares = cdist(centres, points[row : row + size], "sqeuclidean")
        nearest, least = squares.argmin(axis=0), squares.min(axis=0)
        squares[nearest, np.arange(len(nearest))] = np.inf
        if (found := (least > apart.min()) | (squares.min(axis=0) > apart[nearest])).any():
            return row + int(found.argmax())
        row, size = row + size, min(2 * size, 4096)
    return len(points)


def spread_rows(cloud: Cloud, k: int, random: Random) -> Floats:
    """QUICK CLUSTER's start: the first k rows, each replaced when a later row lies farther out."""
    points = _complete(cloud, k)
    centres, row = points[:k].copy(), k - 1
    while k > 1:
        between = cdist(centres, centres, "sqeuclidean") + np.diag(np.full(k, np.inf))
        row = _next_replacement(points, row + 1, centres, between.min(axis=1))
        if row == len(points):
            break
        squares = np.square(centres - points[row]).sum(axis=1)
        pair = np.array(np.unravel_index(between.argmin(), between.shape))
        replaced = pair[squares[pair].argmin()] if squares.min() > between.min() else squares.argmin()
        centres[replaced] = points[row]
    return centres


@dataclass(frozen=True)
class Start:
    name: str
    label: str
    choose: Callable[[Cloud, int, Random], Floats]
    aliases: tuple[str, ...] = ()
    random: bool = True


SEARCH = Start("search", "Best of many", plus_plus)
SPREAD = Start("spread", "Far-apart rows (SPSS)", spread_rows, ("spss",), random=False)
STARTS = (
    SEARCH,
    Start("k-means++", "k-means++", plus_plus, ("kmeans++",)),
    Start("random", "Random rows", random_rows),
    SPREAD,
    Start("first", "First rows", first_rows, ("noinitial",), random=False),
)


@dataclass(frozen=True)
class Trial:
    start: Floats
    centres: Floats
    wss: float


def tried(cloud: Cloud, start: Floats, rules: Rules) -> Trial:
    found = run(cloud, start, rules)
    return Trial(start, found.means, float((cloud.squares(found.means, found.labels) * cloud.weights).sum()))


def better(best: Trial | None, other: Trial) -> Trial:
    return other if best is None or other.wss < best.wss * (1 - 1e-12) else best


def grown(cloud: Cloud, centres: Floats, random: Random, tries: int = 3) -> Floats:
    """These centres and one more, placed where they serve the points worst."""
    points = filled(cloud)
    squares = cdist(centres, points, "sqeuclidean").min(axis=0)
    return np.vstack([centres, points[_one_more(points, cloud.weights, squares, tries, random)[0]]])


def best_of(cloud: Cloud, k: int, start: Start, count: int, rules: Rules, seed: int) -> Floats:
    random = np.random.default_rng([seed, k])
    if count == 1:
        return start.choose(cloud, k, random)
    best = None
    with task("Trying starts", count) as advance:
        for _ in range(count):
            best = better(best, tried(cloud, start.choose(cloud, k, random), rules))
            advance(1)
    assert best is not None
    return best.start


def summary_of(cloud: Cloud, size: int, seed: int) -> Cloud:
    """A weighted sample that favours outlying rows, so that a small, distant cluster is not missed."""
    n = len(cloud.points)
    if n <= size:
        return cloud
    middle = filled(cloud).mean(axis=0, keepdims=True)
    squares = cloud.squares(middle, np.zeros(n, np.intp)) * cloud.weights
    odds = cloud.weights / cloud.weights.sum() + squares / (squares.sum() or 1)
    steps = np.cumsum(odds)
    # Evenly spaced draws vary less than independent ones; jitter keeps them off any period in the rows.
    spots = (np.arange(size) + np.random.default_rng(seed).random(size)) * steps[-1] / size
    rows, times = np.unique(np.minimum(np.searchsorted(steps, spots), n - 1), return_counts=True)
    return _calibrated(Cloud.of(cloud.points[rows], times * cloud.weights[rows] / odds[rows]), cloud, seed)


def _calibrated(sample: Cloud, cloud: Cloud, seed: int) -> Cloud:
    """The sample, with the whole cloud's weight and mean in each of a few regions. That removes most of
    the chance which would make the second best grouping of real clusters look best."""
    seeds = plus_plus(sample, REGIONS, np.random.default_rng(seed))
    whole, part = (run(each, seeds, Rules(LLOYD, 0)) for each in (cloud, sample))
    wanted = np.bincount(whole.labels, cloud.weights, REGIONS)[part.labels]
    weights = sample.weights * wanted / np.bincount(part.labels, sample.weights)[part.labels]
    return Cloud.of(sample.points + (whole.means - part.means)[part.labels], weights)


class Search:
    """The best start for each k. One start for k is the best result for k-1 with a centre added, so the
    sum of squares never rises with k. Others are k-means++, or the best so far with one centre moved."""

    def __init__(self, cloud: Cloud, rules: Rules, starts: int | None, seed: int) -> None:
        self.cloud = summary_of(cloud, SEARCH_ROWS, seed)
        self._rules, self._starts, self._seed = rules, starts, seed
        # A start costs little beside a pass over a much larger table.
        self._fewest = int(np.clip(len(cloud.points) / SEARCH_ROWS / 6, FEWEST_STARTS, 4 * FEWEST_STARTS))
        self._best: dict[int, Trial] = {}

    def best(self, k: int) -> Trial:
        wanted = [each for each in (range(1, k + 1) if k <= CHAINED else [k]) if each not in self._best]
        with task("Trying starts", sum(map(self.starts, wanted))) as advance:
            for each in wanted:
                self._best[each] = self._find(each, advance)
        return self._best[k]

    def starts(self, k: int) -> int:
        affordable = np.clip(SEARCH_WORK / (self.cloud.points.size * k), self._fewest, MOST_STARTS)
        return 1 if k == 1 else self._starts or int(min(affordable, 20 * (k - 1)))

    def _find(self, k: int, advance: Callable[[float], None]) -> Trial:
        cloud, random, best = self.cloud, np.random.default_rng([self._seed, k]), None
        for turn in range(self.starts(k)):
            if 1 < k <= CHAINED and turn in (1, self.starts(k) - 1):
                start = grown(cloud, self._best[k - 1].centres, random, tries=8)
            elif best is None or turn % 4 == 0:
                start = plus_plus(cloud, k, random)
            else:
                start = _shaken(cloud, best.centres, turn, random)
            best = better(best, tried(cloud, start, self._rules))
            advance(1)
        assert best is not None
        return best


def _shaken(cloud: Cloud, centres: Floats, turn: int, random: Random) -> Floats:
    """One centre moved elsewhere: mostly any, sometimes one of the closest two."""
    crowded = separations(centres).min(axis=1).argmin()
    dropped = crowded if turn % 8 == 2 else random.integers(len(centres))
    return grown(cloud, np.delete(centres, dropped, axis=0), random, tries=1 + turn % 2)
