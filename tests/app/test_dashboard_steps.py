"""The dashboard's Python side, driven by the messages that its page sends."""

import io
import pickle
import tempfile
import threading
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.app import dashboard
from clusterwidgets.engine.runtime.progress import task

RELEASED = sorted((Path(__file__).parents[1] / "released" / "saved").glob("*.cw"))


class Visit:
    def __init__(self, limit=1):
        self.app = dashboard.Dashboard(limit=limit)

    def send(self, type, *buffers, wait=True, **content):
        self.app._receive({"type": type, **content}, list(buffers))
        if wait:
            self.app._jobs.wait()
        return self.app._page

    def upload(self, content, name="mine.csv"):
        content = content.encode() if isinstance(content, str) else content
        self.send("begin", name=name, size=len(content))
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


def test_new_rows_are_asked_about_scored_and_scored_again_when_the_clusters_change(visit):
    arrests = cw.datasets.usarrests()
    visit.send("example", name="usarrests")
    explorer = visit.explore()
    visit.send("go", step="score")
    visit.upload("Murder;Assault;UrbanPop;Rape\n13;236;58;21.200\n2;56;57;11.300\n", "new.csv")
    assert visit.app._scored["isQuestion"]
    visit.send("answer new", answer="'.' marks decimals")
    assert [each["rows"] for each in visit.app._scored["found"]["shares"]] == [1, 1]
    visit.upload(arrests.drop(columns="Rape").to_csv())
    assert "lack 'Rape'" in visit.app._scored["problem"]
    visit.upload(arrests.to_csv())
    assert visit.explore() is explorer
    explorer.k = 3
    visit.send("go", step="score")
    rows = [each["rows"] for each in visit.app._scored["found"]["shares"]]
    assert rows == explorer.predict(arrests).value_counts(sort=False).tolist()
    visit.send("go", step="check")
    assert visit.explore().k == 3
    visit.send("example", name="iris")
    assert visit.app._scored is None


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


def named(visit):
    explorer = visit.explore()
    explorer.k = 3
    explorer.split(1)
    explorer.names, explorer.colors = {1: "First", 4: "Last"}, {2: "#123456"}
    return work_in(explorer)


def work_in(explorer):
    return explorer.labels.astype(float).fillna(-1).tolist(), explorer.names, explorer.colors


@pytest.mark.parametrize("change", [{"na_values": ["Assault=236"]}, {"skipfooter": 5}, {"skiprows": 99}])
def test_work_comes_back_with_its_reading(visit, change):
    visit.upload(cw.datasets.usarrests().to_csv())
    before = named(visit)
    visit.send("go", step="check")
    if visit.send("read", change=change)["table"]:
        assert not visit.explore().partition.space.table.equals(visit.app._explored[None, 50].analysis.table)
        visit.send("go", step="check")
    visit.send("read", change=dict.fromkeys(change))
    assert work_in(visit.explore()) == before


def test_a_reading_that_changes_no_cluster_keeps_the_work(visit):
    visit.upload(cw.datasets.usarrests().to_csv())
    before = named(visit)
    visit.send("go", step="check")
    visit.send("read", change={"sep": ","})
    assert work_in(visit.explore()) == before


def test_each_sheet_keeps_its_own_work(visit):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        for sheet in ("one", "two"):
            cw.datasets.usarrests().to_excel(book, sheet_name=sheet)
    visit.upload(file.getvalue())
    visit.send("use", columns=[1], used=False)
    before = named(visit)
    visit.send("go", step="check")
    assert len(ticked(visit.send("read", change={"sheet": "two"}))) == 4
    assert visit.explore().names == {}
    visit.send("go", step="check")
    assert len(ticked(visit.send("read", change={"sheet": "one"}))) == 3
    assert work_in(visit.explore()) == before


def test_no_number_of_wrong_files_pushes_out_the_work(visit):
    visit.send("example", name="usarrests")
    before = named(visit)
    for number in range(7):
        visit.upload(b"%PDF-1.7\n\0", "paper.pdf")
        visit.upload("a,b\n1,2\n3,5\n4,1\n", f"{number}.csv")
    titles = [each["title"] for each in visit.app._earlier]
    assert titles == ["5.csv", "4.csv", "3.csv", "2.csv", "US arrests"]
    visit.send("return", to=4)
    assert (visit.app._step, work_in(visit.app.explorer)) == ("explore", before)
    assert [each["title"] for each in visit.app._earlier] == ["6.csv", *titles[:4]]


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.stem)
def test_each_released_file_opens_as_in_python_and_check_works_on_it(file):
    saved = cw.load(file)
    expected = work_in(saved if isinstance(saved, cw.ClusterExplorer) else cw.explore(saved))
    (visit := Visit(limit=20)).upload(file.read_bytes(), "no ending")
    assert (visit.app._error, visit.app._step) == (None, "explore")
    assert work_in(visit.app.explorer) == expected
    page = visit.send("go", step="check")
    assert page["problem"] is None
    assert ticked(page) == [str(name) for name in visit.app._draft.ticked] != []
    last = [each["name"] for each in page["table"]["columns"]].index(ticked(page)[-1])
    assert ticked(visit.send("use", columns=[last], used=False)) == ticked(page)[:-1]
    visit.send("use", columns=[last], used=True)
    assert work_in(visit.explore()) == expected


def test_a_bad_analysis_is_refused_runs_nothing_and_leaves_the_work(visit, tmp_path, monkeypatch):
    class Planted:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    visit.send("example", name="usarrests")
    before = named(visit)
    good = visit.app.explorer._hub.snapshot().analysis()

    def altered(change):
        with zipfile.ZipFile(io.BytesIO(good)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            for name in old.namelist():
                new.writestr(name, change(name, old.read(name)))
        return file.getvalue()

    planted = pickle.dumps(Planted())
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for content in (
        planted,
        good[: len(good) // 2],
        altered(lambda name, part: part.replace(b'"<f8"', b'"|O"') if name.endswith("json") else planted),
        altered(lambda name, part: part.replace(b'"SavedTree"', b'"os.system"')),
        altered(lambda name, part: part.replace(b"#123456", b"red;x:y")),
    ):
        visit.upload(content, "../../mine.cw")
        assert "mine.cw' is damaged" in visit.app._error
        assert (visit.app._step, work_in(visit.app.explorer)) == ("explore", before)
    assert [*tmp_path.rglob("*")] == [scratch]


def test_like_spellings_are_one_level_to_put_in_order():
    visit, metals = Visit(), ["tin", "Tin", "Tin", "gold", "lead"] * 4
    page = visit.upload("metal,x\n" + "".join(f"{each},{x}.5\n" for x, each in enumerate(metals)))
    assert page["table"]["columns"][0]["levels"] == ["Tin", "gold", "lead"]
    visit.send("order", column=0, places=[2, 0, 1])
    assert visit.explore().partition.space.levels == {"metal": ["lead", "Tin", "gold"]}
