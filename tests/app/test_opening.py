"""Python, the command line and the dashboard ask the same questions of a file, and the answers work."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from app.test_dashboard_steps import Visit

import clusterwidgets as cw
from clusterwidgets.app import run as running
from clusterwidgets.app.cli import main
from clusterwidgets.data.refusals import Refusal

CASES = Path(__file__).parents[1] / "data" / "reading" / "cases"
NAN, DAY = np.nan, pd.Timestamp
ROWS = "a,1,7\nb,2,3\nc,4,9\nd,8,5\n"
X = [1, 2, 4, 8]
TEXT, NO_VALUE = "Keep the column as text", "It means “no value”"

# A file, and for each remedy that it is offered, the column x that results.
QUESTIONS = {
    "thousands": (
        "x;y\n1.234;1\n2.500;2\n3.750;4\n",
        {"'.' marks decimals": [1.234, 2.5, 3.75], "'.' marks thousands": [1234, 2500, 3750]},
    ),
    "dates": (
        "x,y\n1/4/2013,1\n2/4/2013,2\n2/4/2013,4\n",
        {
            "The day comes first": [DAY(2013, 4, 1), DAY(2013, 4, 2), DAY(2013, 4, 2)],
            "The month comes first": [DAY(2013, 1, 4), DAY(2013, 2, 4), DAY(2013, 2, 4)],
        },
    ),
    "a word": (f"n,x,y\n{ROWS}e,(X),2\n", {NO_VALUE: [*X, NAN], TEXT: [*"1248", "(X)"]}),
    "words": (
        f"n,x,y\n{ROWS}e,not sure,2\nf,--,1\n",
        {"They mean “no value”": [*X, NAN, NAN], TEXT: [*"1248", "not sure", "--"]},
    ),
    "a dash": (
        f"n,x,y\n{ROWS}e,-,2\n",
        {NO_VALUE: [*X, NAN], "Read '-' as 0": [*X, 0], TEXT: [*"1248", "-"]},
    ),
    "bounds and units": (
        f'n,x,y\n{ROWS}e,<0.5,2\nf,"2,500+",1\ng,12 kg,1\n',
        {"Read '<0.5' as 0.5": [*X, 0.5, 2500, 12], TEXT: [*"1248", "<0.5", "2,500+", "12 kg"]},
    ),
    "a multiple": (f"n,x,y\n{ROWS}e,3k,2\n", {TEXT: [*"1248", "3k"]}),
    "a label": (
        "n,x,y\nName,Size,\na,1,7\nb,2,3\nc,4,9\nd,8,5\n",
        {"That line is a heading": X, NO_VALUE: [NAN, *X], TEXT: ["Size", *"1248"]},
    ),
    "a footer": (
        f"n,x,y\n{ROWS}Printed,by,\n\nSource: a book\n",
        {"The table ends above it": X, NO_VALUE: [*X, NAN], TEXT: [*"1248", "by"]},
    ),
    "a long footer": (f"n,x,y\n{ROWS}Printed,by,Ann,Bo\n", {"The table ends above it": X}),
    "a total": (f"n,x,y\n{ROWS}Total,20,30\n\nSource: a book\n", {"Leave it out": X, "Keep it": [*X, 20]}),
}


def run(capfd, *words):
    code = main(["run", *map(str, words)])
    return code, *capfd.readouterr()


@pytest.fixture
def clustered(monkeypatch):
    """What the command line found. Its output would give back the file's own cells, however it read them."""
    found, write = [], running.table_bytes
    monkeypatch.setattr(
        running, "table_bytes", lambda part, *a, **k: found.append(part) or write(part, *a, **k)
    )
    return found


def assert_column(table, values):
    assert table["x"].astype(object).fillna("none").tolist() == ["none" if v is NAN else v for v in values]


def printed_flags(error, label):
    """What stands before this remedy's label in the advice."""
    advice = error.partition(f" ({label[0].lower()}{label[1:]})")[0]
    return shlex.split(advice.rpartition(", or ")[2].rpartition(" Pass ")[2])


@pytest.mark.parametrize(("text", "outcomes"), QUESTIONS.values(), ids=QUESTIONS)
def test_every_remedy_works_as_printed_in_python(text, outcomes):
    with pytest.raises(Refusal) as raised:
        cw.read_table(text.encode())
    assert "=" not in raised.value.cause
    assert [remedy.label for remedy in raised.value.remedies] == list(outcomes)
    for label, values in outcomes.items():
        advice = str(raised.value).partition(f" ({label[0].lower()}{label[1:]})")[0]
        keywords = eval(f"dict({advice.rpartition(', or ')[2].rpartition(' Pass ')[2]})")
        assert_column(cw.read_table(text.encode(), index_col=False, **keywords), values)


@pytest.mark.parametrize(("text", "outcomes"), QUESTIONS.values(), ids=QUESTIONS)
def test_every_remedy_works_as_the_printed_flag(text, outcomes, tmp_path, capfd, clustered):
    (file := tmp_path / "a.csv").write_text(text)
    error = run(capfd, file)[2]
    for label, values in outcomes.items():
        code, _, said = run(capfd, file, "--k", 2, "--columns", "y", *printed_flags(error, label))
        assert code == 0, said
        assert_column(clustered.pop().space.table, values)


@pytest.mark.parametrize(("text", "outcomes"), QUESTIONS.values(), ids=QUESTIONS)
def test_every_remedy_works_as_a_button(text, outcomes):
    visit = Visit()
    for label, values in outcomes.items():
        assert visit.upload(text)["answers"] == list(outcomes)
        assert visit.send("answer", answer=label)["table"]
        assert_column(visit.app._draft.table, values)


@pytest.mark.filterwarnings("ignore:Fields are missing")
@pytest.mark.parametrize(
    ("text", "label", "shape"),
    [
        ("1,2,3\n7,1,4\n2,9,3\n5,5,1\n", "Column names", (3, 3)),
        ("1,2,3\n7,1,4\n2,9,3\n5,5,1\n", "Data", (4, 3)),
        ("x\n1,5\n2,5\n3,1\n", "Two values", (3, 2)),
        ("x\n1,5\n2,5\n3,1\n", "One value", (3, 1)),
        ("x\n3,5\n4,5\n7,5\n1\n2\n6\n8\n", "Each line is one value", (7, 1)),
        ("3,small,large,huge\n1,5,2,7,3,0\n4,2,8,1,9,1\n6,3,1,2,2,0\n", "The table starts there", (3, 6)),
        ("3,6,small\n9,5,2,7,3,0\n4,2,8,1,9,1\n6,3,1,2,2,0\n", "The table starts below it", (3, 6)),
    ],
)
def test_remedies_that_settle_the_table_s_shape(text, label, shape, tmp_path, capfd, clustered):
    with pytest.raises(Refusal) as raised:
        cw.read_table(text.encode())
    (remedy,) = (each for each in raised.value.remedies if each.label == label)
    assert cw.read_table(text.encode(), **remedy.change).shape == shape
    (file := tmp_path / "a.csv").write_text(text)
    run(capfd, file, "--k", 2, *printed_flags(run(capfd, file)[2], label))
    assert clustered.pop().space.table.shape == shape
    (visit := Visit()).upload(text)
    visit.send("answer", answer=label)
    assert visit.app._draft.table.shape == shape


def test_a_word_stays_an_answer_in_a_column_of_text_and_earlier_codes_stay_codes():
    text = b"x,y,pet\n1,99,none\n2,3,cat\nnone,4,cat\n4,5,dog\n"
    with pytest.raises(Refusal) as raised:
        cw.read_table(text, na_values=99)
    assert cw.read_table(text, **raised.value.remedies[0].change).isna().sum().tolist() == [1, 1, 0]


def empty_cells(page):
    return {each["name"]: each["empty"] for each in page["table"]["columns"] if each["empty"]}


@pytest.mark.parametrize(
    ("label", "empty"),
    [
        ("Only in 'score'", {"score": 6}),
        ("In all 3 columns that hold it", {"id": 1, "score": 6, "weight": 2}),
    ],
)
def test_a_bare_code_is_a_question_where_it_is_an_ordinary_value(label, empty, capfd, clustered):
    file = CASES / "missing_code.csv"
    (visit := Visit()).upload(file.read_bytes())
    page = visit.send("read", change={"na_values": ["99"]})
    assert page["problem"].startswith("99 looks like an ordinary value in 'id', 'weight'.")
    page = visit.send("answer", answer=label)
    assert empty_cells(page) == empty
    (field,) = (each["value"] for each in page["reading"] if each["keyword"] == "na_values")
    assert field == [f"{name}=99" for name in empty]

    flags = printed_flags(run(capfd, file, "--na-values", 99)[2], label)
    for words in (flags, ["--na-values", 99, *flags]):
        run(capfd, file, *words)
        counts = clustered.pop().space.table.isna().sum()
        assert counts[counts > 0].to_dict() == empty


def test_codes_are_typed_for_one_column_or_for_all():
    (visit := Visit()).upload("x,y,z\n1,-1,5\n2,3,-1\n3,4,2\n4,5,3\n")
    assert empty_cells(visit.send("read", change={"na_values": ["-1", "x = 3"]})) == {"x": 1, "y": 1, "z": 1}
    assert "Did you mean 'x'" in visit.send("read", change={"na_values": ["X=3"]})["problem"]


def test_a_labelled_variable_can_be_set_to_numbers():
    (visit := Visit()).upload((CASES / "labelled_survey.sav").read_bytes())
    page = visit.send("kind", column=6, kind="numeric")
    assert (page["problem"], page["table"]["columns"][6]["kind"]) == (None, "numeric")
    part = visit.explore().tree.cut(k=1)
    stored = pyreadstat.read_sav(CASES / "labelled_survey.sav")[0]
    assert part.centers["p1"].iloc[0] == pytest.approx(stored["p1"][part.labels.notna()].mean())
    assert str(part.space.names[0]) == "1001"


def test_a_wrong_encoding_is_refused_with_its_control(capfd):
    file = CASES / "one_accent.csv"
    assert "Pass --encoding " in run(capfd, file, "--encoding", "utf-8")[2]
    assert "España" in run(capfd, file, "--encoding", "cp1252")[1]
    (visit := Visit()).upload(file.read_bytes())
    assert "Try setting “Encoding”" in visit.send("read", change={"encoding": "utf-8"})["problem"]
    assert visit.send("read", change={"encoding": "cp1252"})["table"]["rows"][0][1] == "España"


def test_a_guessed_encoding_is_offered_beside_the_others():
    def offered(page):
        return [each["value"] for each in page["reading"] if each["main"]]

    visit = Visit()
    assert offered(visit.upload("n,x\nÁvila,1\nb,2\n")) == []
    assert offered(visit.upload((CASES / "one_accent.csv").read_bytes())) == ["cp1252"]
    page = visit.send("read", change={"encoding": "cp1250"})
    assert (page["table"]["rows"][0][1], offered(page)) == ("Espańa", ["cp1250"])


@pytest.mark.parametrize("file", sorted(CASES.glob("[!.]*")), ids=lambda file: file.name)
def test_each_case_gives_python_s_clusters_in_both_hosts(file, capfd, clustered):
    expected = cw.explore(cw.read_table(file), k=2).labels.astype(float).to_numpy()
    assert run(capfd, file, "--k", 2)[0] == 0
    np.testing.assert_array_equal(clustered.pop().labels.astype(float), expected)
    (visit := Visit()).upload(file.read_bytes())
    (explorer := visit.explore()).k = 2
    np.testing.assert_array_equal(explorer.labels.astype(float), expected)


@pytest.mark.parametrize("flags", [[], ["--quiet"]])
def test_a_warning_is_one_sentence(flags, tmp_path, capfd, recwarn):
    (file := tmp_path / "a.csv").write_text("a,b,c\n1,2,3\n4,5\n6,7,8\n2,9,1\n")
    code, _, said = run(capfd, file, "--k", 2, *flags)
    assert (code, said.count("Fields are missing from 1 line (3)"), recwarn.list) == (0, 1, [])
