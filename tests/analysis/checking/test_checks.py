import contextlib

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference import table
from scipy import stats
from scipy.spatial.distance import cdist

import clusterwidgets as cw
from clusterwidgets.payload import checks
from clusterwidgets.payload.packing import pack

ARRESTS = cw.datasets.usarrests()


def noise(n=600, width=4, seed=0):
    values = np.random.default_rng(seed).normal(10, 1, (n, width))
    return pd.DataFrame(values, [f"r{i}" for i in range(n)], [*"abcdefgh"[:width]])


def raised(data, topic, **options):
    return [f for f in cw.check(data, **options).all_findings if f.topic == topic and f.level != "fine"]


def test_clean_data_raises_no_alarm_except_that_it_may_have_no_clusters():
    found = cw.check(noise()).findings
    assert found.loc[found["level"] != "fine", "topic"].tolist() == ["Clustering tendency"]


def test_summary_vif_and_mahalanobis_match_their_definitions():
    found = cw.check(ARRESTS)
    described = ARRESTS.describe().T[["mean", "std", "min", "25%", "50%", "75%", "max"]]
    assert_allclose(found.summary[["mean", "sd", "min", "q1", "median", "q3", "max"]], described)
    assert_allclose(found.summary["skewness"], stats.skew(ARRESTS))
    assert found.summary["outliers"].tolist() == [0, 0, 0, 2]
    for name in ARRESTS:
        centred = ARRESTS - ARRESTS.mean()
        residual = np.linalg.lstsq(centred.drop(columns=name), centred[name])[1][0]
        assert found.vif[name] == pytest.approx((centred[name] ** 2).sum() / residual)
    squares = cdist(ARRESTS, [ARRESTS.mean()], "mahalanobis", VI=np.linalg.inv(ARRESTS.cov()))[:, 0] ** 2
    assert_allclose(found.mahalanobis["d2"], squares)
    assert_allclose(found.mahalanobis["p"], stats.beta.sf(50 * squares / 49**2, 2, 22.5))


def test_correlations_use_the_rows_that_each_pair_has():
    gappy = ARRESTS.mask(np.random.default_rng(0).random(ARRESTS.shape) < 0.1)
    found = cw.check(gappy, missing="pairwise")
    assert_allclose(found.correlations, gappy.corr())
    pair = gappy.iloc[:, :2].dropna().to_numpy()
    assert found.p_values.iloc[0, 1] == pytest.approx(stats.pearsonr(*pair.T).pvalue)
    assert found.kmo == pytest.approx(cw.check(gappy.dropna()).kmo)


def test_cluster_order_puts_correlated_variables_together():
    data = noise()
    data["c"] += 2 * data["a"]
    data["d"] += 2 * data["b"]
    order = cw.check(data).cluster_order
    assert {*order[:2]} in ({"a", "c"}, {"b", "d"})


def test_missing_values_name_their_cost():
    data = noise()
    data.iloc[:40, 1] = data.iloc[:3, 2] = data.iloc[200:, 3] = np.nan
    texts = [finding.text for finding in raised(data, "Missing values", exclude="r0", missing="drop")]
    assert texts[0].startswith("Empty cells leave 39 of 599 rows without a cluster: r1, r2")
    assert "d is 67% empty, so it is left out." in texts
    assert "b has 39 empty cells (6.5%). Leaving it out would bring back 37 rows." in texts


def test_the_remedy_for_skew_removes_the_finding():
    data = noise().assign(a=lambda d: np.exp(d["a"]), b=lambda d: np.exp(d["b"]))
    first, second = raised(data, "Skew")
    (left,) = raised(data, "Skew", **first.remedies[0].change)
    assert left.variables == second.variables
    assert not raised(data, "Skew", **left.remedies[0].change)


def test_outliers_are_named_by_their_place_in_the_whole_table():
    data = noise()
    data.loc["r0", "b"], data.loc["r7", "a"] = np.nan, 999
    (finding,) = raised(data, "Outliers", exclude="r1")
    assert finding.rows == [7]
    assert "r7 (999). Is 999 a code for a missing value?" in finding.text
    assert not raised(data, "Outliers", exclude="r7")


def test_a_distant_cluster_is_not_offered_for_leaving_out():
    data = noise()
    data.iloc[:60, 0] += 30
    (finding,) = raised(data, "Outliers")
    assert (finding.level, finding.rows) == ("note", [])


def test_mahalanobis_finds_a_row_that_is_ordinary_on_each_variable():
    data = noise()
    data["b"] = data["a"] + 0.3 * (data["b"] - 10)
    data.loc["r5", ["a", "b"]] = 8.5, 11.5
    assert not raised(data, "Outliers")
    assert raised(data, "Unusual rows", exclude="r0")[0].rows == [5]


def test_duplicates_totals_and_inflated_variables():
    data = noise(width=8)
    twins = data.assign(h=-data["a"] + 0.1 * data["h"])
    assert [finding.variables for finding in raised(twins, "Redundancy")] == [["a", "h"]]
    total = data.assign(h=data[[*"abc"]].sum(axis=1))
    assert [finding.variables for finding in raised(total, "Redundancy")] == [[*"abch"]]
    with pytest.raises(ValueError, match="each of a, b, c, h follows exactly"):
        _ = cw.check(total).kmo
    assert_allclose(cw.check(total).mahalanobis, cw.check(total.drop(columns="h")).mahalanobis)
    assert raised(total.assign(h=total["h"] + 0.3 * data["h"]), "Redundancy")[0].variables == ["h"]


def test_chance_duplicates_among_thousands_of_variables_are_passed_over():
    data = np.random.default_rng(0).normal(size=(8, 1600))
    data[:, 1500] = data[:, 3]
    assert [finding.variables for finding in raised(data, "Redundancy")] == [[3, 1500]]


def test_a_size_factor_goes_when_it_is_divided_out():
    people = np.random.default_rng(1).uniform(1, 10, 600)
    data = noise().mul(people, axis=0).assign(people=people)
    assert raised(data, "Size factor")
    assert not raised(data, "Size factor", per="people")


def test_codes_are_told_from_rating_scales():
    rng = np.random.default_rng(0)
    data = noise().assign(v7=rng.integers(1, 5, 600), zip=rng.integers(10_000, 99_999, 600))
    data[["q1", "q2", "q3"]] = rng.integers(1, 8, (600, 3))
    assert [(each.variables, each.level) for each in raised(data, "Category codes")] == [(["v7"], "note")]
    assert not raised(data, "Category codes", types={"v7": "numeric"})
    (included,) = raised(data, "Category codes", include="zip", ignore="v7")
    assert included.text == "zip is measured as a number here, but is usually left out (an identifier)."


def test_one_variable_can_rule_through_its_unit():
    assert "Assault holds 96%" in raised(ARRESTS, "Units", standardize=None)[0].text
    assert not raised(ARRESTS, "Units")


def test_hopkins_tells_clumps_from_a_cloud_and_from_even_scatter():
    rng = np.random.default_rng(0)
    even = cw.check(rng.uniform(size=(3000, 2)) * [3, 1], standardize=None).hopkins
    assert even.statistic == pytest.approx(0.5, abs=0.04)
    assert (even.sampled, even.rows) == (True, 2000)
    clumps = cw.check(rng.normal(size=(300, 3)) + 12 * rng.normal(size=(4, 3)).repeat(75, axis=0)).hopkins
    assert clumps.statistic > clumps.one_cloud > 0.6


SPACES = {
    "precomputed": (cw.distances(ARRESTS), {"metric": "precomputed"}),
    "mixed": (table("flower_na").astype({"V4": "category"}), {"metric": "gower"}),
    "categories": (pd.DataFrame({"a": [*"xyzxyz"], "b": [*"ppqqrr"]}), {}),
    "binary": (table("animals") - 1, {}),
    "pairwise": (table("usarrests_na"), {"missing": "pairwise"}),
    "imputed": (table("usarrests_na"), {"missing": "impute", "per": "UrbanPop", "transform": "log"}),
    "columns": (cw.datasets.mtcars(), {"of": "columns", "exclude": "Valiant"}),
    "one variable": (ARRESTS[["Rape"]], {}),
    "two rows": (ARRESTS[:2], {}),
    "three rows": (ARRESTS[:3], {}),
    "wide": (np.random.default_rng(0).normal(size=(12, 300)), {}),
    "factors": (cw.datasets.mtcars(), {"factors": 2}),
    "constant": (ARRESTS.assign(same=0.1), {"convention": "spss"}),
}


@pytest.mark.parametrize("name", SPACES)
def test_every_kind_of_table_is_answered_or_refused_in_words(name):
    data, options = SPACES[name]
    found = cw.check(data, **options)
    assert "Hopkins" in repr(found)
    refusals = []
    for part in ("summary", "correlations", "p_values", "cluster_order", "vif", "kmo", "mahalanobis"):
        try:
            getattr(found, part)
        except ValueError as error:
            refusals.append(str(error))
    with contextlib.closing(cw.explore(data, **options)) as explorer:
        scene = explorer._state.scene
        for ask in (checks.findings, checks.distributions, checks.correlogram, checks.scree):
            try:
                pack(ask(scene))
            except ValueError as error:
                refusals.append(str(error))
        if name != "precomputed":
            assert checks.loadings(scene, "correlations", 1, False)["table"]["index"]
    assert all(
        any(words in text for words in ("KMO", "precomputed", "Correlations need")) for text in refusals
    )


def test_a_block_of_counts_is_a_size_factor_even_beside_rates():
    rng = np.random.default_rng(0)
    counts = rng.lognormal(size=(60, 1)) * rng.uniform(0.9, 1.1, (60, 6))
    assert raised(pd.DataFrame(np.hstack([counts, rng.normal(size=(60, 3))])), "Size factor")
