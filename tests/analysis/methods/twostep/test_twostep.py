import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from changing import rebuild, settings
from naive_twostep import Naive, mixed_table
from scipy import stats
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.engine.twostep.merging import choose_k


def groups_of(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels[labels >= 0]))


def test_merges_and_assignment_follow_the_definition():
    table, _ = mixed_table(24, spread=2)
    part, naive = cw.twostep(table, k=4), Naive(table)
    assert part.subclusters.hierarchy.heights == pytest.approx(naive.merge_heights([[i] for i in range(24)]))
    before = part.model.leaf_clusters[part.subclusters.of_rows]
    clusters = [np.flatnonzero(before == number).tolist() for number in (1, 2, 3, 4)]
    apart = np.array([[naive.distance(cluster, [row]) for cluster in clusters] for row in range(24)])
    assert part.labels.tolist() == (apart.argmin(axis=1) + 1).tolist()
    own, other = np.sort(apart, axis=1)[:, :2].T
    assert part.quality == pytest.approx(np.mean((other - own) / other))


def test_the_table_of_bic_follows_the_definition():
    table, _ = mixed_table(25, spread=2)
    table.loc[24, "x"] = np.nan
    part, naive = cw.twostep(table, convention="spss"), Naive(table[:24])
    assert part.labels.isna().tolist() == [False] * 24 + [True]
    losses = np.array(naive.merge_heights([[i] for i in range(24)]))[::-1]
    likelihoods = naive.likelihood(list(range(24))) + np.cumsum([0, *losses[:14]])
    # A cluster has a mean and a variance for each of two numbers, and two free shares of three colours.
    bic = -2 * likelihoods + 6 * np.arange(1, 16) * np.log(24)
    changes, found = np.diff(bic), part.criteria
    assert found.bic.tolist() == pytest.approx(bic)
    assert found.change.tolist()[1:] == pytest.approx(changes)
    assert found.ratio_of_changes.tolist()[1:] == pytest.approx(changes / changes[0])
    assert found.ratio_of_distances.tolist()[1:] == pytest.approx(losses[:14] / losses[1:15])


def test_euclidean_merges_are_centroid_linkage():
    points = np.random.default_rng(1).normal(size=(80, 3))
    part = cw.twostep(points, distance="euclidean", standardize=None)
    assert part.subclusters.hierarchy.heights == pytest.approx(linkage(points, "centroid")[:, 2])


@pytest.mark.parametrize(("distance", "threshold"), [("loglikelihood", 0.03), ("euclidean", 0.25)])
def test_the_cf_tree_is_the_naive_one(distance, threshold):
    table, _ = mixed_table(150, spread=2)
    table = table[["x", "y"]] if distance == "euclidean" else table
    part = cw.twostep(table, distance=distance, branches=3, levels=8, threshold=threshold, shuffle=False)
    expected = Naive(table, distance == "euclidean").subclusters(3, threshold)
    assert 20 < len(expected) < 120
    assert groups_of(part.subclusters.of_rows) == sorted(map(sorted, expected))


@pytest.mark.parametrize("outliers", [False, True])
@pytest.mark.parametrize("shape", [{}, {"branches": 3, "levels": 2}, {"branches": 2, "levels": 1}])
def test_a_tree_that_fills_still_sums_its_rows(shape, outliers):
    table, _ = mixed_table(3000)
    part = cw.twostep(table, outliers=outliers, **shape)
    subclusters, model = part.subclusters, part.model
    assert model.summary.threshold > 0
    assert model.n == 3000
    assert subclusters.hierarchy.n <= model.rules.limits.capacity
    inside = subclusters.of_rows >= 0
    assert outliers or inside.all()
    by_leaf = pd.DataFrame(Naive(table).z[inside]).groupby(subclusters.of_rows[inside])
    assert subclusters.counts.tolist() == by_leaf.size().tolist()
    assert model.layout.means(model.summary.leaves) == pytest.approx(by_leaf.mean().to_numpy())
    squares = by_leaf.var(ddof=0).to_numpy() * subclusters.counts[:, None]
    assert model.layout.squares(model.summary.leaves) == pytest.approx(squares, abs=1e-9)
    tallies = pd.crosstab(subclusters.of_rows[inside], table.colour[inside].to_numpy())
    assert model.layout.tallies(model.summary.leaves).tolist() == tallies.to_numpy().tolist()


def test_planted_clusters_are_found_in_a_sorted_table():
    table, groups = mixed_table(20_000)
    order = np.argsort(table.x.to_numpy())
    part = cw.twostep(table.iloc[order])
    assert part.k == 3
    assert adjusted_rand_score(groups[order], part.labels) > 0.97
    assert part.labels.equals(cw.twostep(table.iloc[order]).labels)
    assert part.labels.equals(part.predict(table.iloc[order]))


@pytest.mark.parametrize(
    ("criterion", "ratios", "expected"),
    [
        ([10, 11, 5, 1], [9, 9, 9], 1),
        ([100, 50, 49, 0], [1.1, 9, 9], 2),
        ([100, 70, 50, 40, 39.9], [2.4, 1, 2, 9], 2),
        ([100, 70, 50, 40, 39.9], [2.2, 1, 2, 9], 4),
        ([100, 70, 50], [1, 3], 3),
    ],
)
def test_the_rule_for_k(criterion, ratios, expected):
    assert choose_k(np.array(criterion, float), np.array([np.nan, *ratios])) == expected


@pytest.mark.parametrize("distance", ["loglikelihood", "euclidean"])
def test_outliers_are_labelled_0(distance):
    random = np.random.default_rng(0)
    points = random.normal(size=(4000, 6)) + 12 * (np.arange(4000) % 2)[:, None]
    points[:5] = 6 + 60 * np.eye(6)[:5]
    part = cw.twostep(points, k=2, outliers=True, distance=distance)
    assert part.labels.iloc[:5].tolist() == [0] * 5
    assert part.noise < 15
    assert (part.subclusters.of_rows[:5] == -1).all()
    assert part.predict([[0] * 6, [900] * 6]).tolist() == [part.labels[6], 0]


def test_another_k_splits_one_cluster_and_the_larger_part_keeps_its_number():
    part = cw.twostep(mixed_table(3000, spread=3)[0])
    sub, before = part.subclusters, np.ones(part.subclusters.hierarchy.n, int)
    for k in range(2, 12):
        again = part.refit(k=k)
        assert again.model.summary is part.model.summary
        assert (again.sizes > 0).sum() == k
        nodes = sub.hierarchy.cut_nodes(k)
        now = sub.hierarchy.labels(nodes, sub.number_keys(nodes))
        assert now.tolist() == again.model.leaf_clusters.tolist()
        assert set(now[now != before]) == {k}
        assert sub.counts[now == before[now == k][0]].sum() >= sub.counts[now == k].sum()
        before = now
    assert cw.twostep(part.space.table, **again.options).labels.equals(again.labels)


def test_renumbering_reaches_predict():
    table, _ = mixed_table(60)
    part = cw.twostep(table, k=3).reordered(np.array([2, 0, 1]))
    assert part.predict(table).equals(part.labels)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"missing": "impute"},
        {"shift": 1000, "transform": "log"},
        {"order": {"colour": ["red", "green", "blue"]}},
        {"missing": "drop"},
        {"columns": ["x", "y"], "standardize": "rescale"},
        {"factors": 2, "weights": {"x": 3}},
        {"distance": "euclidean", "weights": {"y": 4}, "per": {"y": "x"}, "columns": ["x", "y"]},
    ],
)
def test_predict_replays_the_preparation(options, tmp_path):
    table, _ = mixed_table(90, spread=3)
    table.loc[3, "x"] = table.loc[5, "colour"] = np.nan
    part = cw.twostep(table, k=5, **options)
    assert part.predict(table).equals(part.labels)
    part.save(tmp_path / "model.xml")
    assert cw.load(tmp_path / "model.xml").predict(table).equals(part.labels)


def test_unseen_categories_get_no_label():
    table, _ = mixed_table(60)
    table["colour"] = pd.Categorical(table.colour, ["red", "green", "blue", "declared"])
    part = cw.twostep(table)
    new = pd.DataFrame({"x": 0, "y": 0, "colour": ["red", "declared", "new", None]})
    assert part.predict(new).isna().tolist() == [False, True, True, False]
    assert part.criteria.bic.tolist() == pytest.approx(cw.twostep(mixed_table(60)[0]).criteria.bic.tolist())


def test_odd_tables():
    patterns = pd.DataFrame({"a": [*"xxyy"] * 500, "b": [True, True, False, False] * 500})
    assert cw.twostep(patterns).sizes.tolist() == [1000, 1000]
    assert cw.twostep(np.eye(3, dtype=int).repeat(30, axis=0)).model.coding.categorical == [0, 1, 2]
    assert cw.twostep([[1.0], [2.0], [9.0]], k=2).labels.tolist() == [1, 1, 2]
    assert cw.twostep(np.random.default_rng(0).normal(size=(30, 4))).k == 1
    wide = np.random.default_rng(0).normal(size=(30, 3000)) + 3 * (np.arange(30) % 2)[:, None]
    assert cw.twostep(wide, k=2).labels.tolist() == [1, 2] * 15
    table = mixed_table(60)[0].assign(same=4.0, name=[f"row {min(i, 58)}" for i in range(60)])
    part = cw.twostep(table)
    assert part.labels.equals(cw.twostep(table[["x", "y", "colour"]]).labels)
    assert "Constant, so ignored: same." in part.notes
    assert "name" in part.space.left_out


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"k": 0}, "k must be a whole number"),
        ({"k": 61}, "from 1 to 60, the number of sub-clusters"),
        ({"distance": "manhattan"}, "Choose from 'loglikelihood'"),
        ({"metric": "precomputed"}, "TwoStep needs variables"),
        ({"criterion": "cic"}, "Choose from 'bic'"),
        ({"outliers": 25}, "outliers must be a number from 0 to 1"),
        ({"levels": 9}, "Lower one of them"),
        ({"of": "columns"}, "of does not apply to TwoStep"),
        ({"missing": "pairwise"}, "TwoStep needs complete rows"),
        ({"weights": {"x": 2}}, "same whatever the weights"),
        ({"distance": "euclidean", "columns": ["x", "colour"]}, "'colour' holds 'blue'"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(ValueError, match=message):
        cw.twostep(mixed_table(60)[0], **keywords)


def test_ordinal_variables_are_judged_as_categories():
    table, _ = mixed_table(200, spread=2)
    part = cw.twostep(table, k=3, order={"colour": ["blue", "green", "red"]})
    expected = stats.chi2_contingency(pd.crosstab(part.labels, table.colour)).statistic
    assert part.tables()["Variable importance"].statistic["colour"] == pytest.approx(expected)


def test_assumptions_flag_what_is_planted_and_nothing_else():
    random, n = np.random.default_rng(0), 1500
    table = pd.DataFrame(random.normal(size=(n, 3)), columns=[*"abc"])
    table["twin"], table["skewed"] = table.a + random.normal(size=n), random.exponential(size=n)
    table["coin"], table["drift"] = random.choice([*"ht"], n), np.where(np.arange(n) < n / 2, "early", "late")
    table["echo"], table["sign"] = table.coin.where(random.random(n) < 0.8, "t"), table.b > 0
    found = cw.twostep(table, k=1).assumptions()
    assert set(found.index[found.doubtful]) == {
        ("independence", "a × twin"),
        ("independence", "coin × echo"),
        ("independence", "b × sign"),
        ("normality", "skewed"),
        ("multinomial", "drift"),
    }
    expected = {
        ("independence", "b × c"): stats.pearsonr(table.b, table.c),
        ("independence", "c × coin"): stats.f_oneway(*(some for _, some in table.c.groupby(table.coin))),
        ("independence", "coin × sign"): stats.chi2_contingency(pd.crosstab(table.coin, table.sign), False),
        ("normality", "c"): stats.normaltest(table.c),
    }
    for key, test in expected.items():
        assert (found.statistic[key], found.p[key]) == pytest.approx((test.statistic, test.pvalue))
    # Between clusters the variables are related, and that is no fault.
    assert not cw.twostep(mixed_table(500)[0][["x", "y"]], k=3).assumptions().doubtful.any()


def test_menus_lead_to_twostep_and_back():
    table, _ = mixed_table(90)
    part = rebuild(cw.hierarchical(table, metric="manhattan"), {"method": "twostep", "k": 5})
    assert part.labels.equals(cw.twostep(table, k=5).labels)
    assert {"distance", "criterion", "outliers"} <= set(settings(part))
    assert rebuild(part, {"criterion": "aic", "k": None}).labels.equals(
        cw.twostep(table, criterion="aic").labels
    )
    assert rebuild(part, {"distance": "euclidean"}).space.variables == ["x", "y"]
    assert isinstance(rebuild(part, {"method": "average"}), cw.Tree)


def test_a_small_table_needs_no_compiler():
    code = (
        "import sys, clusterwidgets as cw; cw.twostep(cw.datasets.iris()); sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
