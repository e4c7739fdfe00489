"""Untidy tables stay legible, in JupyterLab: long names, many columns, outliers, months and years."""

import calendar
import itertools
from pathlib import Path

import nbformat
import numpy as np
import pytest
from browser.axe import violations
from browser.hosts import eventually
from browser.test_dashboard import started, upload
from browser.test_export import download, texts
from playwright.sync_api import expect

YEARS = [str(year) for year in range(2017, 2025)]
SALES = """
import calendar
random = np.random.default_rng(0)
df = pd.DataFrame(
    random.normal(50, 9, (36, 8)),
    [f"Northern Regional Distribution Centre {n} (wholesale)" for n in range(100, 136)],
    [f"net_sales_in_{year}_total_before_tax" for year in range(2017, 2025)],
)
df["month"], df["day"] = calendar.month_name[1:] * 3, (calendar.day_abbr[:] * 6)[:36]
df["year"] = [2007, 2008, 2009] * 12
ex = cw.explore(df, k=3)
"""
WIDE = """
df = pd.DataFrame(np.random.default_rng(0).normal(size=(30, {}))).add_prefix("v")
ex = cw.explore(df, k=3)
"""
# Each canvas remembers the texts on it, with their places on the plot.
WATCH_TEXT = """() => {
  const canvas = CanvasRenderingContext2D.prototype;
  if (canvas.isWatched) return;
  const { fillText, clearRect } = canvas;
  canvas.isWatched = true;
  canvas.clearRect = function (...given) {
    this.canvas.written = [];
    clearRect.apply(this, given);
  };
  canvas.fillText = function (text, ...place) {
    const { e, f } = this.getTransform();
    this.canvas.written?.push({ text, x: e, y: f, width: this.measureText(text).width });
    fillText.call(this, text, ...place);
  };
}"""


@pytest.fixture
def screen(screen):
    screen.page.evaluate(WATCH_TEXT)
    return screen


def labels(screen, view):
    screen.settle()
    return screen.view(view).locator("canvas").evaluate_all("all => all.flatMap(each => each.written ?? [])")


def written(screen, view):
    return [label["text"] for label in labels(screen, view)]


def press(screen, *names):
    for name in names:
        screen.page.locator(".cw").get_by_role("button", name=name, exact=True).first.click()


def set_axis(screen, axis, name):
    screen.page.get_by_label(f"{axis} axis").select_option(label=name)
    eventually(lambda: name in written(screen, "biplot"))


def assert_each_once(shown, parts):
    assert [sum(part in text for text in shown) for part in parts] == [1] * len(parts), shown


def test_names_keep_what_tells_them_apart_in_every_view(screen):
    screen.show(SALES)
    rows = [str(n) for n in range(100, 136)]
    assert_each_once(written(screen, "dendrogram"), rows)
    assert_each_once(written(screen, "parallel"), YEARS)
    assert_each_once(written(screen, "biplot"), YEARS)
    pages = {
        "matrix": ["Data heatmap"],
        "boxes": ["Checks", "Distributions"],
        "differences": ["Profiles"],
        "cluster-stars": ["Stars"],
        "importance": ["Importance"],
    }
    for view, buttons in pages.items():
        press(screen, *buttons)
        eventually(lambda view=view: assert_each_once(written(screen, view), YEARS), 10)
    assert_each_once(screen.view("anova").locator("tbody th").all_inner_texts(), YEARS)
    screen.page.get_by_label("Find a row").fill("wholesale 11")
    assert_each_once(screen.page.locator(".cw-results > button").all_inner_texts()[:1], ["11"])
    assert len(set(screen.page.locator(".cw-results .cw-name").all_inner_texts())) == 8


def test_a_shortened_name_is_whole_under_the_pointer(screen):
    screen.show(SALES)
    press(screen, "Data heatmap")
    (label,) = eventually(lambda: [each for each in labels(screen, "matrix") if "2019" in each["text"]])
    assert "…" in label["text"]
    screen.page.mouse.move(*screen.at("matrix", int(label["x"] + 8), int(label["y"])))
    expect(screen.view("matrix").get_by_role("tooltip")).to_have_text("net_sales_in_2019_total_before_tax")


def test_figures_have_whole_names(screen):
    screen.show(SALES)
    rows, columns = screen.value("[list(df.index), list(df.columns[:8])]")
    screen.view("parallel").get_by_text("Axes").click()
    screen.settle()
    before = written(screen, "parallel")
    wanted = {"Dendrogram": rows, "Parallel coordinates": columns, "Whole figure": rows + columns}
    wanted |= {"Data heatmap": rows + columns}
    press(screen, "Data heatmap")
    eventually(lambda: "z-score" in written(screen, "matrix"))
    for figure, names in wanted.items():
        found = texts(download(screen.page, "SVG", figure))
        assert set(names) <= set(found), figure
        assert [text for text in found if "…" in text] == []
    screen.run("ex.k = 3")
    assert written(screen, "parallel") == before


def test_months_and_weekdays_follow_the_calendar_and_years_have_no_comma(screen):
    screen.show(SALES)
    legends = screen.view("dendrogram").locator(".cw-legend")
    expect(legends.filter(has_text="month").locator(".cw-name")).to_have_text(calendar.month_name[1:])
    expect(legends.filter(has_text="Tue").locator(".cw-name")).to_have_text(calendar.day_abbr[:])
    assert legends.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")
    set_axis(screen, "Horizontal", "month")
    set_axis(screen, "Vertical", "year")
    assert written(screen, "biplot")[:15] == [*calendar.month_name[1:], "2007", "2008", "2009"]
    press(screen, "Profiles", "Cross-table")
    screen.page.get_by_label("Against").select_option("month")
    expect(screen.view("crosstab").locator("tbody th")).to_have_text(calendar.month_name[1:])
    screen.run("ex.configure(include=['year'])")
    press(screen, "Checks", "Distributions")
    eventually(lambda: {"2007", "2009"} <= set(written(screen, "boxes")))


def test_one_outlier_leaves_an_axis_usable(screen):
    screen.show(
        "df = cw.datasets.usarrests(); df.insert(0, 'Income', np.linspace(20_000, 80_000, 50))\n"
        "df.iloc[7, 0] = 6_666_666; ex = cw.explore(df, k=3)"
    )
    set_axis(screen, "Vertical", "Income")
    heights = {label["text"]: label["y"] for label in labels(screen, "biplot")}
    assert heights["6.7M"] < heights["80k"] < heights["20k"] - 150
    screen.drag(screen.at("parallel", 40, 0.5), screen.at("parallel", 40, 0.9))
    screen.settle()
    count = int(screen.page.locator(".cw-selected").inner_text().split()[0])
    assert 15 < count < 35
    screen.until("list(ex.selection)", [row for row in range(count + 1) if row != 7])


@pytest.mark.parametrize("rows", ["df.head(8)", "df.iloc[[0, 0, 0, 0, 1, 1, 2, 3]].set_axis(df.index[:8])"])
def test_eight_points_get_eight_labels(screen, rows):
    screen.show(f"df = cw.datasets.usarrests(); ex = cw.explore({rows}, k=3)")
    names = screen.value("list(df.index[:8])")
    found = [label for label in labels(screen, "biplot") if label["text"] in names]
    assert len(found) == 8
    for a, b in itertools.combinations(found, 2):
        assert abs(a["y"] - b["y"]) >= 10 or abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2


def test_any_of_300_columns_is_an_axis(screen):
    screen.show(WIDE.format(300))
    expect(screen.page.get_by_label("Vertical axis").locator("[label=Variables] option")).to_have_count(300)
    absent = screen.value("min(set(df) - {each['name'] for each in ex._scene['json']['variables']})")
    set_axis(screen, "Vertical", absent)
    screen.drag(*(screen.at("biplot", x, y) for x, y in ((0.1, 0.01), (0.99, 0.01), (0.99, 0.4), (0.1, 0.4))))
    screen.settle()
    count = int(screen.page.locator(".cw-selected").inner_text().split()[0])
    assert 0 < count < 30
    screen.until("list(ex.selection)", sorted(np.argsort(screen.value(f"df[{absent!r}].tolist()"))[-count:]))


def test_any_of_20_000_columns_is_found_by_name(screen):
    page = screen.page
    screen.show(WIDE.format(20_000))
    page.get_by_label("Horizontal axis").select_option(label="Find a column…")
    assert violations(page, ".cw-finder") == []
    page.keyboard.type("v19999\n")
    eventually(lambda: "v19999" in written(screen, "biplot"))
    expect(page.get_by_label("Horizontal axis")).to_be_focused()
    page.get_by_role("button", name="find a variable").click()
    page.keyboard.type("v12345\n")
    eventually(lambda: "v12345" in written(screen, "parallel"))


def choose_from_300(scope):
    scope.get_by_role("button", name="None", exact=True).click()
    expect(scope.get_by_role("checkbox", checked=True)).to_have_count(0)
    scope.get_by_label("Find a column").fill("V29")
    scope.get_by_role("button", name="All", exact=True).click()
    expect(scope.get_by_role("checkbox", checked=True)).to_have_count(11)


def test_variables_are_chosen_by_search_all_and_none(screen):
    screen.show(WIDE.format(300))
    screen.page.get_by_role("button", name="30 rows").click()
    choose_from_300(screen.page.locator(".cw-variables"))
    press(screen, "Apply")
    screen.until("list(ex.partition.variables)", ["v29", *(f"v{n}" for n in range(290, 300))])


def test_the_dashboard_chooses_columns_the_same_way(site, browser, tmp_path):
    lines = [[f"v{n}" for n in range(300)], *np.random.default_rng(0).normal(size=(20, 300)).round(3)]
    with started(site, browser, tmp_path) as app, app.visit() as page:
        upload(page, "wide.csv", "\n".join(",".join(map(str, line)) for line in lines).encode())
        choose_from_300(page.locator(".cw-card:has(.cw-roles)"))
        expect(page.locator(".cw-plan")).to_contain_text("20 rows × 11 variables")


def test_setting_an_order_keeps_the_ticks(screen):
    screen.show("ex = cw.explore(cw.datasets.iris(), k=3)")
    screen.page.get_by_role("button", name="150 rows").click()
    names = screen.value("list(ex.partition.variables)")
    screen.page.get_by_role("checkbox", name=names[0]).uncheck()
    press(screen, "Order of Species", "Use this order")
    screen.until("list(ex.partition.variables)", [*names[1:], "Species"])


def test_a_row_found_among_100_000_is_plain_to_see(screen):
    screen.show(
        "df = pd.DataFrame(np.random.default_rng(0).normal(size=(100_000, 3))).rename(index='c{}'.format)\n"
        "ex = cw.explore(cw.kmeans(df, k=2, restarts=1)); ex.wait()"
    )
    screen.page.get_by_label("Find a row").fill("c77777")
    screen.page.keyboard.press("Enter")
    screen.until("list(ex.selection)", [77_777])
    eventually(lambda: "c77777" in written(screen, "biplot"))
    is_dark = screen.pixels("biplot")[10:-40, 50:-10].max(axis=2) < 130
    assert min(is_dark.mean(axis=0).max(), is_dark.mean(axis=1).max()) > 0.6, "two lines cross at the row"
    assert (screen.pixels("parallel")[20:-50, 60:-60].max(axis=2) < 90).sum() > 150


def test_search_says_why_a_row_is_left_out_and_escape_only_closes_it(screen):
    page = screen.page
    screen.show(
        "df = cw.datasets.usarrests(); df.loc['Ohio', 'Rape'] = None\n"
        "ex = cw.explore(df, missing='drop', exclude=['Texas']); ex.selection = [0, 1]"
    )
    field, results = page.get_by_label("Find a row"), page.locator(".cw-results")
    for name, reason in {"ohio": "empty cells: Rape", "tex": "on request", "zz": "No such name"}.items():
        field.fill(name)
        expect(results).to_contain_text(reason)
    field.fill("new")
    for key in ("ArrowDown", "Escape"):
        page.keyboard.press(key)
    expect(results).to_be_hidden()
    expect(field).to_be_focused()
    expect(field).to_have_value("new")
    expect(page.locator(".cw-selected")).to_contain_text("2 selected")


def test_a_brush_that_matches_nothing_stays(screen):
    screen.show("x = np.arange(20.0); ex = cw.explore(pd.DataFrame({'a': x**1.1, 'b': x**1.2}), k=2)")
    selected = screen.page.locator(".cw-selected")
    screen.drag(screen.at("parallel", 40, 0.02), screen.at("parallel", 40, 0.3))
    screen.settle()
    first = list(range(20 - int(selected.inner_text().split()[0]), 20))
    screen.until("list(ex.selection)", first)
    screen.drag(screen.at("parallel", -34, 0.6), screen.at("parallel", -34, 0.8))
    screen.until("list(ex.selection)", [])
    expect(selected).to_have_text("0 selected ×")
    screen.page.mouse.click(*screen.at("parallel", -34, 0.7))
    screen.until("list(ex.selection)", first)


def test_umap_shows_that_it_is_at_work(screen):
    folder = str(Path(__file__).parents[1] / "stand_ins")
    try:
        screen.show(
            f"import sys, threading; sys.path.insert(0, {folder!r}); import umap\n"
            "go, fit = threading.Event(), umap.UMAP.fit_transform\n"
            "umap.UMAP.fit_transform = lambda *given: go.wait(30) and fit(*given)\n"
            "ex = cw.explore(cw.datasets.usarrests())"
        )
        screen.page.get_by_label("Horizontal axis").select_option(label="UMAP1")
        sign = screen.view("biplot").get_by_text("Working out UMAP")
        expect(sign).to_be_visible()
        assert written(screen, "biplot") == []
        screen.run("go.set()")
        expect(sign).to_be_hidden()
        assert {"UMAP1", "UMAP2"} <= set(written(screen, "biplot"))
    finally:
        screen.run(f"sys.modules.pop('umap', None); sys.path.remove({folder!r})")


LONG_JOB = """
import pathlib, time
from clusterwidgets.engine.runtime.progress import task
with task("Waiting", 1000) as advance:
    for _ in range(1000):
        if not pathlib.Path("seen").exists():
            time.sleep(0.05)
            advance(1)
"""
RUN_LAST_CELL = """(source) => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = notebook.widgets.length - 1;
  notebook.activeCell.model.sharedModel.setSource(source);
  jupyterapp.commands.execute("notebook:run-cell");
}"""


def test_the_quick_start_and_a_long_job_leave_a_clean_page(lab, browser):
    notebook = nbformat.read(Path(__file__).parents[2] / "notebooks" / "quick-start.ipynb", as_version=4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    with lab.open(browser, [*cells, "pass"]) as session:
        page = session.page
        assert session.value("list(ex.selection)") == []
        page.evaluate(RUN_LAST_CELL, LONG_JOB)
        output = page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")
        expect(output).to_contain_text("Waiting")
        (lab.folder / "seen").touch()
        expect(output).to_have_text("")
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_the_choices_of_the_views_outlive_the_view(screen):
    screen.show(WIDE.format(300))
    set_axis(screen, "Horizontal", "v299")
    press(screen, "Later variables", "Checks", "Components")
    screen.page.get_by_label("Components kept").select_option(label="Keep 2")
    before = written(screen, "parallel")
    screen.run("show()")
    screen.page.wait_for_selector(".cw", state="detached")
    screen.run("show(ex)")
    expect(screen.page.get_by_label("Components kept").locator(":checked")).to_have_text("Keep 2")
    eventually(lambda: "v299" in written(screen, "biplot"))
    assert written(screen, "parallel") == before
