"""Equal rows, which need measuring only once, and would tie with each other in every search."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints, Rows, sampled_rows
from clusterwidgets.engine.measures.source import AsSquares, Distances, PointDistances
from clusterwidgets.engine.runtime.threads import blocks

# Up to this many rows, or with more than this share distinct, every row is measured.
FEW_ROWS = 4_000
MOSTLY_DISTINCT = 0.9
# Cells hashed at a time, so that no copy of a large table is made.
HASHED_CELLS = 50_000


def first_equal_rows(points: Floats) -> Ints:
    """For each row, the first that equals it. A clash of hashes at worst leaves a duplicate unnoticed."""

    def bits(rows: Rows) -> np.ndarray:
        # Adding zero turns -0.0 into 0.0. By their bits, gaps are equal too.
        raw = (points[rows] + 0.0).view(np.uint64)
        return raw ^ (raw >> np.uint64(32))

    multipliers = 2 * np.random.default_rng(0).integers(2**63, size=points.shape[1], dtype=np.uint64) + 1
    step = HASHED_CELLS // max(points.shape[1], 1)
    hashes = np.concatenate([bits(rows) @ multipliers for rows in blocks(len(points), step)])
    first = np.arange(len(points))
    if np.diff(np.sort(hashes)).all():
        return first
    order = np.argsort(hashes)
    hashes = hashes[order]
    suspects = np.flatnonzero(hashes[1:] == hashes[:-1])
    is_new = np.ones(len(points), bool)
    for some in map(suspects.__getitem__, blocks(len(suspects), step)):
        is_new[some + 1] = (bits(order[some]) != bits(order[some + 1])).any(axis=1)
    first[order] = np.minimum.reduceat(order, np.flatnonzero(is_new))[np.cumsum(is_new) - 1]
    return first


@dataclass(frozen=True)
class Repeats:
    """Sets of equal rows, in the order of their first rows."""

    firsts: Ints
    counts: Floats
    # Each row's set.
    places: Ints
    # Between the sets, and between two rows of one: not 0 under a measure such as Russell-Rao.
    distances: Distances
    inside: Floats


def repeats_by(distances: Distances, keys: Ints) -> Repeats:
    """Rows with the same key must be equal."""
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    firsts, places = np.unique(firsts[places], return_inverse=True)
    lasts, inside = firsts.copy(), np.zeros(len(firsts))
    lasts[places] = np.arange(len(places))
    source = points_under(distances)
    if source and source.metric.irregular:
        several = np.flatnonzero(lasts > firsts)
        for part in blocks(len(several), 1 if source.metric.costly else 32):
            inside[several[part]] = distances.block(firsts[several[part]], lasts[several[part]]).diagonal()
    return Repeats(firsts, np.bincount(places).astype(float), places, distances.take(firsts), inside)


_found: WeakKeyDictionary[Distances, dict[bytes, Repeats | None]] = WeakKeyDictionary()


def many_repeats(distances: Distances, starts: Ints | None = None) -> Repeats | None:
    """The repeats, if they save work. With `starts`, those within each run of rows that begins at one."""
    source = points_under(distances)
    if not source or source.n <= FEW_ROWS:
        return None
    key = b"" if starts is None else starts.tobytes()
    if key not in (known := _found.get(distances, {})):
        known = _found[distances] = {key: _worthwhile(distances, source.points, starts)}
    return known[key]


def _worthwhile(distances: Distances, points: Floats, starts: Ints | None) -> Repeats | None:
    n = len(points)
    # Were a tenth of the rows copies, a sample of this size would hold about ten pairs.
    some = points[sampled_rows(n, int(10 * n**0.5))]
    if np.array_equal(first_equal_rows(some), np.arange(len(some))):
        return None
    keys = first_equal_rows(points)
    if starts is not None:
        keys += n * np.searchsorted(starts, np.arange(n), "right")
    return repeats_by(distances, keys) if len(np.unique(keys)) <= MOSTLY_DISTINCT * n else None


def points_under(distances: Distances) -> PointDistances | None:
    source = distances.source if isinstance(distances, AsSquares) else distances
    return source if isinstance(source, PointDistances) else None
