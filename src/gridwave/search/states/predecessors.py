"""A field under rules, and the routes behind it."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.cells import Cell
from gridwave.pickling import Pickled
from gridwave.search import plan
from gridwave.search.dtypes import converted
from gridwave.search.paths.result import Path
from gridwave.search.states.dijkstra import grow_tree
from gridwave.search.states.query import StateField, StateQuery
from gridwave.search.states.tree import StateTree


def fill_under_rules(query: StateQuery, dtype: np.dtype[Any] | None) -> tuple[NDArray[Any], "StatePredecessors"]:
    field: StateField = plan.solve(plan.Job.STATE_FIELD, query)
    if dtype is None:
        dtype = np.dtype(np.int32 if field.has_integer_costs else np.float64)
    return converted(field.values, dtype, field.scale), StatePredecessors(field.tree or replace(query, progress=None))


class StatePredecessors(Pickled, pickled_as="StatePredecessors"):
    """Where the quick search gave the distances, there is only the query, and its tree is grown when first needed."""

    def __init__(self, source: StateTree | StateQuery) -> None:
        self._source = source

    @property
    def _tree(self) -> StateTree:
        if isinstance(self._source, StateQuery):
            self._source = grow_tree(self._source)
        return self._source

    def _parts(self) -> dict[str, Any]:
        return {"tree": self._tree}  # a user's rules may not pickle

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        return cls(parts["tree"])

    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]:
        return self._tree.gather("source", np.int32, -1)

    def flow(self, distance: NDArray[Any]) -> NDArray[np.int8]:
        raise InputError("flow isn't defined under rules, since the next move depends on the state. Use path_to.")

    def steps_back(self, distance: NDArray[Any]) -> None:
        return None

    def check_path(self, outward: bool) -> None:
        if not outward:
            raise InputError("path_from isn't defined under rules, since moves depend on the state. Use path_to.")

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        tree = self._tree
        assert tree.best is not None
        return tree.path(tree.best[cell], "field", 0)
