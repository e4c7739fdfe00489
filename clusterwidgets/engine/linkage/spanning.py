"""The minimum spanning tree of any distances, in linear memory. Genie and HDBSCAN start here."""

from dataclasses import dataclass

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints, stable_order
from clusterwidgets.engine.linkage.agglomerate import searchable
from clusterwidgets.engine.linkage.arrange import linkage_along
from clusterwidgets.engine.linkage.condensed import require_finite
from clusterwidgets.engine.linkage.duplicates import joining_first
from clusterwidgets.engine.measures.source import KEPT_ITEMS, Distances, MatrixDistances, PointDistances
from clusterwidgets.engine.measures.sphere import arcs_over, chords_of, chords_under
from clusterwidgets.engine.runtime.progress import task

# Up to this many rows, the search is not worth loading.
FEW = 400
# Standardising leaves equal distances a rounding error apart, and which way depends on the rows' order.
TIE = 1e-9


@dataclass(frozen=True)
class SpanningTree:
    """The two rows and the length of each edge, from the shortest."""

    pairs: Ints
    lengths: Floats

    def levelled(self) -> "SpanningTree":
        """With the lengths that differ only by rounding made equal."""
        is_last = np.append(np.diff(self.lengths) > TIE * self.lengths[1:], True)
        return SpanningTree(self.pairs, self.lengths[is_last][np.cumsum(is_last) - is_last])

    def single_linkage(self) -> Floats:
        return linkage_along(self.pairs, self.lengths)


def for_search(distances: Distances) -> PointDistances | None:
    """The same distances, or the chords under them, if a tree of boxes will find neighbours sooner."""
    plain = chords_of(distances) or distances
    if not isinstance(plain, PointDistances) or plain.n <= min(
        max(8 * plain.points.shape[1], FEW), KEPT_ITEMS
    ):
        return None
    return plain.as_points()


def spanning_tree(distances: Distances, cores: Floats | None = None) -> SpanningTree:
    """With `cores`, under mutual reachability: no edge is shorter than the core distance of either row."""
    cores = np.zeros(distances.n) if cores is None else cores
    if plain := for_search(distances):
        from clusterwidgets.engine.linkage.boruvka import point_edges

        by_chords = chords_of(distances) is not None
        edges = point_edges(*searchable(plain), chords_under(cores) if by_chords else cores)
        if by_chords:
            arcs_over(edges[:, 2])
    elif repeats := joining_first(distances, reducible=True):
        edges = _grown(repeats.distances, cores[repeats.firsts])
        edges[:, :2] = repeats.firsts[edges[:, :2].astype(np.intp)]
        copies = np.delete(np.arange(distances.n), repeats.firsts)
        sets = repeats.places[copies]
        edges = np.r_[
            np.c_[repeats.firsts[sets], copies, np.maximum(repeats.inside[sets], cores[copies])], edges
        ]
    else:
        edges = _grown(distances, cores)
    order = stable_order(edges[:, 2])
    edges = edges.take(order, axis=0)
    return SpanningTree(edges[:, :2].astype(np.intp), edges[:, 2].copy())


def _grown(distances: Distances, cores: Floats) -> Floats:
    """Prim's algorithm: the nearest item outside joins the tree, again and again."""
    n = distances.n
    if n <= KEPT_ITEMS and not isinstance(distances, MatrixDistances):
        distances = MatrixDistances(distances.square())
    # An item's floor is its core distance, and infinite once it is in the tree.
    items, floors, reach, source = np.arange(n), cores.copy(), np.full(n, np.inf), np.zeros(n, np.intp)
    edges, latest, among = np.empty((n - 1, 3)), 0, distances
    with task("Clustering", n * (n - 1) / 2) as advance:
        for step in range(n - 1):
            row = among.block(slice(latest, latest + 1), slice(None))[0]
            require_finite(float(row.max()) ** (0.5 if distances.squared else 1), n)
            floors[latest] = reach[latest] = np.inf
            np.maximum(np.maximum(row, floors, out=row), cores[items[latest]], out=row)
            source[row < reach] = items[latest]
            np.minimum(reach, row, out=reach)
            if n > KEPT_ITEMS and n - step < 0.8 * len(items):
                outside = floors < np.inf
                items, source = items[outside], source[outside]
                floors, reach = floors[outside], reach[outside]
                among = distances.take(items)
            latest = int(reach.argmin())
            edges[step] = source[latest], items[latest], reach[latest]
            if step % 16 == 0:
                advance(16 * (n - step))
    return edges
