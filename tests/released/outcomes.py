"""What a saved file gives, as plain values. Only what a user can reach is read."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw

HERE = Path(__file__).parent
SAVED, TABLES = HERE / "saved", HERE / "tables"
ROW_NAMES = {"countries": "country", "cells": "cell", "animals": "animal"}
# A CSV file has no ordered type. The alphabetical order of `mood` is wrong, but it is what its user gave.
ORDERED = {"visits": ["never", "sometimes", "often"], "mood": ["bad", "excellent", "fair", "good"]}


def read(name, new=False):
    """By pandas, so that the tables stay the same whatever `cw.read_table` comes to make of them."""
    path = TABLES / f"{name}{'_new' if new else ''}.csv"
    # Arrow reads a number to its last bit, which is all that the totals in `shares` differ by.
    table = pd.read_csv(path, index_col=ROW_NAMES.get(name), engine="pyarrow")
    ordered = {column: levels for column, levels in ORDERED.items() if column in table}
    return table.astype({column: pd.CategoricalDtype(levels, True) for column, levels in ordered.items()})


def plain(value):
    """As JSON holds it: keys are text, and None is a missing value."""
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray | pd.Series | pd.Index):
        return [plain(each) for each in (value.astype(object) if isinstance(value, pd.Series) else value)]
    if pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    return float(f"{value:.10g}") if isinstance(value, float) and math.isfinite(value) else value


def close_to(expected):
    """Equal to the same plain values, but for rounding in the decimal numbers."""
    if isinstance(expected, dict):
        return {key: close_to(each) for key, each in expected.items()}
    if isinstance(expected, list):
        return [close_to(each) for each in expected]
    return pytest.approx(expected, rel=1e-6, abs=1e-9) if isinstance(expected, float) else expected


def outcome(loaded, case):
    """`case` names the `table`, the `other_k` to try and, if it can be asked for, a column to `cross`."""
    if isinstance(loaded, cw.ClusterExplorer):
        return plain(of_explorer(loaded, case))
    if isinstance(loaded, cw.Tree):
        return plain(of_tree(loaded) | of_partition(loaded.cut(k=3), case) | of_other_k(loaded, case))
    if isinstance(loaded, cw.Partition):
        return plain(of_partition(loaded, case) | of_other_k(loaded, case))
    return plain(of_model(loaded, case))


def of_tree(tree):
    return {"heights": tree.linkage[:, 2], "leaf_order": tree.leaf_order}


def of_partition(part, case):
    found = {
        "labels": part.labels,
        "sizes": part.sizes.to_dict(),
        "silhouette": part.silhouette,
        "wss": part.wss,
        "centers": part.centers.to_dict("list"),
        "method": part.describe_method(),
        "predicted": part.predict(to_predict(case)),
    }
    if "cross" in case:
        found["crossed"] = part.crosstab(case["cross"]).counts.to_dict("list")
    return found


def to_predict(case):
    """New rows or, where the columns were clustered, those columns again."""
    if case.get("of_columns"):
        return read(case["table"]).select_dtypes("number")
    return read(case["table"], new=True)


def of_other_k(result, case):
    k, tree = case["other_k"], result if isinstance(result, cw.Tree) else result.tree
    if tree is not None:
        return {"labels_at_other_k": tree.cut(k=k).labels}
    if result.takes_k:
        return {"labels_at_other_k": result.refit(k=k).labels}
    return {"parameters": dict(result.parameters), "labels_refitted": result.refit().labels}


def of_explorer(ex, case):
    found = of_partition(ex.partition, case) | {
        "labels": ex.labels,
        "k": ex.k,
        "height": ex.height,
        "names": dict(ex.names),
        "colors": dict(ex.colors),
        "selection": list(ex.selection),
        "min_size": ex.min_size,
    }
    names = {"df": read(case["table"])}
    exec(ex.code(), names)
    found["labels_by_code"] = names["labels"]
    ex.k = case["other_k"]
    ex.wait()
    found |= {
        "labels_at_other_k": ex.labels,
        "names_at_other_k": dict(ex.names),
        "colors_at_other_k": dict(ex.colors),
    }
    ex.close()
    return found


def of_model(model, case):
    """TwoStep's XML holds no rows, so the table's are labelled as new ones."""
    table, new = read(case["table"]), read(case["table"], new=True)
    return {
        "labels": model.predict(table),
        "method": model.describe_method(),
        "predicted": model.predict(new),
        "labels_at_other_k": model.cut(case["other_k"]).predict(table),
        "labels_after_update": model.update(new.dropna()).predict(table),
    }
