"""Tables as survey tools, statistical offices, R, Orange and Weka write them. The values are made up."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff

import clusterwidgets as cw

NAN = np.nan


def read(*lines, **options):
    return cw.read_table("\n".join([*lines, ""]).encode(), **options)


def assert_holds(table, **columns):
    for name, values in columns.items():
        assert table[name].astype(object).fillna(NAN).tolist() == pytest.approx(values, nan_ok=True)


def test_qualtrics():
    table = read(
        "StartDate,Status,Duration (in seconds),ResponseId,Q1,Q2_1",
        'Start Date,Response Type,Duration (in seconds),Response ID,"Do you,\nin all, agree?",Rate - Price',
        ",".join(f'"{{""ImportId"":""{name}"",""timeZone"":""UTC""}}"' for name in "abcdef"),
        *(
            f"2024-03-0{i} 10:00:00,IP Address,{60 + i},R_{i},{'Yes' if i % 2 else 'No'},{i}"
            for i in (1, 2, 3)
        ),
    )
    assert table.index.tolist() == ["R_1", "R_2", "R_3"]
    assert_holds(table, Q1=["Yes", "No", "Yes"], Q2_1=[1, 2, 3])
    assert table.attrs["variable_labels"]["Q2_1"] == "Rate - Price"


@pytest.mark.parametrize("answers", [("1", "2", "5"), ("Poor", "Fair", "Good")])
def test_surveymonkey(answers):
    table = read(
        "Respondent ID,Start Date,Rate us,,,Gender,Pets,",
        ",,Taste,Price,Speed,Response,Cat,Dog",
        *(
            f"1100{i},2024-03-01,{a},{answers[0]},{a},Male,{'Cat,' if i else ',Dog'}"
            for i, a in enumerate(answers * 2)
        ),
    )
    assert list(table)[:6] == [
        "Respondent ID",
        "Start Date",
        "Rate us Taste",
        "Rate us Price",
        "Rate us Speed",
        "Gender Response",
    ]
    assert table["Rate us Speed"].astype(str).tolist() == [*answers * 2]


def test_eurostat():
    table = read(
        "freq,unit,geo\\TIME_PERIOD\t2021 \t2022 \t2023 ",
        "A,PC,AT\t6.2 b\t4.8 \t5.1 p",
        "A,PC,BE\t: \t: c\t5.5 p",
        "A,PC,BG\t5.2 bdu\t4.2 \t-4.3 ep",
    )
    assert_holds(table, **{"2021": [6.2, NAN, 5.2], "2022": [4.8, NAN, 4.2], "2023": [5.1, 5.5, -4.3]})
    assert "(b, bdu, ep, p)" in table.attrs["notes"][0]


@pytest.mark.parametrize("cell", ["1.234,5 (p)", "1.234,5*", "1.234,5 [e]", "1 234,5 r"])
def test_other_ways_to_flag(cell):
    assert_holds(read("n;x", f"a;{cell}", "b;2,5"), x=[1234.5, 2.5])


def test_flags_in_columns_of_their_own():
    table = read("TIME,2021,,2022,", "Austria,6.2,b,4.8,", "Belgium,5.1,,5.5,p", "Spain,9,,8,")
    assert table.to_dict("list") == {"2021": [6.2, 5.1, 9], "2022": [4.8, 5.5, 8]}


def test_world_bank():
    table = read(
        '\ufeff"Data Source","World Development Indicators",',
        "",
        '"Last Updated Date","2024-06-28",',
        "",
        '"Country Name","Country Code","Indicator Name","Indicator Code","1960","1961","1962",',
        '"Aruba","ABW","Population, total","SP.POP","","55811","56682",',
        '"Korea, Rep.","KOR","Population, total","SP.POP","25012374","25765673","26513030",',
        '"Namibia","NAM","Population, total","SP.POP","","","618300",',
    )
    assert (table.index[1], table.shape) == ("Korea, Rep.", (3, 6))
    assert_holds(table, **{"1961": [55811, 25765673, NAN]})


def test_census_labels():
    table = read(
        '"GEO_ID","NAME","B01_001E","B01_001M",',
        '"Geography","Geographic Area Name","Estimate!!Total","Margin of Error!!Total",',
        '"0400000US01","Alabama","5028092","120",',
        '"0400000US02","Alaska","734821","null",',
    )
    assert_holds(table, B01_001E=[5028092, 734821], B01_001M=[120, NAN])
    assert table.attrs["variable_labels"]["B01_001E"] == "Estimate!!Total"


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["Land,Men,,Women,", ",2019,2020,2019,2020"], ["Men 2019", "Men 2020", "Women 2019", "Women 2020"]),
        ([",Men,,Women,", "Land,2019,2020,2019,2020"], ["Men 2019", "Men 2020", "Women 2019", "Women 2020"]),
        ([",2019,,2020,", "Land,M,F,M,F"], ["2019 M", "2019 F", "2020 M", "2020 F"]),
        (["Land,2019,2019,2020,2020", ",M,F,M,F"], ["2019 M", "2019 F", "2020 M", "2020 F"]),
        (["Land,Area,Sales,,Staff", ",,Q1,Q2,"], ["Area", "Sales Q1", "Sales Q2", "Staff"]),
        (["Land,Old,,New,", ",a,b,a,b", ",kg,kg,kg,kg"], ["Old a", "Old b", "New a", "New b"]),
        (["A title", ",Old,,New,", "Land,a,b,c,d"], ["a", "b", "c", "d"]),
    ],
)
def test_headings_in_two_rows(headings, names):
    table = read(*headings, "A,7,1,4,2", "B,3,9,2,6", "C,5,3,8,1")
    assert (list(table), table.index.name, table.index.tolist()) == (names, "Land", ["A", "B", "C"])


def test_a_first_row_of_data_is_not_taken_for_labels():
    assert_holds(read("age,sex,town", ",m,A", "30,f,B", "41,m,A"), age=[NAN, 30, 41])
    assert_holds(read("n,x,y", "a,NA,NA", "b,1,2", "c,3,4"), x=[NAN, 1, 3])
    with pytest.raises(ValueError, match="'refused' on line 2"):
        read("n,x,y", "a,refused,unsure", "b,1,2", "c,3,4", "d,refused,unsure", "e,5,6", "f,7,8")


def test_header_rows_settles_a_table_of_words():
    table = read("q1,q2", "Like it?,Buy it?", "yes,no", "no,no", header_rows=2)
    assert (len(table), table.attrs["variable_labels"]) == (2, {"q1": "Like it?", "q2": "Buy it?"})


def test_uci_files():
    cars = read(
        '18.0   8   130.0      3504.\t"chevy malibu"',
        '15.0   8   ?      3693.\t"buick"',
        '9.5   4   95.0      2372.\t"vw"',
    )
    assert cars.index.tolist() == ["chevy malibu", "buick", "vw"]
    assert_holds(cars, V3=[130, NAN, 95])
    adults = read("39, State-gov, 77516, <=50K", "54, ?, 180211, >50K", "38, State-gov, 215646, <=50K")
    assert_holds(adults, V2=["State-gov", NAN, "State-gov"])


@pytest.mark.parametrize("sep", [" ", "\t", ",", ";"])
def test_r_write_table(sep):
    rows = [['"x"', '"kind"'], ['"a b"', "1.5", '"u"'], ['"c"', "NA", '"u"'], ['"d"', "3", '"v"']]
    table = read(*map(sep.join, rows))
    assert table.index.tolist() == ["a b", "c", "d"]
    assert_holds(table, x=[1.5, NAN, 3], kind=["u", "u", "v"])


@pytest.mark.filterwarnings("ignore:Fields are missing")
@pytest.mark.parametrize("lines", [["0", "3 0", "4 5 0"], ["A B C", "A 0", "B 3 0", "C 4 5 0"]])
def test_half_a_matrix(lines):
    np.testing.assert_array_equal(read(*lines), [[0, NAN, NAN], [3, 0, NAN], [4, 5, 0]])


def test_empty_cells_between_tabs_stay_where_they_are():
    assert_holds(read("a\tb\tc", "1\t\t3", "\t5\t6", "7\t8\t"), a=[1, NAN, 7], b=[NAN, 5, 8], c=[3, 6, NAN])


def test_spaces_within_one_column_do_not_split_it():
    assert read("town", "New York", "San Luis Obispo", "Boston")["town"].tolist()[1] == "San Luis Obispo"
    assert read("area", "Area 1", "Area 2", "Area 3").shape == (3, 1)
    assert read("id,some text here", "1,a 1 2", "2,b 3 4")["id"].tolist() == [1, 2]
    assert list(read("Place name,x", "Area 0,5", "Area 1,7").index) == ["Area 0", "Area 1"]


@pytest.mark.parametrize("roles", ["\tmeta\t\tclass", "\t\t\t"])
def test_orange(roles):
    table = read(
        "size\tname\tlegs\tkind",
        "c\tstring\td\twild tame\\ cat",
        roles,
        "1.5\t7\t4\ttame cat",
        "?\t8\t2\twild",
        "3\t9\t10\t?",
    )
    assert table.index.tolist() == ["7", "8", "9"]
    assert_holds(table, size=[1.5, NAN, 3], legs=[4, 2, 10], kind=["tame cat", "wild", NAN])
    assert [list(table[name].cat.categories) for name in ("legs", "kind")] == [
        [2, 4, 10],
        ["wild", "tame cat"],
    ]
    assert table.attrs.get("roles") == ({"name": "meta", "kind": "class"} if roles.strip() else None)


def test_letter_codes_are_not_orange_s_types():
    assert len(read("cap,gill", "c,s", "c,w", "x,s", "x,w")) == 4


def test_arff_gives_what_scipy_gives():
    iris = cw.datasets.iris()
    lines = ["@RELATION iris", *(f"@ATTRIBUTE '{name}'\tREAL" for name in iris.columns[:4])]
    lines += [
        "@ATTRIBUTE kind {virginica, setosa, versicolor}",
        "@DATA",
        iris.to_csv(header=False, index=False),
    ]
    expected, declared = arff.loadarff(io.StringIO("\n".join(lines)))
    table = read(*lines)
    assert list(table) == declared.names()
    assert tuple(table["kind"].cat.categories) == declared["kind"][1]
    np.testing.assert_array_equal(table.iloc[:, :4], pd.DataFrame(expected).iloc[:, :4])


def test_arff_with_quotes_comments_text_dates_and_sparse_rows():
    table = read(
        "@relation 'a, b' % @attribute no real",
        '@attribute "how much" numeric',
        "@attribute grade{3,1,2}",
        "@attribute saving { 'none, {yet}', '0<=X<5%', 'él\\'s'}",
        "@attribute code string",
        '@attribute day date "yyyy-MM-dd"',
        "@data",
        "1.234,1,'0<=X<5%',12,2020-01-31 % why",
        "% A comment, with, as, many, commas",
        "",
        "?, 3, 'él\\'s', \"12\", ?",
        "{1 2, 3 '12', 4 2021-02-03}",
    )
    assert_holds(table, grade=[1, 3, 2], saving=["0<=X<5%", "él's", "none, {yet}"], code=["12"] * 3)
    assert_holds(table, **{"how much": [1.234, NAN, 0]})
    assert (table["grade"].dtype, table["day"][2]) == ("category", pd.Timestamp(2021, 2, 3))


def test_a_quoted_cell_may_hold_lines_that_have_as_many_commas_as_a_row():
    address = "Flat 2\n1 High St, Leeds, UK\nLS1"
    table = read("name,address,x", f'a,"{address}",1', "b,here,2", "c,here,3")
    assert (table["address"].tolist()[0], table["x"].tolist()) == (address, [1, 2, 3])


@pytest.mark.filterwarnings("ignore:Fields are missing")
@pytest.mark.parametrize("cell", ["ACGT" * 8_000, "x" * 140_000, '"' + "x, " * 50_000 + 'x"'], ids=len)
def test_very_long_cells(cell):
    table = read("x,text,y", *(f"{i},{cell},{i}" for i in range(6)), f"6,{cell}")
    assert (table["x"].tolist(), set(table["text"])) == ([*range(7)], {cell.strip('"')})


@pytest.mark.parametrize("rows", [6, 40])
def test_one_repeated_review_still_names_the_rows(rows):
    reviews = [f"Review number {i}" for i in [*range(rows - 1), 0]]
    table = read("stars,review", *(f"{i % 5},{review}" for i, review in enumerate(reviews)))
    assert cw.hierarchical(table).space.names.tolist() == reviews
