"""A visit is a kernel that outlasts its page, so that a reload or a lost connection loses nothing."""

import asyncio
import re
import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import tornado.web
from jupyter_server.base.handlers import JupyterHandler
from tornado.httputil import url_concat
from tornado.ioloop import IOLoop
from voila.tornado.handler import TornadoVoilaHandler

# How long any page has to load, or to load again.
GRACE_SECONDS = 60
# A page may have been closed by mistake, so the last few are kept for a while.
MOST_CLOSED, CLOSED_SECONDS = 3, 3600


@dataclass(eq=False)
class Visit:
    # The page as Voila first wrote it. It names the kernel and the widget, and holds no data.
    html: str = ""
    kernel: str | None = None
    is_written: asyncio.Event = field(default_factory=asyncio.Event)
    # Whether anyone has done anything in it, and whether its page has said goodbye.
    is_used: bool = False
    is_closed: bool = False
    seen_at: float = field(default_factory=time.monotonic)


def abandoned(visits: Collection[Visit], now: float) -> list[Visit]:
    """A used page that went without a word may only be asleep, so it is left to the limit on idleness."""
    away = sorted(
        (each for each in visits if now - each.seen_at > GRACE_SECONDS), key=lambda each: each.seen_at
    )
    closed = [each for each in away if each.is_used and each.is_closed]
    kept = [each for each in closed[-MOST_CLOSED:] if now - each.seen_at < CLOSED_SECONDS]
    return [each for each in away if not each.is_used or (each.is_closed and each not in kept)]


class Visits:
    """By the visitor, whom Jupyter knows by a signed cookie, and by the name in the tab's address."""

    def __init__(self, kernels: Any) -> None:
        self.kernels = kernels
        self.by_key: dict[tuple[str, str], Visit] = {}

    def is_over(self, visit: Visit) -> bool:
        return visit.is_written.is_set() and visit.kernel not in self.kernels

    def end(self, visit: Visit, after: float = 0) -> None:
        kernel, visit.kernel = visit.kernel, None

        async def shut_down() -> None:
            if kernel in self.kernels:
                await self.kernels.shutdown_kernel(kernel)

        IOLoop.current().call_later(after, shut_down)

    def sweep(self) -> None:
        self.by_key = {key: visit for key, visit in self.by_key.items() if not self.is_over(visit)}
        running = [visit for visit in self.by_key.values() if visit.is_written.is_set()]
        for visit in running:
            if self.kernels.kernel_model(visit.kernel)["connections"]:
                visit.seen_at, visit.is_closed = time.monotonic(), False
        for visit in abandoned(running, time.monotonic()):
            self.end(visit)


class Page(TornadoVoilaHandler):
    @tornado.web.authenticated
    async def get(self) -> None:
        visits: Visits = self.settings["visits"]
        # Reading this sets the cookie without which no `Word` is let in.
        self.xsrf_token  # noqa: B018
        name = self.get_argument("visit", "")
        visit = visits.by_key.get(key := (self.current_user.username, name))
        if not name:
            query = {"token": self.get_argument("token", ""), "visit": secrets.token_hex(4)}
            self.redirect(url_concat("/", {part: text for part, text in query.items() if text}))
        elif visit is None or visits.is_over(visit):
            visits.by_key[key] = visit = Visit()
            await self._start(visit, visits)
        else:
            await visit.is_written.wait()
            visit.seen_at = time.monotonic()
            self.set_header("Cache-Control", "no-store")
            self.write(visit.html)

    async def _start(self, visit: Visit, visits: Visits) -> None:
        try:
            async for html in self.get_generator():
                visit.html += html
                self.write(html)
                self.flush()
        finally:
            named = re.search(r'"kernelId": "([\w-]+)"', visit.html)
            visit.kernel, visit.seen_at = named[1] if named else None, time.monotonic()
            visit.is_written.set()
        if not visits.is_over(visit):
            # After a crash Jupyter starts another process, which has no dashboard, and must be let start.
            visits.kernels.add_restart_callback(visit.kernel, lambda: visits.end(visit, GRACE_SECONDS))


class Word(JupyterHandler):
    """From a page: that it is in use; or Voila's request, at each close or reload, to end the kernel."""

    @tornado.web.authenticated
    def post(self, word: str, kernel: str) -> None:
        for visit in self.settings["visits"].by_key.values():
            if visit.kernel == kernel:
                visit.is_used |= word == "used"
                visit.is_closed |= word == "shutdown"
        self.set_status(204)
