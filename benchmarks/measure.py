"""Timing one contender on one table, in a process of its own so that its peak memory is its own."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.jobs import JOBS, OURS
from benchmarks.shapes import SHAPES
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

# Enough rows to load every kernel that the large tables use. Peers have none, and need few.
WARM_UP_ROWS = 9_000
MOST_RUNS = 5
ENOUGH_SECONDS = 1


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    # None when the time is extrapolated from fewer rows.
    result: float | None


def measure(job: str, contender: str, shape: str, seed: int) -> Measurement:
    return in_own_process(_measure_here, job, contender, shape, seed)


def in_own_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _measure_here(name: str, contender: str, shape: str, seed: int) -> Measurement:
    job = JOBS[name]
    rows = job.rows if contender == OURS else job.peer_rows or job.rows
    prepare, make = job.ours if contender == OURS else job.peer, SHAPES[shape]
    times: list[float] = []
    with watched_by(Watcher()):
        prepare(
            make(
                np.random.default_rng(seed),
                min(rows, WARM_UP_ROWS) if contender == OURS else 100,
                job.columns,
            )
        )()
        call = prepare(make(np.random.default_rng(seed), rows, job.columns))
        while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
            start = time.perf_counter()
            result = float(call())
            times.append(time.perf_counter() - start)
    seconds = float(np.median(times)) * (job.rows / rows) ** 2
    return Measurement(seconds, peak_bytes(), result if rows == job.rows else None)
