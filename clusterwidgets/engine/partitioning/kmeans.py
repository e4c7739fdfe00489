"""One run of k-means from given centres, by any of its algorithms, with the centres of every step."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning import uncompiled
from clusterwidgets.engine.partitioning.uncompiled import LANES
from clusterwidgets.engine.runtime.threads import blocks, worker_pool
from clusterwidgets.engine.validity.squares import separations

# Rows in one thread's share of a pass. It is fixed, so that sums do not depend on the number of threads.
BLOCK_ROWS = 62_500


@dataclass(frozen=True)
class Cloud:
    """Points with positive weights. NaN is an empty cell, which distances and means pass over."""

    points: Floats
    weights: Floats
    gaps: bool

    @classmethod
    def of(cls, points: Floats, weights: Floats | None = None, complete: bool = False) -> "Cloud":
        weights = np.ones(len(points)) if weights is None else weights
        # Kernels are compiled for one kind of array only.
        points, weights = (np.require(array, float, ("C", "W")) for array in (points, weights))
        return cls(points, weights, not complete and bool(np.isnan(points.min(initial=0))))

    @property
    def kernels(self) -> Any:
        if uncompiled.is_enough_for(self.points):
            return uncompiled
        from clusterwidgets.engine.partitioning import kernels

        return kernels

    def squares(self, centres: Floats, labels: Ints) -> Floats:
        """Each point's squared distance to the centre that its label names."""
        squares = np.empty(len(labels))
        self.kernels.own_squares(self.points, np.array(centres, order="C"), labels, squares)
        return squares


class Assignment:
    """Each point's nearest centre and each cluster's mean, kept up to date as the centres move."""

    def __init__(self, cloud: Cloud, centres: Floats, pool: Executor | None = None) -> None:
        n = len(cloud.points)
        self.cloud, self.centres = cloud, centres
        self.labels = np.full(n, -1, np.intp)
        self._bounds = np.empty((n, 2))
        self._totals = np.zeros((len(centres), 3, centres.shape[1]))
        self._map = map if pool is None else pool.map
        self.moved = self._reassign(np.zeros((len(centres), 3)))

    def move_to(self, centres: Floats) -> None:
        drift = np.zeros((len(centres), 3))
        drift[:, 0] = shifts = np.linalg.norm(centres - self.centres, axis=1)
        drift[:, 1] = shifts.max()
        drift[shifts.argmax(), 1] = np.sort(shifts)[-2:][0]
        if not self.cloud.gaps:
            drift[:, 2] = separations(centres).min(axis=1) / 2
        self.centres = centres
        self.moved = self._reassign(drift)

    def _reassign(self, drift: Floats) -> int:
        reassign = self.cloud.kernels.reassign
        points, weights, centres = self.cloud.points, self.cloud.weights, np.array(self.centres, order="C")

        def work(rows: slice) -> tuple[int, Floats]:
            change = np.zeros_like(self._totals)
            state = self.labels[rows], self._bounds[rows], change
            scratch = np.empty(LANES, np.intp), np.zeros((points.shape[1], LANES)), np.empty((4, LANES))
            cells = points[rows], weights[rows], self.cloud.gaps
            return reassign(*cells, centres, drift, *state, *scratch), change

        total = 0
        for moved, change in self._map(work, blocks(len(points), BLOCK_ROWS)):
            total += moved
            self._totals += change
        return total

    @property
    def means(self) -> Floats:
        """An empty cluster keeps its centre."""
        sums, weights, counts = self._totals.transpose(1, 0, 2)
        if not self.cloud.gaps:
            weights, counts = weights[:, :1], counts[:, :1]
        return np.divide(sums, weights, out=np.array(self.centres, order="C"), where=counts > 0)


# An algorithm yields, for each iteration, the centres after it and the number of rows that changed cluster.
Steps = Iterator[tuple[Floats, int]]


def _lloyd(nearest: Assignment) -> Steps:
    while True:
        means = nearest.means
        yield means, nearest.moved
        nearest.move_to(means)


def _transfers(nearest: Assignment, one_pass: Callable[..., int], *extra: Ints) -> Steps:
    cloud, centres, labels = nearest.cloud, nearest.means, nearest.labels.copy()
    masses = np.bincount(labels, cloud.weights, len(centres))
    yield centres.copy(), nearest.moved
    while True:
        moved = one_pass(cloud.points, cloud.weights, centres, masses, labels, *extra)
        yield centres.copy(), moved


def _macqueen(nearest: Assignment) -> Steps:
    from clusterwidgets.engine.partitioning.kernels import macqueen_pass

    return _transfers(nearest, macqueen_pass)


def _hartigan_wong(nearest: Assignment) -> Steps:
    return _transfers(nearest, nearest.cloud.kernels.hartigan_pass, np.zeros_like(nearest.labels))


def _running_means(nearest: Assignment) -> Steps:
    from clusterwidgets.engine.partitioning.kernels import running_pass

    cloud, centres = nearest.cloud, np.array(nearest.centres, order="C")
    labels = np.full_like(nearest.labels, -1)
    while True:
        # The centre that a pass starts from counts as one case.
        moved = running_pass(cloud.points, cloud.weights, centres, np.ones_like(centres), labels)
        yield centres.copy(), moved


@dataclass(frozen=True)
class Algorithm:
    name: str
    label: str
    steps: Callable[[Assignment], Steps]
    aliases: tuple[str, ...] = ()
    takes_gaps: bool = False
    # Its first step only takes the means of the start, so standing still there is not convergence.
    opens_with_means: bool = False


LLOYD = Algorithm("lloyd", "Lloyd", _lloyd, ("forgy",), takes_gaps=True)
HARTIGAN_WONG = Algorithm(
    "hartigan_wong", "Hartigan-Wong", _hartigan_wong, ("hartigan-wong", "hartigan"), opens_with_means=True
)
ALGORITHMS = (
    HARTIGAN_WONG,
    LLOYD,
    Algorithm("macqueen", "MacQueen", _macqueen, opens_with_means=True),
    Algorithm("running_means", "Running means", _running_means, ("update",), takes_gaps=True),
)


@dataclass(frozen=True)
class Rules:
    """A run stops at `max_iter`; or once no centre moves more than `tolerance` times the least distance
    between initial centres; or once the squared movements sum to `settled` or less."""

    algorithm: Algorithm
    max_iter: int
    tolerance: float = 0.0
    settled: float = 0.0


@dataclass(frozen=True)
class Run:
    # The initial centres, then those after each iteration. The last are the ones that `labels` follow.
    steps: Floats
    moved: Ints
    converged: bool
    labels: Ints
    means: Floats


def run(cloud: Cloud, start: Floats, rules: Rules, pulse: Callable[[], None] = lambda: None) -> Run:
    """Iterate, then assign every point once more and take the means."""
    steps, moved, converged = [start], list[int](), False
    reach = rules.tolerance * separations(start).min() if rules.tolerance else 0.0
    with worker_pool() if len(cloud.points) > BLOCK_ROWS else nullcontext() as pool:
        nearest = Assignment(cloud, start, pool)
        iterations = rules.algorithm.steps(nearest)
        while len(moved) < rules.max_iter and not converged:
            centres, count = next(iterations)
            squares = np.square(centres - steps[-1]).sum(axis=1)
            if moved or not rules.algorithm.opens_with_means:
                converged = bool(squares.max() <= reach**2 or squares.sum() <= rules.settled)
            steps.append(centres)
            moved.append(count)
            pulse()
        if (steps[-1] != nearest.centres).any():
            nearest.move_to(steps[-1])
    return Run(np.array(steps), np.array(moved, np.intp), converged, nearest.labels, nearest.means)
