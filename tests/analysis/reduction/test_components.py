import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference import case_id, cases, load, table

import clusterwidgets as cw

ARRESTS, CARS = cw.datasets.usarrests(), cw.datasets.mtcars()


def assert_same_up_to_sign(found, expected):
    expected = np.array(expected)
    found = np.asarray(found)[:, : expected.shape[1]]
    assert_allclose(found * np.sign((found * expected).sum(axis=0)), expected, atol=1e-9)


@pytest.mark.parametrize("case", cases("pca"), ids=case_id)
def test_checks_match_r(case):
    found = cw.check(table(case["dataset"]))
    assert found.summary["n"].to_dict() == dict.fromkeys(case["variables"], case["n"])
    assert_allclose(found.summary[["mean", "sd"]].T, [case["mean"], case["sd"]])
    assert_allclose(found.correlations, case["correlation"]["r"])
    assert_allclose(found.p_values, case["correlation"]["p"])
    assert_allclose([found.kmo, *found.msa], [case["kmo"]["overall"], *case["kmo"]["msa"]])
    assert_allclose(found.bartlett, [case["bartlett"][key] for key in ("chisq", "df", "p")])


@pytest.mark.parametrize("case", cases("pca"), ids=case_id)
def test_princomp_biplot_and_kaiser_match_r(case):
    found, princomp, biplot = cw.pca(table(case["dataset"])), case["princomp_cor"], case["biplot"]
    assert_allclose(np.sqrt(found.eigenvalues), princomp["sdev"])
    assert_same_up_to_sign(found.loadings, princomp["loadings"])
    # princomp standardises with n, not n - 1.
    assert_same_up_to_sign(found.scores * np.sqrt(case["n"] / (case["n"] - 1)), princomp["scores"])
    rows, arrows = found.biplot_coordinates()
    assert_same_up_to_sign(rows, biplot["rows"])
    assert_same_up_to_sign(arrows, biplot["arrows"])
    assert_same_up_to_sign(found.correlations, biplot["variable_correlations"])
    assert found.retained()["kaiser"] == case["kaiser_components"]


def test_the_ecuadorian_cities():
    expected, cities = load("worked_pca")["computed"], cw.datasets.ecuador()
    checked, found = cw.check(cities), cw.pca(cities)
    scree = found.scree()
    assert round(checked.kmo, 2) == 0.79
    assert_allclose([checked.kmo, *checked.msa], [expected["KMO"], *expected["MSA"]])
    assert_allclose(np.sqrt(scree["eigenvalue"]), expected["sdev"])
    assert_allclose(scree["eigenvalue"], expected["eigenvalues"])
    assert_allclose(scree[["explained", "cumulative"]].T, [expected["proportion"], expected["cumulative"]])
    assert_same_up_to_sign(found.loadings, expected["loadings"])
    assert_allclose(scree["acceleration"].iloc[1:7], expected["acceleration factor"])
    assert_allclose(scree["optimal_coordinates"].iloc[:6], expected["optimal-coordinate prediction"])
    assert found.retained().tolist() == [expected["Kaiser components"], 1, 2, 1]


@pytest.mark.parametrize(("shape", "standardize"), [((30, 5), "z"), ((6, 12), "z"), ((30, 4), None)])
def test_parallel_analysis_matches_plain_simulation(monkeypatch, shape, standardize):
    monkeypatch.setattr("clusterwidgets.engine.multivariate.scree.MOST_DRAWS", 4000)
    rng = np.random.default_rng(1)
    data = rng.normal(size=shape) * np.linspace(1, 3, shape[1])
    spreads = np.ones(shape[1]) if standardize else data.std(axis=0, ddof=1)
    draws = [np.corrcoef(rng.normal(size=shape).T) * np.outer(spreads, spreads) for _ in range(4000)]
    expected = np.quantile(np.linalg.eigvalsh(draws)[:, ::-1], 0.95, axis=0)
    found = cw.pca(data, standardize=standardize).scree()["parallel"]
    assert_allclose(found, expected[: len(found)], rtol=0.03)


def test_the_rules_find_planted_factors():
    rng = np.random.default_rng(0)
    data = np.repeat(rng.normal(size=(400, 3)), 4, axis=1) + 0.6 * rng.normal(size=(400, 12))
    assert cw.pca(data).retained()[["kaiser", "parallel", "acceleration"]].tolist() == [3, 3, 3]
    strongest = cw.pca(data).varimax().correlations.abs().idxmax(axis=1).to_numpy().reshape(3, 4)
    assert sorted(map(set, strongest), key=min) == [{"RC1"}, {"RC2"}, {"RC3"}]


def test_varimax_is_what_factors_clusters_on_and_keeps_communalities():
    whole, asked = cw.pca(CARS), cw.pca(CARS, factors=3, metric="minkowski", p=3)
    rotated = whole.varimax(3)
    assert_allclose(rotated.scores, asked.scores, atol=1e-9)
    assert_allclose(rotated.correlations, np.corrcoef(CARS.T, rotated.scores.T)[:11, 11:], atol=1e-9)
    assert_allclose(rotated.communalities, (whole.correlations.iloc[:, :3] ** 2).sum(axis=1))
    pd.testing.assert_frame_equal(asked.scree(), whole.scree())
    pairs = rotated.biplot_coordinates(0.5), cw.pca(CARS, components=3).biplot_coordinates()
    assert_allclose(*(rows @ arrows.T for rows, arrows in pairs), atol=1e-9)
    with pytest.raises(ValueError, match="span 11 dimensions"):
        whole.varimax(12)


def test_contributions_follow_their_definitions():
    found = cw.pca(ARRESTS)
    assert_allclose(found.contributions, 100 * found.correlations**2 / found.eigenvalues)
    assert_allclose(found.row_contributions, 100 * found.scores**2 / (49 * found.eigenvalues))


def test_principal_coordinates_have_only_an_elbow():
    found = cw.pca(cw.distances(ARRESTS), metric="precomputed")
    assert found.retained().dropna().to_dict() == {"acceleration": 1}
    with pytest.raises(ValueError, match="no loadings to rotate"):
        found.varimax(2)


@pytest.mark.parametrize("metric", ["manhattan", "sqeuclidean"])
def test_umap_gets_the_neighbours_of_the_clustering_distance(monkeypatch, metric):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "stand_ins")
    monkeypatch.delitem(sys.modules, "umap", raising=False)
    found = cw.umap(ARRESTS, metric=metric, exclude="Alaska", neighbors=6, seed=3)
    given = sys.modules.pop("umap").UMAP.last
    distances = cw.distances(ARRESTS.drop("Alaska"), metric=metric.removeprefix("sq")).to_numpy()
    assert_allclose(given["precomputed_knn"][0], distances.argsort()[:, :6])
    assert_allclose(given["precomputed_knn"][1], np.sort(distances)[:, :6], atol=1e-5)
    assert given["random_state"] == 3
    assert_allclose(found.drop("Alaska"), given["init"][:, ::-1])
    assert found.loc["Alaska"].isna().all()


def test_without_umap_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "umap", None)
    with pytest.raises(ImportError, match=r"clusterwidgets\[umap\]"):
        cw.umap(ARRESTS)
