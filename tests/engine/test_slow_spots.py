"""Jobs that once compiled, could not be stopped or took the long way, and the ways that replace those."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import DBSCAN, compute_optics_graph
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.data.encoding import encode, levels_of
from clusterwidgets.engine.kernels import compiler
from clusterwidgets.engine.partitioning import density, kmeans, uncompiled
from clusterwidgets.engine.runtime.progress import Cancelled, Watcher, watched_by
from clusterwidgets.engine.twostep import merging
from clusterwidgets.engine.twostep.features import Layout


def printed_by(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_k_means_of_a_small_table_loads_no_compiler():
    code = """
import sys, clusterwidgets as cw
for options in ({}, {"convention": "spss"}, {"convention": "r"}):
    cw.kmeans(cw.datasets.usarrests(), 4, **options).tables()
print("numba" in sys.modules)
"""
    assert printed_by(code) == "False\n"


@pytest.mark.parametrize("algorithm", [kmeans.HARTIGAN_WONG, kmeans.LLOYD], ids=lambda each: each.name)
def test_k_means_gives_the_same_bits_compiled_or_not(monkeypatch, algorithm):
    random = np.random.default_rng(0)
    for trial in range(60):
        n, width, k = random.integers(9, 120), random.integers(1, 11), random.integers(1, 9)
        points = random.integers(4, size=(n, width)) / 3 if trial % 2 else random.normal(size=(n, width))
        start, runs = points[:k].copy(), []
        if algorithm.takes_gaps and trial % 3 == 0:
            points[:, 1:][random.random((n, width - 1)) < 0.2] = np.nan
        cloud = kmeans.Cloud.of(points, random.lognormal(size=n) if trial % 5 == 0 else None)
        for is_enough in (True, False):
            monkeypatch.setattr(uncompiled, "is_enough_for", lambda points, answer=is_enough: answer)
            run = kmeans.run(cloud, start, kmeans.Rules(algorithm, 20))
            runs.append([run.steps, run.moved, run.labels, run.means, cloud.squares(run.means, run.labels)])
        assert all(map(np.array_equal, *runs))


def test_with_the_compiler_off_a_job_is_right_or_says_why_not():
    code = """
import numpy as np, clusterwidgets as cw
table = np.random.default_rng(0).normal(size=(4100, 4))
print(cw.kmeans(table[:210], 2, restarts=1).sizes.tolist())
for options in ({}, {"method": "single"}, {"metric": "gower"}, {"metric": "chebyshev"}):
    try:
        cw.hierarchical(table, **options)
    except ValueError as error:
        print(error)
"""
    sizes, *errors = printed_by(code, NUMBA_DISABLE_JIT="1").splitlines()
    table = np.random.default_rng(0).normal(size=(4100, 4))
    assert sizes == str(cw.kmeans(table[:210], 2, restarts=1).sizes.tolist())
    assert ["NUMBA_DISABLE_JIT is set. Unset it" in error for error in errors] == [True] * 4


def test_a_failed_compile_says_what_to_do():
    @compiler.kernel
    def unfit(value):
        return value.nothing

    with pytest.raises(ValueError, match=r"could not build or load it \(TypingError\). Set NUMBA_CACHE_DIR"):
        unfit(1.0)


@pytest.mark.parametrize("way", ["Cancel", "Ctrl+C"])
def test_a_python_metric_stops_within_a_few_rows(way, request):
    # A shell starts its background jobs with Ctrl+C ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    calls, stopped, watcher = 0, threading.Event(), Watcher()

    def metric(x, y):
        nonlocal calls
        calls += 1
        if calls == 20_000 and way == "Cancel":
            watcher.cancelled.set()
        elif calls == 20_000:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            stopped.wait(0.5)
        return abs(x[0] - y[0])

    with watched_by(watcher), pytest.raises(Cancelled if way == "Cancel" else KeyboardInterrupt):
        cw.hierarchical(np.random.default_rng(0).normal(size=(3000, 2)), metric=metric)
    assert calls < 25_000


@pytest.mark.parametrize("algorithm", ["hdbscan", "dbscan", "optics", "wishart"])
def test_density_reports_progress_and_stops(algorithm):
    def cancel_in_the_main_step(label, fraction):
        if label != "Neighbours" and 0 < fraction < 1:
            watcher.cancelled.set()

    watcher = Watcher(cancel_in_the_main_step)
    with watched_by(watcher), pytest.raises(Cancelled):
        cw.density(np.random.default_rng(0).normal(size=(5100, 10)), algorithm)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("radius", [0.01, 1, 2, 99])
def test_dbscan_of_a_long_table_is_scikit_learns(monkeypatch, metric, radius):
    points = np.random.default_rng(1).normal(0, 12, (1200, 2)).round()
    options = {"radius": radius, "min_samples": 6, "metric": metric, "standardize": None}
    short = cw.density(points, "dbscan", **options)
    monkeypatch.setattr(density, "KEPT_ITEMS", 0)
    long, expected = (
        cw.density(points, "dbscan", **options),
        DBSCAN(radius, min_samples=6, metric=metric).fit(points),
    )
    cores = expected.core_sample_indices_
    assert np.array_equal(long.members == 0, expected.labels_ < 0)
    assert adjusted_rand_score(long.members[cores], expected.labels_[cores]) == 1
    assert adjusted_rand_score(long.members, short.members) == 1


@pytest.mark.parametrize("decimals", [0, 9])
def test_the_optics_walk_is_scikit_learns(decimals):
    part = cw.density(
        np.random.default_rng(2).normal(0, 4, (300, 2)).round(decimals), "optics", min_samples=5
    )
    rest = {
        "max_eps": np.inf,
        "p": 2,
        "metric_params": None,
        "algorithm": "auto",
        "leaf_size": 30,
        "n_jobs": None,
    }
    expected = compute_optics_graph(
        part.space.distances.square(), min_samples=5, metric="precomputed", **rest
    )
    assert np.array_equal(part.model.order, expected[0])
    assert np.array_equal(part.model.reachability, expected[2])


@pytest.mark.parametrize(
    ("width", "euclidean"), [(3, False), (64, False), (150, False), (30_000, False), (70, True)]
)
def test_wide_sub_clusters_merge_as_narrow_ones_do(monkeypatch, width, euclidean):
    random = np.random.default_rng(3)
    layout = Layout(random.uniform(0.5, 2, width), np.array([] if euclidean else [3], np.intp), euclidean)
    rows = np.c_[random.normal(size=(50, width)), random.integers(3, size=(50, len(layout.categories)))]
    features = layout.pooled(layout.of_rows(rows), np.arange(50) % 37)
    expected = merging.agglomerate(features, layout)
    monkeypatch.setattr(merging, "COMPILED_FROM", 0)
    assert_allclose(merging.agglomerate(features, layout), expected, rtol=1e-10)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_texts_are_coded_in_the_order_of_a_categorical(dtype):
    column = pd.Series(["é", "b", None, "B", "", "b", "10", "9", "😀", "\uffff"], dtype=dtype, name="word")
    expected = column.astype("category").cat
    assert levels_of(column) == expected.categories.tolist()
    codes = encode(column.to_frame(), column.index, ["word"], {"word": levels_of(column)})[:, 0]
    assert np.array_equal(np.nan_to_num(codes) - 1, expected.codes)
