"""Fast marching: Dijkstra's algorithm, in which a cell may also be reached from between some of its neighbours."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import Any

from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.grid import data_of
from gridwave.reference.moves import as_rows, ground_length, neighbours, travel_time
from gridwave.reference.triangles import triangle_offers


def fast_marching(grid: Grid, sources: Mapping[Cell, float], *, toward: bool = False) -> list[Any]:
    """Each cell's cost in any direction, or inf. `sources` maps each source to its starting cost."""
    if len(grid.moves.offsets) != 3 ** len(grid.shape) - 1:
        raise InputError('fast_marching needs a grid whose moves are "any", "octile" or 26.')
    known: dict[Cell, float] = {}
    frontier = sorted((cost, cell) for cell, cost in sources.items() if grid.passable[cell])
    while frontier and frontier[0][0] < math.inf:
        cost, here = heappop(frontier)
        if here in known:
            continue
        known[here] = cost
        for there, step in neighbours(grid, here):
            if there not in known:
                price = dict(neighbours(grid, there))[here] if toward else step
                heappush(frontier, (cost + price, there))
        if len(here) == 3:
            for offer in triangle_offers(grid, known, here, toward):
                heappush(frontier, offer)
            continue
        for cell, straight, diagonal in _wedges(grid, here):
            if cell not in known and straight in known and diagonal in known:
                heappush(frontier, (_offer(grid, known, cell, straight, diagonal, toward), cell))
    return as_rows(grid, known, math.inf)


def _wedges(grid: Grid, here: Cell) -> Iterator[tuple[Cell, Cell, Cell]]:
    """In each open square at `here`: a cell, a straight neighbour of it, and its diagonal one. One of those is here."""
    row, col = here
    for other_row in (row - 1, row + 1):
        for other_col in (col - 1, col + 1):
            beside, below, opposite = (row, other_col), (other_row, col), (other_row, other_col)
            is_on_map = 0 <= other_row < grid.shape[0] and 0 <= other_col < grid.shape[1]
            if is_on_map and all(grid.passable[cell] for cell in (beside, below, opposite)):
                yield from ((beside, here, below), (below, here, beside))
                yield from ((opposite, beside, here), (opposite, below, here))


def _offer(grid: Grid, known: dict[Cell, float], cell: Cell, straight: Cell, diagonal: Cell, toward: bool) -> float:
    """The least cost of reaching a cell from the line between two neighbours, along which distance is linear."""
    data, a, b = data_of(grid), known[straight], known[diagonal]
    near, far, gap = (_length(grid, *ends) for ends in ((cell, straight), (cell, diagonal), (straight, diagonal)))
    share_left = 0.5 if data.costs and data.costs.charge == "mean" else float(toward)
    own, cost_a, cost_b = (1.0 if grid.cost is None else float(grid.cost[at]) for at in (cell, straight, diagonal))
    cost_a, cost_b = (share_left * cost + (1 - share_left) * own for cost in (cost_a, cost_b))
    if data.heights is None and _has_equal_rectangles(grid):
        lead = max(a - b - far * max(cost_b - cost_a, 0), 0) / gap
        return a + near * math.sqrt(cost_a**2 - min(lead, cost_a * gap / far) ** 2)

    if not {straight, diagonal} & dict(neighbours(grid, cell)).keys():
        return math.inf  # both are too steep, so it might be a cell that no step reaches
    best = math.inf
    for share in (0.25, 0.5, 0.75):
        price = math.sqrt((1 - share) * (near**2 - share * gap**2) + share * far**2)
        if data.heights:
            top, end_a, end_b = (float(data.heights.values[at]) for at in (cell, straight, diagonal))
            rise = (1 - share) * (top - end_a) + share * (top - end_b)
            price = travel_time(data.heights, -rise if toward else rise, price)
        if price < math.inf:
            price *= (1 - share) * cost_a + share * cost_b
            best = min(best, max(a + share * (b - a) + price, max(a, b) + price / 64))  # never below either end
    return best


def _length(grid: Grid, one: Cell, other: Cell) -> float:
    return ground_length(grid, one, (other[0] - one[0], other[1] - one[1]))


def _has_equal_rectangles(grid: Grid) -> bool:
    rows = (0, grid.shape[0] // 2, grid.shape[0] - 1)
    return len({ground_length(grid, (row, 0), (1, right)) for row in rows for right in (-1, 1)}) == 1
