"""Jupyter's server drops what a kernel sends beyond 1,000 messages a second, the last state included."""

import threading
import time
from collections.abc import Callable, Iterable

BURST = 100
PER_SECOND = 50


class Pacer:
    """Sends the names of changed traits on at once or, in a flood, gathered."""

    def __init__(self, lock: threading.RLock, send: Callable[[set[str]], None]) -> None:
        self._lock, self._send = lock, send
        self._unsent: set[str] = set()
        self._allowance, self._counted_at = float(BURST), time.monotonic()

    def add(self, names: Iterable[str]) -> None:
        with self._lock:
            was_waiting = bool(self._unsent)
            self._unsent.update(names)
            now = time.monotonic()
            self._allowance = min(self._allowance + (now - self._counted_at) * PER_SECOND, BURST)
            self._counted_at = now
            if self._allowance >= 1:
                self.flush()
            elif self._unsent and not was_waiting:
                threading.Timer(1 / PER_SECOND, self.flush).start()

    def flush(self) -> None:
        with self._lock:
            names, self._unsent = self._unsent, set()
            if names:
                self._allowance -= 1
                self._send(names)
