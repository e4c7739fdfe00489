"""How well each linkage finds known groups under each measure, printed as Markdown."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw
from clusterwidgets.engine.arrays import Floats, Ints

LINKAGES = ("average", "complete", "flexible", "ward", "ward.D")
ROWS = 600


def categories(random: Generator, groups: Ints, width: int = 14) -> pd.DataFrame:
    """Latent classes: each group has its own odds for the four answers to each question."""
    odds = random.dirichlet(np.full(4, random.uniform(0.7, 2)), (groups.max() + 1, width))
    answers = (random.random((len(groups), width, 1)) > odds[groups].cumsum(axis=2)).sum(axis=2)
    return pd.DataFrame(answers).map("abcd".__getitem__).add_prefix("q")


def numbers(random: Generator, groups: Ints, width: int = 8) -> pd.DataFrame:
    """Groups of unequal spread, with heavy tails."""
    centres, spreads = random.normal(0, 1.4, (groups.max() + 1, width)), random.uniform(0.6, 1.3, 8)
    noise = random.standard_t(5, (len(groups), width)) * spreads[groups, None]
    return pd.DataFrame(centres[groups] + noise).add_prefix("x")


def mixed(random: Generator, groups: Ints) -> pd.DataFrame:
    return numbers(random, groups, 6).join(categories(random, groups, 5))


def binary(random: Generator, groups: Ints) -> pd.DataFrame:
    """From rare ticks to even odds."""
    odds = random.beta(1, random.uniform(1, 5), (groups.max() + 1, 30))
    return pd.DataFrame((random.random((len(groups), 30)) < odds[groups]).astype(int))


def _around(random: Generator, groups: Ints, centres: Floats, noise: float) -> Floats:
    """Some rows lie much farther from their centre than others."""
    spreads = noise * random.lognormal(0, 0.35, (len(groups), 1))
    return centres[groups] + spreads * random.normal(size=(len(groups), centres.shape[1]))


def embeddings(random: Generator, groups: Ints) -> pd.DataFrame:
    """Topics that share a direction, in dimensions of falling variance."""
    topics = random.normal(size=(groups.max() + 1, 128)) + random.normal(size=128)
    return pd.DataFrame(_around(random, groups, topics, 1.8) / np.arange(1, 129) ** 0.3)


def profiles(random: Generator, groups: Ints) -> pd.DataFrame:
    """Like genes over time: a group shares a shape, at any level and amplitude."""
    shapes = random.normal(size=(groups.max() + 1, 16))
    amplitudes, levels = random.lognormal(0, 0.5, (2, len(groups), 1))
    return pd.DataFrame(_around(random, groups, shapes, 1.1) * amplitudes + 5 * levels)


def counts(random: Generator, groups: Ints) -> pd.DataFrame:
    """Like species at sites: overdispersed, with unequal totals."""
    rates = random.lognormal(0, 0.8, (groups.max() + 1, 25))[groups] * random.lognormal(0, 0.8, 25)
    effort = random.lognormal(0.5, 0.4, (len(groups), 1))
    return pd.DataFrame(random.poisson(rates * effort * random.gamma(2, 0.5, rates.shape)))


KINDS: dict[Callable[[Generator, Ints], pd.DataFrame], tuple[str, ...]] = {
    mixed: ("gower", "gower_root"),
    categories: ("gower", "hamming"),
    binary: ("simple_matching", "jaccard", "dice", "phi", "yule_q", "russell_rao", "kulczynski_1", "pattern"),
    embeddings: ("cosine",),
    profiles: ("pearson", "spearman", "cosine"),
    counts: ("braycurtis", "chisq", "ph2"),
    numbers: ("manhattan", "chebyshev", "canberra", "mahalanobis"),
}


def made_up(make: Callable, count: int, seed: int) -> Iterator[tuple[pd.DataFrame, Ints]]:
    """Two to eight groups, of like sizes in half of the tables and of very unlike sizes in the rest."""
    for number in range(count):
        random, k = np.random.default_rng([seed, number]), 2 + number % 7
        groups = random.choice(k, ROWS, p=random.dirichlet(np.full(k, 20 if number % 2 else 1.5)))
        yield make(random, groups), groups


def from_folder(folder: Path, kind: str) -> Iterator[tuple[pd.DataFrame, Ints]]:
    for path in sorted(folder.glob(f"{kind}-*")):
        table = cw.read_table(path)
        yield table.drop(columns="truth"), pd.factorize(table["truth"])[0]


def scores(table: pd.DataFrame, groups: Ints, metric: str) -> list[tuple[float, float, bool]]:
    """For each linkage, the three figures of a cell."""
    found = []
    for method in LINKAGES:
        tree = cw.hierarchical(table, metric=metric, method=method)
        truth = groups[tree.rows]
        ks = len(set(truth)), int(tree.sweep(10)["silhouette"].idxmax())
        told, untold = (adjusted_rand_score(truth, tree.cut(k).members) for k in ks)
        found.append((told, untold, tree.cut(ks[1]).sizes.max() > 0.9 * tree.n))
    return found


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.default_linkage", description=__doc__)
    parser.add_argument("--count", type=int, default=28, help="made-up tables of each kind")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument(
        "--folder", type=Path, help="use its tables, named like mixed-NAME.csv, with groups in a column truth"
    )
    options = parser.parse_args()

    print(
        "Mean adjusted Rand index at the true k; the same at the k in 2..10 with the best silhouette; and\n"
        "how often that cut has nine tenths of the rows in one cluster.\n"
    )
    print("", "Tables", "Measure", *LINKAGES, "\n" + "|-" * (len(LINKAGES) + 2), "", sep="|")
    for make, metrics in KINDS.items():
        folder, kind = options.folder, make.__name__
        tables = list(from_folder(folder, kind) if folder else made_up(make, options.count, options.seed))
        for metric in metrics if tables else ():
            found = []
            for table, groups in tables:
                try:
                    found.append(scores(table, groups, metric))
                except ValueError:  # The measure is undefined for some of its rows.
                    continue
            cells = (
                ["{:.2f}; {:.2f}; {:.0%}".format(*each) for each in np.mean(found, axis=0)] if found else []
            )
            print("", f"{len(found)} {kind}", metric, *cells, "", sep="|", flush=True)


if __name__ == "__main__":
    main()
