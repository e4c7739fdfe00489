"""The dashboard loses no work: not to a reload, a bad connection, a step back or a wrong file."""

import io
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from browser.axe import violations
from browser.hosts import Server, eventually
from browser.relay import Relay
from browser.test_dashboard import started, upload
from playwright.sync_api import expect

import clusterwidgets as cw

ARRESTS = cw.datasets.usarrests()
SAVED = Path(__file__).parents[1] / "released" / "saved"
EXPECTED = cw.hierarchical(ARRESTS.drop(columns="UrbanPop")).cut(4).labels.tolist()
NAME = "<i>South</i>"
GRACE = 12
HURRIED = f"""
from clusterwidgets.app import cli, visits
visits.GRACE_SECONDS, visits.MOST_CLOSED = {GRACE}, 1
cli.main()
"""
OWN_CELL = "from clusterwidgets.app.dashboard import Dashboard\nDashboard()"


@pytest.fixture(scope="module")
def app(site, browser, tmp_path_factory):
    with started(site, browser, tmp_path_factory.mktemp("keeping")) as app:
        yield app


@pytest.fixture
def relay(app):
    with closing(Relay(urlsplit(app.url).port)) as relay:
        yield relay


def through(relay, app):
    return app.url.replace(app.origin, f"http://127.0.0.1:{relay.port}")


def press(page, name):
    page.locator(".cw-app").get_by_role("button", name=name, exact=True).click()


def go(page, step):
    page.get_by_role("navigation", name="Steps").get_by_role("button", name=step).click()


def handle(page):
    return page.locator("[data-view=dendrogram]").get_by_role("slider")


def export(page, kind):
    press(page, "Export")
    with page.expect_download() as download:
        press(page, f"Download {kind}")
    page.keyboard.press("Escape")
    return Path(download.value.path()).read_bytes()


def work(page, uploads=True):
    """Leaves the name typed, but not yet entered."""
    if uploads:
        upload(page, "arrests.csv", ARRESTS.to_csv().encode())
    page.get_by_label("Cluster on UrbanPop").uncheck()
    expect(page.locator(".cw-plan")).to_contain_text("3 variables")
    press(page, "Explore")
    for k in ("3", "4"):
        handle(page).press("ArrowDown")
        expect(handle(page)).to_have_attribute("aria-valuenow", k)
    page.get_by_label("Colour", exact=True).first.select_option(label="By UrbanPop")
    page.get_by_label("Vertical axis").select_option(label="Rape")
    press(page, "Profiles")
    press(page, "Edit")
    page.get_by_label("Colour of cluster 2").fill("#123456")
    page.get_by_label("Name of cluster 1").press_sequentially(NAME)


def assert_kept(page):
    expect(handle(page)).to_have_attribute("aria-valuenow", "4")
    expect(page.get_by_label("Colour", exact=True).first.locator(":checked")).to_have_text("By UrbanPop")
    expect(page.get_by_label("Vertical axis").locator(":checked")).to_have_text("Rape")
    expect(page.locator("[data-view=descriptions]")).to_contain_text(NAME)
    if not page.get_by_label("Colour of cluster 2").is_visible():
        press(page, "Edit")
    expect(page.get_by_label("Colour of cluster 2")).to_have_value("#123456")
    labelled = pd.read_csv(io.BytesIO(export(page, "CSV")))
    assert labelled["cluster"].tolist() == EXPECTED
    assert (labelled["cluster_name"] == NAME).equals(labelled["cluster"] == 1)


@pytest.mark.parametrize("named", [False, True], ids=["uploaded", "named"])
def test_a_reload_keeps_everything(site, browser, tmp_path, named):
    ARRESTS.to_csv(tmp_path / "arrests.csv")
    with started(site, browser, tmp_path, *["arrests.csv"] * named) as app, app.visit() as page:
        work(page, uploads=not named)
        page.reload()
        assert_kept(page)
        go(page, "Check")
        page.get_by_label("Kind of Rape").select_option("identifier")
        page.reload()
        expect(page.locator(".cw-plan")).to_contain_text("2 variables")
        (kernel,) = app.process.children()
        folder = Path(kernel.cwd())
        assert not any(b"Alabama" in each.read_bytes() for each in folder.rglob("*") if each.is_file())


def test_what_is_done_as_the_connection_fails_happens_once(app, relay):
    with app.visit(through(relay, app)) as page:
        work(page)
        relay.losing = ("up", "down")
        page.keyboard.press("Enter")
        page.wait_for_timeout(300)
        place = handle(page).bounding_box()
        relay.cut()
        expect(page.get_by_role("alert")).to_contain_text("The connection is lost. Your work is kept")
        assert handle(page).bounding_box() == place
        page.wait_for_timeout(2000)
        relay.mend()
        expect(page.get_by_role("alert")).to_have_count(0)
        assert_kept(page)

        # Python does this one, and its answer is lost. Done twice, it would merge the cluster again.
        press(page, "Edit")
        relay.losing = ("down",)
        press(page, "Split cluster 2")
        page.wait_for_timeout(1000)
        relay.cut()
        relay.mend()
        expect(page.get_by_label("Name of cluster 5")).to_be_visible()
        assert pd.read_csv(io.BytesIO(export(page, "CSV")))["cluster"].max() == 5


def test_an_upload_and_a_new_explorer_outlast_a_failing_connection(app, relay):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 3))).add_prefix("x")
    with app.visit(through(relay, app)) as page:
        relay.losing = ("down",)
        upload(page, "mine.csv", table.to_csv(index=False).encode().ljust(5_000_000, b"\n"))
        page.wait_for_timeout(500)
        relay.cut()
        relay.mend()
        expect(page.locator(".cw-plan")).to_contain_text("500 rows × 3 variables")
        relay.losing = ("down",)
        press(page, "Explore")
        page.wait_for_timeout(3000)
        relay.cut()
        relay.mend()
        expect(handle(page)).to_be_visible()


def test_a_sleeping_page_is_waited_for_and_abandoned_ones_end(site, browser, tmp_path):
    (program := tmp_path / "hurried.py").write_text(HURRIED)
    with (
        started(site, browser, tmp_path, program=program) as app,
        closing(Relay(urlsplit(app.url).port)) as relay,
        app.visit(through(relay, app)) as asleep,
        app.visit(through(relay, app)) as unused,
        app.visit() as closed,
    ):
        work(asleep)
        asleep.keyboard.press("Enter")
        relay.cut()
        press(closed, "Irises 150 flowers of three species")
        closed.goto(app.url)
        press(closed, "Cars Design and performance of 32 cars")
        closed.goto("about:blank")
        eventually(lambda: len(app.process.children()) == 2, GRACE + 30)
        relay.mend()
        assert_kept(asleep)
        closed.go_back()
        expect(closed.locator(".cw-preview")).to_contain_text("Mazda")
        eventually(lambda: len(app.process.children()) == 3)
        press(unused, "Cars Design and performance of 32 cars")
        expect(unused.locator(".cw-preview")).to_contain_text("Mazda")


def test_after_a_crash_a_reload_starts_again(app):
    others = set(app.process.children())
    with app.visit() as page:
        press(page, "Irises 150 flowers of three species")
        (kernel,) = set(app.process.children()) - others
        kernel.kill()
        expect(page.get_by_role("alert")).to_contain_text("This visit has ended")
        page.reload()
        expect(page.locator(".cw-drop")).to_be_visible()


def test_steps_back_and_wrong_files_keep_the_work_and_its_file_opens_again(site, browser, tmp_path, app):
    with app.visit() as page:
        work(page)
        for is_used, size in ((False, "2 variables"), (True, "3 variables")):
            go(page, "Check")
            page.get_by_label("Cluster on Rape").set_checked(is_used)
            expect(page.locator(".cw-plan")).to_contain_text(size)
            press(page, "Explore")
            expect(page.locator("[data-view=explorer]")).to_contain_text(size)
        assert_kept(page)

        go(page, "Check")
        page.get_by_text("Read the file differently").click()
        for separator, size in ((";", "1 column"), (",", "5 columns")):
            page.get_by_label("Separator").select_option(separator)
            expect(page.locator(".cw-card-head").first).to_contain_text(size)
        press(page, "Explore")
        assert_kept(page)

        upload(page, "paper.pdf", b"%PDF-1.7\n\0\1\2")
        expect(page.get_by_role("alert")).to_contain_text("This is not a CSV")
        press(page, "Back to arrests.csv")
        assert_kept(page)
        upload(page, "wrong.csv", cw.datasets.iris().to_csv().encode())
        press(page, "Explore")
        expect(page.locator("[data-view=explorer]")).to_contain_text("150 rows")
        go(page, "Open")
        assert violations(page, ".cw-app") == []
        press(page, "arrests.csv 50 rows, 4 clusters")
        assert_kept(page)

        (tmp_path / "analysis.cw").write_bytes(saved := export(page, "Analysis"))
        upload(page, "cut short.cw", saved[:500])
        expect(page.get_by_role("alert")).to_contain_text("'cut short.cw' is damaged")
        for file in (SAVED / "customers_explorer_edited.cw", SAVED / "cells_kmeans.cw"):
            upload(page, file.name, file.read_bytes())
            expect(page.locator(".cw-file")).to_have_text(file.name)
            labels = pd.read_csv(io.BytesIO(export(page, "CSV")))["cluster"]
            np.testing.assert_array_equal(labels, cw.load(file).labels.astype(float))
        upload(page, "analysis.cw", saved)
        assert_kept(page)

    with started(site, browser, tmp_path, "analysis.cw") as again, again.visit() as page:
        assert_kept(page)
        go(page, "Check")
        page.get_by_label("Cluster on UrbanPop").check()
        expect(page.locator(".cw-plan")).to_contain_text("50 rows × 4 variables")


def test_in_a_notebook_a_reload_keeps_the_work(lab, browser):
    with lab.open(browser, [OWN_CELL]) as session:
        session.page.wait_for_selector(".cw-app")
        work(session.page)
        session.command("docmanager:save")
        session.page.reload()
        assert_kept(session.page)


def test_in_plain_voila_a_lost_connection_keeps_the_work(voila, browser):
    with closing(Relay(voila.port)) as relay:
        relayed = Server("voila", voila.folder, relay.port, voila.token)
        with relayed.open(browser, [OWN_CELL]) as session:
            page = session.page
            page.wait_for_selector(".cw-app")
            work(page)
            page.keyboard.press("Enter")
            relay.cut()
            expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
            relay.mend()
            expect(page.get_by_role("alert")).to_have_count(0)
            assert_kept(page)
