"""Which variables tell the clusters apart: analysis of variance, and importance overall and by cluster."""

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Features
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.describing.contingency import chi_square, squared_residuals
from clusterwidgets.engine.describing.moments import Groups, moments, one_way, ratio
from clusterwidgets.engine.describing.tails import log_chi_square_tail, log_f_tail

ALPHA = 0.05


def anova_table(features: Features, groups: Groups) -> pd.DataFrame:
    if not len(features.numeric):
        raise ValueError(
            "Analysis of variance needs numbers, and these are categories. See their importance instead."
        )
    found = one_way(moments(features.numbers, groups))
    columns = {
        "cluster_mean_square": found.between,
        "cluster_df": found.df_between,
        "error_mean_square": found.within,
        "error_df": found.df_within,
        "F": found.f,
        "p": np.exp(found.log_p),
        "eta_squared": found.explained,
        "role": features.roles[features.numeric],
    }
    return pd.DataFrame(columns, features.names[features.numeric])


def _cases_by_category(features: Features, groups: Groups, column: int) -> Floats:
    return groups.as_cases(*groups.tally(features.values[:, column], len(features.levels[column])))


def importance_table(features: Features, groups: Groups) -> pd.DataFrame:
    statistic, df, effect, log_p = np.empty((4, len(features.names)))
    found, numeric, nominal = one_way(moments(features.numbers, groups)), features.numeric, features.nominal
    statistic[numeric], df[numeric], log_p[numeric] = found.f, found.df_between, found.log_p
    effect[numeric] = np.sqrt(found.explained)
    for column in nominal:
        statistic[column], df[column], effect[column] = chi_square(
            _cases_by_category(features, groups, column)
        )
    log_p[nominal] = log_chi_square_tail(statistic[nominal], df[nominal])
    # A variable that is constant inside every cluster has p = 0, and must not flatten all the others.
    largest = -log_p[np.isfinite(log_p)].min(initial=0)
    columns = {
        "importance": np.minimum(np.abs(log_p) / (largest or 1), 1),
        "test": np.where(features.ordered, "F", "chi-square"),
        "statistic": statistic,
        "df": df,
        "p": np.exp(log_p),
        "effect": effect,
        "role": features.roles,
    }
    return pd.DataFrame(columns, features.names)


def importance_by_cluster(features: Features, groups: Groups, clusters: pd.Index) -> pd.DataFrame:
    from scipy import special

    statistic, df, log_p, critical = np.empty((4, groups.k, len(features.names)))
    found, numeric, nominal = moments(features.numbers, groups), features.numeric, features.nominal
    whole, level = found.pooled(), ALPHA / max(groups.k, 1)
    gaps = np.where(whole.squares > 0, found.means - whole.means, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic[:, numeric] = t = gaps * np.sqrt(found.cases) / found.sds
    df[:, numeric] = freedom = np.maximum(found.cases - 1, 0)
    log_p[:, numeric] = log_f_tail(t**2, 1, freedom)
    distinct, places = np.unique(freedom, return_inverse=True)
    critical[:, numeric] = special.stdtrit(distinct, 1 - level / 2)[places].reshape(freedom.shape)
    for column in nominal:
        table = _cases_by_category(features, groups, column)
        statistic[:, column] = ratio(squared_residuals(table).sum(axis=1), table.any(axis=1))
        df[:, column] = max(table.any(axis=0).sum() - 1, 0)
    log_p[:, nominal] = log_chi_square_tail(statistic[:, nominal], df[:, nominal])
    critical[:, nominal] = special.chdtri(df[:1, nominal], level)
    columns = {
        "test": np.tile(np.where(features.ordered, "t", "chi-square"), groups.k),
        "statistic": statistic.ravel(),
        "df": df.ravel(),
        "p": np.exp(log_p).ravel(),
        "critical": critical.ravel(),
        "stands_out": (log_p < np.log(level)).ravel(),
        "role": np.tile(features.roles, groups.k),
    }
    return pd.DataFrame(columns, pd.MultiIndex.from_product([clusters, features.names]))
