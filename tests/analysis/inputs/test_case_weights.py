import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import clusterwidgets as cw

TABLE = pd.DataFrame(
    {"x": [0.0, 1, 2, 10, 11, 13, np.nan], "y": [1.0, 0, 2, 9, 12, 10, 4], "w": [1, 2, 3, 0.5, 0.5, 4, 7]},
    index=list("abcdefg"),
)


def from_file():
    table = TABLE.copy()
    table.attrs["weight"] = "w"
    return table


@pytest.mark.parametrize(
    ("table", "given"),
    [
        (TABLE, "w"),
        (TABLE, TABLE["w"]),
        (TABLE[["x", "y"]], TABLE["w"].to_numpy()),
        (TABLE[["x", "y"]], TABLE["w"].iloc[::-1]),
        (from_file(), None),
    ],
)
def test_weights_reach_sizes_and_centres_and_are_no_variable(table, given):
    part = cw.hierarchical(table, case_weights=given).cut(2)
    assert part.space.variables == ["x", "y"]
    assert_allclose(part.space.case_weights, TABLE["w"][:6])
    assert (part.sizes.tolist(), part.counts.tolist()) == ([6, 5], [3, 3])
    assert_allclose(part.centers.loc[1], [8 / 6, 7 / 6])
    assert "weighted by" in repr(part)


def test_the_files_weight_is_announced_and_can_be_turned_off():
    assert "as the file says" in " ".join(cw.hierarchical(from_file()).cut(2).notes)
    assert cw.hierarchical(from_file(), case_weights=False).cut(2).sizes.tolist() == [3, 3]
    assert cw.hierarchical(from_file(), of="columns").space.case_weights is None


def test_a_precomputed_matrix_takes_weights():
    matrix = cw.distances(TABLE[["x", "y"]].dropna())
    for table, given in ((matrix, TABLE["w"]), (matrix.assign(w=TABLE["w"]), "w")):
        assert cw.hierarchical(table, metric="precomputed", case_weights=given).cut(2).sizes.tolist() == [
            6,
            5,
        ]


def test_a_row_without_a_weight_is_labelled_but_not_counted():
    part = cw.hierarchical(TABLE[["x", "y"]], case_weights=[np.nan, 0, 1, 1, 1, 1, 1]).cut(2)
    assert (part.sizes.tolist(), part.labels["a"]) == ([1, 3], 1)
    assert "not counted: 2 rows" in repr(part)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"case_weights": "W"}, "Did you mean 'w'"),
        ({"case_weights": [1, 2]}, "each of the 7 rows"),
        ({"case_weights": [1, 1, -1, 1, 1, 1, 1]}, "Row 'c' has the case weight -1"),
        ({"case_weights": [0] * 6 + [1], "missing": "drop"}, "Every case weight is 0"),
        ({"case_weights": list("abcdefg")}, "must be numbers"),
        ({"case_weights": True}, "a column's name"),
        ({"case_weights": pd.Series(np.ones(7))}, "not indexed like the table"),
        ({"case_weights": "w", "columns": ["x", "w"]}, "cannot also be a variable"),
        ({"case_weights": "w", "of": "columns"}, "does not apply to clusters of columns"),
    ],
)
def test_bad_weights_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(TABLE, **options)
