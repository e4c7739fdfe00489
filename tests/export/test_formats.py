"""What each format makes of awkward headings, types and layouts."""

import datetime as dt
import io
import pickle
import warnings
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import source_files as files
from source_files import VARIABLES, columns_in, rows_in

import clusterwidgets as cw
from clusterwidgets.app.cli import main
from clusterwidgets.data.reading import source
from clusterwidgets.export.table import table_bytes

HERE = Path(__file__).parent
POINTS = pd.DataFrame({"x": [0.0, 1, 8, 9], "y": [1.0, 0, 9, 7]})


def exported(table, format="csv", **options):
    table = table if isinstance(table, pd.DataFrame) else cw.read_table(table)
    part = cw.hierarchical(table, **{"columns": VARIABLES, **options}).cut(2)
    return table_bytes(part, format, statistics=False)


def lines(table, **options):
    return exported(table, **options).decode("utf-8-sig").splitlines()


def dictionary(content):
    return pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, user_missing=True)[1]


def test_the_command_line_passes_every_cell_through(capfdbinary):
    path = HERE / "pass_through.csv"
    assert main(["run", str(path), "--columns", "x,y", "--k", "2"]) == 0
    found, given = rows_in(capfdbinary.readouterr().out), rows_in(path.read_bytes())
    assert found[0][-1] == "cluster_2"
    assert [row[:-1] for row in found] == [[f"'{c}" if c[1:] == "ve" else c for c in row] for row in given]


@pytest.mark.parametrize(
    "text",
    [
        # Headings that the reader tidies or tells apart, and columns that it passes over.
        ",x,y, net  income ,a,a,,z\n7,1,2,3,4,5,,6\n3,2,1,3,4,5,,6\n9,8,9,3,4,5,,6\n4,9,9,3,4,5,,6",
        "n;x;;y;\na;1,50;p;2;\nb;2,00;;1;\nc;8,25;;9;\nd;9,00;;9;",
        # Several rows of them.
        "n,x,y\nName,How far?,How high?\na,1,2\nb,2,1\nc,8,9\nd,9,9",
        # A row of totals at either end.
        "n,x,y\na,1,2\nb,2,1\nc,8,9\nd,9,9\nTotal,20.0,21",
        "n|x|y\nTotal|20.0|21\na|1|2\nb|2|1\nc|8|9\nd|9|9",
        "n,x,y,t\na,$1.50,(2),true\nb,$2,1 p,FALSE\nc,$8,-9e0,\nd,$9,+9,True",
    ],
)
def test_a_file_gains_only_a_column(text):
    sep = next(sep for sep in ";|," if sep in text)
    assert [line.rpartition(sep)[0] for line in lines(text.encode())] == text.split("\n")


@pytest.mark.parametrize("format", ["csv", "xlsx", "sav"])
def test_a_total_comes_back_unlabelled_only_while_it_is_true(format):
    table = cw.read_table(b"n,x,y\na,1,2\nb,2,1\nc,8,9\nd,9,9\nTotal,20,21")

    def last(table):
        return [
            str(cells[-1] or "").removesuffix(".0")
            for cells in columns_in(exported(table, format), format).values()
        ]

    assert last(table) == ["Total", "20", "21", ""]
    assert last(table.assign(x=table["x"] + 1)) == ["Total", "", "21", ""]
    assert last(table[1:])[0] == "d"


def test_headings_of_groups_are_spelled_out_once_a_column_has_gone():
    text = b"n,Sales,,Costs,\n,Q1,Q2,Q1,Q2\na,1,2,3,4\nb,2,1,3,5\nc,8,9,1,1\nd,9,9,0,1"
    table = cw.read_table(text)
    assert lines(table, columns=None)[:2] == ["n,Sales,,Costs,,cluster", ",Q1,Q2,Q1,Q2,"]
    assert lines(table.drop(columns="Costs Q1"), columns=None)[0] == "n,Sales Q1,Sales Q2,Costs Q2,cluster"
    assert lines(table.T, columns=None)[0] == "name,a,b,c,d,cluster"


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        (lambda table: table.iloc[[4, 1, 0, 3]], ["99", "98", "99", "98"]),
        (lambda table: table.iloc[[4, 1, 0, 3]].assign(x=[0.5, 2.5, 1.5, 7.5]), ["99", "98", "99", "98"]),
        (lambda table: table.drop(2).reset_index(drop=True), ["99", "98", "98", "99"]),
        (lambda table: table.iloc[[3, 3, 4, 2]].set_index("y", drop=False), ["98", "98", "99", "1.0"]),
        # Nothing tells these rows any more, so no row gets another's code.
        (lambda table: table[::-1].reset_index(drop=True).assign(x=range(10, 15), y=0.5)[3:], ["", ""]),
        (lambda table: table.fillna(0), ["0", "0", "1.0", "0", "0"]),
    ],
)
def test_a_code_for_no_value_stays_with_its_own_row(change, codes):
    table = cw.read_table(b"x,y,q\n1,1,99\n1,2,98\n2,2,1.0\n2,3,98\n3,3,99", na_values=[98, 99])
    assert columns_in(exported(change(table)), "csv")["q"] == codes


def test_our_columns_take_the_dialect_too():
    part = cw.hierarchical(cw.read_table(b"x;y\n1,5;2\n2;1\n8;9\n9;9")).cut(2)
    table = pd.read_csv(io.BytesIO(table_bytes(part, "csv")), sep=";", decimal=",")
    assert table["cluster_silhouette"].tolist() == pytest.approx(part.silhouettes.tolist())


def test_the_guard_spares_numbers_and_is_undone_by_reading():
    cells = {"=a": ["-ve", " =1+1", "+44 20 7946 0958", "@x"], "b": ["-1e-5", "+5", "-$3", "a;=1"]}
    once = exported(POINTS.assign(**cells))
    assert [line.split(",", 2)[2].rpartition(",")[0] for line in once.decode().splitlines()] == [
        "'=a,b",
        "'-ve,-1e-5",
        "' =1+1,+5",
        "'+44 20 7946 0958,-$3",
        '\'@x,"a;=1"',
    ]
    again = cw.read_table(once, index_col=False, text="b")
    assert again["=a"].tolist() == [cell.strip() for cell in cells["=a"]]
    for table in (again, pd.read_csv(io.BytesIO(once))):
        assert [row[:4] for row in rows_in(exported(table))] == [row[:4] for row in rows_in(once)]
    assert columns_in(exported(again, "xlsx"), "xlsx")["=a"] == cells["=a"]


def test_a_users_cluster_columns_are_all_kept():
    part = cw.hierarchical(POINTS).cut(2)
    again = cw.hierarchical(cw.read_table(table_bytes(part, "csv"))).cut(2)
    ours = ["cluster", "cluster_silhouette", "cluster_distance"]
    assert rows_in(table_bytes(again, "csv"))[0] == [*VARIABLES, *ours, *(f"{name}_2" for name in ours)]
    found = columns_in(exported(POINTS.assign(Cluster=7), "sav"), "sav")
    assert (found["Cluster"], set(found["cluster_2"])) == ([7] * 4, {1, 2})


def test_excel_shows_numbers_and_dates_as_they_were_spelled():
    text = (
        "x;y;p;d;t\n1,10;+5;$1.234,50;13/4/2013;Apr 1, 2013 9:05 PM\n2;007;($2,00);1/4/2013;\n8;1;;;\n9;2;;;"
    )
    rows = [*openpyxl.load_workbook(io.BytesIO(exported(text.encode(), "xlsx"))).active.rows]
    assert [[(cell.value, cell.number_format) for cell in row[:5]] for row in rows[1:3]] == [
        [
            (1.1, "0.00"),
            (5, '"+"0'),
            (1234.5, '"$"#,##0.00'),
            (dt.datetime(2013, 4, 13), "dd/m/yyyy"),
            (dt.datetime(2013, 4, 1, 21, 5), "mmm d, yyyy h:mm AM/PM"),
        ],
        [
            (2, "General"),
            (7, "000"),
            (-2, '0.00;"($"0.00")"'),
            (dt.datetime(2013, 4, 1), "d/m/yyyy"),
            (None, "General"),
        ],
    ]


def test_excel_keeps_its_own_formats():
    sheet = openpyxl.load_workbook(io.BytesIO(exported(files.excel_file(0).content, "xlsx"))).active
    formats = {top.value: cell.number_format for top, cell in zip(sheet[1], sheet[2], strict=True)}
    assert (formats["zip"], formats["day"], formats["x"]) == ("00000", "dd/mm/yy", "General")


@pytest.mark.parametrize("saved", [False, True])
def test_spss_keeps_its_whole_dictionary(saved, tmp_path):
    # pyreadstat will not write a name that begins with @, as SPSS does.
    content = files.spss_file(0).content.replace(b"=spent", b"=@2020")
    part = cw.hierarchical(cw.read_table(content), columns=VARIABLES).cut(2)
    if saved:
        part.save(tmp_path / "a.cw", annotations=True)
        part = cw.load(tmp_path / "a.cw")
    before, after = vars(dictionary(content)), vars(dictionary(table_bytes(part, "sav")))
    assert before["original_variable_types"]["@2020"] == "TIME8"
    entries = "column_names_to_labels variable_value_labels missing_ranges original_variable_types"
    for key in [*entries.split(), "variable_storage_width", "variable_display_width", "variable_measure"]:
        assert {name: after[key].get(name) for name in before[key]} == before[key]
    assert (after["file_label"], after["notes"]) == ("Drinks", ["Wave 2"])


def test_an_edited_spss_variable_keeps_its_codes_while_they_suit_it():
    given = files.spss_file(0)
    table, stored = cw.read_table(given.content), given.expected["sav"]
    table.loc[table["q"] == "Tea", "q"] = "Milk"
    table["day"] += pd.Timedelta(days=1)
    table["income"] = -5.0
    table["id"] = "none"
    found, declared = columns_in(content := exported(table, "sav"), "sav"), dictionary(content)
    assert found["q"] == [5 if code == 1 else code for code in stored["q"]]
    assert found["day"] == [seconds + 86_400 for seconds in stored["day"]]
    assert (set(found["income"]), set(found["id"])) == ({-5}, {"none"})
    assert set(declared.missing_ranges) == {"q", "sex"}


def test_spss_is_told_of_a_text_files_codes_and_widths():
    table = cw.read_table(b"x,y,n,t\n1.10,900000001,99,NA\n2,1,1,a\n8,9,2,a\n9,9,3,a", na_values={"n": 99})
    declared = dictionary(exported(table, "sav"))
    assert declared.missing_ranges == {"n": [{"lo": 99, "hi": 99}], "t": [{"lo": "NA", "hi": "NA"}]}
    assert [declared.original_variable_types[name] for name in VARIABLES] == ["F8.2", "F14.0"]
    with pytest.raises(ValueError, match="Row 1 of 'note' has more than the 32,767 bytes"):
        exported(POINTS.assign(note="é" * 16_384), "sav")


DAY, MOMENT = dt.datetime(2021, 3, 4), dt.datetime(2021, 3, 4, 5, 6, 7)


@pytest.mark.parametrize(
    ("cell", "dtype", "text", "typed"),
    [
        *((MOMENT, f"datetime64[{unit}]", str(MOMENT), MOMENT) for unit in ("s", "ms", "ns")),
        (MOMENT, "datetime64[s, Europe/Madrid]", f"{MOMENT}+01:00", MOMENT),
        (MOMENT, pd.ArrowDtype(pa.timestamp("s")), str(MOMENT), MOMENT),
        *((DAY.date(), kind, "2021-03-04", DAY) for kind in (object, pd.ArrowDtype(pa.date32()))),
        (MOMENT.time(), pd.ArrowDtype(pa.time64("us")), "05:06:07", MOMENT.time()),
        (dt.timedelta(hours=30), "timedelta64[s]", "30:00:00", dt.timedelta(hours=30)),
        *((Decimal("1.10"), kind, "1.10", 1.1) for kind in (object, pd.ArrowDtype(pa.decimal128(9, 2)))),
        (Decimal("0.1234567890123456789"), object, *["0.1234567890123456789"] * 2),
        *((3, kind, "3", 3) for kind in (float, "Int8", "int64[pyarrow]", "category", "Sparse[float]")),
        *((2**60 + 1, kind, *[str(2**60 + 1)] * 2) for kind in ("Int64", "int64[pyarrow]")),
        (12345678901.0, float, "12345678901", 12345678901),
        (0.1 + 0.2, "double[pyarrow]", "0.30000000000000004", 0.1 + 0.2),
        *((True, kind, "True", True) for kind in ("boolean", "bool[pyarrow]")),
        ("é", pd.ArrowDtype(pa.string()), "é", "é"),
        *(([1, 2], kind, "[1, 2]", "[1, 2]") for kind in (object, pd.ArrowDtype(pa.list_(pa.int8())))),
        ({"a": "b"}, pd.ArrowDtype(pa.struct({"a": pa.string()})), *['{"a": "b"}'] * 2),
        (pd.Period("2021Q1"), "period[Q]", "2021Q1", "2021Q1"),
    ],
    ids=str,
)
def test_every_type_keeps_its_value(cell, dtype, text, typed, tmp_path):
    part = cw.hierarchical(POINTS.assign(a=pd.Series([cell, None] * 2, dtype=dtype)), columns=VARIABLES).cut(
        2
    )
    part.save(tmp_path / "a.cw", annotations=True)
    for each in (part, cw.load(tmp_path / "a.cw")):
        assert columns_in(table_bytes(each, "csv"), "csv")["a"] == [text, ""] * 2
        assert columns_in(table_bytes(each, "xlsx"), "xlsx")["a"] == [typed, None] * 2
        found = cw.read_table(table_bytes(each, "sav"), value_labels=False, index_col=False)["a"]
        assert found[0] == (MOMENT - DAY if typed == MOMENT.time() else typed)
        assert found.isna().tolist() == [False, True] * 2


class Point:
    def __init__(self, x):
        self.x = x

    def __str__(self):
        return f"POINT ({self.x} 0)"


def test_geometry_is_saved_as_its_text(tmp_path):
    table = POINTS.assign(geometry=[*map(Point, range(4))], parts=[np.arange(n) for n in range(4)])
    ex = cw.explore(table, k=2)
    loaded = cw.load(path := ex.save(tmp_path / "a.cw"))
    assert loaded.labels.equals(ex.labels)
    assert loaded.table()["geometry"][3] == "POINT (3 0)"
    assert loaded.table()["parts"].tolist() == [[], [0], [0, 1], [0, 1, 2]]
    assert cw.load(path, table).table()["geometry"][3] is table["geometry"][3]


def test_a_large_file_is_kept_even_if_it_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "KEPT_IN_MEMORY", 10)
    (path := tmp_path / "a.csv").write_text("x,y\n1.10,2\n2,1\n8,9\n9,9")
    table = cw.read_table(path)
    path.write_text("x,y\n1.100,2\n2,1\n8,9\n9,9")
    assert lines(table)[1].startswith("1.10,2,")


def test_an_export_does_not_warn_again():
    with pytest.warns(UserWarning, match="Fields are missing"):
        table = cw.read_table(b"x,y,t\n1,2,north\n2,1,North\n8,9\n9,9,north\n7,9,north")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert lines(table)[2].startswith("2,1,North")


def test_what_the_user_removed_goes_into_no_other_file(tmp_path):
    text = "x,y,gone,note\n1.10,2,SECRET,a\n2,1,SECRET,a\n8,9,SECRET,b\n9,9,SECRET,b\n7.7770,7,SECRET,SECRET"
    whole = cw.read_table(text.encode())
    table = whole.drop(columns="gone")[:4]
    ex = cw.explore(table, k=2, columns=VARIABLES)
    table.to_parquet(tmp_path / "a.parquet")
    assert pd.read_parquet(tmp_path / "a.parquet").equals(table)
    made = [
        (tmp_path / "a.parquet").read_bytes(),
        pickle.dumps(table[VARIABLES]),
        ex.save(tmp_path / "a.cw").read_bytes(),
        *(table_bytes(ex.partition, format) for format in ("csv", "sav")),
        zipfile.ZipFile(ex.save_table(tmp_path / "a.xlsx")).read("xl/worksheets/sheet1.xml"),
    ]
    assert not any(b"SECRET" in each or b"7.777" in each for each in made)
    lean = cw.explore(whole, k=2, columns=VARIABLES).save(tmp_path / "b.cw", annotations=False).read_bytes()
    assert b"SECRET" not in lean
    assert b"7.7770" not in lean
