"""The views that compare an explorer's result with another, as widgets of their own."""

from typing import Any

from clusterwidgets.analysis.comparing.agreement import PartitionComparison, shared_items
from clusterwidgets.analysis.comparing.tanglegram import TreeComparison
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.payload.trust import Given
from clusterwidgets.widgets.explorer import ClusterExplorer, explore
from clusterwidgets.widgets.views import View


class _Comparison(View):
    def __init__(self, first: Any, given: Given | None, **widget_options: Any) -> None:
        super().__init__(explore(first) if isinstance(first, Tree | Partition) else first, **widget_options)
        self._given = given
        if given:
            self._name = f"{self.name}:{given.token}"


class Tanglegram(_Comparison):
    """Two trees face to face with a cut to drag on each, and the cross-table of the two cuts.

    Pass the result of `compare`, two trees, or an explorer and a tree; with an explorer alone, a menu
    chooses the other linkage. The attribute `explorer` holds the first tree's cut and the selection.
    """

    name = "tanglegram"

    def __init__(
        self,
        first: TreeComparison | Tree | ClusterExplorer,
        second: Tree | None = None,
        **widget_options: Any,
    ) -> None:
        given = None if second is None else Given(second)
        if isinstance(first, TreeComparison) and second is None:
            given = Given(first.second, first.untangle, first.power)
            first = first.first
        own = first.tree if isinstance(first, ClusterExplorer) else first
        if not isinstance(own, Tree) or (given and not isinstance(given.other, Tree)):
            raise ValueError("A tanglegram needs two trees. For partitions, use ComparisonTable.")
        if given:
            shared_items(own.space, given.other.space)
        super().__init__(first, given, **widget_options)


class ComparisonTable(_Comparison):
    """The cross-table of two partitions, whose cells select their rows.

    Pass the result of `compare`, or a partition or explorer and then a partition or one label a row; with
    an explorer alone, a menu chooses the other method. The attribute `explorer` holds the selection.
    """

    name = "agreement"

    def __init__(
        self,
        first: PartitionComparison | Partition | ClusterExplorer,
        second: Any = None,
        **widget_options: Any,
    ) -> None:
        if isinstance(first, PartitionComparison) and second is None:
            swap = not isinstance(first.first, Partition)
            first, second = (first.second, first.first) if swap else (first.first, first.second)
        own = first.partition if isinstance(first, ClusterExplorer) else first
        if not isinstance(own, Partition) or isinstance(second, Tree):
            raise ValueError("A comparison table needs a partition first. For two trees, use Tanglegram.")
        if second is not None:
            PartitionComparison(own, second)
        super().__init__(first, None if second is None else Given(second), **widget_options)
