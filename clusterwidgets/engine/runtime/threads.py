"""Blocks of work spread over the machine's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from clusterwidgets.engine.runtime.process import one_blas_thread
from clusterwidgets.engine.runtime.progress import for_threads, task

Result = TypeVar("Result")

MOST_THREADS = 16


def thread_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_THREADS)


def blocks(n: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


@contextmanager
def worker_pool() -> Iterator[ThreadPoolExecutor]:
    """A thread a core. BLAS is held to one thread meanwhile, or the two would fight for the cores."""
    watcher, watch = for_threads()
    pool = ThreadPoolExecutor(thread_count(), initializer=watch)
    with one_blas_thread():
        try:
            yield pool
        finally:
            # After Ctrl+C or an error, this ends the steps that are under way.
            watcher.cancelled.set()
            pool.shutdown(cancel_futures=True)


def map_blocks(work: Callable[[slice], Result], parts: Sequence[slice], label: str) -> Iterator[Result]:
    """Run `work` on each block, with progress. Results come in order, so sums never depend on timing."""
    with task(label, len(parts)) as advance:
        if len(parts) == 1:
            yield work(parts[0])
            return
        with worker_pool() as pool:
            for result in pool.map(work, parts):
                advance(1)
                yield result


def stack_blocks(work: Callable[[slice], np.ndarray], parts: Sequence[slice], label: str) -> np.ndarray:
    """`map_blocks` for work that returns its own rows of the output."""
    return np.concatenate(list(map_blocks(work, parts, label)))


def run_blocks(work: Callable[[slice], None], parts: Sequence[slice], label: str) -> None:
    """`map_blocks` for work that writes its own part of the output."""
    for _ in map_blocks(work, parts, label):
        pass
