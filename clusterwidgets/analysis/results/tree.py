"""A hierarchy over a table's rows, and the ways to cut it."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.cut import TreeCut
from clusterwidgets.analysis.results.linkages import CANNOT_BUILD, IMPORTED, geometry_notes, job_for
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.schedule import schedule_of
from clusterwidgets.analysis.saving.records import save_result
from clusterwidgets.analysis.stability.trials import Stability
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.data.messages import counted
from clusterwidgets.data.refusals import (
    Refusal,
)
from clusterwidgets.data.writing import FilePath
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.branch_cuts import covers_leaves
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage import Method, ties
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.agreement import adjusted_rand, cross_table, rows_moved
from clusterwidgets.engine.validity.cophenetic import cophenetic_correlation
from clusterwidgets.engine.validity.squares import sweep_squares, sweep_squares_of_distances
from clusterwidgets.engine.validity.sweep import sweep_silhouettes

# A sweep covers every cut of a tree up to this many rows, and the first `CUTS_OF_LARGE_TREES` beyond.
ALL_CUTS_ROWS = 5000
CUTS_OF_LARGE_TREES = 256


class Tree(Documented):
    """The result of `hierarchical`. Statistics are computed on first use."""

    _internal = (
        "space method hierarchy merges remarks describe_method height_label locate_cut number_keys refit "
        "swept_cuts tied_cuts wss_by_k"
    )

    def __init__(
        self,
        space: Space,
        method: Method,
        merges: Merges,
        keywords: Mapping[str, Any],
        remarks: Sequence[str] = (),
    ) -> None:
        self.space = space
        self.method = method
        self.hierarchy = Hierarchy(merges.linkage)
        self.remarks = list(remarks)
        self.merges = merges
        self._keywords = dict(keywords)
        self._table_options: Mapping[str, Any] = space.options

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that build this tree again from the same table."""
        return {**self._table_options, **self._keywords}

    @property
    def variables(self) -> list[Hashable]:
        """The names of the columns that were clustered on; for a tree of columns, of the rows."""
        return list(self.space.variables)

    def _job(self, space: Space) -> Job:
        if self.method is IMPORTED:
            raise Refusal(CANNOT_BUILD)
        return job_for(space, self.method, self._keywords)

    @property
    def n(self) -> int:
        """The number of rows clustered."""
        return self.hierarchy.n

    @property
    def rows(self) -> Ints:
        """The input positions of the clustered rows: leaf i of `linkage` is input row `rows[i]`."""
        return self.space.rows.copy()

    @property
    def linkage(self) -> Floats:
        """SciPy's (n-1) x 4 matrix: the two nodes merged, the height and the new size."""
        return self.hierarchy.linkage.copy()

    @property
    def leaf_order(self) -> Ints:
        """Input row positions, from the dendrogram's first leaf to its last."""
        return self.space.rows[self.hierarchy.leaf_order]

    @cached_property
    def cophenetic_correlation(self) -> float:
        """How well the merge heights reproduce the distances: Pearson's r over all pairs."""
        return cophenetic_correlation(self.space.distances, self.hierarchy)

    @property
    def coefficient(self) -> float:
        """The agglomerative coefficient, or a divisive tree's divisive one. Near 1, structure is strong."""
        return self.hierarchy.coefficient

    def cut(
        self,
        k: int | None = None,
        *,
        height: float | None = None,
        nodes: Sequence[int] | None = None,
        min_size: int = 1,
    ) -> Partition:
        """Cut the tree into clusters.

        Parameters:
            k: Undo the last k-1 merges.
            height: Keep the merges whose running maximum is at most this.
            nodes: The nodes of `linkage` that are clusters 1, 2, ..., at any heights. Together they must
                hold each row once.
            min_size: Clusters with fewer rows become noise, labelled 0; the rest are numbered 1, 2, ...

        Returns:
            The clusters.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).cut(4).sizes.tolist()
            [19, 12, 12, 7]
        """
        hierarchy, min_size = self.hierarchy, whole_number("min_size", min_size, most=self.n)
        made: dict[str, Any]
        if nodes is None:
            k, height = self.locate_cut(k, height)
            chosen, made = self.nodes_at(k), {"k": k}
        else:
            chosen = np.array(nodes)
            known = (
                chosen.ndim == 1
                and chosen.dtype.kind in "iu"
                and 0 <= chosen.min() <= chosen.max() < 2 * self.n - 1
            )
            if k is not None or height is not None or not known or not covers_leaves(hierarchy, chosen):
                raise ValueError(
                    "nodes must be nodes of this tree that hold each row once, without k or height."
                )
            made = {"nodes": chosen.tolist()}
        by_leaf = np.argsort(hierarchy.starts[chosen])
        kept = np.append(False, hierarchy.sizes[chosen] >= min_size)
        members = (np.cumsum(kept) * kept)[hierarchy.labels(chosen[by_leaf], by_leaf)]
        return TreeCut(self, members, {**made, "min_size": min_size} if min_size > 1 else made, height)

    def locate_cut(self, k: int | None = None, height: float | None = None) -> tuple[int, float]:
        """Given one of k and height, both."""
        return locate_cut(self.hierarchy, k, height)

    def nodes_at(self, k: int) -> Ints:
        """The nodes of `linkage` that are clusters 1..k of the cut at k.

        Parameters:
            k: The number of clusters.

        Returns:
            What `cut` takes as `nodes`.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).nodes_at(2).tolist()
            [97, 96]
        """
        nodes = self.hierarchy.cut_nodes(whole_number("k", k, most=self.n))
        return nodes[np.argsort(self.number_keys(nodes))]

    def number_keys(self, nodes: Ints) -> Ints:
        """In any cut, the clusters are numbered 1..k in the order of their nodes' keys."""
        return (self.hierarchy.first_rows if self.space.convention else self.hierarchy.numbers)[nodes]

    def memberships(self, k_min: int = 2, k_max: int | None = None) -> pd.DataFrame:
        """Each input row's cluster for a range of k.

        Parameters:
            k_min, k_max: The range of k. Default: 2 to 10.

        Returns:
            The columns `cluster_2`, `cluster_3`, ...

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).memberships(2, 4).loc["Ohio"].tolist()
            [1, 1, 1]
        """
        k_min = whole_number("k_min", k_min, most=self.n)
        k_max = whole_number("k_max", max(min(10, self.n), k_min) if k_max is None else k_max, most=self.n)
        if k_max < k_min:
            raise ValueError(f"k_max ({k_max}) is below k_min ({k_min}). Swap them.")
        cells = len(self.space.index) * (k_max - k_min + 1)
        require_memory(8 * cells, f"A table of {cells:,} memberships", "Narrow the range of k.")
        columns = {f"cluster_{k}": self.cut(k).labels.array for k in range(k_min, k_max + 1)}
        return pd.DataFrame(columns, self.space.index)

    @property
    def swept_cuts(self) -> int:
        return self.n if self.n <= ALL_CUTS_ROWS else CUTS_OF_LARGE_TREES

    def sweep(self, max_k: int | None = None) -> pd.DataFrame:
        """Height, exact mean silhouette and WSS for k = 1..max_k, from one pass over the distances.

        Parameters:
            max_k: Default: every cut up to 5,000 rows, and the first 256 beyond.

        Returns:
            A row for each k.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).sweep(3)["wss"].round().tolist()
            [196.0, 105.0, 79.0]
        """
        max_k = self.swept_cuts if max_k is None else min(whole_number("max_k", max_k), self.n)
        columns = {
            "height": self.hierarchy.cut_heights[:max_k],
            "silhouette": sweep_silhouettes(self.space.distances, self.hierarchy, max_k)[0],
            "wss": self.wss_by_k(max_k),
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, max_k + 1, name="k"))

    def wss_by_k(self, max_k: int) -> Floats:
        if self.space.coordinates is None:
            return sweep_squares_of_distances(self.space.distances, self.hierarchy, max_k)
        return sweep_squares(self.space.coordinates, self.hierarchy, max_k)

    def schedule(self) -> pd.DataFrame:
        """The agglomeration schedule, with SPSS's columns. The cut at k keeps stages 1..n-k.

        Returns:
            A row for each merge.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).schedule().shape
            (49, 6)
        """
        shown = self.merges.coefficients
        return schedule_of(
            self.hierarchy, self.space.rows, self.hierarchy.heights if shown is None else shown
        )

    @cached_property
    def _ties(self) -> tuple[ties.Flags, ties.Flags]:
        return ties.tied_cuts(
            self.method, self.merges, None if self.method is IMPORTED else self._job(self.space)
        )

    def tied_cuts(self, max_k: int) -> np.ndarray:
        """At index k-1, whether ties can affect the cut at k."""
        return np.logical_or(*self._ties)[: whole_number("max_k", max_k)]

    def tie_sensitivity(self, k: int, trials: int = 10, seed: int = 0) -> pd.DataFrame:
        """Build the tree again with ties broken in other ways, and compare each cut at k with this one.

        Parameters:
            k: The number of clusters.
            trials, seed: How many other trees to build, and the seed of their ties.

        Returns:
            A row a trial: how many rows `moved` to another cluster, their `share`, and `adjusted_rand`.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).tie_sensitivity(4, trials=2)["moved"].tolist()
            [0, 0]
        """
        members, trials = self.cut(k).members, whole_number("trials", trials)
        job, results = self._job(self.space), []
        with task("Breaking ties in other ways", trials) as advance:
            for other in islice(ties.other_trees(self.method, job, whole_number("seed", seed, 0)), trials):
                nodes = other.cut_nodes(int(k))
                table = cross_table(members, other.labels(nodes, nodes))
                results.append((moved := rows_moved(table), moved / self.n, adjusted_rand(table)))
                advance(1)
        index = pd.RangeIndex(1, trials + 1, name="trial")
        return pd.DataFrame(results, index, ["moved", "share", "adjusted_rand"])

    def stability(
        self,
        k: int | None = None,
        perturbation: str = "bootstrap",
        *,
        height: float | None = None,
        trials: int = 100,
        amount: float | None = None,
        seed: int = 0,
    ) -> Stability:
        """How well the cut and the branches survive a disturbance of the table.

        Parameters:
            k, height: The cut.
            perturbation, trials, amount, seed: As in `Partition.stability`.

        Returns:
            The same, with the `support` of the top branches.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).stability(2, trials=10).clusters["verdict"].tolist()
            ['very stable', 'very stable']
        """
        return self.cut(k, height=height).stability(perturbation, trials=trials, amount=amount, seed=seed)

    @property
    def split_labels(self) -> list[str] | None:
        """For association analysis, the variable that splits each merge; "" where none does."""
        if self.method.needs != "binary":
            return None
        names, variables = [*map(str, self.space.variables), ""], self.merges.variables
        return [""] * (self.n - 1) if variables is None else [names[column] for column in variables]

    @property
    def height_label(self) -> str:
        """The title of the dendrogram's height axis."""
        if self.merges.costs is not None and self.method.name != "genie":
            return (
                "Within-cluster sum of squares" if self.space.distances.squared else "Cumulative coefficient"
            )
        if self.merges.coefficients is not None and self.space.ceiling is not None:
            return f"{self.space.ceiling:.4g} − similarity"
        return self.method.height_label

    def refit(self, space: Space) -> "Tree":
        """The tree that the same method builds in another space, with its leaves as merged."""
        keywords = {name: value for name, value in self._keywords.items() if name != "leaf_order"}
        return Tree(space, self.method, self.method.build(self._job(space)), keywords)

    def describe_method(self) -> str:
        method = self.method.label if self.method.divisive else f"{self.method.label} linkage"
        if self.method.name == "flexible":
            method += f" (beta {self._job(self.space).beta:g})"
        if self.method.name == "genie":
            method += f" (Gini {self._job(self.space).gini:g})"
        if self._keywords.get("approximate"):
            method += " (approximate)"
        return f"{method}, {self.space.describe_measure()}"

    @cached_property
    def _geometry_notes(self) -> list[str]:
        return geometry_notes(self.method, self.space)

    @property
    def notes(self) -> list[str]:
        """What was left out, and what to know about this tree."""
        notes = [*self.remarks, *self.space.describe_left_out(), *self._geometry_notes]
        if inversions := len(self.hierarchy.inversions):
            notes.append(f"{counted(inversions, 'inversion')}: a merge lies lower than one that it contains.")
        return notes

    def notes_at(self, k: int) -> list[str]:
        """`notes`, and whether ties affect the cut at k.

        Parameters:
            k: The number of clusters.

        Returns:
            Sentences.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).notes_at(4)
            []
        """
        k = whole_number("k", k, most=self.n)
        splits_level, changed = (flags[k - 1] for flags in self._ties)
        if splits_level:
            tie = f"The cut at k={k} splits merges of equal height, so other clusters are as valid."
        elif changed and self.method is not IMPORTED and self.n <= ties.TRIED_ROWS:
            tie = f"Ties affect the cut at k={k}: broken another way, they give other clusters."
        elif changed:
            tie = f"Ties may affect the cut at k={k}: merges of equal height lie below it."
        else:
            return self.notes
        return [*self.notes, tie]

    def save(self, path: FilePath, *, annotations: bool = False) -> None:
        """Write the tree and its rows to a file that `cw.load` opens.

        Parameters:
            path, annotations: As in `Partition.save`.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).save("tree.cw")
        """
        save_result(path, self, annotations=annotations)

    def __repr__(self) -> str:
        return "\n".join([f"Tree of {self.space.describe_size()} ({self.describe_method()})", *self.notes])


def locate_cut(hierarchy: Hierarchy, k: int | None, height: float | None) -> tuple[int, float]:
    if (k is None) == (height is None):
        raise ValueError("Give either k or height, as in cut(k=4) or cut(height=5.0).")
    if height is None:
        k = whole_number("k", k, most=hierarchy.n)
        return k, float(hierarchy.cut_heights[k - 1])
    if isinstance(height, bool) or not isinstance(height, Real) or not height >= 0:
        top = hierarchy.levels[-1]
        raise Refusal(
            f"must be a number from 0 up (the root is at {top:.4g}), not {height!r}.", about="height"
        )
    return hierarchy.k_at(height), float(height)
