"""Each bundle, and so each saved page, carries the licences of the packages in it."""

import re
from importlib.resources import files
from pathlib import Path

import clusterwidgets as cw

JS = Path(__file__).parents[2] / "js"


def imported_by(module, seen):
    """The packages that a TypeScript module draws code from, by following its imports."""
    seen.add(module)
    for name in re.findall(r'^import (?!type)[^;]*?"([^"]+)";', module.read_text("utf-8"), re.M):
        if not name.startswith("."):
            yield name
        elif (other := (module.parent / f"{name}.ts").resolve()).exists() and other not in seen:
            yield from imported_by(other, seen)


def test_bundles_and_pages_carry_their_libraries_licences(tmp_path):
    ex, static = cw.explore(cw.datasets.usarrests()[:8]), files("clusterwidgets") / "static"
    for host, file in [
        ("anywidget", static / "explorer.js"),
        ("standalone", ex.save_html(tmp_path / "page.html")),
        ("standalone", ex.report(tmp_path / "report.html")),
    ]:
        text, packages = file.read_text("utf-8"), {*imported_by(JS / "src" / "hosts" / f"{host}.ts", set())}
        assert packages
        for folder in [JS.parent, *(JS / "node_modules" / name for name in packages)]:
            assert (folder / "LICENSE").read_text("utf-8").strip() in text
