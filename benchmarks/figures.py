"""Time a figure from a script, and a clustermap from the table to its file beside seaborn's."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import seaborn
from matplotlib import pyplot

import clusterwidgets as cw

ENDINGS = ("svg", "png", "pdf")


def table_of(rows: int, columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(rows + columns)
    values = rng.normal(0, 1.5, (6, columns))[rng.integers(6, size=rows)] + rng.normal(size=(rows, columns))
    return pd.DataFrame(values, [f"row {row}" for row in range(rows)]).add_prefix("v")


def seconds(work: Callable[..., object], *arguments: object) -> str:
    """The median of three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return f"{np.median(times):.2f}"


def ours(table: pd.DataFrame, path: Path) -> None:
    explorer = cw.explore(table, k=6)
    explorer.save_figure(path, "clustermap")
    explorer.close()


def seaborns(table: pd.DataFrame, path: Path) -> None:
    seaborn.clustermap(table, method="ward", z_score=1).savefig(path, dpi=200)
    pyplot.close("all")


def main() -> None:
    pyplot.switch_backend("agg")
    with TemporaryDirectory() as folder:
        paths = [Path(folder) / f"figure.{ending}" for ending in ENDINGS]
        print("Seconds as SVG, PNG and PDF\n|Table|explorer|dendrogram|biplot|clustermap|\n|-|-|-|-|-|")
        for rows, columns in ((2000, 10), (2000, 100), (200, 2000)):
            explorer = cw.explore(table_of(rows, columns), k=6)
            explorer.close()
            explorer.wait()
            cells = (
                ", ".join(seconds(explorer.save_figure, path, view) for path in paths)
                for view in ("explorer", "dendrogram", "biplot", "clustermap")
            )
            print(f"|{rows:,} x {columns:,}|{'|'.join(cells)}|", flush=True)
        print("\n|From the table to a clustermap|clusterwidgets|seaborn|\n|-|-|-|")
        for columns in (20, 100):
            table = table_of(5000, columns)
            for path in paths[1:]:
                times = (seconds(draw, table, path) for draw in (ours, seaborns))
                print(f"|5,000 x {columns}, {path.suffix}|{'|'.join(times)}|", flush=True)


if __name__ == "__main__":
    main()
