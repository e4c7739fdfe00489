"""The merges of a small tree in words and numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clusterwidgets.analysis.results.replay import Stage, replay
from clusterwidgets.payload.scene import Scene, remembered

LONGEST_NAME = 3

# A and B merge, and K is another cluster. In braces: the cells AK, BK and AB, and the sizes.
_WARD = "(({a} + {k})·{AK} + ({b} + {k})·{BK} − {k}·{AB}) / ({a} + {b} + {k})"
FORMULAS = {
    "single": "min({AK}, {BK})",
    "complete": "max({AK}, {BK})",
    "average": "({a}·{AK} + {b}·{BK}) / ({a} + {b})",
    "weighted": "({AK} + {BK}) / 2",
    "centroid": "({a}·{AK} + {b}·{BK}) / ({a} + {b}) − {a}·{b}·{AB} / ({a} + {b})²",
    "median": "({AK} + {BK}) / 2 − {AB} / 4",
    "ward": _WARD,
    "ward.D": _WARD,
    "flexible": "(1 − {beta})·({AK} + {BK}) / 2 + {beta}·{AB}",
}
HEIGHTS = {
    "cell": "so they merge at that height",
    "root": "so they merge at its root, {height}",
    "sum": "so half of it is added to the height, which becomes {height}",
}


def _number(value: float) -> str:
    text = f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"
    return f"({text.replace('-', '−', 1)})" if value < 0 else text


def _label(rows: Sequence[int], short: list[str]) -> str:
    names = [short[row] for row in rows]
    return (
        names[0]
        if len(names) == 1
        else "{" + ", ".join(names if len(names) <= 4 else [*names[:3], "…"]) + "}"
    )


@remembered(most=1)
def steps_of(scene: Scene) -> dict[str, Any]:
    if (tree := scene.tree) is None:
        raise ValueError("Only a tree is built merge by merge. The biplot steps through k-means.")
    found, formula = replay(tree), FORMULAS.get(tree.method.name, "")
    names = [*map(str, scene.space.names[scene.space.rows])]
    are_short = len(set(names)) == len(names) and max(map(len, names)) <= LONGEST_NAME
    # Numbered as in the schedule.
    short = names if are_short else [str(row + 1) for row in scene.space.rows]
    d = "d²" if found.power == 2 else "d"
    beta = found.beta
    slots = np.argsort(scene.items)

    def describe(stage: Stage, height: float) -> dict[str, Any]:
        labels, step = [_label(rows, short) for rows in stage.clusters], stage.step
        a, b = stage.pair
        union = _label(sorted(stage.clusters[a] + stage.clusters[b]), short)
        others = [label for place, label in enumerate(labels) if place not in stage.pair]
        shared = {"a": step.size_a, "b": step.size_b, "AB": step.between, "beta": beta}
        lines = []
        for other, to_a, to_b, size, updated in zip(
            others, step.to_a, step.to_b, step.sizes, stage.updated, strict=True
        ):
            numbers = {
                key: _number(value) for key, value in (shared | {"AK": to_a, "BK": to_b, "k": size}).items()
            }
            lines.append([f"{d}({union}, {other})", formula.format(**numbers), _number(updated)])
        cells = stage.matrix[np.tril_indices(len(labels), -1)]
        tie = " Another pair is as near." if np.isclose(cells, step.between, 1e-9, 0).sum() > 1 else ""
        least = f"{d}({labels[a]}, {labels[b]}) = {_number(step.between)}"
        ending = HEIGHTS[found.height_is].format(height=_number(height))
        return {
            "labels": labels,
            "names": ["" if are_short or len(rows) > 1 else names[rows[0]] for rows in stage.clusters],
            "slots": [slots[rows].tolist() for rows in stage.clusters],
            "cells": [[*map(_number, stage.matrix[row, :row])] for row in range(len(labels))],
            "pair": stage.pair,
            "sentence": f"The least cell is {least}, {ending}.{tie}",
            "lines": lines,
        }

    letters = {cell: f"{d}({cell[0]}, {cell[1]})" for cell in ("AK", "BK", "AB")}
    sizes = " a, b and k are the sizes of A, B and K." if "{a}" in formula else ""
    return {
        "holds": "Squared distances" if found.power == 2 else "Distances",
        "rule": f"{d}(A + B, K) = {formula.format(**letters, a='a', b='b', k='k', beta='β')}.{sizes}",
        "stages": [*map(describe, found.stages, tree.hierarchy.heights)],
    }
