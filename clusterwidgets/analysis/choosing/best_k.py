"""`best_k`: 30 indices of the number of clusters, and their vote."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.choosing.gap import gaps_by_k, partitions_by_k
from clusterwidgets.analysis.choosing.structure import structure_of
from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.hierarchical import TREES, TreeOptions
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import checked, spelled_out, whole_number
from clusterwidgets.data.messages import choose, counted, listed, pickle_by_name
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.validity.indices import INDICES, Curve, Index, curve_of
from clusterwidgets.engine.validity.indices.evidence import MOST_ROWS, Evidence

DEFAULT_K_MAX = 15

pickle_by_name(INDICES)


class BestK(Documented):
    """The result of `best_k`. Indices outside the vote are computed when a table first needs them.

    Attributes:
        k: The number of clusters with most votes; on a tie, the smaller. None if every index abstains.
        votes: The number of votes for each k.
        choices: Each voter's k, by NbClust's name for it; missing if it abstains.
        abstentions: Why each index that cast no vote did not.
    """

    _internal = "describe_vote remarks"

    def __init__(
        self,
        partitions: dict[int, Partition],
        gather: Callable[[], Evidence],
        voters: list[Index],
        shown: list[Index],
    ) -> None:
        self._partitions, self._gather, self._shown = partitions, gather, shown
        evidence = self._evidence
        self._model = next(iter(partitions.values()))
        self._curves: dict[str, Curve] = {}
        self._ks = pd.RangeIndex(evidence.ks, name="k")
        curves = {index.name: self.curve(index.name) for index in voters if index.rule}
        names = pd.Index(list(curves), name="index")
        self.choices = pd.Series([curve.k for curve in curves.values()], names, "Int64", "k")
        reasons = pd.Series([curve.reason for curve in curves.values()], names, object, "reason")
        self.abstentions = reasons.dropna()
        cast = [curve.k for curve in curves.values()]
        self.votes = pd.Series([cast.count(k) for k in self._ks], self._ks, name="votes")
        self.k = evidence.ks[int(self.votes.argmax())] if self.votes.any() else None

    @cached_property
    def _evidence(self) -> Evidence:
        return self._gather()

    def __getstate__(self) -> dict[str, Any]:
        """The evidence holds the measure's closures, and can be gathered again."""
        return {name: value for name, value in vars(self).items() if name != "_evidence"}

    @property
    def structure(self) -> str:
        """Whether the table has clusters: "none", "weak" or "clear". It is the same for every method."""
        return structure_of(self._model.space).verdict

    @property
    def evidence(self) -> str:
        """That verdict and its grounds, in a sentence."""
        return str(structure_of(self._model.space))

    def curve(self, index: str) -> Curve:
        """One index's values and critical values over the range, its rule and its choice."""
        chosen = choose(INDICES, index, "index")
        if chosen.name not in self._curves:
            self._curves[chosen.name] = curve_of(chosen, self._evidence)
        return self._curves[chosen.name]

    @property
    def values(self) -> pd.DataFrame:
        """Every index for every k, whether it votes or not; missing where it cannot be computed."""
        columns = {index.name: self.curve(index.name).values for index in self._shown}
        return pd.DataFrame(columns, self._ks).rename_axis(columns="index")

    @property
    def critical_values(self) -> pd.DataFrame:
        """What Duda, PseudoT2, Beale, Gap and Frey are compared with."""
        columns = {index.name: self.curve(index.name).critical for index in self._shown if index.critical}
        return pd.DataFrame(columns, self._ks).rename_axis(columns="index")

    @property
    def table(self) -> pd.DataFrame:
        """A row an index: its `title`, `rule` and `k`, whether it `votes`, and any `reason` to abstain."""
        rows = []
        for index in self._shown:
            curve = self.curve(index.name)
            votes = index.name in self.choices.index and curve.reason is None
            rows.append((index.title, curve.rule, curve.k, votes, curve.reason or ""))
        names = pd.Index([index.name for index in self._shown], name="index")
        return pd.DataFrame(rows, names, ["title", "rule", "k", "votes", "reason"]).astype({"k": "Int64"})

    @property
    def partition(self) -> Partition:
        """The clusters at the winning k."""
        if self.k is None:
            raise ValueError("No index could vote, so there is no winner. See abstentions for why.")
        return self._partitions[self.k]

    @property
    def notes(self) -> list[str]:
        """What was sampled or left out, and what to know before trusting the vote."""
        return [*self._model.space.describe_left_out(), *self.remarks]

    @property
    def remarks(self) -> list[str]:
        """The notes on the vote itself, for a page that describes the table elsewhere."""
        found, space, notes = self._evidence, self._model.space, []
        if len(tied := self.votes.index[self.votes == self.votes.max()]) > 1 and self.k:
            notes.append(f"The vote is tied at k={listed(map(str, tied))}; the smallest wins.")
        if self.k == found.ks[-1] and self.k < space.n - 2:
            notes.append("The winner is the largest k tried, so a larger one may do better.")
        if missed := [str(k) for k in found.ks if k not in found.labels]:
            notes.append(f"The method did not reach k={listed(missed)}.")
        if noise := space.n - found.n:
            notes.append(f"{counted(noise, 'row')} of noise left out.")
        if space.case_weights is not None:
            notes.append("The indices count each row once, whatever its case weight.")
        for most in sorted(set(MOST_ROWS.values())):
            names = [index.name for index in self._shown if self._sample_size(index) == most < found.n]
            if names:
                notes.append(f"From a sample of {most:,} of the {found.n:,} rows: {listed(names, 30)}.")
        return notes

    def _sample_size(self, index: Index) -> int | None:
        reads = "sums" if index.name == "Cindex" and self._evidence.as_nbclust else index.reads
        return MOST_ROWS[reads] if reads else None

    def describe_vote(self) -> str:
        if self.k is None:
            return "No index could vote"
        return f"k={self.k} wins, with {self.votes.max()} of {counted(int(self.votes.sum()), 'vote')}"

    def __repr__(self) -> str:
        definitions = "NbClust's" if self._evidence.as_nbclust else "published"
        lines = [f"{self.describe_vote()} ({self._model.describe_method()}; {definitions} definitions)"]
        lines.append(self.evidence)
        for k in self.votes.index[self.votes > 0]:
            lines.append(
                f"k={k:<3}{self.votes[k]:>2}  {', '.join(self.choices.index[self.choices.isin([k])])}"
            )
        for reason in self.abstentions.unique():
            lines.append(
                f"No vote from {', '.join(self.abstentions.index[self.abstentions == reason])}: {reason}."
            )
        return "\n".join([*lines, *self.notes])


@spelled_out()
def best_k(
    data: Any,
    *,
    k_min: int = 2,
    k_max: int | None = None,
    indices: str | Iterable[str] = "all",
    references: int = 10,
    seed: int = 0,
    **options: Unpack[TreeOptions],
) -> BestK:
    """Let NbClust's indices vote on the number of clusters.

    `convention="r"` also applies to a tree or a partition: it swaps the published definitions for NbClust's.

    Parameters:
        data: A `Tree`; a `Partition`, whose method is run again for each k; or a table to cluster.
        k_min, k_max: The range to try. Default: 2 to 15, or as many as the rows allow.
        indices: Who votes. "all" is NbClust's 24; "alllong" adds Gap, Gamma, Gplus and Tau; or give names.
        references: How many uniform tables the gap statistic clusters.
        seed: For those tables, and for the samples that are taken of a large table.
        **options: For a table, as in `hierarchical`.

    Returns:
        The votes, and every index's values.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.best_k(cw.datasets.usarrests()).k
        2
    """
    voters, shown = _chosen_indices(indices)
    references, seed, given = (
        whole_number("references", references),
        whole_number("seed", seed, 0),
        checked(TREES.keywords, options),
    )
    if isinstance(data, Tree | Partition):
        refuse_options(data, {**given, "convention": None})
    else:
        data = TREES(data, given)
    # However a tree was cut, the vote is on its level cuts.
    tree = data if isinstance(data, Tree) else data.tree
    model = data if tree is None else tree.cut(1)
    space = model.space
    ks = _range_of_k(k_min, k_max, space)
    # Some indices compare k with its neighbours.
    partitions = partitions_by_k(model, list(range(max(ks[0] - 1, 2), ks[-1] + 2)))
    if sum(k in ks for k in partitions) + (1 in ks) < min(2, len(ks)) or not partitions:
        raise ValueError(
            f"{model.describe_method()} does not give the number of clusters that it is asked for, so there "
            "is no k to vote on. Pass the table, or a tree or k-means partition of it."
        )
    whole = {1: model if model.k == 1 else Partition(space, np.ones(space.n, np.intp))}
    evidence = partial(
        _evidence, partitions, ks, references, given.get("convention", space.convention) == "r", seed
    )
    return BestK(partitions | whole, evidence, voters, shown)


def _evidence(
    partitions: dict[int, Partition], ks: range, references: int, as_nbclust: bool, seed: int
) -> Evidence:
    space = next(iter(partitions.values())).space
    rows, labels = _outside_noise(partitions, space.n)
    points = _points(space)
    return Evidence(
        labels,
        ks,
        space.distances if len(rows) == space.n else space.distances.take(rows),
        points if points is None or len(rows) == space.n else points[rows],
        partial(gaps_by_k, partitions, references, seed),
        as_nbclust,
        seed,
    )


def refuse_options(result: Tree | Partition, options: dict[str, Any]) -> None:
    if given := [keyword for keyword, value in options.items() if value is not None]:
        raise ValueError(
            f"{given[0]} says how to cluster a table, and this {type(result).__name__} is clustered already. "
            "Leave it out, or pass the table."
        )


def _chosen_indices(indices: str | Iterable[str]) -> tuple[list[Index], list[Index]]:
    """Those that vote, and those that the tables show."""
    if isinstance(indices, str) and indices.lower() in ("all", "alllong"):
        return [index for index in INDICES if indices.lower() == "alllong" or not index.extra], list(INDICES)
    names = indices if isinstance(indices, Iterable) and not isinstance(indices, str) else [indices]
    if not (named := list(dict.fromkeys(choose(INDICES, name, "indices") for name in names))):
        raise ValueError('indices is empty. Give "all", "alllong" or names such as ["CH", "Silhouette"].')
    return named, named


def _range_of_k(k_min: int, k_max: int | None, space: Space) -> range:
    if space.n < 3:
        raise ValueError(f"Choosing k needs at least 3 {space.item_noun}s, and there are {space.n}.")
    k_min = whole_number("k_min", k_min, most=space.n - 1)
    k_max = max(min(DEFAULT_K_MAX, space.n - 2), k_min, 2) if k_max is None else k_max
    k_max = whole_number("k_max", k_max, most=space.n - 1)
    if k_max < k_min:
        raise ValueError(f"k_max ({k_max}) is below k_min ({k_min}). Swap them.")
    clusters = (k_min + k_max) * (k_max - k_min + 3) / 2
    needed = 16 * clusters * (min(space.n, MOST_ROWS["sums"]) + k_max) + 32 * space.n * (k_max - k_min + 3)
    require_memory(needed, f"A vote on k={k_min}..{k_max}", "Narrow the range of k.")
    return range(k_min, k_max + 1)


def _outside_noise(partitions: dict[int, Partition], n: int) -> tuple[Ints, dict[int, Ints]]:
    """The rows that are in a cluster at every k, and their labels from 0."""
    rows = np.flatnonzero(np.all([part.members for part in partitions.values()], axis=0))
    if len(rows) < 3:
        raise ValueError(
            f"Only {len(rows)} of {n:,} rows are outside the noise. Loosen the method's settings."
        )
    labels = {
        1: np.zeros(len(rows), np.intp),
        **{k: part.members[rows] - 1 for k, part in partitions.items()},
    }
    return rows, {k: members for k, members in labels.items() if np.bincount(members, minlength=k).all()}


def _points(space: Space) -> Floats | None:
    """Factor scores rather than their image among the variables, whose scatter would be singular."""
    return space.measuring.items if space.measuring and space.measuring.factors else space.coordinates
