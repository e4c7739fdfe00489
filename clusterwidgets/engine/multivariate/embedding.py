"""UMAP, from the optional umap-learn, on exact nearest neighbours under any measure."""

from importlib.util import find_spec
from inspect import signature

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import Distances
from clusterwidgets.engine.runtime.process import ignoring_warnings
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import map_blocks

FEWEST_ROWS = 5


def umap_is_installed() -> bool:
    return find_spec("umap") is not None


def nearest_neighbours(distances: Distances, count: int) -> tuple[Ints, Floats]:
    """Each item's nearest items in order, starting with itself, and how far they are."""

    def search(rows: slice) -> tuple[Ints, Floats]:
        block = distances.block(rows, slice(0, distances.n))
        block[np.arange(len(block)), np.arange(rows.start, rows.stop)] = -1
        nearest = np.argpartition(block, count - 1)[:, :count]
        nearest = np.take_along_axis(nearest, np.take_along_axis(block, nearest, 1).argsort(kind="stable"), 1)
        return nearest, np.take_along_axis(block, nearest, 1).clip(0)

    found = map_blocks(search, distances.row_blocks(), "Nearest neighbours")
    nearest, lengths = map(np.concatenate, zip(*found, strict=True))
    return nearest, np.sqrt(lengths) if distances.squared else lengths


def umap_layout(distances: Distances, scores: Floats, neighbors: int, min_dist: float, seed: int) -> Floats:
    """Two coordinates an item. Starting from the principal `scores` keeps the broad arrangement."""
    if distances.n < FEWEST_ROWS:
        raise ValueError(f"UMAP needs at least {FEWEST_ROWS} rows. Use principal components for so few.")
    with task("UMAP", 2) as advance:
        try:
            from umap import UMAP
        except ImportError as error:
            raise ImportError(
                'UMAP needs the package umap-learn. Install it with: pip install "clusterwidgets[umap]"'
            ) from error
        count = min(neighbors, distances.n - 1)
        nearest, lengths = nearest_neighbours(distances, count)
        advance(1)
        start = np.random.default_rng(seed).normal(0, 1e-4, (distances.n, 2))
        start[:, : scores.shape[1]] += 10 * scores[:, :2] / (np.abs(scores).max(initial=0) or 1)
        # From 0.6 there are two ways to lay out; asking for the older keeps maps alike across versions.
        layout = {key: True for key in signature(UMAP).parameters if key == "compatibility_layout"}
        model = UMAP(
            n_neighbors=count,
            min_dist=min_dist,
            init=start,
            random_state=seed,
            n_jobs=1,
            # umap-learn takes its graph from these, and not from the points that it is fitted to.
            precomputed_knn=(nearest.astype(np.int32), lengths.astype(np.float32)),
            force_approximation_algorithm=True,
            **layout,
        )
        # It warns that new rows cannot be placed later, which is never asked of it.
        with ignoring_warnings(message=".*knn_search_index"):
            return np.asarray(model.fit_transform(start), float)
