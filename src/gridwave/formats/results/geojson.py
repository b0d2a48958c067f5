"""Writes GeoJSON: lines that are cut at the antimeridian, and polygons that are wound as RFC 7946 has them."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.placement import Points, crs_name
from gridwave.formats.tables import text_file

Geometry = dict[str, Any]
Feature = tuple[dict[str, Any], Geometry | None]  # its properties come first


def save_features(file: str, features: Iterable[Feature], crs: Any) -> None:
    with text_file(file) as out:
        out.write('{"type": "FeatureCollection", "features": [')
        for index, (properties, geometry) in enumerate(features):
            feature = {"type": "Feature", "properties": properties, "geometry": geometry}
            out.write(",\n" * bool(index) + json.dumps(feature, allow_nan=False, default=np.generic.item))
        out.write("]")
        if name := crs_name(crs):  # without this member, a reader takes the coordinates for WGS 84
            out.write(f', "crs": {json.dumps({"type": "name", "properties": {"name": name}})}')
        out.write("}\n")


def line(points: NDArray[Any], antimeridian: float | None) -> Geometry:
    """Longitudes may run past the `antimeridian`, and are brought back within it."""
    points = np.repeat(points, 2, axis=0) if len(points) == 1 else points  # a line has two ends
    pieces = [points] if antimeridian is None else _cut(points, antimeridian)
    if len(pieces) == 1:
        return {"type": "LineString", "coordinates": pieces[0].tolist()}
    return {"type": "MultiLineString", "coordinates": [piece.tolist() for piece in pieces]}


def _cut(points: Points, antimeridian: float) -> list[Points]:
    if np.abs(points[:, 0]).max() <= antimeridian:
        return [points]
    turn = 2 * antimeridian
    laps = np.floor((points[:, 0] + antimeridian) / turn)
    crossings = np.flatnonzero(np.diff(laps)) + 1
    pieces = np.split(points, crossings)
    for index, at in enumerate(crossings):
        before, after = points[at - 1], points[at]
        x = max(laps[at - 1], laps[at]) * turn - antimeridian
        crossing = x, before[1] + (after[1] - before[1]) * (x - before[0]) / (after[0] - before[0])
        pieces[index] = np.vstack([pieces[index], crossing])
        pieces[index + 1] = np.vstack([crossing, pieces[index + 1]])
    moved = [piece - (lap * turn, 0) for piece, lap in zip(pieces, laps[[0, *crossings]], strict=True)]
    # A line that only touches the antimeridian leaves a piece of no length beyond it.
    return [piece for piece in moved if np.ptp(piece, axis=0).any()] or moved[:1]


def multipolygon(polygons: list[list[Points]]) -> Geometry:
    """Each polygon is its outer ring and then its holes."""
    wound = [[_wound(ring, anticlockwise=index == 0) for index, ring in enumerate(rings)] for rings in polygons]
    return {"type": "MultiPolygon", "coordinates": wound}


def _wound(ring: Points, *, anticlockwise: bool) -> Any:
    x, y = (ring - ring[0]).T  # near zero, so that a small ring's area isn't lost to rounding
    is_anticlockwise = x[:-1] @ y[1:] > x[1:] @ y[:-1]
    return (ring if is_anticlockwise == anticlockwise else ring[::-1]).tolist()
