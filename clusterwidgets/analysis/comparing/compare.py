"""`compare`: two trees, two partitions, or the linkages of one table."""

from collections.abc import Iterable
from typing import Any, Unpack

from clusterwidgets.analysis.choosing.best_k import refuse_options
from clusterwidgets.analysis.comparing.agreement import Labelling, PartitionComparison
from clusterwidgets.analysis.comparing.ranking import LinkageRanking, rank_linkages
from clusterwidgets.analysis.comparing.tanglegram import TreeComparison
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.keywords import TABLE, TableOptions
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import checked, spelled_out


@spelled_out()
def compare(
    first: Any,
    second: Any = None,
    *,
    untangle: bool | None = None,
    power: float | None = None,
    methods: Iterable[str] | None = None,
    sample: int | None = None,
    **options: Unpack[TableOptions],
) -> TreeComparison | PartitionComparison | LinkageRanking:
    """Compare two clusterings of the same rows or, given one table or tree, rank its linkages.

    Two trees give a `TreeComparison`. Anything else gives a `PartitionComparison`: a side may be a
    `Partition`, one label a row (known classes, say), or a tree, which is cut into as many clusters as the
    other side has. Rows are matched by index, and those on one side only are left out.

    Parameters:
        first, second: What to compare.
        untangle: For two trees: whether to turn their branches to face each other. Default: True.
        power: For two trees: the exponent of entanglement. Default: 1.5, as in R's dendextend.
        methods: For a ranking: the linkages. Default: the classical ones that suit the measure.
        sample: For a ranking of a large table: build the trees on this many random rows.
        **options: For a ranking of a table, as in `hierarchical`.

    Returns:
        A `TreeComparison`, a `PartitionComparison` or, without `second`, a `LinkageRanking`.

    Examples:
        >>> import clusterwidgets as cw
        >>> df = cw.datasets.iris()
        >>> round(cw.compare(cw.kmeans(df, 3), df["Species"]).adjusted_rand, 2)
        0.62
    """
    for_trees, given = {"untangle": untangle, "power": power}, checked(TABLE, options)
    if second is None:
        _refuse(for_trees, "two trees")
        if not isinstance(first, Tree | Partition):
            return rank_linkages(build_space(first, options), None, methods, sample)
        refuse_options(first, given)
        own = first if isinstance(first, Tree) else first.tree
        return rank_linkages(first.space, own if own and own.space is first.space else None, methods, sample)
    _refuse({"methods": methods, "sample": sample, **given}, "ranking the linkages of one table")
    if isinstance(first, Tree) and isinstance(second, Tree):
        return TreeComparison(first, second, untangle is None or untangle, 1.5 if power is None else power)
    _refuse(for_trees, "two trees")
    return PartitionComparison(_cut_like(first, second), _cut_like(second, first))


def _cut_like(side: Any, other: Any) -> Any:
    if not isinstance(side, Tree):
        return side
    return side.cut(min(max(len(Labelling.of(other).names) - 1, 1), side.n))


def _refuse(keywords: dict[str, Any], use: str) -> None:
    if given := [keyword for keyword, value in keywords.items() if value is not None]:
        raise ValueError(f"{given[0]} applies only to {use}. Leave it out.")
