"""Every control and read-out fits in JupyterLab, at 1366 x 768 with the file browser open."""

import pytest
from browser.hosts import eventually
from playwright.sync_api import expect

# Weak, tied and in large units, so that every flag and long number shows.
TABLE = (
    "df = pd.DataFrame(1000.0 * np.random.default_rng(0).integers(9, size=(400, 6))).add_prefix('item ')\n"
)
NAMES = "ex.names = {n: f'Wholesale customers of district {n}, with large orders' for n in range(1, 9)}"
# The controls and texts that are outside the widget, cut off at a side, or over one another.
MISFITS = """(scope) => {
  const root = scope.closest(".cw");
  const parts = "button, select, input, h3, th, .cw-stat, .cw-flag, .cw-legend > *";
  const shown = [...scope.querySelectorAll(parts)].filter((each) => each.checkVisibility());
  const say = (each) => each.ariaLabel || each.textContent;
  const found = [];
  for (const each of shown) {
    const box = each.getBoundingClientRect();
    const isCut = each.scrollWidth > each.clientWidth + 1;
    if (isCut && each.matches("button, h3, th")) found.push(`cut: ${say(each)}`);
    for (let outer = each.parentElement; outer !== root.parentElement; outer = outer.parentElement) {
      const { left, right } = outer.getBoundingClientRect();
      const clips = outer === root || getComputedStyle(outer).overflowX !== "visible";
      if (clips && (box.left < left - 1 || box.right > right + 1)) found.push(`clipped: ${say(each)}`);
    }
    for (const other of scope.matches(".cw-drawer") ? [] : shown) {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      const across = Math.min(right, box.right) - Math.max(left, box.left);
      const down = Math.min(bottom, box.bottom) - Math.max(top, box.top);
      if (across > 1 && down > 1 && !each.contains(other) && !other.contains(each))
        found.push(`${say(each)} over ${say(other)}`);
    }
  }
  return shown.length ? found : ["nothing is shown"];
}"""


def assert_fits(screen, scope=".cw"):
    def check():
        assert screen.page.locator(scope).first.evaluate(MISFITS) == []

    screen.settle()
    eventually(check, 5)


def test_the_read_outs_fit_with_names_a_selection_and_a_job(screen):
    screen.show(f"{TABLE}ex = cw.explore(df, k=8, standardize=None); ex.wait(); {NAMES}")
    assert screen.page.locator("#filebrowser").is_visible()
    screen.run("ex.selection = range(120); ex._progress = ['Silhouettes of every cut of the tree', 0.4]")
    for text in ("Cancel", "120 selected", "Edit"):
        expect(screen.view("controls").get_by_text(text)).to_be_visible()
    expect(screen.page.locator("[data-stat=structure]")).to_be_visible()
    assert_fits(screen)
    assert len(set(screen.page.locator(".cw-chip .cw-name").all_inner_texts())) == 8
    screen.run("ex.k = 20")
    expect(screen.page.locator(".cw-chip")).to_have_count(20)
    assert_fits(screen)


@pytest.mark.parametrize("method", ["twostep", "kmeans", "kmedoids", "mixture", "hdbscan", "dbscan"])
def test_each_method_fits_with_each_panel_open(screen, method):
    k = "" if "scan" in method else ", k=8"
    screen.show(
        f"{TABLE}df['home region of the customer'] = list('abcd') * 100\n"
        f"ex = cw.explore(df, method={method!r}{k}); ex.wait()"
    )
    assert_fits(screen)
    for opener in screen.page.locator(".cw-dropdown > .cw-opener:visible").all():
        opener.click()
        assert_fits(screen, ".cw-panel:visible")
        screen.page.keyboard.press("Escape")


def test_more_clusters_do_not_move_the_tree_under_a_drag(screen):
    screen.show("ex = cw.explore(cw.datasets.usarrests(), k=4)")
    x, y = screen.handle_centre()
    top = screen.plot("dendrogram").bounding_box()["y"]
    screen.drag_cut_to(4, release=False)
    while screen.k < 30:
        screen.page.mouse.move(x, y := y + 3)
    screen.settle()
    assert screen.plot("dendrogram").bounding_box()["y"] == top
    screen.page.mouse.up()
    assert_fits(screen)


def test_the_tables_of_the_tabs_show_eight_named_clusters(screen):
    screen.show(f"ex = cw.explore(cw.datasets.iris(), k=8); {NAMES}")
    pages = {
        "Checks": ["Distributions", "Correlations"],
        "Trust": ["Tanglegram", "Two partitions"],
        "Profiles": ["Spread", "Members", "Importance", "Cross-table", "Discriminant"],
    }
    for tab, names in pages.items():
        screen.page.locator(".cw-tabs").get_by_role("button", name=tab).click()
        for name in names:
            screen.page.locator(".cw-pages").get_by_role("button", name=name).click()
            expect(screen.page.locator(".cw-drawer table").first).to_be_visible()
            assert_fits(screen, ".cw-drawer")
