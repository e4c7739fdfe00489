"""What TwoStep has learned: enough to label new rows, to take them in, and to choose another k."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.methods.imported import checked_linkage
from clusterwidgets.analysis.methods.twostep.rules import Rules
from clusterwidgets.analysis.methods.twostep.variables import Coding, Unseen
from clusterwidgets.analysis.methods.twostep.xml_writing import write_model
from clusterwidgets.analysis.results.assignment import (
    as_labels,
    new_frame,
    row_blocks,
    warn_of,
    with_column_names,
)
from clusterwidgets.analysis.results.lazy import lazy_on_dask
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.new_rows import UNSEEN, Faults, with_columns
from clusterwidgets.data.refusals import (
    lapsing,
)
from clusterwidgets.data.scales import is_non_answer
from clusterwidgets.data.writing import FilePath
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.twostep.features import Layout
from clusterwidgets.engine.twostep.merging import Criteria, agglomerate, choose_k, criteria
from clusterwidgets.engine.twostep.summary import Summary, summarise

SAVE_THE_TREE = "Save the original with tree=True, to keep its CF tree."


@dataclass(frozen=True, repr=False, eq=False)
class TwoStepModel(Documented):
    """The clusters of a TwoStep result and, unless it was saved without, their CF tree."""

    _internal = (
        "coding rules summary linkage nodes owners sizes incomplete of layout hierarchy number_keys "
        "has_tree without_tree seen "
        "leaf_clusters clusters reach assign numbers predictor labels_noise describe_method"
    )

    coding: Coding
    rules: Rules
    summary: Summary
    # The hierarchy over the sub-clusters, and the node of cluster 1, 2, ...
    linkage: Floats
    nodes: Ints
    # While the model belongs to a partition: the sub-cluster of each of its rows, or -1.
    owners: Ints | None = None
    # Where the partition holds only a sample: the rows of cluster 0, 1, ... in all, and the rows left out.
    sizes: Ints | None = None
    incomplete: int = 0
    # False where the clusters themselves stand in for the sub-clusters.
    has_tree: bool = True

    @classmethod
    def of(cls, coding: Coding, rules: Rules, summary: Summary, owners: Ints | None = None) -> "TwoStepModel":
        if owners is not None:
            owners = np.where(owners < len(summary.leaves), owners, -1)
        linkage = agglomerate(summary.leaves, coding.layout)
        return cls(coding, rules, summary, linkage, np.empty(0, np.intp), owners).cut(rules.k)

    @property
    def k(self) -> int:
        return len(self.nodes)

    @property
    def n(self) -> int:
        """The number of rows that the model has seen."""
        return int(self.summary.leaves[:, 0].sum() + self.summary.noise[:, 0].sum())

    @property
    def distance(self) -> str:
        return "euclidean" if self.layout.euclidean else "loglikelihood"

    @property
    def labels_noise(self) -> bool:
        return self.rules.limits.outliers > 0

    @property
    def layout(self) -> Layout:
        return self.coding.layout

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.linkage, self.summary.leaves[:, 0].astype(np.intp))

    def number_keys(self, nodes: Ints) -> Ints:
        """In any cut, the clusters are numbered 1..k in the order of their nodes' keys."""
        return (self.hierarchy.first_rows if self.rules.convention else self.hierarchy.numbers)[nodes]

    @cached_property
    def _criteria(self) -> Criteria:
        return criteria(self.summary.leaves, self.hierarchy, self.layout, self.rules.max_k)

    @property
    def automatic_k(self) -> int:
        """The number of clusters that the criterion chooses."""
        return choose_k(getattr(self._criteria, self.rules.criterion), self._criteria.ratios)

    @property
    def criteria(self) -> pd.DataFrame:
        """SPSS's auto-clustering table: the criterion by k, its change, and the two ratios that choose k."""
        values = getattr(self._criteria, self.rules.criterion)
        changes = np.diff(values, prepend=np.nan)
        columns = {
            self.rules.criterion: values,
            "change": changes,
            "ratio_of_changes": changes / (changes[:2][-1] or np.nan),
            "ratio_of_distances": self._criteria.ratios,
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(values) + 1, name="k"))

    def cut(self, k: int | None = None) -> "TwoStepModel":
        """The same hierarchy with k clusters; by default, as many as the criterion chooses."""
        most = self.hierarchy.n
        if k is not None and (k := whole_number("k", k)) > most:
            if not self.has_tree:
                raise ValueError(
                    f"This model has only its {counted(most, 'cluster')}, not {k}. {SAVE_THE_TREE}"
                )
            raise lapsing(
                "k",
                f"must be from 1 to {most}, the number of sub-clusters, not {k}. If the table has more "
                "distinct rows than that, give the CF tree more branches or levels.",
                most,
            )
        nodes = self.hierarchy.cut_nodes(self.automatic_k if k is None else k)
        nodes = nodes[np.argsort(self.number_keys(nodes))]
        return replace(self, rules=replace(self.rules, k=k), nodes=nodes, sizes=None)

    @cached_property
    def leaf_clusters(self) -> Ints:
        """The cluster of each sub-cluster."""
        order = np.argsort(self.hierarchy.starts[self.nodes])
        return self.hierarchy.labels(self.nodes[order], order)

    @cached_property
    def clusters(self) -> Floats:
        return self.layout.pooled(self.summary.leaves, self.leaf_clusters - 1)

    @cached_property
    def reach(self) -> float:
        """A row at least this far from its nearest cluster is an outlier."""
        layout = self.layout
        if not self.rules.limits.outliers:
            return np.inf
        if not layout.euclidean:
            seen = np.add.reduceat(self.seen, layout.offsets)
            return float(np.log(self.coding.spans / np.sqrt(layout.variances)).sum() + np.log(seen).sum())
        spread = (layout.squares(self.clusters) / self.clusters[:, :1]).mean()
        # SPSS's limit ignores the number of variables, and with ten it makes nearly every row an outlier.
        return 2 * float(np.sqrt(spread * (1 if self.rules.convention == "spss" else layout.continuous)))

    @cached_property
    def seen(self) -> Ints:
        """For each category of each variable, 1 if some row has been in it."""
        if self.has_tree:
            return np.count_nonzero(self.layout.tallies(self.summary.entries), axis=0).clip(max=1)
        levels = self.coding.preparation.levels
        return np.array(
            [not isinstance(each, Unseen) for name in self.coding.categorical for each in levels[name]],
            np.intp,
        )

    def without_tree(self) -> "TwoStepModel":
        """The same clusters and predictions, from no sum over fewer rows than a cluster."""
        tips, k = self.hierarchy.n, self.k
        places = np.argsort(np.argsort(self.hierarchy.first_rows[self.nodes]))
        renamed = np.zeros(2 * tips - 1)
        renamed[self.nodes], renamed[2 * tips - k :] = places, np.arange(k, 2 * k - 1)
        linkage = self.linkage[tips - k :].copy()
        linkage[:, :2] = renamed[linkage[:, :2].astype(np.intp)]
        linkage = checked_linkage(linkage[:, :3]) if k > 1 else linkage
        summary = Summary(
            self.clusters[np.argsort(places)], self.summary.noise[:0], self.rules.limits.threshold
        )
        return TwoStepModel(
            self.coding.naming_only(self.seen), self.rules, summary, linkage, places, has_tree=False
        )

    def assign(self, rows: Floats) -> Ints:
        """Cluster numbers for the engine's rows: 0 for an outlier, and -1 for a category never seen."""
        closest, least = self.layout.nearest(self.clusters, rows)
        numbers = closest + 1
        if self.rules.limits.outliers:
            # A row on its cluster's centre is no outlier, even where the clusters have no spread.
            numbers[(least >= self.reach) & (least > 1e-9 * np.sqrt(self.layout.variances.sum()))] = 0
        if not self.seen.all():
            numbers[~self.seen[rows[:, self.layout.continuous :].astype(np.intp)].all(axis=1)] = -1
        return numbers

    def _frame(self, new_rows: Any) -> pd.DataFrame:
        frame = with_column_names(new_frame(new_rows), self.coding.preparation.variables)
        return with_columns(frame, self.coding.columns)

    def predictor(self, columns: pd.DataFrame) -> "TwoStepModel":
        """What workers need in order to label rows with these columns."""
        self._frame(columns)
        return replace(self, owners=None)

    @lazy_on_dask
    def predict(self, new_rows: Any) -> pd.Series:
        """Each row's closest cluster; 0 for an outlier; missing if too empty or in an unknown category."""
        frame = self._frame(new_rows)
        numbers, faults = np.empty(len(frame), np.int32), Faults(len(frame))
        for rows in row_blocks(frame):
            numbers[rows] = self.numbers(frame.iloc[rows], some := Faults(rows.stop - rows.start))
            faults.take_over(rows, some)
        warn_of(faults, frame.index)
        return as_labels(numbers, frame.index, self.k, self.labels_noise)

    def numbers(self, frame: pd.DataFrame, faults: Faults) -> Ints:
        """Each row's cluster, or -1 with its reason in `faults`."""
        rows, usable = self.coding.read_block(frame, faults)
        numbers, unseen = np.full(len(frame), -1), np.zeros((len(frame), len(self.coding.categorical)), bool)
        numbers[usable] = self.assign(rows)
        unseen[usable] = self.seen[rows[:, self.layout.continuous :].astype(np.intp)] == 0
        faults.note_cells(unseen, self.coding.categorical, UNSEEN)
        return numbers

    def update(self, new_rows: Any) -> "TwoStepModel":
        """A new model, whose CF tree also holds these rows and has been clustered again.

        They must be unseen rows from the same population: the stored scaling and settings stay.
        Rows that `predict` cannot place are left out.
        """
        if self.labels_noise and not self.has_tree:
            raise ValueError(
                f"Outliers can only be told among sub-clusters, and this model has none. {SAVE_THE_TREE}"
            )
        frame = self._frame(new_rows)
        coding = self.coding.making_room_for(frame)
        rows, _ = coding.read(frame)
        for name in coding.categorical:
            levels = coding.preparation.levels[name]
            unknown = frame[name][frame[name].notna() & ~frame[name].isin(levels)].unique().tolist()
            is_scale = name in self.coding.preparation.recipe.orders
            if unknown := [each for each in unknown if not (is_scale and is_non_answer(each))]:
                raise ValueError(
                    f"Column {quoted(name)} holds {quoted(unknown[0])}, and the model only knows "
                    f"{listed(map(quoted, levels))}. Leave those rows out, or run twostep on all the rows."
                )
        summary, _ = summarise(rows, self.layout, self.rules.limits, self.rules.seed, self.summary)
        return TwoStepModel.of(coding, self.rules, summary)

    def save(self, path: FilePath, *, tree: bool = False) -> None:
        """Write the model as XML, which `cw.load` opens.

        `tree` adds the CF tree, for a larger k or a finer `update`. Its leaves may be single rows.
        """
        if tree and not self.has_tree:
            raise ValueError(f"This model has no CF tree. {SAVE_THE_TREE}")
        write_model(
            replace(self, coding=self.coding.naming_only(self.seen)) if tree else self.without_tree(), path
        )

    def describe_method(self) -> str:
        distance = "Euclidean" if self.layout.euclidean else "log-likelihood"
        chosen = "" if self.rules.k else f", k by {self.rules.criterion.upper()}"
        return f"TwoStep, {distance} distance{chosen}"

    def __repr__(self) -> str:
        size = counted(self.n, "row") + f" in {counted(self.hierarchy.n, 'sub-cluster')}" * self.has_tree
        variables = listed(map(str, self.coding.preparation.variables), 12)
        title = f"Model of {counted(self.k, 'cluster')}, from {size} ({self.describe_method()})"
        return f"{title}\nVariables: {variables}"
