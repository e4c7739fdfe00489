"""Stability, against the same trials done naively with SciPy, and on tables whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from reference import table
from scipy.cluster.hierarchy import fcluster, linkage, to_tree
from scipy.spatial.distance import pdist, squareform

import clusterwidgets as cw
from clusterwidgets.analysis.stability import resampling

PERTURBATIONS = ["bootstrap", "noise", "halves", "order", "variable"]


def blobs(rows=60):
    centres = np.array([[0, 0, 0], [20, 20, 20], [-20, 50, 60]])
    return centres[np.arange(rows) % 3] + np.random.default_rng(0).normal(size=(rows, 3))


def best_jaccard(members, groups):
    return max(len(members & group) / len(members | group) for group in groups) if members else np.nan


def groups_of(labels, rows):
    return [set(rows[labels == label]) for label in np.unique(labels)]


def branches_of(merges, rows):
    return [set(rows[node.pre_order()]) for node in to_tree(merges, rd=True)[1]]


@pytest.mark.parametrize(("n", "trials"), [(40, 12), (700, 90)])
def test_bootstrap_equals_naive_trials(n, trials):
    """The larger case runs side by side, on compiled kernels."""
    data = np.random.default_rng(3).normal(size=(n, 3))
    tree = cw.hierarchical(data, standardize=None)
    found, own = tree.stability(4, trials=trials, seed=7), branches_of(tree.linkage, np.arange(n))
    supports = []
    for trial in range(12):
        rows = np.unique(np.random.default_rng([7, trial]).integers(n, size=n))
        merges = linkage(data[rows], "ward")
        groups = groups_of(fcluster(merges, 4, "maxclust"), rows)
        expected = [
            best_jaccard(cluster & set(rows), groups)
            for cluster in groups_of(tree.cut(4).members, np.arange(n))
        ]
        np.testing.assert_allclose(found.trials.iloc[trial, :4], expected)
        if trials == 12:
            branches = branches_of(merges, rows)
            supports.append([best_jaccard(own[node] & set(rows), branches) for node in found.support.index])
    if supports:
        np.testing.assert_allclose(found.support.support, np.nanmean(supports, axis=0))
    np.testing.assert_allclose(found.clusters.dissolved, (found.trials.iloc[:, :4] <= 0.5).mean(), atol=0.02)


def test_leaving_out_each_variable_equals_clustering_the_rest():
    data = table("usarrests_na")
    weights = dict(zip(data, [1, 2, 3, 4], strict=True))
    options = {"columns": list(data), "weights": list(weights.values()), "transform": {"Assault": "log"}}
    part = cw.hierarchical(data, missing="drop", **options).cut(3)
    found = part.stability("variable")
    assert found.trials.index.tolist() == list(data)
    for name, agreement in found.trials.adjusted_rand.items():
        rest = data.assign(Assault=np.log(data.Assault)).drop(columns=name)
        # Rows that only this variable kept out still count in the means and deviations.
        scaled = ((rest := rest.dropna()) - rest.mean()) / rest.std() * pd.Series(weights).drop(name) ** 0.5
        other = cw.hierarchical(scaled.loc[data.dropna().index], standardize=None).cut(3)
        assert agreement == pytest.approx(cw.compare(part, other).adjusted_rand)
    assert found.rows.stays.isna().equals(part.labels.isna())


@pytest.mark.parametrize("perturbation", PERTURBATIONS)
@pytest.mark.parametrize(
    "fit", [lambda data: cw.hierarchical(data).cut(3), lambda data: cw.kmeans(data, k=3)]
)
def test_real_clusters_survive_everything(fit, perturbation):
    found = fit(blobs()).stability(perturbation, trials=6)
    assert found.jaccard.tolist() == [1, 1, 1]
    assert found.wavering.empty
    assert set(found.clusters.verdict) == {"very stable"}


@pytest.mark.parametrize("perturbation", PERTURBATIONS)
def test_clusters_of_random_answers_do_not(perturbation):
    answers = np.random.default_rng(0).integers(1, 6, (300, 10))
    found = cw.hierarchical(answers, standardize=None).stability(4, perturbation, trials=6)
    assert found.jaccard.max() < 0.75
    assert len(found.wavering) > 100


def test_the_row_between_two_clusters_wavers():
    values = np.r_[np.linspace(0, 1, 20), np.linspace(9, 10, 20), 4.99]
    data = pd.DataFrame({"x": values}, [*range(40), "between"])
    found = cw.hierarchical(data).stability(2, "noise", trials=40)
    (row,) = found.wavering.itertuples()
    assert (row.Index, row.trials, row.cluster + row.alternative) == ("between", 40, 3)
    assert 0.3 < row.stays < 0.7
    assert found.wavering_positions.tolist() == [40]


def test_halves_use_each_row_once_a_split():
    assert set(cw.hierarchical(blobs(61)).stability(3, "halves", trials=10).rows.trials) == {5}


def test_more_noise_does_more_harm():
    tree = cw.hierarchical(squareform(pdist(table("usarrests"))), metric="precomputed")
    slight, heavy = (
        tree.stability(3, "noise", amount=amount, trials=10).adjusted_rand for amount in (1e-6, 2)
    )
    assert slight == 1
    assert heavy < 0.7


@pytest.mark.parametrize("perturbation", PERTURBATIONS)
@pytest.mark.parametrize(
    ("data", "options"),
    [
        (blobs()[:3], {}),
        (table("flower_na"), {"metric": "gower", "types": {"V4": "nominal", "V5": "ordinal"}}),
        (blobs() > 0.2, {"metric": "jaccard"}),
        (table("usarrests"), {"metric": "chisq"}),
        (table("usarrests"), {"components": 4, "method": "diana"}),
        (np.where(np.eye(60, 3, 2), np.nan, blobs()), {"missing": "pairwise"}),
        (table("mtcars"), {"of": "columns", "metric": "pearson"}),
    ],
)
def test_every_kind_of_table(data, options, perturbation):
    part = cw.hierarchical(data, **options).cut(2)
    found = part.stability(perturbation, trials=4)
    assert found.jaccard.between(0, 1).all()
    assert found.rows.cluster.equals(part.labels)
    assert "Stability of 2 clusters" in repr(found)


def test_a_variable_that_cannot_be_spared_is_named():
    with pytest.raises(ValueError, match=r"Without '\w+', the rest cannot be clustered"):
        cw.hierarchical(table("usarrests_na"), missing="pairwise").stability(2, "variable")


def test_a_cut_made_branch_by_branch_is_matched_with_branches():
    values = np.add.outer([0, 5, 100, 140], np.linspace(0, 1, 10)).reshape(-1, 1)
    tree, members = cw.hierarchical(values), np.repeat([1, 2, 3, 3], 10)
    assert cw.compare(tree, members).adjusted_rand < 1
    nodes = {*tree.nodes_at(4)} - {*tree.nodes_at(3)} | {*tree.nodes_at(2)} - {*tree.nodes_at(3)}
    part = tree.cut(nodes=sorted(nodes))
    assert cw.compare(part, members).adjusted_rand == 1
    found = part.stability(trials=10)
    assert found.jaccard.tolist() == [1, 1, 1]
    assert "branch by branch" in found.notes[0]


def test_results_follow_the_seed_and_not_the_threads(monkeypatch):
    tree = cw.hierarchical(np.random.default_rng(0).normal(size=(320, 2)))
    together = tree.stability(5, trials=8).trials
    monkeypatch.setattr(resampling, "SIDE_BY_SIDE_ROWS", range(0))
    assert tree.stability(5, trials=8).trials.equals(together)
    assert not tree.stability(5, trials=8, seed=1).trials.equals(together)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"perturbation": "bootsrap"}, "Did you mean 'bootstrap'"),
        ({"trials": 0}, "trials must be"),
        ({"amount": 0.2}, "only to"),
        ({"perturbation": "noise", "amount": -1}, "from 0 up"),
        ({"perturbation": "variable"}, "at least 2"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(blobs()[:, :1]).stability(3, **options)
