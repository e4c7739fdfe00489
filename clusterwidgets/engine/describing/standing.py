"""How each row stands towards its own cluster and the nearest other one."""

from dataclasses import dataclass

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.describing.moments import Groups
from clusterwidgets.engine.measures.source import BLOCK_CELLS, Distances
from clusterwidgets.engine.runtime.threads import blocks, run_blocks
from clusterwidgets.engine.validity.silhouette import group_sums, mean_distances, summing_blocks, widths

EXACT_ROWS = 100_000
# Past that, every row is screened against about this many, and about this many are then measured in full.
SCREENING_ROWS = 1_000
SHORTLISTED_ROWS = 600


@dataclass(frozen=True)
class Standing:
    rows: Ints
    # The mean distance to the other rows of its cluster; NaN for a singleton.
    own: Floats
    neighbours: Ints
    silhouettes: Floats

    def extremes(self, groups: Groups, count: int) -> list[tuple[Ints, Ints]]:
        """For each cluster, the places in `rows` of its most typical and most doubtful members."""
        found = []
        for places in Groups(groups.labels[self.rows], groups.k).rows():
            scored = places[~np.isnan(self.silhouettes[places])]
            typical = places[np.argsort(self.own[places], kind="stable")[:count]]
            found.append((typical, scored[np.argsort(self.silhouettes[scored], kind="stable")[:count]]))
        return found


def _measure(distances: Distances, labels: Ints, rows: Ints, references: Ints) -> Standing:
    """`references` are sorted by cluster."""
    numbers, starts, sizes = np.unique(labels[references], return_index=True, return_counts=True)
    is_reference = np.isin(rows, references)
    own, nearest = np.empty((2, len(rows)))
    neighbours = np.empty(len(rows), np.intp)

    # Where the rows are the references, the silhouette's compiled sums serve.
    grouped = distances.take(references) if rows is references else None

    def measure(part: slice) -> None:
        if grouped:
            sums = group_sums(grouped, np.arange(part.start, min(part.stop, len(rows))), starts)
        else:
            sums = np.add.reduceat(distances.block(rows[part], references), starts, axis=1)
        cluster = np.searchsorted(numbers, labels[rows[part]])
        own[part], means = mean_distances(sums, sizes, cluster, is_reference[part])
        nearest[part], neighbours[part] = means.min(axis=1), numbers[means.argmin(axis=1)]

    parts = blocks(len(rows), max(BLOCK_CELLS // len(references), 40))
    run_blocks(measure, summing_blocks(grouped, len(rows)) if grouped else parts, "Ranking members")
    if len(numbers) < 2:
        return Standing(rows, own, np.zeros_like(rows), np.full(len(rows), np.nan))
    return Standing(rows, own, neighbours, widths(own, nearest))


def standing(distances: Distances, groups: Groups, count: int) -> Standing:
    """Of every row; in a large table, of those that a sample suggests are among the `count` extremes."""
    clusters, labels = groups.rows(), groups.labels
    everyone = np.concatenate(clusters)
    rows = everyone
    shortlisted = max(SHORTLISTED_ROWS // (2 * groups.k), 3 * count)
    if len(everyone) > max(EXACT_ROWS, 4 * shortlisted * groups.k):
        random, each = np.random.default_rng(0), max(SCREENING_ROWS // groups.k, 20)
        sample = np.concatenate([random.permutation(members)[:each] for members in clusters])
        ends = _measure(distances, labels, everyone, sample).extremes(groups, shortlisted)
        rows = np.unique(everyone[np.concatenate([places for pair in ends for places in pair])])
    return _measure(distances, labels, rows, everyone)
