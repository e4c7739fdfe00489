"""Marker values are planted in rows and columns that are left out, and no shared file may hold one."""

import base64
import json
import re
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES
from clusterwidgets.export.report import evidence

ROWS = 36
# No measured value, statistic or count comes near these.
LOW, HIGH = 987_600, 987_700
VARIABLES = ["x", "y", "z"]
MIXED = [*VARIABLES, "kind", "size"]


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(evidence, "TRIALS", 2)


def planted():
    """Every cell of the first row is a marker, and every cell of the last three columns."""
    rng, rows = np.random.default_rng(0), np.arange(ROWS)
    table = pd.DataFrame(rng.normal(size=(ROWS, 3)) + 5 * (rows % 3)[:, None] + 9, columns=VARIABLES)
    table.iloc[0] = [987_654.25, 987_655.5, 987_656.75]

    def words(*usual, ordered=False):
        return pd.Categorical(
            ["MARK", *np.resize(usual, ROWS - 1)], [*dict.fromkeys([usual[0], "MARK", *usual])], ordered
        )

    return table.assign(
        kind=words("a", "b"),
        size=words("tin", "silver", "gold", ordered=True),
        plain=np.asarray(words("c", "d", "d")),
        shown=words("e", "e", "f", "f"),
        hidden_number=987_610 + rows / 4,
        hidden_class=[f"MARK {row % 2}" for row in rows],
        hidden_text=[f"MARK {row}" for row in rows],
    ).set_axis(["MARK", *(f"row {row}" for row in rows[1:])])


def markers_in(path):
    content, found = path.read_text("utf-8"), []
    text = re.sub(r'(?s)<script type="module">.*', "", content)
    if data := re.search(r'(?s)id="cw-data">(.*?)</script>', text):
        packed = json.loads(data[1])
        for kind, number in re.findall(r'"\$array":"(\w+)","buffer":(\d+)', data[1]):
            buffer = base64.b64decode(packed["buffers"][int(number)])
            values = np.frombuffer(buffer, kind)
            found += values[(values > LOW) & (values < HIGH)].tolist() + re.findall(b"MARK", buffer)
        text = text.replace(data[1], json.dumps(packed["json"]))
    return found + re.findall(r".{0,40}(?:MARK|(?<![\d.])987,?6\d\d|9\.8[78]\d*e\+?0?5).{0,20}", text)


def shared(ex, folder):
    return [
        write(
            folder / name, annotations=["shown"] if "shown" in ex.partition.space.describing_columns else []
        )
        for write, name in ((ex.save_html, "page.html"), (partial(ex.report, code=True), "report.html"))
    ]


def by_name(table, **options):
    return cw.explore(table, exclude=["MARK"], **options)


def by_a_mask(table, **options):
    return cw.explore(table.reset_index(names="who"), exclude=(table["x"] > LOW).tolist(), **options)


def by_pandas(table, **options):
    return cw.explore(table[1:], **options)


def by_a_gap(table, **options):
    return cw.explore(table.assign(z=table["z"].mask(table["z"] > LOW)), missing="drop", **options)


def by_clustering_a_part(table, **options):
    ex = cw.explore(table, **options)
    ex.recluster(range(1, ROWS))
    return ex


def by_being_a_total(table, **options):
    rest = table[1:].copy()
    for name, total in zip(VARIABLES, table.iloc[0], strict=False):
        rest[name] *= total / rest[name].sum()
    return cw.explore(pd.concat([rest, table[:1].rename({"MARK": "Total MARK"})]), **options)


WAYS = [by_name, by_a_mask, by_pandas, by_a_gap, by_clustering_a_part, by_being_a_total]


def test_the_search_finds_what_is_shown(tmp_path):
    for path in shared(cw.explore(planted(), k=2, columns=MIXED), tmp_path):
        found = markers_in(path)
        assert 987_654.25 in found
        assert any("MARK" in str(each) for each in found)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("columns", [VARIABLES, [*MIXED, "plain"]], ids=["numbers", "mixed"])
def test_no_way_of_leaving_a_row_out_shares_it(way, columns, tmp_path):
    for path in shared(way(planted(), k=2, columns=columns), tmp_path):
        assert markers_in(path) == []


@pytest.mark.parametrize("method", [family.name for family in WITHOUT_TREES])
def test_no_method_shares_a_row_that_is_left_out(method, tmp_path):
    ex = by_name(
        planted(), method=method, columns=MIXED if method in ("twostep", "kmedoids") else [*VARIABLES, "size"]
    )
    for path in shared(ex, tmp_path):
        assert markers_in(path) == []


@pytest.mark.parametrize(
    "options",
    [
        {"ignore": ["hidden_number", "hidden_class"]},
        {"columns": [*VARIABLES, "hidden_number"], "weights": {"hidden_number": 0}},
        {"types": dict.fromkeys(["hidden_number", "hidden_class"], "identifier")},
        {"columns": VARIABLES, "order": {"hidden_class": ["MARK 1", "MARK 0"]}},
        {"columns": [*VARIABLES, "size"], "order": {"size": ["gold", "MARK", "silver", "tin"]}},
        {"columns": VARIABLES, "of": "columns"},
        {"columns": VARIABLES, "method": "kmeans", "case_weights": [987_654.0] + [2.0] * (ROWS - 1)},
    ],
    ids=lambda options: [*options][-1],
)
def test_no_keyword_shares_what_it_leaves_out(options, tmp_path):
    for path in shared(by_name(planted(), k=2, **options), tmp_path):
        assert markers_in(path) == []


@pytest.mark.parametrize("way", [by_name, by_a_gap])
def test_a_report_left_to_itself_shares_nothing_of_columns_that_do_not_separate(way, tmp_path):
    ex = way(planted(), k=3, columns=VARIABLES)
    assert markers_in(ex.report(tmp_path / "a.html")) == []
    with zipfile.ZipFile(ex.report(tmp_path / "a.docx")) as word:
        word.extract("word/document.xml", tmp_path)
    assert markers_in(tmp_path / "word" / "document.xml") == []
    assert markers_in(ex.report(tmp_path / "a.html", annotations=["hidden_number"])) != []


def test_a_report_gives_no_mean_of_a_few_rows_that_are_not_on_show(tmp_path):
    table = planted()[VARIABLES][1:].assign(income=np.linspace(0, 300_000, ROWS - 1))
    table.loc["far"] = [500, 500, 500, 987_654]
    ex = cw.explore(table, k=2, columns=VARIABLES)
    path = ex.report(tmp_path / "a.html")
    assert "differ clearly in income" in path.read_text("utf-8")
    assert markers_in(path) == []


def test_rows_that_vary_least_are_not_shared(tmp_path):
    table = planted()[VARIABLES] * np.append(1, [1000] * (ROWS - 1))[:, None]
    for path in shared(cw.explore(table, of="columns", most_variable=8, k=2), tmp_path):
        assert markers_in(path) == []


def test_a_matrix_is_shared_without_a_row_that_is_left_out(tmp_path):
    matrix = cw.distances(planted()[VARIABLES], standardize=None, metric="chebyshev")
    for path in shared(by_name(matrix, metric="precomputed", k=2), tmp_path):
        assert markers_in(path) == []


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("tree", [False, True])
def test_a_model_holds_no_row_that_is_left_out(way, tree, tmp_path):
    part = way(planted(), method="twostep", columns=[*MIXED, "plain"]).partition
    part.save(tmp_path / "model.xml", tree=tree)
    assert markers_in(tmp_path / "model.xml") == []
    rows = planted()
    assert cw.load(tmp_path / "model.xml").predict(rows).equals(part.predict(rows))
