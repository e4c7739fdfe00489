import pytest
from browser.hosts import eventually
from playwright.sync_api import expect


def agrees_with(screen, options):
    silhouette = screen.value(f"cw.hierarchical(df, {options}).cut(4).silhouette")
    eventually(lambda: screen.stat("silhouette") == pytest.approx(silhouette))
    assert screen.value("ex.partition.silhouette") == pytest.approx(silhouette)


def test_menus_change_the_tree_in_place(arrests):
    arrests.page.get_by_label("Linkage").select_option("complete")
    agrees_with(arrests, "method='complete'")
    arrests.page.get_by_label("Distance", exact=True).select_option("manhattan")
    agrees_with(arrests, "method='complete', metric='manhattan'")
    arrests.page.get_by_label("Standardisation").select_option("none")
    agrees_with(arrests, "method='complete', metric='manhattan', standardize=None")


def test_choosing_variables(arrests):
    arrests.page.get_by_role("button", name="50 rows × 4 variables").click()
    arrests.page.get_by_label("UrbanPop").uncheck()
    arrests.page.get_by_role("button", name="Apply").click()
    agrees_with(arrests, "columns=['Murder', 'Assault', 'Rape']")
    expect(arrests.page.get_by_role("button", name="3 variables · 1 column left out")).to_be_visible()


def test_a_failed_change_says_why_and_keeps_the_last_good_state(screen):
    screen.show(
        "df = pd.DataFrame({'a': [0, 1, 5, 6], 'b': [1, 3, 2, np.inf]})\nex = cw.explore(df, columns=['a'])"
    )
    before = screen.stat("wss")
    screen.page.get_by_role("button", name="4 rows").click()
    screen.page.get_by_role("checkbox", name="b", exact=True).check()
    screen.page.get_by_role("button", name="Apply").click()
    expect(screen.page.get_by_role("alert")).to_contain_text("'b' is infinite in row 3")
    assert screen.stat("wss") == before
    assert screen.value("list(ex.partition.centers)") == ["a"]


def test_secondary_settings(arrests):
    arrests.page.get_by_label("Linkage").select_option("flexible")
    arrests.page.get_by_role("button", name="More").click()
    beta = arrests.page.get_by_role("spinbutton", name="beta")
    beta.fill("-0.6")
    beta.press("Enter")
    agrees_with(arrests, "method='flexible', beta=-0.6")
    beta.fill("3")
    beta.press("Enter")
    expect(arrests.page.get_by_role("alert")).to_contain_text("“Beta” must be")
    expect(beta).to_have_value("-0.6")


@pytest.mark.parametrize(
    ("arguments", "title"),
    [
        ("cw.distances(cw.datasets.usarrests()), metric='precomputed'", "PCo2"),
        ("cw.datasets.iris(), metric='gower'", "PCo2"),
        ("cw.datasets.mtcars(), of='columns', metric='pearson'", "11 variables"),
        ("cw.datasets.mtcars() > cw.datasets.mtcars().mean(), method='mona'", "32 rows"),
        ("np.random.default_rng(0).normal(size=(40, 3000))", "of top 64"),
        ("[[0.0], [1.0]]", "2 rows"),
    ],
)
def test_every_kind_of_input_opens_in_every_view(screen, arguments, title):
    screen.show(f"ex = cw.explore({arguments}, k=2)")
    expect(screen.view("explorer")).to_contain_text(title)
    for view in ("dendrogram", "heatmap", "parallel", "biplot"):
        assert screen.shows_color(view, "#e69f00"), view
    for tab in screen.page.locator(".cw-tabs button").all():
        tab.click()
        screen.run("ex.wait()")
        screen.settle()
    expect(screen.page.get_by_role("alert")).to_be_hidden()
