import numpy as np
import pytest
from changing import rebuild, settings

import clusterwidgets as cw
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.payload.menus import describe_menus

ARRESTS = cw.datasets.usarrests()


def setting(tree, keyword):
    return settings(tree).get(keyword)


def methods(tree):
    return {
        each["value"]: each["group"]
        for each in describe_menus(tree, Analysis.of(tree))["settings"][0]["choices"]
    }


def test_the_menu_offers_the_methods_that_suit_the_data():
    numbers = methods(cw.hierarchical(ARRESTS))
    assert (numbers["within"], numbers["divisive_ward"]) == ("Agglomerative", "Divisive")
    assert "mona" not in numbers
    assert "mona" in methods(cw.hierarchical(ARRESTS.median() < ARRESTS))
    assert not {"centroid", "divisive_ward"} & set(methods(cw.hierarchical(ARRESTS, metric="manhattan")))
    assert "centroid" in methods(cw.hierarchical(ARRESTS, metric="manhattan", method="centroid"))


def test_a_large_table_is_not_offered_what_would_take_too_long():
    tree = cw.hierarchical(np.random.default_rng(0).normal(size=(21_000, 2)))
    assert {"ward", "divisive_ward"} <= set(methods(tree))
    assert not {"diana", "within"} & set(methods(tree))
    assert setting(tree, "leaf_order") is setting(tree, "convention") is None


@pytest.mark.parametrize("data", [ARRESTS, ARRESTS.median() < ARRESTS], ids=["numbers", "binary"])
@pytest.mark.parametrize("keyword", ["method", "leaf_order", "convention"])
def test_every_choice_builds_and_shows_as_chosen(data, keyword):
    tree = cw.hierarchical(data)
    for choice in setting(tree, keyword).choices[::-1]:
        tree = rebuild(tree, {keyword: choice})
        assert setting(tree, keyword).value == (tree.method.name if choice == "auto" else choice)


def test_options_lapse_when_they_no_longer_apply():
    flexible = cw.hierarchical(ARRESTS, method="flexible", beta=-0.5, leaf_order="optimal")
    assert setting(rebuild(flexible, {"metric": "manhattan"}), "beta").value == -0.5
    ward = rebuild(flexible, {"method": "ward"})
    assert setting(ward, "beta") is None
    assert ward.options == {"method": "ward", "leaf_order": "optimal"}

    divisive = rebuild(ward, {"method": "divisive_ward"})
    assert rebuild(divisive, {"metric": "manhattan"}).method.name == "ward"
    with pytest.raises(ValueError, match="binary"):
        rebuild(ward, {"method": "mona"})
