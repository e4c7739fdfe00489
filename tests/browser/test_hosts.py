import time

import pytest
from browser.hosts import eventually
from browser.screen import Screen
from playwright.sync_api import expect
from reference import by_first_appearance, cases

EXPLORE = "import clusterwidgets as cw\ndf = cw.datasets.usarrests()\nex = cw.explore(df)\nex"
VIEWS = ["dendrogram", "heatmap", "parallel", "biplot", "silhouette"]


@pytest.mark.parametrize("host", ["lab", "voila"])
def test_dragging_the_cut_recolours_every_view_and_gives_r_s_numbers(host, browser, site, request):
    (case,) = cases("validity", lambda case: case["id"] == "usarrests/z/ward.D2")
    with request.getfixturevalue(host).open(browser, [EXPLORE]) as session:
        screen = Screen(session)
        expect(screen.handle).to_have_attribute("aria-valuenow", "2")
        assert session.value("cw.__file__").startswith(str(site))
        requested = []
        session.page.on("request", lambda request: requested.append(request.url))
        palette = session.value("cw.explore(df, k=5).colors")
        for k in (3, 4, 5):
            new_color, expected = palette[str(k)], case["k"][str(k)]
            assert not any(screen.shows_color(view, new_color) for view in VIEWS)
            screen.drag_cut_to(k, release=False)
            assert [view for view in VIEWS if screen.shows_color(view, new_color)] == VIEWS
            assert screen.stat("k") == k
            assert screen.stat("silhouette") == pytest.approx(expected["silhouette_mean"], rel=1e-10)
            assert screen.stat("wss") == pytest.approx(expected["wss"], rel=1e-10)
            session.page.mouse.up()
            screen.until("[ex.k, ex.height]", [k, screen.stat("height")])
            assert by_first_appearance(session.value("ex.labels.tolist()")) == expected["labels"]
            on_screen = screen.strip_labels(session.value("ex.colors"), 50)
            assert on_screen == session.value("ex.labels.iloc[ex.tree.leaf_order].tolist()")
        assert [url for url in requested if session.origin not in url] == []
        assert session.errors == []


def test_the_theme_of_jupyterlab_is_followed(lab, browser):
    with lab.open(browser, [EXPLORE, "pass"]) as session:
        screen = Screen(session)
        expect(screen.handle).to_be_visible()
        assert screen.pixels("heatmap")[0, 0].min() > 240
        session.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(screen.view("explorer")).to_have_css("color", "rgb(230, 232, 236)")
        eventually(lambda: screen.shows_color("heatmap", "#141826"))


def test_the_drag_does_not_wait_for_a_busy_kernel(arrests, tmp_path):
    started, release = tmp_path / "started", tmp_path / "release"
    wss = arrests.value("ex.tree.cut(6).wss")
    arrests.session.kernel.execute(
        f"import os\nopen({str(started)!r}, 'w').close()\nwhile not os.path.exists({str(release)!r}): pass"
    )
    try:
        eventually(started.exists)
        arrests.drag_cut_to(2)
        arrests.drag_cut_to(6)
        assert arrests.stat("wss") == pytest.approx(wss)
        assert arrests.shows_color("biplot", "#d55e00")
        arrests.page.evaluate(
            """() => {
              window.seen = [];
              const handle = document.querySelector("[role=slider]");
              const observer = new MutationObserver(() => seen.push(handle.ariaValueNow));
              observer.observe(handle, { attributes: true });
            }"""
        )
    finally:
        release.touch()
    arrests.until("ex.k", 6)
    time.sleep(0.3)
    assert set(arrests.page.evaluate("seen")) <= {"6"}, "a late echo moved the handle"


def test_single_views_stay_linked_without_the_explorer(screen):
    views = "cw.Dendrogram(ex), cw.DistanceHeatmap(ex), cw.ParallelCoordinates(ex), cw.SilhouettePlot(ex)"
    screen.show(
        "ex = cw.explore(cw.datasets.usarrests(), k=2)",
        f"cw.Controls(ex), ipywidgets.HBox([ipywidgets.VBox([{views}]), cw.Biplot(ex)])",
    )
    expect(screen.page.locator(".cw")).to_have_count(6)
    screen.drag_cut_to(3)
    assert all(screen.shows_color(view, "#009e73") for view in VIEWS)
    assert screen.stat("k") == 3
    screen.until("ex.k", 3)


def test_clicking_the_elbow_chart_sets_k(screen):
    screen.show("ex = cw.explore(cw.datasets.usarrests(), k=2); elbow = cw.ElbowChart(ex)", "elbow, ex")
    screen.page.locator(".bqplot .bar").nth(4).click()
    expect(screen.handle).to_have_attribute("aria-valuenow", "5")
    screen.until("elbow.columns.opacities.index(max(elbow.columns.opacities))", 4)


def test_every_view_works_as_a_widget_of_its_own(screen):
    views = screen.value("[name for name in cw.__all__ if hasattr(getattr(cw, name), 'explorer')]")
    assert len(views) > 25
    screen.run("ex = cw.explore(cw.datasets.iris(), k=3); flat = cw.explore(ex.partition.refine())")
    screen.run("few = cw.explore(pd.DataFrame({'lat': [40.5, 41, 48], 'lon': [-3.5, 2, 2.5]}))")
    screen.run("small = cw.explore(cw.datasets.usarrests()[:6])")
    for name in views:
        explorer = {"MethodOutput": "flat", "GeoMap": "few", "StepByStep": "small"}.get(name, "ex")
        screen.run(f"clear(); show(cw.{name}({explorer}))")
        shown = screen.page.locator(".cw:has([data-view]):not([data-checked])")
        expect(shown).to_have_count(1)
        expect(shown.locator(".cw-notice:visible"), name).to_have_count(0)
        screen.settle()
        assert shown.bounding_box()["height"] > 50, name
        shown.evaluate("element => element.dataset.checked = true")


def test_the_last_of_a_flood_of_changes_reaches_the_screen(arrests):
    arrests.run("for step in range(12_000): ex.hovered = step % 50\nex.k = 7")
    expect(arrests.handle).to_have_attribute("aria-valuenow", "7")
