"""The shortest path between two cells."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from gridwave._kernels.core import is_open_cell
from gridwave.errors import InputError, RangeError, option
from gridwave.grid.cache import Cached
from gridwave.grid.cells import CellsLike, as_cells
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike, refusal_of_any
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import refusal
from gridwave.runtime.slices import Progress
from gridwave.search.choosing.choice import choose, eligible, solve, solve_with, traced
from gridwave.search.choosing.kernel_table import Job, Kernel
from gridwave.search.choosing.methods import METHODS, InexactError, check_method
from gridwave.search.ends import Ends, as_ends, open_ends
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import NO_LIMIT, SearchGraph, as_avoided, as_limit, graph_of
from gridwave.search.labels.runs import LabelledRuns
from gridwave.search.labels.solvers import LabelQuery
from gridwave.search.move_geometry import MoveGeometry
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.weighted import as_weight, weighted
from gridwave.search.progress import combined_progress
from gridwave.search.states.dijkstra import traced_path
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import RuleTable, as_rule_list, rule_table_of

# New walls only split regions, so cells that were apart still are.
_REGIONS: Cached[dict[MoveGeometry, LabelledRuns]] = Cached(lambda known, edit: None if edit.opens else dict(known))
_PATH = Job.PATH
_EXACT = 1  # the default weight
METHODS_UNDER_RULES = ("bfs", "zero_one", "dijkstra", "astar")
_MOST_CELLS_TO_LABEL = 1 << 27


def shortest_path(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike | None,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    method: str = "auto",
    weight: float = _EXACT,
    trace: bool = False,
    progress: Progress | None = None,
) -> Path | None:
    """The cheapest path from `start` to `goal`, each of which may be several cells. None if there is none.

    The cells to `avoid` are walls for this call. A start is never avoided, and nor are the goals if all would be.
    Every method is exact: "bfs", "zero_one", "dijkstra", "astar", "bidirectional" and "jps". "auto" takes
    the fastest that fits, and "bfs" gives the very path of the textbook search. With `trace`, the method runs as
    the textbook has it, and the path's `trace` holds the cells in the order that they were expanded.

    A `weight` above 1 is weighted A*, whose path costs at most that many times the best, and inf is greedy best-first
    search. Neither takes rules.

    With `moves="any"` the path is a line, `path.points`. It is exact on a 2-D map of one cost, with cells of one size
    and the default rule for corners. Elsewhere it comes from a field, and `path.method` is "eikonal".

    >>> from gridwave import Grid
    >>> grid = Grid.from_tiles(["S#G", "..."])
    >>> path = shortest_path(grid, grid.find("S"), grid.find("G"))
    >>> path.cost, list(path)
    (4, [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)])
    >>> shortest_path(grid, grid.find("S"), grid.find("G"), weight=1.5).method
    'weighted'
    """
    try:
        graph, limit = graph_of(grid, moves), as_limit(max_cost)
        plane, shape = graph.data.plane, graph.shape
        # The usual call is so quick that the full checks would be a good part of it.
        is_plain = rules is None and progress is None and not trace and weight is _EXACT
        if is_plain and is_open_cell(plane, shape, start) and is_open_cell(plane, shape, goal):
            query = PathQuery(graph, [start], [goal], limit)  # type: ignore[list-item]
            kernel = graph.history.usual_kernel
            if kernel is None or type(method) is not str or method != "auto":
                kernel = choose(_PATH, query, method)
                graph.history.usual_kernel = kernel if method == "auto" else None
            if avoid is not None:  # avoiding changes no feature of the graph, so the kernel stays
                query.graph = graph.avoiding(as_avoided(avoid, graph), np.array((start, goal), np.int64))
            return _search(query, kernel)
        graph, starts, goals = with_ends(graph, start, goal, avoid)
        with combined_progress(progress, graph.cells) as report:
            table = rule_table_of(graph, rules)
            weight = as_weight(weight, graph, method, has_rules=table is not None)
            return find_path(graph, table, starts, goals, limit, method, report, weight=weight, trace=bool(trace))
    except MemoryError as error:  # as `guarded` does, without its extra call
        raise refusal(error) from None


def fitting_methods(grid: GridLike, start: CellsLike, goal: CellsLike | None, *, rules: RulesLike = None) -> list[str]:
    """The methods that `shortest_path` accepts. Under rules, the search may yet refuse "bfs" and "zero_one"."""
    graph, starts, goals = with_ends(graph_of(grid, None), start, goal, None)
    if as_rule_list(rules):
        return list(METHODS_UNDER_RULES)
    named = {kernel.method for kernel in eligible(_PATH, PathQuery(graph, starts, [] if goals is None else goals))}
    return [method for method in METHODS if method in named]


def with_ends(
    graph: SearchGraph, start: CellsLike, goal: CellsLike | None, avoid: CellsLike | None
) -> tuple[SearchGraph, Ends, Ends | None]:
    """The graph without the cells to avoid, its open starts, and its goals."""
    starts = as_cells(start, graph.shape, "start")
    goals = starts[:0] if goal is None else as_cells(goal, graph.shape, "goal")
    if avoid is not None:
        graph = graph.avoiding(as_avoided(avoid, graph), starts, goals)
    open_starts = open_ends(graph.data, as_ends(starts))
    return graph, open_starts, None if goal is None else as_ends(goals)


def find_path(
    graph: SearchGraph,
    rule_table: RuleTable | None,
    starts: Ends,
    goals: Ends | None,
    limit: float,
    method: str = "auto",
    progress: Progress | None = None,
    *,
    weight: float = 1,
    trace: bool = False,
) -> Path | None:
    """As `shortest_path`, for arguments that have been checked, and starts that are open."""
    if goals is None and not (rule_table and rule_table.has_own_end):
        raise InputError("goal may be None only under a rule that says when to stop, such as Keys(collect_all=True).")
    if rule_table:
        check_method(method)
        if method not in ("auto", *METHODS_UNDER_RULES):
            raise InexactError.of(method, "a search without rules")
        if not len(starts) or (goals is not None and not len(goals)):
            return None
        states = StateQuery(
            rule_table,
            starts,
            goals=goals,
            limit=limit,
            method=method,
            progress=progress,
            plain_field=partial(solve, Job.FIELD),
        )
        path: Path | None = solve(Job.STATE_PATH, states)
        return traced_path(states, path) if trace and path else path
    assert goals is not None
    if trace and graph.goes_any_way:
        raise refusal_of_any(f"{option('trace')}, or anything else that shows a search cell by cell")
    query = PathQuery(graph, starts, open_ends(graph.data, goals), limit, progress)
    if weight > 1:
        kernel = weighted(weight, trace=trace)
    else:
        kernel = traced(choose(_PATH, query, method)) if trace else choose(_PATH, query, method)
    return _search(query, kernel) if len(starts) and len(query.goals) else None


def _search(query: PathQuery, kernel: Kernel) -> Path | None:
    graph = query.graph
    history = graph.history
    regions = history.regions if history.effort < history.effort_to_label else regions_of(graph)
    if regions:  # goals that are cut off aren't dropped, since that could change which of equal paths is found
        joins: Any = regions.joins if type(query.starts) is type(query.goals) is list else regions.joins_many
        if not joins(query.starts, query.goals):
            return None
    path: Path | None = solve_with(kernel, query)
    if path is None:
        history.effort += graph.cells // 16
    if graph.may_overflow and query.limit == NO_LIMIT:
        _check_overflow(query, path)
    return path


def regions_of(graph: SearchGraph) -> LabelledRuns | None:
    """The grid's regions show at once that a goal is cut off. They are found once searches have cost as much."""
    history = graph.history
    if history.effort >= history.effort_to_label:
        known = graph.data.cache.value(_REGIONS, dict)
        due = graph.cells / 16 if 1024 < graph.cells <= _MOST_CELLS_TO_LABEL else math.inf
        if history.effort >= due:
            known[graph.geometry], due = solve(Job.LABEL, LabelQuery(graph)), math.inf
        history.regions = known.get(graph.geometry)  # which may be those from before an edit
        history.effort_to_label = due
    regions: LabelledRuns | None = history.regions
    return regions


def _check_overflow(query: PathQuery, path: Path | None) -> None:
    if path is None:  # either there is none, or its cost passed every limit
        reached = solve(Job.REACH, FieldQuery(query.graph, np.asarray(query.starts)))
        overflowed = reached[tuple(np.transpose(query.goals))].any()
    else:
        overflowed = path.cost > NO_LIMIT
    if overflowed:
        raise RangeError("The path's cost is too large for float64. Scale the costs down.")
