"""The user's columns leave as they came, from every kind of file to every other, by every way in."""

from functools import partial

import numpy as np
import pytest
import source_files as files
from source_files import ROWS, VARIABLES, columns_in

import clusterwidgets as cw
from clusterwidgets.app.cli import main
from clusterwidgets.app.dashboard import Dashboard
from clusterwidgets.export.table import table_bytes

FORMATS = ["csv", "xlsx", "sav"]
SOURCES = {
    "commas": files.text_file,
    "semicolons": partial(files.text_file, sep=";", mark=","),
    "tabs": partial(files.text_file, sep="\t"),
    "excel": files.excel_file,
    "spss": files.spss_file,
    "stata": files.stata_file,
    "parquet": files.parquet_file,
}


def typed_codes(source):
    return [f"{name}={code}" for name, code in source.codes.items()]


def explorer_of(source):
    return cw.explore(cw.read_table(source.content, na_values=source.codes), k=2, columns=VARIABLES)


def by_python(source, folder):
    ex = explorer_of(source)
    return lambda format: ex.save_table(folder / f"out.{format}").read_bytes()


def by_a_saved_analysis(source, folder):
    # Saved twice, as one who goes on with the work does.
    ex = cw.load(cw.load(explorer_of(source).save(folder / "a.cw")).save(folder / "b.cw"))
    return lambda format: ex.save_table(folder / f"out.{format}").read_bytes()


def by_the_command_line(source, folder):
    (folder / "in").write_bytes(source.content)

    def export(format):
        codes = [f"--na-values={code}" for code in typed_codes(source)]
        out = folder / f"out.{format}"
        assert main(["run", str(folder / "in"), "--k=2", "--columns=x,y", f"--out={out}", *codes]) == 0
        return out.read_bytes()

    return export


def by_the_dashboard(source, folder):
    app = Dashboard(limit=1)

    def send(type, *buffers, **content):
        app._receive({"type": type, **content}, list(buffers))
        app._jobs.wait()

    send("begin", name="mine", size=len(source.content))
    send("piece", source.content, offset=0)
    send("end")
    send("read", change={"na_values": typed_codes(source)})
    send("go", step="explore")
    app.explorer.configure(columns=VARIABLES)
    snapshot = app.explorer._hub.snapshot()
    return lambda format: snapshot.answer("export", {"kind": format, "statistics": True})["content"].tobytes()


WAYS = [by_python, by_a_saved_analysis, by_the_command_line, by_the_dashboard]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", SOURCES)
def test_every_cell_leaves_as_it_came(kind, way, tmp_path):
    source = SOURCES[kind](seed=WAYS.index(way))
    export = way(source, tmp_path)
    for format in FORMATS:
        found, expected = columns_in(export(format), format, source.sep), source.expected[format]
        assert [*found][: len(expected) + 1] == [*expected, "cluster"]
        assert {name: found[name] for name in expected} == expected


def in_place(table):
    return table, np.arange(ROWS)


def shuffled_and_thinned(table):
    rows = np.random.default_rng(0).permutation(ROWS)[3:]
    return table.iloc[rows], rows


def renumbered(table):
    table, rows = shuffled_and_thinned(table)
    return table.reset_index(drop=True), rows


@pytest.mark.parametrize("arrange", [in_place, shuffled_and_thinned, renumbered])
@pytest.mark.parametrize("index_col", ["auto", False])
@pytest.mark.parametrize("kind", ["semicolons", "excel", "spss"])
def test_a_changed_table_leaves_with_its_present_values(kind, index_col, arrange, tmp_path):
    source = SOURCES[kind](seed=5)
    table, rows = arrange(cw.read_table(source.content, na_values=source.codes, index_col=index_col))
    table = table.drop(columns="test").assign(x=-table["x"], mine=7)
    table.iloc[2, table.columns.get_loc("y")] = 4.5
    part = cw.hierarchical(table, columns=VARIABLES).cut(2)
    part.save(tmp_path / "a.cw", annotations=True)
    loaded = cw.load(tmp_path / "a.cw")
    gone = {"test", "who"} if index_col and arrange is renumbered else {"test"}
    for format in FORMATS:
        expected = {
            n: [cells[row] for row in rows] for n, cells in source.expected[format].items() if n not in gone
        }
        expected |= {"x": table["x"].tolist(), "mine": [7] * len(rows)}
        expected["y"][2] = 4.5
        if format == "csv":
            mark = "," if source.sep == ";" else "."
            for name in ("x", "y", "mine"):
                expected[name] = [
                    each if isinstance(each, str) else f"{each:g}".replace(".", mark)
                    for each in expected[name]
                ]
        for partition in (part, loaded):
            found = columns_in(table_bytes(partition, format, statistics=False), format, source.sep)
            assert [*found.items()][:-1] == [*expected.items()]
