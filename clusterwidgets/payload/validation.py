"""Clusters against other columns, for the cross-table and discriminant pages."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from clusterwidgets.analysis.describing.crosstab import Crosstab
from clusterwidgets.analysis.describing.discriminant import Discriminant
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.kinds import CATEGORY_KINDS
from clusterwidgets.data.messages import title
from clusterwidgets.payload.profiles import features_in, require_few_clusters
from clusterwidgets.payload.scene import Scene, remembered
from clusterwidgets.payload.tables import table_payload

MOST_CHOICES = 200
MOST_CATEGORIES = 24
MOST_TERMS = 60


@remembered()
def _crossable(scene: Scene) -> dict[str, Hashable]:
    """Annotations, categories first, and then the categories that were clustered on."""
    space = scene.space
    usable = space.describing_columns
    usable.sort(key=lambda name: (space.kinds[name] not in CATEGORY_KINDS, space.kinds[name] == "identifier"))
    names = [*usable[:MOST_CHOICES], *list(space.levels)[:MOST_CHOICES]]
    return {title(name): name for name in names if space.table[name].iloc[space.rows].nunique() > 1}


def _crossed(scene: Scene, part: Partition, by: str | None) -> tuple[Crosstab, list[str]]:
    require_few_clusters(part)
    if not (names := _crossable(scene)):
        raise ValueError("There is no other column to set the clusters against.")
    return Crosstab(part, names.get(by or "", next(iter(names.values()))), MOST_CATEGORIES), list(names)


def crosstab(scene: Scene, part: Partition, by: str | None) -> dict[str, Any]:
    found, choices = _crossed(scene, part, by)
    tables = {name: getattr(found, name) for name in ("counts", "shares", "expected", "residuals")}
    return {
        "by": title(found.name),
        "choices": choices,
        "tables": {name: table_payload(table.T.rename_axis(None)) for name, table in tables.items()},
        "notes": [found.describe_test(), *found.notes],
        "clusters": found.cluster_coordinates.to_numpy()[:, :2].tolist(),
        "categories": found.category_coordinates.to_numpy()[:, :2].tolist(),
        "inertia": (found.inertia / found.inertia.sum()).tolist()[:2],
    }


def crosstab_rows(scene: Scene, part: Partition, by: str, cluster: int, category: int) -> dict[str, Any]:
    codes = _crossed(scene, part, by)[0].codes
    return {"rows": part.space.rows[(part.members == cluster) & (codes == category)]}


def _fitted(scene: Scene, part: Partition, on: str) -> Discriminant:
    require_few_clusters(part)
    return Discriminant(part, features_in(scene, on), "sizes")


def discriminant(scene: Scene, part: Partition, on: str) -> dict[str, Any]:
    found = _fitted(scene, part, on)
    structure = found.structure.iloc[:, :3]
    strongest = np.argsort(-structure.abs().max(axis=1).to_numpy(), kind="stable")[:MOST_TERMS]
    return {
        "title": found.title,
        "validates": found.validates,
        "confusion": table_payload(found.confusion.rename_axis(None)),
        "structure": table_payload(structure.iloc[strongest].rename(index=title).rename_axis(None)),
        "shares": found.functions["share"].tolist()[:3],
        "notes": [found.describe_accuracy(), *found.notes],
    }


def discriminant_rows(scene: Scene, part: Partition, on: str, cluster: int, predicted: int) -> dict[str, Any]:
    in_cell = (_fitted(scene, part, on).predicted == predicted).to_numpy() & (
        part.labels == cluster
    ).to_numpy()
    return {"rows": np.flatnonzero(in_cell)}


VALIDATION_REQUESTS: dict[str, Any] = {
    f"profile {answer.__name__}": answer
    for answer in (crosstab, crosstab_rows, discriminant, discriminant_rows)
}
