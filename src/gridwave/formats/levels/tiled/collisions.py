"""Blocks the cells whose centres lie in the collision shapes of a tile layer's tiles."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.levels.tiled.coverage import Coverage
from gridwave.formats.levels.tiled.documents import ID_BITS
from gridwave.formats.levels.tiled.lattices import Box
from gridwave.formats.levels.tiled.layers import Layers
from gridwave.formats.levels.tiled.sprites import Sprite, collision_objects
from gridwave.formats.levels.tiled.tilesets import Tileset, tile_of
from gridwave.grid.cells import CellArray
from gridwave.runtime.slices import bands

MOST_CELLS_A_TILE = 4096


def colliding_ids(tilesets: list[Tileset]) -> list[int]:
    return [gid for each in tilesets if each.exists for gid, tile in each.tiles.items() if collision_objects(tile)]


def block_collisions(layers: Layers, tilesets: list[Tileset], blocked: NDArray[np.bool_]) -> None:
    lattice, extent, ids = layers.lattice, layers.extent, colliding_ids(tilesets)
    near = Box(-MOST_CELLS_A_TILE, -MOST_CELLS_A_TILE, MOST_CELLS_A_TILE, MOST_CELLS_A_TILE)
    coverage = Coverage(lattice, near, layers.allowance)

    @cache
    def stamp(gid: int, row: int, col: int, offset: complex) -> CellArray:
        """From a tile's cell to those that it blocks. On hexagons that depends on the cell's parity."""
        cells = [np.empty(0, np.int64)]
        for shape in Sprite(*tile_of(tilesets, gid), lattice).on_layer(gid, lattice.centres(row, col) + offset):
            if np.prod([np.ptp(side) + 1 for side in lattice.position(shape.corners)]) > MOST_CELLS_A_TILE:
                raise InputError(f"A collision shape of tile {gid & ID_BITS} spans over {MOST_CELLS_A_TILE:,} cells.")
            cells += coverage.covered(shape)
        rows, cols = np.divmod(np.unique(np.concatenate(cells)), near.shape[1])
        return np.column_stack([rows + near.top - row, cols + near.left - col])

    for layer in layers.tiles if ids else []:
        for box, stored in layers.stored(layer):
            for rows in bands(stored.shape):
                collides = np.isin(stored[rows] & ID_BITS, ids)
                cells = np.argwhere(collides) + np.array([box.top + rows.start, box.left])
                kinds = stored[rows][collides].astype(np.int64) << 2 | cells % 2 @ [2, 1]
                order = kinds.argsort()
                distinct, firsts = np.unique(kinds[order], return_index=True)
                for kind, own in zip(distinct.tolist(), np.split(cells[order], firsts[1:]), strict=False):
                    steps = stamp(kind >> 2, kind >> 1 & 1, kind & 1, layer.offset) - extent[:2]
                    layers.allowance.cover(len(own) * len(steps))
                    _block(blocked, own, steps)


def _block(blocked: NDArray[np.bool_], cells: CellArray, steps: CellArray) -> None:
    height, width = blocked.shape
    for part in bands((len(cells), len(steps))):
        rows, cols = (cells[part, axis, None] + steps[:, axis] for axis in (0, 1))
        is_on_map = (rows >= 0) & (rows < height) & (cols >= 0) & (cols < width)
        blocked[rows[is_on_map], cols[is_on_map]] = True
