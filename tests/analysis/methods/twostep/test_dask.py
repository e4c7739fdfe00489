import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from changing import fit, rebuild
from distributed import Client, LocalCluster, get_worker
from naive_twostep import mixed_table
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES
from clusterwidgets.analysis.methods.twostep import distributed as partitioned


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(partitioned, "SAMPLE_ROWS", 300)


@pytest.fixture
def client():
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(2, threads_per_worker=1, worker_dashboard_address="127.0.0.1:0", **local) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_gaps_are_estimated_in_every_partition():
    table, _ = mixed_table(500, spread=3)
    expected = cw.twostep(table, k=3).labels
    table["size"] = np.array(["small", "medium", "large"])[expected.cat.codes]
    table.loc[::9, "x"], table.loc[499, "size"], table.loc[498, "size"] = np.nan, "huge", "don't know"
    labels = cw.twostep(dd.from_pandas(table, npartitions=7), k=3).labels.compute()
    assert labels.notna().all()
    assert cw.compare(labels, expected).adjusted_rand > 0.97


def test_partitions_that_fit_the_tree_give_the_result_in_memory():
    table, _ = mixed_table(500, spread=3)
    table.loc[7, ["x", "y"]] = np.nan
    table.loc[490:, "colour"] = [f"rare {i}" for i in range(10)]
    frame = dd.from_pandas(table, npartitions=7)
    part, expected = cw.twostep(frame), cw.twostep(table)
    pd.testing.assert_frame_equal(part.criteria, expected.criteria)
    pd.testing.assert_series_equal(part.labels.compute(), expected.labels)
    pd.testing.assert_series_equal(part.sizes, expected.sizes)
    assert "1 incomplete row left out." in part.notes


def test_a_large_table_keeps_a_marked_sample_and_true_sizes(tmp_path):
    table, groups = mixed_table(12_000)
    order = np.argsort(groups, kind="stable")
    table, groups = table.iloc[order].reset_index(drop=True), groups[order]
    dd.from_pandas(table, npartitions=6).to_parquet(tmp_path / "rows")
    part = cw.twostep(dd.read_parquet(tmp_path / "rows"))
    assert isinstance(part.labels, dd.Series)
    labels = part.labels.compute()
    assert adjusted_rand_score(groups, labels) > 0.97
    assert part.sizes.tolist() == labels.value_counts(sort=False).tolist()
    assert part.members.tolist() == labels[part.space.index].tolist()
    assert part.space.n < 1000
    assert f"Views and statistics use a sample: {part.space.n} of 12,000 rows." in part.notes
    assert part.subclusters.counts.sum() == 12_000
    assert set(part.subclusters.of_rows) == set(range(part.subclusters.hierarchy.n))
    assert part.model.coding.divisors == pytest.approx(table[["x", "y"]].std().to_numpy())
    assert len(part.tables()["Variable importance"]) == 3

    for other in (part.refit(k=5), rebuild(part, {"levels": 2}), part.reordered(np.array([1, 2, 0]))):
        assert other.sizes.tolist() == other.labels.compute().value_counts(sort=False).tolist()
        assert other.sizes.sum() == 12_000
    assert "use a sample" in repr(rebuild(part, {"method": "average"}))
    part.save(tmp_path / "saved.cw")
    assert repr(cw.load(tmp_path / "saved.cw")) == repr(part)


def test_outliers_categories_alone_and_empty_partitions():
    table, _ = mixed_table(4000)
    table.loc[10, "y"] = 5000
    frame = dd.from_pandas(table, npartitions=4)
    frame = frame.map_partitions(lambda rows: rows[rows.index // 1000 != 2])
    part = fit(frame, method="twostep", outliers=True)
    labels = part.labels.compute()
    assert (labels[10], len(labels), part.model.n) == (0, 3000, 3000)
    assert part.noise == (labels == 0).sum()
    colours = cw.twostep(frame[["colour"]].astype("category"))
    assert sorted(colours.sizes) == sorted(frame.colour.compute().value_counts())


@pytest.mark.parametrize("method", ["average", *(family.name for family in WITHOUT_TREES)])
def test_every_method_predicts_lazily(method):
    iris = cw.datasets.iris().iloc[::3, :4]
    part = fit(iris, method=method)
    part = part.cut(3) if isinstance(part, cw.Tree) else part
    new, computed = cw.datasets.iris().iloc[:, :4] * 1.02, []
    frame = dd.from_pandas(new, npartitions=3).map_partitions(
        lambda rows: computed.append(1) or rows, meta=new
    )
    labels = part.predict(frame)
    assert not computed
    assert labels.compute().tolist() == part.predict(new).tolist()


def test_refusals_come_before_any_work():
    table, _ = mixed_table(50)
    frame = dd.from_pandas(table, npartitions=2)
    with pytest.raises(ValueError, match="Only twostep and predict"):
        cw.kmeans(frame, 2)
    with pytest.raises(ValueError, match="filter the Dask"):
        cw.twostep(frame, exclude=[1])
    for part in (cw.twostep(table), cw.kmeans(table, 2)):
        with pytest.raises(ValueError, match="lack 'y'"):
            part.predict(frame[["x", "colour"]])


def test_a_cluster_gives_the_same_result_though_it_loses_a_worker(client, tmp_path):
    table, _ = mixed_table(6000)
    frame = dd.from_pandas(table, npartitions=6)
    with dask.config.set(scheduler="synchronous"):
        expected = cw.twostep(frame)
        labels = expected.labels.compute()

    def fatal_once(rows):
        """The last partition's third reading is for its CF tree; by then, others are done and get lost."""
        import os

        if len(rows) and rows.index[-1] == 5999:
            with (tmp_path / "readers").open("a") as log:
                print(get_worker().address, file=log)
            if len((tmp_path / "readers").read_text().split()) == 3:
                os._exit(1)
        return rows

    part = cw.twostep(frame.map_partitions(fatal_once, meta=frame._meta))
    readers = (tmp_path / "readers").read_text().split()
    assert readers[2] not in client.scheduler_info()["workers"]
    pd.testing.assert_frame_equal(part.criteria, expected.criteria)
    pd.testing.assert_series_equal(part.sizes, expected.sizes)
    pd.testing.assert_series_equal(part.labels.compute(), labels)
    cut = cw.hierarchical(table[:200], metric="gower").cut(3)
    assert cut.predict(frame).compute().tolist() == cut.predict(table).tolist()
