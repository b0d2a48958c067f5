"""The routes behind a bottleneck field."""

from dataclasses import replace
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import LinkTrail
from gridwave.errors import InputError, option
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.space import Space
from gridwave.search.bottlenecks.solvers import BottleneckQuery, flood
from gridwave.search.fields.cell_predecessors import CellPredecessors
from gridwave.search.paths.result import Path


class FloodPredecessors(CellPredecessors, pickled_as="FloodPredecessors"):
    """The routes are found by flooding the scores, which takes the same ways as the values, so those aren't kept."""

    has_values = True
    widest = False

    def _parts(self) -> dict[str, Any]:
        return super()._parts() | {"has_values": self.has_values, "widest": self.widest}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        predecessors = super()._from_parts(parts)
        predecessors.has_values, predecessors.widest = parts["has_values"], parts["widest"]
        return predecessors

    @property
    def space(self) -> Space:
        """Values have no unit that the map knows of."""
        space = self.query.graph.space
        return replace(space, quantity="number") if self.has_values else space

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        path = super().path(distance, cell, outward)
        path.space = self.space
        return path

    def step_crowd(self, distance: NDArray[Any], cells: CellArray) -> NoReturn:
        raise InputError(
            f"{option('exclusive', True)} moves the nearest unit first, and a bottleneck field has scores, not "
            "distances. Use a distance_field."
        )

    def check_direction(self, part: str, outward: bool) -> None:
        graph, data = self.query.graph, self.query.graph.data
        has_one_way = any(extra and extra.has_one_way for extra in (data.links, data.fences))
        can_go_back = graph.geometry.is_reversible and not (has_one_way or graph.prices)
        if not (self.has_values and can_go_back):  # where values are scored, the cells' costs don't matter
            super().check_direction(part, outward)

    @property
    def _runs_downhill(self) -> bool:
        return False

    def _grow(
        self, distance: NDArray[Any], nearest: NDArray[np.int32] | None
    ) -> tuple[NDArray[np.uint8], LinkTrail | None]:
        parents = allocate(distance.shape, np.uint8, "The routes of this field", 0)
        values = np.require(distance, np.float64, ["C", "A"]) if self.has_values else None
        query = BottleneckQuery(self.query.graph, self.query.sources, values, self.widest, self.query.toward)
        self._tree = parents, flood(query, self._indices, parents, nearest)[1]
        return self._tree
