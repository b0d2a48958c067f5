"""What a raster's values mean, whichever format they came in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, warn
from gridwave.formats.files import Source
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import allocate, as_count, as_table, is_masked
from gridwave.grid.costs import check_nodata, equals
from gridwave.grid.frame import fitted, frame_or_spacing
from gridwave.grid.grid import data_of, from_data, of_tiles
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike, read_tiles
from gridwave.runtime.slices import bands

NODATA = -9999


@dataclass
class Raster:
    """A file's values, before they are taken as costs, classes, heights or friction."""

    tiles: Tiles
    missing: Mask | None = None
    frame: Frame | None = None
    unit: str | None = None
    has_palette: bool = False
    unpacked: Callable[[float], float] | None = None  # what a stored number became, under a scale and an offset

    def add_nodata(self, nodata: float | None) -> None:
        check_nodata(nodata)
        if nodata is not None:
            if self.unpacked is not None:
                nodata = meant_nodata(self.tiles.values, nodata, self.unpacked(nodata))
            found = self.tiles.mask([nodata], slice(None)) if self.tiles.is_text else equals(self.tiles.values, nodata)
            self.missing = found if self.missing is None else self.missing | found

    def check_not_classes(self) -> None:
        if self.has_palette:
            classes = ", ".join(map(str, self.tiles.legend[:20]))
            raise InputError(
                f"This raster has a palette, so its values ({classes}) are classes and not costs. "
                "Price them, as in --costs '1=inf,2=3' (costs={1: inf, 2: 3}), or name the walls."
            )


def meant_nodata(values: Any, nodata: float, unpacked: float) -> float:
    """Among scaled values, `nodata` is one of them if any cell holds it, and otherwise the number as stored."""
    if unpacked == nodata or not equals(values, nodata).any():
        return unpacked
    if equals(values, unpacked).any():
        warn(f"nodata {nodata:g} is taken as a value after scaling. For the cells stored as it, pass {unpacked!r}.")
    return nodata


def array_raster(values: Any, name: str) -> Raster:
    """From an array, which may be masked, or from rows of text."""
    if isinstance(values, list) and values and all(isinstance(row, str) for row in values):
        return Raster(read_tiles(values))
    table = as_table(values, name)
    if table.dtype == bool:
        raise InputError(f"The {name} must be numbers; got booleans.")
    return Raster(read_tiles(np.ma.getdata(table)), np.ma.getmaskarray(table) if is_masked(table) else None)


def raster_grid(source: Source, raster: Raster, walls: WallsLike, costs: CostsLike, charge: str) -> Grid:
    """The values are costs, unless `walls` or `costs` treat them as classes."""
    tiles, missing = raster.tiles, raster.missing
    if missing is None:
        missing = allocate(tiles.shape, bool, "This raster", 0)
    if tiles.values.dtype.kind == "f":
        missing |= np.isnan(tiles.values)
    source.unknown = int(np.count_nonzero(missing))
    if walls is None and costs is None:
        if source.needs_walls:
            raster.check_not_classes()
        costs = "values"
    frame = None if source.has_spacing else raster.frame
    return of_tiles(tiles, [] if walls is None else walls, costs, raster_moves(tiles.shape), frame, charge, missing)


def check_band(band: int | None, count: int) -> None:
    if band is not None and as_count(band, "band", 1) > count:
        raise InputError(f"band must be from 1 to {count}; got {brief(band)}.")


def raster_moves(shape: tuple[int, ...]) -> int | str:
    return "octile" if len(shape) == 2 else 6


def with_spacing(grid: Grid, spacing: Any) -> Grid:
    """The grid with this spacing in place of its frame. With None, it stays as it is."""
    if spacing is None:
        return grid
    frame = fitted(frame_or_spacing(None, spacing, grid.shape), grid.shape)
    return from_data(replace(data_of(grid), frame=frame))


def seems_a_picture(raster: Raster) -> bool:
    """It has a palette, or is mostly near black and near white."""
    values = raster.tiles.values
    if values.dtype not in (np.uint8, np.uint16):
        return False
    if raster.has_palette:
        return True
    quarter = np.iinfo(values.dtype).max // 4
    dark = light = 0
    for rows in bands(values.shape):
        known = values[rows] if raster.missing is None else values[rows][~raster.missing[rows]]
        dark += int(np.count_nonzero(known <= quarter))
        light += int(np.count_nonzero(known > 3 * quarter))
    return dark > 0 and light > 0.1 * values.size and dark + light > 0.8 * values.size


def unused_nodata(values: NDArray[Any]) -> float:
    """-9999, or a lower number if some cell holds that, as a field with negative distances may."""
    for nodata in (NODATA, -999999, -(2**31), -(2.0**127)):
        if not any(equals(values[rows], nodata).any() for rows in bands(values.shape)):
            return nodata
    raise InputError("These values leave no number free to stand for nodata. Save them as .npy instead.")


def with_nodata(band: NDArray[Any], nodata: float | None) -> NDArray[Any]:
    """A band of a result, with `nodata` for its infinities and NaNs."""
    if band.dtype.kind != "f" or nodata is None:
        return band
    return np.where(np.isfinite(band), band.astype(np.promote_types(band.dtype, np.float32)), nodata)
