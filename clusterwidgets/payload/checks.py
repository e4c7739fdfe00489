"""Answers for the pages that check the data."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np

from clusterwidgets.analysis.checking import Check, Finding
from clusterwidgets.analysis.checking.jointly import kmo_word
from clusterwidgets.analysis.reduction.embedding import AXES, umap_of
from clusterwidgets.analysis.reduction.pca import PCA, without_reduction
from clusterwidgets.data.refusals import (
    Remedy,
    cause_of,
)
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.multivariate.correlations import cluster_order, correlations, p_values
from clusterwidgets.payload.columns import numeric_column, title
from clusterwidgets.payload.scene import Scene, remembered
from clusterwidgets.payload.tables import table_payload, without_rounding

MOST_FOR_TOPIC = 50
NAMED_IN_FINDING = 4
MOST_LISTED = 100
MOST_CORRELATED = 60
MOST_COMPONENTS = 20
# Up to this many values are sent with the box plots, so that any row can be marked on them.
MARKED_CELLS = 500_000


@remembered()
def _check(scene: Scene) -> Check:
    return Check(scene.space)


def remedy_of(scene: Scene, finding: int, label: str) -> Remedy:
    return next(each for each in _check(scene).all_findings[finding].remedies if each.label == label)


def _telling(scene: Scene, columns: Ints, most: int) -> Ints:
    """All of these columns of the table; of too many, those on which the first clusters differ most."""
    if len(columns) > most and not scene.space.of_columns:
        columns = np.intersect1d(columns, scene.telling_variables(most))
    return columns[:most]


def findings(scene: Scene) -> dict[str, Any]:
    """Rows go by their position in the table, and variables by theirs among the header's columns."""
    space, seen = scene.space, Counter[tuple[str, str]]()
    places = {name: place for place, name in enumerate(space.choosable_columns)}

    def describe(number: int, finding: Finding) -> dict[str, Any]:
        return {
            "number": number,
            "topic": finding.topic,
            "level": finding.level,
            "text": finding.text,
            "rows": np.array(finding.rows, np.intp),
            "rowNames": [*map(str, space.row_names[finding.rows[:NAMED_IN_FINDING]])],
            "columns": [places[name] for name in finding.variables[:NAMED_IN_FINDING]],
            "remedies": [remedy.label for remedy in finding.remedies],
        }

    described = []
    for number, finding in enumerate(_check(scene).all_findings):
        seen[finding.level, finding.topic] += 1
        if seen[finding.level, finding.topic] <= MOST_FOR_TOPIC:
            described.append(describe(number, finding))
    return {
        "findings": described,
        "unsent": seen.total() - len(described),
        "excluded": space.excluded_rows,
        "excludedNames": [*map(str, space.row_names[space.excluded_rows[:MOST_LISTED]])],
    }


def distributions(scene: Scene) -> dict[str, Any]:
    check, space = _check(scene), scene.space
    variables = check.variables
    shown = _telling(scene, np.arange(len(variables.names)), MOST_LISTED)
    summary = check.summary.iloc[shown].set_axis([*map(variables.title, shown)])
    # The box plots show the outliers, and distinct values matter mostly for categories.
    summary = summary.drop(columns=["outliers", *(["distinct"] if variables.is_number.all() else [])])
    summary["mean"] = without_rounding(summary["mean"], summary["sd"])
    marked = not space.of_columns and scene.shown * len(shown) <= MARKED_CELLS
    boxes = [
        {
            "name": variables.title(column),
            "box": box,
            "rowNames": [*map(str, space.row_names[box["ids"]])],
            "values": variables.values[scene.items, column] if marked else None,
        }
        for column in shown.tolist()
        if column in variables.boxes and (box := variables.boxes[column].plain(space.used_rows))
    ]
    return {
        "summary": table_payload(summary),
        "boxes": boxes,
        "of": len(variables.names),
        "excluded": space.excluded_rows,
    }


def correlogram(scene: Scene) -> dict[str, Any]:
    check = _check(scene)
    variables = check.variables
    if len(variables.correlated) < 2:
        raise ValueError("Correlations need at least 2 variables that are numeric, ordinal or binary.")
    shown = np.searchsorted(variables.correlated, _telling(scene, variables.correlated, MOST_CORRELATED))
    r, counts = correlations(variables.z[:, shown], variables.z[:, shown])
    order = cluster_order(r)
    shown, r, counts = shown[order], r[np.ix_(order, order)], counts[np.ix_(order, order)]
    places: dict[Hashable, int] = {name: place for place, name in enumerate(scene.space.choosable_columns)}
    found = variables.structure
    adequacy: dict[str, Any]
    try:
        adequacy = {"kmo": check.kmo, "word": kmo_word(check.kmo), "bartlett": check.bartlett.tolist()}
    except ValueError as error:
        adequacy = {"refusal": cause_of(error)}
    return {
        "names": [*map(variables.title, variables.correlated[shown])],
        "columns": [places[variables.names[column]] for column in variables.correlated[shown]],
        "of": len(variables.correlated),
        "r": r.ravel(),
        "p": p_values(r, counts).ravel(),
        "counts": counts.ravel(),
        "msa": found and found.msa[shown],
        "vif": found and found.vif[shown],
        **adequacy,
    }


@remembered()
def _pca(scene: Scene) -> PCA:
    return PCA(without_reduction(scene.space))


def scree(scene: Scene) -> dict[str, Any]:
    found = _pca(scene)
    if found.eigenvalues.empty or not found.eigenvalues.iloc[0]:
        raise ValueError("The rows do not differ, so they have no components.")
    table = found.scree().iloc[:MOST_COMPONENTS]
    return {
        "names": table.index.tolist(),
        "lines": {name: column.to_numpy() for name, column in table.items()},
        "retained": found.retained().dropna().astype(int).to_dict(),
        "of": len(found.eigenvalues),
    }


def loadings(scene: Scene, kind: str, count: int, rotated: bool) -> dict[str, Any]:
    found = _pca(scene)
    if not scene.space.variables:
        raise ValueError("A precomputed matrix has no variables, so no loadings.")
    if rotated:
        found = found.varimax(count)
    ties = found.correlations.iloc[:, :count]
    tables = {"correlations": lambda: ties, "loadings": lambda: found.loadings}
    table = tables.get(kind, lambda: found.contributions)().iloc[:, :count]
    strength = ties.abs().fillna(0).to_numpy()
    # Each variable stands under the component that it follows most closely, as in SPSS's sorted tables.
    strongest = np.argsort(-strength.max(axis=1), kind="stable")[:MOST_LISTED]
    order = strongest[np.argsort(strength[strongest].argmax(axis=1), kind="stable")]
    return {
        "table": table_payload(table.iloc[order].rename(index=title)),
        "communalities": np.square(ties.to_numpy()).sum(axis=1)[order],
        "explained": found.explained.to_numpy()[:count],
        "of": len(table),
    }


@remembered()
def umap(scene: Scene) -> dict[str, Any]:
    layout = umap_of(scene.space)
    return {"columns": [numeric_column(name, layout[scene.items, axis]) for axis, name in enumerate(AXES)]}
