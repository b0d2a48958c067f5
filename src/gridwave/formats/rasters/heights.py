"""A raster's values as heights in metres."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.grid.arrays import allocate
from gridwave.grid.tiles import Tiles, as_number


def in_metres(tiles: Tiles, scale: float) -> NDArray[Any]:
    values = _numbers(tiles)
    if scale == 1:
        return values
    scaled = allocate(values.shape, np.float64, "These heights")
    np.multiply(values, scale, out=scaled, dtype=np.float64)
    return scaled


def _numbers(tiles: Tiles) -> NDArray[Any]:
    if not tiles.is_text:
        return tiles.values
    numbers = [as_number(str(tile)) for tile in tiles.legend]
    if None in numbers:
        tile = tiles.legend[numbers.index(None)]
        cell = tuple(tiles.find_all(tile)[0].tolist())
        raise InputError(f"Heights must be numbers, but cell {cell} holds {brief(tile)}. In a table, nan is a wall.")
    return np.asarray(np.array(numbers, np.float64)[tiles.codes(slice(None))])
