"""The bundled tables, saved as people save them, come back as they were."""

import csv
import unicodedata

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw


def read(text, **options):
    return cw.read_table(text.encode(), **options)


def assert_same(table, expected):
    pd.testing.assert_frame_equal(table, expected, check_exact=True)


def grouped(table, thousands, decimal):
    marks = str.maketrans({",": thousands, ".": decimal})
    return table.map(lambda value: f"{value:,}".translate(marks))


def with_line(text, position, line):
    lines = text.splitlines()
    lines.insert(position, line)
    return "\n".join(lines)


SAVINGS = {
    "plain": lambda t: t.to_csv(),
    "tabs": lambda t: t.to_csv(sep="\t"),
    "bars": lambda t: t.to_csv(sep="|"),
    "semicolons": lambda t: t.to_csv(sep=";"),
    "decimal commas": lambda t: t.to_csv(sep=";", decimal=","),
    "quoted decimal commas": lambda t: t.to_csv(decimal=","),
    "spaces": lambda t: t.to_csv(sep=" "),
    "runs of spaces": lambda t: "  " + t.to_csv(sep="\t", quoting=csv.QUOTE_NONNUMERIC).replace("\t", "   "),
    "spaces and tabs": lambda t: t.to_csv(sep=" ", quoting=csv.QUOTE_NONNUMERIC).replace('" ', '"\t'),
    "spaces and decimal commas": lambda t: t.to_csv(sep=" ", decimal=","),
    "spaces under a title": lambda t: "The report\n\n" + t.to_csv(sep=" "),
    "lined up": lambda t: t.to_csv(sep="\t").replace("\t", "    "),
    "lined up by tabs": lambda t: t.to_csv(sep="\t").replace("a\t", "a\t\t").replace("n\t", "n\t\t\t"),
    "comments": lambda t: "# From a book, p. 3, 4, 5, 6\n#\n" * 150 + t.to_csv(),
    "names in a comment": lambda t: "# From a book\n# " + t.to_csv(sep=" "),
    "details with no gap": lambda t: "By:,me\nRows:,22\n" + t.to_csv(),
    "column numbers": lambda t: ",".join(map(str, range(t.shape[1] + 1))) + "\n" + t.to_csv(),
    "ruled footnote": lambda t: t.to_csv() + "______\n© An office\n",
    "key to the flags": lambda t: t.to_csv() + "\nFlags\np,provisional\n",
    "all quoted": lambda t: t.to_csv(quoting=csv.QUOTE_ALL),
    "spaces before quotes": lambda t: t.to_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "padded": lambda t: t.to_csv().replace(",", " , "),
    "windows lines": lambda t: t.to_csv(lineterminator="\r\n"),
    "old mac lines": lambda t: t.to_csv(lineterminator="\r"),
    "thousands commas": lambda t: grouped(t, ",", ".").to_csv(),
    "thousands points": lambda t: grouped(t, ".", ",").to_csv(sep=";"),
    "thousands spaces": lambda t: grouped(t, "\u202f", ",").to_csv(sep=";"),
    "thousands apostrophes": lambda t: grouped(t, "'", ".").to_csv(sep=";"),
    "typographic minus": lambda t: t.to_csv().replace(",-", ",−"),
    "separator line": lambda t: "sep=;\n" + t.to_csv(sep=";"),
    "title": lambda t: "Annual report, 1975\n\n" + t.to_csv(sep=";"),
    "padded title": lambda t: "Report" + "," * t.shape[1] + "\n" + t.to_csv(),
    "export details": lambda t: "Exported:,today\nRows:,22\n\n" + t.to_csv(),
    "group names": lambda t: ",Costs" * t.shape[1] + "\n" + t.to_csv(),
    "units": lambda t: with_line(t.to_csv(), 1, ",(kg)" * t.shape[1]),
    "empty rows": lambda t: with_line(with_line(t.to_csv(), 3, "  "), 6, ",,,") + "\n\n,,\n",
    "separator at line ends": lambda t: t.to_csv().replace("\n", ",\n"),
    "footnote": lambda t: t.to_csv() + "\nSource: a book\n",
    "totals": lambda t: pd.concat([t, t.sum().to_frame("Total").T]).to_csv(index_label=t.index.name),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", ["usarrests", "utilities", "mtcars"])
def test_a_resaved_table_is_the_same_table(name, saving):
    table = getattr(cw.datasets, name)()
    assert_same(read(SAVINGS[saving](table)), table)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", ["Ávila"]),
        ("utf-16", ["Ávila"]),
        ("cp1252", ["Cádiz", "León", "A Coruña"]),
        ("cp1252", ["München", "Köln"]),
        ("cp1252", ["São Tomé", "Côte d’Ivoire"]),
        ("cp1251", ["Москва", "Тверь", "Казань", "Самара", "Пермь", "Воронеж", "Волгоград", "Краснодар"]),
        ("gbk", ["北京市", "天津市"]),
    ],
)
def test_a_few_names_in_a_windows_encoding(encoding, names):
    table = cw.datasets.usarrests()
    table = table.rename(index=dict(zip(table.index[3:], names, strict=False)))
    assert_same(cw.read_table(table.to_csv().encode(encoding)), table)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1250", "Gdańsk"), ("cp932", "東京都"), ("big5", "臺北市")]
)
def test_a_wrong_guess_is_shown_and_the_keyword_settles_it(encoding, name):
    content = cw.datasets.usarrests().rename(index={"Ohio": name}).to_csv().encode(encoding)
    guessed = cw.read_table(content)
    assert repr(guessed.index[34]) in guessed.attrs["notes"][0]
    named = cw.read_table(content, encoding=encoding)
    assert (named.index[34], named.attrs["notes"]) == (name, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_comes_late(encoding):
    assert (
        cw.read_table(("n,x\n" + "a,1\n" * 100_000 + "Cádiz,2\n").encode(encoding))["n"].iloc[-1] == "Cádiz"
    )


def test_a_named_encoding_is_obeyed():
    content = "name,x\nCádiz,1\nLeón,2\n".encode("cp850")
    assert list(cw.read_table(content, encoding="cp850").index) == ["Cádiz", "León"]
    with pytest.raises(ValueError, match=r"Line 2 .* encoding="):
        cw.read_table(content, encoding="utf-8")


def test_one_spelling_of_accents():
    assert list(read(f"x,g\n1,é\n2,{unicodedata.normalize('NFD', 'é')}\n3,é\n")["g"]) == ["é"] * 3


def test_no_header():
    table = cw.datasets.usarrests()
    expected = table.set_axis(["V2", "V3", "V4", "V5"], axis=1).rename_axis("V1")
    assert_same(read(table.to_csv(header=False)), expected)


def test_a_sparse_first_row_without_a_header_is_data():
    assert read("a,7,,,\nb,3,1,4,1\nc,5,9,2,6\n")["V2"].tolist() == [7, 3, 5]


def test_r_row_names_have_no_field_in_the_header():
    table = read('"a" "b"\n"x y" 1 2\n"z" 3 4.5\n')
    assert table.to_dict("index") == {"x y": {"a": 1, "b": 2.0}, "z": {"a": 3, "b": 4.5}}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("land,2019,2020\nA,1,2\nB,3,5\n", ["2019", "2020"]),
        ("land,area,2020\nA,1,2\nB,3,5\n", ["area", "2020"]),
        (",1,2\n1,0,4\n2,4,0\n", ["1", "2"]),
        ("a,a,a.1\n1,2,3\n3,5,1\n", ["a", "a.2", "a.1"]),
        ("a,b\nyes,no\nno,no\nno,yes\n", ["a", "b"]),
        ("yes,no\nno,no\nyes,yes\n", ["V1", "V2"]),
    ],
)
def test_column_names(text, columns):
    assert list(read(text).columns) == columns


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "NaN", "#DIV/0!", ".", "?"])
def test_missing_cells(cell):
    np.testing.assert_array_equal(read(f"n,x,y\na,{cell},1\nb,2.5,2\nc,3,4\n")["x"], [np.nan, 2.5, 3])


def test_na_values_for_all_columns_or_for_one():
    text = "age,score\n99,99.0\n20,5\n30,refused\n"
    assert read(text, na_values=[99, "refused"]).isna().sum().tolist() == [1, 2]
    assert read(text, na_values={"score": [99, "refused"]}).isna().sum().tolist() == [0, 2]
    with pytest.raises(ValueError, match="Did you mean 'score'"):
        read("score\n1\n2\n", na_values={"scor": 99})


def test_na_is_namibia_among_country_codes():
    assert list(read("code,x\nNA,1\nUS,2\nDE,3\n").index) == ["NA", "US", "DE"]
    assert read("x,sex\n1,NA\n2,male\n3,male\n")["sex"].isna().tolist() == [True, False, False]


def test_money_percentages_and_accountants_negatives():
    table = read('cost,share,change\n$1,5%,(2.5)\n"$1,200.50",7.5 %,3-\n-$3,8%,4\n')
    assert table.to_dict("list") == {"cost": [1, 1200.5, -3], "share": [5, 7.5, 8], "change": [-2.5, -3, 4]}


def test_codes_keep_their_zeros_and_are_not_variables():
    table = read("region,x,y\n01,1,7\n02,2,3\n01,3,9\n10,4,1\n")
    assert table["region"].tolist() == ["01", "02", "01", "10"]
    assert list(cw.hierarchical(table).cut(k=2).centers.columns) == ["x", "y"]


def test_one_padded_number_does_not_make_a_code():
    assert read("x\n5\n007\n12\n340\n")["x"].tolist() == [5, 7, 12, 340]


def test_dates_and_flags():
    table = read("day,ok,x\n2024-01-31,TRUE,1\n2024-02-01,false,2\n")
    assert table["day"].tolist() == [pd.Timestamp(2024, 1, 31), pd.Timestamp(2024, 2, 1)]
    assert table["ok"].tolist() == [True, False]


def test_what_was_passed_over_is_noted():
    title, total = read("Report\n\nn,a,b\nx,1,2\ny,3,4\nTotal,4,6\n").attrs["notes"]
    assert title.startswith("Line 1 ")
    assert total.startswith("Line 6 ")


def test_a_last_row_with_only_its_name_is_a_row():
    assert list(read("n,a,b\nx,1,2\ny,3,4\nz,,\n").index) == ["x", "y", "z"]


def test_short_lines_are_padded_with_a_warning():
    with pytest.warns(UserWarning, match=r"1 line \(3\)"):
        table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    np.testing.assert_array_equal(table, [[1, 2, 3], [4, 5, np.nan], [6, 7, 8]])


def test_one_late_cell_settles_a_long_column():
    cells = ["7"] * 5_000
    cells[2_502] = "0,5"
    assert read("x;y\n" + "".join(f"{cell};1\n" for cell in cells))["x"].sum() == 7 * 4_999 + 0.5


def test_the_result_can_be_edited():
    table = read("a,b\n1.5,2\n3.5,4\n")
    table.loc[0, "a"] = 9.0
    assert table["a"].tolist() == [9, 3.5]
