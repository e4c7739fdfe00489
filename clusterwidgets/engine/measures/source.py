"""Blockwise sources of distances, so that nothing has to hold an n x n matrix."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.measures.metric import SQUARES, Metric
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.threads import blocks, run_blocks

Value = TypeVar("Value")

# Cells in a block of distances: 4 MB, which stays in the processor's cache.
BLOCK_CELLS = 500_000
# The side of a tile that is mirrored within the fastest caches. A power of two would collide in them.
TILE = 360
# A costly measure is worked out once and kept, up to this many items (200 MB).
KEPT_ITEMS = 5000
# Below this many cells, items by variables, a metric's quick form would save nothing.
QUICK_CELLS = 30_000
# Beyond this many, a small block packs only its own points.
PACKED_CELLS = 10_000_000


class Distances(ABC):
    """Symmetric dissimilarities between n items, with a zero diagonal."""

    n: int
    # True when the values are squares already, so Ward and its kin must not square them again.
    squared: bool = False

    @abstractmethod
    def block(self, rows: Rows, columns: Rows) -> Floats:
        """A new array that the caller may overwrite. Safe to call from several threads."""

    @abstractmethod
    def take(self, rows: Ints) -> "Distances":
        """The distances among these items, in this order."""

    def as_points(self) -> "PointDistances | None":
        """The same values as a plain distance between points, where they are one. Fast paths start here."""
        return None

    def row_blocks(self) -> list[slice]:
        return blocks(self.n, max(BLOCK_CELLS // self.n, 8))

    def square(self) -> Floats:
        n = self.n
        require_memory(8 * n * n, f"A matrix of {n:,} x {n:,} distances", "Use a sample of the rows.")
        matrix = np.empty((n, n))
        bands = blocks(n, TILE)

        def fill(rows: slice) -> None:
            # Mirroring into earlier bands lets each thread be the first to touch its own memory.
            for columns in bands[: rows.start // TILE + 1]:
                tile = self.block(rows, columns)
                if columns == rows:
                    tile = np.minimum(tile, tile.T)
                matrix[rows, columns] = tile
                matrix[columns, rows] = tile.T

        run_blocks(fill, bands, "Distances")
        return matrix


class Lazy(Generic[Value]):
    """A value made on first use. Threads that ask together wait for one making."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = make
        self._made: list[Value] = []
        self._lock = threading.Lock()

    def __call__(self) -> Value:
        with self._lock:
            if not self._made:
                self._made.append(self._make())
        return self._made[0]

    def __reduce__(self) -> tuple:
        """A lock cannot be copied, so a copy starts afresh."""
        return Lazy, (self._make,)


class PointDistances(Distances):
    """Distances worked out on demand from embedded points.

    Where the measure is undefined for a pair of `items`, `refusal` words the error; without it, they get NaN.
    """

    def __init__(
        self, points: Floats, metric: Metric, refusal: Callable[[int, int], str] | None = None
    ) -> None:
        self.points, self.n = np.ascontiguousarray(points), len(points)
        self.metric = metric
        self.squared = metric.squared or metric.form == "sqeuclidean"
        self.refusal = refusal
        # The place of each point among those that this source, or the one it was taken from, began with.
        self.items = np.arange(len(points))
        self._packed = Lazy(partial(metric.pack, self.points))
        self._kept: Lazy[Floats] | None = None
        if metric.costly and self.n <= KEPT_ITEMS:
            self._kept = Lazy(PointDistances(self.points, replace(metric, costly=False), refusal).square)

    def block(self, rows: Rows, columns: Rows) -> Floats:
        if self._kept:
            return self._kept()[np.ix_(self.items[rows], self.items[columns])]
        if self.points.size > PACKED_CELLS and len(self.items[rows]) + len(self.items[columns]) < self.n / 16:
            block = self.metric.between(self.points[rows], self.points[columns])
        else:
            packed = self._packed()
            block = self.metric.kernel(packed[rows], packed[columns])
        if self.metric.irregular and block.size:
            self._settle(block, self.items[rows], self.items[columns])
        return block

    def _settle(self, block: Floats, first: Ints, second: Ints) -> None:
        if first.min() <= second.max() and second.min() <= first.max():
            block[first[:, None] == second] = 0
        if self.refusal and np.isnan(block.min()):
            row, column = np.argwhere(np.isnan(block))[0]
            raise ValueError(self.refusal(first[row], second[column]))

    def take(self, rows: Ints) -> "PointDistances":
        taken = PointDistances(self.points[rows], self.metric, self.refusal)
        taken.items, taken._kept = self.items[rows], self._kept
        return taken

    def as_points(self) -> "PointDistances | None":
        if self.metric.form:
            return self
        coordinates = self.metric.coordinates(self.points) if self.metric.coordinates else None
        return None if coordinates is None else PointDistances(coordinates, SQUARES)

    def square(self) -> Floats:
        if self._kept or not self.metric.quick or self.points.size < QUICK_CELLS:
            return super().square()
        quick = PointDistances(self.points, self.metric.quick, self.refusal)
        quick.items = self.items
        return quick.square()


class AsSquares(Distances):
    """The same values, taken to be squares already."""

    squared = True

    def __init__(self, source: Distances) -> None:
        self.source, self.n = source, source.n

    def block(self, rows: Rows, columns: Rows) -> Floats:
        return self.source.block(rows, columns)

    def take(self, rows: Ints) -> "AsSquares":
        return AsSquares(self.source.take(rows))

    def as_points(self) -> PointDistances | None:
        plain = self.source.as_points()
        return plain if plain and plain.squared else None


class MatrixDistances(Distances):
    """Distances looked up in a square matrix, which is shared and never written to."""

    def __init__(self, matrix: Floats, items: Ints | None = None) -> None:
        self.matrix = matrix
        self.items = np.arange(len(matrix)) if items is None else items
        self.n, self._whole = len(self.items), items is None

    def block(self, rows: Rows, columns: Rows) -> Floats:
        if self._whole and isinstance(rows, slice) and isinstance(columns, slice):
            return self.matrix[rows, columns].copy()
        return self.matrix[np.ix_(self.items[rows], self.items[columns])]

    def take(self, rows: Ints) -> "MatrixDistances":
        return MatrixDistances(self.matrix, self.items[rows])
