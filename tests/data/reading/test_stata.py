import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import clusterwidgets as cw

GRADES = ["Poor", "Fair", "Good", "Excellent"]


def saved(table, **how):
    table.to_stata(file := io.BytesIO(), write_index=False, **how)
    return file.getvalue()


@pytest.mark.parametrize("version", [114, 117, 118])
def test_values_and_labels(version):
    table = pd.DataFrame(
        {"town": ["Ávila", "b", "c"], "health": [4, 1, 3], "side": [2, 1, 2], "x": [0.5, np.nan, 2]}
    )
    labels = {"health": dict(enumerate(GRADES, 1)), "side": {1: "West", 2: "East"}}
    content = saved(table, version=version, value_labels=labels, variable_labels={"x": "Größe"})
    found = cw.read_table(content)
    assert found.index.tolist() == ["Ávila", "b", "c"]
    assert found["health"].dtype == pd.CategoricalDtype(GRADES, ordered=True)
    assert found["health"].tolist() == ["Excellent", "Poor", "Good"]
    assert (list(found["side"].cat.categories), found["side"].cat.ordered) == (["West", "East"], False)
    np.testing.assert_array_equal(found["x"], table["x"])
    assert (found.attrs["value_labels"], found.attrs["variable_labels"]) == (labels, {"x": "Größe"})
    assert cw.read_table(content, value_labels=False)["health"].tolist() == [4, 1, 3]


def test_every_kind_of_date_is_what_pandas_gives():
    kinds = ["tc", "td", "tw", "tm", "tq", "th"]
    days = pd.to_datetime(["2013-08-14 10:30", "1959-03-02 00:00", None])
    content = saved(
        pd.DataFrame(dict.fromkeys(kinds, days)), convert_dates=dict(zip(kinds, kinds, strict=True))
    )
    pd.testing.assert_frame_equal(
        cw.read_table(content), pd.read_stata(io.BytesIO(content)).astype("datetime64[us]")
    )


def test_a_labelled_missing_code_is_no_category(tmp_path):
    labels = {"side": {1: "West", 2: "East", "a": "Refused"}}
    table = pd.DataFrame({"side": [1, "a", 2]})
    pyreadstat.write_dta(
        table, tmp_path / "a.dta", variable_value_labels=labels, missing_user_values={"side": ["a"]}
    )
    side = cw.read_table(tmp_path / "a.dta")["side"]
    assert (list(side.cat.categories), side.cat.codes.tolist()) == (["West", "East"], [0, -1, 1])
