"""Where a search starts and ends: from options, from marker tiles, or from the gaps in a maze's border."""

from typing import Any

import numpy as np

from gridwave._kernels.core import get_bit
from gridwave.errors import InputError, brief
from gridwave.formats.files import Source
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray, as_cell
from gridwave.grid.grid import data_of

START, GOAL = ("--from", "@S"), ("--to", "GE")


def is_open(grid: Grid, cell: Cell) -> bool:
    return get_bit(data_of(grid).plane, *cell)


def given_cells(grid: Grid, flag: str, cells: list[Cell], points: list[tuple[float, float]]) -> list[Cell]:
    if points and grid.frame is None:
        raise InputError(f"{flag}-xy needs a map with world coordinates, and this one has none. Use {flag} R,C.")
    placed = [grid.frame.to_cell(*point) for point in points] if grid.frame else []
    return [as_cell(cell, grid.shape, flag) for cell in [*cells, *placed]]


def tile_cells(grid: Grid, flag: str, tile: str) -> CellArray:
    if data_of(grid).tiles is None:
        raise InputError(f"{flag}: this map has no tiles. Give cells, with {flag.removesuffix('-tile')}.")
    cells = grid.find_all(tile)
    if not len(cells):
        raise InputError(f"{flag}: the map has no {brief(tile)}.")
    return cells


def default_end(grid: Grid, source: Source, end: tuple[str, str], has_doors: bool, needed: bool = True) -> Cell | None:
    flag, markers = end
    if source.format == "picture":
        gaps = _border_gaps(grid)
        if len(gaps) == 2:
            return gaps[end == GOAL]
        raise InputError(f"Pass {flag} R,C: the ends are taken from two gaps in the border, and it has {len(gaps)}.")
    # In a Moving AI map, these letters are terrain.
    drawn = data_of(grid).tiles
    tiles = set(drawn.legend) if drawn and drawn.is_text and source.format != "Moving AI" else set()
    found = [marker for marker in markers if marker in tiles]
    found = [marker for marker in found if marker != "@" or is_open(grid, tuple(grid.find_all("@")[0].tolist()))]
    found = found[:1] if end == START else found
    doors = [marker for marker in found if has_doors and marker.isalpha() and marker.lower() in tiles]
    if not needed and found == doors:
        return None
    if doors:
        raise InputError(f"{doors[0]} could be a marker, or the door of the key {doors[0].lower()}. Pass {flag} R,C.")
    if len(found) > 1:
        raise InputError(f"The map has both G and E. Say which is the goal, with {flag} R,C.")
    if not found:
        marked = f"The map has no {' or '.join(sorted(markers, reverse=True))}" if tiles else "This map marks no ends"
        raise InputError(f"{marked}. Pass {flag} R,C to say where to {'start' if end == START else 'go'}.")
    cells = grid.find_all(found[0])
    if len(cells) > 1:
        first = " and ".join(f"{row},{col}" for row, col in cells[:2].tolist())
        raise InputError(f"The map has {len(cells)} of {found[0]}, the first at {first}. Pass {flag} R,C to choose.")
    return int(cells[0, 0]), int(cells[0, 1])


def _border_gaps(grid: Grid) -> list[Cell]:
    """The middle of each run of open cells around the border, in row order."""
    rows, cols = grid.shape
    if min(rows, cols) < 2:
        return []
    down, across = np.arange(rows - 1), np.arange(cols - 1)
    sides: list[tuple[Any, Any]] = [(0, across), (down, cols - 1), (rows - 1, cols - 1 - across), (rows - 1 - down, 0)]
    border = np.concatenate([np.stack(np.broadcast_arrays(*side), axis=1) for side in sides])
    border = np.roll(border, -int(data_of(grid).are_open(border).argmin()), axis=0)  # begin at a wall
    changes = np.flatnonzero(np.diff(data_of(grid).are_open(border), append=False)) + 1
    middles = border[(changes[:-1:2] + changes[1::2] - 1) // 2]
    return sorted((row, col) for row, col in middles.tolist())
