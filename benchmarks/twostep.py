"""Time cw.twostep beside scikit-learn's Birch, and on a Parquet file that is never in memory at once."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import clusterwidgets as cw
from benchmarks.measure import in_own_process, peak_bytes
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

CLUSTERS, COLUMNS = 12, 10
ROWS, FILE_ROWS, ROW_GROUP = 1_000_000, 20_000_000, 1_000_000
# How far the planted centres reach, in standard deviations of a cluster.
REACHES = {"separated": 10.0, "overlapping": 3.0}
# Birch's thresholds that leave it about as many sub-clusters as TwoStep has.
THRESHOLDS = {"separated": 0.545, "overlapping": 1.6}


def planted(shape: str, rows: int, seed: int = 0) -> tuple[Floats, Ints]:
    centres = np.random.default_rng(2027).uniform(-1, 1, (CLUSTERS, COLUMNS)) * REACHES[shape]
    random = np.random.default_rng(seed)
    groups = random.integers(CLUSTERS, size=rows)
    return centres[groups] + random.normal(size=(rows, COLUMNS)), groups


def ours(table: Floats, shape: str) -> tuple[Any, int]:
    part = cw.twostep(table, k=CLUSTERS)
    return part.labels, part.subclusters.hierarchy.n


def birch(table: Floats, shape: str) -> tuple[Any, int]:
    from sklearn.cluster import Birch
    from sklearn.preprocessing import scale

    model = Birch(threshold=THRESHOLDS[shape], n_clusters=CLUSTERS).fit(scale(table))
    return model.labels_, len(model.subcluster_centers_)


def in_memory(contender: Callable[..., tuple[Any, int]], shape: str) -> str:
    from sklearn.metrics import adjusted_rand_score

    table, groups = planted(shape, ROWS)
    contender(table[:2000], shape)
    start = time.perf_counter()
    labels, subclusters = contender(table, shape)
    seconds = time.perf_counter() - start
    return f"{seconds:.2f}|{subclusters}|{adjusted_rand_score(groups, labels):.4f}"


def write(path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    schema = pa.schema({f"x{column}": pa.float64() for column in range(COLUMNS)})
    with parquet.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for seed in range(FILE_ROWS // ROW_GROUP):
            writer.write_table(pa.table(list(planted("separated", ROW_GROUP, seed)[0].T), schema=schema))


def from_file(path: Path, blocksize: str) -> str:
    import dask.dataframe as dd

    start = time.perf_counter()
    part = cw.twostep(dd.read_parquet(path, blocksize=blocksize))
    fitted = time.perf_counter()
    labels = part.labels.compute()
    labelled = time.perf_counter()
    peak = peak_bytes()

    from sklearn.metrics import adjusted_rand_score

    recovery = adjusted_rand_score(planted("separated", ROW_GROUP)[1], labels.iloc[:ROW_GROUP])
    return f"{fitted - start:.1f}|{labelled - fitted:.1f}|{peak / 1e9:.2f}|{part.k}|{recovery:.4f}"


def _quietly(work: Callable[..., Any], *arguments: Any) -> Any:
    with watched_by(Watcher()):
        return work(*arguments)


def alone(work: Callable[..., Any], *arguments: Any) -> Any:
    return in_own_process(_quietly, work, *arguments)


def main() -> None:
    print("|Clusters|Method|Seconds|Sub-clusters|Adjusted Rand|\n|-|-|-|-|-|")
    for shape in REACHES:
        for name, contender in [("TwoStep", ours), ("Birch", birch)]:
            print(f"|{shape}|{name}|{alone(in_memory, contender, shape)}|", flush=True)
    print("\n|File, GB|Blocksize|Fit, s|Labels, s|Peak memory, GB|k|Adjusted Rand|\n|-|-|-|-|-|-|-|")
    with TemporaryDirectory() as folder:
        alone(write, path := Path(folder) / "rows.parquet")
        print(f"|{path.stat().st_size / 1e9:.1f}|100MB|{alone(from_file, path, '100MB')}|", flush=True)


if __name__ == "__main__":
    main()
