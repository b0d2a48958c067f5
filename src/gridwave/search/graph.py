"""A grid under one kind of moves: all that a search needs, worked out once and kept on the grid."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, links_taken, roominess
from gridwave.grid import Grid, Moves
from gridwave.grid.arrays import TOLERANCE, as_amount
from gridwave.grid.cells import CellArray, CellsLike, as_cells, unstacked
from gridwave.grid.costs import Costs
from gridwave.grid.data import GridData
from gridwave.grid.geo.measuring import metres_per_unit
from gridwave.grid.grid import GridLike, data_of, grid_and_moves, views_of
from gridwave.grid.heights import PACES
from gridwave.grid.links import Links
from gridwave.grid.moves import MovesLike, as_moves, goes_any_way, moves_for, slides
from gridwave.grid.planes import Plane
from gridwave.grid.space import space_of
from gridwave.runtime.cached import cached_property
from gridwave.search.choosing.features import Feature
from gridwave.search.exits import exits_of, roominess_of
from gridwave.search.move_geometry import Bound, geometry_of
from gridwave.search.paths.history import History
from gridwave.search.paths.result import Path
from gridwave.search.paths.terms import NO_TERMS, Terms
from gridwave.search.step_prices import StepPrices, step_prices

NO_LIMIT = sys.float_info.max
_MOST_BUCKETS = 4096
_EVEN_STEPS = Feature.EVEN_STEPS


class Queue(NamedTuple):
    """The shape of a search's priority queue (_kernels/core/frontier.pxd)."""

    bucket_width: float  # 0 for the heap
    buckets: int
    is_lattice: bool  # every key is a multiple of the width


HEAP = Queue(0.0, 1, False)


class SearchGraph:
    prices: StepPrices | None = None  # on heights, move costs, or lengths that vary by cell

    def __init__(self, data: GridData, moves: Moves) -> None:
        self.goes_any_way = goes_any_way(moves)
        if self.goes_any_way:
            data.refuse_any_direction()
        self.data = data
        self.map = data  # as the user gave it, even while some cells are avoided
        self.shape = shape = data.shape
        self.cells = math.prod(shape)
        unit = metres_per_unit(data.frame) if data.heights and isinstance(data.heights.pace, str) else 1.0
        self.geometry = geometry = geometry_of(moves, data.frame, shape[0] if data.frame else 1, unit)
        self.space = space_of(data, moves)
        self.history = History()
        self.landmarks = data.landmarks if data.landmarks and moves == data.moves else None
        self.terms = Terms(data.body) if data.body else NO_TERMS
        self.step_kind = geometry.step_kind
        self.least_cost = 1.0  # of a cell
        self.least_step = geometry.shortest  # links aside
        self.greatest_step = geometry.longest
        self.has_integer_costs = geometry.has_unit_lengths
        self.is_symmetric = geometry.is_reversible
        extras: list[Feature] = []
        if data.heights or data.move_costs or geometry.needs_table:
            extras.append(self._include_prices())
        if data.costs:
            self._include_costs(data.costs)
        self.least_edge = self.least_step
        if data.links:
            extras += self._include_links(data.links)
        if data.fences:
            extras.append(Feature.FENCES)
            self.is_symmetric &= not data.fences.has_one_way
        self.features = geometry.features_with[self.step_kind]
        if extras:
            self.features = self.features.union(extras)
        self.may_overflow = self.greatest_step * self.cells > NO_LIMIT
        # With even steps the kernels count them, and the caller multiplies by `least_step`.
        self.counts_steps = self.step_kind is _EVEN_STEPS
        self.forward = self.compiled(counting=self.counts_steps)

    def _include_prices(self) -> Feature:
        self.prices = prices = step_prices(self.data, self.geometry)
        self.least_step = float(prices.least.min())
        self.greatest_step = prices.greatest
        self.step_kind = Feature.VARIED_STEPS
        self.has_integer_costs = False
        self.is_symmetric &= not (self.data.heights or self.data.move_costs)
        return Feature.MOVE_COSTS if prices.table else Feature.HEIGHTS

    def _include_costs(self, costs: Costs) -> None:
        self.least_cost = min(costs.least, costs.greatest)
        self.least_step *= self.least_cost
        self.greatest_step *= costs.greatest
        self.has_integer_costs = False
        cells_are_alike = self.least_cost == costs.greatest
        self.is_symmetric &= cells_are_alike or costs.charge == "mean"
        if not (self.prices or (cells_are_alike and costs.greatest)):
            self.step_kind = self._uneven_kind(costs)

    def _uneven_kind(self, costs: Costs) -> Feature:
        if costs.greatest == 0:
            return Feature.ZERO_ONE_STEPS
        has_one_price = self.geometry.step_kind is Feature.EVEN_STEPS and not slides(self.geometry.moves)
        if not has_one_price or costs.charge != "enter" or costs.least > 0:
            return Feature.VARIED_STEPS
        has_others = any(((part > 0) & (part < costs.greatest)).any() for part in costs.open_values(self.data.plane))
        return Feature.VARIED_STEPS if has_others else Feature.ZERO_ONE_STEPS

    def _include_links(self, links: Links) -> list[Feature]:
        costs, features = links.distinct_costs, [Feature.LINKS]
        self.has_integer_costs &= links.has_integer_costs
        self.is_symmetric &= not links.has_one_way
        if costs[0] == 0:
            features.append(Feature.FREE_LINKS)
        step = self.least_step if self.step_kind is _EVEN_STEPS else self.greatest_step
        if set(costs[:3]) - {0, step}:
            features.append(Feature.PRICED_LINKS)
            if not self.has_integer_costs:  # a link of whole cost still counts as so many steps
                self.step_kind = Feature.VARIED_STEPS
        self.least_edge = min(self.least_step, costs[0])
        self.greatest_step = max(self.greatest_step, costs[-1])
        return features

    def avoiding(self, cells: CellArray | None, starts: CellArray, goals: CellArray | None = None) -> "SearchGraph":
        """The graph for one search, in which these cells are walls, but for those that `GridData.avoiding` exempts."""
        if cells is None or not len(cells):
            return self
        graph = object.__new__(SearchGraph)
        # These figures stay good enough with a few more walls, and would take longer to find than a short search.
        vars(graph).update(vars(self), roominess=self.roominess, typical_cost=self.typical_cost)
        vars(graph).pop("backward", None)  # the one cached view that holds the walls
        graph.data = self.data.avoiding(cells, starts, goals)
        graph.terms = Terms(self.data.body, (cells, starts, goals))
        graph.forward = graph.compiled(counting=self.counts_steps)
        # This graph is too short-lived to be worth labelling. Cells in different known regions are still apart.
        graph.history = History(self.history.regions, effort_to_label=math.inf)
        return graph

    def compiled(self, *, counting: bool, reverse: bool = False) -> Graph:
        """The kernels' view. In a `reverse` graph the successors are the predecessors, at their real prices."""
        data, geometry = self.data, self.geometry.reverse if reverse else self.geometry
        graph = Graph(data.plane, self.shape, geometry.table, geometry.ones if counting else geometry.lengths, reverse)
        if data.costs and not counting:
            graph.add_costs(data.costs.values, data.costs.charge == "mean")
        if self.prices and self.prices.table:
            graph.add_move_costs(self.prices.table.values)
        elif data.heights:
            graph.add_heights(data.heights.values, PACES.index(str(data.heights.pace)), data.heights.steepest_allowed)
        if data.fences:
            graph.add_fences(data.fences.sides)
        if data.links:
            graph.add_links(data.links.backward if reverse else data.links.forward, self.least_step if counting else 1)
        if data.avoided is not None:
            graph.add_avoided(data.avoided)
        return graph

    def exits(self, reverse: bool) -> Plane | None:
        """Where there are fences, what a kernel that works on whole words reads in place of the walls."""
        return exits_of(self.data, self.geometry.moves, reverse) if self.data.fences else None

    def path(self, cells: CellArray, cost: float, method: str, explored: int) -> Path:
        """From the cells that a kernel gives, which are in the stack."""
        path = Path(self.space, unstacked(cells, self.shape), cost, method, explored)
        if self.terms is not NO_TERMS:
            path.terms = self.terms
        if self.data.links:
            path.link_steps = links_taken(self.forward, cells)
        return path

    def line(self, points: NDArray[Any], cells: CellArray, cost: float, method: str, explored: int) -> Path:
        """A path in any direction. `points` has the map's own axes, and the chain of `cells` is in the stack."""
        path = self.path(cells, float(cost), method, explored)
        path.line = np.asarray(points, np.float64)
        return path

    @cached_property
    def backward(self) -> Graph:
        return self.compiled(counting=self.counts_steps, reverse=True)

    @cached_property
    def bound(self) -> Bound:
        """What a layer, a row and a column cost at least, for A*."""
        if self.counts_steps:
            return self.geometry.step_bound
        bound = self.geometry.bound(self.prices.least) if self.prices else self.geometry.length_bound
        return tuple(tuple(price * self.least_cost for price in prices) for prices in bound)

    @cached_property
    def roominess(self) -> float:
        """Near 1 on open ground, and 0 in a maze, whose front is too thin to fill a block of cells."""
        if self.data.fences:
            return roominess_of(exits_of(self.data, as_moves(4), False), self.data.plane)
        return roominess(self.data.plane)

    @cached_property
    def typical_cost(self) -> float:
        """About the mean cost of an open cell."""
        costs = self.data.costs
        sample = costs.sample(self.data.plane).astype(np.float64) if costs else np.ones(1)
        return float((sample / max(sample.size, 1)).sum())

    @property
    def is_mostly_cheapest(self) -> bool:
        """Whether `bound`, which knows only the cheapest cell's cost, is near the mark."""
        return not self.prices and self.typical_cost < 1.5 * self.least_cost

    @cached_property
    def queue(self) -> Queue:
        """Buckets no wider than the cheapest step make Dijkstra exact with no sorting. Else, the heap."""
        if not 1e-290 < self.greatest_step < 1e290:
            return HEAP
        if self.step_kind is Feature.ZERO_ONE_STEPS:
            return Queue(self.greatest_step, 4, True)
        if self.greatest_step > self.least_edge * (_MOST_BUCKETS - 8):
            return HEAP
        buckets = 1 << (math.ceil(self.greatest_step / self.least_edge) + 3).bit_length()
        return Queue(self.least_edge * (1 - 1e-6), buckets, False)

    @property
    def step_queue(self) -> Queue:
        """The same, where steps are counted."""
        return HEAP if Feature.PRICED_LINKS in self.features else Queue(1.0, 4, True)

    def steps_within(self, limit: float) -> int:
        """How many even steps fit in a limit."""
        return 2**62 if limit == NO_LIMIT else int(min(limit / self.least_step, 2.0**62))


def graph_of(grid: GridLike, moves: MovesLike | None) -> SearchGraph:
    if not isinstance(grid, Grid):
        grid, moves = grid_and_moves(grid, moves)[0], None  # which are then its own
    key: Any = moves if moves is None or type(moves) is int else as_moves(moves)
    views = views_of(grid)
    graph: SearchGraph | None = views.get(key)
    if graph is None:
        moves = grid.moves if key is None else moves_for(key, grid.shape)
        data = data_of(grid)
        if key is not None:
            data.check_moves(moves)
        graph = views[key] = SearchGraph(data, moves)
    return graph


def as_limit(max_cost: float | None) -> float:
    """The greatest cost that counts as within `max_cost`."""
    if max_cost is None:
        return NO_LIMIT
    return min(as_amount(max_cost, "max_cost") * (1 + TOLERANCE), NO_LIMIT)


def as_avoided(avoid: CellsLike | None, graph: SearchGraph) -> CellArray | None:
    return None if avoid is None else as_cells(avoid, graph.shape, "avoid")
