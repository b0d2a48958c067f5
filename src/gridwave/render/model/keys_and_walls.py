"""Where the keys and doors of a search under rules lie, and the walls that its path breaks."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import printable
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.grid import data_of
from gridwave.render.model.layers import Layers
from gridwave.render.scene import Scene
from gridwave.rules.terrain import Keys, Locks


def broken_walls(scene: Scene) -> CellArray:
    """The walls that the path goes through, if it was found under rules."""
    if scene.path is None or scene.path.states is None:
        return np.empty((0, len(scene.grid.shape)), np.int64)
    return scene.path.cells[~data_of(scene.searched or scene.grid).are_open(scene.path.cells)]


def locks_of(layers: Layers) -> tuple[list[dict[str, Any]], NDArray[np.int64] | None]:
    """The kinds of key and door on the map, and for each that lies there, its block and its kind."""
    grid = layers.scene.grid
    rule = next((rule for rule in layers.scene.rules if isinstance(rule, Keys)), None)
    tiles = data_of(grid).tiles
    if rule is None or tiles is None:
        return [], None
    locks = replace(rule, collect_all=True).for_grid(grid)  # for the keys that open nothing too
    assert isinstance(locks, Locks)

    def blocks_with(tile: str) -> CellArray:
        is_open = data_of(grid).open_band
        return cells_of(layers.blocks.reduce(lambda rows: tiles.mask([tile], rows) & is_open(rows), np.maximum))

    kinds: list[dict[str, Any]] = []
    keys, rows = sorted(locks.named_keys), [np.empty((0, 3), np.int64)]
    for tile in sorted(locks.keys.union(locks.doors)):
        key = locks.doors.get(tile, tile)
        blocks = blocks_with(tile)
        rows.append(np.column_stack([blocks, np.full(len(blocks), len(kinds))]))
        kind = {"tile": printable(tile), "key": printable(key), "pair": keys.index(key)}
        kinds.append(kind | {"isDoor": tile in locks.doors, "hasKey": key in locks.keys})
    return kinds, np.concatenate(rows)
