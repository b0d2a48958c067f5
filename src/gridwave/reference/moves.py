"""Where each move leads, and what it costs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import pairwise, permutations
from operator import add, lt
from typing import Any, TypeAlias

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import Cell, listed
from gridwave.grid.geo.frame import varies_by_cell
from gridwave.grid.geo.measuring import ground_lengths, metres_per_unit
from gridwave.grid.grid import data_of
from gridwave.grid.heights import Heights
from gridwave.grid.moves import (
    Offset,
    displacements,
    goes_any_way,
    goes_by_length,
    offsets_by_line,
    refusal_of_any,
    sides_needed,
    slides,
    stagger,
)
from gridwave.grid.nearest import span

Visit: TypeAlias = Callable[[Cell], object]


def refuse_any_direction(grid: Grid) -> None:
    if goes_any_way(grid.moves):
        raise refusal_of_any("a search that sums moves from cell to cell")


def neighbours(grid: Grid, cell: Cell) -> Iterator[tuple[Cell, float]]:
    """Each open cell that is one step away, with the cost of that step: the moves in order, and then the links."""
    passable = grid.passable
    for _, there, cost in steps(grid, cell):
        if passable[there]:
            yield there, cost


def steps(grid: Grid, cell: Cell) -> Iterator[tuple[Offset, Cell, float]]:
    """Each step that can be taken from a cell, though a move may land on a wall."""
    for offset, there in landings(grid, cell):
        price = _price(grid, cell, offset, there)
        if price < math.inf:
            yield offset, there, price * _cell_cost(grid, cell, offset, there)
    links = data_of(grid).links
    if links and grid.passable[cell]:
        for tail, head, cost in zip(listed(links.tails), listed(links.heads), links.costs, strict=True):
            if tail == cell and grid.passable[head]:
                yield (0,) * len(cell), head, float(cost)


def landings(grid: Grid, cell: Cell) -> Iterator[tuple[Offset, Cell]]:
    """Each move that stays on the map and obeys the corner rule and the fences."""
    for offset in offsets_by_line(grid.moves)[line_of(grid, cell)]:
        there = _moved(grid, cell, offset)
        if min(there) >= 0 and all(map(lt, there, grid.shape)) and _is_clear(grid, cell, offset):
            yield offset, there


def line_of(grid: Grid, cell: Cell) -> int:
    """1 on the odd lines of a hex map, whose offsets differ from the even lines'. Else 0."""
    by_rows, by_cols = stagger(grid.moves)
    return (cell[0] * by_rows + cell[1] * by_cols) % 2


def is_fenced(grid: Grid, cell: Cell, side: Offset) -> bool:
    """Whether a fence stops the move from a cell across one of its sides."""
    fences, (row, col) = data_of(grid).fences, cell
    if fences is None or side not in fences.sides:
        return False
    return bool(int(fences.sides[side][1 + row, 1 + col // 64]) >> col % 64 & 1)


def _moved(grid: Grid, cell: Cell, offset: Offset) -> Cell:
    there = tuple(map(add, cell, offset))
    if not any(grid.moves.wrap):
        return there
    return tuple(at % size if wraps else at for at, size, wraps in zip(there, grid.shape, grid.moves.wrap, strict=True))


def _is_clear(grid: Grid, cell: Cell, offset: Offset) -> bool:
    if sum(map(abs, offset)) == 1:
        return len(offset) == 3 or not is_fenced(grid, cell, offset)
    if len(offset) == 3:
        return _is_clear_in_volume(grid, cell, offset)
    down, right = offset
    if crossed := _crossed(grid, offset):
        return _is_unfenced(grid, cell, [*crossed, offset]) and all(_is_open(grid, cell, each) for each in crossed)
    if max(abs(down), abs(right)) > 1:
        return True  # it jumps
    if any(stagger(grid.moves)):
        return not is_fenced(grid, cell, offset)
    ways_round = [side for side in ((down, 0), (0, right)) if _is_unfenced(grid, cell, [side, offset])]
    return bool(ways_round) and sum(_is_open(grid, cell, side) for side in ways_round) >= sides_needed(grid.moves)


def _is_clear_in_volume(grid: Grid, cell: Cell, offset: Offset) -> bool:
    """Of a diagonal's ways round, all must be open, or one, or none."""
    if max(map(abs, offset)) > 1 or not sides_needed(grid.moves):
        return True
    passable = grid.passable
    are_open = (all(passable[_moved(grid, cell, each)] for each in way) for way in _ways_round(offset))
    return all(are_open) if grid.moves.corners == "forbid" else any(are_open)


@cache
def _ways_round(diagonal: Offset) -> list[list[Offset]]:
    """For each order of a diagonal's straight moves, the cells that they pass."""

    def after(done: tuple[int, ...]) -> Offset:
        return tuple(part * (axis in done) for axis, part in enumerate(diagonal))

    axes = [axis for axis in range(3) if diagonal[axis]]
    return [[after(order[:count]) for count in range(1, len(axes))] for order in permutations(axes)]


def _crossed(grid: Grid, offset: Offset) -> list[Offset]:
    """The two cells that a knight's move crosses, if it slides."""
    if not slides(grid.moves) or max(map(abs, offset)) < 2:
        return []
    down, right = int(offset[0] / 2), int(offset[1] / 2)
    return [(down, right), (offset[0] - down, offset[1] - right)]


def _is_open(grid: Grid, cell: Cell, offset: Offset) -> bool:
    return bool(data_of(grid).passable[_moved(grid, cell, offset)])


def _is_unfenced(grid: Grid, cell: Cell, way: list[Offset]) -> bool:
    """Whether one can walk from a cell through those at these offsets."""
    return not data_of(grid).fences or not any(
        is_fenced(grid, _moved(grid, cell, here), (there[0] - here[0], there[1] - here[1]))
        for here, there in pairwise([(0, 0), *way])
    )


def _price(grid: Grid, here: Cell, offset: Offset, there: Cell) -> float:
    """What a move costs where every cell costs 1."""
    data = data_of(grid)
    if data.move_costs:
        move = offsets_by_line(grid.moves)[line_of(grid, here)].index(offset)
        return float(data.move_costs.values[(*here, move)])
    length = ground_length(grid, here, offset)
    if data.heights is None:
        return length
    levels = [float(data.heights.values[cell]) for cell in (here, there)]
    if crossed := _crossed(grid, offset):  # it is two halves, which meet between those cells
        levels.insert(1, sum(float(data.heights.values[_moved(grid, here, each)]) for each in crossed) / 2)
        length /= 2
    return sum(travel_time(data.heights, after - before, length) for before, after in pairwise(levels))


def ground_length(grid: Grid, cell: Cell, offset: Offset) -> float:
    """A move's length: in metres under a named pace, and else in the map's units."""
    data = data_of(grid)
    in_metres = data.heights and isinstance(data.heights.pace, str) and goes_by_length(grid.moves, True)
    return _length(grid, cell, offset) * (metres_per_unit(data.frame) if in_metres else 1)


def travel_time(heights: Heights, rise: float, length: float) -> float:
    slope, pace = rise / length, heights.pace
    if not abs(slope) <= heights.steepest_allowed:
        return math.inf
    return length * (
        _PACES[pace](slope) if isinstance(pace, str) else float(np.asarray(pace(np.array([slope]))).item())
    )


def _tobler(slope: float) -> float:
    exponent = 3.5 * abs(slope + 0.05)
    return 0.6 * math.exp(exponent) if exponent < 709 else math.inf


def _naismith(slope: float) -> float:
    return 0.72 + slope * (6 if slope >= 0 else 1.9998 if slope >= -0.2125 else -1.9998)


_PACES = {"tobler": _tobler, "naismith": _naismith}


def _cell_cost(grid: Grid, here: Cell, offset: Offset, there: Cell) -> float:
    data = data_of(grid)
    costs, cost = data.costs, data.cost
    if costs is None or cost is None:
        return 1
    cells = [there, *(_moved(grid, here, each) for each in _crossed(grid, offset))]
    cells += [here] * (costs.charge == "mean")
    return sum(float(cost[cell]) if data.passable[cell] else 1.0 for cell in cells) / len(cells)  # a broken wall is 1


def _length(grid: Grid, cell: Cell, offset: Offset) -> float:
    moves, frame = grid.moves, data_of(grid).frame
    measured = frame is not None and frame.measured
    if not goes_by_length(moves, measured):
        return 1
    if not measured:
        return 1 if any(stagger(moves)) else math.hypot(*offset)
    if grid.spacing and len(offset) == 3:
        return math.hypot(*(part * size for part, size in zip(offset, grid.spacing, strict=True)))
    if frame and varies_by_cell(frame):
        return float(ground_lengths(frame, np.array([cell]), np.add([cell], offset))[0])
    line = line_of(grid, cell)
    down, right = displacements(moves, line)[offsets_by_line(moves)[line].index(offset)]
    laps = (cell[0] + 0.5 + down / 2) // grid.shape[0] * moves.wrap[0]  # to the middle of the step
    return float(span(frame, moves, np.array(cell[0] - laps * grid.shape[0]), np.array(down), np.array(right)))


def ignore(cell: Cell) -> None:
    """What a search does with each cell that it expands, unless it is given something else to `visit` it with."""


def rounded(key: float) -> float:
    """To 13 digits, so that sums of the same steps in another order tie. A whole number never changes."""
    digits, exponent = math.frexp(key)
    return math.ldexp(math.floor(digits * 2**43 + 0.5), exponent - 43) if key < 2**43 else key


def retrace(came_from: dict[Cell, Cell], cell: Cell) -> list[Cell]:
    path = [cell]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return path[::-1]


def as_rows(grid: Grid, values: Mapping[Cell, Any], missing: float) -> list[Any]:
    """A value for each cell, as a list of rows, or in a volume a list of layers of rows."""
    table = np.full(grid.shape, missing, object)
    for cell, value in values.items():
        table[cell] = value
    return list(table.tolist())
