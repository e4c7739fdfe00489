"""Whatever route was taken through the menus, an explorer shows what a fresh one would."""

import numpy as np
import pandas as pd
import pytest
from widgets.wire import PYTHON, ask, choose, header, ticking, ticks

import clusterwidgets as cw
from clusterwidgets.analysis.methods.registry import KEYWORDS

TABS = {
    "findings": {},
    "method tables": {},
    "profile descriptions": {},
    "profile differences": {},
    "profile crosstab": {"by": None},
    "scree": {},
    "stability": {"perturbation": "bootstrap", "trials": 2},
    "agreement": {"method": "twostep", "given": None, "k": None},
    "vote": {"largest": 3, "extra": False, "nbclust": False},
}


def untidy():
    random = np.random.default_rng(0)
    groups = np.repeat([0, 1, 2], 12)
    table = pd.DataFrame(np.exp(groups[:, None] + random.normal(0, 0.3, (36, 4))), columns=list("abcd"))
    table.loc[[3, 20], "b"] = np.nan
    return table.assign(
        sparse=np.where(np.arange(36) % 5 == 0, random.normal(size=36), np.nan),
        region=random.choice(["north", "south", "east"], 36),
        owner=random.choice(["yes", "no"], 36),
    )


TABLES = {
    "iris": cw.datasets.iris()[::4],
    "untidy": untidy(),
    "binary": (cw.datasets.mtcars().median() < cw.datasets.mtcars()).iloc[:24, :6],
}
OPENINGS = [{}, {"k": 3}, {"method": "kmeans", "k": 3}, {"method": "twostep"}, {"metric": "gower", "k": 4}]


def shown(ex, tabs):
    """Everything on screen, and in these tabs."""
    ex.wait()
    seen = {"labels": ex.labels.tolist(), "variables": ex.partition.variables, "k": ex.k, "height": ex.height}
    described = {name: header(ex)[name] for name in ("settings", "size", "leftOut")}
    return repr([seen, described, [ask(ex, name, **TABS[name]) for name in tabs]])


def step(ex, random):
    """Use one control. Returns the message that takes it back, unless it was refused."""
    before, controls = dict(ex._state.analysis.choices), header(ex)["settings"]
    kind = random.choice(["method", "control", "tick", "k"], p=[0.3, 0.45, 0.15, 0.1])
    if kind == "tick":
        column = random.choice(header(ex)["columns"])
        change = ticking(ex, column["name"], not column["used"])
    elif kind == "k":
        change = {"k": int(random.integers(2, 6))}
    else:
        control = controls[0] if kind == "method" else random.choice(controls[1:])
        values = [each["value"] for each in control["choices"]]
        values = {"menu": values, "switch": [True, False], "number": [0.5, 2, 3]}[control["control"]]
        change = {control["keyword"]: values[random.integers(len(values))]}
    labels, reply = ex.labels, ask(ex, "configure", **change)
    if "error" not in reply:
        after = ex._state.analysis.choices
        differing = [name for name in {**before, **after} if before.get(name) != after.get(name)]
        return {name: before.get(name, KEYWORDS[name].default) for name in differing}
    assert not PYTHON.search(reply["error"]), reply["error"]
    assert "unexpected" not in reply["error"]
    assert ex.labels.equals(labels)
    assert dict(ex._state.analysis.choices) == before
    return {}


@pytest.mark.parametrize("seed", range(15))
def test_a_route_shows_what_a_fresh_explorer_does_and_ends_where_it_began(seed):
    random = np.random.default_rng(seed)
    table, opening = TABLES[list(TABLES)[seed % 3]], OPENINGS[seed % 5]
    ex, way_back = cw.explore(table, **opening), {}
    ex.names = names = {1: "First"}
    first_shown = {each["keyword"]: each["value"] for each in header(ex)["settings"]}
    first_colors, first_ticks = ex.colors, ticks(ex)
    for _ in range(8):
        way_back = step(ex, random) | way_back
        tabs = random.choice(list(TABS), 2, replace=False)
        # The keywords that hold, without those that wait.
        applied = {"method": ex.partition.family, **ex.partition.options}
        applied["k"] = (
            applied.get("k", ex.k) if ex.partition.takes_k and "k" in ex._state.analysis.choices else None
        )
        comparable = [name for name in tabs if name != "agreement"]
        assert shown(ex, comparable) == shown(cw.explore(table, **applied), comparable), applied
        shown(ex, tabs)
        made = {"df": table}
        exec(ex.code(), made)
        assert made["labels"].equals(ex.labels), ex.code()

    # The main menus go back to what they showed at first; the rest, as by the header's buttons.
    by_menu = {name: first_shown[name] for name in ("method", "metric", "standardize") if name in first_shown}
    choose(
        ex,
        **{name: value for name, value in way_back.items() if name not in by_menu},
        method=by_menu["method"],
    )
    for name in [*by_menu, "method"]:
        choose(ex, **{name: by_menu[name]})
    assert dict(ex._state.analysis.choices) == opening
    assert shown(ex, TABS) == shown(cw.explore(table, **opening), TABS)
    assert (ex.names, ex.colors, ticks(ex)) == (names, first_colors, first_ticks)
