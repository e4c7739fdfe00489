"""ipywidgets' own static page, with the scripts that it would take from a CDN."""

import re
import subprocess
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from browser.screen import Screen
from ipywidgets.embed import dependency_state, embed_minimal_html
from playwright.sync_api import expect

import clusterwidgets as cw

PACKAGES = {
    "require.min.js": ("requirejs@2.3.8", "require.js"),
    "embed-amd.js": ("@jupyter-widgets/html-manager@1.0.15", "dist/embed-amd.js"),
}


def fetched(package, file, folder):
    command = ["npm", "pack", "--silent", "--prefer-offline", package]
    with tarfile.open(folder / subprocess.check_output(command, cwd=folder, text=True).strip()) as archive:
        return archive.extractfile(f"package/{file}").read()


def test_an_embedded_explorer_shows_and_drags(browser, tmp_path):
    scripts = {name: fetched(*source, tmp_path) for name, source in PACKAGES.items()}
    scripts["index.js"] = Path(sys.prefix, "share/jupyter/nbextensions/anywidget/index.js").read_bytes()
    ex, file = cw.explore(cw.datasets.usarrests(), k=2), tmp_path / "page.html"
    views = [ex, cw.Biplot(ex)]
    embed_minimal_html(file, views=views, state=dependency_state(views))
    file.write_text(re.sub(r' (integrity|crossorigin)="[^"]*"', "", file.read_text()))
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.message))
        page.route(
            re.compile("^https"), lambda route: route.fulfill(body=scripts[Path(route.request.url).name])
        )
        page.goto(file.as_uri())
        screen = Screen(SimpleNamespace(page=page, run=None, value=None))
        expect(page.locator("[data-view=biplot]")).to_have_count(2)
        screen.drag_cut_to(3)
        assert screen.shows_color("biplot", "#009e73")
        assert screen.stat("wss") == pytest.approx(ex.tree.cut(3).wss)
        assert errors == []
