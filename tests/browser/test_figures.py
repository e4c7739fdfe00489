"""Views that Python steers, and their pictures: from the menu, from a script and in a saved notebook."""

import io
import re

import nbformat
import pytest
from browser.hosts import eventually
from browser.test_export import download, open_menu, texts
from PIL import Image
from playwright.sync_api import expect

CARS = "ex = cw.explore(cw.datasets.mtcars().assign(origin=['US', 'EU', 'JP', 'EU'] * 8), k=4)"


def shown(view, label):
    return view.get_by_label(label).locator("option:checked")


def test_keywords_reach_the_screen_and_menus_reach_python(screen):
    made = "v = cw.Biplot(ex, x='wt', color_by='hp', title='<b>Cars</b>'); w = cw.ParallelCoordinates(ex)"
    screen.show(f"{CARS}\n{made}", "v, w")
    biplot, lines = screen.view("biplot"), screen.view("parallel")
    expect(shown(biplot, "Horizontal axis")).to_have_text("wt")
    expect(biplot.locator(".cw-legend b")).to_have_text("hp")
    expect(screen.page.locator(".cw-title")).to_have_text("<b>Cars</b>")
    expect(shown(lines, "Colour")).to_have_text("By cluster")
    screen.run("ipywidgets.link((v, 'color_by'), (w, 'color_by')); v.y = 'PC3'")
    expect(shown(biplot, "Vertical axis")).to_have_text("PC3")
    biplot.get_by_label("Colour").select_option(label="By origin")
    biplot.get_by_label("Outlines").select_option(label="Stars")
    screen.until("[v.x, v.y, v.outlines, w.color_by]", ["wt", "PC3", "stars", "origin"])
    expect(lines.locator(".cw-legend b")).to_have_text("origin")


def test_the_explorers_traits_and_menus_follow_each_other(screen):
    screen.show(CARS)
    screen.view("biplot").get_by_label("Vertical axis").select_option(label="mpg")
    screen.until("ex.y", "mpg")
    screen.run("ex.x = 'wt'; ex.strips = ['cyl']")
    expect(shown(screen.view("biplot"), "Horizontal axis")).to_have_text("wt")
    expect(shown(screen.view("biplot"), "Vertical axis")).to_have_text("mpg")
    expect(screen.view("dendrogram").locator(".cw-legend b")).to_have_text("cyl")
    screen.run("ex.configure(method='average')")
    expect(screen.page.get_by_label("Linkage").locator("option:checked")).to_have_text("Average")
    expect(screen.view("dendrogram").locator(".cw-legend b")).to_have_text("cyl")


def test_the_clustermaps_menu_hover_and_cut(screen):
    screen.show(f"{CARS}\nv = cw.DataHeatmap(ex, variable_strips={{'unit': {{'wt': 'lb'}}}})", "v")
    view = screen.view("matrix")
    expect(view.locator(".cw-legend b")).to_have_text(["unit", "origin"])
    view.get_by_role("button", name="Style").click()
    view.get_by_label("Colours show").select_option(label="The values themselves")
    view.get_by_label("Rows run down").check()
    screen.page.keyboard.press("Escape")
    screen.until("[v.z_scores, v.horizontal]", ["none", True])
    expect(view.locator(".cw-notice")).to_be_hidden()
    screen.page.mouse.move(*screen.at("matrix", 400, 200))
    tip = view.get_by_role("tooltip")
    row, variable, value = (tip.locator(part).first.inner_text() for part in ("strong", "span", "b"))
    assert float(value) == pytest.approx(
        screen.value(f"float(cw.datasets.mtcars().loc[{row!r}, {variable!r}])")
    )
    view.get_by_role("slider").press("ArrowRight")
    screen.until("ex.k", 5)


@pytest.mark.parametrize(
    ("tab", "label", "view"),
    [
        (None, "Whole figure", "explorer"),
        ("Checks", "Findings", "findings"),
        ("Schedule", "Agglomeration schedule", "schedule"),
    ],
)
def test_the_menu_and_a_script_give_the_same_figure(screen, tmp_path, tab, label, view):
    screen.show(f"{CARS}; ex.color_by = 'origin'")
    if tab:
        screen.page.get_by_role("button", name=tab).click()
    screen.run(f"ex.save_figure({str(tmp_path / 'a.svg')!r}, {view!r})")
    files = [download(screen.page, "SVG", label).decode(), (tmp_path / "a.svg").read_text()]
    from_menu, from_script = (re.sub(r"clip\d+", "clip", text) for text in files)
    assert from_menu == from_script
    assert len(texts(from_menu.encode())) > 20


def test_the_menu_lists_each_figure_once_and_keeps_a_png_within_a_phones_canvas(arrests):
    arrests.page.get_by_role("button", name="How many").click()
    open_menu(arrests.page)
    listed = arrests.page.get_by_label("Figure to download").locator("option").all_inner_texts()
    assert (listed[0], listed.count("Vote"), len(listed)) == ("Whole figure", 1, len(set(listed)))
    arrests.run("ex.horizontal = True")
    png = Image.open(io.BytesIO(download(arrests.page, "PNG", "Whole figure")))
    assert 16e6 < png.width * png.height <= 4096**2


def test_a_saved_notebook_holds_a_picture_that_the_live_widget_hides(lab, browser):
    cell = "import clusterwidgets as cw\ndisplay(cw.explore(cw.datasets.usarrests(), k=4))\nprint('after')"
    with lab.open(browser, [cell]) as session:
        picture = session.page.locator(".jp-OutputArea img")
        picture.wait_for(state="attached", timeout=60_000)
        expect(session.page.locator(".cw-grid")).to_be_visible()
        expect(picture).to_be_hidden()
        expect(session.page.locator(".jp-OutputArea").get_by_text("after")).to_be_visible()
        session.command("docmanager:save")
        path = lab.folder / session.page.evaluate("jupyterapp.shell.currentWidget.context.path")

        def kinds():
            return [sorted(each.get("data", ())) for each in nbformat.read(path, 4).cells[0].outputs]

        eventually(lambda: ["image/png", "text/plain"] in kinds())
