"""Which cuts are worth looking at first."""

from collections.abc import Sequence

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.agreement import adjusted_rand, cross_table
from clusterwidgets.engine.validity.gaps import Gap

MOST_CLUSTERS = 60
# Without real gaps, or with a silhouette below `WEAK`, k stays small, and a near tie goes to the smaller.
FEW_CLUSTERS = 4
WEAK, NEAR_TIE = 0.25, 0.03
# In standard errors, as `Gap.excess`.
REAL_GAP = 0.5


def suggested_cuts(hierarchy: Hierarchy, silhouette_by_k: Floats, gaps: Sequence[Gap]) -> list[int]:
    """The best first: that of the best silhouette, and further for as long as most splits follow real gaps.

    The silhouette alone would leave near groups joined where others lie far off.
    """
    n = hierarchy.n
    ks = np.arange(2, min(len(gaps) + 1, n - 1) + 1)
    if not len(ks):
        return []
    is_real = np.array([gap.excess > REAL_GAP for gap in gaps[: len(ks)]])
    peeled = np.minimum(hierarchy.sizes[hierarchy.left[n - ks]], hierarchy.sizes[hierarchy.right[n - ks]])
    is_substantial = is_real | (peeled > max(min(2, n / 10), min(0.05 * n, np.sqrt(n) / 2)))
    widths = np.nan_to_num(silhouette_by_k[ks - 1], nan=-1) - 2 * ~is_substantial
    # Each real gap pays for two more clusters.
    widths[ks > FEW_CLUSTERS + 2 * is_real.sum()] -= 2
    tie = NEAR_TIE if not is_real.any() else NEAR_TIE / 3 if widths.max() < WEAK else 0
    best = int(np.argmax(widths >= widths.max() - tie))
    best += int(np.cumsum(np.append(0, np.where(is_real[best + 1 :], 1.0, -0.9))).argmax())
    others = [place for place in np.argsort(-widths, kind="stable") if place != best and widths[place] > -1]
    return ks[[best, *others]].tolist()


def agreement_at(hierarchy: Hierarchy, k: int, rows: Ints, groups: Ints) -> float:
    """The adjusted Rand index of a cut with the groups of some rows."""
    edges = hierarchy.starts[hierarchy.cut_nodes(k)]
    return adjusted_rand(cross_table(np.searchsorted(edges, hierarchy.starts[rows], "right"), groups))


def closest_cut(hierarchy: Hierarchy, rows: Ints, groups: Ints) -> tuple[int, float]:
    """The k that agrees best with these groups, and its index. Only a few more are tried than they are."""
    count = int(groups.max()) + 1
    ks = range(2, min(count + 3, hierarchy.n) + 1)
    agreements = [agreement_at(hierarchy, k, rows, groups) for k in ks]
    best = int(np.argmax(np.array(agreements) >= max(agreements) - 0.005))
    return ks[best], agreements[best]
