"""The shortest path between two cells."""

from gridwave._kernels.bits import get_bit
from gridwave._kernels.slices import Progress
from gridwave.errors import InputError, RangeError
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellLike, CellsLike, as_cell, as_cell_list
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.regions.components import Components, of_grid
from gridwave.rules.protocol import RulesLike
from gridwave.search import stateful
from gridwave.search.book import open_book
from gridwave.search.methods import choose
from gridwave.search.path import Path
from gridwave.search.travel import NO_LIMIT, Travel, as_limit, prepare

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
    grid, travel = prepare(grid, moves)
    start = as_cell(start, travel.shape, "start")
    goals = None if goal is None else as_cell_list(goal, travel.shape, "goal")
    limit = NO_LIMIT if max_cost is None else as_limit(max_cost)
    if rules is not None and (book := open_book(grid, travel, rules)):
        return stateful.find_path(book, start, goals, limit, method, progress)
    if goals is None:
        raise InputError("goal may be None only under a rule that says when to stop, such as collect_all.")
    return find_path(grid, travel, start, goals, limit, method, progress)


def find_path(
    grid: Grid,
    travel: Travel,
    start: Cell,
    goals: list[Cell],
    limit: float,
    method: str,
    progress: Progress | None = None,
) -> Path | None:
    search = choose(travel, method, len(goals))
    plane = travel.plane
    goals = [goal for goal in goals if get_bit(plane, *goal)]
    if not goals or not get_bit(plane, *start):
        return None
    if (travel.effort * 16 > travel.cells or "parts" in grid._cache) and (parts := _parts(grid, travel)):
        home = parts.label_at(*start)
        # All goals stay unless all go: dropping some could change which of equal paths is found.
        if not any(parts.label_at(*goal) == home for goal in goals):
            return None
    path = search(grid, travel, start, goals, limit, progress)
    if path is None:
        travel.effort += travel.cells // 16
    if travel.greatest_step * travel.cells > NO_LIMIT and limit == NO_LIMIT:
        _check_overflow(grid, travel, start, goals, path)
    return path


def _parts(grid: Grid, travel: Travel) -> Components | None:
    """The grid's regions, which refuse an unreachable goal at once. They are found once searches add up."""
    known: dict[object, Components] = grid._cache.setdefault("parts", {})
    parts = known.get(travel.gait)
    is_own = parts is not None and parts.plane is travel.plane  # and not handed down by `with_walls`
    if not is_own and 1024 < travel.cells <= min(travel.effort * 16, _MOST_CELLS_TO_LABEL):
        parts = known[travel.gait] = of_grid(grid, travel.gait.moves)
    return parts


def _check_overflow(grid: Grid, travel: Travel, start: Cell, goals: list[Cell], path: Path | None) -> None:
    unpriced = Grid(grid.passable, moves=travel.gait.moves)
    if path.cost > NO_LIMIT if path else shortest_path(unpriced, start, goals):
        raise RangeError("The path's cost is too large for float64. Scale the costs down.")
