"""k-means against R, PSPP, a published QUICK CLUSTER run and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from reference import by_first_appearance, case_id
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans

import clusterwidgets as cw
from clusterwidgets.engine.runtime import threads

ARRESTS = cw.datasets.usarrests()
SHOPPERS = (
    "647323 231454 726413 464536 132264 646334 536334 737414 243363 353646 "
    "132353 545424 221544 464647 654214 354647 447225 372643 463727 232472"
)


def z(table):
    return (table - table.mean()) / table.std()


def section(name):
    return pytest.mark.parametrize("case", reference.cases("kmeans", section=name), ids=case_id)


@section("given_start")
def test_each_algorithm_follows_r_from_the_same_start(case):
    table = reference.table(case["dataset"])
    start = table.iloc[np.array(case["initial_rows"]) - 1]
    part = cw.kmeans(table, start=start, algorithm=case["algorithm"], standardize=case["standardize"])
    assert part.labels.tolist() == case["labels"]
    assert_allclose(part.model.steps[0], case["initial_centres"], atol=1e-12)
    assert_allclose(part.model.means, case["centres"], atol=1e-12)
    assert_allclose(part.wss_by_cluster, case["withinss"], atol=1e-9)
    assert_allclose([part.cost, part.total_ss], [case["tot_withinss"], case["totss"]])
    assert part.iterations == case["r_iterations"] + (case["algorithm"] != "Lloyd")


@section("best_of_many")
def test_the_default_reaches_the_best_of_5000_starts(case):
    table = reference.table(case["dataset"])
    curve = cw.elbow(table, 8)
    for k, best in case["k"].items():
        assert by_first_appearance(curve[int(k)].labels) == best["labels"]
        assert curve.wss[int(k)] == pytest.approx(best["tot_withinss"])
    assert cw.kmeans(table, 6).labels.equals(curve[6].labels)


@section("pspp_quick_cluster")
def test_quick_cluster_agrees_with_pspp(case):
    table = reference.table(case["dataset"])
    part = cw.kmeans(table, case["k"], standardize=case["standardize"], convention="spss", max_iter=100)
    # PSPP sorts its clusters for display.
    order = cdist(case["initial_centres"], part.model.steps[0]).argmin(axis=1)
    part = part.reordered(order)
    assert_allclose(part.model.steps[0], case["initial_centres"], atol=1e-9)
    assert_allclose(part.model.means, case["final_centres"], atol=1e-9)
    assert part.labels.tolist() == case["labels"]


@pytest.mark.parametrize("case", reference.cases("worked_kmeans"), ids=case_id)
def test_worked_examples(case):
    table = reference.table(case["dataset"])
    part = cw.kmeans(table, max(case["labels"]), standardize=case["standardize"])
    assert by_first_appearance(part.labels) == by_first_appearance(case["labels"])
    part = part.renumbered_like(cw.Partition(part.space, np.array(case["labels"])))
    found = {
        "centres": part.model.means,
        "withinss": part.wss_by_cluster,
        "tot_withinss": part.wss,
        "totss": part.total_ss,
        "raw_means": part.centers,
        "explained": part.between_ss / part.total_ss,
        "centre_distances": part.center_distances.to_numpy()[np.triu_indices(part.k, 1)],
    }
    for name in found.keys() & case.keys():
        assert_allclose(found[name], case[name], atol=1e-9)
    if "initial_centres" in case:
        given = cw.kmeans(table, start=case["initial_centres"], algorithm="lloyd", standardize=None)
        assert given.labels.tolist() == case["labels"]


def test_the_published_quick_cluster_run():
    table = pd.DataFrame([list(map(int, row)) for row in SHOPPERS.split()])
    part = cw.kmeans(table, 3, convention="spss")
    assert_array_equal(part.initial_centers, table.iloc[[18, 19, 2]])
    assert pdist(part.initial_centers).min() == pytest.approx(7.746, abs=5e-4)
    assert_allclose(part.history[[1, 2, 3]], [[2.154, 2.102, 2.550], [0, 0, 0]], atol=5e-4)
    assert part.sizes.tolist() == [6, 6, 8]
    assert_allclose(part.center_distances.to_numpy()[[0, 0, 1], [1, 2, 2]], [5.568, 5.698, 6.928], atol=5e-4)
    printed = part.tables()["ANOVA (descriptive only)"]
    assert_allclose(printed["F"], [47.888, 21.505, 37.670, 21.585, 27.614, 11.363], atol=5e-4)


def test_running_means_count_the_starting_centre_as_a_case():
    values = [[2.0], [4.0], [6.0], [9.0]]
    rules = {"start": [[0], [10]], "convention": "spss", "max_iter": 1}
    part = cw.kmeans(values, algorithm="running_means", **rules)
    # 2 pulls 0 to 1, and 4 pulls that to 2. Then 6 is as near to 2 as to 10, and goes to the first.
    assert part.steps.loc[1, 0].tolist() == [3, 9.5]
    assert part.final_centers[0].tolist() == [4, 9]
    assert part.distances.tolist() == [1, 1, 3, 0.5]
    assert "Not converged after 1 iteration" in repr(part)


def test_tolerance_is_a_share_of_the_least_initial_distance():
    full = cw.kmeans(ARRESTS, 4, start="first", convention="spss", max_iter=50)
    shares = full.history[[1, 2, 3, 4]].max(axis=1) / pdist(full.initial_centers).min()
    stopped = cw.kmeans(ARRESTS, 4, start="first", convention="spss", tolerance=0.5)
    assert stopped.iterations == (shares <= 0.5).idxmax() < full.iterations


def test_pairwise_distances_and_means_use_the_filled_cells():
    table = ARRESTS.mask(np.random.default_rng(0).random(ARRESTS.shape) < 0.15)
    part = cw.kmeans(table, 3, convention="spss", missing="pairwise", max_iter=99)
    means = table.groupby(part.labels).mean()
    assert_allclose(part.final_centers, means)
    squares = np.nansum((table.to_numpy()[:, None] - means.to_numpy()) ** 2, axis=2)
    assert_array_equal(part.members, squares.argmin(axis=1) + 1)
    assert_allclose(part.distances, np.sqrt(squares.min(axis=1)))
    assert part.initial_centers.round(6).merge(table.dropna().astype(float)).shape == (3, 4)


@pytest.mark.parametrize("algorithm", ["lloyd", "hartigan_wong", "macqueen"])
def test_a_case_weight_pulls_like_repeated_rows(algorithm):
    counts = np.random.default_rng(1).integers(0, 4, 50)
    rules = {"algorithm": algorithm, "standardize": None}
    part = cw.kmeans(ARRESTS, 3, case_weights=counts, **rules)
    repeated = cw.kmeans(ARRESTS.iloc[np.repeat(np.arange(50), counts)], 3, **rules)
    assert part.cost == pytest.approx(repeated.wss)
    assert part.labels.notna().all()


def test_a_large_table_follows_scikit_learn_on_any_number_of_threads(monkeypatch):
    table = np.random.default_rng(2).standard_t(5, (70_000, 3))
    part = cw.kmeans(table, start=table[:6], standardize=None, tolerance=0)
    theirs = KMeans(6, init=table[:6], tol=0).fit(table)
    assert_array_equal(part.members - 1, theirs.labels_)
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    alone = cw.kmeans(table, start=table[:6], standardize=None, tolerance=0)
    assert_array_equal(alone.model.steps, part.model.steps)


def test_the_sampled_search_finds_a_small_distant_cluster():
    table = np.random.default_rng(3).normal(size=(80_000, 2))
    table[[7, 50_000]] += 500
    part = cw.kmeans(table, 2, standardize=None)
    assert part.sizes.tolist() == [79_998, 2]
    assert "sample" in repr(part)


@pytest.mark.parametrize("options", [{}, {"transform": "log"}, {"components": 2}, {"weights": [1, 2, 3, 4]}])
def test_saved_centres_classify_as_before(options, tmp_path):
    part = cw.kmeans(ARRESTS, 4, **options)
    part.save_centers(tmp_path / "centres.csv")
    again = cw.kmeans(ARRESTS, start=tmp_path / "centres.csv", classify_only=True, **options)
    assert_allclose(again.model.steps, [part.model.means], atol=1e-12)
    assert again.labels.equals(part.labels)


@pytest.mark.parametrize("shape", [(30, 1), (30, 3)])
@pytest.mark.parametrize("k", [1, 2])
def test_centres_of_a_bare_array_round_trip(shape, k, tmp_path):
    table = np.random.default_rng(0).normal(size=shape)
    part = cw.kmeans(table, k)
    part.save_centers(tmp_path / "centres.csv")
    assert_allclose(cw.kmeans(table, start=str(tmp_path / "centres.csv")).initial_centers, part.centers)


def test_given_centres_are_in_original_units_and_keep_their_numbers():
    part = cw.kmeans(ARRESTS, start=ARRESTS.iloc[:3, ::-1], transform="log")
    assert_allclose(part.model.steps[0], z(np.log(ARRESTS))[:3])
    start = [[1e3] * 4, ARRESTS.mean(), [-1e3] * 4]
    assert cw.kmeans(ARRESTS, start=start, classify_only=True).sizes.tolist() == [0, 50, 0]
    assert "2 initial centres ended with no rows" in repr(cw.kmeans(ARRESTS, start=start, algorithm="lloyd"))


def test_refining_starts_from_the_cut():
    cut = cw.hierarchical(ARRESTS, method="complete").cut(4)
    part = cut.refine()
    assert_allclose(part.initial_centers, cut.centers)
    assert part.wss < cut.wss
    assert_array_equal(part.members_at(-1), part.members)
    for labels in (cut.labels[::-1], cut.members - 1, cut.labels.map("group {}".format)):
        assert cw.kmeans(ARRESTS, start=labels).labels.equals(part.labels)
    noisy = cw.density(ARRESTS, "taxmap")
    assert_allclose(noisy.refine().initial_centers, noisy.centers)
    assert cw.hierarchical(ARRESTS, metric="manhattan").cut(3).refine().space.measure.name == "euclidean"


def test_held_out_rows_are_assigned_and_flagged():
    table = ARRESTS.astype(float)
    table.loc["Ohio"] = [90, 900, 90, 90]
    assert cw.kmeans(table, 3, standardize=None).sizes.min() == 1
    part = cw.kmeans(table, 3, standardize=None, hold_out=["Ohio"])
    assert_allclose(part.centers, cw.kmeans(table.drop("Ohio"), 3, standardize=None).centers)
    assert part.labels["Ohio"] == part.centers["Assault"].idxmax()
    assert part.held_out[part.held_out].index.tolist() == ["Ohio"] == part.outliers.index[:1].tolist()
    assert cw.kmeans(table, 3, standardize=None, hold_out=table["Murder"] > 50).labels.equals(part.labels)


def test_outliers_lie_beyond_their_box_plot():
    part = cw.kmeans(cw.datasets.iris(), 3)
    quartile = part.distances.groupby(part.labels).transform
    fence = 2.5 * quartile("quantile", 0.75) - 1.5 * quartile("quantile", 0.25)
    assert set(part.outliers.index) == set(fence.index[part.distances > fence]) != set()


def test_the_elbow_never_rises_even_from_poor_starts():
    rules = {"start": "random", "algorithm": "lloyd"}
    table = cw.datasets.iris()
    assert not pd.Series([cw.kmeans(table, k, **rules).wss for k in range(1, 13)]).is_monotonic_decreasing
    curve = cw.elbow(table, 12, **rules)
    assert curve.wss.is_monotonic_decreasing
    assert [part.k for part in curve] == list(range(1, 13))
    assert_allclose(curve.wss, [cw.kmeans(table, **part.options).wss for part in curve])
    assert cw.elbow([[0], [0], [1], [5]]).table["explained"].round(2).tolist() == [0, 0.96, 1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        *(({"k": k}, "whole number from 1 (up|to 50)") for k in (0, -1, 2.5, 51, True, "3")),
        ({"k": 3, "columns": ["many"]}, "only 2 different rows"),
        ({"metric": "manhattan"}, "k-medoids"),
        ({"k": 3, "start": ARRESTS[:2]}, "start gives 2 centres"),
        ({"start": [[1, 2]]}, "needs 4 values"),
        ({"start": [1, 2, 3]}, "3 entries for 50 rows"),
        ({"start": ARRESTS[:2].assign(Rape=np.nan)}, "a value for every variable"),
        ({"start": "randon"}, "Did you mean 'random'"),
        ({"start": "first", "restarts": 5}, "random start"),
        ({"hold_out": ["Ohoi"]}, "Did you mean 'Ohio'"),
        ({"hold_out": [True] * 50}, "no rows"),
        ({"tolerance": 2}, "from 0 to 1"),
    ],
)
def test_bad_input_is_explained(keywords, message):
    table = ARRESTS.assign(many=(ARRESTS["Murder"] > 5) * 2.5) if "columns" in keywords else ARRESTS
    with pytest.raises(ValueError, match=message):
        cw.kmeans(table, **keywords)
