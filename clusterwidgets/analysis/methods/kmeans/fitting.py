"""`kmeans`: from a table to k clusters around their means."""

import os
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.centres import (
    centre_points,
    centres_for,
    is_prepared,
    points_of,
    read_centres,
    rows_to_fit,
)
from clusterwidgets.analysis.methods.kmeans.result import KMeansModel, KMeansPartition
from clusterwidgets.analysis.results.assignment import are_own_labels
from clusterwidgets.analysis.results.family import AROUND_MEANS, SEED, Family, K
from clusterwidgets.analysis.results.fitted import (
    MOST_TRIED_CLUSTERS,
    best_by_silhouette,
    require_distinct,
)
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.frames import in_row_order
from clusterwidgets.data.keywords import (
    SWITCH,
    Keyword,
    Kind,
    Options,
    as_list,
    described,
    explained_by_docstrings,
    number,
    one_of,
    spelled_out,
    whole,
)
from clusterwidgets.data.messages import choose, counted, did_you_mean, quoted
from clusterwidgets.data.refusals import (
    DROP_ROWS,
    Conflict,
    Remedy,
    lapsing,
)
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning import starts
from clusterwidgets.engine.partitioning.kmeans import ALGORITHMS, HARTIGAN_WONG, LLOYD, Cloud, Rules, run
from clusterwidgets.engine.partitioning.starts import SEARCH, SEARCH_ROWS, SPREAD, STARTS, Search, Start
from clusterwidgets.engine.runtime.progress import task
from clusterwidgets.engine.validity.squares import cluster_means

MOST_ITERATIONS = 300
SPSS_ITERATIONS = 10
# A large table has converged once the squared movements sum to this share of a variable's mean variance.
SETTLED_SHARE = 1e-4


def _kept_start(name: str, start: Any) -> Any:
    """A rule's name, a table of centres, or labels."""
    if isinstance(start, Partition):
        return start.labels
    if isinstance(start, str) and not os.path.splitext(start)[1]:
        return choose(STARTS, start, name).name
    if isinstance(start, str | os.PathLike) or np.ndim(start) == 2:
        return read_centres(start)
    if np.ndim(start) != 1:
        raise ValueError(f"{name} must be a rule's name, a table of centres, or a label for each row.")
    return start.copy() if isinstance(start, pd.Series) else pd.Series(start, copy=True)


def _kept_rows(name: str, rows: Any) -> Any:
    return rows.copy() if isinstance(rows, pd.Series) else pd.Series(as_list(rows)).tolist()


def _usual_start(space: Space) -> str:
    return (SPREAD if space.convention == "spss" else SEARCH).name


def _most_iterations(space: Space) -> int:
    return SPSS_ITERATIONS if space.convention == "spss" else MOST_ITERATIONS


def _start_of(part: KMeansPartition) -> Any:
    return part.options.get("start", _usual_start(part.space))


@explained_by_docstrings
class KMeansOptions(TableOptions, total=False):
    start: Annotated[
        Any,
        Keyword(
            "Start",
            Kind(_kept_start),
            in_units=lambda start: isinstance(start, pd.DataFrame) and is_prepared(start),
            shown=True,
            now=_start_of,
            offers=lambda part: STARTS,
        ),
    ]
    """One of "search" (the default: the best of many seeded starts), "k-means++", "random", "spread" (SPSS's)
    or "first"; centres in original units, as a table or a file; one label a row; or a Partition."""
    algorithm: Annotated[
        str | None,
        Keyword(
            "Algorithm",
            one_of(*ALGORITHMS),
            shown=True,
            now=lambda part: part.model.algorithm,
            offers=lambda part: [
                each for each in ALGORITHMS if each.takes_gaps or part.space.coordinates is not None
            ],
        ),
    ]
    """Default: Hartigan and Wong's up to 10,000 rows, and Lloyd's beyond."""
    restarts: Annotated[int | None, Keyword("Starts", whole())]
    """How many starts to try. Default: 1, but "search" suits it to the table."""
    max_iter: Annotated[
        int | None,
        Keyword(
            "Most iterations",
            whole(),
            shown=True,
            now=lambda part: part.options.get("max_iter", _most_iterations(part.space)),
        ),
    ]
    """Default: 300, and SPSS's 10 under its convention."""
    tolerance: Annotated[float | None, Keyword("Tolerance", number(0, 1))]
    """Stop once no centre moves more than this share of the least distance between the initial centres.
    Default: 0; beyond 10,000 rows, stop once the centres have all but settled."""
    classify_only: Annotated[bool | None, Keyword("Classify only", SWITCH, False)]
    """Assign the rows to the initial centres, without iterating."""
    hold_out: Annotated[Any, Keyword("Held-out rows", Kind(_kept_rows, "names"))]
    """Outliers to assign only after the fit, by name or as a mask."""
    seed: Annotated[
        int | None,
        replace(
            SEED,
            shown=lambda part: (
                isinstance((start := _start_of(part)), str) and choose(STARTS, start, "start").random
            ),
        ),
    ]


@spelled_out()
def kmeans(data: Any, k: int | None = None, **options: Unpack[KMeansOptions]) -> KMeansPartition:
    """Divide the rows into k clusters with the least sum of squared distances to their means.

    `convention="spss"` is QUICK CLUSTER: unscaled, k=2, "spread", "lloyd" and 10 iterations.

    Parameters:
        data: The table. It is never changed.
        k: The number of clusters. Default: as many as `start` has; else the best silhouette in 2..10.
        **options: How to fit, and how to prepare the table.

    Returns:
        The clusters, with the history of their fit.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.kmeans(cw.datasets.iris(), 3).sizes.tolist()
        [53, 50, 47]
    """
    return KMEANS(data, {"k": k, **options})


def _fit(space: Space, keywords: Options) -> KMeansPartition:
    start = keywords.get("start", _usual_start(space))
    rule = choose(STARTS, start, "start") if isinstance(start, str) else None
    if "restarts" in keywords and not (rule and rule.random):
        raise Conflict(
            "needs a random start, and this one is always the same.",
            about="restarts",
            restarts=None,
            start=None,
        )
    if rule is SEARCH and keywords["classify_only"] and "start" not in keywords:
        raise Conflict(
            "needs a start to classify by.",
            Remedy("Give centres", start=...),
            about="classify_only",
            classify_only=None,
        )
    job = _Job(space, keywords)
    if rule is None:
        if isinstance(start, pd.DataFrame):
            keywords["start"] = centres_for(start, space)
            centres = centre_points(keywords["start"], space)
        else:
            keywords["start"] = _in_input_order(start, space, "start")
            centres = job.means_of(keywords["start"])
        if keywords.get("k", len(centres)) != len(centres):
            cause = f"is {keywords['k']}, but the start gives {len(centres)} centres."
            raise Conflict(cause, about="k", k=None, start=None)
        return job.fit(centres)
    if "k" in keywords or space.convention == "spss":
        return job.fit_from(rule, keywords.get("k", 2))
    return best_by_silhouette(space, partial(job.fit_from, rule), job.distinct(MOST_TRIED_CLUSTERS))


def _in_input_order(values: Any, space: Space, argument: str) -> pd.Series:
    """A Series goes by its index, unless that only counts rows and the table's is of another kind."""
    index = space.index
    if len(values) != len(index):
        raise lapsing(
            argument,
            f"has {len(values):,} entries for {counted(len(index), space.item_noun)}, and needs one each.",
        )
    if isinstance(values, pd.Series):
        only_counts = values.index.equals(pd.RangeIndex(len(index)))
        if not only_counts or (index.is_unique and index.isin(values.index).all()):
            return in_row_order(values, index, argument).copy()
    return pd.Series(values, copy=True).set_axis(index)


def _held_out_rows(wanted: Any, space: Space) -> Ints:
    if wanted is None:
        return np.empty(0, np.intp)
    if pd.api.types.infer_dtype(list(wanted)) == "boolean":
        flags = _in_input_order(wanted, space, "hold_out").to_numpy(bool, na_value=False)
        return np.flatnonzero(flags[space.rows])
    for name in wanted:
        if name not in space.names:
            raise lapsing(
                "hold_out", f"names {quoted(name)}, which is not a row.{did_you_mean(name, space.names)}"
            )
    return np.flatnonzero(space.names.isin(list(wanted))[space.rows])


class _Job:
    """The rows and rules of one call, for any k."""

    def __init__(self, space: Space, keywords: Options) -> None:
        self.space, self.keywords = space, keywords
        self.seed, self.restarts = keywords["seed"], keywords["restarts"]
        self.held_out = _held_out_rows(keywords.get("hold_out"), space)
        self.used, self.cloud = rows_to_fit(space, self.held_out)
        self.rules = self._rules()

    def _rules(self) -> Rules:
        keywords, cloud, spss = self.keywords, self.cloud, self.space.convention == "spss"
        large = len(cloud.points) > SEARCH_ROWS and not self.space.convention
        usual = LLOYD if spss or large or cloud.gaps else HARTIGAN_WONG
        algorithm = choose(ALGORITHMS, keywords.get("algorithm", usual.name), "algorithm")
        if cloud.gaps and not algorithm.takes_gaps:
            lloyd = Remedy("Use Lloyd's algorithm", algorithm=LLOYD.name)
            raise Conflict(f"{algorithm.label} needs complete rows.", lloyd, DROP_ROWS, algorithm=None)
        most = keywords.get("max_iter", _most_iterations(self.space))
        tolerance, settled = keywords.get("tolerance", 0.0), 0.0
        if large and "tolerance" not in keywords:
            some = starts.filled(cloud)[:: len(cloud.points) // SEARCH_ROWS]
            settled = SETTLED_SHARE * float(some.var(axis=0).mean())
        elif algorithm.name == "running_means" and not spss and "tolerance" not in keywords:
            # Running means near their limit ever more closely, but need not reach it.
            tolerance = 1e-9
        return Rules(algorithm, 0 if keywords.get("classify_only") else most, tolerance, settled)

    def distinct(self, most: int) -> int:
        return len(starts.distinct_rows(starts.filled(self.cloud), most))

    def means_of(self, labels: pd.Series) -> Floats:
        values = labels.iloc[self.space.rows[self.used]]
        codes = pd.factorize(values.mask(values == 0) if are_own_labels(labels) else values, sort=True)[0]
        if codes.max() < 0:
            raise ValueError("start puts no row in a cluster. Give labels with at least one cluster.")
        return cluster_means(starts.filled(self.cloud), codes + 1, codes.max() + 1, self.cloud.weights)

    def fit_from(self, start: Start, k: int) -> KMeansPartition:
        k = require_distinct(starts.filled(self.cloud), k)
        if start is not SEARCH:
            return self.fit(starts.best_of(self.cloud, k, start, self.restarts or 1, self.rules, self.seed))
        key = ("kmeans", self.rules, self.restarts, self.seed, self.held_out.tobytes())
        search = self.space.remembered(key, partial(Search, self.cloud, self.rules, self.restarts, self.seed))
        if len(self.cloud.points) <= SEARCH_ROWS:
            return self.fit(search.best(k).start).in_usual_order()
        if len(starts.distinct_rows(starts.filled(search.cloud), k)) < k:
            return self.fit(
                starts.plus_plus(self.cloud, k, np.random.default_rng(self.seed))
            ).in_usual_order()
        return self.fit(search.best(k).centres, len(search.cloud.points)).in_usual_order()

    def fit(self, centres: Floats, sampled: int = 0) -> KMeansPartition:
        with task("k-means", self.rules.max_iter) as advance:
            found = run(self.cloud, centres, self.rules, partial(advance, 1))
        labels, k = found.labels, len(centres)
        kept = np.flatnonzero(np.bincount(labels, minlength=k)) if self.rules.max_iter else np.arange(k)
        steps, means = found.steps[:, kept], found.means[kept]
        if len(kept) < k or len(labels) < self.space.n:
            everyone = Cloud.of(points_of(self.space))
            labels = run(everyone, steps[-1], replace(self.rules, max_iter=0)).labels
        name = self.rules.algorithm.name
        model = KMeansModel(
            name, steps, means, found.moved, found.converged, self.held_out, sampled, k - len(kept)
        )
        return KMeansPartition(self.space, labels + 1, model, {**self.keywords, "k": k})


KMEANS = Family(
    "kmeans",
    "k-means",
    "Around centres",
    "kmeans",
    _fit,
    K | described(KMeansOptions),
    ("k-means", "k_means"),
    measures=(*AROUND_MEANS["measures"], "great_circle"),
    ignores=AROUND_MEANS["ignores"],
)
