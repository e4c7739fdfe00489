"""Comparisons of trees, partitions and linkages, against dendextend, SciPy and scikit-learn."""

import itertools

import numpy as np
import pandas as pd
import pytest
from reference import case_id, cases, load, table
from scipy.cluster.hierarchy import cophenet, leaves_list
from scipy.spatial.distance import squareform
from scipy.stats import spearmanr
from sklearn import metrics

import clusterwidgets as cw
from clusterwidgets.analysis.comparing import tanglegram


def in_order(tree, order):
    """The same tree with its branches turned to give these leaves, counted from 1."""
    linkage, firsts = tree.linkage, np.argsort(order).tolist()
    for merge in linkage:
        merge[:2] = sorted(merge[:2], key=lambda node: firsts[int(node)])
        firsts.append(firsts[int(merge[0])])
    assert (leaves_list(linkage) + 1).tolist() == order
    return cw.from_linkage(linkage, tree.space.table)


def trees_of(case):
    return [cw.hierarchical(table(case["dataset"]), method=case[side]) for side in ("left", "right")]


@pytest.mark.parametrize("case", cases("compare"), ids=case_id)
def test_against_dendextend(case):
    found = cw.compare(*trees_of(case))
    assert found.cophenetic_correlation == pytest.approx(case["cor_cophenetic"], rel=1e-10)
    assert found.bakers_gamma == pytest.approx(case["bakers_gamma"], rel=1e-10)
    names = ["adjusted_rand", "fowlkes_mallows", "fm_expected", "fm_variance"]
    np.testing.assert_allclose(
        found.agreement(8), [[cut[name] for name in names] for cut in case["k"].values()]
    )
    assert found.initial_entanglement == pytest.approx(case["entanglement"]["1.5"])
    assert found.entanglement < found.initial_entanglement / 3


@pytest.mark.parametrize("case", cases("compare"), ids=case_id)
@pytest.mark.parametrize(
    ("orders", "expected"), [("leaf_order", "entanglement"), ("leaf_order_agnes", "entanglement_agnes_order")]
)
def test_entanglement_of_given_orders(case, orders, expected):
    trees = [in_order(tree, load("compare")[orders][tree.method.name]) for tree in trees_of(case)]
    for power, value in case[expected].items():
        assert cw.compare(*trees, untangle=False, power=float(power)).entanglement == pytest.approx(value)


def all_positions(linkage):
    orders = [[[leaf]] for leaf in range(len(linkage) + 1)]
    for left, right in linkage[:, :2].astype(int):
        pairs = list(itertools.product(orders[left], orders[right]))
        orders.append([a + b for a, b in pairs] + [b + a for a, b in pairs])
    return np.argsort(orders[-1], axis=1)


@pytest.mark.parametrize("seed", range(8))
def test_untangling_finds_the_best_orders_of_small_trees(seed):
    first, second = map(cw.hierarchical, np.random.default_rng(seed).normal(size=(2, 8, 2)))
    own, other = all_positions(first.linkage), all_positions(second.linkage)
    left, right = map(np.argsort, cw.compare(first, second, power=2).leaf_orders)
    assert left.tolist() in own.tolist()
    assert right.tolist() in other.tolist()
    assert ((left - right) ** 2).sum() == ((own[:, None] - other) ** 2).sum(axis=2).min()


def test_trees_are_compared_on_the_rows_they_share():
    data = table("usarrests")
    first, second = cw.hierarchical(data.iloc[:45]), cw.hierarchical(data.iloc[:4:-1], method="complete")
    shared = data.index[5:45]
    heights = [
        squareform(
            pd.DataFrame(squareform(cophenet(t.linkage)), t.space.index, t.space.index).loc[shared, shared]
        )
        for t in (first, second)
    ]
    found = cw.compare(first, second)
    assert found.cophenetic_correlation == pytest.approx(np.corrcoef(*heights)[0, 1])
    assert found.bakers_gamma == pytest.approx(spearmanr(*heights).statistic)
    labels = first.cut(3).labels[shared], second.cut(4).labels[shared]
    assert found.cut(3, 4).adjusted_rand == pytest.approx(metrics.adjusted_rand_score(*labels))
    assert "10 rows on one side only" in repr(found)


def test_correlations_of_large_trees_are_marked_as_sampled(monkeypatch):
    data = np.random.default_rng(0).normal(size=(400, 2))
    trees = cw.hierarchical(data), cw.hierarchical(data, method="average")
    exact = cw.compare(*trees).bakers_gamma
    monkeypatch.setattr(tanglegram, "CORRELATED_ROWS", 200)
    found = cw.compare(*trees)
    assert 0 < abs(found.bakers_gamma - exact) < 0.1
    assert "sample of 200" in found.notes[0]


def test_partition_against_known_classes():
    iris = table("iris")
    part, species = cw.hierarchical(iris).cut(3), iris.iloc[:, -1]
    for found in (cw.compare(part, species[::-1]), cw.compare(part.tree, species.tolist())):
        assert found.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(part.members, species))
        assert found.fowlkes_mallows == pytest.approx(metrics.fowlkes_mallows_score(part.members, species))
        assert found.table.to_dict() == pd.crosstab(part.labels, species).to_dict()
        strays = species != part.labels.map(found.matches.partner).astype(str)
        assert found.moved.index.equals(iris.index[strays])
        assert len(found.moved) == 150 - found.table.max(axis=1).sum()


def test_noise_is_in_the_table_and_outside_the_indices():
    space = cw.hierarchical(np.arange(7.0)[:, None] ** 2).space
    first, second = np.array([0, 0, 1, 1, 2, 2, 2]), np.array([0, 1, 2, 2, 1, 1, 0])
    found = cw.compare(cw.Partition(space, first), cw.Partition(space, second))
    assert found.adjusted_rand == found.fowlkes_mallows == 1
    assert found.table.to_numpy().tolist() == [[1, 1, 0], [0, 0, 2], [1, 2, 0]]
    assert found.moved_positions.tolist() == [1, 6]


def test_the_ecuadorian_cities_rank_their_linkages():
    worked = {case["id"]: case for case in cases("worked_trees")}
    expected = worked["rcourse/ecuador/cophenetic"]["cophenetic_r"]
    for options, kind in (({"convention": "r"}, "unsquared"), ({"standardize": None}, "geometric")):
        found = cw.compare(table("ecuador"), **options)
        correlations = found.table.cophenetic_correlation
        names = {"ward": "ward.D2", "median": f"median_{kind}", "centroid": f"centroid_{kind}"}
        for method, value in correlations.drop("weighted").items():
            assert value == pytest.approx(expected[names.get(method, method)])
        assert correlations.is_monotonic_decreasing
        assert found.best.method.name == "average"
        assert found.sizes(3).loc["ward"].tolist() == [11, 7, 6]
        ward3 = cw.compare(found.trees["ward"], worked["rcourse/ecuador/ward3"]["labels"])
        assert ward3.moved.empty


def test_a_ranking_includes_the_given_tree_and_suits_the_measure():
    tree = cw.hierarchical(table("usarrests"), method="diana", metric="manhattan")
    found = cw.compare(tree)
    assert found.trees["diana"] is tree
    assert "centroid" not in found.trees
    sampled = cw.compare(tree, methods=["upgma", "diana"], sample=20)
    assert {name: other.n for name, other in sampled.trees.items()} == {"average": 20, "diana": 20}
    assert "sample of 20" in repr(sampled)


def test_bad_arguments():
    data = table("usarrests")
    tree = cw.hierarchical(data)
    for arguments, options, message in [
        ((tree, [1, 2]), {}, "a label for each row"),
        ((tree, data), {}, "Cluster a table first"),
        ((tree, cw.hierarchical(table("ecuador"))), {}, "cannot be matched"),
        ((tree, tree), {"power": 0}, "from 0.1 to 100"),
        ((tree, tree), {"methods": ["ward"]}, "only to ranking"),
        ((tree.cut(2), tree.cut(3)), {"untangle": False}, "only to two trees"),
        ((tree,), {"metric": "manhattan"}, "clustered already"),
        ((data,), {"methods": []}, "empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            cw.compare(*arguments, **options)
