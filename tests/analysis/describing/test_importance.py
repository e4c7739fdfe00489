import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import clusterwidgets as cw
from clusterwidgets.engine.describing.tails import log_chi_square_tail, log_f_tail

SHOPPERS = (
    "647323 231454 726413 464536 132264 646334 536334 737414 243363 353646 "
    "132353 545424 221544 464647 654214 354647 447225 372643 463727 232472"
)


@pytest.fixture(scope="module")
def cars():
    table = cw.datasets.mtcars().astype({"gear": "category"})
    table.iloc[[1, 7], table.columns.get_loc("qsec")] = np.nan
    return table, cw.hierarchical(table, columns=["mpg", "hp", "wt"]).cut(3)


def test_the_f_ratios_of_the_shopping_example():
    table = np.array([[*map(int, row)] for row in SHOPPERS.split()])
    anova = cw.hierarchical(table, standardize=None).cut(3).anova()
    assert_allclose(anova["F"], [47.888, 21.505, 37.670, 21.585, 27.614, 11.363], atol=5e-4)
    assert anova[["cluster_df", "error_df", "role"]].iloc[0].tolist() == [2, 17, "descriptive"]


def test_importance_follows_scipys_p_values(cars):
    table, part = cars
    found = part.importance(["hp", "qsec", "gear"])
    by_cluster = table.groupby(part.labels, observed=True)
    tests = [stats.f_oneway(*(rows[name].dropna() for _, rows in by_cluster)) for name in ("hp", "qsec")]
    tests.append(stats.chi2_contingency(pd.crosstab(part.labels, table["gear"])))
    log_p = np.log([test.pvalue for test in tests])
    assert_allclose(found["statistic"], [test.statistic for test in tests])
    assert_allclose(found["importance"], log_p / log_p.min())
    assert found["role"].tolist() == ["descriptive", "validation", "validation"]


def test_importance_by_cluster_follows_scipy(cars):
    table, part = cars
    found = part.importance("all", by_cluster=True)
    for cluster, rows in table.groupby(part.labels, observed=True):
        t = stats.ttest_1samp(rows["qsec"].dropna(), table["qsec"].mean())
        shares = table["gear"].value_counts(normalize=True, sort=False)
        chi = stats.chisquare(rows["gear"].value_counts(sort=False), shares * len(rows))
        for name, test, critical in (
            ("qsec", t, stats.t.isf(0.025 / 3, t.df)),
            ("gear", chi, stats.chi2.isf(0.05 / 3, 2)),
        ):
            row = found.loc[cluster, name]
            assert_allclose([row.statistic, row.p, row.critical], [test.statistic, test.pvalue, critical])
            assert row.stands_out == (test.pvalue < 0.05 / 3)


def test_frequencies_count_cases_and_the_scale_of_others_does_not_matter(cars):
    table, part = cars
    weights = np.random.default_rng(0).integers(1, 5, len(table))

    def importance(rows, case_weights, **options):
        weighting = {"case_weights": case_weights, "frequencies": case_weights is weights}
        tree = cw.hierarchical(table.iloc[rows], columns=["mpg", "hp", "wt"], **weighting)
        return cw.Partition(tree.space, part.members[rows]).importance("all", **options)

    each = np.arange(len(table))
    for by_cluster in (False, True):
        for a, b in (
            ((each, weights), (each.repeat(weights), None)),
            ((each, weights / 7), (each, weights * 90.01)),
        ):
            pd.testing.assert_frame_equal(*(importance(*case, by_cluster=by_cluster) for case in (a, b)))
    pd.testing.assert_frame_equal(importance(each, np.full(32, 0.01)), part.importance("all"))


def test_tails_beyond_underflow():
    x = np.array([1e3, 1e4, 1e7])
    assert_allclose(log_chi_square_tail(x, 2), -x / 2)
    assert_allclose(log_chi_square_tail(x, 1), np.log(2) + stats.norm.logsf(np.sqrt(x)))
    assert_allclose(log_f_tail(x, 2, 1e5), -5e4 * np.log1p(2 * x / 1e5))
    assert_allclose(
        log_f_tail([30, 900], [50, 7], [9000, 300]), stats.f.logsf([30, 900], [50, 7], [9000, 300])
    )
    assert_allclose(log_chi_square_tail(2000, 300), stats.chi2.logsf(2000, 300))


def test_a_perfect_and_a_constant_variable():
    table = pd.DataFrame({"x": [0, 1, 2, 10, 11, 13], "side": [0.1] * 3 + [0.7] * 3, "same": 0.1})
    found = cw.hierarchical(table, columns=["x"]).cut(2).importance("all")
    assert_allclose(found["importance"], [1, 1, np.nan])
    assert found.loc["side", "statistic"] == np.inf


@pytest.mark.parametrize("rows", [40, 3000])
def test_a_column_that_follows_from_the_variables_validates_nothing(rows):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(1, 6, (rows, 4)), columns=[*"abcd"]).assign(
        x=random.lognormal(0, 2, rows)
    )
    derived = {
        "log": np.log(table["x"]).round(2),
        "inverse": table["a"] ** -3.0,
        "total": table[[*"abc"]].sum(axis=1).mask(table.index == 3),
        "mean": table[[*"abd"]].mean(axis=1).round(2),
    }
    others = {
        "related": derived["total"] + random.normal(0, 1, rows),
        "parted": (table["x"] > 1) * 1.0,
        "constant": 1.0,
    }
    part = cw.kmeans(table.assign(**derived, **others), 3, columns=[*table])
    assert sorted(part.anova("annotations").index) == sorted(others)
    assert not any(part.crosstab(name).validates for name in derived)
