"""How often the verdict, the opening k and `method="auto"` are right, and what they cost."""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import zscore
from sklearn import datasets
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from benchmarks.planted import SINGLE_PEAKED, answers, round_groups, shapes, single_peaked
from clusterwidgets.analysis.choosing.structure import structure_of
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.results.opening import opening_cuts

ROWS, WIDTHS = (50, 100, 300, 1000, 10_000, 100_000), (2, 3, 5, 10, 20, 50)
TABLES = 100


def verdict(table):
    return structure_of(build_space(table, {})).verdict


def verdicts(random):
    rows = {}
    for kind in SINGLE_PEAKED:
        rows[kind] = [verdict(single_peaked(kind, n, width, random)) for n in ROWS * 3 for width in WIDTHS]
    for levels, kind in ((2, "yes or no"), (4, "categories")):
        sizes = [(n, width) for n in ROWS[:5] for width in WIDTHS]
        rows[f"{kind}, at random"] = [verdict(answers(1, *size, levels, random)[0]) for size in sizes]
        planted = (
            answers(random.integers(2, 5), n, width, levels, random)[0] for n, width in sizes if width > 5
        )
        rows[f"{kind}, in groups"] = [*map(verdict, planted)]
    for apart in (4, 5, 7):
        tables = (
            round_groups(random.integers(2, 7), random.choice(WIDTHS), random, apart, (30, 150), 1.3)[0]
            for _ in range(TABLES)
        )
        rows[f"groups {apart} SD apart"] = [*map(verdict, tables)]
    shares = {name: pd.Series(found).value_counts(normalize=True) for name, found in rows.items()}
    print(pd.DataFrame(shares).T.fillna(0).round(2), end="\n\n")


def opening(random):
    hits = []
    for trial in range(2 * TABLES):
        k, sizes = random.integers(2, 31), [(15, 200), (8, 60), (30, 600)][trial % 3]
        explorer = cw.explore(round_groups(k, random.choice(WIDTHS), random, 7, sizes, 20)[0])
        silhouettes = explorer._state.scene.scores["silhouette"][:60]
        hits.append({"opening k": explorer.k == k, "best silhouette": np.nanargmax(silhouettes) + 1 == k})
        explorer.close()
    print("On the planted k, for 2 to 30 groups:", pd.DataFrame(hits).mean().round(3).to_dict(), end="\n\n")


def labelled(folder, random):
    for path in sorted(folder.glob("*/*.data.gz")) if folder else ():
        references = [np.loadtxt(each) for each in path.parent.glob(path.name.replace("data.gz", "labels*"))]
        yield (
            "battery, real" if path.parent.name == "uci" else "battery, shapes",
            np.loadtxt(path),
            references,
        )
    for values, labels in shapes(random):
        yield "generated shapes", values, [labels + 1]
    for name in ("iris", "breast_cancer", "digits"):
        values, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield "scikit-learn's tables", values, [labels + 1]


def scores(folder, random):
    rows = []
    for group, values, references in labelled(folder, random):
        values = values[:, values.std(axis=0) > 0]

        def score(labels, references=references):
            return max(
                adjusted_rand_score(each[each > 0], np.asarray(labels)[each > 0]) for each in references
            )

        def told(method, values=values, references=references):
            tree = cw.hierarchical(values, method=method)
            return max(score(tree.cut(int(each.max())).labels) for each in references)

        rows.append(
            {
                "tables": group,
                "auto": score(cw.explore(values, method="auto").labels),
                "as it opens": score(cw.explore(values).labels),
                "scikit-learn's HDBSCAN": score(HDBSCAN(copy=True).fit_predict(zscore(values))),
                "Ward, told k": told("ward"),
                "Genie, told k": told("genie"),
                "verdict is none": verdict(values) == "none",
            }
        )
    print(pd.DataFrame(rows).groupby("tables").mean().round(3).to_string(), end="\n\n")


def seconds(work):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(3))


def times(random):
    tables = {
        f"{n:,} x {width}": datasets.make_blobs(n, width, centers=6, random_state=random.integers(999))[0]
        for n, width in [(50, 4), (1000, 10), (5000, 10), (100_000, 10), (5000, 384), (200, 20_000)]
    }
    moons = datasets.make_moons(100_000, noise=0.05, random_state=0)[0]
    tables["100,000 x 10, moons"] = moons @ random.normal(size=(2, 10)) + random.normal(
        0, 0.01, (100_000, 10)
    )
    rows = {}
    for name, table in tables.items():
        scene = cw.explore(table)._state.scene
        tree, silhouettes = scene.tree, scene.scores["silhouette"]
        rows[name] = {
            "explore": seconds(lambda table=table: cw.explore(table).close()),
            "its opening k": seconds(
                lambda tree=tree, by_k=silhouettes: opening_cuts(
                    tree.space, tree.method, tree.hierarchy, by_k
                )
            ),
            "verdict, afterwards": seconds(
                lambda space=tree.space: (space.memo.clear(), structure_of(space))
            ),
            "auto": seconds(lambda table=table: cw.explore(table, method="auto").close()),
        }
    print(pd.DataFrame(rows).T.round(3).to_string())


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.choosing", description=__doc__)
    parser.add_argument("parts", nargs="*", default=["verdicts", "opening", "scores", "times"])
    parser.add_argument("--battery", type=Path, help="a folder of Gagolewski's benchmark suite")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    parts = {
        "verdicts": verdicts,
        "opening": opening,
        "scores": lambda random: scores(options.battery, random),
        "times": times,
    }
    for name in options.parts:
        parts[name](np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
