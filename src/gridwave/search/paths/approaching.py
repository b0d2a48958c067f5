"""The path that comes nearest to a goal which may be out of reach."""

from __future__ import annotations

import contextlib
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.geometry.clearance import cell_sizes, clearance
from gridwave.grid import Grid, Moves
from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import CellArray, CellsLike, cells_of
from gridwave.grid.grid import GridLike, data_of
from gridwave.grid.moves import MovesLike, line_shift, stagger
from gridwave.grid.nearest import HEX_SPACING
from gridwave.grid.nearest_many import nearest_to_any
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress
from gridwave.search.ends import Ends, as_ends
from gridwave.search.fields.distance import reached_from
from gridwave.search.graph import NO_LIMIT, SearchGraph, as_limit, graph_of
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import find_path, with_ends
from gridwave.search.progress import combined_progress
from gridwave.search.states.dijkstra import first_part_of_path
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import RuleTable, rule_table_of

_FEW_GOALS = 8


@guarded
def approach(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Path | None:
    """The path to the reachable cell nearest the goal in a straight line. If several are, the cheapest wins.

    With `max_cost`, it goes as far along that path as the cost allows, whether or not the rules are done there.

    >>> approach([[True, True, False, True]], (0, 0), (0, 3))
    <Path (0, 0) to (0, 1): 1 step, cost 1>
    """
    limit = as_limit(max_cost)
    if goal is None:
        raise InputError("approach needs a goal to come near; got None.")
    graph, starts, goals = with_ends(graph_of(grid, moves), start, goal, avoid)
    rule_table = rule_table_of(graph, rules)
    with combined_progress(progress, graph.cells) as report:
        path = find_path(graph, rule_table, starts, goals, limit, progress=report)
        if path or goals is None or not len(goals) or not len(starts):
            return path
        if limit < NO_LIMIT and (path := _first_part(graph, rule_table, starts, goals, limit, report)):
            return path
        reached = reached_from(graph, rule_table, np.asarray(starts), NO_LIMIT, report)
        within_reach = Grid(reached, moves=graph.geometry.moves, frame=graph.data.frame)
        nearest = _nearest_open(within_reach, np.asarray(goals), report)
        return _first_part(graph, rule_table, starts, as_ends(nearest), limit, report) if len(nearest) else None


def _first_part(
    graph: SearchGraph, rule_table: RuleTable | None, starts: Ends, goals: Ends, limit: float, progress: Progress | None
) -> Path | None:
    """The best path, as far as it costs no more than `limit`."""
    if rule_table and limit < NO_LIMIT:
        return first_part_of_path(StateQuery(rule_table, starts, goals=goals, progress=progress), limit)
    whole = find_path(graph, rule_table, starts, goals, NO_LIMIT, progress=progress)
    if whole is None or whole.cost <= limit:
        return whole

    def as_far_as(step: int) -> Path | None:
        return find_path(graph, None, [whole[0]], [whole[step]], limit, progress=progress)

    # Each part of a best path is itself a best path, so its cells are within the limit up to some step.
    return as_far_as(bisect_left(range(len(whole)), True, key=lambda step: as_far_as(step) is None) - 1)


def _nearest_open(grid: Grid, goals: CellArray, progress: Progress | None) -> CellArray:
    """The open cells that come nearest to any of the goals."""
    if len(goals) > _FEW_GOALS:
        with contextlib.suppress(InputError):  # clearance refuses a frame that is sheared, or whose cells differ
            gaps = _gaps_to(goals, grid, progress)
            least = gaps.min(where=grid.passable, initial=np.inf)
            return cells_of(grid.passable & (gaps <= least * (1 + TOLERANCE)))
    return nearest_to_any(data_of(grid), goals, progress)


def _gaps_to(goals: CellArray, grid: Grid, progress: Progress | None) -> NDArray[np.float64]:
    """Each cell's straight distance to the nearest goal."""
    frame, moves = data_of(grid).frame, grid.moves
    if not any(stagger(moves)):
        all_open = Grid(np.broadcast_to(True, grid.shape), moves=moves, frame=frame)
        return clearance(all_open.with_walls(goals), progress=progress)
    # The centres of hexes are among those of rectangles half as long.
    by_rows = stagger(moves)[0]
    turn = slice(None, None, 1 if by_rows else -1)  # so that lines of hexes are rows
    sizes: tuple[float, ...] = (HEX_SPACING, 1.0)
    if frame is not None and frame.measured:
        sizes = cell_sizes(Grid([[True]], frame=frame), "approach")[turn]
    (lines, length), (line, place) = grid.shape[turn], goals.T[turn]
    shifts = np.array([2 * line_shift(moves, parity) for parity in (0, 1)], np.int64)
    all_open = Grid(
        np.broadcast_to(True, (lines, 2 * length)),
        moves=Moves(4, wrap=moves.wrap[turn]),
        spacing=(sizes[0], sizes[1] / 2),
    )
    halves = clearance(all_open.with_walls(np.column_stack([line, 2 * place + shifts[line % 2]])), progress=progress)
    shifted = halves[shifts.argmax() :: 2]
    shifted[:, ::2] = shifted[:, 1::2]
    return halves[:, ::2] if by_rows else halves[:, ::2].T
