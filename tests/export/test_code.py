"""The code that the explorer writes is run, and must give the labels on screen."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cityblock

import clusterwidgets as cw
from clusterwidgets.analysis.methods.registry import WITHOUT_TREES


@pytest.fixture
def df():
    return cw.datasets.usarrests()


def check(ex, df, **known):
    code = ex.code()
    found = {"df": df, **known}
    exec(code, found)
    pd.testing.assert_series_equal(found["labels"], ex.labels)
    if ex.names:
        pd.testing.assert_series_equal(found["named_labels"], ex.named_labels)
    return code


def test_a_straight_cut_takes_three_lines(df):
    assert check(cw.explore(df, height=5), df).splitlines()[2:] == [
        'tree = cw.hierarchical(df, method="ward")',
        "part = tree.cut(k=4)",
        "labels = part.labels",
    ]


def test_edited_branches_small_clusters_and_names(df):
    ex = cw.explore(df, k=4, method="average")
    ex.split(2)
    ex.split(1)
    ex.min_size = 3
    ex.names = {1: 'The "rest"\\', 2: "Ávila\n😀"}
    check(ex, df)


@pytest.mark.parametrize(
    "options",
    [
        {"standardize": None, "metric": "minkowski", "p": float("inf")},
        {"weights": {"Murder": np.float64(3)}, "transform": {"Rape": "log"}, "columns": ["Murder", "Rape"]},
        {"metric": cityblock},
        {"metric": lambda a, b: abs(a - b).max()},
        {"of": "columns"},
        {"exclude": ["Alaska", "Texas"], "convention": "spss"},
        {"case_weights": np.arange(50.0) ** 3, "method": "kmeans"},
        {"method": "flexible", "beta": -0.5, "leaf_order": "optimal"},
    ],
)
def test_options(df, options):
    check(cw.explore(df, k=3, **options), df)


def test_a_function_of_ones_own_is_named(df):
    def largest(a, b):
        return abs(a - b).max()

    assert "# largest is your own" in check(cw.explore(df, k=3, metric=largest), df, largest=largest)


@pytest.mark.parametrize("family", [family.name for family in WITHOUT_TREES])
def test_each_family_after_a_change_of_method_and_of_k(df, family):
    ex = cw.explore(df, k=3, method="complete")
    ex.configure(method=family)
    check(ex, df)
    if ex.partition.takes_k:
        ex.k = 2
        check(ex, df)
    ex.close()


def test_clustering_a_cluster_again_and_refining_it_are_told_as_steps(df):
    ex = cw.explore(df, k=2, method="complete")
    ex.recluster(cluster=1)
    ex.k = 3
    ex.refine()
    code = check(ex, df)
    assert "exclude=step1.labels != 1" in code
    assert "start=step" in code
    assert code.count(" = cw.hierarchical") == 2


@pytest.mark.parametrize("rows", [range(20), range(2, 50)])
def test_clustering_a_selection_again(df, rows):
    ex = cw.explore(df, k=3)
    ex.recluster(list(rows))
    check(ex, df)


def test_results_made_outside_the_explorer(df):
    tree = cw.hierarchical(df)
    renumbered = tree.cut(6, min_size=4)
    renumbered = renumbered.reordered(np.arange(renumbered.k)[::-1])
    assert cw.explore(renumbered).labels.equals(renumbered.labels)
    for result in (
        renumbered,
        tree.cut(4).refine(),
        cw.hierarchical(df, method="single").cut(5, min_size=2).refine(),
        cw.kmeans(df, start=df.iloc[:3]),
        cw.kmeans(df, 3).reordered(np.array([2, 0, 1])),
    ):
        check(cw.explore(result), df)
    merges = linkage(df, "average")
    check(cw.explore(cw.from_linkage(merges, df), k=3), df, linkage=merges)
    check(cw.explore(cw.from_linkage(merges), k=3), None, linkage=merges)
