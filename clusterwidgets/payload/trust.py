"""Rankings, comparisons and stability, for the "Trust" tab."""

import secrets
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from clusterwidgets.analysis.comparing.agreement import Labelling, PartitionComparison
from clusterwidgets.analysis.comparing.ranking import rank_linkages
from clusterwidgets.analysis.comparing.tanglegram import TreeComparison
from clusterwidgets.analysis.methods.hierarchical import TREES
from clusterwidgets.analysis.methods.registry import family_of
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.messages import counted
from clusterwidgets.engine.hierarchy import Hierarchy
from clusterwidgets.engine.validity.indices.evidence import sample_of
from clusterwidgets.payload.outline import TreeOutline
from clusterwidgets.payload.scene import Scene, remembered

RANKED_ROWS = 3_000
TANGLED_TIPS = 5_000
MOST_LINES = 600
MOST_CROSSED = 30
LISTED_ROWS = 100


@dataclass(eq=False)
class Given:
    """The other side of a comparison, built in Python. Views name it by its token while a widget holds it."""

    other: Any
    untangle: bool = True
    power: float = 1.5

    def __post_init__(self) -> None:
        self.token = secrets.token_hex(8)
        _given[self.token] = self


_given: WeakValueDictionary[str, Given] = WeakValueDictionary()


def _given_by(token: str) -> Given:
    if token not in _given:
        raise ValueError("The other side of this comparison is gone. Run its cell again.")
    return _given[token]


def _own_tree(scene: Scene) -> Tree:
    if scene.tree is None:
        raise ValueError("This view needs a tree. Choose a linkage as the method.")
    return scene.tree


def _other_side(scene: Scene, method: str | None, given: str | None, k: int | None = None) -> Any:
    """What Python was given, or the same table by another method: a tree, or a partition for this k."""
    if given:
        return _given_by(given).other
    return _by_method(scene, method, None if family_of(method) is TREES else k)


@remembered(any_k=True)
def _by_method(scene: Scene, method: str | None, k: int | None) -> Tree | Partition:
    return (
        scene.analysis.changed({"k": k}, required=False).changed({"method": method}).derived(scene.space)[1]
    )


@remembered()
def linkages(scene: Scene) -> dict[str, Any]:
    ranking = rank_linkages(scene.space, scene.tree, None, RANKED_ROWS)
    trees = [
        {
            "method": name,
            "label": tree.method.label,
            "correlation": tree.cophenetic_correlation,
            "tree": TreeOutline(tree, tree.n).describe(),
        }
        for name, tree in ranking.trees.items()
    ]
    return {"trees": trees, "notes": ranking.notes}


def _turns(tree: Tree, turned: Hierarchy, tips: int) -> np.ndarray:
    """For each merge that the browser holds, whether its children change places."""
    return (turned.left != tree.hierarchy.left)[tree.n - tips :]


@remembered()
def tanglegram(scene: Scene, method: str | None, given: str | None) -> dict[str, Any]:
    own, other = _own_tree(scene), _other_side(scene, method, given)
    how = _given_by(given) if given else Given(other)
    found = TreeComparison(own, other, how.untangle, how.power)
    (left, right), tips = found.turned, min(other.n, TANGLED_TIPS)

    slot_of = np.full(own.n, -1)
    slot_of[scene.items] = np.arange(scene.shown)
    held = np.flatnonzero(slot_of[found.leaves[0]] >= 0)
    own_leaves, other_leaves = (leaves[held[sample_of(len(held), MOST_LINES, 0)]] for leaves in found.leaves)
    sampled = len(own_leaves) < len(found.leaves[0])
    return {
        "labels": [own.method.label, other.method.label],
        "descriptions": [own.describe_method(), other.describe_method()],
        "turns": [_turns(own, left, scene.outline.tips), _turns(other, right, tips)],
        "tree": TreeOutline(other, tips).describe(),
        "slots": slot_of[own_leaves],
        "ends": [left.starts[own_leaves], right.starts[other_leaves]],
        # Where each line's row lies in the other tree before it is turned, which tells its cluster there.
        "positions": other.hierarchy.starts[other_leaves],
        "entanglement": found.entanglement,
        "gamma": found.bakers_gamma,
        "correlation": found.cophenetic_correlation,
        "notes": [*found.notes, *([f"Lines join a sample of {len(own_leaves):,} rows."] if sampled else [])],
    }


def agreement(
    scene: Scene, partition: Partition, method: str | None, given: str | None, k: int | None
) -> dict[str, Any]:
    k = min(k or max(partition.k, 1), scene.n)
    other = _other_side(scene, method, given, k)
    other = other.cut(min(k, other.n)) if isinstance(other, Tree) else other
    found, side = PartitionComparison(partition, other), Labelling.of(other)
    answer = {
        "description": side.description,
        "adjustedRand": found.adjusted_rand,
        "fowlkesMallows": found.fowlkes_mallows,
        "moved": found.moved_positions,
        "notes": found.notes,
        "takesK": not isinstance(other, Partition) or other.takes_k,
        "table": None,
    }
    if max(partition.k, len(side.names) - 1) <= MOST_CROSSED:
        cells = found.codes[0] * len(side.names) + found.codes[1]
        answer["table"] = {
            "names": ["Noise", *map(str, side.names[1:])],
            "partners": found.partners,
            # The rows cell by cell, and where each cell's begin.
            "rows": found.positions[np.argsort(cells, kind="stable")],
            "starts": np.append(
                0, np.bincount(cells, minlength=(partition.k + 1) * len(side.names)).cumsum()
            ),
        }
    return answer


@remembered()
def stability(scene: Scene, partition: Partition, perturbation: str, trials: int) -> dict[str, Any]:
    found = partition.stability(perturbation, trials=trials)
    clusters, positions = found.clusters, found.wavering_positions
    listed, support = found.wavering[:LISTED_ROWS], found.support
    return {
        "summary": f"Over {found.describe_method()}",
        "jaccard": clusters["jaccard"].to_numpy(),
        "verdicts": clusters["verdict"].tolist(),
        "dissolved": clusters["dissolved"].to_numpy(),
        "quartiles": [found.trials.iloc[:, :-1].quantile(share).to_numpy() for share in (0.25, 0.75)],
        # The browser numbers the nodes of its own top of the tree, so merges are counted from the root.
        "depths": None if support is None else 2 * scene.n - 2 - support.index.to_numpy(),
        "support": None if support is None else support["support"].to_numpy(),
        "wavering": positions,
        "count": counted(len(positions), scene.space.item_noun),
        "names": [*map(str, scene.space.names[positions[:LISTED_ROWS]].tolist())],
        "clusters": listed["cluster"].to_numpy(int),
        "alternatives": listed["alternative"].to_numpy(int),
        "stays": listed["stays"].to_numpy(),
        "notes": found.notes,
    }
