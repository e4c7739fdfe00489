"""A doubtful file is refused with the place, the value and a remedy that works."""

import gzip

import numpy as np
import pytest

import clusterwidgets as cw
from clusterwidgets.data.reading import options, source

STRAY = "n,x\na,1.5\n\nb,about 2\nc,3\n"


@pytest.mark.parametrize(
    ("text", "message", "remedy", "column", "values"),
    [
        ("x;y\n1.234;1\n2.500;2\n", r"'1.234' on line 2.*decimal=", {"decimal": ","}, "x", [1234, 2500]),
        ("x;y\n1.234;1\n2.500;2\n", r"'1.234' on line 2.*decimal=", {"decimal": "."}, "x", [1.234, 2.5]),
        ('x,y\n7,1\n"1,234",2\n', r"'1,234' on line 3.*decimal=", {"decimal": "."}, "x", [7, 1234]),
        (STRAY, r"'about 2' on line 4.*loose=True", {"loose": True}, "x", [1.5, 2, 3]),
        (STRAY, r"text=\['x'\]", {"text": ["x"]}, "x", ["1.5", "about 2", "3"]),
        ("n,x\na,-\nb,2\nc,3\n", r"'-' on line 2.*na_values=", {"na_values": "-"}, "x", [np.nan, 2, 3]),
        ("1,2,3\n2,2,1\n3,1,1\n", r"Line 1 \(1, 2, 3\).*header=", {"header": False}, "V1", [1, 2, 3]),
        ("1,2,3\n2,2,1\n3,1,1\n", r"Line 1 \(1, 2, 3\).*header=", {"header": True}, "1", [2, 3]),
        ("n,x\na,1\nb,3\nTotal,9\n", r"Line 4 .*'Total'.*skipfooter=", {"skipfooter": 1}, "x", [1, 3]),
        ("n,x\na,1\nb,3\nTotal,9\n", r"Line 4 .*'Total'.*skipfooter=", {"skipfooter": 0}, "x", [1, 3, 9]),
        ("x\n1,5\n2,5\n3,1\n", r"Line 2 \(1,5\).*sep=", {"sep": ";"}, "x", [1.5, 2.5, 3.1]),
    ],
)
def test_the_named_keyword_settles_it(text, message, remedy, column, values):
    with pytest.raises(ValueError, match=message):
        cw.read_table(text.encode())
    np.testing.assert_array_equal(cw.read_table(text.encode(), **remedy)[column].tolist(), values)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows of data"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 fields"),
        (b"a;b\n1.5;1\n2,5;2\n3.5;3\n", "'2,5' on line 3"),
        (b"a,b\n1,5%\n2,0.3\n3,8%\n", "'0.3' on line 3"),
        ("a,b\n1,$5\n2,€3\n3,$8\n".encode(), "'€3' on line 3"),
        (b'n,a\n"x\ny",1\nz,2\nq,3\nw,bad\n', "'bad' on line 6"),
        (b'n,a\nx,1\ny,2\nw,2\n"z,3\nq,4\n', "quote .* line 5"),
        (b'a,n\n1,"x\n2,y\n3,z"\n4,w\n', "quote .* line 2"),
        (b'a,n\n1,v\n2,"x\n3,y\n4,z\n', "quote .* line 3"),
        (b'[{"a": 1}, {"a": 2}]', "JSON"),
        (gzip.compress(b"a,b\n1,2\n"), "unpack"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"$FL2 cut short", "SPSS"),
        (b"<stata_dta> cut short", "Stata"),
        (b"@relation r\n@attribute a real\n1\n", "@data"),
        (b"@relation r\n@attribute a real\n@data\n{3 1}\n", "'3 1'"),
        (b"PAR1\0\0\0\0PAR1", "Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_files(content, message):
    with pytest.raises(ValueError, match=message):
        cw.read_table(content)


def test_one_stray_cell_deep_in_a_long_file():
    lines = [f"{i}.5,{i}" for i in range(20_000)]
    lines[12_345] = "1.5,1O"
    with pytest.raises(ValueError, match="'1O' on line 12347"):
        cw.read_table("\n".join(["x,y", *lines]).encode())


@pytest.mark.parametrize(
    "option",
    [{"header": 2}, {"skiprows": -1}, {"decimal": ";"}, {"sep": "ab"}, {"encoding": "x"}, {"index_col": "z"}],
    ids=str,
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        cw.read_table(b"a,b\n1,2\n", **option)


def test_limits(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    path.write_text("a,b\n" + "1,2\n" * 100)
    monkeypatch.setattr(options, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="limit of 100 cells"):
        cw.read_table(path)
    monkeypatch.setattr(source, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="larger than the limit"):
        cw.read_table(path)
