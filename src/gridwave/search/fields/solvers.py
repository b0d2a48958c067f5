"""Runs the right kernel for a field, and delivers it in the type asked for, or says that it won't fit."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave._kernels.fields import BlockCosts, BlockSteps, DijkstraField, MazeSteps, QueueSteps
from gridwave.grid import planes
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray
from gridwave.runtime.slices import Progress, bands, run
from gridwave.search.dtypes import FIELD_REMEDY, converted, count_reached, too_narrow
from gridwave.search.graph import HEAP, NO_LIMIT, SearchGraph

# The least roominess at which each kernel that works in squares of cells beats the plain queue.
_ROOM_FOR_BLOCK_STEPS, ROOM_FOR_BLOCK_COSTS = 0.08, 0.75
_MOST_MAZE_CELLS = 1 << 27  # that kernel takes a byte a cell


def axis_lengths(graph: SearchGraph) -> tuple[float, float, float] | None:
    """The lengths for the patch kernel, if it suits these moves and this map."""
    lengths = graph.geometry.axis_lengths
    return lengths if lengths and graph.roominess > ROOM_FOR_BLOCK_COSTS else None


class FieldSolver:
    """Travel from (or `toward`) sources on open cells, each with a starting cost, up to a limit."""

    def __init__(
        self, graph: SearchGraph, sources: CellArray, initial: NDArray[Any] | None, limit: float, toward: bool
    ) -> None:
        self.graph, self.sources, self.limit = graph, sources, limit
        self.initial = np.zeros(len(sources), np.int64) if initial is None else initial
        self.highest_start = 0 if initial is None else initial.max(initial=0).item()
        self.is_whole = graph.counts_steps and self.initial.dtype.kind == "i"
        if self.is_whole:
            self.counts = self.highest_start < 2**30
        else:
            self.counts = graph.is_even and self.highest_start == 0
        if self.counts or not graph.is_even:
            self.forward = graph.backward if toward else graph.forward
        else:
            self.forward = graph.new_graph(counting=False, reverse=toward)

    @property
    def native(self) -> np.dtype[Any]:
        """The type in which every distance is as the kernel had it."""
        return np.dtype(np.int32 if self.counts else np.float64)

    def is_native(self, field: NDArray[Any]) -> bool:
        return field.dtype == self.native and (not self.counts or self.graph.least_step == 1)

    def field(self, dtype: np.dtype[Any] | None, progress: Progress | None = None) -> NDArray[Any]:
        if dtype is None:
            dtype = np.dtype(np.int32 if self.is_whole else np.float64)
        if not self.counts:
            field = self.costs(dtype if dtype == np.float32 else self.native, progress)
            return converted(field, dtype, 1)
        narrow = dtype.kind == "i" and dtype.itemsize <= 2 and self.graph.least_step == 1
        return converted(self.steps(dtype if narrow else self.native, progress), dtype, self.graph.least_step)

    def native_field(self) -> NDArray[Any]:
        return self.steps(self.native, None) if self.counts else self.costs(self.native, None)

    def steps(self, dtype: np.dtype[Any], progress: Progress | None) -> NDArray[Any]:
        graph, most = self.graph, np.iinfo(dtype).max
        wanted = graph.steps_within(self.limit)
        limit, held = min(wanted, most), np.promote_types(dtype, np.int16)
        if graph.geometry.neighbours and (wanted < 100 or graph.roominess > _ROOM_FOR_BLOCK_STEPS):
            field = allocate(graph.shape, held, "This field", remedy=FIELD_REMEDY)
            seeds = self._seeds(np.int64, limit) if self.highest_start else np.ascontiguousarray(self.sources)
            run(BlockSteps(self.forward, seeds, limit, field), graph.cells, progress)
        else:
            field = allocate(graph.shape, held, "This field", -1, FIELD_REMEDY)
            run(self._queue_kernel(limit, field), graph.cells, progress)
        could_overflow = min(wanted, self.highest_start + graph.cells) > most
        if could_overflow and (self.highest_start > most or any(field[r].max() == most for r in bands(field.shape))):
            self._check_all_reached(field, self.reached(wanted, None), dtype)
        return field

    def _queue_kernel(self, limit: int, field: NDArray[Any]) -> MazeSteps | QueueSteps:
        graph = self.graph
        is_plain = graph.geometry.neighbours == 4 and not self.highest_start and field.dtype == np.int32
        if not is_plain or graph.cells > _MOST_MAZE_CELLS:
            return QueueSteps(self.forward, self._seeds(np.int64, limit), limit, self._unseen(), field)
        unseen = allocate((graph.shape[0] + 2, graph.shape[1]), np.uint8, "This field")
        unseen[0] = unseen[-1] = 0
        for rows in bands(graph.shape):
            core.unpack_rows(graph.plane, rows.start, unseen[1:-1][rows])
            unseen[1:-1][rows] *= 15
        return MazeSteps(unseen, self.sources, limit, field)

    def costs(self, dtype: np.dtype[Any], progress: Progress | None) -> NDArray[Any]:
        graph, most = self.graph, float(np.finfo(dtype).max)
        width, _, lattice = queue = graph.queue
        if self.highest_start > (0 if lattice else width * 2**40):
            queue = HEAP
        field = allocate(graph.shape, dtype, "This field", math.inf, FIELD_REMEDY)
        limit = min(self.limit, most)
        seeds, lengths = self._seeds(np.float64, limit), axis_lengths(graph)
        # Patches would round a float32 field at every seam.
        if lengths and dtype == np.float64:
            run(BlockCosts(self.forward, seeds, limit, lengths, field), graph.cells, progress)
        else:
            run(DijkstraField(self.forward, seeds, limit, queue, field), graph.cells, progress)
        if self.highest_start + graph.greatest_step * graph.cells > most:
            if self.limit == NO_LIMIT:
                self._check_all_reached(field, self.reached(None, None), dtype)
            elif self.limit > most:
                return converted(self.costs(np.dtype(np.float64), None), dtype, 1)
        return field

    def reached(self, steps: int | None, progress: Progress | None) -> planes.Plane:
        """The cells within so many steps, starting costs included, or within any number."""
        seeds = self._seeds(np.int64, steps) if steps is not None else self._seeds_at_zero()
        unseen = self._unseen()
        kernel = QueueSteps(self.forward, seeds, 2**62 if steps is None else steps, unseen, None)
        run(kernel, self.graph.cells, progress)
        unseen ^= self.graph.plane
        return unseen

    def _unseen(self) -> planes.Plane:
        unseen = planes.empty_plane(self.graph.shape)
        unseen[...] = self.graph.plane
        return unseen

    def _seeds_at_zero(self) -> NDArray[np.int64]:
        seeds = allocate((len(self.sources), 3), np.int64, "That many sources", 0)
        seeds[:, 0], seeds[:, 1] = self.sources.T
        return seeds

    def _seeds(self, dtype: type, limit: float) -> NDArray[Any]:
        """(row, col, starting cost), cheapest first."""
        if not self.highest_start:
            return self._seeds_at_zero().astype(dtype, copy=False)
        order = np.argsort(self.initial, kind="stable")
        order = order[self.initial[order] <= limit]
        return np.column_stack([self.sources[order], self.initial[order]]).astype(dtype)

    def _check_all_reached(self, field: NDArray[Any], reached: planes.Plane, dtype: np.dtype[Any]) -> None:
        if count_reached(field) < planes.count(reached):
            raise too_narrow(dtype)
