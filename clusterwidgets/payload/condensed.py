"""HDBSCAN's condensed tree, laid along the leaves: each branch between the rows that it sheds."""

from typing import Any

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.hdbscan import Branches

OUTLINE_POINTS = 3000


class CondensedTree:
    def __init__(self, branches: Branches, along: Floats) -> None:
        """Rows low on `along` go to the left of their branch, and the first to leave stand outermost."""
        self.branches = branches
        parents, of_rows, radii = branches.parents, branches.of_rows, branches.radii
        middles = branches.totals(along) / branches.sizes
        is_right = along > middles[of_rows]
        lefts = np.bincount(of_rows[~is_right], minlength=len(parents))
        self.starts, free = np.zeros(len(parents), np.intp), lefts.copy()
        # Parents come first, and their children from left to right.
        for branch in np.lexsort((middles[:-1], -parents[:-1])):
            self.starts[branch] = free[parents[branch]]
            free[parents[branch]] += branches.sizes[branch]
            free[branch] += self.starts[branch]
        runs = np.where(is_right, free[of_rows], self.starts[of_rows])
        self.leaf_order = np.lexsort((along, np.where(is_right, radii, -radii), is_right, runs))
        self._runs = np.unique(runs)

    def describe(self, members: Ints) -> dict[str, Any]:
        """What `views/method/condensed-tree.ts` draws. Each point of the outline holds until the next."""
        branches, n = self.branches, len(members)
        turns = np.flatnonzero(np.diff(members[self.leaf_order], prepend=-1))
        even = np.linspace(0, n - 1, OUTLINE_POINTS).astype(np.intp)
        positions = np.unique(np.concatenate([even, turns, self._runs]))
        return {
            "parents": branches.parents,
            "births": branches.births,
            "starts": self.starts,
            "sizes": branches.sizes,
            "positions": positions,
            "radii": branches.radii[self.leaf_order[positions]],
        }
