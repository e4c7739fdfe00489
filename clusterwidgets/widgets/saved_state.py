"""The explorer's state in a file: its result, cut, names, colours, selection and picture."""

from collections.abc import Mapping
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from clusterwidgets.analysis.inputs.choices import Choices
from clusterwidgets.analysis.methods.analysis import Analysis, Result
from clusterwidgets.analysis.saving.archive import reporting_damage
from clusterwidgets.analysis.saving.records import save_result
from clusterwidgets.data.writing import FilePath
from clusterwidgets.payload.outline import Cut
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.scores import prepared
from clusterwidgets.widgets.state import State
from clusterwidgets.widgets.styles import Rows, Style, Styles, is_color, rows_of

KEY = "explorer"
_DISPLAY_TYPES = {"colorBy": str, "strips": list, "heightScale": str, "zoom": list, "views": dict}


def main_views(display: Mapping[str, Any]) -> dict[str, Any]:
    """Without the choices made in tabs and single views, which may name any column."""
    return {**display, "views": {"explorer": display.get("views", {}).get("explorer", {})}}


def save_state(path: FilePath, state: State, annotations: bool) -> None:
    kept = {
        **asdict(state.cut),
        "edited": {digest: asdict(cut) for digest, cut in state.edited.items()},
        "styles": [
            [[noun, bits.hex()], *astuple(style)] for (noun, bits), style in state.styles.by_rows.items()
        ],
        "selection": state.selection,
        "display": dict(state.display),
    }
    choices, applied = state.analysis.choices, state.partition.options
    if not annotations:
        kept["display"] = main_views(state.display) | {"colorBy": None, "strips": None}
        # These hold values of their own, and the clusters do not depend on them while they wait.
        choices = choices.without(
            *(name for name in ("start", "hold_out", "case_weights") if name not in applied)
        )
    save_result(path, state.scene.tree or state.partition, {KEY: kept}, annotations, choices)


def restored_state(path: Path, result: Result, extra: Mapping[str, Any], choices: Choices | None) -> State:
    """Version 1 has no choices, so there the result's keywords and its cut stand in."""
    analysis = Analysis.of(result)
    scene = prepared(Scene(result, analysis if choices is None else replace(analysis, choices=choices)))
    with reporting_damage(path):
        kept = extra[KEY]
        cut = _cut(kept)
        if scene.outline.locate(cut.k, None)[0] != cut.k:
            raise ValueError("its cut does not fit its clusters")
        state = State.of(scene).with_cut(cut, chosen=choices is None and scene.outline.kind != "flat")
        edited = {digest: _cut(each) for digest, each in kept.get("edited", {}).items()}
        styles = {
            _rows(rows, state): Style(name and str(name), color) for rows, name, color in kept["styles"]
        }
        if not all(is_color(style.color) for style in styles.values() if style.color):
            raise ValueError("its colours are not colours")
        state = replace(state, edited=edited or state.edited).styled(Styles(styles))
        return replace(state, display=_display(kept.get("display", {}))).select(kept["selection"])


def _display(kept: Mapping[str, Any]) -> dict[str, Any]:
    display = {key: value for key, value in kept.items() if value is not None}
    start, end = display.get("zoom", (0, 1))
    fits = all(isinstance(value, _DISPLAY_TYPES.get(key, bool)) for key, value in display.items())
    if not (
        fits
        and 0 <= start < end
        and all(isinstance(each, dict) for each in display.get("views", {}).values())
    ):
        raise ValueError("its picture is not described as one")
    return display


def _cut(kept: Mapping[str, Any]) -> Cut:
    k, height = int(kept["k"]), kept["height"]
    nodes, colors = (kept[key] and tuple(kept[key]) for key in ("nodes", "colors"))
    if any(len(each) != k for each in (nodes, colors) if each) or not all(map(is_color, colors or ())):
        raise ValueError("its cut and its colours do not fit its tree")
    return Cut(k, None if height is None else float(height), nodes, colors, int(kept["min_size"]))


def _rows(saved: Any, state: State) -> Rows:
    if isinstance(saved, list):
        return saved[0], bytes.fromhex(saved[1])
    # Version 1 names a node. One that is not on show is a cluster of the cut that undoes its parent.
    outline = state.scene.outline
    if saved not in outline.nodes:
        raise ValueError("its names and colours do not fit its clusters")
    if saved not in state.cluster_nodes:
        is_root = saved == outline.nodes[-1]
        state = state.with_cut(
            Cut(1 if is_root else int(2 * outline.hierarchy.n - outline.hierarchy.parents[saved]))
        )
    return rows_of(state.partition, state.cluster_nodes.index(saved) + 1)
