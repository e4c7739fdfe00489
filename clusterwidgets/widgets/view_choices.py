"""What can be chosen in each view, described once: its keyword, its check, and how the browser keeps it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from clusterwidgets.data.keywords import SWITCH, Kind, as_list, satisfying, whole, whole_number
from clusterwidgets.data.messages import did_you_mean, listed, quoted, title
from clusterwidgets.payload import finding
from clusterwidgets.payload.rows import table_columns
from clusterwidgets.payload.scene import Scene

Chosen = dict[str, Any]

LEAF_ORDER = "Leaf order"
# The explorer keeps these for all of its views together.
DISPLAY_KEYS = ("colorBy", "strips", "heightScale", "horizontal", "boxes")


@dataclass(frozen=True)
class Choice:
    """None always stands for the view's default, and is neither encoded nor decoded."""

    key: str
    help: str
    # From the keyword, a value and the scene to what the browser keeps, and back.
    encode: Callable[[str, Any, Scene], Any]
    decode: Callable[[Any], Any] = lambda kept: kept

    def read(self, chosen: Mapping[str, Any]) -> Any:
        return None if chosen.get(self.key) is None else self.decode(chosen[self.key])


def _plain(key: str, takes: Kind, text: str) -> Choice:
    return Choice(key, text, lambda name, value, scene: takes.check(name, value))


def _switch(key: str, text: str) -> Choice:
    return Choice(key, text, lambda name, value, scene: bool(SWITCH.check(name, value)))


def _among(name: str, value: Any, offered: Iterable[str]) -> str:
    if (text := title(value)) not in (known := list(offered)):
        choices = f"Choose from {listed(map(quoted, known), 12)}." if known else "This result offers none."
        raise ValueError(f"{name} cannot be {quoted(text)}.{did_you_mean(text, known)} {choices}")
    return text


def _menu(key: str, text: str, *same: str, **renamed: str) -> Choice:
    kept = {name: name for name in same} | renamed
    return Choice(
        key,
        f"{text} One of {', '.join(map(repr, kept))}.",
        lambda name, value, scene: kept[_among(name, value, kept)],
        {value: name for name, value in kept.items()}.get,
    )


def _column(key: str, text: str, offered: Callable[[Scene], Iterable[str]]) -> Choice:
    return Choice(key, text, lambda name, value, scene: _among(name, value, offered(scene)))


def _columns(key: str, text: str, offered: Callable[[Scene], Iterable[str]]) -> Choice:
    def encode(name: str, value: Any, scene: Scene) -> list[str]:
        known = dict.fromkeys(offered(scene))
        titles = dict.fromkeys(map(title, as_list(value)))
        return [each if each in known else _among(name, each, known) for each in titles]

    return Choice(key, text, encode, list)


def _variables(scene: Scene) -> list[str]:
    return finding.column_names(scene)["variables"]


def _plottable(scene: Scene) -> list[str]:
    return [name for names in finding.column_names(scene).values() for name in names]


def _colorable(scene: Scene) -> list[str]:
    return [
        *(each["name"] for each in scene.packed["json"]["annotations"]),
        *finding.colorable_columns(scene),
    ]


def _encode_axis(name: str, value: Any, scene: Scene) -> Chosen:
    """A column of the table wins over a component of the same name."""
    components = scene.packed["json"]["components"]
    axes: dict[str, Chosen] = {LEAF_ORDER: {"leafOrder": True}}
    axes |= {f"UMAP{place + 1}": {"umap": place} for place in range(2 * components["umap"])}
    for prefix in {"PC", components["prefix"]}:
        axes |= {
            f"{prefix}{place + 1}": {"component": place} for place in range(len(scene.components.variances))
        }
    columns = {each: {"other": each} for each in _plottable(scene)}
    columns |= {each: {"variable": each} for each in _variables(scene)}
    offered = columns | axes | columns
    return offered[_among(name, value, offered)]


def _decode_axis(kept: Chosen) -> str:
    ((kind, which),) = kept.items()
    prefix = {"component": "PC", "umap": "UMAP"}.get(kind)
    return f"{prefix}{which + 1}" if prefix else LEAF_ORDER if kind == "leafOrder" else which


def _encode_variable_strips(name: str, value: Any, scene: Scene) -> Chosen:
    if isinstance(value, pd.Series):
        value = {"group" if value.name is None else value.name: value}
    is_table = isinstance(value, pd.DataFrame | Mapping)
    if not is_table or not all(isinstance(each, pd.Series | Mapping) for _, each in value.items()):
        raise ValueError(f"{name} must be a DataFrame or a Series with the variables' names as its index.")
    known, strips = set(_variables(scene)), {}
    for strip, column in value.items():
        cells = {title(variable): cell for variable, cell in pd.Series(column).dropna().items()}
        strips[title(strip)] = {
            variable: cell if type(cell) in (int, float) and abs(cell) < float("inf") else str(cell)
            for variable, cell in cells.items()
            if variable in known
        }
        if not strips[title(strip)]:
            raise ValueError(
                f"{name} has no value of {quoted(strip)} for any variable. "
                f"Its index must hold their names: {listed(map(quoted, _variables(scene)))}."
            )
    return strips


def _encode_sort(name: str, value: Any, scene: Scene) -> Chosen:
    offered = {each: {"own": each} for each in ("cluster", "silhouette", "name")}
    offered |= {each: {"column": each} for each in table_columns(scene.space)}
    return offered[_among(name, value, offered)]


def _axis(key: str, side: str) -> Choice:
    text = f"The {side} axis: a column, 'PC1', 'PC2' and so on, 'UMAP1', 'UMAP2' or '{LEAF_ORDER}'."
    return Choice(key, text, _encode_axis, _decode_axis)


_TEXT = satisfying(lambda value: isinstance(value, str), "text")
_ONLY = Kind(lambda name, value: value if value == "selection" else whole_number(name, value, 0))
_TITLE = _plain("title", _TEXT, "Stands over the view.")
_COLOR = {
    "color_by": _column(
        "colorBy", "The column that colours the rows, in place of their clusters.", _colorable
    )
}
_TREE = {
    "strips": _columns("strips", "The columns that run beside the leaves; [] for none.", _colorable),
    "height_scale": _menu(
        "heightScale", "'rescaled' runs from 0 to 25, as in SPSS.", "linear", "log", "rescaled", "even"
    ),
}
_DENDROGRAM = _TREE | {
    "horizontal": _switch("horizontal", "Whether the tree lies on its side."),
    "boxes": _switch("boxes", "Whether each cluster has a box around it."),
}
_AXES = {"x": _axis("x", "horizontal"), "y": _axis("y", "vertical")}
_BIPLOT = {
    **_AXES,
    **_COLOR,
    "outlines": _menu(
        "Outlines", "Of the clusters.", hulls="Hulls", ellipses="Ellipses", stars="Stars", none="No outlines"
    ),
    "iteration": _plain(
        "iteration", whole(0), "For k-means: the clusters and centres after this many iterations."
    ),
    "row_names": _switch("labels", "Whether rows are named where there is room."),
}
_SHOWN = {"variables": _columns("variables", "The columns to show, in order.", _plottable)}
_LINES = {**_SHOWN, **_COLOR, "curves": _switch("curves", "Whether a sequence of columns shares one axis.")}

# Those that the explorer itself has as traits.
OF_EXPLORER = _AXES | _COLOR | _DENDROGRAM

_OWN: dict[str, dict[str, Choice]] = {
    "explorer": _DENDROGRAM | _BIPLOT | _LINES,
    "dendrogram": _DENDROGRAM,
    "biplot": _BIPLOT,
    "parallel": _LINES,
    "map": {**_COLOR, "row_names": _BIPLOT["row_names"]},
    "rows": {
        "columns": _columns(
            "columns", "The columns to show, in order.", lambda scene: table_columns(scene.space)
        ),
        "sort_by": Choice(
            "sort",
            "A column, 'cluster', 'silhouette' or 'name'.",
            _encode_sort,
            lambda kept: next(iter(kept.values())),
        ),
        "descending": _switch("descending", "Whether the greatest come first."),
        "search": _plain("search", _TEXT, "Only the rows that hold all of these words."),
        "only": _plain("Rows shown", _ONLY, "A cluster's number, or 'selection'."),
    },
    "steps": {"step": _plain("step", whole(1), "The merge that is shown, from 1.")},
    "matrix": {
        "variables": _columns("variables", "The variables to show.", _variables),
        **_TREE,
        "variable_strips": Choice(
            "variable_strips",
            "A DataFrame or Series, indexed by the variables' names, to run beside them.",
            _encode_variable_strips,
        ),
        "variable_k": _plain(
            "Clusters of variables", whole(1, 40), "How many clusters the variables are parted into."
        ),
        "z_scores": _menu(
            "Colours show", "Within what the values are standardised.", "variable", "row", "none"
        ),
        "horizontal": _switch(
            "rows down", "Whether the tree of the rows lies on its side, so that they run down."
        ),
    },
    "icicle": {"horizontal": _switch("icicle horizontal", "Whether the rows run down.")},
    "differences": {
        **_SHOWN,
        "cells": _menu("Numbers in the cells", "What is written.", "means", "differences"),
    },
    "statistics": {
        **_SHOWN,
        "statistic": _menu("Statistic", "What is listed.", "means", "medians", "sds", "iqrs", "shares"),
    },
    "cluster-boxes": _SHOWN,
    "importance": {"cluster": _plain("Importance for", whole(1), "One cluster, against all rows.")},
    "crosstab": {
        "by": _column("crosstab by", "The column to cross the clusters with.", _plottable),
        "cells": _menu("Cells", "What is written.", "counts", "shares", "expected", "residuals"),
    },
    "discriminant": {"on": _menu("Classify by", "What the rule uses.", "variables", "annotations")},
    "components": {
        "components": _plain("components kept", whole(1), "How many are kept."),
        "varimax": _switch("components varimax", "Whether the loadings are rotated."),
    },
    "vote": {"largest_k": _plain("Largest k", whole(2, 50), "The last k that is tried.")},
    "stability": {
        "perturbation": _menu(
            "Disturbance", "How the table is disturbed.", "bootstrap", "noise", "halves", "order", "variable"
        ),
        "trials": _plain("Trials", whole(1, 9999), "How many times."),
    },
}


def choices_of(view: str) -> dict[str, Choice]:
    return {**_OWN.get(view, {}), "title": _TITLE}


def encoded(view: str, given: Mapping[str, Any], scene: Scene) -> Chosen:
    choices, chosen = choices_of(view), {}
    for name, value in given.items():
        if name not in choices:
            hint = did_you_mean(name, choices)
            raise TypeError(f"Unknown keyword {name!r}.{hint} This view takes {', '.join(choices)}.")
        chosen[choices[name].key] = None if value is None else choices[name].encode(name, value, scene)
    if "variables" in chosen:
        # They come in their own order, not in one that was dragged before.
        chosen |= dict.fromkeys(("parallel order", "parallel added", "parallel first"))
    return chosen


def in_display(display: Mapping[str, Any]) -> Chosen:
    """The choices of the explorer's first screen, as a single view keeps them."""
    return {**display.get("views", {}).get("explorer", {}), **{key: display.get(key) for key in DISPLAY_KEYS}}


def with_choices(display: Mapping[str, Any], chosen: Chosen) -> Chosen:
    shared = {key: value for key, value in chosen.items() if key in DISPLAY_KEYS}
    views = display.get("views", {})
    own = views.get("explorer", {}) | {key: value for key, value in chosen.items() if key not in shared}
    return {**display, **shared, "views": {**views, "explorer": own}}
