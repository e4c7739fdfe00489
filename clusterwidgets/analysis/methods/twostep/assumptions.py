"""Checks of what the log-likelihood distance assumes inside each cluster.

Tests alone reject everything in a large table, so an assumption is `doubtful` only where the departure
is both significant and large enough to matter.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.describing.contingency import chi_square
from clusterwidgets.engine.describing.moments import Groups, moments, ratio
from clusterwidgets.engine.describing.tails import log_chi_square_tail, log_f_tail

ALPHA = 0.05
LARGE_EFFECTS = {"independence": 0.3, "normality": 1.0, "multinomial": 0.3}
# Pairs are checked among this many variables of each kind.
MOST_PAIRED = 50
# The normality test needs this many rows.
FEWEST_ROWS = 8
# A cluster's rows are compared in this many runs of the table's order.
RUNS = 4

# The variables, the test, its statistic, its p-value and the size of the departure.
Finding = tuple[str, str, float, float, float]


def assumption_table(
    numbers: Floats, number_names: list[str], codes: Ints, code_names: list[str], members: Ints
) -> pd.DataFrame:
    """`codes` count from 0 for each variable, and `members` from 1."""
    groups = Groups(members, int(members.max()))
    found = moments(numbers, groups)
    residuals = numbers - found.means[members - 1]
    scores = np.nan_to_num(ratio(residuals, found.sds[members - 1]))
    continuous = dict(zip(number_names, residuals.T, strict=True))
    categorical = dict(zip(code_names, codes.T, strict=True))
    checks = {
        "independence": [
            *_correlations(continuous, len(members) - groups.k),
            *_mean_differences(continuous, categorical, groups),
            *_associations(categorical, groups),
        ],
        "normality": list(_normality(dict(zip(number_names, scores.T, strict=True)))),
        "multinomial": list(_drifts(categorical, groups)),
    }
    rows = [
        (assumption, *finding, finding[3] < ALPHA / len(findings) and finding[4] >= LARGE_EFFECTS[assumption])
        for assumption, findings in checks.items()
        for finding in sorted(findings, key=lambda finding: -np.nan_to_num(finding[4]))
    ]
    columns = ["assumption", "variables", "test", "statistic", "p", "effect", "doubtful"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[:2])


def _correlations(residuals: dict[str, Floats], df: int) -> Iterator[Finding]:
    for (first, x), (second, y) in combinations(list(residuals.items())[:MOST_PAIRED], 2):
        r = float(np.clip(ratio(x @ y, np.sqrt((x @ x) * (y @ y))), -1, 1))
        f = r * r * (df - 1) / max(1 - r * r, 1e-300)
        yield f"{first} × {second}", "correlation", r, _p(log_f_tail(f, 1, df - 1)), abs(r)


def _mean_differences(
    residuals: dict[str, Floats], categorical: dict[str, Ints], groups: Groups
) -> Iterator[Finding]:
    for second, codes in list(categorical.items())[:MOST_PAIRED]:
        _, cells, sizes = np.unique(codes * groups.k + groups.labels, return_inverse=True, return_counts=True)
        df, error_df = len(sizes) - len(np.unique(groups.labels)), len(codes) - len(sizes)
        for first, x in list(residuals.items())[:MOST_PAIRED]:
            share = float(ratio((np.bincount(cells, x) ** 2 / sizes).sum(), x @ x)) if df else np.nan
            f = float(ratio(share * error_df, (1 - share) * df))
            yield f"{first} × {second}", "F", f, _p(log_f_tail(f, df, error_df)), np.sqrt(share)


def _associations(categorical: dict[str, Ints], groups: Groups) -> Iterator[Finding]:
    clusters = groups.rows()
    for (first, x), (second, y) in combinations(list(categorical.items())[:MOST_PAIRED], 2):
        yield f"{first} × {second}", "chi-square", *_summed([(x[rows], y[rows]) for rows in clusters])


def _drifts(categorical: dict[str, Ints], groups: Groups) -> Iterator[Finding]:
    """Any shares are multinomial, so what can fail is their being the same throughout the table."""
    runs = [(rows, np.arange(len(rows)) * RUNS // max(len(rows), 1)) for rows in groups.rows()]
    for name, codes in categorical.items():
        yield name, "chi-square", *_summed([(codes[rows], run) for rows, run in runs])


def _summed(pairs: list[tuple[Ints, Ints]]) -> tuple[float, float, float]:
    """Chi-square summed over the clusters, its p-value, and Cramér's V averaged over their rows."""
    statistic, df, strength, count = 0.0, 0, 0.0, 0
    for first, second in pairs:
        table = np.zeros((first.max(initial=0) + 1, second.max(initial=0) + 1))
        np.add.at(table, (first, second), 1)
        part, freedom, v = chi_square(table)
        if freedom:
            statistic, df, strength = statistic + part, df + freedom, strength + v * v * len(first)
        count += len(first)
    return statistic, _p(log_chi_square_tail(statistic, df)), float(np.sqrt(strength / count))


def _normality(scores: dict[str, Floats]) -> Iterator[Finding]:
    from scipy import stats

    for name, x in scores.items():
        if len(x) < FEWEST_ROWS or not x.any():
            yield name, "D'Agostino-Pearson", np.nan, np.nan, np.nan
            continue
        statistic, p = stats.normaltest(x)
        # A kurtosis of 2 is about as telling as a skewness of 1.
        effect = max(abs(stats.skew(x)), abs(stats.kurtosis(x)) / 2)
        yield name, "D'Agostino-Pearson", float(statistic), float(p), float(effect)


def _p(log_p: Floats) -> float:
    return float(np.exp(log_p[0]))
