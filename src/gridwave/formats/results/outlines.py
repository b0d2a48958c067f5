"""Traces the cells that share a label, along the cells' own edges, so that neighbours meet with no gap."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need
from gridwave.formats.results.geojson import Geometry
from gridwave.formats.results.placement import Placement, Points
from gridwave.grid.geo.frame import world_point
from gridwave.grid.planes import Mask
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

Rings = list[Points]  # a polygon's outline, and then its holes

_BYTES_PER_EDGE = 400  # at worst, in GDAL's rings and then in Python's lists
_TEAR = 1e7  # metres: a quarter of the equator, which is no cell's side


def outlines(labels: NDArray[Any], shown: Mask, placement: Placement) -> Iterator[tuple[int, Geometry]]:
    """Each label among the `shown` cells, in order, with its shape."""
    features = need("rasterio.features", "geo", "Writing polygons")
    memory.require(
        2 * labels.nbytes + 2 * shown.nbytes + _BYTES_PER_EDGE * _count_edges(labels, shown),
        "Tracing these polygons",
        "Save them as a .tif instead.",
    )
    antimeridian = placement.antimeridian()
    traced: dict[int, list[Rings]] = defaultdict(list)
    # Cells that meet only at a corner are kept apart: one ring around both would touch itself.
    for polygon, label in features.shapes(labels, np.ascontiguousarray(shown), connectivity=4):
        traced[int(label)].append([_placed(np.array(ring), placement, antimeridian) for ring in polygon["coordinates"]])
    for label in sorted(traced):
        polygons = traced.pop(label)
        if antimeridian and any(np.abs(ring[:, 0]).max() > antimeridian for rings in polygons for ring in rings):
            polygons = _cut(polygons, antimeridian)
        wound = [[_wound(ring, anticlockwise=index == 0) for index, ring in enumerate(rings)] for rings in polygons]
        yield label, {"type": "MultiPolygon", "coordinates": wound}


def _count_edges(labels: NDArray[Any], shown: Mask) -> int:
    count = 2 * sum(labels.shape)
    for rows in bands(labels.shape):
        above = slice(max(rows.start - 1, 0), rows.stop)
        for band in (labels[above], shown[above]):
            count += int(np.count_nonzero(band[1:] != band[:-1])) + int(np.count_nonzero(band[:, 1:] != band[:, :-1]))
    return count


def _placed(corners: Points, placement: Placement, antimeridian: float | None) -> Points:
    """A ring of columns and rows, in the file's coordinates. Its longitudes run on past the antimeridian."""
    cols, rows = (_every_corner(corners) if placement.reprojects else corners).T
    ring = placement.converted(np.column_stack(world_point(placement.frame, rows, cols)))
    if placement.reprojects and antimeridian:
        ring[:, 0] = np.unwrap(ring[:, 0], period=2 * antimeridian)
    elif placement.reprojects and np.abs(np.diff(ring[:, 0])).max() > _TEAR:
        raise InputError(f"The map crosses the edge of {brief(str(placement.crs))}. Use another CRS, such as 4326.")
    return ring


def _every_corner(ring: Points) -> Points:
    """A straight side bends when it is reprojected, so it needs a vertex at each cell."""
    sides = np.diff(ring, axis=0)
    steps = np.repeat(np.sign(sides), np.abs(sides).sum(axis=1).astype(np.intp), axis=0)
    return np.vstack([ring[:1], steps]).cumsum(axis=0)


def _cut(polygons: list[Rings], antimeridian: float) -> list[Rings]:
    """The same area, with no longitude past the antimeridian. Where a global map's two edges meet, they are joined."""
    shapely, turn = need("shapely", "geo", "Cutting polygons at the antimeridian"), 2 * antimeridian

    def polygons_in(shapes: Any) -> Any:
        parts = shapely.get_parts(shapes)
        return parts[shapely.area(parts) > 0]  # a cut leaves stray lines too

    def inside(ring: Points) -> Any:
        if abs(ring[-1, 0] - ring[0, 0]) > antimeridian:
            ring = _closed_over_pole(ring, turn)
        (west, south), (east, north) = ring.min(axis=0), ring.max(axis=0)
        if east - west > 2 * turn:
            raise InputError("The CRS is in degrees, but the map goes round the world twice. Is it the right CRS?")
        laps = range(math.floor(west / turn + 0.5), math.ceil(east / turn + 0.5))
        # Rounded, so that a meridian is the same number on every lap.
        copies = shapely.polygons([np.round(ring - (lap * turn, 0), 10) for lap in laps])
        copies = shapely.make_valid(copies, method="structure", keep_collapsed=False)
        if len(laps) == 1:
            return copies[0]
        world = shapely.box(-antimeridian, south - 1, antimeridian, north + 1)
        return shapely.union_all(polygons_in(shapely.intersection(copies, world)))

    areas = [inside(outline) - shapely.union_all([inside(hole) for hole in holes]) for outline, *holes in polygons]
    whole = polygons_in(shapely.union_all(areas))
    return [[shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)] for polygon in whole]


def _closed_over_pole(ring: Points, turn: float) -> Points:
    """A ring round a pole ends a full turn from its start. It is joined to the pole where it comes nearest."""
    nearest = np.abs(ring[:, 1]).argmax()
    ring = np.vstack([ring[nearest:-1], ring[: nearest + 1] + ring[-1] - ring[0]])
    pole = math.copysign(turn / 4, ring[0, 1])
    return np.vstack([ring, (ring[-1, 0], pole), (ring[0, 0], pole), ring[0]])


def _wound(ring: Points, *, anticlockwise: bool) -> Any:
    """RFC 7946 winds an outline anticlockwise, and a hole clockwise."""
    x, y = (ring - ring[0]).T  # near zero, so that a small ring's area isn't lost to rounding
    is_anticlockwise = x[:-1] @ y[1:] > x[1:] @ y[:-1]
    return (ring if is_anticlockwise == anticlockwise else ring[::-1]).tolist()
