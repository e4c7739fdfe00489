"""The ways to disturb a table, to see whether its clusters survive."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.defaults import REDUCTIONS
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.stability.resampling import redrawn
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures.source import MatrixDistances
from clusterwidgets.engine.runtime.memory import require_memory

# A space to cluster again, and the position that each of its items has in the original.
Disturbed = tuple[Space, Ints]


@dataclass(frozen=True)
class Plan:
    space: Space
    trials: int
    amount: float
    seed: int

    def random(self, trial: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, trial])

    @property
    def omitted(self) -> Ints:
        """The variables to leave out in turn: all of them, or of too many, a sample."""
        return np.sort(self.random(0).permutation(len(self.space.variables))[: self.trials])


def _bootstrap(plan: Plan, trial: int) -> Disturbed:
    """A row drawn twice is used once, as its copy would make a tight cluster that the data lack."""
    n = plan.space.n
    rows = np.flatnonzero(np.bincount(plan.random(trial).integers(n, size=n)))
    return plan.space.take(rows), rows


def _half(plan: Plan, trial: int) -> Disturbed:
    rows = np.sort(np.array_split(plan.random(trial // 2).permutation(plan.space.n), 2)[trial % 2])
    return plan.space.take(rows), rows


def _reordered(plan: Plan, trial: int) -> Disturbed:
    rows = plan.random(trial).permutation(plan.space.n)
    return plan.space.take(rows), rows


def _noisy(plan: Plan, trial: int) -> Disturbed:
    space, n = plan.space, plan.space.n

    def jitter(table: Floats, quantities: np.ndarray) -> Floats:
        # The same draws for the values in original units and for the prepared ones.
        random = plan.random(trial)
        moved = table + plan.amount * np.nanstd(table, axis=0) * random.standard_normal(table.shape)
        # Counts must stay counts, or the measures made for them would be undefined.
        if space.measure and space.measure.group == "Counts":
            moved = np.abs(moved)
        if quantities.all():
            return moved
        donors = np.take_along_axis(table, random.integers(n, size=table.shape), axis=0)
        swapped = (random.random(table.shape) < plan.amount) & ~np.isnan(table + donors)
        return np.where(quantities, moved, np.where(swapped, donors, table))

    if space.measuring:
        return redrawn(space, jitter), np.arange(n)
    require_memory(40 * n * n, "Adding noise to these distances", "Use the bootstrap.")
    errors = np.triu(plan.random(trial).normal(0, plan.amount, (n, n)), 1)
    distances = MatrixDistances(space.distances.square() * np.exp(errors + errors.T))
    return replace(space, distances=distances), np.arange(n)


def _without_variable(plan: Plan, trial: int) -> Disturbed:
    space, omitted = plan.space, plan.omitted[trial]
    table, options = space.table, space.pinned()
    if space.of_columns:
        table, options["exclude"] = table.iloc[np.delete(space.used_rows, omitted)], None
    else:
        options["columns"] = columns = [
            name for place, name in enumerate(space.variables) if place != omitted
        ]
        for keyword in REDUCTIONS:
            if isinstance(count := options.get(keyword), int):
                options[keyword] = min(count, len(columns))
    fewer = build_space(table, options)
    # Rows that only that variable kept out would now come in.
    if space.of_columns:
        positions = space.names.get_indexer(fewer.names)
    else:
        positions = space.on_input(np.arange(space.n), -1)[fewer.rows]
    known = np.flatnonzero(positions >= 0)
    return (fewer if len(known) == fewer.n else fewer.take(known)), positions[known]


@dataclass(frozen=True)
class Perturbation:
    name: str
    label: str
    disturb: Callable[[Plan, int], Disturbed]
    # What one trial is called.
    noun: str
    aliases: tuple[str, ...] = ()


PERTURBATIONS = (
    Perturbation("bootstrap", "Bootstrap", _bootstrap, "bootstrap sample", ("boot",)),
    Perturbation("noise", "Added noise", _noisy, "noisy table", ("jitter",)),
    Perturbation("halves", "Split halves", _half, "half sample", ("split", "split_halves")),
    Perturbation("order", "Row order", _reordered, "row order", ("row_order", "shuffle")),
    Perturbation("variable", "Leave out a variable", _without_variable, "omitted variable", ("variables",)),
)
