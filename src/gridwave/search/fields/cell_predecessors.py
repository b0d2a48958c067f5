"""The routes behind a field without rules, in which a route goes from cell to cell."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import LinkTrail
from gridwave._kernels.fields import Downhill, DownhillTree, PathTree, climb, occupy, step_cells, step_crowd
from gridwave.errors import InputError, option
from gridwave.grid import planes
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell, CellArray, cells_of, no_cells, stacked, unstacked
from gridwave.pickling import Pickled
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import bands, run
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.fields.flow import offsets_of_marks
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.traffic import traffic
from gridwave.search.graph import SearchGraph
from gridwave.search.paths.result import Path
from gridwave.search.paths.terms import Terms


class CellPredecessors(Pickled, pickled_as="CellPredecessors"):
    """Routes where position is all that matters. They are recovered from the distances when first needed.

    In general that takes a tree of the whole field. Where every route runs downhill to one source, a cell's own
    neighbours tell its parent, so a step or a path costs only the cells that it touches.
    """

    def __init__(self, query: FieldQuery, indices: NDArray[Any] | None = None) -> None:
        """`indices` holds what `nearest` calls each of the query's sources, if not its place among them."""
        self.query = query.exactly()
        self._given_indices = indices
        self._tree: tuple[NDArray[np.uint8], LinkTrail | None] | None = None
        self._unrounded: NDArray[Any] | None = None  # kept for a crowd, if the field's own type rounds

    @property
    def _indices(self) -> NDArray[Any]:
        return np.arange(len(self.query.sources)) if self._given_indices is None else self._given_indices

    def _parts(self) -> dict[str, Any]:
        query, graph = self.query, self.query.graph
        parts = {name: getattr(query, name) for name in ("sources", "initial", "limit", "toward")}
        parts |= {"data": graph.data, "moves": graph.geometry.moves, "terms": graph.terms}
        return parts | {"indices": self._indices}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        options = {name: parts[name] for name in ("initial", "limit", "toward")}
        graph = SearchGraph(parts["data"], parts["moves"])
        if "terms" in parts:
            graph.terms = parts["terms"]
        elif (avoided := graph.data.avoided) is not None:
            graph.terms = Terms(avoiding=(cells_of(planes.unpack(avoided, graph.shape)), no_cells(graph.shape)))
        return cls(FieldQuery(graph, parts["sources"], **options), parts["indices"])

    def nearest(self, distance: NDArray[Any]) -> NDArray[np.int32]:
        nearest = allocate(distance.shape, np.int32, "The nearest sources", -1)
        if self._has_one_catchment:
            for rows in bands(nearest.shape):
                nearest[rows][reached_in(distance[rows])] = self._indices[0]
        else:
            self._grow(distance, nearest)
        return nearest

    def move_to_parents(self, distance: NDArray[Any], cells: CellArray) -> None:
        in_stack = stacked(cells, distance.shape)
        self._move_in_stack(distance, in_stack)
        cells[...] = unstacked(in_stack, distance.shape)

    def _move_in_stack(self, distance: NDArray[Any], cells: CellArray) -> None:
        if downhill := self._without_tree(distance):
            downhill.step_cells(cells)
        else:
            step_cells(self.query.compiled, *(self._tree or self._grow(distance, None)), cells)

    def step_crowd(self, distance: NDArray[Any], cells: CellArray) -> CellArray:
        advice = f"Give each unit a shortest_path, with the cells under all of them as {option('avoid')}."
        self.query.graph.data.refuse_body("An exclusive step", "it keeps cells apart, and bodies would overlap", advice)
        self.check_direction("step", outward=False)
        in_stack, taken = stacked(cells, distance.shape), planes.empty_plane(distance.shape)
        if (repeat := occupy(taken, in_stack)) >= 0:
            first, cell = (cells == cells[repeat]).all(axis=1).argmax(), tuple(cells[repeat].tolist())
            raise InputError(f"Units {first} and {repeat} share the cell {cell}. With exclusive, each needs its own.")
        scratch = allocate((2, len(cells), 2), np.uint64, "A crowd of that size")
        if self._comparable(distance) is None:
            self._unrounded = self._exact(distance)
        field, moved = self._comparable(distance), in_stack.copy()
        assert field is not None
        self._move_in_stack(distance, moved)
        step_crowd(self.query.view(reverse=False), field, taken, in_stack, moved, scratch)
        return unstacked(moved, distance.shape)

    def accumulate(self, distance: NDArray[Any], weights: Any) -> NDArray[Any]:
        self.check_direction("accumulate", outward=False)
        marks, links = self._tree or self._grow(distance, None)
        return traffic(self.query.compiled, marks, links, weights)

    def parent_offsets(self, distance: NDArray[Any]) -> NDArray[np.int8] | None:
        if self.query.graph.data.links:
            return None
        marks, _ = self._tree or self._grow(distance, None)
        return offsets_of_marks(marks, self.query.graph.geometry.moves, self.query.toward)

    def path(self, distance: NDArray[Any], cell: Cell, outward: bool) -> Path:
        if downhill := self._without_tree(distance):
            cells = downhill.climb(cell, outward)
        else:
            cells = climb(self.query.compiled, *(self._tree or self._grow(distance, None)), cell, outward)
        return self.query.graph.path(cells, distance.item(cell), "field", 0)

    def check_direction(self, part: str, outward: bool) -> None:
        if outward == self.query.toward and not self.query.graph.is_symmetric:
            raise InputError(
                f"This field measures travel {'to' if self.query.toward else 'from'} its sources, and here the other "
                f"way can differ. {part} needs a field with {option('toward', not self.query.toward)}."
            )

    @property
    def _has_one_catchment(self) -> bool:
        return self._runs_downhill

    @cached_property
    def _runs_downhill(self) -> bool:
        """Whether there is one source and no link, and no step is so cheap that it adds nothing to a distance."""
        query, graph = self.query, self.query.graph
        if len(query.sources) != 1 or graph.data.links:
            return False
        start = 0 if query.initial is None else abs(query.initial.item())
        return query.counts_steps or graph.least_step > (start + graph.greatest_step * graph.cells) * 2**-50

    def _exact(self, distance: NDArray[Any]) -> NDArray[Any]:
        query = self.query
        if distance.dtype == query.exact_dtype and query.scale == 1:
            return distance
        return solve(Job.FIELD, query) if self._unrounded is None else self._unrounded

    def _comparable(self, distance: NDArray[Any]) -> NDArray[Any] | None:
        """Distances that rank a cell's steps as the exact ones do, if any are at hand. Even steps need no scale."""
        is_unrounded = distance.dtype.kind == "i" or distance.dtype == np.float64
        is_in_scale = self.query.scale == 1 or not self.query.graph.data.links
        return distance if is_unrounded and is_in_scale else self._unrounded

    def _downhill(self, field: NDArray[Any]) -> Downhill:
        query = self.query
        return Downhill(query.compiled, query.view(reverse=not query.toward), field, tuple(query.sources[0].tolist()))

    def _without_tree(self, distance: NDArray[Any]) -> Downhill | None:
        field = self._comparable(distance) if self._tree is None and self._runs_downhill else None
        return None if field is None else self._downhill(field)

    def _grow(
        self, distance: NDArray[Any], nearest: NDArray[np.int32] | None
    ) -> tuple[NDArray[np.uint8], LinkTrail | None]:
        parents = allocate(distance.shape, np.uint8, "The routes of this field", 0)
        kernel: DownhillTree | PathTree
        if self._runs_downhill:
            kernel = DownhillTree(self._without_tree(distance) or self._downhill(self._exact(distance)), parents)
        else:
            exact = self._exact(distance)
            kernel = PathTree(self.query.compiled, exact, self._roots(exact), parents, nearest)
        run(kernel, distance.size)
        self._tree = parents, kernel.link_trail
        return self._tree

    def _roots(self, exact: NDArray[Any]) -> NDArray[np.int64]:
        """(row, col, index) in the stack, of the sources that no other reaches more cheaply than they start."""
        sources, initial, indices = self.query.sources, self.query.initial, self._indices
        roots = [np.empty((0, 3), np.int64)]
        for part in bands(sources.shape):
            stands = exact[tuple(sources[part].T)] == (0 if initial is None else initial[part])
            roots.append(np.column_stack([stacked(sources[part], exact.shape), indices[part]]).compress(stands, axis=0))
        return np.concatenate(roots)
