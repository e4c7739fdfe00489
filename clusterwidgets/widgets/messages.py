"""The state in the browser's terms, and the browser's messages as actions on it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.payload.checks import remedy_of
from clusterwidgets.payload.menus import AS_GIVEN
from clusterwidgets.payload.roles import with_order, with_rows
from clusterwidgets.widgets.state import State

Message = dict[str, Any]


def describe_cut(state: State) -> Message:
    scene, cut = state.scene, state.cut
    outline = scene.outline

    def in_browser(nodes: list[int]) -> np.ndarray:
        by_id = np.argsort(outline.nodes)
        return by_id[np.searchsorted(outline.nodes, nodes, sorter=by_id)]

    listed = cut.nodes is not None or outline.kind == "flat"
    reassigned = outline.kind == "subclusters"
    # Other nodes have theirs too, so that a drag shows them without asking.
    styles = {outline.place_of(items): style for items, style in state.styles.within(scene.space)}
    if on_show := state.styles_by_number:
        places = in_browser(state.cluster_nodes).tolist()
        styles |= {places[number - 1]: style for number, style in on_show.items()}
    return {
        "k": cut.k,
        "height": cut.height,
        "minSize": cut.min_size,
        "nodes": in_browser(state.cluster_nodes) if listed else None,
        "colors": list(state.colors.values()) if listed else None,
        "styles": {str(node): vars(style) for node, style in styles.items() if node is not None},
        "labels": state.partition.members[scene.items] if reassigned else None,
        "sizes": np.bincount(state.partition.members, minlength=cut.k + 1) if reassigned else None,
    }


# What Python sends on each channel that both sides may change.
CHANNELS: dict[str, Callable[[State], Message]] = {
    "cut": describe_cut,
    "selection": lambda state: {"rows": np.array(state.selection, np.intp)},
    "hover": lambda state: {"row": state.hovered},
    "display": lambda state: dict(state.display),
}


def apply_shared(state: State, message: Message) -> State:
    value = message["value"]
    is_late = message["generation"] != state.scene.generation
    if message["channel"] == "display":
        return replace(state, display={**value, "zoom": None} if is_late else value)
    if is_late:
        return state
    if message["channel"] == "cut":
        return state.at_k(value["k"], value["height"])
    if message["channel"] == "hover":
        return state.hover(value["row"])
    # A branch or a cluster stands for all of its rows, also those that a sampled view does not hold.
    rows = state.scene.space.rows
    if "leaves" in value:
        return state.select(rows[state.scene.outline.leaf_order[slice(*value["leaves"])]])
    return state.select(
        rows[state.partition.members == value["cluster"]] if "cluster" in value else value["rows"]
    )


# Quick edits, by the name that the browser asks for.
EDITS: dict[str, Callable[..., State]] = {
    "toggle": lambda state, node: state.toggle(int(state.scene.outline.nodes[node])),
    "min_size": lambda state, size: state.with_min_size(size),
    "name": lambda state, number, name: state.named({**state.names, number: name}),
    "color": lambda state, number, color: state.colored({number: color}),
}


def only_rows(state: State, rows: Any = None, cluster: int | None = None) -> dict[str, Any]:
    """The keywords that cluster just these rows again: one cluster's, or by default the selected ones."""
    space = state.scene.space
    if cluster is not None:
        least = 0 if state.partition.noise else 1
        number = whole_number("cluster", cluster, least, state.partition.k)
        rows = space.rows[state.partition.members == number]
    kept = state.positions("rows", state.selection if rows is None else rows)
    if len(kept) < 2:
        raise ValueError(
            f"Clustering again needs at least 2 {space.item_noun}s, not {len(kept)}. Select more."
        )
    if space.of_columns:
        return {"columns": list(space.index[kept])}
    excluded = np.ones(len(space.index), bool)
    excluded[kept] = False
    return {"exclude": excluded}


def refinement(state: State) -> dict[str, Any]:
    return {"method": "kmeans", "k": state.partition.k or None, "start": state.partition}


def _configure(state: State, columns: list[int] | None = None, **change: Any) -> Analysis:
    """The browser names columns by position, as their names need not be text."""
    analysis = state.analysis.picked(
        {name: value for name, value in change.items() if value != AS_GIVEN}, state.scene.space
    )
    if columns is None:
        return analysis
    ticks = state.scene.space.choosable_columns
    names = list(ticks)
    return analysis.ticking(
        [name for name in names if ticks[name]], [names[position] for position in columns]
    )


# Slow changes: each gives the analysis to derive a result from.
CHANGES: dict[str, Callable[..., Analysis]] = {
    "configure": _configure,
    "recluster": lambda state, **which: state.analysis.changed(only_rows(state, **which)),
    "refine": lambda state: state.analysis.changed(refinement(state)),
    "order": lambda state, column, places, **ticks: with_order(_configure(state, **ticks), column, places),
    "rows": lambda state, keyword, **ticks: with_rows(_configure(state, **ticks), state.scene.space, keyword),
    "finding": lambda state, number, label: state.analysis.remedied(remedy_of(state.scene, number, label)),
}
