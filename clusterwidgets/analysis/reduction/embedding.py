"""`umap`: a map of the rows that keeps neighbours together."""

from typing import Any, Unpack

import pandas as pd

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.reduction.pca import leading_scores
from clusterwidgets.data.keywords import number_between, spelled_out, whole_number
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.multivariate.embedding import umap_layout

AXES = ["UMAP1", "UMAP2"]


def umap_of(space: Space, neighbors: int = 15, min_dist: float = 0.1, seed: int = 0) -> Floats:
    return umap_layout(space.distances, leading_scores(space, 2), neighbors, min_dist, seed)


@spelled_out()
def umap(
    data: Any, *, neighbors: int = 15, min_dist: float = 0.1, seed: int = 0, **options: Unpack[TableOptions]
) -> pd.DataFrame:
    """Two UMAP coordinates for each row, on the input's index. Needs `clusterwidgets[umap]`.

    Neighbours are found by the distance that clustering would use. The sizes of the groups on the map,
    and the gaps between them, mean little.

    Parameters:
        data: The table, or a square matrix with `metric="precomputed"`.
        neighbors: How many rows make a neighbourhood. More keeps more of the broad shape.
        min_dist: How tightly rows may be packed, from 0 to 1.
        seed: The same seed gives the same map.
        **options: How to prepare and measure the table.

    Returns:
        The columns UMAP1 and UMAP2; NaN for a row that was left out.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.umap(cw.datasets.iris()).shape
        (150, 2)
    """
    neighbors, min_dist = whole_number("neighbors", neighbors, 2), number_between("min_dist", min_dist, 0, 1)
    space = build_space(data, options)
    layout = umap_of(space, neighbors, min_dist, seed)
    return pd.DataFrame(space.on_input(layout, float("nan")), space.index, AXES)
