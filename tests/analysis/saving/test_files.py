"""Old, new, damaged and foreign files; failed writes; and TwoStep's XML."""

import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from naive_twostep import mixed_table
from sklearn.metrics import adjusted_rand_score

import clusterwidgets as cw

# Written by the first release. Never write these again: every later release must open them as they are.
VERSION_1 = Path(__file__).parent / "version_1"
EXPECTED = json.loads((VERSION_1 / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_files_of_version_1_still_open(name):
    loaded, expected = cw.load(VERSION_1 / name), EXPECTED[name]
    assert loaded.predict(cw.datasets.iris()[1::5]).tolist() == expected["predicted"]
    if isinstance(loaded, cw.Partition):
        assert loaded.labels.tolist() == expected["labels"]
        assert loaded.wss == pytest.approx(expected["wss"])


@pytest.fixture
def saved(tmp_path):
    cw.hierarchical(cw.datasets.usarrests()[:8]).cut(3).save(path := tmp_path / "result.cw")
    return path


def rewrite(path, old="", new="", compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in members["manifest.json"]
    members["manifest.json"] = members["manifest.json"].replace(old.encode(), new.encode(), 1)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "format version 3.*Upgrade"),
        ('"format": "clusterwidgets"', '"format": "other"', "not a saved clusterwidgets result"),
        ('"SavedTree"', '"Popen"', "unknown kind of object, 'Popen'"),
        ('"<f8", [7, 4]', '"<f8", [7000000000000, 4]', "impossible type or shape"),
        ('"<f8", [7, 4]', '"O", [7, 4]', "impossible type or shape"),
        ('"method": "ward"', '"method": "nearest neighbour"', "damaged"),
        ('"extra": {}', '"extra": ' + "[" * 100_000, "damaged"),
        ('"measure": "euclidean"', '"measure": "manhattan"', "no longer give"),
    ],
    ids=range(8),
)
def test_an_altered_manifest_gets_a_sentence(saved, old, new, message):
    rewrite(saved, old, new)
    with pytest.raises(ValueError, match=message):
        cw.load(saved)


def test_nothing_is_ever_inflated(saved):
    rewrite(saved, compression=zipfile.ZIP_DEFLATED)
    with pytest.raises(ValueError, match="has been compressed"):
        cw.load(saved)


def test_damage_is_refused_or_harmless(saved):
    content, expected = saved.read_bytes(), cw.load(saved).silhouettes
    for size in range(0, len(content), 97):
        saved.write_bytes(content[:size])
        with pytest.raises(ValueError, match=r"damaged|not a saved"):
            cw.load(saved)
    outcomes = []
    for position in range(0, len(content), 7):
        saved.write_bytes(content[:position] + bytes([content[position] ^ 0x41]) + content[position + 1 :])
        try:
            outcomes.append(cw.load(saved).silhouettes.equals(expected))
        except ValueError as error:
            outcomes.append(str(error).startswith("'result.cw' is"))
    assert all(outcomes)


def test_other_files_are_told_apart(tmp_path):
    for name, content in {"table.csv": "a,b\n1,2", "page.xml": "<html/>"}.items():
        (tmp_path / name).write_text(content)
        with pytest.raises(ValueError, match=r"use cw\.read_table"):
            cw.load(tmp_path / name)
    with pytest.raises(FileNotFoundError, match="There is no file"):
        cw.load(tmp_path / "absent.cw")


def test_a_failed_write_leaves_the_old_file(saved, monkeypatch):
    before, part = saved.read_bytes(), cw.twostep(cw.datasets.iris())

    def full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for write in (part.save, part.model.save):
        with pytest.raises(OSError, match="No space"):
            write(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_xml_keeps_awkward_names_and_categories(tmp_path):
    table, _ = mixed_table(60)
    table["colour"] = table.colour.map({"red": 1, "green": "1", "blue": '<"\x01&'})
    table = table.set_axis(pd.Index(["true", 0, ("a", None)], tupleize_cols=False), axis=1).assign(same=2.0)
    part = cw.twostep(table, k=4, outliers=0.1, criterion="aic")
    part.save(tmp_path / "model.xml", tree=True)
    model = cw.load(tmp_path / "model.xml")
    assert (repr(model), model.rules) == (repr(part.model), part.model.rules)
    pd.testing.assert_frame_equal(model.criteria, part.criteria)
    assert model.predict(table).tolist() == part.labels.tolist()
    assert model.cut(2).predict(table).tolist() == part.refit(k=2).labels.tolist()


@pytest.mark.parametrize(
    "options", [{}, {"k": 1}, {"k": 5, "outliers": 0.25}, {"k": 4, "convention": "spss"}]
)
def test_a_model_without_its_tree_holds_only_clusters_and_predicts_alike(options, tmp_path):
    table, _ = mixed_table(700 if "outliers" in options else 60)
    table.loc[0, ["x", "colour"]] = 500, "pink"
    part, path = cw.twostep(table, **options), tmp_path / "model.xml"
    part.save(path)
    assert path.read_text().count(" means=") == part.k
    model, new = cw.load(path), pd.concat([table, table.assign(colour="pink", y=np.nan)])
    assert model.predict(new).equals(part.predict(new))
    assert model.cut(min(2, part.k)).predict(new).equals(part.model.cut(min(2, part.k)).predict(new))
    for refused in (lambda: model.cut(part.k + 1), lambda: model.save(path, tree=True)):
        with pytest.raises(ValueError, match="tree=True"):
            refused()


def test_a_category_that_was_declared_but_unseen_can_still_be_taken_in(tmp_path):
    table, _ = mixed_table(60)
    table["colour"] = table.colour.astype("category").cat.add_categories("pink")
    cw.twostep(table).save(path := tmp_path / "model.xml")
    assert "pink" not in path.read_text()
    new = table[:20].assign(colour="pink")
    assert cw.load(path).predict(new).isna().all()
    assert cw.load(path).update(new).predict(new).notna().all()


@pytest.mark.parametrize("tree", [False, True])
@pytest.mark.parametrize("rows", [200, 4000])
def test_a_saved_model_takes_in_new_cases(rows, tree, tmp_path):
    table, groups = mixed_table(rows, spread=9)
    table = table[["x", "y"]]
    first = (groups != 2) & (np.arange(rows) < rows / 2)
    cw.twostep(table[first], standardize=None, distance="euclidean").save(tmp_path / "model.xml", tree=tree)
    model = cw.load(tmp_path / "model.xml")
    updated = model.update(table[~first])
    assert (model.n, updated.n) == (first.sum(), rows)
    whole = updated.layout.pooled(updated.summary.leaves)[0]
    assert updated.layout.means(whole) == pytest.approx(table.mean().to_numpy())
    assert updated.layout.squares(whole) == pytest.approx(table.var().to_numpy() * (rows - 1))

    cw.twostep(table[first]).save(tmp_path / "model.xml", tree=tree)
    model = cw.load(tmp_path / "model.xml")
    model.update(table[~first]).cut(3).save(tmp_path / "model.xml")
    assert adjusted_rand_score(groups, cw.load(tmp_path / "model.xml").predict(table)) > 0.95


def test_an_update_refuses_other_variables_and_categories():
    table, _ = mixed_table(60)
    model = cw.twostep(table).model
    with pytest.raises(ValueError, match="lack 'y'"):
        model.update(table.drop(columns="y"))
    with pytest.raises(ValueError, match="holds 'pink', and the model only knows"):
        model.update(table.assign(colour="pink"))
    assert model.update(table.assign(x=np.nan, y=np.nan)).n == 60


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('twostep version="1"', 'twostep version="3"', "format version 3"),
        ("<clusterwidgets-twostep", '<!DOCTYPE a [<!ENTITY b "c">]><clusterwidgets-twostep', "DTDForbidden"),
        ('<leaf count="1"', '<leaf count="2"', "not the sums"),
        ('<leaf count="1"', '<leaf count="NaN"', "not finite"),
        ('levels="3"', 'levels="12"', "damaged"),
        ("<merge ", "<lost ", "damaged"),
        ("</clusters>", "", "damaged"),
    ],
)
def test_altered_xml_gets_a_sentence(old, new, message, tmp_path):
    text = (VERSION_1 / "twostep.xml").read_text()
    assert old in text
    (tmp_path / "model.xml").write_text(text.replace(old, new, 1))
    with pytest.raises(ValueError, match=message):
        cw.load(tmp_path / "model.xml")
