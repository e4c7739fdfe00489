"""Paths, uploads, workbooks and Parquet."""

import datetime
import io
import subprocess
import sys

import ipywidgets
import numpy as np
import openpyxl
import pandas as pd
import pytest

import clusterwidgets as cw

CSV = b"name,x\na,1\nb,2\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "misnamed.XLS"
    path.write_bytes(CSV)
    file = {"name": "t.csv", "type": "", "size": len(CSV), "content": memoryview(CSV)}
    upload = ipywidgets.FileUpload(value=[file | {"last_modified": datetime.datetime(2020, 1, 1)}])
    opened = io.BytesIO(CSV)
    for source in (
        path,
        str(path),
        upload,
        upload.value,
        upload.value[0],
        opened,
        opened,
        io.StringIO(CSV.decode()),
    ):
        assert cw.read_table(source)["x"].to_dict() == {"a": 1, "b": 2}


def test_nothing_to_read(tmp_path):
    (tmp_path / "towns.csv").write_bytes(CSV)
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'towns\.csv'"):
        cw.read_table(tmp_path / "town.csv")
    with pytest.raises(ValueError, match="Upload one file"):
        cw.read_table(ipywidgets.FileUpload())


def test_row_names():
    content = b",kind,name,x\n0,p,a,1\n1,p,b,2\n"
    assert list(cw.read_table(content).index) == ["a", "b"]
    assert list(cw.read_table(content, index_col="kind").index) == ["p", "p"]
    assert list(cw.read_table(content, index_col=3).index) == [1, 2]
    assert cw.read_table(content, index_col=False).shape == (2, 4)


def test_the_table_is_found_past_a_cover_sheet_and_a_title():
    table = cw.datasets.utilities()
    rows = [[None, *row] for row in [["company", *table.columns], *table.itertuples()]]
    book = workbook(Cover=[["Utilities"], ["Year", 1975]], Data=[[], ["A title"], [], *rows])
    found = cw.read_table(book)
    pd.testing.assert_frame_equal(found, table)
    assert (found.attrs["sheet"], found.attrs["sheets"]) == ("Data", ["Cover", "Data"])


def test_choosing_a_sheet():
    book = workbook(First=[["x"], [1], [2]], Second=[["y"], [3], [4]])
    for sheet in ("Second", 1):
        assert cw.read_table(book, sheet=sheet).to_dict("list") == {"y": [3, 4]}
    with pytest.raises(ValueError, match="Did you mean 'Second'"):
        cw.read_table(book, sheet="secnd")


def test_stored_numbers_are_never_regrouped():
    book = workbook(S=[["x", "y"], [1.234, 2.125], ["2,5", 3.375], ["1.000,5", 1e20]])
    assert cw.read_table(book).to_dict("list") == {"x": [1.234, 2.5, 1000.5], "y": [2.125, 3.375, 1e20]}


def test_stored_numbers_do_not_settle_typed_ones():
    with pytest.raises(ValueError, match=r"'1,234' on row 4.*decimal="):
        cw.read_table(workbook(S=[[], ["x", "y"], [0.5, 1], ["1,234", 2]]))


def test_dates_errors_and_codes_in_a_sheet():
    day = datetime.datetime(2024, 1, 31)
    table = cw.read_table(workbook(S=[["day", "x", "zip"], [day, "#DIV/0!", "01"], [day, 2, "01"]]))
    assert table["day"].tolist() == [day, day]
    assert table["zip"].tolist() == ["01", "01"]
    np.testing.assert_array_equal(table["x"], [np.nan, 2])


@pytest.mark.parametrize("stored_index", [True, False])
def test_parquet(stored_index):
    table = cw.datasets.iris().astype({"Species": "category"})
    content = (table if stored_index else table.reset_index()).to_parquet()
    pd.testing.assert_frame_equal(cw.read_table(content), table)
    masked = cw.read_table(content, na_values={"Sepal.Length": 5.1})
    assert masked["Sepal.Length"].isna().equals(table["Sepal.Length"] == 5.1)


def test_the_readers_are_not_imported_with_the_package():
    code = "import sys, clusterwidgets; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"chardet", "pyreadstat", "python_calamine"} & set(loaded.split())


def test_a_value_merged_over_rows_holds_in_each():
    book = openpyxl.Workbook()
    for row in [
        [],
        [None, "A title"],
        [None, "region", "rate", "x"],
        *([None, "North", 0.5, x] for x in range(4)),
    ]:
        book.active.append(row)
    for cells in ("B2:D2", "B4:B7", "C5:C6"):
        book.active.merge_cells(cells)
    book.save(content := io.BytesIO())
    assert cw.read_table(content).to_dict("list") == {
        "region": ["North"] * 4,
        "rate": [0.5] * 4,
        "x": [0, 1, 2, 3],
    }


def test_formulas_with_no_stored_value_are_named():
    book = workbook(Clean=[["x", "y"], [1, None], [2, 3]], Sums=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"]])
    with pytest.warns(UserWarning, match=r"no value for 2 formulas \(B2, B3\)"):
        cw.read_table(book, sheet="Sums")
    assert cw.read_table(book, sheet="Clean").attrs["notes"] == []


def test_a_duration_in_a_sheet_reads_as_it_is_shown():
    rows = [["x", "worked"], [1, datetime.timedelta(hours=30, minutes=15)], [2, datetime.timedelta(hours=2)]]
    assert cw.read_table(workbook(S=rows), index_col=False)["worked"].tolist() == ["30:15:00", "02:00:00"]
