import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import silhouette_samples
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import clusterwidgets as cw
from clusterwidgets.engine.describing import standing

VARIABLES = ["mpg", "hp", "wt"]


def cars():
    table = cw.datasets.mtcars().astype({"gear": "category", "am": bool})
    table["cyl"] = pd.Categorical(table["cyl"], ordered=True)
    table.iloc[[1, 7], table.columns.get_loc("qsec")] = np.nan
    return table


CARS = cars()
PART = cw.hierarchical(CARS, columns=VARIABLES).cut(3)


def with_members(table, members, **options):
    return cw.Partition(cw.hierarchical(table, **options).space, np.asarray(members))


def test_profiles_follow_pandas_and_leave_out_noise():
    members = np.where(np.arange(32) % 9, PART.members, 0)
    profile = with_members(CARS, members, columns=VARIABLES).profile()
    kept = CARS[members > 0]
    numbers = kept.astype({"cyl": float})[profile.means.columns]
    groups = numbers.groupby(members[members > 0])
    for found, expected in (
        (profile.means, groups.mean()),
        (profile.medians, groups.median()),
        (profile.sds, groups.std()),
        (profile.iqrs, groups.quantile(0.75) - groups.quantile(0.25)),
        (profile.statistics.loc["qsec"], groups["qsec"].describe()),
        (profile.differences[numbers.columns], (groups.mean() - numbers.mean()) / numbers.std()),
        (profile.shares["gear"], pd.crosstab(members[members > 0], kept["gear"], normalize="index")),
        (profile.stars["hp"], (groups["hp"].mean() - 52) / (335 - 52)),
        (profile.row_stars["hp"], (CARS["hp"] - 52) / (335 - 52)),
    ):
        assert_allclose(found, expected)
    manual = kept["am"].astype(float)
    assert_allclose(
        profile.differences["am"],
        stats.zscore(manual.to_numpy()) @ np.eye(4)[members[members > 0], 1:] / groups.size(),
    )
    gaps = (groups.mean().loc[3] - groups.mean().loc[1]) / numbers.std()
    assert_allclose(profile.contrast(3, 1).loc[gaps.index, "difference"], gaps)


def test_whole_weights_equal_repeated_rows():
    weights = np.random.default_rng(1).integers(0, 4, 32)
    rows = np.arange(32).repeat(weights)
    weighted = with_members(CARS, PART.members, columns=VARIABLES, case_weights=weights, frequencies=True)
    repeated = with_members(CARS.iloc[rows], PART.members[rows], columns=VARIABLES)
    for name in ("means", "sds", "medians", "shares", "differences"):
        assert_frame_equal(getattr(weighted.profile(), name), getattr(repeated.profile(), name))
    assert_allclose(weighted.crosstab("gear").counts, repeated.crosstab("gear").counts)
    assert weighted.crosstab("gear").p == pytest.approx(repeated.crosstab("gear").p)


def test_survey_weights_do_not_inflate_the_test():
    part = with_members(CARS, PART.members, columns=VARIABLES, case_weights=np.full(32, 1234.5))
    assert part.crosstab("gear").counts.to_numpy().sum() == 32 * 1234.5
    assert part.crosstab("gear").p == pytest.approx(PART.crosstab("gear").p)
    assert "effective sample of 32" in repr(part.crosstab("gear"))


def test_descriptions():
    part = cw.hierarchical(cw.datasets.usarrests()).cut(4)
    assert part.describe()[part.labels["Mississippi"]] == "high Murder and Assault, low UrbanPop"
    assert part.describe(most=1)[part.labels["Mississippi"]] == "high Murder"
    pets = pd.DataFrame({"kind": [*"aaaabbbb"], "fur": [True] * 4 + [False] * 4})
    assert cw.hierarchical(pets).cut(2).describe().tolist() == [
        "always kind = a and fur",
        "always kind = b, never fur",
    ]
    pets["kind"] = pd.Categorical(pets["kind"], ordered=True)
    assert cw.hierarchical(pets[["kind"]]).cut(2).describe()[2] == "always kind = b"
    lone = cw.hierarchical(pd.DataFrame({"x": [*np.linspace(0, 1, 50), 90]})).cut(2)
    assert lone.describe().tolist() == ["near the average throughout", "high x"]


def test_members_are_the_medoid_and_the_lowest_silhouettes():
    distances = cw.distances(CARS, columns=VARIABLES).to_numpy()
    widths = silhouette_samples(distances, PART.members, metric="precomputed")
    to_clusters = pd.DataFrame(distances).groupby(PART.members).mean()
    for cluster in (1, 2, 3):
        rows = np.flatnonzero(PART.members == cluster)
        medoid = rows[distances[np.ix_(rows, rows)].sum(axis=1).argmin()]
        assert PART.typical().loc[(cluster, 1), "name"] == CARS.index[medoid]
        doubtful = PART.doubtful(2).loc[cluster]
        assert_allclose(doubtful["silhouette"], np.sort(widths[rows])[:2])
        assert_array_equal(doubtful["neighbor"], to_clusters.drop(cluster)[doubtful["position"]].idxmin())


def test_screening_finds_the_same_members_and_says_so(monkeypatch):
    random = np.random.default_rng(0)
    part = cw.hierarchical(random.normal(size=(2000, 4)) + 3 * random.integers(3, size=(2000, 1))).cut(3)
    exact = pd.concat([part.typical(), part.doubtful()])
    monkeypatch.setattr(standing, "EXACT_ROWS", 100)
    screened = pd.concat([part.typical(), part.doubtful()])
    assert (exact.pop("screened").any(), screened.pop("screened").all()) == (False, True)
    assert_frame_equal(screened, exact)


def test_crosstab_follows_scipy_and_its_map_keeps_chi_square_distances():
    found, counts = PART.crosstab("carb"), pd.crosstab(PART.labels, CARS["carb"])
    test = stats.chi2_contingency(counts)
    assert_array_equal(found.counts, counts)
    assert_allclose([found.chi_square, found.p, found.df], [test.statistic, test.pvalue, test.dof])
    assert_allclose(found.expected, test.expected_freq)
    assert found.cramers_v == pytest.approx(stats.contingency.association(counts))
    assert found.inertia.sum() == pytest.approx(test.statistic / 32)
    for points, table in ((found.cluster_coordinates, counts), (found.category_coordinates, counts.T)):
        profiles = table.div(table.sum(axis=1), axis=0) / np.sqrt(table.sum() / 32)
        assert_allclose(cdist(points, points), cdist(profiles, profiles), atol=1e-12)
    two = cw.hierarchical(CARS, columns=VARIABLES).cut(2).crosstab("am")
    assert_allclose(two.residuals**2, two.chi_square)
    assert (found.validates, PART.crosstab("mpg").validates) == (True, False)
    assert PART.crosstab("qsec").counts.shape == (3, 5)
    assert_frame_equal(PART.crosstab(CARS["carb"].iloc[::-1]).counts, found.counts)


@pytest.mark.parametrize("priors", ["sizes", "equal"])
def test_discriminant_analysis_follows_scikit_learn(priors):
    random = np.random.default_rng(2)
    members = np.repeat([1, 2, 3], [30, 20, 10])
    x = random.normal(size=(60, 4)) @ random.normal(size=(4, 4)) + members[:, None] * [1, 0, 0.3, 0]
    found = with_members(x, members).discriminant(priors=priors)
    shares = np.bincount(members)[1:] / 60 if priors == "sizes" else np.full(3, 1 / 3)

    # scikit-learn's covariance depends on the priors, so they are added to its scores here.
    def classify(fitted, rows):
        rule = LinearDiscriminantAnalysis(solver="lsqr").fit(x[fitted], members[fitted])
        n = len(x[fitted])
        scores = (rule.decision_function(rows) - np.log(rule.priors_)) * (n - 3) / n
        return (scores + np.log(shares)).argmax(axis=1) + 1

    expected = [classify(fitted, x[left_out])[0] for fitted, left_out in LeaveOneOut().split(x)]
    assert_array_equal(found.predicted, expected)
    assert_array_equal(found.confusion, pd.crosstab(members, np.array(expected)))
    new = random.normal(size=(200, 4)) * 2
    assert_array_equal(found.predict(new), classify(slice(None), new))
    assert_allclose(np.column_stack([x, np.ones(60)]) @ found.coefficients, found.scores, atol=1e-10)


def test_fishers_iris_functions():
    iris = cw.datasets.iris()
    found = with_members(iris, pd.factorize(iris["Species"])[0] + 1).discriminant()
    x, y = iris.select_dtypes("number"), iris["Species"].astype(str)
    assert found.accuracy == np.mean(
        cross_val_predict(LinearDiscriminantAnalysis(), x, y, cv=LeaveOneOut()) == y
    )
    assert_allclose(found.functions["eigenvalue"], [32.192, 0.285], atol=1e-3)
    assert_allclose(found.functions["chi_square"], [546.115, 36.530], atol=1e-3)
    assert_allclose(found.standardized_coefficients["LD1"], [-0.427, -0.521, 0.947, 0.575], atol=1e-3)
    assert_allclose(found.structure["LD1"], [0.223, -0.119, 0.706, 0.633], atol=1e-3)


def test_only_other_variables_validate():
    assert PART.discriminant("annotations").validates
    assert "Validation" in repr(PART.discriminant(["qsec", "gear"]))
    assert "rule for classifying new cases" in repr(PART.discriminant(["qsec", "hp"]))
    assert not PART.discriminant(data=CARS[["hp", "drat"]]).validates
    kilowatts = (CARS["hp"] * 0.7457).rename("kw").mask(CARS["carb"] == 3)
    assert not PART.discriminant(data=kilowatts).validates
    assert not PART.crosstab(kilowatts).validates
    assert not cw.hierarchical(CARS, columns=VARIABLES, per="disp").cut(3).discriminant("disp").validates


def test_noise_variables_do_not_validate_and_a_perfect_one_does():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(32, 500)))
    assert PART.discriminant(data=noise).accuracy < 0.6
    assert PART.discriminant(data=pd.DataFrame({"copy": PART.members * 0.1})).accuracy == 1


GAPPY = CARS[[*VARIABLES, "qsec"]]
ODD = {
    "gower": lambda: cw.hierarchical(CARS, metric="gower").cut(3),
    "binary": lambda: cw.hierarchical(GAPPY.gt(GAPPY.mean()).astype(int), metric="jaccard").cut(3),
    "pairwise": lambda: cw.hierarchical(GAPPY, missing="pairwise").cut(3),
    "dropped rows": lambda: cw.hierarchical(GAPPY).cut(3),
    "columns": lambda: cw.hierarchical(
        cw.datasets.mtcars().rename(index=lambda name: name[0]), of="columns"
    ).cut(3),
    "one variable": lambda: cw.hierarchical(CARS[["mpg"]]).cut(2),
    "one cluster": lambda: cw.hierarchical(CARS).cut(1),
    "singletons": lambda: cw.hierarchical(GAPPY.iloc[2:5]).cut(3),
    "an empty cluster": lambda: with_members(
        CARS, np.where(PART.members == 2, 0, PART.members), columns=VARIABLES
    ),
    "a weightless cluster": lambda: with_members(
        CARS, PART.members, columns=VARIABLES, case_weights=0.3 * (PART.members > 1)
    ),
}


@pytest.mark.parametrize("name", ODD)
def test_every_kind_of_partition_is_described(name):
    part = ODD[name]()
    profile = part.profile()
    for table in (profile.medians, profile.sds, profile.shares, profile.stars, part.describe()):
        assert table.index.tolist() == [*range(1, part.k + 1)]
    assert len(part.importance(by_cluster=True)) == part.k * len(part.importance())
    typical = part.typical(1)
    assert_array_equal(part.labels.iloc[typical["position"]], typical.index.get_level_values("cluster"))
    assert "Chi-square" in repr(part.crosstab(np.arange(len(part.labels)) % 2))
    assert "Profile of" in repr(profile)
    if name in ("one cluster", "singletons"):
        with pytest.raises(ValueError, match="Choose another k"):
            part.discriminant()
    else:
        assert part.discriminant().confusion.to_numpy().sum() == np.count_nonzero(part.members)


def test_clusters_of_a_matrix_are_described_by_another_table():
    part = cw.hierarchical(cw.distances(CARS, columns=VARIABLES), metric="precomputed", method="ward").cut(3)
    with pytest.raises(ValueError, match="data="):
        part.profile()
    assert_frame_equal(part.profile(data=CARS[VARIABLES].iloc[::-1]).means, PART.profile("variables").means)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PART.profile(["mgp"]), "Did you mean 'mpg'"),
        (lambda: PART.profile(data=np.ones((5, 2))), "each of the 32 rows"),
        (lambda: PART.profile(data=CARS.rename(index=str.lower)), "does not name every clustered row"),
        (lambda: PART.profile().contrast(1, 4), "from 1 to 3"),
        (lambda: PART.describe(most=0), "most must be"),
        (lambda: PART.typical(1.5), "count must be"),
        (lambda: PART.crosstab("gears"), "Did you mean 'gear'"),
        (lambda: PART.crosstab([None] * 32), "empty in every cluster"),
        (lambda: PART.anova("gear"), "needs numbers"),
        (lambda: PART.discriminant(priors="flat"), "Choose from"),
        (lambda: PART.discriminant().predict(CARS[["mpg"]]), "'hp', which is not a column"),
        (lambda: cw.hierarchical(GAPPY).cut(2).discriminant("annotations"), "not clustered on"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
