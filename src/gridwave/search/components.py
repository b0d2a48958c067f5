"""Connected components, held as labelled runs: 4 bytes a run, until someone asks for an array."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave._kernels.regions import Runs
from gridwave.errors import RangeError
from gridwave.grid import Grid, Moves, planes
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape
from gridwave.grid.moves import neighbour_count, offsets_by_line, sides_needed, stagger
from gridwave.runtime.slices import Progress, Reporter, bands
from gridwave.runtime.threads import in_threads

# Given an array of row numbers, it returns those rows' values. Only equal values join.
Values: TypeAlias = Callable[[NDArray[np.intp]], NDArray[Any]]

_CELLS_PER_WORKER = 1 << 21


class Components:
    """The regions that `moves` make of a plane's set cells. A one-way move joins as a two-way one does."""

    def __init__(
        self,
        plane: planes.Plane,
        shape: Shape,
        moves: Moves,
        values: Values | None = None,
        workers: int = 1,
        progress: Progress | None = None,
    ) -> None:
        self.shape, self.plane, self._moves, self._values = shape, plane, moves, values
        self._bands = list(bands(shape))
        self._workers = min(workers, shape[0] * shape[1] // _CELLS_PER_WORKER + 1)
        is_plain = values is None and neighbour_count(moves) > 0
        starts = None if is_plain else planes.pack(shape, self._starts)
        ranks = allocate((shape[0] * ((shape[1] + 63) // 64) + 1,), np.uint32, "Labelling this map")
        self._runs = runs = Runs(plane, starts, shape, ranks)
        for rows in self._bands:
            runs.count(rows.start, rows.stop)
        if runs.runs >= 2**31 - 1:
            raise RangeError("This map has too many runs of cells to number in int32. Use gridwave.distributed.")
        self._labels = allocate((runs.runs + 9,), np.uint32, "Labelling this map")
        self._labels[0] = self._labels[-8:] = 0
        runs.attach(self._labels)
        if is_plain:
            self._join_neighbours(progress)
        else:
            self._join_by_moves(progress)
        for rows in self._bands:
            runs.number(rows.start, rows.stop)
        self.count, self.joins = runs.labels, runs.joins

    def _join_neighbours(self, progress: Progress | None) -> None:
        # A diagonal that needs an open side joins nothing that the side doesn't.
        runs, diagonals = self._runs, len(self._moves.offsets) == 8 and not sides_needed(self._moves)

        def join_band(index: int) -> None:
            rows = self._bands[index]
            runs.separate(rows.start, rows.stop)
            runs.join_rows(rows.start + 1, rows.stop, diagonals, True)

        in_threads(join_band, len(self._bands), self._workers, progress)
        for rows in self._bands[1:]:
            runs.join_rows(rows.start, rows.start + 1, diagonals, False)
        if self._moves.wrap[1]:
            self._join_offsets(self._bands, [(0, 1), *[(1, 1), (1, -1)] * diagonals])
        if self._moves.wrap[0]:
            self._join_offsets([slice(self.shape[0] - 1, self.shape[0])], [(1, 0), *[(1, 1), (1, -1)] * diagonals])

    def _join_by_moves(self, progress: Progress | None) -> None:
        for rows in self._bands:
            self._runs.separate(rows.start, rows.stop)
        even, odd = offsets_by_line(self._moves)
        both = {*even, *odd}
        # Of two opposite moves, one is enough.
        offsets = sorted((down, right) for down, right in both if (down, right) > (0, 0) or (-down, -right) not in both)
        reporter = Reporter(progress, len(self._bands))
        for index, rows in enumerate(self._bands):
            reporter.update(index)
            self._join_offsets([rows], offsets)
        reporter.finish()

    def _join_offsets(self, some_bands: Iterable[slice], offsets: list[tuple[int, int]]) -> None:
        for rows in some_bands:
            for down, right in offsets:
                links = self._links(rows, down, right)
                self._runs.join_cells(
                    planes.pack((len(links), self.shape[1]), links.__getitem__), rows.start, down, right
                )

    def _starts(self, rows: slice) -> planes.Mask:
        starts = planes.unpack_band(self.plane, rows, self.shape[1])
        if {(0, 1), (0, -1)} & set(self._moves.offsets):
            starts[:, 1:] &= ~self._links(rows, 0, 1)[:, :-1]
        return starts

    def _links(self, rows: slice, down: int, right: int) -> planes.Mask:
        """The cells of a band that are joined to the cell at an offset."""
        here = np.arange(rows.start, rows.stop)
        there = (here + down) % self.shape[0]
        near, far = planes.unpack_band(self.plane, rows, self.shape[1]), self._open_rows(there)
        links = near & np.roll(far, -right, axis=1)
        if abs(down) == abs(right) == 1 and (needed := sides_needed(self._moves)):
            links &= np.roll(near, -right, axis=1).view(np.uint8) + far >= needed
        if self._values is not None:
            links &= _alike(self._values(here), np.roll(self._values(there), -right, axis=1))
        if not self._moves.wrap[0]:
            links[there != here + down] = False
        if not self._moves.wrap[1] and right:
            links[:, np.s_[-right:] if right > 0 else np.s_[:-right]] = False
        for line, offsets in enumerate(offsets_by_line(self._moves)):
            if any(stagger(self._moves)) and (down, right) not in offsets:
                links[(here % 2 == line, ...) if stagger(self._moves)[0] else np.s_[:, line::2]] = False
        return links

    def _open_rows(self, rows: NDArray[np.intp]) -> planes.Mask:
        band = np.empty((len(rows), self.shape[1]), bool)
        core.unpack_rows(self.plane[np.concatenate([[0], rows + 1])], 0, band)
        return band

    def labels_at(self, cells: CellArray) -> NDArray[np.uint32]:
        labels = np.empty(len(cells), np.uint32)
        self._runs.labels_at(cells, labels)
        return labels

    def paint(self) -> NDArray[np.int32]:
        labels = allocate(self.shape, np.int32, "The labels", remedy="Crop the map, or use gridwave.distributed.")

        def paint_band(index: int) -> None:
            self._runs.paint(self._bands[index].start, labels[self._bands[index]])

        in_threads(paint_band, len(self._bands), self._workers)
        return labels

    def select(self, labels: NDArray[np.uint32], *, others: bool = False) -> planes.Mask:
        """A mask of the regions with these labels, or of the `others`. This uses the labels up."""
        chosen = np.full(self.count + 1, others, np.uint32)
        chosen[labels] = not others
        for part in bands((len(self._labels), 1)):
            self._labels[part] = chosen.take(self._labels[part])
        mask: planes.Mask = allocate(self.shape, bool, "A mask of this map")
        painted = np.empty((max(1, (1 << 16) // self.shape[1]), self.shape[1]), np.int32)
        for top in range(0, self.shape[0], len(painted)):
            band = painted[: self.shape[0] - top]
            self._runs.paint(top, band)
            np.not_equal(band, 0, out=mask[top : top + len(band)])
        return mask


def of_grid(grid: Grid, moves: Moves, progress: Progress | None = None) -> Components:
    return Components(grid._plane, grid.shape, moves, progress=progress)


def _alike(one: NDArray[Any], other: NDArray[Any]) -> planes.Mask:
    same: planes.Mask = one == other
    return same | (np.isnan(one) & np.isnan(other)) if one.dtype.kind == "f" else same
