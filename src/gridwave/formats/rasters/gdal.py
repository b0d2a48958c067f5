"""GeoTIFF and the other rasters that GDAL reads, through rasterio."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gridwave.errors import FileError, InputError, brief, need, option
from gridwave.formats.files import listed, reason, refusing_damage
from gridwave.formats.raster import Raster, check_band, picture_advice, several_pages, stack_advice
from gridwave.formats.rasters.look_alikes import refuse_look_alikes
from gridwave.formats.rasters.tiff_spacing import stated_spacing
from gridwave.formats.rasters.tiff_tags import calibration, first_tags, has_pages, is_saved_grid
from gridwave.formats.request import BESIDE_A_MAP, Request
from gridwave.grid import Frame
from gridwave.grid.arrays import allocate
from gridwave.grid.tiles import Tiles
from gridwave.runtime.slices import bands

# Each reads one local dataset. Others, such as VRT, open whatever files and servers a dataset names.
_DRIVERS = ["GTiff", "HFA", "GPKG", "JP2OpenJPEG", "GRIB", "EHdr", "ENVI", "SRTMHGT", "AIG", "SAGA", "RST", "DTED"]
_PICTURE_DRIVERS = ["GTiff", "PNG", "JPEG", "GIF", "BMP", "PNM", "WEBP"]
_ON_ITS_OWN = "Save the one that holds the {} as a file of its own."
_UNREADABLE = (
    "This raster is damaged, or of a kind that isn't read, such as a VRT (convert it with gdal_translate FILE map.tif)"
)


def read_geotiff(request: Request) -> Raster:
    tags = first_tags(request.source)
    with _opened(request, ["GTiff"], "The TIFF is cut short or damaged") as dataset:
        if dataset.subdatasets or has_pages(request.source):  # GDAL lists pages, but not overviews
            with _page(dataset, request) as page:
                raster = _raster(page, replace(request, options={}), calibration(tags))
        else:
            raster = _raster(dataset, request, calibration(tags))
    if not is_saved_grid(tags):
        refuse_look_alikes(raster, request, may_be_picture=raster.frame is None)
    return raster if raster.frame or not request.needs_frame else replace(raster, frame=stated_spacing(tags, "YX"))


def _page(dataset: Any, request: Request) -> Any:
    if request.holds in BESIDE_A_MAP:
        raise InputError(f"This TIFF has several pages. {_ON_ITS_OWN.format(request.holds)}")
    if not request.has("band"):
        raise several_pages()
    pages = dataset.subdatasets or [dataset.name]
    check_band(request.get("band"), len(pages))
    if dataset.count > 1:
        raise InputError("This TIFF has several pages of several bands. Save the one that is the map by itself.")
    return type(dataset)(pages[request.get("band") - 1], driver=["GTiff"])


def read_frame(request: Request, world_file: str | None) -> tuple[Frame | None, tuple[str, ...]]:
    """Of a picture, with the files that gave it."""
    with _opened(request, _PICTURE_DRIVERS, "The picture is cut short or damaged") as dataset:
        if (frame := _frame(dataset, request)) is None and world_file:
            raise InputError(f"Its world file can't be used. Mend it, or give the pixels' size as {option('spacing')}.")
        return frame, tuple(dataset.files) if request.source.data is None else ()


def read_gdal(request: Request) -> Raster:
    with _opened(request, _DRIVERS, _UNREADABLE) as dataset:
        if dataset.driver == "ENVI":  # whose missing values GDAL reads as zeros
            size = dataset.count * dataset.height * dataset.width * np.dtype(dataset.dtypes[0]).itemsize
            if request.source.size < size + int(dataset.tags(ns="ENVI").get("header_offset", 0)):
                raise InputError("This raster is cut short: its header claims more values than it holds.")
        raster = _raster(dataset, request)
    refuse_look_alikes(raster, request, may_be_picture=False)
    return raster


@contextlib.contextmanager
def _opened(request: Request, drivers: list[str], trouble: str) -> Iterator[Any]:
    """`rasterio.open` takes one driver or all, and the readers behind it take a list."""
    rasterio, source = need("rasterio", "geo", "This raster"), request.source
    with refusing_damage(trouble), warnings.catch_warnings(), contextlib.ExitStack() as held:
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        held.enter_context(rasterio.Env(GDAL_ONE_BIG_READ="NO"))  # or the rest of a short raw file is zeros
        path = os.path.abspath(source.path)  # GDAL would take other names for URLs
        if source.data is not None:
            path = held.enter_context(rasterio.MemoryFile(source.data)).name
        try:
            dataset = held.enter_context(rasterio.DatasetReader(path, driver=drivers))
            if part := _variable(dataset, request):
                dataset = held.enter_context(rasterio.DatasetReader(part, driver=drivers))
            yield dataset
        except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeDecodeError) as error:
            raise FileError(f"{trouble}: {reason(error.__cause__ or error)}.") from None


def _variable(dataset: Any, request: Request) -> str | None:
    """GDAL's name for the chosen map of a file that has several, as a GeoPackage may."""
    wanted, tags = request.get("variable"), {} if dataset.count else dataset.tags(ns="SUBDATASETS")
    parts: dict[str, str | None] = {
        name.rpartition(":")[2]: name for key, name in tags.items() if key.endswith("_NAME")
    }
    if dataset.count:
        parts = {dataset.tags().get("IDENTIFIER"): None}
    if (wanted is None and len(parts) == 1) or (isinstance(wanted, str) and wanted in parts):
        return parts[wanted] if wanted else next(iter(parts.values()))
    names = listed(sorted(filter(None, parts)))
    if wanted is not None:
        raise InputError(f"There is no variable {brief(wanted)}. Its named maps are {names}.")
    advice = f"Say which holds the {request.holds}, with {option('variable')}."
    raise InputError(
        f"Its maps are {names}. {_ON_ITS_OWN.format(request.holds) if request.holds in BESIDE_A_MAP else advice}"
    )


def _raster(dataset: Any, request: Request, calibrated: tuple[float, float] = (1, 0)) -> Raster:
    index = _band(dataset, request.get("band"), request.holds)
    scale, offset = dataset.scales[index - 1], dataset.offsets[index - 1]
    scale, offset = calibrated if (scale, offset) == (1, 0) else (scale, offset)
    is_scaled, stored = (scale, offset) != (1, 0), dataset.dtypes[index - 1]
    values = allocate(dataset.shape, np.float64 if is_scaled else stored, "This raster")
    missing = allocate(dataset.shape, bool, "This raster")
    for rows in bands(dataset.shape):
        window = (rows.start, rows.stop), (0, dataset.width)
        values[rows] = dataset.read(index, window=window)
        missing[rows] = dataset.read_masks(index, window=window) == 0
        if is_scaled:
            values[rows] = values[rows] * scale + offset
    rounded = np.float32 if stored == "float32" else np.float64
    return Raster(
        Tiles(values),
        "classes" if dataset.colorinterp[index - 1].name == "palette" else "costs",
        _frame(dataset, request),
        missing=missing,
        unit=dataset.units[index - 1],
        unpacked=(lambda number: float(rounded(number)) * scale + offset) if is_scaled else None,
        files=tuple(dataset.files) if request.source.data is None else (),
    )


def _frame(dataset: Any, request: Request) -> Frame | None:
    if request.needs_frame and dataset.transform.is_identity and (dataset.gcps[0] or dataset.rpcs):
        raise InputError(
            "This raster is placed by control points, so its cells differ in size. "
            f"Warp it with gdalwarp FILE map.tif, or give their size as {option('spacing')}."
        )
    return Frame(dataset.transform, crs=dataset.crs or None) if _is_placed(dataset) else None


def _is_placed(dataset: Any) -> bool:
    return bool(dataset.crs) or not dataset.transform.is_identity


def _band(dataset: Any, band: int | None, holds: str) -> int:
    if band is None and sum(use.name != "alpha" for use in dataset.colorinterp) > 1:
        advice = f"Say which holds the {holds}, as in {option('band', 1)}."
        if holds in BESIDE_A_MAP:  # band chooses among the map's bands
            advice = _ON_ITS_OWN.format(holds)
        is_plain_tiff = dataset.driver == "GTiff" and not _is_placed(dataset)
        hint = f" {stack_advice()} {picture_advice()}" if holds == "costs" and is_plain_tiff else ""
        raise InputError(f"This raster has {dataset.count} bands. {advice}{hint}")
    check_band(band, dataset.count)
    if "complex" in dataset.dtypes[(band or 1) - 1]:
        raise InputError(f"This raster holds complex numbers, which can't be {holds}.")
    return band or 1
