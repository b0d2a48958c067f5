"""Where each move leads, and what it costs."""

import math
from collections.abc import Iterator

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.grid import data_of
from gridwave.grid.moves import Offset, displacements, offsets_by_line, sides_needed, stagger
from gridwave.grid.nearest import span


def neighbours(grid: Grid, cell: Cell) -> Iterator[tuple[Cell, float]]:
    """Each open cell that is one move away, in the order of the offsets, with the cost of that move."""
    for offset, there in landings(grid, cell):
        if grid.passable[there]:
            yield there, step_cost(grid, cell, offset, there)


def landings(grid: Grid, cell: Cell) -> Iterator[tuple[Offset, Cell]]:
    """Each move that stays on the map and obeys the corner rule, though it may land on a wall."""
    (rows, cols), (row, col), moves = grid.shape, cell, grid.moves
    for down, right in offsets_by_line(moves)[line_of(grid, cell)]:
        to_row = (row + down) % rows if moves.wrap[0] else row + down
        to_col = (col + right) % cols if moves.wrap[1] else col + right
        if not (0 <= to_row < rows and 0 <= to_col < cols):
            continue
        open_sides = int(grid.passable[row, to_col]) + int(grid.passable[to_row, col])
        if abs(down) == abs(right) == 1 and open_sides < sides_needed(moves):
            continue
        yield (down, right), (to_row, to_col)


def line_of(grid: Grid, cell: Cell) -> int:
    """1 on the odd lines of a hex map, whose offsets differ from the even lines'. Else 0."""
    by_rows, by_cols = stagger(grid.moves)
    return (cell[0] * by_rows + cell[1] * by_cols) % 2


def step_cost(grid: Grid, here: Cell, offset: Offset, there: Cell) -> float:
    length = _length(grid, here, offset)
    costs = data_of(grid).costs
    if grid.cost is None or costs is None:
        return length
    # A broken wall costs 1.
    left, entered = (float(grid.cost[cell]) if grid.passable[cell] else 1.0 for cell in (here, there))
    return length * ((left + entered) / 2 if costs.charge == "mean" else entered)


def _length(grid: Grid, cell: Cell, offset: Offset) -> float:
    moves, measured = grid.moves, grid.frame is not None and grid.frame.measured
    if (moves.metric or ("length" if measured or moves.kind == "octile" else "steps")) == "steps":
        return 1
    if not measured:
        return 1 if any(stagger(moves)) else math.hypot(*offset)
    line = line_of(grid, cell)
    down, right = displacements(moves, line)[offsets_by_line(moves)[line].index(offset)]
    return float(span(grid.frame, moves, np.array(cell[0]), np.array(down), np.array(right)))


def retrace(came_from: dict[Cell, Cell], cell: Cell) -> list[Cell]:
    path = [cell]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return path[::-1]
