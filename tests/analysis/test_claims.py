"""Numbers that once misled."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway, zscore
from widgets.wire import ask

import clusterwidgets as cw
from clusterwidgets.app.outputs import Outputs
from clusterwidgets.app.run import label_file

RANDOM = np.random.default_rng(0)
GROUPS = np.repeat(np.arange(4), 60)
APART = RANDOM.normal(size=(240, 2)) + 30 * np.column_stack([GROUPS % 2, GROUPS // 2])


@pytest.mark.parametrize("perturbation", ["bootstrap", "halves"])
def test_a_minimum_size_shrinks_with_the_resample(perturbation):
    for part in (cw.density(APART, min_cluster_size=40), cw.hierarchical(APART).cut(4, min_size=40)):
        assert part.k == 4
        assert part.stability(perturbation, trials=20).jaccard.min() > 0.9


def test_rows_of_an_edited_cut_go_only_to_real_clusters():
    ex = cw.explore(cw.datasets.iris(), k=3)
    ex.split(3)
    found = ex.partition.stability(trials=30)
    assert any("branch by branch" in note for note in found.notes)
    assert set(found.rows["alternative"].dropna()) <= {1, 2, 3, 4}
    assert len(found.wavering) > 0


def test_a_near_copy_of_a_variable_cannot_vouch_for_the_clusters():
    height = RANDOM.normal(170, 10, 200)
    table = pd.DataFrame({"height": height, "height_in": (height / 2.54).round()})
    table["weight"], table["income"] = height / 2 + RANDOM.normal(0, 8, 200), RANDOM.normal(size=200)
    roles = cw.hierarchical(table, columns=["height"]).cut(3).anova(on="all")["role"]
    assert roles.tolist() == ["descriptive", "descriptive", "validation", "validation"]
    assert cw.hierarchical(cw.datasets.iris()).cut(3).importance("annotations")["role"].item() == "validation"


def test_weights_are_frequencies_only_on_request():
    table = pd.DataFrame(APART, columns=["a", "b"]).assign(noise=RANDOM.normal(size=240))
    weights = RANDOM.integers(900, 1100, 240)

    def p(weights, **options):
        part = cw.hierarchical(table, columns=["a", "b"], case_weights=weights, **options).cut(4)
        return part.anova(on=["noise"])["p"].item()

    assert p(weights) == pytest.approx(p(weights / 777.7))
    assert p(weights) > 0.01
    few = weights % 3 + 1
    repeated = [np.repeat(table["noise"][group == GROUPS], few[group == GROUPS]) for group in range(4)]
    assert p(few, frequencies=True) == pytest.approx(f_oneway(*repeated).pvalue)
    assert p(few, convention="spss") == pytest.approx(f_oneway(*repeated).pvalue)


def test_one_extreme_value_is_an_outlier_and_a_tail_is_skew():
    table = pd.DataFrame({"a": [*RANDOM.normal(50, 5, 99), 900], "b": RANDOM.lognormal(0, 1, 100)})
    found = [(each.topic, each.text[0]) for each in cw.check(table).all_findings if each.level != "fine"]
    assert {("Outliers", "a"), ("Skew", "b")} <= set(found)
    assert ("Skew", "a") not in found


def test_typical_members_are_exact_in_a_large_table():
    values = RANDOM.normal(size=(9000, 3))
    part = cw.kmeans(values, 3, standardize=None)
    typical = part.typical(1)
    assert not typical["screened"].any()
    for number, position in zip((1, 2, 3), typical["position"], strict=True):
        rows = np.flatnonzero(part.labels == number)
        assert position == rows[cdist(values[rows], values[rows]).sum(axis=1).argmin()]


def test_profiles_of_nothing_but_noise_say_so():
    ex = cw.explore(APART, method="dbscan", radius=1e-6)
    assert (
        ask(ex, "profile descriptions")["error"] == "Every row is noise, so there is no cluster to describe."
    )


def test_the_data_heatmap_shows_row_scores_when_rows_are_standardised():
    table = cw.datasets.usarrests()
    ex = cw.explore(table, standardize="z", standardize_by="rows")
    tile = ask(ex, "matrix", start=0, end=50)["result"]
    ordered = table.iloc[ex.tree.leaf_order][[each["name"] for each in tile["variables"]]]
    np.testing.assert_allclose(tile["scores"].reshape(4, 50).T, zscore(ordered, axis=1, ddof=1), atol=1e-6)
    np.testing.assert_allclose(tile["values"].reshape(4, 50).T, ordered, rtol=1e-6)


@pytest.mark.parametrize("table", [cw.datasets.usarrests(), cw.datasets.mtcars()], ids=["arrests", "cars"])
def test_the_screen_the_report_and_the_command_line_agree(table, tmp_path):
    ex = cw.explore(table)
    vote = ask(ex, "vote", largest=None, extra=False, nbclust=False)["result"]
    verdict = f"{vote['structure']['title']}: {vote['structure']['evidence']}"
    report = ex.report(tmp_path / "report.html").read_text()
    assert verdict in report
    assert vote["summary"] in report
    assert f"compared k = 2 to {len(vote['votes']) + 1}" in report
    assert vote["structure"]["evidence"] in ex.save_html(tmp_path / "page.html").read_text()
    table.to_csv(tmp_path / "table.csv")
    assert verdict in label_file(str(tmp_path / "table.csv"), {}, {}, Outputs([str(tmp_path / "out.csv")]))


def test_six_groups_in_a_hundred_thousand_rows_open_on_six():
    random = np.random.default_rng(0)
    centres = 3 * random.normal(size=(6, 8))
    assert cw.explore(centres[random.integers(6, size=100_000)] + random.normal(size=(100_000, 8))).k == 6
