"""A labelled questionnaire, as an analyst works with it."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.spatial.distance import pdist, squareform

import clusterwidgets as cw
from clusterwidgets.payload import profiles

QUESTIONS = {"q1": "I compare prices", "q2": "I wait for sales", "q3": "I like brands", "q4": "I buy a lot"}


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    rng = np.random.default_rng(0)
    usual = np.array([[4.5, 4.5, 2, 3], [2, 2, 4.5, 4.5], [2, 2.5, 3, 1]])[np.arange(150) % 3]
    table = pd.DataFrame(rng.normal(usual, 0.6).round().clip(1, 5), columns=[*QUESTIONS])
    steps = dict(enumerate(["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"], 1))
    pyreadstat.write_sav(
        table.assign(gender=rng.integers(1, 3, 150), age=rng.integers(18, 80, 150)),
        path := tmp_path_factory.mktemp("survey") / "survey.sav",
        column_labels={**QUESTIONS, "gender": "Your gender"},
        variable_value_labels={**dict.fromkeys(QUESTIONS, steps), "gender": {1: "Male", 2: "Female"}},
    )
    return cw.read_table(path)


def test_leaving_out_the_last_number_changes_nothing_else(survey):
    assert cw.hierarchical(survey).variables == [*QUESTIONS, "age"]
    steps = survey[[*QUESTIONS]].apply(lambda column: column.cat.codes)
    distances = squareform(pdist((steps - steps.mean()) / steps.std()))
    for table, options in [
        (survey, {"ignore": ["age"]}),
        (survey.drop(columns="age"), {}),
        (survey[[*QUESTIONS]], {}),
    ]:
        assert cw.hierarchical(table, **options).variables == [*QUESTIONS]
        np.testing.assert_allclose(cw.distances(table, **options), distances, atol=1e-12)


def test_a_category_that_is_asked_for_or_that_weighs_as_much_is_clustered_on(survey):
    for options in ({"ignore": ["age"], "include": ["gender"]}, {"ignore": ["age", "q1", "q2", "q3"]}):
        part = cw.hierarchical(survey, **options).cut(2)
        assert "gender" in part.variables
        assert "Gower" in part.describe_method()


def test_the_profiles_on_screen_give_the_questions(survey):
    ex = cw.explore(survey, ignore=["age"], k=3)
    scene, part = ex._state.scene, ex.partition
    names = [line["name"] for line in profiles.differences(scene, part)["lines"]]
    assert names[:4] == [*QUESTIONS.values()]
    assert any(name.startswith("Your gender = ") for name in names)
    assert [line["name"] for line in profiles.differences(scene, part, ["q2"])["lines"]] == [QUESTIONS["q2"]]
    assert "“I compare prices”" in " ".join(profiles.descriptions(scene, part)["lines"])


def test_names_outlast_refining_and_a_small_change(survey):
    ex = cw.explore(survey, ignore=["age"], k=3)
    ex.names = ["Thrifty", "Keen", "Calm"]
    before = ex.named_labels
    for change in (
        ex.refine,
        lambda: ex.configure(method="complete", start=None),
        lambda: ex.configure(exclude=[0]),
    ):
        change()
        assert sorted(ex.names.values()) == ["Calm", "Keen", "Thrifty"]
        assert (ex.named_labels.astype(object) == before.astype(object)).mean() > 0.9
    assert ex.named_labels.isna().sum() == 1
    ex.configure(columns=["age"], ignore=None)
    assert ex.names == {}


def test_a_refined_cut_keeps_its_names_however_many_rows_move(tmp_path):
    ex = cw.explore(np.random.default_rng(0).normal(size=(300, 10)), k=3)
    ex.names = ["a", "b", "c"]
    before = ex.labels
    ex.refine()
    assert (ex.labels == before).mean() < 0.8
    assert ex.names == {1: "a", 2: "b", 3: "c"}
    assert "started from the means of an earlier clustering" in ex.report(tmp_path / "a.html").read_text(
        "utf-8"
    )
