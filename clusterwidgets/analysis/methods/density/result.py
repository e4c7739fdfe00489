"""The result of the methods that look for crowded regions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import NewItems
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.nearest import nearest_rows
from clusterwidgets.data.cluster_names import titles
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.hdbscan import Branches


@dataclass(frozen=True)
class DensityModel:
    algorithm: str
    # A new row takes the label of its nearest anchor, a clustered row, if it is within that cluster's reach.
    anchors: Ints
    reach: Floats
    # Each clustered row's distance to its `min_samples`-th nearest, counting itself.
    core_distances: Floats
    # The parameters as used, defaults included. Those of other algorithms are 0.
    min_samples: int
    min_cluster_size: int = 0
    radius: float = 0.0
    xi: float = 0.0
    threshold: float = 0.0
    # HDBSCAN's strength of membership; OPTICS's walk; Wishart's `mode_levels`.
    strengths: Floats = field(default_factory=lambda: np.empty(0))
    order: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    reachability: Floats = field(default_factory=lambda: np.empty(0))
    levels: Floats = field(default_factory=lambda: np.empty((0, 3)))
    # HDBSCAN's condensed tree, which files of version 1 lack.
    branches: Branches | None = None


class DensityPartition(FittedPartition[DensityModel]):
    """What `density` returns: a Partition in which 0 is noise. If all is noise, k is 0."""

    cluster_axes: ClassVar[Mapping[str, int]] = {"reach": 0}
    uses_case_weights = False

    def __init__(self, space: Space, members: Ints, model: DensityModel, keywords: Mapping[str, Any]) -> None:
        super().__init__(space, members, model, keywords)
        self.family = model.algorithm
        if self.family == "hdbscan" and model.branches is None:
            # It comes from a file of version 1, whose defaults were not today's.
            self._keywords |= {"min_cluster_size": model.min_cluster_size, "min_samples": model.min_samples}

    def _assign(self, found: NewItems) -> Ints:
        """The cluster of each new row's nearest clustered row, or 0 if that is noise or too far.

        DBSCAN looks at core rows, within the radius; Wishart's method at dense rows, at any distance; the
        others at all rows, within the greatest k-distance in that row's cluster.
        """
        if not len(anchors := self.model.anchors):
            return np.where(found.usable, 0, -1)
        gaps, closest = nearest_rows(found, anchors)
        numbers, reach = self.members[anchors[closest]], np.append(0, self.model.reach * (1 + 1e-12))
        return found.spread(np.where(np.isnan(gaps), -1, numbers * (gaps <= reach[numbers])))

    @property
    def parameters(self) -> dict[str, float]:
        """The algorithm's parameters as used, defaults included; its main one first."""
        return {name: getattr(self.model, name) for name in self.entry.keywords}

    def _along(self, order: Ints, name: str, values: Floats) -> pd.DataFrame:
        rows = self.space.rows[order]
        columns = {name: values[order], "cluster": titles(self)[self.members[order]], "position": rows}
        return pd.DataFrame(columns, self.space.names[rows])

    @property
    def k_distances(self) -> pd.DataFrame:
        """Each row's distance to its `min_samples`-th nearest row, counting itself, in rising order.

        Rows at or below a radius are DBSCAN's core rows. `position` is the row's place in the input.
        """
        distances = self.model.core_distances
        return self._along(np.argsort(distances, kind="stable"), "distance", distances)

    @property
    def reachability(self) -> pd.DataFrame:
        """OPTICS's reachability of each row, in the order of its walk. Clusters are the valleys."""
        self._require("optics", "reachability")
        return self._along(self.model.order, "reachability", self.model.reachability)

    @property
    def strengths(self) -> pd.Series:
        """How firmly HDBSCAN holds each input row in its cluster, from 0 to 1."""
        self._require("hdbscan", "strengths")
        return pd.Series(self.space.on_input(self.model.strengths, np.nan), self.space.index, name="strength")

    def _require(self, algorithm: str, output: str) -> None:
        if self.family != algorithm:
            raise AttributeError(f'Only algorithm="{algorithm}" gives {output}, and this is "{self.family}".')

    def tables(self) -> dict[str, pd.DataFrame]:
        model = self.model
        values = {self.entry.keywords[name].label: value for name, value in self.parameters.items()}
        spread = pd.Series(model.core_distances).groupby(self.members).agg(["size", "median", "max"])
        spread = spread.set_axis(["rows", "median k-distance", "greatest k-distance"], axis=1).rename(
            self.names
        )
        tables = {"Parameters": pd.DataFrame([values], ["value"]), "Density": spread.rename_axis("cluster")}
        if len(model.levels):
            modes = pd.Index(model.levels[:, 0].astype(int), name="modes")
            growth = np.where(modes > 1, np.exp(model.levels[:, 2]), np.nan)
            columns = {"radius": model.levels[:, 1], "lasts while it grows by a factor of": growth}
            tables["Modes by radius"] = pd.DataFrame(columns, modes)
        return tables

    def describe_method(self) -> str:
        name, value = next(iter(self.parameters.items()))
        main = f"{self.entry.keywords[name].label.lower()} {value:g}"
        return f"{self.entry.label} ({main}), {self.space.describe_measure()}"

    @property
    def notes(self) -> list[str]:
        if self.k == 1 and self.model.branches is not None:
            size = self.model.min_cluster_size
            chance = "" if "min_cluster_size" in self._keywords else ", and smaller ones may be chance"
            return [
                *super().notes,
                f"There is one cluster: no two crowded regions of {size:,} rows or more lie apart{chance}. "
                "To look for smaller ones, lower “Smallest cluster”.",
            ]
        if self.k:
            return super().notes
        remedy = " or ".join(
            f"{'raise' if name == 'radius' else 'lower'} “{keyword.label}”"
            for name, keyword in self.entry.keywords.items()
        )
        return [
            *super().notes,
            f"No crowded region stands out, so every row is noise. To find some, {remedy}.",
        ]
