"""`density`: clusters as crowded regions, of any shape, with the rows between them left as noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from clusterwidgets.analysis.inputs.choices import Choices
from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.density.result import DensityModel, DensityPartition
from clusterwidgets.analysis.results.family import Family
from clusterwidgets.data.keywords import (
    Keyword,
    Kind,
    Options,
    checked,
    described,
    explained_by_docstrings,
    number,
    number_between,
    satisfying,
    spelled_out,
    whole,
)
from clusterwidgets.data.messages import choose
from clusterwidgets.data.refusals import (
    lapsing,
)
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.measures.source import KEPT_ITEMS
from clusterwidgets.engine.partitioning import density as engine
from clusterwidgets.engine.partitioning import hdbscan, standing_out
from clusterwidgets.engine.partitioning.neighbours import Neighbours


def _parameter(name: str, label: str, takes: Kind, **more: Any) -> Keyword:
    return Keyword(label, takes, shown=True, now=lambda part: part.parameters[name], **more)


@explained_by_docstrings
class DensityOptions(TableOptions, total=False):
    min_cluster_size: Annotated[int | None, _parameter("min_cluster_size", "Smallest cluster", whole(2))]
    """The fewest rows in a cluster; not for DBSCAN. Default: for HDBSCAN, the size at which the clusters
    best stand out from chance; else 1% of the rows (for OPTICS, 5%), and no fewer than the usual
    neighbours."""
    min_samples: Annotated[int | None, _parameter("min_samples", "Neighbours", whole())]
    """The rows, itself included, that a row needs near it to be dense; not for Taxmap. Default: for
    HDBSCAN 4, or more among rounded values; else one in 40 rows, from 5 to 20."""
    radius: Annotated[
        float | None,
        _parameter(
            "radius",
            "Radius",
            satisfying(lambda radius: number_between("radius", radius, 0), "above 0", "number"),
            in_units=lambda radius: True,
        ),
    ]
    """How near that is, for DBSCAN (its eps) and Wishart's method. Default: the knee of the k-distances; for
    Wishart's, the last radius with the number of modes that lasts longest."""
    xi: Annotated[float | None, _parameter("xi", "Steepness", number(0, 0.99), default=0.05)]
    """For OPTICS, the relative fall in reachability that opens a cluster."""
    threshold: Annotated[
        float | None,
        _parameter("threshold", "Similarity threshold", number(0, 1), in_units=lambda threshold: True),
    ]
    """For Taxmap, from 0 to 1: the similarity that a row needs to join. Default: the mean over all pairs."""


@spelled_out()
def density(data: Any, algorithm: str = "hdbscan", **options: Unpack[DensityOptions]) -> DensityPartition:
    """Find the regions where rows crowd. Rows outside them are noise, labelled 0.

    Parameters:
        data: The table, or a square matrix with `metric="precomputed"`. It is never changed.
        algorithm: "hdbscan", "dbscan", "optics", "wishart" (mode analysis) or "taxmap".
        **options: The algorithm's parameters, and how to prepare and measure the table.

    Returns:
        The clusters and the noise.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.density(cw.datasets.iris()).k
        2
    """
    given = checked(described(DensityOptions), options)
    return choose(DENSITY_FAMILIES, algorithm, "algorithm").derive(data, Choices(given), given)


@dataclass(frozen=True)
class _Job:
    space: Space
    near: Neighbours
    keywords: Options

    @property
    def _few(self) -> int:
        n = self.space.n
        return max(min(5, n // 3), min(n // 40, 20), 2)

    def cluster_size(self, share: float = 0.01) -> int:
        usual = max(self._few, int(share * self.space.n))
        return self.rows("min_cluster_size", usual, 2)

    def samples(self, least: int = 1) -> int:
        return self.rows("min_samples", min(self._few, self.cluster_size()), least)

    def rows(self, name: str, usual: int, least: int) -> int:
        if not least <= (count := self.keywords.get(name, usual)) <= self.space.n:
            raise lapsing(name, f"must be a whole number from {least} to {self.space.n}, not {count}.")
        return count


# An algorithm gives labels, and the fields of the model that it settles.
Found = tuple[Ints, dict[str, Any]]


def _hdbscan(job: _Job) -> Found:
    samples = job.rows("min_samples", standing_out.usual_samples(job.space.n), 1)
    if "min_cluster_size" in job.keywords:
        size = job.cluster_size()
    else:
        given, variables = job.keywords.get("min_samples"), len(job.space.variables)
        size, samples = standing_out.clearest_parameters(job.near, given, variables)
    branches = hdbscan.Levels(job.near.spanning_tree(samples)).condensed(size)
    labels, strengths = hdbscan.memberships(branches)
    fields = {"min_cluster_size": size, "min_samples": samples}
    return labels, {**fields, "strengths": strengths, "branches": branches}


def _dbscan(job: _Job) -> Found:
    samples = job.samples()
    radius = job.keywords.get("radius", engine.knee_radius(job.near.kth(max(samples, 2))))
    labels, cores = engine.dbscan(job.near, radius, samples)
    return labels, {"radius": radius, "min_samples": samples, "anchors": cores, "reach": radius}


def _optics(job: _Job) -> Found:
    size, samples = job.cluster_size(0.05), job.samples(2)
    xi = job.keywords["xi"]
    walk = job.space.remembered(("optics", samples), partial(engine.optics_order, job.near, samples))
    fields = {"min_cluster_size": size, "min_samples": samples, "xi": xi}
    return engine.optics_valleys(walk, samples, size, xi), {
        **fields,
        "order": walk[0],
        "reachability": walk[1],
    }


def _wishart(job: _Job) -> Found:
    size, samples = job.cluster_size(), job.samples()
    links = job.near.spanning_tree(samples)
    levels = engine.mode_levels(links, size)
    radius = job.keywords.get("radius", engine.steadiest_radius(levels))
    labels, dense = engine.modes_at(job.near, links, radius, size)
    fields = {"min_cluster_size": size, "min_samples": samples, "radius": radius, "levels": levels}
    return labels, {**fields, "anchors": dense, "reach": np.inf}


def _taxmap(job: _Job) -> Found:
    matrix, size = job.near.matrix(), job.cluster_size()
    usual = round(engine.mean_similarity(matrix), 3)
    threshold = job.keywords.get("threshold", usual)
    fields = {"threshold": threshold, "min_cluster_size": size, "min_samples": job.samples()}
    return engine.taxmap(matrix, threshold, size), fields


def _fit(name: str, find: Callable[[_Job], Found], space: Space, keywords: Options) -> DensityPartition:
    near = space.remembered("neighbours", partial(Neighbours, space.distances))
    labels, fields = find(_Job(space, near, keywords))
    members = np.unique(np.append(0, labels), return_inverse=True)[1][1:]
    core_distances, reach = near.kth(fields["min_samples"]), np.zeros(members.max() + 1)
    np.maximum.at(reach, members, fields.pop("reach", near.kth(max(fields["min_samples"], 2))))
    model = DensityModel(name, fields.pop("anchors", np.arange(space.n)), reach[1:], core_distances, **fields)
    return DensityPartition(space, members, model, {"algorithm": name, **keywords}).in_usual_order()


def _respell(given: Mapping[str, Any]) -> dict[str, Any]:
    """`density` calls it the algorithm, and an explorer the method."""
    named = {"method": given["algorithm"]} if given.get("algorithm") else {}
    return {name: value for name, value in given.items() if name != "algorithm"} | named


def _family(name: str, label: str, find: Callable, keywords: str, menu_points: int, *aliases: str) -> Family:
    """`keywords` has the main one first. `menu_points` is the most rows to offer it for, given a k-d tree."""

    def worth_offering(space: Space) -> bool:
        points = Neighbours(space.distances).points
        # A k-d tree helps less with every variable.
        most = 0 if points is None else menu_points / max(points.shape[1] / 5, 1)
        return space.n <= max(most, min(menu_points, KEPT_ITEMS))

    names, known = keywords.split(), described(DensityOptions)
    own = {each: replace(known[each], main=each == names[0]) for each in names}
    fit = partial(_fit, name, find)
    return Family(
        name,
        label,
        "By density",
        "density",
        fit,
        own,
        aliases,
        worth_offering=worth_offering,
        respell=_respell,
    )


DENSITY_FAMILIES = (
    _family("hdbscan", "HDBSCAN", _hdbscan, "min_cluster_size min_samples", 1_000_000, "density"),
    _family("dbscan", "DBSCAN", _dbscan, "radius min_samples", 100_000),
    _family("optics", "OPTICS", _optics, "xi min_cluster_size min_samples", 5000),
    _family("wishart", "Wishart’s mode analysis", _wishart, "min_samples radius min_cluster_size", 20_000),
    _family("taxmap", "Taxmap", _taxmap, "threshold min_cluster_size", 5000),
)
