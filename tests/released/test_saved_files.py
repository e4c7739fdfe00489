"""Files that the first release saved give what they gave then, whatever the defaults have become.

Their tables are those on which a default is open to question: see `write_files.py`. If a test here fails,
mend the package. Neither the files nor `expected.json` may be written again.
"""

import json

import pytest
from released.outcomes import SAVED, close_to, outcome, read

import clusterwidgets as cw

EXPECTED = json.loads((SAVED / "expected.json").read_text(encoding="utf-8"))
WITH_ROWS = [name for name in EXPECTED if name.endswith(".cw")]


def by_color(found):
    """At another k, k-means gives the same clusters in the same colours, but now numbers them itself."""
    if found.get("names"):
        # Sizes now go by the clusters' names.
        found = found | {"sizes": {found["names"].get(key, key): n for key, n in found["sizes"].items()}}
    if not (found.get("colors_at_other_k") and found["method"].startswith("k-means")):
        return found
    colors = found["colors_at_other_k"]
    return found | {
        "labels_at_other_k": [colors.get(str(number)) for number in found["labels_at_other_k"]],
        "names_at_other_k": {colors[number]: name for number, name in found["names_at_other_k"].items()},
        "colors_at_other_k": sorted(colors.values()),
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_gives_what_it_gave(name):
    case, gives = dict(EXPECTED[name]["case"]), dict(EXPECTED[name]["gives"])
    if "cross" in case and not case["annotations"]:
        del case["cross"], gives["crossed"]
    assert by_color(outcome(cw.load(SAVED / name), case)) == close_to(by_color(gives))


@pytest.mark.parametrize("name", WITH_ROWS)
def test_a_file_opened_with_its_table_gives_what_it_gave(name):
    case, gives = EXPECTED[name]["case"], EXPECTED[name]["gives"]
    assert by_color(outcome(cw.load(SAVED / name, read(case["table"])), case)) == close_to(by_color(gives))


@pytest.mark.parametrize(
    ("name", "column"),
    [("customers_ward_tree.cw", "CUSTID"), ("countries_ward_cut.cw", "iso_num"), ("cells_kmeans.cw", "PC2")],
)
def test_a_table_that_differs_in_a_clustered_column_is_refused(name, column):
    table = read(EXPECTED[name]["case"]["table"])
    table[column] += 1
    with pytest.raises(ValueError, match=column):
        cw.load(SAVED / name, table)


def test_every_file_is_tested():
    assert {path.name for path in SAVED.iterdir() if path.suffix in (".cw", ".xml")} == set(EXPECTED)
