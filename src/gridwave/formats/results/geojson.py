"""Writes GeoJSON, and cuts its lines at the antimeridian."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.results.placement import Placement, Points
from gridwave.formats.results.targets import Target
from gridwave.formats.results.text_files import text_file
from gridwave.grid.geo.crs import as_crs

Geometry = dict[str, Any]
Feature = tuple[dict[str, Any], Geometry | None]  # its properties come first


def save_features(target: Target, features: Iterable[Feature]) -> None:
    with text_file(target.file) as out:
        out.write('{"type": "FeatureCollection", "features": [')
        for index, (properties, geometry) in enumerate(features):
            feature = {"type": "Feature", "properties": properties, "geometry": geometry}
            out.write(",\n" * bool(index) + json.dumps(feature, allow_nan=False, default=np.generic.item))
        out.write("]")
        if name := _crs_name(target.placement.crs):  # without this member, a reader takes the coordinates for WGS 84
            out.write(f', "crs": {json.dumps({"type": "name", "properties": {"name": name}})}')
        out.write("}\n")


def _crs_name(crs: Any) -> str | None:
    if not crs or as_crs(crs).equals(as_crs(4326), ignore_axis_order=True):
        return None
    exact = as_crs(crs).to_authority(min_confidence=100)
    return "urn:ogc:def:crs:{}::{}".format(*exact) if exact else str(as_crs(crs).to_wkt())


def line(cells: NDArray[Any], placement: Placement, *, is_stepwise: bool) -> Geometry:
    points: NDArray[Any] = placement.centres(cells) if placement.is_scaled else cells[:, ::-1]
    antimeridian = placement.antimeridian()
    # Two waypoints may be half the world apart. Any other such leap is a short step over the seam.
    if antimeridian and (is_stepwise or placement.reprojects):
        points[:, 0] = np.unwrap(points[:, 0], period=2 * antimeridian)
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
