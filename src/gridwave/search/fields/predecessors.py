"""The routes behind a field: which source each cell belongs to, and the move that reached it."""

from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import LinkTrail
from gridwave._kernels.fields import PathTree, climb, step_cells
from gridwave.errors import InputError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell, CellArray, stacked, unstacked
from gridwave.pickling import Pickled
from gridwave.runtime.slices import run
from gridwave.search import plan
from gridwave.search.fields.flow import check_no_links, offsets_of_marks
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import SearchGraph
from gridwave.search.paths.result import Path


class Predecessors(Protocol):
    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]: ...

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]: ...

    def move_to_parents(self, distance: NDArray[Any], cells: CellArray) -> None:
        """Move each cell to the one that it was reached from."""

    def parent_offsets(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        """Each cell's offset to the one before it on its route, if that is a move and depends on the cell alone."""

    def check_direction(self, part: str, outward: bool) -> None:
        """Refuse a part of the field that travels the other way from its distances."""

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path: ...


class CellPredecessors(Pickled, pickled_as="CellPredecessors"):
    """Routes where position is all that matters. They are recovered from the distances when first needed."""

    def __init__(self, query: FieldQuery, indices: NDArray[Any]) -> None:
        """`indices` holds what `nearest` calls each of the query's sources."""
        self._query = query.exactly()
        self._indices = indices
        self._tree: tuple[NDArray[np.uint8], LinkTrail | None] | None = None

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
        check_no_links(self._query.graph.data.links is not None)
        self.check_direction("flow", outward=False)
        return self._parent_offsets(distance)

    def move_to_parents(self, distance: NDArray[Any], cells: CellArray) -> None:
        in_stack = stacked(cells, distance.shape)
        step_cells(self._query.compiled, *(self._tree or self._grow(distance, None)), in_stack)
        cells[...] = unstacked(in_stack, distance.shape)

    def parent_offsets(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        return None if self._query.graph.data.links else self._parent_offsets(distance)

    def _parent_offsets(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        marks, _ = self._tree or self._grow(distance, None)
        return offsets_of_marks(marks, self._query.graph.geometry.moves, self._query.toward)

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        cells = climb(self._query.compiled, *(self._tree or self._grow(distance, None)), cell, outward)
        return self._query.graph.path(cells, distance.item(cell), "field", 0)

    def check_direction(self, part: str, outward: bool) -> None:
        if outward == self._query.toward and not self._query.graph.is_symmetric:
            raise InputError(
                f"This field measures travel {'to' if self._query.toward else 'from'} its sources, and here the other "
                f"way can differ. {part} needs distance_field(..., toward={not self._query.toward})."
            )

    def _grow(
        self, distance: NDArray[Any], nearest: NDArray[np.int32] | None
    ) -> tuple[NDArray[np.uint8], LinkTrail | None]:
        query = self._query
        is_exact = distance.dtype == query.exact_dtype and query.scale == 1
        exact = distance if is_exact else plan.solve(plan.Job.FIELD, query)
        stands = exact[tuple(query.sources.T)] == (0 if query.initial is None else query.initial)
        roots = np.column_stack([stacked(query.sources[stands], distance.shape), self._indices[stands]])
        parents = allocate(distance.shape, np.uint8, "The routes of this field", 0)
        kernel = PathTree(query.compiled, exact, roots, parents, nearest)
        run(kernel, distance.size)
        self._tree = parents, kernel.link_trail
        return self._tree
