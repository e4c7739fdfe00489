"""One HTML file that needs neither Python nor a network. `js/src/hosts/standalone.ts` reads it."""

import base64
import copy
import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

from clusterwidgets.analysis.inputs.space import SAMPLED_FROM
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.replay import can_replay
from clusterwidgets.data.messages import did_you_mean, listed, quoted, title
from clusterwidgets.engine.describing.standing import measure_together
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.squares import sum_squares_for
from clusterwidgets.export.sharing import narrowed, seen_in
from clusterwidgets.payload import finding
from clusterwidgets.payload.errors import for_page
from clusterwidgets.payload.packing import Packed, pack
from clusterwidgets.payload.places import places_in
from clusterwidgets.payload.requests import REQUESTS
from clusterwidgets.payload.rows import MOST_COLUMNS, table_columns
from clusterwidgets.payload.scene import COMPONENT_CELLS, Scene
from clusterwidgets.payload.scores import score_partition

Message = dict[str, Any]
Question = tuple[str, Message]

# As in `views/parts/leaves.ts` and `views/schedule.ts`.
DEFAULT_STRIPS, SCHEDULE_PAGE = 3, 500
SCHEDULE_ROWS, TABLE_ROWS = 5000, 2000
MOST_COMPONENTS = 10

# What each view asks about the clusters on show.
CUT_QUESTIONS: dict[str, list[Question]] = {
    "descriptions": [("profile descriptions", {})],
    "differences": [("profile differences", {})],
    "statistics": [
        ("profile statistics", {"statistic": name}) for name in ("means", "medians", "sds", "iqrs", "shares")
    ],
    "cluster-boxes": [("profile boxes", {})],
    "cluster-stars": [("profile stars", {})],
    "members": [("profile members", {"count": 3})],
    "outputs": [("method tables", {})],
}
# These hold all of their rows, and so answer a request for any.
SENT_WHOLE = ("row window", "texts")
SELF_SUFFICIENT = ("fusion", "icicle", "row-stars")


@dataclass(frozen=True)
class Shown:
    """Clusters as the explorer shows them. `cut` is in the browser's terms."""

    partition: Partition
    cut: Message


def further_columns(scene: Scene) -> list[str]:
    """The texts and the places, which are on show only if the user says so."""
    space = scene.space
    return [*map(title, [*([] if space.roles.text is None else [space.roles.text]), *places_in(space)])]


def open_tab(display: Mapping[str, Any]) -> str | None:
    return display.get("views", {}).get("explorer", {}).get("page")


def shows_map(scene: Scene, further: Collection[str]) -> bool:
    places = places_in(scene.space)
    return bool(places) and all(title(name) in further or name in scene.space.variables for name in places)


def shown_annotations(scene: Scene, display: Mapping[str, Any], wanted: Iterable[Any] | None) -> Message:
    """The display with its strips spelled out, and under "further" the other columns that are on show.

    These are the annotations that are wanted, or else those on screen.
    """
    offered = {each["name"]: each["simple"] for each in scene.packed["json"]["annotations"]}
    known = {*offered, *finding.colorable_columns(scene)}
    color_by, strips = display.get("colorBy"), display.get("strips")
    further = [*map(title, places_in(scene.space))] if open_tab(display) == "map" else []
    further = further_columns(scene) if display.get("sharesMore") else further
    if wanted is not None:
        further = [*map(title, [wanted] if isinstance(wanted, str) else wanted)]
        for name in further:
            if name not in known:
                raise ValueError(
                    f"annotations names {quoted(name)}, which is not a column.{did_you_mean(name, known)} "
                    f"The explorer offers {listed(map(quoted, offered), 12) or 'none'}."
                )
        strips = [name for name in further if name in offered and name not in further_columns(scene)]
        color_by = color_by if color_by in further else None
    elif strips is None:
        strips = [name for name, simple in offered.items() if simple][:DEFAULT_STRIPS]
    return {
        **display,
        "strips": [name for name in strips if name in known],
        "colorBy": color_by if color_by in known else None,
        "further": further,
    }


def only_shown(scene: Scene, display: Message) -> Scene:
    """The scene without what is not on show, so that no answer can mention it."""
    narrow = copy.copy(scene)
    narrow.space = narrowed(
        scene.space, {*display["strips"], display["colorBy"], *display.get("further", ())}
    )
    narrow.cache, narrow.cache_for_any_k = {}, {}
    return narrow


def page_data(scene: Scene, cuts: Sequence[Shown], display: Message, views: Iterable[str] | None) -> Message:
    """All that the page may be asked, for these views or for all that can do without Python."""
    narrow, shown = only_shown(scene, display), {*display["strips"], display["colorBy"]}
    described = scene.describe()
    if scene.space.levels:
        described["variables"] = narrow.describe()["variables"]
    described["annotations"] = [each for each in described["annotations"] if each["name"] in shown]
    held = {None, *(each["name"] for each in described["annotations"])}
    described["annotations"] += finding.annotations(narrow, sorted(shown - held))["annotations"]
    described["components"]["umap"] = False
    described["header"] |= {
        "settings": [],
        "chosen": [],
        "choosesKBy": None,
        "columns": [],
        "rows": [],
        "notes": _nameless_notes(scene, described["header"]),
    }
    of_scene = _scene_questions(narrow, described, display.get("further", []))
    wanted = [*of_scene, *CUT_QUESTIONS, *SELF_SUFFICIENT] if views is None else list(views)

    def answers(partition: Partition, questions: Mapping[str, list[Question]]) -> list[Message]:
        seen = seen_in(narrow.space, partition)
        found = [answer_to(narrow, seen, *each) for view in wanted for each in questions.get(view, [])]
        return [each | {"args": {}} if each["name"] in SENT_WHOLE else each for each in found]

    labellings = [each.partition.members for each in cuts]
    if "members" in wanted:
        measure_together(scene.space.distances, labellings)
    if scene.space.coordinates is None:
        sum_squares_for(scene.space.distances, labellings)
    by_cut = []
    with task("Writing the page", len(cuts)) as advance:
        for each in cuts:
            score = score_partition(scene, each.partition, exact=False)
            by_cut.append(
                {"cut": each.cut, "score": score, "answers": answers(each.partition, CUT_QUESTIONS)}
            )
            advance(1)
    return {
        "scene": described,
        "scores": scene.scores,
        "display": display,
        "views": wanted,
        "answers": [
            answer_to(scene, cuts[0].partition, "structure", {}),
            *answers(cuts[0].partition, of_scene),
        ],
        "cuts": by_cut,
    }


def _nameless_notes(scene: Scene, header: Message) -> list[str]:
    naming = scene.space.describe_left_out()
    notes = [note for note in header["notes"] if note not in naming]
    if whole := scene.space.table.attrs.get(SAMPLED_FROM):
        notes.append(f"These rows are a sample of {whole:,}.")
    if scene.space.case_weights is not None:
        notes.append("Sizes and profiles use case weights.")
    return [*notes, "This page stands alone. Other methods and settings need the live explorer."]


def _scene_questions(scene: Scene, described: Message, further: list[str]) -> dict[str, list[Question]]:
    components_sent = len(described["components"]["columns"])
    most = min(len(scene.components.variances), MOST_COMPONENTS, COMPONENT_CELLS // scene.shown)
    questions: dict[str, list[Question]] = {
        "biplot": [("component", {"index": index}) for index in range(components_sent, most)],
        "dendrogram": [] if scene.tree else [("k-distances", {})],
    }
    if scene.space.variables:
        questions["matrix"] = [("matrix", {"start": 0, "end": scene.n})]
    if scene.space.variables and not scene.space.of_columns and scene.n <= TABLE_ROWS:
        # A strip in fifths does not show its column's values.
        strips = [each["name"] for each in described["annotations"] if each["simple"]]
        shown = {*further, *strips, *map(title, scene.space.variables[:MOST_COLUMNS])}
        if columns := [name for name in table_columns(scene.space) if name in shown]:
            rows = {"first": 0, "count": scene.n, "only": scene.space.rows, "columns": columns}
            questions["rows"] = [("row window", rows)]
    if scene.space.shows_texts:
        questions["biplot"].append(("texts", {"first": 0, "count": scene.shown}))
    if shows_map(scene, further):
        questions["map"] = [("map", {})]
    if scene.tree and can_replay(scene.tree):
        questions["steps"] = [("steps", {})]
    if scene.tree and scene.n <= SCHEDULE_ROWS:
        questions["schedule"] = [
            ("schedule", {"first": max(end - SCHEDULE_PAGE, 0), "count": min(end, SCHEDULE_PAGE)})
            for end in range(scene.n - 1, 0, -SCHEDULE_PAGE)
        ]
    return questions


def answer_to(scene: Scene, partition: Partition, name: str, args: Message) -> Message:
    try:
        return {"name": name, "args": args, "result": REQUESTS[name](scene, partition, **args)}
    except ValueError as error:
        return {"name": name, "args": args, "error": for_page(error)}


def encoded(packed: Packed) -> str:
    buffers = [base64.b64encode(buffer).decode() for buffer in packed["buffers"]]
    return json.dumps({**packed, "buffers": buffers}, separators=(",", ":"), allow_nan=False)


def html_document(heading: str, style: str, body: str, data: Message) -> str:
    """The page's policy lets it run its own script, and load nothing."""
    # With no "<" in it, no text can end the element that holds it.
    content = encoded(pack(data)).replace("<", "\\u003c")
    script = (files("clusterwidgets") / "static" / "standalone.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data: blob:"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{escape(heading)}</title>
<style>{(files(__package__) / "styles" / f"{style}.css").read_text(encoding="utf-8")}</style>
</head>
<body aria-busy="true">
<main>
<h1>{escape(heading)}</h1>
<noscript>The figures need JavaScript. Open this file in a web browser.</noscript>
{body}
</main>
<script type="application/json" id="cw-data">{content}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def page_html(scene: Scene, cuts: Sequence[Shown], display: Message, heading: str) -> str:
    """The explorer, opening on the first of `cuts`. The others have their profiles ready too."""
    return html_document(
        heading, "page", '<h2>Views</h2><div id="cw-explorer"></div>', page_data(scene, cuts, display, None)
    )
