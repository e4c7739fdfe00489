"""The gap statistic: how much tighter the clusters are than those of uniform noise in the same box."""

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.stability.resampling import redrawn, run_trials
from clusterwidgets.data.refusals import cause_of
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.validity.indices.evidence import MOST_ROWS, Abstain, sample_of


def partitions_by_k(model: Partition, ks: list[int]) -> dict[int, Partition]:
    """What the model's method finds for each k that it reaches. It may refuse some, but not all."""
    found, refusals = {}, []
    for k in ks:
        try:
            part = model.refit(k=k)
        except ValueError as refusal:
            refusals.append(refusal)
            continue
        if part.k == k:
            found[k] = part
    if refusals and not found:
        raise refusals[0]
    return found


def gaps_by_k(partitions: dict[int, Partition], references: int, seed: int) -> dict[int, tuple[float, float]]:
    """The gap and its standard error, for k=1 and each k of these partitions."""
    ks, model = list(partitions), next(iter(partitions.values()))
    space = model.space

    def log_squares(found: dict[int, Partition]) -> Floats:
        # The mean square, since methods that set noise aside keep fewer rows in some tables than in others.
        squares = {k: part.wss / (part.space.n - part.noise) for k, part in found.items()}
        first = next(iter(found.values()))
        squares[1] = first.total_ss / (first.space.n - first.noise)
        with np.errstate(divide="ignore"):
            return np.log([squares.get(k, np.nan) for k in [1, *ks]])

    def cluster_again(other: Space) -> Floats:
        try:
            first = model.refit(other, ks[0])
            return log_squares({**partitions_by_k(first, ks[1:]), ks[0]: first})
        except ValueError as refusal:
            raise Abstain(f"it must cluster random tables too. {cause_of(refusal).rstrip('.')}") from refusal

    def reference(trial: int) -> Floats:
        def uniform(table: Floats, quantities: np.ndarray) -> Floats:
            low, high = np.nanmin(table, axis=0), np.nanmax(table, axis=0)
            drawn = np.random.default_rng([seed, trial]).uniform(low, high, table.shape)
            return np.where(quantities, drawn, drawn.round())

        return cluster_again(redrawn(space, uniform))

    if space.n > MOST_ROWS["references"]:
        space = space.take(sample_of(space.n, MOST_ROWS["references"], seed))
    own = log_squares(partitions) if space is model.space else cluster_again(space)
    expected = np.array(list(run_trials(reference, references, space.n, "Gap statistic")))
    errors = expected.std(axis=0) * np.sqrt(1 + 1 / references)
    return dict(zip([1, *ks], zip(expected.mean(axis=0) - own, errors, strict=True), strict=True))
