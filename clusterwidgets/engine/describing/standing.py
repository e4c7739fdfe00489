"""How each row stands towards its own cluster and the nearest other one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.describing.moments import Groups
from clusterwidgets.engine.measures.repeats import FEW_ROWS
from clusterwidgets.engine.measures.source import BLOCK_CELLS, Distances
from clusterwidgets.engine.measures.sums import group_sums, summing_blocks
from clusterwidgets.engine.runtime.threads import blocks, map_blocks
from clusterwidgets.engine.validity.silhouette import mean_distances, widths
from clusterwidgets.engine.validity.squares import common_parts, labels_of_groups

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


# For each source, the standings of the labellings that were last measured together.
_together: WeakKeyDictionary[Distances, dict[bytes, Standing]] = WeakKeyDictionary()


def _judged(
    rows: Ints, labels: Ints, numbers: Ints, sizes: Ints, sums: Floats, is_reference: Any
) -> Standing:
    """From the rows' summed distances to the clusters that have these `numbers` and `sizes`."""
    own, means = mean_distances(sums, sizes, np.searchsorted(numbers, labels[rows]), is_reference)
    if len(numbers) < 2:
        return Standing(rows, own, np.zeros_like(rows), np.full(len(rows), np.nan))
    return Standing(rows, own, numbers[means.argmin(axis=1)], widths(own, means.min(axis=1)))


def _joined(parts: Sequence[Standing], order: Rows = slice(None)) -> Standing:
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return Standing(*(np.concatenate(column)[order] for column in columns))


def _measure(distances: Distances, labels: Ints, rows: Ints, references: Ints) -> Standing:
    """`references` are sorted by cluster."""
    numbers, starts, sizes = np.unique(labels[references], return_index=True, return_counts=True)
    is_reference = np.isin(rows, references)
    # Where the rows are the references, the silhouette's compiled sums serve.
    grouped = distances.take(references) if rows is references else None

    def measure(part: slice) -> Standing:
        if grouped:
            sums = group_sums(grouped, np.arange(part.start, part.stop), starts)
        else:
            sums = np.add.reduceat(distances.block(rows[part], references), starts, axis=1)
        return _judged(rows[part], labels, numbers, sizes, sums, is_reference[part])

    parts = blocks(len(rows), max(BLOCK_CELLS // len(references), 40))
    parts = summing_blocks(grouped, len(rows), starts) if grouped else parts
    return _joined([*map_blocks(measure, parts, "Ranking members")])


def measure_together(distances: Distances, labellings: list[Ints]) -> None:
    """One pass over the distances, so that `standing` needs none for any of these labellings."""
    if not (FEW_ROWS < distances.n <= EXACT_ROWS and len(labellings) > 1):
        return
    groups = common_parts(labellings)
    order = np.argsort(groups, kind="stable")
    grouped, starts = distances.take(order), np.flatnonzero(np.diff(groups[order], prepend=-1))
    covered = []
    for labels in labellings:
        if labels.any() and (of_groups := labels_of_groups(groups, labels)) is not None:
            numbers, sizes = np.unique(labels[labels > 0], return_counts=True)
            covered.append((labels, numbers, sizes, (of_groups[:, None] == numbers).astype(float)))

    def measure(part: slice) -> list[Standing]:
        rows, sums = order[part], group_sums(grouped, np.arange(part.start, part.stop), starts)
        return [
            _judged(rows[labels[rows] > 0], labels, numbers, sizes, sums[labels[rows] > 0] @ holds, True)
            for labels, numbers, sizes, holds in covered
        ]

    found = zip(
        *map_blocks(measure, summing_blocks(grouped, len(order), starts), "Ranking members"), strict=True
    )
    _together[distances] = {
        labels.tobytes(): _joined(parts, np.argsort(order[labels[order] > 0]))
        for (labels, *_), parts in zip(covered, found, strict=True)
    }


def standing(distances: Distances, groups: Groups, count: int) -> Standing:
    """Of every row; in a large table, of those that a sample suggests are among the `count` extremes."""
    if known := _together.get(distances, {}).get(groups.labels.tobytes()):
        return known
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
