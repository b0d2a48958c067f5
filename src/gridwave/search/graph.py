"""A grid under one kind of moves: all that a search needs, worked out once and kept on the grid."""

import math
import sys
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from gridwave._kernels.core import Graph, roominess
from gridwave.grid import Grid
from gridwave.grid.arrays import TOLERANCE, as_amount
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike, as_moves, check_fit
from gridwave.search.components import Components
from gridwave.search.move_geometry import MoveGeometry, geometry_of

# A bucket's width, their number, and whether every key is a multiple of the width. Width 0 is the heap.
Queue: TypeAlias = tuple[float, int, bool]
HEAP: Queue = (0.0, 1, False)
NO_LIMIT = sys.float_info.max
_MOST_BUCKETS = 4096


class SearchGraph:
    def __init__(self, grid: Grid, geometry: MoveGeometry) -> None:
        self.geometry, self.shape, self.plane, self.costs = geometry, grid._shape, grid._plane, grid._costs
        self.cells = self.shape[0] * self.shape[1]
        self.effort = 0  # spent on paths, toward the point where finding the regions pays
        self.components: Components | None = grid._cache["parts"].get(geometry) if "parts" in grid._cache else None
        costs = self.costs
        greatest_cost = costs.greatest if costs else 1
        self.least_cost = min(costs.least, greatest_cost) if costs else 1
        self.least_step, self.greatest_step = geometry.shortest * self.least_cost, geometry.longest * greatest_cost
        self.is_flat = 0 < self.least_cost == greatest_cost  # walls aside, every cell is alike
        self.is_even = self.is_flat and geometry.is_even  # every step costs `least_step`
        self.may_overflow = self.greatest_step * self.cells > NO_LIMIT
        self.counts_steps = costs is None and geometry.counts_steps
        self.is_symmetric = geometry.is_reversible and (
            costs is None or costs.charge == "mean" or self.least_cost == greatest_cost
        )
        # With even steps the board counts them, and the caller multiplies by `least_step`.
        self.forward = self.new_graph(counting=self.is_even)

    def new_graph(self, *, counting: bool, reverse: bool = False) -> Graph:
        """On a `reverse` board, travel from a cell costs what travel to it really does."""
        geometry = self.geometry.reverse if reverse else self.geometry
        if counting or self.costs is None:
            return Graph(
                self.plane, self.shape, geometry.table, geometry.ones if counting else geometry.lengths, None, 0
            )
        share_here = 0.5 if self.costs.charge == "mean" else float(reverse)
        return Graph(self.plane, self.shape, geometry.table, geometry.lengths, self.costs.values, share_here)

    @cached_property
    def backward(self) -> Graph:
        return self.new_graph(counting=self.is_even, reverse=True)

    @cached_property
    def roominess(self) -> float:
        """Near 1 on open ground, and 0 in a maze, whose front is too thin to fill a tile of cells."""
        return roominess(self.plane)

    @cached_property
    def typical_cost(self) -> float:
        """About the mean cost of an open cell."""
        sample = self.costs.sample(self.plane).astype(np.float64) if self.costs else np.ones(1)
        return float((sample / max(sample.size, 1)).sum())

    @cached_property
    def is_zero_one(self) -> bool:
        """Whether every step is free or costs one same amount."""
        if self.is_even or self.greatest_step == 0:
            return True
        costs = self.costs
        if not (self.geometry.is_even and costs and costs.charge == "enter" and costs.least == 0):
            return False
        return not any(((part > 0) & (part < costs.greatest)).any() for part in costs.open_values(self.plane))

    @cached_property
    def queue(self) -> Queue:
        """Buckets no wider than the cheapest step make Dijkstra exact with no sorting. Else, the heap."""
        if not 1e-290 < self.greatest_step < 1e290:
            return HEAP
        if self.least_step == 0:
            return (self.greatest_step, 4, True) if self.is_zero_one else HEAP
        if self.greatest_step > self.least_step * (_MOST_BUCKETS - 8):
            return HEAP
        buckets = 1 << (math.ceil(self.greatest_step / self.least_step) + 3).bit_length()
        return self.least_step * (1 - 1e-6), buckets, False

    def steps_within(self, limit: float) -> int:
        """How many even steps fit in a limit."""
        return 2**62 if limit == NO_LIMIT else int(min(limit / self.least_step, 2.0**62))


def prepare(grid: GridLike, moves: MovesLike | None) -> tuple[Grid, SearchGraph]:
    if not isinstance(grid, Grid):
        grid = Grid(grid)
    key: Any = moves if moves is None or type(moves) is int else as_moves(moves)
    graph: SearchGraph | None = grid._cache.get(key)
    if graph is None:
        moves = grid._moves if key is None else as_moves(key)
        if moves.wrap != (False, False):
            check_fit(moves, grid._shape)
        geometry = geometry_of(moves, grid._frame, grid._shape[0] if grid._frame else 1)
        graph = grid._cache[key] = SearchGraph(grid, geometry)
    return grid, graph


def as_limit(max_cost: float | None) -> float:
    """The greatest cost that counts as within `max_cost`."""
    if max_cost is None:
        return NO_LIMIT
    return min(as_amount(max_cost, "max_cost") * (1 + TOLERANCE), NO_LIMIT)
