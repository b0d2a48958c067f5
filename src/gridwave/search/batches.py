"""Many searches on one grid, shared among threads."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.paths import PathBatch
from gridwave.errors import InputError
from gridwave.grid.arrays import allocate, as_workers
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress, Reporter, run
from gridwave.runtime.threads import in_threads
from gridwave.search import plan
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import distances
from gridwave.search.graph import SearchGraph, as_limit, graph_of
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import components_of, find_path
from gridwave.search.paths.solvers import Pair, PathQuery
from gridwave.search.states.rule_table import rule_table_of

_LARGEST_LOT = 64


def shortest_paths(
    grid: GridLike,
    starts: CellsLike,
    goals: CellsLike,
    *,
    workers: int | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    method: str = "auto",
    progress: Progress | None = None,
) -> list[Path | None]:
    """The shortest path for each pair of a start and a goal, on `workers` threads (by default, one a CPU).

    >>> [path.cost for path in shortest_paths([[True] * 4], [(0, 0), (0, 1)], [(0, 3), (0, 2)])]
    [3, 1]
    """
    graph = graph_of(grid, moves)
    froms, tos = as_cells(starts, graph.shape, "start"), as_cells(goals, graph.shape, "goal")
    if len(froms) != len(tos):
        raise InputError(
            f"starts and goals pair up, but there are {len(froms)} starts and {len(tos)} goals. "
            "For every start to every goal, use distance_matrix."
        )
    limit, rule_table = as_limit(max_cost), rule_table_of(graph, rules)
    in_lots = None if rule_table else plan.choose(plan.Job.PATH, PathQuery(graph, (0, 0), []), method).in_lots
    if in_lots and not graph.may_overflow:
        return _paths_in_lots(graph, in_lots, np.hstack([froms, tos]), limit, as_workers(workers), progress)

    def solve(index: int) -> Path | None:
        return find_path(graph, rule_table, tuple(froms[index].tolist()), [tuple(tos[index].tolist())], limit, method)

    return in_threads(solve, len(froms), as_workers(workers), progress)


def _paths_in_lots(
    graph: SearchGraph,
    begin: Callable[[PathQuery], Pair],
    ends: CellArray,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> list[Path | None]:
    """These searches are so short that they are handed out in lots. A row of `ends` is a start and a goal."""
    paths: list[Path | None] = [None] * len(ends)
    starts, goals = ends[:, :2], ends[:, 2:]
    wanted = np.flatnonzero(graph.data.are_open(starts) & graph.data.are_open(goals))
    size = min(_LARGEST_LOT, len(wanted) // (8 * workers) + 1)
    lots = math.ceil(len(wanted) / size)

    def solve(lot: int) -> None:
        indices = wanted[lot * size : (lot + 1) * size]
        if components := components_of(graph):
            indices = indices[components.labels_at(starts[indices]) == components.labels_at(goals[indices])]
        if not len(indices):
            return
        row, col, goal_row, goal_col = ends[indices[0]].tolist()
        pair = begin(PathQuery(graph, (row, col), [(goal_row, goal_col)], limit))
        batch = PathBatch(pair.search, ends[indices])
        run(batch, graph.cells)
        graph.effort += batch.explored // pair.cells_per_effort
        for index, found in zip(indices.tolist(), batch.paths(), strict=True):
            if found:
                cells, cost, explored = found
                cost = int(cost) if graph.has_integer_costs else cost * graph.least_step
                paths[index] = Path(cells, cost, pair.method, explored, graph.data.frame)

    reporter = Reporter(progress, len(paths))
    in_threads(solve, lots, workers, progress and (lambda done, _: reporter.update(min(done * size, len(paths) - 1))))
    reporter.finish()
    return paths


def distance_matrix(
    grid: GridLike,
    sources: CellsLike,
    targets: CellsLike,
    *,
    workers: int | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> NDArray[np.float64]:
    """The cost from each source (a row) to each target (a column), with inf where there is no path.

    >>> distance_matrix([[True, True, False, True]], [(0, 0), (0, 1)], [(0, 1), (0, 3)])
    array([[ 1., inf],
           [ 0., inf]])
    """
    graph = graph_of(grid, moves)
    froms, tos = as_cells(sources, graph.shape, "source"), as_cells(targets, graph.shape, "target")
    limit, rule_table = as_limit(max_cost), rule_table_of(graph, rules)
    matrix = allocate((len(froms), len(tos)), np.float64, "This matrix", math.inf)
    # One field answers a whole row, or a whole column: take whichever needs fewer.
    toward = len(tos) < len(froms) and not rule_table
    seeds, ends, lines = (tos, froms, matrix.T) if toward else (froms, tos, matrix)
    used = np.flatnonzero(graph.data.are_open(seeds)) if matrix.size else np.empty(0, np.intp)

    def fill(index: int) -> None:
        field = distances(graph, rule_table, seeds[used[index], None], limit, toward=toward)
        found = field[ends[:, 0], ends[:, 1]]
        lines[used[index]] = np.where(reached_in(found), found, math.inf)

    in_threads(fill, len(used), as_workers(workers), progress)
    return matrix
