"""The methods of finding one path, what each is exact for, and the choice among them.

Each takes an open start and open goals. The choice depends on the problem alone, never on what was asked
before, so that one call gives one path.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from gridwave._kernels.fields import BlockCosts, descend
from gridwave._kernels.paths import BestFirst, Bidirectional, BreadthFirst, JumpSearch, StepAStar, StepSearch
from gridwave.errors import InputError, brief
from gridwave.grid import Grid
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.grid.grid import transposed_plane
from gridwave.runtime.slices import FIRST_BUDGET, Progress, run
from gridwave.search.fields.solvers import axis_lengths
from gridwave.search.graph import HEAP, SearchGraph
from gridwave.search.paths.result import Path

Method: TypeAlias = Callable[[Grid, SearchGraph, Cell, list[Cell], float, Progress | None], Path | None]

_STEP_QUEUE = (1.0, 4, True)
_ANY_MEMORY = 2**62
# A* can leave a whole area waiting, where BFS keeps only a front. Past this, it starts again as BFS.
ASTAR_BYTES = 24 << 20


def choose(graph: SearchGraph, method: str, goals: int) -> Method:
    if method == "auto":
        if graph.is_even:
            return _astar
        if graph.is_flat and graph.geometry.is_octile and goals == 1:
            return _jps
        # A* knows only the cheapest cell's cost, so it pays only where most cells are nearly as cheap.
        if graph.typical_cost < 1.5 * graph.least_cost:
            return _astar
        if graph.least_step == 0 and graph.is_zero_one:
            return _zero_one
        return _block_costs if goals == 1 and graph.queue != HEAP and axis_lengths(graph) else _bidirectional
    check_name(method)
    if method == "bfs" and not graph.is_even:
        raise InputError(inexact(method, "every step to cost the same"))
    if method == "zero_one" and not graph.is_zero_one:
        raise InputError(inexact(method, "every step to be free or cost one same amount"))
    if method == "jps" and not (graph.is_flat and graph.geometry.is_octile):
        raise InputError(inexact(method, "octile moves on square cells of one cost, with no wrap"))
    return METHODS[method]


def check_name(method: str) -> None:
    if not isinstance(method, str) or (method not in METHODS and method != "auto"):
        raise InputError(f"method must be 'auto' or one of {', '.join(METHODS)}; got {brief(method)}.")


def inexact(method: str, need: str) -> str:
    return f"method='{method}' can't be exact here: it needs {need}. Use method='auto' or 'dijkstra'."


def _bfs(
    grid: Grid, graph: SearchGraph, start: Cell, goals: list[Cell], limit: float, progress: Progress | None
) -> Path | None:
    search = BreadthFirst(graph.forward, *start, goals, graph.steps_within(limit))
    return _finish(search, "bfs", grid, graph, progress)


def _cheapest_first(name: str) -> Method:
    def method(
        grid: Grid, graph: SearchGraph, start: Cell, goals: list[Cell], limit: float, progress: Progress | None
    ) -> Path | None:
        queue, limit = (_STEP_QUEUE, graph.steps_within(limit)) if graph.is_even else (graph.queue, limit)
        search: BestFirst | Bidirectional
        if name == "bidirectional":
            boards = graph.forward, graph.backward
            search = Bidirectional(*boards, *start, goals, limit, queue, graph.least_step == 0)
        else:
            search = BestFirst(graph.forward, *start, goals, limit, queue, None, _ANY_MEMORY)
        return _finish(search, name, grid, graph, progress)

    return method


def _astar(
    grid: Grid, graph: SearchGraph, start: Cell, goals: list[Cell], limit: float, progress: Progress | None
) -> Path | None:
    search: StepAStar | BestFirst
    if graph.is_even:
        steps = graph.steps_within(limit)
        search = StepAStar(graph.forward, *start, goals, steps, graph.geometry.step_bound, ASTAR_BYTES)
    else:
        prices = tuple(price * graph.least_cost for price in graph.geometry.length_bound)
        search = BestFirst(graph.forward, *start, goals, limit, HEAP, prices, _ANY_MEMORY)
    path = _finish(search, "astar", grid, graph, progress)
    if not search.gave_way:
        return path
    del search
    return _bfs(grid, graph, start, goals, limit, progress)


def _block_costs(
    grid: Grid, graph: SearchGraph, start: Cell, goals: list[Cell], limit: float, progress: Progress | None
) -> Path | None:
    """A field that stops at the goal. It starts by filling the whole map, so a near goal is sought without it."""
    nearby = BestFirst(graph.forward, *start, goals, limit, graph.queue, None, graph.cells // 4 + 8192)
    path = _finish(nearby, "dijkstra", grid, graph, progress)
    if not nearby.gave_way:
        return path
    del nearby
    field = allocate(graph.shape, np.float64, "This search", math.inf, "Set max_cost, or use method='astar'.")
    assert graph.geometry.axis_lengths
    seeds = np.array([[*start, 0]], np.float64)
    search = BlockCosts(graph.forward, seeds, limit, graph.geometry.axis_lengths, field, goals[0])
    run(search, graph.cells, progress)
    graph.effort += search.explored
    if field[goals[0]] == math.inf:
        return None
    return Path(descend(graph.backward, field, *goals[0]), field.item(goals[0]), "field", search.explored, grid._frame)


def _jps(
    grid: Grid, graph: SearchGraph, start: Cell, goals: list[Cell], limit: float, progress: Progress | None
) -> Path | None:
    best = None
    for goal in goals:
        search = JumpSearch(graph.forward, transposed_plane(grid), start, goal, limit / graph.least_step)
        if progress or not search.advance(FIRST_BUDGET):  # most searches are over at once
            run(search, graph.cells, progress)
        graph.effort += search.explored
        if search.found:
            cells = search.cells()
            best = Path(cells, search.cost * graph.least_step, "jps", search.explored, grid._frame)
            limit = best.cost * (1 - 1e-12)
    return best


def _finish(
    search: StepSearch | BestFirst | Bidirectional,
    name: str,
    grid: Grid,
    graph: SearchGraph,
    progress: Progress | None,
) -> Path | None:
    run(search, graph.cells, progress)
    graph.effort += search.explored
    if not search.found:
        return None
    cells = search.cells()
    cost: float = len(cells) - 1
    if not graph.counts_steps:
        cost = cost * graph.least_step if graph.is_even or isinstance(search, StepSearch) else search.cost
    return Path(cells, cost, name, search.explored, grid._frame)


_zero_one, _bidirectional = _cheapest_first("zero_one"), _cheapest_first("bidirectional")
METHODS: dict[str, Method] = {
    "bfs": _bfs,
    "zero_one": _zero_one,
    "dijkstra": _cheapest_first("dijkstra"),
    "astar": _astar,
    "bidirectional": _bidirectional,
    "jps": _jps,
}
