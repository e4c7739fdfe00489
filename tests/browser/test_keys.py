"""Keys and focus in JupyterLab. The `screen` fixture fails a test that changes a cell of the notebook."""

import pytest
from browser.hosts import STAGE, among_others, eventually
from browser.screen import Screen
from playwright.sync_api import expect


def press(screen, *keys):
    for key in keys:
        screen.page.keyboard.press(key)


def button(screen, name):
    return screen.page.locator(".cw").get_by_role("button", name=name, exact=True)


def expect_k(screen, k):
    expect(screen.handle).to_have_attribute("aria-valuenow", str(k))
    screen.until("ex.k", k)


def test_no_control_passes_a_key_to_the_notebook(arrests):
    button(arrests, "Checks").click()
    controls = arrests.page.locator(".cw :is(button:enabled, [tabindex]):visible").all()
    assert len(controls) > 20
    for control in controls:
        control.focus()
        press(arrests, "m", "a", "d", "d", "1", "Shift+ArrowUp", "Control+Shift+ArrowDown")
        expect(control).to_be_focused()


def test_a_menu_answers_its_keys(arrests):
    menu = arrests.page.get_by_label("Distance", exact=True)
    menu.focus()
    press(arrests, "ArrowDown")
    arrests.until("ex.tree.options.get('metric')", menu.input_value())
    assert menu.input_value() != "euclidean"
    expect(menu).to_be_focused()


@pytest.fixture
def typed_in(lab, browser):
    """A notebook in which code has just been typed, so that there is something for a stray undo to erase."""
    with lab.open(browser, among_others(STAGE)) as session:
        screen = Screen(session)
        screen.show("ex = cw.explore(cw.datasets.usarrests(), k=2)")
        session.page.locator(".jp-Notebook .cm-content").nth(1).click()
        press(screen, "Control+End")
        session.page.keyboard.type(" # mine")
        cells = session.cells()
        yield screen
        assert session.cells() == cells


def test_undo_never_reaches_the_code(typed_in):
    screen = typed_in
    for view in ("biplot", "parallel", "silhouette", "heatmap"):
        screen.run("ex.k = 5")
        expect_k(screen, 5)
        screen.page.mouse.click(*screen.at(view, 3, 3))
        press(screen, "Control+z")
        expect_k(screen, 2)
    screen.page.mouse.click(*screen.at("rail", 0.5, 0.4))
    eventually(lambda: screen.value("ex.k") > 2)
    press(screen, "Control+z")
    expect_k(screen, 2)
    screen.page.get_by_role("heading", name="Biplot").click()
    press(screen, "Control+y")
    eventually(lambda: screen.k > 2)

    search = screen.page.get_by_placeholder("Find a row")
    search.click()
    press(screen, "x", *["Control+z"] * 6)
    expect(search).to_have_value("")


def test_undo_to_the_start_and_redo(arrests):
    arrests.run("ex.k = 5")
    button(arrests, "Undo").click()
    expect(button(arrests, "Undo")).to_be_disabled()
    press(arrests, "Control+Shift+z")
    expect_k(arrests, 5)


def test_escape_clears_a_lasso(arrests):
    arrests.drag(*(arrests.at("biplot", x, y) for x, y in [(0.2, 0.1), (0.9, 0.1), (0.9, 0.8), (0.2, 0.8)]))
    arrests.until("len(ex.selection) > 0", True)
    press(arrests, "Escape")
    arrests.until("ex.selection", [])


def test_enter_applies_a_field_and_undo_takes_that_back(arrests):
    def enter(label, text):
        arrests.page.locator(".cw").get_by_label(label, exact=True).click()
        press(arrests, "Control+a", *text, "Enter")

    enter("k", "3")
    expect_k(arrests, 3)
    press(arrests, "Control+z")
    expect_k(arrests, 4)
    button(arrests, "Edit").click()
    enter("Name of cluster 1", "North")
    arrests.until("ex.names", {"1": "North"})

    enter("Name of cluster 2", "North")
    expect(arrests.page.locator(".cw-error")).to_be_visible()
    enter("Name of cluster 2", "South")
    arrests.until("ex.names", {"1": "North", "2": "South"})
    expect(arrests.page.locator(".cw-error")).to_be_hidden()
    press(arrests, "Control+z")
    expect(arrests.page.get_by_label("Name of cluster 2")).to_have_value("")

    enter("Set aside clusters smaller than", "8")
    arrests.until("ex.partition.k", 3)
    press(arrests, "Control+z")
    expect(arrests.page.get_by_label("Set aside clusters smaller than")).to_have_value("1")


def test_arrows_move_the_slider_of_k_means(screen):
    screen.show("ex = cw.explore(cw.datasets.usarrests(), method='kmeans', k=3)")
    screen.page.locator(".cw input[type=range]").focus()
    for key, k in [("ArrowRight", 4), ("ArrowUp", 5), ("ArrowDown", 4)]:
        press(screen, key)
        screen.until("ex.k", k)
        expect(screen.page.locator("[data-stat=k]")).to_have_attribute("data-value", str(k))


def test_saving_and_running_reach_the_host(lab, browser):
    cell = "import clusterwidgets as cw\nruns = globals().get('runs', 0) + 1\ncw.explore(cw.datasets.iris())"
    with lab.open(browser, among_others(cell)) as session:
        screen = Screen(session)
        file = lab.folder / session.page.evaluate("jupyterapp.shell.currentWidget.context.path")
        screen.handle.click()
        press(screen, "ArrowDown", "Control+s")
        eventually(lambda: "widget-view" in file.read_text())
        press(screen, "Shift+Enter")
        screen.until("runs", 2)
        expect(screen.handle).to_have_attribute("aria-valuenow", "2")
        session.page.get_by_placeholder("Find a row").click()
        press(screen, "Shift+Enter")
        screen.until("runs", 3)


def test_the_keyboard_splits_and_merges_any_branch(arrests):
    arrests.run("twin = cw.explore(df, k=4); twin.merge(1, 3); twin.split(2)")
    button(arrests, "Edit").focus()
    press(arrests, "Enter", *["Tab"] * 4)
    merge = button(arrests, "Merge cluster 1")
    expect(merge).to_be_focused()
    expect(merge).to_have_attribute("title", "Merge with 3")
    press(arrests, "Enter")
    expect_k(arrests, 3)
    press(arrests, *["Tab"] * 4, "Enter")
    expect_k(arrests, 4)
    assert arrests.value("bool(ex.labels.equals(twin.labels))")

    arrests.run("ex.k = 1")
    expect(merge).to_be_disabled()
    arrests.show("ex = cw.explore(cw.datasets.iris(), k=70)")
    button(arrests, "Edit").press("Enter")
    button(arrests, "Show more clusters").press("Enter")
    button(arrests, "Merge cluster 70").press("Enter")
    expect_k(arrests, 69)


def test_a_panel_closes_when_the_focus_leaves_it(arrests):
    panels = arrests.page.locator(".cw-panel:visible")
    button(arrests, "More").press("Enter")
    press(arrests, "Tab")
    expect(panels).to_have_count(1)
    press(arrests, "Shift+Tab", "Shift+Tab")
    expect(panels).to_have_count(0)
    button(arrests, "Style").click()
    panels.click(position={"x": 5, "y": 5})
    expect(panels).to_have_count(1)
    press(arrests, "Escape")
    expect(button(arrests, "Style")).to_be_focused()


def test_a_touch_of_the_handle_keeps_a_cut_that_lies_above_the_view(screen):
    screen.show("ex = cw.explore(np.random.default_rng(0).normal(size=(3000, 3)), k=6)")
    for _ in range(6):
        button(screen, "Zoom in").click()
    screen.settle()
    x, y = screen.handle_centre()
    screen.drag((x, y), (x, y + 3))
    assert screen.k == 6
    screen.drag((x, y), (x, y + 60), release=False)
    assert screen.k > 6
    screen.page.mouse.move(x, y)
    screen.page.mouse.up()
    expect_k(screen, 6)
