"""A picture with all that its file holds, to be painted on and written again.

Pillow has no colour of 16 bits, and knows no place in the world. Pictures with either go through GDAL.
"""

import os
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, PngImagePlugin, TiffImagePlugin, WebPImagePlugin

from gridwave.errors import InputError, need, option
from gridwave.formats.files import Source, extension, refusing_damage
from gridwave.formats.pictures.pixels import Pixels
from gridwave.formats.results.rasters import write_geotiff
from gridwave.formats.results.replacing import binary_file
from gridwave.grid.arrays import allocate
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_TIFFS = (".tif", ".tiff")
_GEO_TAGS = {33550, 33922, 34264, 34735, 42113}  # GeoTIFF's scale, tie points, transform and keys, and GDAL's nodata
_WORLD_FILES = {".png": ".pgw", ".jpg": ".jgw", ".jpeg": ".jgw", ".tif": ".tfw", ".tiff": ".tfw", ".bmp": ".bpw"}
_ANIMATED: dict[bytes, Any] = {
    b"GIF8": GifImagePlugin.GifImageFile,
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
}
_LONGEST_SIDES = {".webp": 16_383, ".jpg": 65_500, ".jpeg": 65_500, ".gif": 65_535}
_SETTINGS: dict[str, Any] = {".jpg": {"quality": 95}, ".jpeg": {"quality": 95}, ".webp": {"lossless": True}}


@dataclass(frozen=True)
class Canvas:
    pixels: NDArray[Any]  # (rows, cols, channels), of 8 or 16 bits. An even count of channels ends with opacity.
    place: dict[str, Any] = field(default_factory=dict)  # as a profile of rasterio's
    nodata: float | None = None
    palette: dict[int, tuple[int, ...]] = field(default_factory=dict)  # if the pixels are a raster's classes

    def seen(self) -> NDArray[Any]:
        """The colours, masked where there is no data."""
        colours = self.pixels
        if self.palette:
            memory.require(12 * colours.size, "This picture")
            colours = np.array(list(self.palette.values()), colours.dtype)[colours[..., 0]]
            colours *= np.iinfo(colours.dtype).max // 255
        if self.nodata is None:
            return colours
        missing = (self.pixels == self.nodata).all(axis=2, keepdims=True)
        return np.ma.array(colours, mask=np.broadcast_to(missing, colours.shape))


def read_canvas(source: Source) -> Canvas:
    with refusing_damage("The picture is cut short or damaged"):
        needs_gdal, has_frames = _inspected(source)
    if has_frames:
        raise InputError(
            "This picture has several frames or pages, and a filled copy would have one. Save the one to fill as a "
            f"picture of its own. To fill a TIFF's pages as a volume, pass {option('at', 'L,R,C')}."
        )
    if needs_gdal:
        return _through_gdal(source)
    picture = Pixels(source)
    colours, opacity = picture.band(slice(0, 1))
    count, is_deep = colours.shape[2], colours.dtype.kind == "f"
    pixels = allocate(
        (*picture.shape, count + (opacity is not None)), np.uint16 if is_deep else np.uint8, "This picture"
    )
    unit = 257 if is_deep else 1
    for rows in bands(picture.shape):
        colours, opacity = picture.band(rows)
        pixels[rows, :, :count] = np.rint(colours * unit) if is_deep else colours
        if opacity is not None:
            pixels[rows, :, count] = opacity * unit
    return Canvas(pixels)


def _inspected(source: Source) -> tuple[bool, bool]:
    """Whether it needs GDAL, and whether it has several frames."""
    head, stem = source.head(256), os.path.splitext(source.path)[0]
    has_world_file = any(
        os.path.isfile(stem + end) for end in (_WORLD_FILES.get(extension(source.path), ".wld"), ".wld")
    )
    if (netpbm := re.match(rb"P[36](?:(?:\s|#.*\n)+(\d+)){3}", head)) and int(netpbm[1]) > 255:
        raise InputError("A PPM's colours are read to 8 bits, and this one has more. Convert it to PNG.")
    with source.open() as file:
        if head.startswith((b"II*\0", b"MM\0*", b"II+\0")):
            tags = TiffImagePlugin.ImageFileDirectory_v2(head[: 16 if head[2:3] == b"+" else 8])
            file.seek(tags.next)
            tags.load(file)
            bits = tags.get(TiffImagePlugin.BITSPERSAMPLE, (1,))
            if has_world_file or _GEO_TAGS & tags.keys() or (len(bits) > 1 and max(bits) > 8):
                return True, False  # GDAL tells its pages from its overviews
            return False, bool(tags.next)
        is_deep_colour = head.startswith(b"\x89PNG") and head[24] == 16 and head[25] != 0
        opened = next((reader(file) for magic, reader in _ANIMATED.items() if head.startswith(magic)), None)
        return has_world_file or is_deep_colour, getattr(opened, "is_animated", False)


def _through_gdal(source: Source) -> Canvas:
    rasterio = need("rasterio", "geo", "A picture with georeferencing, or with colours of 16 bits,")
    drivers = ["GTiff", "PNG", "JPEG", "BMP"]
    with refusing_damage("The picture is cut short or damaged"), warnings.catch_warnings(), rasterio.Env():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with rasterio.MemoryFile(source.data) as held:
            name = os.path.abspath(source.path) if source.data is None else held.name
            with rasterio.DatasetReader(name, driver=drivers) as raster:
                return _canvas_of(raster)


def _canvas_of(raster: Any) -> Canvas:
    uses = [use.name for use in raster.colorinterp]
    has_extra_band = raster.count > 4 or (raster.count % 2 == 0 and uses[-1] != "alpha")
    is_measured = raster.dtypes[0] not in ("uint8", "uint16") or (raster.scales[0], raster.offsets[0]) != (1, 0)
    if is_measured or has_extra_band or raster.subdatasets:
        raise InputError("This raster holds measurements or several pages, and fill takes one picture. Use gw.flood.")
    palette = raster.colormap(1) if uses == ["palette"] else {}
    is_masked = [flag.name for flag in raster.mask_flag_enums[0]] in (["per_dataset"], ["per_dataset", "nodata"])
    if palette and is_masked:
        raise InputError("This raster has both a palette and a mask, which fill can't keep. Give it a nodata instead.")
    pixels = allocate((*raster.shape, raster.count + is_masked), raster.dtypes[0], "This picture")
    for rows in bands(raster.shape):
        window = (rows.start, rows.stop), (0, raster.width)
        pixels[rows, :, : raster.count] = np.moveaxis(raster.read(window=window), 0, 2)
        if is_masked:
            pixels[rows, :, -1] = (raster.read_masks(1, window=window) > 0) * np.iinfo(pixels.dtype).max
    points, crs = raster.gcps
    place = {"gcps": points, "crs": crs} if points else {}
    if raster.crs or not raster.transform.is_identity:
        place = {"transform": raster.transform, "crs": raster.crs}
    return Canvas(pixels, place, None if is_masked else raster.nodata, palette)


def write_canvas(path: str, canvas: Canvas) -> None:
    pixels, kind = canvas.pixels, extension(path)
    channels, is_deep = pixels.shape[2], pixels.dtype == np.uint16
    is_raster = bool(canvas.place or canvas.palette) or canvas.nodata is not None
    if is_raster and kind not in _TIFFS:
        raise InputError(f"A {kind} file can't hold this picture's georeferencing or nodata. Save it as .tif.")
    holds_all = kind in (".png", *_TIFFS)
    if not holds_all and ((channels == 4 and kind != ".webp") or (is_deep and (kind, channels) != (".pgm", 1))):
        raise InputError(f"A {kind} file can't hold this picture's transparency or depth. Save it as .png.")
    if kind in _LONGEST_SIDES and max(pixels.shape[:2]) > _LONGEST_SIDES[kind]:
        raise InputError(f"A {kind} file can't hold more than {_LONGEST_SIDES[kind]:,} pixels a side. Save it as .png.")
    if kind in _TIFFS and (is_raster or (is_deep and channels > 1)):
        _write_geotiff(path, canvas)
        return
    with binary_file(path) as file:
        if is_deep and channels > 1:
            file.write(_deep_png(pixels))
        else:
            image = Image.fromarray(pixels[..., 0] if channels == 1 else pixels)
            image.save(file, Image.registered_extensions()[kind], **_SETTINGS.get(kind, {}))


def _write_geotiff(path: str, canvas: Canvas) -> None:
    channels = canvas.pixels.shape[2]
    profile = canvas.place | {"nodata": canvas.nodata}
    if channels > 1:
        profile |= {"photometric": "rgb"} | ({"alpha": "yes"} if channels == 4 else {})
    write_geotiff(
        path, canvas.pixels, profile, lambda raster: canvas.palette and raster.write_colormap(1, canvas.palette)
    )


def _deep_png(pixels: NDArray[Any]) -> bytes:
    rasterio = need("rasterio", "geo", "A picture with colours of 16 bits")
    rows, cols, count = pixels.shape
    memory.require(3 * pixels.nbytes, "Writing this picture")
    with warnings.catch_warnings(), rasterio.MemoryFile() as held:
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with held.open(driver="PNG", height=rows, width=cols, count=count, dtype=pixels.dtype) as raster:
            raster.write(np.moveaxis(pixels, 2, 0))
        return bytes(held.read())
