"""Small files that were once clustered on the wrong columns or rows, in each way of using them."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from app.test_dashboard_steps import Visit
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.app.cli import main

CASES = Path(__file__).parent / "cases"
M = ["m1", "m2", "m3"]
Q = [f"q{item}" for item in range(1, 9)]
AGREEMENT = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]

# The variables, the rows without a cluster, and whether the odd and the even rows are the two groups.
RIGHT = {
    "id_names.csv": (M[:2], [], True),
    "id_one_repeat.csv": (M, [], True),
    "row_counter.data": (["V2", "V3", "V4"], [], True),
    "two_valued_code.csv": (M, [], True),
    "year.csv": (M, [], True),
    "spss_memberships.sav": (M, [], True),
    "own_cluster_column.csv": (["income", "size"], [], False),
    "ordinal_text.csv": (Q[:4], [], True),
    "low_medium_high.xlsx": (["Satisfaction", "Spend", "Visits"], [], False),
    "survey_one_number.csv": (["age", *Q], [], True),
    "scattered_gaps.csv": ([f"m{item}" for item in range(1, 41)], [], True),
    "no_complete_row.csv": (["a", "b", "c"], [], False),
    "named_total.xlsx": (["a", "b", "c"], [12], False),
    "subtotals.csv": (["y1", "y2", "y3"], [15, 31], False),
}


def read(name):
    return cw.read_table(CASES / name)


def run(capfd, name, *flags):
    assert main(["run", str(CASES / name), *flags]) == 0
    out, err = capfd.readouterr()
    return pd.read_csv(io.StringIO(out)), err


def opened(name):
    visit = Visit()
    return visit, visit.upload((CASES / name).read_bytes())


def assert_right(name, variables, labels):
    expected, unlabelled, is_planted = RIGHT[name]
    assert variables == expected
    assert np.flatnonzero(labels.isna()).tolist() == unlabelled
    if is_planted:
        assert adjusted_rand_score(labels, np.arange(len(labels)) % 2) > 0.65


@pytest.mark.parametrize("name", RIGHT)
def test_in_python_and_by_command(name, capfd):
    ex = cw.explore(read(name))
    assert_right(name, ex.partition.variables, ex.labels)
    table, _ = run(capfd, name)
    assert table.iloc[:, -1].fillna(0).tolist() == ex.labels.astype(float).fillna(0).tolist()


@pytest.mark.parametrize("name", RIGHT)
def test_in_the_dashboard(name):
    visit, page = opened(name)
    columns = page["table"]["columns"]
    assert all(each["used"] or each["reason"] or each["kind"] == "label" for each in columns)
    assert_right(name, [each["name"] for each in columns if each["used"]], visit.explore().labels)


@pytest.mark.parametrize("types", [None, dict.fromkeys(Q[:4], "ordinal")])
def test_agreement_follows_its_scale(types):
    table = read("ordinal_text.csv")
    steps = table.map(AGREEMENT.index).to_numpy()
    assert np.allclose(cw.distances(table, types=types), squareform(pdist(steps / steps.std(0, ddof=1))))


@pytest.mark.parametrize("types", [None, {"Satisfaction": "ordinal"}])
def test_high_is_the_highest(types):
    table = read("low_medium_high.xlsx")
    numbers = table[["Spend", "Visits"]].assign(steps=table.Satisfaction.map(["Low", "Medium", "High"].index))
    assert np.allclose(cw.distances(table, types=types), squareform(pdist(zscore(numbers, ddof=1))))


def test_a_code_is_an_annotation_and_checks_agree():
    table = read("two_valued_code.csv")
    part = cw.hierarchical(table).cut(2)
    assert "Channel (codes for categories)" in repr(part)
    assert part.crosstab("Channel").counts.sum().to_dict() == table.Channel.value_counts().to_dict()
    assert "Channel is measured as a number here" in repr(cw.check(table, include="Channel"))


def test_the_users_cluster_column_is_kept_on_export(capfd, tmp_path):
    given = pd.read_csv(CASES / "own_cluster_column.csv")
    ex = opened("own_cluster_column.csv")[0].explore()
    for table in (run(capfd, "own_cluster_column.csv")[0], pd.read_csv(ex.save_table(tmp_path / "a.csv"))):
        pd.testing.assert_frame_equal(table[given.columns], given)
        assert table["cluster_2"].tolist() == ex.labels.tolist()


def test_a_flat_row_is_named(capfd):
    note = "1 row with one value throughout, so no shape to compare: 2."
    assert note in cw.hierarchical(read("flat_row.csv"), standardize_by="rows").notes
    assert note in run(capfd, "flat_row.csv", "--standardize-by", "rows")[1]


def test_totals_are_named_and_can_be_put_back(capfd):
    table = pd.read_csv(CASES / "subtotals.csv")
    assert "2 rows left out for adding up others: North total, South total." in cw.kmeans(table, 2).notes
    assert cw.kmeans(table, 2, keep_totals=True).sizes.tolist() == [30, 2]
    assert run(capfd, "subtotals.csv", "--keep-totals")[0]["cluster"].notna().all()
    visit, page = opened("subtotals.csv")
    (group,) = page["table"]["leftOut"]
    assert (group["names"], group["remedy"]) == (["North total", "South total"], "Put back")
    (group,) = visit.send("rows", keyword="keep_totals")["table"]["leftOut"]
    assert (group["text"], group["remedy"]) == ("2 rows of totals kept", "Leave out")
    assert visit.explore().labels.notna().all()


@pytest.mark.parametrize(
    ("name", "column"), [("id_names.csv", 2), ("year.csv", 3), ("spss_memberships.sav", 3)]
)
def test_one_tick_brings_a_column_back_and_another_leaves_no_trace(name, column):
    visit, page = opened(name)
    before = dict(visit.app._draft.analysis.choices)
    assert visit.send("use", columns=[column], used=True)["table"]["columns"][column]["used"]
    assert visit.app._draft.analysis.choices["include"] == [page["table"]["columns"][column]["name"]]
    assert visit.send("use", columns=[column], used=False) == page
    assert dict(visit.app._draft.analysis.choices) == before


def test_an_order_is_given_by_flag(capfd):
    table, _ = run(capfd, "low_medium_high.xlsx", "--order", "Satisfaction=Medium,Low,High", "--k", "4")
    order = {"Satisfaction": ["Medium", "Low", "High"]}
    expected = cw.hierarchical(read("low_medium_high.xlsx"), order=order).cut(4).labels
    assert table["cluster"].tolist() == expected.tolist()
    assert not expected.equals(cw.hierarchical(read("low_medium_high.xlsx")).cut(4).labels)
