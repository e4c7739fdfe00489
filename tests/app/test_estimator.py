"""`Clusterer` among scikit-learn's own."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import clusterwidgets as cw
from benchmarks.scoring import gappy

X = make_blobs(240, centers=[[0, 0], [8, 0], [0, 8], [8, 8]], random_state=0)[0]


@pytest.mark.parametrize("method", [None, "kmeans", "hdbscan"])
def test_it_passes_scikit_learn_s_checks(method):
    assert len(check_estimator(cw.Clusterer(method), on_skip=None)) > 40


def test_ward_and_its_score_agree_with_scikit_learn():
    fitted = cw.Clusterer("ward", 6, standardize=None).fit(X)
    assert adjusted_rand_score(fitted.labels_, AgglomerativeClustering(6).fit_predict(X)) == 1
    assert fitted.score(X[::2]) == pytest.approx(silhouette_score(X[::2], fitted.predict(X[::2])))


def test_a_search_over_a_pipeline_finds_k_and_opens_in_the_explorer():
    grid = {"clusterer__n_clusters": [1, 2, 4, 7], "clusterer__method": ["average", "kmeans"]}
    search = GridSearchCV(
        make_pipeline(StandardScaler(), cw.Clusterer()), grid, cv=2, error_score="raise"
    ).fit(X)
    assert search.best_params_["clusterer__n_clusters"] == 4
    assert cw.explore(search).labels.tolist() == [*search.best_estimator_[-1].labels_ + 1]
    with pytest.raises(ValueError, match="Only a fitted Clusterer"):
        cw.explore(cw.Clusterer())


def test_a_table_may_hold_categories_gaps_and_an_identifier():
    table = gappy(150, 0).assign(id=range(150))
    table.iloc[3, :10] = np.nan
    fitted = cw.Clusterer("twostep", 3).fit(table)
    assert fitted.labels_.tolist() == [*cw.twostep(table, 3).labels.astype(float).fillna(0) - 1]
    assert fitted.labels_[3] == -1
    assert fitted.predict(table.iloc[:, ::-1]).tolist() == fitted.labels_.tolist()
    assert 0 < fitted.score(table) < 1


def test_importing_the_package_loads_no_scikit_learn():
    code = "import sys, clusterwidgets; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
