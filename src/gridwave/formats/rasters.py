"""What a raster's values mean, whichever format they came in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.files import Source
from gridwave.grid import Frame, Grid
from gridwave.grid.grid import of_tiles
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike

NODATA = -9999


def raster_grid(
    source: Source,
    values: NDArray[Any],
    missing: Mask,
    frame: Frame | None,
    walls: WallsLike,
    costs: CostsLike,
    charge: str,
) -> Grid:
    """The values are costs, unless `walls` or `costs` treat them as classes."""
    if values.dtype.kind == "f":
        missing |= np.isnan(values)
    source.unknown = int(np.count_nonzero(missing))
    costs = "values" if walls is None and costs is None else costs
    return of_tiles(Tiles(values), [] if walls is None else walls, costs, "octile", frame, charge, missing)


def with_nodata(band: NDArray[Any], nodata: float) -> NDArray[Any]:
    """A band of a result, with `nodata` for its infinities."""
    return (
        np.where(np.isinf(band), nodata, band.astype(np.promote_types(band.dtype, np.float32)))
        if band.dtype.kind == "f"
        else band
    )
