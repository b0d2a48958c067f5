"""The cells that a shape on the screen takes: those whose centres it covers, or that a line passes through."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from gridwave.formats.levels.tiled.documents import Node, is_true
from gridwave.formats.levels.tiled.geometry import Box, Lattice, point_of
from gridwave.grid.cells import CellArray
from gridwave.runtime.slices import bands

_SAMPLES_PER_CELL = 16
_NUDGE = 1e-6 + 1e-7j  # a centre on a top or left edge is inside, and on the others outside, despite rounding


@dataclass
class Shape:
    """A point, a polyline, or with `covers`, an area inside the corners. All are in screen pixels."""

    corners: Any
    covers: Callable[[Any], Any] | None = None


def shape_of(item: Node, lattice: Lattice, placed: Callable[[Any], Any]) -> Shape:
    """An object that isn't a tile. `placed` takes points from the screen of its own layer, or tile, to the map's."""
    anchor = lattice.to_screen(point_of(item.get("x", 0), item.get("y", 0)))

    def on_screen(points: Any) -> Any:
        return placed(anchor + turn_of(item) * lattice.to_screen(np.asarray(points)))

    if points := item.get("polygon") or item.get("polyline"):
        corners = on_screen([point_of(point["x"], point["y"]) for point in points])
        return polygon(corners) if item.get("polygon") else Shape(corners)
    size = point_of(item.get("width", 0), item.get("height", 0))
    if is_true(item.get("point")) or not size:
        return Shape(on_screen([0j]))
    corners = on_screen(box(size))
    if not size.real or not size.imag:
        return Shape(corners[::2])
    if is_true(item.get("ellipse")):
        return rounded(corners, size, size / 2)
    if is_true(item.get("capsule")):
        return rounded(corners, size, min(size.real, size.imag) * (0.5 + 0.5j))
    return polygon(corners)


def turn_of(item: Node) -> complex:
    """An object turns about its anchor, on the screen."""
    return cmath.rect(1, math.radians(float(item.get("rotation", 0))))


def box(size: complex) -> Any:
    """Clockwise from the top left."""
    return np.array([0, size.real, size, 1j * size.imag])


def polygon(corners: Any) -> Shape:
    def covers(points: Any) -> Any:
        inside = np.zeros(points.shape, bool)
        heights = points.imag.reshape(len(points), -1)
        tops, bottoms = heights.min(axis=1), heights.max(axis=1)  # both grow from row to row
        for start, end in pairwise([*corners, corners[0]]):
            top, bottom = sorted((start.imag, end.imag))
            rows = slice(bottoms.searchsorted(top), tops.searchsorted(bottom))  # those that the edge may pass
            if top != bottom and rows.start < rows.stop:
                x, y = points[rows].real, points[rows].imag
                crossing = start.real + (y - start.imag) * (end - start).real / (end - start).imag
                inside[rows] ^= (top <= y) & (y < bottom) & (x < crossing)
        return inside

    return Shape(corners, covers)


def rounded(corners: Any, size: complex, radii: complex) -> Shape:
    """An ellipse or a capsule of some size, in a box that has been turned or slanted to these four corners."""
    across, down = (corners[1] - corners[0]) / size.real, (corners[3] - corners[0]) / size.imag
    area = (across.conjugate() * down).imag

    def covers(points: Any) -> Any:
        from_middle = points - corners.mean()
        x, y = (from_middle.conjugate() * down).imag / area, (across.conjugate() * from_middle).imag / area
        core = size / 2 - radii
        x, y = np.maximum(abs(x) - core.real, 0), np.maximum(abs(y) - core.imag, 0)
        return np.hypot(x / radii.real, y / radii.imag) <= 1

    return Shape(corners, covers)


def cells_of_shape(shape: Shape, lattice: Lattice, extent: Box) -> Iterator[CellArray]:
    """Batches of the grid's cells. A shape that covers no centre takes the cell at its middle."""
    corners, found = shape.corners, False
    batches = covered(shape, lattice, extent) if shape.covers else _crossed(corners, lattice, extent)
    for cells in batches:
        found = found or len(cells) > 0
        yield cells
    if not found:
        middle = _holding(np.array([corners.mean()]), lattice, extent)
        is_inside = len(middle) and (shape.covers is None or shape.covers(np.array([corners.mean()]))[0])
        # The middle may be off the map, or in the hollow of a bent polygon.
        rim = _crossed([*corners, corners[0]] if shape.covers else [], lattice, extent)
        yield middle if is_inside else next((cells[:1] for cells in rim if len(cells)), middle)


def covered(shape: Shape, lattice: Lattice, extent: Box) -> Iterator[CellArray]:
    """Just the cells whose centres it covers. A point or a line covers none."""
    if shape.covers is None:
        return
    rows, cols = lattice.position(shape.corners)
    around = Box(math.floor(rows.min()) - 1, math.floor(cols.min()) - 1, math.ceil(rows.max()), math.ceil(cols.max()))
    part = around.clipped(extent)
    for band in bands(part.shape) if min(part.shape) else []:
        top = part.top + band.start
        centres = lattice.centres(np.arange(top, part.top + band.stop)[:, None], np.arange(part.left, part.right))
        yield np.argwhere(shape.covers(centres + _NUDGE)) + np.array([top - extent.top, part.left - extent.left])


def _crossed(corners: Any, lattice: Lattice, extent: Box) -> Iterator[CellArray]:
    for start, end in pairwise(corners):
        rows, cols = lattice.position(np.array([start, end]))
        enters, leaves = 0.0, 1.0  # the part of the line that is on or beside the map
        for (first, last), low, high in ((rows, extent.top, extent.bottom), (cols, extent.left, extent.right)):
            if first != last:
                near, far = sorted((side - first) / (last - first) for side in (low - 1, high + 1))
                enters, leaves = max(enters, near), min(leaves, far)
        count = math.ceil((leaves - enters) * max(np.ptp(rows), np.ptp(cols)) * _SAMPLES_PER_CELL)
        for band in bands((count, _SAMPLES_PER_CELL)):
            along = enters + (leaves - enters) * (np.arange(band.start, band.stop) + 0.5) / count
            yield np.unique(_holding(start + along * (end - start), lattice, extent), axis=0)


def _holding(points: Any, lattice: Lattice, extent: Box) -> CellArray:
    cells = np.column_stack(lattice.cells(points + _NUDGE)) - [extent.top, extent.left]
    on_map: CellArray = cells[((cells >= 0) & (cells < extent.shape)).all(axis=1)]
    return on_map
