"""Real files open, and cluster with default settings."""

import numpy as np
import pandas as pd
import pytest
from samples import sample

import clusterwidgets as cw


@pytest.mark.parametrize(
    ("name", "shape", "row", "column", "value", "variables", "clustered"),
    [
        ("mundo_es.csv", (109, 21), "Alemania", "inc_pob", 0.36, 18, 109),
        ("mundo_semicolon.csv", (109, 24), "Argentina", "mort_inf", 25.6, 19, 109),
        ("car_sales.sav", (157, 25), "Metro", "price", 9.235, 22, 156),
        ("car_sales_cp1252.sav", (157, 25), "Integra", "TYPE", "Automobile", 22, 156),
        ("Provincias.xlsx", (52, 18), "Ávila", "IPC", 101.845, 18, 52),
        ("china_provinces_gbk.csv", (31, 6), "北京市", "V2", 21330.83, 6, 31),
        ("european_protein.csv", (25, 9), "Albania", "Fr&Veg", 1.7, 9, 25),
        ("sample_missing.sav", (7, 7), 1, "mylabl", "Female", 2, 5),
    ],
)
def test_sample(name, shape, row, column, value, variables, clustered):
    table = cw.read_table(sample(name))
    assert table.shape == shape
    assert table.loc[row, column] == value
    partition = cw.hierarchical(table).cut(k=2)
    assert (partition.centers.shape[1], partition.labels.notna().sum()) == (variables, clustered)


def test_user_missing_codes():
    table = cw.read_table(sample("sample_missing.sav"))
    np.testing.assert_array_equal(table["mynum"], [1.1, 1.2, -1000.3, -1.4, 1000.3, np.nan, np.nan])
    assert list(table["myord"].cat.categories) == ["low", "medium", "high"]


def test_a_workbook_saved_as_spanish_excel_saves_csv():
    table = cw.read_table(sample("Provincias.xlsx"))
    pd.testing.assert_frame_equal(cw.read_table(table.to_csv(sep=";", decimal=",").encode("cp1252")), table)
