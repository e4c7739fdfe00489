"""A view's choices as keywords and traits."""

from functools import partial

import ipywidgets
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.widgets.views import View

CARS = cw.datasets.mtcars().assign(origin=["US", "EU", "JP", "EU"] * 8)
VIEWS = [
    each
    for each in map(partial(getattr, cw), cw.__all__)
    if isinstance(each, type) and issubclass(each, View)
]


@pytest.fixture
def ex():
    return cw.explore(CARS, k=4)


@pytest.mark.parametrize("view", VIEWS)
def test_an_unknown_keyword_is_an_error(ex, view):
    with pytest.raises(TypeError, match=r"Unknown keyword 'titel'\. Did you mean .title"):
        view(ex, titel="Cars")
    assert view(ex, title="Cars", layout={"height": "200px"}).title == "Cars"


@pytest.mark.parametrize(
    ("view", "choices"),
    [
        (cw.Biplot, {"x": "wt", "y": "PC3", "color_by": "origin", "outlines": "none", "row_names": False}),
        (cw.Biplot, {"x": "Leaf order", "y": "origin", "color_by": "hp"}),
        (
            cw.Dendrogram,
            {"strips": ["wt", "origin"], "height_scale": "log", "horizontal": True, "boxes": True},
        ),
        (cw.ParallelCoordinates, {"variables": ["wt", "mpg"]}),
        (cw.DataHeatmap, {"z_scores": "row", "variable_k": 3, "variable_strips": {"unit": {"wt": "lb"}}}),
        (cw.CrosstabView, {"by": "origin", "cells": "residuals"}),
    ],
)
def test_choices_read_back_and_are_saved(ex, view, choices, tmp_path):
    def read(widget):
        return {name: getattr(widget, name) for name in choices}

    assert set(read(view(ex)).values()) == {None}
    assert read(view(ex, **choices)) == choices
    assert read(view(cw.load(ex.save(tmp_path / "a.cw")))) == choices
    # A second view of a live explorer starts from the defaults.
    later = view(ex)
    assert set(read(later).values()) == {None}
    for name, value in choices.items():
        setattr(later, name, value)
    assert read(later) == choices


def test_the_explorers_own_choices_are_saved_and_outlast_another_method(ex, tmp_path):
    ex.x, ex.color_by, ex.strips, ex.height_scale = "wt", "origin", [], "even"
    ex.configure(method="average")
    loaded = cw.load(ex.save(tmp_path / "a.cw"))
    assert (loaded.x, loaded.y, loaded.color_by, loaded.strips, loaded.height_scale) == (
        "wt",
        None,
        "origin",
        [],
        "even",
    )


def test_a_file_without_annotations_names_none_in_its_views(ex, tmp_path):
    view = cw.Biplot(ex, x="origin", color_by="origin")
    assert cw.Biplot(cw.load(ex.save(tmp_path / "a.cw", annotations=False))).x is None
    assert view.x == "origin"


def test_traits_link_and_tell_observers(ex):
    biplot, lines, menu = cw.Biplot(ex), cw.ParallelCoordinates(ex), ipywidgets.Dropdown(options=["wt", "hp"])
    heard = []
    biplot.observe(lambda change: heard.append((change.old, change.new)), "x")
    ipywidgets.link((menu, "value"), (biplot, "x"))
    ipywidgets.link((biplot, "color_by"), (lines, "color_by"))
    menu.value, lines.color_by = "hp", "origin"
    biplot.x = "wt"
    assert (heard, menu.value, biplot.color_by) == (
        [(None, "wt"), ("wt", "hp"), ("hp", "wt")],
        "wt",
        "origin",
    )


@pytest.mark.parametrize(
    ("view", "name", "value", "message"),
    [
        (cw.Biplot, "x", "mgp", "Did you mean .mpg"),
        (cw.Biplot, "y", "PC12", "cannot be .PC12"),
        (cw.Dendrogram, "strips", ["origin", "nation"], "cannot be .nation"),
        (cw.Dendrogram, "height_scale", "sqrt", "Choose from .linear"),
        (cw.Dendrogram, "horizontal", "yes", "True or False"),
        (cw.DataHeatmap, "variable_strips", ["a", "b"], "DataFrame or a Series"),
        (cw.DataHeatmap, "variable_strips", pd.Series(["a", "b"]), "index must hold their names"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(ex, view, name, value, message):
    widget = view(ex)
    with pytest.raises(ValueError, match=message):
        setattr(widget, name, value)
    assert getattr(widget, name) is None
