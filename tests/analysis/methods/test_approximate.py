"""`approximate`, and what is offered when a tree would take too long or too much memory."""

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.analysis.results import linkages
from clusterwidgets.app.cli import main
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.engine.linkage import agglomerate, rounds
from clusterwidgets.engine.runtime import memory

ROWS = np.random.default_rng(0).normal(size=(4_200, 64))
FEW = pd.DataFrame(ROWS[:60, :6], columns=list("abcdef"))


@pytest.mark.parametrize(
    "keywords", [{}, {"metric": "cosine"}, {"metric": "pearson", "method": "average"}], ids=str
)
def test_only_the_keyword_makes_a_tree_approximate(monkeypatch, keywords):
    exact = cw.hierarchical(ROWS, **keywords)
    monkeypatch.setattr(rounds, "EXACT_CLUSTERS", 500)
    assert np.array_equal(cw.hierarchical(ROWS, **keywords).linkage, exact.linkage)
    tree = cw.hierarchical(ROWS, approximate=True, **keywords)
    assert 1e-6 < abs(tree.linkage[:, 2].sum() / exact.linkage[:, 2].sum() - 1) < 0.05
    assert np.array_equal(tree.refit(tree.space).linkage, tree.linkage)
    assert "approximate" not in repr(exact)


def test_it_is_marked_wherever_it_shows(tmp_path):
    ex = cw.explore(FEW, k=3, approximate=True)
    ex.tree.save(tmp_path / "tree.cw")
    ex.report(tmp_path / "report.html")
    loaded = cw.load(tmp_path / "tree.cw")
    for text in (repr(ex.tree), repr(loaded), repr(loaded.cut(2)), (tmp_path / "report.html").read_text()):
        assert "Ward linkage (approximate)" in text
    assert "approximate=True" in ex.code()


def test_the_command_line_has_its_flag(tmp_path, capsys):
    FEW.to_csv(tmp_path / "rows.csv", index=False)
    main(["run", str(tmp_path / "rows.csv"), "--approximate", "--k", "2", "--out", str(tmp_path / "out.csv")])
    assert "Ward linkage (approximate)" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("keywords", "others"),
    [
        ({"metric": "cosine", "method": "ward"}, ["ward.D", "average"]),
        ({"method": "complete"}, ["ward"]),
        ({"method": "average"}, ["ward"]),
        ({"metric": "manhattan"}, []),
        ({"method": "ward", "convention": "r"}, []),
    ],
)
def test_a_linkage_without_centres_is_refused_with_remedies_that_work(keywords, others):
    with pytest.raises(Refusal, match="approximate needs clusters that have centres") as refused:
        cw.hierarchical(FEW, approximate=True, **keywords)
    assert [remedy.change.get("method") for remedy in refused.value.remedies] == [*others, None]
    for remedy in refused.value.remedies:
        assert cw.hierarchical(FEW, **{"approximate": True, **keywords, **remedy.change}).n == 60


def test_in_the_explorer_it_waits_for_a_linkage_that_can_use_it():
    ex = cw.explore(FEW, k=3, approximate=True)
    for method, is_marked in (("complete", False), ("ward", True)):
        ex.configure(method=method)
        ex.wait()
        assert ("approximate" in repr(ex.tree)) == is_marked


def test_minutes_of_work_wait_for_a_choice(monkeypatch):
    monkeypatch.setattr(agglomerate, "PRODUCTS_PER_MINUTE", 100 * 100 * 64 / 7)
    with pytest.raises(
        Refusal, match=r"100 rows × 64 variables may take 7 minutes.*approximate=True"
    ) as refused:
        cw.hierarchical(ROWS[:100], metric="cosine")
    trees = [cw.hierarchical(ROWS[:100], metric="cosine", **each.change) for each in refused.value.remedies]
    assert ["approximate" in repr(tree) for tree in trees] == [True, False]
    # Neither copies nor short rows take long.
    assert cw.hierarchical(np.tile(ROWS[:20], (5, 1))).n == 100
    assert cw.hierarchical(ROWS[:3_000, :10]).n == 3_000


def test_cosine_fits_where_its_matrix_does_not(monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 60e6)
    monkeypatch.setattr(linkages, "MATRIX_ROWS", 1_000)
    with pytest.raises(Refusal, match=r"of memory.*ward\.D") as refused:
        cw.hierarchical(ROWS, metric="cosine", method="ward")
    for remedy in refused.value.remedies:
        tree = cw.hierarchical(ROWS, metric="cosine", **remedy.change)
        offered = {method.name for method in linkages.offered_methods(tree.space)}
        assert offered & {"ward", "complete", tree.method.name} == {tree.method.name}
    assert tree.tie_sensitivity(3, trials=1)["moved"].tolist() == [0]
