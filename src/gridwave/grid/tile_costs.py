"""The walls and costs that tiles stand for."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option
from gridwave.grid import planes
from gridwave.grid.arrays import as_amount
from gridwave.grid.costs import Costs, build_costs, storage_for
from gridwave.grid.tiles import DEFAULT_WALLS, FEW_TILES, OTHER, CostsLike, Tiles, WallsLike


def interpret(
    tiles: Tiles,
    walls: WallsLike,
    costs: CostsLike,
    charge: str = "enter",
    missing: planes.Mask | None = None,
) -> tuple[planes.Plane, Costs | None]:
    """The open cells and their costs. Cells that are `missing` or NaN are walls, whatever their tile."""
    prices = _read_prices(costs)
    other = prices.get(OTHER, 1)
    if walls is None and costs is None and not tiles.is_text:
        shown = ", ".join(map(str, tiles.legend[:6])) + (", ..." if len(tiles.legend) > 6 else "")
        advice = f"Name the walls, as in {option('walls', [1])}, or pass {option('costs', 'values')}."
        if list(tiles.legend) == [0, 1]:
            one, zero = option("walls", [1]), option("walls", [0])
            advice = f"If 1 is a wall, pass {one}. If 1 is open, as in a saved mask, pass {zero}."
        raise InputError(f"The tiles are numbers ({shown}), and tools disagree on which is a wall. {advice}")
    wall_tiles = [tile for tile in DEFAULT_WALLS if tile not in prices] if walls is None else tiles.names(walls)

    def is_wall(rows: slice) -> planes.Mask:
        found = tiles.mask(wall_tiles, rows)
        if tiles.values.dtype.kind == "f":
            found |= np.isnan(tiles.values[rows])
        return found if missing is None else found | missing[rows]

    if costs is None or (walls is not None and prices == {OTHER: 1}):
        return planes.pack(tiles.shape, lambda rows: ~is_wall(rows)), None
    own_values = isinstance(costs, str)
    # A table of decimals with one letter in it has about as many tiles as cells, too many for a pass each.
    by_code = None
    if tiles.is_text and own_values:
        by_code = _spelt_prices(tiles, set(wall_tiles))
    elif tiles.is_text and len(prices) > FEW_TILES:
        by_value = {tiles.stored(tile): price for tile, price in prices.items()}
        by_code = np.array([by_value.get(value, other) for value in tiles.distinct.tolist()], np.float64)

    def fill(rows: slice, out: NDArray[Any]) -> None:
        if by_code is not None:
            out[...] = by_code[tiles.codes(rows)]
        else:
            out[...] = tiles.values[rows] if own_values else other
            for tile, price in prices.items():
                out[tiles.mask([tile], rows)] = price
        out[is_wall(rows)] = math.inf

    if own_values and not tiles.is_text:
        return build_costs(tiles.shape, storage_for(tiles.values.dtype), charge, fill)
    amounts = np.array(list(prices.values()), np.float64) if by_code is None else by_code
    with np.errstate(over="ignore"):
        fits = np.array_equal(amounts.astype(np.float32), amounts)
    return build_costs(tiles.shape, np.float32 if fits else np.float64, charge, fill)


def _spelt_prices(tiles: Tiles, walls: set[Any]) -> NDArray[np.float64]:
    """By code. A lone character is a marker, and costs 1, but a longer word among numbers is a number gone wrong."""
    for tile, number in zip(tiles.legend, tiles.numbers, strict=True):
        if number is None and len(str(tile)) > 1 and tile not in walls:
            cell = tuple(tiles.find_all(tile)[0].tolist())
            raise InputError(
                f"Cell {cell} holds {brief(tile)}, which isn't a number. "
                f"If it is a wall, pass {option('walls', [tile])}."
            )
    return np.array([1 if number is None else number for number in tiles.numbers], np.float64)


def _read_prices(costs: CostsLike) -> dict[Any, float]:
    if isinstance(costs, Mapping):
        return {tile: as_amount(price, f"The cost of {brief(tile)}") for tile, price in costs.items()}
    if costs is not None and not (isinstance(costs, str) and costs == "values"):
        raise InputError(
            f'costs must map tiles to costs, such as {{"~": 5}}, or be "values"; got {brief(costs)}. '
            "For an array of costs, use Grid.from_cost."
        )
    return {}
