"""The partition that TwoStep returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Features
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.twostep.assumptions import assumption_table
from clusterwidgets.analysis.methods.twostep.model import TwoStepModel
from clusterwidgets.analysis.results.assignment import NewItems
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.lazy import cluster_sizes
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.cluster_names import titles
from clusterwidgets.data.frames import names_among
from clusterwidgets.data.messages import counted, listed
from clusterwidgets.data.writing import FilePath
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy


@dataclass(frozen=True)
class Subclusters:
    """The tree that TwoStep cuts. Its leaves are sub-clusters, and its heights their merge distances."""

    hierarchy: Hierarchy
    # The leaf of each row of the partition's space, or -1 for an outlier; and each leaf's rows in all.
    of_rows: Ints
    counts: Ints
    height_label: str
    # For each node, what `number_keys` gives.
    keys: Ints

    def number_keys(self, nodes: Ints) -> Ints:
        """In any cut, the clusters are numbered 1..k in the order of their nodes' keys."""
        return self.keys[nodes]


class TwoStepPartition(FittedPartition[TwoStepModel]):
    """The result of `twostep`. `model` labels and takes in new rows without the table, and saves as XML."""

    _internal = "assigned source"

    family = "twostep"

    # The Dask DataFrame that `space` is a sample of.
    source: Any = None

    @classmethod
    def assigned(
        cls, space: Space, rows: Floats, model: TwoStepModel, keywords: Mapping[str, Any], source: Any = None
    ) -> Self:
        assert model.owners is not None
        members, before = model.assign(rows), np.append(model.leaf_clusters, 0)[model.owners]
        # A cluster that would lose every row keeps its own, so that there are always k.
        while len(emptied := np.flatnonzero(np.bincount(members, minlength=model.k + 1)[1:] == 0)):
            own = np.isin(before, emptied + 1)
            members[own] = before[own]
        if source is not None:
            model = replace(model, sizes=cluster_sizes(model, source[model.coding.columns]))
        partition = cls(space, members, model, keywords)
        partition._rows, partition.source = rows, source
        return partition

    def _renumbered(self, members: Ints, order: Ints) -> Self:
        sizes = None if self.model.sizes is None else self.model.sizes[np.append(0, order + 1)]
        model = replace(self.model, nodes=self.model.nodes[order], sizes=sizes)
        partition = type(self)(self.space, members, model, self._keywords)
        partition.source = self.source
        return partition

    @property
    def labels(self) -> pd.Series:
        """Each input row's cluster; missing for a row that was left out. Lazy, for a Dask DataFrame."""
        return super().labels if self.source is None else self.predict(self.source)

    @property
    def noise(self) -> int:
        """The number of rows labelled 0."""
        return super().noise if self.model.sizes is None else int(self.model.sizes[0])

    def _totals(self, weights: Floats | None) -> pd.Series:
        if self.model.sizes is None:
            return super()._totals(weights)
        return pd.Series(self.model.sizes, titles(self)).iloc[0 if self.noise else 1 :]

    @cached_property
    def _rows(self) -> Floats:
        return self.model.coding.read(self.space.table.iloc[self.space.rows])[0]

    @property
    def subclusters(self) -> Subclusters:
        """The tree that is cut, and the `counts` of the rows in its leaves."""
        model, hierarchy = self.model, self.model.hierarchy
        assert model.owners is not None
        label = "Euclidean distance" if model.layout.euclidean else "Log-likelihood distance"
        keys = model.number_keys(np.arange(2 * hierarchy.n - 1))
        return Subclusters(hierarchy, model.owners, hierarchy.row_counts[: hierarchy.n], label, keys)

    @property
    def criteria(self) -> pd.DataFrame:
        """SPSS's auto-clustering table: BIC or AIC by k, its change, and the two ratios that choose k."""
        return self.model.criteria

    @cached_property
    def quality(self) -> float:
        """SPSS's silhouette, by distances to whole clusters. It is fair above 0.2 and good above 0.5."""
        if self.k < 2:
            return np.nan
        inside = self.members > 0
        rows, members = self._rows[inside], self.members[inside]
        layout, clusters = self.model.layout, self.model.clusters
        total = 0.0
        for position in range(self.k):
            some = rows[members == position + 1]
            own = layout.nearest(clusters[[position]], some)[1]
            other = layout.nearest(np.delete(clusters, position, axis=0), some)[1]
            total += ((other - own) / np.maximum(np.maximum(own, other), np.finfo(float).tiny)).sum()
        return float(total / len(rows))

    def _as_tested(self, features: Features) -> Features:
        """Ordinal variables count as categories, as they did in the fit."""
        ordered = features.ordered & ~names_among(features.names, self.model.coding.categorical)
        return replace(features, ordered=ordered)

    def assumptions(self) -> pd.DataFrame:
        """Whether, within the clusters, variables are independent, and normal or multinomial.

        `effect` is |r|, eta or Cramér's V, and for normality the larger of |skewness| and |kurtosis| / 2.
        An assumption is `doubtful` where that reaches 0.3 (1 for normality) and is significant.
        """
        coding, inside = self.model.coding, self.members > 0
        numbers, codes = np.hsplit(self._rows[inside], [coding.layout.continuous])
        names = [str(name) for name in coding.continuous]
        if coding.projection is not None:
            names = [f"Factor {number + 1}" for number in range(numbers.shape[1])]
        categories = codes.astype(np.intp) - coding.layout.offsets
        return assumption_table(
            numbers, names, categories, [str(name) for name in coding.categorical], self.members[inside]
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        sizes = self.sizes.to_frame().assign(share=self.sizes / self.sizes.sum())
        return {
            "Auto-clustering": self.criteria,
            "Cluster sizes": sizes,
            "Centres": self.centers,
            **self._category_tables(),
            "Variable importance": self.importance(),
            "Importance by cluster": self.importance(by_cluster=True),
            "Assumptions": self.assumptions(),
        }

    def _category_tables(self) -> dict[str, pd.DataFrame]:
        categorical = self.model.coding.categorical
        return {"Category shares": self.profile(on=categorical).shares} if categorical else {}

    def _assign(self, found: NewItems) -> Ints:
        """The closest cluster by TwoStep's own distance; 0 for an outlier."""
        return self.model.numbers(found.frame, found.faults)

    def predictor(self, columns: pd.DataFrame) -> TwoStepModel:
        return self.model.predictor(columns)

    def save(self, path: FilePath, *, annotations: bool = False, tree: bool = False) -> None:
        """As for any partition. A name that ends in .xml gets only `model`; `tree` adds its CF tree."""
        if Path(path).suffix.lower() == ".xml":
            self.model.save(path, tree=tree)
        else:
            super().save(path, annotations=annotations)

    def refit(self, space: Space | None = None, k: int | None = None) -> Partition:
        """For another k, the same hierarchy is cut again and the rows are assigned anew."""
        if space is not None and space is not self.space:
            return super().refit(space, k or self.k)
        model = self.model.cut(self.model.rules.k if k is None else k)
        keywords = self._keywords if k is None else {**self._keywords, "k": model.k}
        partition = self.assigned(self.space, self._rows, model, keywords, self.source)
        partition._table_options = self._table_options
        return partition

    def again(self, space: Space | None = None, **change: Any) -> Self:
        if self.source is None or space is not None:
            return super().again(space, **change)
        return self.entry(self.source, self.options | change)

    @property
    def chooses_k_by(self) -> str:
        return self.model.rules.criterion.upper()

    def describe_method(self) -> str:
        coding, space = self.model.coding, self.space
        if coding.categorical:
            steps = coding.preparation.derivation.describe(space.variables)
        else:
            steps = space.describe_measure().split(", ", 1)[1:]
        return ", ".join([self.model.describe_method(), *steps])

    @property
    def notes(self) -> list[str]:
        notes, model = super().notes, self.model
        used = {*model.coding.continuous, *model.coding.categorical}
        if constant := [str(name) for name in self.space.variables if name not in used]:
            notes.append(f"Constant, so ignored: {listed(constant)}.")
        if model.sizes is not None and model.n > self.space.n:
            notes.append(f"The clusters and their sizes come from all {model.n:,} rows.")
        if model.incomplete:
            notes.append(f"{counted(model.incomplete, 'incomplete row')} left out.")
        if model.summary.threshold:
            notes.append(f"Rows were summarised in {counted(model.hierarchy.n, 'sub-cluster')}.")
        if model.rules.k is None and self.k == model.rules.max_k > 1:
            notes.append(
                f"k reached its limit of {self.k}. Allow more to see whether there are more clusters."
            )
        if model.coding.categorical:
            notes.append("Silhouettes, WSS and distances between rows use Gower's measure.")
        return notes
