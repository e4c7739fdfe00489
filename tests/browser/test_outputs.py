from browser.hosts import eventually
from playwright.sync_api import expect


def test_the_schedule_and_the_fusion_plot_follow_and_set_the_cut(arrests):
    arrests.page.get_by_role("button", name="Schedule").click()
    current = arrests.view("schedule").locator("[aria-current]")
    expect(current).to_contain_text(f"{arrests.value('ex.tree.schedule().coefficient[46]'):.3f}")
    arrests.handle.press("End")
    arrests.handle.press("ArrowUp")
    expect(current).to_contain_text("15 Iowa")
    current.locator("+ div").click()
    arrests.until("ex.k", 48)
    arrests.handle.press("Home")
    arrests.settle()
    arrests.page.mouse.click(*arrests.at("fusion", 56, 0.5))
    arrests.until("ex.k", 2)


def test_the_icicle_sets_the_cut_in_both_orientations(arrests):
    arrests.page.get_by_role("button", name="Icicle").click()
    arrests.view("icicle").get_by_label("to", exact=True).fill("6")
    arrests.page.keyboard.press("Enter")
    arrests.settle()
    arrests.page.mouse.click(*arrests.at("icicle", 0.5, 60))
    arrests.until("ex.k", 2)
    arrests.view("icicle").get_by_label("Horizontal").check()
    arrests.settle()
    arrests.page.mouse.click(*arrests.at("icicle", 0.8, 0.5))
    arrests.until("ex.k", 6)


def test_the_data_heatmap_shows_values_and_has_its_own_cut(arrests):
    arrests.page.get_by_role("button", name="Data heatmap").click()
    eventually(lambda: arrests.shows_color("matrix", "#eba07c"))
    arrests.page.mouse.move(*arrests.at("matrix", 74, 135))
    row, variable, value = arrests.tip("matrix").split()[:3]
    assert float(value) == arrests.value(f"float(df.loc[{row!r}, {variable!r}])")
    arrests.view("matrix").get_by_role("slider").press("ArrowDown")
    assert arrests.k == 5
    assert arrests.shows_color("matrix", "#56b4e9")
