"""What must work in every host and browser. `firefox.py` limits what these tests can use."""

from contextlib import contextmanager

import pytest
from browser import firefox
from browser.hosts import among_others, eventually, marimo_page
from reference import cases

EXPLORE = "import clusterwidgets as cw\nex = cw.explore(cw.datasets.usarrests(), k=2)\nex"
MARIMO = """
import marimo
app = marimo.App(width="full")

@app.cell
def _():
    import marimo as mo
    import clusterwidgets as cw
    ex = mo.ui.anywidget(cw.explore(cw.datasets.usarrests(), k=2))
    ex
    return ex, mo

@app.cell
def _(ex, mo):
    mo.Html(f"<p id='read'>{ex.k} {ex.labels.value_counts().tolist()}</p>")
    return
"""
HANDLE = "[data-view=dendrogram] [role=slider]"
# marimo keeps a widget in a shadow root.
FIND = """function find(selector, root = document) {
  const hosts = [...root.querySelectorAll("*")].filter((each) => each.shadowRoot);
  return root.querySelector(selector) ?? hosts.map((each) => find(selector, each.shadowRoot)).find(Boolean);
}"""
GREEN = """(view) => [...view.querySelectorAll("canvas")].some((canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const is = (at, value) => Math.abs(data[at] - value) < 9;
  return data.some((_, at) => at % 4 === 0 && is(at, 0) && is(at + 1, 158) && is(at + 2, 115));
})"""


class User:
    def __init__(self, page):
        self.page = page

    def read(self, selector, function):
        code = f"(selector) => {{ const found = ({FIND})(selector); return found && ({function})(found) }}"
        return self.page.evaluate(code, selector)

    def sees(self, selector, function, expected, seconds=30):
        def check():
            assert self.read(selector, function) == expected

        eventually(check, seconds)

    def sees_k(self, k, seconds=30):
        self.sees(HANDLE, "each => each.ariaValueNow", str(k), seconds)

    def press_on(self, selector):
        self.read(selector, "each => each.scrollIntoView({ block: 'center' })")
        box = self.read(selector, "each => each.getBoundingClientRect().toJSON()")
        self.page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
        self.page.mouse.down()
        return x, y

    def click(self, selector):
        self.press_on(selector)
        self.page.mouse.up()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def any_browser(request, tmp_path_factory):
    if request.param == "chromium":
        yield request.getfixturevalue("browser")
        return
    with firefox.launched(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@contextmanager
def opened(host, browser, request):
    if host == "marimo":
        with marimo_page(browser, MARIMO, *map(request.getfixturevalue, ["tmp_path", "site"])) as session:
            yield session
        return
    server = request.getfixturevalue("voila" if host == "voila" else "lab")
    with server.open(browser, among_others(EXPLORE), interface=host == "notebook" and "notebooks") as session:
        yield session


@pytest.mark.parametrize("host", ["lab", "notebook", "voila", "marimo"])
def test_a_drag_keys_and_menus(host, any_browser, request):
    (case,) = cases("validity", lambda case: case["id"] == "usarrests/z/ward.D2")
    with opened(host, any_browser, request) as session:
        user, mouse = User(session.page), session.page.mouse

        def python_has(k, sizes):
            if host == "marimo":
                user.sees("#read", "each => each.textContent", f"{k} {sizes}")
            else:
                eventually(lambda: session.value("[ex.k, ex.labels.value_counts().tolist()]") == [k, sizes])

        user.sees_k(2, 120)
        user.sees(HANDLE, "each => each.style.transform !== ''", True)
        assert not user.read("[data-view=biplot]", GREEN)
        x, y = user.press_on(HANDLE)
        for down in range(0, 200, 2):
            mouse.move(x, y + down)
            if user.read(HANDLE, "each => each.ariaValueNow") == "3":
                break
        for view in ("dendrogram", "biplot", "parallel", "silhouette"):
            user.sees(f"[data-view={view}]", GREEN, True)
        wss = user.read("[data-stat=wss]", "each => Number(each.dataset.value)")
        assert wss == pytest.approx(case["k"]["3"]["wss"])
        mouse.up()
        python_has(3, [19, 19, 12])

        user.type("b", "m", "d", "d", "ArrowDown")
        python_has(4, [19, 12, 12, 7])
        user.click("[data-view=biplot] .cw-plot")
        user.type("Control+z")
        user.sees_k(3)
        python_has(3, [19, 19, 12])
        user.click("input[aria-label=k]")
        user.type("Control+a", "2", "Enter")
        python_has(2, [31, 19])

        user.read("select[aria-label=Linkage]", "each => each.focus()")
        user.type("s")
        python_has(2, [49, 1])
        if host in ("lab", "notebook"):
            assert session.cells()[:4] == [["code", cell] for cell in among_others(EXPLORE)]
            session.command("docmanager:save")
            session.page.reload()
            user.sees("select[aria-label=Linkage]", "each => each.value", "single")
        # Notebook 7 throws as it starts. Our code runs from a blob.
        assert [error for error in session.errors if host != "notebook" or "blob:" in error] == []
