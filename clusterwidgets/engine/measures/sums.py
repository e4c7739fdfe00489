"""Distances summed over runs of items, by the quickest way that the measure allows."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeGuard

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.cells import MixedDistances
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import BLOCK_CELLS, Distances, PointDistances
from clusterwidgets.engine.runtime.threads import blocks, map_blocks

# With fewer rows, NumPy finishes sooner than a compiled kernel loads.
COMPILED_FROM = 8_000
# Squared distances are summed through the centres of up to this many runs, for this many rows at a time.
MOST_CENTRES = 1_000
CENTRED_ROWS = 8_000


def group_sums(distances: Distances, rows: Ints, starts: Ints) -> Floats:
    """Summed distances from each of `rows` to each run of items that begins at one of `starts`."""

    def by_row(source: Distances, some: Ints, firsts: Ints, weights: Floats | None) -> Floats:
        return run_sums(source, some, np.arange(len(some)), np.ones(len(some)), firsts, weights, 1)

    if squares := _as_squares(distances, starts):
        return _by_centres(squares.points, rows, starts)
    if not (repeats := many_repeats(distances, starts)):
        return by_row(distances, rows, starts, None)
    sets, places = np.unique(repeats.places[rows], return_inverse=True)
    firsts, source = repeats.places[starts], repeats.distances
    parts = _blocks_for(source, len(sets))
    sums = np.concatenate([by_row(source, sets[part], firsts, repeats.counts) for part in parts])
    own = np.searchsorted(firsts, sets, "right") - 1
    sums[np.arange(len(sets)), own] += repeats.inside[sets] * (repeats.counts[sets] - 1)
    return sums[places]


def summing_blocks(distances: Distances, rows: int, starts: Ints) -> list[slice]:
    """That many rows, in pieces that suit `group_sums`."""
    if _as_squares(distances, starts):
        return blocks(rows, CENTRED_ROWS)
    repeats = many_repeats(distances, starts)
    return _blocks_for(repeats.distances if repeats else distances, rows)


def _as_squares(distances: Distances, starts: Ints) -> PointDistances | None:
    plain = distances.as_points() if distances.n > COMPILED_FROM and len(starts) <= MOST_CENTRES else None
    return plain if plain and plain.squared else None


def _by_centres(points: Floats, rows: Ints, starts: Ints) -> Floats:
    """A run's squared distances add up to its size times that to its centre, plus its own sum of squares."""
    edges, centres, squares = np.append(starts, len(points)), [], np.zeros(len(starts))
    for run, (start, end) in enumerate(pairwise(edges)):
        pieces = np.array_split(points[start:end], 1 + points[start:end].size // BLOCK_CELLS)
        # Counted from one of its points, a run of equal ones has exactly that centre.
        centres.append(
            points[start] + sum((some - points[start]).sum(axis=0) for some in pieces) / (end - start)
        )
        squares[run] = sum(cdist(some, centres[-1][None], "sqeuclidean").sum() for some in pieces)
    return cdist(points[rows], centres, "sqeuclidean") * np.diff(edges) + squares


def sums_between(
    distances: Distances, starts: Ints, weights: Floats, power: float, label: str
) -> Iterator[tuple[int, Floats]]:
    """Parts of the weighted sums of distances to a power, over the pairs within and between runs.

    Each is a run, and something to add to its sums with itself and with every later run.
    """

    def measure(rows: slice) -> tuple[int, Floats]:
        first, last = np.searchsorted(starts, [rows.start, rows.stop - 1], "right") - 1
        later, halved = np.maximum(starts[first:], rows.start), weights.copy()
        # The pairs within these rows are met twice.
        halved[rows] /= 2
        some = np.arange(rows.start, rows.stop)
        sums = run_sums(
            distances, some, np.searchsorted(later, some, "right") - 1, weights[rows], later, halved, power
        )
        sums[:, : last + 1 - first] += np.tril(sums[:, : last + 1 - first], -1).T
        return first, sums

    for first, sums in map_blocks(measure, _blocks_for(distances, distances.n), label):
        for row, values in enumerate(sums):
            yield first + row, values[row:]


def run_sums(
    distances: Distances,
    rows: Ints,
    groups: Ints,
    shares: Floats,
    starts: Ints,
    weights: Floats | None,
    power: float,
) -> Floats:
    """`rows` are in `groups` 0, 1, ... and weighted by `shares`. All items are in runs, with `weights`."""
    edges, each = np.append(starts, distances.n), np.ones(distances.n) if weights is None else weights
    if isinstance(distances, MixedDistances):
        sums = distances.sums(rows, groups, shares, edges, each, power)
        # Blocks know what to make of an undefined pair.
        if not np.isnan(sums.min()):
            return sums
    elif power == 1 and has_kernel(distances):
        from clusterwidgets.engine.kernels.tiles import FORMS, between_groups

        points, form = distances.points, FORMS[str(distances.metric.form)]
        return between_groups(points[rows], groups, shares, points, edges, each, form)
    block = distances.block(rows, slice(starts[0], None))
    if power != 1:
        block **= power
    if weights is not None:
        block *= weights[starts[0] :]
    sums = np.add.reduceat(block, starts - starts[0], axis=1) * shares[:, None]
    return (
        sums
        if groups[-1] == len(rows) - 1
        else np.add.reduceat(sums, np.flatnonzero(np.diff(groups, prepend=-1)))
    )


def _blocks_for(distances: Distances, rows: int) -> list[slice]:
    if isinstance(distances, MixedDistances):
        return blocks(rows, 64 * int(np.clip(8_000_000 // distances.points.size, 1, 8)))
    if has_kernel(distances):
        return blocks(rows, 64 * max(80_000 // distances.n, 1))
    return blocks(rows, max(BLOCK_CELLS // distances.n, 8))


def has_kernel(distances: Distances) -> TypeGuard[PointDistances]:
    return (
        isinstance(distances, PointDistances) and distances.n > COMPILED_FROM and bool(distances.metric.form)
    )
