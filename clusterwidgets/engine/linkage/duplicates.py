"""Building a tree on the distinct rows alone. Equal rows join first, which is one way to break ties."""

from itertools import accumulate

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage.condensed import later_cells
from clusterwidgets.engine.measures.repeats import Repeats, many_repeats, repeats_by
from clusterwidgets.engine.measures.source import BLOCK_CELLS, Distances
from clusterwidgets.engine.runtime.threads import blocks


def joining_first(distances: Distances, reducible: bool = False) -> Repeats | None:
    """Sets of equal rows that a linkage may join before anything else, if there are many.

    They may at distance 0. Under a reducible linkage they may whenever no other row is nearer to them.
    """
    repeats = many_repeats(distances)
    if repeats is None:
        return None
    # A measure that refuses no pair leaves NaN for the matrix to refuse.
    kept_apart = ~(repeats.inside <= 0)
    if not kept_apart.any():
        return repeats
    doubtful = np.flatnonzero(kept_apart & reducible)
    for part in blocks(len(doubtful), BLOCK_CELLS // len(kept_apart)):
        sets = doubtful[part]
        block = repeats.distances.block(sets, slice(None))
        block[np.arange(len(sets)), sets] = np.inf
        kept_apart[sets] = ~(block.min(axis=1) >= repeats.inside[sets])
    places = repeats.places
    return repeats_by(distances, np.where(kept_apart[places], -1 - np.arange(len(places)), places))


def as_ward_costs(matrix: Floats, sizes: Floats, spreads: Floats) -> None:
    """Turn a condensed matrix of mean distances between clusters into what Ward's updates would have left.

    A cluster's spread is half the mean distance between two members, each drawn from all of them.
    """
    reach = 0.5 / sizes
    for row in range(len(sizes)):
        cells = later_cells(matrix, len(sizes), row)
        cells -= spreads[row] + spreads[row + 1 :]
        cells /= reach[row] + reach[row + 1 :]
        np.maximum(cells, 0, out=cells)


def as_within_costs(matrix: Floats, sizes: Floats) -> None:
    """The mean over all pairs in a union of two sets of equal rows."""
    for row in range(len(sizes)):
        cells = later_cells(matrix, len(sizes), row)
        both = sizes[row] + sizes[row + 1 :]
        cells *= 2 * sizes[row] * sizes[row + 1 :] / (both * (both - 1))


def as_flexible_costs(matrix: Floats, sizes: Floats, beta: float) -> None:
    """Each copy that joins stretches its set's distances."""
    by_size = accumulate(
        range(int(sizes.max())), lambda stretch, _: (1 - beta) / 2 * (stretch + 1), initial=1.0
    )
    stretches = np.array([*by_size])[sizes.astype(np.intp) - 1]
    for row in range(len(sizes)):
        cells = later_cells(matrix, len(sizes), row)
        cells *= stretches[row] * stretches[row + 1 :]


def with_copies(linkage: Floats, repeats: Repeats | None) -> Floats:
    """The linkage of all rows, from that of the sets."""
    if repeats is None or len(repeats.firsts) == len(repeats.places):
        return linkage
    places, counts, firsts = repeats.places, repeats.counts.astype(np.intp), repeats.firsts
    n, sets = len(places), len(firsts)
    copies = np.delete(np.argsort(places, kind="stable"), np.cumsum(counts) - counts)
    ends, owners, steps = np.cumsum(counts - 1), places[copies], np.arange(n - sets)
    sizes = steps - (ends - counts - 1)[owners]
    chains = np.c_[np.where(sizes == 2, firsts[owners], n + steps - 1), copies, repeats.inside[owners], sizes]
    chains[:, :2].sort(axis=1)

    children, totals = linkage[:, :2].astype(np.intp), counts.tolist()
    for left, right in children.tolist():
        totals.append(totals[left] + totals[right])
    nodes = np.append(np.where(counts > 1, n + ends - 1, firsts), 2 * n - sets + np.arange(sets - 1))
    whole = np.concatenate([chains, np.c_[nodes[children], linkage[:, 2], totals[sets:]]])
    if not repeats.inside.any():
        return whole
    # Copies that lie apart take their turn among the other merges, but before any that holds them.
    below = np.append(repeats.inside, np.zeros(sets - 1))[children].max(axis=1)
    order = np.argsort(
        np.append(chains[:, 2], np.maximum.accumulate(np.maximum(linkage[:, 2], below))), kind="stable"
    )
    whole[:, :2] = np.append(np.arange(n), n + np.argsort(order))[whole[:, :2].astype(np.intp)]
    return whole[order]
