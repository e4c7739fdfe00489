"""Linkages ranked by how faithfully their trees keep the distances."""

from collections.abc import Iterable

import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.hierarchical import TREES
from clusterwidgets.analysis.results.linkages import default_method, offered_methods
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.data.messages import choose
from clusterwidgets.engine.linkage import METHODS
from clusterwidgets.engine.validity.indices.evidence import sample_of

CLASSICAL = ("ward", "average", "complete", "single", "weighted", "centroid", "median")


class LinkageRanking:
    """The result of `compare` for one table or tree.

    Attributes:
        trees: Each linkage's tree by name, from the highest cophenetic correlation down.
        notes: What was sampled.
    """

    def __init__(self, trees: Iterable[Tree], notes: list[str], left_out: list[str]) -> None:
        by_name = {tree.method.name: tree for tree in trees}
        correlations = pd.Series({name: tree.cophenetic_correlation for name, tree in by_name.items()})
        self._correlations = correlations.sort_values(ascending=False, kind="stable").rename_axis("method")
        self.trees = {name: by_name[name] for name in self._correlations.index}
        self.notes, self._left_out = notes, left_out

    @property
    def best(self) -> Tree:
        """The tree whose merge heights follow the distances most closely."""
        return next(iter(self.trees.values()))

    @property
    def table(self) -> pd.DataFrame:
        """Each linkage's `cophenetic_correlation`, agglomerative `coefficient` and number of `inversions`."""
        return self._correlations.to_frame("cophenetic_correlation").assign(
            coefficient=[tree.coefficient for tree in self.trees.values()],
            inversions=[len(tree.hierarchy.inversions) for tree in self.trees.values()],
        )

    def sizes(self, k: int) -> pd.DataFrame:
        """The sizes of each linkage's k clusters, largest first: some only peel off outliers."""
        sizes = [sorted(tree.cut(k).sizes, reverse=True) for tree in self.trees.values()]
        return pd.DataFrame(sizes, self._correlations.index, pd.RangeIndex(1, int(k) + 1, name="rank"))

    def __repr__(self) -> str:
        space = self.best.space
        heading = f"Linkages of {space.describe_size()} ({space.describe_measure()})"
        table = self.table.to_string(float_format="{:.3f}".format)
        return "\n".join([heading, table, *self._left_out, *self.notes])


def rank_linkages(
    space: Space, own: Tree | None, methods: Iterable[str] | None, sample: int | None
) -> LinkageRanking:
    """`own`, a tree of this space, is ranked too unless `methods` are named."""
    notes, left_out = [], space.describe_left_out()
    if sample is not None and (sample := whole_number("sample", sample, 3)) < space.n:
        notes.append(f"From a sample of {sample:,} of the {space.n:,} rows.")
        space = space.take(sample_of(space.n, sample, seed=0))
        own = own.refit(space) if own and own.method in METHODS else None
    known = {own.method.name: own} if own else {}
    if methods is None:
        usual = (*CLASSICAL, default_method(space))
        names = [*known, *(method.name for method in offered_methods(space) if method.name in usual)]
    else:
        names = [
            choose(METHODS, name, "methods").name
            for name in ([methods] if isinstance(methods, str) else methods)
        ]
    if not names:
        raise ValueError('methods is empty. Name some, as in ["ward", "average"], or leave it out.')
    trees = [known.get(name) or TREES.run(space, {"method": name}) for name in dict.fromkeys(names)]
    return LinkageRanking(trees, notes, left_out)
