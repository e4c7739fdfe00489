"""The Export menu, the files that it gives, and the pages that stand alone."""

import io
import xml.etree.ElementTree as ET
import zipfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from browser.axe import violations
from browser.screen import Screen
from PIL import Image, ImageColor
from playwright.sync_api import expect

import clusterwidgets as cw

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "</script><img src=x onerror=alert(1)>"


def open_menu(page):
    opener = page.get_by_role("button", name="Export")
    if opener.get_attribute("aria-expanded") == "true":
        opener.click()
    opener.click()


def download(page, what, figure=None):
    open_menu(page)
    if figure:
        page.get_by_label("Figure to download").select_option(label=figure)
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {what}").press("Enter")
    content = started.value.path().read_bytes()
    page.keyboard.press("Escape")
    return content


def texts(svg):
    return [each.text for each in ET.fromstring(svg).iter(f"{SVG}text")]


@pytest.fixture
def offline(browser, tmp_path):
    """Opens what `write` saves. The page may not throw, complain, or ask for anything but itself."""
    context, trouble = browser.new_context(viewport={"width": 1100, "height": 1300}, offline=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("console", lambda message: trouble.append(message.text))
    page.on(
        "request", lambda sent: sent.url.startswith(("file:", "blob:", "data:")) or trouble.append(sent.url)
    )

    def show(write):
        page.goto(write(tmp_path / "page.html").as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        screen = Screen(SimpleNamespace(page=page, run=None, value=None))
        screen.settle()
        return screen

    yield show
    context.close()
    assert trouble == []


def test_tables_and_code_follow_the_cut_on_screen(arrests):
    page = arrests.page
    arrests.run("ex.names = {4: 'South'}")
    arrests.handle.press("ArrowDown")
    for what in ("CSV", "Excel", "SPSS"):
        table = cw.read_table(download(page, what), value_labels=False)
        assert table["cluster"].tolist() == arrests.value("ex.labels.tolist()")
        assert table["cluster_name"]["Alabama"] == "South"
    assert download(page, "Newick tree").count(b",") == 49
    open_menu(page)
    page.get_by_role("button", name="Copy as code").click()
    expect(page.get_by_role("region", name="Code")).to_contain_text("tree.cut(k=5)")
    assert violations(page, ".cw-export") == []
    arrests.run("ex.k = 2")
    expect(page.get_by_role("region", name="Code")).to_be_hidden()


def test_the_menu_saves_the_analysis_a_report_and_a_page_of_what_is_shown(screen, tmp_path):
    page = screen.page
    screen.show("ex = cw.explore(cw.datasets.usarrests().assign(party=['a', 'b'] * 25), k=3)")
    assert b'"party"' in download(page, "Interactive page")
    screen.view("dendrogram").get_by_role("button", name="Style").click()
    page.get_by_role("checkbox", name="party").uncheck()
    assert b"party" not in download(page, "Interactive page")
    assert b"We clustered 50 cases" in download(page, "Report")
    with zipfile.ZipFile(io.BytesIO(download(page, "Word report"))) as word:
        assert b"We clustered 50 cases" in word.read("word/document.xml")
    (tmp_path / "a.cw").write_bytes(download(page, "Analysis"))
    assert cw.load(tmp_path / "a.cw").labels.tolist() == screen.value("ex.labels.tolist()")


def test_a_dashboards_menu_reaches_its_single_views(screen):
    screen.show("ex = cw.explore(cw.datasets.usarrests(), k=3)", "cw.Controls(ex), cw.Biplot(ex)")
    assert "PC1 (62.0%)" in texts(download(screen.page, "SVG", "Biplot"))


def test_a_figure_is_light_complete_and_free_of_hover_marks(offline):
    df = cw.datasets.usarrests().assign(coast=["east", "west"] * 25).rename(index={"Ohio": "<O\x01&>"})
    ex = cw.explore(df, k=4)
    ex.names = {4: "South"}
    screen = offline(ex.save_html)
    page = screen.page
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".cw")).to_have_css("color-scheme", "dark")
    before = screen.pixels("dendrogram")
    svg = download(page, "SVG", "Dendrogram")
    assert {"Dendrogram", "Height", "10", "k = 4", "South (n = 7)", "east", "<O &>"} <= set(texts(svg))
    assert b"stroke-dasharray" in svg
    png = Image.open(io.BytesIO(download(page, "PNG", "Whole figure")))
    assert (png.width > 4000, round(png.info["dpi"][0])) == (True, 384)
    assert png.convert("RGB").getpixel((2, 2)) == (255, 255, 255)
    counts = {color: count for count, color in png.convert("RGB").getcolors(2**24)}
    assert all(counts[ImageColor.getrgb(color)] > 10_000 for color in ex.colors.values())
    assert (abs(screen.pixels("dendrogram") - before) > 40).mean() < 0.002

    plain = download(page, "SVG", "Biplot")
    open_menu(page)
    page.locator('[data-cluster="1"]').hover()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download SVG").press("Enter")
    assert started.value.path().read_bytes().count(b"<circle") == plain.count(b"<circle") > 50


def test_a_dense_layer_is_one_finished_image(offline):
    rows = np.random.default_rng(0).normal(size=(3000, 3))
    page = offline(cw.explore(rows, k=3).save_html).page
    first, second = (ET.fromstring(download(page, "SVG", "Parallel coordinates")) for _ in range(2))
    (image,), (again,) = (list(svg.iter(f"{SVG}image")) for svg in (first, second))
    assert image.attrib == again.attrib
    assert len(list(first.iter(f"{SVG}path"))) < 50


def test_the_offline_page_drags_links_and_keeps_markup_as_text(offline):
    ex = cw.explore(cw.datasets.usarrests().rename(index={"Ohio": MARKUP}), k=4)
    ex.split(4)
    ex.names = {1: MARKUP}
    screen = offline(lambda path: ex.save_html(path, title=MARKUP))
    page = screen.page
    assert page.title() == page.locator('[data-cluster="1"] span').inner_text() == MARKUP
    assert page.locator("img, .cw-header select, .cw-needs-python:visible").count() == 0
    assert screen.stat("silhouette") == pytest.approx(ex.partition.silhouette)
    screen.drag_cut_to(3)
    assert screen.stat("wss") == pytest.approx(ex.tree.cut(3).wss)
    assert not screen.shows_color("biplot", ex.colors[4])
    page.get_by_role("button", name="Profiles").click()
    expect(screen.view("descriptions")).to_contain_text(ex.tree.cut(3).describe()[2])
    screen.handle.press("End")
    expect(screen.view("descriptions")).to_contain_text("needs Python")
    page.get_by_role("button", name="Back to the saved clusters").click()
    assert screen.stat("wss") == pytest.approx(ex.partition.wss)
    assert violations(page, "h1, h2, .cw-header, .cw-grid") == []


@pytest.mark.parametrize("method", ["ward", "kmeans", "dbscan"])
def test_every_page_that_is_offered_offline_has_its_answers(offline, method):
    page = offline(cw.explore(cw.datasets.iris(), method=method).save_html).page
    tabs = page.locator(".cw-tabs button").all()
    assert len(tabs) >= 3
    for tab in tabs:
        tab.click()
        for sibling in page.locator(".cw-pages button").all() or [None]:
            if sibling:
                sibling.click()
            expect(page.locator(".cw-notice:visible, .cw-error:visible")).to_have_count(0)
            expect(page.locator(".cw-drawer").get_by_text("…", exact=True)).to_have_count(0)


def test_offline_scores_that_were_not_saved_say_so(offline):
    ex = cw.explore(cw.datasets.usarrests(), k=4)
    ex.min_size = 3
    screen = offline(ex.save_html)
    screen.handle.press("PageDown")
    screen.handle.press("PageDown")
    expect(screen.view("controls")).to_contain_text("needs Python")
    assert screen.page.locator(".cw-stat[aria-busy=true]").count() == 0


def test_offline_twostep_reassigns_rows_as_python_does(offline):
    ex = cw.explore(pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3))), method="twostep", k=3)
    screen = offline(ex.save_html)
    screen.handle.press("ArrowDown")
    screen.settle()
    ex.k = 4
    sizes = [int(chip.get_attribute("data-size")) for chip in screen.page.locator(".cw-chip").all()]
    assert sizes == ex.partition.sizes.tolist()
    assert screen.stat("wss") == pytest.approx(ex.partition.wss)


def test_the_report_draws_its_figures(offline):
    ex = cw.explore(cw.datasets.usarrests(), k=4)
    ex.names = {1: MARKUP}
    page = offline(ex.report).page
    assert page.locator("figure svg").count() == page.locator("figure").count() == 5
    assert page.locator("figure svg text", has_text=f"{MARKUP} (n = 19)").count() == 5
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("k", [8, 15])
def test_the_reports_tables_fit_a_sheet_of_a4(offline, k):
    ex = cw.explore(cw.datasets.usarrests() * [1, 1000, 1, 1], k=k)
    ex.names = {1: "Traditionalists", 2: "Sparsely settled and quiet"}
    page = offline(ex.report).page
    page.emulate_media(media="print")
    broken = page.evaluate(
        """() => [...document.querySelectorAll("th, td")].filter((cell) => {
          cell.style.overflowWrap = "normal";
          return cell.scrollWidth > cell.clientWidth || cell.getBoundingClientRect().right > edge();
          function edge() { return document.querySelector("main").getBoundingClientRect().right + 1; }
        }).map((cell) => cell.textContent)"""
    )
    assert broken == []
    means = page.locator("table", has_text="Means by cluster")
    assert means.locator("thead th").count() - 2 * means.count() == k
