import datetime as dt
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from changing import fit
from naive_twostep import mixed_table
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

import clusterwidgets as cw
from clusterwidgets.analysis.inputs import defaults
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES
from clusterwidgets.analysis.saving.records import save_result
from clusterwidgets.app.load import load_result
from clusterwidgets.data import roles
from clusterwidgets.engine.linkage import METHODS
from clusterwidgets.engine.measures import MEASURES


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result.cw"


def arrests():
    return cw.datasets.usarrests()


def assert_survives(part, path, new):
    part.save(path, annotations=True)
    whole = cw.load(path)
    assert repr(whole) == repr(part)
    part.save(path)
    for loaded in (whole, cw.load(path)):
        assert type(loaded) is type(part)
        pd.testing.assert_series_equal(loaded.labels, part.labels)
        pd.testing.assert_series_equal(loaded.silhouettes, part.silhouettes)
        pd.testing.assert_series_equal(loaded.sizes, part.sizes)
        pd.testing.assert_series_equal(loaded.predict(new), part.predict(new))
        assert (loaded.wss, loaded.height, loaded.cut) == (pytest.approx(part.wss), part.height, part.cut)
        for title, table in part.tables().items():
            pd.testing.assert_frame_equal(loaded.tables()[title], table)
    return loaded


@pytest.mark.parametrize("family", WITHOUT_TREES, ids=lambda family: family.name)
def test_every_family(family, path):
    iris = cw.datasets.iris()
    part = fit(iris[::2], method=family.name)
    loaded = assert_survives(part, path, iris[1::2])
    assert loaded.refit().labels.equals(part.refit().labels)


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
def test_every_measure(measure, path):
    table = arrests()
    if measure.takes == "binary":
        table = pd.DataFrame(np.random.default_rng(0).permuted(np.tile([0, 1], (30, 20)), axis=1))
    if measure.on_globe:
        table = table.rename(columns={"Murder": "lat", "Assault": "lon"})
    assert_survives(cw.hierarchical(table[5:], metric=measure.name).cut(3), path, table[:5])


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_every_linkage(method, path):
    table = (arrests() > arrests().median()).astype(int) if method.needs == "binary" else arrests()
    tree = cw.hierarchical(table, method=method.name, convention="spss")
    tree.save(path)
    loaded = cw.load(path)
    pd.testing.assert_frame_equal(loaded.schedule(), tree.schedule())
    assert (repr(loaded.cut(4)), loaded.options) == (repr(tree.cut(4)), tree.options)
    assert loaded.split_labels == tree.split_labels


@pytest.mark.parametrize(
    "options",
    [
        {"missing": "impute", "standardize": "range", "label": "note"},
        {"missing": "pairwise", "metric": "minkowski", "p": np.inf},
        {"per": "UrbanPop", "transform": {"Murder": 0.3, "Assault": "auto"}, "shift": {"Murder": 1}},
        {"factors": 2, "weights": [1, 2, 0, 3]},
        {"most_variable": 2, "standardize_by": "rows", "rescale": True},
        {"columns": ["Murder", "side"], "types": {"side": "asymmetric", "note": "identifier"}},
        {"columns": ["Murder", "Rape"], "case_weights": "UrbanPop", "exclude": ["Texas"]},
        {"case_weights": np.arange(50.0), "method": "flexible", "beta": -0.5, "leaf_order": "optimal"},
        {"of": "columns", "metric": "pearson", "absolute": True},
    ],
)
def test_every_preparation(options, path):
    table = arrests().assign(side=np.arange(50) % 2 == 0, note=[f"n{i}" for i in range(50)])
    table = table if "types" in options else table.drop(columns="side")
    table.iloc[3, 0] = np.nan
    new = table[["Rape"]].add_suffix(" again") if "of" in options else table
    assert_survives(cw.hierarchical(table, **options).cut(3), path, new)


def test_cuts_of_every_kind(path):
    table = arrests()
    tree, matrix = cw.hierarchical(table), cw.distances(table)
    nodes = tree.hierarchy.cut_nodes(4).tolist()
    for part in (tree.cut(height=3.0), tree.cut(8, min_size=6), tree.cut(nodes=nodes[::-1]), tree.cut(1)):
        assert_survives(part, path, table)
    assert_survives(tree.cut(4).refine(), path, table)
    assert_survives(cw.hierarchical(pdist(table), metric="precomputed").cut(3), path, matrix.to_numpy())
    assert_survives(cw.kmedoids(matrix, 3, metric="precomputed"), path, matrix)
    assert_survives(cw.from_linkage(linkage(table), table).cut(3), path, table)
    assert_survives(cw.twostep(mixed_table(1500)[0], outliers=True), path, mixed_table(50, 1)[0])


def test_columns_and_indexes_keep_their_types(path):
    days = pd.date_range("2024-03-30", periods=4, tz="Europe/Madrid")
    table = pd.DataFrame(
        {
            ("a", 1): np.float32([1, 2, 8, 9]),
            2: pd.array([1, None, 3, 4], "Int64"),
            "arrow": pd.array([1.5, None, 3, 4], "double[pyarrow]"),
            "text": pd.array(["ñ", None, "</x>", "ñ"], "string"),
            "flag": pd.array([True, None, False, True], "boolean"),
            "cut": pd.cut([1, 2, 3, 9], 2),
            "mixed": [Decimal("1.5"), "a", dt.date(2024, 1, 1), None],
            "when": days,
            "naive": days.tz_localize(None),
            "span": days - days[0],
            "month": pd.period_range("2024-01", periods=4, freq="M"),
        }
    )
    for index in (
        table.index[::-1],
        days.rename("day"),
        pd.MultiIndex.from_product([[*"ab"], [1.5, np.nan]]),
    ):
        indexed = table.set_axis(index)
        cw.hierarchical(indexed, columns=[("a", 1)]).save(path, annotations=True)
        pd.testing.assert_frame_equal(cw.load(path).space.table, indexed, check_freq=False)
        assert cw.load(path, indexed).n == 4


def test_only_the_needed_columns_are_in_the_file_and_data_brings_the_rest_back(path):
    table = arrests().assign(diagnosis=["confidential", "private"] * 25, salary=np.arange(50) + 0.123)
    part = cw.kmeans(table, 3, columns=["Murder", "Rape"])
    part.save(path)
    assert b"confidential" not in path.read_bytes()
    assert table.salary.to_numpy()[1:2].tobytes() not in path.read_bytes()
    assert list(cw.load(path).space.table) == ["Murder", "Rape"]
    assert repr(cw.load(path, table.assign(cluster=part.labels, later=1.5))) == repr(part)
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="Rape"), "it lacks 'Rape'"),
        (lambda table: table[1:], "it has 49 rows, not 50"),
        (lambda table: table[::-1], "row 1 is 'Wyoming', not 'Alabama'"),
        (
            lambda table: table.replace({"Murder": {10.0: 11.0}}),
            r"'Murder' differs in 1 row \(row 'Alaska' has 11",
        ),
        (lambda table: table.assign(Rape=table.Rape.shift()), "row 'Alabama' has nan, not 21.2"),
    ],
)
def test_changed_data_are_named(change, message, path):
    cw.kmeans(arrests(), 2).save(path)
    with pytest.raises(ValueError, match=message):
        cw.load(path, change(arrests()))


def test_a_function_as_metric_must_be_given_again(path):
    def widest(x, y):
        return np.abs(x - y).max()

    part = cw.hierarchical(arrests(), metric=widest).cut(3)
    part.save(path)
    with pytest.raises(ValueError, match=r"cw.load\(path, metric=widest\)"):
        cw.load(path)
    with pytest.raises(ValueError, match="metric is not the function widest"):
        cw.load(path, metric=lambda x, y: np.abs(x - y).sum())
    assert cw.load(path, metric=widest).silhouette == part.silhouette


def test_extra_comes_back_with_the_result(path):
    extra = {"names": {"1": "South"}, "cut": [3, 4.5, None], "object": {"array": 1}}
    save_result(path, cw.hierarchical(arrests()).cut(3), extra)
    saved = load_result(path)
    assert (saved.extra, saved.result.k, saved.result.tree.n) == (extra, 3, 50)


def test_a_file_gives_the_same_after_the_defaults_have_changed(tmp_path, monkeypatch):
    table = arrests().mask(np.eye(50, 4, dtype=bool))
    ex = cw.explore(table, k=4)
    ex.save(path := tmp_path / "a.cw")
    monkeypatch.setitem(defaults.DEFAULT_METRICS, "numbers", "manhattan")
    monkeypatch.setattr(
        defaults, "_missing", lambda measure, options, reduced: options["missing"] or "impute"
    )
    assert not cw.explore(table, k=4).labels.equals(ex.labels)
    loaded = cw.load(path)
    assert loaded.partition.predict(table).equals(ex.partition.predict(table))
    loaded.configure(leaf_order="optimal")
    made = {"df": table}
    exec(loaded.code(), made)
    assert made["labels"].equals(loaded.labels)
    assert loaded.labels.equals(ex.labels)


@pytest.mark.parametrize("annotations", [True, False])
def test_a_file_keeps_its_columns_and_rows_after_the_roles_have_changed(path, monkeypatch, annotations):
    table = arrests().reset_index(drop=True)[:20]
    table.loc[20] = table.sum()
    table = table.assign(
        custid=np.arange(21) * 7, year=2000 + np.arange(21) % 5, pain=["low", "mid", "high"] * 7
    )
    part = cw.hierarchical(table).cut(3)
    assert (part.variables, part.labels.count()) == ([*arrests(), "pain"], 20)
    part.save(path, annotations=annotations)
    monkeypatch.setattr(roles, "verdict_on", lambda column: None)
    monkeypatch.setattr(roles, "scales_among", lambda columns: {})
    monkeypatch.setattr(roles, "total_rows", lambda *_: np.empty(0, int))
    loaded = cw.load(path, table)
    assert (loaded.variables, loaded.silhouette) == (part.variables, pytest.approx(part.silhouette))
    assert loaded.space.row_names.equals(part.space.row_names)
    assert cw.hierarchical(table, **loaded.tree.options).cut(3).labels.equals(part.labels)
