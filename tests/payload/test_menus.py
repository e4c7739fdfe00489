"""The menus of a table's options, and what carries over when one of them changes."""

import json

import numpy as np
import pytest
import reference
from changing import rebuild, settings
from numpy.testing import assert_allclose

import clusterwidgets as cw

ARRESTS = cw.datasets.usarrests()
CARS = cw.datasets.mtcars()
IRIS = cw.datasets.iris()
COUNTS = ARRESTS.round()
FLAGS = CARS.median() < CARS


def measures(table, **options):
    return set(settings(cw.hierarchical(table, **options))["metric"].choices)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (COUNTS, {"standardize": "z", "weights": [1, 2, 3, 4]}),
        (ARRESTS - 50, {"metric": "minkowski", "p": 3, "components": 3}),
        (ARRESTS, {"metric": lambda x, y: abs(x - y).sum(), "transform": {"Rape": "log"}}),
        (ARRESTS.mask(np.eye(50, 4, dtype=bool)), {"missing": "pairwise"}),
        (IRIS[::3], {"metric": "gower", "columns": ["Species", "Petal.Length"]}),
        (CARS, {"of": "columns", "convention": "spss"}),
        (FLAGS[FLAGS.any(axis=1)], {}),
        (CARS[["cyl", "gear"]].astype(str), {}),
        (reference.table("languages"), {"metric": "precomputed", "similarity": True}),
    ],
)
def test_every_choice_builds_and_shows_as_chosen(table, options):
    tree = cw.hierarchical(table, **options)
    json.dumps([*map(vars, settings(tree).values())], allow_nan=False)
    for keyword, setting in settings(tree).items():
        values = {
            "menu": [each for each in setting.choices if each not in ("custom", "(as given)")],
            "switch": [True],
            "number": [2],
        }
        for value in () if keyword in ("method", "leaf_order", "convention") else values[setting.control]:
            assert settings(rebuild(tree, {keyword: value}))[keyword].value == value


def test_menus_offer_only_what_suits():
    assert {"pearson", "gower", "mahalanobis"} <= measures(ARRESTS)
    assert not {"jaccard", "chisq"} & measures(CARS)
    assert "chisq" in measures(COUNTS)
    assert "pearson" not in measures(ARRESTS, columns=["Murder", "Rape"])
    assert {"jaccard", "euclidean"} <= measures(FLAGS)
    assert measures(CARS[["cyl", "gear"]].astype(str)) == {"gower", "gower_root", "hamming"}
    assert not {"p", "missing", "absolute", "most_variable"} & set(settings(cw.hierarchical(ARRESTS)))
    assert not {"standardize", "transform", "factors"} & set(settings(cw.hierarchical(FLAGS)))
    assert "log" not in settings(cw.hierarchical(CARS))["transform"].choices


def test_defaults_follow_the_measure_and_choices_stay():
    pearson = rebuild(cw.hierarchical(ARRESTS), {"metric": "pearson"})
    assert_allclose(pearson.linkage, cw.hierarchical(ARRESTS, metric="pearson").linkage)
    assert rebuild(pearson, {"metric": "euclidean"}).method.name == "ward"
    chosen = rebuild(cw.hierarchical(ARRESTS, method="ward", standardize="max"), {"metric": "pearson"})
    assert (chosen.method.name, settings(chosen)["standardize"].value) == ("ward", "max")


def test_old_keywords_lapse_but_new_ones_must_apply():
    tree = cw.hierarchical(ARRESTS, metric="minkowski", p=3, standardize="range", factors=2)
    assert rebuild(tree, {"metric": "gower"}).options == {"metric": "gower"}
    assert "factors" not in rebuild(tree, {"components": 2}).options
    with pytest.raises(ValueError, match="r does not apply"):
        rebuild(tree, {"r": 3})


def test_ticking_columns_keeps_their_weights():
    tree = rebuild(
        cw.hierarchical(CARS, weights=np.arange(1, 12)), {"ignore": CARS.columns.drop(["vs", "wt"])}
    )
    expected = cw.hierarchical(CARS[["wt", "vs"]], weights=[6, 8])
    assert_allclose(tree.linkage, expected.linkage)
    assert tree.space.choosable_columns == {name: name in ("vs", "wt") for name in CARS}


def test_a_nominal_column_leaves_with_gower():
    tree = cw.hierarchical(IRIS, metric="gower", columns=["Species", "Petal.Length"])
    assert tree.space.levels == {"Species": ["setosa", "versicolor", "virginica"]}
    space = rebuild(tree, {"metric": "euclidean"}).space
    assert space.variables == ["Petal.Length"]
    assert "Species" in space.annotations
    assert not space.choosable_columns["Species"]
