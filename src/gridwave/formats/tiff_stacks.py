"""A TIFF whose pages are the layers of a volume, through tifffile."""

import contextlib
import logging
import math
import re
import threading
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import GridwaveError, InputError, brief, warn
from gridwave.formats.files import Source, need, reason
from gridwave.formats.rasters import Raster, check_band, raster_grid, seems_a_picture
from gridwave.formats.replacing import remove_sidecars, replacing
from gridwave.formats.tiff_spacing import stated_spacing
from gridwave.grid import Frame, Grid, planes
from gridwave.grid.arrays import allocate, as_amount, as_map
from gridwave.grid.frame import Spacing, frame_or_spacing
from gridwave.grid.grid import assemble
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_NODATA_TAG = 42113  # GDAL's
_DENSEST = 1 << 20  # the most bytes that one byte of a TIFF can stand for
_FREELY_LISTED = 1 << 20  # pages, some of which may be in other files
_AS_PICTURES = "To read it as pictures, whose dark pixels are walls, pass --threshold 128 (threshold=128)."
_BY_VALUE = 'To cut a scan by its own values, give their range as walls, as in --walls 0-499 (walls="0-499").'


def read_stack(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    charge: str | None = None,
    nodata: float | None = None,
    band: int | None = None,
    threshold: float | None = None,
    invert: bool = False,
) -> Grid:
    """The values are costs, as in any raster, or with `threshold` or `invert` they are brightness."""
    has_no_meaning = walls is None and costs is None and nodata is None
    if threshold is not None or invert:
        if not has_no_meaning or charge is not None:
            raise InputError("threshold and invert read the pages as pictures, which take no walls, costs or nodata.")
        return _picture_grid(source, band, 128 if threshold is None else threshold, invert)
    with _opened(source) as tiff:
        values, page, frame = _channel(_layers(tiff, source), band), tiff.pages.first, _frame(tiff, source)
        stated = page.tags.valueof(_NODATA_TAG)
        raster = Raster(Tiles(values.view(np.uint8) if values.dtype == bool else values), None, frame)
        raster.add_nodata(None if stated is None else float(stated))
    if has_no_meaning and values.dtype == bool:
        return Grid(values, moves=6, frame=frame)
    if has_no_meaning and source.needs_walls and stated is None:
        _warn_unless_costs(raster)
    raster.add_nodata(nodata)
    return raster_grid(source, raster, walls, costs, charge or "mean")


def _warn_unless_costs(raster: Raster) -> None:
    values = raster.tiles.values
    if seems_a_picture(raster):
        warn(f"This TIFF is black and white, but its values are read as costs. {_AS_PICTURES}")
    elif _is_mask(values):
        advice = "If 0 is a wall, pass --walls 0 (walls=[0])."
        warn(f"This TIFF seems to be a mask, but its values are read as costs. {advice}")


def _is_mask(values: NDArray[Any]) -> bool:
    """It holds 0 and one other whole number. What a scan's mask marks may be a tiny share of it."""
    if values.dtype.kind not in "iu" or values.min() != 0 or not (top := values.max()):
        return False
    return all(((values[band] == 0) | (values[band] == top)).all() for band in bands(values.shape))


def _picture_grid(source: Source, band: int | None, threshold: float, invert: bool) -> Grid:
    from gridwave.formats.pictures.pixels import luma

    if as_amount(threshold, "threshold") > 255:
        raise InputError(f"threshold is a brightness, from 0 to 255; got {brief(threshold)}. {_BY_VALUE}")
    with _opened(source) as tiff:
        values, page, frame = _layers(tiff, source), tiff.pages.first, _frame(tiff, source)
        look = page.photometric.name
        palette = page.colormap.T / (257 if page.colormap.max() > 255 else 1) if look == "PALETTE" else None
    if values.dtype not in (bool, np.uint8, np.uint16):
        raise InputError(f"This TIFF holds measurements, not brightness, so it takes no picture option. {_BY_VALUE}")
    is_colour = look == "RGB" and band is None and values.shape[3] >= 3
    values = values[..., :3] if is_colour else _channel(values, band)[..., None]
    level = 1 / 255 if values.dtype == bool else np.iinfo(values.dtype).max // 255

    def is_open(layers: slice) -> planes.Mask:
        pixels = values[layers].reshape(-1, *values.shape[2:])
        light = luma(pixels) / level if palette is None else luma(palette[pixels[..., 0].astype(np.uint16)])
        light = 255 - light if look == "MINISWHITE" else light
        return (light < threshold if invert else light >= threshold).reshape(-1, *values.shape[1:3])

    return assemble(values.shape[:3], planes.pack(values.shape[:3], is_open), 6, frame)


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
    if re.search("<!(ENTITY|ATTLIST)", notes):
        raise InputError("This TIFF's notes declare an XML entity or default, which OME never does.")
    pages = sum(
        math.prod(int(pixels.get(f"Size{axis}", 1)) for axis in "ZCT")
        for pixels in ElementTree.fromstring(notes).iterfind(".//{*}Pixels")
    )
    if pages > max(file_size, _FREELY_LISTED):
        raise InputError(f"The header claims {pages:,} pages, which the file can't hold.")


def _layers(tiff: Any, source: Source) -> NDArray[Any]:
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
        warn(f"This TIFF holds {len(tiff.series)} images, and only the first is read.")
    size = math.prod(shape) * series.dtype.itemsize
    if size > _DENSEST * source.size:
        raise InputError(f"The header claims the shape {shape}, which the file can't hold.")
    memory.require(2 * size, "This TIFF stack")
    if pages is None and _has_codec(tiff.pages.first):
        values = series.asarray()
    else:
        values = _read_pages(source, pages or list(series), series.dtype).reshape(shape)
    if tiff.is_shaped and values.ndim == 3:  # an array as it was written, though tifffile took a short axis for colour
        axes = "ZYX"
    values = _in_order(values, axes)
    as_map(values[..., 0], "The volume", says_volume=True)
    return values


def _has_codec(page: Any) -> bool:
    tables = need("tifffile", "tiff", "A TIFF stack").TIFF
    return page.compression in tables.DECOMPRESSORS and page.predictor in tables.UNPREDICTORS


def _read_pages(source: Source, pages: list[Any], dtype: Any) -> NDArray[Any]:
    """Pillow decodes LZW and JPEG, for which tifffile would need another package."""
    from PIL.TiffImagePlugin import TiffImageFile

    first = pages[0].keyframe
    values = allocate((len(pages), *first.shape), dtype, "This TIFF stack")
    with source.open() as file:
        image = None if _has_codec(first) else TiffImageFile(file)
        if image and first.photometric.name == "MINISWHITE":  # whose values Pillow turns over
            raise InputError("This TIFF's compression needs another package. Run: pip install imagecodecs")
        for layer, page in zip(values, pages, strict=True):
            if image:
                image.seek(page.index)
            layer[...] = np.asarray(image) if image else page.asarray()
    return values


def _in_order(values: NDArray[Any], axes: str) -> NDArray[Any]:
    others = [at for at, axis in enumerate(axes) if axis not in "YX" and values.shape[at] > 1]
    channels = [at for at in others if axes[at] in "CS"]
    layers = [at for at in others if at not in channels] or channels[:1]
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
        raise InputError(f"This TIFF has {count} channels. Say which holds the map, as in --band 1 (band=1).")
    check_band(band, count)
    return np.ascontiguousarray(values[..., (band or 1) - 1], values.dtype.newbyteorder("="))


def _frame(tiff: Any, source: Source) -> Frame | None:
    sizes = None if source.has_spacing else stated_spacing(tiff)
    return None if sizes is None else frame_or_spacing(None, sizes, (1, 1, 1))


def write_stack(path: str, values: NDArray[Any], nodata: float | None, frame: Frame | None) -> None:
    """As OME-TIFF, which holds the spacing. A fourth axis becomes the channels."""
    tifffile = need("tifffile", "tiff", "A TIFF stack")
    values = _storable(values)
    metadata: dict[str, Any] = {"axes": "ZYX" if values.ndim == 3 else "ZCYX"}
    if isinstance(frame, Spacing):
        metadata |= {f"PhysicalSize{axis}": size for axis, size in zip("ZYX", frame.sizes, strict=True)}
    with replacing(path) as scratch:
        tifffile.imwrite(
            scratch,
            values if values.ndim == 3 else np.moveaxis(values, 3, 1),
            ome=True,
            bigtiff=values.nbytes > 2**32 - 2**26,
            photometric="minisblack",
            compression="zlib",
            metadata=metadata,
            extratags=[] if nodata is None else [(_NODATA_TAG, "s", 0, str(nodata), False)],
        )
    remove_sidecars(path)


def _storable(values: NDArray[Any]) -> NDArray[Any]:
    """OME has no 64-bit integers, and only two sizes of float."""
    dtype: Any = values.dtype
    if dtype.kind == "f":
        dtype = np.float32 if dtype.itemsize <= 4 else np.float64
    elif dtype.itemsize == 8:
        reach = max(-int(values.min()), int(values.max()))
        if reach > 2**53:
            raise InputError("These whole numbers are too large for a TIFF stack. Save them as .npy instead.")
        dtype = np.int32 if reach < 2**31 else np.float64
    if dtype != values.dtype:
        memory.require(8 * values.size, "Saving this TIFF stack")
    return values.astype(dtype, copy=False)
