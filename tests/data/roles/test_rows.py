"""Which rows are clustered: not totals, and every row that has cells enough."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score
from widgets.wire import ask, header

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES
from clusterwidgets.data.estimation import fit_estimator


def places(seed, n=24):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.lognormal(4, 0.7, (n, 4)).round(1), columns=list("abcd"))
    return table.set_axis([f"p{row}" for row in range(n)])


def summed(table, name):
    return table.sum().to_frame(name).T


def totals_in(table):
    return table.index[build_space(table, {}).total_rows].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_sums_are_found_wherever_they_stand_and_whatever_they_are_called(seed):
    table = places(seed)
    north, south, whole = table[:10], table[10:], summed(table, "Spain")
    n, s = summed(north, "N"), summed(south, "S")
    for parts in (
        [table, whole],
        [whole, table],
        [north, whole, south],
        [north, n, south, s, whole],
        [whole, n, north, s, south],
    ):
        stacked = pd.concat(parts)
        expected = [name for name in stacked.index if name not in table.index]
        assert totals_in(stacked) == expected
        # Beside a rate, which does not add up, and rounded as it would be in print.
        assert totals_in((10 * stacked).round(-(seed % 2)).assign(rate=stacked.a / stacked.b)) == expected
    pd.testing.assert_frame_equal(cw.distances(stacked), cw.distances(table))


@pytest.mark.parametrize("parts", [5, 60, 1500, 6000])
def test_sums_are_found_in_a_long_table(parts):
    table = places(0, 6000)
    sums = table.groupby(np.arange(6000) // parts).sum()
    stacked = pd.concat(
        [table.reset_index(drop=True), sums.set_axis((sums.index + 1) * parts - 0.5)]
    ).sort_index()
    assert totals_in(stacked) == stacked.index[stacked.index % 1 > 0].tolist()


def test_a_row_that_is_called_a_total_need_not_add_up_exactly():
    table = places(0)
    assert totals_in(pd.concat([table, 1.1 * summed(table, "Gesamt (geschätzt)")])) == ["Gesamt (geschätzt)"]
    assert totals_in(pd.concat([table, 1.1 * summed(table, "China")])) == []
    assert totals_in(table.rename(index={"p3": "Total Corn Flakes"})) == []
    rates = table.assign(b=table.b / table.a, c=table.c / table.a, d=table.d / table.a)
    assert totals_in(pd.concat([rates, rates.mean().to_frame("Total").T.assign(a=table.a.sum())])) == [
        "Total"
    ]


def test_a_category_that_sounds_like_a_total_is_none():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 7, (300, 3))).assign(
        disease=random.choice(["ALL", "AML", "CML"], 300)
    )
    assert totals_in(table) == []


def test_the_margins_of_a_cross_table_are_totals():
    cars = cw.datasets.mtcars()
    assert totals_in(pd.crosstab(cars.carb, cars.gear, margins=True).rename(columns=str)) == ["All"]


@pytest.mark.parametrize("seed", range(12))
def test_no_row_is_a_total_by_chance(seed):
    random, n = np.random.default_rng(seed), [6, 12, 50, 20_000][seed % 4]
    size = random.lognormal(3, 1.5, (n, 1))
    for values in (
        random.integers(1, 8, (n, 10)),
        random.poisson(size, (n, 3)),
        (size * [1, 1, 1]).round(),
        np.arange(2.0 * n).reshape(n, 2),
    ):
        assert not len(build_space(pd.DataFrame(values), {"standardize": None}).total_rows)


def test_a_tree_from_elsewhere_says_which_rows_it_has():
    table = pd.concat([places(0), summed(places(0), "Total")])
    assert cw.from_linkage(linkage(table), table).n == 25
    table.iloc[2, 1] = np.nan
    assert cw.from_linkage(linkage(table.dropna()), table).n == 24


def survey(n=2800, share=0.009):
    random, group = np.random.default_rng(0), np.arange(n) % 3
    answers = (random.uniform(1.5, 5.5, (3, 25))[group] + random.normal(size=(n, 25))).round().clip(1, 6)
    return pd.DataFrame(answers).add_prefix("q").mask(random.random((n, 25)) < share), group


def test_a_survey_with_a_few_gaps_each_loses_only_the_row_that_is_mostly_empty():
    table, group = survey()
    table.iloc[5, 10:] = np.nan
    assert table.isna().any(axis=1).sum() > 500
    labels = cw.hierarchical(table).cut(3).labels
    assert np.flatnonzero(labels.isna()).tolist() == [5]
    assert adjusted_rand_score(labels.drop(5), np.delete(group, 5)) > 0.99


@pytest.mark.parametrize("method", ["ward", *(family.name for family in WITHOUT_TREES)])
@pytest.mark.parametrize("has_gaps", [True, False])
def test_every_method_places_incomplete_rows_old_and_new(method, has_gaps, tmp_path):
    table, _ = survey(90, 0.1)
    complete = survey(90, 0)[0]
    part = cw.explore(table if has_gaps else complete, method=method).partition
    assert part.labels.notna().all()
    placed = part.predict(table)
    assert (placed == part.predict(complete)).mean() > 0.8
    assert part.predict(table[7:8]).item() == placed[7]
    part.save(tmp_path / "a.cw")
    for again in (cw.load(tmp_path / "a.cw"), pickle.loads(pickle.dumps(part))):
        assert again.predict(table).equals(placed)


@pytest.mark.parametrize("shape", [(400, 6), (30, 80)])
def test_an_estimate_is_the_normal_distributions_conditional_mean(shape):
    random = np.random.default_rng(0)
    values = (
        50
        + random.normal(size=(shape[0], 2)) @ random.normal(size=(2, shape[1]))
        + random.normal(0, 0.4, shape)
    )
    gappy = np.where(random.random(shape) < 0.15, np.nan, values)
    model = fit_estimator(gappy, [], [])
    covariance = (model.loadings @ model.loadings.T + model.noise * np.eye(shape[1])) * np.outer(
        model.spreads, model.spreads
    )
    filled, centres = model.fill(gappy), np.nanmean(gappy, axis=0)
    for row, found in zip(gappy, filled, strict=True):
        known = ~np.isnan(row)
        expected = centres + covariance[:, known] @ np.linalg.solve(
            covariance[known][:, known], (row - centres)[known]
        )
        assert np.allclose(
            found, np.where(known, row, expected.clip(np.nanmin(gappy, 0), np.nanmax(gappy, 0)))
        )
    assert (
        np.square(filled - values).sum()
        < 0.5 * np.square(np.where(np.isnan(gappy), centres - values, 0)).sum()
    )


def test_categories_are_estimated_as_categories():
    group = np.arange(90) % 3
    table = pd.DataFrame(
        {name: np.array(list("pqr"))[(group + shift) % 3] for shift, name in enumerate("uvw")}
    )
    table = table.assign(size=np.array(["small", "medium", "large"])[group], flag=group == 1).astype(object)
    gappy = table.mask(np.eye(90, 5, dtype=bool))
    assert np.allclose(cw.distances(gappy, missing="estimate"), cw.distances(table))
    flags = pd.DataFrame(np.eye(3)[group][:, [0, 0, 1, 1, 2, 2]])
    assert np.allclose(cw.distances(flags.mask(np.eye(90, 6, dtype=bool))), cw.distances(flags))


def test_a_constant_is_no_cell_to_place_a_row_by():
    table = places(0)[["a", "b"]].assign(one=1.0)
    table.iloc[3, 0] = np.nan
    part = cw.kmeans(table, 2)
    assert np.flatnonzero(part.labels.isna()).tolist() == [3]
    assert part.predict(table).equals(part.labels)


def test_only_a_column_that_is_emptier_than_the_rest_is_left_out():
    table, _ = survey(300, 0.25)
    assert len(build_space(table, {}).variables) == 25
    table, _ = survey(300)
    table.iloc[:45, 0] = table.iloc[:75, 1] = np.nan
    assert list(build_space(table, {}).left_out) == ["q1"]


@pytest.mark.parametrize(("convention", "rows"), [("r", 90), ("spss", 72)])
def test_the_conventions_estimate_nothing(convention, rows):
    table = survey(90, 0)[0].mask(np.eye(90, 25, dtype=bool) & (np.arange(25) < 18))
    space = build_space(table, {"convention": convention})
    assert (space.n, space.preparation.estimator) == (rows, None)


def test_the_header_names_each_group_of_rows_and_its_button_puts_them_back():
    table = pd.concat([places(0), summed(places(0), "Total")])
    table.iloc[1, 0] = table.iloc[2, 1:] = np.nan
    ex = cw.explore(table, exclude="p0", missing="drop")
    groups = {each["keyword"]: each["names"] for each in header(ex)["rows"]}
    assert groups == {"exclude": ["p0"], "keep_totals": ["Total"], "missing": ["p1", "p2"]}
    for keyword, unlabelled in [("exclude", 3), ("keep_totals", 2), ("missing", 1), ("missing", 0)]:
        ask(ex, "rows", keyword=keyword)
        assert ex.labels.isna().sum() == unlabelled


@pytest.mark.parametrize("seed", range(5))
def test_nearly_empty_answers_cost_only_rows_that_cannot_be_compared(seed, tmp_path):
    random = np.random.default_rng(seed)
    answers = pd.DataFrame(random.choice(["red", "green", "blue"], (120, 8)), columns=list("abcdefgh"))
    answers = answers.mask(random.random(answers.shape) < np.where(np.arange(120) < 20, 0.75, 0.05)[:, None])
    part = cw.hierarchical(answers).cut(3)
    filled, kept = answers.notna().to_numpy(int), part.labels.notna().to_numpy()
    shares = filled @ filled.T > 0
    assert 100 < kept.sum() < 120
    assert shares[np.ix_(kept, kept)].all()
    assert not shares[np.ix_(~kept, kept)].all(axis=1).any()
    assert "too few cells" in repr(part)
    part.save(tmp_path / "answers.cw")
    assert cw.load(tmp_path / "answers.cw").labels.equals(part.labels)
