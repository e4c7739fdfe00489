"""Mixed tables, equal rows and single linkage in two columns: time and peak memory, printed as Markdown.

Each figure comes from a process of its own. Peers are timed if they can be imported. A peer that would
need a matrix of many gigabytes gets fewer rows, and its time is scaled by the square.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import clusterwidgets as cw
from benchmarks.measure import in_own_process, peak_bytes
from benchmarks.shapes import SHAPES
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

WARM_UP_ROWS, PEER_ROWS = 8_200, 8_000
MOST_RUNS, ENOUGH_SECONDS = 9, 1.0


def mixed(rows: int, numbers: int, levels: list[int], gaps: float = 0, groups: int = 5) -> pd.DataFrame:
    """Each group has its own means and its own shares of the categories."""
    random = np.random.default_rng(2027)
    group, columns = random.integers(groups, size=rows), {}
    for number in range(numbers):
        columns[f"x{number}"] = random.normal(0, 1.5, groups)[group] + random.normal(size=rows)
    for number, count in enumerate(levels):
        steps = random.dirichlet(np.full(count, 1 if groups > 1 else 50), groups).cumsum(axis=1)
        names = np.array([f"kind {chr(97 + level // 26)}{chr(97 + level % 26)}" for level in range(count)])
        codes = np.searchsorted((steps + np.arange(groups)[:, None]).ravel(), group + random.random(rows))
        columns[f"c{number}"] = names[codes % count]
    table = pd.DataFrame(columns)
    return table.mask(random.random(table.shape) < gaps)


MIXED = {
    "3 numbers, 4 categories": partial(mixed, numbers=3, levels=[2, 3, 4, 5]),
    "4 numbers, 8 categories, 4% empty": partial(
        mixed, numbers=4, levels=[2, 2, 3, 3, 4, 4, 5, 8], gaps=0.04
    ),
    "3 numbers, 5 categories of up to 200 levels": partial(mixed, numbers=3, levels=[4, 12, 20, 30, 200]),
    "5 numbers, 10 categories, no groups": partial(mixed, numbers=5, levels=[4] * 10, groups=1),
    "6 numbers, 25 categories, 2% empty": partial(mixed, numbers=6, levels=[2, 3, 4, 5, 6] * 5, gaps=0.02),
}


def answers(rows: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(2027).choice(["yes", "no"], (rows, 6)), columns=[*"abcdef"])


def points(shape: str, rows: int) -> np.ndarray:
    return SHAPES[shape](np.random.default_rng(2027), rows, 2)


def first_picture(table: Any, **options: Any) -> Callable[[], None]:
    """What it gives is not timed."""
    return cw.explore(table, **options).close


def page(table: Any, **options: Any) -> None:
    explorer = cw.explore(table, **options)
    explorer.wait()
    with tempfile.TemporaryDirectory() as folder:
        explorer.save_html(Path(folder, "page.html"))
    explorer.close()


def tree(table: Any, **options: Any) -> None:
    cw.hierarchical(table, **options)


def by_gower_package(table: pd.DataFrame) -> None:
    import fastcluster
    import gower

    # It takes no empty cells.
    is_text = (table.dtypes != "float64").to_numpy()
    codes = table.apply(lambda cells: cells.fillna(0) if cells.dtype == float else cells.factorize()[0])
    matrix = gower.gower_matrix(codes.to_numpy(float), cat_features=is_text)
    fastcluster.linkage(np.sqrt(squareform(matrix, checks=False)), "ward")


def by_fastcluster(table: pd.DataFrame) -> None:
    import fastcluster

    fastcluster.linkage(pdist((table == "yes").to_numpy(), "hamming"), "average")


def by_quitefastmst(table: np.ndarray) -> None:
    import quitefastmst

    quitefastmst.mst_euclid(table)


def _measure_here(work: Callable, make: Callable, rows: int) -> tuple[float, float, int]:
    times: list[tuple[float, float]] = []
    with watched_by(Watcher()):
        for table, runs in ((make(min(rows // 4, WARM_UP_ROWS)), 1), (make(rows), MOST_RUNS)):
            times.clear()
            while len(times) < runs and sum(wall for wall, _ in times) < ENOUGH_SECONDS:
                wall, cpu = time.perf_counter(), time.process_time()
                finish = work(table)
                times.append((time.perf_counter() - wall, time.process_time() - cpu))
                if finish:
                    finish()
    return *np.median(times, axis=0), peak_bytes()


def cell(work: Callable, make: Callable, rows: int, measured_rows: int | None = None) -> str:
    try:
        seconds, cpu, peak = in_own_process(_measure_here, work, make, measured_rows or rows)
    except ImportError:
        return "not installed"
    if measured_rows:
        return f"{seconds * (rows / measured_rows) ** 2:.0f} s, from {measured_rows:,} rows"
    return f"{seconds:.3g} s ({cpu:.3g} s of CPU), {peak / 1e6:,.0f} MB"


def show(*cells: str) -> None:
    print("", *cells, "", sep="|", flush=True)


def heading(*cells: str) -> None:
    print()
    show(*cells)
    show(*"-" * len(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["mixed", "equal", "single"])
    parser.add_argument("--rows", type=int, default=100_000, help="of the mixed tables")
    parser.add_argument("--quick", action="store_true", help="the headline figures, in about three minutes")
    given = parser.parse_args()

    if given.only in (None, "mixed"):
        last = [] if given.quick else ["TwoStep to a saved page"]
        heading(f"{given.rows:,} rows", "First picture", "By TwoStep", "Tree by gower and fastcluster", *last)
        for name, make in [*MIXED.items()][: 4 if given.quick else None]:
            show(
                name,
                cell(first_picture, make, given.rows),
                cell(partial(first_picture, method="twostep"), make, given.rows),
                cell(by_gower_package, make, given.rows, PEER_ROWS),
                *(cell(partial(page, method="twostep"), make, given.rows) for _ in last),
            )
    if given.only in (None, "equal"):
        heading("50,000 x 6 yes/no answers", "Ours", "fastcluster")
        show("First picture", cell(first_picture, answers, 50_000), "")
        average = cell(partial(tree, method="average"), answers, 50_000)
        show("Average linkage", average, cell(by_fastcluster, answers, 50_000, PEER_ROWS))
        for metric, method in [("jaccard", "complete"), ("dice", "diana")][: 0 if given.quick else None]:
            show(
                f"{method}, {metric}", cell(partial(tree, method=method, metric=metric), answers, 50_000), ""
            )
    if given.only in (None, "single"):
        heading("Single linkage in 2 columns", "Ours, from the table to the tree", "quitefastmst, the edges")
        for rows in [100_000] if given.quick else [20_000, 100_000, 1_000_000]:
            for shape in ("blobs", "uniform", "heavy_tails", "chain"):
                make, ours = partial(points, shape), partial(tree, method="single", standardize=None)
                show(f"{rows:,}, {shape}", cell(ours, make, rows), cell(by_quitefastmst, make, rows))


if __name__ == "__main__":
    main()
