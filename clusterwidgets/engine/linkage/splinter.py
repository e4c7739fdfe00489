"""DIANA and its kin: the cluster with the largest diameter splits next, at that height."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import TIE_TOLERANCE
from clusterwidgets.engine.linkage.arrange import from_banner
from clusterwidgets.engine.linkage.divide import Mask, Pulse, Split, divide
from clusterwidgets.engine.linkage.duplicates import joining_first, with_copies
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.measures.source import BLOCK_CELLS
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.threads import blocks

MOVES_PER_PULSE = 64

# Of points and their counts.
Middle = Callable[[Floats, Floats], Floats]


class Cluster(NamedTuple):
    rows: Ints
    matrix: Floats
    # How many equal rows each one stands for. They change sides together.
    counts: Floats


def diana(job: Job) -> Merges:
    as_r = job.convention == "r"
    merges = _by_diameter(job, lambda cluster, pulse: _by_mean_distance(cluster, pulse, as_r))
    return Merges(from_banner(merges.linkage)) if as_r else merges


def divisive_complete(job: Job) -> Merges:
    return _by_diameter(job, lambda cluster, pulse: _around_farthest_pair(cluster.matrix, pulse))


def divisive_centroid(job: Job) -> Merges:
    return _by_centres(job, lambda points, counts: np.average(points, 0, counts), _means_of_others)


def divisive_median(job: Job) -> Merges:
    return _by_centres(job, _median, _medians_of_others)


def _by_diameter(job: Job, choose_side: Callable[[Cluster, Pulse], Mask]) -> Merges:
    repeats = None if job.convention else joining_first(job.distances)
    distances = repeats.distances if repeats else job.distances
    n = distances.n
    counts = repeats.counts if repeats else np.ones(n)
    if n == 1:
        return Merges(with_copies(np.empty((0, 4)), repeats))
    require_memory(
        24 * n * n,
        f"Dividing {n:,} rows by this method",
        "Use Ward's method, divisive or not, which needs no matrix; or a sample of the rows.",
    )

    def split(rows: Ints, parent: Cluster | None, pulse: Pulse) -> Split[Cluster | None] | None:
        matrix = distances.square() if parent is None else _part_of(parent, rows)
        cluster, diameter = Cluster(rows, matrix, counts[rows]), float(matrix.max())
        if diameter <= 0:
            return None
        side = choose_side(cluster, pulse) if len(rows) > 2 else np.array([True, False])
        return Split(side, diameter, cluster)

    return Merges(with_copies(divide(n, split, None).linkage, repeats))


def _part_of(parent: Cluster, rows: Ints) -> Floats:
    places = parent.rows.searchsorted(rows)
    matrix = np.empty((len(rows), len(rows)))
    for part in blocks(len(rows), BLOCK_CELLS // (8 * len(parent.rows))):
        parent.matrix.take(places[part], axis=0).take(places, axis=1, out=matrix[part], mode="clip")
    return matrix


def _first_largest(values: Floats, slack: float) -> int:
    """Rounding must not choose between values that are equal on paper."""
    return int((values >= values[values.argmax()] - slack).argmax())


def _by_mean_distance(cluster: Cluster, pulse: Pulse, as_r: bool) -> Mask:
    _, matrix, counts = cluster
    size, left = len(matrix), 0.0
    total, has_copies = counts.sum(), counts.max() > 1
    to_rest = np.einsum("ij,j->i", matrix, counts) if has_copies else matrix.sum(axis=1)
    to_splinter, side = np.zeros(size), np.zeros(size, bool)
    slack = TIE_TOLERANCE * to_rest.max() / total
    for moved in range(size - 1):
        gains = to_rest / (total - left - 1) - to_splinter / max(left, 1)
        mover = _first_largest(gains, slack)
        joins = gains[mover] > slack
        if as_r and (len(close := np.flatnonzero(gains >= gains[mover] - slack)) > 1 or not joins):
            rounded = _gains_summed_in_order(matrix[close], side)
            mover, joins = int(close[rounded.argmax()]), rounded.max() > 0
        if not joins:
            break
        side[mover] = True
        taken = counts[mover] * matrix[mover] if has_copies else matrix[mover]
        to_splinter += taken
        to_rest -= taken
        left += counts[mover]
        to_rest[mover] = -np.inf
        if moved % MOVES_PER_PULSE == 0:
            pulse()
    return side


def _gains_summed_in_order(distances: Floats, side: Mask) -> Floats:
    """In R, rounding settles a tie. Adding up from the first row to the last rounds in the same way."""
    if not side.any():
        return distances.cumsum(axis=1)[:, -1]
    to_rest, to_splinter = (distances[:, group].cumsum(axis=1)[:, -1] for group in (~side, side))
    return to_rest / ((~side).sum() - 1) - to_splinter / side.sum()


def _around_farthest_pair(matrix: Floats, pulse: Pulse) -> Mask:
    size = len(matrix)
    seeds = list(divmod(int(matrix.argmax()), size))
    farthest, side = matrix[seeds], np.arange(size) == seeds[1]
    farthest[:, seeds] = np.inf
    for placed in range(2, size):
        group, row = divmod(int(farthest.argmin()), size)
        side[row] = group
        np.maximum(farthest[group], matrix[row], out=farthest[group])
        farthest[:, row] = np.inf
        if placed % MOVES_PER_PULSE == 0:
            pulse()
    return side


def _by_centres(job: Job, centre: Middle, of_others: Middle) -> Merges:
    assert job.points is not None
    repeats = None if job.convention else joining_first(job.distances)
    all_points = job.points[repeats.firsts] if repeats else job.points

    def choose_side(cluster: Cluster, pulse: Pulse) -> Mask:
        points = all_points[cluster.rows] - all_points[cluster.rows[0]]
        slack = TIE_TOLERANCE * np.abs(points).max()
        side, counts = np.zeros(len(points), bool), cluster.counts
        for moved in range(len(points) - 1):
            rest = points[~side]
            gains = _lengths(rest - of_others(rest, counts[~side]))
            if moved:
                gains -= _lengths(rest - centre(points[side], counts[side]))
            mover = _first_largest(gains, slack)
            if moved and gains[mover] <= slack:
                break
            side[np.flatnonzero(~side)[mover]] = True
            pulse()
        return side

    return _by_diameter(job, choose_side)


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def _means_of_others(points: Floats, counts: Floats) -> Floats:
    return ((points * counts[:, None]).sum(axis=0) - points) / (counts.sum() - 1)


def _at_ranks(points: Floats, counts: Floats, ranks: list[float]) -> Floats:
    """Each variable's values at these places in its order."""
    if counts.max() == 1:
        return np.sort(points, axis=0)[np.array(ranks, np.intp)]
    order = np.argsort(points, axis=0)
    places = (counts[order].cumsum(axis=0) <= np.reshape(ranks, (-1, 1, 1))).sum(axis=1)
    return np.take_along_axis(points, np.take_along_axis(order, places, 0), 0)


def _median(points: Floats, counts: Floats) -> Floats:
    return _at_ranks(points, counts, [(counts.sum() - 1) // 2, counts.sum() // 2]).mean(axis=0)


def _medians_of_others(points: Floats, counts: Floats) -> Floats:
    """Without a row, each middle rank holds its own value, or the next if the row lay at or below it."""
    low, high = (counts.sum() - 2) // 2, (counts.sum() - 1) // 2
    values = _at_ranks(points, counts, [low, low + 1, high, high + 1])
    lower, upper = (np.where(points <= own, following, own) for own, following in (values[:2], values[2:]))
    return (lower + upper) / 2
