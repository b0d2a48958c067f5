"""Searches that take the cheapest cell next. Each path search returns its cost and cells, or None."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import Any, TypeAlias

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import Cell, listed
from gridwave.reference.moves import Visit, as_rows, ignore, neighbours, refuse_any_direction, retrace, rounded

Found: TypeAlias = tuple[float, list[Cell]] | None
Successors: TypeAlias = Callable[[Cell], Iterable[tuple[Cell, float]]]


def dijkstra_field(grid: Grid, sources: Mapping[Cell, float]) -> list[Any]:
    """Each cell's cheapest cost, or inf. `sources` maps each source to its starting cost."""
    refuse_any_direction(grid)
    cost_so_far: dict[Cell, float] = {}
    frontier = sorted((cost, cell) for cell, cost in sources.items() if grid.passable[cell])
    while frontier:
        cost, here = heappop(frontier)
        if here not in cost_so_far:
            cost_so_far[here] = cost
            for there, step in neighbours(grid, here):
                heappush(frontier, (cost + step, there))
    return as_rows(grid, cost_so_far, math.inf)


def nearest_sources(grid: Grid, sources: Sequence[Cell], distance: Sequence[Any]) -> list[Any]:
    """Each cell's index into `sources`, or -1, from their finished field.

    A step is tight if it accounts for the whole difference between two distances. Each source in turn claims
    the unclaimed cells that tight steps reach.
    """
    nearest: dict[Cell, int] = {}
    field = np.asarray(distance)
    for index, source in enumerate(sources):
        frontier = deque([source])
        while frontier:
            here = frontier.popleft()
            if here not in nearest:
                nearest[here] = index
                frontier += [there for there, step in neighbours(grid, here) if field[here] + step == field[there]]
    return as_rows(grid, nearest, -1)


def dijkstra(grid: Grid, start: Cell, goal: Cell, visit: Visit = ignore) -> Found:
    """The cheapest cell in the frontier can't be reached more cheaply, so each is expanded once."""
    refuse_any_direction(grid)
    if not grid.passable[start]:
        return None
    frontier, cost_so_far, expanded = [(0.0, start)], {start: 0.0}, set()
    came_from: dict[Cell, Cell] = {}
    while frontier:
        _, here = heappop(frontier)
        if here in expanded:  # it was queued again, at a lower cost
            continue
        expanded.add(here)
        visit(here)
        if here == goal:
            return cost_so_far[goal], retrace(came_from, goal)
        for there, step in neighbours(grid, here):
            cost = cost_so_far[here] + step
            if cost < cost_so_far.get(there, math.inf):
                cost_so_far[there], came_from[there] = cost, here
                heappush(frontier, (cost, there))
    return None


def astar(
    grid: Grid, start: Cell, goal: Cell, heuristic: Callable[[Cell], float], visit: Visit = ignore, weight: float = 1
) -> Found:
    """Exact as long as `heuristic` never overstates the cost from a cell to the goal. Ties go to the nearer cell.

    A cell is expanded again if a cheaper way to it turns up, which a heuristic that jumps about can cause.

    With a `weight` above 1 the heuristic counts that many times as much as the cost so far, and no cell is expanded
    twice. The cost is within `weight` times the best, if no step lowers the heuristic by more than the step costs.
    A weight of inf is greedy best-first search.
    """
    refuse_any_direction(grid)
    if not grid.passable[start]:
        return None
    frontier, cost_so_far, expanded = [(0.0, 0.0, start)], {start: 0.0}, set()
    came_from: dict[Cell, Cell] = {}
    while frontier:
        _, _, here = heappop(frontier)
        if here in expanded:
            continue
        expanded.add(here)
        visit(here)
        if here == goal:
            return cost_so_far[goal], retrace(came_from, goal)
        for there, step in neighbours(grid, here):
            if weight > 1 and there in expanded:
                continue
            cost, to_come = cost_so_far[here] + step, heuristic(there)
            beyond_rounding = 1e-12 * (cost + to_come) if there in expanded else 0
            if cost + beyond_rounding < cost_so_far.get(there, math.inf):
                cost_so_far[there], came_from[there] = cost, here
                expanded.discard(there)
                heappush(frontier, (rounded(cost / weight + to_come), cost if weight == math.inf else to_come, there))
    return None


def layered_astar(grid: Grid, start: Cell, goal: Cell) -> int | None:
    """The fewest of 4, 6 or 8 moves, found a whole layer of cells at a time, as the search on bitboards does.

    A cell's key is its steps so far plus its steps to come on open ground. Moves that keep the key fill a layer,
    in any order; the others give later layers their seeds.
    """

    def steps_to_come(cell: Cell) -> int:
        gaps = [abs(here - there) for here, there in zip(cell, goal, strict=True)]
        return max(gaps) if len(grid.moves.offsets) == 8 else sum(gaps)

    layers = defaultdict(set, {steps_to_come(start): {start}} if grid.passable[start] else {})
    seen: set[Cell] = set()
    while layers:
        key = min(layers)
        frontier = layers.pop(key) - seen
        if goal in frontier:
            return key
        seen |= frontier
        for here in frontier:
            for there, _ in neighbours(grid, here):
                layers[key + 1 + steps_to_come(there) - steps_to_come(here)].add(there)
    return None


def zero_one(grid: Grid, start: Cell, goal: Cell, visit: Visit = ignore) -> Found:
    """Where a step is free or has one price, a deque stays sorted: free steps go to its front."""
    refuse_any_direction(grid)
    if not grid.passable[start]:
        return None
    frontier, cost_so_far, expanded = deque([start]), {start: 0.0}, set()
    came_from: dict[Cell, Cell] = {}
    while frontier:
        here = frontier.popleft()
        if here in expanded:
            continue
        expanded.add(here)
        visit(here)
        if here == goal:
            return cost_so_far[goal], retrace(came_from, goal)
        for there, step in neighbours(grid, here):
            cost = cost_so_far[here] + step
            if cost < cost_so_far.get(there, math.inf):
                cost_so_far[there], came_from[there] = cost, here
                (frontier.append if step else frontier.appendleft)(there)
    return None


def bidirectional(grid: Grid, start: Cell, goal: Cell, visit: Visit = ignore) -> Found:
    """Dijkstra from both ends. The first meeting needn't be the best: go on until no better can exist."""
    refuse_any_direction(grid)
    if not (grid.passable[start] and grid.passable[goal]):
        return None
    sides: list[Successors] = [lambda cell: neighbours(grid, cell), _predecessors(grid).__getitem__]
    frontiers, costs = [[(0.0, start)], [(0.0, goal)]], [{start: 0.0}, {goal: 0.0}]
    came_from: list[dict[Cell, Cell]] = [{}, {}]
    best, meeting = (0 if start == goal else math.inf), start
    while all(frontiers) and frontiers[0][0][0] + frontiers[1][0][0] < best:
        side = frontiers[1][0] < frontiers[0][0]
        key, here = heappop(frontiers[side])
        if key > costs[side][here]:  # it was queued again, at a lower cost
            continue
        visit(here)
        for there, step in sides[side](here):
            cost = costs[side][here] + step
            if cost < costs[side].get(there, math.inf):
                costs[side][there], came_from[side][there] = cost, here
                heappush(frontiers[side], (cost, there))
                if cost + costs[not side].get(there, math.inf) < best:
                    best, meeting = cost + costs[not side][there], there
    if best == math.inf:
        return None
    return best, retrace(came_from[0], meeting) + retrace(came_from[1], meeting)[-2::-1]


def _predecessors(grid: Grid) -> dict[Cell, list[tuple[Cell, float]]]:
    leading_to = defaultdict(list)
    for here in listed(np.argwhere(grid.passable)):
        for there, step in neighbours(grid, here):
            leading_to[there].append((here, step))
    return leading_to
