import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.cluster.hierarchy import linkage

import clusterwidgets as cw

VALUES = np.array([[1, 9], [2, 7], [8, 1], [9, 4], [5, 5]])


@pytest.mark.parametrize(
    "names", [[False, True], pd.Index([True, "other"]), pd.CategoricalIndex([False, True])]
)
def test_columns_named_true_and_false(names):
    table = pd.DataFrame(VALUES, columns=names)
    tree = cw.hierarchical(table, standardize=None)
    np.testing.assert_allclose(tree.linkage, linkage(VALUES, "ward"))
    assert tree.variables == list(map(str, names))
    part = cw.kmeans(table, 2)
    assert part.predict(table).equals(part.labels)
    assert table.columns.equals(pd.Index(names))


@pytest.mark.parametrize("scale", [1, 10**20])
def test_polars_integers_of_128_bits(scale):
    table = pl.DataFrame(
        {"a": pl.Series([int(x) * scale for x in VALUES[:, 0]], dtype=pl.Int128), "b": VALUES[:, 1]}
    )
    np.testing.assert_allclose(cw.hierarchical(table).linkage, cw.hierarchical(VALUES).linkage)
