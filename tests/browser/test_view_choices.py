"""A view's choice waits while a scene cannot honour it, and a default never turns into a choice."""

from pathlib import Path

from browser.hosts import eventually
from playwright.sync_api import expect

ARRESTS = "df = cw.datasets.usarrests(); ex = cw.explore(df, k=4)"
IRIS = "df = cw.datasets.iris(); ex = cw.explore(df, k=3)"
# Two annotations, either of which can be clustered on instead.
MIXED = """
df = cw.datasets.usarrests().assign(side=["east", "west"] * 25, size=list("sml" * 17)[:50])
numbers = list(df.columns[:4])
ex = cw.explore(df, columns=numbers, metric="gower", method="average", k=3)
"""


def press(screen, *names):
    for name in names:
        screen.page.locator(".cw").get_by_role("button", name=name, exact=True).click()


def control(screen, label):
    return screen.page.locator(".cw").get_by_label(label, exact=True)


def expect_menu(screen, label, text):
    expect(control(screen, label).locator(":checked")).to_have_text(text)


def expect_axes(screen, across, up):
    expect_menu(screen, "Horizontal axis", across)
    expect_menu(screen, "Vertical axis", up)


def configure(screen, keywords):
    """Cluster again, and wait until the page shows it."""
    before = screen.page.locator(".cw-header").inner_html()
    screen.run(f"ex.configure({keywords}); ex.wait()")
    eventually(lambda: screen.page.locator(".cw-header").inner_html() != before)


def expect_picture(screen, view, expected):
    screen.page.mouse.move(0, 0)
    eventually(lambda: screen.picture(view) == expected)


def test_the_biplot_returns_to_its_components_after_one_variable(screen):
    screen.show(ARRESTS)
    before = screen.picture("biplot")
    configure(screen, "columns=['Murder']")
    expect_axes(screen, "PC1", "Leaf order")
    press(screen, "Undo")
    expect_axes(screen, "PC1", "PC2")
    expect_picture(screen, "biplot", before)


def test_chosen_axes_wait_for_their_variable_and_component(screen):
    screen.show(ARRESTS)
    control(screen, "Horizontal axis").select_option(label="Rape")
    control(screen, "Vertical axis").select_option(label="PC4")
    configure(screen, "columns=['Murder', 'Assault']")
    expect_axes(screen, "PC1", "PC2")
    press(screen, "Undo")
    expect_axes(screen, "Rape", "PC4")


def test_a_late_component_is_fetched_again_for_a_new_scene(screen):
    # So many rows that only the first 25 components come with the scene.
    screen.show("ex = cw.explore(cw.kmeans(np.random.default_rng(0).normal(size=(12_000, 30)), k=2))")
    before = screen.picture("biplot")
    control(screen, "Vertical axis").select_option(label="PC30")
    eventually(lambda: screen.picture("biplot") != before)
    configure(screen, "standardize=None")
    expect_axes(screen, "PC1", "PC30")


def test_umap_axes_wait_through_a_scene_without_them(screen):
    folder = str(Path(__file__).parents[1] / "stand_ins")
    try:
        screen.show(f"import sys; sys.path.insert(0, {folder!r})\n{ARRESTS}")
        control(screen, "Horizontal axis").select_option(label="UMAP1")
        expect_axes(screen, "UMAP1", "UMAP2")
        screen.run("installed, sys.modules['umap'] = sys.modules['umap'], None")
        configure(screen, "method='complete'")
        expect_axes(screen, "PC1", "PC2")
        screen.run("sys.modules['umap'] = installed")
        configure(screen, "method='average'")
        expect_axes(screen, "UMAP1", "UMAP2")
    finally:
        screen.run(f"sys.modules.pop('umap', None); sys.path.remove({folder!r})")


def test_a_horizontal_tree_waits_through_a_method_without_one(screen):
    screen.show(ARRESTS)
    press(screen, "Style")
    control(screen, "Horizontal").check()
    press(screen, "Style")
    configure(screen, "method='kmeans'")
    expect(screen.page.locator(".cw-sideways")).to_have_count(0)
    press(screen, "Undo")
    expect(screen.handle).to_have_attribute("aria-orientation", "horizontal")


def test_a_strip_stays_while_its_column_is_clustered_on(screen):
    screen.show(MIXED)
    legends = screen.view("dendrogram").locator(".cw-legend > b")

    def toggle_size():
        press(screen, "Style")
        control(screen, "size").click()
        press(screen, "Style")

    toggle_size()
    expect(legends).to_have_text(["side"])
    configure(screen, "columns=[*numbers, 'side']")
    toggle_size()
    expect(legends).to_have_text(["side", "size"])
    press(screen, "Undo")
    expect(legends).to_have_text(["side", "size"])


def axis_names(screen, count):
    width = screen.plot("parallel").bounding_box()["width"]
    names = []
    for place in range(count):
        screen.page.mouse.move(*screen.at("parallel", int(40 + place * (width - 74) / (count - 1)), -12))
        names.append(screen.tip("parallel").split("\n")[0])
    return names


def test_parallel_axes_keep_their_places_while_a_variable_is_out(screen):
    screen.show(ARRESTS)
    configure(screen, "columns=['Assault', 'UrbanPop', 'Rape']")
    configure(screen, "columns=list(df)")
    assert axis_names(screen, 4) == ["Murder", "Assault", "UrbanPop", "Rape"]
    screen.drag(screen.at("parallel", -34, -12), screen.at("parallel", 40, -12))
    configure(screen, "columns=['Murder', 'Assault', 'UrbanPop']")
    screen.drag(screen.at("parallel", -34, -12), screen.at("parallel", 0.5, -12))
    configure(screen, "columns=list(df)")
    assert axis_names(screen, 4) == ["Rape", "Murder", "UrbanPop", "Assault"]


def test_a_page_comes_back_with_its_choices(screen):
    screen.show(ARRESTS)
    press(screen, "Trust", "Tanglegram")
    control(screen, "Compare with").select_option("single")
    control(screen, "Clusters of the second tree").press("ArrowDown")
    configure(screen, "method='kmeans'")
    expect(screen.view("tanglegram")).to_have_count(0)
    press(screen, "Undo")
    expect(control(screen, "Compare with")).to_have_value("single")
    expect(control(screen, "Same k")).not_to_be_checked()
    expect(control(screen, "Clusters of the second tree")).to_have_attribute("aria-valuenow", "5")

    press(screen, "Icicle")
    control(screen, "From k").fill("3")
    control(screen, "Horizontal").check()
    configure(screen, "method='kmeans'")
    press(screen, "Undo")
    expect(control(screen, "From k")).to_have_value("3")
    expect(control(screen, "Horizontal")).to_be_checked()


def test_a_page_opened_meanwhile_replaces_the_one_that_waits(screen):
    screen.show(ARRESTS)
    press(screen, "Icicle")
    configure(screen, "method='kmeans'")
    press(screen, "Profiles", "Undo")
    expect(control(screen, "Icicle")).to_have_attribute("aria-expanded", "false")
    expect(screen.view("descriptions")).to_be_visible()


def test_the_cluster_of_the_importance_plot_waits_for_a_finer_cut(screen):
    screen.show(ARRESTS)
    press(screen, "Profiles", "Importance")
    control(screen, "Importance for").select_option(label="Cluster 4")
    screen.run("ex.k = 2")
    expect_menu(screen, "Importance for", "All clusters")
    screen.run("ex.k = 4")
    expect_menu(screen, "Importance for", "Cluster 4")


def test_the_discriminant_returns_to_the_other_variables(screen):
    screen.show(IRIS)
    press(screen, "Profiles", "Discriminant")
    configure(screen, "metric='gower', method='average', columns=list(df)")
    expect(control(screen, "Classify by")).to_have_count(0)
    expect(screen.view("discriminant")).to_contain_text("These variables made the clusters")
    press(screen, "Undo")
    expect_menu(screen, "Classify by", "Other variables")


def test_the_default_statistic_follows_the_variables(screen):
    screen.show(MIXED)
    press(screen, "Profiles", "Spread")
    configure(screen, "columns=['side', 'size'], types={'size': 'nominal'}")
    expect_menu(screen, "Statistic", "Category shares")
    press(screen, "Undo")
    expect_menu(screen, "Statistic", "Means")


def test_the_vote_follows_the_convention_until_told_otherwise(screen):
    screen.show(ARRESTS)
    press(screen, "How many")
    nbclust = control(screen, "NbClust's definitions")
    screen.run("ex.configure(convention='r')")
    expect(nbclust).to_be_checked()
    nbclust.uncheck()
    configure(screen, "method='single'")
    expect(nbclust).not_to_be_checked()


def test_an_emptied_number_goes_back_to_its_default(screen):
    screen.show(ARRESTS)
    press(screen, "Trust", "Two partitions")
    its_k = control(screen, "Its k")
    for text, shown in (("6", "6"), ("", "4")):
        its_k.fill(text)
        its_k.blur()
        expect(its_k).to_have_value(shown)
    screen.run("ex.k = 3")
    expect(its_k).to_have_value("3")


def test_a_pager_returns_to_its_page_after_a_short_selection(screen):
    screen.show(IRIS)
    press(screen, "Profiles", "Stars")
    pager = screen.view("row-stars").locator(".cw-profile-pager")
    pager.get_by_label("Next page").click()
    screen.settle()
    second = pager.text_content()
    screen.run("ex.selection = [0, 1]")
    expect(pager).to_be_hidden()
    screen.run("ex.selection = []")
    expect(pager).to_have_text(second)
