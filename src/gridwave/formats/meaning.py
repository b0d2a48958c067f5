"""Decides what a raster's values mean, whichever format they came in: walls, costs or heights.

The decision reads no numbers from a store, so a map in chunks gets the meaning that it would have in memory.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, option
from gridwave.formats.files import naming
from gridwave.formats.raster import Raster
from gridwave.formats.rasters.heights import in_metres
from gridwave.formats.request import Found, Request
from gridwave.formats.text import unnamed_walls
from gridwave.grid import Frame, Grid, Moves, planes
from gridwave.grid.arrays import is_real
from gridwave.grid.cells import Shape
from gridwave.grid.costs import check_nodata, equals, meant_nodata
from gridwave.grid.geo.alignment import check_aligned
from gridwave.grid.geo.crs import as_crs
from gridwave.grid.geo.frame import Spacing, frame_or_spacing
from gridwave.grid.geo.resampling import needs_resampling, resampled, with_gaps
from gridwave.grid.geo.rise import Stated, rise_per_unit
from gridwave.grid.grid import data_of, from_data, of_tiles
from gridwave.grid.heights import Pace
from gridwave.grid.misnamed_tiles import warn_of_unused_costs
from gridwave.grid.tile_costs import interpret
from gridwave.grid.tiles import OTHER, CostsLike, Tiles, WallsLike
from gridwave.runtime.slices import bands

_LISTED = 20  # classes, in a message


class Pricing(NamedTuple):
    """How values become walls and costs."""

    walls: WallsLike = None
    costs: CostsLike = None
    charge: str = "enter"
    is_mask: bool = False  # the values are booleans, and True is open
    is_strict: bool = False  # a value with no price isn't taken to cost 1

    @property
    def keeps_values(self) -> bool:
        """Whether the values are already the open cells, or the costs."""
        return self.is_mask or (self.walls is None and isinstance(self.costs, str) and self.costs == "values")

    def unpriced(self, values: NDArray[Any], missing: planes.Mask | None) -> NDArray[Any]:
        """The first few values that are neither walls nor priced, for `check`."""
        tiles, found = Tiles(values), np.empty(0, values.dtype)
        named = [*([] if self.walls is None else tiles.names(self.walls)), *(self.costs or ())]
        for rows in bands(values.shape):
            band = values[rows]
            is_settled = tiles.mask([*named, *found], rows) | (band != band)
            found = np.union1d(found, band[~(is_settled if missing is None else is_settled | missing[rows])])
            if len(found) > _LISTED:
                break
        return found[: _LISTED + 1]

    def check(self, unpriced: NDArray[Any]) -> None:
        """Walls and one other value are a mask. More values may be costs or classes, and only the user knows."""
        listed = ", ".join(str(value).removesuffix(".0") for value in unpriced[:_LISTED]) + ", ..." * (
            len(unpriced) > _LISTED
        )
        if isinstance(self.costs, Mapping) and self.costs and len(unpriced):
            example = option("costs", {**dict(list(self.costs.items())[:3]), OTHER: 1})
            raise InputError(f"Some classes have no price: {listed}. Price each, or all the rest, as in {example}.")
        if len(unpriced) > 1:
            raise InputError(
                f"Besides its walls, this raster holds several values ({listed}). If they are costs, pass "
                f"{option('costs', 'values')}. If every open cell costs the same, pass {option('costs', 1)}."
            )

    def cells(self, block: NDArray[Any], nodata: float | None = None) -> NDArray[Any]:
        """One block's open cells; or if there are costs, those, with inf for the walls."""
        if self.is_mask:
            return block
        if self.walls is None and self.costs is None:
            raise InputError(
                f"This map holds numbers. Name its walls, as in {option('walls', [1])}, "
                f"or pass {option('costs', 'values')}."
            )
        missing = None if nodata is None else equals(block, nodata)
        plane, priced = interpret(Tiles(block), self.walls, self.costs, missing=missing)
        return priced.values if priced else planes.unpack(plane, block.shape)


class Terrain(NamedTuple):
    pace: Pace
    max_slope: float | None
    metres: float  # how far up one unit of the values is
    friction: Raster | None


class Meaning(NamedTuple):
    raster: Raster
    moves: Moves
    frame: Frame | None
    nodata: float | None  # as it was given
    pricing: Pricing  # of the raster; or on heights, of the friction
    terrain: Terrain | None = None  # if the values are heights

    def nodata_in(self, values: Any) -> float | None:
        """The `nodata` as the raster's values hold it. Those may be in chunks, and are read only if they are scaled."""
        if self.nodata is None or self.raster.unpacked is None:
            return self.nodata
        return meant_nodata(values, self.nodata, self.raster.unpacked)

    def check_aligned(self) -> None:
        """For a map that stays in its store, where nothing is resampled."""
        if self.terrain and self.terrain.friction:
            check_aligned(*_grids(self.raster, self.terrain.friction))

    def in_memory(self) -> Found:
        raster, pricing = self.raster, self.pricing
        placing: dict[str, Any] = {"moves": self.moves, "frame": self.frame}
        if pricing.is_mask:
            return Found(Grid(raster.array(), **placing), files=raster.files)
        is_bare_array = raster.kind == "tiles" and raster.dtype.kind in "iuf" and not isinstance(raster.values, Tiles)
        if is_bare_array and pricing.keeps_values and raster.missing is None and raster.nodata is None:
            values = raster.array()  # which needs no second copy, as tiles
            grid = Grid.from_cost(values, charge=pricing.charge, nodata=self.nodata_in(values), **placing)
            return Found(grid, files=raster.files)
        tiles = raster.tiles()
        missing = raster.without_data(tiles, self.nodata_in(tiles.values))
        if self.terrain:
            return self._on_heights(self.terrain, tiles, missing)
        if pricing.is_strict:
            pricing.check(pricing.unpriced(tiles.values, missing))
        grid = of_tiles(tiles, pricing.walls, pricing.costs, charge=pricing.charge, missing=missing, **placing)
        unknown = 0 if raster.kind == "tiles" else _count_unknown(tiles.values, missing)
        return Found(grid, unknown=unknown, files=raster.files)

    def _on_heights(self, terrain: Terrain, tiles: Tiles, missing: planes.Mask | None) -> Found:
        """The friction's classes become the grid's tiles."""
        friction = terrain.friction and _on_grid_of(self.raster, terrain.friction)
        classes, prices = _priced(friction, self.pricing) if friction else (None, None)
        values = in_metres(tiles, terrain.metres)
        grid = Grid.from_heights(
            values if missing is None else np.ma.array(values, mask=missing),
            pace=terrain.pace,
            friction=prices,
            max_slope=terrain.max_slope,
            moves=self.moves,
            frame=self.frame,
        )
        files = self.raster.files + (terrain.friction.files if terrain.friction else ())
        grid = from_data(replace(data_of(grid), tiles=classes))
        return Found(grid, unknown=_count_unknown(values, missing), files=files)


def decide(raster: Raster, request: Request, moves: Moves, friction: Raster | None = None) -> Meaning:
    if raster.dtype.kind not in "biuf":  # text, whose characters say what its walls are
        raster = replace(raster, values=raster.tiles())
    nodata, spacing = request.get("nodata"), request.get("spacing")
    check_nodata(nodata)
    if request.has("crs"):
        raster = _placed(raster, request)
    frame = raster.frame or (friction.frame if friction else None)
    frame = frame if spacing is None else frame_or_spacing(None, spacing, raster.values.shape)
    if request.holds == "costs":
        return Meaning(raster, moves, frame, nodata, _pricing(raster, request))
    for name, part in (("heights", raster), ("friction", friction)):
        if part and part.dtype == bool:
            raise InputError(f"The {name} must be numbers; got booleans.")
    if friction and not needs_resampling(*_grids(raster, friction)):
        check_aligned(*_grids(raster, friction))
    pace = request.get("pace", "tobler")
    rise = rise_per_unit(Stated(raster.unit, raster.is_depth, raster.frame), frame, request.get("height_unit"), pace)
    terrain = Terrain(pace, request.get("max_slope"), rise, friction)
    return Meaning(raster, moves, frame, nodata, _friction_pricing(friction, request), terrain)


def _grids(heights: Raster, friction: Raster) -> tuple[Frame | None, Shape, Frame | None, Shape]:
    return heights.frame, heights.values.shape, friction.frame, friction.values.shape


def _on_grid_of(heights: Raster, friction: Raster) -> Raster:
    """By the nearest cell, so that classes stay classes."""
    if not needs_resampling(*_grids(heights, friction)):
        return friction
    with naming("In the friction"):
        tiles = friction.tiles()
        values = with_gaps(tiles.values, friction.without_data(tiles, None))
        values = resampled(values, friction.frame, heights.frame, heights.values.shape, "nearest")
    missing = np.isnan(values)
    values[missing] = np.nan if friction.dtype.kind == "f" else np.nanmin(values)  # which adds no class
    return Raster(Tiles(values.astype(friction.dtype)), friction.kind, heights.frame, missing=missing)


def _placed(raster: Raster, request: Request) -> Raster:
    """The raster in the CRS that was given, in place of its own."""
    if request.has("spacing"):
        raise InputError(f"Give {option('crs')} or {option('spacing')}, not both: a spacing replaces the frame.")
    if raster.frame is None or isinstance(raster.frame, Spacing):
        raise InputError(f"{option('crs')} says what a map's x and y are, and this map has none.")
    as_crs(request.get("crs"))
    return replace(raster, frame=Frame(raster.frame.transform, crs=request.get("crs")))


def _costs(request: Request) -> Any:
    """One number is the price of every class."""
    costs = request.get("costs")
    return {OTHER: costs} if is_real(costs) else costs


def _prices_classes(raster: Raster, costs: CostsLike) -> bool:
    """Whether these are a raster's classes, some of which may have been forgotten."""
    is_open_ended = costs is None or (isinstance(costs, Mapping) and OTHER not in costs)
    return is_open_ended and raster.kind != "tiles" and raster.dtype.kind in "iuf"


def _pricing(raster: Raster, request: Request) -> Pricing:
    walls, costs, is_tiles = request.get("walls"), _costs(request), raster.kind == "tiles"
    if is_tiles and request.has("charge") and costs is None:
        raise InputError(f"{option('charge')} says how costs are paid, and this map has none. Pass {option('costs')}.")
    if raster.dtype == bool and not request.has("walls", "costs", "nodata"):
        return Pricing(is_mask=True)
    if is_tiles and walls is None and not isinstance(costs, Mapping):
        walls = _unnamed_walls(raster, request)
    elif walls is None and costs is None:
        if request.needs_walls:
            _refuse_classes(raster)
        costs = "values"
    is_georeferenced = raster.frame is not None and not isinstance(raster.frame, Spacing)
    is_strict = _prices_classes(raster, costs) and (costs is not None or is_georeferenced)
    return Pricing(walls, costs, request.get("charge", "enter" if is_tiles else "mean"), is_strict=is_strict)


def _unnamed_walls(raster: Raster, request: Request) -> WallsLike:
    """None stands for "#". It refuses to guess where the walls are plainly something else."""
    if raster.dtype.kind != "U":
        return None if request.needs_walls or request.has("costs") else []
    tiles = raster.tiles()
    if len(tiles.shape) == 3:  # its layers, one below the other
        tiles = Tiles(tiles.values.reshape(-1, tiles.shape[-1]), characters=tiles.characters)
    drawn = unnamed_walls.other_walls(tiles, request.get("costs"))
    if drawn and request.needs_walls:
        raise unnamed_walls.refusal(tiles, drawn)
    return [] if drawn else None


def _friction_pricing(friction: Raster | None, request: Request) -> Pricing:
    if request.has("walls", "costs"):
        if friction is None:
            raise InputError(
                f"On heights, {option('walls')} and {option('costs')} price the classes of a friction raster, and "
                f"none was given. Add {option('friction')}, or to block one height, use {option('nodata')}."
            )
        costs = _costs(request) if request.has("costs") else {}
        return Pricing(request.get("walls"), costs, "mean", is_strict=_prices_classes(friction, costs))
    if friction:
        _refuse_classes(friction)
    return Pricing(None, "values", "mean")


def _refuse_classes(raster: Raster) -> None:
    if raster.kind == "classes":
        classes = ", ".join(map(str, raster.tiles().legend[:_LISTED]))
        raise InputError(
            f"This raster has a palette or flags, so its values ({classes}) are classes and not costs. "
            f"Price them, as in {option('costs', {1: math.inf, 2: 3, OTHER: 1})}."
        )


def _priced(friction: Raster, pricing: Pricing) -> tuple[Tiles, NDArray[Any]]:
    """Its classes, and each cell's friction, with inf for the walls."""
    tiles = friction.tiles()
    with naming("In the friction"):
        missing = friction.without_data(tiles, None)
        plane, priced = interpret(tiles, pricing.walls, pricing.costs, pricing.charge, missing)
        if pricing.is_strict:
            pricing.check(pricing.unpriced(tiles.values, missing))
    warn_of_unused_costs(tiles, pricing.costs)
    return tiles, priced.values if priced else np.where(planes.unpack(plane, tiles.shape), 1, math.inf)


def _count_unknown(values: NDArray[Any], missing: planes.Mask | None) -> int:
    if values.dtype.kind != "f":
        return 0 if missing is None else int(np.count_nonzero(missing))
    parts = (np.isnan(values[rows]) | (missing is not None and missing[rows]) for rows in bands(values.shape))
    return sum(int(np.count_nonzero(part)) for part in parts)
