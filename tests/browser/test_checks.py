from pathlib import Path

import pytest
from playwright.sync_api import expect

CITIES = "df = cw.datasets.ecuador(); ex = cw.explore(df, k=3)"
UNLABELLED = "df.index[ex.labels.isna()].tolist()"


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def test_findings_leave_rows_and_variables_out_and_put_them_back(screen):
    screen.show(CITIES)
    press(screen.page, "Checks")
    view = screen.view("findings")
    press(view, "Select")
    screen.until("df.index[ex.selection].tolist()", ["GUARANDA"])
    press(view, "Leave out GUARANDA")
    screen.until(UNLABELLED, ["GUARANDA"])
    press(screen.page, "23 rows × 8 variables · 1 row left out")
    expect(screen.page.get_by_role("group", name="1 row left out on request")).to_have_text("GUARANDA")
    screen.page.keyboard.press("Escape")
    press(view, "Put back GUARANDA")
    screen.until(UNLABELLED, [])
    press(view, "Leave out i3")
    screen.until("'i3' in ex.partition.centers", False)
    press(view, "Put back i3")
    screen.until("'i3' in ex.partition.centers", True)
    expect(view.get_by_text("Put back")).to_have_count(0)
    press(view, "Use log x")
    expect(view).to_contain_text("No variable has a long tail.")


def test_an_outlier_is_picked_from_its_box_plot(screen):
    screen.show("df = cw.datasets.usarrests(); ex = cw.explore(df, exclude='Ohio')", "cw.Distributions(ex)")
    expect(screen.view("summary")).to_contain_text("UrbanPop")
    screen.settle()
    screen.page.mouse.move(*screen.at("boxes", -52, 0.65))
    expect(screen.view("boxes").get_by_role("tooltip")).to_contain_text("Nevada")
    screen.page.mouse.click(*screen.at("boxes", -52, 0.65))
    press(screen.page, "Leave out 1 selected row")
    screen.until(UNLABELLED, ["Nevada", "Ohio"])


def test_the_correlogram_and_its_tests(screen):
    screen.show(CITIES, "cw.Correlogram(ex)")
    expect(screen.view("adequacy")).to_contain_text("KMO 0.79")
    expect(screen.view("adequacy")).to_contain_text("158.3 on 28 df, p < 0.001")
    screen.page.mouse.move(*screen.at("correlogram", 0.6, 0.25))
    pair = screen.tip("correlogram").splitlines()[0].split(" and ")
    assert screen.value(f"format(df.corr().loc[{tuple(pair)}], '.3f')") in screen.tip("correlogram")
    press(screen.page, "Leave out i4")
    expect(screen.view("adequacy")).to_contain_text("on 21 df")
    assert screen.stat("kmo") == pytest.approx(screen.value("cw.check(df.drop(columns='i4')).kmo"))


def test_components_are_chosen_rotated_and_clustered_on(screen):
    screen.show(CITIES, "cw.ScreePlot(ex)")
    table = screen.view("loadings")
    expect(table).to_contain_text("81.3% of the variance")
    press(screen.page, "Parallel analysis: 1 to keep")
    expect(table).to_contain_text("64.0% of the variance")
    screen.page.mouse.click(*screen.at("scree", 0.38, 0.5))
    table.get_by_label("Varimax").check()
    expect(table).to_contain_text("RC3")
    table.get_by_label("Table").select_option("contributions")
    expect(table).to_contain_text(
        screen.value("format(cw.pca(df).varimax(3).contributions.iloc[0, 2], '.1f')")
    )
    press(table, "Cluster on 3 factors")
    screen.until("'3 varimax factors' in repr(ex)", True)
    press(table, "Cluster on the variables again")
    screen.until("'varimax' in repr(ex)", False)


def test_stars_and_row_labels_in_the_biplot(arrests):
    view = arrests.view("biplot")
    view.get_by_label("Outlines").select_option("No outlines")

    def ink():
        return (arrests.pixels("biplot").min(axis=2) < 230).sum()

    plain = ink()
    view.get_by_label("Outlines").select_option("Stars")
    starred = ink()
    press(view, "Row labels")
    expect(view.get_by_label("Row labels")).to_have_attribute("aria-pressed", "true")
    assert plain + 300 < starred < ink() - 300


def test_umap_axes_are_offered_only_when_it_is_installed(screen):
    folder = str(Path(__file__).parents[1] / "stand_ins")
    view = screen.view("biplot")
    try:
        screen.show(f"import sys; sys.modules['umap'] = None; {CITIES}")
        expect(view.get_by_label("Horizontal axis")).not_to_contain_text("UMAP")
        screen.show(f"del sys.modules['umap']; sys.path.insert(0, {folder!r}); {CITIES}")
        view.get_by_label("Horizontal axis").select_option(label="UMAP1")
        expect(view.get_by_label("Vertical axis").locator(":checked")).to_have_text("UMAP2")
        screen.run("ex.configure(exclude='QUITO')")
        screen.until("len(sys.modules['umap'].UMAP.last['init'])", 23)
        expect(view.get_by_role("heading")).to_have_text("UMAP")
        view.get_by_label("Horizontal axis").select_option(label="PC1")
        expect(view.get_by_label("Vertical axis").locator(":checked")).to_have_text("PC2")
    finally:
        screen.run(f"sys.modules.pop('umap', None); sys.path[:] = [p for p in sys.path if p != {folder!r}]")
