"""The dashboard's Python side, driven by the messages that its page sends."""

import io
import threading

import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.app import dashboard
from clusterwidgets.engine.runtime.progress import task


class Visit:
    def __init__(self):
        self.app = dashboard.Dashboard(limit=1)

    def send(self, type, *buffers, wait=True, **content):
        self.app._receive({"type": type, **content}, list(buffers))
        if wait:
            self.app._jobs.wait()
        return self.app._page

    def upload(self, content):
        content = content.encode() if isinstance(content, str) else content
        self.send("begin", name="mine.csv", size=len(content))
        for offset in range(0, len(content), 1000):
            self.send("piece", content[offset : offset + 1000], offset=offset)
        return self.send("end")

    def explore(self):
        self.send("go", step="explore")
        assert (self.app._error, self.app._step) == (None, "explore")
        return self.app.explorer


@pytest.fixture
def visit():
    return Visit()


@pytest.mark.parametrize(
    ("text", "answer", "first_row"),
    [
        ("n;a;b\nx;1.234;2\ny;2.345;3\nz;3.456;5\n", "'.' marks thousands", ["x", "1234", "2"]),
        ("n;a;b\nx;1.234;2\ny;2.345;3\nz;3.456;5\n", "'.' marks decimals", ["x", "1.234", "2"]),
        ("1,2,3\n7,1,4\n2,9,3\n5,5,1\n", "Data", ["1", "2", "3"]),
        ("1,2,3\n7,1,4\n2,9,3\n5,5,1\n", "Column names", ["7", "1", "4"]),
    ],
)
def test_an_ambiguity_is_a_question_whose_answer_settles_it(visit, text, answer, first_row):
    page = visit.upload(text)
    assert page["table"] is None
    assert "=" not in page["problem"]
    assert visit.send("answer", answer=answer)["table"]["rows"][0][1:] == first_row


def test_answers_add_up(visit):
    rows = [f"{i},{i * i % 17}" for i in range(60)]
    rows[25], rows[35] = "refused,1", "2,unsure"
    visit.upload("\n".join(["a,b", *rows]))
    for _ in range(2):
        page = visit.send("answer", answer="It means “no value”")
    assert [column["empty"] for column in page["table"]["columns"]] == [1, 1]


def test_another_sheet_can_be_chosen_when_the_first_cannot_be_read(visit):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        pd.DataFrame({"a": [*range(30), "oops", *range(30)], "b": 1}).to_excel(book, sheet_name="bad")
        cw.datasets.usarrests().to_excel(book, sheet_name="good")
    page = visit.upload(file.getvalue())
    assert (page["table"], page["sheets"]) == (None, ["bad", "good"])
    assert visit.send("read", change={"sheet": "good"})["table"]["size"] == "50 rows × 5 columns"


def test_roles_and_the_method_reach_the_explorer(visit):
    visit.send("example", name="mtcars")
    cars = cw.datasets.mtcars()
    visit.send("use", columns=list(range(3, 11)), used=False, wait=False)
    visit.send("kind", column=1, kind="nominal", wait=False)
    visit.send("method", method="kmedoids")
    expected = cw.kmedoids(cars, columns=["mpg", "cyl", "disp"], types={"cyl": "nominal"})
    explorer = visit.explore()
    assert explorer.partition.describe_method() == expected.describe_method()
    assert explorer.labels.equals(expected.labels)


def test_going_back_keeps_the_explorer_and_a_new_table_closes_it(visit):
    visit.send("example", name="iris")
    first = visit.explore()
    visit.send("go", step="check")
    assert visit.explore() is first
    visit.send("example", name="mtcars")
    assert (visit.app.explorer, first.comm) == (None, None)


def test_no_columns_is_a_sentence_that_a_tick_clears(visit):
    visit.send("example", name="usarrests")
    assert "Choose at least one" in visit.send("use", columns=[0, 1, 2, 3], used=False)["problem"]
    assert visit.send("use", columns=[2], used=True)["table"]["plan"][0].startswith("50 rows × 1 variable")


def test_a_matrix_is_pointed_to_its_control(visit):
    page = visit.upload(cw.distances(cw.datasets.usarrests().head(8)).to_csv())
    assert page["answers"] == ["It holds distances", "Its columns are variables"]
    assert page["table"]["mayBeMatrix"]
    assert visit.send("answer", answer="It holds distances")["table"]["holds"] == "distances"
    assert visit.send("holds", holds="variables")["problem"] == page["problem"]
    assert visit.send("holds", holds="distances")["problem"] is None
    assert "precomputed" in repr(visit.explore())


def test_an_upload_must_be_whole_and_within_the_limit(visit):
    visit.send("begin", name="big.csv", size=1_000_001)
    assert visit.app._error.startswith("big.csv is larger than the limit of 1 MB.")
    for piece, offset in ((b"abcde", 0), (b"a", 2)):
        visit.send("begin", name="a.csv", size=4)
        visit.send("piece", piece, offset=offset)
        assert "went missing" in visit.app._error
    visit.send("begin", name="a.csv", size=4)
    assert visit.send("end") is None
    assert "went missing" in visit.app._error


def test_cancel_stops_the_first_tree(visit, monkeypatch):
    started = threading.Event()

    def endless(*arguments, **options):
        with task("Merging", 1) as advance:
            while True:
                started.set()
                advance(0)

    monkeypatch.setattr(dashboard.State, "opening", endless)
    visit.send("example", name="iris")
    visit.send("go", step="explore", wait=False)
    assert started.wait(30)
    assert visit.app._progress
    visit.send("cancel")
    assert (visit.app._step, visit.app._progress, visit.app._error) == ("check", None, None)


def ticked(page):
    return [column["name"] for column in page["table"]["columns"] if column["used"]]


def test_check_states_what_was_chosen_while_exploring_and_the_explorer_keeps_its_work(visit):
    visit.send("example", name="usarrests")
    explorer = visit.explore()
    explorer.configure(metric="manhattan", method="complete", ignore=["Rape"], k=3)
    explorer.names = {1: "First"}
    page = visit.send("go", step="check")
    assert page["table"]["plan"][0] == "50 rows × 3 variables: Manhattan distance, z-scores."
    assert (page["table"]["method"], ticked(page)) == ("complete", ["Murder", "Assault", "UrbanPop"])
    visit.send("use", columns=[0], used=False)
    assert visit.explore().partition.variables == ["Assault", "UrbanPop"]
    visit.send("go", step="check")
    visit.send("use", columns=[0], used=True)
    assert visit.explore() is explorer
    assert (explorer.k, explorer.names) == (3, {1: "First"})


def test_kinds_and_ticks_outlast_reading_the_file_again_and_errors(visit):
    table = cw.datasets.mtcars()[["mpg", "cyl", "hp", "wt"]].replace({"hp": {110: 999}})
    visit.upload(table.rename_axis("car").to_csv())
    visit.send("kind", column=2, kind="ordinal")
    before = visit.send("use", columns=[4], used=False)
    assert ticked(before) == ["mpg", "cyl", "hp"]
    assert visit.send("read", change={"skiprows": 99})["table"] is None
    page = visit.send("read", change={"skiprows": None, "na_values": ["999"]})
    assert [each["kind"] for each in page["table"]["columns"]] == [
        "label",
        "numeric",
        "ordinal",
        "numeric",
        "numeric",
    ]
    assert (ticked(page), page["table"]["columns"][3]["empty"]) == (ticked(before), 3)
    page = visit.send("kind", column=1, kind="binary")
    page = visit.send("method", method="twostep")
    assert "is called binary" in page["problem"]
    assert ticked(page) == ticked(before)
    assert visit.send("answer", answer="Call it nominal")["problem"] is None


def test_a_code_that_is_typed_just_before_explore_holds(visit):
    visit.upload(cw.datasets.usarrests().replace({"Assault": {236: 999}}).to_csv())
    with visit.app._lock:
        visit.send("read", change={"na_values": ["999"]}, wait=False)
        visit.send("go", step="explore", wait=False)
    visit.app._jobs.wait()
    assert visit.app.explorer.partition.centers["Assault"].max() < 300
    assert visit.app._draft.reading == {"na_values": ["999"]}


def test_choices_wait_while_the_file_is_read_wrongly(visit):
    visit.upload(cw.datasets.usarrests().to_csv())
    before = visit.send("use", columns=[1], used=False)
    visit.explore().recluster(range(20))
    visit.send("go", step="check")
    assert visit.send("read", change={"skipfooter": 1})["table"]["plan"][0].startswith("49 rows × 3")
    visit.send("read", change={"sep": ";"})
    page = visit.send("read", change={"sep": None, "skipfooter": None})
    assert ticked(page) == ticked(before)
    assert page["table"]["plan"][0].startswith("20 rows × 3")
    assert page["table"]["columns"][0]["kind"] == "label"
