"""Choices in the header and remedies under a refusal, in JupyterLab."""

import pytest
from browser.screen import Screen
from playwright.sync_api import expect


@pytest.fixture
def session(screen):
    return screen.session


def test_a_choice_under_more_shows_in_the_header_and_is_taken_back_there(session):
    screen, page = Screen(session), session.page
    screen.show("ex = cw.explore(cw.datasets.usarrests(), k=4)")
    chosen = page.locator(".cw-chosen")
    expect(chosen).to_be_hidden()
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_label("Transform").select_option("log")
    expect(chosen).to_contain_text("Transform: log x")
    page.keyboard.press("Escape")
    chosen.get_by_role("button", name="Take back Transform: log x").click()
    expect(chosen).to_be_hidden()
    assert session.value("ex.tree.options") == {}


@pytest.mark.parametrize("method", ["twostep", "mixture"])
def test_the_header_says_that_k_was_kept_and_lets_bic_choose(session, method):
    screen, page = Screen(session), session.page
    groups = "np.repeat(12 * np.eye(5), 60, axis=0) + np.random.default_rng(0).normal(size=(300, 5))"
    screen.show(f"ex = cw.explore({groups}, k=2)")
    page.get_by_label("Linkage").select_option(method)
    expect(page.locator(".cw-chosen")).to_contain_text("k is kept at 2")
    page.get_by_role("button", name="Let BIC choose").click()
    expect(page.locator(".cw-chosen")).to_have_text("k is chosen by BIC")
    assert session.value("ex.k") == 5


def test_a_refusal_has_a_button_that_does_its_remedy(session):
    screen, page = Screen(session), session.page
    screen.show(
        "df = cw.datasets.usarrests().assign(zero=np.arange(50))\n"
        "ex = cw.explore(df, k=4, ignore='zero', transform='log')"
    )
    page.get_by_role("button", name="50 rows").click()
    page.get_by_role("checkbox", name="zero").check()
    page.get_by_role("button", name="Apply").click()
    alert = page.locator(".cw-error")
    expect(alert).to_contain_text(
        "The transform log x needs values above 0, and 'zero' is 0 in row 'Alabama'."
    )
    expect(alert).not_to_contain_text("=")
    alert.get_by_role("button", name="Use the transform that suits each variable").click()
    expect(alert).to_be_hidden()
    expect(page.get_by_role("button", name="50 rows × 5 variables")).to_be_visible()
    assert session.value("ex.tree.options") == {"transform": "auto"}
