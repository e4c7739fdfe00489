"""The indices and their vote, against NbClust, scikit-learn and their definitions."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from reference import case_id, cases, table
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

import clusterwidgets as cw
from clusterwidgets.engine.validity.indices import evidence

NBCLUST = cases("validity", section="nbclust")
SPLIT_TESTS = ("Duda", "PseudoT2", "Beale")
SPELLINGS = {"Pseudot2": "PseudoT2", "Ptbiserial": "PtBiserial"}


def vote_on(case, **options):
    tree = cw.hierarchical(table(case["dataset"]), method=case["method"])
    return cw.best_k(tree, k_min=case["k"][0], k_max=case["k"][-1], **options)


def blobs(rows=60, k=3, columns=4, seed=0):
    random = np.random.default_rng(seed)
    return 12 * np.eye(k, columns)[np.arange(rows) % k] + random.normal(size=(rows, columns))


@pytest.mark.parametrize("case", NBCLUST, ids=case_id)
def test_nbclust_values_and_choices(case):
    found = vote_on(case, convention="r", indices="alllong")
    values, faulty = found.values, case["duda_bug_at_k"]
    assert [SPELLINGS.get(name, name) for name in case["all_index"]] == list(values)
    for name, expected in zip(values, case["all_index"].values(), strict=True):
        sound = ~values.index.isin(faulty if name in SPLIT_TESTS else [])
        # Among iris's many equal distances, the last bit decides which count as tied.
        tolerance = 1e-3 if case["dataset"] == "iris" and name in ("Gamma", "Gplus", "Tau") else 1e-9
        if name != "Gap":
            np.testing.assert_allclose(
                values[name][sound], np.array(expected)[sound], tolerance, err_msg=name
            )
    for name in ("Duda", "PseudoT2"):
        expected = case["all_critical_values"][f"CritValue_{name}"]
        np.testing.assert_allclose(found.critical_values[name], expected)
    skipped = ["Gap", "Hubert", "Dindex", *(["Beale"] if faulty else [])]
    expected = {name: k for name, k in case["alllong"]["best_nc"].items() if name not in skipped}
    assert found.choices.drop(skipped, errors="ignore").to_dict() == expected


@pytest.mark.parametrize("case", NBCLUST, ids=case_id)
def test_nbclust_vote(case):
    found, expected = vote_on(case, convention="r"), dict(case["all"]["votes"])
    if case["duda_bug_at_k"]:
        expected[str(case["all"]["best_nc"]["Beale"])] -= 1
    assert len(found.choices) == 24
    assert found.votes.tolist() == list(expected.values())
    assert found.k == case["all"]["majority_k"] == found.partition.k


@pytest.mark.parametrize("case", NBCLUST, ids=case_id)
def test_published_definitions(case):
    found = vote_on(case)
    for name, expected in case["published_definition"].items():
        tolerance = 1e-5 if (case["dataset"], name) == ("iris", "Tau") else 1e-9
        np.testing.assert_allclose(found.values[SPELLINGS.get(name, name)], expected, tolerance, err_msg=name)
    assert {name: found.table.k[name] for name in case["published_best_nc"]} == case["published_best_nc"]
    # The reference's tally keeps NbClust's own Ratkowsky.
    expected = dict(case["published_votes_all"])
    expected[str(case["all"]["best_nc"]["Ratkowsky"])] -= 1
    expected[str(found.choices["Ratkowsky"])] += 1
    assert found.votes.tolist() == list(expected.values())


def test_nbclust_on_unscaled_data_with_singletons():
    """NbClust(USArrests, distance="manhattan", max.nc=12, method="average", index="alllong")"""
    expected = table("nbclust_usarrests_unscaled_manhattan").rename(columns=SPELLINGS)
    expected = expected.drop(columns=["Gap", *SPLIT_TESTS])
    options = {"method": "average", "metric": "manhattan", "convention": "r"}
    found = cw.best_k(table("usarrests"), k_max=12, indices="alllong", **options)
    np.testing.assert_allclose(found.values[list(expected)], expected.iloc[:-1], rtol=1e-4, atol=1e-4)
    assert found.table.k.fillna(0)[list(expected)].tolist() == expected.loc["best"].tolist()


@pytest.mark.parametrize("case", cases("validity"), ids=case_id)
def test_indices_of_reference_cuts(case):
    options = {"standardize": None} if case["standardize"] == "none" else {}
    data, names = table(case["dataset"]), {"Silhouette": "silhouette_mean", "Dunn": "dunn"}
    if case["metric"] == "gower":
        kinds = ["binary", "binary", "binary", "nominal", "ordinal", "ordinal"]
        options = {"metric": "gower", "types": dict(zip(data, kinds, strict=False))}
    else:
        names |= {"TraceW": "wss", "CH": "ch", "DB": "db"}
    ks = [*map(int, case["k"])]
    found = cw.best_k(data, method=case["method"], k_min=ks[0], k_max=ks[-1], indices=list(names), **options)
    expected = [[cut[name] for name in names.values()] for cut in case["k"].values()]
    np.testing.assert_allclose(found.values, expected)


def test_the_ecuadorian_cities_vote_for_three():
    (case,) = cases("worked_vote")
    options = {"method": "ward", "standardize": "z", "k_max": 9}
    found = cw.best_k(table("ecuador"), convention="r", **options)
    assert found.k == cw.best_k(table("ecuador"), **options).k == case["majority_k"]
    # Beale's vote there rests on a wrong split.
    assert found.choices.dropna().to_dict() == {
        name: k for name, k in case["best_nc"].items() if k and name != "Beale"
    }


def test_partitions_that_are_not_nested():
    data = np.random.default_rng(1).normal(size=(70, 3)) * [1, 2, 3]
    model = cw.kmeans(data, k=2, standardize=None)
    found, apart = cw.best_k(model, k_max=6), pdist(data)
    for k, row in found.values.iterrows():
        labels = model.refit(k=k).members
        centres = pd.DataFrame(data).groupby(labels).transform("mean").to_numpy()
        within, total = (data - centres).T @ (data - centres), np.cov(data.T) * 69
        same = pdist(labels[:, None]) == 0
        signs = np.sign(apart[~same][:, None] - apart[same])
        expected = {
            "CH": metrics.calinski_harabasz_score(data, labels),
            "DB": metrics.davies_bouldin_score(data, labels),
            "Silhouette": metrics.silhouette_score(data, labels),
            "Scott": 70 * np.log(np.linalg.det(total) / np.linalg.det(within)),
            "Ratkowsky": np.sqrt(np.mean(1 - np.diag(within) / np.diag(total)) / k),
            "Hubert": np.corrcoef(apart, pdist(centres))[0, 1],
            "Dunn": apart[~same].min() / apart[same].max(),
            "Gamma": signs.mean(),
            "Gplus": (signs < 0).sum() / (len(apart) * (len(apart) - 1) / 2),
            "SDbw": naive_sd_bw(data, labels),
        }
        assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert all("not nested" in found.abstentions[name] for name in SPLIT_TESTS)


def naive_sd_bw(data, labels):
    groups = [data[labels == label] for label in np.unique(labels)]
    spreads = [np.linalg.norm(group.var(axis=0)) for group in groups]
    radius, ratios = np.sqrt(sum(spreads)) / len(groups), []
    for place, first in enumerate(groups):
        for second in groups[:place]:
            both, a, b = np.vstack([first, second]), first.mean(axis=0), second.mean(axis=0)
            middle, *ends = ((np.linalg.norm(both - at, axis=1) < radius).sum() for at in ((a + b) / 2, a, b))
            ratios.append(middle / max(ends) if max(ends) else 0)
    return np.mean(spreads) / np.linalg.norm(data.var(axis=0)) + np.mean(ratios)


def test_gap_finds_planted_clusters_and_their_absence():
    assert cw.best_k(blobs(), k_min=1, k_max=6, indices="gap", standardize=None).k == 3
    uniform = np.random.default_rng(0).random((200, 2))
    first, again, other = (
        cw.best_k(uniform, k_min=1, k_max=4, indices="gap", seed=seed) for seed in (0, 0, 1)
    )
    assert first.k == 1
    assert first.values.abs().max().item() < 0.2
    assert first.values.equals(again.values)
    assert not first.values.equals(other.values)


def test_only_indices_that_need_full_rank_abstain_for_a_summed_column():
    data = table("usarrests").assign(both=lambda rows: rows.Murder + rows.Rape)
    reasons = cw.best_k(data, k_max=8).abstentions.drop("Frey", errors="ignore")
    assert reasons.index.tolist() == ["Scott", "Marriot", "Friedman", "Rubin"]
    assert reasons.str.contains("singular").all()


def test_distances_alone_leave_the_indices_of_distances():
    data = blobs()
    full = cw.best_k(data, method="average", standardize=None, k_max=6).values
    found = cw.best_k(squareform(pdist(data)), metric="precomputed", k_max=6)
    values = found.values.dropna(axis=1, how="all")
    assert " ".join(values) == "Cindex Silhouette PtBiserial Frey McClain Gamma Gplus Tau Dunn"
    np.testing.assert_allclose(values, full[list(values)])
    assert "variables" in found.abstentions["CH"]


def test_more_variables_than_rows():
    data = blobs(12, columns=40)
    tree = cw.hierarchical(data, standardize=None)
    found = cw.best_k(tree, k_max=5)
    deviations = data - pd.DataFrame(data).groupby(tree.cut(3).members).transform("mean").to_numpy()
    assert found.values.TrCovW[3] == pytest.approx(np.trace(np.cov(deviations.T @ deviations)))
    assert "singular" in found.abstentions["Scott"]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (blobs()[:3], {}),
        (blobs()[:, :1], {}),
        (np.repeat(np.eye(3), 5, axis=0) * 2.5, {}),
        (blobs() > 0.5, {}),
        (blobs(), {"components": 2, "k_min": 1}),
        (blobs(8, columns=9), {"of": "columns", "metric": "pearson"}),
        (table("usarrests_na"), {"missing": "pairwise"}),
    ],
)
def test_awkward_tables_get_a_vote_or_a_reason(data, options):
    found = cw.best_k(data, indices="alllong", **options)
    assert found.votes.sum() + len(found.abstentions) == 28
    assert repr(found).startswith(f"k={found.partition.k} wins")


def test_a_tie_goes_to_the_smaller_k():
    found = cw.best_k(table("ecuador"), k_max=9, indices=["CH", "Scott"])
    assert found.choices.to_dict() == {"CH": 6, "Scott": 4}
    assert found.k == 4
    assert "tie" in found.notes[0]


class Trimmed(cw.Partition):
    """Ward's clusters, with the first five rows set aside as noise."""

    def refit(self, space=None, k=None):
        members = cw.hierarchical(self.space.values[5:], standardize=None).cut(k).members
        return Trimmed(self.space, np.append([0] * 5, members))


def test_noise_is_outside_the_indices():
    data, names = blobs(), ["CH", "Silhouette", "Cindex", "Duda"]
    found = cw.best_k(Trimmed(cw.hierarchical(data, standardize=None).space, np.ones(60, int)), indices=names)
    np.testing.assert_allclose(found.values, cw.best_k(data[5:], standardize=None, indices=names).values)
    assert "5 rows of noise left out." in found.notes


def test_a_method_that_ignores_k_is_refused():
    class Stubborn(cw.Partition):
        def refit(self, space=None, k=None):
            return self

    part = cw.hierarchical(blobs()).cut(3)
    with pytest.raises(ValueError, match="no k to vote on"):
        cw.best_k(Stubborn(part.space, part.members))


def test_samples_are_marked_and_close(monkeypatch):
    tree = cw.hierarchical(blobs(600))
    exact = cw.best_k(tree, k_max=4, references=2)
    expected = exact.values
    assert not exact.notes
    for work, rows in {"sums": 300, "ranks": 200, "references": 200}.items():
        monkeypatch.setitem(evidence.MOST_ROWS, work, rows)
    found = cw.best_k(tree, k_max=4, references=2)
    differing = [name for name in expected if not np.allclose(expected[name], found.values[name])]
    assert len(differing) == 11
    assert all(name in " ".join(found.notes) for name in differing)
    close = ["Silhouette", "Cindex", "Gamma", "PtBiserial"]
    np.testing.assert_allclose(found.values[close], expected[close], atol=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k_min": 0}, "k_min must be a whole number from 1 to 59"),
        ({"k_max": 60}, "k_max must be a whole number from 1 to 59"),
        ({"k_min": 5, "k_max": 3}, "Swap"),
        ({"indices": ["silhuette"]}, "Did you mean 'Silhouette'"),
        ({"indices": []}, "empty"),
        ({"metric": "manhattan"}, "clustered already"),
        ({"convention": "sas"}, "not known"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        cw.best_k(cw.hierarchical(blobs()), **options)


@pytest.mark.parametrize("summarise", [cw.best_k, cw.elbow, cw.compare, partial(cw.compare, sample=20)])
def test_a_summary_counts_the_rows_left_out(summarise):
    table = cw.datasets.usarrests()
    table.loc["Ohio", "Murder"] = np.nan
    assert "1 incomplete row left out: Ohio." in repr(summarise(table, missing="drop")).splitlines()
