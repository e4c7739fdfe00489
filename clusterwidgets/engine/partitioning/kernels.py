"""The inner loops of k-means. Labels count from 0, and a tie goes to the lowest cluster."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.compiler import inlined, kernel
from clusterwidgets.engine.partitioning.uncompiled import LANES, MARGIN


@inlined
def _square(points: Floats, row: int, centres: Floats, cluster: int) -> float:
    """The squared distance, over the row's filled cells."""
    total = 0.0
    for j in range(points.shape[1]):
        gap = points[row, j] - centres[cluster, j]
        total += gap * gap if gap == gap else 0.0
    return total


@inlined
def _nearest(points: Floats, row: int, centres: Floats) -> int:
    nearest, least = 0, np.inf
    for cluster in range(len(centres)):
        square = _square(points, row, centres, cluster)
        if square < least:
            nearest, least = cluster, square
    return nearest


@inlined
def _lane_squares(tile: Floats, centre: Floats, gaps: bool, squares: Floats) -> None:
    for lane in range(LANES):
        squares[lane] = 0.0
    # Four variables at a time spare three trips to memory.
    grouped = 0 if gaps else len(tile) // 4 * 4
    for j in range(0, grouped, 4):
        a, b, c, d = tile[j], tile[j + 1], tile[j + 2], tile[j + 3]
        w, x, y, z = centre[j], centre[j + 1], centre[j + 2], centre[j + 3]
        for lane in range(LANES):
            total = squares[lane] + (a[lane] - w) ** 2 + (b[lane] - x) ** 2
            squares[lane] = total + (c[lane] - y) ** 2 + (d[lane] - z) ** 2
    for j in range(grouped, len(tile)):
        cells, middle = tile[j], centre[j]
        for lane in range(LANES):
            gap = cells[lane] - middle
            squares[lane] += gap * gap if gap == gap else 0.0


@inlined
def _two_nearest(tile: Floats, centres: Floats, gaps: bool, found: Floats) -> None:
    """Fills `found` with each lane's least square, its second least, and the nearest centre."""
    leasts, seconds, nearest, squares = found[0], found[1], found[2], found[3]
    for lane in range(LANES):
        leasts[lane], seconds[lane], nearest[lane] = np.inf, np.inf, 0.0
    for cluster in range(len(centres)):
        _lane_squares(tile, centres[cluster], gaps, squares)
        for lane in range(LANES):
            square, least, second = squares[lane], leasts[lane], seconds[lane]
            loser = least if square < least else square
            seconds[lane] = loser if loser < second else second
            nearest[lane] = float(cluster) if square < least else nearest[lane]
            leasts[lane] = square if square < least else least


@inlined
def _count_in(totals: Floats, point: Floats, weight: float, rows: float, gaps: bool) -> None:
    """Without gaps all variables have the same weight and count, so only the first keeps them."""
    if not gaps:
        totals[1, 0] += weight
        totals[2, 0] += rows
    for j in range(len(point)):
        if not gaps or point[j] == point[j]:
            totals[0, j] += weight * point[j]
            if gaps:
                totals[1, j] += weight
                totals[2, j] += rows


@kernel
def reassign(
    points: Floats,
    weights: Floats,
    gaps: bool,
    centres: Floats,
    drift: Floats,
    labels: Ints,
    bounds: Floats,
    totals: Floats,
    waiting: Ints,
    tile: Floats,
    found: Floats,
) -> int:
    """Give each row its nearest centre, and return how many moved. Label -1 is no cluster yet.

    Hamerly's `bounds`, above the distance to the row's centre and below that to any other, let most rows be
    skipped. For each cluster, `drift` holds how far its centre has just moved, the farthest that any other
    has, and a radius within which no other centre can be nearer. `totals` gains the change in each
    cluster's sums, weights and counts, by variable.
    """
    n, width = points.shape
    moved = row = 0
    while row < n:
        filled = 0
        while row < n and filled < LANES:
            own = labels[row]
            doubtful = own < 0
            if own >= 0:
                upper, lower = bounds[row, 0] + drift[own, 0], bounds[row, 1] - drift[own, 1]
                bounds[row, 0], bounds[row, 1] = upper, lower
                doubtful = upper * MARGIN >= max(lower, drift[own, 2])
            waiting[filled] = row
            filled += doubtful
            row += 1
        for lane in range(filled):
            point = points[waiting[lane]]
            for j in range(width):
                tile[j, lane] = point[j]
        _two_nearest(tile, centres, gaps, found)
        for lane in range(filled):
            i, new = waiting[lane], int(found[2, lane])
            old, weight = labels[i], weights[i]
            bounds[i, 0], bounds[i, 1] = np.sqrt(found[0, lane]), np.sqrt(found[1, lane])
            if new == old:
                continue
            labels[i] = new
            moved += 1
            _count_in(totals[new], points[i], weight, 1.0, gaps)
            if old >= 0:
                _count_in(totals[old], points[i], -weight, -1.0, gaps)
    return moved


@kernel
def own_squares(points: Floats, centres: Floats, labels: Ints, squares: Floats) -> None:
    for row in range(len(points)):
        squares[row] = _square(points, row, centres, labels[row])


@inlined
def _transfer(
    points: Floats, weight: float, row: int, new: int, centres: Floats, masses: Floats, labels: Ints
) -> None:
    old = labels[row]
    masses[old] -= weight
    masses[new] += weight
    for j in range(points.shape[1]):
        centres[old, j] -= weight * (points[row, j] - centres[old, j]) / masses[old]
        centres[new, j] += weight * (points[row, j] - centres[new, j]) / masses[new]
    labels[row] = new


@kernel
def macqueen_pass(points: Floats, weights: Floats, centres: Floats, masses: Floats, labels: Ints) -> int:
    """Each row in turn joins its nearest centre, and both centres follow at once."""
    moved = 0
    for row in range(len(points)):
        new = _nearest(points, row, centres)
        if new != labels[row] and masses[labels[row]] > weights[row] * MARGIN:
            _transfer(points, weights[row], row, new, centres, masses, labels)
            moved += 1
    return moved


@kernel
def hartigan_pass(
    points: Floats, weights: Floats, centres: Floats, masses: Floats, labels: Ints, rivals: Ints
) -> int:
    """Move each row wherever that lowers the sum of squares most; then, until no row gains by it, only
    between each row's cluster and its runner-up in `rivals`."""
    n = len(points)
    moved = quiet = step = 0
    # The limit stops a cycle that rounding could keep up.
    while quiet < n and step < 50 * n:
        row, thorough = step % n, step < n
        step += 1
        quiet = 0 if thorough and moved else quiet + 1
        own, weight = labels[row], weights[row]
        if masses[own] <= weight * MARGIN:
            continue
        best, least = rivals[row], np.inf
        for cluster in range(0 if thorough else best, len(centres) if thorough else best + 1):
            if cluster != own:
                cost = _square(points, row, centres, cluster) * masses[cluster] / (masses[cluster] + weight)
                if cost < least:
                    best, least = cluster, cost
        rivals[row] = best
        if least * MARGIN < _square(points, row, centres, own) * masses[own] / (masses[own] - weight):
            _transfer(points, weight, row, best, centres, masses, labels)
            rivals[row] = own
            moved += 1
            quiet = 0
    return moved


@kernel
def running_pass(points: Floats, weights: Floats, centres: Floats, masses: Floats, labels: Ints) -> int:
    """Each row pulls its nearest centre towards it. `masses` are by cluster and variable."""
    moved = 0
    for row in range(len(points)):
        new = _nearest(points, row, centres)
        moved += new != labels[row]
        labels[row] = new
        for j in range(points.shape[1]):
            gap = points[row, j] - centres[new, j]
            if gap == gap:
                masses[new, j] += weights[row]
                centres[new, j] += weights[row] * gap / masses[new, j]
    return moved
