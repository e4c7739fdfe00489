import numpy as np
import pytest

import clusterwidgets as cw
from clusterwidgets.engine.linkage import METHODS, ties

ON_NUMBERS = [method.name for method in METHODS if method.needs != "binary"]


def likert(seed, n=300):
    return np.random.default_rng(seed).integers(1, 6, (n, 10))


@pytest.mark.parametrize("seed", range(5))
def test_ties_far_below_the_cut_are_reported_and_measured(seed):
    x = likert(0)[np.random.default_rng(seed).permutation(300)]
    tree = cw.hierarchical(x, standardize=None)
    assert tree.linkage[-1, 2] > tree.linkage[-2, 2]
    assert "Ties affect the cut at k=2" in repr(tree.cut(2))
    trials = tree.tie_sensitivity(2)
    assert len(trials) == 10
    assert trials.moved.max() > 30
    assert trials.adjusted_rand.min() < 0.6


@pytest.mark.parametrize("standardize", [None, "z"])
def test_a_tie_that_leaves_no_equal_heights_is_found(standardize):
    tree = cw.hierarchical([0.1, 0.2, 0.3, 5], method="complete", standardize=standardize)
    assert tree.tied_cuts(4).tolist() == [False, False, True, False]
    assert sorted(tree.tie_sensitivity(3, trials=2).moved) == [0, 1]


@pytest.mark.parametrize("method", ON_NUMBERS)
@pytest.mark.parametrize("options", [{}, {"metric": "sqeuclidean"}, {"convention": "spss"}], ids=str)
def test_tie_free_data_raises_no_alarm(method, options):
    tree = cw.hierarchical(np.random.default_rng(1).normal(size=(120, 4)), method=method, **options)
    assert not tree.tied_cuts(120).any()
    assert tree.tie_sensitivity(5, trials=2).to_numpy().tolist() == [[0, 0, 1]] * 2


@pytest.mark.parametrize("method", ["ward", "average", "complete", "single", "centroid", "within", "diana"])
def test_duplicates_matter_only_to_cuts_that_separate_them(method):
    x = np.random.default_rng(2).normal(size=(40, 3))
    tied = cw.hierarchical(np.concatenate([x, x[:10], x[:5]]), method=method).tied_cuts(55)
    assert not tied[:40].any()
    assert tied[40:54].all()


def test_ties_inside_clear_clusters_leave_their_cut_alone():
    tree = cw.hierarchical(likert(3, 150) + 20 * (np.arange(150) % 3)[:, None] ** 2, standardize=None)
    assert not tree.tied_cuts(3).any()
    assert tree.tied_cuts(30).any()
    assert tree.notes_at(3) == []


def test_variables_that_tie_for_a_split_are_ties_too():
    tree = cw.hierarchical([[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]], method="mona")
    assert tree.tied_cuts(4).tolist() == [False, True, True, False]


def test_a_large_tree_is_judged_by_its_heights_and_can_still_be_measured(monkeypatch):
    monkeypatch.setattr(ties, "TRIED_ROWS", 100)
    tree = cw.hierarchical(likert(0), standardize=None)
    assert "Ties may affect the cut at k=2" in tree.notes_at(2)[-1]
    assert tree.tie_sensitivity(2, trials=4).moved.max() > 30

    x = np.random.default_rng(0).normal(size=(200, 3))
    smooth = cw.hierarchical(np.concatenate([x, x]))
    assert not smooth.tied_cuts(200).any()
    assert smooth.tie_sensitivity(4, trials=2).moved.max() == 0
