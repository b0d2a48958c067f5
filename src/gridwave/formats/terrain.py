"""A grid of terrain, from a raster of heights and perhaps one of friction."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, warn
from gridwave.formats.alignment import check_aligned
from gridwave.formats.files import Source
from gridwave.formats.rasters import Raster
from gridwave.grid import Grid, Moves
from gridwave.grid.arrays import allocate
from gridwave.grid.grid import data_of, from_data
from gridwave.grid.heights import Pace
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike, as_number, interpret, warn_of_unused_costs
from gridwave.runtime.slices import bands

_METRES_IN = {
    r"m|met(er|re)s?": 1.0,
    r"ft|foot|feet|(international|intl) (ft|foot|feet)": 0.3048,
    r"us ?(survey )?(ft|foot|feet)|(ft|foot|feet) ?us": 1200 / 3937,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
}


def terrain_grid(
    source: Source,
    heights: Raster,
    friction: Raster | None,
    *,
    moves: Moves,
    pace: Pace = "tobler",
    max_slope: float | None = None,
    walls: WallsLike = None,
    costs: CostsLike = None,
    spacing: Any = None,
) -> Grid:
    """`walls` and `costs` price the friction's classes, which become the grid's tiles."""
    prices, frame = None, heights.frame
    if friction is not None:
        check_aligned(heights, friction)
        prices, frame = _priced(friction, walls, costs), frame or friction.frame
    elif walls is not None or costs is not None:
        raise InputError(
            "On heights, walls and costs price the classes of a friction raster, and none was given. "
            "Add --friction FILE (friction=), or to block one height, use --nodata (nodata=)."
        )
    values = _numbers(heights.tiles)
    if not callable(pace) and (scale := metres_up(heights)) != 1:
        values = np.multiply(values, scale, out=allocate(values.shape, np.float64, "These heights"), dtype=np.float64)
    if heights.missing is not None:
        values = np.ma.array(values, mask=heights.missing)
    placing = {"frame": frame} if spacing is None else {"spacing": spacing}
    grid = Grid.from_heights(values, pace=pace, friction=prices, max_slope=max_slope, moves=moves, **placing)
    known = data_of(grid).heights
    assert known is not None
    source.unknown = sum(int(np.isnan(known.values[rows]).sum()) for rows in bands(grid.shape))
    return from_data(replace(data_of(grid), tiles=friction.tiles)) if friction else grid


def _priced(friction: Raster, walls: WallsLike, costs: CostsLike) -> NDArray[Any]:
    """Each cell's friction, with inf for the walls."""
    if walls is None and costs is None:
        friction.check_not_classes()
        costs = "values"
    try:
        _, priced = interpret(friction.tiles, walls, {} if costs is None else costs, "mean", friction.missing)
    except InputError as error:
        raise InputError(f"In the friction: {error}") from None
    warn_of_unused_costs(friction.tiles, costs)
    assert priced is not None
    return priced.values


def _numbers(tiles: Tiles) -> NDArray[Any]:
    if not tiles.is_text:
        return tiles.values
    numbers = [as_number(str(tile)) for tile in tiles.legend]
    if None in numbers:
        tile = tiles.legend[numbers.index(None)]
        cell = tuple(tiles.find_all(tile)[0].tolist())
        raise InputError(f"Heights must be numbers, but cell {cell} holds {brief(tile)}. In a table, nan is a wall.")
    return np.asarray(np.array(numbers, np.float64)[tiles.codes(slice(None))])


def metres_up(heights: Raster) -> float:
    """How far up one unit of the values is: by the band's own unit, or else by the vertical CRS."""
    crs = heights.frame.crs if heights.frame else None
    text = crs.to_wkt() if crs is not None and hasattr(crs, "to_wkt") else str(crs)
    vertical_part = "".join(re.split(r"(?i)\bVERT_?CR?S\s*\[", text, maxsplit=1)[1:])
    vertical = re.search(r'(?i)UNIT\s*\[\s*"[^"]*"\s*,\s*(\d+\.?\d*)', vertical_part)
    is_depth = vertical and re.search(r'(?i)",\s*down\b|"Direction",\s*-1', vertical_part)
    sign = -1 if is_depth else 1
    arcinfo = re.search(r"(?im)^Zunits\s+(?!NO\b)([a-z]+)", text)
    if unit := heights.unit or (arcinfo and arcinfo[1]):
        name = " ".join(re.findall("[a-z]+", unit.lower()))
        for pattern, metres in _METRES_IN.items():
            if re.fullmatch(pattern, name):
                return sign * metres
        if not vertical:
            warn(f"The heights' unit, {brief(unit)}, isn't known, so they are taken as metres.")
    return sign * float(vertical[1]) if vertical else 1
