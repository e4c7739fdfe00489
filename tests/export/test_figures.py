"""Figures from a script, with no browser."""

import base64
import io
import itertools
import re
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import zscore
from widgets.wire import ask

import clusterwidgets as cw
from clusterwidgets.export import figures
from clusterwidgets.widgets.figures import VIEWS, figure_of

SVG = "{http://www.w3.org/2000/svg}"
CARS = cw.datasets.mtcars().assign(origin=["US", "EU", "JP", "EU"] * 8)


def drawn(ex, view="explorer", **options):
    return ET.fromstring(figure_of(ex._state, view, **options).svg)


def texts(root):
    return [each.text for each in root.iter(f"{SVG}text") if not each.get("aria-hidden")]


def planted(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(0, 3, (4, columns))[rng.integers(4, size=rows)] + rng.normal(size=(rows, columns))
    return pd.DataFrame(values, [f"case {row}" for row in range(rows)]).add_prefix("v")


@pytest.fixture(scope="module")
def cars():
    ex = cw.explore(CARS, k=4)
    ex.names = {1: "Heavy <cruisers> & co"}
    return ex


# Something that only the finished view says.
SAYS = {
    "Ford Pantera L": "rows explorer dendrogram heatmap row-stars matrix clustermap icicle tanglegram tangle",
    "qsec": "series biplot parallel distributions correlations correlogram adequacy components loadings "
    "differences profiles statistics cluster-boxes cluster-stars importance anova",
    "Number of clusters": "vote votes fusion",
    "Eigenvalue": "scree",
    "Hartigan": "curves",
    "Jaccard: mean and quartiles": "stability jaccard",
    "1.00": "support",
    "Goes to": "wavering",
    "Silhouette": "silhouette",
    "Redundancy": "findings",
    "Complete": "linkages",
    "Adjusted Rand": "agreement",
    "high mpg, low cyl and wt": "descriptions",
    "Most doubtful": "members",
    "JP": "crosstab",
    "origin = JP": "discriminant",
    "Coefficient": "schedule",
}
SAID_BY = {view: text for text, views in SAYS.items() for view in views.split()}


@pytest.mark.parametrize("view", [view for view in VIEWS if view not in ("outputs", "map", "steps", "tree")])
def test_every_view_is_drawn_whole_and_without_controls(cars, view):
    written = texts(drawn(cars, view))
    assert any(SAID_BY[view] in text for text in written)
    assert not [text for text in written if re.search(r"Leave out|^Select |Click|Style|NaN|undefined", text)]
    assert view == "linkages" or not [text for text in written if "…" in text]


def test_python_knows_every_view_of_the_page():
    registry = (figures.files("clusterwidgets").parent / "js/src/views/registry.ts").read_text()
    in_tabs = re.findall(r'"([\w-]+)"', "".join(re.findall(r"views: \[(.*?)\]", registry)))
    assert len(in_tabs) > 20
    assert set(in_tabs) <= set(VIEWS)


@pytest.mark.parametrize("method", ["kmeans", "twostep", "hdbscan", "dbscan", "mixture"])
def test_methods_without_a_tree(method):
    ex = cw.explore(cw.datasets.iris(), method=method)
    assert "Parallel coordinates" in texts(drawn(ex))
    headings = texts(drawn(ex, "outputs"))
    assert len(headings) > 10
    assert not {"cluster_mean_square", "ratio_of_changes"} & set(headings)
    if method == "kmeans":
        assert "cluster mean square" in " ".join(headings)
        assert "WSS" in texts(drawn(ex, "dendrogram"))
    with pytest.raises(ValueError, match="needs a tree of the rows"):
        drawn(ex, "schedule")


def test_the_three_formats_have_the_size_that_was_asked_for(cars, tmp_path):
    size = {"view": "dendrogram", "width": 960, "height": 480}
    root = ET.parse(cars.save_figure(tmp_path / "a.svg", **size)).getroot()
    assert (root.get("width"), root.get("height")) == ("960", "480")
    assert "Heavy <cruisers> & co (n = 12)" in texts(root)
    png = Image.open(cars.save_figure(tmp_path / "a.PNG", dpi=192, **size))
    assert (png.size, round(png.info["dpi"][0])) == ((1920, 960), 192)
    counts = {color: count for count, color in png.convert("RGB").getcolors(2**24)}
    assert all(counts[ImageColor.getrgb(color)] > 2000 for color in cars.colors.values())
    pdf = cars.save_figure(tmp_path / "a.pdf", **size).read_bytes()
    assert pdf.startswith(b"%PDF")
    assert len(pdf) > 10_000


@pytest.mark.parametrize("view", ["schedule", "differences", "explorer"])
def test_what_does_not_fit_is_drawn_smaller_and_not_cut(cars, view):
    root = drawn(cars, view, width=300, height=120)
    _, _, width, height = map(float, root.get("viewBox").split())
    assert (root.get("width"), root.get("height"), width / height) == ("300", "120", pytest.approx(2.5, 0.01))
    assert height > 200
    assert max(float(each.get("y")) for each in root.iter(f"{SVG}text")) < height


@pytest.mark.parametrize("options", [{}, {"horizontal": True}, {"width": 900, "height": 500}])
def test_every_leaf_is_named_at_152_rows(options):
    table = planted(152, 4).rename(index="Municipality of Saint {} upon the river".format)
    assert set(table.index) <= set(texts(drawn(cw.explore(table, k=4), "dendrogram", **options)))


def test_profiles_hold_all_variables_and_say_what_the_cells_are():
    table = planted(60, 70).add_prefix("How much do you agree with statement ")
    ex = cw.explore(table, k=4)
    written = texts(drawn(ex, "profiles"))
    assert {*table.columns, "Means"} <= set(written)
    assert "Standardised differences" not in written
    few = texts(drawn(ex, "profiles", variables=table.columns[[9, 2]], cells="differences"))
    assert [text for text in few if text in table.columns] == table.columns[[9, 2]].tolist()


@pytest.mark.parametrize("view", ["findings", "schedule"])
def test_lines_of_text_do_not_lie_on_each_other(cars, view):
    heights = sorted({float(each.get("y")) for each in drawn(cars, view).iter(f"{SVG}text")})
    assert len(heights) > 20
    assert min(np.diff(heights)) > 12


def test_a_figure_takes_the_explorers_choices_then_its_own(tmp_path):
    ex = cw.explore(CARS, k=3)
    ex.x, ex.color_by = "wt", "origin"
    assert {"wt", "PC2 (24.1%)", "JP"} <= set(texts(drawn(ex, "biplot")))
    written = texts(drawn(ex, cw.Biplot, y="hp", color_by="cyl", title="Cars", caption=False))
    assert {"wt", "hp", "cyl", "Cars"} <= set(written)
    assert not {"Biplot", "JP"} & set(written)
    assert not any("Ward" in text for text in written)
    own = texts(ET.parse(cw.Biplot(ex, y="qsec").save_figure(tmp_path / "a.svg")).getroot())
    assert {"PC1 (60.1%)", "qsec"} <= set(own)
    assert "JP" not in own


def test_a_saved_page_keeps_the_colours_of_any_column(tmp_path):
    ex = cw.explore(CARS, k=3)
    ex.color_by = "hp"
    page = ex.save_html(tmp_path / "a.html").read_text()
    assert '"colorBy":"hp"' in page
    assert '{"name":"hp","simple":false' in page


def test_a_comparison_is_drawn_with_its_other_side(tmp_path):
    view = cw.Tanglegram(cw.hierarchical(CARS), cw.hierarchical(CARS, method="single"))
    assert "Right: Single linkage" in view.save_figure(tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("a.jpg", {}, ValueError, r"\.svg or \.png or \.pdf"),
        ("a.svg", {"view": "dendogram"}, ValueError, "Did you mean .dendrogram"),
        ("a.svg", {"view": "biplot", "colour_by": "origin"}, TypeError, "Did you mean .color_by"),
        ("a.svg", {"view": "biplot", "x": "weight"}, ValueError, "x cannot be .weight"),
        ("a.svg", {"width": 8}, ValueError, "width"),
        ("a.png", {"dpi": 0}, ValueError, "dpi"),
        (
            "a.svg",
            {"view": "statistics", "statistic": "shares", "variables": "wt"},
            ValueError,
            "no categories",
        ),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_file(cars, tmp_path, name, options, error, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(error, match=message):
        cars.save_figure(tmp_path / name, **options)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_without_the_extra_the_error_says_what_to_install(cars, tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"\[figures\]"):
        cars.save_figure(tmp_path / "a.svg")


@pytest.mark.parametrize(("kind", "axis"), [("variable", 0), ("row", 1), ("none", None)])
def test_the_clustermaps_cells_are_scipys_z_scores_also_with_gaps(kind, axis):
    table = planted(80, 12)
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.1)
    ex = cw.explore(table, k=4)
    tile = ask(ex, "matrix", start=0, end=80, z_scores=kind)["result"]
    expected = table.copy()
    expected[:] = table if axis is None else zscore(table, axis, ddof=1, nan_policy="omit")
    expected = expected.iloc[ex.tree.leaf_order][[each["name"] for each in tile["variables"]]]
    np.testing.assert_allclose(tile["scores"].reshape(12, 80).T, expected, atol=1e-5)


@pytest.mark.parametrize("method", ["ward", "average"])
def test_the_variables_are_parted_as_scipy_parts_them(method):
    table = planted(60, 30)
    tile = ask(cw.explore(table, method=method), "matrix", start=0, end=60, variable_k=5)["result"]
    found = np.split([each["name"] for each in tile["variables"]], tile["breaks"])
    labels = fcluster(linkage(zscore(table).T, method), 5, "maxclust")
    assert {frozenset(names) for names in found} == {
        frozenset(table.columns[labels == n]) for n in range(1, 6)
    }


@pytest.mark.parametrize(("low", "high", "points"), [(-99, 99, 2), (-1, 99, 1), (-1, 1, 0)])
def test_the_colour_bar_is_pointed_where_cells_go_beyond_it(low, high, points):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 10)).clip(low, high))
    paths = drawn(cw.explore(table, k=2), "clustermap", z_scores="none").iter(f"{SVG}path")
    assert sum(bool(re.fullmatch("M[^ML]+(L[^ML]+){2}Z", each.get("d"))) for each in paths) == points


def test_the_clustermap_has_strips_legends_and_real_gaps_on_both_sides():
    table = planted(400, 40).assign(batch=["early", "late"] * 200)
    samples = pd.DataFrame({"tissue": ["liver", "heart"] * 20, "age": range(40)}, table.columns[:40])
    ex = cw.explore(table, k=4)
    root = drawn(ex, "clustermap", variable_strips=samples[::-1], variable_k=3)
    assert {"batch", "late", "tissue", "liver", "age", "0 to 7", *samples.index} <= set(texts(root))
    images = list(root.iter(f"{SVG}image"))[:12]
    for side, size, count in (("x", "width", 3), ("y", "height", 4)):
        spans = sorted({(float(each.get(side)), float(each.get(size))) for each in images})
        gaps = [after[0] - sum(before) for before, after in itertools.pairwise(spans)]
        assert gaps == pytest.approx([4] * (count - 1), abs=0.05)
    # No row is hidden by a gap: each block is as tall as its cluster is large.
    heights = np.array([height for _, height in spans])
    assert sorted(np.round(400 * heights / heights.sum())) == sorted(ex.partition.sizes)
    encoded = images[0].get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    assert len(Image.open(io.BytesIO(base64.b64decode(encoded))).getcolors(2**24)) > 20
