import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import clusterwidgets as cw

ARRESTS = cw.datasets.usarrests()
OUT = ["Alaska", "Nevada"]
MASK = ARRESTS.index.isin(OUT)


@pytest.mark.parametrize(
    "exclude",
    [OUT, set(OUT), MASK, pd.Series(MASK, ARRESTS.index)[::-1], {"positions": np.flatnonzero(MASK)}],
    ids=["names", "set", "mask", "reordered series", "positions"],
)
def test_excluded_rows_play_no_part_and_keep_their_place(exclude):
    part = cw.hierarchical(ARRESTS, exclude=exclude).cut(4)
    assert_allclose(part.tree.linkage, cw.hierarchical(ARRESTS.drop(OUT)).linkage)
    assert part.labels.index.equals(ARRESTS.index)
    assert part.labels.isna().tolist() == MASK.tolist()
    assert "2 rows left out on request: Alaska, Nevada." in repr(part)
    assert "incomplete" not in repr(part)


@pytest.mark.parametrize("options", [{"metric": "gower"}, {"of": "columns"}, {"per": "UrbanPop"}])
def test_with_other_keywords(options):
    found = cw.hierarchical(ARRESTS, exclude=OUT, **options)
    assert_allclose(found.linkage, cw.hierarchical(ARRESTS.drop(OUT), **options).linkage)


def test_a_precomputed_matrix_loses_the_row_and_its_column():
    matrix = cw.distances(ARRESTS)
    found = cw.hierarchical(matrix, metric="precomputed", exclude=OUT)
    assert_allclose(found.linkage, cw.hierarchical(matrix.loc[~MASK, ~MASK], metric="precomputed").linkage)
    assert found.cut(3).labels.isna().tolist() == MASK.tolist()
    assert "Alaska" in repr(found)
    expected = found.cut(3).predict(matrix.loc[OUT, ~MASK].to_numpy()).tolist()
    for columns in (matrix.columns[::-1], matrix.columns[~MASK][::-1]):
        assert found.cut(3).predict(matrix.loc[OUT, columns]).tolist() == expected


def test_a_faulty_row_can_be_excluded_and_is_told_apart_from_incomplete_ones():
    table = ARRESTS.reset_index(names="state")
    table.loc[1, "Murder"], table.loc[0, "Rape"] = np.inf, np.nan
    for exclude in ("Alaska", 1):
        notes = repr(cw.hierarchical(table, exclude=exclude, missing="drop"))
        assert "1 row left out on request: Alaska." in notes
        assert "1 incomplete row left out: Alabama." in notes


@pytest.mark.parametrize(
    ("exclude", "message"),
    [
        (["Alaksa"], "Did you mean 'Alaska'"),
        ([3], "not a row"),
        ([True, False], "each of 50 rows"),
        ({"positions": [50]}, "from 0 to 49"),
        ({"rows": [1]}, "exclude takes"),
        (ARRESTS.index[1:], "leaves 1 of 50"),
    ],
)
def test_refusals(exclude, message):
    with pytest.raises(ValueError, match=message):
        cw.hierarchical(ARRESTS, exclude=exclude)
