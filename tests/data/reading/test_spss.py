import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import clusterwidgets as cw

AGREEMENT = {1: "Strongly disagree", 2: "Disagree", 3: "Neutral", 4: "Agree", 5: "Strongly agree"}
REGIONS = {1: "North", 2: "South", 3: "East"}
ANSWERS = [1, 2, 5, 4, 5, 1]


@pytest.fixture
def save(tmp_path):
    def write(columns, **metadata):
        path = tmp_path / "survey.sav"
        pyreadstat.write_sav(pd.DataFrame(columns), path, **metadata)
        return path

    return write


def clustered(table):
    """The values that are clustered, by variable."""
    return cw.hierarchical(table).cut(k=1).centers.iloc[0].to_dict()


@pytest.mark.parametrize("level", ["nominal", "scale", "ordinal"])
def test_likert_items_are_variables_whatever_the_file_declares(save, level):
    columns = {"q": ANSWERS, "region": [1, 2, 3, 1, 2, 3], "age": [20, 31, 42, 53, 64, 30]}
    levels = dict.fromkeys(columns, level) | ({"region": "nominal"} if level == "ordinal" else {})
    path = save(columns, variable_value_labels={"q": AGREEMENT, "region": REGIONS}, variable_measure=levels)
    table = cw.read_table(path)
    assert clustered(table) == pytest.approx({"q": 3, "age": 40})
    assert table["region"].tolist()[:3] == ["North", "South", "East"]


def test_a_battery_is_known_by_its_shared_labels_in_any_language(save):
    labels = dict(enumerate(["ei koskaan", "harvoin", "joskus", "usein", "aina"], 1))
    columns = dict.fromkeys(["q1", "q2", "q3"], ANSWERS)
    path = save(
        columns,
        variable_value_labels=dict.fromkeys(columns, labels),
        variable_measure=dict.fromkeys(columns, "nominal"),
    )
    assert clustered(cw.read_table(path)) == pytest.approx(dict.fromkeys(columns, 3))


@pytest.mark.parametrize(
    ("values", "labels", "level"),
    [
        ([0, 1, 5, 5], {0: "never", 1: "rarely", 5: "always"}, "ordinal"),
        ([1, 4, 7, 3], {1: "cold", 7: "warm"}, "nominal"),
    ],
)
def test_uneven_or_partly_labelled_scales_keep_their_codes(save, values, labels, level):
    path = save({"q": values}, variable_value_labels={"q": labels}, variable_measure={"q": level})
    table = cw.read_table(path)
    assert table["q"].tolist() == values
    assert table.attrs["value_labels"] == {"q": labels}


def test_unlabelled_nominal_codes_are_not_variables(save):
    path = save({"shop": [7, 9, 7], "x": [1.5, 2.5, 5]}, variable_measure={"shop": "nominal", "x": "scale"})
    assert clustered(cw.read_table(path)) == pytest.approx({"x": 3})


def test_missing_codes_are_neither_values_nor_categories(save):
    path = save(
        {"q": [1, 9, 8, 5], "income": [10, -1, -5, 30]},
        variable_value_labels={"q": AGREEMENT | {8: "Not asked", 9: "Refused"}},
        variable_measure={"q": "ordinal", "income": "scale"},
        missing_ranges={"q": [9], "income": [{"lo": -9, "hi": -1}]},
        column_labels={"q": "I like it"},
    )
    table = cw.read_table(path, na_values={"q": 8})
    assert list(table["q"].cat.categories) == list(AGREEMENT.values())
    assert table["q"].cat.codes.tolist() == [0, -1, -1, 4]
    np.testing.assert_array_equal(table["income"], [10, np.nan, np.nan, 30])
    assert table.attrs["variable_labels"] == {"q": "I like it"}
    np.testing.assert_array_equal(cw.read_table(path, value_labels=False)["q"], [1, np.nan, 8, 5])


def test_codes_that_share_a_label_stay_apart(save):
    labels = {"g": {1: "Other", 2: "Other", 3: "Town"}}
    path = save({"g": [1, 2, 3]}, variable_value_labels=labels, variable_measure={"g": "nominal"})
    assert cw.read_table(path)["g"].tolist() == ["Other (1)", "Other (2)", "Town"]


def test_the_weight_is_not_a_variable(save):
    columns = {"name": ["a" * 20, "b", "c"], "x": [1.0, 2, 6], "w": [0.5, 1, 1.5], "y": [4.0, 2, 3]}
    content = bytearray(save(columns, column_labels={"x": "Label"}, missing_ranges={"x": [9]}).read_bytes())
    assert "weight" not in cw.read_table(content).attrs
    # pyreadstat cannot write WEIGHT BY. The name takes three records of eight bytes, so w is the fifth.
    struct.pack_into("=i", content, 76, 5)
    table = cw.read_table(content)
    assert table.attrs["weight"] == "w"
    assert list(clustered(table)) == ["x", "y"]


def test_a_file_from_before_unicode(save):
    path = save({"town": ["C_diz", "Lugo"], "x": [1.5, 2]}, column_labels={"x": "A_os"})
    content = path.read_bytes().replace(b"C_diz", "Cádiz".encode("cp1252"))
    content = content.replace(b"A_os", "Años".encode("cp1252"))
    # pyreadstat writes only UTF-8, and declares it by name and as code page 65001. Old files have no name.
    content = content.replace(struct.pack("=4i", 7, 20, 1, 5) + b"UTF-8", b"")
    table = cw.read_table(content.replace(struct.pack("=i", 65001), struct.pack("=i", 1252)))
    assert table.index.tolist() == ["Cádiz", "Lugo"]
    assert table.attrs["variable_labels"] == {"x": "Años"}


def test_times_and_dates_are_neither_wrapped_nor_clustered_on(save, tmp_path):
    day = (pd.Timestamp(2020, 7, 1) - np.datetime64("1582-10-14", "s")).total_seconds()
    columns = {"worked": [108_900, 60, np.nan], "day": [day] * 3, "quarter": [day] * 3, "x": [1.5, 2, 4]}
    table = cw.read_table(
        save(columns, variable_format={"worked": "TIME8", "day": "ADATE10", "quarter": "QYR8"})
    )
    assert table.iloc[0].tolist() == [pd.Timedelta("30:15:00"), *[pd.Timestamp(2020, 7, 1)] * 2, 1.5]
    explorer = cw.explore(table)
    assert explorer.partition.variables == ["x"]
    for ending in ("csv", "xlsx", "sav"):
        assert cw.read_table(explorer.save_table(tmp_path / f"out.{ending}"))["day"].equals(table["day"])
    explorer.save(tmp_path / "out.cw")
    assert cw.load(tmp_path / "out.cw").labels.equals(explorer.labels)


def test_codes_that_share_a_label_are_still_numbers(save):
    labels = {"g": {1: "Other", 2: "Other", 6: "Town", 7: "City"}}
    table = cw.read_table(
        save({"g": [1, 2, 6, 11]}, variable_value_labels=labels, variable_measure={"g": "nominal"})
    )
    assert table["g"].dtype == "category"
    assert cw.hierarchical(table, types={"g": "numeric"}).cut(k=1).centers.iloc[0, 0] == pytest.approx(5)
