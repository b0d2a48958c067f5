"""Runs each kernel that finds one path. The table of kernels says which may take what."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.fields import Schedule, descend
from gridwave._kernels.paths import (
    BestFirst,
    Bidirectional,
    BitboardAStar,
    BreadthFirst,
    BrickAStar,
    JumpSearch,
    LandmarkAStar,
    PairSearch,
    StepAStar,
    StepSearch,
    Textbook,
)
from gridwave.errors import option
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray
from gridwave.runtime.slices import FIRST_BUDGET, run
from gridwave.runtime.threads import stable_order
from gridwave.search.choosing import footprints
from gridwave.search.choosing.giving_way import GaveWayError
from gridwave.search.ends import each_cell
from gridwave.search.fields import solvers as fields
from gridwave.search.fields.dtypes import too_many_steps
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import HEAP, Queue
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path

_ANY_MEMORY = 2**62
_MOST_FREE_CELLS = 1 << 19  # that a path looks through on its way back, with no pause for Ctrl-C
_CELLS_PER_BITBOARD_EFFORT = 16
_BUCKETS_PER_STEP = 128
_BUCKETS_PER_PRICED_STEP = 1024  # on slopes, the cheapest steps are far under the typical one


class Pair(NamedTuple):
    """A search that has begun on one start and one goal, and can go on to others."""

    search: PairSearch
    method: str
    cells_per_effort: int  # how many of the cells that it explores take as long as one in a plain search


def bitboard_pair(query: PathQuery) -> Pair:
    steps = query.graph.steps_within(query.limit)
    return Pair(
        BitboardAStar(query.graph.forward, query.starts, query.goals[0], steps, False),
        "astar",
        _CELLS_PER_BITBOARD_EFFORT,
    )


def bitboard_astar(query: PathQuery) -> Path | None:
    graph, steps = query.graph, query.graph.steps_within(query.limit)
    if len(query.goals) == 1:
        search = BitboardAStar(graph.forward, query.starts, query.goals[0], steps, False)
    else:
        search = BitboardAStar(graph.forward, query.goals, query.starts[0], steps, True)
    return finish(search, "astar", query, _CELLS_PER_BITBOARD_EFFORT)


def brick_pair(query: PathQuery) -> Pair:
    search = BrickAStar(query.graph.forward, query.starts[0], query.goals[0], query.graph.steps_within(query.limit))
    return Pair(search, "astar", _CELLS_PER_BITBOARD_EFFORT)


def brick_astar(query: PathQuery) -> Path | None:
    return finish(brick_pair(query).search, "astar", query, _CELLS_PER_BITBOARD_EFFORT)


def bfs(query: PathQuery) -> Path | None:
    steps = query.graph.steps_within(query.limit)
    return finish(BreadthFirst(query.graph.forward, query.starts, query.goals, steps), "bfs", query)


def step_astar(query: PathQuery) -> Path | None:
    graph, steps = query.graph, query.graph.steps_within(query.limit)
    bound = graph.geometry.step_bound
    search = StepAStar(graph.forward, query.starts, query.goals, steps, bound, footprints.ASTAR_BYTES)
    path = finish(search, "astar", query)
    if search.gave_way:
        raise GaveWayError
    return path


def astar(query: PathQuery) -> Path | None:
    graph = query.graph
    limit = limit_and_queue(query)[0]
    search = BestFirst(graph.forward, query.starts, query.goals, limit, HEAP, graph.bound, _ANY_MEMORY)
    return finish(search, "astar", query)


def landmark_astar(query: PathQuery) -> Path | None:
    graph, limit = query.graph, limit_and_queue(query)[0]
    assert graph.landmarks
    buckets = _BUCKETS_PER_PRICED_STEP if graph.prices else _BUCKETS_PER_STEP
    unit, width = (graph.least_step, 1.0) if graph.counts_steps else (0.0, graph.landmarks.unit / buckets)
    prices = graph.bound if graph.is_mostly_cheapest else None
    # Where many steps are far cheaper than a bucket is wide, cells need sorting after all.
    for each, spare in ((width, 2048), (0.0, FIRST_BUDGET)):
        search = LandmarkAStar(
            graph.forward, query.starts, query.goals, limit, each, prices, graph.landmarks, unit, spare
        )
        path = finish(search, "astar", query)
        if not search.gave_way:
            return path
    raise GaveWayError


def dijkstra(query: PathQuery, method: str = "dijkstra") -> Path | None:
    search = BestFirst(query.graph.forward, query.starts, query.goals, *limit_and_queue(query), None, _ANY_MEMORY)
    return finish(search, method, query)


def bidirectional(query: PathQuery) -> Path | None:
    graph = query.graph
    limit, queue = limit_and_queue(query)
    search = Bidirectional(graph.forward, graph.backward, query.starts, query.goals, limit, queue, not graph.least_edge)
    return finish(search, "bidirectional", query)


def by_blocks(query: PathQuery, maker: fields.BlockMaker) -> Path | None:
    """A field that stops at the goal. Setting it up touches the whole map, so Dijkstra is tried first."""
    graph, (goal,) = query.graph, query.goals
    # A large volume's field is so large that the search goes on until it holds a quarter as much.
    most_bytes = 2 * graph.cells if graph.geometry.is_volume and graph.cells > 1 << 24 else graph.cells // 4 + 8192
    if graph.landmarks:  # landmarks make the field quick
        most_bytes = graph.cells // 16 + 8192
    nearby = BestFirst(graph.forward, query.starts, [goal], query.limit, graph.queue, None, most_bytes)
    path = finish(nearby, "dijkstra", query)
    if not nearby.gave_way:
        return path
    del nearby
    remedy = f"Set {option('max_cost')}, or use {option('method', 'astar')}."
    field = allocate(graph.shape, np.float64, "This search", math.inf, remedy)
    search = maker(Schedule(False), FieldQuery(graph, np.asarray(query.starts), limit=query.limit), field, goal)()
    if graph.landmarks:
        search.aim(graph.landmarks)
    run(search, graph.cells, query.progress)
    graph.history.effort += search.explored
    if field[goal] == math.inf:
        return None
    cells = descend(graph.backward, field, list(each_cell(query.starts)), goal, _MOST_FREE_CELLS)
    if cells is None:
        raise GaveWayError
    return graph.path(cells, field.item(goal), "field", search.explored)


def jump_pair(query: PathQuery) -> Pair:
    graph, unit = query.graph, query.graph.least_step
    transposed, limit = graph.data.transposed_plane, query.limit / unit
    search = JumpSearch(graph.forward, transposed, query.starts, query.goals, None, limit, graph.landmarks, unit)
    return Pair(search, "jps", 1)


def jump_points(query: PathQuery) -> Path | None:
    graph, unit = query.graph, query.graph.least_step
    transposed, limit = graph.data.transposed_plane, query.limit / unit
    lines = _goal_lines(np.asarray(query.goals, np.int64)) if len(query.goals) > 1 else None
    search = JumpSearch(graph.forward, transposed, query.starts, query.goals, lines, limit, graph.landmarks, unit)
    return finish(search, "jps", query)


def _goal_lines(goals: CellArray) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By columns and by rows, as _kernels/paths/goal_lines.pxi has them."""
    rows, cols = goals.T
    by_cols, by_rows = cols << 32 | rows, rows << 32 | cols
    return by_cols[stable_order(by_cols)], by_rows[stable_order(by_rows)]


def limit_and_queue(query: PathQuery) -> tuple[float, Queue]:
    graph = query.graph
    return (graph.steps_within(query.limit), graph.step_queue) if graph.counts_steps else (query.limit, graph.queue)


def finish(
    search: PairSearch | StepSearch | BestFirst | LandmarkAStar | Bidirectional | Textbook,
    method: str,
    query: PathQuery,
    cells_per_effort: int = 1,
) -> Path | None:
    graph = query.graph
    if query.progress is not None or not search.advance(FIRST_BUDGET):  # most searches are over at once
        run(search, graph.cells, query.progress)
    explored = search.explored
    graph.history.effort += explored // cells_per_effort
    if not search.found:
        return None
    cells = search.cells()
    scale = graph.least_step if graph.counts_steps or method == "jps" else 1
    cost = int(search.cost) if graph.has_integer_costs else search.cost * scale
    if cost > 2**53 and graph.has_integer_costs:
        raise too_many_steps()
    return graph.path(cells, cost, method, explored)
