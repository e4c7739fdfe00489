"""What a row's distances to a few members of each cluster say: its mean distances, and whether it is far."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import NewItems, nearest
from clusterwidgets.engine.arrays import Floats, Ints, sampled_rows
from clusterwidgets.engine.describing.moments import Groups
from clusterwidgets.engine.measures.source import BLOCK_CELLS
from clusterwidgets.engine.runtime.threads import blocks, stack_blocks
from clusterwidgets.engine.validity.squares import cluster_means

# The share of rows from the same population that are called far.
FALSE_ALARMS = 0.01
LANDMARKS, FEWEST_LANDMARKS = 64, 8
CALIBRATING_ROWS = 5000
# A cluster's radius leans on all clusters' as much as on this many of its own rows.
PRIOR_ROWS = 20
# Mean distances are estimated from this many landmarks, by a regression fitted to this many clustered rows.
REGRESSORS, PROBES = 96, 2000


def _landmarks(space: Space, members: Ints, k: int, count: int) -> Ints:
    """A random few of each cluster; complete rows first, which are quicker to measure."""
    gappy = np.isnan(space.measuring.items).any(axis=1) if space.measuring else np.zeros(space.n, bool)
    chance, each = np.random.default_rng(0).random(space.n) + gappy, max(count // k, FEWEST_LANDMARKS)
    return np.concatenate([rows[np.argsort(chance[rows])[:each]] for rows in Groups(members, k).rows()])


def _means(block: Floats, members: Ints, k: int) -> Floats:
    """Each row's mean distance to each cluster, over the distances that are defined."""
    return cluster_means(block.T, members, k).T


def _of_clustered(space: Space, rows: Ints, among: Ints, members: Ints, k: int, apart: bool) -> Floats:
    """`apart` leaves out a row's distance to itself."""

    def of_block(part: slice) -> Floats:
        block = space.distances.block(rows[part], among)
        return _means(
            np.where(rows[part, None] == among, np.nan, block) if apart else block, members[among], k
        )

    return stack_blocks(of_block, blocks(len(rows), BLOCK_CELLS // len(among)), "Measuring the clusters")


@dataclass(frozen=True)
class Remoteness:
    """A row's mean distance to a cluster over its members' usual one, for the cluster where that is least.

    It is scaled so that 1 is passed by `FALSE_ALARMS` of the clustered rows, each measured without itself.
    """

    landmarks: Ints
    owners: Ints
    limits: Floats

    @classmethod
    def of(cls, space: Space, members: Ints, k: int) -> "Remoteness":
        landmarks = _landmarks(space, members, k, LANDMARKS)
        rows = sampled_rows(space.n, CALIBRATING_ROWS)
        means = _of_clustered(space, rows, landmarks, members, k, apart=True)
        own = means[np.arange(len(rows)), members[rows] - 1]
        known = ~np.isnan(own) & (members[rows] > 0)
        # Where clusters are single rows, or all alike within, the gaps between them give the scale.
        positive = own[known & (own > 0)] if (own[known] > 0).any() else means[means > 0]
        usual = np.median(positive) if len(positive) else 1.0
        radii = np.array(
            [
                (len(some) * np.median(own[some] if len(some) else 0) + PRIOR_ROWS * usual)
                / (len(some) + PRIOR_ROWS)
                for some in Groups(members[rows] * known, k).rows()
            ]
        )
        scores = np.sort(np.nan_to_num(np.fmin.reduce(means / radii, axis=1)))
        # A new row is as likely to take any rank among these, which makes this rank's rate exact.
        rank = min(int(np.ceil((len(scores) + 1) * (1 - FALSE_ALARMS))), len(scores))
        return cls(landmarks, members[landmarks], radii * max(scores[rank - 1] * (1 + 1e-9), 1e-6))

    def of_new(self, found: NewItems) -> Floats:
        def least(block: Floats) -> Floats:
            return np.fmin.reduce(_means(block, self.owners, len(self.limits)) / self.limits, axis=1)

        return found.spread(found.measured(least, self.landmarks), np.nan)


@dataclass(frozen=True)
class MeanDistances:
    """Finds the cluster of least mean distance without measuring most new rows against all the old."""

    landmarks: Ints
    weights: Floats
    # An estimate that wins by less than this is checked; so is one for a row farther out than any probe.
    margin: float
    farthest: float

    @classmethod
    def of(cls, space: Space, members: Ints, k: int) -> "MeanDistances":
        landmarks = _landmarks(space, members, k, REGRESSORS)
        probes = np.random.default_rng(0).permutation(np.delete(np.arange(space.n), landmarks))[:PROBES]
        known = space.distances.block(probes, landmarks)
        exact = _of_clustered(space, probes, np.arange(space.n), members, k, apart=False)
        fitted = len(probes) * 2 // 3
        if fitted < 2 * len(landmarks) or not np.isfinite(known.sum() + exact.sum()):
            return cls(landmarks[:1], np.zeros((1, k)), np.inf, 0.0)
        weights: Any = np.linalg.lstsq(known[:fitted], exact[:fitted], rcond=1e-6)[0]
        errors = np.ptp(known[fitted:] @ weights - exact[fitted:], axis=1)
        return cls(
            landmarks, weights, float(errors.max() + 1e-9 * exact.max()), float(exact.min(axis=1).max())
        )

    def estimated(self, found: NewItems) -> Ints:
        """For each usable item; -1 where the estimate leaves a doubt."""

        def choose(block: Floats) -> Ints:
            means = block @ self.weights
            least, second = np.partition(means, 1, axis=1).T[:2]
            return np.where((second - least > self.margin) & (least <= self.farthest), nearest(means), -1)

        return found.measured(choose, self.landmarks)


def least_mean_distance(found: NewItems, members: Ints, k: int, quick: MeanDistances | None) -> Ints:
    numbers = found.spread(quick.estimated(found)) if quick else np.full(len(found.usable), -1)
    rest = found.only(numbers[found.usable] < 0)
    numbers[rest.usable] = rest.measured(lambda block: nearest(_means(block, members, k)))
    return numbers
