"""Growing a CF tree, and building it again with a higher threshold whenever it fills."""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np

from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.kernels.cftree import HEIGHT, LEAVES, ROOT, Arrays, insert, measure, price
from clusterwidgets.engine.kernels.lanes import LANES
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.runtime.threads import blocks, thread_count
from clusterwidgets.engine.twostep.features import Layout, Limits, Summary

BLOCK_ROWS, BLOCK_CELLS = 1 << 14, 1 << 22


def _arrays(entries: Floats, layout: Layout, limits: Limits, nodes: int) -> Arrays:
    return Arrays(
        entries,
        costs=np.zeros(len(entries)),
        below=np.zeros(len(entries), np.intp),
        filled=np.zeros(nodes, np.intp),
        state=np.array([0, 1, 1, 0], np.intp),
        precisions=1 / layout.variances,
        path=np.zeros(limits.levels, np.intp),
        held=np.zeros(layout.width, np.intp),
        sides=np.zeros(limits.branches + 1, np.intp),
        lanes=np.empty(LANES),
        categorical=len(layout.categories),
        branches=limits.branches,
        euclidean=layout.euclidean,
    )


def compiled_distances(features: Floats, layout: Layout, pool: Executor) -> Callable[[Ints, Ints], Floats]:
    """`Layout.between` for rows of `features`. Those given second may have changed since the last call."""
    arrays = _arrays(features, layout, Limits(), 0)
    price(arrays, np.arange(len(features)))

    def between(firsts: Ints, seconds: Ints) -> Floats:
        def of_part(part: slice) -> None:
            own = arrays._replace(held=np.empty_like(arrays.held), lanes=np.empty(LANES))
            measure(own, firsts[part], seconds, found[part])

        price(arrays, seconds)
        found = np.empty((len(firsts), len(seconds)))
        size = 4 if len(seconds) > 1 else -(-len(firsts) // thread_count())
        list(pool.map(of_part, blocks(len(firsts), size)))
        return found

    return between


class FeatureTree:
    def __init__(self, layout: Layout, limits: Limits, threshold: float) -> None:
        self.layout, self.limits, self.threshold = layout, limits, float(threshold)
        # A full tree, and the splits of the insertion that makes it one level too deep.
        nodes = sum(limits.branches**level for level in range(limits.levels)) + limits.levels + 1
        size = nodes * (limits.branches + 1) + 1
        self.arrays = _arrays(np.zeros((size, layout.width)), layout, limits, nodes)

    @property
    def overflows(self) -> bool:
        return bool(self.arrays.state[HEIGHT] > self.limits.levels)

    def insert(self, items: Floats, are_rows: bool = False, may_grow: bool = True) -> Ints:
        """The sub-cluster of each item, up to the one that makes the tree overflow."""
        owners = np.empty(len(items), np.intp)
        return owners[: insert(self.arrays, items, are_rows, self.threshold, may_grow, owners)]

    def _bottom(self) -> list[Ints]:
        """The entries of each leaf node."""
        tree, nodes = self.arrays, self.arrays.state[[ROOT]]
        for _ in range(tree.state[HEIGHT]):
            entries = [node * (tree.branches + 1) + np.arange(tree.filled[node]) for node in nodes]
            nodes = tree.below[np.concatenate(entries)]
        return entries

    def leaves(self) -> Floats:
        entries = np.concatenate(self._bottom())
        leaves = np.empty((self.arrays.state[LEAVES], self.layout.width))
        leaves[self.arrays.below[entries]] = self.arrays.entries[entries]
        return leaves

    def raised_threshold(self) -> float:
        """Twice as high, and at least the median distance of the leaf nodes' closest pairs."""
        bottom = self._bottom()
        # Where each node holds only copies of one row, the nodes are compared with each other.
        closest = [gap for node in bottom if (gap := self._closest(node))] or [
            self._closest(np.array([node[0] for node in bottom]))
        ]
        return max(2 * self.threshold, float(np.median(closest)), np.finfo(float).tiny)

    def _closest(self, entries: Ints) -> float:
        features = self.arrays.entries[entries]
        first, second = np.triu_indices(len(entries), 1)
        apart = self.layout.between(features[first], features[second])
        return float(apart[apart > 0].min()) if apart.any() else 0.0


def grow(
    rows: Floats, layout: Layout, limits: Limits, seed: int | None, start: Summary
) -> tuple[Summary, Ints]:
    order = np.arange(len(rows)) if seed is None else np.random.default_rng(seed).permutation(len(rows))
    tree, noise, _ = _planted(start, layout, limits)
    # In the order of insertion. Outliers count down from -1, since the number of leaves keeps changing.
    owners, done, smallest = np.empty(len(rows), np.intp), 0, 0.0
    with task("Building the CF tree", len(rows)) as advance:
        for block in blocks(len(rows), min(BLOCK_ROWS, BLOCK_CELLS // layout.width)):
            waiting = rows.take(order[block], axis=0)
            while done < block.stop:
                placed = tree.insert(waiting[done - block.start :], are_rows=True)
                owners[done : done + len(placed)] = placed
                done += len(placed)
                if tree.overflows:
                    smallest = limits.outliers * tree.leaves()[:, 0].max()
                    summary, places = _summary_of(tree, noise, smallest, tree.raised_threshold())
                    tree, noise, went = _planted(summary, layout, limits)
                    owners[:done] = went[places][owners[:done]]
            advance(len(waiting))
    noise, returned = _reabsorb(tree, noise)
    # An outlier that came after the last rebuilding is held to the same standard as those before it.
    summary, places = _summary_of(tree, noise, smallest, tree.threshold)
    moves = places[np.append(np.arange(len(places) - len(noise)), returned[::-1])]
    in_order = np.empty_like(owners)
    in_order[order] = moves[owners]
    return summary, in_order


def _summary_of(tree: FeatureTree, noise: Floats, smallest: float, threshold: float) -> tuple[Summary, Ints]:
    """With small leaves set aside. Also each owner's entry: leaves from the front, outliers from the back."""
    entries = np.vstack([leaves := tree.leaves(), noise[::-1]])
    aside = np.append(leaves[:, 0] < smallest, np.ones(len(noise), bool))
    return Summary(entries[~aside], entries[aside], threshold), np.argsort(np.argsort(aside, kind="stable"))


def _planted(summary: Summary, layout: Layout, limits: Limits) -> tuple[FeatureTree, Floats, Ints]:
    """A tree that holds the summary, the outliers that still do not fit, and where each entry went."""
    threshold = summary.threshold
    while True:
        tree = FeatureTree(layout, limits, threshold)
        owners = tree.insert(summary.leaves)
        if not tree.overflows:
            noise, returned = _reabsorb(tree, summary.noise)
            return tree, noise, np.concatenate([owners, returned])
        threshold = tree.raised_threshold()


def _reabsorb(tree: FeatureTree, noise: Floats) -> tuple[Floats, Ints]:
    owners = tree.insert(noise, may_grow=False)
    remains = owners < 0
    owners[remains] = -1 - np.arange(np.count_nonzero(remains))
    return noise[remains], owners
