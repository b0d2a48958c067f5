"""The cells that a shape on the screen takes: those whose centres it covers, or that a line passes through."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from gridwave.formats.tiled.geometry import Box, Lattice
from gridwave.grid.cells import CellArray
from gridwave.runtime.slices import bands

_SAMPLES_PER_CELL = 16
_NUDGE = 1e-6 + 1e-7j  # a centre on a top or left edge is inside, and on the others outside, despite rounding


@dataclass
class Shape:
    """A point, a polyline, or with `covers`, an area inside the corners. All are in screen pixels."""

    corners: Any
    covers: Callable[[Any], Any] | None = None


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
    batches = _covered(corners, shape.covers, lattice, extent) if shape.covers else _crossed(corners, lattice, extent)
    for cells in batches:
        found = found or len(cells) > 0
        yield cells
    if not found:
        middle = _holding(np.array([corners.mean()]), lattice, extent)
        is_inside = len(middle) and (shape.covers is None or shape.covers(np.array([corners.mean()]))[0])
        # The middle may be off the map, or in the hollow of a bent polygon.
        rim = _crossed([*corners, corners[0]] if shape.covers else [], lattice, extent)
        yield middle if is_inside else next((cells[:1] for cells in rim if len(cells)), middle)


def _covered(corners: Any, covers: Callable[[Any], Any], lattice: Lattice, extent: Box) -> Iterator[CellArray]:
    rows, cols = lattice.position(corners)
    around = Box(math.floor(rows.min()) - 1, math.floor(cols.min()) - 1, math.ceil(rows.max()), math.ceil(cols.max()))
    box = around.clipped(extent)
    for band in bands(box.shape) if min(box.shape) else []:
        top = box.top + band.start
        centres = lattice.centres(np.arange(top, box.top + band.stop)[:, None], np.arange(box.left, box.right))
        yield np.argwhere(covers(centres + _NUDGE)) + np.array([top - extent.top, box.left - extent.left])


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
