"""The maps that the playground offers: the user's own, and a few to start from."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, TooLargeError
from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.grid import data_of
from gridwave.problem.ends import find_ends
from gridwave.regions.labelling import label
from gridwave.runtime.cached import cached_property

MOST_CELLS = 4096**2  # the most that a phone's browser draws

_SMALL = """
.........................
.........................
...............##........
...............##........
......##.......##........
......##.......##....G...
......##.......##........
......##.......##........
......##.......######....
...S..##.......######....
......##.................
......##.................
......##.................
......##.................
......##.................
"""
_KEYS_AND_DOORS = """
#########################
#.......#.......#.......#
#.S.....#.......#.....b.#
#...............A.......#
#.......#.......#.......#
#.......#.......#.......#
####.#######B############
#.......#.......#.......#
#.......#.......#.......#
#..######.......C.....G.#
#.......#.......#.......#
######..#..######.......#
#.a.....#.....c.#.......#
#.......#.......#.......#
#########################
"""


@dataclass
class Map:
    """`origin` is the file and the options from which `load` gives the grid, if it does."""

    title: str
    grid: Grid
    origin: tuple[str, dict[str, Any]] | None = None

    def __post_init__(self) -> None:
        data_of(self.grid).refuse_volume("The playground", "it draws on 2-D maps")
        rows, cols = self.grid.shape
        if rows * cols > MOST_CELLS:
            raise TooLargeError(f"The playground takes {MOST_CELLS:,} cells at most, and this map has {rows * cols:,}.")

    @cached_property
    def ends(self) -> tuple[CellArray, CellArray]:
        """Those that the map marks, or else two cells far apart in its largest region."""
        try:
            starts, goals = (np.reshape(end, (-1, 2)) for end in find_ends(self.grid))
        except InputError:
            cells = cells_of(_largest_region(self.grid.passable))
            ends = cells[[len(cells) // 10, -1 - len(cells) // 10]]
            return ends[:1], ends[1:]
        if data_of(self.grid).conventions.is_picture:  # whose ends are gaps, many pixels wide
            return starts[[len(starts) // 2]], goals[[len(goals) // 2]]
        return starts, goals


def _largest_region(is_open: NDArray[np.bool_]) -> NDArray[np.bool_]:
    regions = label(is_open)
    return np.asarray(regions.labels == (regions.areas.argmax() + 1 if regions.count else 0))


def _maze(rows: int = 21, cols: int = 35) -> Grid:
    """Dug depth first, with a few more walls knocked through, so that there is a choice of routes."""
    rng, tiles, trail = random.Random(3), np.full((rows, cols), "#"), [(1, 1)]
    tiles[1, 1] = "S"
    while trail:
        row, col = trail[-1]
        near = [(row + 2, col), (row - 2, col), (row, col + 2), (row, col - 2)]
        if fresh := [cell for cell in near if 0 < cell[0] < rows and 0 < cell[1] < cols and tiles[cell] == "#"]:
            trail.append(there := rng.choice(fresh))
            tiles[there] = tiles[(row + there[0]) // 2, (col + there[1]) // 2] = "."
        else:
            trail.pop()
    for _ in range(14):
        tiles[rng.randrange(1, rows - 1, 2), rng.randrange(2, cols - 1, 2)] = "."
    tiles[-2, -2] = "G"
    return Grid.from_tiles(tiles)


def _noise(seed: int, shape: tuple[int, int], blurs: int) -> NDArray[np.float64]:
    values = np.random.default_rng(seed).random(shape)
    for _ in range(blurs):
        values = (values + sum(np.roll(values, by, axis) for by in (1, -1) for axis in (0, 1))) / 5
    return values


def _caves() -> Grid:
    rock = _noise(4, (40, 66), blurs=5)[1:-1, 1:-1]
    return Grid(_largest_region(np.pad(rock < np.quantile(rock, 0.62), 1)), moves="octile")


def _terrain() -> Grid:
    land = _noise(5, (30, 50), blurs=14)
    bands = np.digitize(land, np.quantile(land, [0.45, 0.62, 0.78, 0.93]))
    return Grid.from_cost(np.array([1, 2, 4, 8, np.inf])[bands], moves="octile")


STARTERS: dict[str, tuple[str, Callable[[], Grid]]] = {
    "small": ("A small map", lambda: Grid.from_tiles(_SMALL.split())),
    "maze": ("Maze", _maze),
    "caves": ("Caves", _caves),
    "terrain": ("Terrain", _terrain),
    "keys": ("Keys and doors", lambda: Grid.from_tiles(_KEYS_AND_DOORS.split())),
}
