"""A grid under one kind of moves: all that a search needs, worked out once and kept on the grid."""

import math
import sys
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gridwave._kernels.core import Graph, roominess
from gridwave.grid import Grid, Moves
from gridwave.grid.arrays import TOLERANCE, as_amount
from gridwave.grid.costs import Costs
from gridwave.grid.data import GridData
from gridwave.grid.grid import GridLike, data_of, views_of
from gridwave.grid.moves import MovesLike, as_moves, check_fit
from gridwave.search.features import Feature
from gridwave.search.move_geometry import geometry_of

NO_LIMIT = sys.float_info.max
_MOST_BUCKETS = 4096
_EVEN_STEPS = Feature.EVEN_STEPS


class Queue(NamedTuple):
    """The shape of a search's priority queue (_kernels/core/frontier.pxd)."""

    bucket_width: float  # 0 for the heap
    buckets: int
    is_lattice: bool  # every key is a multiple of the width


HEAP = Queue(0.0, 1, False)
STEP_QUEUE = Queue(1.0, 4, True)


class SearchGraph:
    # What paths/shortest.py remembers between queries
    effort = 0  # spent on paths, toward the point where finding the components pays
    effort_to_label = 0.0
    components: Any = None
    usual_kernel: Any = None  # for one goal, by "auto"

    def __init__(self, data: GridData, moves: Moves) -> None:
        self.data = data
        self.shape = shape = data.shape
        self.cells = shape[0] * shape[1]
        self.geometry = geometry = geometry_of(moves, data.frame, shape[0] if data.frame else 1)
        self.step_kind = geometry.step_kind
        self.least_cost = 1.0
        self.least_step = geometry.shortest
        self.greatest_step = geometry.longest
        self.has_integer_costs = geometry.has_unit_lengths
        self.is_symmetric = geometry.is_reversible
        if data.costs:
            self._take_in_costs(data.costs)
        self.features = geometry.features_with[self.step_kind]
        self.may_overflow = self.greatest_step * self.cells > NO_LIMIT
        # With even steps the kernels count them, and the caller multiplies by `least_step`.
        self.counts_steps = self.step_kind is _EVEN_STEPS
        self.forward = self.compiled(counting=self.counts_steps)

    def _take_in_costs(self, costs: Costs) -> None:
        self.least_cost = min(costs.least, costs.greatest)
        self.least_step *= self.least_cost
        self.greatest_step *= costs.greatest
        self.has_integer_costs = False
        cells_are_alike = self.least_cost == costs.greatest
        self.is_symmetric &= cells_are_alike or costs.charge == "mean"
        if not (cells_are_alike and costs.greatest):
            self.step_kind = self._uneven_kind(costs)

    def _uneven_kind(self, costs: Costs) -> Feature:
        if costs.greatest == 0:
            return Feature.ZERO_ONE_STEPS
        if self.geometry.step_kind is not Feature.EVEN_STEPS or costs.charge != "enter" or costs.least > 0:
            return Feature.VARIED_STEPS
        has_others = any(((part > 0) & (part < costs.greatest)).any() for part in costs.open_values(self.data.plane))
        return Feature.VARIED_STEPS if has_others else Feature.ZERO_ONE_STEPS

    def compiled(self, *, counting: bool, reverse: bool = False) -> Graph:
        """The kernels' view. In a `reverse` graph the successors are the predecessors, at their real prices."""
        geometry = self.geometry.reverse if reverse else self.geometry
        costs = None if counting else self.data.costs
        lengths = geometry.ones if counting else geometry.lengths
        if costs is None:
            return Graph(self.data.plane, self.shape, geometry.table, lengths, None, 0)
        share_here = 0.5 if costs.charge == "mean" else float(reverse)
        return Graph(self.data.plane, self.shape, geometry.table, lengths, costs.values, share_here)

    @cached_property
    def backward(self) -> Graph:
        return self.compiled(counting=self.counts_steps, reverse=True)

    @cached_property
    def roominess(self) -> float:
        """Near 1 on open ground, and 0 in a maze, whose front is too thin to fill a block of cells."""
        return roominess(self.data.plane)

    @cached_property
    def typical_cost(self) -> float:
        """About the mean cost of an open cell."""
        costs = self.data.costs
        sample = costs.sample(self.data.plane).astype(np.float64) if costs else np.ones(1)
        return float((sample / max(sample.size, 1)).sum())

    @cached_property
    def queue(self) -> Queue:
        """Buckets no wider than the cheapest step make Dijkstra exact with no sorting. Else, the heap."""
        if not 1e-290 < self.greatest_step < 1e290:
            return HEAP
        if self.step_kind is Feature.ZERO_ONE_STEPS:
            return Queue(self.greatest_step, 4, True)
        if self.greatest_step > self.least_step * (_MOST_BUCKETS - 8):
            return HEAP
        buckets = 1 << (math.ceil(self.greatest_step / self.least_step) + 3).bit_length()
        return Queue(self.least_step * (1 - 1e-6), buckets, False)

    def steps_within(self, limit: float) -> int:
        """How many even steps fit in a limit."""
        return 2**62 if limit == NO_LIMIT else int(min(limit / self.least_step, 2.0**62))


def graph_of(grid: GridLike, moves: MovesLike | None) -> SearchGraph:
    if not isinstance(grid, Grid):
        grid = Grid(grid)
    key: Any = moves if moves is None or type(moves) is int else as_moves(moves)
    views = views_of(grid)
    graph: SearchGraph | None = views.get(key)
    if graph is None:
        moves = grid.moves if key is None else as_moves(key)
        if moves.wrap != (False, False):
            check_fit(moves, grid.shape)
        graph = views[key] = SearchGraph(data_of(grid), moves)
    return graph


def as_limit(max_cost: float | None) -> float:
    """The greatest cost that counts as within `max_cost`."""
    if max_cost is None:
        return NO_LIMIT
    return min(as_amount(max_cost, "max_cost") * (1 + TOLERANCE), NO_LIMIT)
