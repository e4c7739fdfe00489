"""Genie and HDBSCAN beside their peers: times, and scores on labelled tables. Printed as Markdown.

genieclust and fast_hdbscan are timed if they can be imported. The first is AGPL: keep it out of the product.
"""

import argparse
import importlib
import importlib.util
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from benchmarks.shapes import SHAPES
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

GENIE_TABLES = [("blobs", 1000, 10), ("uniform", 10_000, 10), ("blobs", 100_000, 2), ("blobs", 100_000, 10)]
HDBSCAN_TABLES = [("blobs", 1000, 10), ("uniform", 30_000, 10), ("blobs", 100_000, 2), ("blobs", 100_000, 10)]
MOST_RUNS, ENOUGH_SECONDS = 7, 1

# A kind of table, its values, and its reference partitions, in which 0 is noise. One cloud has none.
Labelled = tuple[str, Floats, list[Ints]]


def timed(call: Callable[[], Any]) -> Floats:
    """The median seconds by the clock and of CPU time."""
    runs: list[tuple[float, float]] = []
    while len(runs) < MOST_RUNS and sum(wall for wall, _ in runs) < ENOUGH_SECONDS:
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return np.median(runs, axis=0)


def race(name: str, ours: Callable, peer: str, theirs: Callable, tables: list[tuple[str, int, int]]) -> None:
    contenders = [ours]
    if importlib.util.find_spec(peer):
        contenders.append(partial(theirs, importlib.import_module(peer)))
    for contender in contenders:
        contender(SHAPES["blobs"](np.random.default_rng(0), 2000, 3))
    print(f"\n|Shape|Rows × columns|{name} (CPU time)|{peer}|Speed-up|\n|-|-|-|-|-|")
    for shape, n, width in tables:
        table = zscore(SHAPES[shape](np.random.default_rng(0), n, width))
        times = [timed(partial(contender, table)) for contender in contenders]
        cells = ["{:.3f} s ({:.3f})".format(*each) for each in times]
        cells += ["{:.1f}x ({:.1f}x)".format(*times[1] / times[0])] if times[1:] else ["not installed", ""]
        print(f"|{shape}|{n:,} × {width}|{'|'.join(cells)}|", flush=True)


def made_up(random: Generator) -> Iterator[Labelled]:
    for _ in range(20):
        n, seed = int(random.choice([100, 300, 1000, 3000])), int(random.integers(2**31))
        for table, planted in (
            make_moons(n, noise=random.uniform(0.04, 0.12), random_state=seed),
            make_circles(n, noise=random.uniform(0.03, 0.08), factor=0.45, random_state=seed),
        ):
            yield "Moons and rings", table, [planted + 1]
        k, width = int(random.integers(2, min(20, n // 25) + 1)), int(random.choice([2, 3, 5, 10, 20]))
        planted, centres = random.choice(k, n, p=random.dirichlet([4] * k)), random.normal(size=(k, width))
        centres *= random.uniform(4, 9) / np.median(np.sort(cdist(centres, centres))[:, 1])
        table = (
            centres[planted] + random.normal(size=(n, width)) * random.uniform(0.5, 1.2, (k, width))[planted]
        )
        yield "Blobs", table, [planted + 1]
        noise = random.uniform(table.min(axis=0), table.max(axis=0), (n // 8, width))
        yield "Blobs among noise", np.r_[table, noise], [np.append(planted + 1, [0] * len(noise))]
        means = random.integers(1, 6, (k, width + 2))[planted]
        yield "Groups of ratings", np.clip(np.rint(random.normal(means, 0.6)), 1, 5), [planted + 1]
        for cloud in (
            random.normal(size=(n, width)),
            random.random((n, width)),
            random.lognormal(0, 0.7, (n, width)),
            SHAPES["heavy_tails"](random, n, width),
        ):
            yield "One cloud", cloud, []
        yield "One cloud of ratings", SHAPES["likert"](random, n, width + 2), []


def in_folder(folder: Path) -> Iterator[Labelled]:
    for file in sorted(folder.glob("*/*.data.gz")):
        references = file.parent.glob(file.name.replace(".data.", ".labels*."))
        kind = "Real tables (uci)" if file.parent.name == "uci" else "Shapes"
        yield kind, np.loadtxt(file), [np.loadtxt(each).astype(int) for each in references]


def score(labels: Ints, references: list[Ints]) -> float:
    """The best adjusted Rand index; for one cloud, whether there is one cluster."""
    found = [adjusted_rand_score(each[each > 0], labels[each > 0]) for each in references]
    return max(found, default=float(labels.max() == 1))


def compare(tables: list[Labelled]) -> None:
    scores = defaultdict(list)
    for kind, values, references in tables:
        table = zscore(values[:, np.ptp(values, axis=0) > 0])
        every = {"columns": list(range(table.shape[1])), "standardize": None}
        tree = cw.hierarchical(table, method="genie", **every)
        told = max((score(tree.cut(each.max()).members, [each]) for each in references), default=np.nan)
        found = cw.density(table, **every).members, HDBSCAN(copy=True).fit(table).labels_ + 1
        scores[kind].append([*(score(labels, references) for labels in found), told])
    print("\n|Tables|Count|`cw.density`|scikit-learn's HDBSCAN|Genie, told k|\n|-|-|-|-|-|")
    for kind, rows in scores.items():
        means = "|".join("" if np.isnan(mean) else f"{mean:.2f}" for mean in np.mean(rows, axis=0))
        print(f"|{kind}|{len(rows)}|{means}|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["times", "scores"])
    parser.add_argument("--seed", type=int, default=100, help="of the made-up labelled tables")
    parser.add_argument("--folder", type=Path, help="a copy of Gagolewski's clustering benchmark suite")
    given = parser.parse_args()
    if given.only != "scores":
        race(
            "Genie",
            lambda table: cw.hierarchical(table, method="genie").cut(12),
            "genieclust",
            lambda peer, table: peer.Genie(12).fit_predict(table),
            GENIE_TABLES,
        )
        race(
            "HDBSCAN",
            cw.density,
            "fast_hdbscan",
            lambda peer, table: peer.HDBSCAN(min_cluster_size=len(table) // 100, min_samples=4).fit(table),
            HDBSCAN_TABLES,
        )
    if given.only != "times":
        compare(
            [*made_up(np.random.default_rng(given.seed)), *(in_folder(given.folder) if given.folder else [])]
        )


if __name__ == "__main__":
    with watched_by(Watcher()):
        main()
