import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference import by_first_appearance, case_id, cases, table

import clusterwidgets as cw


def tree_of(case, method):
    return cw.hierarchical(table(case["dataset"]), method=method, standardize=case["standardize"])


@pytest.mark.parametrize("case", cases("linkage", lambda case: case.get("scipy_method")), ids=case_id)
def test_trees_match_hclust(case):
    tree = tree_of(case, case["scipy_method"])
    assert_allclose(tree.linkage[:, 2], case["heights"], rtol=1e-10)
    assert tree.cophenetic_correlation == pytest.approx(case["cophenetic_r"], rel=1e-10)
    assert (tree.leaf_order + 1).tolist() == case["leaf_order"]
    assert any("inversion" in note for note in tree.notes) == case["has_inversions"]
    for k, labels in case["labels"].items():
        assert by_first_appearance(tree.cut(int(k)).labels) == labels


@pytest.mark.parametrize("case", cases("validity", lambda case: case["metric"] == "euclidean"), ids=case_id)
def test_silhouettes_and_wss_match_r(case):
    tree = tree_of(case, case["method"])
    sweep = tree.sweep(max_k=10)
    for k, expected in case["k"].items():
        part = tree.cut(k=int(k))
        assert by_first_appearance(part.labels) == expected["labels"]
        assert_allclose(part.silhouettes, expected["silhouette_rows"], atol=1e-10)
        assert_allclose([part.silhouette, sweep.silhouette[int(k)]], expected["silhouette_mean"])
        assert_allclose([part.wss, sweep.wss[int(k)], part.wss_by_cluster.sum()], expected["wss"])
        assert_allclose([part.total_ss, part.wss + part.between_ss, sweep.wss[1]], case["total_ss"])


@pytest.mark.parametrize("case", cases("pca"), ids=case_id)
@pytest.mark.parametrize(("standardize", "key"), [("z", "prcomp_z"), (None, "prcomp_raw")])
def test_pca_matches_prcomp(case, standardize, key):
    found, expected = cw.pca(table(case["dataset"]), standardize=standardize), case[key]
    signs = np.sign((found.loadings.to_numpy() * expected["loadings"]).sum(axis=0))
    assert_allclose(found.eigenvalues, expected["eigenvalues"])
    assert_allclose(found.explained, expected["proportion"])
    assert_allclose(found.loadings * signs, expected["loadings"], atol=1e-9)
    assert_allclose(found.scores * signs, expected["scores"], atol=1e-9)
    if standardize:
        assert_allclose((found.correlations * signs).iloc[:, :2], case["biplot"]["variable_correlations"])
