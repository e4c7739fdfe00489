"""A division of the rows into clusters, and its statistics."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.centres import centres_of
from clusterwidgets.analysis.describing.described import Described
from clusterwidgets.analysis.inputs.choices import Choices
from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.inputs.keywords import of_table
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import NewItems, as_labels, nearest, placed, warn_of
from clusterwidgets.analysis.results.family import FAMILIES
from clusterwidgets.analysis.results.landmarks import PROBES, MeanDistances, least_mean_distance
from clusterwidgets.analysis.results.lazy import lazy_on_dask
from clusterwidgets.analysis.results.scoring import Scoring
from clusterwidgets.analysis.saving.records import save_result
from clusterwidgets.analysis.stability.trials import Stability, stability_of
from clusterwidgets.data.cluster_names import cluster_index, showing_names, titles
from clusterwidgets.data.messages import counted, listed
from clusterwidgets.data.writing import FilePath
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.matching import matching_order
from clusterwidgets.engine.validity.silhouette import silhouettes
from clusterwidgets.engine.validity.squares import within_squares, within_squares_of_distances


class Partition(Described, Documented):
    """Rows divided into clusters numbered 1..k. Statistics are computed on first use.

    Number 0 is noise: counted, but outside the statistics. Each method returns a subclass that adds its own
    outputs.

    Attributes:
        k: The number of clusters.
        tree, height: Where these clusters were cut from, if from a tree; otherwise None.
        model: For a method without a tree, the values that it fitted.
    """

    _internal = "space members cut family labels_noise predictor takes_k describe_method with_names"

    # The name of the method, if it is not a cut of a tree.
    family: str | None = None
    tree: Any = None
    height: float | None = None
    # The keywords of `tree.cut` that give these clusters.
    cut: Mapping[str, Any] = {}

    def __init__(self, space: Space, members: Ints) -> None:
        self.space = space
        # The cluster of each clustered row; `labels` is the same on the input's index.
        self.members = members
        self.k = int(members.max())
        # As they were given. Those of the space also hold any defaults that are the method's own.
        self._table_options: Mapping[str, Any] = space.options

    @property
    def variables(self) -> list[Hashable]:
        """The names of the columns that were clustered on; for clusters of columns, of the rows."""
        return list(self.space.variables)

    @property
    def _clusters(self) -> pd.Index:
        return cluster_index(self)

    @property
    def noise(self) -> int:
        """The number of rows labelled 0."""
        return int(np.count_nonzero(self.members == 0))

    def _as_labels(self, numbers: np.ndarray, index: pd.Index) -> pd.Series:
        return showing_names(self, as_labels(numbers, index, self.k, self.noise > 0))

    @property
    def labels(self) -> pd.Series:
        """Each input row's cluster; missing for a row that was left out."""
        return as_labels(self.space.on_input(self.members, -1), self.space.index, self.k, self.noise > 0)

    @property
    def sizes(self) -> pd.Series:
        """The rows in each cluster, and in 0 if there is noise: their number, or summed case weights."""
        return self._totals(self.space.case_weights).rename("size")

    @property
    def counts(self) -> pd.Series:
        """The number of rows in each cluster, whatever their case weights."""
        return self._totals(None).rename("rows")

    def _totals(self, weights: Floats | None) -> pd.Series:
        totals = pd.Series(np.bincount(self.members, weights, self.k + 1), titles(self))
        return totals if self.noise else totals.iloc[1:]

    @property
    def centers(self) -> pd.DataFrame:
        """Each cluster's mean of each variable, in original units.

        An ordinal variable gives its mean level, counted from 1 unless the levels are numbers; a true or
        false one, its share; and any other category, its commonest. Places give their middle on the globe.
        """
        return centres_of(self)

    @cached_property
    def _widths(self) -> Floats:
        return silhouettes(self.space.distances, self.members)

    @property
    def silhouettes(self) -> pd.Series:
        """Each row's silhouette width. A singleton scores 0."""
        return pd.Series(self.space.on_input(self._widths, np.nan), self.space.index, name="silhouette")

    @property
    def silhouette(self) -> float:
        """The mean silhouette width; NaN for one cluster, or one cluster a row."""
        return float(self.silhouettes.mean())

    def _squares(self, members: Ints, k: int) -> Floats:
        if self.space.coordinates is None:
            return within_squares_of_distances(self.space.distances, members, k)
        return within_squares(self.space.coordinates, members, k)

    @cached_property
    def _within(self) -> Floats:
        return self._squares(self.members, self.k)

    @property
    def wss_by_cluster(self) -> pd.Series:
        return pd.Series(self._within, self._clusters, name="wss", copy=True)

    @property
    def wss(self) -> float:
        """The within-cluster sum of squares, in the standardised space."""
        return float(self._within.sum())

    @cached_property
    def total_ss(self) -> float:
        return float(self._squares(np.minimum(self.members, 1), 1)[0])

    @property
    def between_ss(self) -> float:
        return self.total_ss - self.wss

    @lazy_on_dask
    def predict(self, new_rows: Any) -> pd.Series:
        """The cluster of each new row, after the same preparation and by the method's own rule.

        For a cut of a tree that is the nearest centre or, where there is none, the least mean distance.
        A row that cannot be placed gets a missing label, and a bad cell a warning; `score` has the reasons.
        With a precomputed matrix, pass each new row's distances or similarities to the clustered rows; with
        `of="columns"`, pass new columns. A Dask DataFrame gives a lazy Dask Series.

        Parameters:
            new_rows: A table with the variables, one row, or a Dask DataFrame.

        Returns:
            Labels on the new rows' index.

        Examples:
            >>> import clusterwidgets as cw
            >>> df = cw.datasets.iris()
            >>> cw.kmeans(df, 3).predict(df.iloc[[0, 60, 140]]).tolist()
            [2, 1, 3]
        """
        numbers, index, faults = placed(self.space, new_rows, lambda found: found.settled(self._assign))
        warn_of(faults, index)
        return self._as_labels(numbers, index)

    def score(self, new_rows: Any) -> Scoring:
        """`predict`, with each row's reason or remoteness, and how the new rows differ from the old.

        Parameters:
            new_rows: As in `predict`, but in memory.

        Returns:
            The `table` of rows, and the `shares` and `profiles` before and now.

        Examples:
            >>> import clusterwidgets as cw
            >>> df = cw.datasets.iris()
            >>> cw.kmeans(df, 3).score(df.head(2).assign(**{"Petal.Width": [9, "wide"]})).problems.to_dict()
            {'Petal.Width is not a number': 1}
        """
        scoring = Scoring(self)
        scoring.table = scoring.add(new_rows)
        return scoring

    def _assign(self, found: NewItems) -> Ints:
        """The method's rule: each new item's cluster number, or -1."""
        space = self.space
        if self.k == 0:
            return np.where(found.usable, 0, -1)
        # Under absolute correlation, opposite profiles share a cluster and cancel in its centre.
        cancels = space.proximity.absolute and space.proximity.ceiling
        if space.measuring and space.coordinates is not None and not cancels:
            centres = space.measuring.centres(space.measuring.items, self.members, self.k)
            return found.spread(found.measured_among(centres, nearest))
        is_long = space.measuring and self.k > 1 and len(found.items) > 2 * PROBES
        return least_mean_distance(found, self.members, self.k, self._mean_distances if is_long else None)

    @cached_property
    def _mean_distances(self) -> MeanDistances:
        return MeanDistances.of(self.space, self.members, self.k)

    @property
    def labels_noise(self) -> bool:
        """Whether `predict` may give 0."""
        return self.noise > 0 or not self.takes_k

    def predictor(self, columns: pd.DataFrame) -> Any:
        """What Dask's workers need in order to label rows with these columns."""
        if self.space.of_columns:
            raise ValueError("These are clusters of columns, and Dask divides rows. Call compute() first.")
        self.predict(columns)
        return self

    def save(self, path: FilePath, *, annotations: bool = False) -> None:
        """Write these clusters to a file that `cw.load` opens.

        The file holds your rows: the variables, and the columns that name, weight or divide them.

        Parameters:
            path: Any name; .cw is usual.
            annotations: Whether to keep every column.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).save("clusters.cw")
        """
        save_result(path, self, annotations=annotations)

    @property
    def notes(self) -> list[str]:
        """What was left out, and what to know before trusting this cut."""
        return self.space.describe_left_out()

    def refit(self, space: Space | None = None, k: int | None = None) -> "Partition":
        """What the same method, with the same settings, finds for another k.

        Parameters:
            space: Other rows, as stability tests give them.
            k: Default: as before.

        Returns:
            The new clusters.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).refit(k=2).sizes.tolist()
            [100, 50]
        """
        raise ValueError("These clusters come with no method that could be run again.")

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that give these clusters, or their tree, again from the same table."""
        return dict(self._table_options)

    @property
    def takes_k(self) -> bool:
        """Whether `refit` can be asked for another number of clusters."""
        return False

    def tables(self) -> dict[str, pd.DataFrame]:
        """The method's own printed outputs, by title.

        Returns:
            The tables; none for a cut of a tree.

        Examples:
            >>> import clusterwidgets as cw
            >>> list(cw.kmedoids(cw.datasets.iris(), 3).tables())[0]
            'Medoids'
        """
        return {}

    def refine(self, **keywords: Any) -> Any:
        """k-means, started from these clusters' centres. They keep their numbers.

        Parameters:
            **keywords: Those of `kmeans`.

        Returns:
            What `kmeans` returns.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).cut(4).refine().sizes.tolist()
            [16, 13, 13, 8]
        """
        kmeans, change = FAMILIES["kmeans"], {**keywords, "start": self}
        choices = Choices(self.options if self.family == "kmeans" else of_table(self.options))
        return kmeans.derive(
            self.space.own_table, choices.changed(change, kmeans.all_keywords), change, self.space
        )

    def renumbered_like(self, other: "Partition") -> Self:
        """The same clusters, numbered so that as many rows as possible have their number in `other`.

        Parameters:
            other: Clusters of the same table.

        Returns:
            A result of the same kind.

        Examples:
            >>> import clusterwidgets as cw
            >>> df = cw.datasets.iris()
            >>> cw.kmeans(df, 3).renumbered_like(cw.hierarchical(df).cut(3)).sizes.tolist()
            [47, 50, 53]
        """
        if len(other.space.index) != len(self.space.index):
            raise ValueError("Only clusters of the same table can be matched, and these differ in length.")
        theirs = other.space.on_input(other.members, 0)[self.space.rows]
        return self.reordered(matching_order(self.members, theirs, self.k))

    def reordered(self, order: Ints) -> Self:
        """The same clusters, with the one now numbered `order[i] + 1` numbered i + 1.

        Parameters:
            order: Each of 0 to k-1, once.

        Returns:
            A result of the same kind.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).reordered([2, 1, 0]).sizes.tolist()
            [47, 50, 53]
        """
        order = np.asarray(order, np.intp)
        if not np.array_equal(np.sort(order), np.arange(self.k)):
            raise ValueError(f"order must hold each of 0 to {self.k - 1} once: the cluster numbers, less 1.")
        renumbered = self._renumbered(np.append(0, np.argsort(order) + 1)[self.members], order)
        renumbered._table_options = self._table_options
        return renumbered.with_names({new: self._names.get(old) for new, old in enumerate(order + 1, 1)})

    def _renumbered(self, members: Ints, order: Ints) -> Self:
        return type(self)(self.space, members)

    def stability(
        self,
        perturbation: str = "bootstrap",
        *,
        trials: int = 100,
        amount: float | None = None,
        seed: int = 0,
    ) -> Stability:
        """Disturb the table, run the same method again, and see which clusters and rows come back.

        Parameters:
            perturbation: "bootstrap" resamples the rows, "noise" adds errors, "halves" clusters each half
                of a random split, "order" shuffles the rows, and "variable" leaves out each one in turn.
            trials: How many times; for "variable", at most that many.
            amount: For "noise": the errors' size, in standard deviations of each variable, and the share
                of categories that are redrawn. Default: 0.1.
            seed: Another seed gives other disturbances.

        Returns:
            Each cluster's `jaccard`, and the rows that are `wavering`.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 2).stability(trials=10).clusters["verdict"].tolist()
            ['very stable', 'very stable']
        """
        return stability_of(self, perturbation, trials, amount, seed)

    def describe_method(self) -> str:
        return self.space.describe_measure()

    def __repr__(self) -> str:
        shown = self.sizes[self._clusters].round(1).items()
        sizes = listed((f"{name} " * isinstance(name, str) + f"{size:,.15g}" for name, size in shown), 20)
        return "\n".join(
            [
                f"{counted(self.k, 'cluster')} of {self.space.describe_size()} ({self.describe_method()})",
                f"Sizes: {sizes}" + (f"; noise: {self.noise:,}" if self.noise else ""),
                *self.notes,
            ]
        )
