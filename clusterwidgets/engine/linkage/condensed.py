"""SciPy's condensed form of a distance matrix: the rows of its upper triangle, end to end."""

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.threads import run_blocks

# Ward's costs reach the square of the largest distance times the number of rows.
LARGEST_SQUARABLE = 1e154


def row_offsets(n: int) -> Ints:
    """Cell (i, j) is at `offsets[i] + j`, for i < j."""
    rows = np.arange(n)
    return rows * (2 * n - rows - 3) // 2 - 1


def later_cells(matrix: Floats, n: int, row: int) -> Floats:
    """A view of the cells (row, j), for j > row."""
    start = row * (2 * n - row - 1) // 2
    return matrix[start : start + n - row - 1]


def matrix_bytes(items: float) -> float:
    """With room for the threads' blocks and for the compiler, which a large matrix needs too."""
    cells = 4 * items * items
    return cells + min(cells, 4e8)


def require_room(needed: float, rows: int) -> None:
    require_memory(
        needed,
        f"This linkage of {rows:,} rows",
        "Ward, single, centroid and median linkage on Euclidean distances need no distance matrix, "
        "nor does unsquared Ward on Gower's, cosine or a correlation; "
        "or cluster a sample of the rows.",
    )


def require_finite(largest: float, rows: int) -> None:
    if not largest * rows < LARGEST_SQUARABLE:
        raise ValueError(
            f"A distance of {largest:g} cannot be clustered. Fill in missing values, "
            "and standardise or rescale very large ones."
        )


def empty_condensed(items: int) -> Floats:
    require_room(matrix_bytes(items), items)
    return np.empty(items * (items - 1) // 2)


def write_block(matrix: Floats, offsets: Ints, block: Floats, rows: slice, left: int) -> None:
    """Copy in the part of a block that lies above the diagonal."""
    right = left + block.shape[1]
    for row, (values, offset) in enumerate(zip(block, offsets[rows].tolist(), strict=True), rows.start):
        start = max(row + 1, left)
        matrix[offset + start : offset + right] = values[start - left :]


def condensed(distances: Distances, power: float = 1) -> Floats:
    n = distances.n
    matrix, offsets = empty_condensed(n), row_offsets(n)

    def fill(rows: slice) -> None:
        block = distances.block(rows, slice(rows.start, n))
        largest = float(block.max())
        require_finite(largest**0.5 if distances.squared and largest > 0 else largest, n)
        block **= power
        write_block(matrix, offsets, block, rows, rows.start)

    run_blocks(fill, distances.row_blocks(), "Distances")
    return matrix
