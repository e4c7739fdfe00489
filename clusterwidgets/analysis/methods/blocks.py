"""`block_clustering`: rows and columns clustered together, into blocks of like values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.centres import points_of, rows_to_fit
from clusterwidgets.analysis.results.assignment import NewItems
from clusterwidgets.analysis.results.family import AROUND_MEANS, SEED, Family, K
from clusterwidgets.analysis.results.fitted import (
    MOST_TRIED_CLUSTERS,
    FittedPartition,
    at_most,
    best_by_silhouette,
    require_distinct,
)
from clusterwidgets.data.cluster_names import titles
from clusterwidgets.data.keywords import (
    Keyword,
    Options,
    described,
    explained_by_docstrings,
    spelled_out,
    whole,
)
from clusterwidgets.data.messages import counted, listed
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.blocks import find_blocks, nearest_profiles
from clusterwidgets.engine.partitioning.starts import SEARCH_ROWS, distinct_rows

# Cells that the default number of starts may cover, and the limits on that number.
SEARCH_WORK = 400_000
FEWEST_STARTS, MOST_STARTS = 4, 40


@dataclass(frozen=True)
class BlocksModel:
    # Each variable's cluster, from 0, and the mean of each block as it is clustered.
    columns: Ints
    means: Floats
    # The sums of squares about the blocks' means, and about the mean of all cells.
    error: float
    total: float


class BlockPartition(FittedPartition[BlocksModel]):
    """What `block_clustering` returns: a Partition of the rows that also divides the variables."""

    family = "blocks"
    cluster_axes: ClassVar[Mapping[str, int]] = {"means": 0}

    def _assign(self, found: NewItems) -> Ints:
        """The cluster whose blocks' means are nearest to each new row's cells."""
        return found.spread(nearest_profiles(found.points, self.model.columns, self.model.means) + 1)

    @property
    def column_k(self) -> int:
        return self.model.means.shape[1]

    @property
    def column_labels(self) -> pd.Series:
        """Each variable's cluster, numbered from 1 in the order of the table."""
        return pd.Series(self.model.columns + 1, self.space.variables, name="column cluster")

    @property
    def block_means(self) -> pd.DataFrame:
        """The mean of each block, as the cells are clustered."""
        columns = pd.RangeIndex(1, self.column_k + 1, name="column cluster")
        return pd.DataFrame(self.model.means, self._clusters, columns, copy=True)

    @property
    def error(self) -> float:
        """What the method minimises: the squared differences between the cells and their blocks' means."""
        return self.model.error

    @property
    def explained(self) -> float:
        """The share of the cells' sum of squares that the blocks account for."""
        return 1 - self.model.error / self.model.total if self.model.total else np.nan

    @property
    def column_order(self) -> Ints:
        """Positions in `space.variables`, block by block."""
        return np.argsort(self.model.columns, kind="stable")

    def reordered_matrix(self, standardized: bool = False) -> pd.DataFrame:
        """The table with its rows and variables sorted into blocks, each indexed by its cluster and name."""
        space, rows, columns = self.space, np.argsort(self.members, kind="stable"), self.column_order
        cells = (points_of(space) if standardized else space.values)[np.ix_(rows, columns)]
        names, labels = space.names[space.rows[rows]].to_flat_index(), self.column_labels.iloc[columns]
        index = pd.MultiIndex.from_arrays(
            [titles(self)[self.members[rows]], names], names=["cluster", names.name]
        )
        return pd.DataFrame(cells, index, pd.MultiIndex.from_arrays([labels, labels.index]))

    def tables(self) -> dict[str, pd.DataFrame]:
        labels = self.column_labels
        groups = {number: listed(map(str, group.index), 12) for number, group in labels.groupby(labels)}
        fit = {"sum of squares within blocks": [self.error], "share explained": [self.explained]}
        return {
            "Block means": self.block_means,
            "Column clusters": pd.DataFrame({"variables": groups}).rename_axis("column cluster"),
            "Fit": pd.DataFrame(fit, ["value"]),
        }

    def describe_method(self) -> str:
        across = counted(self.column_k, "column cluster")
        return f"Block clustering ({across}), {self.space.describe_measure()}"

    @property
    def notes(self) -> list[str]:
        notes, options = super().notes, self.options
        if self.space.n > SEARCH_ROWS:
            notes.append(f"Starts were tried on a sample of about {SEARCH_ROWS:,} rows; the fit uses all.")
        if self.k < options["k"] or self.column_k < options.get("column_k", 0):
            notes.append("The table has too few distinct patterns to fill every block that was asked for.")
        return notes


@explained_by_docstrings
class BlockOptions(TableOptions, total=False):
    column_k: Annotated[
        int | None, Keyword("Column clusters", whole(), shown=True, now=lambda part: part.column_k, main=True)
    ]
    """Default: k, but at most half the variables, rounded up."""
    restarts: Annotated[int | None, Keyword("Starts", whole())]
    """How many to try. Default: 40, fewer for a large table."""
    seed: Annotated[int | None, SEED]


@spelled_out()
def block_clustering(data: Any, k: int | None = None, **options: Unpack[BlockOptions]) -> BlockPartition:
    """Divide the rows into k clusters and the variables into column_k, so that each block is nearly constant.

    Parameters:
        data: The table. Its variables must share a scale, as they do after the default z-scores.
        k: The number of row clusters. Default: the best silhouette in 2..10.
        **options: How to search, and how to prepare the table.

    Returns:
        The clusters of rows, with those of the variables.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.block_clustering(cw.datasets.usarrests(), 3).column_labels.tolist()
        [1, 1, 2, 1]
    """
    return BLOCKS(data, {"k": k, **options})


def _fit(space: Space, keywords: Options) -> BlockPartition:
    points, width = points_of(space), len(space.variables)
    used, cloud = rows_to_fit(space)
    usual = int(np.clip(SEARCH_WORK / (min(space.n, SEARCH_ROWS) * width), FEWEST_STARTS, MOST_STARTS))
    starts, seed = keywords.get("restarts", usual), keywords["seed"]
    middle = np.average(cloud.points.mean(axis=1), weights=cloud.weights)
    total = float((np.square(cloud.points - middle).sum(axis=1) * cloud.weights).sum())

    def fit(k: int) -> BlockPartition:
        k = require_distinct(cloud.points, k)
        column_k = at_most("column_k", keywords.get("column_k", min(k, (width + 1) // 2)), width, "variable")
        found = find_blocks(cloud, k, column_k, starts, seed)
        columns, order = pd.factorize(found.columns)
        model = BlocksModel(columns, found.means[:, order], found.error, total)
        members = nearest_profiles(points, columns, model.means)
        members[used] = found.rows
        return BlockPartition(space, members + 1, model, {**keywords, "k": k}).in_usual_order()

    if "k" in keywords:
        return fit(keywords["k"])
    return best_by_silhouette(space, fit, len(distinct_rows(cloud.points, MOST_TRIED_CLUSTERS)))


BLOCKS = Family(
    "blocks",
    "Block clustering",
    "Rows with columns",
    "block_clustering",
    _fit,
    K | described(BlockOptions),
    aliases=("block", "block_clustering"),
    worth_offering=lambda space: len(space.variables) > 2,
    takes_gaps=False,
    **AROUND_MEANS,
)
