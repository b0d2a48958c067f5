"""The routes behind a field: which source each cell belongs to, and the move that reached it."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import FIRST_MOVE_MARK
from gridwave._kernels.fields import PathTree, climb
from gridwave.errors import InputError, RangeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.grid import Grid
from gridwave.grid.moves import Moves, stagger
from gridwave.runtime.slices import bands, run
from gridwave.search.fields.solvers import FieldSolver
from gridwave.search.graph import prepare
from gridwave.search.paths.result import Path


class Predecessors(Protocol):
    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]: ...

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]: ...

    def steps_back(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        """Each cell's offset to the one before it on its route, if that depends on the cell alone."""

    def check_path(self, outward: bool) -> None: ...

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path: ...


class CellPredecessors:
    """Routes where position is all that matters. They are recovered from the distances when first needed."""

    def __init__(
        self,
        grid: Grid,
        moves: Moves,
        sources: CellArray,
        indices: NDArray[Any],
        initial: NDArray[Any] | None,
        limit: float,
        toward: bool,
    ) -> None:
        self._arguments = grid, moves, sources, indices, initial, limit, toward
        self.solver = FieldSolver(prepare(grid, moves)[1], sources, initial, limit, toward)
        self._frame, self._indices, self._toward = grid.frame, indices, toward
        self._parents: NDArray[np.uint8] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return CellPredecessors, self._arguments

    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]:
        nearest = allocate(distance.shape, np.int32, "The nearest sources", -1)
        self._grow(distance, nearest)
        return nearest

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        self._check_direction("flow", outward=False)
        return self.steps_back(distance)

    def steps_back(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        geometry = self.solver.graph.geometry.reverse if self._toward else self.solver.graph.geometry
        if np.abs(geometry.offsets).max() > 127:
            raise RangeError("flow holds int8 offsets, and one of these moves is longer than 127 cells.")
        by_rows, by_cols = stagger(geometry.moves)
        undo = np.zeros((2, 256, 2), np.int8)  # by the cell's line and its parent byte
        for line in (0, 1):
            for move, (down, right) in enumerate(geometry.offsets[0]):
                line_before = (line + down * by_rows + right * by_cols) % 2
                undo[line, FIRST_MOVE_MARK + move] = np.negative(geometry.offsets[line_before][move])
        parents = self._grow(distance, None) if self._parents is None else self._parents
        flow = allocate((*distance.shape, 2), np.int8, "The flow")
        pairs, table = flow.view(np.int16)[..., 0], undo.view(np.int16)[..., 0]
        for rows in bands(distance.shape):
            pairs[rows] = table[0].take(parents[rows])
            if by_rows or by_cols:
                odd = np.s_[rows.start | 1 : rows.stop : 2, :] if by_rows else np.s_[rows, 1::2]
                pairs[odd] = table[1].take(parents[odd])
        return flow

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        parents = self._grow(distance, None) if self._parents is None else self._parents
        cells = climb(self.solver.forward, parents, *cell, outward)
        return Path(cells, distance.item(cell), "field", 0, self._frame)

    def check_path(self, outward: bool) -> None:
        self._check_direction("path_to" if outward else "path_from", outward)

    def _check_direction(self, part: str, outward: bool) -> None:
        if outward == self._toward and not self.solver.graph.is_symmetric:
            raise InputError(
                f"This field measures travel {'to' if self._toward else 'from'} its sources, and here the other "
                f"way can differ. {part} needs distance_field(..., toward={not self._toward})."
            )

    def _grow(self, distance: NDArray[Any], nearest: NDArray[np.int32] | None) -> NDArray[np.uint8]:
        solver = self.solver
        exact = distance if solver.is_native(distance) else solver.native_field()
        stands = exact[solver.sources[:, 0], solver.sources[:, 1]] == solver.initial
        roots = np.column_stack([solver.sources[stands], self._indices[stands]])
        parents = allocate(distance.shape, np.uint8, "The routes of this field", 0)
        run(PathTree(solver.forward, exact, roots, parents, nearest), distance.size)
        self._parents = parents
        return parents
