"""Two trees of the same rows, compared."""

from functools import cached_property

import numpy as np
import pandas as pd

from clusterwidgets.analysis.comparing.agreement import PartitionComparison, describe_unshared, shared_items
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import number_between, whole_number
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage.arrange import with_swaps
from clusterwidgets.engine.validity.indices.evidence import sample_of
from clusterwidgets.engine.validity.tangles import entanglement, pruned, tree_correlations, untangled

# Beyond this many rows, the two correlations come from a sample.
CORRELATED_ROWS = 10_000
AGREEMENT_COLUMNS = [
    "adjusted_rand",
    "fowlkes_mallows",
    "fowlkes_mallows_expected",
    "fowlkes_mallows_variance",
]


class TreeComparison:
    """The result of `compare` for two trees; `Tanglegram` draws it. Statistics are computed on first use."""

    def __init__(self, first: Tree, second: Tree, untangle: bool = True, power: float = 1.5) -> None:
        self.first: Tree = first
        self.second: Tree = second
        self.power: float = number_between("power", power, 0.1, 100)
        self.untangle: bool = untangle
        # The leaves that the two share, as each tree numbers them.
        self.leaves: tuple[Ints, Ints] = shared_items(first.space, second.space)
        own, own_kept = pruned(first.hierarchy, self.leaves[0])
        other, other_kept = pruned(second.hierarchy, self.leaves[1])
        self._given: tuple[Hierarchy, Hierarchy] = own, other
        self._kept: tuple[Ints, Ints] = own_kept, other_kept

    @cached_property
    def facing(self) -> tuple[Hierarchy, Hierarchy]:
        """The two trees over their shared leaves, turned as they are drawn."""
        return untangled(*self._given, self.power) if self.untangle else self._given

    @property
    def turned(self) -> list[Hierarchy]:
        """The two whole trees, with their branches turned as in `facing`."""
        turned = []
        for tree, given, kept, facing in zip(
            (self.first, self.second), self._given, self._kept, self.facing, strict=True
        ):
            swapped = np.zeros(tree.n - 1, bool)
            swapped[kept] = facing.left != given.left
            turned.append(Hierarchy(with_swaps(tree.linkage, swapped)))
        return turned

    @property
    def leaf_orders(self) -> tuple[Ints, Ints]:
        """Each tree's leaves as drawn, as positions in the first tree's input."""
        rows = self.first.space.rows[self.leaves[0]]
        return rows[self.facing[0].leaf_order], rows[self.facing[1].leaf_order]

    @property
    def entanglement(self) -> float:
        """How far the two `leaf_orders` differ: 0 if they are the same, and 1 if they are opposite."""
        return entanglement(*self.facing, self.power)

    @property
    def initial_entanglement(self) -> float:
        """`entanglement` of the trees' own leaf orders, before untangling."""
        return entanglement(*self._given, self.power)

    @cached_property
    def _correlations(self) -> tuple[float, float]:
        rows = sample_of(self._given[0].n, CORRELATED_ROWS, seed=0)
        return tree_correlations(*(pruned(tree, rows)[0] for tree in self._given))

    @property
    def cophenetic_correlation(self) -> float:
        """Pearson's r between the heights at which the two trees join each pair of rows."""
        return self._correlations[0]

    @property
    def bakers_gamma(self) -> float:
        """Spearman's correlation between the stages at which the two trees join each pair of rows."""
        return self._correlations[1]

    def cut(self, k: int, second_k: int | None = None) -> PartitionComparison:
        """Compare the first tree's cut at k with the second's, at the same k unless another is given."""
        return PartitionComparison(self.first.cut(k), self.second.cut(k if second_k is None else second_k))

    def agreement(self, k_max: int = 10) -> pd.DataFrame:
        """Adjusted Rand and Fowlkes-Mallows between the two cuts, for k = 2..k_max."""
        last = min(whole_number("k_max", k_max), self.first.n, self.second.n)
        ks = pd.RangeIndex(2, last + 1, name="k")
        rows = [[getattr(cut, name) for name in AGREEMENT_COLUMNS] for cut in map(self.cut, ks)]
        return pd.DataFrame(np.reshape(rows, (-1, len(AGREEMENT_COLUMNS))), ks, AGREEMENT_COLUMNS)

    @property
    def notes(self) -> list[str]:
        shared = self._given[0].n
        notes = describe_unshared(shared, self.first.n, self.second.n)
        if shared > CORRELATED_ROWS:
            notes.append(
                f"Cophenetic correlation and Baker's gamma are from a sample of {CORRELATED_ROWS:,} rows."
            )
        return notes

    def __repr__(self) -> str:
        before = f" ({self.initial_entanglement:.3f} before untangling)" if self.untangle else ""
        return "\n".join(
            [
                f"First: {self.first.describe_method()}",
                f"Second: {self.second.describe_method()}",
                f"Cophenetic correlation {self.cophenetic_correlation:.3f}, Baker's gamma "
                f"{self.bakers_gamma:.3f}, entanglement {self.entanglement:.3f}{before}",
                *self.notes,
            ]
        )
