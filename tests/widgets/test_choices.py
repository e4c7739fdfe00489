"""Choices stay as they were made, defaults never become choices, and names stay with their rows."""

import logging

import numpy as np
import pandas as pd
import pytest
from widgets.wire import PYTHON, ask, choose, header, ticking, ticks

import clusterwidgets as cw
from clusterwidgets.payload.requests import REQUESTS

ARRESTS, IRIS = cw.datasets.usarrests(), cw.datasets.iris()


@pytest.fixture
def mixed():
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        random.normal(size=(80, 4)) + np.repeat([[0], [4]], 40, axis=0), columns=list("abcd")
    )
    return table.assign(**{name: random.choice(["x", "y", "z"], 80) for name in ("region", "job", "brand")})


@pytest.fixture
def five_groups():
    random = np.random.default_rng(0)
    return np.repeat(12 * np.eye(5), 60, axis=0) + random.normal(size=(300, 5))


def test_twostep_s_categories_leave_with_it():
    ex = cw.explore(IRIS, k=3)
    ex.configure(method="twostep")
    assert "Species" in ex.partition.variables
    ex.configure(method="ward")
    assert sorted(ex.partition.sizes) == [30, 49, 71]
    assert ex.partition.variables == list(IRIS.columns[:4])


@pytest.mark.parametrize("saved", [False, True])
def test_so_they_do_from_a_twostep_result_and_in_a_comparison(saved, tmp_path):
    part = cw.twostep(IRIS, 3)
    if saved:
        part.save(tmp_path / "a.cw")
        part = cw.load(tmp_path / "a.cw")
    ex = cw.explore(part)
    other = ask(ex, "agreement", method="ward", given=None, k=None)["result"]
    assert other["description"] == "Ward linkage, Euclidean distance, z-scores"
    ex.configure(method="ward")
    assert sorted(ex.partition.sizes) == [30, 49, 71]


def test_a_column_that_only_gower_ticked_is_not_a_choice(mixed):
    table = mixed[list("abcd")].assign(sparse=np.where(np.arange(80) < 13, np.arange(80.0), np.nan))
    ex = cw.explore(table)
    choose(ex, metric="gower")
    assert "sparse" in ticks(ex)
    choose(ex, **ticking(ex, "d", False))
    choose(ex, metric="euclidean")
    assert (ex.partition.variables, ex.labels.count()) == (["a", "b", "c"], 80)
    choose(ex, **ticking(ex, "sparse", True))
    assert (ex.partition.variables, ex.labels.count()) == (["a", "b", "c", "sparse"], 80)


@pytest.mark.parametrize("keywords", [{}, {"columns": ["a", "b", "region"]}, {"include": ["region"]}])
def test_a_category_waits_for_a_measure_that_takes_it(mixed, keywords):
    ex = cw.explore(mixed, metric="gower", k=3, **keywords)
    labels = ex.labels
    ex.configure(metric="manhattan")
    assert "region" not in ex.partition.variables
    ex.configure(metric="gower")
    assert "region" in ex.partition.variables
    assert ex.labels.equals(labels)


def test_leaving_one_number_out_leaves_the_categories_to_twostep(mixed):
    ex = cw.explore(mixed)
    choose(ex, **ticking(ex, "b", False))
    choose(ex, method="twostep")
    assert ex.partition.variables == ["a", "c", "d", "region", "job", "brand"]
    assert 'ignore=["b"]' in ex.code()


def test_unticking_the_last_number_brings_no_category_in(mixed):
    ex = cw.explore(mixed[["a", "region"]].assign(size=pd.qcut(mixed["b"], 3, ["s", "m", "l"])))
    choose(ex, **ticking(ex, "a", False))
    assert ex.partition.variables == ["size"]


@pytest.mark.parametrize("method", ["twostep", "mixture"])
def test_bic_chooses_unless_k_was_chosen(five_groups, method):
    ex = cw.explore(five_groups, k=2)
    choose(ex, method=method)
    assert (ex.k, header(ex)["choosesKBy"], ex._status["kIsSet"]) == (2, "BIC", True)
    choose(ex, k=None)
    assert (ex.k, ex._status["kIsSet"]) == (5, False)


def test_the_k_that_an_explorer_opens_on_is_no_choice():
    ex = cw.explore(IRIS)
    assert ex.k == 2
    ex.configure(method="twostep")
    assert ex.k == cw.twostep(IRIS).k == 3


@pytest.mark.parametrize(
    "detour",
    [
        {"method": "single"},
        {"method": "hdbscan"},
        {"leaf_order": "optimal"},
        {"of": "columns"},
        {"exclude": ["Ohio"]},
    ],
)
def test_names_colours_and_an_edited_cut_return_with_their_rows(detour, tmp_path):
    ex = cw.explore(ARRESTS, k=3, min_size=2)
    ex.split(1)
    ex.names, ex.colors = ["A", "B", "C", "D"], {2: "#aa3377"}
    before = ex.labels.tolist(), ex.names, ex.colors, ex.min_size
    ex.configure(**detour)
    if "leaf_order" in detour:
        assert ex.names == before[1]
    # What waits is saved too.
    for each in (ex, cw.load(ex.save(tmp_path / "a.cw"))):
        each.configure(**dict.fromkeys(detour))
        assert (each.labels.tolist(), each.names, each.colors, each.min_size) == before


def test_a_name_follows_its_rows_into_another_method(five_groups):
    ex = cw.explore(five_groups, k=5)
    ex.names = list("ABCDE")
    named = ex.named_labels.tolist()
    for method in ("kmeans", "twostep", "average"):
        ex.configure(method=method)
        assert ex.named_labels.tolist() == named


def test_stability_is_never_that_of_another_minimum_size():
    ex = cw.explore(ARRESTS, k=4)
    ex.min_size = 5
    asked = {"perturbation": "bootstrap", "trials": 20}
    with_minimum = ask(ex, "stability", **asked)["result"]["jaccard"]
    ex.min_size = 1
    without = ask(ex, "stability", **asked)["result"]["jaccard"]
    assert without.tolist() == cw.hierarchical(ARRESTS).stability(4, trials=20).jaccard.tolist()
    assert without.tolist() != with_minimum.tolist()


def test_the_header_states_a_remedy_that_was_taken():
    ex = cw.explore(ARRESTS.assign(Rape=np.exp(ARRESTS["Rape"] / 5)), k=3)
    labels = ex.labels
    finding = next(each for each in ask(ex, "findings")["result"]["findings"] if each["remedies"])
    ask(ex, "finding", number=finding["number"], label=finding["remedies"][0])
    choose(ex, components=1)
    assert [each["text"] for each in header(ex)["chosen"]] == [
        "Transform: log x (Rape)",
        "Principal components: 1",
    ]
    for each in header(ex)["chosen"]:
        choose(ex, **{each["keyword"]: None})
    assert header(ex)["chosen"] == []
    assert ex.labels.equals(labels)


def test_the_later_of_two_rivals_holds_and_the_earlier_waits():
    ex = cw.explore(ARRESTS, components=2, k=3)
    ex.configure(factors=3)
    assert ex.partition.options == {"factors": 3}
    ex.configure(factors=None)
    assert ex.partition.options == {"components": 2}


def test_a_radius_waits_for_the_measure_that_it_was_chosen_in():
    ex = cw.explore(ARRESTS, method="dbscan", radius=1.2)
    ex.configure(standardize=None)
    assert ex.partition.parameters["radius"] > 10
    ex.configure(standardize="auto")
    assert ex.partition.parameters["radius"] == 1.2


def test_an_imported_tree_comes_back():
    tree = cw.from_linkage(cw.hierarchical(ARRESTS, method="single").linkage, ARRESTS)
    ex = cw.explore(tree)
    choose(ex, method="kmeans")
    assert "imported" in [each["value"] for each in header(ex)["settings"][0]["choices"]]
    choose(ex, method="imported")
    assert np.array_equal(ex.tree.linkage, tree.linkage)


def test_a_matrix_is_never_taken_for_variables():
    ex = cw.explore(cw.distances(ARRESTS), metric="precomputed")
    for method in ("twostep", "kmeans"):
        with pytest.raises(ValueError, match="needs variables"):
            ex.configure(method=method)


FLAT_ROW = ARRESTS.assign(zeros=np.arange(50.0)).mask(np.arange(50)[:, None] == np.full(5, 7), 1.0)
REFUSED = [
    (ARRESTS.assign(Rape=np.arange(50.0)), {}, {"transform": "log"}),
    (ARRESTS.assign(Rape=np.arange(50.0)), {"exclude": ["Ohio"]}, {"per": "Rape"}),
    (FLAT_ROW, {"exclude": (ARRESTS["Murder"] > 17).to_numpy()}, {"metric": "pearson"}),
    (ARRESTS[:9], {"method": "kmeans"}, {"k": 12}),
    (
        ARRESTS.mask(np.eye(50, 4, dtype=bool)),
        {"method": "mixture", "missing": "impute"},
        {"missing": "pairwise"},
    ),
    (ARRESTS, {}, {"components": 7}),
    (ARRESTS, {}, {"method": "williams_lambert"}),
    (ARRESTS.round(), {"metric": "chisq"}, {"standardize": "z"}),
]


@pytest.mark.parametrize(
    ("table", "opening", "change"), REFUSED, ids=lambda value: "" if len(value) > 2 else None
)
def test_a_refusal_is_a_sentence_and_each_of_its_buttons_works(table, opening, change):
    ex = cw.explore(table, **opening)
    left_out, reply = ex.labels.isna(), ask(ex, "configure", **change)
    assert not PYTHON.search(reply["error"])
    assert reply["remedies"]
    for label in reply["remedies"]:
        ask(ex, "configure", **change)
        assert "error" not in ask(ex, "remedy", label=label), label
        assert ex._status["steps"][0] == 1
        assert "exclude" not in opening or ex.labels[left_out].isna().all()
        ex.undo()


def test_an_edit_is_refused_in_the_words_of_its_control():
    assert ask(cw.explore(ARRESTS), "min_size", size=0)["error"].startswith("“Minimum size” must be")


def test_an_unexpected_error_in_the_background_is_logged(monkeypatch, caplog):
    monkeypatch.setitem(REQUESTS, "findings", lambda scene, partition: {}["no such key"])
    with caplog.at_level(logging.ERROR, "clusterwidgets"):
        assert "unexpected" in ask(cw.explore(ARRESTS), "findings")["error"]
    assert "Traceback" in caplog.text
    assert "no such key" in caplog.text


@pytest.mark.parametrize(
    ("name", "away", "back"), [("method", "single", "ward"), ("standardize", "none", "z")]
)
def test_picking_what_the_default_gives_takes_a_choice_back_unless_it_was_typed(name, away, back):
    for typed in ({}, {name: back}):
        ex = cw.explore(IRIS, k=3, **typed)
        for change in (
            {name: away},
            {name: back},
            {"metric": "manhattan" if name == "method" else "pearson"},
        ):
            choose(ex, **change)
        assert ex.labels.equals(cw.explore(IRIS, k=3, **typed, **change).labels)


def test_a_category_that_was_unticked_stays_on_offer():
    ex = cw.explore(IRIS, method="twostep")
    choose(ex, **ticking(ex, "Species", False))
    choose(ex, **ticking(ex, "Species", True))
    assert (ex.partition.variables, ex.partition.options) == (list(IRIS.columns), {})


def test_the_header_names_a_choice_that_waits():
    ex = cw.explore(ARRESTS, method="twostep", distance="euclidean", threshold=2.0, weights={"Rape": 5})
    choose(ex, method="taxmap")
    assert [each["keyword"] for each in header(ex)["chosen"]] == ["distance", "threshold"]
    ex.configure(method="twostep", distance=None)
    assert "Weights: set aside here" in [each["text"] for each in header(ex)["chosen"]]
    assert ex.partition.options == {}


def test_each_tree_keeps_its_own_edited_cut():
    ex = cw.explore(ARRESTS, k=3)
    ex.split(3)
    labels = ex.labels
    ex.configure(method="single")
    ex.split(1)
    ex.configure(method="ward")
    assert ex.labels.equals(labels)


def test_a_file_without_annotations_opens_whole_and_holds_no_values_that_wait(tmp_path):
    start = pd.Series(np.where(ARRESTS["Murder"] > 8, "secret", "other"), ARRESTS.index)
    ex = cw.explore(ARRESTS, method="kmeans", start=start, transform={"Assault": "log"})
    ex.configure(method="ward", columns=["Murder", "Rape"])
    path = ex.save(tmp_path / "a.cw", annotations=False)
    assert b"secret" not in path.read_bytes()
    assert cw.load(path).labels.equals(ex.labels)

    cars = cw.datasets.mtcars()
    ex = cw.explore(cars, of="columns", k=3, columns=list(cars)[1:])
    ex.names = ["A", "B", "C"]
    assert cw.load(ex.save(path, annotations=False)).names == ex.names
