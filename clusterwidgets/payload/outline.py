"""Any result as the browser sees it: rows in an order, under a tree whose nodes are the clusters.

A hierarchy is that already. TwoStep's tips are sub-clusters, and a flat partition gets a stand-in tree
with one tip a cluster; HDBSCAN's own tree is drawn over that.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree, locate_cut
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.payload.condensed import CondensedTree


@dataclass(frozen=True)
class Cut:
    """A straight cut at k and height or, once branches are edited, its own nodes; and any own colours."""

    k: int
    height: float | None = None
    nodes: tuple[int, ...] | None = None
    colors: tuple[str, ...] | None = None
    min_size: int = 1


class Outline(ABC):
    kind: ClassVar[str]
    # The clustered rows in the order in which they are drawn.
    leaf_order: Ints
    # Except in a flat outline: the tree that is cut.
    hierarchy: Hierarchy
    # The result's own number of each node that the browser holds, tips first.
    nodes: Ints

    @abstractmethod
    def describe(self) -> dict[str, Any]: ...

    @abstractmethod
    def locate(self, k: int | None, height: float | None) -> tuple[int, float | None]: ...

    @abstractmethod
    def partition(self, cut: Cut) -> Partition: ...

    @abstractmethod
    def cluster_nodes(self, cut: Cut) -> Ints:
        """The node of cluster 1, 2, ..."""

    def place_of(self, items: Ints) -> int | None:
        """Where in `nodes` the node of exactly these clustered rows is, if that holds for every cut."""
        return None

    @property
    def tips(self) -> int:
        return (len(self.nodes) + 1) // 2


def _describe_top(hierarchy: Hierarchy, tips: int, keys: Callable[[Ints], Ints]) -> dict[str, Any]:
    nodes, left, right = hierarchy.top(tips)
    first = hierarchy.n - tips
    return {
        "left": left,
        "right": right,
        "heights": hierarchy.heights[first:],
        # The height up to which the tips themselves were merged.
        "floor": hierarchy.levels[first - 1] if first else hierarchy.levels.min(initial=0),
        "weights": hierarchy.sizes[nodes[:tips]] if first else None,
        "keys": keys(nodes),
        "inversions": hierarchy.inversions[hierarchy.inversions >= first] - first,
        "heightLabel": "Height",
        "splitLabels": None,
    }


class TreeOutline(Outline):
    kind = "tree"

    def __init__(self, tree: Tree, tips: int) -> None:
        self.tree, self.hierarchy = tree, tree.hierarchy
        self.leaf_order = tree.hierarchy.leaf_order
        self.nodes = tree.hierarchy.top(tips)[0]

    def describe(self) -> dict[str, Any]:
        tree = self.tree
        return {
            **_describe_top(tree.hierarchy, self.tips, tree.number_keys),
            "heightLabel": tree.height_label,
            "splitLabels": tree.split_labels and tree.split_labels[tree.n - self.tips :],
        }

    def locate(self, k: int | None, height: float | None) -> tuple[int, float]:
        k, height = self.tree.locate_cut(k, height)
        if k > self.tips:
            raise ValueError(
                f"The explorer shows up to {self.tips:,} clusters of a tree this large, not {k:,}."
            )
        return k, height

    def partition(self, cut: Cut) -> Partition:
        if cut.nodes is not None:
            return self.tree.cut(nodes=cut.nodes, min_size=cut.min_size)
        partition = self.tree.cut(cut.k, min_size=cut.min_size)
        partition.height = cut.height
        return partition

    def cluster_nodes(self, cut: Cut) -> Ints:
        nodes = self.tree.nodes_at(cut.k) if cut.nodes is None else np.array(cut.nodes)
        return nodes[self.hierarchy.sizes[nodes] >= cut.min_size]

    def place_of(self, items: Ints) -> int | None:
        starts, sizes = self.hierarchy.starts, self.hierarchy.sizes
        first, last = starts[items].min(), starts[items].max()
        found = np.flatnonzero((starts[self.nodes] == first) & (sizes[self.nodes] == len(items)))
        return int(found[0]) if len(found) and last - first < len(items) else None


class SubclusterOutline(Outline):
    """The browser previews a cut by whole sub-clusters; Python then reassigns each row."""

    kind = "subclusters"

    def __init__(self, result: Any, along: Floats) -> None:
        self.result = result
        self.hierarchy = result.subclusters.hierarchy
        tips = self.hierarchy.n
        # Outliers come last, under no tip.
        self._tip_of_row = np.append(self.hierarchy.starts[:tips], tips)[result.subclusters.of_rows]
        self.leaf_order = np.lexsort((along, self._tip_of_row))
        self.nodes = self.hierarchy.top(tips)[0]

    def describe(self) -> dict[str, Any]:
        return {
            **_describe_top(self.hierarchy, self.tips, self.result.subclusters.number_keys),
            "weights": np.bincount(self._tip_of_row, minlength=self.tips)[: self.tips],
            "heightLabel": self.result.subclusters.height_label,
        }

    def locate(self, k: int | None, height: float | None) -> tuple[int, float]:
        return locate_cut(self.hierarchy, k, height)

    def partition(self, cut: Cut) -> Partition:
        return self.result if cut.k == self.result.k else self.result.refit(k=cut.k)

    def cluster_nodes(self, cut: Cut) -> Ints:
        nodes = self.hierarchy.cut_nodes(cut.k)
        return nodes[np.argsort(self.result.subclusters.number_keys(nodes))]


class FlatOutline(Outline):
    kind = "flat"

    def __init__(self, result: Partition, along: Floats) -> None:
        self.result = result
        branches = getattr(getattr(result, "model", None), "branches", None)
        self._condensed = branches and CondensedTree(branches, along)
        if self._condensed:
            # Noise lies beside the branch that sheds it, so each run of one label is a tip.
            self.leaf_order = self._condensed.leaf_order
            labels = result.members[self.leaf_order]
            starts = np.flatnonzero(np.diff(labels, prepend=-1))
            self._tip_sizes = np.diff([*starts, len(labels), len(labels)])
            self._cluster_tips = np.argsort(labels[starts])[len(starts) - result.k :]
        else:
            # The last tip is the noise.
            tips = max(result.k, 1) + 1
            tip_of_row = (result.members - 1) % tips
            self.leaf_order = np.lexsort((along, tip_of_row))
            self._tip_sizes, self._cluster_tips = np.bincount(tip_of_row, minlength=tips), np.arange(result.k)
        self.nodes = np.arange(2 * len(self._tip_sizes) - 1)

    def describe(self) -> dict[str, Any]:
        merges = np.arange(self.tips - 1)
        chain = np.column_stack(
            [np.where(merges, self.tips + merges - 1, 0), merges + 1, merges + 1, merges + 2]
        )
        return {
            **_describe_top(Hierarchy(chain.astype(float)), self.tips, lambda nodes: nodes),
            "weights": self._tip_sizes,
            "condensed": self._condensed and self._condensed.describe(self.result.members),
        }

    def locate(self, k: int | None, height: float | None) -> tuple[int, None]:
        if height is not None:
            raise ValueError("These clusters come from no tree, so there is no height to cut at. Set k.")
        return self.result.k, None

    def partition(self, cut: Cut) -> Partition:
        return self.result

    def cluster_nodes(self, cut: Cut) -> Ints:
        return self._cluster_tips
