import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

import clusterwidgets as cw


@pytest.fixture
def df():
    return cw.datasets.usarrests()


@pytest.fixture
def ex(df):
    return cw.explore(df, k=4)


def groups(ex):
    return {
        number: frozenset(rows) for number, rows in ex.labels.groupby(ex.labels, observed=True).groups.items()
    }


def test_splitting_one_cluster_leaves_the_others_and_their_colours(ex, df):
    before, colors = groups(ex), ex.colors
    ex.split(4)
    after = groups(ex)
    assert (ex.k, ex.height) == (5, None)
    assert [after[number] for number in (1, 2, 3)] == [before[number] for number in (1, 2, 3)]
    assert after[4] | after[5] == before[4]
    assert len(after[4]) >= len(after[5])
    assert colors.items() < ex.colors.items()
    assert ex.partition.silhouette == pytest.approx(silhouette_score((df - df.mean()) / df.std(), ex.labels))
    assert ex.tree.cut(**ex.partition.cut).labels.equals(ex.labels)
    assert cw.explore(ex.partition).labels.equals(ex.labels)


def test_merging_keeps_the_colours_of_clusters_whose_numbers_shift(ex):
    before, colors = groups(ex), ex.colors
    with pytest.raises(ValueError, match="not one branch"):
        ex.merge(1, 2)
    ex.merge(1, 3)
    assert groups(ex) == {1: before[1] | before[3], 2: before[2], 3: before[4]}
    assert ex.colors == {1: colors[1], 2: colors[2], 3: colors[4]}
    ex.k = 3
    assert ex.labels.equals(ex.tree.cut(3).labels)


def test_random_edits_always_give_a_cut_with_distinct_colours(ex):
    rng = np.random.default_rng(0)
    for node in rng.integers(85, 99, 60):
        ex._hub.act(lambda state, node=node: state.toggle(int(node)))
        assert sorted(ex.labels.unique()) == list(range(1, ex.k + 1))
        assert len(set(ex.colors.values())) == ex.k


@pytest.mark.parametrize("nodes", [[98, 0], [97], [], [500], [96.0, 97.0]])
def test_nodes_that_are_no_cut_are_refused(ex, nodes):
    with pytest.raises(ValueError, match="each row once"):
        ex.tree.cut(nodes=nodes)


def test_small_clusters_become_noise_outside_the_statistics(ex, df):
    ex.min_size = 8
    assert ex.partition.sizes.to_dict() == {0: 7, 1: 19, 2: 12, 3: 12}
    kept = (ex.labels != 0).to_numpy()
    z = ((df - df.mean()) / df.std())[kept]
    assert ex.partition.silhouette == pytest.approx(silhouette_score(z, ex.labels[kept]))
    ex.k = 2
    assert ex.partition.noise == 0


def test_a_name_stays_with_its_rows(ex):
    ex.names = {1: "Middle", 4: "South"}
    ex.colors = {4: "#AA0000"}
    assert ex.named_labels[["Alabama", "Texas", "Ohio"]].tolist() == ["South", "2", "Middle"]
    ex.k = 5
    assert ex.names == {4: "South"}
    ex.k = 4
    assert ex.names == {1: "Middle", 4: "South"}
    ex.configure(leaf_order="optimal")
    assert (ex.names, ex.colors[4]) == ({1: "Middle", 4: "South"}, "#aa0000")
    ex.configure(method="single")
    assert ex.names == {}


@pytest.mark.parametrize(
    ("trait", "value", "message"),
    [
        ("names", {1: "A", 2: "A"}, "both"),
        ("names", {1: "2"}, "both"),
        ("names", {9: "A"}, "1 to 4"),
        ("colors", {1: "red"}, "#"),
    ],
)
def test_bad_names_and_colours_are_refused(ex, trait, value, message):
    with pytest.raises(ValueError, match=message):
        setattr(ex, trait, value)


def test_clustering_one_cluster_again(ex, df):
    inside = (ex.labels == 1).to_numpy()
    ex.recluster(cluster=1)
    assert ex.labels.notna().tolist() == inside.tolist()
    assert ex.labels[inside].tolist() == cw.hierarchical(df[inside]).cut(4).labels.tolist()


def test_undo_and_redo_walk_through_every_kind_of_change(ex):
    def snapshot():
        return ex.named_labels.astype(object).fillna("").tolist(), ex.colors, ex.partition.describe_method()

    changes = [
        lambda: ex.split(2),
        lambda: setattr(ex, "names", {1: "Middle"}),
        lambda: setattr(ex, "colors", {2: "#000000"}),
        lambda: setattr(ex, "min_size", 8),
        lambda: ex.configure(method="complete"),
        lambda: ex.recluster(range(30)),
        ex.refine,
        lambda: setattr(ex, "k", 6),
    ]
    states = [snapshot()]
    for change in changes:
        change()
        ex.selection = [len(states)]
        states.append(snapshot())
    for expected in reversed(states[:-1]):
        ex.undo()
        assert snapshot() == expected
    for expected in states[1:]:
        ex.redo()
        assert snapshot() == expected


def test_a_flat_method_keeps_its_colours_matched_as_k_changes(df):
    ex = cw.explore(df, method="kmeans", k=3)
    before = ex.labels.map(ex.colors).astype(str)
    ex.k = 4
    assert ex.labels.equals(cw.kmeans(df, k=4).labels)
    assert (ex.tree, ex.height) == (None, None)
    assert ex.partition.wss == pytest.approx(cw.kmeans(df, k=4).wss)
    kept = pd.crosstab(before, ex.labels.map(ex.colors).astype(str)).idxmax(axis=1)
    assert kept.tolist() == kept.index.tolist()
    with pytest.raises(ValueError, match="no tree"):
        ex.height = 1
