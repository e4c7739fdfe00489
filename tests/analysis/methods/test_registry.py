"""What every method without a tree promises, on every kind of table, and the menus that switch to it."""

import json

import numpy as np
import pandas as pd
import pytest
import reference
from changing import fit, rebuild, settings
from numpy.testing import assert_array_equal

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.keywords import own
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES, family_of

ARRESTS = cw.datasets.usarrests()
CARS = cw.datasets.mtcars()
IRIS = cw.datasets.iris()[::3]
NAMES = [family.name for family in WITHOUT_TREES if family.name != "twostep"]
GAPPY = ARRESTS.mask(np.eye(50, 4, dtype=bool))
TABLES = {
    "incomplete": (GAPPY, {}),
    "pairwise": (GAPPY, {"missing": "pairwise"}),
    "mixed": (IRIS, {"metric": "gower"}),
    "binary": (CARS.median() < CARS, {}),
    "correlation": (ARRESTS, {"metric": "pearson", "absolute": True}),
    "factors": (CARS, {"factors": 3}),
    "weighted": (ARRESTS, {"case_weights": np.arange(50) % 4}),
    "ordinal": (ARRESTS.assign(Rape=pd.qcut(ARRESTS["Rape"], 3, ["low", "mid", "high"])), {}),
    "columns": (CARS, {"of": "columns"}),
    "one variable": (ARRESTS[["Murder"]], {}),
    "three rows": (ARRESTS[:3], {}),
    "duplicates": (np.tile([[0, 1, 5], [3, 1, 2], [7, 7, 0]], (8, 1)), {}),
    "wide": (np.random.default_rng(0).normal(size=(12, 400)), {}),
    "precomputed": (reference.table("languages"), {"metric": "precomputed", "similarity": True}),
}


def by_method(tree, name, k):
    """As from an explorer that is cut at k, which waits where the method cannot be given it."""
    return Analysis.of(tree).changed({"k": k}).changed({"method": name}).derived(tree.space)[1]


def offered(result):
    return [name for name in settings(result)["method"].choices if name in NAMES]


@pytest.mark.parametrize("kind", TABLES)
def test_every_offered_method_fits_predicts_and_prints(kind):
    table, options = TABLES[kind]
    tree = cw.hierarchical(table, **options)
    assert {"kmedoids", "hdbscan"} <= set(offered(tree))
    for name in offered(tree):
        part = by_method(tree, name, 2)
        assert part.family == settings(part)["method"].value == name
        assert set(part.members) - {0} == set(range(1, part.k + 1))
        assert part.describe_method() in repr(part)
        assert all(isinstance(found, pd.DataFrame) and len(found) for found in part.tables().values())
        json.dumps([*map(vars, settings(part).values())], allow_nan=False)
        assert getattr(cw, part.entry.function)(table, **part.options).labels.equals(part.labels)
        # OPTICS can part rows that coincide, and a new row can follow only one of them.
        if name != "optics" or kind not in ("binary", "one variable"):
            assert_array_equal(part.predict(table).astype(float), part.labels.astype(float), name)
        assert isinstance(rebuild(part, {"method": "average", "k": 2}), cw.Tree)


@pytest.mark.parametrize("name", NAMES)
def test_renumbering_carries_the_whole_model(name):
    part = by_method(cw.hierarchical(IRIS), name, 3)
    assert part.k > 1
    wanted = np.where(part.members, part.members % part.k + 1, 0)
    turned = part.renumbered_like(cw.Partition(part.space, wanted))
    assert type(turned) is type(part)
    assert_array_equal(turned.members, wanted)
    assert_array_equal(turned.predict(IRIS).astype(int), wanted)
    assert turned.predict(IRIS[:2].assign(**dict.fromkeys(IRIS.columns[:3], np.nan))).isna().all()


def test_colours_stay_matched_as_k_changes():
    three = cw.kmeans(np.repeat([0.0, 10, 11, 30], [5, 4, 3, 6])[:, None], 3)
    four = three.refit(k=4).renumbered_like(three)
    assert (four.members != three.members).sum() == (four.members == 4).sum() == 3
    assert three.renumbered_like(four).labels.equals(three.labels)


@pytest.mark.parametrize("name", NAMES)
def test_own_settings_reuse_the_space_and_show_as_chosen(name):
    part = fit(IRIS, method=name, k=2 if "k" in family_of(name).keywords else None)
    for keyword, setting in settings(part).items():
        number = setting.control == "number" and (setting.value + 1 if type(setting.value) is int else 0.5)
        for value in [number] if number else setting.choices:
            if keyword in own(part.entry.keywords):
                changed = rebuild(part, {keyword: value})
                assert changed.space is part.space
                assert settings(changed)[keyword].value == value
    other = build_space(IRIS[5:], part.space.options)
    assert part.refit(other).space is other
    if part.takes_k:
        assert part.refit(k=3).k == rebuild(part, {"k": 3}).k == 3
    else:
        with pytest.raises(ValueError, match="k cannot be set"):
            rebuild(part, {"k": 3})
        with pytest.raises(ValueError, match="k cannot be set"):
            part.refit(k=3)


def test_menus_leave_out_what_does_not_suit():
    languages, options = TABLES["precomputed"]
    assert not {"kmeans", "mixture", "blocks"} & set(offered(cw.hierarchical(languages, **options)))
    assert "kmeans" not in offered(cw.hierarchical(CARS[["cyl", "gear"]].astype(str)))
    assert "q_factors" not in offered(cw.hierarchical(ARRESTS[["Murder", "Rape"]]))
    large = cw.kmeans(np.random.default_rng(0).normal(size=(40_000, 3)), 2)
    assert {"kmeans", "kmedoids", "dbscan", "hdbscan"} <= set(offered(large))
    assert not {"optics", "taxmap"} & set(offered(large))
    assert (settings(large)["method"].label, "metric" in settings(large)) == ("Method", False)
    assert settings(cw.mixture(GAPPY, 2))["missing"].choices == ["estimate", "drop", "impute"]


def test_options_carry_over_until_they_lose_their_meaning():
    tree = cw.hierarchical(ARRESTS, metric="minkowski", p=3, standardize="range", method="flexible", beta=0)
    assert rebuild(tree, {"method": "kmedoids", "k": 3}).space is tree.space
    part = rebuild(tree, {"method": "kmeans", "k": 3})
    assert part.options == {"standardize": "range", "k": 3}
    refined = rebuild(part, {"method": "kmeans", "start": tree.cut(4)})
    assert refined.k == 4
    assert "start" in rebuild(refined, {"standardize": "z"}).options
    assert "start" not in rebuild(refined, {"k": 5}).options
    dbscan = cw.density(ARRESTS, "dbscan", radius=1)
    assert rebuild(dbscan, {"min_samples": 3}).parameters["radius"] == 1
    assert rebuild(dbscan, {"standardize": "none"}).parameters["radius"] > 10


def test_fit_takes_any_method():
    assert fit(ARRESTS, method="complete", k=3).method.name == "complete"
    assert fit(ARRESTS, method="density", algorithm="dbscan").family == "dbscan"
    with pytest.raises(ValueError, match="Did you mean 'kmeans'"):
        fit(ARRESTS, method="kmean")
    with pytest.raises(ValueError, match="distances have none"):
        cw.kmeans(cw.distances(ARRESTS), 3, metric="precomputed")
