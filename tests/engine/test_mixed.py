"""The paths of large mixed tables, on small ones, against Gower's definition and the naive linkage."""

import naive
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import clusterwidgets as cw
from clusterwidgets.engine.linkage import agglomerate, mixed
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.measures import cells
from clusterwidgets.engine.measures.cells import MixedDistances
from clusterwidgets.engine.measures.kernels import allowing_gaps
from clusterwidgets.engine.measures.metric import Parameters
from clusterwidgets.engine.measures.mixed import gower
from clusterwidgets.engine.measures.source import AsSquares
from clusterwidgets.engine.measures.sums import group_sums
from clusterwidgets.engine.runtime import memory, threads
from clusterwidgets.engine.validity import squares

COLUMNS = {
    "n": lambda random, n: random.normal(size=n) + 1e3,
    "r": lambda random, n: random.integers(1, 6, n),
    # Ties that are broken far below what float32 can see, and an outlier that squeezes all else together.
    "t": lambda random, n: random.integers(3, size=n) + 1e-9 * random.normal(size=n),
    "o": lambda random, n: np.append(random.normal(size=n - 1), 1e7),
    "c": lambda random, n: random.integers(random.integers(2, 9), size=n),
    "w": lambda random, n: random.integers(32, size=n),
    "m": lambda random, n: random.integers(90, size=n),
    "i": lambda random, n: random.permutation(n),
    "a": lambda random, n: random.random(n) < 0.3,
}
SHAPES = ["nnccc", "ccc", "c" * 14, "rrcc", "ttc", "cto", "nwmc", "mm", "i", "n", "caaan", "nrtcwmaac"]


def daisy(rows, kinds, weights):
    """Straight from the definition."""
    apart, counted = np.zeros((2, len(rows), len(rows)))
    for column, kind, weight in zip(rows.T, kinds, weights, strict=True):
        gaps = np.abs(column[:, None] - column)
        counts = ~np.isnan(gaps) & ((column[:, None] + column > 0) | (kind != "a"))
        terms = gaps / (np.nanmax(gaps) or 1) if kind in "nrto" else gaps > 0
        apart, counted = apart + weight * np.where(counts, terms, 0), counted + weight * counts
    return apart / counted


def table(kinds, n, gaps, seed=0):
    """The compiled source, and the matrix that it should equal."""
    random = np.random.default_rng(seed)
    rows = np.column_stack([COLUMNS[kind](random, n) for kind in kinds]).astype(float)
    rows[:, 1:][random.random((n, len(kinds) - 1)) < gaps] = np.nan
    rows[random.integers(n, size=n // 8)] = rows[random.integers(n, size=n // 8)]
    weights = random.choice([0.5, 1, 3], len(kinds)) if seed % 2 else np.ones(len(kinds))
    nominal, flags = (np.flatnonzero([kind in some for kind in kinds]) for some in ("cwmi", "a"))
    metric = gower(rows, Parameters(weights=weights, nominal=nominal, asymmetric=flags))
    return MixedDistances(rows, allowing_gaps(metric)), daisy(rows, kinds, weights)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("kinds", SHAPES)
def test_distances_and_their_sums_are_gowers(kinds, gaps):
    source, expected = table(kinds, 150, gaps, seed=1)
    found = source.block(slice(None), slice(None))
    assert_allclose(found, expected, atol=1e-14)
    assert np.array_equal(found, found.T)
    rows, starts = np.array([140, 3, 77]), np.array([0, 1, 70])
    assert np.array_equal(source.take(rows).block(slice(1, 3), rows * 0), found[np.ix_(rows[1:], [140] * 3)])
    assert_allclose(group_sums(source, rows, starts), np.add.reduceat(expected[rows], starts, 1), atol=1e-12)


@pytest.mark.parametrize("gaps", [0, 0.05, 0.5])
@pytest.mark.parametrize("kinds", SHAPES)
def test_ward_merges_closest_pairs(monkeypatch, kinds, gaps):
    for seed, (n, side, listed) in enumerate(
        [(330, 0.1, 3), (260, 2, 23), (200, 1, 7), (9, 0, 3), (70, 22, 23)]
    ):
        monkeypatch.setattr(mixed, "MATRIX_SIDE", side)
        monkeypatch.setattr(mixed, "SHORTLISTED", listed)
        source, expected = table(kinds, n, gaps, seed)
        tree = agglomerate.by_cells(AsSquares(source), Rule("ward")) ** [1, 1, 2, 1]
        naive.assert_merges_closest_pairs(tree, expected, "ward.D", rounding=1e-13)


def test_rows_that_all_tie_or_share_their_nearest_take_few_passes(monkeypatch):
    passes, shortlist = [], mixed._shortlist
    monkeypatch.setattr(mixed, "_shortlist", lambda *given: passes.append(1) or shortlist(*given))
    monkeypatch.setattr(mixed, "MATRIX_SIDE", 2)
    tied = table("ii", 1500, 0)[0]
    star = np.diag(np.random.default_rng(0).uniform(1, 2, 600))
    weighted = gower(star, Parameters(weights=star.diagonal()))
    for source in (tied, MixedDistances(star, weighted)):
        passes.clear()
        tree = agglomerate.by_cells(AsSquares(source), Rule("ward"))
        assert len(passes) < 30
    assert_allclose(tree, naive.linkage(source.square(), "ward", squared=True), rtol=1e-10)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    source, trees = AsSquares(table("rrccc", 4_500, 0.03)[0]), []
    for count in (1, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        trees.append(agglomerate.agglomerate(source, "ward"))
    assert np.array_equal(*trees)


def survey(n):
    random = np.random.default_rng(3)
    frame = pd.DataFrame({name: random.choice([*"pqrs"], n) for name in ("region", "job", "car", "pet")})
    frame["income"], frame["age"] = random.lognormal(size=n), random.normal(40, 9, n)
    return frame.mask((random.random(frame.shape) < 0.04) & (frame.columns != "job"))


@pytest.mark.parametrize("metric", ["gower", "gower_root", "hamming", "simple_matching"])
def test_a_large_table_gives_what_a_small_one_does(monkeypatch, metric):
    frame = survey(700)
    if metric == "simple_matching":
        frame = pd.DataFrame(np.random.default_rng(4).random((700, 40)) < 0.3)
    small = cw.hierarchical(frame, metric=metric)
    for module, name in ((cells, "FEW_ROWS"), (squares, "FEW_ROWS"), (agglomerate, "SMALL")):
        monkeypatch.setattr(module, name, 0)
    large = cw.hierarchical(frame, metric=metric)
    assert isinstance(large.space.distances, MixedDistances)
    matrix = small.space.distances.square()
    naive.assert_merges_closest_pairs(large.linkage, matrix, large.method.name, rounding=1e-13)
    wss = large.sweep(9)["wss"]
    for k in (1, 2, 9, 40, 690):
        part = large.cut(k)
        same = part.members[:, None] == part.members
        expected = ((matrix**2 * same).sum(axis=1) / same.sum(axis=1)).sum() / 2
        assert_allclose([part.wss, wss.get(k, expected)], expected, atol=1e-12)


def test_a_long_table_with_gaps_needs_no_matrix(monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 2e8)
    frame = survey(12_000)
    assert cw.hierarchical(frame).n == 12_000
    with pytest.raises(ValueError, match="nor does unsquared Ward on Gower"):
        cw.hierarchical(frame, method="average")
    monkeypatch.setattr(memory, "available_bytes", lambda: 2e7)
    with pytest.raises(ValueError, match=r"distinct rows needs about \d+ MB"):
        cw.hierarchical(frame)


@pytest.mark.parametrize("copies", [True, False])
def test_rows_with_nothing_to_compare_are_named(monkeypatch, copies):
    monkeypatch.setattr(cells, "FEW_ROWS", 0)
    monkeypatch.setattr(agglomerate, "SMALL", 0)
    frame = pd.DataFrame(np.random.default_rng(5).random((600, 30)) < 0.5, dtype=float).add_prefix("sign")
    frame.iloc[[7, 90]] = 0
    frame.iloc[90, 0] = 0 if copies else np.nan
    with pytest.raises(ValueError, match=r"undefined between (7 and 90|90 and 7)"):
        cw.hierarchical(frame, metric="gower", types=dict.fromkeys(frame, "asymmetric"))


@pytest.mark.parametrize("method", ["twostep", "ward.D"])
def test_a_page_and_a_report_take_no_pass_for_each_cut(monkeypatch, tmp_path, method):
    from clusterwidgets.engine.describing import standing

    passes, by_cut = [], []
    between, measure = squares._squares_between, standing._measure
    monkeypatch.setattr(squares, "_squares_between", lambda *given: passes.append(1) or between(*given))
    monkeypatch.setattr(standing, "_measure", lambda *given: by_cut.append(1) or measure(*given))
    ex = cw.explore(survey(4_100), method=method)
    ex.wait()
    ex.save_html(tmp_path / "page.html")
    ex.report(tmp_path / "report.html")
    assert (len(passes), by_cut) == (1, [])

    groups = standing.Groups(ex.partition.members, ex.partition.k)
    shared = standing.standing(ex.partition.space.distances, groups, 3)
    assert_allclose(shared.silhouettes, ex.partition.silhouettes.to_numpy()[shared.rows], atol=1e-12)
