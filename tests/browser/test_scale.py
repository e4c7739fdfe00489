import pytest
from browser.hosts import eventually
from playwright.sync_api import expect

BLOBS = """
rng = np.random.default_rng(0)
df = pd.DataFrame(rng.normal(size=({n}, {p})) + 4 * rng.normal(size=(5, {p}))[rng.integers(5, size={n})])
"""
# Stands in for a long job: it reports progress until it is cancelled.
SLOW_METRIC = """
import time
slow = False
def metric(a, b):
    time.sleep(0.01 * slow)
    return float(np.abs(a - b).sum())
"""


def test_twenty_thousand_rows_open_sharpen_and_get_exact_scores(screen):
    screen.show(BLOBS.format(n=20_000, p=10) + "ex = cw.explore(df)")
    assert screen.k == 5
    silhouette = screen.page.locator('[data-stat="silhouette"]')
    expect(silhouette).to_have_attribute("data-estimated", "false", timeout=120_000)
    assert screen.stat("silhouette") == pytest.approx(screen.value("ex.partition.silhouette"))
    assert all(
        screen.shows_color(view, "#56b4e9") for view in ("dendrogram", "heatmap", "parallel", "biplot")
    )
    assert screen.page.locator(".cw *").count() < 600

    for _ in range(10):
        screen.page.get_by_label("Zoom in").click()

    def names_neighbouring_leaves():
        screen.page.mouse.move(*screen.at("heatmap", 0.3, 6))
        screen.page.mouse.move(*screen.at("heatmap", 0.5, 6))
        a, b = map(int, screen.tip("heatmap").splitlines()[0].split(" – "))
        return screen.value(f"int(np.ptp(np.argsort(ex.tree.leaf_order)[[{a}, {b}]]))") in range(7, 11)

    eventually(names_neighbouring_leaves)

    screen.page.evaluate(
        """() => {
          const field = document.querySelector('[data-stat="k"] input');
          field.value = 300;
          field.dispatchEvent(new Event("change"));
          window.meanwhile = document.querySelector('[data-stat="wss"]').dataset.value ?? "pending";
        }"""
    )
    assert screen.page.evaluate("meanwhile") == "pending"
    exact = screen.value("ex.tree.cut(300).silhouette")
    eventually(lambda: screen.stat("silhouette") == pytest.approx(exact), 120)


def test_a_huge_tree_shows_its_top_and_a_marked_sample(screen):
    screen.show(BLOBS.format(n=130_000, p=2) + "ex = cw.explore(df, k=3)")
    expect(screen.view("controls")).to_contain_text("a sample of 50,000 drawn")
    expect(screen.page.locator('[data-stat="silhouette"]')).to_contain_text("estimate")
    screen.page.locator('[data-cluster="2"]').click()
    screen.until("ex.selection == np.flatnonzero(ex.labels == 2).tolist()", True)
    screen.page.get_by_role("button", name="Make exact").click()
    screen.page.get_by_role("button", name="Cancel").click()
    expect(screen.page.get_by_role("button", name="Make exact")).to_be_visible()
    screen.run("ex.wait()")
    expect(screen.page.locator('[data-stat="silhouette"]')).to_have_attribute("data-estimated", "true")


def test_cancelling_a_change_keeps_the_last_good_state(screen):
    screen.show(SLOW_METRIC + BLOBS.format(n=20, p=2) + "ex = cw.explore(df, metric=metric); slow = True")
    screen.page.get_by_label("Standardisation").select_option("range")
    screen.page.get_by_role("button", name="Cancel").click()
    expect(screen.page.get_by_label("Standardisation")).to_have_value("none")
    assert screen.run("ex.wait()", "ex.tree.space.preparation.standardization.name") == "none"


def test_a_tree_that_would_take_minutes_offers_an_approximate_one(screen):
    screen.show(BLOBS.format(n=300, p=64) + "ex = cw.explore(df, method='complete')")
    engine = "from clusterwidgets.engine.linkage import agglomerate as engine"
    screen.run(f"{engine}; pace, engine.PRODUCTS_PER_MINUTE = engine.PRODUCTS_PER_MINUTE, 1e6")
    try:
        screen.page.get_by_label("Linkage").select_option("ward")
        expect(screen.page.get_by_role("alert")).to_contain_text("may take 6 minutes")
        screen.page.get_by_role("button", name="Build an approximate tree").click()
        header = screen.page.locator(".cw-chosen")
        expect(header).to_contain_text("Approximate")
        screen.page.get_by_role("button", name="More").click()
        screen.page.get_by_role("checkbox", name="Approximate").uncheck()
        expect(header).to_contain_text("Approximate: off")
        assert "approximate" not in screen.value("repr(ex.tree)")
    finally:
        screen.run("engine.PRODUCTS_PER_MINUTE = pace")
