"""Which cuts depend on how ties are broken, found by breaking them in other ways.

Shuffling the rows is not enough, because standardising leaves ties a rounding error apart. So
distances are also nudged, by more than rounding and far less than any real difference. Nudges come
in opposite pairs, so that a tie between two merges is sure to go both ways.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.hierarchy import Hierarchy, are_tied
from clusterwidgets.engine.linkage import Method
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.measures.cells import MixedDistances
from clusterwidgets.engine.measures.metric import Metric, unchanged
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import Distances, MatrixDistances, PointDistances

Flags = NDArray[np.bool_]

NUDGE = 1e-10
# Trees are built again up to this many rows: always if that is cheap, else if two merges are level.
TRIED_ROWS = 3000
CHEAP_ROWS = 1000
CHEAP_DIFFERENCES = 200_000_000
# Once ties have shown, more trees are built, up to this many or this many rows in all.
MOST_TRIALS = 16
TRIAL_ROWS = 4000


class NudgedDistances(Distances):
    """Each distance is multiplied by a factor for each of its two items."""

    def __init__(self, source: Distances, factors: Floats, squared: bool) -> None:
        self.source, self.factors, self.squared = source, factors, squared
        self.n = source.n

    def block(self, rows: Rows, columns: Rows) -> Floats:
        block = self.source.block(rows, columns)
        block *= np.outer(self.factors[rows], self.factors[columns])
        return block

    def take(self, rows: Ints) -> "NudgedDistances":
        return NudgedDistances(self.source.take(rows), self.factors[rows], self.squared)


def other_trees(method: Method, job: Job, seed: int = 0) -> Iterator[Hierarchy]:
    """Trees of the same data, without end, each with its ties broken in another way."""
    n, random = job.distances.n, np.random.default_rng(seed)
    width = 0 if job.points is None else job.points.shape[1]
    source, squared = job.distances, job.distances.squared
    plain = source.as_points() is not None
    if n <= TRIED_ROWS and method.needs != "binary" and not isinstance(source, MatrixDistances):
        source, plain = MatrixDistances(source.square()), False
    # Nudged, these would need the matrix that they otherwise do without.
    only_shuffled = not plain and (isinstance(source, MixedDistances) or many_repeats(source))

    while True:
        rows, columns, nudges = random.permutation(n), random.permutation(width), random.uniform(-1, 1, n)
        for way in (1, -1):
            order, factors = rows[::way], 1 + way * NUDGE * nudges
            nudged = _nudged_points(source, factors) if plain else NudgedDistances(source, factors, squared)
            points = None if job.points is None else job.points[np.ix_(order, columns[::way])]
            weights = None if job.weights is None else job.weights[order]
            other = replace(
                job,
                distances=(source if only_shuffled else nudged).take(order),
                points=points,
                weights=weights,
            )
            linkage = method.build(other).linkage
            children = linkage[:, :2]
            children[children < n] = order[children[children < n].astype(np.intp)]
            yield Hierarchy(linkage)


def _nudged_points(source: Distances, factors: Floats) -> Distances:
    """Moving the points, not their distances, keeps a large table on its fast path."""
    plain = source.as_points()
    assert plain
    metric = (
        plain.metric
        if plain is source
        else Metric(plain.metric.kernel, squared=source.squared, coordinates=unchanged)
    )
    return PointDistances((plain.points - np.median(plain.points, axis=0)) * factors[:, None], metric)


def tied_cuts(method: Method, merges: Merges, job: Job | None) -> tuple[Flags, Flags]:
    """At index k-1: whether the cut at k splits level merges, and whether other ties can change it.

    With no `job`, or beyond `TRIED_ROWS`, nothing is built again, and every cut above many ties counts.
    """
    tree = Hierarchy(merges.linkage)
    n, costs = tree.n, tree.heights if merges.costs is None else merges.costs
    level = are_tied(costs[:-1], costs[1:])
    if method.divisive and not method.connected:
        # A cluster may keep its parent's height, but cannot split before it.
        level &= (tree.parents[n:-1] != np.arange(n + 1, 2 * n - 1)) | (costs[1:] == 0)
    splits_level, changed = _by_cut(level), np.zeros(n, bool)

    if method.connected:
        return splits_level, changed
    if job is None or n > TRIED_ROWS:
        # Among very many heights, a few agree by chance.
        many = 1 if n <= TRIED_ROWS else 5 + n // 10_000
        return splits_level, _by_cut(np.cumsum(level & (costs[1:] > 0)) >= many)
    width = job.distances.points.shape[1] if isinstance(job.distances, PointDistances) else 1
    if (n <= CHEAP_ROWS and n * n * width <= CHEAP_DIFFERENCES) or level.any():
        own = _fingerprints(tree)
        trials = islice(other_trees(method, job), int(np.clip(TRIAL_ROWS // n, 2, MOST_TRIALS)))
        for done, other in enumerate(trials, start=1):
            changed |= _fingerprints(other) != own
            if done == 2 and not changed.any():
                break
    return splits_level, changed


def _by_cut(between_merges: Flags) -> Flags:
    return np.concatenate([[False], between_merges[::-1], [False]])


def _fingerprints(tree: Hierarchy) -> NDArray[np.uint64]:
    """A hash of the cut at each k, the same for any tree that has those clusters. Sums wrap around."""
    keys = np.random.default_rng(0).integers(2**64, size=tree.n, dtype=np.uint64)
    nodes = tree.sums_under(keys)
    nodes *= nodes >> np.uint64(29)
    splits = nodes[tree.left] + nodes[tree.right] - nodes[tree.n :]
    return np.concatenate([nodes[-1:], splits[::-1]]).cumsum()
