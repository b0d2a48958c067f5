"""What a field asks of its routes. Each kind of field has a class that answers."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import Cell, CellArray
from gridwave.search.any_direction.predecessors import EikonalPredecessors
from gridwave.search.fields.cell_predecessors import CellPredecessors
from gridwave.search.fields.query import FieldQuery
from gridwave.search.paths.result import Path


class Predecessors(Protocol):
    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]: ...

    def move_to_parents(self, distance: NDArray[Any], cells: CellArray) -> None:
        """Move each cell to the one that it was reached from."""

    def step_crowd(self, distance: NDArray[Any], cells: CellArray) -> CellArray:
        """Where units go that each need a cell of their own."""

    def accumulate(self, distance: NDArray[Any], weights: Any) -> NDArray[Any]:
        """Each cell's weight, with those of the cells whose routes pass through it."""

    def parent_offsets(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        """Each cell's offset to the one before it on its route, if that is a move and depends on the cell alone."""

    def check_direction(self, part: str, outward: bool) -> None:
        """Refuse a part of the field that travels the other way from its distances."""

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path: ...


def predecessors_of(query: FieldQuery, indices: NDArray[Any] | None = None) -> Predecessors:
    """The routes of a field without rules."""
    return (EikonalPredecessors if query.graph.goes_any_way else CellPredecessors)(query, indices)
