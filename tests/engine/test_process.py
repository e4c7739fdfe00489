"""Jobs that overlap leave the process's thread counts and warning filters as they found them."""

import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_info, threadpool_limits

import clusterwidgets as cw
from clusterwidgets.engine.partitioning import mixture
from clusterwidgets.engine.runtime.process import _blas, _set, one_native_thread
from clusterwidgets.engine.runtime.threads import worker_pool

TABLE = np.random.default_rng(0).normal(size=(60, 3))
PATIENCE = 60
AT_FIRST = {library: library.num_threads for library in _blas().lib_controllers}


def counts(api=None):
    pools = threadpool_info()
    return {pool["filepath"]: pool["num_threads"] for pool in pools if api in (None, pool["user_api"])}


several_threads = pytest.mark.skipif(
    max(counts("blas").values(), default=1) == 1, reason="BLAS has one thread to begin with"
)


@pytest.fixture(autouse=True)
def _no_other_job():
    """An earlier test's explorer may still be working in the background."""
    deadline = time.monotonic() + 5 * PATIENCE
    while one_native_thread._holders:
        assert time.monotonic() < deadline, "A job never gave its threads back."
        time.sleep(0.1)
    # An oracle's own limit, begun during such a job, has put back one thread for good.
    _set(AT_FIRST)


@pytest.fixture
def threads():
    """Two threads that outlive their jobs, as a kernel's do."""
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        yield first, second


def on(thread, work, *arguments):
    return thread.submit(work, *arguments).result(PATIENCE)


@contextmanager
def paused_in(owner, name, thread, job, around=ExitStack):
    """Start the job and stop it at its first call of `owner.name`. Yields what lets it finish."""
    arrived, resume, original = threading.Event(), threading.Event(), getattr(owner, name)

    def pausing(*arguments, **keywords):
        setattr(owner, name, original)
        with around():
            arrived.set()
            assert resume.wait(PATIENCE)
        return original(*arguments, **keywords)

    def finish():
        resume.set()
        running.result(PATIENCE)

    setattr(owner, name, pausing)
    running = thread.submit(job)
    try:
        assert arrived.wait(PATIENCE)
        yield finish
    finally:
        finish()


def paused_mixture(thread):
    return paused_in(GaussianMixture, "fit_predict", thread, partial(cw.mixture, TABLE, 2, covariance="diag"))


def test_overlapping_mixtures_leave_threads_and_filters_as_they_were(threads):
    def state():
        return [on(thread, counts) for thread in threads], counts(), list(warnings.filters)

    before = state()
    with paused_mixture(threads[0]) as finish_first, paused_mixture(threads[1]):
        finish_first()
        with warnings.catch_warnings(record=True) as shown:
            warnings.warn("The second is still running.", ConvergenceWarning, stacklevel=1)
    assert not shown
    assert state() == before


@several_threads
@pytest.mark.parametrize("second_limit", [worker_pool, mixture.one_thread])
@pytest.mark.parametrize("first_limit", [worker_pool, mixture.one_thread])
def test_the_limit_lasts_until_the_last_thread_leaves(threads, first_limit, second_limit):
    before, (first, second) = [on(thread, counts) for thread in threads], (ExitStack(), ExitStack())
    on(threads[0], lambda: first.enter_context(first_limit()))
    on(threads[1], lambda: second.enter_context(second_limit()))
    on(threads[0], first.close)
    during = on(threads[1], counts, "blas" if second_limit is worker_pool else None)
    on(threads[1], second.close)
    assert set(during.values()) == {1}
    assert [on(thread, counts) for thread in threads] == before


@several_threads
@pytest.mark.parametrize("limit", [1, 2])
def test_a_callers_own_limit_is_lowered_and_comes_back(limit):
    before = counts()
    with threadpool_limits(limit):
        with mixture.one_thread():
            assert set(counts().values()) == {1}
        assert set(counts().values()) == {limit}
    assert counts() == before


@several_threads
def test_a_job_begun_under_a_passing_limit_does_not_bring_it_back(threads):
    before, job = counts(), ExitStack()
    with threadpool_limits(1):
        on(threads[0], lambda: job.enter_context(worker_pool()))
    on(threads[0], job.close)
    assert counts() == before


@several_threads
def test_a_job_that_outlasts_a_callers_limit_does_not_bring_it_back(threads):
    before, job = counts(), ExitStack()
    with threadpool_limits(max(before.values()) + 1), worker_pool():
        on(threads[0], lambda: job.enter_context(worker_pool()))
    on(threads[0], job.close)
    assert counts() == before


@several_threads
def test_a_filter_set_during_a_mixture_stays(threads):
    before = list(warnings.filters)
    with paused_mixture(threads[0]):
        warnings.filterwarnings("error", "set meanwhile")
    assert warnings.filters[1:] == before


def test_a_mixture_that_ends_inside_catch_warnings_leaves_no_filter(threads):
    before = list(warnings.filters)
    with paused_mixture(threads[0]) as finish, warnings.catch_warnings():
        finish()
        assert warnings.filters == before
    assert warnings.filters == before


def test_a_mixture_that_does_not_converge_says_so_without_a_warning(monkeypatch):
    monkeypatch.setattr(mixture, "MOST_ITERATIONS", 1)
    with warnings.catch_warnings(action="error"):
        assert "had not converged" in " ".join(cw.mixture(TABLE, 3).notes)


def test_overlapping_umaps_leave_no_filter(threads, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "stand_ins")
    monkeypatch.delitem(sys.modules, "umap", raising=False)
    from umap import UMAP

    before = list(warnings.filters)
    first, second = (paused_in(UMAP, "fit_transform", each, partial(cw.umap, TABLE)) for each in threads)
    with first as finish_first, second:
        finish_first()
    del sys.modules["umap"]
    assert warnings.filters == before
