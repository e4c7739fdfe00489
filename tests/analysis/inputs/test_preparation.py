"""Each step of preparation, against the same step done by hand on the table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import RobustScaler

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.building import build_space

ARRESTS = cw.datasets.usarrests()
CARS = cw.datasets.mtcars()
GAPPY = ARRESTS.mask(np.random.default_rng(0).random(ARRESTS.shape) < 0.04)


def z(table):
    return (table - table.mean()) / table.std()


def prepared(table, **options):
    return build_space(table, {"standardize": None, **options}).coordinates


BY_HAND = {
    "z": z,
    "robust": lambda x: pd.DataFrame(RobustScaler().fit_transform(x)),
    "center": lambda x: x - x.mean(),
    "range": lambda x: x / (x.max() - x.min()),
    "rescale": lambda x: (x - x.min()) / (x.max() - x.min()),
    "max": lambda x: x / x.max(),
    "mean": lambda x: x / x.mean(),
    "sd": lambda x: x / x.std(),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_standardisations_by_either_side_of_either_side(name):
    by_column, by_row = BY_HAND[name](ARRESTS), BY_HAND[name](ARRESTS.T).T
    assert_allclose(prepared(ARRESTS, standardize=name), by_column, atol=1e-13)
    assert_allclose(prepared(ARRESTS, standardize=name, standardize_by="rows"), by_row, atol=1e-13)
    assert_allclose(prepared(ARRESTS, standardize=name, of="columns"), by_column.T, atol=1e-13)
    both = prepared(ARRESTS, standardize=name, of="columns", standardize_by="rows")
    assert_allclose(both, by_row.T, atol=1e-13)


def test_robust_scores_skip_empty_cells():
    gappy = ARRESTS.mask(np.random.default_rng(0).random(ARRESTS.shape) < 0.08)
    items = build_space(gappy, {"standardize": "robust", "missing": "pairwise"}).measuring.items
    assert_allclose(items, RobustScaler().fit_transform(gappy), atol=1e-13)


@pytest.mark.parametrize("unit", [1, 1e6])
def test_a_column_with_no_interquartile_range_is_scaled_whatever_its_unit(unit):
    claims = np.array([0.3, 0.1 + 0.2] * 22 + [1, 2, 3, 5, 8, 40])
    found = prepared(ARRESTS.assign(claims=claims * unit), standardize="robust")[:, -1]
    assert_allclose(found, (claims - 0.3) / (1.349 * claims.std(ddof=1)), atol=1e-13)


def test_robust_scores_are_replayed_on_new_rows_and_saved(tmp_path):
    old, new = ARRESTS[:30], ARRESTS[30:] * 1.2
    cw.kmeans(old, 4, standardize="robust").save(tmp_path / "a.cw")
    part, scaler = cw.load(tmp_path / "a.cw"), RobustScaler().fit(old)
    gaps = scaler.transform(new)[:, None] - scaler.transform(part.centers)
    assert part.predict(new).tolist() == [*np.linalg.norm(gaps, axis=2).argmin(axis=1) + 1]
    assert part.describe_method().endswith("robust scores")


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("z", [0.1, 0.1, 0.1], [0, 0, 0]),
        ("robust", [2, 2, 2], [0, 0, 0]),
        ("range", [2, 2, 2], [2, 2, 2]),
        ("sd", [0.1, 0.1, 0.1], [0.1, 0.1, 0.1]),
        ("rescale", [2, 2, 2], [0.5, 0.5, 0.5]),
        ("max", [-4, -1, 0], [0, 0.75, 1]),
        ("max", [0, 0, 0], [0, 0, 0]),
        ("mean", [-0.3, 0.1, 0.2], [0.7, 1.1, 1.2]),
    ],
)
def test_a_zero_divisor_falls_back_as_in_spss(name, row, expected):
    assert_allclose(prepared([row, [1, 2, 4]], standardize=name, standardize_by="rows")[0], expected)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, False),
        ({"standardize": None}, False),
        ({"metric": "cosine", "standardize": "z"}, False),
        ({"metric": "cosine"}, True),
        ({"metric": "gower"}, True),
        ({"standardize_by": "rows"}, True),
    ],
)
def test_a_constant_column_stays_where_it_counts(options, kept):
    assert ("flat" in build_space(ARRESTS.assign(flat=5), options).variables) == kept


@pytest.mark.parametrize(
    ("transform", "by_hand"),
    [
        ("sqrt", np.sqrt),
        ("log", np.log),
        (0, np.log),
        ("log1p", lambda x: np.log(x + 1)),
        ("inverse_sqrt", lambda x: -1 / np.sqrt(x)),
        (-1, lambda x: -1 / x),
        ("inverse_square", lambda x: -1 / x**2),
        ("square", lambda x: x * x),
        ("cube", lambda x: x * x * x),
        ("exp", np.exp),
        (0.25, lambda x: x**0.25),
    ],
)
def test_the_ladder(transform, by_hand):
    assert_allclose(prepared(ARRESTS, transform=transform), by_hand(ARRESTS))


def test_divide_shift_transform_and_standardise_in_that_order():
    options = {"per": "UrbanPop", "shift": {"Rape": 2}, "transform": {"Rape": "log"}, "standardize": "z"}
    rates = ARRESTS.drop(columns="UrbanPop").div(ARRESTS["UrbanPop"], axis=0)
    space = build_space(ARRESTS, options)
    assert_allclose(space.coordinates, z(rates.assign(Rape=np.log(rates["Rape"] + 2))))
    assert_allclose(space.values, ARRESTS[space.variables])
    assert space.left_out == {"UrbanPop": "the divisor"}
    assert "per UrbanPop, plus 2 (Rape), log x (Rape), z-scores" in space.describe_measure()


def test_suggestions_undo_a_known_skew():
    normal = stats.norm.ppf(np.linspace(0.005, 0.995, 400))
    columns = {
        "none": normal,
        "log": np.exp(normal),
        "sqrt": (normal + 3) ** 2,
        "inverse": 1 / (normal + 4),
        "square": np.sqrt(normal + 2.6),
        "log1p": np.expm1(normal - normal.min()),
    }
    table = pd.DataFrame(columns).assign(flag=normal > 1).astype(float)
    suggested = cw.suggest_transforms(table)
    assert suggested["transform"].tolist() == [*columns, "none"]
    assert_allclose(suggested["skewness"], stats.skew(table), atol=1e-12)
    assert_allclose(prepared(table, transform="auto"), prepared(table, transform=suggested["transform"]))
    assert_allclose(stats.skew(prepared(table, transform="auto")), suggested["skewness_after"], atol=1e-12)


def test_most_variable_columns_are_ranked_after_the_transform():
    for transform, table in [(None, CARS), ("log1p", np.log1p(CARS))]:
        space = build_space(CARS, {"most_variable": 3, "transform": transform})
        assert set(space.variables) == set(table.var().nlargest(3).index)


def test_a_weight_of_2_counts_a_column_twice_and_0_not_at_all():
    weighted = cw.hierarchical(ARRESTS, weights={"Rape": 2, "Murder": 0})
    repeated = cw.hierarchical(ARRESTS.assign(Murder=ARRESTS["Rape"]))
    assert_allclose(weighted.linkage, repeated.linkage)
    pd.testing.assert_frame_equal(weighted.sweep(), repeated.sweep())


def test_the_three_ways_with_empty_cells():
    pd.testing.assert_frame_equal(cw.distances(GAPPY, missing="drop"), cw.distances(GAPPY.dropna()))
    pd.testing.assert_frame_equal(
        cw.distances(GAPPY, missing="impute"), cw.distances(GAPPY.fillna(GAPPY.mean()))
    )
    pairwise = pdist(z(GAPPY), lambda x, y: np.sqrt(4 * np.nanmean((x - y) ** 2)))
    assert_allclose(squareform(cw.distances(GAPPY, missing="pairwise")), pairwise)
    assert f"{GAPPY.isna().sum().sum()} empty cells imputed" in repr(cw.hierarchical(GAPPY, missing="impute"))


def test_categories_are_imputed_with_categories():
    sizes = pd.Categorical(["s", "s", "m", "l", "xl", None], ["s", "m", "l", "xl"], ordered=True)
    table = pd.DataFrame({"size": sizes, "colour": [None, "red", "blue", "red", "green", "red"]})
    filled = table.fillna({"size": "m", "colour": "red"})
    pd.testing.assert_frame_equal(cw.distances(table, missing="impute"), cw.distances(filled))


def test_component_scores():
    scores = cw.pca(CARS).scores
    assert_allclose(squareform(cw.distances(CARS, components=3)), pdist(scores.iloc[:, :3]))
    found = cw.distances(CARS, components="kaiser", metric="manhattan")
    assert_allclose(squareform(found), pdist(scores.iloc[:, :2], "cityblock"))


def test_varimax_factors():
    found = cw.pca(CARS, factors=3)
    # R: colSums(varimax(p$rotation[, 1:3] %*% diag(p$sdev[1:3]), eps = 1e-15)$loadings^2)
    assert_allclose(found.eigenvalues, [4.557795637, 3.200962506, 2.127307273], rtol=1e-6)
    assert_allclose(found.scores.cov(), np.eye(3), atol=1e-12)
    assert_allclose(found.correlations, np.corrcoef(CARS.T, found.scores.T)[:11, 11:])
    assert_allclose(
        squareform(cw.distances(CARS, factors=3, metric="manhattan")), pdist(found.scores, "cityblock")
    )


def test_columns_as_items():
    table = GAPPY.assign(region=["north", "south"] * 25)
    tree = cw.hierarchical(table, of="columns", metric="pearson", missing="drop")
    assert_allclose(tree.space.distances.square(), 1 - GAPPY.dropna().corr(), atol=1e-14)
    assert tree.cut(2).labels.index.tolist() == list(ARRESTS)
    assert tree.cut(2).centers.columns.tolist() == GAPPY.dropna().index.tolist()
    assert tree.space.annotations.shape == (4, 0)
    assert f"4 variables × {len(GAPPY.dropna())} rows" in repr(tree)
    found = cw.distances(table, of="columns", metric="spearman", missing="pairwise")
    assert_allclose(found, 1 - GAPPY.corr("spearman"), atol=1e-14)


FLAGS = CARS[["vs", "am"]]
KINDS = CARS[["cyl", "gear"]].astype(str)


@pytest.mark.parametrize(
    ("table", "options", "metric", "standardize"),
    [
        (CARS, {}, "euclidean", "z"),
        (CARS.assign(kind=KINDS["cyl"]), {}, "euclidean", "z"),
        (CARS.assign(kind=KINDS["cyl"]), {"columns": ["mpg", "kind"]}, "gower", "none"),
        (CARS, {"metric": "chebyshev"}, "chebyshev", "z"),
        (CARS, {"metric": "canberra"}, "canberra", "none"),
        (CARS, {"metric": "correlation"}, "pearson", "none"),
        (CARS, {"convention": "r"}, "euclidean", "none"),
        (CARS, {"convention": "SPSS"}, "sqeuclidean", "none"),
        (CARS, {"convention": "spss", "standardize": "z", "metric": "block"}, "manhattan", "z"),
        (CARS, {"columns": ["vs", "am"]}, "simple_matching", "none"),
        (FLAGS, {}, "simple_matching", "none"),
        (FLAGS == 1, {}, "simple_matching", "none"),
        (FLAGS.assign(kind=KINDS["cyl"]), {}, "simple_matching", "none"),
        (FLAGS, {"standardize": "z"}, "euclidean", "z"),
        (FLAGS == 1, {"convention": "r"}, "euclidean", "none"),
        (FLAGS, {"types": {"vs": "asymmetric"}}, "gower", "none"),
        (KINDS, {}, "gower", "none"),
    ],
)
def test_default_measure_and_standardisation(table, options, metric, standardize):
    space = build_space(table, options)
    assert (space.measure.name, space.preparation.standardization.name) == (metric, standardize)


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
def test_polars_and_arrow_tables(library):
    import polars
    import pyarrow

    table = GAPPY.reset_index().assign(side=pd.Categorical(["a", "b"] * 25))
    other = polars.from_pandas(table) if library == "polars" else pyarrow.Table.from_pandas(table)
    for metric in ("euclidean", "gower"):
        pd.testing.assert_frame_equal(cw.distances(other, metric=metric), cw.distances(table, metric=metric))
    part = cw.hierarchical(other).cut(3)
    pd.testing.assert_series_equal(part.predict(other), part.predict(table))


def test_a_polars_enum_is_ordinal():
    import polars

    sizes = polars.Series(["s", "l", "m"], dtype=polars.Enum(["s", "m", "l"]))
    assert build_space(polars.DataFrame({"x": [1, 2, 4], "size": sizes}), {}).levels == {
        "size": ["s", "m", "l"]
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"transform": "log"}, "'vs' is 0 in row 'Mazda RX4'.*shift="),
        ({"transform": "exp"}, "after its transform"),
        ({"transform": "logg"}, "Did you mean 'log'"),
        ({"transform": {"mgp": "log"}}, "Did you mean 'mpg'"),
        ({"transform": ["log"]}, "one value, or a dict"),
        ({"transform": {"cyl": "log"}, "types": {"cyl": "ordinal"}}, "'cyl' is ordinal"),
        ({"shift": "1"}, "shift must be a number"),
        ({"per": "vs"}, "'vs', which is 0 in row 'Mazda RX4'"),
        ({"per": "people"}, "per names 'people'"),
        ({"weights": [1, 2]}, "2 entries for 11 variables"),
        ({"weights": {"mpg": -1}}, "'mpg' the weight -1"),
        ({"weights": "wt"}, "weights are for variables"),
        ({"weights": [0] * 11}, "weight 0"),
        ({"weights": {"mpg": 2}, "of": "columns"}, "does not apply to clusters of columns"),
        ({"most_variable": 0}, "from 1 up"),
        ({"factors": 12}, "more than the 11 dimensions"),
        ({"factors": 2, "components": 2}, "not both"),
        ({"components": 2, "missing": "pairwise"}, "complete rows"),
        ({"of": "columns", "columns": ["mpg"]}, "at least 2 usable columns"),
        ({"missing": "zero"}, "'drop', 'impute', 'pairwise'"),
        ({"convention": "sas"}, "'r', 'spss'"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(CARS, **options)
