"""Many equal rows are measured once, and give what measuring every one of them does."""

import naive
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_samples

import clusterwidgets as cw
from clusterwidgets.engine.linkage import agglomerate, conventions
from clusterwidgets.engine.measures import repeats
from clusterwidgets.engine.runtime import memory
from clusterwidgets.engine.validity import squares

CLASSICAL = ["ward", "ward.D", "average", "complete", "single", "weighted", "centroid", "median"]
OTHERS = ["within", "flexible", "genie", "diana", "divisive_complete", "divisive_centroid", "divisive_median"]


def as_if_large(monkeypatch):
    for module, name in (
        (repeats, "FEW_ROWS"),
        (squares, "FEW_ROWS"),
        (agglomerate, "SMALL"),
        (conventions, "GROWN_FROM"),
    ):
        monkeypatch.setattr(module, name, 0)


def repeated(metric, n=160, patterns=25):
    random = np.random.default_rng(0)
    if metric in ("jaccard", "russell_rao", "dispersion", "anderberg"):
        distinct = (random.random((patterns, 7)) < 0.5).astype(int)
    else:
        distinct = random.normal(size=(patterns, 4))
    return pd.DataFrame(distinct[random.geometric(0.12, n) % patterns]).add_prefix("v")


@pytest.mark.parametrize("metric", ["jaccard", "russell_rao", "dispersion", "anderberg", "canberra", "gower"])
@pytest.mark.parametrize("method", CLASSICAL)
def test_every_merge_is_of_a_closest_pair(monkeypatch, method, metric):
    as_if_large(monkeypatch)
    tree = cw.hierarchical(repeated(metric), metric=metric, method=method)
    assert repeats.many_repeats(tree.space.distances)
    naive.assert_merges_closest_pairs(tree.linkage, tree.space.distances.square(), method, rounding=1e-14)


@pytest.mark.parametrize("method", OTHERS)
def test_other_methods_give_the_same_tree(monkeypatch, method):
    frame = repeated("numbers")
    metric = "euclidean" if method in ("divisive_centroid", "divisive_median") else "chebyshev"
    whole = cw.hierarchical(frame, metric=metric, method=method)
    as_if_large(monkeypatch)
    tree = cw.hierarchical(frame, metric=metric, method=method)
    assert_allclose(tree.linkage[:, 2], whole.linkage[:, 2], rtol=1e-12)
    assert tree.memberships(2, 15).equals(whole.memberships(2, 15))


@pytest.mark.parametrize("method", [*CLASSICAL, *OTHERS[:5]])
def test_all_rows_may_be_equal(monkeypatch, method):
    as_if_large(monkeypatch)
    tree = cw.hierarchical(np.tile([1.0, 2, 3], (40, 1)), metric="canberra", method=method)
    assert (tree.linkage[-1, 3], tree.linkage[:, 2].max()) == (40, 0)


@pytest.mark.parametrize("metric", ["jaccard", "russell_rao"])
def test_statistics_count_every_copy(monkeypatch, metric):
    as_if_large(monkeypatch)
    tree = cw.hierarchical(repeated(metric), metric=metric, method="average")
    matrix, sweep = tree.space.distances.square(), tree.sweep(40)
    expected = cophenet(tree.linkage, squareform(matrix))[0]
    assert_allclose(tree.cophenetic_correlation, expected, rtol=1e-12)
    for k in (2, 7, 40, 100):
        part = tree.cut(k)
        widths = silhouette_samples(matrix, part.members, metric="precomputed")
        same = part.members[:, None] == part.members
        wss = ((matrix**2 * same).sum(axis=1) / same.sum(axis=1)).sum() / 2
        assert_allclose(part.silhouettes, widths, atol=1e-12)
        assert_allclose(part.wss, wss, atol=1e-12)
        if k in sweep.index:
            assert_allclose(sweep.loc[k, ["silhouette", "wss"]], [widths.mean(), wss], atol=1e-12)


def test_density_counts_every_copy(monkeypatch):
    frame, options = repeated("numbers"), {"metric": "chebyshev", "min_samples": 9}
    whole = cw.density(frame, **options)
    as_if_large(monkeypatch)
    assert cw.density(frame, **options).labels.equals(whole.labels)


def test_fifty_thousand_answers_in_64_patterns_need_no_memory_to_speak_of(monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 1e8)
    frame = pd.DataFrame(np.random.default_rng(1).choice(["yes", "no"], (50_000, 6)), columns=[*"abcdef"])
    for options in ({}, {"method": "average", "metric": "jaccard"}, {"method": "diana"}):
        part = cw.hierarchical(frame, **options).cut(64)
        assert sorted(part.sizes) == sorted(frame.value_counts())
        assert (part.silhouette, part.wss) == (1, 0)
    assert cw.hierarchical(frame).tie_sensitivity(64, trials=2)["moved"].tolist() == [0, 0]
