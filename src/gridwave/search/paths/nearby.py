"""Routes that come close: to a goal that can't be reached, or to the best cost."""

from __future__ import annotations

import contextlib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.geometry.clearance import cell_sizes, clearance
from gridwave.grid import Grid, Moves
from gridwave.grid.arrays import TOLERANCE, allocate, as_amount, as_flag
from gridwave.grid.cells import CellArray, CellsLike, cells_of
from gridwave.grid.grid import GridLike, data_of
from gridwave.grid.moves import MovesLike, line_shift, stagger
from gridwave.grid.nearest import HEX_SPACING
from gridwave.grid.nearest_many import nearest_to_any
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, bands
from gridwave.search.any_direction.accuracy import with_error
from gridwave.search.ends import Ends, as_ends, open_ends
from gridwave.search.fields.distance import distances, reached_from
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.graph import NO_LIMIT, SearchGraph, as_limit, graph_of
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import find_path, with_ends
from gridwave.search.progress import one_climb
from gridwave.search.states.dijkstra import costs_through, first_part_of_path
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
    <Path (0, 0) to (0, 1): 1 steps, cost 1>
    """
    limit = as_limit(max_cost)
    if goal is None:
        raise InputError("approach needs a goal to come near; got None.")
    graph, starts, goals = with_ends(graph_of(grid, moves), start, goal, avoid)
    rule_table = rule_table_of(graph, rules)
    with one_climb(progress, graph.cells) as climb:
        path = find_path(graph, rule_table, starts, goals, limit, progress=climb)
        if path or goals is None or not len(goals) or not len(starts):
            return path
        if limit < NO_LIMIT and (path := _first_part(graph, rule_table, starts, goals, limit, climb)):
            return path
        reached = reached_from(graph, rule_table, np.asarray(starts), NO_LIMIT, climb)
        within_reach = Grid(reached, moves=graph.geometry.moves, frame=graph.data.frame)
        nearest = _nearest_open(within_reach, np.asarray(goals), climb)
        return _first_part(graph, rule_table, starts, as_ends(nearest), limit, climb) if len(nearest) else None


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
        with contextlib.suppress(InputError):  # it takes no frame that is sheared, or whose cells differ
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


@guarded
def corridor(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike | None,
    *,
    slack: float | None = None,
    excess: bool = False,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> NDArray[Any]:
    """A mask of the cells on some route that costs at most `slack` more than the best, which by default is nothing.

    With `excess`, it is floats: how much more than the best the cheapest route through each cell costs. That is inf
    where there is no such route, and past `slack` if one is given.
    With `moves="any"` it allows for the error of its fields, so it is a little wider, and always holds the best path.

    >>> corridor([[True] * 3] * 2, (0, 0), (0, 2)).astype(int)
    array([[1, 1, 1],
           [0, 0, 0]])
    >>> corridor([[True] * 3] * 2, (0, 0), (0, 2), excess=True)
    array([[0., 0., 0.],
           [2., 2., 2.]])
    """
    excess = as_flag(excess, "excess")
    slack = (np.inf if excess else 0) if slack is None else as_amount(slack, "slack")
    graph, starts, goals = with_ends(graph_of(grid, moves), start, goal, avoid)
    rule_table = rule_table_of(graph, rules)
    cells = allocate(graph.shape, np.float64 if excess else bool, "This corridor", np.inf if excess else 0)
    with one_climb(progress, graph.cells, stages=3) as climb:
        if best := find_path(graph, rule_table, starts, goals, as_limit(max_cost), progress=climb):
            limit = min(as_limit(best.cost + slack), as_limit(max_cost))
            if graph.goes_any_way:
                limit = min(with_error(graph, limit, best.cost / max(best.steps, 1)), NO_LIMIT)
            if rule_table:
                where, through = costs_through(StateQuery(rule_table, starts, goals=goals, limit=limit, progress=climb))
                if excess:
                    np.minimum.at(cells, where, through)
                else:
                    cells[where] = True
            elif goals is not None:
                query = PathQuery(graph, starts, open_ends(graph.data, goals), limit, climb)
                for rows, through in _through_by_fields(query):
                    cells[rows] = through if excess else through < np.inf
            if excess:
                _subtract_least(cells)
            cells[tuple(best.cells.T)] = 0 if excess else True
    return cells


def _through_by_fields(query: PathQuery) -> Iterator[tuple[slice, NDArray[np.float64]]]:
    """Bands of each cell's cost so far plus its cost to come, with inf past the limit."""
    graph, limit = query.graph, query.limit
    outward = distances(graph, None, np.asarray(query.starts), limit, progress=query.progress)
    inward = distances(graph, None, np.asarray(query.goals), limit, toward=True, progress=query.progress)
    for rows in bands(graph.shape):
        through = np.add(outward[rows], inward[rows], dtype=np.float64)
        through[~(reached_in(outward[rows]) & reached_in(inward[rows]) & (through <= limit))] = np.inf
        yield rows, through


def _subtract_least(through: NDArray[np.float64]) -> None:
    """Sums that differ from the least only by rounding become 0."""
    least = min(float(through.min()), NO_LIMIT)
    for rows in bands(through.shape):
        through[rows] = np.where(through[rows] <= as_limit(least), 0, through[rows] - least)
