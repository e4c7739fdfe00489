"""Time the functions that describe clusters, on a tall, a weighted and a wide table."""

import time
from collections.abc import Callable
from statistics import median

import numpy as np
import pandas as pd

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.building import build_space

RUNS = 3
CLUSTERS = 6
# Rows, variables and whether the rows have weights.
TABLES = {
    "100,000 x 10": (100_000, 10, False),
    "100,000 x 10, weighted": (100_000, 10, True),
    "500 x 5,000": (500, 5_000, False),
    "500 x 5,000, weighted": (500, 5_000, True),
}
CALLS: dict[str, Callable[[cw.Partition], object]] = {
    "describe()": lambda part: part.describe(),
    "profile().statistics": lambda part: part.profile().statistics,
    "anova()": lambda part: part.anova(),
    "importance(by_cluster=True)": lambda part: part.importance(by_cluster=True),
    "doubtful()": lambda part: part.doubtful(),
    "crosstab(by)": lambda part: part.crosstab("region").cluster_coordinates,
    "discriminant()": lambda part: part.discriminant().confusion,
}


def planted(rows: int, variables: int, weighted: bool) -> cw.Partition:
    random = np.random.default_rng(0)
    members = random.integers(CLUSTERS, size=rows)
    table = pd.DataFrame(random.normal(size=(CLUSTERS, variables))[members] * 2)
    table = (table + random.normal(size=table.shape)).add_prefix("x")
    table["region"] = random.choice([*"ABCDEFGH"], rows)
    weights = random.uniform(0.5, 2, rows) if weighted else None
    return cw.Partition(build_space(table, {"case_weights": weights}), members + 1)


def milliseconds(call: Callable[[cw.Partition], object], part: cw.Partition) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        call(part)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def main() -> None:
    parts = [planted(*shape) for shape in TABLES.values()]
    print(f"|Milliseconds|{'|'.join(TABLES)}|\n|-|{'-|' * len(TABLES)}")
    for name, call in CALLS.items():
        print(f"|`{name}`|{'|'.join(f'{milliseconds(call, part):,.0f}' for part in parts)}|", flush=True)


if __name__ == "__main__":
    main()
