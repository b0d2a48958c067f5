"""A field under rules, and the routes behind it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, option
from gridwave.grid.cells import Cell, CellArray
from gridwave.pickling import Pickled
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.dtypes import converted
from gridwave.search.fields.flow import offsets_of_marks
from gridwave.search.paths.result import Path
from gridwave.search.states.dijkstra import grow_tree
from gridwave.search.states.query import StateField, StateQuery
from gridwave.search.states.tree import StateTree


def fill_under_rules(query: StateQuery, dtype: np.dtype[Any] | None) -> tuple[NDArray[Any], "StatePredecessors"]:
    field: StateField = solve(Job.STATE_FIELD, query)
    if dtype is None:
        dtype = np.dtype(np.int32 if field.has_integer_costs else np.float64)
    return converted(field.values, dtype, field.scale), StatePredecessors(field.tree or replace(query, progress=None))


class StatePredecessors(Pickled, pickled_as="StatePredecessors"):
    """Where the quick search gave the distances, there is only the query, and its tree is grown when first needed."""

    def __init__(self, tree: StateTree | StateQuery) -> None:
        self._source = tree

    @property
    def tree(self) -> StateTree:
        if isinstance(self._source, StateQuery):
            self._source = grow_tree(self._source)
        return self._source

    def _parts(self) -> dict[str, Any]:
        return {"tree": self.tree}  # a user's rules may not pickle

    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]:
        return self.tree.gather("source", np.int32, -1)

    def move_to_parents(self, distance: NDArray[Any], cells: CellArray) -> None:
        self.check_direction("step", outward=False)  # going outward, a cell's parent may be in another state
        nodes, best = self.tree.nodes, self.tree.best
        assert best is not None
        parents = nodes["parent"][best[tuple(cells.T)]]
        cells[parents > 0] = self.tree.cells_of(nodes[parents[parents > 0]])

    def step_crowd(self, distance: NDArray[Any], cells: CellArray) -> CellArray:
        raise InputError(
            "step(exclusive=True) can't take a field under rules, which keeps no way round a cell that is taken. "
            "Use a field without rules; the grid's costs, fences and move costs all count."
        )

    def accumulate(self, distance: NDArray[Any], weights: Any) -> NDArray[Any]:
        raise InputError(
            "accumulate can't take a field under rules, whose routes may pass one cell in several states. "
            "Use a field without rules; the grid's costs, fences and move costs all count."
        )

    def parent_offsets(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        if not self._source.toward or self.tree.has_links:
            return None
        tree = self.tree
        assert tree.marks is not None
        return offsets_of_marks(tree.marks[tree.best], tree.space.moves, reverse=True)

    def check_direction(self, part: str, outward: bool) -> None:
        if outward and self._source.toward:
            raise InputError(
                f"This field leads to its sources: use path_from. path_to needs {option('toward', False)}."
            )
        if not outward and not self._source.toward:
            raise InputError(
                f"Under rules, {part} needs a field with {option('toward', True)}, and rules with only one state. "
                "With more, the next move depends on the state: use path_to."
            )

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        tree = self.tree
        assert tree.best is not None
        return tree.path(tree.best[cell], "field", 0)
