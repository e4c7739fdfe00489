"""HDBSCAN (Campello, Moulavi and Sander, 2013), from a spanning tree under mutual reachability.

Edges of one length are cut together, so nothing depends on the order of the rows.
"""

from dataclasses import dataclass

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage.spanning import TIE, SpanningTree


@dataclass(frozen=True)
class Branches:
    """The condensed tree. As the radius falls, a branch sheds rows until it splits or fades out.

    Children come before their parents, and the root is last.
    """

    parents: Ints
    # The radius at which each branch leaves its parent, and its rows then.
    births: Floats
    sizes: Ints
    # The last branch that holds each row, and the radius below which it does not.
    of_rows: Ints
    radii: Floats

    def totals(self, values: Floats) -> Floats:
        """For each branch, the sum over all the rows that it begins with."""
        totals = np.bincount(self.of_rows, values, len(self.parents)).tolist()
        for branch, parent in enumerate(self.parents[:-1].tolist()):
            totals[parent] += totals[branch]
        return np.array(totals)


class Levels:
    """The connected sets of rows at every radius."""

    def __init__(self, tree: SpanningTree) -> None:
        merges = Hierarchy(tree.single_linkage())
        self.n, self.sizes = merges.n, merges.sizes
        self.radii = np.append(np.full(self.n, -1.0), merges.heights)
        # Of merges at one radius, only the last is a set at any radius.
        self.is_set = self.radii != self.radii[merges.parents]
        self.is_set[-1] = True
        self.above = _nearest_marked(merges.parents, self.is_set)[merges.parents]

    def condensed(self, min_cluster_size: int) -> Branches:
        is_large = self.is_set & (self.sizes >= min_cluster_size)
        splits = np.bincount(self.above[:-1][is_large[:-1]], minlength=len(is_large)) > 1
        is_born = is_large & splits[self.above]
        is_born[-1] = True
        born = np.flatnonzero(is_born)
        branch = (np.cumsum(is_born) - 1)[_nearest_marked(self.above, is_born)]
        last_set = _nearest_marked(self.above, is_large)[: self.n]
        above = self.above[born]
        return Branches(
            branch[above], self.radii[above], self.sizes[born], branch[last_set], self.radii[last_set]
        )


def _nearest_marked(parents: Ints, marked: np.ndarray) -> Ints:
    """For each node, itself or its nearest ancestor that is marked, or else the root."""
    from clusterwidgets.engine.kernels.forest import climb

    climb(found := np.where(marked, np.arange(len(parents)), parents))
    return found


def chosen_branches(tree: Branches) -> Ints:
    """The branches, none within another, with the greatest excess of mass. The root only if it is alone."""
    count, parents = len(tree.parents), tree.parents[:-1]
    if count == 1:
        return np.zeros(1, np.intp)
    # Equal rows stay together down to a radius of 0, so their mass has no end.
    with np.errstate(divide="ignore"):
        own = np.bincount(tree.of_rows, 1 / tree.radii - 1 / tree.births[tree.of_rows], count)
    passed_on = tree.sizes[:-1] * (1 / tree.births[:-1] - 1 / tree.births[parents])
    mass, below = (own + np.bincount(parents, passed_on, count)).tolist(), [0.0] * count
    wins = np.zeros(count, bool)
    for branch, parent in enumerate(parents.tolist()):
        wins[branch] = mass[branch] >= below[branch] * (1 - TIE)
        below[parent] += max(mass[branch], below[branch])
    return np.flatnonzero(wins & ~wins[_nearest_marked(tree.parents, wins)[tree.parents]])


def memberships(tree: Branches) -> tuple[Ints, Floats]:
    """Labels from 1, in any order and with 0 for noise; and how firmly each row is held, from 0 to 1."""
    chosen, count = chosen_branches(tree), len(tree.parents)
    is_chosen = np.isin(np.arange(count), chosen)
    holders = _nearest_marked(tree.parents, is_chosen)[tree.of_rows]
    is_held = is_chosen[holders] if count > 1 else ~_strays(tree.radii)
    # A row is held in full if it stays until its cluster splits or fades out.
    ends, radii = np.full(count, np.inf), np.where(tree.radii > 0, tree.radii, np.inf)
    np.minimum.at(ends, tree.of_rows, radii)
    np.minimum.at(ends, tree.parents[:-1], tree.births[:-1])
    strengths = np.divide(ends[holders], radii, out=np.ones(len(radii)), where=tree.radii > ends[holders])
    return (holders + 1) * is_held, strengths * is_held


def _strays(radii: Floats) -> np.ndarray:
    """The rows of a lone cluster that are beyond Tukey's outer fence on a log scale, and thrice the usual."""
    apart = radii[radii > 0]
    if 4 * len(apart) <= len(radii):
        return radii > 0
    low, high = np.quantile(apart, [0.25, 0.75])
    return radii > high * max((high / low) ** 3, 3) * (1 + TIE)
