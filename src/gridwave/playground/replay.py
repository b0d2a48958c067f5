"""Replays a trace, to find the frontier at each turn, and each cell's cost so far and estimate."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.paths import fill_cost_to_come
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray, listed
from gridwave.grid.grid import data_of, views_of
from gridwave.grid.moves import is_reversible
from gridwave.reference.moves import neighbours
from gridwave.runtime.slices import Abandoned, worker
from gridwave.search.fields.distance import distance_field
from gridwave.search.graph import graph_of

MOST_REPLAYED, MOST_REPLAYED_IF_PLAIN = 5000, 50_000  # expansions, which take Python about a second
_GUIDED = ("astar", "jps", "weighted", "greedy")
_SETTLING = ("bfs", "zero_one", "dijkstra", "astar", "jps")  # which expand a cell at its distance from the starts


def replay(
    grid: Grid, trace: CellArray, method: str, starts: CellArray, goals: CellArray, *, has_rules: bool
) -> dict[str, NDArray[Any] | None]:
    """Where a trace can't be replayed, the frontier is empty, and any cost that isn't known is NaN.

    Under rules a trace doesn't say in which state a cell was expanded, and jps doesn't step to neighbours.
    """
    starts, goals = (ends[data_of(grid).are_open(ends)] for ends in (starts, goals))
    costs, waits = np.full(len(trace), math.nan), np.empty((0, 5))
    if len(trace) and not has_rules:
        steps = _Steps(grid)
        if method != "jps" and len(trace) <= (MOST_REPLAYED_IF_PLAIN if steps.is_plain else MOST_REPLAYED):
            costs, waits = _follow(steps, listed(trace), listed(starts), listed(goals), method == "bidirectional")
        elif method in _SETTLING:
            costs = distance_field(grid, starts, workers=1).distance[tuple(trace.T)].astype(float)
    cells, frontier = (np.ravel_multi_index(each.T.astype(int), grid.shape) for each in (trace, waits[:, :2]))
    estimates = _estimates(grid, goals) if method in _GUIDED and len(trace) and not has_rules else None
    return {
        "cells": cells.astype(np.int32),
        "cost": costs,
        "estimate": None if estimates is None else estimates.take(cells),
        "frontier": frontier.astype(np.int32),
        "entered": waits[:, 2].astype(np.int32),
        "left": waits[:, 3].astype(np.int32),
        "frontierCost": waits[:, 4],
        "frontierEstimate": None if estimates is None else estimates.take(frontier),
    }


def _follow(
    steps: "_Steps", trace: list[Cell], starts: list[Cell], goals: list[Cell], has_two_sides: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each expansion's cost, and each wait on the frontier as its row, column, first turn, last turn + 1 and cost."""
    never, costs = len(trace) + 1, np.full(len(trace), math.nan)
    sides: list[tuple[dict[Cell, list[float]], set[Cell], Callable[[Cell], list[tuple[Cell, float]]]]] = [
        ({cell: [*cell, 0, never, 0] for cell in ends}, set(), onward)
        for ends, onward in [(starts, steps.leaving), (goals, steps.entering)][: 1 + has_two_sides]
    ]
    waits = [wait for waiting, _, _ in sides for wait in waiting.values()]
    for turn, cell in enumerate(trace, 1):
        if (stop := getattr(worker, "stop", None)) and stop.is_set():
            raise Abandoned
        if not (holders := [side for side in sides if cell in side[0]]):
            continue
        waiting, expanded, onward = min(holders, key=lambda side: side[0][cell][4])
        wait = waiting.pop(cell)
        wait[3], costs[turn - 1] = turn, wait[4]
        expanded.add(cell)
        if cell in goals and not has_two_sides:
            break
        for there, price in onward(cell):
            known = waiting.get(there)
            if there not in expanded and (known is None or wait[4] + price < known[4]):
                if known:
                    known[3] = turn
                waiting[there] = [*there, turn, never, wait[4] + price]
                waits.append(waiting[there])
    return costs, np.array(waits, float).reshape(-1, 5)


class _Steps:
    """The steps at each cell, and their costs. They are remembered, since `neighbours` is slow."""

    def __init__(self, grid: Grid) -> None:
        data, self._grid = data_of(grid), grid
        is_varied = data.costs or data.heights or data.move_costs or data.links or data.fences
        is_near = np.abs(grid.moves.offsets).max() == 1 and not any(grid.moves.wrap)
        # On a plain map, cells with the same walls around them have the same steps.
        self.is_plain = is_near and is_reversible(grid.moves) and not is_varied and not (data.frame and data.frame.crs)
        self._padded = np.pad(grid.passable, 1)
        self._known: dict[Hashable, list[tuple[int, int, float]]] = views_of(grid).setdefault(_Steps, {})
        if len(self._known) > MOST_REPLAYED:
            self._known.clear()

    def leaving(self, cell: Cell) -> list[tuple[Cell, float]]:
        row, col = cell
        key = (self._padded[row : row + 3, col : col + 3].tobytes(), row % 2, col % 2) if self.is_plain else cell
        if key not in self._known:
            self._known[key] = [(to[0] - row, to[1] - col, cost) for to, cost in neighbours(self._grid, cell)]
        return [((row + down, col + right), cost) for down, right, cost in self._known[key]]

    def entering(self, cell: Cell) -> list[tuple[Cell, float]]:
        """Those from the cells that it has steps to, which misses any that is one-way."""
        if self.is_plain:
            return self.leaving(cell)
        return [(tail, cost) for tail, _ in self.leaving(cell) for head, cost in self.leaving(tail) if head == cell]


def _estimates(grid: Grid, goals: CellArray) -> NDArray[np.float64] | None:
    if not len(goals):
        return None
    graph, estimates = graph_of(grid, None), np.empty(grid.shape)
    fill_cost_to_come(graph.forward, graph.bound, np.ascontiguousarray(goals), estimates, 0, grid.shape[0])
    return estimates * graph.least_step if graph.counts_steps else estimates
