"""Untidy text gives the clusters of the tidy table, and leaves as it came."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.export.table import labelled_table, table_bytes

RANDOM = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "sex": ["Male", "Female"] * 30,
        "smokes": ["No", "Yes", "No"] * 20,
        "income": RANDOM.normal(2000, 400, 60).round(1),
        "visits": RANDOM.integers(0, 9, 60).astype(float),
    }
)
CLEAN.loc[[3, 7], ["income", "visits"]] = np.nan
UNTIDY = pd.read_csv(io.StringIO(CLEAN.to_csv(index=False, na_rep="?")))
UNTIDY.loc[[0, 2, 4, 1], "sex"] = ["male", "MALE ", "Male.", " female"]
UNTIDY.loc[[0, 1], "smokes"] = ["no", "YES"]


@pytest.mark.parametrize("kind", [str, object, "category"])
@pytest.mark.parametrize("method", ["average", "twostep"])
def test_clusters_and_descriptions_are_those_of_the_clean_table(method, kind, tmp_path):
    table = UNTIDY.astype({"sex": kind})
    how = {"method": method, "k": 3} | ({} if method == "twostep" else {"metric": "gower"})
    expected, ex = cw.explore(CLEAN, **how).partition, cw.explore(table, **how)
    ex.configure(missing="estimate")
    ex.configure(missing=None)
    ex.partition.save(tmp_path / "a.cw")
    for part in (ex.partition, cw.load(tmp_path / "a.cw"), cw.load(tmp_path / "a.cw", table)):
        assert part.variables == [*CLEAN]
        assert part.labels.equals(expected.labels)
        assert part.crosstab("sex").counts.equals(expected.crosstab("sex").counts)
        assert part.predict(table).equals(expected.predict(CLEAN))
        assert labelled_table(part)[[*table]].astype(object).equals(table.astype(object))
    assert labelled_table(pickle.loads(pickle.dumps(ex.partition)))["sex"].tolist() == [*table["sex"]]
    assert "Like spellings taken as one: sex, smokes." in ex.partition.notes


def test_annotations_and_other_tables_are_tidied_too():
    part = cw.kmeans(UNTIDY, 2)
    assert [*part.crosstab("sex").counts] == [*part.crosstab(UNTIDY["sex"]).counts] == ["Female", "Male"]
    rule = part.discriminant("all")
    assert rule.predict(UNTIDY[:4]).equals(rule.predict(CLEAN[:4]))
    assert cw.suggest_transforms(UNTIDY).equals(cw.suggest_transforms(CLEAN))


def test_a_file_keeps_its_spellings_and_an_order_may_name_any_of_them():
    text = "metal,x\n" + "".join(
        f"{each},{x}.5\n" for x, each in enumerate(["tin", "Tin", "Tin", "gold"] * 4)
    )
    part = cw.kmeans(cw.read_table(text.encode()), 2, order={"metal": ["tin", "gold"]})
    written = pd.read_csv(io.BytesIO(table_bytes(part, "csv")))
    assert written["metal"].tolist() == ["tin", "Tin", "Tin", "gold"] * 4
    assert written["metal_level"].tolist() == [1, 1, 1, 2] * 4


@pytest.mark.parametrize(
    "codes", ["AA Aa aa", "AABB AaBb aabb", "A/A A/a a/a", "AAA Aaa aaa", "M m F", "B+ b+ B", "1.5a 1.5A x"]
)
def test_case_that_carries_meaning_is_kept(codes):
    part = cw.kmeans(CLEAN.assign(code=codes.split() * 20), 2)
    assert [*part.crosstab("code").counts] == sorted(codes.split())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "2.000", "n/a"], [1234.5, 2000, np.nan]),
        ([1.125, 2.375, "?"], [1.125, 2.375, np.nan]),
        (["$1,200.50", "$3", " $4 "], [1200.5, 3, 4]),
        (["007", "012", "130"], None),
        (["1", "2", "3"], None),
        (["1,234", "2,500", "3,000"], None),
        (["1.5", "2.5", "refused"], None),
    ],
)
def test_text_is_numbers_where_a_file_leaves_no_doubt(cells, values):
    table = CLEAN[["income"]].assign(x=cells * 20)
    part = cw.kmeans(table, 2, missing="impute")
    assert ("x" in part.variables) == (values is not None)
    if values:
        expected = cw.kmeans(table.assign(x=values * 20), 2, missing="impute")
        assert part.centers.equals(expected.centers)
        assert part.score(table[1:2]).table.equals(expected.score(table[1:2].assign(x=values[1])).table)


def test_a_table_that_is_all_text_and_one_new_row_with_a_gap():
    table = CLEAN[["income", "visits"]].assign(rating=[1, 2, 3] * 20).fillna(1.0)
    part, row = cw.kmeans(table.astype(str), 2), {"income": "900", "visits": "?", "rating": "2"}
    assert part.centers.equals(cw.kmeans(table, 2).centers)
    assert part.score(row).table.equals(part.score({"income": 900, "visits": np.nan, "rating": 2}).table)


def test_what_the_user_calls_text_stays_text():
    text = CLEAN.to_csv(index=False).encode()
    assert cw.kmeans(cw.read_table(text, text="income"), 2).variables == ["visits"]
    assert cw.kmeans(UNTIDY, 2, types={"income": "identifier"}).variables == ["visits"]
    assert cw.kmeans(UNTIDY.assign(x=range(0, 120, 2)), 2, tidy=False).variables == ["x"]


@pytest.mark.parametrize("name", ["gower", "ward", "twostep"])
def test_a_file_of_version_1_gives_what_it_gave(name, tmp_path):
    # The first release wrote these. Never write them again.
    folder = Path(__file__).parent / "untidy_version_1"
    table, then = pd.read_csv(folder / "table.csv"), json.loads((folder / "expected.json").read_text())[name]
    loaded = [cw.load(folder / f"{name}.cw", data) for data in (None, table)]
    loaded[1].save(tmp_path / "again.cw", annotations=True)
    for part in (*loaded, cw.load(tmp_path / "again.cw")):
        assert (part.labels.tolist(), part.predict(table).tolist()) == (then["labels"], then["predicted"])
        assert part.wss == pytest.approx(then["wss"])
