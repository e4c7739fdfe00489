"""Findings about the variables taken together."""

from collections.abc import Iterator

import numpy as np

from clusterwidgets.analysis.checking.finding import Finding
from clusterwidgets.analysis.checking.variables import Variables
from clusterwidgets.data.messages import counted, listed
from clusterwidgets.data.refusals import Remedy
from clusterwidgets.data.standardize import NONE
from clusterwidgets.engine.describing.copies import NEAR_DUPLICATE
from clusterwidgets.engine.multivariate.components import principal_components
from clusterwidgets.engine.multivariate.correlations import closest_earlier
from clusterwidgets.engine.multivariate.tendency import FEWEST_ROWS, Hopkins

# The chance of a false alarm, over all the rows or pairs that a check tries.
ALPHA = 0.05
HIGH_VIF = 10
SIZE_SHARE = 0.6
UNIT_SHARE = 0.75
EVEN_HOPKINS = 0.6
KMO_WORDS = ((0.9, "excellent"), (0.8, "good"), (0.7, "fair"), (0.6, "mediocre"), (0.5, "poor"))


def kmo_word(kmo: float) -> str:
    return next((word for floor, word in KMO_WORDS if kmo >= floor), "too low")


def unusual_rows(variables: Variables) -> Iterator[Finding]:
    found, topic = variables.structure, "Unusual rows"
    if len(variables.correlated) < 2:
        return
    if found is None:
        reason = variables.why_no_structure
        yield Finding(topic, "note", f"There are no Mahalanobis distances, VIF or KMO: {reason}.")
        return
    far = np.flatnonzero(found.mahalanobis_p < ALPHA / len(variables.complete))
    if not len(far):
        yield Finding(topic, "fine", "No row stands apart by Mahalanobis distance.")
        return
    far = far[np.argsort(-found.mahalanobis[far], kind="stable")]
    rows = variables.complete[far]
    cases = (variables.case(row, f"{d:,.1f}") for row, d in zip(rows, found.mahalanobis[far], strict=True))
    text = (
        f"{counted(len(far), 'row')} with an unusual combination of values, by squared Mahalanobis distance "
        f"(about {found.rank} is usual): {listed(cases, 4)}. Such rows tend to form tiny clusters."
    )
    yield Finding(topic, "warning", text, variables.space.used_rows[rows].tolist())


def redundancy(variables: Variables) -> Iterator[Finding]:
    columns, topic = variables.correlated, "Redundancy"
    if len(columns) < 2:
        return
    partners, r, p = closest_earlier(variables.z)
    twins = np.flatnonzero((np.abs(r) >= NEAR_DUPLICATE) & (p < ALPHA / (len(r) * (len(r) - 1) / 2)))
    for twin in twins[np.argsort(-np.abs(r[twins]), kind="stable")]:
        pair = columns[[partners[twin], twin]].tolist()
        text = (
            f"{' and '.join(map(variables.title, pair))} are near-duplicates (r = {r[twin]:.3f}), "
            "so what they measure counts twice."
        )
        yield Finding(topic, "warning", text, variables=[variables.names[column] for column in pair])

    vif = variables.structure.vif.copy() if variables.structure else np.zeros(len(columns))
    vif[twins] = vif[partners[twins]] = 0
    # With few rows for each variable, any of them can be predicted from the rest by chance.
    n = len(variables.complete)
    inflated = np.flatnonzero(np.isfinite(vif) & (vif > HIGH_VIF) & (vif > 3 * n / max(n - len(columns), 1)))
    if len(exact := columns[np.isinf(vif)]):
        text = (
            f"Each of {variables.titles(exact)} follows exactly from other variables, as a total does "
            "from its parts (infinite VIF). Leaving one out loses nothing."
        )
        yield Finding(topic, "warning", text, variables=[variables.names[column] for column in exact])
    for place in inflated[np.argsort(-vif[inflated], kind="stable")]:
        text = (
            f"The other variables account for {1 - 1 / vif[place]:.1%} of {variables.title(columns[place])} "
            f"(VIF {vif[place]:,.1f}), so it mostly adds weight to what they say."
        )
        yield Finding(topic, "note", text, variables=[variables.names[columns[place]]])
    if not (len(twins) or len(exact) or len(inflated)):
        yield Finding(topic, "fine", "No variable nearly repeats others.")


def size_factor(variables: Variables) -> Iterator[Finding]:
    preparation = variables.space.preparation
    amounts = np.isin(variables.correlated, variables.quantities)
    if (
        preparation is None
        or preparation.recipe.by_rows
        or amounts.sum() < 3
        or len(variables.z) < FEWEST_ROWS
    ):
        return
    first = principal_components(np.nan_to_num(variables.z[:, amounts]), 1)
    assert first.loadings is not None
    share, ties = first.variances[0] / first.total_variance, first.loadings * np.sqrt(first.variances)
    nearly_all = ties.min() >= -0.3 and (ties > 0.5).mean() >= 0.8
    # Counts that all follow a population are one too, whatever rates stand beside them.
    a_block = ties.min() >= -0.5 and (ties > 0.9).sum() >= max(len(ties) / 2, 3)
    if share < SIZE_SHARE or not (nearly_all or a_block):
        yield Finding("Size factor", "fine", "No single size factor drives the variables.")
        return
    text = (
        f"Most variables rise and fall together: one component holds {share:.0%} of their variance, so "
        "clusters will mostly sort the rows from small to large. To compare make-up instead, divide by a "
        "measure of size or use a correlation distance."
    )
    yield Finding("Size factor", "warning", text)


def units(variables: Variables) -> Iterator[Finding]:
    space = variables.space
    if space.coordinates is None or space.of_columns or len(variables.names) < 2:
        return
    assert space.preparation is not None
    assert space.measure is not None
    if space.preparation.standardization is NONE and space.measure.by_differences and not space.keeps_spreads:
        spreads = space.coordinates.var(axis=0)
        if spreads.max() > UNIT_SHARE * spreads.sum() and space.measure.name not in (
            "mahalanobis",
            "seuclidean",
        ):
            text = (
                f"Unstandardised, {variables.title(int(spreads.argmax()))} holds "
                f"{spreads.max() / spreads.sum():.0%} of the variance, so it all but decides the clusters."
            )
            yield Finding("Units", "warning", text, remedies=[Remedy("Use z-scores", standardize="z")])


def tendency(found: Hopkins | None, noun: str) -> Iterator[Finding]:
    topic = "Clustering tendency"
    if found is None:
        yield Finding(topic, "note", f"Hopkins's statistic needs at least {FEWEST_ROWS} distinct {noun}s.")
        return
    sample = f" on a sample of {found.rows:,} {noun}s" if found.sampled else ""
    value = f"Hopkins's statistic is {found.statistic:.2f}{sample}"
    cloud = f"one bell-shaped cloud reaches {found.one_cloud:.2f}"
    if found.statistic > found.one_cloud:
        text = f"{value}, where {cloud}. Clusters can cause that, and so can skewed or bounded values."
        yield Finding(topic, "fine", text)
    elif found.statistic < EVEN_HOPKINS:
        text = (
            f"{value}, near the 0.5 of even scatter. Clusters may be slices of the data, not natural groups."
        )
        yield Finding(topic, "warning", text)
    else:
        text = f"{value}. That is above the 0.5 of even scatter, but {cloud}, so it is no proof of clusters."
        yield Finding(topic, "note", text)
