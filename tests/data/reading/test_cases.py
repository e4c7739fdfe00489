"""Small made-up files, each of a kind that people have, beside what pandas gives when it is told how."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import clusterwidgets as cw

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    ("name", "shape", "how"),
    [
        ("double_tab.txt", (12, 4), {"sep": r"\s+", "names": ["V1", "V2", "V3", "V4"]}),
        ("spaces.data", (40, 5), {"sep": r"\s+", "names": [f"V{i + 1}" for i in range(6)], "index_col": 0}),
        ("r_write_table.txt", (40, 5), {"sep": " "}),
        ("small.arff", (40, 5), {"skiprows": 11, "names": [*"abcd", "kind"], "dtype": {"kind": "category"}}),
        ("flags.csv", (12, 4), {"index_col": 0, "converters": {"2023": lambda cell: float(cell.split()[0])}}),
        ("three_header_rows.csv", (20, 4), {"skiprows": [1, 2], "index_col": 0}),
        ("category_rows.tsv", (12, 5), {"sep": "\t", "skiprows": [1, 2], "index_col": 0}),
        ("numbered_header.csv", (12, 5), {"sep": ";", "decimal": ",", "skiprows": 2, "index_col": 0}),
        ("one_accent.csv", (4, 2), {"sep": ";", "decimal": ",", "encoding": "cp1252", "index_col": 0}),
    ],
)
def test_a_text_file_is_read_and_clustered(name, shape, how):
    table = cw.read_table(CASES / name)
    pd.testing.assert_frame_equal(table, pd.read_csv(CASES / name, **how))
    assert table.shape == shape
    assert cw.explore(table).labels.notna().all()


def test_what_the_headings_and_flags_say_is_kept():
    assert cw.read_table(CASES / "three_header_rows.csv").attrs["variable_labels"] == {
        "Q1": "How tasty?",
        "Q2": "How cheap?",
        "Q3": "How quick?",
    }
    assert cw.read_table(CASES / "category_rows.tsv").attrs["variable_labels"]["s2"] == "Site: a, Sex: m"
    assert cw.read_table(CASES / "small.arff").attrs["value_labels"] == {"kind": {1: "u", 2: "v", 3: "w"}}
    assert "'2023' have flags (p)" in cw.read_table(CASES / "flags.csv").attrs["notes"][0]


def test_merged_headings_name_the_columns_together():
    table = cw.read_table(CASES / "merged_heading.xlsx")
    assert cw.hierarchical(table).variables == ["Sales Q1", "Sales Q2", "Costs Q1", "Costs Q2"]
    assert (table.index.name, table.loc["R0"].tolist()) == ("Region", [95, 27, 49, 88])


def test_a_long_identifier_has_no_exponent():
    assert cw.read_table(CASES / "long_ids.xlsx").index[:3].tolist() == ["A1", "B2", "12345678901"]


@pytest.mark.parametrize(("name", "row"), [("one_accent.csv", 0), ("stray_bytes.csv", 4)])
def test_a_guessed_encoding_is_shown_by_a_word(name, row):
    table = cw.read_table(CASES / name)
    assert repr(table.index[row].split()[0]) in table.attrs["notes"][0]


def test_notes_in_the_margin_do_not_name_the_rows():
    table = cw.read_table(CASES / "margin_notes.csv")
    assert cw.hierarchical(table).space.names.tolist() == list(range(40))
    assert table.iloc[:, -1].dropna().tolist() == ["m1 is in euros", "m2 is in kilos"]


def test_a_code_for_every_column_warns_where_it_is_an_ordinary_value():
    with pytest.warns(UserWarning, match="99 was taken as no value in 'id', 'weight',"):
        table = cw.read_table(CASES / "missing_code.csv", na_values=99)
    assert table.isna().sum().tolist() == [1, 0, 6, 2, 0]


def test_a_labelled_variable_called_numeric_gives_its_codes():
    table, stored = (
        cw.read_table(CASES / "labelled_survey.sav"),
        pyreadstat.read_sav(CASES / "labelled_survey.sav")[0],
    )
    columns = ["p1", "region", "edad"]
    tree = cw.hierarchical(table, columns=columns, types=dict.fromkeys(columns, "numeric"))
    np.testing.assert_allclose(tree.linkage, cw.hierarchical(stored[columns].to_numpy()).linkage)
    assert str(table["id"][0]) == "1001"


@pytest.mark.parametrize("name", ["towns.xls", "towns.ods"])
def test_older_and_open_workbooks(name):
    assert cw.read_table(CASES / name).reset_index().to_dict("list") == {
        "town": ["Ávila", "Soria", "Jaén"],
        "region": ["North", "North", "South"],
        "founded": list(pd.date_range("2020-01-01", periods=3)),
        "x": [1.5, 2.25, 4],
    }
