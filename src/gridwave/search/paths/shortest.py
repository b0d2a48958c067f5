"""The shortest path between two cells."""

from gridwave._kernels.core import get_bit, is_open_cell
from gridwave.errors import InputError, RangeError
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellLike, CellsLike, as_cell, as_cell_list
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress
from gridwave.search.components import of_grid
from gridwave.search.graph import NO_LIMIT, SearchGraph, as_limit, prepare
from gridwave.search.paths.result import Path
from gridwave.search.paths.solvers import Method, choose
from gridwave.search.states import dijkstra as state_dijkstra
from gridwave.search.states.rule_table import rule_table_of

_MOST_CELLS_TO_LABEL = 1 << 27


def shortest_path(
    grid: GridLike,
    start: CellLike,
    goal: CellsLike | None,
    *,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    method: str = "auto",
    progress: Progress | None = None,
) -> Path | None:
    """The cheapest path from `start` to `goal`, or to the cheapest of several goals. None if there is none.

    Every method is exact: "bfs", "zero_one", "dijkstra", "astar", "bidirectional" and "jps". "auto" takes
    the fastest that fits, and "bfs" gives the very path of the textbook search.

    >>> grid = Grid.from_tiles(["S#G", "..."])
    >>> path = shortest_path(grid, grid.find("S"), grid.find("G"))
    >>> path.cost, list(path)
    (4, [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)])
    """
    grid, graph = prepare(grid, moves)
    limit, plane, cols = as_limit(max_cost), graph.plane, graph.shape[1]
    # The usual call is so quick that the full checks would be a good part of it.
    if rules is None and is_open_cell(plane, cols, start) and is_open_cell(plane, cols, goal):
        return _search(grid, graph, start, [goal], limit, choose(graph, method, 1), progress)  # type: ignore[arg-type,list-item]
    start = as_cell(start, graph.shape, "start")
    goals = None if goal is None else as_cell_list(goal, graph.shape, "goal")
    rule_table = rule_table_of(grid, graph, rules)
    if rule_table and (goals is not None or rule_table.has_own_end):
        return state_dijkstra.find_path(rule_table, start, goals, limit, method, progress)
    if goals is None:
        raise InputError("goal may be None only under a rule that says when to stop, such as Keys(collect_all=True).")
    return find_path(grid, graph, start, goals, limit, method, progress)


def find_path(
    grid: Grid,
    graph: SearchGraph,
    start: Cell,
    goals: list[Cell],
    limit: float,
    method: str,
    progress: Progress | None = None,
) -> Path | None:
    search = choose(graph, method, len(goals))
    goals = [goal for goal in goals if get_bit(graph.plane, *goal)]
    if not goals or not get_bit(graph.plane, *start):
        return None
    return _search(grid, graph, start, goals, limit, search, progress)


def _search(
    grid: Grid,
    graph: SearchGraph,
    start: Cell,
    goals: list[Cell],
    limit: float,
    search: Method,
    progress: Progress | None,
) -> Path | None:
    find_components(grid, graph)
    # All goals stay unless all go: dropping some could change which of equal paths is found.
    if graph.components and not graph.components.joins(start, goals):
        return None
    path = search(grid, graph, start, goals, limit, progress)
    if path is None:
        graph.effort += graph.cells // 16
    if graph.may_overflow and limit == NO_LIMIT:
        _check_overflow(grid, graph, start, goals, path)
    return path


def find_components(grid: Grid, graph: SearchGraph) -> None:
    """The grid's regions refuse an unreachable goal at once. They are found once searches have cost as much."""
    is_own = graph.components and graph.components.plane is graph.plane  # and not handed down by `with_walls`
    if not is_own and 1024 < graph.cells <= min(16 * graph.effort, _MOST_CELLS_TO_LABEL):
        graph.components = of_grid(grid, graph.geometry.moves)
        grid._cache["parts"] = {**grid._cache.get("parts", {}), graph.geometry: graph.components}


def _check_overflow(grid: Grid, graph: SearchGraph, start: Cell, goals: list[Cell], path: Path | None) -> None:
    if path is None:  # either there is none, or its cost passed every limit
        overflowed = shortest_path(Grid(grid.passable, moves=graph.geometry.moves), start, goals) is not None
    else:
        overflowed = path.cost > NO_LIMIT
    if overflowed:
        raise RangeError("The path's cost is too large for float64. Scale the costs down.")
