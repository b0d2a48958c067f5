"""GeoTIFF, through rasterio."""

import contextlib
import os
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import FileError, InputError, printable, warn
from gridwave.formats.files import Source, need, refusing_damage
from gridwave.formats.rasters import Raster, check_band, raster_grid, seems_a_picture, with_nodata
from gridwave.formats.replacing import remove_sidecars, replacing
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import allocate
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike
from gridwave.runtime.slices import bands

_DAMAGED = "The TIFF is cut short or damaged"
_AS_PICTURE = "To read it as a picture, whose dark pixels are walls, pass --threshold 128 (threshold=128)."
_AS_STACK = "To read them as the layers of a volume, pass --stack (stack=True)."


@contextlib.contextmanager
def _rasterio(trouble: str) -> Iterator[Any]:
    rasterio = need("rasterio", "geo", "GeoTIFF")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        try:
            yield rasterio
        except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeDecodeError) as error:
            raise FileError(f"{trouble}: {printable(str(error.__cause__ or error))}") from None


def read_geotiff(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    charge: str = "mean",
    nodata: float | None = None,
    band: int | None = None,
) -> Grid:
    raster = read_raster(source, band)
    if walls is None and costs is None and nodata is None and raster.frame is None and seems_a_picture(raster):
        if raster.has_palette and source.needs_walls:
            raise InputError(f"This TIFF has a palette, so it needs --walls or --costs. {_AS_PICTURE}")
        warn(f"This TIFF seems to be a picture, but its values are read as costs. {_AS_PICTURE}")
    raster.add_nodata(nodata)
    return raster_grid(source, raster, walls, costs, charge)


def read_raster(source: Source, band: int | None = None) -> Raster:
    with refusing_damage(_DAMAGED), _rasterio(_DAMAGED) as rasterio:
        # An absolute path and one driver: GDAL would take other names for URLs, and other formats follow links.
        opened = Path(os.path.abspath(source.path)) if source.data is None else source.open()
        with rasterio.open(opened, driver="GTiff") as raster:
            index = _band(raster, band, source.holds)
            if source.holds == "costs" and _has_pages(raster):
                warn(f"This TIFF has several pages, and only the first is read. {_AS_STACK}")
            values, missing = _read(raster, index)
            frame = Frame(raster.transform, crs=raster.crs or None) if _is_placed(raster) else None
            has_palette = raster.colorinterp[index - 1].name == "palette"
            return Raster(
                Tiles(values), missing, frame, raster.units[index - 1], has_palette, _unpacking(raster, index)
            )


def _has_pages(raster: Any) -> bool:
    """GDAL lists pages but not overviews. In a very large stack, ImageJ only counts the pages after the first."""
    counted = re.match(r"ImageJ=.*\nimages=(?!1\n)", raster.tags().get("TIFFTAG_IMAGEDESCRIPTION", ""), re.DOTALL)
    return len(raster.subdatasets) > 1 or counted is not None


def _is_placed(raster: Any) -> bool:
    return bool(raster.crs) or not raster.transform.is_identity


def _unpacking(raster: Any, index: int) -> Callable[[float], float] | None:
    scale, offset = raster.scales[index - 1], raster.offsets[index - 1]
    if (scale, offset) == (1, 0):
        return None
    stored = np.float32 if raster.dtypes[index - 1] == "float32" else np.float64
    return lambda number: float(float(stored(number)) * scale + offset)


def _band(raster: Any, band: int | None, holds: str) -> int:
    if band is None and sum(use.name != "alpha" for use in raster.colorinterp) > 1:
        advice = f"Say which holds the {holds}, as in --band 1 (band=1)"
        if holds == "friction":  # band chooses among the heights' bands
            advice = "Save the one that holds the friction as a file of its own"
        hint = f" {_AS_STACK} {_AS_PICTURE}" if holds == "costs" and not _is_placed(raster) else ""
        raise InputError(f"This raster has {raster.count} bands. {advice}.{hint}")
    check_band(band, raster.count)
    if "complex" in raster.dtypes[(band or 1) - 1]:
        raise InputError(f"This raster holds complex numbers, which can't be {holds}.")
    return band or 1


def _read(raster: Any, index: int) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    scale, offset = raster.scales[index - 1], raster.offsets[index - 1]
    is_scaled = (scale, offset) != (1, 0)
    values = allocate(raster.shape, np.float64 if is_scaled else raster.dtypes[index - 1], "This raster")
    missing = allocate(raster.shape, bool, "This raster")
    for rows in bands(raster.shape):
        window = (rows.start, rows.stop), (0, raster.width)
        values[rows], missing[rows] = (
            raster.read(index, window=window),
            raster.read_masks(index, window=window) == 0,
        )
        if is_scaled:
            values[rows] = values[rows] * scale + offset
    return values, missing


def write_geotiff(path: str, values: NDArray[Any], nodata: float | None, frame: Frame | None) -> None:
    write_bands(path, values.shape, lambda rows: with_nodata(values[rows], nodata)[None], nodata, frame)


def write_bands(
    path: str,
    shape: tuple[int, ...],
    values_in: Callable[[slice], NDArray[Any]],
    nodata: float | None,
    frame: Frame | None,
    names: tuple[str, ...] = (),
) -> None:
    """`values_in` gives some rows of every band, by band, row and column."""
    (rows, cols), top = shape, values_in(slice(0, 1))
    profile = {"height": rows, "width": cols, "count": len(top), "dtype": top.dtype}
    with replacing(path) as scratch, _rasterio("The TIFF couldn't be written") as rasterio:
        if frame is not None:
            profile |= {"transform": rasterio.Affine(*frame.transform), "crs": frame.crs}
        options = {"driver": "GTiff", "nodata": nodata, "compress": "deflate", "bigtiff": "if_safer"}
        with rasterio.open(Path(scratch), "w", **profile, **options) as raster:
            if names:
                raster.descriptions = names
            for part in bands((rows, cols)):
                raster.write(values_in(part), window=((part.start, part.stop), (0, cols)))
        with rasterio.open(Path(scratch)) as raster:  # GDAL only logs a failure in its last flush
            raster.read(window=((rows - 1, rows), (0, cols)))
        notes = Path(scratch + ".aux.xml")  # where GDAL keeps a CRS that a TIFF's own tags can't hold
        kept = notes.read_bytes() if notes.exists() else None
    remove_sidecars(path)
    if kept is not None:
        for name in {os.path.abspath(path), os.path.realpath(path)}:
            with replacing(name + ".aux.xml") as beside:
                Path(beside).write_bytes(kept)
