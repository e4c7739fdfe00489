"""Agglomeration one merge at a time, with any update and a stated rule for ties."""

from typing import Literal

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.hierarchy import TIE_TOLERANCE
from clusterwidgets.engine.linkage.condensed import row_offsets
from clusterwidgets.engine.linkage.updates import Step, Update
from clusterwidgets.engine.runtime.progress import task


def merge_stepwise(
    matrix: Floats,
    n: int,
    update: Update,
    ties: Literal["hclust", "agnes", "mirrored"] = "hclust",
    sizes: Floats | None = None,
) -> Floats:
    """The linkage of a condensed matrix, which is overwritten.

    Pairs are (row, later row), and a union takes the earlier row. Of tied pairs, `ties` merges:
    - "hclust": the first row's, with the partner it has had longest.
    - "agnes": the last row's, with its last partner.
    - "mirrored": the first row's, with its first partner. Costs tie to within rounding, and a union
      takes the later row.
    """
    keep_later = ties == "mirrored"
    offsets = row_offsets(n)
    starts = (offsets + np.arange(1, n + 1)).tolist()
    live, nodes, formed = np.arange(n), np.arange(n), np.zeros(n)
    sizes = np.ones(n) if sizes is None else sizes.copy()
    partner, cost = np.full(n, -1), np.full(n, np.inf)
    linkage = np.empty((n - 1, 4))

    def later_cells(row: int) -> Floats:
        return matrix[starts[row] : starts[row] + n - 1 - row]

    def find_partners(rows: list[int]) -> None:
        for row in rows:
            if row < n - 1:
                cells = later_cells(row)
                best = cells.argmin()
                partner[row], cost[row] = row + 1 + best, cells[best]

    find_partners(list(range(n)))
    with task("Clustering", n - 1) as advance:
        for stage in range(n - 1):
            a = int(cost.argmin())
            b = int(partner[a])
            if ties == "agnes":
                a = n - 1 - int(cost[::-1].argmin())
                b = n - 1 - int(later_cells(a)[::-1].argmin())
            elif ties == "mirrored":
                limit = cost[a] + TIE_TOLERANCE * abs(cost[a])
                a = int((cost <= limit).argmax())
                b = a + 1 + int((later_cells(a) <= limit).argmax())
            between = float(matrix[offsets[a] + b])
            linkage[stage] = *sorted((nodes[a], nodes[b])), between, sizes[a] + sizes[b]

            kept, gone = (b, a) if keep_later else (a, b)
            live = live[live != gone]
            others = live[live != kept]
            above = offsets[others]
            cells_a, cells_b = (np.where(others < row, above + row, offsets[row] + others) for row in (a, b))
            costs = update(
                Step(
                    *(matrix[cells_a], matrix[cells_b], between),
                    *(sizes[a], sizes[b], sizes[others]),
                    *(formed[a], formed[b], formed[others]),
                )
            )
            matrix[cells_b if keep_later else cells_a] = costs
            matrix[cells_a if keep_later else cells_b] = matrix[offsets[a] + b] = np.inf
            nodes[kept], sizes[kept], formed[kept] = n + stage, sizes[a] + sizes[b], between
            partner[gone], cost[gone] = -1, np.inf

            nearer = (others < kept) & (costs < cost[others])
            orphaned = ((partner[others] == a) | (partner[others] == b)) & ~nearer
            partner[others[nearer]], cost[others[nearer]] = kept, costs[nearer]
            find_partners([kept, *others[orphaned].tolist()])
            advance(1)
    return linkage
