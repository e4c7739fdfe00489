"""What each treatment of empty cells recovers, when cells are knocked out of complete labelled tables.

The score is the adjusted Rand index of Ward's cut, at the true k, with the classes. A row without a label
counts as a cluster of its own.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata, zscore
from sklearn import datasets
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.engine.arrays import Floats, Ints

TREATMENTS = ("drop", "impute", "pairwise", "estimate")
SHARES = (0.02, 0.1, 0.25)
ROWS, TRIALS = 500, 10
# Each cell's chance of being lost, relative to the mean.
LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "at random": np.ones_like,
    "where another variable is high": lambda x: np.roll(2 * rankdata(x, axis=0) / len(x), 1, axis=1),
    "where the value is high": lambda x: 2 * rankdata(x, axis=0) / len(x),
}


def labelled_tables(folder: Path | None) -> dict[str, tuple[Floats, Ints]]:
    found = {
        name: getattr(datasets, f"load_{name}")(return_X_y=True)
        for name in ("iris", "wine", "breast_cancer", "digits")
    }
    found["blobs"] = datasets.make_blobs(ROWS, 8, centers=6, cluster_std=2.5, random_state=0)
    for path in sorted(folder.glob("*.data.gz")) if folder else ():
        found[path.name.split(".")[0]] = (
            np.loadtxt(path),
            np.loadtxt(str(path).replace("data.gz", "labels0.gz")),
        )
    return found


def score(values: Floats, classes: Ints, **options: str) -> float:
    """NaN if the table is refused."""
    try:
        tree = cw.hierarchical(values, method="ward", columns=range(values.shape[1]), **options)
        labels = tree.cut(min(len(set(classes)), tree.n)).labels.astype(float).to_numpy()
    except ValueError:
        return np.nan
    return adjusted_rand_score(classes, np.where(np.isnan(labels), -np.arange(len(labels)), labels))


def trial(values: Floats, classes: Ints, loss: str, share: float, seed: int) -> dict[str, float]:
    random = np.random.default_rng(seed)
    rows = random.permutation(len(values))[:ROWS]
    values, classes = values[rows][:, values[rows].std(axis=0) > 0], classes[rows]
    gappy = np.where(random.random(values.shape) < share * LOSSES[loss](values), np.nan, values)
    scaled = zscore(gappy[:, np.nanstd(gappy, axis=0) > 0], nan_policy="omit")
    return {
        **{name: score(gappy, classes, missing=name) for name in TREATMENTS},
        "10 neighbours": score(KNNImputer(n_neighbors=10).fit_transform(scaled), classes),
        "complete": score(values, classes),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gaps", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="more tables: NAME.data.gz and NAME.labels0.gz")
    tables = labelled_tables(parser.parse_args().folder)
    print(", ".join(tables))
    scores = pd.DataFrame(
        {"loss": loss, "share": share, **trial(*table, loss, share, seed)}
        for loss in LOSSES
        for share in SHARES
        for table in tables.values()
        for seed in range(TRIALS)
    ).set_index(["loss", "share"])
    pd.set_option("display.width", 200, "display.max_columns", None)
    by_case = ["loss", "share"]
    print(
        "Mean score, with 0 for a refusal",
        scores.fillna(0).groupby(by_case, sort=False).mean().round(2),
        sep="\n",
    )
    print("Share refused", scores.isna().groupby(by_case, sort=False).mean().round(2), sep="\n")
    print(
        "Mean score where pairwise is not refused",
        scores.dropna(subset="pairwise").fillna(0).mean().round(3),
        sep="\n",
    )


if __name__ == "__main__":
    main()
