"""HDBSCAN against scikit-learn and, where ties leave that to chance, against its definition."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.engine.runtime.progress import Cancelled, Watcher, watched_by
from clusterwidgets.payload.scene import Scene

CASES = Path(__file__).parent / "cases"
VERSION_1 = Path(__file__).parents[1] / "saving" / "version_1"


def among_noise(n, seed=0):
    points = make_blobs(n, 3, centers=6, cluster_std=[0.4, 0.6, 0.8, 1, 1.2, 1.4], random_state=seed)[0]
    return np.r_[points, np.random.default_rng(seed).uniform(-12, 12, (n // 10, 3))]


def case(name):
    return np.loadtxt(CASES / f"{name}.csv", delimiter=",", skiprows=1)


def assert_same(first, second):
    assert np.array_equal(first == 0, second == 0)
    assert adjusted_rand_score(first, second) == 1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "chebyshev"])
@pytest.mark.parametrize(
    ("n", "size", "samples"), [(150, 8, 2), (900, 20, 2), (900, 25, 10), (1200, 60, 140)]
)
def test_it_follows_scikit_learn(metric, n, size, samples):
    table = among_noise(n)
    theirs = HDBSCAN(size, samples, metric=metric, copy=True).fit(table)
    ours = cw.density(table, min_cluster_size=size, min_samples=samples, metric=metric, standardize=None)
    assert ours.k == theirs.labels_.max() + 1 > 1
    # scikit-learn gives a row that joins two clusters at once to either. Here it is noise.
    disputed = (ours.members == 0) & (theirs.labels_ >= 0)
    assert disputed.sum() <= (0 if samples == 2 else 2 * ours.k)
    assert_same(ours.members[~disputed], theirs.labels_[~disputed] + 1)
    assert_allclose(ours.strengths[~disputed], theirs.probabilities_[~disputed], atol=1e-9)


def by_definition(matrix, size, samples):
    cores = np.sort(matrix)[:, samples - 1]
    reach = np.maximum(matrix, np.maximum.outer(cores, cores))

    def best(rows, birth):
        """The greatest mass to be had from this branch, and the clusters that give it."""
        mass, left = 0, rows
        for radius in np.unique(reach[reach < birth])[::-1]:
            parts = connected_components(reach[np.ix_(left, left)] < radius)[1]
            large = [left[parts == part] for part in np.flatnonzero(np.bincount(parts) >= size)]
            staying = len(large[0]) if len(large) == 1 else 0
            mass += (len(left) - staying) * ((1 / radius if radius else np.inf) - 1 / birth)
            if not staying:
                break
            left = large[0]
        below = [best(child, radius) for child in large]
        if below and (birth == np.inf or sum(each for each, _ in below) > mass * (1 + 1e-9)):
            return sum(each for each, _ in below), [rows for _, found in below for rows in found]
        return mass, [rows]

    labels = np.zeros(len(matrix), int)
    for number, rows in enumerate(best(np.arange(len(matrix)), np.inf)[1], 1):
        labels[rows] = number
    return labels


@pytest.mark.parametrize("seed", range(6))
def test_tied_distances_follow_the_definition(seed):
    table = np.rint(among_noise(100 + 80 * seed, seed) * (0.5 + seed % 3))
    size, samples = 4 + 2 * seed, 2 + seed
    part = cw.density(table, min_cluster_size=size, min_samples=samples, metric="manhattan", standardize=None)
    assert_same(part.members, by_definition(cdist(table, table, "cityblock"), size, samples))


@pytest.mark.parametrize("options", [{}, {"min_cluster_size": 10, "min_samples": 7}, {"metric": "gower"}])
@pytest.mark.parametrize("table", [case("likert_density"), np.rint(among_noise(800)), among_noise(500)])
def test_the_order_of_the_rows_changes_nothing(table, options):
    part = cw.density(table, **options)
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(table))
        shuffled = cw.density(table[order], **options)
        assert_same(shuffled.members, part.members[order])
        assert shuffled.parameters == part.parameters
        assert_allclose(shuffled.strengths, part.strengths.to_numpy()[order])


def test_one_cloud_is_nearly_always_one_cluster():
    random = np.random.default_rng(0)
    draws = (random.normal, random.uniform, random.exponential)
    parts = [cw.density(draw(size=(n, d))) for draw in draws for n in (60, 300, 2000) for d in (1, 2, 4, 12)]
    lone = [part for part in parts if part.k == 1]
    assert len(lone) >= 0.9 * len(parts)
    assert all(part.noise <= 0.05 * part.space.n for part in lone)
    assert "There is one cluster" in cw.density(case("one_cloud")).notes[-1]


def test_rounded_answers_give_their_groups_and_not_their_piles():
    members = cw.density(case("likert_density")).members.reshape(3, 100)
    assert members.max() == 3
    assert sorted(np.bincount(run, minlength=4)[1:].argmax() for run in members) == [0, 1, 2]


def test_piles_of_equal_rows_are_clusters_and_strays_are_noise():
    assert cw.density(case("one_pile")).labels.tolist() == [1] * 200 + [0, 0]
    assert cw.density(np.repeat([[0, 0], [1, 0], [0, 1]], 50, axis=0)).sizes.tolist() == [50, 50, 50]
    cloud = np.r_[np.random.default_rng(1).normal(size=(300, 2)), [[60, 60]]]
    assert cw.density(cloud, standardize=None).labels.tolist()[-2:] == [1, 0]


@pytest.mark.parametrize("n", [2, 3, 4, 7])
def test_the_smallest_tables_are_clustered(n):
    assert cw.density(np.arange(n)[:, None] ** 1.5).k == 1


def test_the_defaults_find_touching_blobs_tiny_groups_and_shapes():
    grid = np.array([(x, y) for x in range(6) for y in range(5)])
    for table, planted in (
        (case("touching_blobs"), np.arange(600) // 40),
        make_blobs(300, centers=grid, cluster_std=0.07, random_state=0),
        make_moons(500, noise=0.07, random_state=0),
    ):
        part = cw.density(table)
        assert part.k == planted.max() + 1
        assert adjusted_rand_score(part.members, planted) > 0.9
        assert_same(cw.density(table, **part.parameters).members, part.members)


def test_it_reports_progress_and_can_be_cancelled():
    table, heard = among_noise(3000), []
    with watched_by(Watcher(lambda label, share: heard.append((label, share)))):
        cw.density(table)
    for stage in ("Neighbours", "Clustering"):
        assert any(label == stage and 0 < share < 1 for label, share in heard)
        watcher = Watcher()
        watcher.report = lambda label, share, stage=stage, stop=watcher.cancelled: (
            label == stage and stop.set()
        )
        with watched_by(watcher), pytest.raises(Cancelled, match=stage):
            cw.density(table)


def test_a_saved_result_keeps_its_tree_and_an_old_one_its_defaults(tmp_path):
    part = cw.density(among_noise(200))
    part.save(tmp_path / "new.cw")
    assert Scene(cw.load(tmp_path / "new.cw")).packed["buffers"] == Scene(part).packed["buffers"]
    old = cw.load(VERSION_1 / "hdbscan.cw")
    assert old.refit().parameters == old.parameters != cw.density(old.space.table).parameters


@pytest.mark.parametrize(
    "table", [among_noise(400), case("likert_density"), np.random.default_rng(0).normal(size=(99, 2))]
)
def test_every_branch_and_cluster_is_one_run_of_the_leaves(table):
    part = cw.density(table)
    outline, branches = Scene(part).outline, part.model.branches
    drawn = outline.describe()
    for branch, (start, size) in enumerate(zip(drawn["condensed"]["starts"], branches.sizes, strict=True)):
        inside = np.isin(np.arange(len(table)), outline.leaf_order[start : start + size])
        assert branches.totals(inside)[branch] == size
    numbers = np.zeros(outline.tips, int)
    numbers[outline.cluster_nodes(None)] = np.arange(1, part.k + 1)
    assert np.array_equal(numbers.repeat(drawn["weights"]), part.members[outline.leaf_order])
