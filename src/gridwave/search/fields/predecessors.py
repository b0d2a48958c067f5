"""The routes behind a field: which source each cell belongs to, and the move that reached it."""

from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import FIRST_MOVE_MARK
from gridwave._kernels.fields import PathTree, climb
from gridwave.errors import InputError, RangeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.grid.moves import stagger
from gridwave.pickling import Pickled
from gridwave.runtime.slices import bands, run
from gridwave.search import plan
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import SearchGraph
from gridwave.search.paths.result import Path


class Predecessors(Protocol):
    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]: ...

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]: ...

    def steps_back(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        """Each cell's offset to the one before it on its route, if that depends on the cell alone."""

    def check_path(self, outward: bool) -> None: ...

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path: ...


class CellPredecessors(Pickled, pickled_as="CellPredecessors"):
    """Routes where position is all that matters. They are recovered from the distances when first needed."""

    def __init__(self, query: FieldQuery, indices: NDArray[Any]) -> None:
        """`indices` holds what `nearest` calls each of the query's sources."""
        self._query = query.exactly()
        self._indices = indices
        self._parents: NDArray[np.uint8] | None = None

    def _parts(self) -> dict[str, Any]:
        query = self._query
        parts = {name: getattr(query, name) for name in ("sources", "initial", "limit", "toward")}
        return parts | {"data": query.graph.data, "moves": query.graph.geometry.moves, "indices": self._indices}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        options = {name: parts[name] for name in ("initial", "limit", "toward")}
        return cls(
            FieldQuery(SearchGraph(parts["data"], parts["moves"]), parts["sources"], **options), parts["indices"]
        )

    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]:
        nearest = allocate(distance.shape, np.int32, "The nearest sources", -1)
        self._grow(distance, nearest)
        return nearest

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        self._check_direction("flow", outward=False)
        return self.steps_back(distance)

    def steps_back(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        geometry = self._query.graph.geometry.reverse if self._query.toward else self._query.graph.geometry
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
        cells = climb(self._query.compiled, parents, *cell, outward)
        return Path(cells, distance.item(cell), "field", 0, self._query.graph.data.frame)

    def check_path(self, outward: bool) -> None:
        self._check_direction("path_to" if outward else "path_from", outward)

    def _check_direction(self, part: str, outward: bool) -> None:
        if outward == self._query.toward and not self._query.graph.is_symmetric:
            raise InputError(
                f"This field measures travel {'to' if self._query.toward else 'from'} its sources, and here the other "
                f"way can differ. {part} needs distance_field(..., toward={not self._query.toward})."
            )

    def _grow(self, distance: NDArray[Any], nearest: NDArray[np.int32] | None) -> NDArray[np.uint8]:
        query = self._query
        is_exact = distance.dtype == query.exact_dtype and query.scale == 1
        exact = distance if is_exact else plan.solve(plan.Job.FIELD, query)
        stands = exact[query.sources[:, 0], query.sources[:, 1]] == (0 if query.initial is None else query.initial)
        roots = np.column_stack([query.sources[stands], self._indices[stands]])
        parents = allocate(distance.shape, np.uint8, "The routes of this field", 0)
        run(PathTree(query.compiled, exact, roots, parents, nearest), distance.size)
        self._parents = parents
        return parents
