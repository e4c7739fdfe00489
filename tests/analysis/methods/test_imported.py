import numpy as np
import pytest
from changing import rebuild, settings
from numpy.testing import assert_allclose
from reference import by_first_appearance
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering, FeatureAgglomeration

import clusterwidgets as cw

ARRESTS = cw.datasets.usarrests()


def test_a_scipy_matrix_with_its_table_is_the_tree_we_would_build():
    tree = cw.from_linkage(linkage(ARRESTS, "average"), ARRESTS)
    ours = cw.hierarchical(ARRESTS, method="average", standardize=None)
    assert tree.cut(4).labels.equals(ours.cut(4).labels)
    assert_allclose(tree.sweep(), ours.sweep())


def test_a_fitted_model_brings_its_clusters_and_its_metric():
    model = AgglomerativeClustering(4, linkage="complete", metric="l1", compute_distances=True).fit(ARRESTS)
    tree = cw.from_linkage(model, ARRESTS)
    assert by_first_appearance(tree.cut(4).labels) == by_first_appearance(model.labels_)
    assert_allclose(tree.linkage, linkage(ARRESTS, "complete", "cityblock"))
    assert tree.space.measure.name == "manhattan"


def test_a_model_of_features_has_the_columns_as_leaves():
    tree = cw.from_linkage(FeatureAgglomeration(compute_distances=True).fit(ARRESTS), ARRESTS)
    assert tree.cut(2).labels.to_dict() == {"Murder": 1, "Assault": 2, "UrbanPop": 1, "Rape": 1}


def test_without_a_table_the_heights_stand_in_and_the_tree_says_so():
    tree = cw.from_linkage(linkage(ARRESTS, "ward"), names=ARRESTS.index)
    assert tree.cut(3).labels.equals(cw.hierarchical(ARRESTS, standardize=None).cut(3).labels)
    assert tree.cophenetic_correlation == pytest.approx(1)
    assert "without its table" in repr(rebuild(tree, {"leaf_order": "optimal"}))


def test_an_imported_tree_stays_until_a_method_is_chosen():
    tree = cw.from_linkage(linkage(ARRESTS, "single"), ARRESTS)
    menu = settings(tree)["method"]
    assert menu.value in menu.choices
    assert_allclose(rebuild(tree, {"standardize": "z"}).linkage, tree.linkage)
    assert_allclose(rebuild(tree, {"method": "ward"}).linkage, linkage(ARRESTS, "ward"))


@pytest.mark.parametrize(
    ("source", "data", "message"),
    [
        (AgglomerativeClustering().fit(ARRESTS), ARRESTS, "compute_distances=True"),
        (AgglomerativeClustering(), ARRESTS, "after calling fit"),
        (linkage(ARRESTS), ARRESTS[:40], "50 leaves, and data has 40"),
        (np.ones((5, 3)), None, r"its shape is \(5, 3\)"),
        ("ward", None, "neither"),
        ([[0, 3, 1, 2], [1, 2, 2, 3]], None, "Row 0 .* does not exist yet"),
        ([[0, 1, 1, 2], [1, 3, 2, 3]], None, "joined twice"),
        ([[0, 1, 1, 2], [2, 3, np.nan, 3]], None, "Row 1 .* height"),
        ([[0, 1, 1, 2], [2, 3, 2, 2]], None, "Row 1 .* size"),
    ],
)
def test_what_is_not_a_tree_of_this_table_is_refused(source, data, message):
    with pytest.raises(ValueError, match=message):
        cw.from_linkage(source, data)


@pytest.mark.parametrize("method", ["ward", "centroid"])
def test_a_tree_alone_has_its_merge_heights_as_distances(method):
    merges = linkage(np.random.default_rng(0).normal(size=(70, 3)), method)
    expected = squareform(cophenet(merges))
    distances, some = cw.from_linkage(merges).space.distances, np.array([60, 3, 3, 17])
    assert np.array_equal(distances.square(), expected)
    assert np.array_equal(distances.take(some).square(), expected[np.ix_(some, some)])


def test_a_tree_alone_needs_no_matrix(monkeypatch, tmp_path):
    monkeypatch.setattr("clusterwidgets.engine.runtime.memory.available_bytes", lambda: 50e6)
    merges = cw.hierarchical(np.random.default_rng(1).normal(size=(20_000, 2))).linkage
    cw.from_linkage(merges).save(tmp_path / "tree.cw")
    assert np.array_equal(cw.load(tmp_path / "tree.cw").linkage, merges)
    assert (tmp_path / "tree.cw").stat().st_size < 2e6
