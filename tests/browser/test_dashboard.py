"""`clusterwidgets` as a visitor meets it, started from an installed wheel."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
import pytest
from browser.axe import violations
from browser.hosts import LAPTOP, eventually
from playwright.sync_api import expect

import clusterwidgets as cw

LIMIT = 12_000_000


class App:
    def __init__(self, process, browser):
        self.process, self.browser = psutil.Process(process.pid), browser
        self.url = process.stdout.readline().split()[-1]
        self.origin = self.url.partition("/?")[0]

    @contextmanager
    def visit(self, url=None):
        """A page that must neither throw nor ask any other address for anything."""
        url = url or self.url
        origin = self.origin if url.startswith("file") else "http://" + urlsplit(url).netloc
        with self.browser.new_context(viewport=LAPTOP) as context:
            page, trouble = context.new_page(), []

            def refuse(route):
                trouble.append(route.request.url)
                route.abort()

            page.route(lambda url: url.startswith("http") and not url.startswith(origin), refuse)
            page.on("pageerror", lambda error: trouble.append(error.message))
            page.goto(url, timeout=120_000)
            page.wait_for_selector(".cw-app", timeout=120_000)
            yield page
            assert trouble == []


@contextmanager
def started(site, browser, folder, *words, program=None, **variables):
    quiet = [] if "BROWSER" in variables else ["--no-browser"]
    command = [sys.executable, program or site / "bin" / "clusterwidgets", *quiet, "--port=0", *words]
    environment = {**os.environ, "PYTHONPATH": str(site), **variables}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield App(process, browser)
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def app(site, browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    (folder / "private.png").write_text("not for visitors")
    with started(site, browser, folder, f"--limit={LIMIT / 1e6}") as app:
        yield app


@pytest.fixture(scope="module")
def page(app):
    with app.visit() as page:
        yield page


def upload(page, name, content):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})


def test_from_a_dropped_file_to_a_labelled_download(page):
    assert violations(page, ".cw-app") == []
    arrests = cw.datasets.usarrests()
    page.evaluate(
        """(text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "<b>arrests.csv"));
          const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
          document.querySelector(".cw-drop").dispatchEvent(drop);
        }""",
        "Arrests in 1973\n\n" + arrests.to_csv(),
    )
    expect(page.get_by_role("heading", name="<b>arrests.csv")).to_be_visible()
    expect(page.locator(".cw-preview")).to_contain_text("Alabama")
    expect(page.locator(".cw-remarks")).to_contain_text("Arrests in 1973")
    page.get_by_label("Cluster on UrbanPop").press("Space")
    expect(page.locator(".cw-plan")).to_contain_text("50 rows × 3 variables")
    expect(page.get_by_label("Cluster on UrbanPop")).to_be_focused()
    page.get_by_text("Read the file differently").click()
    for scheme, background in (("dark", "rgb(17, 17, 17)"), ("light", "rgb(255, 255, 255)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator(".cw-app")).to_have_css("background-color", background)
        assert violations(page, ".cw-app") == []

    page.get_by_role("button", name="Explore", exact=True).press("Enter")
    page.locator("[data-view=dendrogram]").get_by_role("slider").press("ArrowDown")
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    labelled = pd.read_csv(download.value.path())
    assert labelled["state"].tolist() == arrests.index.tolist()
    expected = cw.hierarchical(arrests.drop(columns="UrbanPop")).cut(3)
    assert labelled["cluster"].tolist() == expected.labels.tolist()


def test_a_file_at_the_limit_arrives_whole_and_one_byte_more_is_refused(page):
    values = np.random.default_rng(0).normal(size=(59_000, 10))
    content = pd.DataFrame(values, columns=list("abcdefghij")).to_csv(index=False).encode()
    assert 11_000_000 < len(content) < LIMIT
    upload(page, "over.csv", content.ljust(LIMIT + 1, b"\n"))
    expect(page.get_by_role("alert")).to_contain_text("over.csv is larger than the limit of 12 MB.")
    upload(page, "full.csv", content.ljust(LIMIT, b"\n"))
    expect(page.locator(".cw-plan")).to_contain_text("59,000 rows × 10 variables")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_trouble_with_a_file_is_a_sentence_or_a_question(page):
    upload(page, "empty.csv", b"")
    expect(page.get_by_role("alert")).to_have_text("The file is empty.")
    upload(page, "marks.csv", b"n;a;b\nx;1.234;2\ny;2.345;3\nz;3.456;5\n")
    page.get_by_role("button", name="marks thousands").click()
    expect(page.locator(".cw-preview")).to_contain_text("2345")


def test_nothing_is_served_without_the_token_and_no_file_with_it(app, page):
    with app.browser.new_context() as stranger:
        for query in ("", "?token=wrong"):
            assert (
                "/login" in stranger.request.get(f"{app.origin}/{query}", max_redirects=0).headers["location"]
            )
        assert stranger.request.get(app.url, headers={"Host": "other.test"}, max_redirects=0).status == 403
    for path in ("private.png", "voila/files/private.png", "voila/files/clusterwidgets.ipynb", "api/kernels"):
        assert page.request.get(f"{app.origin}/{path}").status in (403, 404)
    processes = [app.process, *app.process.children()]
    listening = [each.laddr for one in processes for each in one.net_connections() if each.status == "LISTEN"]
    assert {address.ip for address in listening} == {"127.0.0.1"}
    assert not any(urlsplit(app.url).query[6:] in " ".join(each.cmdline()) for each in processes)


def test_a_copied_address_carries_no_work_and_each_tab_has_its_own(app, page):
    upload(page, "first.csv", cw.datasets.iris().to_csv().encode())
    expect(page.get_by_role("heading", name="first.csv")).to_be_visible()
    with app.visit(page.url) as other:
        assert other.url == page.url
        expect(other.locator(".cw-drop")).to_be_visible()
        other.get_by_role("button", name="Cars").click()
        expect(other.locator(".cw-preview")).to_contain_text("Mazda")
        second = other.context.new_page()
        second.goto(app.url)
        expect(second.locator(".cw-drop")).to_be_visible()
        for each, own, foreign in ((page, "first.csv", "Mazda"), (other, "Mazda", "first.csv")):
            each.reload()
            expect(each.locator(".cw-checking:visible")).to_contain_text(own)
            assert foreign not in each.content()


def test_a_named_file_opens_an_idle_visit_ends_and_nothing_is_left(site, browser, tmp_path):
    cw.datasets.utilities().to_csv(tmp_path / "utilities.csv")
    with started(site, browser, tmp_path, "utilities.csv", "--idle=0.1") as app, app.visit() as page:
        expect(page.locator(".cw-plan")).to_contain_text("22 rows × 8 variables")
        folder = Path(app.process.children()[0].cwd())
        expect(page.get_by_role("alert")).to_contain_text("This visit has ended")
        eventually(lambda: not app.process.children())
    assert not folder.exists()
    assert os.listdir(tmp_path) == ["utilities.csv"]


@pytest.mark.parametrize("system", ["plain", "snap", "wsl"])
def test_the_browser_is_let_in_once_by_an_address_that_it_can_reach(site, browser, tmp_path, system):
    home, tools, asked = tmp_path / "home", tmp_path / "tools", tmp_path / "asked"
    home.mkdir()
    tools.mkdir()
    for name in ("browser", *["snap"] * (system == "snap")):
        (tools / name).write_text(f'#!/bin/sh\necho "$1" > {asked}\n')
        (tools / name).chmod(0o700)
    variables = {"HOME": str(home), "PATH": str(tools), "BROWSER": str(tools / "browser")}
    variables |= {"WSL_DISTRO_NAME": "Ubuntu"} if system == "wsl" else {}
    with started(site, browser, tmp_path, **variables) as app:
        address = ticket = eventually(lambda: asked.exists() and asked.read_text().strip())
        assert urlsplit(app.url).query[6:] not in address
        assert address.startswith(app.origin if system == "wsl" else "file://")
        file = Path(urlsplit(address).path)
        if system != "wsl":
            assert file.parent.stat().st_mode & 0o077 == 0
            assert (file.parent.parent == home and file.parent.name[0] != ".") == (system == "snap")
            ticket = file.read_text().split('"')[1]
        with app.visit(address) as page, browser.new_context() as latecomer:
            expect(page.locator(".cw-drop")).to_be_visible()
            assert latecomer.request.get(ticket).status == 403
            assert not file.parent.exists()


def test_new_rows_are_scored_compared_and_downloaded(app, tmp_path):
    arrests = cw.datasets.usarrests()
    ex = cw.explore(arrests, k=3)
    ex.names = {1: "<b>Middling"}
    new = arrests.assign(UrbanPop=arrests["UrbanPop"] + 14).astype(object)
    new.loc["Iowa", "Rape"], new.loc["Ohio", "Murder"] = "ask", 500
    with app.visit() as page:
        step = page.get_by_role("button", name="Score new rows")
        expect(step).to_be_disabled()
        upload(page, "analysis.cw", ex.save(tmp_path / "analysis.cw").read_bytes())
        step.click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose new rows").click()
        content = new.rename(columns=str.lower).to_csv(sep=";").encode()
        chooser.value.set_files({"name": "next year.csv", "mimeType": "text/csv", "buffer": content})
        expect(page.locator(".cw-scoring .cw-plan")).to_contain_text("49 of 50 new rows placed.")
        expected = ex.score(new)
        rows = page.locator(".cw-shares tbody td:nth-child(2)")
        expect(rows).to_have_text([*map(str, expected.shares["rows"])])
        expect(page.locator(".cw-shares")).to_contain_text("<b>Middling")
        expect(page.locator(".cw-shifts")).to_contain_text("UrbanPop")
        expect(page.locator(".cw-doubtful tbody tr").nth(0)).to_contain_text("Rape is not a number")
        expect(page.locator(".cw-doubtful tbody tr").nth(1)).to_contain_text("Ohio")
        assert violations(page, ".cw-app") == []
        page.reload()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        assert download.value.suggested_filename == "next year-scored.csv"
        scored = pd.read_csv(download.value.path(), sep=";", index_col=0)
        assert scored["cluster"].equals(expected.table["cluster"].astype(float))


def test_the_tabs_and_the_page_that_they_open_are_in_sight(app):
    with app.visit() as page:
        page.set_viewport_size({"width": 1366, "height": 650})
        page.get_by_role("button", name="Cars").click()
        page.get_by_role("button", name="Explore", exact=True).click()
        tab = page.get_by_role("button", name="Profiles", exact=True)
        expect(tab).to_be_in_viewport(ratio=1)
        tab.dispatch_event("click")
        expect(page.locator("[data-view=differences]")).to_be_in_viewport(ratio=0.8)
