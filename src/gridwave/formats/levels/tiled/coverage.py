"""The cells that a shape takes: those whose centres it covers, or that a line passes through.

Both are found a row at a time, as runs of cells, so the work grows with the cells taken and the outline's length.
Cells are given by their numbers in row order, in batches, and a line may give a cell twice.
"""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np

from gridwave.formats.levels.allowance import Allowance
from gridwave.formats.levels.marks import Numbers
from gridwave.formats.levels.tiled.lattices import Box, Hexagonal, Lattice, along_axes
from gridwave.formats.levels.tiled.shapes import Shape
from gridwave.runtime.slices import bands

_SAMPLES_PER_HEXAGON = 16
_NUDGE = 1e-6 + 1e-7j  # a centre on a top or left edge is inside, and on the others outside, despite rounding
_GRAZE = 1e-5  # of a cell: a line that enters it by less only touches it
_BATCH = 1 << 16


class Coverage:
    """Lays shapes on one box of a lattice."""

    def __init__(self, lattice: Lattice, extent: Box, allowance: Allowance) -> None:
        self._lattice, self._extent, self._allowance = lattice, extent, allowance
        self._height, self._width = extent.shape

    def taken(self, shape: Shape) -> Iterator[Numbers]:
        """A shape that covers no centre takes the cell at its middle."""
        corners, found = shape.corners, False
        for cells in self.covered(shape) if shape.is_area else self._crossed(corners):
            found = found or len(cells) > 0
            yield cells
        if not found:
            middle = self._holding(corners.mean(keepdims=True))
            if shape.is_area and not (len(middle) and _encloses(corners, corners.mean())):
                # The middle is off the map, or in the hollow of a bent polygon.
                middle = next((cells[:1] for cells in self._crossed(_closed(corners)) if len(cells)), middle)
            yield middle

    def covered(self, shape: Shape) -> Iterator[Numbers]:
        """Just the cells whose centres it covers. A point or a line covers none."""
        centre, (down, across) = self._lattice.centres, self._lattice.period
        for row, col in product(range(down), range(across)) if shape.is_area else []:
            top, left = self._extent.top + row, self._extent.left + col
            origin = centre(top, left)
            axes = centre(top + down, left) - origin, centre(top, left + across) - origin
            rows, cols = along_axes(_closed(shape.corners) - origin - _NUDGE, *axes)
            size = len(range(row, self._height, down)), len(range(col, self._width, across))
            for lines, firsts, ends in self._runs_inside(rows, cols, *size):
                self._allowance.cover(int((ends - firsts).sum()))
                yield _runs((lines * down + row) * self._width + firsts * across + col, ends - firsts, across)

    def _runs_inside(self, rows: Any, cols: Any, height: int, width: int) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
        """The row, first column and end of each run of whole points in a closed outline, by the even-odd rule."""
        below = _whole(np.ceil(rows), height)
        tops, bottoms = np.minimum(below[:-1], below[1:]), np.maximum(below[:-1], below[1:])
        edges = np.flatnonzero(tops < bottoms)
        if not len(edges):
            return
        tops, bottoms = tops[edges], bottoms[edges]
        slopes = (cols[edges + 1] - cols[edges]) / (rows[edges + 1] - rows[edges])
        top, span, crossings = tops.min(), bottoms.max() - tops.min(), int((bottoms - tops).sum())
        self._allowance.trace(crossings)
        for band in bands((span, crossings // span + width)):
            firsts = np.maximum(tops, top + band.start)
            counts = np.maximum(np.minimum(bottoms, top + band.stop) - firsts, 0)
            lines = _runs(firsts, counts)
            places = cols[edges].repeat(counts) + (lines - rows[edges].repeat(counts)) * slopes.repeat(counts)
            ordered = np.sort(lines * (width + 1) + _whole(np.ceil(places), width))
            lines = ordered[::2] // (width + 1)
            yield lines, ordered[::2] - lines * (width + 1), ordered[1::2] - lines * (width + 1)

    def _crossed(self, corners: Any) -> Iterator[Numbers]:
        if len(corners) < 2:
            return
        tails, heads = self._near_map(corners)
        (rows, cols), (end_rows, end_cols) = self._position(tails), self._position(heads)
        lengths = np.maximum(abs(end_rows - rows), abs(end_cols - cols))
        if isinstance(self._lattice, Hexagonal):
            counts = np.ceil(lengths * _SAMPLES_PER_HEXAGON).astype(np.int64)
            self._allowance.trace(int(counts.sum()))
            for part in _batches(counts):
                own = counts[part]
                along = (_runs(0 * own, own) + 0.5) / own.repeat(own)
                yield self._holding(tails[part].repeat(own) + along * (heads[part] - tails[part]).repeat(own))
        else:
            self._allowance.trace(int(lengths.sum()))
            for part in _batches(lengths + 1):
                yield self._through_squares(rows[part], cols[part], end_rows[part], end_cols[part])

    def _through_squares(self, rows: Any, cols: Any, end_rows: Any, end_cols: Any) -> Numbers:
        """In each row that it passes, a segment takes the run from where it enters to where it leaves."""
        highs, lows = np.minimum(rows, end_rows), np.maximum(rows, end_rows)
        tops, counts = _cells_between(highs, lows, self._height)
        is_level = lows - highs < _GRAZE
        slopes = (end_cols - cols) / np.where(is_level, 1, end_rows - rows)
        starts = np.where(is_level | (rows < end_rows), cols, end_cols)
        lines, high, slope = _runs(tops, counts), highs.repeat(counts), slopes.repeat(counts)
        length, start = np.where(is_level, 1, lows - highs).repeat(counts), starts.repeat(counts)
        enters = start + np.maximum(lines - high, 0) * slope * ~is_level.repeat(counts)
        leaves = start + np.minimum(lines + 1 - high + is_level.repeat(counts), length) * slope
        lefts, widths = _cells_between(np.minimum(enters, leaves), np.maximum(enters, leaves), self._width)
        return _runs(lines * self._width + lefts, widths)

    def _near_map(self, corners: Any) -> tuple[Any, Any]:
        """The ends of the part of each segment that is on or beside the map."""
        enters, leaves = np.zeros(len(corners) - 1), np.ones(len(corners) - 1)
        for places, size in zip(self._position(corners), self._extent.shape, strict=True):
            first, step = places[:-1], np.diff(places)
            step[abs(step) < 1e-12] = 1e-12
            near, far = (-1 - first) / step, (size + 1 - first) / step
            enters, leaves = np.maximum(enters, np.minimum(near, far)), np.minimum(leaves, np.maximum(near, far))
        kept = (enters < leaves) & (np.diff(corners) != 0)
        tails, steps = corners[:-1][kept], np.diff(corners)[kept]
        return tails + enters[kept] * steps, tails + leaves[kept] * steps

    def _position(self, points: Any) -> tuple[Any, Any]:
        rows, cols = self._lattice.position(points)
        return rows - self._extent.top, cols - self._extent.left

    def _holding(self, points: Any) -> Numbers:
        rows, cols = self._lattice.cells(points + _NUDGE)
        rows, cols = rows - self._extent.top, cols - self._extent.left
        is_on_map = (rows >= 0) & (rows < self._height) & (cols >= 0) & (cols < self._width)
        return np.asarray(rows[is_on_map] * self._width + cols[is_on_map])


def _closed(corners: Any) -> Any:
    return np.concatenate([corners, corners[:1]])


def _encloses(corners: Any, point: complex) -> bool:
    """Whether an odd number of edges pass to its right."""
    outline = _closed(corners) - point
    tails, heads = outline[:-1], outline[1:]
    passes = (tails.imag > 0) != (heads.imag > 0)
    return bool(np.count_nonzero(passes & ((tails.conjugate() * heads).imag * (heads - tails).imag > 0)) % 2)


def _whole(values: Any, most: int) -> Numbers:
    return np.asarray(np.minimum(np.maximum(values, 0), most), np.int64)


def _cells_between(starts: Any, ends: Any, size: int) -> tuple[Numbers, Numbers]:
    """The first cell of each stretch of an axis, and how many it takes. One along a side takes the cell after it."""
    firsts = np.floor(starts + _GRAZE)
    stops, firsts = _whole(np.maximum(np.ceil(ends - _GRAZE), firsts + 1), size), _whole(firsts, size)
    return firsts, stops - firsts


def _runs(firsts: Numbers, counts: Numbers, step: int = 1) -> Numbers:
    """
    >>> _runs(np.array([3, 10]), np.array([2, 3])).tolist()
    [3, 4, 10, 11, 12]
    """
    numbers: Numbers = (firsts - step * (counts.cumsum() - counts)).repeat(counts)
    numbers += np.arange(0, step * len(numbers), step)
    return numbers


def _batches(sizes: Any) -> Iterator[slice]:
    """Splits a list of things of these sizes into parts that fit the CPU's cache."""
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // _BATCH)) + 1
    return (slice(*ends) for ends in pairwise([0, *cuts, len(sizes)]))
