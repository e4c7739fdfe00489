"""Clusters that were made elsewhere."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.compose import make_column_transformer
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from widgets.wire import PYTHON, ask, choose, header

import clusterwidgets as cw

IRIS = cw.datasets.iris()
X = IRIS.drop(columns="Species")
CODES = np.repeat([0, 1, 2], 50)


def kmeans(k=3):
    return KMeans(k, n_init=3, random_state=0)


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        (X, CODES),
        (X, [*CODES + 1.0]),
        (X, pd.Series(CODES, X.index)[::-1]),
        (X, pd.Series(CODES)),
        (X.assign(width=CODES), "width"),
        (X.assign(width=CODES), CODES),
    ],
)
def test_labels_in_any_form_are_numbered_from_one_and_are_no_variable(table, labels):
    part = cw.from_labels(table, labels)
    assert (part.labels.tolist(), part.names, part.variables) == ([*CODES + 1], {}, [*X])
    assert part.silhouette == pytest.approx(silhouette_score(StandardScaler().fit_transform(X), CODES))
    assert_allclose(part.centers, X.groupby(CODES).mean())


def test_text_names_the_clusters_minus_one_is_noise_and_no_label_is_left_out():
    labels = IRIS["Species"].astype(object)
    labels.iloc[:2], labels.iloc[60] = -1, None
    part = cw.from_labels(IRIS.assign(Species=labels), "Species", columns=[*IRIS])
    assert part.sizes.to_dict() == {0: 2, "setosa": 48, "versicolor": 49, "virginica": 50}
    assert (part.labels.isna().tolist().index(True), part.variables) == (60, [*X])
    assert not part.crosstab("Species").validates
    assert cw.from_labels(X, CODES * 10 + 5).names == {1: "5", 2: "15", 3: "25"}
    for some in (pd.Series(CODES, X.index)[10:], [" "] * 10 + [*map(str, CODES[10:])]):
        assert cw.from_labels(X, some).sizes.to_dict() == {1: 40, 2: 50, 3: 50}
    own = cw.density(X, algorithm="dbscan", radius=0.5)
    assert own.noise
    assert cw.from_labels(X, own.labels).labels.equals(own.labels)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("species", "Did you mean 'Species'"),
        ("Petal.Width", "fractions"),
        (CODES[1:], "each of the 150 rows"),
        (pd.Series(CODES, range(5, 155)), "not indexed like the table"),
        (np.full(150, -1), "No row is in a cluster"),
        (KMeans(), "has not been fitted"),
        (DBSCAN().fit(X[:99]), "cannot predict"),
        (kmeans().fit(X[:99].add_suffix("2")), "lack 'Sepal.Length2'"),
    ],
)
def test_bad_labels_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        cw.from_labels(IRIS, labels)


@pytest.mark.parametrize(
    "estimator", [kmeans(), GaussianMixture(3, random_state=0), make_pipeline(StandardScaler(), kmeans())]
)
@pytest.mark.parametrize("seen", [X, X.to_numpy(), X[::2]], ids=["frame", "array", "other rows"])
def test_an_estimator_labels_the_rows_and_predicts_new_ones(estimator, seen):
    part, new = cw.from_labels(IRIS, estimator.fit(seen)), (X * 1.1).astype(object)
    expected = [
        estimator.predict(each if hasattr(seen, "iloc") else each.to_numpy()) + 1 for each in (X, X * 1.1)
    ]
    assert part.labels.tolist() == expected[0].tolist()
    new.iloc[0, 0], new.iloc[1, 1] = "?", None
    assert part.score(new).table["cluster"].tolist()[2:] == expected[1].tolist()[2:]
    assert part.score(new).table["cluster"][:2].isna().all()
    assert (part.reordered([2, 1, 0]).predict(X).astype(int) == 4 - expected[0]).all()


def test_a_clone_is_fitted_for_another_k_and_for_stability():
    estimator = AgglomerativeClustering(2).fit(X)
    part = cw.from_labels(IRIS, estimator)
    assert part.refit(k=4).labels.tolist() == [*AgglomerativeClustering(4).fit_predict(X) + 1]
    assert estimator.n_clusters == 2
    assert part.stability(trials=4).jaccard.min() > 0.9
    assert part.stability("noise", trials=4, amount=3).jaccard.max() < 0.7
    assert len(part.stability("variable").trials) == 4
    assert pickle.loads(pickle.dumps(part)).refit(k=3).k == 3


def test_a_pipeline_may_encode_categories_and_refuse_some_rows():
    steps = make_column_transformer((OneHotEncoder(), ["Species"]), remainder=StandardScaler())
    part = cw.from_labels(IRIS, make_pipeline(steps, kmeans()).fit(IRIS))
    new = IRIS.astype({"Species": object})
    new.iloc[77, 4] = "other"
    assert part.score(new).table["cluster"].dropna().equals(part.labels.drop(IRIS.index[77]))
    assert part.stability("variable").adjusted_rand > 0.9


@pytest.mark.parametrize(
    ("labels", "cause"),
    [("Species", "bare labels"), (kmeans().fit(X / X.std() - 9), "one pipeline")],
)
def test_what_needs_a_refit_says_why_there_is_none(labels, cause):
    ex = cw.explore(cw.from_labels(IRIS, labels))
    for call in (ex.partition.stability, lambda: setattr(ex, "k", 5)):
        with pytest.raises(ValueError, match=cause):
            call()
    for reply in (
        ask(ex, "stability", perturbation="bootstrap", trials=2),
        ask(ex, "vote", largest=None, extra=False, nbclust=False),
    ):
        assert cause in str(reply["error"])
        assert not PYTHON.search(
            reply["error"] if isinstance(reply["error"], str) else reply["error"]["text"]
        )


@pytest.mark.parametrize("given", ["Species", CODES, kmeans().fit(X)], ids=["column", "array", "estimator"])
def test_the_explorer_keeps_the_labels_through_a_detour_its_exports_and_a_file(given, tmp_path):
    part = cw.from_labels(IRIS, given)
    ex = cw.explore(part)
    for change in ({"method": "ward"}, {"standardize": "range"}, {"method": "labels"}):
        choose(ex, **change)
    assert (ex.labels.equals(part.labels), ex.names) == (True, part.names)
    assert header(ex)["takesK"] == hasattr(given, "fit")
    names = {"df": IRIS, "given": given, "estimator": given}
    exec(ex.code(), names)
    assert names["labels"].equals(part.labels)
    assert cw.compare(ex.partition, part).adjusted_rand == 1
    assert "3 clusters" in ex.report(tmp_path / "report.html").read_text(encoding="utf-8")
    part.save(tmp_path / "part.cw")
    for loaded in (cw.load(ex.save(tmp_path / "ex.cw")).partition, cw.load(tmp_path / "part.cw")):
        assert (loaded.labels.equals(part.labels), loaded.names) == (True, part.names)
        assert loaded.predict(X[:50]).equals(part.predict(X[:50]))
    ex.configure(exclude=[*IRIS.index[:55]])
    assert (ex.k, [*ex.names.values()]) == (2, [*part.names.values()][1:])


def test_another_k_in_the_explorer_is_a_clone_and_the_first_k_the_original(tmp_path):
    estimator = KMeans(3, n_init=1).fit(X)
    ex = cw.explore(cw.from_labels(X, estimator))
    ex.k = 5
    exec(ex.code(), names := {"df": X, "estimator": estimator})
    assert ex.labels.nunique() == 5
    assert names["labels"].equals(ex.labels)
    loaded = cw.load(ex.save(tmp_path / "ex.cw"))
    assert loaded.labels.equals(ex.labels)
    with pytest.raises(ValueError, match="KMeans, which a file does not hold"):
        loaded.partition.stability()
    ex.k = 3
    assert ex.labels.tolist() == [*estimator.labels_ + 1]
