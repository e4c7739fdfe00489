"""Names in place of numbers, in everything that a partition gives."""

import pandas as pd
import pytest
from widgets.wire import ask

import clusterwidgets as cw

NAMES = {1: "Urban", 3: "Rural"}
TITLES = ["Urban", 2, "Rural"]
IRIS = cw.datasets.iris()

BY_CLUSTER = {
    "sizes": lambda part: part.sizes,
    "counts": lambda part: part.counts,
    "centers": lambda part: part.centers,
    "wss": lambda part: part.wss_by_cluster,
    "describe": lambda part: part.describe(),
    "means": lambda part: part.profile().means,
    "shares": lambda part: part.profile().shares,
    "statistics": lambda part: part.profile().statistics.loc["Petal.Width"],
    "crosstab": lambda part: part.crosstab("Species").counts,
    "map": lambda part: part.crosstab("Species").cluster_coordinates,
    "typical": lambda part: part.typical(1).droplevel("rank").drop(columns="neighbor"),
    "importance": lambda part: part.importance(by_cluster=True).xs("Petal.Width", level="variable"),
    "confusion": lambda part: part.discriminant().confusion.set_axis(range(3), axis=1),
    "stability": lambda part: part.stability(trials=2).clusters,
    "comparison": lambda part: cw.compare(part, IRIS["Species"]).table,
}


@pytest.fixture(scope="module")
def explorers():
    named = cw.explore(IRIS, k=3)
    named.names = NAMES
    return cw.explore(IRIS, k=3), named


@pytest.mark.parametrize("table", BY_CLUSTER.values(), ids=BY_CLUSTER)
def test_a_table_shows_the_names_and_keeps_its_values(explorers, table):
    plain, named = (table(ex.partition) for ex in explorers)
    assert plain.index.tolist() == [1, 2, 3]
    assert named.index.tolist() == TITLES
    assert named.reset_index(drop=True).equals(plain.reset_index(drop=True))


def test_columns_of_clusters_show_the_names(explorers):
    for column in (
        lambda part: part.doubtful()["neighbor"],
        lambda part: part.stability(trials=5).rows["cluster"],
        lambda part: part.stability(trials=5).rows["alternative"].dropna(),
    ):
        plain, named = (column(ex.partition).tolist() for ex in explorers)
        assert named == [TITLES[number - 1] for number in plain]
    contrast = explorers[1].partition.profile().contrast("Rural", 1)
    assert contrast.columns.tolist() == ["Rural", "Urban", "difference"]
    assert "Sizes: Urban 71, 49, Rural 30" in repr(explorers[1])


def test_labels_and_predictions_stay_numbers_and_predictions_print_the_names(explorers):
    plain, named = (ex.partition for ex in explorers)
    pd.testing.assert_series_equal(named.labels, plain.labels)
    for predict in (lambda part: part.predict(IRIS), lambda part: part.discriminant().predict(IRIS)):
        assert predict(named).equals(predict(plain))
        assert "1 (Urban)" in repr(predict(named).iloc[50:60])
        assert repr(predict(named) == 1) == repr(predict(plain) == 1)


@pytest.mark.parametrize(
    "method", ["kmeans", "kmedoids", "mixture", "twostep", "hdbscan", "blocks", "q_factors"]
)
def test_a_method_s_own_tables_show_the_names(method):
    part = cw.explore(IRIS, method=method, **({} if method == "hdbscan" else {"k": 2})).partition
    plain = part.tables()
    part.names = ["Left", "Right"]
    for title, table in part.tables().items():
        axes = [axis.get_level_values(level) for axis in table.axes for level in range(axis.nlevels)]
        for axis in (axis for axis in axes if axis.name in ("cluster", "factor")):
            assert set(axis) - {0, "rows moved"} == {"Left", "Right"}, title
        assert table.isna().to_numpy().sum() == plain[title].isna().to_numpy().sum()
    assert "(Left)" in repr(part.predict(IRIS))


@pytest.mark.parametrize("method", ["ward", "kmeans", "twostep"])
def test_names_outlast_saving_and_opening(tmp_path, method):
    ex = cw.explore(IRIS, method=method, k=3)
    ex.names = NAMES
    ex.partition.save(tmp_path / "part.cw")
    part = cw.load(tmp_path / "part.cw")
    for found in (cw.load(ex.save(tmp_path / "ex.cw")).partition, part, cw.explore(part).partition):
        assert found.sizes.index.tolist() == TITLES
    assert part.reordered([2, 0, 1]).names == {1: "Rural", 2: "Urban"}


def test_names_follow_their_rows_and_leave_other_results_alone():
    part = cw.kmeans(IRIS, 3)
    ex = cw.explore(part)
    ex.names = NAMES
    assert part.names == {}
    ex.k = 4
    assert ex.partition.names == ex.names != NAMES
    ex.k = 3
    assert ex.partition.names == NAMES
    assert "error" not in ask(ex, "stability", perturbation="bootstrap", trials=2)
    ex.names = None
    assert ex.partition.sizes.index.tolist() == [1, 2, 3]


def test_bad_names_are_refused():
    part = cw.kmeans(IRIS, 3)
    for names, cause in (({4: "x"}, "1 to 3"), (["a", "a", "b"], "both be called"), ("abc", "a dict")):
        with pytest.raises(ValueError, match=cause):
            part.names = names
