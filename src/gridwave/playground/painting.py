"""A map with the page's strokes on it."""

import math
from dataclasses import replace

import numpy as np

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, as_cells
from gridwave.grid.grid import data_of, from_data
from gridwave.grid.tiles import Tiles
from gridwave.grid.variants import with_moves
from gridwave.playground.question import Drawing, Stroke
from gridwave.rules.terrain import Keys, doors_and_keys


def painted(grid: Grid, drawing: Drawing) -> Grid:
    """A stroke replaces all that its cells held, so only the last on each cell counts."""
    if last := {cell: stroke for stroke in drawing.strokes for cell in stroke.cells}:
        cells, strokes = as_cells(list(last), grid.shape, "A painted cell"), list(last.values())
        grid = _with_tiles(_with_costs(grid, cells, strokes), cells, strokes)
    return with_moves(grid, drawing.moves, drawing.corners) if drawing.moves or drawing.corners else grid


def locks_of(grid: Grid) -> list[str]:
    """The letters that are keys and doors."""
    data = data_of(grid)
    if not (data.tiles and data.tiles.characters):
        return []
    doors, keys = doors_and_keys(Keys(), grid, ())
    return sorted([*doors, *keys])


def _with_costs(grid: Grid, cells: CellArray, strokes: list[Stroke]) -> Grid:
    data, costs = data_of(grid), np.array([stroke.cost for stroke in strokes], float)
    if data.heights:  # a cell with no height can't be opened
        costs[np.isnan(data.heights.values[tuple(cells.T)])] = math.inf
    is_wall = costs == math.inf
    if data.costs or (costs[~is_wall] != 1).any():
        return grid.with_cost(cells, costs)
    return grid.with_walls(cells[is_wall]).without_walls(cells[~is_wall])


def _with_tiles(grid: Grid, cells: CellArray, strokes: list[Stroke]) -> Grid:
    """A map of numbers takes letters in their place, once it has a key or a door."""
    data = data_of(grid)
    if data.tiles and data.tiles.characters:
        codes = data.tiles.values.copy()
    elif any(stroke.tile.isalpha() for stroke in strokes):
        codes = np.where(grid.passable, np.uint8(ord(".")), np.uint8(ord("#")))
    else:
        return grid
    codes[tuple(cells.T)] = [ord(stroke.tile) for stroke in strokes]
    conventions = replace(data.conventions, is_occupancy=False)
    return from_data(replace(data, tiles=Tiles(codes, characters=True), conventions=conventions))
