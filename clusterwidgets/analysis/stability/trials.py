"""Whether clusters come back when the table is disturbed and clustered again."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.stability.perturbations import PERTURBATIONS, Perturbation, Plan
from clusterwidgets.analysis.stability.resampling import run_trials
from clusterwidgets.data.cluster_names import cluster_index, titled
from clusterwidgets.data.keywords import number_between, whole_number
from clusterwidgets.data.messages import choose, counted, listed, quoted
from clusterwidgets.data.refusals import Refusal, cause_of
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.validity.agreement import adjusted_rand, cross_table
from clusterwidgets.engine.validity.recovery import branch_support, matching_cut, recovered

# Hennig's limits for a cluster's Jaccard: dissolved up to the first, recovered above the second.
DISSOLVED, RECOVERED = 0.5, 0.75
VERDICTS = {
    0.85: "very stable",
    RECOVERED: "stable",
    0.6: "a pattern",
    DISSOLVED: "doubtful",
    -1: "dissolves",
}
# A row wavers if it stays with its cluster in less than this share of its trials.
STEADY = 0.8
# Support is measured above the cut into this many clusters, or into k if that is more.
SUPPORTED_CUT = 32
DEFAULT_AMOUNT = 0.1


class _Trial(NamedTuple):
    rows: Ints
    went_to: Ints
    jaccards: Floats
    adjusted_rand: float
    support: Floats


class Stability(Documented):
    """The result of `Partition.stability` and `Tree.stability`.

    Attributes:
        partition: The clusters that were tested.
        trials: A row a trial: each cluster's Jaccard with the new cluster most like it, and the
            `adjusted_rand` of the whole. A cluster that had no row in a trial is missing there.
        support: For the top branches of a tree, by SciPy's node number: `size`, `height`, and `support`,
            the mean Jaccard with the most similar branch anywhere in a new tree. None without a tree.
    """

    _internal = "describe_method"

    def __init__(self, partition: Any, perturbation: Perturbation, plan: Plan) -> None:
        self.partition, self.perturbation = partition, perturbation.name
        self._perturbation, self._plan = perturbation, plan
        space, k = partition.space, partition.k
        self._tree = _tree_of_rows(partition)
        self._by_branch = self._tree is not None and not _is_level_cut(partition)
        top = (
            self._tree.top(min(max(k, SUPPORTED_CUT), space.n))[0][:-1]
            if self._tree
            else np.empty(0, np.intp)
        )
        self._nodes = np.sort(top[top >= space.n])[::-1]

        index = pd.RangeIndex(1, plan.trials + 1, name="trial")
        if perturbation.name == "variable":
            index = pd.Index([space.variables[i] for i in plan.omitted], name="without", tupleize_cols=False)
        require_memory(24 * space.n * (k + 1), f"The stability of {k:,} clusters", "Use fewer clusters.")
        self._visits, scores, supports = np.zeros((space.n, k + 1), np.intp), [], []
        for trial in run_trials(self._run, len(index), space.n, "Testing stability"):
            self._visits[trial.rows, trial.went_to] += 1
            scores.append([*trial.jaccards, trial.adjusted_rand])
            supports.append(trial.support)
        self.trials = pd.DataFrame(scores, index, [*cluster_index(partition), "adjusted_rand"])
        self.support: pd.DataFrame | None = None
        if self._tree:
            columns = {
                "size": self._tree.sizes[self._nodes],
                "height": self._tree.heights[self._nodes - space.n],
                "support": pd.DataFrame(supports).mean().to_numpy(float),
            }
            self.support = pd.DataFrame(columns, pd.Index(self._nodes, name="node"))

    def _run(self, number: int) -> _Trial:
        try:
            return self._trial(number)
        except ValueError as error:
            if self.perturbation != "variable":
                raise
            name = quoted(self.partition.space.variables[self._plan.omitted[number]])
            raise ValueError(f"Without {name}, the rest cannot be clustered. {cause_of(error)}") from error

    def _trial(self, number: int) -> _Trial:
        part = self.partition
        space, rows = self._perturbation.disturb(self._plan, number)
        original, support = part.members[rows], np.full(len(self._nodes), np.nan)
        found = np.ones(len(rows), np.intp)
        if len(rows) > 1:
            again = part.refit(space) if part.k <= len(rows) else part.refit(space, len(rows))
            found, tree = again.members, _tree_of_rows(again)
            if self._tree and tree:
                support = branch_support(self._tree, self._nodes, rows, tree)
                found = matching_cut(tree, original, part.k) if self._by_branch else found
        jaccards, went_to = recovered(original, found, part.k)
        return _Trial(rows, went_to, jaccards, adjusted_rand(cross_table(original, found)), support)

    @property
    def _jaccards(self) -> pd.DataFrame:
        return self.trials.iloc[:, :-1].set_axis(cluster_index(self.partition), axis=1)

    @property
    def jaccard(self) -> pd.Series:
        """Each cluster's mean Jaccard with the new cluster most like it. Above 0.75 it is stable."""
        return self._jaccards.mean().rename("jaccard")

    @property
    def adjusted_rand(self) -> float:
        """The mean agreement between these clusters and a trial's."""
        return float(self.trials["adjusted_rand"].mean())

    @property
    def clusters(self) -> pd.DataFrame:
        """`size`, `jaccard`, the shares of trials in which it `dissolved` or `recovered`, a `verdict`."""
        found, means = self._jaccards, self.jaccard
        verdicts = [
            next((word for least, word in VERDICTS.items() if mean > least), "untested") for mean in means
        ]
        columns = {
            "size": np.bincount(self.partition.members)[1:],
            "jaccard": means,
            "dissolved": (found <= DISSOLVED).sum() / found.count(),
            "recovered": (found > RECOVERED).sum() / found.count(),
            "verdict": verdicts,
        }
        return pd.DataFrame(columns, means.index)

    @property
    def rows(self) -> pd.DataFrame:
        """Each row's `cluster`, the share of its `trials` in which it `stays`, its usual `alternative`."""
        space, visits = self.partition.space, self._visits.copy()
        own, trials = (np.arange(space.n), self.partition.members), visits.sum(axis=1)
        stays = visits[own] / np.where(trials, trials, np.nan)
        visits[own] = 0
        alternatives = np.where(visits.any(axis=1), visits.argmax(axis=1), -1)
        columns = {
            "cluster": self.partition.labels.array.rename_categories(self.partition.names),
            "stays": space.on_input(stays, np.nan),
            "alternative": titled(self.partition, space.on_input(alternatives, -1)),
            "trials": space.on_input(trials, 0),
        }
        return pd.DataFrame(columns, space.index)

    @property
    def wavering_positions(self) -> Ints:
        """The input positions of the `wavering` rows, as an explorer's `selection` takes them."""
        stays = self.rows["stays"].to_numpy()
        return np.argsort(stays, kind="stable")[: np.count_nonzero(stays < STEADY)]

    @property
    def wavering(self) -> pd.DataFrame:
        """The `rows` that stay with their cluster in under 80% of their trials, least steady first."""
        return self.rows.iloc[self.wavering_positions]

    def describe_method(self) -> str:
        amount = f", amount={self._plan.amount:g}" if self.perturbation == "noise" else ""
        return counted(len(self.trials), self._perturbation.noun) + amount

    @property
    def notes(self) -> list[str]:
        notes, variables = [], len(self.partition.space.variables)
        if self.perturbation == "variable" and len(self.trials) < variables:
            notes.append(
                f"A sample of the {variables:,} variables was left out in turn; more trials would cover all."
            )
        if self._by_branch:
            notes.append(
                "This cut was made branch by branch, so each cluster is matched with any new branch."
            )
        return notes

    def __repr__(self) -> str:
        positions, space = self.wavering_positions, self.partition.space
        names = listed(map(str, space.names[positions].tolist()))
        return "\n".join(
            [
                f"Stability of {counted(self.partition.k, 'cluster')} over {self.describe_method()} "
                f"({self.partition.describe_method()})",
                self.clusters.to_string(float_format="{:.2f}".format, max_rows=30),
                f"Wavering: {counted(len(positions), space.item_noun)}" + (f" ({names})." if names else "."),
                *self.notes,
            ]
        )


def _tree_of_rows(partition: Any) -> Hierarchy | None:
    """A tree whose leaves stand for groups of rows cannot be compared with another leaf by leaf."""
    tree = partition.tree
    return tree.hierarchy if tree is not None and tree.space is partition.space else None


def _is_level_cut(partition: Any) -> bool:
    return adjusted_rand(cross_table(partition.members, partition.refit().members)) == 1


def stability_of(
    partition: Any, perturbation: str, trials: int, amount: float | None, seed: int
) -> Stability:
    chosen, space = choose(PERTURBATIONS, perturbation, "perturbation"), partition.space
    if amount is None:
        amount = DEFAULT_AMOUNT
    elif chosen.name != "noise":
        raise ValueError('amount applies only to perturbation="noise". Leave it out, or choose that one.')
    if chosen.name == "variable" and len(space.variables) < 2:
        raise ValueError(
            f"Leaving out a variable needs at least 2, and these clusters have {len(space.variables)}."
        )
    if chosen.name == "variable" and space.on_globe:
        raise Refusal("A place needs both its latitude and its longitude, so neither can be left out.")
    if partition.k == 0:
        raise ValueError("Every row is noise, so there is no cluster to test. Loosen the method's settings.")
    plan = Plan(
        space,
        whole_number("trials", trials),
        number_between("amount", amount, 0),
        whole_number("seed", seed, 0),
    )
    return Stability(partition, chosen, plan)
