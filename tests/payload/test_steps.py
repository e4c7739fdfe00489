"""The merges step by step: against the worked examples, and by doing the sums that are written out."""

import re

import numpy as np
import pytest
import reference
from widgets.wire import ask

import clusterwidgets as cw
from clusterwidgets.analysis.results.replay import UPDATES, replay

RENAMED = {"mcquitty": "weighted", "ward.D2": "ward"}
CASES = reference.cases("worked_trees", lambda case: len(case.get("heights", range(99))) < 8)


def value_of(text):
    return eval(text.replace("·", "*").replace("−", "-").replace("²", "**2"), {"min": min, "max": max})


def assert_the_sums_are_right(found):
    for stage, after in zip(found["stages"], found["stages"][1:], strict=False):
        made = stage["pair"][0]
        row = [*after["cells"][made], *(cells[made] for cells in after["cells"][made + 1 :])]
        assert [result for _, _, result in stage["lines"]] == row
        for _, formula, result in stage["lines"]:
            assert value_of(formula) == pytest.approx(value_of(result), rel=3e-3, abs=2e-3)
    for stage in found["stages"]:
        a, b = stage["pair"]
        assert value_of(stage["cells"][b][a]) == min(
            value_of(cell) for cells in stage["cells"] for cell in cells
        )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_worked_examples(case):
    method, _, scale = case["method"].partition("_")
    options = {"method": RENAMED.get(method, method), "convention": "r" if scale == "unsquared" else None}
    if case["metric"] in ("precomputed", "1 - similarity"):
        options |= {"metric": "precomputed", "similarity": case["metric"] != "precomputed"}
    else:
        options |= {"metric": case["metric"], "standardize": case["standardize"]}
    found = ask(cw.explore(reference.table(case["dataset"]), **options), "steps")["result"]
    said = [
        float(
            re.findall(
                r"\d+\.?\d*", re.sub(r", so they merge at that.*", "", each["sentence"]).split(". ")[0]
            )[-1]
        )
        for each in found["stages"]
    ]
    assert said == pytest.approx(case["heights"], rel=1e-3)
    assert [len(each["labels"]) for each in found["stages"]] == [*range(len(said) + 1, 1, -1)]
    assert_the_sums_are_right(found)


@pytest.mark.parametrize(
    "options", [{}, {"convention": "r"}, {"convention": "spss"}, {"metric": "sqeuclidean"}]
)
@pytest.mark.parametrize("method", UPDATES)
def test_each_linkage_and_convention(method, options):
    values = np.random.default_rng(len(method)).normal(size=(9, 3))
    assert_the_sums_are_right(ask(cw.explore(values, method=method, **options), "steps")["result"])


@pytest.mark.parametrize(("rows", "method"), [(31, "ward"), (8, "diana")])
def test_other_trees_are_refused_and_get_no_tab(rows, method):
    ex = cw.explore(np.random.default_rng(0).normal(size=(rows, 2)), method=method)
    assert not ex._scene["json"]["hasSteps"]
    with pytest.raises(ValueError, match="up to 30 rows"):
        replay(ex.tree)
