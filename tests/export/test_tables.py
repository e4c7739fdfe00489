"""Labelled tables and Newick trees, read back by other programs and by ours."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

import clusterwidgets as cw
from clusterwidgets.export.newick import newick
from clusterwidgets.export.table import labelled_table, save_table, table_bytes

FORMATS = ["csv", "xlsx", "sav"]


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    names = ["=1+1", "@SUM(A1)", "-2+3", "Ávila, «sur»", "<r>x</r>", *(f"row {i}" for i in range(25))]
    table = pd.DataFrame(rng.normal(size=(30, 3)), names, ["net income (€)", "2020", "with"])
    table.iloc[7, 0] = np.nan
    return table.assign(
        town=rng.choice(["north", "south"], 30),
        member=rng.random(30) < 0.5,
        joined=pd.date_range("2020-01-01", periods=30),
    )


@pytest.mark.parametrize(("metric", "scipy_name"), [("euclidean", "euclidean"), ("manhattan", "cityblock")])
def test_statistics_are_in_the_measure_of_the_result(metric, scipy_name):
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 3)), ["twin"] * 40)
    table = labelled_table(cw.hierarchical(data, metric=metric, standardize=None).cut(3))
    labels = table["cluster"].to_numpy(int)
    to_means = cdist(data, data.groupby(labels).mean(), scipy_name)
    assert table["cluster_distance"].to_numpy() == pytest.approx(to_means[np.arange(40), labels - 1])
    assert table["cluster_silhouette"].to_numpy() == pytest.approx(
        silhouette_samples(data, labels, metric=metric)
    )


def test_without_means_the_distance_is_to_the_medoid():
    line = np.array([[0.0], [1], [3], [20], [22], [23]])
    part = cw.hierarchical(cdist(line, line), metric="precomputed").cut(2)
    assert labelled_table(part)["cluster_distance"].tolist() == [1, 0, 2, 2, 0, 1]


def test_noise_and_rows_left_out_keep_their_place(people):
    part = cw.hierarchical(people, method="single", missing="drop").cut(4, min_size=3)
    table = labelled_table(part, {1: "Most"})
    pd.testing.assert_frame_equal(table[people.columns], people)
    assert table.iloc[7, -4:].isna().all()
    assert set(table["cluster_name"][table["cluster"] == 0]) == {"Noise"}
    assert table["cluster_distance"][table["cluster"] == 0].isna().all()
    assert list(labelled_table(part, statistics=False).columns) == [*people.columns, "cluster"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("index", ["names", "numbers", "default"])
def test_our_own_export_gives_the_same_clusters(people, tmp_path, format, index):
    data = {"names": people, "numbers": people.set_axis(np.arange(30) * 7)}.get(
        index, people.reset_index(drop=True)
    )
    part = cw.hierarchical(data).cut(3)
    again = cw.hierarchical(cw.read_table(save_table(part, tmp_path / f"a.{format}", {1: "=A1"}))).cut(3)
    assert again.labels.array.equals(part.labels.array)
    assert again.wss == pytest.approx(part.wss)
    assert list(labelled_table(again).columns).count("cluster") == 1


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("levels", [["low", "mid", "high"], ["tin", "silver", "gold"]])
def test_ordered_words_are_still_clustered_on_when_read_back(people, format, levels):
    people["rating"] = pd.Categorical.from_codes(np.arange(30) % 3, levels, ordered=True)
    part = cw.hierarchical(people.rename(index={"row 1": "row 0"})).cut(3)
    table = cw.read_table(table_bytes(part, format))
    assert table["rating"].tolist() == people["rating"].tolist()
    assert cw.hierarchical(table).cut(3).wss == pytest.approx(part.wss)


def test_text_that_looks_like_a_formula_stays_text(people):
    part = cw.hierarchical(people).cut(2)
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(part, "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:6]] == [(n, "s") for n in people.index[:5]]
    text = pd.read_csv(io.BytesIO(table_bytes(part, "csv")), index_col=0)
    assert list(text.index[:4]) == ["'=1+1", "'@SUM(A1)", "'-2+3", "Ávila, «sur»"]
    assert text["2020"].to_numpy() == pytest.approx(people["2020"].to_numpy())


def test_spss_gets_labels_levels_and_the_weight(people):
    people["rating"] = pd.Categorical.from_codes(np.arange(30) % 3, ["low", "mid", "high"], ordered=True)
    people["cases"] = np.arange(1.0, 31)
    people.attrs["weight"] = "cases"
    content = table_bytes(cw.hierarchical(people).cut(2), "sav", {2: "Rich"})
    _, meta = pyreadstat.read_sav(io.BytesIO(content))
    assert meta.variable_value_labels["cluster"] == {1: "Cluster 1", 2: "Rich"}
    assert meta.variable_value_labels["rating"] == {1: "low", 2: "mid", 3: "high"}
    assert meta.variable_measure["rating"] == "ordinal"
    assert meta.column_names_to_labels["net_income"] == "net income (€)"
    assert cw.read_table(content).attrs["weight"] == "cases"


def test_clusters_of_columns_give_a_row_for_each(people):
    part = cw.hierarchical(people, of="columns").cut(2)
    assert pd.read_csv(io.BytesIO(table_bytes(part, "csv")))["variable"].tolist() == list(people.columns[:3])


def test_a_refusal_leaves_the_old_file(people, tmp_path):
    part, path = cw.hierarchical(people.assign(note="x" * 40_000)).cut(2), tmp_path / "a.xlsx"
    path.write_text("old")
    with pytest.raises(ValueError, match="Save the table as CSV"):
        save_table(part, path)
    with pytest.raises(ValueError, match=r"\.csv or \.xlsx or \.sav"):
        save_table(part, tmp_path / "a.xls")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_newick_is_as_ape_writes_and_reads_it():
    data = pd.DataFrame({"x": [0.0, 1, 5]}, ["Côte d'Ivoire", "a_b [x]; y:z", "Korea, Rep."])
    tree = cw.hierarchical(data, method="single", standardize=None)
    # From this, ape 5.8's as.hclust gives these labels, and the heights 1 and 4.
    assert newick(tree) == "(Korea-_Rep.:2.0,(Côte_d’Ivoire:0.5,a_b_-x--_y-z:0.5):1.5);\n"


def test_newick_of_a_deep_chain():
    tree = cw.hierarchical(np.arange(3000.0)[:, None] ** 2, method="single")
    assert list(map(int, re.findall(r"[(,](\d+):", newick(tree)))) == tree.leaf_order.tolist()
