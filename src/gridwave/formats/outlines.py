"""Traces the cells that share a label, along the cells' own edges, so that neighbours meet with no gap."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.features import Geometry, multipolygon
from gridwave.formats.files import need
from gridwave.formats.placement import Placement, Points, Seam, Shape, half_turn
from gridwave.grid import Frame
from gridwave.grid.planes import Mask
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_BYTES_PER_EDGE = 400  # at worst, in GDAL's rings and then in Python's lists
_BATCH = 1000  # shapes that share the work of setting up a reprojection
_TEAR = 1e7  # metres: a quarter of the equator, which is no cell's side


def outlines(labels: NDArray[Any], shown: Mask, placement: Placement) -> Iterator[tuple[int, Geometry]]:
    """Each label among the `shown` cells, in order, with its shape."""
    shapes = need("rasterio.features", "geo", "Writing polygons").shapes
    memory.require(
        2 * labels.nbytes + 2 * shown.nbytes + _BYTES_PER_EDGE * _count_edges(labels, shown),
        "Tracing these polygons",
        "Save them as a .tif instead.",
    )
    a, b, c, d, e, f = placement.frame.transform
    seam, is_warped = placement.seam, placement.reprojects
    west, east = (seam.offset - seam.half_turn, seam.offset + seam.half_turn) if seam else (-np.inf, np.inf)
    traced: dict[int, Shape] = defaultdict(list)
    for columns, first, shift in _strips(labels.shape, placement.frame, seam):
        strip, mask = np.ascontiguousarray(labels[:, columns]), np.ascontiguousarray(shown[:, columns])
        # Cells that meet only at a corner are kept apart: one ring around both would touch itself.
        for polygon, label in shapes(strip, mask, connectivity=4):
            rings = []
            for corners in map(np.array, polygon["coordinates"]):
                cols, rows = ((_every_corner(corners) if is_warped else corners) + np.array([first, 0])).T
                x, y = a * cols + b * rows + c + shift, d * cols + e * rows + f
                rings.append(np.column_stack([x.clip(west, east), y]))
            traced[int(label)].append(rings)
    order, is_projected = sorted(traced), half_turn(placement.crs) is None
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        placed = [traced.pop(label) for label in batch]
        for label, polygons in zip(batch, placement.polygons(placed) if is_warped else placed, strict=True):
            if is_warped and is_projected:
                _check_whole(polygons, placement.crs)
            yield label, multipolygon(polygons)


def _count_edges(labels: NDArray[Any], shown: Mask) -> int:
    count = 2 * sum(labels.shape)
    for rows in bands(labels.shape):
        above = slice(max(rows.start - 1, 0), rows.stop)
        for band in (labels[above], shown[above]):
            count += int(np.count_nonzero(band[1:] != band[:-1])) + int(np.count_nonzero(band[:, 1:] != band[:, :-1]))
    return count


def _strips(shape: tuple[int, ...], frame: Frame, seam: Seam | None) -> Iterator[tuple[Any, int, float]]:
    """The columns between one antimeridian and the next, the first of them, and the shift that brings them home.

    A column that the antimeridian runs through is in the strips on both sides.
    """
    if seam is None:
        yield slice(None), 0, 0.0
        return
    (rows, cols), (width, slant, left) = shape, frame.transform[:3]
    antimeridian, turn = seam.half_turn, 2 * seam.half_turn
    left -= seam.offset
    corners = [left + width * col + slant * row for row in (0, rows) for col in (0, cols)]
    west, east = (math.floor((x + antimeridian) / turn) for x in (min(corners) + 1e-9, max(corners) - 1e-9))
    if west >= east:
        yield slice(None), 0, -west * turn
        return
    if slant:
        raise InputError("A rotated map in degrees can't be cut at the antimeridian. Save it as a .tif instead.")

    def span(lap: int) -> tuple[int, int]:
        low, high = sorted((lap * turn + side - left) / width for side in (-antimeridian, antimeridian))
        return math.floor(low + 1e-6), math.ceil(high - 1e-6)

    if abs(cols - turn / abs(width)) < 1e-3 and span(0) != (0, cols):  # its own two edges meet, and must be joined
        first, stop = span(0)
        yield np.arange(first, stop) % cols, first, 0.0
        return
    if east - west > 2:
        raise InputError("The CRS is in degrees, but the map goes round the world twice. Is it the right CRS?")
    for lap in range(west, east + 1):
        first, stop = max(span(lap)[0], 0), min(span(lap)[1], cols)
        if first < stop:
            yield slice(first, stop), first, -lap * turn


def _every_corner(ring: Points) -> Points:
    """A straight side bends when it is reprojected, so it needs a vertex at each cell."""
    sides = np.diff(ring, axis=0)
    steps = np.repeat(np.sign(sides), np.abs(sides).sum(axis=1).astype(np.intp), axis=0)
    return np.vstack([ring[:1], steps]).cumsum(axis=0)


def _check_whole(polygons: Shape, crs: Any) -> None:
    """A ring that crosses the edge of a world map leaps from one side of it to the other."""
    for rings in polygons:
        if np.abs(np.diff(rings[0][:, 0])).max() > _TEAR:
            raise InputError(f"The map crosses the edge of {brief(str(crs))}. Use another CRS, such as 4326.")
