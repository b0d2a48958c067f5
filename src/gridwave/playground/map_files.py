"""A painted map as a file that loads again to the same answers: text where that holds it all, and else a pickle."""

import pickle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid, Moves
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.playground.calls import arguments
from gridwave.playground.painting import locks_of
from gridwave.rules.terrain import ARROWS
from gridwave.runtime.cached import cached_property

_COST_TILES = "~%&=:;!?"  # for the costs that are no digit
_NOT_IN_TEXT = ("frame", "heights", "move_costs", "links", "fences", "body")


class MapFile:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    @property
    def name(self) -> str:
        return "map.pickle" if self._costs is None else "map.txt"

    @property
    def loading(self) -> str:
        """The lines of Python that read it."""
        if self._costs is None:
            return f'import pickle\n\nwith open("{self.name}", "rb") as f:  # the download\n    grid = pickle.load(f)'
        options = moves_options(self._grid.moves) | ({"costs": self._costs} if self._costs else {})
        if self._costs or self._is_special.any():  # digits and letters could pass for a table, or a title
            options |= {"sep": "", "skip": 0}
        if self._grid.passable.all():  # or the reader might ask which tiles are the walls
            options["walls"] = ""
        return f'\n# The map\'s download\ngrid = gw.load("{self.name}"{arguments(**options)})'

    def contents(self, starts: CellArray, goals: CellArray) -> bytes:
        if self._costs is None:
            return pickle.dumps(self._grid)
        grid = self._grid
        tiles = np.where(grid.passable, ".", "#")
        for tile, cost in self._costs.items():
            tiles[grid.cost == cost] = tile
        tiles = np.where(self._is_special, grid.tiles if grid.tiles is not None else "", tiles)
        for marker, cells in (("S", starts), ("G", goals)):
            if marker.lower() not in locks_of(grid):  # or it would be a door
                tiles[tuple(cells[tiles[tuple(cells.T)] == "."].T)] = marker
        return "".join("".join(row) + "\n" for row in tiles.tolist()).encode()

    @cached_property
    def _is_special(self) -> NDArray[np.bool_]:
        """The open cells whose tiles mean something to a rule."""
        tiles = data_of(self._grid).tiles
        if not (tiles and tiles.characters):
            return np.zeros(self._grid.shape, bool)
        return tiles.mask([*locks_of(self._grid), *ARROWS], slice(None)) & self._grid.passable

    @cached_property
    def _costs(self) -> dict[str, float] | None:
        """The tile for each cost but 1, or None if text can't hold this map."""
        data, cost = data_of(self._grid), self._grid.cost
        if any(getattr(data, part) for part in _NOT_IN_TEXT) or (data.costs and data.costs.charge != "enter"):
            return None
        if cost is None:
            return {}
        prices = np.unique(cost[self._grid.passable & (cost != 1)])
        is_digit = np.isin(prices, range(10))
        if (~is_digit).sum() > len(_COST_TILES) or (cost[self._is_special] != 1).any():
            return None
        digits: dict[str, float] = {str(int(price)): int(price) for price in prices[is_digit]}
        return digits | dict(zip(_COST_TILES, prices[~is_digit].tolist(), strict=False))


def moves_options(moves: Moves) -> dict[str, Any]:
    """The options of `load` that give these moves."""
    options = {"corners": moves.corners, "metric": moves.metric, "wrap": moves.wrap}
    usual = ("forbid", None, (False, False))
    return {"moves": moves.kind or list(moves.offsets)} | {k: v for k, v in options.items() if v not in usual}
