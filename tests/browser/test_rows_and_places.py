"""The rows themselves: the table, texts, the map, curves and the steps."""

import numpy as np
import pytest
from browser.axe import violations
from browser.hosts import eventually
from browser.test_export import download, offline, open_menu  # noqa: F401
from PIL import ImageColor
from playwright.sync_api import expect

import clusterwidgets as cw

MARKUP = "<img src=x onerror=alert(1)>"
ARRESTS = f"df = cw.datasets.usarrests().assign(note=[{MARKUP!r}, 'plain'] * 25); ex = cw.explore(df, k=2)"
# A row of ten squares that crosses the date line. Their values rise from west to east, in three steps.
SQUARES = """
import geopandas, shapely
west = (170 + 2 * np.arange(10) + 180) % 360 - 180
values = {"a": [0, 0.1, 0.2, 0.3, 9, 9.1, 9.2, 12, 12.1, 12.2]}
df = geopandas.GeoDataFrame(values, list("ABCDEFGHIJ"), geometry=shapely.box(west, 0, west + 2, 4), crs=4326)
ex = cw.explore(df, k=2)
"""
# Rising and falling curves at two levels.
CURVES = """
rng = np.random.default_rng(0)
slope, level = np.tile([1, -1], 20), np.repeat([0, 100], 20)
values = level[:, None] + np.outer(slope, range(8)) + rng.normal(0, 0.2, (40, 8))
df = pd.DataFrame(values, columns=range(2000, 2008))
ex = cw.explore(df, k=2)
"""


def column(view, place):
    return view.locator(f"tbody tr > :nth-child({place})")


def test_the_table_sorts_searches_filters_and_follows_the_drag(screen):
    screen.show(ARRESTS, "cw.Dendrogram(ex, layout={'height': '220px'}), cw.RowTable(ex)")
    view = screen.view("rows")
    expect(view.locator("tbody tr").first).to_contain_text(f"13.22365821.2{MARKUP}")
    assert violations(screen.page, "[data-view=rows]") == []
    screen.drag_cut_to(5, release=False)
    expect(column(view, 2).nth(3)).to_have_text(str(screen.value("int(ex.tree.cut(5).labels.iloc[3])")))
    expect(column(view, 3).first).to_have_text(f"{screen.value('ex.tree.cut(5).silhouettes.iloc[0]'):.2f}")
    screen.page.mouse.up()
    for _ in range(2):
        view.get_by_role("button", name="Sort by Murder").click()
    expect(column(view, 1).first).to_have_text("Georgia")
    view.get_by_label("Search the rows").fill("new")
    expect(column(view, 1)).to_have_text(["New Mexico", "New York", "New Jersey", "New Hampshire"])
    column(view, 1).nth(1).click()
    screen.until("df.index[ex.selection].tolist()", ["New York"])
    view.get_by_label("Search the rows").fill("")
    view.get_by_label("Rows shown").select_option(label="Selected rows")
    expect(column(view, 1)).to_have_text(["New York"])
    screen.run("ex.selection = [0, 1]")
    expect(column(view, 1)).to_have_text(["Alabama", "Alaska"])
    view.get_by_label("Rows shown").select_option(label="Cluster 1")
    screen.run("ex.k = 2")
    expect(view.locator(".cw-subtitle")).to_have_text("31 rows")


def test_the_table_reaches_the_last_of_many_rows(screen):
    made = "ex = cw.explore(np.random.default_rng(0).normal(size=(400_000, 2)), method='kmeans', k=3)"
    screen.show(made, "cw.RowTable(ex), cw.SilhouettePlot(ex)")
    view = screen.view("rows")
    expect(column(view, 1).first).to_have_text("0")
    view.get_by_role("region").evaluate("scroller => scroller.scrollTo(0, scroller.scrollHeight)")
    expect(column(view, 1).last).to_have_text("399999")
    expect(column(view, 2).last).to_have_text(str(screen.value("int(ex.labels.iloc[-1])")))
    expect(column(view, 3).last).to_contain_text("0.")
    assert view.locator("tbody tr").count() < 25


def test_the_map_recolours_hovers_selects_and_zooms(screen):
    screen.show(
        SQUARES, "cw.Dendrogram(ex, layout={'height': '200px'}), cw.GeoMap(ex, layout={'height': '260px'})"
    )
    view, green = screen.view("map"), np.add(0.85 * np.array(ImageColor.getrgb("#009e73")), 0.15 * 255)

    def greens():
        return (np.abs(screen.pixels("map") - green).max(axis=2) < 6).sum()

    expect(view.locator(".cw-notice")).to_be_hidden()
    assert greens() == 0
    screen.drag_cut_to(3, release=False)
    eventually(lambda: greens() > 20_000)
    screen.page.mouse.up()
    box = screen.plot("map").bounding_box()
    width, middle = box["width"], box["height"] / 2
    for share, name in ((0.07, "A"), (0.45, "E"), (0.55, "F"), (0.93, "J")):
        screen.page.mouse.move(*screen.at("map", int(share * width), int(middle + 30)))
        expect(view.get_by_role("tooltip").locator("strong")).to_have_text(name)
    corners = [(0.4, 20), (0.6, 20), (0.6, 2 * middle - 20), (0.4, 2 * middle - 20)]
    screen.drag(*(screen.at("map", int(share * width), int(y)) for share, y in corners))
    screen.until("ex.selection", [4, 5])
    view.get_by_role("button", name="Zoom in").click()
    screen.page.mouse.move(*screen.at("map", int(0.07 * width), int(middle)))
    expect(view.get_by_role("tooltip").locator("strong")).to_have_text("C")


def test_curves_cluster_by_shape_in_one_click_and_turn_into_axes(screen):
    screen.show(CURVES)
    view = screen.view("parallel")
    expect(view.get_by_role("heading")).to_have_text("Curves")
    assert screen.value("len(set(ex.labels[:20]))") == 1
    screen.drag(screen.at("parallel", 100, 2), screen.at("parallel", 160, 80))
    screen.until("ex.selection", [*range(20, 40)])
    by_shape = view.get_by_role("button", name="Cluster by shape")
    by_shape.click()
    expect(by_shape).to_have_attribute("aria-pressed", "true")
    screen.until("[len(set(ex.labels[start::2])) for start in (0, 1)]", [1, 1])
    by_shape.click()
    screen.until("len(set(ex.labels[:20]))", 1)
    view.get_by_role("button", name="An axis for each variable").click()
    expect(view.get_by_role("heading")).to_have_text("Parallel coordinates")
    view.get_by_role("button", name="Curves on one axis").click()
    screen.run("ex.configure(columns=[2000, 2001, 2002])")
    expect(view.get_by_role("heading")).to_have_text("Parallel coordinates")


def test_a_text_shows_under_the_pointer_and_in_the_profiles(screen):
    screen.show(f"""
side = np.arange(40) % 2
topics = ["lost parcel", "broken screen"]
texts = [f"{{topics[each]}} number {{row}} {MARKUP}" for row, each in enumerate(side)]
vectors = 5 * side[:, None] + np.random.default_rng(0).normal(size=(40, 12))
ex = cw.explore(pd.DataFrame({{"text": texts, "vector": list(vectors)}}), k=2)
""")
    screen.page.mouse.move(*screen.at("dendrogram", int(screen.leaf_x("dendrogram", 0, 40)), -6))
    first = screen.value("texts[ex.tree.leaf_order[0]]")
    expect(screen.view("dendrogram").get_by_role("tooltip")).to_contain_text(first)
    screen.page.get_by_role("button", name="Profiles").click()
    expect(screen.view("descriptions")).to_contain_text("lost, parcel")
    expect(screen.view("descriptions").locator("p")).to_have_count(6)
    assert screen.page.locator(".cw img, [data-view=differences]").count() == 0
    assert b"number 7" not in download(screen.page, "Interactive page")
    open_menu(screen.page)
    screen.page.get_by_label("With the texts").check()
    assert b"number 7" in download(screen.page, "Interactive page")


def test_stepping_through_the_merges(screen):
    made = "df = pd.DataFrame({'x': [0, 1, 4, 10]}, list('ABCD'))"
    made += "; ex = cw.explore(df, method='average', standardize='none')"
    screen.show(f"{made}; v = cw.StepByStep(ex)", "v")
    view = screen.view("steps")
    expect(view).to_contain_text("The least cell is d(A, B) = 1")
    expect(view).to_contain_text("d({A, B}, C) = (1·4 + 1·3) / (1 + 1) = 3.5")
    before = screen.picture("steps")
    view.get_by_role("button", name="Next merge").click()
    expect(view.locator("tbody th")).to_have_text(["{A, B}", "C", "D"])
    expect(view).to_contain_text("d({A, B, C}, D) = (2·9.5 + 1·6) / (2 + 1) = 8.333")
    screen.until("v.step", 2)
    assert screen.picture("steps") != before
    assert violations(screen.page, "[data-view=steps]") == []


@pytest.mark.parametrize(
    ("tab", "text"), [("Rows", "Alabama"), ("Step by step", "The least cell"), ("Map", "Map")]
)
def test_an_offline_page_has_them_too(offline, tab, text):  # noqa: F811
    table = cw.datasets.usarrests()[:20].assign(lat=np.linspace(30, 45, 20), lon=np.linspace(-120, -80, 20))
    ex = cw.explore(table, ignore=["lat", "lon"], k=3)
    screen = offline(lambda path: ex.save_html(path, annotations=["lat", "lon"]))
    screen.page.get_by_role("button", name=tab, exact=True).click()
    expect(screen.page.locator(".cw-drawer")).to_contain_text(text)
    expect(screen.page.locator(".cw-notice:visible")).to_have_count(0)
