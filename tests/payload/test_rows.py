"""The table of rows, against pandas."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_samples
from widgets.wire import ask

import clusterwidgets as cw


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "town": rng.choice(["Ávila", "zamora", "Burgos", "León", None], 300),
            "spend": (rng.normal(size=300) + rng.choice([0, 9], 300)).round(2),
            "visits": rng.integers(1, 40, 300),
            "joined": pd.date_range("2020-01-01", periods=300)[rng.permutation(300)],
            "tags": [["a", "b"]] * 300,
        },
        [f"c{row}" for row in range(300)],
    )


@pytest.fixture(scope="module")
def ex(table):
    return cw.explore(table, k=3, exclude=["c7"], columns=["spend", "visits"])


def window(ex, **query):
    return ask(ex, "row window", **{"first": 0, "count": 300, **query})["result"]


def test_cells_are_the_users_own_and_a_left_out_row_is_listed(ex, table):
    found = window(ex, first=5, count=4)
    assert (found["count"], found["names"]) == (300, ["c5", "c6", "c7", "c8"])
    assert [each["name"] for each in found["headings"]] == table.columns.tolist()
    rows = table.iloc[5:9]
    assert found["cells"][1:] == [
        [f"{value:.2f}" for value in rows["spend"]],
        rows["visits"].astype(str).tolist(),
        rows["joined"].dt.strftime("%Y-%m-%d").tolist(),
        ["2 values"] * 4,
    ]
    assert found["clusters"].tolist() == ex.labels.iloc[5:9].astype(float).fillna(-1).tolist()
    assert ex.tree.leaf_order[found["leaves"][[0, 1, 3]]].tolist() == [5, 6, 8]
    assert window(ex, first=10_000, count=2)["names"] == ["c298", "c299"]


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("key", ["spend", "joined", "town", "cluster", "silhouette"])
def test_sorting_is_stable_with_gaps_last(ex, table, key, descending):
    alphabet = {"Ávila": 0, "Burgos": 1, "León": 2, "zamora": 3}
    keys = table.assign(
        town=table["town"].map(alphabet), cluster=ex.labels.astype(float), silhouette=ex.partition.silhouettes
    )
    sort = {"column" if key in table else "own": key}
    expected = keys.sort_values(key, ascending=not descending, kind="stable").index
    assert window(ex, sort=sort, descending=descending)["names"] == expected.tolist()


@pytest.mark.parametrize(
    ("search", "query"),
    [
        ("AVILA", "town == 'Ávila'"),
        ("león 12", "town == 'León' and (visits == 12 or name.str.contains('12') or day.str.contains('12'))"),
        (".*", "visits < 0"),
    ],
)
def test_search_ignores_case_and_accents_and_is_no_pattern(ex, table, search, query):
    known = table.assign(name=table.index, day=table["joined"].astype(str))
    assert window(ex, search=search)["names"] == known.query(query, engine="python").index.tolist()


def test_only_a_cluster_or_the_selection(ex):
    assert window(ex, only=2)["names"] == ex.labels.index[ex.labels == 2].tolist()
    assert window(ex, only="selection")["count"] == 0
    ex.selection = [40, 3]
    assert window(ex, only="selection")["names"] == ["c3", "c40"]


def test_a_few_rows_silhouettes_are_scikit_learns():
    values = np.random.default_rng(0).normal(size=(200, 3))
    ex = cw.explore(values, k=4, standardize="none")
    found = ask(ex, "row silhouettes", leaves=[0, 150])["result"]["widths"]
    assert found == pytest.approx(silhouette_samples(values, ex.labels)[ex.tree.leaf_order[[0, 150]]])
