"""The first step: any number of rows, summarised in a bounded number of sub-clusters."""

from collections.abc import Sequence

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.measures.repeats import first_equal_rows
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.twostep.features import Layout, Limits, Summary
from clusterwidgets.engine.twostep.merging import agglomerate


def summarise(
    rows: Floats, layout: Layout, limits: Limits, seed: int | None, start: Summary | None = None
) -> tuple[Summary, Ints]:
    """Add rows to a summary, in their own order or in one drawn from `seed`. Also each row's owner."""
    nothing = np.empty((0, layout.width))
    start = start or Summary(nothing, nothing, limits.threshold)
    require_memory(
        40.0 * layout.width * min(limits.capacity, len(rows) + len(start.leaves)),
        f"A CF tree of {layout.continuous:,} continuous variables and {layout.categories.sum():,} categories",
        "Leave out the columns with the most categories, or lower branches or levels.",
    )
    room = limits.capacity - len(start.leaves)
    distinct = None if start.threshold or len(start.noise) else _distinct(rows, room)
    if distinct is not None:
        firsts, owners = distinct
        leaves = layout.of_rows(rows[firsts])
        counts = np.bincount(owners)
        leaves[:, 0] = counts
        layout.tallies(leaves)[:] *= counts[:, None]
        return Summary(np.vstack([start.leaves, leaves]), nothing, 0.0), owners + len(start.leaves)

    from clusterwidgets.engine.twostep.tree import grow

    return _by_first_row(*grow(rows, layout, limits, seed, start))


def _distinct(rows: Floats, room: int) -> tuple[Ints, Ints] | None:
    """The first of each distinct row and each row's position among those, if there is room for them."""
    # The first rows settle it for nearly every large table.
    for some in (rows[: 4 * room + 1], rows):
        firsts, owners = np.unique(
            first_equal_rows(some) if len(some) else np.empty(0, np.intp), return_inverse=True
        )
        if len(firsts) > room:
            return None
    return firsts, owners


def _by_first_row(summary: Summary, owners: Ints) -> tuple[Summary, Ints]:
    count = len(summary.leaves)
    firsts = np.full(count + len(summary.noise), len(owners))
    np.minimum.at(firsts, owners, np.arange(len(owners)))
    order = np.concatenate([np.argsort(firsts[:count], kind="stable"), np.arange(count, len(firsts))])
    return Summary(summary.leaves[order[:count]], summary.noise, summary.threshold), np.argsort(order)[owners]


def combine(summaries: Sequence[Summary], layout: Layout, limits: Limits) -> tuple[Summary, list[Ints]]:
    """One summary for the rows of several, and where each entry of each of them went."""
    leaves, to_leaves = _at_most(np.vstack([each.leaves for each in summaries]), layout, limits.capacity)
    noise, to_noise = _at_most(np.vstack([each.noise for each in summaries]), layout, limits.capacity)
    moves = zip(
        np.split(to_leaves, np.cumsum([len(each.leaves) for each in summaries])[:-1]),
        np.split(to_noise + len(leaves), np.cumsum([len(each.noise) for each in summaries])[:-1]),
        strict=True,
    )
    threshold = max(each.threshold for each in summaries)
    return Summary(leaves, noise, threshold), [np.concatenate(pair) for pair in moves]


def _at_most(features: Floats, layout: Layout, most: int) -> tuple[Floats, Ints]:
    if len(features) <= most:
        return features, np.arange(len(features))
    hierarchy = Hierarchy(agglomerate(features, layout))
    nodes = hierarchy.cut_nodes(most)
    groups = hierarchy.labels(nodes, hierarchy.first_rows[nodes]) - 1
    return layout.pooled(features, groups), groups
