import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import clusterwidgets as cw


@pytest.fixture
def arrests():
    return cw.datasets.usarrests()


def same_tree(a, b):
    assert_allclose(cw.hierarchical(a).linkage, cw.hierarchical(b).linkage)


@pytest.mark.parametrize(
    ("name", "column", "reason"),
    [
        ("ID", np.arange(50), "identifier"),
        ("Unnamed: 0", np.arange(50), "identifier"),
        ("customer_id", np.arange(50.0), "identifier"),
        ("name", [f"s{i}" for i in range(50)], "identifier"),
        ("region", ["01", "02"] * 25, "categories"),
        ("cluster", np.arange(50) % 3, "earlier cluster result"),
        ("cluster_silhouette", np.linspace(0, 1, 50), "earlier cluster result"),
        ("flat", 0.1, "constant"),
        ("sparse", [1.0, 2, np.nan, np.nan, 5] * 10, "40% empty"),
        ("blank", np.nan, "100% empty"),
        ("when", pd.date_range("2020-01-01", periods=50), "dates"),
    ],
)
def test_columns_that_are_not_variables_are_left_out_and_named(arrests, name, column, reason):
    table = arrests.assign(**{name: column})
    same_tree(table, arrests)
    assert f"{name} (" in repr(cw.hierarchical(table))
    assert reason in repr(cw.hierarchical(table))


@pytest.mark.parametrize("name", ["paid", "acid", "humid", "income"])
def test_distinct_integers_under_an_ordinary_name_are_a_variable(arrests, name):
    assert name in cw.hierarchical(arrests.assign(**{name: np.arange(50)})).cut(2).centers


def test_assigning_the_labels_and_running_again_changes_nothing(arrests):
    arrests["cluster"] = cw.hierarchical(arrests).cut(4).labels
    pd.testing.assert_series_equal(cw.hierarchical(arrests).cut(4).labels, arrests["cluster"])


def test_incomplete_rows_are_counted_and_get_no_label(arrests):
    arrests.loc["Alaska", "Assault":] = np.nan
    tree = cw.hierarchical(arrests)
    same_tree(arrests, arrests.dropna())
    assert "1 incomplete row left out for too few cells: Alaska" in repr(tree)
    assert sorted(tree.leaf_order) == [0, *range(2, 50)]
    part = tree.cut(3)
    assert part.labels.index.equals(arrests.index)
    assert part.labels.index[part.labels.isna()].tolist() == ["Alaska"]
    assert np.isnan(part.silhouettes["Alaska"])


def test_columns_types_and_label(arrests):
    table = arrests.reset_index()
    tree = cw.hierarchical(table, columns=["Rape", "Murder"], label="state")
    assert_allclose(tree.linkage, cw.hierarchical(arrests[["Rape", "Murder"]]).linkage)
    assert "UrbanPop" not in cw.hierarchical(table, types={"UrbanPop": "nominal"}).cut(2).centers


def test_nullable_object_and_ordinal_columns_count_as_numbers(arrests):
    codes = np.arange(50) % 3
    ordinal = pd.Categorical.from_codes(codes, ["low", "mid", "high"], ordered=True)
    exotic = arrests.astype({"Assault": "Int64", "Murder": object, "Rape": "Float64"}).assign(level=ordinal)
    same_tree(exotic, arrests.assign(level=codes))


def test_repeated_row_names_and_duplicate_rows(arrests):
    twice = pd.concat([arrests, arrests])
    twice["cluster"] = cw.hierarchical(twice).cut(50).labels
    assert twice["cluster"].iloc[:50].tolist() == twice["cluster"].iloc[50:].tolist()
    assert cw.hierarchical(twice).cut(50).silhouette == 1


@pytest.mark.parametrize("standardize", ["z", None])
def test_the_callers_data_and_the_result_are_independent(standardize):
    x = np.random.default_rng(0).normal(size=(20, 3))
    before = x.copy()
    tree = cw.hierarchical(x, standardize=standardize)
    assert_allclose(x, before, rtol=0)
    x[:] = 0
    pd.testing.assert_frame_equal(tree.sweep(), cw.hierarchical(before, standardize=standardize).sweep())


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (pd.DataFrame(), {}, "0 rows"),
        ([[1, 2]], {}, "1 row"),
        (np.zeros((2, 2, 2)), {}, "shape"),
        (None, {}, "0 rows"),
        ({"a": [1, 1, 1], "b": [2, 2, 2]}, {}, "'a' .constant"),
        ({"a": ["x", "y", "z"]}, {}, "No column can be clustered on"),
        ({"a": [1, 2, np.nan, np.nan], "b": [np.nan, np.nan, 1, 2]}, {}, "2 complete rows"),
        (pd.DataFrame({"a": [1, np.inf, 2]}, list("xyz")), {}, "'a' is infinite in row 'y'"),
        ({"a": [1, 1e200, 2]}, {}, "too large"),
        (pd.DataFrame([[1, 2], [3, 5]], columns=["a", "a"]), {}, "More than one column is named 'a'"),
        ({"height": [1, 2]}, {"columns": ["heigth"]}, "Did you mean 'height'"),
        ({"a": [1, 2]}, {"columns": []}, "columns is empty"),
        ({"a": ["1", "x", "3"]}, {"types": {"a": "numeric"}}, "holds 'x' in row 1"),
        ({"a": [1, 2]}, {"method": "wards"}, "Did you mean 'ward'"),
        ({"a": [1, 2]}, {"metric": "nope"}, "metric='nope'"),
        ({"a": [1, 2]}, {"standardize": "nope"}, "standardize='nope'"),
        (squareform(pdist(np.eye(5) * np.arange(5))), {}, 'metric="precomputed"'),
        (np.ones((3, 2)), {"metric": "precomputed"}, "square"),
        ([[0, 1], [2, 0]], {"metric": "precomputed"}, "symmetric"),
        ([[1, 2], [2, 1]], {"metric": "precomputed"}, "diagonal"),
        ([[0, -1], [-1, 0]], {"metric": "precomputed"}, "negative"),
        ([[0, np.nan], [np.nan, 0]], {"metric": "precomputed"}, "finite"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(data, **options)


def test_an_unknown_keyword_is_an_error(arrests):
    with pytest.raises(TypeError, match="standardise"):
        cw.hierarchical(arrests, standardise="z")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("usarrests", (50, 4)),
        ("iris", (150, 5)),
        ("mtcars", (32, 11)),
        ("utilities", (22, 8)),
        ("ecuador", (24, 8)),
    ],
)
def test_bundled_tables_carry_their_source(name, shape):
    table = getattr(cw.datasets, name)()
    assert table.shape == shape
    assert table.attrs["source"]


def test_label_may_name_the_index(arrests):
    assert (
        cw.hierarchical(arrests, label="state").cut(3).labels.equals(cw.hierarchical(arrests).cut(3).labels)
    )
