"""The report as a file, with figures that agree with its tables."""

import copy
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from typing import Any

from clusterwidgets.data.messages import did_you_mean, listed, quoted, title
from clusterwidgets.export.figures import Easel, can_draw
from clusterwidgets.export.page import (
    Message,
    Shown,
    further_columns,
    html_document,
    open_tab,
    page_data,
    shown_annotations,
)
from clusterwidgets.export.report.evidence import attempt
from clusterwidgets.export.report.html import html_of
from clusterwidgets.export.report.sections import Report
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.scores import full_table, is_affordable, is_full

REPORT_FORMATS, REPORT_TITLE = ("html", "htm", "docx"), "Cluster analysis"


def report_bytes(
    format: str,
    scene: Scene,
    shown: Shown,
    display: Mapping[str, Any],
    names: Mapping[int, str],
    colors: Mapping[int, str],
    heading: str,
    annotations: Any,
    code: Callable[..., str] | None,
) -> bytes:
    named = None if annotations is None else _named(scene, annotations)
    further = shown_annotations(scene, display, named)["further"]
    scene = _with_each_k(scene)
    report = Report(scene, shown.partition, names, colors, named, _withheld(scene, display), further)
    if (tab := open_tab(display)) in ("rows", "steps"):
        report.also = [tab]
    scene.titles = report.figure_titles
    picture: Message = {
        **display,
        "strips": _strips(report, display),
        "colorBy": None,
        "zoom": None,
        "views": {},
        "further": further,
    }
    report.shown = {*report.shown, *picture["strips"]}
    if format != "docx":
        data = page_data(scene, [shown], picture, ["dendrogram", "map", *report.also])
        report.score = data["cuts"][0]["score"]
        return html_document(heading, "report", html_of(report.blocks(code)), data).encode(errors="replace")
    if not (find_spec("docx") and can_draw()):
        raise ImportError(
            'A Word report needs the extra "figures". In the folder of clusterwidgets, run: pip install '
            '".[figures]". Or install its packages: pip install python-docx mini-racer vl-convert-python'
        )
    from clusterwidgets.export.report.word import docx_of

    with Easel(scene, shown, picture) as easel:
        return docx_of(heading, report.blocks(code), easel)


def _named(scene: Scene, annotations: Any) -> list[str]:
    known = [*map(title, scene.space.describing_columns), *further_columns(scene)]
    named = [*map(title, [annotations] if isinstance(annotations, str) else annotations)]
    for name in named:
        if name not in known:
            raise ValueError(
                f"annotations names {quoted(name)}, which is not an annotation.{did_you_mean(name, known)} "
                f"This table has {listed(map(quoted, known), 12) or 'none'}."
            )
    return named


def _withheld(scene: Scene, display: Mapping[str, Any]) -> set[str]:
    """What is not profiled unless it is named: texts, places, and the strips that the user has taken off."""
    usual, chosen = (shown_annotations(scene, each, None)["strips"] for each in ({}, display))
    return {*further_columns(scene), *(name for name in usual if name not in chosen)}


def _strips(report: Report, display: Mapping[str, Any]) -> list[str]:
    """Those that were asked for or chosen on screen; of the usual ones, only those that tell something."""
    further = further_columns(report.scene)
    strips = (
        display.get("strips")
        if report.named is None
        else [name for name in report.named if name not in further]
    )
    found = shown_annotations(report.scene, {"strips": strips}, None)["strips"]
    if strips is not None or not report.has_profiles:
        return found
    telling = {*map(title, report.tables.features.names[report.separating])}
    return [name for name in found if name in telling]


def _with_each_k(scene: Scene) -> Scene:
    """A method without a tree is run for each k, which a script has not waited for."""
    scene = copy.copy(scene)
    if not (scene.tree or is_full(scene)) and is_affordable(scene):
        scores = attempt("Trying each k", lambda: full_table(scene))
        scene.scores = scene.scores if isinstance(scores, str) else scores
    return scene
