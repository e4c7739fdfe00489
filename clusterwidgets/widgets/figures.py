"""The explorer, or one of its views, as a picture."""

from pathlib import Path
from typing import Any

from clusterwidgets.data.keywords import number_between
from clusterwidgets.data.messages import did_you_mean, quoted
from clusterwidgets.data.writing import FilePath, format_of, write_bytes
from clusterwidgets.export.figures import FORMATS, PARTS, Easel, Figure
from clusterwidgets.export.page import Shown
from clusterwidgets.payload.scores import full_table, is_affordable
from clusterwidgets.widgets.messages import describe_cut
from clusterwidgets.widgets.state import State
from clusterwidgets.widgets.view_choices import Chosen, encoded, in_display

SMALLEST, LARGEST = 100, 20_000

# The first screen's views, then those of each page of the tabs. As in `js/src/views/registry.ts`.
PAGES = (
    "explorer dendrogram heatmap silhouette biplot parallel",
    *("findings", "distributions", "correlations", "components", "vote", "stability", "linkages"),
    *("tanglegram", "agreement", "descriptions differences", "statistics cluster-boxes"),
    *("cluster-stars row-stars", "members", "importance anova", "crosstab", "discriminant"),
    *("rows", "map", "matrix", "outputs", "schedule fusion", "icicle", "steps"),
)
_PAGE_OF = {view: page.split()[0] for page in PAGES for view in page.split()}
ALIASES = {"clustermap": "matrix", "profiles": "differences", "series": "parallel", "tree": "dendrogram"}
VIEWS = (*_PAGE_OF, *PARTS, *ALIASES)


def saved_place(view: str) -> str:
    """Where a saved file keeps the choices of the last single view of a kind."""
    return f"single {view}"


def _as_in_explorer(state: State, view: str) -> Chosen:
    page, chosen = _PAGE_OF[view], in_display(state.display)
    if page == "explorer":
        return chosen
    return {"strips": chosen["strips"], **state.display.get("views", {}).get(f"explorer {page}", {})}


def figure_of(
    state: State,
    view: Any = "explorer",
    width: float | None = None,
    height: float | None = None,
    caption: bool = True,
    **choices: Any,
) -> Figure:
    """`view` is a name, or a view's class or widget."""
    is_widget = hasattr(view, "_chosen") and not isinstance(view, type)
    name, _, given = str(view._name if is_widget else getattr(view, "name", view)).partition(":")
    if name not in VIEWS:
        raise ValueError(
            f"There is no figure {quoted(name)}.{did_you_mean(name, VIEWS)} Choose from {', '.join(VIEWS)}."
        )
    name = ALIASES.get(name, name)
    whole = PARTS.get(name, name)
    # A single view does not follow the explorer's display.
    chosen = in_display({}) | view._chosen if is_widget else _as_in_explorer(state, whole)
    chosen |= encoded(whole, choices, state.scene)
    sides = (("width", width), ("height", height))
    width, height = (
        size if size is None else round(number_between(side, size, SMALLEST, LARGEST)) for side, size in sides
    )
    # Without a tree, the scores of each k stand in its place, and a script has not waited for them.
    if (
        name in ("explorer", "dendrogram")
        and not len(state.scene.scores["wss"])
        and is_affordable(state.scene)
    ):
        state.scene.scores = full_table(state.scene)
    shown = Shown(state.partition, describe_cut(state))
    with Easel(state.scene, shown, dict(state.display), shared=False, selection=state.selection) as easel:
        return easel.draw(name, width, height, bool(caption), chosen, given or None)


def save_figure(path: FilePath, state: State, dpi: float | None, *order: Any, **choices: Any) -> Path:
    ending = format_of(path, FORMATS)
    dpi = dpi if dpi is None else number_between("dpi", dpi, 24, 2400)
    return write_bytes(path, lambda: figure_of(state, *order, **choices).file(ending, dpi))
