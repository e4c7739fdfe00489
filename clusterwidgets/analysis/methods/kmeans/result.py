"""The result of k-means, and its printed outputs."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.centres import (
    centres_table,
    is_prepared,
    points_of,
    rows_to_fit,
    write_centres,
)
from clusterwidgets.analysis.results.assignment import NewItems
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.cluster_names import titles
from clusterwidgets.data.messages import choose, counted, listed
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.kmeans import ALGORITHMS, Assignment, Cloud


@dataclass(frozen=True)
class KMeansModel:
    algorithm: str
    # Iterations + 1 by clusters by variables, in `space.coordinates`. Rows are assigned to the last.
    steps: Floats
    # The means of the rows so assigned.
    means: Floats
    # The rows that changed cluster in each iteration.
    moved: Ints
    converged: bool
    # Positions, among the clustered rows, of those that took no part in the fit.
    held_out: Ints
    # The rows that starts were tried on, if that was a sample, and the clusters that ended up empty.
    sampled: int = 0
    emptied: int = 0


class KMeansPartition(FittedPartition[KMeansModel]):
    """What `kmeans` returns: a Partition with the history of its fit."""

    _internal = "fitted_cloud members_at"

    family = "kmeans"
    cluster_axes: ClassVar[Mapping[str, int]] = {"steps": 1, "means": 0}

    def __init__(self, space: Space, members: Ints, model: KMeansModel, keywords: Mapping[str, Any]) -> None:
        super().__init__(space, members, model, keywords)
        # Classifying against given centres may leave the last of them without rows.
        self.k = len(model.means)

    def _assign(self, found: NewItems) -> Ints:
        """Each new row's nearest centre, of those that the clustered rows were assigned to."""
        return found.spread(Assignment(Cloud.of(found.points), self.model.steps[-1]).labels + 1)

    def members_at(self, step: int) -> Ints:
        """The number of each clustered row's nearest centre after this many iterations."""
        return Assignment(Cloud.of(points_of(self.space)), self.model.steps[step]).labels + 1

    def _on_other_rows(self) -> dict[str, Any]:
        """Labels belong to their rows, and prepared centres to their preparation."""
        start = self._keywords.get("start")
        lapses = isinstance(start, pd.Series) or (isinstance(start, pd.DataFrame) and is_prepared(start))
        return {"hold_out": None, "start": None if lapses else start}

    @property
    def iterations(self) -> int:
        return len(self.model.moved)

    @property
    def converged(self) -> bool:
        return self.model.converged

    @property
    def centers(self) -> pd.DataFrame:
        """Each cluster's mean of each variable in original units, without the held-out rows."""
        return self._fitted_rows.centers.set_axis(self._clusters)

    @cached_property
    def _fitted_rows(self) -> Partition:
        members = self.members.copy()
        members[self.model.held_out] = 0
        fitted = Partition(self.space, members)
        fitted.k = self.k
        return fitted

    @property
    def initial_centers(self) -> pd.DataFrame:
        return centres_table(self.space, self.model.steps[0], self._clusters)

    @property
    def final_centers(self) -> pd.DataFrame:
        """The centres to save and give as `start`. Without a transform, these are `centers`."""
        return centres_table(self.space, self.model.means, self._clusters)

    def save_centers(self, path: str | os.PathLike[str]) -> None:
        """Write `final_centers` to a CSV file, which `kmeans(df, start=path)` reads."""
        write_centres(self.final_centers, path)

    def fitted_cloud(self) -> Cloud:
        return rows_to_fit(self.space, self.model.held_out)[1]

    @cached_property
    def cost(self) -> float:
        """What the method minimises: `wss` with any case weights, over the fitted rows and cells."""
        used, cloud = rows_to_fit(self.space, self.model.held_out)
        return float((cloud.squares(self.model.means, self.members[used] - 1) * cloud.weights).sum())

    @property
    def steps(self) -> pd.DataFrame:
        """The centres after each iteration; iteration 0 holds the initial ones."""
        steps = self.model.steps
        index = pd.MultiIndex.from_product(
            [range(len(steps)), self._clusters], names=["iteration", "cluster"]
        )
        return centres_table(self.space, steps.reshape(len(index), -1), index)

    @property
    def history(self) -> pd.DataFrame:
        """How far each cluster's centre moved in each iteration, and how many rows changed cluster."""
        shifts = np.linalg.norm(np.diff(self.model.steps, axis=0), axis=2)
        history = pd.DataFrame(shifts, pd.RangeIndex(1, len(shifts) + 1, name="iteration"), self._clusters)
        return history.assign(**{"rows moved": self.model.moved})

    @property
    def center_distances(self) -> pd.DataFrame:
        """Euclidean distances between the final centres, as they are clustered."""
        return pd.DataFrame(cdist(self.model.means, self.model.means), self._clusters, self._clusters)

    @cached_property
    def _distances(self) -> Floats:
        return np.sqrt(Cloud.of(points_of(self.space)).squares(self.model.steps[-1], self.members - 1))

    @property
    def distances(self) -> pd.Series:
        """Each input row's distance to the centre that it was assigned to, as they are clustered."""
        return pd.Series(self.space.on_input(self._distances, np.nan), self.space.index, name="distance")

    @property
    def held_out(self) -> pd.Series:
        """Whether each input row was kept out of the fit, and only assigned afterwards."""
        flags = self.space.on_input(self._fitted_rows.members == 0, False)
        return pd.Series(flags, self.space.index, name="held_out")

    @property
    def outliers(self) -> pd.DataFrame:
        """Rows beyond the upper fence of their cluster's box plot of distances, and held-out rows.

        The farthest come first; `position` is the row's place in the input.
        """
        distances, fitted = self._distances, self._fitted_rows.members
        quartiles = pd.Series(distances).groupby(fitted).quantile(np.array([0.25, 0.75])).unstack()
        low, high = quartiles.reindex(range(self.k + 1)).to_numpy().T
        fences = (high + 1.5 * (high - low))[self.members]
        rows = np.flatnonzero((distances > fences * (1 + 1e-9)) | (fitted == 0))
        rows = rows[np.argsort(-distances[rows], kind="stable")]
        clusters = titles(self)[self.members]
        columns = {"cluster": clusters, "distance": distances, "fence": fences, "held_out": fitted == 0}
        table = {name: values[rows] for name, values in {**columns, "position": self.space.rows}.items()}
        return pd.DataFrame(table, self.space.names[self.space.rows[rows]])

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "Initial centres": self.initial_centers,
            "Iteration history": self.history,
            "Final centres": self.centers,
            "Distances between final centres": self.center_distances,
            "ANOVA (descriptive only)": self._anova_of_fit(),
            "Outliers": self.outliers.drop(columns="position").head(50),
        }
        return {title: table for title, table in tables.items() if len(table)}

    def _anova_of_fit(self) -> pd.DataFrame:
        space = self.space
        numbers = [] if space.of_columns else [v for v in space.variables if space.kinds[v] == "numeric"]
        if not (numbers and 1 < self.k < space.n):
            return pd.DataFrame()
        return self._fitted_rows.anova(numbers).drop(columns="role")

    def describe_method(self) -> str:
        how = (
            choose(ALGORITHMS, self.model.algorithm, "algorithm").label
            if self.iterations
            else "classify only"
        )
        return f"k-means ({how}), {self.space.describe_measure()}"

    @property
    def notes(self) -> list[str]:
        model, notes = self.model, super().notes
        if len(model.held_out):
            names = listed(map(str, self.space.names[self.space.rows[model.held_out]]))
            notes.append(f"{counted(len(model.held_out), 'row')} assigned only after the fit: {names}.")
        if model.sampled:
            notes.append(f"Starts were tried on a sample of {model.sampled:,} rows; the fit uses all.")
        if self.iterations and not model.converged:
            notes.append(f"Not converged after {counted(self.iterations, 'iteration')}. Allow more.")
        if model.emptied:
            notes.append(f"{counted(model.emptied, 'initial centre')} ended with no rows. Try another start.")
        return notes
