"""Each method beside its definition, followed literally."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference import cases, table
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import cdist
from scipy.stats import chi2_contingency

import clusterwidgets as cw
from clusterwidgets.engine.linkage import METHODS
from clusterwidgets.engine.runtime import memory
from clusterwidgets.engine.runtime.progress import Cancelled, Watcher, watched_by


def points(seed, n=25):
    return np.random.default_rng(seed).normal(size=(n, 3))


def answers(seed, n=80, width=6):
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(n, 2)) @ rng.normal(size=(2, width)) + rng.normal(size=(n, width)) > 0) * 1.0


def merges_of(tree):
    """Each merge's two sets of rows, the one with the earlier row first, and its height."""
    members = [[row] for row in range(tree.n)]
    for a, b, height, _ in tree.linkage:
        sides = sorted([members[int(a)], members[int(b)]])
        members.append(sorted(sides[0] + sides[1]))
        yield *sides, height


def without(rows, row):
    return [other for other in rows if other != row]


def splinter(rows, distance):
    group = [max(rows, key=lambda row: distance(row, without(rows, row)))]
    rest = without(rows, group[0])
    while len(rest) > 1:
        gain, mover = max((distance(row, without(rest, row)) - distance(row, group), row) for row in rest)
        if gain <= 0:
            break
        group, rest = [*group, mover], without(rest, mover)
    return group, rest


def around_farthest_pair(rows, d):
    sides = [[seed] for seed in max(combinations(rows, 2), key=lambda pair: d[pair])]
    while rest := set(rows) - {*sides[0], *sides[1]}:
        _, side, row = min((d[row, sides[side]].max(), side, row) for row in rest for side in (0, 1))
        sides[side].append(row)
    return sides


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("convention", [None, "spss"])
def test_within_groups_merges_the_union_with_the_least_mean_distance(seed, convention):
    x = points(seed, 18)
    d, clusters = cdist(x, x), [[row] for row in range(len(x))]
    tree = cw.hierarchical(x, method="within", metric="euclidean", standardize=None, convention=convention)
    for first, second, height in merges_of(tree):
        mean, a, b = min(
            (np.mean([d[pair] for pair in combinations(a + b, 2)]), a, b)
            for a, b in combinations(clusters, 2)
        )
        assert (first, second, height) == (a, b, pytest.approx(mean))
        clusters = sorted([*without(without(clusters, a), b), sorted(a + b)])


@pytest.mark.parametrize("seed", range(5))
def test_spss_merges_the_tied_pair_with_the_highest_cases(seed):
    x = np.random.default_rng(seed).integers(1, 4, (24, 3)) / 10
    d, clusters = cdist(x, x, "sqeuclidean"), [[row] for row in range(len(x))]
    for first, second, _ in merges_of(cw.hierarchical(x, convention="spss")):
        a, b = min(
            combinations(clusters, 2),
            key=lambda pair: (round(d[np.ix_(*pair)].mean(), 10), -pair[1][0], -pair[0][0]),
        )
        assert (first, second) == (a, b)
        clusters = sorted([*without(without(clusters, a), b), sorted(a + b)])


def test_flexible_follows_its_beta():
    weighted = cw.hierarchical(points(0), method="weighted")
    assert_allclose(cw.hierarchical(points(0), method="flexible", beta=0).linkage, weighted.linkage)
    tree = cw.hierarchical([0, 1, 5], method="flexible", beta=-0.5, standardize=None)
    assert_allclose(tree.linkage[:, 2], [1, 0.75 * 5 + 0.75 * 4 - 0.5])
    assert "beta -0.5" in tree.describe_method()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("method", ["diana", "divisive_complete", "divisive_centroid", "divisive_median"])
def test_the_widest_cluster_splits_by_its_rule(method, seed):
    x = points(seed)
    d = cdist(x, x)
    distance = {
        "diana": lambda row, rows: d[row, rows].mean(),
        "divisive_centroid": lambda row, rows: np.linalg.norm(x[row] - x[rows].mean(axis=0)),
        "divisive_median": lambda row, rows: np.linalg.norm(x[row] - np.median(x[rows], axis=0)),
    }.get(method)
    tree = cw.hierarchical(x, method=method, standardize=None)
    assert (np.diff(tree.linkage[:, 2]) >= 0).all()
    for first, second, height in merges_of(tree):
        rows = sorted(first + second)
        sides = splinter(rows, distance) if distance else around_farthest_pair(rows, d)
        assert [first, second] == sorted(map(sorted, sides))
        assert height == pytest.approx(d[np.ix_(rows, rows)].max())


def test_divisive_single_cuts_the_widest_gap():
    tree = cw.hierarchical([0, 1, 3, 10, 14], method="divisive_single", standardize=None)
    assert list(merges_of(tree))[-2:] == [([3], [4], 4), ([0, 1, 2], [3, 4], 7)]


def test_divisive_ward_splits_are_stable_under_two_means():
    x = points(5, 200)
    tree = cw.hierarchical(x, method="divisive_ward", standardize=None)
    for first, second, _ in merges_of(tree):
        nearest = cdist(x[first + second], [x[first].mean(axis=0), x[second].mean(axis=0)]).argmin(axis=1)
        assert nearest.tolist() == [0] * len(first) + [1] * len(second)
    assert_allclose(np.cumsum(tree.linkage[:, 2] ** 2 / 2), tree.sweep().wss[-2::-1])


def test_mona_matches_r_and_fills_empty_cells_as_it_does():
    (case,) = cases("tied_trees", lambda case: case["method"] == "mona")
    tree = cw.hierarchical(table("animals"), method="mona", missing="pairwise")
    by_gap = np.argsort(tree.hierarchy.starts[tree.hierarchy.right])
    heights = tree.linkage[by_gap, 2]
    assert (tree.leaf_order + 1).tolist() == case["leaf_order"]
    assert np.where(heights > 0, heights.max() + 1 - heights, 0).tolist() == case["steps"]
    assert [tree.split_labels[merge] or "NULL" for merge in by_gap] == case["variables"]


@pytest.mark.parametrize("seed", range(3))
def test_williams_lambert_splits_while_a_chi_square_is_significant(seed):
    x = answers(seed)
    tree = cw.hierarchical(x, method="williams_lambert")

    def chi_squares(rows):
        found = np.zeros((x.shape[1], x.shape[1]))
        for i, j in combinations(np.flatnonzero(x[rows].std(axis=0)), 2):
            counts = np.histogram2d(x[rows, i], x[rows, j], 2)[0]
            found[i, j] = found[j, i] = chi2_contingency(counts, correction=False).statistic
        return found

    for (first, second, height), label in zip(merges_of(tree), tree.split_labels, strict=True):
        assert bool(label) == (height > 0)
        if label:
            found, column = chi_squares(first + second), list(map(str, tree.space.variables)).index(label)
            assert 3.84 <= height <= found.max() + 1e-9
            assert found.sum(axis=0)[column] == pytest.approx(found.sum(axis=0).max())
            assert not set(x[first, column]) & set(x[second, column])
    groups = tree.cut(height=0)
    assert groups.k > 2
    for cluster in range(1, groups.k + 1):
        assert chi_squares(np.flatnonzero(groups.members == cluster)).max() < 3.84


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
@pytest.mark.parametrize("convention", [None, "r", "spss"])
@pytest.mark.parametrize("rows", [[0, 1], [0, 1, 0], [0, 1, 2, 3] * 4], ids=["two", "three", "duplicates"])
def test_every_method_gives_a_whole_tree_of_awkward_tables(method, convention, rows):
    x = np.array([[0, 1, 1], [1, 0, 1], [1, 1, 0], [0, 0, 0]])[rows]
    tree = cw.hierarchical(x, method=method.name, metric="euclidean", convention=convention)
    assert is_valid_linkage(tree.linkage)
    assert tree.linkage[:, 3].tolist() == [len(first + second) for first, second, _ in merges_of(tree)]
    assert [tree.cut(k).labels.nunique() for k in range(1, tree.n + 1)] == list(range(1, tree.n + 1))
    assert len(tree.tied_cuts(100)) == tree.n
    assert (tree.split_labels is None) == (method.needs != "binary")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "mona"}, "'b' has more than two values"),
        ({"method": "divisive_ward", "metric": "manhattan"}, "and Euclidean distance"),
        ({"method": "flexible", "beta": 1}, "from -1 to below 1"),
        ({"method": "flexible", "beta": np.nan}, "from -1 to below 1"),
        ({"method": "ward", "beta": 0}, "beta applies only"),
        ({"leaf_order": "best"}, "'optimal'"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(pd.DataFrame({"a": [0, 1, 1, 0], "b": [1.5, 2, 3, 7]}), **options)


@pytest.mark.parametrize("options", [{"method": "diana"}, {"method": "within"}, {"leaf_order": "optimal"}])
def test_a_job_too_large_for_memory_is_refused(options, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 5e7)
    with pytest.raises(ValueError, match="GB of memory"):
        cw.hierarchical(points(0, 4000), **options)


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"method": "diana"}, "Dividing"),
        ({"method": "within"}, "Clustering"),
        ({"leaf_order": "optimal"}, "Ordering leaves"),
    ],
)
def test_work_reports_progress_to_the_end_and_can_be_cancelled(options, label):
    reports = []
    with watched_by(Watcher(lambda *report: reports.append(report))):
        cw.hierarchical(points(0), **options)
    fractions = [fraction for name, fraction in reports if name == label]
    assert fractions[-2] < fractions[-1] == 1

    watcher = Watcher(lambda name, fraction: name == label and fraction > 0 and watcher.cancelled.set())
    with watched_by(watcher), pytest.raises(Cancelled):
        cw.hierarchical(points(0), **options)
