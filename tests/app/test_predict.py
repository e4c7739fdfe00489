"""`clusterwidgets predict`, on files as people save them."""

import io

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.app import predict
from clusterwidgets.app.cli import main

ARRESTS = cw.datasets.usarrests()
NEW = """Arrests, next year

Zip;RAPE;urban pop;Assault;murder;Seen;Note
00501;21,20;58;236;13,2;01/02/2024;"a;b"
02134;11,3;57;56;2,2;03/02/2024;
10001;9;60;many;3;04/02/2024;ask
20002;0;60;100;3;05/02/2024;
30003;20;60;99999;3;06/02/2024;
"""


@pytest.fixture(autouse=True)
def part(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ex = cw.explore(ARRESTS, k=2, transform={"Rape": "log"})
    ex.names = {int(ex.labels["Alabama"]): "Violent", int(ex.labels["Iowa"]): "Quiet"}
    ex.save("analysis.cw")
    (tmp_path / "new.csv").write_text(NEW, encoding="utf-8")
    return ex.partition


def test_own_cells_leave_as_they_came_and_bad_rows_get_reasons(capsys):
    assert main(["predict", "analysis.cw", "new.csv"]) == 0
    out, summary = capsys.readouterr()
    for written, given in zip(out.splitlines(), NEW.splitlines()[2:], strict=True):
        assert written.startswith(f"{given};")
    table = pd.read_csv(io.StringIO(out), sep=";", decimal=",").fillna("")
    assert table["cluster_name"].tolist() == ["Violent", "Quiet", "", "", "Violent"]
    assert table["cluster_far"].tolist() == [0, 0, "", "", 1]
    assert table["cluster_problem"].str[:20].tolist()[2:4] == ["Assault is not a num", "Rape is outside the "]
    assert "3 of 5 new rows placed." in summary
    assert "Violent" in summary


@pytest.mark.parametrize("written", ["xlsx", "sav", "csv"])
@pytest.mark.parametrize("read", ["xlsx", "sav", "parquet"])
def test_any_kind_of_file_in_and_out_and_scored_again(part, read, written):
    if read == "parquet":
        ARRESTS.reset_index().to_parquet("new.parquet")
    else:
        cw.explore(ARRESTS, k=5).save_table(f"new.{read}")
    assert main(["predict", "analysis.cw", f"new.{read}", "--out", f"out.{written}", "--quiet"]) == 0
    table, suffix = cw.read_table(f"out.{written}"), "" if read == "parquet" else "_2"
    assert table[ARRESTS.columns].astype(float).equals(ARRESTS.astype(float))
    assert table[f"cluster_name{suffix}"].tolist() == part.predict(ARRESTS).map(part.names).tolist()
    assert cw.kmeans(table, 2).variables == [*ARRESTS]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analysis.cw short.csv", "lack 'Rape', which"),
        ("analysis.cw bad.csv", "0 of 50 new rows placed. No cluster for 50: Rape is outside"),
        ("new.csv analysis.cw", "'new.csv' is no saved analysis"),
        ("tree.cw new.csv", "not cut"),
        ("columns.cw new.csv", "clusters of columns"),
        ("analysis.cw out.csv", "is the input file"),
    ],
)
def test_a_refusal_is_one_line_and_spoils_no_file(words, cause, capsys, tmp_path):
    ARRESTS.drop(columns="Rape").to_csv("short.csv")
    ARRESTS.assign(Rape=0).to_csv("bad.csv")
    cw.hierarchical(ARRESTS).save("tree.cw")
    cw.hierarchical(ARRESTS, of="columns").cut(2).save("columns.cw")
    (tmp_path / "out.csv").write_text("as it was")
    assert main(["predict", *words.split(), "--out", "out.csv"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert (tmp_path / "out.csv").read_text() == "as it was"


@pytest.mark.parametrize(
    ("form", "pieces"),
    [
        (lambda table: table.to_csv().encode(), True),
        (
            lambda table: ("Title\n\n" + table.to_csv(sep=";", decimal=",") + "\nSource: us\n").encode(
                "cp1252"
            ),
            True,
        ),
        (lambda table: table.reset_index(drop=True).to_csv(lineterminator="\r\n").encode("utf-8-sig"), True),
        (lambda table: table.to_csv(sep="\t").encode("utf-16"), False),
    ],
)
def test_a_long_file_in_pieces_gives_what_it_gives_whole(form, pieces, tmp_path, monkeypatch, capsys):
    table = ARRESTS.sample(900, replace=True, random_state=0).astype(object)
    table["note"] = np.resize(["plain", 'two\nlines, "quoted"', "José Muñoz", ""], len(table))
    table.iloc[[5, 400, 899], 1], table.iloc[700, 3] = "?!", 0
    (tmp_path / "long.csv").write_bytes(form(table))
    assert main(["predict", "analysis.cw", "long.csv", "--out", "whole.csv"]) == 0
    whole, read, sources = capsys.readouterr().err, predict.open_new_rows, []
    monkeypatch.setattr(predict, "PIECE_BYTES", 6000)
    monkeypatch.setattr(
        predict,
        "open_new_rows",
        lambda source, *rest, **how: sources.append(source) or read(source, *rest, **how),
    )
    assert main(["predict", "analysis.cw", "long.csv", "--out", "pieces.csv"]) == 0
    assert all(isinstance(source, bytes) for source in sources) == pieces
    assert (tmp_path / "pieces.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert "896 of 900" in whole
    assert whole[whole.index("896 of") : whole.index("Wrote")] in capsys.readouterr().err
