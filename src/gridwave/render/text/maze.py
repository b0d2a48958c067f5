"""A grid of squares with fences, as a line-drawn maze.

+---+---+---+
| S   * | G |      A fence is a line between two posts.
+-v-+   +   +      A one-way fence is an arrow, pointing the way that it lets you through.
|   > *   * |      An edge of the map is a line too, unless it wraps.
+---+---+---+
"""

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.render.model.fences import BOTH, ENTERING, LEAVING, stops_at

_BESIDE = {0: " ", LEAVING: "<", ENTERING: ">", BOTH: "|"}  # on a cell's right
_BELOW = {0: " ", LEAVING: "^", ENTERING: "v", BOTH: "-"}


def padded(cells: list[list[str]]) -> list[list[str]]:
    """Each cell's text at the width between two posts. A wall fills that."""
    width = max(len(cell) for row in cells for cell in row)
    return [[cell * (width + 2) if cell in ("#", "█") else f" {cell:>{width}} " for cell in row] for row in cells]


def maze_lines(grid: Grid, cells: list[list[str]], width: int) -> list[str]:
    """The maze around cells that each take `width` columns."""
    below = {stops: mark.center(width, "-" if stops else " ") for stops, mark in _BELOW.items()}
    across = ["+" + "".join(f"{below[stops]}+" for stops in row) for row in _sides(grid, 0).tolist()]
    lines = across[:1]
    for row, (first, *sides), line in zip(cells, _sides(grid, 1).tolist(), across[1:], strict=True):
        lines += [_BESIDE[first] + "".join(cell + _BESIDE[side] for cell, side in zip(row, sides, strict=True)), line]
    return [line.rstrip() for line in lines]


def _sides(grid: Grid, axis: int) -> NDArray[np.uint8]:
    """The sides that a move along an axis crosses, with both edges of the map."""
    stops = stops_at(grid, (1 - axis, axis))
    if not grid.moves.wrap[axis]:
        np.moveaxis(stops, axis, 0)[-1] = BOTH
    return np.concatenate([stops.take([-1], axis), stops], axis)
