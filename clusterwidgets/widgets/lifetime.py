"""Widgets that close by themselves once nothing can show or reach them.

ipywidgets keeps every widget alive until it is closed, so each run of a cell would add an explorer, with
its table, to both the kernel and the page. One of ours is closed when all of this holds: every cell that
displayed it has since been run again, no page reports showing it, and no Python object refers to it.
"""

import gc
import html
import os
import secrets
import threading
import time
import weakref
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.export.figures import Figure
from clusterwidgets.widgets.pictures import publish_picture, wants_picture

# Hides JupyterLab's "model not found" where the summary below it stands in.
SUMMARY_STYLE = (
    ".jp-OutputArea-child:has(> .jp-OutputArea-output.jupyter-widgets):has(+ * > * > .cw-summary)"
    " {display: none}"
)

MOST_RESTORED_BYTES = 500_000

_open: "weakref.WeakSet[Transient]" = weakref.WeakSet()
_made_since_sweep = False


@cache
def script(name: str) -> str:
    return (files("clusterwidgets") / "static" / f"{name}.js").read_text(encoding="utf-8")


def _follow_the_bundle() -> None:
    """Under `make dev`: hand each new build to the open explorers."""
    bundle, built = Path(str(files("clusterwidgets") / "static" / "explorer.js")), 0.0
    while True:
        time.sleep(0.5)
        if built != (built := bundle.stat().st_mtime):
            script.cache_clear()
            for widget in [each for each in list(_open) if each.has_trait("_bundle")]:
                widget.set_trait("_bundle", script("explorer"))


if os.environ.get("CLUSTERWIDGETS_DEV"):
    threading.Thread(target=_follow_the_bundle, daemon=True).start()


class Transient(Documented, anywidget.AnyWidget):
    """What the explorer and the single views have in common."""

    _internal = "get_state send_state"
    _esm = script("loader")
    _is_embedding = False
    _summary_class = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        global _made_since_sweep
        # The cells whose output holds this widget. None stands for one that cannot be followed.
        self._cells: set[str | None] = set()
        self._views: set[str] = set()
        super().__init__(_summary_class=f"cw-summary-{secrets.token_hex(6)}", **traits)
        self.on_msg(Transient._count_views)
        _open.add(self)
        _made_since_sweep = True
        if (shell := get_ipython()) and _sweep not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("pre_run_cell", _forget_output)
            shell.events.register("post_run_cell", _sweep)

    def close(self) -> None:
        _open.discard(self)
        super().close()

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, Any]:
        """JupyterLab can lose a widget that takes 2 s to restore, so a page asks for a large scene."""
        state = super().get_state(key, drop_defaults)
        is_restoring = key is None and self.comm is not None and not self._is_embedding
        if is_restoring and sum(map(len, state.get("_scene", {}).get("buffers", ()))) > MOST_RESTORED_BYTES:
            del state["_scene"]
        return state

    def _get_embed_state(self, drop_defaults: bool = False) -> dict[str, Any]:
        """Whole: a static page cannot ask for more, and knows none of our defaults, not even the script."""
        self._is_embedding = True
        try:
            return super()._get_embed_state()
        finally:
            self._is_embedding = False

    def _count_views(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message.get("type") == "shown":
            (self._views.add if message["shown"] else self._views.discard)(message["view"])

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        self._cells.add(_request().get("metadata", {}).get("cellId"))
        return super()._repr_mimebundle_(**keywords)

    def _ipython_display_(self) -> None:
        """The widget, then a summary that it hides: JupyterLab never falls back on a widget's own text."""
        if self.comm is None or not hasattr(get_ipython(), "kernel"):
            publish_display_data({"text/plain": repr(self)})
            return
        data, metadata = self._repr_mimebundle_()
        text = data["text/plain"]
        draw = self._picture() if wants_picture(_request()) else None
        classes = f"cw-summary {self._summary_class}{' cw-pictured' * bool(draw)}"
        summary = f'<pre class="{classes}">{html.escape(text)}</pre>'
        publish_display_data({**data, "text/plain": ""}, metadata)
        publish_display_data({"text/plain": text, "text/html": f"<style>{SUMMARY_STYLE}</style>{summary}"})
        if draw:
            publish_picture(draw, _request())

    def _picture(self) -> Callable[[], Figure] | None:
        """What draws the widget as it is now."""
        raise NotImplementedError


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "get_parent", dict)() or {}


def _forget_output(info: Any) -> None:
    """A cell is about to run, which replaces its output, so IPython's `Out` lets go of it too."""
    shell, cell = get_ipython(), getattr(info, "cell_id", None)
    replaced = [widget for widget in list(_open) if cell and cell in widget._cells]
    for widget in replaced:
        widget._cells.remove(cell)
        history = shell.history_manager.output_hist  # type: ignore[union-attr]
        for count in [count for count, value in history.items() if value is widget and not widget._cells]:
            del history[count]
            for names in (shell.user_ns, shell.user_ns_hidden):  # type: ignore[union-attr]
                if names.get(f"_{count}") is widget:
                    del names[f"_{count}"]


def _sweep(result: Any = None) -> None:
    """Let go of the widgets that nothing shows. Those that nothing refers to then close as they are freed."""
    global _made_since_sweep
    if not _made_since_sweep:
        return
    _made_since_sweep = False
    registry = getattr(ipywidgets.widgets.widget, "_instances", {})
    released = _release(registry)
    try:
        if released:
            gc.collect()
    finally:
        for reference in released:
            if (survivor := reference()) is not None and survivor.comm is not None:
                registry[survivor.model_id] = survivor
                survivor.comm.on_msg(survivor._handle_msg)


def _release(registry: dict[str, Any]) -> list[weakref.ref]:
    # A collection takes a moment, which is not worth spending on what is plainly in a variable.
    named = set(map(id, list(get_ipython().user_ns.values())))  # type: ignore[union-attr]
    unseen = [each for each in list(_open) if not (each._cells or each._views or id(each) in named)]
    released: list[weakref.ref] = []
    for widget in [*unseen, *(each.layout for each in unseen)]:
        if widget.comm is not None and registry.pop(widget.model_id, None):
            released.append(weakref.ref(widget))
            widget.comm.on_msg(_weakly(widget._handle_msg))
    return released


def _weakly(method: Any) -> Any:
    reference = weakref.WeakMethod(method)
    return lambda message: (alive := reference()) and alive(message)
