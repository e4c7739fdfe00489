import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import cophenet, leaves_list
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import silhouette_samples

import clusterwidgets as cw

METHODS = ["ward", "single", "complete", "average", "weighted", "centroid", "median"]


def labels_by_splitting(linkage):
    """The numbering rule, followed literally: yields the labels for k = 1, 2, ..., n."""
    n = len(linkage) + 1
    members = [[row] for row in range(n)]
    for a, b, *_ in linkage:
        members.append(members[int(a)] + members[int(b)])
    labels = np.ones(n, int)
    yield labels.copy()
    for k, (a, b, *_) in enumerate(linkage[::-1], start=2):
        smaller = min(members[int(a)], members[int(b)], key=lambda rows: (len(rows), -min(rows)))
        labels[smaller] = k
        yield labels.copy()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("tied", [False, True])
def test_every_cut_agrees_with_the_oracles(method, metric, tied):
    rng = np.random.default_rng(len(method))
    x = rng.integers(1, 4, (30, 3)).astype(float) if tied else rng.normal(size=(30, 3))
    tree = cw.hierarchical(x, method=method, metric=metric, standardize=None)
    sweep, distances = tree.sweep(), pdist(x, metric)
    assert tree.leaf_order.tolist() == leaves_list(tree.linkage).tolist()
    assert tree.cophenetic_correlation == pytest.approx(np.corrcoef(distances, cophenet(tree.linkage))[0, 1])
    for k, labels in enumerate(labels_by_splitting(tree.linkage), start=1):
        part = tree.cut(k=k)
        assert part.labels.tolist() == labels.tolist()
        wss = sum(((x[labels == c] - x[labels == c].mean(axis=0)) ** 2).sum() for c in range(1, k + 1))
        assert_allclose([part.wss, sweep.wss[k]], wss, atol=1e-10)
        widths = np.nan
        if 1 < k < len(x):
            widths = silhouette_samples(squareform(distances), labels, metric="precomputed")
        assert_allclose(part.silhouettes, widths, atol=1e-12)
        assert_allclose([part.silhouette, sweep.silhouette[k]], np.mean(widths), atol=1e-12)


@pytest.mark.parametrize("method", ["ward", "single"])
def test_statistics_over_many_blocks(method):
    x = np.random.default_rng(1).normal(size=(2300, 3))
    tree = cw.hierarchical(x, method=method, standardize=None)
    sweep = tree.sweep()
    assert len(sweep) == 2300
    for k in (2, 40, 2000):
        part = tree.cut(k=k)
        widths = silhouette_samples(x, part.labels)
        assert_allclose(part.silhouettes, widths, atol=1e-8)
        assert_allclose([sweep.silhouette[k], sweep.wss[k]], [widths.mean(), part.wss], rtol=1e-7)
    assert tree.cophenetic_correlation == pytest.approx(np.corrcoef(pdist(x), cophenet(tree.linkage))[0, 1])


@pytest.mark.parametrize("method", METHODS)
def test_precomputed_distances_give_what_the_points_give(method):
    x = np.random.default_rng(2).normal(size=(40, 3))
    points = cw.hierarchical(x, method=method, standardize=None)
    matrix = cw.hierarchical(squareform(pdist(x)), method=method, metric="precomputed")
    pd.testing.assert_frame_equal(points.sweep(), matrix.sweep())
    assert_allclose(matrix.cut(4).wss_by_cluster, points.cut(4).wss_by_cluster, atol=1e-12)
    assert matrix.cut(4).total_ss == pytest.approx(points.cut(4).total_ss)


def test_a_cut_by_height_keeps_merges_at_or_below_it():
    tree = cw.hierarchical([0, 1, 3, 7.0], method="single", standardize=None)
    assert [tree.cut(height=h).k for h in (0, 0.99, 1, 2, 3.9, 4, np.inf)] == [4, 4, 3, 2, 2, 1, 1]
    assert [tree.cut(k).height for k in (1, 2, 3, 4)] == [4, 3, 1.5, 0.5]


def test_an_inversion_still_gives_exactly_k_and_is_flagged():
    tree = cw.hierarchical([[0, 0], [2, 0], [1, 1.8], [10, 0]], method="centroid", standardize=None)
    assert tree.cut(k=3).labels.tolist() == [1, 1, 3, 2]
    assert tree.cut(height=1.9).k == 4
    assert "1 inversion" in repr(tree)


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_tied_merges_still_give_exactly_k_with_a_note(k):
    part = cw.hierarchical(np.arange(6), method="single").cut(k=k)
    assert part.labels.nunique() == k
    assert "equal height" in repr(part)


@pytest.mark.parametrize("k", [0, -1, 2.5, 51, "3", True, np.nan])
def test_an_invalid_k_gives_the_valid_range(k):
    with pytest.raises(ValueError, match="from 1 to 50"):
        cw.hierarchical(cw.datasets.usarrests()).cut(k=k)


@pytest.mark.parametrize("cut", [{}, {"k": 2, "height": 1}, {"height": -1}, {"height": np.nan}])
def test_an_invalid_cut_is_refused(cut):
    with pytest.raises(ValueError, match="height"):
        cw.hierarchical(cw.datasets.usarrests()).cut(**cut)


def test_a_deep_chain_needs_no_recursion():
    tree = cw.hierarchical(np.arange(3000.0) ** 2, method="single")
    assert tree.cut(k=3).sizes.tolist() == [2998, 1, 1]
    assert sorted(tree.leaf_order) == list(range(3000))


def test_centres_are_in_original_units_and_new_rows_go_to_the_nearest():
    arrests = cw.datasets.usarrests()
    known, new = arrests.iloc[:40], arrests.iloc[40:].astype(float)
    part = cw.hierarchical(known).cut(k=4)
    assert_allclose(part.centers, known.groupby(part.labels, observed=True).mean())
    nearest = cdist(new / known.std(), part.centers / known.std()).argmin(axis=1) + 1
    assert part.predict(new[new.columns[::-1]]).tolist() == nearest.tolist()
    assert part.predict(new.to_numpy()).tolist() == nearest.tolist()
    new.iloc[0, :3] = np.nan
    assert part.predict(new).isna().tolist() == [True] + [False] * 9
    with pytest.raises(ValueError, match="'Rape'"):
        part.predict(new.drop(columns="Rape"))


def test_new_rows_join_precomputed_clusters_by_mean_distance():
    x = np.array([[0.0], [1], [2], [10], [11]])
    part = cw.hierarchical(cdist(x, x), metric="precomputed").cut(k=2)
    assert part.predict(cdist([[9], [3]], x)).tolist() == [2, 1]
