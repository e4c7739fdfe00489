"""New rows: bad ones, far ones, many of them, and how they differ from the old."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist

import clusterwidgets as cw
from benchmarks.scoring import flags, gappy, mixed, numbers
from clusterwidgets.analysis.results import assignment

ARRESTS = cw.datasets.usarrests()
METHODS = ["ward", "kmeans", "kmedoids", "mixture", "twostep", "hdbscan", "blocks", "q_factors"]


def fit(table, method, **options):
    k = {} if method == "hdbscan" else {"k": 2}
    return cw.Clusterer(method, options=k | options).fit(table).partition_


def reasons(scoring):
    return scoring.table["cluster_problem"].dropna().to_dict()


@pytest.mark.parametrize("method", METHODS)
def test_a_bad_row_gets_a_reason_and_changes_no_other(method, monkeypatch):
    part, new = fit(ARRESTS, method, transform={"Rape": "log"}), ARRESTS.astype(object)
    expected = part.predict(ARRESTS)
    new.loc["Alaska", "Murder"], new.loc["Iowa", "Rape"], new.loc["Ohio", "Assault"] = "many", 0, -np.inf
    new.loc["Texas", "UrbanPop"], new.loc["Utah"] = 1e200, [None, " ", None, 20]
    bad = {
        "Alaska": "Murder is not a number",
        "Iowa": "Rape is outside the values above 0 that log x needs",
        "Ohio": "Assault is infinite",
        "Texas": "UrbanPop is too large to compute with",
        "Utah": "too few cells are filled",
    }
    # In one block, and in blocks of which some have no good row.
    for cells in (1000, 4):
        monkeypatch.setattr(assignment, "ROW_BLOCK_CELLS", cells)
        with pytest.warns(UserWarning, match="4 new rows got no cluster: in row 'Alaska', Murder is not"):
            found = part.predict(new)
        assert (found.name, found.cat.categories.dtype.kind) == ("cluster", "i")
        assert found.dropna().to_dict() == expected.drop([*bad]).to_dict()
        scoring = part.score(new)
        assert reasons(scoring) == bad
        assert scoring.table["cluster"].dropna().to_dict() == found.dropna().to_dict()
    assert len(part.predict(ARRESTS[:0])) == len(part.score(ARRESTS[:0]).table) == 0
    assert "0 of 1 new row placed" in repr(part.score(new.loc["Alaska"]))


def test_a_zero_under_an_automatic_logarithm_is_named_and_the_rest_are_scored():
    table = np.exp(numbers(166, 0, 3))
    part, new = cw.kmeans(table, 3, transform="auto"), table.copy()
    assert "log x" in repr(part)
    new.loc[7] = 0
    with pytest.warns(UserWarning, match="1 new row got no cluster: in row 7, x0 is outside"):
        assert part.predict(new).dropna().equals(part.labels.drop(7))


def test_one_medoid_gives_incomplete_rows_no_label():
    new = ARRESTS[:3].astype(float)
    new.iloc[1, :3] = np.nan
    assert cw.kmedoids(ARRESTS, 1).predict(new).isna().tolist() == [False, True, False]
    assert cw.kmedoids(ARRESTS, 1).predict(new.iloc[[1]]).isna().all()


@pytest.mark.parametrize("version", ["2025.1.0", "2025.4.1"])
def test_an_older_dask_is_handed_no_task_as_an_argument(version, monkeypatch):
    dask = pytest.importorskip("dask")
    frame = pytest.importorskip("dask.dataframe").from_pandas(table := numbers(90, 0), npartitions=3)
    monkeypatch.setattr(dask, "__version__", version)
    monkeypatch.delattr(dask, "delayed")
    assert (part := cw.kmeans(table, 3)).predict(frame).compute().equals(part.labels)


def test_what_a_measure_or_a_step_cannot_take_is_a_reason():
    flat = ARRESTS[:2].mul([0, 1], axis=0)
    cosine = cw.hierarchical(ARRESTS, metric="cosine").cut(2)
    assert reasons(cosine.score(flat)) == {"Alabama": "it is 0 throughout"}
    divided = cw.kmeans(ARRESTS, 2, per="UrbanPop")
    assert reasons(divided.score(flat)) == {"Alabama": "UrbanPop is 0 and so cannot divide"}
    jaccard = cw.hierarchical(table := flags(60, 0) * 1, metric="jaccard").cut(2)
    assert reasons(jaccard.score(table[:2].assign(x3=[1, 7]))) == {1: "x3 means neither present nor absent"}


def test_a_new_category_has_a_place_only_where_the_method_can_give_it_one(tmp_path):
    table = mixed(200, 0).assign(size=["low", "medium", "high", "low"] * 50)
    new = table[:3].astype(object).assign(x0=["a", "new", "a"], size=["low", "low", "vast"])
    unseen = "has a category that the clustered rows lack"
    scoring = cw.hierarchical(table, metric="gower").cut(3).score(new.assign(x9=np.nan))
    assert reasons(scoring) == {2: f"size {unseen}"}
    assert "Placed with empty cells: x9 (2).\nPlaced with new categories: x0 (1)." in repr(scoring)
    part = cw.twostep(table, 3)
    assert reasons(part.score(new)) == {1: f"x0 {unseen}", 2: f"size {unseen}"}
    part.save(tmp_path / "model.xml")
    with pytest.warns(UserWarning, match=f"in row 1, x0 {unseen}"):
        assert cw.load(tmp_path / "model.xml").predict(new).isna().tolist() == [False, True, True]


@pytest.mark.parametrize("method", ["average", "twostep"])
def test_columns_and_categories_may_be_spelled_otherwise(method):
    table = (
        mixed(200, 0).rename(columns={"x0": "Région", "x9": "net income"}).assign(owns=flags(200, 1)["x0"])
    )
    table.attrs["value_labels"] = {"x1": {1: "a", 2: "b", 3: "c"}}
    part = fit(table, method, columns=[*table])
    new = pd.DataFrame({name: column.astype(str) for name, column in table.items()})
    new["x1"], new["x2"], new["owns"] = (
        new["x1"].map(" abc".index),
        new["x2"].str.upper() + " ",
        new["owns"].str.upper(),
    )
    new.attrs = {}
    new = new.rename(columns={"Région": " REGION", "net income": "Net_Income"}).iloc[:, ::-1]
    pd.testing.assert_frame_equal(part.score(new).table, part.score(table).table)
    with pytest.raises(ValueError, match="lack 'x3', 'x7', which"):
        part.predict(new.drop(columns=["x3", "x7"]))


@pytest.mark.parametrize(
    ("make", "options"), [(numbers, {}), (gappy, {"metric": "gower"}), (flags, {"metric": "jaccard"})]
)
def test_about_one_fresh_row_in_a_hundred_is_far(make, options):
    part = cw.hierarchical(make(1500, 1), **options).cut(5)
    assert 0.004 < part.score(make(4000, 2)).table["cluster_far"].mean() < 0.02


def test_a_row_is_far_by_the_spread_of_each_cluster():
    rng = np.random.default_rng(0)
    table = np.vstack([rng.normal(0, 0.1, (400, 2)), rng.normal(20, 2, (400, 2))])
    found = cw.kmeans(table, 2).score([[0.1, 0], [2, 0], [22, 20], [10, 10], [60, 60]]).table
    assert found["cluster_far"].tolist() == [False, True, False, True, True]
    assert found["cluster"].notna().all()


@pytest.mark.parametrize("k", [1, 2, 6])
def test_rows_like_the_clustered_ones_are_not_far_where_clusters_have_no_spread(k):
    table = np.repeat([[0.0, 0], [5, 5]], 3, axis=0)
    found = cw.hierarchical(table).cut(k).score([[0, 0], [5, 5], [50, -50]]).table
    assert found["cluster_far"].tolist() == [False, False, True]


def test_shares_and_profiles_agree_with_pandas_and_scipy():
    old, new = gappy(400, 1), gappy(900, 2)
    new = new[new["x6"] > 0].assign(x7=new["x7"] + 1.5)
    part = cw.hierarchical(old, metric="gower").cut(3)
    part.names = {2: "Second"}
    scoring = part.score(new)
    counts = []
    for side, table in (("before", old), ("new", new)):
        labels = pd.Series(part.predict(table))
        counts.append(labels.value_counts(sort=False))
        assert_allclose(scoring.shares[side], labels.value_counts(sort=False, normalize=True))
        for line, cells in (
            ("x7", table["x7"]),
            ("x0 = a", (table["x0"] == "a").where(table["x0"].notna()).astype(float)),
        ):
            expected = [cells.mean(), *cells.groupby(labels, observed=False).mean()]
            assert_allclose(scoring.profiles[side].xs(line, level="variable"), expected)
    shift = scoring.profiles.loc["all", "x7"]
    assert shift["shift"] == pytest.approx((new["x7"].mean() - old["x7"].mean()) / old["x7"].std())
    assert shift["stands_out"]
    assert stats.chi2_contingency(counts).pvalue < 0.001
    assert "The shares differ from before (p < 0.001)" in repr(scoring)
    assert scoring.shares.index.tolist() == [1, "Second", 3]
    assert set(scoring.table["cluster_name"]) <= {"Cluster 1", "Second", "Cluster 3"}


def test_the_same_rows_show_no_drift_though_the_rule_moves_some_and_one_wild_cell_is_no_shift():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 3)), columns=[*"abc"])
    part = cw.hierarchical(table).cut(4)
    assert (part.predict(table) != part.labels).mean() > 0.05
    assert (part.score(table).shares["change"] == 0).all()
    table.loc[0, "a"] = 1e6
    assert "No shift in profile stands out." in repr(part.score(table))


def test_names_stay_text_in_a_notebook():
    part = cw.kmeans(ARRESTS, 2)
    part.names = ["<b>x", "y"]
    html = part.score(ARRESTS)._repr_html_()
    assert "&lt;b&gt;x" in html
    assert "<b>x" not in html


def test_distances_and_columns_are_scored_too():
    x = np.array([[0.0], [1], [2], [10], [11], [12]])
    part = cw.hierarchical(cdist(x, x), metric="precomputed", rescale=True).cut(2)
    scoring = part.score(cdist([[1], [11], [99], [np.nan]], x))
    assert scoring.table["cluster_far"].tolist() == [False, False, True, pd.NA]
    assert "3 of 4 new rows placed" in repr(scoring)
    columns = cw.hierarchical(ARRESTS, of="columns").cut(2)
    assert columns.score(ARRESTS).table["cluster"].equals(columns.predict(ARRESTS))


@pytest.mark.parametrize(("make", "metric"), [(gappy, "gower"), (flags, "jaccard")])
def test_many_rows_get_the_cluster_that_few_would(make, metric):
    # More clusters than the table has, so that many rows lie between two.
    part, new = cw.hierarchical(make(700, 1), metric=metric).cut(8), make(6000, 2)
    assert part.predict(new).equals(pd.concat([part.predict(new[:3000]), part.predict(new[3000:])]))
    assert np.isfinite(part._mean_distances.margin)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_density_gives_the_label_of_the_nearest_core_row(metric):
    old, new = numbers(2500, 1, 3).to_numpy(), numbers(500, 2, 3).to_numpy()
    part = cw.density(old, algorithm="dbscan", radius=0.7, min_samples=5, metric=metric, standardize=None)
    cores = np.flatnonzero((cdist(old, old, metric) <= 0.7).sum(axis=1) >= 5)
    gaps = cdist(new, old[cores], metric)
    assert len(cores) > 1000
    expected = part.labels.to_numpy(int)[cores[gaps.argmin(axis=1)]] * (gaps.min(axis=1) <= 0.7)
    assert part.predict(new).tolist() == expected.tolist()


def test_no_copy_of_many_rows_is_made(monkeypatch):
    monkeypatch.setattr(assignment, "ROW_BLOCK_CELLS", 100_000)
    part, new = cw.hierarchical(numbers(200, 1, 40)).cut(5), numbers(100_000, 2, 40)
    tracemalloc.start()
    part.score(new)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < new.memory_usage().sum() / 2


def test_new_rows_may_hold_their_vectors_in_one_column():
    table = pd.DataFrame({"vector": [*numbers(120, 0).to_numpy()]})
    part, new = cw.kmeans(table, 3), table[:4].copy()
    new.at[2, "vector"] = [1.5, 2.5]
    assert reasons(part.score(new)) == {2: "too few cells are filled"}
    assert part.predict(new).dropna().equals(part.labels[[0, 1, 3]])
    assert cw.from_labels(table, part.labels).predict(table).equals(part.labels)
