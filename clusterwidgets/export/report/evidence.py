"""The checks behind a report. Each takes bounded time, and says why if it has no result."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from clusterwidgets.analysis.checking import Check, Finding
from clusterwidgets.analysis.choosing.best_k import BestK, best_k
from clusterwidgets.analysis.describing.labels import Labels
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.stability.trials import Stability
from clusterwidgets.engine.runtime.progress import Watcher, task, watched_by
from clusterwidgets.engine.validity.agreement import adjusted_rand, cross_table
from clusterwidgets.export.sharing import with_numbered_rows
from clusterwidgets.payload.errors import for_page

Result = TypeVar("Result")

SAMPLE_ROWS = 2000
# Beyond this many cells there are fewer trials of stability.
MANY_CELLS = 5000
TRIALS, FEWER_TRIALS = 100, 30
MOST_K = 10
MOST_SECONDS = 60


def attempt(label: str, work: Callable[[], Result]) -> Result | str:
    """The result, or a sentence that says why there is none."""
    deadline = time.monotonic() + MOST_SECONDS
    with task(label, 1) as advance:

        def report(inner: str, fraction: float) -> None:
            advance(0)
            if time.monotonic() > deadline:
                raise TimeoutError

        try:
            with watched_by(Watcher(report)):
                return work()
        except ValueError as error:
            return for_page(error)
        except TimeoutError:
            return f"It was stopped after {MOST_SECONDS} seconds. Run it by itself to let it finish."


class Evidence:
    def __init__(self, partition: Partition) -> None:
        self.partition, self.space = partition, partition.space
        # How many rows the test of stability sees, if not all.
        self.sample = SAMPLE_ROWS if self.space.n > SAMPLE_ROWS and not self.space.of_columns else None

    @cached_property
    def findings(self) -> list[Finding] | str:
        check = Check(with_numbered_rows(self.space))
        check.variables.title_of = Labels(self.space).in_a_sentence
        return attempt("Checking the data", lambda: check.all_findings)

    @cached_property
    def tested(self) -> Partition:
        """These clusters or, for a large table, those that the same method finds in a sample of it."""
        if not self.sample:
            return self.partition
        space, left_out = self.space, np.ones(len(self.space.table), bool)
        left_out[np.random.default_rng(0).choice(space.rows, SAMPLE_ROWS, replace=False)] = False
        sample = build_space(space.table, {**space.options, "exclude": left_out})
        return self.partition.refit(sample).renumbered_like(self.partition)

    @property
    def sample_agreement(self) -> float:
        """The adjusted Rand index of the sample's own clusters, and those that its rows have in the whole."""
        whole = self.space.on_input(self.partition.members, 0)[self.tested.space.rows]
        return adjusted_rand(cross_table(whole, self.tested.members))

    @cached_property
    def vote(self) -> BestK | str:
        if not self.partition.takes_k and self.partition.family != "labels":
            return "This method finds the number of clusters itself."
        return attempt("Voting on k", lambda: best_k(self.partition))

    @cached_property
    def stability(self) -> Stability | str:
        if self.partition.k == 1 and not self.partition.noise:
            return "There is only one cluster."
        trials = TRIALS if self.space.n * max(len(self.space.variables), 10) <= MANY_CELLS else FEWER_TRIALS
        return attempt("Testing stability", lambda: self.tested.stability(trials=trials))
