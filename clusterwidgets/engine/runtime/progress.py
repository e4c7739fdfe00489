"""Progress and cancelling for long work.

Heavy code opens a `task` and advances it. By default that draws a tqdm bar once the work has
lasted a moment; a widget routes it to its own bar, with its Cancel, by running under a `Watcher`.
"""

import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

QUIET_SECONDS = 2.0


class Cancelled(Exception):
    """Raised inside work whose result is no longer wanted."""


@dataclass
class Watcher:
    """Hears a task's label and finished fraction, from any thread, and can stop it."""

    report: Callable[[str, float], None] = lambda label, fraction: None
    cancelled: threading.Event = field(default_factory=threading.Event)
    # Work that is part of other work stops when that does.
    within: "Watcher | None" = None

    @property
    def is_stopped(self) -> bool:
        return self.cancelled.is_set() or (self.within is not None and self.within.is_stopped)


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def for_threads() -> tuple[Watcher, Callable[[], object]]:
    """A watcher of threads that do part of the present work, and what each of them must call first."""
    outer = _watcher.get()
    watcher = Watcher(outer.report, within=outer) if outer else Watcher()
    return watcher, lambda: _watcher.set(watcher)


def stop_if_cancelled() -> None:
    """For a long step that has no progress to report."""
    if (watcher := _watcher.get()) and watcher.is_stopped:
        raise Cancelled


@contextmanager
def task(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield `advance(amount)`, which any thread may call and which raises `Cancelled` on request."""
    watcher = _watcher.get()
    lock = threading.Lock()
    done = 0.0
    with nullcontext(watcher) if watcher else _terminal_bar() as active:

        def advance(amount: float) -> None:
            nonlocal done
            if active.is_stopped:
                raise Cancelled(label)
            with lock:
                done += amount
                active.report(label, min(done / total, 1.0) if total else 1.0)

        advance(0)
        yield advance


class _CellLine(io.StringIO):
    """One line of a notebook cell's output, which leaves nothing behind. Stderr would leave its red box."""

    handle: Any = None

    def write(self, text: str) -> int:
        from IPython.display import display

        if line := text.strip():
            if self.handle:
                self.handle.update({"text/plain": line}, raw=True)
            else:
                self.handle = display({"text/plain": line}, raw=True, display_id=True)
        return len(text)

    def close(self) -> None:
        if self.handle and not self.closed:
            self.handle.update({"text/plain": ""}, raw=True)
        super().close()


def _is_in_kernel() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def _terminal_bar() -> Iterator[Watcher]:
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    pace: dict[str, Any] = {"total": 1.0, "delay": QUIET_SECONDS, "mininterval": 0.5, "leave": False}
    with (
        closing(_CellLine()) if _is_in_kernel() else nullcontext() as line,
        # `disable=None` keeps the bar out of a log.
        tqdm(
            file=line,
            ascii=False if line else None,
            disable=False if line else None,
            bar_format=layout,
            **pace,
        ) as bar,
    ):

        def report(label: str, fraction: float) -> None:
            bar.set_description_str(label, refresh=False)
            bar.update(fraction - bar.n)

        with watched_by(watcher := Watcher(report)):
            yield watcher
