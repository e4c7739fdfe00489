"""The seven classical linkages, and the one rule that picks an algorithm for them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import linkage

from clusterwidgets.engine.arrays import Floats, Ints, stable_order
from clusterwidgets.engine.linkage.arrange import linkage_along
from clusterwidgets.engine.linkage.condensed import condensed, matrix_bytes, require_finite, require_room
from clusterwidgets.engine.linkage.duplicates import as_ward_costs, joining_first, with_copies
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.linkage.wide import WIDE, wide_condensed
from clusterwidgets.engine.measures.cells import MixedDistances
from clusterwidgets.engine.measures.repeats import first_equal_rows, points_under, repeats_by
from clusterwidgets.engine.measures.source import Distances, PointDistances
from clusterwidgets.engine.runtime.memory import require_memory

# Up to this many rows, SciPy finishes sooner than compiled kernels load.
SMALL = 4_000
# The working memory of a search. Long rows are neither copied nor sorted whole, but keep more neighbours.
BYTES_PER_ROW, BYTES_PER_CELL = 300, 40
BYTES_PER_LONG_ROW, BYTES_PER_LONG_CELL = 900, 12
# Searches leave about this share of the rows, per column, to be merged in a matrix.
MATRIX_SHARE_PER_COLUMN = 1 / 40
# Rows times rows times columns.
PRODUCTS_PER_MINUTE = 7e12

_trees_to_build: ContextVar[int] = ContextVar("trees_to_build", default=1)


@contextmanager
def building_many(trees: int) -> Iterator[None]:
    """Among that many trees, loading the compiled kernels pays on smaller tables."""
    token = _trees_to_build.set(trees)
    try:
        yield
    finally:
        _trees_to_build.reset(token)


def agglomerate(distances: Distances, method: str, approximate: bool = False) -> Floats:
    """SciPy's linkage matrix for one of SciPy's seven method names."""
    rule = Rule(method, approximate)
    return choose_algorithm(distances, rule)(distances, rule)


def choose_algorithm(distances: Distances, rule: Rule) -> Callable[[Distances, Rule], Floats]:
    if distances.n**2 * _trees_to_build.get() <= SMALL**2:
        return by_scipy
    if rule.name == "ward" and distances.n > SMALL and _gower_squares(distances):
        return by_cells
    if distances.n <= SMALL or not (plain := distances.as_points()):
        return by_matrix
    width, form = plain.points.shape[1], plain.metric.form
    # Only Euclidean distances give clusters the centres that Ward and its kin are about.
    if rule.squares and form != ("sqeuclidean" if distances.squared else "euclidean"):
        return by_matrix
    if form == "manhattan":
        return by_search
    # A search visits each pair several times, so a matrix about as small as the table is quicker.
    # In many columns, linkages by members would leave nearly every row to their matrix anyway.
    return (
        by_matrix if distances.n <= 8 * width or (rule.by_members(form) and width >= 4 * WIDE) else by_search
    )


def merges_by_centres(distances: Distances, rule: Rule) -> bool:
    """Whether each cluster's centre says all that this linkage needs, so that it can be approximate too."""
    if not (rule.name == "ward" or rule.averages) or not (plain := distances.as_points()):
        return False
    return plain.metric.form == ("sqeuclidean" if distances.squared or rule.averages else "euclidean")


def exact_minutes(distances: Distances) -> float:
    """What a search of long rows takes on two cores, where nothing can be pruned. Short rows count as 0."""
    plain = distances.as_points()
    if not plain or plain.points.shape[1] < WIDE or plain.n * plain.points.size < PRODUCTS_PER_MINUTE:
        return 0
    points, original, _ = searchable(plain)
    return len(np.unique(original)) ** 2 * points.shape[1] / PRODUCTS_PER_MINUTE


def by_scipy(distances: Distances, rule: Rule) -> Floats:
    # SciPy squares the distances itself.
    return linkage(_condensed(distances, 0.5 if rule.squares and distances.squared else 1), rule.name)


def searchable(distances: Distances) -> tuple[Floats, Ints, str]:
    """The points, each row's first equal and the form of their distance, if a search can take them."""
    plain = distances.as_points()
    assert plain
    assert plain.metric.form
    points = plain.points
    n, width = points.shape
    require_finite(float(points.max() - points.min()) * width**0.5, n)
    what = f"Clustering {n:,} rows of {width:,} variables"
    require_memory(_working_bytes(points), what, "Use fewer rows or variables.")
    return points, first_equal_rows(points), plain.metric.form


def _working_bytes(points: Floats) -> int:
    if points.shape[1] >= WIDE:
        return len(points) * BYTES_PER_LONG_ROW + points.size * BYTES_PER_LONG_CELL
    return len(points) * BYTES_PER_ROW + points.size * BYTES_PER_CELL


def by_search(distances: Distances, rule: Rule) -> Floats:
    points, original, form = searchable(distances)
    n, width = points.shape
    if rule.by_members(form):
        distinct = int(np.count_nonzero(original == np.arange(n)))
        share = min(width * MATRIX_SHARE_PER_COLUMN, 1)
        require_room(_working_bytes(points) + 2 * points.nbytes + matrix_bytes(distinct * share), n)

    # Kernels are imported last, here and below, so that a refusal does not wait for them.
    from clusterwidgets.engine.linkage.boruvka import point_edges
    from clusterwidgets.engine.linkage.points import point_merges

    if rule.name == "single":
        return _linkage_matrix(point_edges(points, original, form), rule)
    return _linkage_matrix(point_merges(points, original, form, rule), rule)


def _gower_squares(distances: Distances) -> MixedDistances | None:
    """The source, if the squares that Ward updates are Gower's distances."""
    source, power = points_under(distances), 1 if distances.squared else 0.5
    return source if isinstance(source, MixedDistances) and source.power == power else None


def by_cells(distances: Distances, rule: Rule) -> Floats:
    source = _gower_squares(distances)
    assert source
    repeats = repeats_by(source, first_equal_rows(source.points))
    assert isinstance(repeats.distances, MixedDistances)

    from clusterwidgets.engine.linkage.mixed import mixed_merges

    merges = mixed_merges(repeats.distances, repeats.counts)
    merges[:, 2] = np.sqrt(merges[:, 2])
    return with_copies(_linkage_matrix(merges, rule), repeats)


def by_matrix(distances: Distances, rule: Rule) -> Floats:
    repeats = joining_first(distances, rule.reducible)
    power = 2 if rule.squares and not distances.squared else 1
    matrix = _condensed(repeats.distances if repeats else distances, power)
    sizes = repeats.counts.copy() if repeats else np.ones(distances.n)
    if repeats and rule.name == "ward":
        as_ward_costs(matrix, sizes, repeats.inside**power * (1 - 1 / sizes) / 2)

    from clusterwidgets.engine.linkage.matrix import merge_matrix

    merges = merge_matrix(matrix, sizes, rule)
    if rule.squares:
        merges[:, 2] = np.sqrt(merges[:, 2])
    linkage = _linkage_matrix(merges, rule)
    if repeats and rule.squares:
        repeats = replace(repeats, inside=repeats.inside ** (power / 2))
    return with_copies(linkage, repeats)


def _condensed(distances: Distances, power: float) -> Floats:
    if (
        isinstance(distances, PointDistances)
        and distances.metric.form in ("euclidean", "sqeuclidean")
        and distances.points.shape[1] >= WIDE
    ):
        return wide_condensed(distances.points, 2 * power if distances.squared else power)
    return condensed(distances, power)


def _linkage_matrix(merges: Floats, rule: Rule) -> Floats:
    merges = merges.take(stable_order(merges[:, 2]), axis=0) if rule.reducible else merges
    return linkage_along(merges[:, :2], merges[:, 2])
