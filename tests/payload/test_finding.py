import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.payload import finding
from clusterwidgets.payload import scene as scenes


def reasons(tree, text):
    found = finding.absent_rows(scenes.Scene(tree), tree.cut(k=2), text)
    return {row["name"]: row["reason"] for row in found["rows"]}


def test_a_row_that_is_left_out_is_found_whatever_its_accents_and_place():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(700, 2))).rename(index="Río {}".format)
    tree = cw.hierarchical(table, exclude={"positions": range(650)})
    assert reasons(tree, "RIO 649") == {"Río 649": "Left out on request"}
    assert next(iter(reasons(tree, "rio 64"))) == "Río 64"
    assert reasons(tree, "rio 650") == {}


def test_a_row_outside_the_sample_is_given_its_cluster(monkeypatch):
    monkeypatch.setattr(scenes, "ALL_ROWS", 20)
    monkeypatch.setattr(scenes, "SAMPLED_ROWS", 20)
    tree = cw.hierarchical(cw.datasets.usarrests())
    found, labels = reasons(tree, "n"), tree.cut(k=2).labels
    assert len(found) == finding.MOST_ABSENT
    for name, reason in found.items():
        assert reason == f"In cluster {labels[name]}, but not in the sample that is drawn"


def test_where_columns_are_clustered_they_are_searched_and_rows_are_the_axes():
    table = cw.datasets.usarrests()
    tree = cw.hierarchical(table.assign(side=["east", "west"] * 25), of="columns")
    assert list(reasons(tree, "sid")) == ["side"]
    assert finding.column_names(scenes.Scene(tree))["variables"] == list(table.index)


def test_an_axis_holds_its_own_rows_values():
    table = cw.datasets.usarrests().assign(day=["Mon", "Tue", "Fri", None, "Wed"] * 10, far=np.inf)
    table.iloc[:40, -1] = np.arange(40.0) % 7
    for settings in ({"ignore": ["day", "far"]}, {"metric": "gower", "columns": ["Murder", "day"]}):
        scene = scenes.Scene(cw.hierarchical(table, **settings))
        rows = table.iloc[scene.space.rows[scene.items]]
        day = finding.column(scene, "day")
        assert day["levels"] == ["Mon", "Tue", "Wed", "Fri"]
        codes = rows["day"].map({"Mon": 1, "Tue": 2, "Wed": 3, "Fri": 4}).to_numpy(float)
        assert day["values"] == pytest.approx(codes, nan_ok=True)
        assert finding.column(scene, "Rape")["values"] == pytest.approx(rows["Rape"].to_numpy())
        assert np.isnan(finding.column(scene, "far")["values"]).sum() == 10
