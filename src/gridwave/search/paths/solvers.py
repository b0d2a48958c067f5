"""Runs each kernel that finds one path. The table in plan.py says which may take what."""

import math
from typing import NamedTuple

import numpy as np

from gridwave._kernels.fields import BlockCosts, descend
from gridwave._kernels.paths import (
    BestFirst,
    Bidirectional,
    BitboardAStar,
    BreadthFirst,
    JumpSearch,
    PairSearch,
    StepAStar,
    StepSearch,
)
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.runtime.slices import FIRST_BUDGET, Progress, run
from gridwave.search import footprints
from gridwave.search.features import Feature, Features
from gridwave.search.graph import HEAP, NO_LIMIT, STEP_QUEUE, Queue, SearchGraph
from gridwave.search.paths.result import Path

_ANY_MEMORY = 2**62
_CELLS_PER_BITBOARD_EFFORT = 16


class PathQuery:
    """From an open cell to the cheapest of some open goals."""

    __slots__ = ("goals", "graph", "limit", "progress", "start")

    def __init__(
        self,
        graph: SearchGraph,
        start: Cell,
        goals: list[Cell],
        limit: float = NO_LIMIT,
        progress: Progress | None = None,
    ) -> None:
        self.graph = graph
        self.start = start
        self.goals = goals
        self.limit = limit
        self.progress = progress

    @property
    def features(self) -> Features:
        return self.graph.features | {Feature.MANY_GOALS} if len(self.goals) > 1 else self.graph.features


class Pair(NamedTuple):
    """A search that has begun on one start and one goal, and can go on to others."""

    search: PairSearch
    method: str
    cells_per_effort: int  # how many of the cells that it explores take as long as one in a plain search


def inexact(method: str, need: str) -> str:
    return f"method='{method}' can't be exact here: it needs {need}. Use method='auto' or 'dijkstra'."


def bitboard_pair(query: PathQuery) -> Pair:
    steps = query.graph.steps_within(query.limit)
    return Pair(
        BitboardAStar(query.graph.forward, [query.start], query.goals[0], steps, False),
        "astar",
        _CELLS_PER_BITBOARD_EFFORT,
    )


def bitboard_astar(query: PathQuery) -> Path | None:
    graph, steps = query.graph, query.graph.steps_within(query.limit)
    if len(query.goals) == 1:
        search = BitboardAStar(graph.forward, [query.start], query.goals[0], steps, False)
    else:
        search = BitboardAStar(graph.forward, query.goals, query.start, steps, True)
    return _finish(search, "astar", query, _CELLS_PER_BITBOARD_EFFORT)


def bfs(query: PathQuery) -> Path | None:
    steps = query.graph.steps_within(query.limit)
    return _finish(BreadthFirst(query.graph.forward, *query.start, query.goals, steps), "bfs", query)


def step_astar(query: PathQuery) -> Path | None:
    graph, steps = query.graph, query.graph.steps_within(query.limit)
    bound = graph.geometry.step_bound
    search = StepAStar(graph.forward, *query.start, query.goals, steps, bound, footprints.ASTAR_BYTES)
    path = _finish(search, "astar", query)
    if not search.gave_way:
        return path
    del search
    return bfs(query)


def astar(query: PathQuery) -> Path | None:
    graph = query.graph
    if graph.counts_steps:
        prices = graph.geometry.step_bound
    else:
        prices = tuple(price * graph.least_cost for price in graph.geometry.length_bound)
    limit = _limit_and_queue(query)[0]
    search = BestFirst(graph.forward, *query.start, query.goals, limit, HEAP, prices, _ANY_MEMORY)
    return _finish(search, "astar", query)


def dijkstra(query: PathQuery, method: str = "dijkstra") -> Path | None:
    search = BestFirst(query.graph.forward, *query.start, query.goals, *_limit_and_queue(query), None, _ANY_MEMORY)
    return _finish(search, method, query)


def zero_one(query: PathQuery) -> Path | None:
    """The graph's queue is then two buckets, which do the work of a deque."""
    return dijkstra(query, "zero_one")


def bidirectional(query: PathQuery) -> Path | None:
    graph = query.graph
    ends = *query.start, query.goals
    search = Bidirectional(graph.forward, graph.backward, *ends, *_limit_and_queue(query), graph.least_step == 0)
    return _finish(search, "bidirectional", query)


def block_costs(query: PathQuery) -> Path | None:
    """A field that stops at the goal. It starts by filling the whole map, so a near goal is sought without it."""
    graph, (goal,) = query.graph, query.goals
    nearby = BestFirst(graph.forward, *query.start, [goal], query.limit, graph.queue, None, graph.cells // 4 + 8192)
    path = _finish(nearby, "dijkstra", query)
    if not nearby.gave_way:
        return path
    del nearby
    field = allocate(graph.shape, np.float64, "This search", math.inf, "Set max_cost, or use method='astar'.")
    assert graph.geometry.axis_lengths
    seeds = np.array([[*query.start, 0]], np.float64)
    search = BlockCosts(graph.forward, seeds, query.limit, graph.geometry.axis_lengths, field, goal)
    run(search, graph.cells, query.progress)
    graph.effort += search.explored
    if field[goal] == math.inf:
        return None
    return Path(descend(graph.backward, field, *goal), field.item(goal), "field", search.explored, graph.data.frame)


def jump_pair(query: PathQuery) -> Pair:
    graph = query.graph
    limit = query.limit / graph.least_step
    return Pair(JumpSearch(graph.forward, graph.data.transposed_plane, query.start, query.goals[0], limit), "jps", 1)


def jump_points(query: PathQuery) -> Path | None:
    graph, limit, best = query.graph, query.limit, None
    transposed = graph.data.transposed_plane
    for goal in query.goals:
        search = JumpSearch(graph.forward, transposed, query.start, goal, limit / graph.least_step)
        if (path := _finish(search, "jps", query)) is not None:
            best, limit = path, path.cost * (1 - 1e-12)
    return best


def _limit_and_queue(query: PathQuery) -> tuple[float, Queue]:
    graph = query.graph
    return (graph.steps_within(query.limit), STEP_QUEUE) if graph.counts_steps else (query.limit, graph.queue)


def _finish(
    search: PairSearch | StepSearch | BestFirst | Bidirectional,
    method: str,
    query: PathQuery,
    cells_per_effort: int = 1,
) -> Path | None:
    graph = query.graph
    if query.progress is not None or not search.advance(FIRST_BUDGET):  # most searches are over at once
        run(search, graph.cells, query.progress)
    explored = search.explored
    graph.effort += explored // cells_per_effort
    if not search.found:
        return None
    cells = search.cells()
    scale = graph.least_step if graph.counts_steps or method == "jps" else 1
    cost = int(search.cost) if graph.has_integer_costs else search.cost * scale
    return Path(cells, cost, method, explored, graph.data.frame)
