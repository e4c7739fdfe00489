"""Euclidean distances in a wide table, from matrix products."""

import numpy as np
from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage.condensed import empty_condensed, require_finite, row_offsets, write_block
from clusterwidgets.engine.runtime.process import one_blas_thread
from clusterwidgets.engine.runtime.threads import blocks, map_blocks

# From this many columns, products measure Euclidean distances sooner than differences do.
WIDE = 64
TILE_ROWS = 512
TILE_COLUMNS = 1_024
BAND = 5_120
# |x|² + |y|² - 2xy is kept only where it is at least this share of |x|² + |y|², and so has lost at
# most three of its sixteen digits. Closer pairs are measured directly.
TRUSTED_SHARE = 1e-3


def wide_condensed(points: Floats, power: float) -> Floats:
    """The condensed matrix of Euclidean distances raised to `power`."""
    n = len(points)
    matrix, offsets = empty_condensed(n), row_offsets(n)
    # A middle value, not a mean, so that whole numbers stay whole and their ties stay exact.
    first, second, third = points[0], points[n // 2], points[-1]
    origin = np.clip(first, np.minimum(second, third), np.maximum(second, third))
    parts = blocks(n, TILE_ROWS)
    tiles = [(rows, columns) for position, rows in enumerate(parts) for columns in parts[position:]]
    # Columns are shared out too, so that a short table has work for every core, in short steps.
    bands = blocks(len(origin), BAND)
    steps = [(*tile, band) for tile in tiles for band in bands]

    def measure(step: slice) -> Floats:
        rows, columns, band = steps[step.start]
        return _squares(points[rows, band], None if rows == columns else points[columns, band], origin[band])

    with one_blas_thread():
        for step, squares in enumerate(map_blocks(measure, blocks(len(steps), 1), "Distances")):
            rows, columns, band = steps[step]
            if band == bands[0]:
                total = squares
            else:
                total += squares
            if band == bands[-1]:
                require_finite(float(total.max()) ** 0.5, n)
                write_block(matrix, offsets, total ** (power / 2), rows, columns.start)
    return matrix


def _squares(these: Floats, others: Floats | None, origin: Floats) -> Floats:
    """Squared distances from these points to the others, or above the diagonal among themselves."""
    those = these if others is None else others
    products = np.zeros((len(these), len(those)))
    these_lengths, those_lengths = np.zeros(len(these)), np.zeros(len(those))
    for part in blocks(len(origin), TILE_COLUMNS):
        left = these[:, part] - origin[part]
        right = left if others is None else those[:, part] - origin[part]
        products += left @ right.T
        if others is not None:
            these_lengths += np.vecdot(left, left)
            those_lengths += np.vecdot(right, right)
    if others is None:
        these_lengths = those_lengths = products.diagonal()
    lengths = these_lengths[:, None] + those_lengths
    squares = np.abs(lengths - 2 * products)

    doubtful = squares < TRUSTED_SHARE * lengths
    if others is None:
        doubtful = np.triu(doubtful, 1)
    for row in np.flatnonzero(doubtful.any(axis=1)):
        close = np.flatnonzero(doubtful[row])
        squares[row, close] = cdist(these[row, None], those[close], "sqeuclidean")[0]
    return squares
