"""What is left out, putting it back, and the order of levels: in JupyterLab and in the dashboard."""

import pytest
from browser.axe import violations
from browser.screen import Screen
from browser.test_dashboard import started, upload
from playwright.sync_api import expect

SHOPS = """
random = np.random.default_rng(0)
df = pd.DataFrame(random.lognormal(4, 0.5, (30, 3)).round(1), columns=["food", "toys", "tools"])
df.loc[30] = df.sum()
df.insert(0, "shop", [*(f"Shop {row}" for row in range(30)), "Total"])
df["year"] = pd.Series(random.integers(2001, 2009, 30))
df["metal"] = pd.Series(["silver", "gold", "tin"] * 10)
"""


@pytest.fixture
def session(screen):
    return screen.session


@pytest.fixture
def panel(session):
    Screen(session).show(f"{SHOPS}ex = cw.explore(df, k=3)")
    session.page.get_by_role("button", name="30 rows × 3 variables · 1 row and 3 columns left out").click()
    return session.page.locator(".cw-variables")


def test_the_header_says_why_and_puts_columns_and_rows_back(session, panel):
    page = session.page
    for text in ("1 row left out for adding up others", "Total", "a year", "an identifier", "categories"):
        expect(panel).to_contain_text(text)
    assert violations(page, ".cw-variables") == []
    panel.get_by_role("checkbox", name="year").check()
    panel.get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="30 rows × 4 variables").click()
    panel.get_by_role("button", name="Put back").click()
    expect(page.get_by_role("button", name="31 rows × 4 variables")).to_be_visible()
    assert session.value("ex.tree.options") == {"include": ["year"], "keep_totals": True}
    page.get_by_role("button", name="Take back Keep rows of totals").click()
    expect(page.get_by_role("button", name="30 rows × 4 variables")).to_be_visible()


def test_a_long_list_of_rows_unfolds(session):
    Screen(session).show("ex = cw.explore(cw.datasets.usarrests(), exclude={'positions': range(9)})")
    session.page.get_by_role("button", name="41 rows").click()
    names = session.page.get_by_role("group", name="9 rows left out on request")
    expect(names).not_to_contain_text("Florida")
    names.get_by_role("button", name="and 5 more").press("Enter")
    expect(names).to_contain_text("Florida")
    expect(names).to_be_focused()


def put_tin_first(page):
    """By keyboard alone, from silver, gold, tin."""
    expect(page.get_by_role("button", name="Move silver up")).to_be_focused()
    for key in ["Tab"] * 4 + ["Enter", "ArrowUp"]:
        page.keyboard.press(key)
    expect(page.locator(".cw-order li > span")).to_have_text(["tin", "silver", "gold"])
    assert violations(page, ".cw-order") == []
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)


def test_an_order_is_set_by_keyboard(session, panel):
    page = session.page
    panel.get_by_role("button", name="Order of metal").press("Enter")
    panel.get_by_role("button", name="Cancel").press("Enter")
    expect(panel.get_by_role("button", name="Order of metal")).to_be_focused()
    page.keyboard.press("Enter")
    put_tin_first(page)
    page.get_by_role("button", name="30 rows × 4 variables").click()
    expect(panel).to_contain_text("tin → silver → gold")
    assert session.value("ex.tree.options") == {"order": {"metal": ["tin", "silver", "gold"]}}
    panel.get_by_role("button", name="Order of metal").click()
    panel.get_by_role("button", name="No order").click()
    expect(page.get_by_role("button", name="30 rows × 3 variables")).to_be_visible()


def test_the_dashboard_asks_for_an_order_and_puts_totals_back(site, browser, tmp_path):
    made = {}
    exec(f"import numpy as np, pandas as pd\n{SHOPS}", made)
    with started(site, browser, tmp_path) as app, app.visit() as page:
        upload(page, "shops.csv", made["df"].replace("Total", "Everywhere").to_csv(index=False).encode())
        expect(page.locator(".cw-roles")).to_contain_text("Left out: a year")
        page.get_by_label("Cluster on year").check()
        expect(page.locator(".cw-plan")).to_contain_text("30 rows × 4 variables")
        page.get_by_label("Kind of metal").select_option("ordinal")
        expect(page.locator(".cw-question")).to_contain_text("its labels do not tell their order")
        put_tin_first(page)
        expect(page.locator(".cw-roles")).to_contain_text("tin → silver → gold")
        expect(page.get_by_role("button", name="Order of metal")).to_be_focused()
        page.get_by_role("button", name="Put back").click()
        expect(page.locator(".cw-plan")).to_contain_text("31 rows × 5 variables")
        assert violations(page, ".cw-app") == []
