"""A small tree's merges done again by hand, with the matrix as it stands before each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage import updates

MOST_ROWS = 30
# Those whose update needs only the matrix and the clusters' sizes.
UPDATES = ("single", "complete", "average", "weighted", "centroid", "median", "ward", "ward.D", "flexible")

# The power of the distances in the matrix, and how a merge's height follows from its cell.
_SCALES: list[tuple[int, str, Callable[[Floats], Floats]]] = [
    (1, "cell", lambda costs: costs),
    (2, "root", np.sqrt),
    (1, "root", np.sqrt),
    (1, "sum", lambda costs: np.cumsum(costs / 2)),
]


@dataclass(frozen=True)
class Stage:
    """The clusters, as lists of clustered rows, and the places among them of the two that merge next."""

    clusters: list[list[int]]
    matrix: Floats
    pair: tuple[int, int]
    step: updates.Step
    # From the union to each other cluster.
    updated: Floats


@dataclass(frozen=True)
class Replay:
    stages: list[Stage]
    power: int
    height_is: str
    beta: float


def can_replay(tree: Tree) -> bool:
    return tree.n <= MOST_ROWS and tree.method.name in UPDATES


def _stages(tree: Tree, matrix: Floats, beta: float) -> list[Stage]:
    update = getattr(updates, tree.method.name.removesuffix(".D"))
    if update is updates.flexible:
        update = partial(update, beta=beta)
    nodes, clusters, stages = [*range(tree.n)], [[row] for row in range(tree.n)], []
    for merge, children in enumerate(tree.hierarchy.linkage[:, :2].astype(int).tolist()):
        a, b = sorted(map(nodes.index, children))
        others, sizes = np.delete(np.arange(len(nodes)), [a, b]), np.array([*map(len, clusters)], float)
        cells = (matrix[a, others], matrix[b, others], matrix[a, b])
        step = updates.Step(*cells, sizes[a], sizes[b], sizes[others], 0, 0, np.zeros(len(others)))
        stages.append(Stage(clusters, matrix, (a, b), step, update(step)))
        matrix, clusters = matrix.copy(), clusters.copy()
        matrix[a, others] = matrix[others, a] = stages[-1].updated
        nodes[a], clusters[a] = tree.n + merge, sorted(clusters[a] + clusters[b])
        del nodes[b], clusters[b]
        matrix = np.delete(np.delete(matrix, b, axis=0), b, axis=1)
    return stages


def replay(tree: Tree) -> Replay:
    """On the scale on which the updates give the tree's own heights."""
    if not can_replay(tree):
        raise ValueError(
            f"Steps are shown for up to {MOST_ROWS} rows, and for these linkages: {', '.join(UPDATES)}."
        )
    everyone, beta = np.arange(tree.n), tree._job(tree.space).beta
    distances = np.array(tree.space.distances.block(everyone, everyone), float)
    for power, height_is, heights_of in _SCALES:
        stages = _stages(tree, distances**power, beta)
        costs = np.array([stage.step.between for stage in stages])
        if np.allclose(heights_of(np.maximum(costs, 0)), tree.hierarchy.heights, 1e-6, 1e-9):
            return Replay(stages, power, height_is, beta)
    raise ValueError(
        "This tree is not built by updating its matrix of distances. Choose another linkage or measure."
    )
