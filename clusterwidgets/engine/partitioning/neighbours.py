"""Who lies near whom: by a k-d tree where the measure allows one, and otherwise from the distances."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.linkage.agglomerate import searchable
from clusterwidgets.engine.linkage.spanning import SpanningTree, for_search, spanning_tree
from clusterwidgets.engine.measures.repeats import Repeats, many_repeats
from clusterwidgets.engine.measures.source import BLOCK_CELLS, KEPT_ITEMS, Distances, PointDistances
from clusterwidgets.engine.measures.sphere import arcs_over, chord_under, chords_of
from clusterwidgets.engine.runtime.threads import blocks, map_blocks, stack_blocks

POWERS = {"euclidean": 2, "manhattan": 1}
# A k-d tree pays beyond this many items, and up to this many variables.
TREE_ITEMS = 1000
TREE_VARIABLES = 30
QUERIES_PER_BLOCK = 256
# The engine's own search is quicker, but holds this many neighbours of every item at once.
MOST_SEARCHED = 128


def _kth_among_sets(repeats: Repeats, k: int) -> Floats:
    def of_block(rows: slice) -> Floats:
        block = repeats.distances.block(rows, slice(None))
        nearest = block.argpartition(min(k, block.shape[1]) - 1)[:, :k]
        nearest = np.take_along_axis(nearest, np.take_along_axis(block, nearest, 1).argsort(), 1)
        each, ranks = np.arange(len(block)), (repeats.counts[nearest].cumsum(axis=1) < k).sum(axis=1)
        return block[each, nearest[each, ranks]]

    return stack_blocks(of_block, repeats.distances.row_blocks(), "Neighbours")


class Neighbours:
    def __init__(self, distances: Distances) -> None:
        self.distances, self.n = distances, distances.n
        # The points and the name of their measure, where a k-d tree is used.
        self.points: Floats | None = None
        self.form = "precomputed"
        plain = chords_of(distances) or distances
        if isinstance(plain, PointDistances) and plain.metric.form in POWERS:
            narrow = plain.points.shape[1] <= TREE_VARIABLES
            if self.n > (TREE_ITEMS if narrow else KEPT_ITEMS):
                self.points, self.form = plain.points, str(plain.metric.form)
        self._by_chords = self.points is not None and plain is not distances
        self._kth: dict[int, Floats] = {}
        self._trees: dict[int, SpanningTree] = {}

    @cached_property
    def _kept(self) -> Floats:
        return self.distances.square()

    def matrix(self) -> Floats:
        """All the distances, not to be written to. They are kept unless they are very many."""
        return self._kept if self.n <= KEPT_ITEMS else self.distances.square()

    def table(self) -> Floats:
        """What scikit-learn takes, with `form` as its metric."""
        return self.matrix() if self.points is None else self.points

    def in_table(self, distance: float) -> float:
        """That distance as `table` has it: for places, the chord."""
        return chord_under(distance) if self._by_chords else distance

    def from_table(self, found: Floats) -> Floats:
        return np.where(np.isinf(found), found, arcs_over(found.copy())) if self._by_chords else found

    def _query(self, among: Any, rows: Any, rank: int) -> tuple[Floats, Ints]:
        assert self.points is not None
        tree, asking = KDTree(self.points[among]), self.points[rows]
        parts = blocks(len(asking), QUERIES_PER_BLOCK)
        found = map_blocks(
            lambda part: tree.query(asking[part], [rank], p=POWERS[self.form]), parts, "Neighbours"
        )
        gaps, places = (np.concatenate(each)[:, 0] for each in zip(*found, strict=True))
        return self.from_table(gaps), places

    def kth(self, k: int) -> Floats:
        """Each item's distance to its k-th nearest, counting itself."""
        if k not in self._kth:
            self._kth[k] = self._find_kth(k)
        return self._kth[k]

    def _find_kth(self, k: int) -> Floats:
        if k <= MOST_SEARCHED and (plain := for_search(self.distances)):
            from clusterwidgets.engine.linkage.boruvka import kth_distances

            found = kth_distances(*searchable(plain), k)
            return arcs_over(found) if chords_of(self.distances) else found
        if self.points is not None:
            return self._query(slice(None), slice(None), k)[0]
        if (repeats := many_repeats(self.distances)) and not repeats.inside.any():
            return _kth_among_sets(repeats, k)[repeats.places]

        def of_block(rows: slice) -> Floats:
            return np.partition(self.distances.block(rows, slice(None)), k - 1)[:, k - 1].copy()

        return stack_blocks(of_block, self.distances.row_blocks(), "Neighbours")

    def links(self, k: int) -> SpanningTree:
        """Under mutual reachability: two items are no closer than either is to its k-th nearest."""
        if k not in self._trees:
            self._trees[k] = spanning_tree(self.distances, self.kth(k))
        return self._trees[k]

    def spanning_tree(self, k: int) -> SpanningTree:
        return self.links(k).levelled()

    def nearest(self, rows: Ints, among: Ints) -> tuple[Floats, Ints]:
        """For each of `rows`, how far the nearest of `among` is, and which."""
        if not len(rows):
            return np.empty(0), rows

        def of_block(part: slice) -> tuple[Floats, Ints]:
            block = self.distances.block(rows[part], among)
            return block.min(axis=1), block.argmin(axis=1)

        if self.points is not None:
            gaps, places = self._query(among, rows, 1)
        else:
            found = map_blocks(of_block, blocks(len(rows), BLOCK_CELLS // len(among)), "Neighbours")
            gaps, places = map(np.concatenate, zip(*found, strict=True))
        return gaps, among[places]
