"""Figures with no browser: the views' own drawing code, run in V8. `js/src/hosts/headless.ts` is the twin."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from types import ModuleType
from typing import Any, Self

import numpy as np

from clusterwidgets.export.page import Message, Shown, answer_to, encoded, only_shown
from clusterwidgets.export.sharing import seen_in
from clusterwidgets.payload.packing import pack
from clusterwidgets.payload.requests import with_selection
from clusterwidgets.payload.scene import Scene

FORMATS = ("svg", "png", "pdf")
CSS_INCH, POINTS_INCH = 96, 72
# A figure wider than a page will be printed smaller, so it needs fewer dots to the inch.
DPI, LEAST_DPI, PAGE_INCHES = 300, 192, 7.5
MOST_PIXELS = 80e6
_PACKAGES = ("py_mini_racer", "vl_convert")

# The view that each of these is a section of.
PARTS = {
    "correlogram": "correlations",
    "adequacy": "correlations",
    "scree": "components",
    "loadings": "components",
    "votes": "vote",
    "curves": "vote",
    "jaccard": "stability",
    "support": "stability",
    "wavering": "stability",
    "tangle": "tanglegram",
}


def can_draw() -> bool:
    return all(map(find_spec, _PACKAGES))


def _package(name: str) -> ModuleType:
    if not can_draw():
        raise ImportError(
            'Figures need the extra "figures". In the folder of clusterwidgets, run: pip install ".[figures]"'
            ". Or install its two packages: pip install mini-racer vl-convert-python"
        )
    return import_module(name)


@dataclass(frozen=True)
class Figure:
    """Its size is in CSS pixels, of which 96 make an inch."""

    svg: str
    width: int
    height: int

    def png(self, dpi: float | None = None) -> bytes:
        usual = min(max(DPI * PAGE_INCHES * CSS_INCH // self.width, LEAST_DPI), DPI)
        ppi = min(dpi or usual, CSS_INCH * math.sqrt(MOST_PIXELS / (self.width * self.height)))
        return _package("vl_convert").svg_to_png(self._in_points(), ppi=ppi)

    def pdf(self) -> bytes:
        return _package("vl_convert").svg_to_pdf(self._in_points())

    def file(self, ending: str, dpi: float | None = None) -> bytes:
        if ending == "svg":
            return f'<?xml version="1.0" encoding="UTF-8"?>\n{self.svg}\n'.encode()
        return self.png(dpi) if ending == "png" else self.pdf()

    def _in_points(self) -> str:
        """vl-convert takes a pixel for a point."""
        size, ratio = 'width="{:g}" height="{:g}"'.format, POINTS_INCH / CSS_INCH
        return self.svg.replace(
            size(self.width, self.height), size(self.width * ratio, self.height * ratio), 1
        )


class Easel:
    """Draws views of one result. If they are `shared`, they know only the annotations in `display`."""

    def __init__(
        self, scene: Scene, shown: Shown, display: Message, shared: bool = True, selection: Sequence[int] = ()
    ) -> None:
        self._engine = _package("py_mini_racer").MiniRacer()
        self._display, self._selection = display, selection
        self._scene = only_shown(scene, display) if shared else scene
        numbered = shown.partition.with_names({})
        self._partition = seen_in(self._scene.space, numbered) if shared else numbered
        described = pack(self._scene.describe()) if shared else scene.packed
        try:
            self._engine.eval(
                (files("clusterwidgets") / "static" / "headless.js").read_text(encoding="utf-8")
            )
            rest = {
                "scores": scene.scores,
                "cut": shown.cut,
                "selection": np.array(selection, np.intp),
            }
            self._call("open", encoded(described), encoded(pack(rest)))
        except BaseException:
            self._engine.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._engine.close()

    def _call(self, name: str, *arguments: str) -> Any:
        return json.loads(self._engine.eval(f"JSON.stringify(easel.{name}({', '.join(arguments)}) ?? null)"))

    def draw(
        self,
        view: str,
        width: float | None = None,
        height: float | None = None,
        caption: bool = False,
        chosen: Mapping[str, Any] | None = None,
        given: str | None = None,
    ) -> Figure:
        """`chosen` holds the view's choices, and any of the display, as the browser keeps them."""
        order = {
            "part": view if view in PARTS else None,
            "chosen": dict(chosen or {}),
            "given": given,
            "width": width,
            "height": height,
            "caption": caption,
        }
        name = "grid" if view == "explorer" else PARTS.get(view, view)
        self._call("draw", *map(json.dumps, (name, {**self._display, **(chosen or {})}, order)))
        while "figure" not in (step := self._call("step")):
            if "refusal" in step:
                raise ValueError(step["refusal"])
            if "fault" in step:
                raise RuntimeError(f"The view {view!r} could not be drawn. {step['fault']}")
            if "name" in step:
                answer = answer_to(
                    self._scene, self._partition, step["name"], with_selection(step["args"], self._selection)
                )
                self._call("answer", encoded(pack(answer)))
        return Figure(**step["figure"])
