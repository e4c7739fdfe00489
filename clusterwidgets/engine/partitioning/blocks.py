"""Block clustering by double k-means: rows and columns in turn, until the blocks stop improving."""

from dataclasses import dataclass

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.kmeans import HARTIGAN_WONG, LLOYD, Cloud, Rules, run
from clusterwidgets.engine.partitioning.starts import SEARCH_ROWS, Random, plus_plus, summary_of
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.squares import group_means

MOST_ROUNDS = 100


@dataclass(frozen=True)
class Blocks:
    # Both count from 0, and leave no cluster empty.
    rows: Ints
    columns: Ints
    means: Floats
    # The sum of squared differences between the cells and their blocks' means.
    error: float


def condensed(points: Floats, groups: Ints, weights: Floats | None = None) -> Floats:
    """Each point's mean over each group of its cells, scaled so that distances count every cell."""
    means = group_means(points.T, groups, weights).T
    return means * np.sqrt(np.bincount(groups, weights))


def _regrouped(cloud: Cloud, k: int, labels: Ints | None, random: Random) -> Ints:
    if labels is None:
        start = plus_plus(cloud, k, random)
    else:
        start = group_means(cloud.points, labels, cloud.weights)
    algorithm = HARTIGAN_WONG if len(cloud.points) <= SEARCH_ROWS else LLOYD
    return np.unique(run(cloud, start, Rules(algorithm, MOST_ROUNDS)).labels, return_inverse=True)[1]


def _settled(cloud: Cloud, rows: Ints, columns: Ints, random: Random) -> Blocks:
    points, weights = cloud.points, cloud.weights
    for _ in range(MOST_ROUNDS):
        rows = _regrouped(Cloud.of(condensed(points, columns), weights), 0, rows, random)
        before, columns = (
            columns,
            _regrouped(Cloud.of(condensed(points.T, rows, weights)), 0, columns, random),
        )
        if (before == columns).all():
            break
    profiles = group_means(points, rows, weights)
    means = group_means(profiles.T, columns).T
    return Blocks(rows, columns, means, float((cloud.squares(means[:, columns], rows) * weights).sum()))


def nearest_profiles(points: Floats, columns: Ints, means: Floats) -> Ints:
    """For each point, the row of blocks that fits it best."""
    return run(Cloud.of(points), means[:, columns], Rules(LLOYD, 0)).labels


def find_blocks(cloud: Cloud, k: int, column_k: int, starts: int, seed: int) -> Blocks:
    """Starts are tried on a sample if the rows are many. One that keeps every cluster filled is preferred."""
    random, sample = np.random.default_rng(seed), summary_of(cloud, SEARCH_ROWS, seed)
    across = Cloud.of(sample.points.T * np.sqrt(sample.weights))

    def attempt(turn: int) -> Blocks:
        # k-means keeps finding the same columns, so every other start deals them out at random.
        dealt = random.permutation(len(across.points)) % column_k
        columns = dealt if turn % 2 else _regrouped(across, column_k, None, random)
        rows = _regrouped(Cloud.of(condensed(sample.points, columns), sample.weights), k, None, random)
        advance(1)
        return _settled(sample, rows, columns, random)

    with task("Block clustering", starts) as advance:
        best = min(map(attempt, range(starts)), key=lambda found: (-found.means.size, found.error))
    if sample is cloud:
        return best
    rows = np.unique(nearest_profiles(cloud.points, best.columns, best.means), return_inverse=True)[1]
    return _settled(cloud, rows, best.columns, random)
