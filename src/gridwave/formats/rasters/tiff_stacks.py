"""A TIFF whose pages are the layers of a volume, through tifffile."""

import contextlib
import logging
import math
import re
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import GridwaveError, InputError, brief, need, option
from gridwave.formats.files import Source, reason
from gridwave.formats.pictures.pixels import luma
from gridwave.formats.pictures.threshold import find_threshold, is_floor
from gridwave.formats.raster import Raster, check_band
from gridwave.formats.rasters import tiff_tags
from gridwave.formats.rasters.look_alikes import refuse_look_alikes
from gridwave.formats.rasters.tiff_spacing import ome_pixels, stated_spacing
from gridwave.formats.request import Found, Request
from gridwave.grid import Frame, Grid, planes
from gridwave.grid.arrays import allocate, as_amount, as_map
from gridwave.grid.grid import assemble
from gridwave.grid.tiles import Tiles
from gridwave.runtime import memory

_DENSEST = 1 << 20  # the most bytes that one byte of a TIFF can stand for
_FREELY_LISTED = 1 << 20  # pages, some of which may be in other files


def read_stack(request: Request) -> Raster | Found:
    """The values are costs, as in any raster, or with `threshold` or `invert` they are brightness."""
    if request.has("threshold") or request.get("invert"):
        if request.has("walls", "costs", "nodata", "charge"):
            raise InputError(
                f"{option('threshold')} and {option('invert')} read the pages as pictures, "
                "which take no walls, costs or nodata."
            )
        return Found(_picture_grid(request))
    with _opened(request.source) as tiff:
        tags = _tags(tiff)
        values, frame = _calibrated(_channel(_layers(tiff, request), request.get("band")), tags), _frame(tags, request)
        nodata = float(tags[tiff_tags.NODATA]) if tiff_tags.NODATA in tags else None
    raster = Raster(values if values.dtype == bool else Tiles(values), frame=frame, nodata=nodata)
    if not tiff_tags.is_saved_grid(tags):
        refuse_look_alikes(raster, request, may_be_picture=True)
    return raster


def _tags(tiff: Any) -> tiff_tags.Tags:
    tags = {tag.code: tag.value for tag in reversed(tiff.pages.first.tags.values())}  # the first of each
    for code in tags.keys() & {tiff_tags.X_RESOLUTION, tiff_tags.Y_RESOLUTION}:
        tags[code] = tags[code][0] / (tags[code][1] or 1)
    return tags


def _calibrated(values: NDArray[Any], tags: tiff_tags.Tags) -> NDArray[Any]:
    scale, offset = tiff_tags.calibration(tags)
    if (scale, offset) == (1, 0):
        return values
    if (scale, offset) == (1, -32768) and values.dtype == np.uint16:
        return np.asarray(values ^ 0x8000).view(np.int16)
    memory.require(16 * values.size, "This TIFF stack")
    return np.asarray(values * scale + offset)


def _picture_grid(request: Request) -> Grid:
    source, band, invert = request.source, request.get("band"), request.get("invert")
    threshold = request.get("threshold")
    by_value = f"To cut a scan by its own values, give their range as walls, as in {option('walls', '0-499')}."
    if threshold is not None and as_amount(threshold, "threshold") > 255:
        raise InputError(f"threshold is a brightness, from 0 to 255; got {brief(threshold)}. {by_value}")
    with _opened(source) as tiff:
        tags, page = _tags(tiff), tiff.pages.first
        values, frame = _calibrated(_layers(tiff, request), tags), _frame(tags, request)
        look = page.photometric.name
        palette = page.colormap.T / (257 if page.colormap.max() > 255 else 1) if look == "PALETTE" else None
    if values.dtype not in (bool, np.uint8, np.uint16):
        raise InputError(f"This TIFF holds measurements, not brightness, so it takes no picture option. {by_value}")
    is_colour = look == "RGB" and band is None and values.shape[3] >= 3
    values = values[..., :3] if is_colour else _channel(values, band)[..., None]
    level = 1 / 255 if values.dtype == bool else np.iinfo(values.dtype).max // 255

    lines = values.reshape(-1, *values.shape[2:])  # the layers, one below the other

    def greys(rows: slice) -> NDArray[np.uint16]:
        light = luma(lines[rows]) / level if palette is None else luma(palette[lines[rows, :, 0].astype(np.uint16)])
        return np.asarray(np.rint(257 * (255 - light if look == "MINISWHITE" else light)), np.uint16)

    least = find_threshold(lines.shape[:2], greys, True) if threshold is None else threshold

    def is_open(layers: slice) -> planes.Mask:
        first, last, _ = layers.indices(len(values))
        rows = slice(first * values.shape[1], last * values.shape[1])
        return is_floor(greys(rows), least, bool(invert)).reshape(-1, *values.shape[1:3])

    return assemble(values.shape[:3], planes.pack(values.shape[:3], is_open), None, frame)


@contextlib.contextmanager
def _opened(source: Source) -> Iterator[Any]:
    """tifffile only logs that pages are lost, and would give a volume without them."""
    tifffile, thread, faults = need("tifffile", "tiff", "A TIFF stack"), threading.get_ident(), []

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread and re.search("page offset|missing|corrupt", record.getMessage()):
            faults.append(record.getMessage())
        return record.thread != thread

    logging.getLogger("tifffile").addFilter(note)
    try:
        with source.open() as file, tifffile.TiffFile(file) as tiff:
            if tiff.is_ome:
                _check_ome(tiff.ome_metadata, source.size)
            yield tiff
    except (GridwaveError, MemoryError):
        raise
    except Exception as error:  # its decoders share no class of error
        faults.append(str(error))
    finally:
        logging.getLogger("tifffile").removeFilter(note)
    if faults:
        raise InputError(f"The TIFF is cut short or damaged: {reason(faults[0])}.")


def _check_ome(notes: str, file_size: int) -> None:
    """tifffile expands the XML, and lists every page that it claims, before it looks for any."""
    pages = sum(math.prod(int(pixels.get(f"Size{axis}", 1)) for axis in "ZCT") for pixels in ome_pixels(notes))
    if pages > max(file_size, _FREELY_LISTED):
        raise InputError(f"The header claims {pages:,} pages, which the file can't hold.")


def _layers(tiff: Any, request: Request) -> NDArray[Any]:
    """The pixels, by layer, row, column and channel."""
    series = tiff.series[0]
    if series.dtype.kind not in "biuf":
        raise InputError(f"This TIFF holds {series.dtype}, and a map needs real numbers.")
    shape, axes, pages = series.shape, series.axes, None
    if len(tiff.series) > 1 and len(series) == 1 and axes in ("YX", "YXS", "SYX"):  # each page was written by itself
        pages = [page.aspage() for page in tiff.pages if not (page.is_reduced or page.is_mask)]
        if any((page.shape, page.dtype) != (shape, series.dtype) for page in pages):
            raise InputError("The pages of this TIFF differ in size or type, so they don't make a volume.")
        shape, axes = (len(pages), *shape), "Z" + axes
    elif len(tiff.series) > 1:
        raise InputError(f"This TIFF holds {len(tiff.series)} separate images. Save the one that is the map by itself.")
    size = math.prod(shape) * series.dtype.itemsize
    if size > _DENSEST * request.source.size:
        raise InputError(f"The header claims the shape {shape}, which the file can't hold.")
    memory.require(2 * size, "This TIFF stack")
    if pages is None:
        values = series.asarray()
    else:
        values = allocate(shape, series.dtype, "This TIFF stack")
        for layer, page in zip(values, pages, strict=True):
            layer[...] = page.asarray()
    if tiff.is_shaped and values.ndim == 3 and "axes" not in tiff.shaped_metadata[0]:
        axes = "ZYX"  # an array as it was written, though tifffile took a short axis for colour
    values = _in_order(values, axes, request)
    as_map(values[..., 0], "The volume", says_volume=True)
    return values


def _in_order(values: NDArray[Any], axes: str, request: Request) -> NDArray[Any]:
    others = [at for at, axis in enumerate(axes) if axis not in "YX" and values.shape[at] > 1]
    channels = [at for at in others if axes[at] in ("CST" if request.has("band") else "CS")]
    layers = [at for at in others if at not in channels] or ([] if request.has("band") else channels[:1])
    if len(layers) == 1 and axes[layers[0]] in "TC" and not request.has("spacing"):
        raise InputError(
            f"This TIFF's pages are {'times' if axes[layers[0]] == 'T' else 'channels'}, not layers. Pick one, as in "
            f"{option('band', 1)}. If they are layers, give their depth, height and width as {option('spacing')}."
        )
    channels = [at for at in channels if at not in layers]
    if len(layers) > 1 or len(channels) > 1:
        raise InputError(f"This TIFF holds many volumes: its axes are {axes}, of shape {values.shape}. Save just one.")
    order = [*layers, axes.index("Y"), axes.index("X"), *channels]
    depth = values.shape[layers[0]] if layers else 1
    rows, cols = (values.shape[axes.index(axis)] for axis in "YX")
    return np.moveaxis(values, order, range(len(order))).reshape(depth, rows, cols, -1)


def _channel(values: NDArray[Any], band: int | None) -> NDArray[Any]:
    count = values.shape[3]
    if band is None and count > 1:
        raise InputError(f"This TIFF has {count} channels. Say which holds the map, as in {option('band', 1)}.")
    check_band(band, count)
    return np.ascontiguousarray(values[..., (band or 1) - 1], values.dtype.newbyteorder("="))


def _frame(tags: tiff_tags.Tags, request: Request) -> Frame | None:
    if request.needs_frame and any(tag in tags for tag in tiff_tags.PLACING):
        raise InputError(f"A GeoTIFF gives no depth. Give a cell's depth, height and width as {option('spacing')}.")
    return stated_spacing(tags, "ZYX") if request.needs_frame else None
