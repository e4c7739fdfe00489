"""Sound ZIP files whose parts disagree; and disks that are full or cannot be written."""

import errno
import json
import os
import random
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import source_files
from changing import fit

import clusterwidgets as cw
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES
from clusterwidgets.app.cli import main
from clusterwidgets.export.table import save_table, table_bytes

TRIALS = 25


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def damaged(parts, section, rng):
    """One value of the manifest is lost or replaced, or one array is cut short or overwritten."""
    parts, manifest = dict(parts), json.loads(parts["manifest.json"])
    found = [*places(manifest[section])]
    if rng.random() < 0.6:
        holder, key = rng.choice(found)
        holder[key] = rng.choice([None, 0, -1, 999, 1.5, "x", [], {"dict": []}])
    else:
        number, kind, shape = entry = rng.choice([holder[key] for holder, key in found if key == "array"])
        array = np.frombuffer(parts[f"arrays/{number}"], kind).reshape(shape)
        array = rng.choice([array[:-1], array[..., :-1], array.ravel(), array + 99, array * 0])
        parts[f"arrays/{number}"], entry[1:] = array.tobytes(), (array.dtype.str, array.shape)
    return parts | {"manifest.json": json.dumps(manifest)}


def use(part):
    repr(part), part.labels, part.tables(), part.predict(part.space.table)
    if part.tree:
        part.tree.schedule(), part.tree.cut(2).labels
    table_bytes(part, "csv", statistics=False)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("method", "section"),
    [
        *((family.name, "partition") for family in WITHOUT_TREES),
        *(("ward", s) for s in ("partition", "tree", "space")),
    ],
)
def test_parts_that_disagree_are_refused_on_loading(method, section, tmp_path):
    table = (
        cw.read_table(source_files.spss_file(0).content) if section == "space" else cw.datasets.iris()[::5]
    )
    part = cw.hierarchical(table).cut(3) if method == "ward" else fit(table, method=method)
    part.save(path := tmp_path / "a.cw", annotations=True)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    rng, refusals = random.Random(method + section), []
    for _ in range(TRIALS):
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in damaged(parts, section, rng).items():
                archive.writestr(name, content)
        try:
            loaded = cw.load(path)
        except ValueError as error:
            refusals.append(str(error))
        else:
            use(loaded)
    assert refusals
    assert all(each.startswith(("'a.cw' is damaged", "The saved rows no longer")) for each in refusals)


@contextmanager
def room_for(size):
    """The system then refuses to write, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.sav", "a.cw", "a.xml"])
def test_a_lack_of_room_is_named_with_the_users_file(name, tmp_path):
    part, path = cw.twostep(cw.datasets.iris()), tmp_path / name
    save = part.save if name in ("a.cw", "a.xml") else lambda path: save_table(part, path)
    save(path)
    before = path.read_bytes()
    with pytest.raises(OSError, match=os.strerror(errno.EFBIG)) as caught, room_for(500):
        save(path)
    assert (caught.value.errno, caught.value.filename) == (errno.EFBIG, str(path))
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_a_folder_that_cannot_be_written_is_named_with_the_users_file(tmp_path, monkeypatch, capsys):
    def refuse(path):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    cw.datasets.iris().to_csv(tmp_path / "iris.csv")
    monkeypatch.chdir(tmp_path)
    # An administrator may write in any folder, so the refusal is staged.
    monkeypatch.setattr(Path, "touch", refuse)
    assert main(["run", "iris.csv", "--out", "out.sav"]) == 1
    assert capsys.readouterr().err == "clusterwidgets: Permission denied: 'out.sav'.\n"
