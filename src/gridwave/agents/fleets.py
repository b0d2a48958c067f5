"""Routes for a whole fleet, with no collision."""

from __future__ import annotations

import math

from gridwave._kernels.fields import occupy
from gridwave.agents.clock import Clock
from gridwave.agents.planner import Planner
from gridwave.agents.result import Plan
from gridwave.agents.ticks import tick_graph
from gridwave.errors import InputError
from gridwave.grid import planes
from gridwave.grid.arrays import as_count
from gridwave.grid.cells import CellArray, CellsLike, as_cells, stacked
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress
from gridwave.search.graph import SearchGraph


@guarded
def plan_agents(
    grid: GridLike,
    starts: CellsLike,
    goals: CellsLike,
    *,
    moves: MovesLike | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Plan | None:
    """Move each agent from its start to its goal, with no collision. None if there is provably no such plan.

    With no `time_limit` this is the first plan found, the same for the same `seed`, or a `TimeoutError` past a fixed
    limit on work. With one, the plan is sought and improved until that many seconds from the call, so it depends on
    the machine. It isn't promised to be the best.

    >>> from gridwave import Grid
    >>> plan = plan_agents(Grid.from_tiles(["...", "#.#"]), [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    >>> plan.cells[-1].tolist(), plan.lower_bound
    ([[0, 2], [0, 0]], 4)
    """
    clock, seed = Clock(time_limit, progress), as_count(seed, "seed")
    graph = tick_graph(grid, moves, "plan_agents")
    plan = _plan(graph, *_as_ends(starts, goals, graph), seed, clock)
    clock.finish()
    return plan


def _plan(graph: SearchGraph, starts: CellArray, goals: CellArray, seed: int, clock: Clock) -> Plan | None:
    if not (graph.data.are_open(starts).all() and graph.data.are_open(goals).all()):
        return None
    if (starts == goals).all():
        return Plan(graph.space, starts[None], 0)
    planner = Planner(graph, starts, goals, seed, clock)
    vertices = planner.first_plan()
    if vertices is not None and math.isfinite(clock.limit):
        vertices = planner.improved(vertices)
    return None if vertices is None else Plan(graph.space, planner.network.cells_of(vertices), planner.lower_bound)


def _as_ends(starts: CellsLike, goals: CellsLike, graph: SearchGraph) -> tuple[CellArray, CellArray]:
    ends = {"start": as_cells(starts, graph.shape, "start"), "goal": as_cells(goals, graph.shape, "goal")}
    if len(ends["start"]) != len(ends["goal"]):
        counts = f"{len(ends['start'])} starts and {len(ends['goal'])} goals"
        raise InputError(f"Each agent needs a start and a goal, but there are {counts}.")
    for name, cells in ends.items():
        if (repeat := occupy(planes.empty_plane(graph.shape), stacked(cells, graph.shape))) >= 0:
            first, cell = (cells == cells[repeat]).all(axis=1).argmax(), tuple(cells[repeat].tolist())
            raise InputError(f"Agents {first} and {repeat} share the {name} {cell}. Each needs its own.")
    return ends["start"], ends["goal"]
