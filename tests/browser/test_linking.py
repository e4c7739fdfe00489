import numpy as np
import pytest
from browser.hosts import eventually
from playwright.sync_api import expect

VIEWS = ["dendrogram", "heatmap", "parallel", "biplot", "silhouette"]


def changed_views(screen, action):
    before = {view: screen.pixels(view) for view in VIEWS}
    action()
    return [view for view in VIEWS if (screen.pixels(view) != before[view]).any()]


def test_hovering_a_leaf_reaches_every_view_and_python(arrests):
    def point_at_a_leaf():
        arrests.page.mouse.move(*arrests.at("dendrogram", arrests.leaf_x("dendrogram", 0, 50), -30))
        arrests.settle()

    assert changed_views(arrests, point_at_a_leaf) == VIEWS
    assert "Alabama" in arrests.tip("dendrogram")
    arrests.until("ex.hovered", 0)
    arrests.page.mouse.move(0, 0)
    arrests.until("ex.hovered", None)


def test_selection_and_hover_from_python_reach_every_view(arrests):
    def select():
        arrests.run("ex.selection = df.Murder > 15")
        expect(arrests.page.get_by_role("button", name="4 selected")).to_be_visible()

    assert changed_views(arrests, select) == VIEWS
    arrests.page.get_by_role("button", name="4 selected").click()
    arrests.until("ex.selection", [])
    before = arrests.pixels("biplot")
    arrests.run("ex.hovered = 3")
    eventually(lambda: (arrests.pixels("biplot") != before).any())


def test_the_heatmap_names_the_pair_and_its_distance(arrests):
    arrests.page.mouse.move(*arrests.at("heatmap", arrests.leaf_x("heatmap", 30, 50), 5))
    first, other = arrests.value("df.index[ex.tree.leaf_order[[0, 30]]].tolist()")
    distance = arrests.value(f"cw.distances(df).loc[{first!r}, {other!r}]")
    assert f"{first} – {other}" in arrests.tip("heatmap")
    assert f"{distance:.4g}" in arrests.tip("heatmap")


def test_the_silhouette_plot_names_each_bar(arrests):
    arrests.page.mouse.move(*arrests.at("silhouette", 0.4, 5))
    widths = "ex.partition.silhouettes[ex.labels == 4]"
    assert arrests.value(f"{widths}.idxmax()") in arrests.tip("silhouette")
    assert f"{arrests.value(f'{widths}.max()'):.3f}" in arrests.tip("silhouette")


def test_a_chip_a_strip_and_a_drag_select_leaves(arrests):
    arrests.page.locator('[data-cluster="2"]').click()
    arrests.until("ex.selection == np.flatnonzero(ex.labels == 2).tolist()", True)
    ends = [arrests.at("dendrogram", arrests.leaf_x("dendrogram", leaf, 50), -30) for leaf in (3, 12)]
    arrests.drag(*ends)
    arrests.until("ex.selection == sorted(ex.tree.leaf_order[3:13])", True)
    arrests.page.keyboard.press("Escape")
    arrests.until("ex.selection", [])
    arrests.page.mouse.click(*arrests.at("dendrogram", arrests.leaf_x("dendrogram", 1, 50), -82))
    arrests.until("ex.selection == np.flatnonzero(ex.labels == 4).tolist()", True)


def test_brushes_on_two_axes_intersect(arrests):
    arrests.drag(arrests.at("parallel", 40, 5), arrests.at("parallel", 40, 0.45))
    eventually(lambda: arrests.value("len(ex.selection) > 5"))
    upper = "df.iloc[ex.selection].Murder.min() > df.drop(df.index[ex.selection]).Murder.max()"
    arrests.until(upper, True)
    first = set(arrests.value("ex.selection"))
    arrests.drag(arrests.at("parallel", -34, 5), arrests.at("parallel", -34, 0.4))
    eventually(lambda: set() < set(arrests.value("ex.selection")) < first)
    arrests.page.mouse.click(*arrests.at("parallel", -34, 0.2))
    arrests.until("ex.selection", sorted(first))


def test_dragging_a_name_reorders_the_axes(arrests):
    arrests.drag(arrests.at("parallel", -34, -10), arrests.at("parallel", 30, -10))
    arrests.settle()
    arrests.page.mouse.move(*arrests.at("parallel", 40, -10))
    assert "Rape" in arrests.tip("parallel")


def test_many_variables_are_paged(screen):
    screen.show("ex = cw.explore(np.random.default_rng(0).normal(size=(30, 40)))")
    screen.page.get_by_label("Later variables").click()
    expect(screen.page.get_by_label("Earlier variables")).to_be_enabled()
    screen.page.mouse.move(*screen.at("parallel", 40, -30))
    assert "Column 0" not in screen.tip("parallel")


def test_the_lasso_selects_on_any_axes(arrests):
    arrests.page.get_by_label("Horizontal axis").select_option(label="Assault")
    arrests.settle()
    arrests.drag(*[arrests.at("biplot", x, y) for x, y in ((0.6, 2), (-2, 2), (-2, -2), (0.6, -2))])
    arrests.until("df.iloc[ex.selection].Assault.min() > df.drop(df.index[ex.selection]).Assault.max()", True)
    assert 10 < arrests.value("len(ex.selection)") < 30


def test_outlines_change(arrests):
    pictures = []
    for kind in ("Ellipses", "No outlines", "Hulls"):
        arrests.page.get_by_label("Outlines").select_option(kind)
        pictures.append((arrests.pixels("biplot") != 255).any(axis=2).mean())
    assert pictures[0] > pictures[2] > pictures[1]


def test_colouring_by_an_annotation(screen):
    screen.show("ex = cw.explore(cw.datasets.iris(), k=2)")
    expect(screen.view("dendrogram")).to_contain_text("setosa")
    setosa = "#7b5cc4"
    assert [view for view in VIEWS if screen.shows_color(view, setosa)] == ["dendrogram"]
    screen.page.get_by_label("Colour").first.select_option("Species")
    assert [view for view in VIEWS if screen.shows_color(view, setosa)] == [
        "dendrogram",
        "parallel",
        "biplot",
    ]
    expect(screen.view("biplot")).to_contain_text("virginica")


def test_tree_and_heatmap_zoom_and_pan_together(arrests):
    def first_leaves():
        arrests.settle()
        names = []
        for view, y in (("dendrogram", -20), ("heatmap", 4)):
            arrests.page.mouse.move(*arrests.at(view, 48, y))
            names.append(arrests.tip(view).splitlines()[0].split(" – ")[-1])
        assert names[0] == names[1]
        return order.index(names[0])

    order = arrests.value("df.index[ex.tree.leaf_order].tolist()")
    arrests.page.mouse.move(*arrests.at("heatmap", 0.8, 0.5))
    arrests.page.mouse.wheel(0, -200)
    assert first_leaves() == 0, "a passing wheel must scroll the page, not zoom"
    arrests.page.mouse.move(*arrests.at("heatmap", 0.8, 0.5))
    arrests.page.keyboard.down("Control")
    arrests.page.mouse.wheel(0, -200)
    arrests.page.keyboard.up("Control")
    zoomed = first_leaves()
    assert zoomed > 5
    arrests.drag(arrests.at("dendrogram", 0.4, -20), arrests.at("dendrogram", 0.6, -20))
    assert 0 < first_leaves() < zoomed
    arrests.page.get_by_label("Show all leaves").click()
    assert first_leaves() == 0


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)>", "</script>", "=1+1"])
def test_names_stay_text(screen, name):
    screen.show(
        f"n = {name!r}; ex = cw.explore(pd.DataFrame({{n: [1, 2, 9, 7], 'g': [n, n, 'b', 'b']}}, [n] * 4))"
    )
    screen.page.mouse.move(*screen.at("dendrogram", 60, -20))
    assert screen.tip("dendrogram").count(name) == 3
    assert screen.page.locator(".cw img").count() == 0


def test_a_narrow_page_stacks_the_views(arrests):
    arrests.run("stage.layout.width = '420px'")
    try:
        eventually(
            lambda: arrests.view("biplot").bounding_box()["y"] > arrests.view("heatmap").bounding_box()["y"]
        )
        right = [box["x"] + box["width"] for box in (arrests.view(view).bounding_box() for view in VIEWS)]
        stage = arrests.page.locator(".stage").bounding_box()
        assert np.max(right) <= stage["x"] + stage["width"]
    finally:
        arrests.run("stage.layout.width = None")
