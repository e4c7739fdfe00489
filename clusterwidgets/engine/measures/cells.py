"""Mixed rows as numbers and bits, from which a compiled kernel takes Gower's distance, gaps and all.

Two rows differ in a category if one's bit is among those that the other lacks. Which variables count
for a pair is another such match of bits. So a word of 32 bits does the work of many variables.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from clusterwidgets.engine.arrays import Floats, Ints, Rows
from clusterwidgets.engine.measures.metric import Metric, Terms
from clusterwidgets.engine.measures.repeats import FEW_ROWS
from clusterwidgets.engine.measures.source import Lazy, PointDistances

if TYPE_CHECKING:
    from clusterwidgets.engine.kernels.mixed import Cells, Tiles

WORD = 32

# A variable's weight, its number of bits, and each row's two words.
Field = tuple[float, int, Any, Any]


class MixedDistances(PointDistances):
    """Gower's distances among so many rows that the compiled kernel repays loading."""

    def __init__(
        self, points: Floats, metric: Metric, refusal: Callable[[int, int], str] | None = None
    ) -> None:
        super().__init__(points, metric, refusal)
        assert metric.terms
        self.power = metric.terms.power
        self._cells = Lazy(partial(_cells_of, self.points, metric.terms))
        self._tiles = Lazy(partial(_tiles_of, self._cells))

    @property
    def cells(self) -> "Cells":
        return self._cells()

    def take(self, rows: Ints) -> "MixedDistances":
        taken = MixedDistances(self.points[rows], self.metric, self.refusal)
        taken.items, taken._cells = self.items[rows], Lazy(partial(self.cells.take, rows))
        taken._tiles = Lazy(partial(_tiles_of, taken._cells))
        return taken

    def block(self, rows: Rows, columns: Rows) -> Floats:
        from clusterwidgets.engine.kernels.mixed import LANES, measure_tiles, tiles_of

        first, second = (
            np.arange(*each.indices(self.n)) if isinstance(each, slice) else each for each in (rows, columns)
        )
        # Whole rows of the matrix are asked for again and again.
        is_whole = isinstance(columns, slice) and columns == slice(None)
        tiles = self._tiles() if is_whole else tiles_of(self.cells.take(second))
        block = np.empty((len(first), len(tiles.held) * LANES))
        measure_tiles(tiles, self.cells.take(first), block)
        block = block[:, : len(second)]
        if self.power != 1:
            block **= self.power
        if self.metric.irregular and block.size:
            self._settle(block, self.items[rows], self.items[columns])
        return block

    def sums(
        self, rows: Ints, groups: Ints, shares: Floats, edges: Ints, weights: Floats, power: float
    ) -> Floats:
        from clusterwidgets.engine.kernels.mixed import LANES, sum_tiles, tiled, tiles_of

        sums, lanes = (
            np.zeros((groups[-1] + 1, len(edges) - 1)),
            (tiles_of(self.cells.take(rows)), groups, tiled(shares, 0)),
        )
        sum_tiles(*lanes, self.cells, edges, weights, power * self.power, np.empty(LANES), sums)
        return sums


def distances_among(
    points: Floats, metric: Metric, refusal: Callable[[int, int], str] | None
) -> PointDistances:
    return (MixedDistances if metric.terms and len(points) > FEW_ROWS else PointDistances)(
        points, metric, refusal
    )


def _tiles_of(cells: "Lazy[Cells]") -> "Tiles":
    from clusterwidgets.engine.kernels.mixed import tiles_of

    return tiles_of(cells())


def _cells_of(rows: Floats, terms: Terms) -> "Cells":
    from clusterwidgets.engine.kernels.mixed import Cells

    quantities, codes, caps, always = [], [], [], 0.0
    unlike: list[Field] = []
    counted: list[Field] = []
    for position, column in enumerate(np.ascontiguousarray(rows.T)):
        weight, filled = float(terms.weights[position]), column == column
        if not (terms.nominal[position] or terms.asymmetric[position]):
            quantities.append((column - terms.least[position]) * (terms.scales[position] * weight))
        else:
            levels = np.unique(column[filled])
            places = np.searchsorted(levels, column)
            if len(levels) > WORD:
                codes.append(np.where(filled, 2 * weight * places, np.nan))
                caps.append(weight)
            else:
                own = filled << places
                unlike.append((weight, len(levels), own, filled * ((1 << len(levels)) - 1 - own)))
        if terms.asymmetric[position]:
            present = column == 1
            counted.append((weight, 2, present + 2 * (column == 0), filled + 2 * present))
        elif filled.all():
            always += weight
        else:
            counted.append((weight, 1, filled, filled))
    quantities.sort(key=lambda column: np.isnan(column).any())
    whole = sum(not np.isnan(column).any() for column in quantities)
    words = [*_words(unlike)]
    first_counted = len(words)
    words += _words(counted)

    def by_row(columns: list[Any], dtype: Any) -> NDArray[Any]:
        return np.ascontiguousarray(np.array(columns, dtype).reshape(len(columns), len(rows)).T)

    return Cells(
        by_row(quantities + codes, float),
        int(whole),
        len(quantities),
        np.array(caps, float),
        by_row([word[2] for word in words], np.uint32),
        by_row([word[3] for word in words], np.uint32),
        np.array([word[0] for word in words], float),
        first_counted,
        always,
        float(terms.weights.sum()),
    )


def _words(fields: list[Field]) -> Iterator[Field]:
    """Fields of the same weight, side by side in as many words as they need."""
    open_words: dict[float, Field] = defaultdict(lambda: (0, 0, 0, 0))
    for weight, bits, held, sought in fields:
        if open_words[weight][1] + bits > WORD:
            yield open_words.pop(weight)
        _, used, all_held, all_sought = open_words[weight]
        open_words[weight] = weight, used + bits, all_held | held << used, all_sought | sought << used
    yield from open_words.values()
