"""`Clusterer`: every method as one scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from clusterwidgets.analysis.methods.hierarchical import TREES
from clusterwidgets.analysis.methods.registry import family_of
from clusterwidgets.analysis.results.assignment import new_items
from clusterwidgets.app.run import clustered
from clusterwidgets.data.frames import as_frame
from clusterwidgets.engine.arrays import Ints, sampled_rows
from clusterwidgets.engine.validity.silhouette import silhouettes

SCORED_ROWS = 5000


class Clusterer(ClusterMixin, BaseEstimator):
    """Any method of `explore` as a scikit-learn estimator, for a `Pipeline` or a grid search.

    An array is clustered on all its columns. A DataFrame may hold categories, empty cells and columns that
    are no variables, as anywhere else. `cw.explore(clusterer)` opens it once it is fitted.

    Parameters:
        method: A linkage or a method without a tree. Default: the linkage that suits the measure.
        n_clusters: Default: the method chooses. The density methods always do, and ignore it.
        metric, standardize: As in `explore`. Default: what suits the table.
        random_state: The seed of a method that has one. Default: 0.
        options: A dict of any other keywords of `explore`.

    Attributes:
        labels_: As in scikit-learn: from 0, with -1 for noise and for a row that was left out.
        partition_: The clusters, numbered from 1, with their profiles and statistics.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.Clusterer("ward", n_clusters=2).fit_predict(cw.datasets.usarrests())[:4].tolist()
        [1, 1, 1, 0]
    """

    def __init__(
        self,
        method: str | None = None,
        n_clusters: int | None = None,
        *,
        metric: Any = None,
        standardize: str | None = "auto",
        random_state: Any = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.method = method
        self.n_clusters = n_clusters
        self.metric = metric
        self.standardize = standardize
        self.random_state = random_state
        self.options = options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags

    def _table(self, X: Any, fitting: bool) -> Any:
        if hasattr(X, "columns"):
            # New rows may have their columns in any order, and bad cells.
            return validate_data(self, as_frame(X), skip_check_array=True) if fitting else X
        least = 2 if fitting else 1
        return validate_data(self, X, reset=fitting, ensure_all_finite="allow-nan", ensure_min_samples=least)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        given: dict[str, Any] = {"method": self.method, "k": self.n_clusters, "metric": self.metric}
        given |= {"standardize": self.standardize, **(self.options or {})}
        family = family_of(given["method"])
        if family is not TREES and "k" not in family.keywords:
            del given["k"]
        if (seed := self.random_state) is not None and "seed" in family.keywords:
            given["seed"] = seed.randint(2**31) if hasattr(seed, "randint") else seed
        self.partition_ = clustered(self._table(X, fitting=True), given)
        self.labels_ = _from_zero(self.partition_.labels)
        return self

    def predict(self, X: Any) -> Ints:
        """Each row's cluster, from 0, as `Partition.predict` finds it; -1 for noise or for no cluster."""
        check_is_fitted(self)
        return _from_zero(self.partition_.predict(self._table(X, fitting=False)))

    def score(self, X: Any, y: Any = None) -> float:
        """The mean silhouette of these rows in the clusters that `predict` gives them; of 5,000 at most.

        Noise counts as 0, and a single cluster scores -1, so that a search prefers neither.
        """
        check_is_fitted(self)
        part, table = self.partition_, as_frame(self._table(X, fitting=False))
        found = new_items(part.space, table.iloc[sampled_rows(len(table), SCORED_ROWS)])
        if (measuring := part.space.measuring) is None:
            raise ValueError("Distances to the clustered rows give no silhouette. Give the search a scoring.")
        numbers = found.settled(part._assign)[found.usable].clip(0)
        if len(np.unique(numbers[numbers > 0])) < 2:
            return -1.0
        widths = silhouettes(replace(measuring, items=found.items).distances(None), numbers)
        return float(np.nansum(widths) / len(found.usable))


def _from_zero(labels: pd.Series) -> Ints:
    return np.append(labels.cat.categories, 0).astype(np.intp)[labels.cat.codes] - 1
