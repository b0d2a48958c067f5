"""Where the keys and doors of a search under rules lie, and the walls that its paths break."""

from dataclasses import dataclass

import numpy as np

from gridwave.errors import printable
from gridwave.grid import Grid
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.planes import Mask
from gridwave.render.scene import Scene
from gridwave.rules.terrain import Keys, doors_and_keys
from gridwave.search.paths.result import Path


@dataclass(frozen=True)
class LockTile:
    """A kind of key, or of door."""

    grid: Grid
    tile: str
    key: str  # the tile itself, or the one that opens it
    is_door: bool
    has_key: bool  # whether that key is on the map
    pair: int  # a number that a door shares with its key

    @property
    def name(self) -> str:
        return printable(self.tile)

    def band(self, rows: slice) -> Mask:
        """The open cells of some rows that have this tile."""
        data = data_of(self.grid)
        assert data.tiles is not None
        return data.tiles.mask([self.tile], rows) & data.open_band(rows)


def lock_tiles(scene: Scene) -> list[LockTile]:
    """The kinds of key and door on the map. There are none unless the scene knows its rules."""
    rule = next((rule for rule in scene.rules if isinstance(rule, Keys)), None)
    if rule is None or data_of(scene.grid).tiles is None:
        return []
    doors, keys = doors_and_keys(rule, scene.grid, scene.rules)
    named_keys, tiles = sorted(keys.union(doors.values())), []
    for tile in sorted(keys.union(doors)):
        key = doors.get(tile, tile)
        tiles.append(LockTile(scene.grid, tile, key, tile in doors, key in keys, pair=named_keys.index(key)))
    return tiles


def broken_walls(scene: Scene) -> CellArray:
    """The walls that the scene's paths go through, if they were found under rules."""
    ruled = [path.cells for path in (scene.path, *scene.paths) if isinstance(path, Path) and path.states is not None]
    cells = np.concatenate([np.empty((0, len(scene.grid.shape)), np.int64), *ruled])
    return np.unique(cells[~data_of(scene.searched or scene.grid).are_open(cells)], axis=0)
