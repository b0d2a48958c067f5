"""Decodes a picture."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import BmpImagePlugin, GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin, PpmImagePlugin

from gridwave.errors import InputError
from gridwave.formats.files import Source, refusing_damage
from gridwave.formats.raster import several_pages
from gridwave.formats.rasters.tiff_tags import has_pages
from gridwave.grid.arrays import check_sides
from gridwave.runtime import memory


def _tiff(file: BinaryIO) -> Image.Image:
    from PIL import TiffImagePlugin

    image = TiffImagePlugin.TiffImageFile(file)
    if image.mode in ("F", "I", "I;16S", "LAB"):
        raise InputError("This TIFF holds measurements, not brightness. Read it as a raster, with no picture option.")
    return image


def _webp(file: BinaryIO) -> Image.Image:
    from PIL import WebPImagePlugin

    if not WebPImagePlugin.SUPPORTED:
        raise InputError("This Pillow was built without WebP. Convert the picture to PNG.")
    return WebPImagePlugin.WebPImageFile(file)


# Image.open applies Pillow's size guard, which is a setting of the whole process. The first five don't.
_KINDS: dict[bytes, Callable[[BinaryIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"GIF8": GifImagePlugin.GifImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"BM": BmpImagePlugin.BmpImageFile,
    b"P": PpmImagePlugin.PpmImageFile,
    b"II": _tiff,
    b"MM": _tiff,
    b"RIFF": _webp,
}
# The most pixels that one byte of each format can stand for.
_DENSEST = {"PNG": 8 * 1032, "GIF": 4096, "JPEG": 1024, "BMP": 1 << 14, "PPM": 8, "TIFF": 1 << 20, "WEBP": 1 << 24}
_TURNS = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_270"}
_TURNS |= {7: "TRANSVERSE", 8: "ROTATE_90"}


class Pixels:
    """A decoded picture, read a band at a time."""

    def __init__(self, source: Source) -> None:
        head = source.head(26)
        kind = next((kind for magic, kind in _KINDS.items() if head.startswith(magic)), None)
        if kind is None:
            raise InputError("This isn't a PNG, PGM, BMP, GIF, JPEG, WebP or TIFF picture.")
        if has_pages(source):
            raise several_pages()
        with source.open() as file, refusing_damage("The picture is cut short or damaged"):
            try:
                self._image = _decoded(kind(file), source.size)
            except Image.DecompressionBombError:
                raise InputError("The picture is too large for Pillow to read in this format. Use PNG.") from None
        self.shape = self._image.height, self._image.width
        self.depth = head[24] if kind is PngImagePlugin.PngImageFile else 8
        self.is_lossy = head.startswith((b"\xff\xd8", b"RIFF"))
        palette = (
            self._image.getpalette() if self._image.mode == "P" and not self._image.has_transparency_data else None
        )
        self.is_bilevel = self._image.mode == "1" or palette in ([0, 0, 0, 255, 255, 255], [255, 255, 255, 0, 0, 0])

    def band(self, rows: slice, cols: slice | None = None) -> tuple[NDArray[Any], NDArray[Any] | None]:
        """Colours as (rows, cols, 1 or 3) and opacity or None, all from 0 to 255."""
        cols = cols or slice(0, self.shape[1])
        part = self._image.crop((cols.start, rows.start, cols.stop, rows.stop))
        key: Any = self._image.info.get("transparency")
        if part.mode in ("1", "L", "I", "I;16", "I;16B", "RGB"):
            raw = np.atleast_3d(np.asarray(part.convert("L") if part.mode == "1" else part))
            # Pillow widens or narrows the pixels to 8 bits, but may leave the transparent colour as stored.
            if key is not None and self.depth < 8 and key < 1 << self.depth:
                key = key * 255 // ((1 << self.depth) - 1)
            elif key is not None and self.depth == 16 and part.mode == "RGB":
                key = np.right_shift(key, 8)
            opacity = None if key is None else np.where((raw == key).all(axis=2), 0, 255)
            return (raw / 257 if part.mode.startswith("I") else raw), opacity
        if part.mode == "P" and key is None:
            colours = np.zeros((256, 3), np.uint8)
            listed = np.reshape(part.getpalette() or [], (-1, 3))
            colours[: len(listed)] = listed
            is_grey = (colours == colours[:, :1]).all()
            return colours[:, : 1 if is_grey else 3].take(np.asarray(part), axis=0), None
        rgba = np.asarray(part.convert("RGBA"))
        return rgba[..., :3], rgba[..., 3]

    def greys(self, rows: slice) -> NDArray[Any]:
        """Brightness on a white page, in 8 bits, or in 16 if the picture is as deep."""
        image = self._image
        if image.mode.startswith("I") and "transparency" not in image.info:
            return np.asarray(image.crop((0, rows.start, image.width, rows.stop))).astype(np.uint16)
        if "transparency" in image.info and image.mode != "P":
            light = luma(self.on_white(rows))
            return (
                np.asarray(np.rint(light * 257), np.uint16)
                if image.mode.startswith("I")
                else np.asarray(np.rint(light), np.uint8)
            )
        part = image.crop((0, rows.start, image.width, rows.stop))
        if not part.has_transparency_data:
            return np.asarray(part.convert("L"))
        page, part = Image.new("L", part.size, 255), part if part.mode == "RGBA" else part.convert("RGBA")
        page.paste(part.convert("L"), mask=part)
        return np.asarray(page)

    def on_white(self, rows: slice, cols: slice | None = None) -> NDArray[Any]:
        """Red, green and blue, as they look on a white page."""
        colours, opacity = self.band(rows, cols)
        if opacity is not None:
            colours = 255 - (255.0 - colours) * opacity[..., None] / 255
        return np.broadcast_to(colours, (*colours.shape[:2], 3))


def _decoded(image: Image.Image, file_size: int) -> Image.Image:
    pixels = image.width * image.height
    if not pixels or pixels > file_size * _DENSEST.get(image.format or "", 1024):
        raise InputError(f"The header claims {image.height:,} × {image.width:,} pixels, which the file can't hold.")
    check_sides(image.size)
    stored = pixels * (1 if image.mode in ("1", "L", "P") else 4)
    memory.require(stored + pixels // 8 + 32 * image.width, "This picture")  # a band is at least one row, in floats
    if image.format == "TIFF" and not image.getexif().get(0x0112, 1) > 1:
        image.im = Image.new(image.mode, image.size, None).im  # Pillow's guard is met only if it allocates this itself
    image.load()
    if image.format == "TIFF":  # Pillow turns it, and inverts MinIsWhite in 8 bits but not in 16
        is_negative = image.mode.startswith("I;16") and image.getexif().get(0x0106) == 0
        return Image.fromarray(~np.asarray(image).astype(np.uint16)) if is_negative else image
    turn = _TURNS.get(image.getexif().get(0x0112, 1))  # as a camera was held
    return image.transpose(Image.Transpose[turn]) if turn else image


def luma(colours: NDArray[Any]) -> NDArray[Any]:
    """Brightness by ITU-R 601, in whole weights so that a grey keeps its exact value."""
    return colours[..., 0] if colours.shape[2] == 1 else colours @ np.array([299.0, 587, 114]) / 1000
