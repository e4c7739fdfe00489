import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference import by_first_appearance, case_id, cases, table
from samples import sample

import clusterwidgets as cw

SHOPPING = (
    "647323 231454 726413 464536 132264 646334 536334 737414 243363 353646 "
    "132353 545424 221544 464647 654214 354647 447225 372643 463727 232472"
)
SHOPPING_SCHEDULE = (
    "14+16 1; 6+7 2; 2+13 3.5; 5+11 5; 3+8 6.5; 10+14 8.167; 6+12 10.5; 9+20 13; 4+10 15.583; 1+6 18.5; "
    "5+9 23; 4+19 27.75; 1+17 33.1; 1+15 41.333; 2+5 51.833; 1+3 64.5; 4+18 79.667; 2+4 172.667; 1+2 328.6"
)
CARS_SCHEDULE = (
    "8+11 1.260; 6+7 1.579; 2+9 1.625; 1+6 2.318; 3+5 2.619; 1+10 3.670; 2+8 4.420; 2+3 4.505; "
    "2+4 4.774; 1+2 5.718"
)
TREES = [
    *cases("linkage"),
    *cases("worked_trees", lambda case: "heights" in case),
    *cases("tied_trees", lambda case: "heights" in case),
]
EXAMPLES = {case["id"]: case for case in cases("worked_trees")}


def tree_of(case, method=None):
    """R's convention throughout, but for centroid and median on squared distances, which are our own."""
    name, _, form = (method or case["method"]).partition("_")
    options = {"method": name, "convention": None if form == "geometric" else "r"}
    data, metric = table(case["dataset"]), case.get("metric", "precomputed")
    if metric in ("euclidean", "manhattan"):
        return cw.hierarchical(data, metric=metric, standardize=case["standardize"], **options)
    return cw.hierarchical(data, metric="precomputed", similarity=metric != "precomputed", **options)


def shopping():
    return np.array([list(case) for case in SHOPPING.split()], float)


def assert_schedule(schedule, printed):
    stages = [stage.replace("+", " ").split() for stage in printed.split(";")]
    assert_allclose(schedule[["cluster_1", "cluster_2", "coefficient"]], np.array(stages, float), atol=5e-4)


@pytest.mark.parametrize("case", TREES, ids=case_id)
def test_trees_match_r(case):
    tree = tree_of(case)
    merge = np.array(case["merge"])
    assert tree.linkage[:, :2].tolist() == np.where(merge < 0, -merge - 1, merge + tree.n - 1).tolist()
    assert_allclose(tree.linkage[:, 2], case["heights"], rtol=1e-10)
    assert (tree.leaf_order + 1).tolist() == case["leaf_order"]
    for k, labels in case["labels"].items():
        found = tree.cut(int(k)).labels
        assert (by_first_appearance(found) if "geometric" in case["method"] else found.tolist()) == labels
    if "cophenetic_r" in case:
        assert tree.cophenetic_correlation == pytest.approx(case["cophenetic_r"], rel=1e-10)
        assert bool(len(tree.hierarchy.inversions)) == case["has_inversions"]
        assert tree.tied_cuts(6).any() == case["tie_sensitive"]["labels"]
    for name in {"agglomerative_coefficient", "divisive_coefficient"} & set(case):
        assert tree.coefficient == pytest.approx(case[name], rel=1e-10)


@pytest.mark.parametrize("name", ["rcourse/usarrests/exercise", "rcourse/ecuador/cophenetic"])
def test_tables_of_cophenetic_correlations(name):
    expected = EXAMPLES[name]["cophenetic_r"]
    found = {method: tree_of(EXAMPLES[name], method).cophenetic_correlation for method in expected}
    assert found == pytest.approx(expected)


def test_ranking_of_methods():
    case = EXAMPLES["rcourse/dist5/ranking"]
    fits = [tree_of(case, method).cophenetic_correlation for method in case["ranking"]]
    assert fits == sorted(fits, reverse=True)


def test_exercises_with_cuts():
    arrests, cities = EXAMPLES["rcourse/usarrests/exercise"], EXAMPLES["rcourse/ecuador/ward3"]
    assert tree_of(arrests, "complete").cut(4).sizes.tolist() == arrests["complete_k4_sizes"]
    assert_allclose(tree_of(arrests, "ward").sweep(7).wss, list(arrests["ward_wss"].values()))
    tree = tree_of(cities, "ward")
    assert tree.cut(3).labels.tolist() == cities["labels"]
    assert tree.cut(3).height == pytest.approx(np.mean(cities["k3_height_interval"]))
    assert_allclose(tree.sweep(7).wss, list(cities["wss"].values()))


def test_each_program_has_its_default_method():
    found = [cw.hierarchical(shopping(), convention=name).method.name for name in (None, "r", "spss")]
    assert found == ["ward", "complete", "average"]


def test_ward_schedule_of_shopping_attitudes():
    tree = cw.hierarchical(shopping(), method="ward", convention="spss")
    schedule = tree.schedule()
    assert_schedule(schedule, SHOPPING_SCHEDULE)
    assert_allclose(tree.linkage[:, 2], schedule.coefficient)
    assert_allclose(tree.sweep().wss[-2::-1], schedule.coefficient)
    assert tree.height_label == "Within-cluster sum of squares"
    links = schedule[["first_stage_1", "first_stage_2", "next_stage"]]
    assert links.loc[[1, 6, 11, 19]].to_numpy().tolist() == [[0, 0, 6], [0, 1, 9], [4, 8, 15], [16, 18, 0]]
    assert "".join(map(str, tree.cut(3).labels)) == "12132111232123131332"


def test_single_linkage_schedule_of_car_sales():
    cars = cw.read_table(sample("car_sales_cp1252.sav"))
    columns = "PRICE ENGINE_S HORSEPOW WHEELBAS WIDTH LENGTH CURB_WGT FUEL_CAP MPG".split()  # noqa: SIM905
    best_sellers = cars[(cars.TYPE == "Automobile") & (cars.SALES > 100)].dropna(subset=columns)
    tree = cw.hierarchical(best_sellers, columns=columns, method="single", standardize="z", convention="spss")
    assert_schedule(tree.schedule(), CARS_SCHEDULE)


def test_a_schedule_of_z_scores_holds_their_squared_distances():
    (case,) = cases("linkage", lambda case: case["id"] == "utilities/z/single")
    tree = cw.hierarchical(table("utilities"), method="single", standardize="z", convention="spss")
    assert_allclose(tree.schedule().coefficient, np.square(case["heights"]))


def test_the_schedule_shows_similarities_as_spss_does():
    case = EXAMPLES["spss/complete_similarities"]
    options = {"metric": "precomputed", "similarity": True, "convention": "spss"}
    tree = cw.hierarchical(table(case["dataset"]), method="complete", **options)
    assert_allclose(tree.schedule().coefficient, case["similarity_levels"])
    assert_allclose(tree.linkage[:, 2], case["heights"])
    assert tree.height_label == "1 − similarity"
    negated = cw.hierarchical(table(case["dataset"]), method="complete", reverse=True, **options)
    assert_allclose(-negated.schedule().coefficient, case["similarity_levels"])

    similarities = pd.DataFrame([[1, 0.8, 0.4], [0.8, 1, 0.2], [0.4, 0.2, 1]])
    median = cw.hierarchical(similarities, method="median", **options)
    assert_allclose(median.schedule().coefficient, [0.8, 0.4 / 2 + 0.2 / 2 - 0.8 / 4])


def test_spss_centroid_coefficients_are_squared_distances():
    case = EXAMPLES["spss/centroid_points"]
    tree = cw.hierarchical(table(case["dataset"]), method="centroid", convention="spss")
    assert_allclose(tree.schedule().coefficient, np.square(case["heights"]))


def test_the_schedule_counts_rows_that_were_left_out():
    schedule = cw.hierarchical([0, np.nan, 10, 1, 12], method="single", standardize=None).schedule()
    assert schedule.to_numpy().tolist() == [[1, 4, 1, 0, 0, 3], [3, 5, 2, 0, 0, 3], [1, 3, 9, 1, 2, 0]]


def test_memberships_are_the_cuts_on_the_input_index():
    data = pd.DataFrame({"x": [0, np.nan, 10, 1, 12, 30]}, index=list("aabbcd"))
    tree = cw.hierarchical(data, method="single", convention="r")
    found = tree.memberships(2, 3)
    assert found.index.equals(data.index)
    assert found.astype(float).fillna(0).to_dict("list") == {
        "cluster_2": [1, 0, 1, 1, 1, 2],
        "cluster_3": [1, 0, 2, 1, 2, 3],
    }
    assert tree.memberships().shape == (6, 4)
    with pytest.raises(ValueError, match="below k_min"):
        tree.memberships(4, 2)
    with pytest.raises(ValueError, match="k_max must be a whole number from 1 to 5"):
        tree.memberships(2, 6)
