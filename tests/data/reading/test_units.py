"""A unit that is typed beside every number."""

import numpy as np
import pytest

import clusterwidgets as cw


def read(tmp_path, *cells, **options):
    lines = [f"{row % 2}.5;{cell}" for row, cell in enumerate(cells)]
    (tmp_path / "table.csv").write_text("\n".join(["a;b", *lines]), encoding="utf-8")
    return cw.read_table(tmp_path / "table.csv", index_col=False, **options)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["6 min", "52 min", "6 min"], [6, 52, 6]),
        (["1,5 kg", "", "12 kg"], [1.5, np.nan, 12]),
        (["170.5cm", "181cm", "165cm"], [170.5, 181, 165]),
        (["-3 °C", "4 °C", "0 °C"], [-3, 4, 0]),
    ],
)
def test_they_are_numbers_and_leave_as_they_came(tmp_path, cells, values):
    table = read(tmp_path, *cells)
    np.testing.assert_array_equal(table["b"].astype(float), values)
    written = cw.explore(table, missing="impute").save_table(tmp_path / "out.csv").read_text("utf-8-sig")
    assert [line.split(";")[1].lstrip("'") for line in written.splitlines()[1:]] == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["6 min", "2 h", "7 min"],
        ["1 kg", "5 g", "2 g"],
        ["5 g", "1 kg", "2 g"],
        ["3a", "4a", "5a"],
        ["1 A", "2 A", "3 A"],
    ],
)
def test_codes_and_mixed_units_stay_text(tmp_path, cells):
    assert read(tmp_path, *cells)["b"].tolist() == cells


def test_they_stay_text_on_request(tmp_path):
    assert read(tmp_path, "6 min", "7 min", "8 min", text=["b"])["b"].tolist() == ["6 min", "7 min", "8 min"]
