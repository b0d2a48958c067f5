"""The best plan for a few agents, by Dijkstra's search over where they all are at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import combinations, product

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.moves import neighbours
from gridwave.reference.timed import swap_or_cross

Places = tuple[Cell, ...]
Step = tuple[Cell, Cell]


def joint_search(grid: Grid, starts: Sequence[Cell], goals: Sequence[Cell]) -> int | None:
    """The least sum of arrivals of any plan with no collision, or None if there is no plan.

    A tick costs 1 for each agent that hasn't parked. One may park at its goal, and then never moves again.

    >>> from gridwave import Grid
    >>> joint_search(Grid.from_tiles(["...", "#.#"]), [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    7
    """

    @cache
    def choices(cell: Cell) -> list[Cell]:
        return list({cell, *(there for there, _ in neighbours(grid, cell))})

    @cache
    def collide(one: Step, other: Step) -> bool:
        return one[1] == other[1] or swap_or_cross(grid, one, other)

    def successors(places: Places, parked: tuple[bool, ...]) -> Iterator[tuple[Places, tuple[bool, ...], int]]:
        for agent, goal in enumerate(goals):
            if places[agent] == goal and not parked[agent]:
                yield places, (*parked[:agent], True, *parked[agent + 1 :]), 0
        for after in product(*([cell] if stays else choices(cell) for cell, stays in zip(places, parked, strict=True))):
            if not any(collide(*pair) for pair in combinations(zip(places, after, strict=True), 2)):
                yield after, parked, parked.count(False)

    if not all(grid.passable[cell] for cell in [*starts, *goals]):
        return None
    start = tuple(starts), (False,) * len(starts)
    frontier, cost_so_far = [(0, start)], {start: 0}
    while frontier:
        cost, state = heappop(frontier)
        if all(state[1]):
            return cost
        if cost > cost_so_far[state]:
            continue
        for places, parked, price in successors(*state):
            if cost + price < cost_so_far.get((places, parked), cost + price + 1):
                cost_so_far[places, parked] = cost + price
                heappush(frontier, (cost + price, (places, parked)))
    return None
