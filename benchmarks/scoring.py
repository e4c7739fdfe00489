"""Score a million new rows by each method, and count the false alarms among rows of the same population."""

import argparse
import itertools
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import clusterwidgets as cw
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

K, COLUMNS = 5, 10
CENTRES = np.random.default_rng(0).normal(0, 2, (K, 100))


def numbers(rows: int, seed: int, columns: int = COLUMNS) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    values = CENTRES[rng.integers(K, size=rows), :columns] + rng.normal(size=(rows, columns))
    return pd.DataFrame(values.round(3)).add_prefix("x")


def mixed(rows: int, seed: int) -> pd.DataFrame:
    table = numbers(rows, seed)
    return table.assign(
        **{
            f"x{i}": pd.cut(table[f"x{i}"], [-99, -1, 1, 99], labels=[*"bac"], ordered=False)
            for i in range(5)
        }
    )


def gappy(rows: int, seed: int) -> pd.DataFrame:
    table = mixed(rows, seed)
    return table.mask(np.random.default_rng(seed).random(table.shape) < 0.01)


def flags(rows: int, seed: int) -> pd.DataFrame:
    return numbers(rows, seed, 20) > 0


Job = tuple[Callable[[int, int], pd.DataFrame], Callable[[pd.DataFrame], cw.Partition]]
JOBS: dict[str, Job] = {
    "Ward": (numbers, lambda table: cw.hierarchical(table).cut(K)),
    "Average, correlation": (
        numbers,
        lambda table: cw.hierarchical(table, method="average", metric="correlation").cut(K),
    ),
    "Tree, Gower": (mixed, lambda table: cw.hierarchical(table, metric="gower").cut(K)),
    "Tree, Gower, 1% empty": (gappy, lambda table: cw.hierarchical(table, metric="gower").cut(K)),
    "Tree, Jaccard": (flags, lambda table: cw.hierarchical(table, metric="jaccard").cut(K)),
    "k-means": (numbers, lambda table: cw.kmeans(table, K)),
    "k-medoids, Gower": (mixed, lambda table: cw.kmedoids(table, K, metric="gower", sample=1000)),
    "Mixture": (numbers, lambda table: cw.mixture(table, K, covariance="full")),
    "HDBSCAN": (numbers, cw.density),
    "TwoStep": (mixed, lambda table: cw.twostep(table, K)),
}


def timed(work: Callable[..., object], *arguments: object) -> str:
    start, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return f"{time.perf_counter() - start:.1f} s ({time.process_time() - cpu:.1f})"


def command(part: cw.Partition, new: pd.DataFrame) -> str:
    """The seconds and the peak memory of the whole process, from its start."""
    with TemporaryDirectory() as folder:
        part.save(Path(folder) / "analysis.cw")
        new.to_csv(Path(folder) / "new.csv", index=False)
        # A child's peak starts from its parent's size, so a small process stands between.
        words = ["-m", "clusterwidgets", "predict", "analysis.cw", "new.csv", "--out", "out.csv", "--quiet"]
        meter = (
            "import resource, subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]], check=True); "
            "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_maxrss, used[0] + used[1])"
        )
        start = time.perf_counter()
        peak, cpu = map(
            float, subprocess.check_output([sys.executable, "-c", meter, *words], cwd=folder).split()
        )
    megabytes = peak / (1e6 if os.uname().sysname == "Darwin" else 1e3)
    return f"{time.perf_counter() - start:.1f} s ({cpu:.1f}), {megabytes:.0f} MB"


def speed(rows: int, clustered: int, only: list[str]) -> None:
    print("|Method|`predict` (CPU)|`score` (CPU)|Memory of `score`|Command line (CPU), peak|\n|-|-|-|-|-|")
    for name, (make, fit) in JOBS.items():
        if any(part.lower() in name.lower() for part in only):
            part, new = fit(make(clustered, 1)), make(rows, 2)
            part.predict(new[:5000])
            times = timed(part.predict, new), timed(lambda: repr(part.score(new)))  # noqa: B023
            tracemalloc.start()
            part.score(new)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"|{name}|{'|'.join(times)}|{peak / 1e6:.0f} MB|{command(part, new)}|", flush=True)


def alarms(repeats: int = 20) -> None:
    sizes, claims, seeds = (50, 200, 2000), [], itertools.count()
    print("|Flagged, of fresh rows, by rows clustered", *sizes, "", sep="|")
    print("|-" * (len(sizes) + 1) + "|")
    others: dict[str, Job] = {
        "Ward, skewed": (lambda rows, seed: np.exp(numbers(rows, seed) / 2), JOBS["Ward"][1]),
        "Ward, 100 columns": (lambda rows, seed: numbers(rows, seed, 100), JOBS["Ward"][1]),
        "k-means, no clusters": (
            lambda rows, seed: pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, COLUMNS))),
            JOBS["k-means"][1],
        ),
    }
    for name, (make, fit) in (JOBS | others).items():
        found = [
            [fit(make(size, next(seeds))).score(make(1000, next(seeds))) for _ in range(repeats)]
            for size in sizes
        ]
        rates = [np.mean([each.table["cluster_far"].mean() for each in some]) for some in found]
        print("", name, *(f"{rate:.1%}" for rate in rates), "", sep="|", flush=True)
        claims.append(
            [
                [("differ from" in repr(each), each.profiles["stands_out"].any()) for each in some]
                for some in found
            ]
        )
    for name, rates in zip(
        ("shares differ", "a shift stands out"), np.mean(claims, axis=(0, 2)).T, strict=True
    ):
        print(f"|Runs in which {name}", *(f"{rate:.1%}" for rate in rates), "", sep="|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=("speed", "alarms"))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--clustered", type=int, default=5000)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the methods' names")
    given = parser.parse_args()
    with watched_by(Watcher()):
        if given.what != "alarms":
            speed(given.rows, given.clustered, given.only)
        if given.what != "speed":
            alarms()


if __name__ == "__main__":
    main()
