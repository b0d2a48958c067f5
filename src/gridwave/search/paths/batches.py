"""Many searches on one grid, shared among threads."""

from __future__ import annotations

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
from gridwave.grid.sites import SitesLike, as_places
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter, bands, run
from gridwave.runtime.threads import in_threads
from gridwave.search.choosing.choice import choose
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.distance import distances
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.fields.targets import NearTargets
from gridwave.search.graph import SearchGraph, as_avoided, as_limit, graph_of
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path
from gridwave.search.paths.shortest import find_path, regions_of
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

    The cells to `avoid` are walls, but each pair may use its own two ends.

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
    for_batches = None if batch.rules else choose(Job.PATH, PathQuery(graph, [], []), method).for_batches
    if for_batches and batch.avoided is None and not graph.may_overflow:
        return _batched_paths(graph, for_batches, froms, tos, batch.limit, as_workers(workers), progress)
    threads = as_workers(workers)
    return in_threads(lambda at: batch.path(froms[at, None], tos[at, None], method), len(froms), threads, progress)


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

    def path(self, starts: CellArray, goals: CellArray, method: str = "auto") -> Path | None:
        graph, rule_table = self.open_to(np.concatenate([starts, goals]))
        open_starts = open_among(graph.data.plane, graph.shape, listed(starts))
        return find_path(graph, rule_table, open_starts, listed(goals), self.limit, method)


def _batched_paths(
    graph: SearchGraph,
    begin: Callable[[PathQuery], Pair],
    starts: CellArray,
    goals: CellArray,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> list[Path | None]:
    """These searches are so short that each thread takes many at a time."""
    paths: list[Path | None] = [None] * len(starts)
    ends = np.hstack([stacked(starts, graph.shape), stacked(goals, graph.shape)])
    wanted = np.flatnonzero(graph.data.are_open(starts) & graph.data.are_open(goals))
    size = min(_LARGEST_LOT, len(wanted) // (8 * workers) + 1)
    lots = math.ceil(len(wanted) / size)

    def solve(lot: int) -> None:
        indices = wanted[lot * size : (lot + 1) * size]
        if regions := regions_of(graph):
            indices = indices[regions.labels_at(starts[indices]) == regions.labels_at(goals[indices])]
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
    sources: CellsLike | SitesLike,
    targets: CellsLike | SitesLike,
    *,
    workers: int | None = None,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> NDArray[np.float64]:
    """The cost from each source (a row) to each target (a column), with inf where there is no path.

    Either may map names to cells. Each site then has a row or a column, measured from its nearest cell.
    With `moves="any"` the costs are read off fields, and have their error. `shortest_paths` gives exact ones.
    The cells to `avoid` are walls, but each pair may use its own two ends.

    >>> distance_matrix([[True, True, False, True]], [(0, 0), (0, 1)], [(0, 1), (0, 3)])
    array([[ 1., inf],
           [ 0., inf]])
    """
    graph = graph_of(grid, moves)
    froms, tos = as_places(sources, graph.shape, "source"), as_places(targets, graph.shape, "target")
    batch = _Batch(graph, avoid, rules, max_cost)
    matrix = allocate((froms.total, tos.total), np.float64, "This matrix", math.inf)
    # One search answers a whole row, or a whole column: take whichever needs fewer.
    toward = tos.total < froms.total and not batch.rules
    seeds, ends, lines = (tos, froms, matrix.T) if toward else (froms, tos, matrix)
    seeds = seeds.only(graph.data.are_open(seeds.cells))
    used = np.unique(seeds.labels) if len(ends.cells) else np.empty(0, np.intp)
    # An avoided end is open only to its own pair. A field can't express that, so each such pair gets a search.
    avoided = np.empty(0, np.intp)
    if batch.avoided is not None:
        taken = planes.of_cells(graph.shape, graph.data.covering(batch.avoided))
        avoided = np.unique(ends.labels[np.flatnonzero(get_bits(taken, stacked(ends.cells, graph.shape)))])
    near = NearTargets(ends.cells, batch.limit, toward=toward)

    def fill(index: int) -> None:
        seed, line = seeds.cells_of(used.item(index)), lines[used[index]]
        if len(avoided) < ends.total:
            opened, rule_table = batch.open_to(seed)
            found = None if rule_table or len(seed) > 1 else near.costs_from(opened, seed)
            if found is None:
                found = _read_off(distances(opened, rule_table, seed, batch.limit, toward=toward), ends.cells)
            if ends.names is None:
                line[:] = found
            else:
                np.minimum.at(line, ends.labels, found)
        for place in avoided.tolist():
            path = batch.path(*((ends.cells_of(place), seed) if toward else (seed, ends.cells_of(place))))
            line[place] = path.cost if path else math.inf

    in_threads(fill, len(used), as_workers(workers), progress)
    return matrix


def _read_off(field: NDArray[Any], cells: CellArray) -> NDArray[np.float64]:
    costs = allocate((len(cells),), np.float64, "The costs of that many targets")
    for part in bands(cells.shape):
        found = field[tuple(cells[part].T)]
        costs[part] = np.where(reached_in(found), found, math.inf)
    return costs
