"""Altered copies of a space, and running a method on many of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage.agglomerate import building_many
from clusterwidgets.engine.runtime.progress import Watcher, task, watched_by
from clusterwidgets.engine.runtime.threads import worker_pool

Result = TypeVar("Result")

# Between these sizes trials run side by side. Below, they hold the GIL; above, each uses every core itself.
SIDE_BY_SIDE_ROWS = range(300, 5001)


def redrawn(space: Space, redraw: Callable[[Floats, np.ndarray], Floats]) -> Space:
    """The same items with other values. `redraw` gets a table, and which of its columns are quantities."""
    assert space.measuring is not None
    measuring, levels = space.measuring, space.levels
    takes_numbers = measuring.measure.takes == "numbers"
    takes_quantities = measuring.measure.takes != "binary"
    quantities = np.array([takes_quantities and name not in levels for name in space.variables])
    items = redraw(measuring.items, np.ones(measuring.items.shape[1], bool) if takes_numbers else quantities)
    measuring = replace(measuring, items=items)
    return replace(
        space,
        measuring=measuring,
        distances=measuring.distances(getattr(space.distances, "refusal", None)),
        coordinates=measuring.coordinates(),
        values=redraw(space.values, quantities),
    )


def run_trials(trial: Callable[[int], Result], count: int, rows: int, label: str) -> Iterator[Result]:
    """Each trial's result in order, under one progress bar, which also stops a trial when cancelled."""
    with task(label, count) as advance:

        def run(number: int) -> Result:
            with watched_by(Watcher(lambda step, fraction: advance(0))), building_many(count):
                result = trial(number)
            advance(1)
            return result

        if rows in SIDE_BY_SIDE_ROWS:
            with worker_pool() as pool:
                yield from pool.map(run, range(count))
        else:
            yield from map(run, range(count))
