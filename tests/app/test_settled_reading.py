"""What was settled about the clustered file holds for the rows that are scored."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import clusterwidgets as cw
from clusterwidgets.app.cli import main
from clusterwidgets.app.new_file import NewFile

LOW = np.arange(40) % 2 == 0
OLD = pd.DataFrame(
    {name: np.where(LOW, 1.5, 8.5) + np.arange(40) % n / 10 for name, n in zip("abc", (3, 5, 7), strict=True)}
)
OLD.loc[5, "a"] = 99
NEW = "a,b,c\n99,1.5,1.5\nRefused,1.5,1.5\n8.5,8.5,8.5\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text(NEW)


def first_file(kind):
    if kind == "csv":
        return cw.read_table(OLD.to_csv(index=False).encode(), na_values={"a": [99, "Refused"]})
    declared = {
        "missing_ranges": {"a": [{"lo": 90, "hi": np.inf}]},
        "variable_value_labels": {"a": {99: "Refused"}},
    }
    pyreadstat.write_sav(OLD, "old.sav", **declared)
    return cw.read_table("old.sav")


@pytest.mark.parametrize("kind", ["csv", "sav"])
@pytest.mark.parametrize("method", [cw.kmeans, cw.twostep])
def test_codes_for_no_value_hold_in_every_host(kind, method):
    part = method(first_file(kind), 2)
    expected = part.labels[[0, 0, 1]].tolist()
    part.save("a.cw")
    part.save(model := "a.xml" if method is cw.twostep else "a.cw")
    for each in (part, cw.load("a.cw"), cw.load(model)):
        assert each.predict(pd.read_csv("new.csv")).tolist() == expected
        assert each.predict(pd.DataFrame({"A": [99], "b": [1.5], "c": [1.5]})).tolist() == expected[:1]
    rule, row = part.discriminant(), OLD.iloc[[5]].assign(b=1.5, c=1.5)
    assert rule.predict(row).equals(rule.predict(row.assign(a=np.nan)))
    assert main(["predict", "a.cw", "new.csv", "--out", "out.csv", "--quiet"]) == 0
    scored = pd.read_csv("out.csv")
    assert (scored["cluster"].tolist(), scored["a"].tolist()) == (expected, ["99", "Refused", "8.5"])
    assert NewFile("new.csv", NEW.encode()).scored(part).scoring.table["cluster"].tolist() == expected


def test_codes_that_are_given_again_win():
    part = cw.kmeans(first_file("csv"), 2)
    part.save("a.cw")
    assert main(["predict", "a.cw", "new.csv", "--na-values", "Refused", "--out", "out.csv", "--quiet"]) == 0
    assert pd.read_csv("out.csv")["cluster"].tolist() == part.labels[[1, 0, 1]].tolist()


def test_a_code_that_the_table_has_come_to_hold_is_a_value():
    part = cw.kmeans(first_file("csv").fillna(99), 3)
    assert part.predict(OLD).equals(part.labels)


def test_loose_cells_text_and_the_decimal_mark_hold_too():
    old = "a;b;zip;gone\n" + "".join(
        f"{1 + i % 2 * 7}.{i}00;{'<1' if i % 2 == 0 else 9};{i}1;1\n" for i in range(1, 9)
    )
    part = cw.kmeans(cw.read_table(old.encode(), decimal=",", loose=True, text=["zip", "gone"]), 2)
    part.save("a.cw", annotations=True)
    new = NewFile("new.csv", b"a;b;zip\n8.400;9;11\n1.400;<1;12\n1.400;1;13\n").scored(cw.load("a.cw"))
    assert new.rows.to_numpy().tolist() == [[8400, 9, "11"], [1400, 1, "12"], [1400, 1, "13"]]
