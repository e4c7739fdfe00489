"""k-medoids, mixtures, density, blocks and Q factors, each against an independent account of it."""

import re
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from reference import by_first_appearance, case_id
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN, HDBSCAN, OPTICS
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw

ARRESTS = cw.datasets.usarrests()
IRIS = cw.datasets.iris()
MOONS, MOON = make_moons(400, noise=0.05, random_state=0)
BLOBS, BLOB = make_blobs(240, centers=[[0, 0], [12, 0], [0, 12]], random_state=0)


def assert_same_clusters(part, labels):
    assert_array_equal(part.members == 0, labels < 0)
    assert by_first_appearance(part.members) == by_first_appearance(labels)


@pytest.mark.parametrize("case", reference.cases("pam"), ids=case_id)
def test_medoids_match_pam(case):
    table = reference.table(case["dataset"])
    part = cw.kmedoids(table, case["k"], metric=case["metric"], standardize="z", convention="r")
    assert part.cost == pytest.approx(case["cost"])
    assert part.labels.tolist() == case["labels"]
    assert cw.kmedoids(table, case["k"], metric=case["metric"]).cost <= case["cost"] * (1 + 1e-12)


def test_weighted_medoids_of_mixed_data_are_the_best_there_are():
    table, weights = IRIS[::9], np.arange(1, 18)
    part = cw.kmedoids(table, 3, metric="gower", case_weights=weights)
    matrix = cw.distances(table, metric="gower").to_numpy()
    least = min(matrix[list(rows)].min(axis=0) @ weights for rows in combinations(range(17), 3))
    assert part.cost == pytest.approx(least)
    assert (
        part.medoids.droplevel("cluster")["Species"].to_dict()
        == table["Species"].iloc[part.medoid_rows].to_dict()
    )


def test_medoids_from_a_sample_say_so():
    part = cw.kmedoids(BLOBS, 3, sample=40)
    assert_same_clusters(part, BLOB)
    assert "sample of 40 rows" in repr(part)


@pytest.mark.parametrize(("form", "free"), [("full", 30), ("tied", 10), ("diag", 12), ("spherical", 3)])
def test_a_mixture_reports_its_own_likelihood(form, free):
    part = cw.mixture(IRIS, 3, covariance=form)
    model, points = part.model, part.space.coordinates
    components = zip(model.shares, model.means, model.covariances, strict=True)
    joint = np.array([share * multivariate_normal(*shape).pdf(points) for share, *shape in components]).T
    assert_allclose(part.probabilities, joint / joint.sum(axis=1, keepdims=True), atol=1e-9)
    assert_allclose(part.predict_probabilities(IRIS[:5]), part.probabilities[:5])
    assert part.bic == pytest.approx(-2 * np.log(joint.sum(axis=1)).sum() + (14 + free) * np.log(150))


@pytest.mark.parametrize("form", ["spherical", "diag", "tied", "full"])
@pytest.mark.parametrize("rows", [400, 6000])
def test_a_mixture_is_the_same_far_from_the_origin(form, rows):
    table = np.random.default_rng(0).normal(8 * np.eye(4)[np.arange(rows) % 4])
    near, far = (cw.mixture(table + shift, 4, covariance=form, standardize=None) for shift in (0, 1e8))
    assert far.labels.tolist() == near.labels.tolist() == [1, 2, 3, 4] * (rows // 4)
    assert far.bic == pytest.approx(near.bic)


def test_the_call_given_for_mclust_has_its_bic():
    page = (Path(__file__).parents[3] / "docs/reference/coming-from-r.md").read_text(encoding="utf-8")
    call = re.search(r"^\|`Mclust.*?`(cw\.mixture.*?)`", page, re.MULTILINE)[1]
    assert eval(call, {"cw": cw, "df": cw.datasets.iris(), "m": "VVV"}).bic == pytest.approx(
        574.018, abs=0.01
    )


def test_bic_finds_the_planted_mixture():
    part = cw.mixture(BLOBS, max_k=5, standardize=None)
    assert (part.k, part.covariance) == (3, "spherical")
    assert_same_clusters(part, BLOB)
    assert part.bic == part.bic_table.min(axis=None)


def test_a_component_on_repeated_rows_does_not_win():
    table = np.vstack([np.random.default_rng(0).normal(size=(80, 2)), np.full((4, 2), 9.0)])
    part = cw.mixture(table, covariance="full", max_k=3)
    assert not part.model.collapsed
    assert part.bic_table["full"].isna().any()


def test_a_large_mixture_is_chosen_on_a_sample_and_fitted_to_all():
    table, truth = make_blobs(6000, centers=[[0, 0], [12, 0]], random_state=0)
    part = cw.mixture(table, max_k=3, restarts=1, standardize=None)
    assert_same_clusters(part, truth)
    assert_allclose(part.model.means, part.centers, atol=1e-6)


@pytest.mark.parametrize("rows", [300, 1200], ids=["matrix", "tree"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_density_follows_scikit_learn(rows, metric):
    table = make_moons(rows, noise=0.08, random_state=1)[0]
    options = {"metric": metric, "standardize": None, "min_samples": 8}
    theirs = HDBSCAN(15, 8, metric=metric, copy=True).fit(table).labels_
    assert adjusted_rand_score(cw.density(table, min_cluster_size=15, **options).members, theirs) > 0.98
    part = cw.density(table, "dbscan", radius=0.1, **options)
    theirs = DBSCAN(0.1, min_samples=8, metric=metric).fit(table)
    cores = theirs.core_sample_indices_
    assert_array_equal(part.members == 0, theirs.labels_ < 0)
    assert by_first_appearance(part.members[cores]) == by_first_appearance(theirs.labels_[cores])
    assert set(part.k_distances.query("distance <= 0.1")["position"]) == set(cores)


def test_optics_follows_scikit_learn():
    part = cw.density(BLOBS, "optics", standardize=None, min_samples=10, min_cluster_size=30, xi=0.1)
    theirs = OPTICS(min_samples=10, min_cluster_size=30, xi=0.1).fit(BLOBS)
    assert_same_clusters(part, theirs.labels_)
    assert_allclose(part.reachability["reachability"], theirs.reachability_[theirs.ordering_])


@pytest.mark.parametrize("algorithm", ["hdbscan", "dbscan", "wishart"])
def test_defaults_follow_curved_clusters(algorithm):
    part = cw.density(MOONS, algorithm)
    assert part.k == 2
    assert adjusted_rand_score(part.members, MOON) > 0.95
    assert (part.predict([[9, 9]]).iloc[0] == 0) == (algorithm != "wishart")


def test_modes_are_the_connected_dense_rows():
    matrix = cdist(BLOBS, BLOBS)
    options = {"standardize": None, "min_samples": 4, "min_cluster_size": 3}
    levels = cw.density(BLOBS, "wishart", **options).tables()["Modes by radius"]["radius"]
    assert len(levels) > 4
    for modes, radius in levels.drop(1).items():
        dense = np.flatnonzero((matrix <= radius).sum(axis=1) >= 4)
        parts = connected_components(matrix[np.ix_(dense, dense)] <= radius)[1]
        kept = np.bincount(parts)[parts] >= 3
        part = cw.density(BLOBS, "wishart", radius=radius, **options)
        assert part.k == modes
        assert_same_clusters(part, parts[kept][matrix[:, dense[kept]].argmin(axis=1)])


def test_taxmap_stops_where_similarity_drops():
    # The greatest distance is 100. Row 30 has similarity 0.71 to the first three, 0.275 below the row before.
    values = [[0], [1], [2], [30], [96], [98], [100]]
    options = {"standardize": None, "min_cluster_size": 2}
    assert cw.density(values, "taxmap", threshold=0.44, **options).labels.tolist() == [1, 1, 1, 0, 2, 2, 2]
    assert cw.density(values, "taxmap", threshold=0.43, **options).labels.tolist() == [1, 1, 1, 1, 2, 2, 2]
    assert_same_clusters(cw.density(BLOBS, "taxmap"), BLOB)


def test_all_noise_is_explained():
    part = cw.density(ARRESTS, "dbscan", radius=0.01)
    assert (part.k, part.noise) == (0, 50)
    assert "raise “Radius”" in repr(part)
    assert part.predict(ARRESTS[:2]).tolist() == [0, 0]
    assert part.centers.empty
    assert part.wss == 0
    assert np.isnan(part.silhouette)
    assert part.renumbered_like(cw.kmeans(ARRESTS, 2)).k == 0
    with pytest.raises(ValueError, match="radius does not apply to HDBSCAN"):
        cw.density(ARRESTS, radius=1)


def test_blocks_are_the_best_there_are():
    table = np.random.default_rng(0).normal(size=(7, 5))

    def error(rows, columns):
        masks = (np.outer(np.equal(rows, a), np.equal(columns, b)) for a, b in product((0, 1), (0, 1)))
        return sum(table[mask].var() * mask.sum() for mask in masks if mask.any())

    part = cw.block_clustering(table, 2, column_k=2, standardize=None)
    least = min(error((0, *r), (0, *c)) for r in product((0, 1), repeat=6) for c in product((0, 1), repeat=4))
    assert_allclose([part.error, error(part.members - 1, part.model.columns)], least)


@pytest.mark.parametrize("n", [60, 11_000])
def test_the_reordered_matrix_shows_planted_blocks(n):
    random = np.random.default_rng(1)
    rows, columns = random.integers(3, size=n), np.array([0, 1, 0, 1, 1, 0])
    table = np.array([[0, 5], [5, 0], [9, 9]])[rows][:, columns] + random.normal(0, 0.3, (n, 6))
    part = cw.block_clustering(pd.DataFrame(table, columns=list("abcdef")), 3, column_k=2, standardize=None)
    assert_same_clusters(part, rows)
    matrix = part.reordered_matrix()
    assert "".join(matrix.columns.get_level_values(1)) == "acfbde"
    assert_allclose(matrix.groupby("cluster").mean().T.groupby(level=0).mean().T, part.block_means)
    assert_array_equal(matrix, table[matrix.index.get_level_values(1)][:, part.column_order])


def test_q_factors_are_rotated_components_of_the_rows_correlations():
    table = cw.datasets.utilities()
    part = cw.q_factors(table, 3)
    values, vectors = np.linalg.eigh(np.corrcoef(part.space.coordinates))
    assert_allclose(part.eigenvalues["eigenvalue"], values[::-1][:7])
    unrotated = vectors[:, -3:] * np.sqrt(values[-3:])
    lengths = np.linalg.norm(unrotated, axis=1, keepdims=True)
    # Varimax by repeated SVD, which is not how the package does it.
    turned = normal = unrotated / lengths
    for _ in range(2000):
        left, _, right = np.linalg.svd(normal.T @ (turned**3 - turned * (turned**2).mean(axis=0)))
        turned = normal @ left @ right
    theirs = turned * lengths
    assert_allclose(np.sort(part.loadings.abs(), axis=1), np.sort(np.abs(theirs), axis=1), atol=1e-8)
    assert_same_clusters(part, np.abs(theirs).argmax(axis=1))


def test_opposite_profiles_share_a_factor_and_a_flat_one_has_none():
    table = [[1, 2, 3, 4], [2, 4, 6, 9], [4, 3, 2, 1], [1, 5, 5, 1], [0, 3, 3, 0], [2, 2, 2, 2]]
    part = cw.q_factors(table, 2, standardize=None)
    assert part.labels.tolist() == [1, 1, 1, 2, 2, 0]
    assert part.signs.tolist() == [1, 1, -1, 1, 1, 0]
    with pytest.raises(ValueError, match="span only 3 factors"):
        cw.q_factors(table, 4)
