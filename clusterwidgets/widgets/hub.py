"""Holds an explorer's state, and keeps browsers in step with it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets

from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.engine.runtime.progress import Cancelled
from clusterwidgets.payload.errors import buttons, for_page
from clusterwidgets.payload.packing import Packed, pack, unpack
from clusterwidgets.payload.scores import full_table, is_affordable, is_full
from clusterwidgets.widgets.exporting import Snapshot
from clusterwidgets.widgets.history import History
from clusterwidgets.widgets.jobs import Jobs
from clusterwidgets.widgets.messages import CHANGES, CHANNELS, EDITS, Message, apply_shared
from clusterwidgets.widgets.pacing import Pacer
from clusterwidgets.widgets.state import Action, State


class Hub:
    """`widget` carries the traits and messages. `announce` hears the old and the new state of each action."""

    def __init__(
        self, state: State, widget: ipywidgets.Widget, announce: Callable[[State, State], None]
    ) -> None:
        self.state, self._widget, self._announce = state, widget, announce
        self._history = History()
        self._edits = 0
        # The latest choices of each kind of single view, to be saved.
        self.single_views: dict[str, dict[str, Any]] = {}
        # What the buttons under the latest refusal would try instead, by their labels.
        self._remedies: dict[str, Analysis] = {}
        self._lock = threading.RLock()
        self.pacer = Pacer(self._lock, lambda names: ipywidgets.Widget.send_state(widget, names))
        self.jobs = Jobs(
            self._lock, lambda progress: widget.set_trait("_progress", progress and list(progress))
        )

    def first_traits(self) -> dict[str, Any]:
        scene, shared = self.state.scene, {f"_{channel}": self._shared(channel) for channel in CHANNELS}
        return {"_scene": scene.packed, "_scores": pack(scene.scores), "_status": self._status(), **shared}

    def snapshot(self) -> Snapshot:
        display = self.state.display
        views = {**display.get("views", {}), **self.single_views}
        state = replace(self.state, display={**display, "views": views}) if self.single_views else self.state
        return Snapshot(state, [each.partition for each in self._history.past])

    def undo(self) -> None:
        self.act(self._history.undo, recorded=False)

    def redo(self) -> None:
        self.act(self._history.redo, recorded=False)

    def close(self) -> None:
        self.jobs.cancel()
        self._history = History()

    def _status(self) -> Message:
        return {
            "steps": [len(self._history.past), len(self._history.future)],
            "kIsSet": "k" in self.state.analysis.choices,
            "edits": self._edits,
            "generation": self.state.scene.generation,
        }

    def _edit(self, action: Action, sender: Message | None = None, recorded: bool = True) -> None:
        """Act for a page, and count it: see `_edits_seen` in `js/src/hosts/anywidget.ts`."""
        self._edits += 1
        self.act(action, sender, recorded)

    def complete_scores(self, only_if_affordable: bool = False) -> None:
        scene = self.state.scene

        def show(scores: dict[str, Any]) -> None:
            scene.scores = scores
            self._widget._scores = pack(scores)

        def report(error: Exception) -> None:
            if not isinstance(error, Cancelled):
                self._widget.send({"error": for_page(error)})

        if not is_full(scene) and (is_affordable(scene) or not only_if_affordable):
            self.jobs.start("scores", lambda: full_table(scene), show, report)

    def act(self, action: Action, sender: Message | None = None, recorded: bool = True) -> None:
        """Move to the action's state, tell the browser, and only then tell observers."""
        with self._lock, self._widget.hold_sync():
            old = self.state
            new = self.state = action(old)
            if recorded and (sender is None or sender["channel"] == "cut"):
                self._history.record(old, new, settled=sender is None or sender["value"]["settled"])
            self._widget._status = self._status()
            if new_scene := new.scene is not old.scene:
                self.jobs.cancel()
                self._widget._scene, self._widget._scores = new.scene.packed, pack(new.scene.scores)
                self.complete_scores(only_if_affordable=True)
            changed = {
                "cut": new_scene or (new.cut, new.styles) != (old.cut, old.styles),
                "selection": new.selection != old.selection,
                "hover": new.hovered != old.hovered,
                "display": new.display != old.display,
            }
            for channel, differs in changed.items():
                answers = sender if sender and sender["channel"] == channel else None
                if differs or answers:
                    self._widget.set_trait(f"_{channel}", self._shared(channel, answers))
        self._announce(old, new)

    def _shared(self, channel: str, sender: Message | None = None) -> Packed:
        """A channel's value, with the message it answers, so that its sender can spot a late echo."""
        answers = sender and {"client": sender["client"], "sequence": sender["sequence"]}
        return pack({"value": CHANNELS[channel](self.state), "answers": answers})

    def receive(self, content: Message, buffers: list[memoryview]) -> None:
        message = unpack(content, buffers)
        match message["type"]:
            case "share":
                is_edit = message["channel"] == "selection" or message["value"].get("settled")
                (self._edit if is_edit else self.act)(lambda state: apply_shared(state, message), message)
            case "request":
                self._answer(message)
            case "scene" | "catch up":
                self._catch_up(message)
            case "withdraw":
                self.jobs.cancel(message["lane"])
            case "complete":
                self.complete_scores()
            case "cancel":
                self.jobs.cancel()
            case "undo":
                self._edit(self._history.undo, recorded=False)
            case "redo":
                self._edit(self._history.redo, recorded=False)

    def _catch_up(self, message: Message) -> None:
        """A page misses what is said while it loads, and just as its connection fails."""
        with self._lock:
            scene = ["_scene"] * (message.get("generation") != self.state.scene.generation)
            shared = ["_cut", "_selection"] if scene or message["wasLost"] else []
            self._widget.send_state([*scene, *shared, "_scores", "_status", "_progress"])

    def _answer(self, message: Message) -> None:
        state, name, arguments = self.state, message["name"], message["arguments"]

        def reply(**outcome: Any) -> None:
            packed = pack({"id": message["id"], **outcome})
            self.pacer.flush()
            self._widget.send(packed["json"], packed["buffers"])

        def refuse(error: Exception) -> None:
            reply(error=None if isinstance(error, Cancelled) else for_page(error))

        # A keyword means the same in a scene that the browser has yet to see; a position or a node does not.
        timeless = name == "configure" and "columns" not in arguments
        # A page asks again after a lost connection, but a change must not be made twice.
        is_made = message.get("again") and name in (*CHANGES, *EDITS, "remedy")
        if is_made or (message["generation"] != state.scene.generation and not timeless):
            refuse(Cancelled())
        elif name in CHANGES or name == "remedy":
            self._change(state, name, arguments, reply)
        elif name in EDITS:
            try:
                self._edit(lambda current: EDITS[name](current, **arguments))
                reply(result={})
            except ValueError as error:
                refuse(error)
        else:
            snapshot = self.snapshot()
            self.jobs.start(
                message["lane"],
                lambda: snapshot.answer(name, arguments),
                lambda found: reply(result=found),
                refuse,
            )

    def _change(self, state: State, name: str, arguments: Message, reply: Callable[..., None]) -> None:
        attempt = self._remedies.get(arguments["label"]) if name == "remedy" else None

        def work() -> Action:
            nonlocal attempt
            if name in CHANGES:
                attempt = CHANGES[name](state, **arguments)
            return state.deriving(attempt) if attempt else lambda current: current

        def show(action: Action) -> None:
            self._edit(action)
            reply(result={})

        def refuse(error: Exception) -> None:
            if isinstance(error, Cancelled):
                return reply(error=None)
            offered = (
                {label: attempt.remedied(remedy) for label, remedy in buttons(error).items()}
                if attempt
                else {}
            )
            # To undo what was asked is no remedy: the refusal has done that.
            self._remedies = {
                label: each for label, each in offered.items() if each.choices != state.analysis.choices
            }
            return reply(error=for_page(error), remedies=list(self._remedies))

        self.jobs.cancel("scores")
        self.jobs.start("configure", work, show, refuse)
