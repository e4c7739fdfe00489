"""The clusters under a cut of a tree."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.engine.arrays import Ints


class TreeCut(Partition):
    """What `Tree.cut` returns."""

    def __init__(self, tree: Any, members: Ints, cut: Mapping[str, Any], height: float | None) -> None:
        super().__init__(tree.space, members)
        self.tree, self.cut, self.height = tree, cut, height

    @property
    def notes(self) -> list[str]:
        return self.tree.notes_at(self.cut["k"]) if "k" in self.cut else self.tree.notes

    @property
    def options(self) -> dict[str, Any]:
        return self.tree.options

    @property
    def takes_k(self) -> bool:
        return True

    def refit(self, space: Space | None = None, k: int | None = None) -> Partition:
        tree = self.tree if space is None else self.tree.refit(space)
        min_size = max(round(self.cut.get("min_size", 1) * tree.n / self.tree.n), 1)
        # Branches too small to be clusters count too.
        branches = len(self.cut["nodes"]) if "nodes" in self.cut else self.cut["k"]
        return tree.cut(min(branches, tree.n) if k is None else k, min_size=min_size)

    def _renumbered(self, members: Ints, order: Ints) -> Self:
        nodes = np.array(self.cut.get("nodes") or self.tree.nodes_at(self.cut["k"]))
        kept = self.tree.hierarchy.sizes[nodes] >= self.cut.get("min_size", 1)
        nodes[kept] = nodes[kept][order]
        others = {keyword: value for keyword, value in self.cut.items() if keyword != "k"}
        return type(self)(self.tree, members, {**others, "nodes": nodes.tolist()}, self.height)

    def describe_method(self) -> str:
        return self.tree.describe_method()
