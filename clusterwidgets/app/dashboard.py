"""The dashboard's one widget: open a table, check its columns, explore it, and score new rows."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from clusterwidgets.app.draft import HOLDS, Draft, Extent
from clusterwidgets.app.new_file import NewFile
from clusterwidgets.app.page import EXAMPLES, describe, example
from clusterwidgets.app.upload import BROKEN, DEFAULT_LIMIT_MB, Upload
from clusterwidgets.app.work import Work, opened, put_aside
from clusterwidgets.data.reading.source import content_of
from clusterwidgets.engine.runtime.progress import Cancelled
from clusterwidgets.payload.errors import buttons, for_page
from clusterwidgets.payload.roles import with_order, with_rows
from clusterwidgets.widgets.explorer import ClusterExplorer
from clusterwidgets.widgets.jobs import Jobs, log_unexpected
from clusterwidgets.widgets.lifetime import script
from clusterwidgets.widgets.state import Action, State

Message = dict[str, Any]
# The steps at which the explorer holds the choices.
EXPLORING = ("explore", "score")


class Dashboard(anywidget.AnyWidget):
    """Everything that a visitor brings stays in this object, in memory.

    `limit` is in megabytes. `is_app` says that `app/server.py` serves it, and keeps it through a reload.
    """

    _esm = script("dashboard")

    explorer = anywidget.WidgetTrait().tag(sync=True)
    _offer = traitlets.Dict().tag(sync=True)
    _page = traitlets.Dict(None, allow_none=True).tag(sync=True)
    _step = traitlets.Unicode("open").tag(sync=True)
    _error = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    _scored = traitlets.Any(None, allow_none=True).tag(sync=True)
    _earlier = traitlets.List[Message]().tag(sync=True)
    # A label and a fraction, which is None where it is not known.
    _progress = traitlets.Any(None, allow_none=True).tag(sync=True)

    def __init__(
        self, file: str | None = None, limit: float = DEFAULT_LIMIT_MB, is_app: bool = False
    ) -> None:
        self._limit = round(limit * 1e6)
        self._lock = threading.RLock()
        self._jobs = Jobs(self._lock, self._show_progress)
        self._upload: Upload | None = None
        self._is_to_score = False
        self._receipt: Message = {}
        self._draft = self._shown = Draft("")
        # The table as it was read, of which the explorer has a copy.
        self._table: Any = None
        self._extent: Extent = (None, 0)
        self._explored: dict[Extent, State] = {}
        self._aside: list[Work] = []
        self._new: NewFile | None = None
        examples = [{"name": name, "title": title, "text": text} for name, (title, text) in EXAMPLES.items()]
        offer = {"limit": self._limit, "examples": examples, "isApp": is_app}
        super().__init__(_offer=offer, _page=None, _scored=None, _progress=None)
        self.on_msg(type(self)._receive)
        if file:
            self._open_file(Path(file).name, lambda: content_of(file))
            self._jobs.wait()

    def _receive(self, message: Message, buffers: list[memoryview]) -> None:
        if message["type"] == "catch up":
            self._catch_up(message["uploading"])
            return
        with self._lock, self.hold_sync():
            try:
                self._error = None
                self._act(message, buffers)
            except Exception as error:
                self._upload = None
                log_unexpected(error)
                self._fail(error)
        if "receipt" in message:
            self._receipt = {"receipt": message["receipt"], "accepted": self._error is None}
            self.send(self._receipt)

    def _catch_up(self, uploading: bool) -> None:
        """A page misses what is said while it loads, and just as its connection fails."""
        with self._lock:
            if uploading:
                self.send(self._receipt)
            elif self._upload:
                self._error = f"{self._upload.name} had not all arrived. Choose it again."
                self._upload = None
            self.send_state(["explorer", "_page", "_scored", "_step", "_error", "_progress", "_earlier"])

    def _act(self, message: Message, buffers: list[memoryview]) -> None:
        draft, upload, new = self._draft, self._upload, self._new
        columns: list[Hashable] = [] if draft.table is None else list(draft.table.columns)
        match message:
            case {"type": "begin", "name": name, "size": size}:
                self._cancel()
                self._upload, self._is_to_score = Upload(name, size, self._limit), self._step == "score"
            case {"type": "piece" | "end"} if upload is None:
                raise ValueError(BROKEN)
            case {"type": "piece", "offset": offset} if upload:
                upload.add(offset, buffers[0])
            case {"type": "end"} if upload and self._is_to_score and self._step in EXPLORING:
                self._upload = None
                self._score(NewFile(upload.name, upload.content()))
            case {"type": "read new", "change": change} if new:
                self._score(new.read(change))
            case {"type": "answer new", "answer": answer} if new and answer in buttons(new.problem):
                self._score(new.remedied(answer))
            case {"type": "download", "format": format} if new and new.scoring:
                self._download(new, format)
            case {"type": "end"} if upload:
                self._upload = None
                self._open_file(upload.name, upload.content)
            case {"type": "example", "name": name}:
                self._open("Opening the table", lambda: Work(example(name)))
            case {"type": "return", "to": position}:
                work = self._aside[position]
                self._open(f"Opening {work.draft.name}", lambda: work)
            case {"type": "read", "change": change}:
                self._choose(draft.read(change))
            case {"type": "answer", "answer": answer} if answer in buttons(draft.problem):
                self._choose(draft.remedied(answer))
            case {"type": "use", "columns": positions, "used": used}:
                self._choose(draft.using([columns[each] for each in positions], used))
            case {"type": "kind", "column": position, "kind": kind}:
                self._choose(draft.with_kind(columns[position], kind))
            case {"type": "order", "column": position, "places": places}:
                self._choose(replace(draft, analysis=with_order(draft.analysis, position, places)))
            case {"type": "rows", "keyword": keyword} if draft.space:
                self._choose(replace(draft, analysis=with_rows(draft.analysis, draft.space, keyword)))
            case {"type": "holds", "holds": holds}:
                self._choose(draft.changed(HOLDS[holds]))
            case {"type": "method", "method": method}:
                self._choose(draft.changed({"method": method}))
            case {"type": "go", "step": "score"}:
                # The clusters, their names or their colours may have changed meanwhile.
                if self._step == "explore" and new:
                    self._score(new)
                elif self._step == "explore":
                    self._step = "score"
            case {"type": "go", "step": "explore"} if self._step not in EXPLORING:
                self._explore(draft)
            case {"type": "go", "step": step} if self._step in EXPLORING and step != "explore":
                # What was chosen while exploring holds here too.
                chosen = replace(draft.analysis, choices=self.explorer._state.analysis.choices, required=())
                self._draft = replace(draft, analysis=chosen)
                self._show("Checking the columns", lambda: replace(draft, analysis=chosen), step)
            case {"type": "go", "step": step}:
                self._step = step
            case {"type": "cancel"}:
                self._cancel()

    def _cancel(self) -> None:
        self._jobs.cancel()
        self._upload = self._progress = None
        self._draft = self._shown

    def _open_file(self, name: str, content: Callable[[], Any]) -> None:
        self._open(f"Reading {name}", lambda: opened(name, content()))

    def _open(self, label: str, make: Callable[[], Work]) -> None:
        """What was open is put aside, and only once the other is ready."""

        def prepare() -> tuple[Work, Draft, Message]:
            work = make()
            draft = work.draft.checked()
            return work, draft, describe(draft)

        def done(result: tuple[Work, Draft, Message]) -> None:
            work, draft, page = result
            explorer = ClusterExplorer(work.state) if work.state else None
            with self.hold_sync():
                self._aside = put_aside(self._work(), [each for each in self._aside if each is not work])
                self._earlier = [each.summary for each in self._aside]
                self._draft = self._shown = draft
                self._replace_explorer(explorer)
                self._explored, self._new, self._scored = dict(work.explored), None, None
                self._page, self._step, self._progress = page, work.step, None

        self._start(label, prepare, done)

    def _work(self) -> Work:
        draft, state = self._draft, self.explorer._state if self.explorer else None
        explored = self._explored | ({self._extent: state} if state else {})
        if state is None or self._table is not draft.table:
            return Work(draft, explored=explored)
        is_current = self._step == "open" and draft.analysis.choices == state.analysis.choices
        return Work(draft, state, "explore" if is_current or self._step in EXPLORING else "check", explored)

    def _choose(self, draft: Draft) -> None:
        # Kept at once, so that the next click builds on it even if the page has yet to follow.
        self._draft = draft
        self._show("Checking the columns" if draft.is_read else f"Reading {draft.name}", lambda: draft)

    def _show(self, label: str, make: Callable[[], Draft], step: str = "check") -> None:
        def work() -> tuple[Draft, Message]:
            draft = make().checked()
            return draft, describe(draft)

        def done(result: tuple[Draft, Message]) -> None:
            with self.hold_sync():
                self._draft, self._page = result
                self._shown, self._step, self._progress = self._draft, step, None

        self._start(label, work, done)

    def _explore(self, draft: Draft) -> None:
        """An explorer of this table takes the new choices, and so keeps its names and what can be undone."""
        checked, explored = draft, self._work().explored

        def work() -> Action | State | None:
            nonlocal checked
            checked = draft if draft is self._shown else draft.checked()
            if checked.problem:
                raise checked.problem
            if self._table is not checked.table:
                fresh, earlier = State.opening(checked.analysis, {}), explored.get(checked.extent)
                return earlier._followed_by(fresh.scene, ()) if earlier else fresh
            state = self.explorer._state
            return (
                None
                if checked.analysis.choices == state.analysis.choices
                else state.deriving(checked.analysis)
            )

        def done(outcome: Action | State | None) -> None:
            with self.hold_sync():
                self._draft = self._shown = checked
                self._page = describe(checked)
                if isinstance(outcome, State):
                    self._explored = dict(explored)
                    self._replace_explorer(ClusterExplorer(outcome))
                elif outcome:
                    self.explorer._hub.act(outcome)
                self._step, self._progress = "explore", None

        def failed(error: Exception) -> None:
            if isinstance(error, ValueError):
                self._draft = self._shown = replace(checked, problem=error)
                self._page, self._progress = describe(self._draft), None
            else:
                self._fail(error)

        self._jobs.cancel()
        self._progress = ["Clustering", None]
        self._jobs.start("explore", work, done, failed)

    def _score(self, new: NewFile) -> None:
        partition, colors = self.explorer.partition, self.explorer.colors

        def work() -> tuple[NewFile, Message]:
            scored = new.scored(partition)
            return scored, scored.describe(colors)

        def done(result: tuple[NewFile, Message]) -> None:
            with self.hold_sync():
                self._new, self._scored = result
                self._step, self._progress = "score", None

        self._start(f"Scoring {new.name}", work, done)

    def _download(self, new: NewFile, format: str) -> None:
        def done(file: tuple[str, bytes]) -> None:
            self._progress = None
            self.send({"download": file[0]}, [file[1]])

        self._start("Writing the table", lambda: new.download(format), done)

    def _start(self, label: str, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self._jobs.cancel()
        self._progress = [label, None]
        self._jobs.start("page", work, done, self._fail)

    def _replace_explorer(self, explorer: ClusterExplorer | None) -> None:
        previous, self.explorer = self.explorer, explorer
        self._table, self._extent = self._draft.table if explorer else None, self._draft.extent
        if isinstance(previous, ClusterExplorer):
            previous.close()

    def _show_progress(self, progress: tuple[str, float] | None) -> None:
        if progress:
            self._progress = list(progress)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self._error, self._progress = for_page(error), None
