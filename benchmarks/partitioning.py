"""k-means and its elbow beside scikit-learn, printed as Markdown."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import clusterwidgets as cw
from benchmarks.shapes import SHAPES
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

K, ELBOW_K, ROWS, COLUMNS = 10, 15, 1_000_000, 10
WARM_UP_ROWS = 300

# Seconds, and the cost reached for each k.
Result = tuple[float, Sequence[float]]


def timed(call: Callable[[Floats], Any], table: Floats, runs: int = 1) -> tuple[float, Any]:
    call(table[:WARM_UP_ROWS])
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call(table)
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def kmeans(table: Floats) -> tuple[Result, Result]:
    from sklearn.cluster import KMeans

    start = table[np.random.default_rng(0).choice(len(table), K, replace=False)]
    ours = timed(lambda x: [cw.kmeans(x, start=start, algorithm="lloyd", standardize=None).cost], table, 3)
    return ours, timed(lambda x: [KMeans(K, init=start).fit(x).inertia_], table, 3)


def elbow(table: Floats) -> tuple[Result, Result]:
    from sklearn.cluster import KMeans

    ours = timed(lambda x: cw.elbow(x, ELBOW_K, standardize=None, algorithm="lloyd").wss, table)
    ks = range(1, ELBOW_K + 1)
    return ours, timed(lambda x: [KMeans(k, random_state=0).fit(x).inertia_ for k in ks], table)


def main(shapes: Sequence[str]) -> None:
    print("|Job|Shape|Ours|scikit-learn|Speed-up|Our WSS over theirs|\n" + "|-" * 6 + "|")
    for contest in (kmeans, elbow):
        for shape in shapes:
            with watched_by(Watcher()):
                (seconds, costs), peer = contest(SHAPES[shape](np.random.default_rng(2027), ROWS, COLUMNS))
            ratios = np.asarray(costs) / peer[1]
            span = " to ".join(dict.fromkeys(f"{ratio:.4f}" for ratio in (ratios.min(), ratios.max())))
            times = f"{seconds:.2f} s|{peer[0]:.2f} s|{peer[0] / seconds:.1f}x"
            print(f"|{contest.__name__}|{shape}|{times}|{span}|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["blobs", "heavy_tails"])
