"""Prices for the cells under some shapes, such as roads and rivers."""

import math
from typing import NamedTuple

import numpy as np

from gridwave.errors import GridwaveError, InputError, brief, option, printable
from gridwave.grid import Grid
from gridwave.grid.geo.frame import values_under
from gridwave.grid.geo.shapes import Shapes, read_shapes
from gridwave.grid.grid import data_of


class Burn(NamedTuple):
    file: str
    price: float | str  # inf for a wall, or the name of an attribute


def with_burn(grid: Grid, burn: Burn) -> Grid:
    """On heights the price is a friction, and a cell with no height stays a wall."""
    data = data_of(grid)
    data.refuse_volume(option("burn"), "shapes are flat")
    if grid.frame is None:
        raise InputError(f"{option('burn')} needs a map with world coordinates, and this has none.")
    shapes = read_shapes(burn.file)
    try:
        prices = values_under(grid.frame, shapes, _prices(shapes, burn.price))
        if data.heights:
            prices[np.isnan(data.heights.values)] = np.nan
        cells = np.argwhere(~np.isnan(prices))
        return grid.with_walls(cells) if burn.price == math.inf else grid.with_cost(cells, prices[tuple(cells.T)])
    except GridwaveError as error:
        error.args = (f"{printable(burn.file)}: {error}",)
        raise


def _prices(shapes: Shapes, price: float | str) -> list[float]:
    if not isinstance(price, str):
        return [price] * shapes.total
    prices = shapes.numbers(price)
    for piece in shapes.pieces:
        if math.isnan(prices[piece.label - 1]):
            raise InputError(f"Shape {piece.label - 1} has no {brief(price)}, so it has no price.")
    return prices
