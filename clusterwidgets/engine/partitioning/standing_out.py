"""HDBSCAN's defaults: the smallest cluster is the size at which the clusters best stand out from chance.

Any cloud has bumps, and HDBSCAN makes clusters of them if they are large enough. The constants here were set
on tables with one peak; `benchmarks/density.py` measures them.
"""

import math

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage.spanning import TIE
from clusterwidgets.engine.partitioning.hdbscan import Branches, Levels, chosen_branches
from clusterwidgets.engine.partitioning.neighbours import MOST_SEARCHED, Neighbours
from clusterwidgets.engine.runtime.progress import task

# A cluster stands out if its contrast is above CHANCE * (1 + SMALL / its rows).
CHANCE, SMALL = 1.2, 20
SIZE_STEP = 1.5
MOST_DIMENSIONS = 10
# Up to this many different rows are piles in their own right. More are taken for a rounded cloud.
FEW_PILES = 20


def usual_samples(n: int) -> int:
    return max(min(4, n // 3), 1)


def clearest_parameters(near: Neighbours, min_samples: int | None, variables: int) -> tuple[int, int]:
    """The smallest cluster and the neighbours. `variables` is 0 if not known."""
    samples = min_samples or usual_samples(near.n)
    levels = Levels(near.spanning_tree(samples))
    size, stand_out = _clearest_size(near, levels, samples, variables)
    # Rounded values lie in piles, and their density only shows among more neighbours than a pile holds.
    more = math.ceil(SIZE_STEP * levels.sizes[levels.radii == 0].max(initial=0))
    if not (stand_out or min_samples) and samples < more <= min(MOST_SEARCHED, near.n // 4):
        other, stand_out = _clearest_size(near, Levels(near.spanning_tree(more)), more, variables)
        if stand_out:
            return other, more
    return size, samples


def _clearest_size(near: Neighbours, levels: Levels, min_samples: int, variables: int) -> tuple[int, bool]:
    """The size to use, and whether clusters stand out at it. If none do, nothing splits at that size.

    A cluster counts for a size if it stands out, and against it if not, by the logarithm of its rows.
    """
    n, size = near.n, max(min(5, near.n // 3), math.isqrt(near.n) // 3, 2)
    steps = near.spanning_tree(min_samples).lengths
    steps = steps[steps > 0]
    # Nothing finer than the shortest step can be told, so a pile is no deeper than that.
    finest = steps.min(initial=np.finfo(float).max) / (1000 if len(steps) < FEW_PILES else 1)
    power = 0.5 if near.distances.squared else 1.0
    # The log of a density is the dimension times that of a radius, and varies by about 1 / √min_samples.
    # With more dimensions there are more ways round a dip, so that chance makes shallower ones.
    unit = power * math.sqrt(min_samples) * _dimension(near, power, variables) ** 1.5
    best, best_score = 0, 0.0
    with task("Choosing the smallest cluster", math.log(n / size, SIZE_STEP)) as advance:
        while len((tree := levels.condensed(size)).parents) > 1:
            chosen = chosen_branches(tree)
            sizes = tree.sizes[chosen]
            stands = unit * _depths(tree, finest)[chosen] > CHANCE * (1 + SMALL / sizes)
            score = float(np.where(stands, 1, -1) @ np.log(sizes))
            if 2 * stands.sum() > len(chosen) and score > best_score * (1 + TIE):
                best, best_score = size, score
            size = math.ceil(size * SIZE_STEP)
            advance(1)
    return (best, True) if best else (min(size, n), False)


def _depths(tree: Branches, finest: float) -> Floats:
    """For each branch, the mean log of the factor by which the radius falls before a row leaves."""
    return np.log(tree.births) - tree.totals(np.log(np.maximum(tree.radii, finest))) / tree.sizes


def _dimension(near: Neighbours, power: float, variables: int) -> float:
    """Levina and Bickel's estimate, from the distances to the first and the third neighbour."""
    first, third = near.kth(2), near.kth(min(4, near.n))
    apart = first > 0
    growth = power * np.log(third[apart] / first[apart]).sum()
    most = min(variables or MOST_DIMENSIONS, MOST_DIMENSIONS)
    return float(np.clip(1.5 * apart.sum() / max(growth, TIE), 1, most))
