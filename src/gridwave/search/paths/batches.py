"""Many searches on one grid, shared among threads."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import get_bits, open_among
from gridwave._kernels.paths import PathBatch
from gridwave.errors import InputError
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_workers
from gridwave.grid.cells import CellArray, CellsLike, as_cells, listed, stacked
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter, bands, run
from gridwave.runtime.threads import in_threads
from gridwave.search import plan
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import distances
from gridwave.search.fields.targets import NearTargets
from gridwave.search.graph import SearchGraph, as_avoided, as_limit, graph_of
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import components_of, find_path
from gridwave.search.paths.solvers import Pair
from gridwave.search.states.rule_table import RuleTable, as_rule_list, rule_table_of

_LARGEST_LOT = 64


@guarded
def shortest_paths(
    grid: GridLike,
    starts: CellsLike,
    goals: CellsLike,
    *,
    workers: int | None = None,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    method: str = "auto",
    progress: Progress | None = None,
) -> list[Path | None]:
    """The shortest path for each pair of a start and a goal, on `workers` threads (by default, one a CPU).

    Of the cells to `avoid`, only a pair's own ends are open to it.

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
    batch = _Batch(graph, avoid, rules, max_cost)
    for_batches = None if batch.rules else plan.choose(plan.Job.PATH, PathQuery(graph, [], []), method).for_batches
    if for_batches and batch.avoided is None and not graph.may_overflow:
        return _batched_paths(graph, for_batches, froms, tos, batch.limit, as_workers(workers), progress)
    pairs = np.stack([froms, tos], axis=1)
    return in_threads(lambda index: batch.path(pairs[index], method), len(pairs), as_workers(workers), progress)


class _Batch:
    """What the searches of a batch share."""

    def __init__(self, graph: SearchGraph, avoid: CellsLike | None, rules: RulesLike, max_cost: float | None) -> None:
        self.limit = as_limit(max_cost)
        self.avoided = as_avoided(avoid, graph)
        self.rules = as_rule_list(rules)
        self._graph = graph
        self._rule_table = rule_table_of(graph, self.rules)

    def open_to(self, ends: CellArray) -> tuple[SearchGraph, RuleTable | None]:
        graph = self._graph.avoiding(self.avoided, ends)
        return graph, self._rule_table if graph is self._graph else rule_table_of(graph, self.rules)

    def path(self, ends: CellArray, method: str = "auto") -> Path | None:
        graph, rule_table = self.open_to(ends)
        start, goal = listed(ends)
        open_starts = open_among(graph.data.plane, graph.shape, [start])
        return find_path(graph, rule_table, open_starts, [goal], self.limit, method)


def _batched_paths(
    graph: SearchGraph,
    begin: Callable[[PathQuery], Pair],
    starts: CellArray,
    goals: CellArray,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> list[Path | None]:
    """These searches are so short that they are handed out in lots."""
    paths: list[Path | None] = [None] * len(starts)
    ends = np.hstack([stacked(starts, graph.shape), stacked(goals, graph.shape)])
    wanted = np.flatnonzero(graph.data.are_open(starts) & graph.data.are_open(goals))
    size = min(_LARGEST_LOT, len(wanted) // (8 * workers) + 1)
    lots = math.ceil(len(wanted) / size)

    def solve(lot: int) -> None:
        indices = wanted[lot * size : (lot + 1) * size]
        if components := components_of(graph):
            indices = indices[components.labels_at(starts[indices]) == components.labels_at(goals[indices])]
        if not len(indices):
            return
        pair = begin(PathQuery(graph, listed(starts[indices[:1]]), listed(goals[indices[:1]]), limit))
        batch = PathBatch(pair.search, ends[indices])
        run(batch, graph.cells)
        graph.history.effort += batch.explored // pair.cells_per_effort
        for index, found in zip(indices.tolist(), batch.paths(), strict=True):
            if found:
                cells, cost, explored = found
                cost = int(cost) if graph.has_integer_costs else cost * graph.least_step
                paths[index] = graph.path(cells, cost, pair.method, explored)

    reporter = Reporter(progress, len(paths))

    def report(lots_done: int, _: int) -> None:
        if lots_done < lots:
            reporter.update(lots_done * size)

    in_threads(solve, lots, workers, None if progress is None else report)
    reporter.finish()
    return paths


@guarded
def distance_matrix(
    grid: GridLike,
    sources: CellsLike,
    targets: CellsLike,
    *,
    workers: int | None = None,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> NDArray[np.float64]:
    """The cost from each source (a row) to each target (a column), with inf where there is no path.

    Of the cells to `avoid`, only a pair's own ends are open to it.

    >>> distance_matrix([[True, True, False, True]], [(0, 0), (0, 1)], [(0, 1), (0, 3)])
    array([[ 1., inf],
           [ 0., inf]])
    """
    graph = graph_of(grid, moves)
    froms, tos = as_cells(sources, graph.shape, "source"), as_cells(targets, graph.shape, "target")
    batch = _Batch(graph, avoid, rules, max_cost)
    matrix = allocate((len(froms), len(tos)), np.float64, "This matrix", math.inf)
    # One search answers a whole row, or a whole column: take whichever needs fewer.
    toward = len(tos) < len(froms) and not batch.rules
    seeds, ends, lines = (tos, froms, matrix.T) if toward else (froms, tos, matrix)
    used = np.flatnonzero(graph.data.are_open(seeds)) if matrix.size else np.empty(0, np.intp)
    # An avoided end is open to its own pair alone, which no field can say.
    avoided = np.empty(0, np.intp)
    if batch.avoided is not None:
        avoided = np.flatnonzero(get_bits(planes.of_cells(graph.shape, batch.avoided), stacked(ends, graph.shape)))
    near = NearTargets(ends, batch.limit, toward=toward)

    def fill(index: int) -> None:
        seed, line = seeds[used[index], None], lines[used[index]]
        if len(avoided) < len(ends):
            opened, rule_table = batch.open_to(seed)
            found = None if rule_table else near.costs_from(opened, seed)
            if found is None:
                _read_off(distances(opened, rule_table, seed, batch.limit, toward=toward), ends, line)
            else:
                line[:] = found
        for place in avoided:
            path = batch.path(np.array([ends[place], seed[0]] if toward else [seed[0], ends[place]]))
            line[place] = path.cost if path else math.inf

    in_threads(fill, len(used), as_workers(workers), progress)
    return matrix


def _read_off(field: NDArray[Any], cells: CellArray, costs: NDArray[np.float64]) -> None:
    for part in bands(cells.shape):
        found = field[tuple(cells[part].T)]
        costs[part] = np.where(reached_in(found), found, math.inf)
