"""The second step: a hierarchy over the sub-clusters, and the choice of a cut."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, worker_pool
from clusterwidgets.engine.twostep.features import Layout

# The criterion has levelled off once a step gains less than this share of the first step's gain.
LEVELLED_OFF = 0.04
# A ratio of distances wins outright if it is this many times the next.
CLEAR_LEAD = 1.15
# From this many cells in all pairs of features, the kernel repays loading.
COMPILED_FROM = 100_000_000


def _by_numpy(features: Floats, layout: Layout, firsts: Ints, second: Ints) -> Floats:
    return layout.between(features[firsts], features[second[0]])[:, None]


def agglomerate(features: Floats, layout: Layout) -> Floats:
    """SciPy's linkage matrix from merging the closest two features, again and again."""
    n = len(features)
    require_memory(16.0 * n * n, f"Merging {n:,} sub-clusters", "Lower branches or levels.")
    features, linkage = features.copy(), np.empty((n - 1, 4))
    apart = np.full((n, n), np.inf)
    with task("Merging sub-clusters", 2 * n) as advance, worker_pool() as pool:
        between: Callable[[Ints, Ints], Floats] = partial(_by_numpy, features, layout)
        band = 1
        if n * n * layout.width > COMPILED_FROM:
            from clusterwidgets.engine.twostep.tree import compiled_distances

            between, band = compiled_distances(features, layout, pool), 16
        for rows in blocks(n, band):
            apart[: rows.stop, rows] = between(np.arange(rows.stop), np.arange(rows.start, rows.stop))
            advance(rows.stop - rows.start)
        apart = np.minimum(apart, apart.T)
        np.fill_diagonal(apart, np.inf)
        nodes, sizes, live = np.arange(n), np.ones(n), np.arange(n)
        partners = apart.argmin(axis=1)
        for step in range(n - 1):
            closest = live[apart[live, partners[live]].argmin()]
            kept, gone = sorted((closest, partners[closest]))
            sizes[kept] += sizes[gone]
            linkage[step] = nodes[kept], nodes[gone], apart[kept, gone], sizes[kept]
            nodes[kept], features[kept] = n + step, layout.pooled(features[[kept, gone]])[0]
            live = live[live != gone]
            apart[kept, live] = apart[live, kept] = between(live, np.array([kept]))[:, 0]
            apart[kept, kept] = apart[:, gone] = np.inf
            known = partners[live]
            stale = live[(known == kept) | (known == gone) | (apart[live, kept] < apart[live, known])]
            for some in (stale, [kept]):
                partners[some] = apart[some].argmin(axis=1)
            advance(1)
    return linkage


@dataclass(frozen=True)
class Criteria:
    """By the number of clusters, from 1."""

    bic: Floats
    aic: Floats
    # The least distance among k clusters over that among k + 1; NaN where there is none.
    ratios: Floats


def criteria(features: Floats, hierarchy: Hierarchy, layout: Layout, most: int) -> Criteria:
    most = min(most, hierarchy.n)
    fits = np.empty(most)
    finest = hierarchy.cut_nodes(most)
    pooled = layout.pooled(features, hierarchy.labels(finest, np.arange(most)) - 1)
    for k in range(1, most + 1):
        nodes = hierarchy.cut_nodes(k)
        groups = hierarchy.labels(nodes, nodes)[hierarchy.first_rows[finest]] - 1
        fits[k - 1] = layout.log_likelihoods(layout.pooled(pooled, groups)).sum()
    observed = np.count_nonzero(layout.tallies(features).any(axis=0))
    parameters = np.arange(1, most + 1) * (2 * layout.continuous + observed - len(layout.categories))
    least = np.concatenate([[np.nan], hierarchy.heights[::-1] ** (2 if layout.euclidean else 1), [np.nan]])
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = least[:most] / least[1 : most + 1]
    return Criteria(parameters * np.log(features[:, 0].sum()) - 2 * fits, 2 * parameters - 2 * fits, ratios)


def choose_k(criterion: Floats, ratios: Floats) -> int:
    """Where the criterion levels off bounds k, and the sharpest jump in distance up to there sets it."""
    gains = -np.diff(criterion)
    if not len(gains) or gains[0] <= 0:
        return 1
    level = np.flatnonzero(gains / gains[0] < LEVELLED_OFF)
    bound = level[0] + 1 if len(level) else len(criterion)
    # With a cluster for every sub-cluster, the next distance would be one within a sub-cluster.
    candidates = np.nan_to_num(ratios[1:bound], nan=np.inf, posinf=np.inf)
    best = np.argsort(-candidates, kind="stable")[:2]
    if len(best) == 1 or candidates[best[0]] > CLEAR_LEAD * candidates[best[1]]:
        return int(best[0]) + 2
    return int(best.max()) + 2
