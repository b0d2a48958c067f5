"""Many searches on one grid, shared among threads."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave._kernels.paths import JumpSearch, PathBatch
from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.arrays import allocate, as_workers
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.grid import GridLike, transposed_plane
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress, run
from gridwave.runtime.threads import in_threads
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.solvers import FieldSolver
from gridwave.search.graph import SearchGraph, as_limit, prepare
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import find_components, find_path
from gridwave.search.paths.solvers import METHODS, choose
from gridwave.search.states import dijkstra as state_dijkstra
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
    built, graph = prepare(grid, moves)
    froms, tos = as_cells(starts, graph.shape, "start"), as_cells(goals, graph.shape, "goal")
    if len(froms) != len(tos):
        raise InputError(
            f"starts and goals pair up, but there are {len(froms)} starts and {len(tos)} goals. "
            "For every start to every goal, use distance_matrix."
        )
    limit, rule_table = as_limit(max_cost), rule_table_of(built, graph, rules)
    if not rule_table and choose(graph, method, 1) is METHODS["jps"] and not graph.may_overflow:
        return _jump_paths(built, graph, froms, tos, limit, as_workers(workers), progress)

    def solve(index: int) -> Path | None:
        start, goal = tuple(froms[index].tolist()), tuple(tos[index].tolist())
        if rule_table:
            return state_dijkstra.find_path(rule_table, start, [goal], limit, method, None)
        return find_path(built, graph, start, [goal], limit, method)

    return in_threads(solve, len(froms), as_workers(workers), progress)


def _jump_paths(
    grid: Grid,
    graph: SearchGraph,
    starts: CellArray,
    goals: CellArray,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> list[Path | None]:
    """These searches are so short that they are handed out in lots."""
    paths: list[Path | None] = [None] * len(starts)
    ends, scale, turned = np.hstack([starts, goals]), graph.least_step, transposed_plane(grid)
    wanted = np.flatnonzero(core.get_bits(graph.plane, starts) & core.get_bits(graph.plane, goals))
    size = min(_LARGEST_LOT, len(wanted) // (8 * workers) + 1)

    def solve(lot: int) -> None:
        indices = wanted[lot * size : (lot + 1) * size]
        find_components(grid, graph)
        if parts := graph.components:
            indices = indices[parts.labels_at(starts[indices]) == parts.labels_at(goals[indices])]
        if len(indices):
            first = ends[indices[0]].tolist()
            search = JumpSearch(graph.forward, turned, tuple(first[:2]), tuple(first[2:]), limit / scale)
            batch = PathBatch(search, ends[indices])
            run(batch, graph.cells)
            graph.effort += batch.explored
            for index, found in zip(indices.tolist(), batch.paths(), strict=True):
                paths[index] = Path(found[0], found[1] * scale, "jps", found[2], grid.frame) if found else None

    lots = math.ceil(len(wanted) / size)
    in_threads(
        solve, lots, workers, progress and (lambda done, _: progress(done * len(paths) // max(lots, 1), len(paths)))
    )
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
    built, graph = prepare(grid, moves)
    froms, tos = as_cells(sources, graph.shape, "source"), as_cells(targets, graph.shape, "target")
    limit, rule_table = as_limit(max_cost), rule_table_of(built, graph, rules)
    matrix = allocate((len(froms), len(tos)), np.float64, "This matrix", math.inf)
    # One field answers a whole row, or a whole column: take whichever needs fewer.
    toward = len(tos) < len(froms) and not rule_table
    seeds, ends, lines = (tos, froms, matrix.T) if toward else (froms, tos, matrix)
    used = np.flatnonzero(core.get_bits(graph.plane, seeds)) if matrix.size else np.empty(0, np.intp)

    def fill(index: int) -> None:
        seed = seeds[used[index], None]
        if rule_table:
            field = state_dijkstra.StatePredecessors(rule_table, seed, used[:1], None, limit).field(np.dtype(float))
        else:
            field = FieldSolver(graph, seed, None, limit, toward).field(None)
        found = field[ends[:, 0], ends[:, 1]]
        lines[used[index]] = np.where(reached_in(found), found, math.inf)

    in_threads(fill, len(used), as_workers(workers), progress)
    return matrix
