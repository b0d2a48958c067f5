"""The open cells nearest to each of many cells, all sought at once.

In any one row, only the open cell on either side of a column can be the nearest, and a binary search of the runs of
open cells finds it. So each cell looks at the rows about it, nearest first, until the rest are too far.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import CellArray, stack_shape
from gridwave.grid.data import GridData
from gridwave.grid.geo.frame import Frame, is_geographic, varies_by_cell
from gridwave.grid.geo.measuring import volume_sizes
from gridwave.grid.moves import line_shift, stagger
from gridwave.grid.nearest import distances_between, least_row_gap, nearest_cells
from gridwave.runtime import memory
from gridwave.runtime.slices import Progress, Reporter, bands

_FEW_CELLS = 8  # which aren't worth a pass over the whole map
_ROWS_AT_ONCE = 1 << 16


class Nearest(NamedTuple):
    """Open cells, each with the index of the cell that it is near to, and its distance from it."""

    owners: NDArray[np.intp]
    cells: CellArray
    distances: NDArray[np.float64]


def nearest_to_each(data: GridData, cells: CellArray) -> CellArray:
    """As `Grid.nearest_open` for each cell."""
    if not data.open_count:
        raise InputError("The map has no open cell.")
    found = _search(data, cells, only_least=False)
    order = np.lexsort((*found.cells.T[::-1], found.owners))
    return found.cells[order[np.unique(found.owners[order], return_index=True)[1]]]


def nearest_to_any(data: GridData, cells: CellArray, progress: Progress | None = None) -> CellArray:
    """The open cells that come nearest to any of `cells`."""
    found = _search(data, cells, only_least=True, progress=progress)
    nearest: CellArray = found.cells[found.distances <= found.distances.min() * (1 + TOLERANCE)]
    return nearest


def _search(data: GridData, cells: CellArray, *, only_least: bool, progress: Progress | None = None) -> Nearest:
    if len(cells) <= _FEW_CELLS or _is_sheared(data.frame):
        return _one_by_one(data, cells, progress)
    runs, (offsets, gaps) = _Runs(data), _rows_by_gap(data)
    best, active, found = np.full(len(cells), math.inf), np.arange(len(cells)), []
    reporter, done = Reporter(progress, len(cells)), 0
    while done < len(offsets) and len(active):
        reporter.update(len(cells) - len(active))
        count = min(done // 4 + 1, _ROWS_AT_ONCE // len(active) + 1)
        for owners, others in runs.candidates(cells, active, offsets[done : done + count]):
            distances = distances_between(data.shape, data.frame, data.moves, cells[owners], others)
            np.minimum.at(best, owners, distances)
            found.append(_ties(Nearest(owners, others, distances), best))
        if len(found) > 16:
            found = [_ties(_joined(found), best)]
        if only_least:
            best[:] = best.min()
        done += count
        active = active[best[active] * (1 + TOLERANCE) >= gaps[min(done, len(gaps) - 1)]]
    return _ties(_joined(found), best)


def _one_by_one(data: GridData, cells: CellArray, progress: Progress | None) -> Nearest:
    reporter, found = Reporter(progress, len(cells)), []
    for index, cell in enumerate(cells.tolist()):
        reporter.update(index)
        gap, others = nearest_cells(data.shape, data.frame, data.moves, tuple(cell), data.open_band)
        found.append(Nearest(np.full(len(others), index), others, np.full(len(others), gap)))
    return _joined(found)


def _is_sheared(frame: Frame | None) -> bool:
    """If so, the nearest cell of a row needn't be beside the same column."""
    if frame is None or not frame.measured:
        return False
    if varies_by_cell(frame):
        return True
    a, b, _, d, e, _ = frame.transform
    return bool(b or d) if is_geographic(frame) else abs(a * b + d * e) > 1e-12 * (a * a + d * d)


def _ties(found: Nearest, best: NDArray[np.float64]) -> Nearest:
    kept = np.flatnonzero(found.distances <= best[found.owners] * (1 + TOLERANCE))
    return Nearest(found.owners[kept], found.cells[kept], found.distances[kept])


def _joined(parts: list[Nearest]) -> Nearest:
    return Nearest(*map(np.concatenate, zip(*parts, strict=True)))


def _rows_by_gap(data: GridData) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The offset from a row to every other, nearest first, and the least distance between their cells."""
    memory.require(256 * stack_shape(data.shape)[0], "Finding the nearest open cells")
    sides = zip(data.shape[:-1], data.moves.wrap, strict=False)
    spans = [np.arange(side) - side // 2 if wraps else np.arange(1 - side, side) for side, wraps in sides]
    offsets = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1).reshape(-1, len(spans))
    if len(data.shape) == 3:
        gaps = np.hypot(*(offsets * volume_sizes(data.frame)[:2]).T)
    else:
        half_step = 0.5 * stagger(data.moves)[1]
        gaps = (np.abs(offsets[:, 0]) - half_step) * least_row_gap(data.frame, data.moves)
    order = np.argsort(gaps, kind="stable")
    return offsets[order], gaps[order]


class _Runs:
    """The runs of open cells, along lines that are numbered end to end, with a closed place before and after each.

    A line is a row; or where columns of hexes are staggered, every other cell of one, since only those are level.
    """

    def __init__(self, data: GridData) -> None:
        self._shape, self._moves = data.shape, data.moves
        self._stride = stride = 1 + stagger(data.moves)[1]
        self._length = length = -(-data.shape[-1] // stride) + 2
        edges, first = [np.array([-2, -1])], 0  # with a run beyond each end, every place lies between two
        for rows in bands(data.shape):
            band = data.open_band(rows).reshape(-1, data.shape[-1])
            lines = np.zeros((len(band), stride, length), bool)
            for parity in range(stride):
                lines[:, parity, 1 : 1 + band[:, parity::stride].shape[1]] = band[:, parity::stride]
            places = lines.ravel()
            edges.append(np.flatnonzero(places[1:] != places[:-1]) + first + 1)
            first += places.size
            memory.require(16 * sum(map(len, edges)), "Finding the nearest open cells")
        edges.append(np.array([first + 1, first + 2]))
        self._starts = np.concatenate([part[::2] for part in edges])
        self._ends = np.concatenate([part[1::2] for part in edges])

    def candidates(
        self, cells: CellArray, owners: NDArray[np.intp], offsets: NDArray[np.int64]
    ) -> Iterator[tuple[NDArray[np.intp], CellArray]]:
        """For some of the cells, the open ones that may be nearest in the rows at these offsets, with their owners."""
        sides, moves = self._shape[:-1], self._moves
        rows = (cells[owners, :-1] + offsets[:, None]).reshape(-1, len(sides))
        rows = np.where(moves.wrap[: len(sides)], rows % sides, rows) if any(moves.wrap) else rows
        is_inside = ((rows >= 0) & (rows < sides)).all(axis=1)
        rows, owners = rows[is_inside], np.tile(owners, len(offsets))[is_inside]
        cols = cells[owners, -1]
        if stagger(moves)[0]:  # the last column that isn't to the right of the cell
            shifts = np.array([line_shift(moves, 0), line_shift(moves, 1)])
            cols = cols - (shifts[rows[:, 0] % 2] > shifts[cells[owners, 0] % 2])
        for parity in range(self._stride):
            origins = (np.ravel_multi_index(tuple(rows.T), sides) * self._stride + parity) * self._length + 1
            found = self._beside(origins + (cols - parity) // self._stride)
            if moves.wrap[len(sides)]:
                found += self._beside(origins - 1)[1:] + self._beside(origins + self._length - 2)[:1]
            for places in found:
                along = places - origins
                kept = np.flatnonzero((along >= 0) & (along < self._length - 2))
                yield owners[kept], np.column_stack([rows[kept], along[kept] * self._stride + parity])

    def _beside(self, places: NDArray[Any]) -> list[NDArray[Any]]:
        """The last open place up to each of these, and the first after it."""
        run = self._starts.searchsorted(places, "right") - 1
        lasts = self._ends[run] - 1
        return [np.minimum(lasts, places), np.where(places < lasts, places + 1, self._starts[run + 1])]
