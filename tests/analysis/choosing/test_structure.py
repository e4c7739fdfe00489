"""The verdict on structure, the opening k and method="auto", on tables whose truth is known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from widgets.wire import ask, choose, header

import clusterwidgets as cw
from benchmarks.planted import SINGLE_PEAKED, answers, round_groups, single_peaked
from clusterwidgets.engine.validity.gaps import gap_between

CASES = Path(__file__).parent / "cases"
MOONS, HALVES = datasets.make_moons(400, noise=0.05, random_state=0)


def verdict(table, **options):
    return cw.best_k(table, indices="CH", k_max=3, **options).structure


def test_a_gap_s_ratio_is_what_theory_gives():
    random = np.random.default_rng(0)
    even, bell = random.random((40_000, 1)), random.normal(size=(40_000, 1))
    for cut in (0.1, 0.5):
        assert gap_between(even[even[:, 0] < cut], even[even[:, 0] >= cut]).ratio == pytest.approx(
            3**0.5, 0.02
        )
    halves = (2 / np.pi) ** 0.5 / (1 - 2 / np.pi) ** 0.5
    assert gap_between(bell[bell[:, 0] < 0], bell[bell[:, 0] >= 0]).ratio == pytest.approx(halves, 0.02)
    assert gap_between(bell, bell + 7).ratio == pytest.approx(3.5, 0.02)
    wide = random.normal(size=(40, 5000))
    assert gap_between(wide[:20], wide[20:]).ratio < 1


@pytest.mark.parametrize("kind", SINGLE_PEAKED)
def test_one_peak_is_no_structure(kind):
    random = np.random.default_rng(1)
    found = [
        verdict(single_peaked(kind, n, width, random)) for n in (50, 200, 800) for width in (2, 4, 12, 50)
    ]
    assert found.count("none") >= 11


@pytest.mark.parametrize("levels", [2, 4])
def test_answers_have_structure_only_in_groups(levels):
    random = np.random.default_rng(2)
    assert {verdict(answers(1, 300, width, levels, random)[0]) for width in (2, 5, 20)} == {"none"}
    assert "none" not in {verdict(answers(k, 300, 20, levels, random)[0]) for k in (2, 3, 4)}


def test_copies_of_rows_and_estimated_cells_are_no_clumps():
    random = np.random.default_rng(3)
    assert verdict(np.repeat(random.normal(size=(80, 3)), 12, axis=0)) == "none"
    ratings = single_peaked("ratings", 600, 3, random)
    assert verdict(np.where(random.random(ratings.shape) < 0.08, np.nan, ratings)) == "none"


def test_the_verdict_grades_and_explains():
    assert [verdict(table) for table in (cw.datasets.iris(), datasets.load_wine().data)] == ["clear", "weak"]
    noise = np.random.default_rng(2).random((200, 2))
    assert "No evidence of clusters" in repr(cw.best_k(noise))
    assert cw.best_k(noise[:40]).evidence.startswith("Too few rows to judge")


@pytest.mark.parametrize("method", ["single", "genie", "kmeans", "twostep", "mixture", "hdbscan"])
def test_every_method_has_the_one_verdict(method):
    for table in (np.random.default_rng(2).random((200, 2)), MOONS):
        expected = cw.best_k(table)
        found = ask(cw.explore(table, method=method), "structure")["result"]
        assert f"{found['title']}: {found['evidence']}" == expected.evidence


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "kendall", "mahalanobis", "gower", "precomputed"])
def test_any_measure_has_a_verdict_and_an_opening(metric):
    values, _ = datasets.make_blobs(150, 12, centers=3, cluster_std=0.5, random_state=0)
    table = squareform(pdist(values)) if metric == "precomputed" else values
    assert verdict(table, metric=metric) != "none"
    assert metric == "mahalanobis" or cw.explore(table, metric=metric).k == 3


@pytest.mark.parametrize("table", [[[0.0], [1.0]], [[0.0], [1.0], [5.0]], [[0.0, 1.0], [1.0, 0.0]] * 30])
def test_tiny_and_tied_tables(table):
    ex = cw.explore(np.array(table), method="auto", metric="euclidean")
    assert ex.k == 2
    assert ask(ex, "structure")["result"]["verdict"] == ("clear" if len(table) > 3 else "none")


def test_far_groups_at_uneven_spacing_open_on_their_number():
    random = np.random.default_rng(4)
    ks = range(2, 31, 2)
    tables = [round_groups(k, random.choice([2, 5, 30]), random, sizes=(10, 60), uneven=20)[0] for k in ks]
    assert sum(cw.explore(table).k == k for table, k in zip(tables, ks, strict=True)) >= 14


@pytest.mark.parametrize(("name", "k"), [("no_structure", 2), ("fifteen_blobs", 15), ("tiny_clusters", 3)])
def test_cases(name, k):
    table = cw.read_table(CASES / f"{name}.csv")
    assert cw.explore(table).k == k
    assert (verdict(table) == "none") == (name == "no_structure")


def test_weak_structure_opens_on_few_clusters_and_shaves_no_outliers():
    random = np.random.default_rng(5)
    spending = random.lognormal(0, 1, (2000, 12)) * random.lognormal(0, 0.5, (2000, 1))
    assert cw.explore(spending).k <= 4
    ex = cw.explore(np.vstack([random.normal(size=(200, 3)), [[30, 0, 0], [31, 1, 0]]]), standardize=None)
    assert np.sort(ex.partition.sizes)[-2] > 20


def test_auto_finds_shapes_says_why_and_gives_an_ordinary_result(tmp_path):
    df = pd.DataFrame(MOONS, columns=["a", "b"])
    ex = cw.explore(df, method="auto")
    assert adjusted_rand_score(HALVES, ex.labels) == 1
    assert "Genie suits this table" in repr(ex)
    assert "genie" in ex.code()
    assert "auto" not in ex.code()
    exec(ex.code(), names := {"df": df})
    assert names["part"].labels.equals(ex.labels)
    assert cw.load(ex.save(tmp_path / "moons.cw")).labels.equals(ex.labels)
    assert cw.hierarchical(zscore(MOONS), method="auto").options["method"] == "genie"


def test_auto_keeps_ward_for_round_groups_and_a_given_k():
    table, labels = round_groups(5, 3, np.random.default_rng(6))
    ex = cw.explore(table, method="auto")
    assert (ex.tree.method.name, adjusted_rand_score(labels, ex.labels)) == ("ward", 1)
    assert cw.explore(MOONS, method="auto", k=4).k == 4


def test_how_many_offers_the_better_method_and_the_menu_lets_go_of_k():
    ex = cw.explore(MOONS, k=5)

    def better():
        return ask(ex, "vote", largest=None, extra=False, nbclust=False)["result"]["better"]

    assert better()["label"] == "Genie"
    choose(ex, method="auto")
    assert (header(ex)["method"], ex.k, better()) == ("genie", 2, None)
    assert "Genie suits" in header(ex)["chosen"][0]["text"]
    choose(ex, method=None)
    assert header(ex)["method"] == "ward"
