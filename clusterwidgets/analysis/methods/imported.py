"""`from_linkage`: a tree that SciPy or scikit-learn built."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.building import TREE_COLUMNS, build_space
from clusterwidgets.analysis.inputs.choices import Choices
from clusterwidgets.analysis.inputs.keywords import of_table
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.hierarchical import OrderOptions, in_leaf_order, require_leaf_order
from clusterwidgets.analysis.results.family import Family
from clusterwidgets.analysis.results.linkages import IMPORTED
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import (
    Options,
    checked,
    described,
    spelled_out,
)
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.linkage.job import Merges

WITHOUT_TABLE = (
    "This tree came without its table, so distances are its own merge heights, which flatter its clusters."
)


@spelled_out()
def from_linkage(
    source: Any, data: Any = None, *, names: Sequence[Any] | None = None, **options: Unpack[OrderOptions]
) -> Tree:
    """Take over an existing tree, to cut, measure and explore it.

    The keywords say how to measure `data`, and never change the tree. Nothing is standardised unless you
    ask, and a model's own `metric` is the default.

    Parameters:
        source: SciPy's linkage matrix, or a fitted `AgglomerativeClustering` with `distances_`.
        data: The table it was built from, with a row for each leaf, in the same order. Without it,
            the tree's own merge heights stand in for distances.
        names: Without `data`, what the leaves are called.
        **options: As in `hierarchical`.

    Returns:
        The same tree, with all that one from `hierarchical` can do but be built again.

    Examples:
        >>> import clusterwidgets as cw
        >>> from scipy.cluster.hierarchy import linkage
        >>> df = cw.datasets.usarrests()
        >>> cw.from_linkage(linkage(df, "average"), df).cut(3).sizes.tolist()
        [20, 16, 14]
    """
    given = checked(described(OrderOptions), options)
    is_model = hasattr(source, "fit")
    linkage = _linkage_of_model(source) if is_model else _linkage_of_matrix(source)
    if data is None:
        if described_table := of_table(given):
            raise ValueError(
                f"{next(iter(described_table))} describes a table. Pass data too, or leave it out."
            )
        return importing(linkage, [WITHOUT_TABLE])(
            _merge_heights(linkage, names), {**given, "metric": "precomputed"}
        )
    if names is not None:
        raise ValueError(
            "names is for a tree without data. Name the rows by the table's index, or with label."
        )
    given.setdefault("standardize", None)
    if type(source).__name__ == "FeatureAgglomeration":
        given.setdefault("of", "columns")
    if is_model and (metric := getattr(source, "metric", None)) is not None:
        given.setdefault("metric", {"l1": "manhattan", "l2": "euclidean"}.get(metric, metric))
    # The tree says how many rows were clustered, whatever would be left out here.
    rows = len(linkage) + 1
    for other in ({}, {"keep_totals": True}, {"missing": "drop"}, {"keep_totals": True, "missing": "drop"}):
        with suppress(Refusal):
            if (space := build_space(data, of_table(other | given))).n == rows:
                choices = Choices(checked(described(OrderOptions), other | given))
                return importing(linkage, []).derive(data, choices, choices, space)
    return importing(linkage, [])(data, given)


def importing(linkage: Floats, remarks: list[str]) -> Family:
    """The method that gives this tree, however its table is measured."""
    fit = partial(_fit, linkage, remarks)
    return Family(IMPORTED.name, IMPORTED.label, "", "from_linkage", fit, described(OrderOptions))


def _fit(linkage: Floats, remarks: list[str], space: Space, keywords: Options) -> Tree:
    if space.n != len(linkage) + 1:
        raise ValueError(
            " ".join(
                [
                    f"The tree has {len(linkage) + 1:,} leaves, and data has {space.n:,} usable rows.",
                    *space.describe_left_out(),
                    "Pass the very rows that were clustered.",
                ]
            )
        )
    require_leaf_order(keywords["leaf_order"], space)
    merges = in_leaf_order(Merges(linkage), keywords["leaf_order"], space)
    return Tree(space, IMPORTED, merges, keywords, remarks)


def _linkage_of_model(model: Any) -> Floats:
    kind = type(model).__name__
    if not hasattr(model, "children_"):
        raise ValueError(f"This {kind} holds no tree. Pass an AgglomerativeClustering after calling fit.")
    if not hasattr(model, "distances_"):
        raise ValueError(f"This {kind} kept no heights. Fit it again with compute_distances=True.")
    if len(model.children_) != model.n_leaves_ - 1:
        raise ValueError(f"This {kind} stopped before the root. Fit it again with compute_full_tree=True.")
    return checked_linkage(np.column_stack([model.children_, model.distances_]))


def _linkage_of_matrix(source: Any) -> Floats:
    expected = "source must be SciPy's (n-1) x 4 linkage matrix, or a fitted scikit-learn model"
    try:
        matrix = np.array(source, float)
    except (TypeError, ValueError):
        raise ValueError(f"{expected}, and this {type(source).__name__} is neither.") from None
    if matrix.ndim != 2 or matrix.shape[1] != 4 or not len(matrix):
        raise ValueError(f"{expected}; its shape is {matrix.shape}. To cluster a table, call hierarchical.")
    linkage = checked_linkage(matrix[:, :3])
    _refuse(linkage[:, 3] != matrix[:, 3], "has a size that is not the sum of its children's")
    return linkage


def checked_linkage(merges: Floats) -> Floats:
    """The linkage matrix of these children and heights."""
    n, children, heights = len(merges) + 1, merges[:, :2], merges[:, 2]
    exists = (children >= 0) & (children < np.arange(n, 2 * n - 1)[:, None]) & (children == children.round())
    _refuse(~exists.all(axis=1), "joins a node that does not exist yet")
    nodes = children.astype(np.intp)
    _refuse((np.bincount(nodes.ravel())[nodes] > 1).any(axis=1), "joins a node that is joined twice")
    _refuse(~np.isfinite(heights) | (heights < 0), "has a negative, infinite or missing height")
    sizes = [1] * n
    for a, b in nodes.tolist():
        sizes.append(sizes[a] + sizes[b])
    return np.column_stack([merges, sizes[n:]]).astype(float)


def _refuse(wrong: np.ndarray | np.bool_, fault: str) -> None:
    if wrong.any():
        raise ValueError(
            f"Row {wrong.argmax()} of the linkage {fault}. Pass it as SciPy's linkage returns it."
        )


def _merge_heights(linkage: Floats, names: Sequence[Any] | None) -> pd.DataFrame:
    """What a square matrix of the heights would say, in three columns."""
    tree = Hierarchy(linkage)
    n, places = tree.n, tree.starts[: tree.n]
    if names is not None and len(names) != n:
        raise ValueError(f"names has {len(names):,} entries, and the tree has {n:,} leaves. Give one a leaf.")
    merges = np.append(tree.gap_merges, n - 1)[places]
    columns = zip(TREE_COLUMNS, (places, merges, np.append(tree.heights, 0)[merges]), strict=True)
    return pd.DataFrame(dict(columns), None if names is None else pd.Index(names))
