import subprocess
import sys
from pathlib import Path

import pytest
from browser import chromium
from browser.hosts import STAGE, among_others, serve
from browser.screen import Screen
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The package as users get it: a wheel, built from the source distribution, installed elsewhere."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--target", folder / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return folder / "site"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture(scope="session")
def lab(site, tmp_path_factory):
    with serve("lab", tmp_path_factory.mktemp("lab"), site) as server:
        yield server


@pytest.fixture(scope="session")
def voila(site, tmp_path_factory):
    with serve("voila", tmp_path_factory.mktemp("voila"), site) as server:
        yield server


@pytest.fixture(scope="session")
def shared_session(lab, browser):
    with lab.open(browser, among_others(STAGE), has_touch=True) as session:
        yield session


@pytest.fixture
def screen(shared_session):
    """An empty stage in JupyterLab, on a laptop. A test fails if its page throws, or its notebook changes."""
    shared_session.errors.clear()
    shared_session.page.mouse.move(0, 0)
    cells = shared_session.cells()
    yield Screen(shared_session)
    shared_session.page.mouse.up()
    assert shared_session.errors == []
    assert shared_session.cells() == cells


@pytest.fixture
def arrests(screen):
    screen.show("df = cw.datasets.usarrests(); ex = cw.explore(df, k=4)")
    return screen
