"""The agglomeration schedule: a tree's merges as SPSS tabulates them."""

import numpy as np
import pandas as pd

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy


def schedule_of(hierarchy: Hierarchy, rows: Ints, coefficients: Floats) -> pd.DataFrame:
    """A cluster is named by its first case, counting the input's rows from 1. Stage 0 means none."""
    n, first_rows = hierarchy.n, hierarchy.first_rows
    in_order = first_rows[hierarchy.left] < first_rows[hierarchy.right]
    first = np.where(in_order, hierarchy.left, hierarchy.right)
    second = np.where(in_order, hierarchy.right, hierarchy.left)
    stages = np.concatenate([np.zeros(n, np.intp), np.arange(1, n)])
    columns = {
        "cluster_1": rows[first_rows[first]] + 1,
        "cluster_2": rows[first_rows[second]] + 1,
        "coefficient": coefficients,
        "first_stage_1": stages[first],
        "first_stage_2": stages[second],
        "next_stage": np.append(stages[hierarchy.parents[n:-1]], 0),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, n, name="stage"))
