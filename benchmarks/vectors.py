"""Trees of embeddings, exact and approximate, beside fastcluster and EVoC.

Rows are float32 unit vectors. Each contender runs once, in a process of its own, after a warm-up; its peak
includes Python and the table. The adjusted Rand index is against the planted topics, at the best of EVoC's
layers, and at the best cut of a tree among as many: 1, 1.5, 2, 3 and 5 times the number of topics.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from benchmarks.measure import in_own_process, peak_bytes
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.runtime.progress import Watcher, watched_by
from clusterwidgets.engine.runtime.threads import blocks

WIDTH = 384
CUTS = (1, 1.5, 2, 3, 5)
Table = tuple[Floats, Ints]


def _around(random: Generator, centres: Floats, labels: Ints, spread: Callable[[Floats], Floats]) -> Table:
    rows = np.empty((len(labels), WIDTH), np.float32)
    for some in blocks(len(rows), 2_000):
        block = centres[labels[some]] + spread(random.standard_normal(rows[some].shape, np.float32))
        rows[some] = block / np.linalg.norm(block, axis=1, keepdims=True)
    return rows, labels


def tight(random: Generator, n: int) -> Table:
    """Fifty topics, far apart."""
    return _around(random, random.normal(size=(50, WIDTH)), random.integers(50, size=n), lambda z: 0.7 * z)


def overlapping(random: Generator, n: int) -> Table:
    """Two hundred topics of unequal size in twenty themes, with a falling spectrum and uneven noise."""
    spectrum = (1 + np.arange(WIDTH) / 8) ** -0.5
    mixing = spectrum[:, None] * np.linalg.qr(random.normal(size=(WIDTH, WIDTH)))[0]
    themes = random.normal(size=(20, WIDTH))[random.integers(20, size=200)]
    centres = 0.5 * random.normal(size=WIDTH) + 0.5 * themes + 0.55 * random.normal(size=(200, WIDTH))
    shares = 1 / np.arange(10, 210)
    labels = random.choice(200, n, p=shares / shares.sum())
    return _around(
        random, centres @ mixing, labels, lambda z: random.lognormal(0, 0.15, (len(z), 1)) * z @ mixing
    )


def many(random: Generator, n: int) -> Table:
    """A loose topic for every hundred rows."""
    centres = random.normal(size=(n // 100, WIDTH))
    return _around(random, centres, random.integers(len(centres), size=n), lambda z: 1.2 * z)


def flat(random: Generator, n: int) -> Table:
    """Thirty topics in ten dimensions."""
    mixing = random.normal(size=(10, WIDTH))
    centres = 2.5 * random.normal(size=(30, 10)) @ mixing
    return _around(random, centres, random.integers(30, size=n), lambda z: z[:, :10] @ mixing + 0.1 * z)


def noise(random: Generator, n: int) -> Table:
    """No structure, so nothing can be pruned."""
    return _around(random, np.zeros((1, WIDTH)), np.zeros(n, int), lambda z: z)


def star(random: Generator, n: int) -> Table:
    """One topic of very uneven noise. One cluster takes in the rows one by one, so rounds stall."""
    return _around(
        random, np.ones((1, WIDTH)), np.zeros(n, int), lambda z: random.lognormal(0, 0.3, (len(z), 1)) * z
    )


def copies(random: Generator, n: int) -> Table:
    """Twenty near copies of each text, in fifty topics."""
    topics = random.integers(50, size=n // 20)
    texts = random.normal(size=(50, WIDTH))[topics] + random.normal(size=(len(topics), WIDTH))
    copied = random.integers(len(texts), size=n)
    rows, _ = _around(random, texts, copied, lambda z: 10 ** random.uniform(-6, -1, (len(z), 1)) * z)
    return rows, topics[copied]


SHAPES = {shape.__name__: shape for shape in (tight, overlapping, many, flat, noise, star, copies)}
TREES = [f"{metric}-{method}" for metric in ("cosine", "pearson") for method in ("ward.D", "average")]
# By row of the report: how many rows, the peer, and the trees. A tilde marks an approximate one.
JOBS = {
    "20k": (20_000, "fastcluster", TREES),
    "100k": (100_000, "EVoC", [*TREES, "euclidean-ward", "~cosine-ward.D", "~euclidean-ward"]),
    "1m": (1_000_000, "EVoC", ["~cosine-ward.D", "~euclidean-ward"]),
}


def _ours(tree: str, rows: Floats) -> Floats:
    import clusterwidgets as cw

    metric, method = tree.lstrip("~").split("-")
    return cw.hierarchical(rows, metric=metric, method=method, approximate=tree[0] == "~").linkage


def _fastcluster(tree: str, rows: Floats) -> Floats:
    import fastcluster

    metric, method = tree.split("-")
    if method == "average":
        return fastcluster.linkage(rows, method, {"pearson": "correlation"}.get(metric, metric))
    # The same tree is Ward on vectors whose squared distance is 1 - cosine.
    points = rows - rows.mean(axis=1, keepdims=True, dtype=float) * (metric == "pearson")
    points /= 2**0.5 * np.linalg.norm(points, axis=1, keepdims=True)
    return fastcluster.linkage(points, "ward") ** [1, 1, 2, 1]


def _evoc(rows: Floats) -> list[Ints]:
    from evoc import EVoC

    return EVoC().fit(rows).cluster_layers_


def _run(call: Callable, shape: str, n: int, seed: int) -> tuple[float, float, int, float, float]:
    """Seconds, CPU seconds, peak bytes, the adjusted Rand index, and a tree's summed heights."""
    with watched_by(Watcher()):
        # A star stalls the rounds, and so loads every kernel.
        call(star(np.random.default_rng(0), 100 if getattr(call, "func", None) is _fastcluster else 4_100)[0])
        rows, topics = SHAPES[shape](np.random.default_rng(seed), n)
        start, cpu = time.perf_counter(), time.process_time()
        result = call(rows)
        seconds, cpu, peak = time.perf_counter() - start, time.process_time() - cpu, peak_bytes()
    # Imported late, to stay out of the peak.
    from sklearn.metrics import adjusted_rand_score

    layers, total = result, np.nan
    if not isinstance(result, list):
        tree, total = Hierarchy(result), result[:, 2].sum()
        cuts = (tree.cut_nodes(int(times * len(np.unique(topics)))) for times in CUTS)
        layers = [tree.labels(nodes, nodes) for nodes in cuts]
    index = max(adjusted_rand_score(topics, layer) for layer in layers) if topics.any() else np.nan
    return seconds, cpu, peak, index, total


def _cells(seconds: float, cpu: float, peak: int, index: float, _: float) -> str:
    return f"{seconds:.3g} s ({cpu:.3g})|{peak / 1e6:,.0f} MB|{'' if np.isnan(index) else f'{index:.3f}'}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.vectors", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=list(JOBS), default=list(JOBS))
    parser.add_argument("--shapes", nargs="+", choices=list(SHAPES), default=list(SHAPES))
    parser.add_argument("--trees", nargs="+", choices=JOBS["100k"][2], default=JOBS["100k"][2])
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--no-peers", action="store_true", help="time only clusterwidgets")
    options = parser.parse_args()

    print(
        "|Rows|Shape|Tree|Ours (CPU)|Peak|Rand|Peer|Peer's (CPU)|Peak|Rand|Speed-up|Same heights|\n"
        + "|-" * 12
        + "|"
    )
    for n, peer, trees in map(JOBS.get, options.rows):
        for shape in options.shapes:
            theirs = None
            for tree in filter(options.trees.__contains__, trees):
                ours, beside = in_own_process(_run, partial(_ours, tree), shape, n, options.seed), "|" * 5
                if not options.no_peers:
                    if peer == "fastcluster" or not theirs:
                        call = _evoc if peer == "EVoC" else partial(_fastcluster, tree)
                        theirs = in_own_process(_run, call, shape, n, options.seed)
                    same = "" if peer == "EVoC" else "yes" if np.isclose(ours[-1], theirs[-1], 1e-9) else "no"
                    beside = f"{peer}|{_cells(*theirs)}|{theirs[0] / ours[0]:.2f}x|{same}"
                print(f"|{n:,}|{shape}|{tree}|{_cells(*ours)}|{beside}|", flush=True)


if __name__ == "__main__":
    main()
