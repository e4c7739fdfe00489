import pytest
from browser.hosts import eventually
from playwright.sync_api import expect

BLOBS = """
rng = np.random.default_rng(0)
df = pd.DataFrame(rng.normal(size=(90, 4)) + 8 * np.eye(4)[np.arange(90) % 3], columns=list("abcd"))
"""


def shows_the_partition(screen):
    def check():
        chips = screen.page.locator(".cw-chip").evaluate_all("all => all.map(({ dataset }) => dataset)")
        sizes = {chip["cluster"]: int(chip["size"]) for chip in chips}
        assert sizes == screen.value("ex.partition.sizes.to_dict()")
        assert screen.stat("wss") == pytest.approx(screen.value("ex.partition.wss"))

    eventually(check)


def test_the_method_menu_drives_every_family(screen):
    screen.show(BLOBS + "ex = cw.explore(df)")
    families = screen.value("[family.name for family in cw.analysis.methods.registry.WITHOUT_TREES]")
    assert len(families) >= 11
    menu = screen.page.locator(".cw-menus select").first
    for family in families:
        menu.select_option(family)
        screen.until("ex.partition.family", family)
        shows_the_partition(screen)
        assert screen.shows_color("biplot", screen.value("ex.colors[1]")), family
    menu.select_option("ward")
    expect(screen.handle).to_have_attribute("aria-orientation", "vertical")
    expect(screen.page.get_by_role("alert")).to_be_hidden()


def test_k_means_has_a_k_control_an_elbow_and_its_tables(screen):
    screen.show(
        BLOBS
        + "ex = cw.explore(cw.kmeans(df, k=3)); ex.wait(); before = ex.labels.map(ex.colors).astype(str)"
    )
    screen.handle.press("ArrowRight")
    screen.until("ex.k", 4)
    shows_the_partition(screen)
    assert screen.value("(ex.labels.map(ex.colors).astype(str) == before).mean()") > 0.8
    screen.page.mouse.click(*screen.at("method", 76, 0.4))
    screen.until("ex.k", 2)
    screen.page.get_by_role("button", name="Output").click()
    expect(screen.view("outputs")).to_contain_text("ANOVA")


def test_the_biplot_steps_through_the_iterations(screen):
    screen.show("df = cw.datasets.usarrests(); ex = cw.explore(cw.kmeans(df, start=df.iloc[:4]))")
    final = screen.picture("biplot")
    screen.page.get_by_role("button", name="Step through").click()
    expect(screen.view("biplot")).to_contain_text("Iteration 0 of")
    first = screen.picture("biplot")
    screen.page.get_by_label("Next iteration").click()
    expect(screen.view("biplot")).to_contain_text("Iteration 1 of")
    assert first != final
    assert screen.picture("biplot") != first
    screen.page.get_by_role("button", name="Done").click()
    assert screen.picture("biplot") == final


def test_dbscan_s_radius_drags_and_noise_is_grey(screen):
    screen.show(BLOBS + "ex = cw.explore(cw.density(df, 'dbscan', radius=1.0))")
    expect(screen.handle).to_have_attribute("aria-valuenow", "1")
    assert screen.value("ex.partition.noise") < 5
    screen.drag(screen.handle_centre(), screen.at("method", 0.5, 0.65))
    eventually(lambda: screen.value("ex.partition.noise") > 10)
    screen.run("ex.wait()")
    eventually(
        lambda: (
            float(screen.handle.get_attribute("aria-valuenow")) == screen.value("ex.partition.model.radius")
        )
    )
    shows_the_partition(screen)
    assert screen.shows_color("heatmap", "#9aa0a6")


def test_hdbscan_shows_its_tree_and_no_box_for_k(screen):
    screen.show(BLOBS + "df.loc[90] = 30; ex = cw.explore(df, method='hdbscan')")
    expect(screen.page.get_by_role("spinbutton", name="k", exact=True)).to_be_hidden()
    expect(screen.page.locator('[data-stat="k"]')).to_have_text("k3")
    assert screen.value("ex.partition.noise") == 1
    for color in screen.value("list(ex.colors.values())")[:3]:
        assert screen.shows_color("method", color)
    assert screen.shows_color("method", "#ebeced")
    screen.page.mouse.move(*screen.at("method", 0.5, 0.5))
    assert "30 rows" in screen.tip("method")
    screen.page.mouse.click(*screen.at("method", 0.5, 0.5))
    screen.until("len(ex.selection)", 30)
    before = screen.pixels("method")
    screen.view("dendrogram").get_by_title("Zoom in").click()
    assert (screen.pixels("method") != before).any()
    size = screen.page.get_by_role("spinbutton", name="Smallest cluster")
    size.fill("40")
    size.press("Enter")
    screen.until("ex.k", 1)
    shows_the_partition(screen)


def test_genie_s_cut_drags_and_its_threshold_is_set(screen):
    screen.show("ex = cw.explore(cw.datasets.usarrests(), method='genie')")
    for k in (7, 2, 12):
        screen.drag_cut_to(k)
        screen.until("ex.k", k)
    screen.page.get_by_text("More", exact=True).click()
    gini = screen.page.get_by_role("spinbutton", name="Gini threshold")
    gini.fill("0.7")
    gini.press("Enter")
    screen.until("ex.tree.options.get('gini')", 0.7)


def test_twostep_s_cut_drags_and_rows_are_reassigned(screen):
    screen.show("df = cw.datasets.iris(); ex = cw.explore(cw.twostep(df, k=2))")
    screen.drag_cut_to(3, release=False)
    assert screen.shows_color("biplot", "#009e73")
    screen.page.mouse.up()
    screen.handle.press("ArrowDown")
    screen.until("ex.labels.equals(cw.twostep(df, k=4).labels)", True)
    shows_the_partition(screen)
    screen.page.get_by_role("button", name="Output").click()
    expect(screen.view("outputs")).to_contain_text("Auto-clustering")


def test_a_result_that_is_all_noise_opens(screen):
    screen.show(BLOBS + "ex = cw.explore(cw.density(df, 'dbscan', radius=0.001))")
    shows_the_partition(screen)


def test_given_clusters_show_their_sizes_and_a_bar_selects_its_rows(screen):
    screen.show("ex = cw.explore(cw.from_labels(cw.datasets.iris(), 'Species'))")
    screen.page.mouse.move(*screen.at("method", 0.55, 0.6))
    expect(screen.view("method").get_by_role("tooltip")).to_contain_text("versicolor")
    screen.page.mouse.click(*screen.at("method", 0.55, 0.6))
    screen.until("ex.selection", [*range(50, 100)])
