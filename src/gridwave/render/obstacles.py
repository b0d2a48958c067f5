"""What stood in a search's way: cells closed for some reason, a limit on cost, doors, and walls to break."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import printable
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.grid import data_of, from_data
from gridwave.grid.planes import Mask
from gridwave.render.layers import Layers
from gridwave.render.routes import query_of
from gridwave.render.scene import Scene
from gridwave.rules.terrain import Keys, Locks
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import distance_field


def closures_of(layers: Layers) -> tuple[list[str], NDArray[np.uint8] | None]:
    """Reasons for a cell to be closed, other than a wall, and each block's among them, counted from 1.

    A block has a reason if the search could enter none of its cells, and it is that of some of them.
    """
    scene, data = layers.scene, data_of(layers.scene.grid)
    closures: dict[str, Callable[[slice], Mask]] = {}
    if data.heights or (data.tiles and data.tiles.values.dtype.kind == "f"):
        values = (data.heights or data.tiles).values  # type: ignore[union-attr]
        closures["no data"] = lambda rows: np.isnan(values[rows])
    closures |= dict(scene.closures)
    if not closures:
        return [], None
    searched, none = data_of(scene.searched or scene.grid), np.uint8(255)

    def codes_in(rows: slice) -> NDArray[np.uint8]:
        codes = np.select([closed(rows) for closed in closures.values()], np.arange(len(closures), dtype=np.uint8) + 1)
        return np.where(searched.open_band(rows), none, codes)

    codes = layers.blocks.reduce(codes_in, np.maximum)
    codes[codes == none] = 0
    return (list(closures), codes) if codes.any() else ([], None)


def limit_of(layers: Layers) -> tuple[float | None, NDArray[np.uint8] | None]:
    """A field's greatest cost, and the blocks that it would reach without one, where that can be told."""
    field = layers.scene.field
    query = query_of(field) if field else None
    if query is None:
        return layers.scene.max_cost, None
    if query.limit >= sys.float_info.max:
        return None, None
    if layers.blocks.is_reduced or not len(query.sources):  # a limit may be all that made so large a map quick
        return float(query.limit), None
    moves = query.graph.geometry.moves
    whole = distance_field(from_data(query.graph.data), query.sources, moves=moves, toward=query.toward).distance
    return float(query.limit), layers.blocks.reduce(lambda rows: reached_in(whole[rows]).astype(np.uint8), np.maximum)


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
