"""Trees of long vectors, and of measures that are squared distances between coordinates."""

import naive
import numpy as np
import pytest
from awkward import TABLES, source
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterwidgets as cw
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.kernels.clusters import CENTRES, singletons
from clusterwidgets.engine.kernels.tiles import SQUARED
from clusterwidgets.engine.linkage import index, rounds
from clusterwidgets.engine.linkage.agglomerate import by_matrix, by_search, choose_algorithm
from clusterwidgets.engine.linkage.rules import Rule
from clusterwidgets.engine.measures import sums
from clusterwidgets.engine.measures.source import AsSquares
from clusterwidgets.engine.runtime import threads
from clusterwidgets.engine.runtime.progress import Cancelled, Watcher, watched_by

BY_CENTRES = [("ward", "euclidean"), ("average", "sqeuclidean"), ("weighted", "sqeuclidean")]
OTHERS = [
    ("single", "euclidean"),
    ("centroid", "euclidean"),
    ("complete", "euclidean"),
    ("average", "euclidean"),
]


def near_copies(random, n, width):
    """From far below the rounding to 16 bits, to well above it."""
    texts = random.normal(size=(n // 4, width))[random.integers(n // 4, size=n)]
    return texts + 10 ** random.uniform(-9, -1, (n, 1)) * random.normal(size=(n, width))


def equally_far(random, n, width):
    """Corners of a simplex, with ties broken far below what the screen can see."""
    return np.eye(width)[random.integers(width, size=n)] * (1 + 1e-10 * random.normal(size=(n, 1)))


def flat(random, n, width):
    """So few dimensions that the sketches hold all of each distance."""
    return random.integers(9, size=(n, 3)) @ np.linalg.qr(random.normal(size=(width, 3)))[0].T


def star(random, n, width):
    """One cluster takes in the rows one by one, so that rounds stall."""
    return random.normal(size=(n, width)) * random.lognormal(0, 0.5, (n, 1))


LONG = {**TABLES, "star": star, "near copies": near_copies, "equally far": equally_far, "flat": flat}


def topics(random, n, width, count):
    labels = random.integers(count, size=n)
    return random.normal(size=(count, width))[labels] + 0.8 * random.normal(size=(n, width)), labels


def scipys_tree(points, metric, method):
    distances = pdist(points, {"pearson": "correlation"}.get(metric, metric))
    if method != "ward.D":
        return hierarchy.linkage(distances, method)
    return hierarchy.linkage(np.sqrt(distances), "ward") ** [1, 1, 2, 1]


@pytest.mark.parametrize(
    ("metric", "method"),
    [("cosine", "ward.D"), ("cosine", "ward"), ("cosine", "single"), ("pearson", "average")],
)
def test_large_tables_of_directions_give_scipys_tree(metric, method):
    points = np.random.default_rng(0).normal(size=(4_100, 12))
    tree = cw.hierarchical(points, metric=metric, method=method, standardize=None)
    np.testing.assert_allclose(tree.linkage, scipys_tree(points, metric, method), rtol=1e-9)


def test_cosine_needs_a_matrix_only_once_it_is_squared_or_altered():
    points = np.random.default_rng(1).normal(size=(4_100, 3))
    cosine = cw.hierarchical(points, metric="cosine").space.distances
    assert choose_algorithm(AsSquares(cosine), Rule("ward")) is by_search
    assert choose_algorithm(cosine, Rule("average")) is by_search
    assert choose_algorithm(cosine, Rule("ward")) is by_matrix
    assert cw.hierarchical(points[:9], metric="cosine", absolute=True).space.distances.as_points() is None


@pytest.mark.parametrize("table", LONG)
@pytest.mark.parametrize(("method", "form"), BY_CENTRES + OTHERS)
def test_long_rows_merge_closest_pairs(method, form, table):
    random = np.random.default_rng(2)
    for n, width in ((5, 64), (210, 71)):
        distances = source(LONG[table](random, n, width), form)
        tree = by_search(distances, Rule(method))
        naive.assert_merges_closest_pairs(tree, distances.square(), method, distances.squared)


@pytest.mark.parametrize(
    "table", [name for name in LONG if name not in ("far apart", "sentinel", "all equal")]
)
@pytest.mark.parametrize(("method", "form"), BY_CENTRES[:2])
def test_rounded_centres_never_decide_even_where_they_blur(monkeypatch, method, form, table):
    monkeypatch.setattr(index, "_resolves", lambda *_: True)
    distances = source(LONG[table](np.random.default_rng(3), 200, 64), form)
    tree = by_search(distances, Rule(method))
    naive.assert_merges_closest_pairs(tree, distances.square(), method, distances.squared)


@pytest.mark.parametrize(
    ("table", "is_rounded"), [("normal", True), ("near copies", True), ("far apart", False)]
)
def test_centres_are_rounded_unless_that_would_screen_little_out(table, is_rounded):
    points = LONG[table](np.random.default_rng(4), 600, 64)
    clusters = singletons(points, np.ones(600), SQUARED, CENTRES, ward=True, halves=False, shortlisted=1)
    assert (index.build_index(clusters, np.arange(600)).rounded is not None) == is_rounded


@pytest.mark.parametrize(
    ("metric", "method"), [("cosine", "ward.D"), ("pearson", "average"), ("euclidean", "ward")]
)
def test_an_embedding_gives_scipys_tree(metric, method):
    points = topics(np.random.default_rng(5), 4_300, 65, 9)[0]
    tree = cw.hierarchical(points, metric=metric, method=method, standardize=None)
    np.testing.assert_allclose(tree.linkage, scipys_tree(points, metric, method), rtol=1e-9)


@pytest.mark.parametrize("table", ["star", "normal", "ties"])
@pytest.mark.parametrize(("method", "form"), BY_CENTRES)
def test_searching_ahead_of_single_merges_changes_nothing(monkeypatch, method, form, table):
    for name, value in {"STALLED": 1, "FEW_SEARCHES": 2, "LOOKED_AHEAD": 20}.items():
        monkeypatch.setattr(rounds, name, value)
    distances = source(LONG[table](np.random.default_rng(13), 300, 64), form)
    tree = by_search(distances, Rule(method))
    naive.assert_merges_closest_pairs(tree, distances.square(), method, distances.squared)


def test_ranks_have_coordinates_too():
    points = np.random.default_rng(6).integers(9, size=(30, 12))
    distances = cw.hierarchical(points, metric="spearman").space.distances
    np.testing.assert_allclose(distances.as_points().square(), distances.square(), atol=1e-14)


@pytest.fixture
def _small_windows(monkeypatch):
    monkeypatch.setattr(rounds, "EXACT_CLUSTERS", 200)
    monkeypatch.setattr(rounds, "WINDOW", 2)


@pytest.mark.usefixtures("_small_windows")
@pytest.mark.parametrize("width", [24, 64])
@pytest.mark.parametrize(("method", "form"), BY_CENTRES[:2])
def test_an_approximate_tree_differs_below_and_finds_the_topics(method, form, width):
    points, labels = topics(np.random.default_rng(7), 5_000, width, 8)
    tree = Hierarchy(by_search(source(points, form), Rule(method, approximate=True)))
    exact = by_search(source(points, form), Rule(method))
    assert 1e-6 < abs(tree.heights.sum() / exact[:, 2].sum() - 1) < 0.05
    # Average linkage gives a stray row a cluster of its own.
    cuts = map(tree.cut_nodes, range(8, 12))
    assert max(adjusted_rand_score(labels, tree.labels(nodes, nodes)) for nodes in cuts) > 0.98


@pytest.mark.usefixtures("_small_windows")
@pytest.mark.parametrize("table", LONG)
@pytest.mark.parametrize(("method", "form"), BY_CENTRES[:2])
def test_approximate_heights_are_true_costs_or_those_of_a_child(method, form, table):
    distances = source(LONG[table](np.random.default_rng(8), 600, 64), form)
    tree = by_search(distances, Rule(method, approximate=True))
    assert hierarchy.is_valid_linkage(tree)
    state = naive.Agglomeration(distances.square(), method, distances.squared)
    nodes = [(leaf, 0) for leaf in range(600)]
    for left, right, height, _ in tree:
        (a, below_a), (b, below_b) = nodes[int(left)], nodes[int(right)]
        assert height == pytest.approx(max(state.height(a, b), below_a, below_b), rel=1e-8, abs=0)
        state.merge(a, b)
        nodes.append((a, height))


@pytest.mark.usefixtures("_small_windows")
@pytest.mark.parametrize("approximate", [False, True])
@pytest.mark.parametrize(("method", "form"), BY_CENTRES[:2])
def test_the_number_of_threads_changes_nothing(monkeypatch, method, form, approximate):
    distances, trees = source(TABLES["ties"](np.random.default_rng(9), 4_500, 96) / 3, form), []
    for count in (1, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        trees.append(by_search(distances, Rule(method, approximate)))
    assert np.array_equal(*trees)


@pytest.mark.usefixtures("_small_windows")
@pytest.mark.parametrize("approximate", [False, True])
def test_progress_rises_and_can_be_stopped_midway(approximate):
    shown = []

    def report(label, fraction):
        shown.extend([fraction] * (label == "Clustering"))
        if shown and shown[-1] > 0.5:
            watcher.cancelled.set()

    with watched_by(watcher := Watcher(report)), pytest.raises(Cancelled):
        by_search(source(np.random.default_rng(10).normal(size=(2_000, 64))), Rule("ward", approximate))
    assert len(set(shown)) > 3
    assert shown[-1] < 0.9


@pytest.mark.parametrize("metric", ["cosine", "sqeuclidean"])
def test_silhouettes_of_squares_come_from_centres(monkeypatch, metric):
    monkeypatch.setattr(sums, "COMPILED_FROM", 0)
    monkeypatch.setattr(sums, "BLOCK_CELLS", 500)
    monkeypatch.delattr(sums, "run_sums")
    points = topics(np.random.default_rng(11), 300, 20, 5)[0]
    tree = cw.hierarchical(points, metric=metric, standardize=None)
    for k in (2, 5, 200):
        expected = silhouette_score(points, tree.cut(k).labels, metric=metric)
        assert tree.sweep(k)["silhouette"][k] == pytest.approx(expected, rel=1e-10)
        assert tree.cut(k).silhouette == pytest.approx(expected, rel=1e-10)


def test_a_small_block_of_a_large_table_has_the_same_bits(monkeypatch):
    distances = cw.hierarchical(
        np.random.default_rng(12).normal(size=(400, 20)), metric="cosine"
    ).space.distances
    whole, some = distances.block(slice(None), slice(None)), np.array([7, 300, 2])
    monkeypatch.setattr("clusterwidgets.engine.measures.source.PACKED_CELLS", 0)
    assert np.array_equal(distances.block(some, slice(5, 9)), whole[some, 5:9])
