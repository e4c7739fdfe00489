"""Time the choice of columns and rows beside the explorer's first picture. The target is under a tenth."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import clusterwidgets as cw
from clusterwidgets.data.roles import roles_of
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

SIZES = [(100_000, 50), (200, 20_000)]


def tables(rows: int, columns: int) -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(0)
    values = random.normal(0, 2, (6, columns))[np.arange(rows) % 6] + random.normal(size=(rows, columns))
    decimals = pd.DataFrame(values).add_prefix("gene")
    counts = pd.DataFrame(random.poisson(np.exp(3 + values / 4))).add_prefix("gene")
    untidy = counts.iloc[:, 5:].mask(random.random((rows, columns - 5)) < 0.02)
    annotations = {
        "CustomerID": random.permutation(rows),
        "name": [f"customer {row}" for row in range(rows)],
        "year": random.integers(2000, 2025, rows),
        "region": random.integers(1, 7, rows),
        "rating": random.choice(["poor", "fair", "good"], rows),
    }
    return {
        "decimals": decimals,
        "counts": counts,
        "counts, gaps and annotations": untidy.join(pd.DataFrame(annotations)),
    }


def first_picture(table: pd.DataFrame) -> None:
    cw.explore(table).close()


def timed(work: Callable[[], Any], runs: int) -> float:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def main() -> None:
    print("|Table|Roles, s|`cw.explore`, s|Share|\n|-|-|-|-|")
    with watched_by(Watcher()):
        first_picture(tables(9000, 10)["decimals"])
        for rows, columns in SIZES:
            for name, table in tables(rows, columns).items():
                roles = timed(partial(roles_of, table, {}), 5)
                whole = timed(partial(first_picture, table), 1 if rows > columns else 3)
                print(
                    f"|{rows:,} x {columns:,}, {name}|{roles:.3f}|{whole:.2f}|{roles / whole:.1%}|",
                    flush=True,
                )


if __name__ == "__main__":
    main()
