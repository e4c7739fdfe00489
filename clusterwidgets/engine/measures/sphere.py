"""Places on the globe. A place is a latitude and a longitude in degrees; its point is in 3-D, in km."""

import numpy as np
from scipy.special import cosdg, sindg

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.interval import EUCLIDEAN
from clusterwidgets.engine.measures.metric import Metric, Parameters, Requirement
from clusterwidgets.engine.measures.source import Distances, PointDistances

# The Earth's mean radius.
RADIUS = 6371.0088

IN_DEGREES = (
    Requirement(lambda x: (np.abs(x[:, :1]) > 90).any(axis=1), "has a latitude outside −90 to 90"),
    Requirement(lambda x: (np.abs(x[:, 1:] - 90) > 270).any(axis=1), "has a longitude outside −180 to 360"),
)


def points_of(places: Floats) -> Floats:
    # Sines of degrees are exact at right angles, so a pole is one point whatever its longitude.
    latitudes, longitudes = places.T
    across = cosdg(latitudes)
    return RADIUS * np.column_stack(
        [across * cosdg(longitudes), across * sindg(longitudes), sindg(latitudes)]
    )


def places_above(points: Floats) -> Floats:
    """For points inside the globe too, as means are."""
    x, y, z = points.T
    return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))


def upright(axes: Floats, middle: Floats) -> Floats:
    """A sign for each axis, so that the second points northwards and the map is no mirror image."""
    signs = np.ones(axes.shape[1])
    if len(signs) > 1:
        from_above = np.cross(axes[:, 0], axes[:, 1]) @ middle
        signs[1] = np.copysign(1, axes[2, 1])
        signs[0] = np.copysign(1, from_above) * signs[1]
    return signs


def arcs_over(chords: Floats) -> Floats:
    """In place."""
    chords /= 2 * RADIUS
    np.arcsin(np.minimum(chords, 1, out=chords), out=chords)
    return np.multiply(chords, 2 * RADIUS, out=chords)


def chords_under(arcs: Floats) -> Floats:
    return 2 * RADIUS * np.sin(arcs / (2 * RADIUS))


def chord_under(arc: float) -> float:
    return float(chords_under(np.array(arc))) if arc < np.pi * RADIUS else 4 * RADIUS


def great_circle(values: Floats, given: Parameters) -> Metric:
    return Metric(lambda first, second: arcs_over(EUCLIDEAN.kernel(first, second)), points_of, arcs=True)


def chords_of(distances: Distances) -> PointDistances | None:
    """The straight lines under great-circle distances: in the same order, and open to the fast paths."""
    if isinstance(distances, PointDistances) and distances.metric.arcs:
        return PointDistances(distances.points, EUCLIDEAN)
    return None
