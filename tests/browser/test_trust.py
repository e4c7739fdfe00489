"""The "How many" and "Trust" tabs, and their views alone."""

import pytest
from playwright.sync_api import expect


def open_page(screen, *names):
    for name in names:
        screen.page.get_by_role("button", name=name, exact=True).click()


def expect_stat(screen, name, expression):
    stat = screen.page.locator(f'[data-stat="{name}"][data-value]')
    expect(stat).to_have_text(f"{screen.value(expression):.2f}")
    assert screen.stat(name) == pytest.approx(screen.value(expression))


def test_the_vote_sets_the_cut_and_marks_the_rail(arrests):
    assert not arrests.shows_color("rail", "#1d63b0")
    open_page(arrests, "How many")
    winner, votes = arrests.page.locator('[data-stat="winner"]'), arrests.view("votes")
    expect(winner).to_have_text(arrests.value("cw.best_k(ex.tree).describe_vote()"))
    assert arrests.shows_color("rail", "#1d63b0")
    arrests.page.mouse.click(*arrests.at("votes", 0.99, 0.5))
    arrests.until("ex.k", 15)
    arrests.plot("votes").press("ArrowLeft")
    arrests.until("ex.k", 14)
    open_page(arrests, "Use k = 2")
    arrests.until("ex.k", 2)
    arrests.page.mouse.click(*arrests.at("curves", 18, 40))
    arrests.until("ex.k", 3)

    votes.get_by_label("Largest k").fill("8")
    votes.get_by_label("NbClust's definitions").check()
    expect(winner).to_have_text("k=2 wins, with 10 of 24 votes")
    votes.get_by_label("Add Gap").check()
    expect(winner).to_contain_text("of 28 votes")


def test_stability_follows_the_cut_and_selects_the_rows_that_waver(arrests):
    open_page(arrests, "Trust")
    arrests.view("jaccard").get_by_label("Disturbance").select_option("variable")
    expect(arrests.view("jaccard")).to_contain_text("Over 4 omitted variables")
    arrests.view("support").get_by_role("slider").press("ArrowUp")
    arrests.until("ex.k", 3)
    arrests.run("found = ex.partition.stability('variable')")
    wavering = arrests.value("found.wavering_positions.tolist()")
    open_page(arrests, f"Select {len(wavering)} rows")
    arrests.until("sorted(ex.selection)", sorted(wavering))
    open_page(arrests, arrests.value("found.wavering.index[0]"))
    arrests.until("list(ex.selection)", wavering[:1])
    arrests.page.mouse.move(*arrests.at("jaccard", 60, 18))
    assert f"{arrests.value('float(found.jaccard[1])'):.3f}" in arrests.tip("jaccard")


def test_a_small_tree_switches_the_linkage(arrests):
    open_page(arrests, "Trust", "Linkages")
    cards = arrests.view("linkages").get_by_role("button")
    expect(cards.first).to_have_text("Average r = 0.718")
    cards.first.click()
    arrests.until("[ex.tree.method.name, ex.k]", ["average", 4])
    expect(cards.first).to_have_attribute("aria-pressed", "true")


def test_the_tanglegram_has_a_cut_on_each_tree(arrests):
    open_page(arrests, "Trust", "Tanglegram")
    arrests.view("tangle").get_by_label("Compare with").select_option("complete")
    arrests.run("both = cw.compare(ex.tree, cw.hierarchical(ex.tree.space.table, method='complete'))")
    expect_stat(arrests, "entanglement", "both.entanglement")
    expect_stat(arrests, "bakers-gamma", "both.bakers_gamma")
    first, second = (
        arrests.page.get_by_label(f"Clusters of the {side} tree") for side in ("first", "second")
    )
    first.press("ArrowUp")
    expect(second).to_have_attribute("aria-valuenow", "3")
    second.scroll_into_view_if_needed()
    box = second.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 60
    arrests.drag((x, y), (x - 50, y))
    k = int(second.get_attribute("aria-valuenow"))
    assert k > 3 == arrests.k
    expect_stat(arrests, "adjusted-rand", f"both.cut(3, {k}).adjusted_rand")
    arrests.page.get_by_role("button", name="that moved").click()
    arrests.until("sorted(ex.selection)", arrests.value(f"both.cut(3, {k}).moved_positions.tolist()"))
    arrests.view("tangle").get_by_label("Same k").check()
    expect_stat(arrests, "fowlkes-mallows", "both.cut(3).fowlkes_mallows")


def test_a_tanglegram_of_trees_built_in_python(screen):
    code = """data = cw.datasets.usarrests()
both = cw.compare(cw.hierarchical(data[5:]), cw.hierarchical(data[:45], metric="manhattan"), power=2)
view = cw.Tanglegram(both)"""
    screen.show(code, "view")
    expect_stat(screen, "entanglement", "both.entanglement")
    expect(screen.view("tangle")).to_contain_text("Manhattan")
    screen.settle()
    screen.page.mouse.click(*screen.at("tangle", 0.36, -12))
    screen.until("list(view.explorer.selection)", screen.value("both.leaf_orders[0][-1:].tolist()"))


def test_a_cell_of_two_partitions_selects_its_rows(screen):
    code = "iris = cw.datasets.iris(); ex = cw.explore(cw.kmeans(iris, k=3))"
    screen.show(code, "ex, cw.ComparisonTable(ex, iris.Species)")
    expect_stat(screen, "adjusted-rand", "cw.compare(ex.partition, iris.Species).adjusted_rand")
    screen.page.get_by_role("button", name="and setosa").click()
    screen.until("sorted(ex.selection)", list(range(50)))


def test_the_verdict_stands_in_the_header_and_in_how_many(screen):
    screen.show("ex = cw.explore(np.random.default_rng(2).random((200, 2)))")
    flag, page = screen.page.locator("[data-stat=structure]"), screen.page
    expect(flag).to_have_text("No evidence of clusters")
    page.get_by_role("button", name="How many").click()
    expect(screen.view("votes")).to_contain_text(screen.value("cw.best_k(ex.tree).evidence"))
    page.get_by_label("Linkage").select_option("kmeans")
    winner = screen.value("(ex.wait(), cw.best_k(cw.kmeans(ex.partition.space.table, 2)).k)[1]")
    expect(page.get_by_label("Method", exact=True)).to_have_value("kmeans")
    screen.run(f"ex.k = {winner}")
    expect(screen.view("votes")).to_contain_text(f"k={winner} wins")
    expect(page.get_by_role("button", name="Use k")).to_have_count(0)
    expect(flag).to_have_attribute("data-value", "none")


def test_how_many_offers_the_linkage_that_fits_the_shapes(screen):
    screen.run("from sklearn.datasets import make_moons")
    screen.show("ex = cw.explore(make_moons(400, noise=0.05, random_state=0)[0], k=5)")
    screen.page.get_by_role("button", name="How many").click()
    screen.page.get_by_role("button", name="Use Genie").click()
    screen.until("ex.partition.sizes.tolist()", [200, 200])
    expect(screen.page.get_by_label("Linkage")).to_have_value("genie")
    expect(screen.page.locator(".cw-chosen")).to_contain_text("Genie suits this table")
    expect(screen.page.get_by_role("button", name="Use Genie")).to_have_count(0)


def test_there_is_no_k_to_give_a_method_that_finds_its_own(screen):
    screen.show("ex = cw.explore(cw.datasets.iris(), k=3)")
    for name in ("Trust", "Two partitions"):
        screen.page.get_by_role("button", name=name, exact=True).click()
    for method, described, has_k in [("hdbscan", "HDBSCAN", False), ("auto", "linkage", True)]:
        screen.page.get_by_label("Compare with").select_option(method)
        expect(screen.view("agreement").locator(".cw-trust-notes")).to_contain_text(described)
        expect(screen.page.get_by_label("Its k")).to_be_visible(visible=has_k)
