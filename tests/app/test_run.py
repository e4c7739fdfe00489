import io
import os
import subprocess
import sys
from pathlib import Path

import docx
import pandas as pd
import pytest
from PIL import Image
from reference import by_first_appearance
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

import clusterwidgets as cw
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES
from clusterwidgets.app.cli import main

ARRESTS = cw.datasets.usarrests()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "arrests.csv"
    ARRESTS.reset_index()[["Murder", "state", "Assault", "UrbanPop", "Rape"]].to_csv(path, index=False)
    return path


@pytest.fixture
def run(capfd):
    def labelled(*words):
        code = main(["run", *map(str, words)])
        out, err = capfd.readouterr()
        assert code == 0, err
        return pd.read_csv(io.StringIO(out)) if out else None

    return labelled


@pytest.fixture
def refusal(capfd):
    def said(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as stop:
            code = stop.code
        out, err = capfd.readouterr()
        assert (bool(code), out, err.count("\n")) == (True, "", 1), err
        return err

    return said


def assert_same_clusters(labels, expected):
    assert by_first_appearance(list(labels)) == by_first_appearance(list(expected))


@pytest.mark.parametrize("ending", ["csv", "xlsx", "sav"])
def test_the_rows_and_columns_come_back_in_order_with_scipy_s_clusters(run, file, ending):
    out = file.with_name(f"labelled.{ending}")
    run(file, "--k", 4, "--out", out)
    table = cw.read_table(out, index_col=False, value_labels=False)
    pd.testing.assert_frame_equal(table.iloc[:, :-1], pd.read_csv(file), check_dtype=False)
    assert table.columns[-1] == "cluster"
    assert_same_clusters(table["cluster"], fcluster(linkage(zscore(ARRESTS), "ward"), 4, "maxclust"))


def test_flags_reach_the_tree(run, file):
    flags = "--method complete --metric manhattan --standardize none --columns Murder,Rape --height 20"
    tree = linkage(ARRESTS[["Murder", "Rape"]], "complete", "cityblock")
    assert_same_clusters(run(file, *flags.split())["cluster"], fcluster(tree, 20, "distance"))


@pytest.mark.parametrize("method", ["ward", *(family.name for family in WITHOUT_TREES)])
def test_every_method_gives_the_labels_that_the_explorer_opens_on(run, file, method):
    expected = cw.explore(ARRESTS, method=method).labels
    assert run(file, "--method", method)["cluster"].tolist() == expected.tolist()


def test_a_matrix_of_distances(run, tmp_path):
    distances = pdist(ARRESTS)
    pd.DataFrame(squareform(distances), ARRESTS.index, ARRESTS.index).to_csv(tmp_path / "d.csv")
    table = run(tmp_path / "d.csv", "--metric", "precomputed", "--k", 3)
    assert_same_clusters(table["cluster"], fcluster(linkage(distances, "average"), 3, "maxclust"))


def test_incomplete_rows_and_an_earlier_result_stay(run, tmp_path):
    (tmp_path / "a.csv").write_text("x,y,cluster\n1,1,9\n2,,9\n1,2,7\n9,9,7\n9,8,5\n")
    table = run(tmp_path / "a.csv", "--k", 2)
    assert list(table.columns) == ["x", "y", "cluster", "cluster_2"]
    assert table["cluster"].tolist() == [9, 9, 7, 7, 5]
    assert table["cluster_2"].fillna(0).tolist() == [1, 0, 1, 2, 2]


def test_a_sheet_is_found_by_name_before_position(run, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, rows in (("first", 5), ("second", 6), ("0", 7)):
            ARRESTS.head(rows).to_excel(book, sheet_name=name)
    assert [len(run(tmp_path / "book.xlsx", "--sheet", sheet)) for sheet in ("second", 1, 0)] == [6, 6, 7]


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_overwritten(refusal, file, link):
    before, out = file.read_bytes(), file.parent / ".." / file.parent.name / file.name
    if link:
        link(file, out := file.with_name("link.csv"))
    assert "is the input file" in refusal("run", file, "--out", out)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--k 51", "from 1 to 50"),
        ("--k two", "write a number"),
        ("--k 2 --height 1", "not both"),
        ("--method wart", "--method wart is not known. Did you mean 'ward'?"),
        ("--method kmeans --height 2", "builds no tree"),
        ("--seed 1", "--seed does not apply to a tree"),
        ("--columns Murdr", "Did you mean 'Murder'?"),
        ("--out labelled.txt", "must end in .csv"),
        ("--out nowhere/labelled.csv", "There is no folder"),
    ],
)
def test_a_mistake_is_one_line(refusal, file, flags, expected):
    assert expected in refusal("run", file, *flags.split())


def test_an_ambiguous_file_is_settled_by_the_flag_that_the_error_names(refusal, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("name;a;b\nx;1.234;2\ny;2.345;3\nz;3.456;5\n")
    assert "--decimal ','" in refusal("run", path)
    assert main(["run", str(path), "--decimal", ",", "--statistics", "--out", str(tmp_path / "b.csv")]) == 0
    assert pd.read_csv(tmp_path / "b.csv", sep=";", decimal=",", thousands=".")["a"].tolist() == [
        1234,
        2345,
        3456,
    ]


def test_the_dashboard_refuses_to_start_on_a_mistake(refusal, tmp_path):
    assert "There is no file" in refusal(tmp_path / "absent.csv")
    assert "--limit must be" in refusal("--limit", 0)


def test_a_run_loads_neither_jupyter_nor_a_compiler(file):
    command = [sys.executable, "-X", "importtime", "-m", "clusterwidgets", "run", file, "--k", "2"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"ipywidgets", "voila", "numba", "sklearn"}


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--ignore Rape,UrbanPop", {"ignore": ["Rape", "UrbanPop"]}),
        ("--transform Rape=log --transform Murder=0.5", {"transform": {"Rape": "log", "Murder": 0.5}}),
        ("--per UrbanPop --shift 1 --transform log", {"per": "UrbanPop", "shift": 1, "transform": "log"}),
        ("--weights Murder=9 --leaf-order optimal", {"weights": {"Murder": 9}, "leaf_order": "optimal"}),
        ("--metric pearson --absolute", {"metric": "pearson", "absolute": True}),
        (
            "--method twostep --outliers --no-shuffle",
            {"method": "twostep", "outliers": True, "shuffle": False},
        ),
        (
            "--method kmeans --start first --hold-out Ohio",
            {"method": "kmeans", "start": "first", "hold_out": ["Ohio"]},
        ),
    ],
)
def test_each_form_of_flag_does_what_its_keyword_does(flags, keywords, tmp_path):
    table = cw.datasets.usarrests()
    table.to_csv(file := tmp_path / "a.csv")
    assert main(["run", str(file), "--k", "4", "--out", str(out := tmp_path / "b.csv"), *flags.split()]) == 0
    assert pd.read_csv(out)["cluster"].tolist() == cw.explore(table, k=4, **keywords).labels.tolist()


def test_rows_that_are_named_by_numbers_can_be_typed(tmp_path):
    cw.datasets.usarrests().assign(id=range(100, 150)).to_csv(file := tmp_path / "a.csv", index=False)
    assert (
        main(["run", str(file), "--label", "id", "--exclude", "105", "--out", str(out := tmp_path / "b.csv")])
        == 0
    )
    assert pd.read_csv(out).query("cluster.isna()")["id"].tolist() == [105]


def test_one_run_writes_a_workbook_reports_figures_and_the_analysis(run, file, monkeypatch):
    monkeypatch.chdir(file.parent)
    outs = [f"--out={name}" for name in ("a.xlsx", "a.docx", "a.html", "tree.svg", "map.png", "a.cw")]
    figures = ["--view", "dendrogram", "--view", "biplot", "--size", "800x400"]
    run(file, "--k", 2, "--names", "Calm", "Rough", "--title", "Crime", "--code", *outs, *figures)
    assert pd.read_excel("a.xlsx", "Sizes", header=1, engine="openpyxl")["Cluster"].tolist() == [
        "1 Calm",
        "2 Rough",
        "All",
    ]
    text = [paragraph.text for paragraph in docx.Document("a.docx").paragraphs]
    assert text[:2] == ["Crime", "arrests.csv"]
    assert "tree.cut(k=2)" in text[-1]
    assert "2 Rough" in Path("a.html").read_text("utf-8")
    tree = Path("tree.svg").read_text("utf-8")
    assert all(part in tree for part in ('width="800" height="400"', "Dendrogram", "Rough"))
    with Image.open("map.png") as picture:
        assert picture.width == pytest.approx(2 * picture.height, abs=2)
    assert cw.load("a.cw").names == {1: "Calm", 2: "Rough"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--title Crime", "--title needs a file such as --out report.docx"),
        ("--out a.csv --view biplot", "--view needs a file"),
        ("--out a.svg --view biplot --view heatmap", "once for each"),
        ("--out a.svg --view biplt", "Did you mean 'biplot'"),
        ("--out a.svg --size wide", "write 900x500"),
        ("--out a.csv --k 3 --names A B", "names"),
    ],
)
def test_a_slip_in_what_to_write_is_named_and_leaves_no_file(refusal, file, monkeypatch, flags, cause):
    monkeypatch.chdir(file.parent)
    assert cause in refusal("run", file, *flags.split())
    assert [*file.parent.iterdir()] == [file]


def test_the_summary_describes_the_clusters_so_that_they_can_be_named(file, capfd, refusal):
    assert main(["run", str(file), "--k", "4"]) == 0
    assert "4  high Murder and Assault, low UrbanPop" in capfd.readouterr().err
    assert "There are 3 clusters, and --names gives 2." in refusal("run", file, "--k", 3, "--names", "A", "B")
