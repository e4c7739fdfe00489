"""The map's points and shapes, and the coasts and borders around them."""

import json
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.messages import counted
from clusterwidgets.data.places import REFERENCE_SYSTEMS
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.payload.places import places_in
from clusterwidgets.payload.scene import Scene, remembered

MOST_POINTS = 150_000
MOST_WORLD_POINTS = 25_000
# Within fewer degrees than this, the coasts are too rough to go by.
LEAST_SPAN_FOR_COASTS = 1.5
WORLD_WIDE = 130


def _bounds(longitudes: Floats, latitudes: Floats) -> list[float]:
    """The shortest way round, which may cross the date line."""
    around = np.unique((longitudes + 180) % 360 - 180)
    gaps = np.diff(around, prepend=around[-1] - 360)
    start = int(gaps.argmax())
    return [around[start], latitudes.min(), around[start] + 360 - gaps[start], latitudes.max()]


@cache
def _world() -> list[Floats]:
    atlas = json.loads((files("clusterwidgets") / "static" / "world.json").read_text(encoding="utf-8"))
    return [np.reshape(line, (-1, 2)) * atlas["unit"] for line in atlas["lines"]]


def _coasts(west: float, south: float, east: float, north: float) -> list[Floats]:
    """The stretches that a wide frame about these bounds could show."""
    if (span := max(east - west, north - south)) < LEAST_SPAN_FOR_COASTS:
        return []
    middle, stretches = np.array([west + east, south + north]) / 2, []
    reach = np.array([2.5 * span / max(np.cos(np.radians(middle[1])), 0.2), 1.5 * span]) + 1
    for line in _world():
        near = (np.abs((line - middle + 180) % 360 - 180) < reach).all(axis=1)
        edges = np.flatnonzero(np.diff(near, prepend=False, append=False))
        stretches += [line[start:end] for start, end in edges.reshape(-1, 2) if end - start > 1]
    every = -(-sum(map(len, stretches)) // MOST_WORLD_POINTS)
    return [np.vstack([line[:-1:every], line[-1:]]) for line in stretches if len(line) > 2 * (every - 1)]


def _shapes(column: pd.Series) -> tuple[Floats, dict[str, Any] | None]:
    """A point in each shape, and the rings of the polygons, in degrees if their system is known."""
    if not find_spec("geopandas"):
        raise ValueError("A map of shapes needs GeoPandas. Install it: pip install geopandas")
    import geopandas
    import shapely

    system = getattr(column.array, "crs", None) or column.attrs.get(REFERENCE_SYSTEMS, {}).get(column.name)
    shapes = np.array(column.array, object)
    is_text = np.array([isinstance(cell, str) for cell in shapes])
    shapes[is_text] = shapely.from_wkt(shapes[is_text], on_invalid="ignore")
    shapes[~shapely.is_geometry(shapes)] = None
    if system:
        shapes = np.array(geopandas.GeoSeries(shapes, crs=system).to_crs(4326).array, object)
    points = np.full((len(shapes), 2), np.nan)
    inside, slots = shapely.get_coordinates(shapely.point_on_surface(shapes), return_index=True)
    points[slots] = inside
    bounds = shapely.total_bounds(shapes)
    tolerance = max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / 8000
    for _ in range(5):
        if shapely.get_num_coordinates(shapes).sum() > MOST_POINTS and np.isfinite(tolerance):
            shapes, tolerance = shapely.simplify(shapes, tolerance), 2 * tolerance
    # Twice, as a collection may hold multipolygons.
    parts, owners = shapely.get_parts(shapes, return_index=True)
    parts, within = shapely.get_parts(parts, return_index=True)
    rings, polygons = shapely.get_rings(shapely.orient_polygons(parts), return_index=True)
    if not len(rings):
        return points, None
    return points, {
        "points": shapely.get_coordinates(rings),
        "starts": np.append(0, shapely.get_num_coordinates(rings).cumsum()),
        "slots": owners[within][polygons],
        "isHole": np.diff(polygons, prepend=-1) == 0,
    }


def _without(rings: dict[str, Any], slots: Ints) -> dict[str, Any]:
    kept, lengths = ~np.isin(rings["slots"], slots), np.diff(rings["starts"])
    return {
        "points": rings["points"][np.repeat(kept, lengths)],
        "starts": np.append(0, lengths[kept].cumsum()),
        "slots": rings["slots"][kept],
        "isHole": rings["isHole"][kept],
    }


def _are_off_the_globe(points: Floats) -> np.ndarray:
    return (np.abs(points[:, 0]) > 360) | (np.abs(points[:, 1]) > 90.001)


@remembered(most=1)
def map_of(scene: Scene) -> dict[str, Any]:
    space = scene.space
    if not (columns := places_in(space)):
        raise ValueError("A map needs columns named as a latitude and a longitude, or a column of shapes.")
    rows = space.rows[scene.items]
    if len(columns) == 1:
        points, rings = _shapes(space.table[columns[0]].iloc[rows])
    else:
        points, rings = (
            space.table[columns[::-1]].iloc[rows].to_numpy(float, na_value=np.nan, copy=True),
            None,
        )
    empty, beyond = np.isnan(points).any(axis=1), _are_off_the_globe(points)
    is_planar = bool(beyond.sum() > (~empty).sum() / 2)
    if rings:
        beyond[np.repeat(rings["slots"], np.diff(rings["starts"]))[_are_off_the_globe(rings["points"])]] = (
            True
        )
    beyond &= not is_planar
    points[empty | beyond] = np.nan
    if (empty | beyond).all():
        raise ValueError("No clustered row has a place.")
    rings = rings and _without(rings, np.flatnonzero(beyond))
    every = np.vstack([points[~(empty | beyond)], *([rings["points"]] if rings else [])])
    # Far from their origin, metres would lose their last digits on the way.
    origin = every.min(axis=0) * is_planar
    bounds = [0, 0, *np.ptp(every, axis=0)] if is_planar else _bounds(*every.T)
    # Beside finer shapes they would only look wrong, but a map of the world needs its missing countries.
    coasts = [] if is_planar or (rings and bounds[2] - bounds[0] < WORLD_WIDE) else _coasts(*bounds)
    faults = {
        "no shape" if len(columns) == 1 else "no coordinates": empty,
        "coordinates out of range": beyond,
    }
    return {
        "longitudes": (points[:, 0] - origin[0]).astype(np.float32),
        "latitudes": (points[:, 1] - origin[1]).astype(np.float32),
        "bounds": bounds,
        "centre": [np.nanmedian((points[:, 0] - bounds[0]) % 360) + bounds[0], np.nanmedian(points[:, 1])],
        "isPlanar": is_planar,
        "rings": rings and rings | {"points": (rings["points"] - origin).astype(np.float32).ravel()},
        "world": {
            "points": np.vstack([np.empty((0, 2)), *coasts]).astype(np.float32).ravel(),
            "starts": np.cumsum([0, *map(len, coasts)]),
        },
        "notes": [
            space.naming_rows(
                f"{counted(count, 'row')} {'is' if count == 1 else 'are'} not drawn, for having {fault}",
                np.sort(rows[found]),
            )
            for fault, found in faults.items()
            if (count := int(found.sum()))
        ],
    }
