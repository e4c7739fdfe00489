"""Places where one feature's output is another's input."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import clusterwidgets as cw


@pytest.fixture
def df():
    return cw.datasets.usarrests()


@pytest.fixture
def ex(df):
    return cw.explore(df, k=3)


def labels_from_code(ex, df):
    found = {"df": df}
    exec(ex.code(), found)
    return found["labels"]


def test_a_mask_selects_by_its_index_and_an_empty_cell_selects_nothing(ex, df):
    wanted = np.flatnonzero(df["Murder"] > 14).tolist()
    ex.selection = df.sort_values("Rape")["Murder"] > 14
    assert ex.selection == wanted
    ex.selection = df["Murder"].where(df["Murder"] > 1).convert_dtypes() > 14
    assert ex.selection == wanted


def test_held_out_flags_are_never_matched_by_chance(df):
    flags = df["Murder"].where(df["Murder"] > 1).convert_dtypes() > 14
    assert cw.kmeans(df, k=2, hold_out=flags[::-1]).held_out.equals((df["Murder"] > 14).rename("held_out"))
    repeated = df.set_axis(list("abcde") * 10)
    with pytest.raises(ValueError, match="hold_out is not indexed like the table"):
        cw.kmeans(repeated, k=2, hold_out=repeated.sort_values("Rape")["Murder"] > 14)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(np.arange(50) + 1970, name="year"),
        pd.Index(np.arange(50) * 1.5),
        pd.Index(np.arange(50) % 7),
        pd.Index(list("abcde") * 10),
    ],
)
@pytest.mark.parametrize("metric", ["euclidean", "gower"])
def test_exported_row_names_are_not_clustered_on(df, index, metric, tmp_path):
    ex = cw.explore(df.set_axis(index), k=4, metric=metric)
    again = cw.hierarchical(cw.read_table(ex.save_table(tmp_path / "out.csv")), metric=metric)
    assert again.space.variables == list(df.columns)


def test_the_export_of_an_array_opens_again(df, tmp_path):
    ex = cw.explore(df.to_numpy(), k=4)
    assert cw.hierarchical(cw.read_table(ex.save_table(tmp_path / "out.csv"))).cut(4).labels.equals(ex.labels)


def test_zero_is_noise_in_our_labels_only(df):
    noisy, other = cw.hierarchical(df).cut(8, min_size=5), cw.kmeans(df, k=3)
    by_labels, by_partition = cw.compare(other, noisy.labels), cw.compare(other, noisy)
    assert by_labels.adjusted_rand == by_partition.adjusted_rand
    assert by_labels.table.to_dict() == by_partition.table.to_dict()
    assert cw.kmeans(df, start=noisy.labels).k == noisy.k
    assert cw.kmeans(df, start=other.labels.astype(int) - 1).k == 3


@pytest.mark.parametrize("of", ["rows", "columns"])
def test_code_lists_a_start_that_has_noise(df, of):
    table = df if of == "rows" else df.T
    start = cw.hierarchical(table, of=of, method="complete").cut(8, min_size=5)
    ex = cw.explore(cw.kmeans(table, of=of, start=start))
    assert start.noise
    assert labels_from_code(ex, table).equals(ex.labels)


def test_with_only_noise_new_rows_are_noise(df):
    part = cw.hierarchical(df).cut(2, min_size=50)
    assert part.predict(df).tolist() == [0] * 50
    with pytest.raises(ValueError, match="Every row is noise"):
        part.crosstab("Murder")


@pytest.mark.parametrize("method", [cw.kmeans, cw.mixture, cw.block_clustering])
def test_a_resample_may_have_fewer_different_rows_than_clusters(method):
    rows = np.repeat([[0.0, 0, 1], [5, 1, 0], [9, 9, 4]], [6, 6, 1], axis=0)
    assert method(rows, k=3).stability("halves", trials=2).jaccard.min() == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"k": 0}, "from 1 up"),
        ({"k": np.float64("inf")}, "from 1 up"),
        ({"method": "kmeans", "k": 99}, "from 1 to 50"),
        ({"method": "kmeans", "k": 50, "exclude": ["Alaska"]}, "from 1 to 49"),
        ({"method": "dbscan", "k": 5}, "finds its own number"),
    ],
)
def test_a_typed_k_is_met_or_refused(ex, change, message):
    with pytest.raises(ValueError, match=message):
        ex.configure(**change)
    with pytest.raises(ValueError, match=message):
        cw.explore(ex.partition, **change)


def test_a_partition_can_be_explored_by_another_linkage_at_a_height(ex, df):
    wanted = cw.hierarchical(df, method="average").cut(height=2)
    assert cw.explore(ex.partition, method="average", height=2).labels.equals(wanted.labels)
    with pytest.raises(ValueError, match="either k or height"):
        cw.explore(ex.partition, k=3, height=2)


def test_edited_branches_outlive_a_new_leaf_order(ex):
    ex.split(3)
    before, colors = ex.labels, ex.colors
    ex.configure(leaf_order="optimal")
    assert ex.labels.equals(before)
    assert ex.colors == colors


def test_names_and_colours_take_lists_and_none(ex):
    ex.names, ex.colors = ["a", "b", "c"], ["#000000"] * 3
    assert (ex.names[3], ex.colors[3]) == ("c", "#000000")
    ex.names = ex.colors = None
    assert ex.names == {}
    assert len(set(ex.colors.values())) == 3
    with pytest.raises(ValueError, match="a list of 3"):
        ex.names = ["a"]


def test_one_new_row_may_be_a_dict(ex, df):
    assert ex.partition.predict(df.iloc[0].to_dict()).tolist() == ex.partition.predict(df[:1]).tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ex: ex.recluster(cluster=7), "cluster must be a whole number from 1 to 3"),
        (lambda ex: ex.partition.reordered([1, 2, 3]), "each of 0 to 2"),
        (lambda ex: ex.tree.notes_at(99), "from 1 to 50"),
        (lambda ex: ex.tree.tie_sensitivity(3, seed=-1), "seed must be"),
        (lambda ex: cw.hierarchical(csr_array(np.eye(3))), "toarray"),
    ],
)
def test_slips_are_named(ex, call, message):
    with pytest.raises(ValueError, match=message):
        call(ex)


def test_two_rows_of_headings_go_with_outputs_and_added_columns(df):
    table = df.set_axis(pd.MultiIndex.from_product([["x", "y"], [1, 2]]), axis=1)
    part = cw.hierarchical(table, metric="gower").cut(3)
    assert "Rape" in part.profile(data=df[["Rape"]]).means
    table["cluster", ""] = part.labels
    assert cw.hierarchical(table, metric="gower").space.variables == part.space.variables


def test_rows_with_a_label_can_still_be_excluded_by_a_tuple(df):
    table = (
        df.rename_axis("state").reset_index().set_axis(pd.MultiIndex.from_product([["a", "b"], range(25)]))
    )
    assert cw.hierarchical(table, label="state", exclude=[("a", 1), "Texas"]).n == 48


def test_stability_with_noise_does_not_depend_on_the_numbering(df):
    part = cw.hierarchical(df).cut(8, min_size=5)
    turned = part.reordered(np.arange(part.k)[::-1])
    assert turned.stability(trials=3).jaccard.tolist() == part.stability(trials=3).jaccard.tolist()[::-1]


def test_a_wide_table_of_only_noise_can_be_explored():
    rows = np.random.default_rng(0).normal(size=(12, 70))
    assert cw.explore(rows, method="dbscan", radius=0.1).partition.noise == 12


@pytest.mark.parametrize(
    "index",
    [pd.period_range("2020", periods=50), pd.timedelta_range(0, periods=50), pd.interval_range(0, 50)],
)
def test_code_spells_pandas_row_names(df, index):
    table = df.set_axis(index)
    ex = cw.explore(table, exclude=index[:2])
    assert labels_from_code(ex, table).equals(ex.labels)


def test_decimals_stored_as_text_are_numbers_but_codes_are_not(df):
    table = df.assign(Rape=df["Rape"].astype(str).str.replace(".", ","), region=["01", "02"] * 25)
    assert cw.hierarchical(table).linkage.tolist() == cw.hierarchical(df).linkage.tolist()
    assert "Rape" not in cw.hierarchical(table, types={"Rape": "nominal"}).variables


def test_a_name_that_a_new_cluster_has_as_its_number_is_reported(ex):
    ex.names = {3: "4"}
    ex.split(1)
    with pytest.raises(ValueError, match="both be called '4'"):
        _ = ex.named_labels


def test_a_refined_cluster_of_columns_can_be_clustered_again(df):
    ex = cw.explore(df.T, of="columns", k=3)
    ex.refine()
    inside = ex.labels.index[ex.labels == 1]
    ex.recluster(cluster=1)
    assert ex.labels.index.tolist() == inside.tolist()


def test_pairwise_lapses_for_twostep_even_without_empty_cells(df):
    ex = cw.explore(df, missing="pairwise", k=3)
    ex.configure(method="twostep")
    assert ex.labels.equals(cw.twostep(df, k=3).labels)


def test_a_column_of_tiny_numbers_still_counts(df):
    np.testing.assert_allclose(cw.distances(df.assign(Rape=df["Rape"] * 1e-200)), cw.distances(df))
