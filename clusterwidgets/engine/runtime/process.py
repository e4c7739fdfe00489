"""The settings of the whole process that jobs borrow: native libraries' threads, and warning filters.

Jobs in different threads overlap, and end in any order. One that put back what it found would put back
another's change for good, so only what was changed here is ever undone.
"""

import re
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import cast

from threadpoolctl import LibController, ThreadpoolController

Counts = dict[LibController, int]


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _set(counts: Counts) -> None:
    # Once a thread has set OpenBLAS's count, threadpoolctl 3.8 ignores all others until that thread leaves
    # a limit. This one holds no library, so leaving it does nothing else.
    with _blas().select(user_api=[]).limit():
        for library, count in counts.items():
            library.set_num_threads(count)


def _at_one(counts: Counts) -> Counts:
    """Without the libraries that somebody else has set since, or holds on to."""
    return {library: count for library, count in counts.items() if library.num_threads == 1}


@cache
def _is_shared(lowered: LibController) -> bool:
    """Whether lowering its count reached other threads too. OpenMP, for one, counts by thread."""
    with ThreadPoolExecutor(1) as other:
        return other.submit(lowered.get_num_threads).result() == 1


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
                before = {each: n for each in libraries.lib_controllers if (n := each.num_threads or 1) > 1}
                _set(dict.fromkeys(before, 1))
                for library, count in _at_one(before).items():
                    (self._shared if _is_shared(library) else own)[library] = count
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    own, self._shared = own | self._shared, {}
                _set(_at_one(own))


one_native_thread = _ThreadLimit()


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
