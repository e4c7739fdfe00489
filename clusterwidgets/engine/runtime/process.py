"""The settings of the whole process that jobs borrow: native libraries' threads, and warning filters.

Jobs in different threads overlap, and end in any order. One that put back what it found would put back
another's change for good, so only what was changed here is ever undone.
"""

import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import cast

from threadpoolctl import LibController, ThreadpoolController

Counts = dict[LibController, int]


def _set(counts: Counts) -> None:
    for library, count in counts.items():
        library.set_num_threads(count)


def _set_for_process(counts: Counts) -> None:
    """A passing thread reaches only the counts that all threads share. It also leaves them free to be set
    again: threadpoolctl 3.8 lets no other thread set OpenBLAS's while the one that did is alive."""
    if counts:
        setter = threading.Thread(target=_set, args=(counts,))
        setter.start()
        setter.join()


def _above_one(libraries: ThreadpoolController) -> Counts:
    return {each: count for each in libraries.lib_controllers if (count := each.num_threads or 1) > 1}


class _ThreadLimit:
    """Holds libraries to one thread. Counts that all threads share return when the last holder leaves."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._shared: Counts = {}

    @contextmanager
    def __call__(self, libraries: ThreadpoolController) -> Iterator[None]:
        own: Counts = {}
        try:
            with self._lock:
                self._holders += 1
                before = _above_one(libraries)
                _set_for_process(dict.fromkeys(before, 1))
                # The rest count by thread, as OpenMP does, or obey only this one, under the caller's limit.
                own = _above_one(libraries)
                self._shared |= {library: count for library, count in before.items() if library not in own}
                _set(dict.fromkeys(own, 1))
            yield
        finally:
            with self._lock:
                _set(own)
                self._holders -= 1
                if not self._holders:
                    _set_for_process(self._shared)
                    self._shared = {}


one_native_thread = _ThreadLimit()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[None]:
    return one_native_thread(_blas())


@contextmanager
def ignoring_warnings(category: type[Warning] = Warning, message: str = "") -> Iterator[None]:
    """Adds one filter and takes it out again, where `catch_warnings` would put back the whole list."""
    entry = ("ignore", re.compile(message), category, None, 0)
    joined = cast(list, warnings.filters)
    joined.insert(0, entry)
    try:
        yield
    finally:
        # Meanwhile a `catch_warnings` in another thread may have put a copy in the list's place.
        current = cast(list, warnings.filters)
        for filters in [joined] if current is joined else [joined, current]:
            with suppress(ValueError):
                filters.remove(entry)
