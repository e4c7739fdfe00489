"""A partition's statistics, predictions and components under each kind of measure and preparation."""

import numpy as np
import pandas as pd
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

import clusterwidgets as cw

ARRESTS = cw.datasets.usarrests()
CARS = cw.datasets.mtcars()
IRIS = cw.datasets.iris()
GAPPY = ARRESTS.mask(np.random.default_rng(0).random(ARRESTS.shape) < 0.04)
FLAGS = CARS.median() < CARS

WITH_CENTRES = [
    (ARRESTS, {"metric": "minkowski", "p": 3, "weights": [1, 2, 3, 4]}),
    (ARRESTS, {"metric": "sqeuclidean", "rescale": True}),
    (ARRESTS, {"metric": "mahalanobis"}),
    (ARRESTS, {"metric": "chisq"}),
    (ARRESTS, {"metric": lambda x, y: abs(x - y).max()}),
    (ARRESTS, {"per": "UrbanPop", "transform": "auto", "standardize": "max"}),
    (ARRESTS, {"standardize_by": "rows"}),
    (GAPPY, {"missing": "impute"}),
    (CARS, {"metric": "kendall", "standardize": "z"}),
    (CARS, {"factors": 3, "weights": {"mpg": 3}}),
    (CARS, {"components": 2, "most_variable": 6}),
    (CARS, {"of": "columns"}),
]
WITHOUT_CENTRES = [
    (GAPPY, {"missing": "pairwise"}),
    (GAPPY, {"missing": "pairwise", "metric": "sqeuclidean"}),
    (FLAGS, {"metric": "jaccard"}),
    (FLAGS, {"metric": "bseuclid", "of": "columns"}),
    (IRIS, {"metric": "gower"}),
    (reference.table("flower_na"), {"metric": "gower_root", "types": {"V1": "asymmetric", "V4": "nominal"}}),
]


def name(value):
    return ",".join(value) if isinstance(value, dict) else ""


@pytest.mark.parametrize(("table", "options"), WITH_CENTRES + WITHOUT_CENTRES, ids=name)
def test_silhouettes_and_sums_of_squares(table, options):
    tree = cw.hierarchical(table, method="complete", **options)
    part, matrix = tree.cut(3), cw.distances(table, **options).to_numpy()
    members = part.labels.to_numpy(int)
    assert_allclose(part.silhouettes, silhouette_samples(matrix, members, metric="precomputed"), atol=1e-12)
    if tree.space.coordinates is None:
        squares = matrix if tree.space.distances.squared else matrix**2
    else:
        squares = cdist(tree.space.coordinates, tree.space.coordinates, "sqeuclidean")
    wss = sum(squares[members == c][:, members == c].sum() / (2 * sum(members == c)) for c in (1, 2, 3))
    assert part.wss == pytest.approx(wss)
    assert_allclose(tree.sweep(4).loc[3, ["silhouette", "wss"]], [part.silhouette, wss])


@pytest.mark.parametrize("options", [{"factors": 3}, {"components": 3}, {"weights": {"hp": 4}}])
def test_wards_heights_add_up_to_the_sum_of_squares(options):
    tree = cw.hierarchical(CARS, **options)
    assert tree.cut(4).wss == pytest.approx((tree.linkage[:-3, 2] ** 2).sum() / 2)


@pytest.mark.parametrize(("table", "options"), WITH_CENTRES, ids=name)
def test_new_items_get_the_fitted_preparation(table, options):
    """With a cluster for each item, a few of them passed alone must each find their own."""
    tree = cw.hierarchical(table, method="average", **options)
    few = table.iloc[:, 2:5] if "of" in options else table.iloc[[2, 4, 11]]
    part = tree.cut(tree.n)
    found = part.predict(few)
    pd.testing.assert_series_equal(found, part.labels[found.index])


@pytest.mark.parametrize(("table", "options"), WITHOUT_CENTRES, ids=name)
def test_without_centres_the_least_mean_distance_wins(table, options):
    part = cw.hierarchical(table, **options).cut(4)
    means = cw.distances(table, **options).groupby(part.labels.to_numpy(int)).mean()
    assert_array_equal(part.predict(table), means.idxmin())


@pytest.mark.parametrize("metric", ["cosine", "canberra", "chebyshev"])
def test_with_centres_the_nearest_one_wins(metric):
    part = cw.hierarchical(CARS, metric=metric, standardize=None).cut(4)
    new = CARS * np.random.default_rng(0).uniform(0.5, 2, CARS.shape)
    assert_array_equal(part.predict(new), cdist(new, part.centers, metric).argmin(axis=1) + 1)


def test_an_incomplete_new_row_is_treated_as_missing_says():
    new = ARRESTS.loc[["Florida", "Vermont"]].assign(Rape=np.nan)
    assert cw.hierarchical(ARRESTS, missing="drop").cut(2).predict(new).isna().all()
    for missing in ("pairwise", "impute"):
        part = cw.hierarchical(ARRESTS, missing=missing).cut(2)
        assert part.predict(new).tolist() == part.labels[new.index].tolist()
        assert part.predict(new * np.nan).isna().all()


def test_opposite_profiles_are_predicted_alike_under_absolute_correlation():
    part = cw.hierarchical(CARS, of="columns", metric="pearson", absolute=True).cut(3)
    assert part.labels["mpg"] == part.labels["wt"]
    assert part.predict(-CARS["wt"]).tolist() == [part.labels["wt"]]


def test_a_new_category_differs_from_all_the_known_ones():
    part = cw.hierarchical(IRIS, metric="gower").cut(3)
    new = IRIS.iloc[[0, 117]].assign(Species="unknown")
    assert part.predict(new).tolist() == part.labels.iloc[[0, 117]].tolist()


def test_a_new_row_may_have_what_no_clustered_row_had():
    table = pd.DataFrame({"rare": ["no"] * 4, "common": ["yes", "yes", "no", "no"]})
    part = cw.hierarchical(table).cut(2)
    assert part.predict(table.assign(rare="yes")).tolist() == part.labels.tolist()


def test_new_rows_of_a_similarity_matrix_are_similarities():
    shared = reference.table("languages")
    part = cw.hierarchical(shared, metric="precomputed", similarity=True).cut(3)
    assert part.predict(shared).tolist() == part.labels.tolist()


def test_centres_are_in_original_units():
    table = GAPPY.assign(large=ARRESTS["UrbanPop"] > 65, side=np.where(ARRESTS["Murder"] > 7, "s", "n"))
    part = cw.hierarchical(table, metric="gower", transform="log").cut(3)
    groups = table.groupby(part.labels.to_numpy(int))
    assert_allclose(part.centers.drop(columns="side"), groups.mean(numeric_only=True))
    assert part.centers["side"].tolist() == groups["side"].agg(lambda side: side.mode()[0]).tolist()


def test_principal_coordinates_of_euclidean_distances_are_the_components():
    components, coordinates = cw.pca(ARRESTS), cw.pca(cw.distances(ARRESTS), metric="precomputed")
    assert_allclose(coordinates.scores.abs(), components.scores.abs())
    assert_allclose(coordinates.explained, components.explained)
    with pytest.raises(ValueError, match="no loadings"):
        _ = coordinates.loadings


def test_principal_coordinates_correlate_with_the_filled_cells():
    found = cw.pca(GAPPY, metric="gower")
    assert_allclose(found.correlations["PCo1"], GAPPY.corrwith(found.scores["PCo1"]))


@pytest.mark.parametrize("options", [{}, {"convention": "spss"}])
def test_pca_takes_binary_columns_as_numbers(options):
    table = FLAGS.astype(float)
    assert_allclose(cw.pca(table, **options).eigenvalues, np.linalg.eigvalsh(table.corr())[::-1], atol=1e-12)
