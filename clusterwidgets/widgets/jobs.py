"""Background work for one widget. In each lane the newest job wins."""

import atexit
import logging
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

from clusterwidgets.engine.runtime.progress import Cancelled, Watcher, watched_by

# Work that ends sooner than this never shows a bar, and a bar moves no more often.
REPORT_SECONDS = 0.2

_everyone: "weakref.WeakSet[Jobs]" = weakref.WeakSet()


@atexit.register
def _stop_all() -> None:
    """A thread that Python kills inside compiled code can abort the process as it exits."""
    for jobs in list(_everyone):
        jobs.cancel()
        jobs.wait()


def log_unexpected(error: Exception) -> None:
    """A page gets only a sentence, which is not enough to mend a fault by."""
    # Once Python is exiting, its thread pools refuse work.
    if not isinstance(error, Cancelled | ValueError) and threading.main_thread().is_alive():
        logging.getLogger("clusterwidgets").error("An unexpected error", exc_info=error)


class Jobs:
    """`show` hears the newest running job's label and fraction, or None. Callbacks run under `lock`."""

    def __init__(self, lock: threading.RLock, show: Callable[[tuple[str, float] | None], None]) -> None:
        self._lock = lock
        self._show = show
        self._running: dict[str, Watcher] = {}
        self._progress: dict[str, tuple[str, float]] = {}
        self._threads: list[threading.Thread] = []
        _everyone.add(self)

    def start(
        self,
        lane: str,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        failed: Callable[[Exception], None],
    ) -> None:
        """Run `work`, then `done`; or `failed`, with `Cancelled` if it was superseded or stopped."""
        reported_at = time.monotonic()

        def report(label: str, fraction: float) -> None:
            nonlocal reported_at
            if time.monotonic() - reported_at > REPORT_SECONDS:
                reported_at = time.monotonic()
                with self._lock:
                    if self._running.get(lane) is watcher:
                        self._progress[lane] = (label, fraction)
                        self._show_newest()

        watcher = Watcher(report)

        def run() -> None:
            try:
                with watched_by(watcher):
                    result = work()
                with self._lock:
                    if watcher.cancelled.is_set():
                        raise Cancelled(lane)
                    self.cancel(lane)
                    done(result)
            except Exception as error:
                log_unexpected(error)
                with self._lock:
                    if self._running.get(lane) is watcher:
                        self.cancel(lane)
                    failed(error)

        with self._lock:
            self.cancel(lane)
            self._running[lane] = watcher
            thread = threading.Thread(target=run, name=f"clusterwidgets-{lane}", daemon=True)
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()

    def cancel(self, *lanes: str) -> None:
        """Stop these lanes' jobs, or every job."""
        with self._lock:
            for lane in lanes or list(self._running):
                if watcher := self._running.pop(lane, None):
                    watcher.cancelled.set()
                if self._progress.pop(lane, None):
                    self._show_newest()

    def wait(self) -> None:
        while running := [thread for thread in self._threads if thread.is_alive()]:
            running[0].join()

    def _show_newest(self) -> None:
        self._show(next(reversed(self._progress.values()), None))
