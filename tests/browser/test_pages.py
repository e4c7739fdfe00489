"""What notebook pages do to an explorer: reloads, restarts, re-runs and copies."""

import time

import pytest
from browser.hosts import STAGE, among_others, eventually
from browser.screen import Screen
from playwright.sync_api import expect

EXPLORE = "import clusterwidgets as cw\ndf = cw.datasets.usarrests()\nex = cw.explore(df, k=2)\nex"
HANDLE = "[data-view=dendrogram] [role=slider]"
HAS_PICTURE = """(cell) => jupyterapp.shell.currentWidget.model.cells.get(cell).outputs.toJSON()
  .some((output) => output.data?.["image/png"])"""
TALL = {"width": 1100, "height": 2800}


def expect_ks(page, *ks):
    expect(page.locator(HANDLE)).to_have_count(len(ks))
    for position, k in enumerate(ks):
        expect(page.locator(HANDLE).nth(position)).to_have_attribute("aria-valuenow", str(k))


def run_cell(session, position):
    session.page.evaluate(
        "(index) => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", position
    )
    session.command("notebook:run-cell")


def test_notebook_7_with_a_view_in_an_output_widget(lab, browser):
    nested = (
        "import ipywidgets\nout = ipywidgets.Output()\ndisplay(out)\nwith out: display(cw.Dendrogram(ex))"
    )
    with lab.open(browser, [EXPLORE, nested], interface="notebooks", viewport=TALL) as session:
        screen = Screen(session)
        expect(session.page.locator(f"{HANDLE}:visible")).to_have_count(2)
        expect(session.page.locator(".cw-summary:visible")).to_have_count(0)
        expect(session.page.locator("body")).to_have_attribute("data-notebook", "notebooks")
        screen.drag_cut_to(3)
        assert screen.shows_color("biplot", "#009e73")
        screen.until("ex.k", 3)


def test_copies_reloads_and_a_restart(lab, browser):
    with lab.open(browser, [EXPLORE, "ex", "cw.explore(df, k=5)"], viewport=TALL) as session:
        page, screen = session.page, Screen(session)
        expect_ks(page, 2, 2, 5)
        expect(page.locator(".cw-summary:visible")).to_have_count(0)
        screen.drag_cut_to(4)
        expect_ks(page, 4, 4, 5)
        screen.until("ex.k", 4)

        session.command("docmanager:save")
        page.reload()
        expect_ks(page, 4, 4, 5)
        session.run("ex.k = 3")
        expect_ks(page, 3, 3, 5)
        page.locator(HANDLE).nth(1).press("ArrowUp")
        screen.until("ex.k", 2)

        wss = session.value("ex.tree.cut(6).wss")
        expect(page.get_by_text("Python is gone")).to_have_count(0)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        explorer = screen.view("explorer")
        expect(explorer.locator(".cw-lost")).to_contain_text("Python is gone")
        screen.drag_cut_to(6)
        assert screen.stat("wss") == pytest.approx(wss)
        assert screen.shows_color("biplot", "#d55e00")
        expect(explorer.get_by_label("Distance", exact=True)).to_be_disabled()
        assert set(explorer.locator(".cw-needs-python").evaluate_all("all => all.map(one => one.inert)")) == {
            True
        }
        explorer.get_by_role("button", name="Checks").click()
        expect(explorer.locator(".cw-drawer")).to_contain_text("needs Python")
        expect(explorer.locator("[aria-busy=true], .cw-progress:visible, .cw-error:visible")).to_have_count(0)
        assert session.errors == []

        # The saved outputs now belong to no kernel.
        page.reload()
        expect(page.locator(".cw-summary").first).to_contain_text("2 clusters of 50 rows")
        expect(page.get_by_text("model not found").first).to_be_hidden()
        expect(page.locator(".cw-summary:visible")).to_have_count(3)


def picture(screen):
    page = screen.page
    expect(page.locator("[data-view=icicle] canvas").first).to_be_attached()
    controls = page.locator(".cw :is(select, input)").evaluate_all(
        "all => all.map(each => each.type === 'checkbox' ? each.checked : each.value)"
    )
    page.mouse.move(0, 0)
    screen.settle()
    canvases = page.locator(".cw canvas[role=img]").evaluate_all("all => all.map(each => each.toDataURL())")
    return controls, [hash(each) for each in canvases]


def test_a_reload_and_a_saved_analysis_keep_the_picture(lab, browser):
    with lab.open(browser, among_others(STAGE), viewport={"width": 1366, "height": 1500}) as session:
        screen, page = Screen(session), session.page
        screen.show("ex = cw.explore(cw.datasets.iris(), k=3)")
        explorer = screen.view("explorer")
        for name in ("Zoom in", "Style"):
            explorer.get_by_role("button", name=name).click()
        explorer.get_by_label("Height scale").select_option("log")
        explorer.get_by_label("Boxes around clusters").check()
        explorer.get_by_role("button", name="Icicle").click()
        screen.view("icicle").get_by_role("checkbox").check()
        for view in ("parallel", "biplot"):
            for menu in screen.view(view).locator("select").all():
                menu.select_option(index=min(menu.locator("option").count() - 1, 3))
        time.sleep(0.5)
        before = picture(screen)

        session.command("docmanager:save")
        page.reload()
        eventually(lambda: picture(screen) == before)
        screen.show("ex = cw.load(ex.save('picture.cw'))")
        eventually(lambda: picture(screen) == before)


def test_a_large_explorer_is_restored_in_a_small_message_and_then_asks_for_its_scene(lab, browser):
    cell = "import clusterwidgets as cw, numpy as np\nex = cw.explore(np.random.rand(100_000, 2), k=6)\nex"
    with lab.open(browser, among_others(cell)) as session:
        page, sizes = session.page, []
        expect_ks(page, 6)
        # JupyterLab gives a kernel only seconds to restore its widgets, so let it finish its work first.
        page.wait_for_function(HAS_PICTURE, arg=1, timeout=180_000)
        session.run("ex.wait()")
        session.command("docmanager:save")

        def note(frame):
            if b"update_states" in frame:
                sizes.append(len(frame))

        page.on("websocket", lambda socket: "channels" in socket.url and socket.on("framereceived", note))
        page.reload()
        expect_ks(page, 6)
        assert 0 < max(sizes) < 1_000_000

        # The scene changes while the connection is down.
        kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        page.evaluate(f"{kernel}._ws.onmessage = () => {{}}; null")
        session.run("ex.configure(method='single', k=4); ex.wait()")
        page.evaluate(f"{kernel}.reconnect()")
        expect(page.get_by_label("Linkage")).to_have_value("single")
        expect_ks(page, 4)


def test_fifty_runs_of_a_cell_free_their_explorers_and_no_other(lab, browser):
    setup = """
import gc, ipywidgets, numpy as np, clusterwidgets as cw
df = cw.datasets.usarrests()
kept = [cw.explore(df, k=3)]
count = lambda kind: sum(type(each).__name__ == kind for each in gc.get_objects())
cw.explore(df, k=5)
"""
    with lab.open(browser, [setup, "ex = cw.explore(df, k=2)\nex", "None"], viewport=TALL) as session:
        page = session.page
        tools = page.context.new_cdp_session(page)
        expect_ks(page, 5, 2)

        def sizes_after(runs):
            for _ in range(runs):
                run_cell(session, 1)
                page.wait_for_function(f"document.querySelectorAll('{HANDLE}').length === 2")
            # A picture that waits its turn holds its tree, and they are drawn in order.
            page.wait_for_function(HAS_PICTURE, arg=1, timeout=180_000)
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")
            return {
                "bytes": heap["usedSize"] + heap["backingStorageSize"],
                "nodes": tools.send("Memory.getDOMCounters")["nodes"],
                **session.value("{kind: count(kind) for kind in ('ClusterExplorer', 'Tree', 'Layout')}"),
            }

        early, late = sizes_after(8), sizes_after(42)
        assert all(late[kind] <= early[kind] + 1 < 12 for kind in ("ClusterExplorer", "Tree", "Layout"))
        # JupyterLab's own bookkeeping grows a little with any cell.
        assert late["bytes"] - early["bytes"] < 42 * 50_000
        assert late["nodes"] - early["nodes"] < 1000

        # One is only on screen, and one only in a list.
        page.locator("[data-view=explorer]").first.get_by_label("Distance", exact=True).select_option(
            "manhattan"
        )
        eventually(lambda: session.value("'Manhattan' in repr(Out[1])"))
        page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(2).sharedModel.setSource('kept[0]')")
        run_cell(session, 2)
        expect_ks(page, 5, 2, 3)
        page.locator(HANDLE).last.press("ArrowDown")
        Screen(session).until("kept[0].k", 4)
