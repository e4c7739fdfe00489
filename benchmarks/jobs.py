"""What is timed: each job and its peer.

A contender takes the table and returns the call to time, so that its set-up is not counted. The
call returns one number that sums up its result, by which contenders are checked against each other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from clusterwidgets.engine.arrays import Floats

Contender = Callable[[Floats], Callable[[], float]]

OURS = "clusterwidgets"
SCIPY_METRICS = {"euclidean": "euclidean", "manhattan": "cityblock"}


@dataclass(frozen=True)
class Job:
    name: str
    rows: int
    columns: int
    ours: Contender
    # The fastest in Python. Without one, the peer is in r.py.
    peer: Contender | None = None
    # Where a peer would take hours, it is timed on this many rows and scaled by the square of the ratio.
    peer_rows: int | None = None


def our_tree(method: str, metric: str, table: Floats) -> Callable[[], float]:
    import clusterwidgets as cw

    return lambda: cw.hierarchical(table, method=method, metric=metric, standardize=None).linkage[:, 2].sum()


def fastcluster_tree(mode: str, method: str, metric: str, table: Floats) -> Callable[[], float]:
    import fastcluster

    return lambda: getattr(fastcluster, mode)(table, method, SCIPY_METRICS[metric])[:, 2].sum()


def our_sweep(table: Floats) -> Callable[[], float]:
    import clusterwidgets as cw

    tree = cw.hierarchical(table, standardize=None)
    return lambda: tree.sweep(max_k=256)["silhouette"][12]


def sklearn_silhouette(table: Floats) -> Callable[[], float]:
    from sklearn.metrics import silhouette_score

    import clusterwidgets as cw

    labels = cw.hierarchical(table, standardize=None).cut(12).labels.to_numpy(int)
    return lambda: silhouette_score(table, labels)


def our_cophenetic(table: Floats) -> Callable[[], float]:
    from copy import copy

    import clusterwidgets as cw

    tree = cw.hierarchical(table, standardize=None)
    # A tree remembers the figure, so each run asks a copy that has not worked it out.
    return lambda: copy(tree).cophenetic_correlation


def scipy_cophenetic(table: Floats) -> Callable[[], float]:
    from scipy.cluster.hierarchy import cophenet
    from scipy.spatial.distance import pdist

    import clusterwidgets as cw

    linkage = cw.hierarchical(table, standardize=None).linkage
    return lambda: cophenet(linkage, pdist(table))[0]


def our_vote(table: Floats) -> Callable[[], float]:
    import clusterwidgets as cw

    return lambda: cw.best_k(table, method="ward", standardize=None).k or 0


def our_medoids(table: Floats) -> Callable[[], float]:
    import clusterwidgets as cw

    return lambda: cw.kmedoids(table, 10, standardize=None).cost


def our_bootstrap(table: Floats) -> Callable[[], float]:
    import clusterwidgets as cw

    return lambda: cw.hierarchical(table, standardize=None).stability(4, trials=100).jaccard.mean()


def tree_job(
    method: str, rows: int, columns: int, metric: str = "euclidean", peer_rows: int | None = None
) -> Job:
    is_narrow = method in ("ward", "single", "centroid", "median") and columns < 1000
    return Job(
        f"{method}{'' if metric == 'euclidean' else '-' + metric}-{rows}x{columns}",
        rows,
        columns,
        partial(our_tree, method, metric),
        partial(fastcluster_tree, "linkage_vector" if is_narrow else "linkage", method, metric),
        peer_rows,
    )


JOBS = {
    job.name: job
    for job in (
        *(tree_job("ward", 20_000, columns) for columns in (2, 10, 32)),
        tree_job("ward", 100_000, 32, peer_rows=20_000),
        tree_job("ward", 1_000_000, 2, peer_rows=40_000),
        tree_job("ward", 2_000, 5_000),
        tree_job("ward", 200, 20_000),
        tree_job("average", 20_000, 10),
        tree_job("complete", 20_000, 10, "manhattan"),
        tree_job("single", 20_000, 10),
        tree_job("centroid", 20_000, 10),
        Job("sweep-20000x10", 20_000, 10, our_sweep, sklearn_silhouette),
        Job("cophenetic-20000x10", 20_000, 10, our_cophenetic, scipy_cophenetic),
        Job("diana-2000x10", 2_000, 10, partial(our_tree, "diana", "euclidean")),
        Job("kmedoids-5000x10", 5_000, 10, our_medoids),
        Job("vote-1000x10", 1_000, 10, our_vote),
        Job("bootstrap-2000x10", 2_000, 10, our_bootstrap),
    )
}
