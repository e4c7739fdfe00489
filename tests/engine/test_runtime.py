"""Progress, cancelling, memory limits, and when and where kernels are compiled."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import clusterwidgets as cw
from clusterwidgets.engine.runtime import memory, progress
from clusterwidgets.engine.runtime.progress import Cancelled, Watcher, watched_by

PACKAGE = Path(cw.__file__).parent
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and cache folder")

# One job for each algorithm.
JOBS = [
    ("ward", "euclidean"),
    ("single", "euclidean"),
    ("centroid", "euclidean"),
    ("average", "manhattan"),
    ("ward", "manhattan"),
]


def table(n=5_000, width=4):
    return np.random.default_rng(0).normal(size=(n, width))


def run_python(code, folder=PACKAGE.parent, **environment):
    kept = {name: value for name, value in os.environ.items() if not environment or name != "NUMBA_CACHE_DIR"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=kept | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(("method", "metric"), JOBS)
def test_cancelling_stops_the_work_and_its_threads(method, metric):
    fractions = []

    def cancel_once_started(label, fraction):
        if label == "Clustering" and fraction > 0:
            fractions.append(fraction)
            watcher.cancelled.set()

    watcher, threads_before = Watcher(cancel_once_started), set(threading.enumerate())
    with watched_by(watcher), pytest.raises(Cancelled):
        cw.hierarchical(table(), method=method, metric=metric)
    assert len(fractions) == 1
    assert fractions[0] < 0.9
    assert set(threading.enumerate()) <= threads_before


def test_jobs_run_side_by_side_in_background_threads():
    def build(job):
        return cw.hierarchical(table(), method=job[0], metric=job[1]).linkage

    with ThreadPoolExecutor(len(JOBS)) as pool:
        together = list(pool.map(build, JOBS))
    for job, tree in zip(JOBS, together, strict=True):
        assert np.array_equal(tree, build(job))


def test_small_tables_never_load_numba():
    run_python("""
import sys, numpy as np, clusterwidgets as cw
for shape in ((2000, 40), (200, 2000)):
    for method in ("ward", "average", "single", "centroid"):
        tree = cw.hierarchical(np.random.default_rng(0).normal(size=shape), method=method)
    tree.sweep(max_k=20), tree.cophenetic_correlation, tree.cut(3).silhouette
assert "numba" not in sys.modules
""")


@linux_only
def test_under_a_memory_cap_matrices_are_refused_and_searches_run():
    printed = run_python("""
import resource, sys, numpy as np, psutil, clusterwidgets as cw
from clusterwidgets.engine.runtime import threads
threads.thread_count = lambda: 2
table = np.random.default_rng(0).normal(size=(400_000, 10))
cw.hierarchical(table[:50])
cap = psutil.Process().memory_info().vms + 1_500_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for rows, method, metric in ((25_000, "ward", "manhattan"), (400_000, "average", "euclidean")):
    try:
        cw.hierarchical(table[:rows], method=method, metric=metric)
    except ValueError as error:
        print(error)
assert "numba" not in sys.modules, "work began before the refusal"
for method in ("ward", "average"):
    assert cw.hierarchical(table[:25_000, :3], method=method).n == 25_000
""")
    matrix, members = printed.splitlines()
    assert "25,000 rows needs about 2.9 GB" in matrix
    assert "400,000 rows needs about 40.7 GB" in members
    assert "sample" in matrix
    assert "Ward" in members


def test_free_memory_decides_no_tie(monkeypatch):
    ratings = np.random.default_rng(0).integers(5, size=(6000, 8))
    expected = cw.hierarchical(ratings, method="average").linkage
    built = 0
    for megabytes in (2, 5, 10, 20, 400):
        monkeypatch.setattr(memory, "fits", lambda needed, most=megabytes * 1e6: needed < most)
        with suppress(memory.TooLarge):
            np.testing.assert_array_equal(cw.hierarchical(ratings, method="average").linkage, expected)
            built += 1
    assert 0 < built < 5


@pytest.mark.parametrize(
    ("line", "folder", "names", "unlimited"),
    [
        ("0::/pod/job", "", ("memory.max", "memory.current", "inactive_file"), "max"),
        (
            "4:memory:/pod/job",
            "memory",
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
            str(2**63 - 4096),
        ),
    ],
)
def test_a_containers_limit_counts_less_its_file_cache(monkeypatch, tmp_path, line, folder, names, unlimited):
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}\n")
    for group, limit in (("pod", "100000000"), ("pod/job", unlimited)):
        path = tmp_path / folder / group
        path.mkdir(parents=True)
        (path / names[0]).write_text(f"{limit}\n")
        (path / names[1]).write_text("70000000\n")
        (path / "memory.stat").write_text(f"anon 5\n{names[2]} 20000000\n")
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    memory.require_memory(45e6, "This", "Try less.")
    with pytest.raises(ValueError, match=r"This needs about 60 MB of memory, and 50 MB is free\. Try less\."):
        memory.require_memory(60e6, "This", "Try less.")


JOIN = """
import numpy as np
from clusterwidgets.engine.kernels.forest import join
parent = np.arange(3)
join(parent, np.array([0]), np.array([2]), np.array([0]))
assert parent.tolist() == [0, 1, 0]
print(sum(join.stats.cache_hits.values()))
"""


@pytest.fixture
def unwritable_install(tmp_path):
    """A file stands where the cache folder would go, which stops even root, as permissions do not."""
    shutil.copytree(
        PACKAGE / "engine", tmp_path / "clusterwidgets/engine", ignore=shutil.ignore_patterns("__pycache__")
    )
    (tmp_path / "clusterwidgets/__init__.py").touch()
    (tmp_path / "clusterwidgets/engine/kernels/__pycache__").touch()
    return tmp_path


@linux_only
def test_a_read_only_install_caches_in_the_users_folder_until_any_kernel_changes(unwritable_install):
    def cache_hits():
        return int(run_python(JOIN, unwritable_install, XDG_CACHE_HOME=str(unwritable_install / "cache")))

    assert (cache_hits(), cache_hits()) == (0, 1)
    with (unwritable_install / "clusterwidgets/engine/kernels/lanes.py").open("a") as file:
        file.write("# A new version.\n")
    assert cache_hits() == 0


@linux_only
def test_kernels_run_where_nothing_can_be_written(unwritable_install):
    blocked = unwritable_install / "clusterwidgets/__init__.py"
    assert int(run_python(JOIN, unwritable_install, XDG_CACHE_HOME=str(blocked))) == 0


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_progress_bar_is_drawn_in_a_terminal_but_not_in_a_log(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress.task("Counting", 2) as advance:
        advance(1)
    assert ("%|" in capsys.readouterr().err) == is_terminal
