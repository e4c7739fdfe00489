import json

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.payload.packing import pack
from clusterwidgets.payload.requests import REQUESTS

CARS = cw.datasets.mtcars().astype({"gear": "category", "am": bool})
CARS.iloc[3, 0] = np.nan
ARGUMENTS = {
    "descriptions": {},
    "differences": {},
    "statistics": {"statistic": "medians"},
    "boxes": {},
    "stars": {},
    "members": {"count": 3},
    "importance": {"cluster": 2},
    "anova": {},
    "crosstab": {"by": None},
    "discriminant": {"on": "variables"},
}


def ask(explorer, name, **arguments):
    return REQUESTS[f"profile {name}"](explorer._state.scene, explorer.partition, **arguments)


@pytest.mark.parametrize(
    "make",
    [
        lambda: cw.hierarchical(CARS, metric="gower").cut(12),
        lambda: cw.hierarchical(CARS, case_weights=np.arange(32) / 3).cut(3),
        lambda: cw.kmeans(CARS, k=3),
        lambda: cw.density(CARS, min_cluster_size=5, min_samples=3),
    ],
)
def test_every_page_has_an_answer(make):
    explorer = cw.explore(make())
    for name, arguments in ARGUMENTS.items():
        json.dumps(pack(ask(explorer, name, **arguments))["json"], allow_nan=False)
    rows = ask(explorer, "crosstab_rows", by="am", cluster=1, category=0)["rows"]
    assert rows.tolist() == np.flatnonzero((explorer.labels == 1) & ~CARS["am"]).tolist()


def test_a_split_within_a_branch_that_lacks_a_category():
    table = pd.DataFrame({"kind": [*"aaaabbcc"], "x": [50, 51, 50, 51, 1, 1, 1, 1]})
    explorer = cw.explore(table, metric="gower", k=2)
    kinds = "".join(table["kind"].iloc[explorer.tree.leaf_order])
    first = min(kinds.index("b"), kinds.index("c"))
    (line,) = ask(explorer, "split", slots=[first, first + 2, first + 4])["lines"]
    assert (line["name"], line["means"]) == ("kind = b", [kinds[first] == "b", kinds[first] == "c"])


def test_of_many_variables_the_telling_ones_are_sent():
    table = np.random.default_rng(0).normal(size=(40, 300))
    table[:20, 250:260] += 20
    found = ask(cw.explore(table, k=2, standardize=None), "differences")
    assert {line["name"] for line in found["lines"][:10]} == {f"Column {i}" for i in range(250, 260)}
    assert (len(found["lines"]), found["total"]) == (120, 300)
