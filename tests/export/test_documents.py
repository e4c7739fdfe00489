"""The workbook and the reports, read back with other libraries and set against pandas and SciPy."""

import copy
import io
import pickle
import re
from html import unescape

import docx
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage

import clusterwidgets as cw
from clusterwidgets.export.report import evidence, files
from clusterwidgets.export.report.blocks import Cell, Table, cells
from clusterwidgets.export.report.layout import pieces_of
from clusterwidgets.export.table import table_bytes

QUESTIONS = {f"N{number}": f"I enjoy pastime {letter}" for number, letter in enumerate("ABCDEFGHIJKLMN", 1)}
LABELS = {**QUESTIONS, "month": "Month of interview", "region": "Home region", "income": "Yearly income"}
ANSWERS = dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"], 1))
REGIONS = {1: "North", 2: "South", 3: "=East"}
NAMES = {1: "=1+1", 2: "<r>Keen & \x01able</r>"}


@pytest.fixture(scope="module", autouse=True)
def few_trials():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evidence, "TRIALS", 2)
        yield


@pytest.fixture(scope="module")
def codes():
    rng, kind = np.random.default_rng(0), np.arange(180) % 3
    answers = rng.normal(rng.uniform(1, 5, (3, len(QUESTIONS)))[kind], 0.7).round().clip(1, 5)
    return (
        pd.DataFrame(answers, columns=[*QUESTIONS])
        .mask(rng.random(answers.shape) < 0.02)
        .assign(
            month=rng.integers(1, 13, 180),
            region=np.where(rng.random(180) < 0.6, kind + 1, rng.integers(1, 4, 180)),
            income=rng.normal(30_000 + 8000 * kind, 5000).round(),
        )
    )


@pytest.fixture(scope="module")
def survey(codes, tmp_path_factory):
    path = tmp_path_factory.mktemp("secret folder") / "pastimes.sav"
    months = {number: f"{number:02} of the year" for number in range(1, 13)}
    labels = {**dict.fromkeys(QUESTIONS, ANSWERS), "month": months, "region": REGIONS}
    pyreadstat.write_sav(codes, path, column_labels=LABELS, variable_value_labels=labels)
    return cw.read_table(path)


@pytest.fixture(scope="module")
def ex(survey):
    ex = cw.explore(survey, k=3, columns=[*QUESTIONS])
    ex.names, ex.colors = NAMES, {3: "#123456"}
    return ex


@pytest.fixture(scope="module")
def workbook(ex, tmp_path_factory):
    return ex.save_table(tmp_path_factory.mktemp("workbook") / "a.xlsx")


@pytest.fixture(scope="module")
def word(ex, tmp_path_factory):
    return docx.Document(ex.report(tmp_path_factory.mktemp("word") / "a.docx"))


def lines(book, sheet):
    """By their first cell; the last of any that share it."""
    return {first: rest for first, *rest in book[sheet].values}


def body_of(path):
    return path.read_text("utf-8").split("</noscript>")[1].split("</main>")[0]


def letters(text):
    return re.sub(r"[\s\x01●]", "", text)


def test_the_workbooks_numbers_are_those_of_pandas_and_scipy(workbook, codes, ex):
    book, labels = openpyxl.load_workbook(workbook), ex.labels.astype(int)
    means, spreads, tests = (lines(book, sheet) for sheet in ("Profiles", "Spreads", "Tests"))
    for name in [*QUESTIONS, "income"]:
        column, label = codes[name], LABELS[name]
        groups = column.dropna().groupby(labels)
        assert means[label] == pytest.approx([column.mean(), *groups.mean()])
        assert spreads[label] == pytest.approx([column.std(), *groups.std()])
        assert tests[label][1:3] == pytest.approx([*stats.f_oneway(*(each for _, each in groups))])
    counts = pd.crosstab(codes["region"], labels)
    assert means["South"][1:] == pytest.approx((counts / counts.sum()).loc[2].tolist())
    assert tests["Home region"][1:3] == pytest.approx(stats.chi2_contingency(counts)[:2])
    crossed = [rest for first, *rest in book["Cross-tables"].values if first == "South"]
    assert crossed[0] == [counts.loc[2].sum(), *counts.loc[2]]
    assert crossed[1] == pytest.approx(means["South"])
    in_third = labels == 3
    expected = [in_third.sum(), in_third.mean(), ex.partition.silhouettes[in_third].mean()]
    assert lines(book, "Sizes")["Cluster 3"][:3] == pytest.approx(expected)


def test_the_workbook_is_formatted_and_its_text_stays_text(workbook):
    book = openpyxl.load_workbook(workbook)
    assert book.sheetnames[0] == "Clusters"
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    sheet = book["Profiles"]
    assert (sheet.freeze_panes, sheet["C3"].value) == ("B4", "1 =1+1")
    assert sheet["E3"].fill.fgColor.rgb == "FF123456"
    formats = {row[0].value: row[2].number_format for row in sheet}
    assert [formats[each] for each in (LABELS["N1"], "=East", "Yearly income")] == ["#,##0.00", "0%", "#,##0"]
    assert "The data come from pastimes.sav, and have 180 rows and 17 columns." in lines(book, "Method")


def test_weighted_profiles_are_weighted_means():
    df, weights = cw.datasets.usarrests(), np.arange(50.0)
    part = cw.hierarchical(df, case_weights=weights).cut(2).with_names({2: "Rough"})
    book = openpyxl.load_workbook(io.BytesIO(table_bytes(part, "xlsx")))
    rows = (part.labels == 2).to_numpy()
    assert lines(book, "Profiles")["Rape"][2] == pytest.approx(
        np.average(df["Rape"][rows], weights=weights[rows])
    )
    assert lines(book, "Sizes")["2 Rough"][:2] == [rows.sum(), weights[rows].sum()]


def test_a_workbook_of_words_opens_on_its_table(tmp_path):
    df = pd.DataFrame(np.random.default_rng(0).choice(["red", "green", "blue"], (40, 3)), columns=[*"abc"])
    back = cw.read_table(cw.explore(df, k=3).save_table(tmp_path / "a.xlsx", statistics=False))
    assert back[[*"abc"]].to_numpy().tolist() == df.to_numpy().tolist()


@pytest.mark.parametrize(
    "make",
    [
        lambda df: cw.explore(cw.distances(df), metric="precomputed"),
        lambda df: cw.explore(df, method="dbscan", radius=0.01),
        lambda df: cw.explore(df.assign(empty=np.nan, flag=True), k=1),
        lambda df: cw.explore(df, k=50),
        lambda df: cw.explore(df, of="columns"),
    ],
)
def test_any_result_has_a_workbook_whose_sizes_add_up(make, tmp_path):
    ex = make(cw.datasets.usarrests())
    *sizes, whole = pd.read_excel(
        ex.save_table(tmp_path / "a.xlsx"), "Sizes", header=1, engine="openpyxl"
    ).iloc[:, 1]
    assert sum(sizes) == whole == len(ex.labels)


def test_both_reports_say_the_same(ex, word, tmp_path):
    html = unescape(re.sub("<[^>]+>", "", body_of(ex.report(tmp_path / "a.html"))))
    text = "".join(word.element.body.xpath(".//w:t/text()"))
    assert letters(text) == letters("Cluster analysis" + html)
    assert all(letters(each) in letters(html) for each in ["pastimes.sav", *LABELS.values(), *NAMES.values()])
    assert not re.search(r"secret folder|import |and \d+ more|(high|low) N\d", html)
    assert re.search("(high|low) “I enjoy pastime", html)


def test_word_gets_its_own_styles_and_tables_that_page_well(word):
    page = word.sections[0]
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    assert "Profiles" in [each.text for each in word.paragraphs if each.style.name == "Heading 1"]
    captions = [each for each in word.paragraphs if each.style.name == "Caption"]
    of_tables = [each for each in captions if each.text.startswith("Table")]
    assert len(of_tables) == len(word.tables)
    assert all(each.paragraph_format.keep_with_next for each in of_tables)
    assert len(captions) - len(of_tables) == len(word.inline_shapes) == 4
    room = page.page_width - page.left_margin - page.right_margin + docx.shared.Pt(1)
    assert all(shape.width <= room for shape in word.inline_shapes)
    for table in word.tables:
        assert sum(column.width for column in table.columns) <= room
        assert len(table._tbl.xpath("w:tr/w:trPr/w:cantSplit")) == len(table.rows)
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")


def test_the_report_profiles_the_annotations_that_separate_the_clusters(ex, word, codes, tmp_path):
    rows = [[cell.text for cell in row.cells] for table in word.tables for row in table.rows]
    incomes = [codes["income"].mean(), *codes["income"].groupby(ex.labels.astype(int)).mean()]
    assert ["Yearly income", *map("{:,.0f}".format, incomes)] in rows
    firsts = [row[0] for row in rows]
    assert {"South", "Month of interview"} <= {*firsts}
    assert "01 of the year" not in firsts
    asked = body_of(ex.report(tmp_path / "a.html", annotations=["month"], code=True))
    assert "01 of the year" in asked
    assert "South" not in asked
    assert "import clusterwidgets" in asked
    with pytest.raises(ValueError, match="Did you mean 'month'"):
        ex.report(tmp_path / "a.html", annotations=["moth"])


def test_a_wide_tables_report_names_every_variable_and_profiles_those_that_tell(tmp_path):
    df = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 150))).add_prefix("gene")
    df.iloc[:15, -20:] += 6
    html = body_of(cw.explore(df, k=2).report(tmp_path / "a.html"))
    assert {*re.findall(r"gene\d+", html)} == {*df}
    few = body_of(cw.explore(df, k=2, columns=[*df.columns[-3:]]).report(tmp_path / "b.html"))
    assert {*re.findall(r"gene\d+", few)} == {*df}
    assert few.split("The variables")[1].split("</table>")[0].count("gene") == 3
    means = html.split("Means by cluster")[1].split("</table>")[0]
    assert {*df.columns[-20:]} <= {*re.findall(r"gene\d+", means)}


def test_clusters_of_questions_are_listed_and_not_profiled_by_respondent(survey, tmp_path):
    ex = cw.explore(survey, of="columns", columns=[*QUESTIONS], k=2)
    html = body_of(ex.report(tmp_path / "a.html"))
    assert ", ".join(QUESTIONS[name] for name in ex.labels.index[ex.labels == 1]) in html
    assert not re.search(r"Column \d|Profiles", html)


def test_embedded_texts_are_described_by_their_words_and_not_quoted(tmp_path):
    topics = np.arange(60) % 2
    vectors = np.random.default_rng(0).normal(size=(60, 128)) + 9 * np.eye(2, 128)[topics]
    texts = [
        f"The {('parcel came late', 'refund was slow')[topic]}, says note {n}"
        for n, topic in enumerate(topics)
    ]
    ex = cw.explore(pd.DataFrame({"review": texts, "embedding": [*vectors]}), k=2, label=False)
    html = body_of(ex.report(tmp_path / "a.html"))
    assert all(
        part in html for part in ("parcel", "refund", "Vector of 128 numbers", "60 rows and 2 columns")
    )
    assert "says note" not in html
    assert "embedding[" not in html.split("data checks")[0]
    assert "parcel" in str(lines(openpyxl.load_workbook(ex.save_table(tmp_path / "a.xlsx")), "Sizes"))


def test_the_files_name_is_saved_but_not_given_to_a_longer_table(ex, survey, tmp_path):
    def first_sentence(part):
        return openpyxl.load_workbook(io.BytesIO(table_bytes(part, "xlsx")))["Method"]["A2"].value

    assert "pastimes.sav" in first_sentence(cw.load(ex.save(tmp_path / "a.cw")).partition)
    assert "pastimes.sav" not in first_sentence(cw.hierarchical(pd.concat([survey, survey])).cut(2))


def test_word_without_its_extra_says_what_to_install(ex, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match="pip install python-docx"):
        ex.report(tmp_path / "a.docx")
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("seed", range(10))
def test_a_table_is_divided_without_losing_a_cluster_or_leaving_the_page(seed):
    rng = np.random.default_rng(seed)
    names = [f"{number} {'W' * rng.integers(1, 30)}" for number in range(1, rng.integers(2, 42))]
    row = [
        Cell("label " * rng.integers(1, 40)),
        *(Cell(10.0 ** rng.integers(12), ",.0f") for _ in ["", *names]),
    ]
    pieces = pieces_of(Table("", cells("", "All", *names), [row], before_clusters=2))
    assert [cell.text.split() for piece in pieces for cell in piece.table.head[2:]] == [
        *map(str.split, names)
    ]
    assert [cell for piece in pieces for cell in piece.table.rows[0][2:]] == row[2:]
    assert [sum(piece.widths) for piece in pieces] == pytest.approx([1] * len(pieces))


def test_a_copy_of_a_table_has_labels_of_its_own(survey):
    for other in (survey.copy(), copy.deepcopy(survey), pickle.loads(pickle.dumps(survey))):
        assert other.attrs["variable_labels"] == LABELS
        other.attrs["variable_labels"]["N1"] = "Changed"
    assert survey.attrs["variable_labels"] == LABELS


def test_a_wide_file_keeps_its_cells_and_takes_edits_through_a_saved_result(tmp_path):
    cells = np.char.mod("%.2f", np.random.default_rng(0).normal(size=(12, 600))).astype(object)
    text = pd.DataFrame(cells).add_prefix("x").to_csv(index=False)
    df = cw.read_table(text.encode())
    df.iloc[3, 400], cells[3, 400] = 7.5, "7.5"
    part = cw.hierarchical(df).cut(2)
    part.save(tmp_path / "a.cw", annotations=True)
    for each in (part, cw.load(tmp_path / "a.cw")):
        back = pd.read_csv(io.BytesIO(table_bytes(each, "csv")), dtype=str)
        assert back.iloc[:, :600].to_numpy().tolist() == cells.tolist()


def test_a_workbook_has_the_schedule_and_the_membership(tmp_path):
    df = cw.datasets.usarrests()
    ex = cw.explore(df, method="ward", standardize="z", convention="spss", exclude=["Alaska"], k=3)
    book = openpyxl.load_workbook(ex.save_table(tmp_path / "a.xlsx"))
    kept = df.drop("Alaska")
    tree = linkage((kept - kept.mean()) / kept.std(), "ward")
    stages = [row for row in book["Schedule"].values if isinstance(row[0], int)]
    assert [row[3] for row in stages] == pytest.approx(np.cumsum(tree[:, 2] ** 2 / 2))
    cases = [row for row in book["Membership"].values if isinstance(row[0], int)]
    assert [row[:2] for row in cases[:2]] == [(1, "Alabama"), (3, "Arizona")]
    for k in (2, 5, 10):
        assert [row[k] for row in cases] == (pd.factorize(fcluster(tree, k, "maxclust"))[0] + 1).tolist()
    assert any("on squared distances" in (row[0] or "") for row in book["Method"].values)


def test_a_near_copy_of_a_variable_does_not_bear_the_clusters_out(tmp_path):
    df = cw.datasets.iris()
    df["again"] = df["Petal.Length"] + np.random.default_rng(0).normal(0, 0.2, len(df))
    report = cw.explore(df, ignore=["again"], k=3).report(tmp_path / "a.html")
    assert "The clusters differ clearly in Species (" in body_of(report)


def test_a_share_of_a_half_rounds_up():
    assert [Cell(count / 40, ".0%").text for count in (1, 5, 33, 40)] == ["3%", "13%", "83%", "100%"]
