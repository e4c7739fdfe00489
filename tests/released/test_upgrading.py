"""The changelog's keywords give again what the first release gave by default."""

import json

import pytest
from released.outcomes import SAVED, close_to, plain, read

import clusterwidgets as cw

EXPECTED = json.loads((SAVED / "expected.json").read_text(encoding="utf-8"))
OLD_GOWER = {"metric": "gower", "method": "average"}


@pytest.mark.parametrize(
    ("name", "given", "upgrade"),
    [
        (
            "customers_ward_tree.cw",
            {},
            {"types": dict.fromkeys(["CUSTID", "Year", "Channel"], "numeric"), "ignore": "cluster_size"},
        ),
        (
            "countries_ward_cut.cw",
            {},
            {"types": {"iso_num": "numeric"}, "keep_totals": True, "missing": "drop"},
        ),
        ("survey_ward_tree.cw", {}, {"missing": "drop"}),
        ("patients_ward_tree.cw", {}, {"metric": "euclidean", "types": {"pain": "nominal"}}),
        (
            "patients_ordinal_cut.cw",
            OLD_GOWER,
            {"include": "admitted", "order": {"pain": ["high", "low", "medium"]}},
        ),
        ("cells_ward_tree.cw", {}, {"standardize": "z"}),
        ("shares_ward_cut.cw", {}, {"types": {"total": "numeric"}}),
        (
            "animals_r_gower_tree.cw",
            {"metric": "gower", "convention": "r"},
            {"types": dict.fromkeys(["flies", "swims", "hunts", "hairy", "social"], "binary")},
        ),
    ],
)
def test_an_upgrade_step_gives_the_old_result(name, given, upgrade):
    table, gave = read(EXPECTED[name]["case"]["table"]), EXPECTED[name]["gives"]

    def silhouette(**options):
        return plain(cw.hierarchical(table, **options).cut(len(gave["sizes"])).silhouette)

    assert silhouette(**given) != close_to(gave["silhouette"])
    assert silhouette(**given, **upgrade) == close_to(gave["silhouette"])
