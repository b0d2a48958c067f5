"""Pictures: light is open, and dark is wall."""

import struct
import zlib
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import BmpImagePlugin, GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin, PpmImagePlugin

from gridwave.errors import GridwaveError, InputError, brief, printable
from gridwave.formats.files import Source
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import as_amount, check_sides
from gridwave.grid.grid import assemble
from gridwave.runtime import memory

# Image.open applies Pillow's size guard, which is a setting of the whole process. These classes don't.
_KINDS: dict[bytes, Callable[[BinaryIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"GIF8": GifImagePlugin.GifImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"BM": BmpImagePlugin.BmpImageFile,
    b"P": PpmImagePlugin.PpmImageFile,
}
# The most pixels that one byte of each format can stand for.
_DENSEST = {"PNG": 8 * 1032, "GIF": 4096, "JPEG": 1024, "BMP": 1 << 14, "PPM": 8}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, TypeError, struct.error, zlib.error)
_TURNS = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_270"}
_TURNS |= {7: "TRANSVERSE", 8: "ROTATE_90"}


class Pixels:
    """A decoded picture, read a band at a time."""

    def __init__(self, source: Source) -> None:
        head = source.head(26)
        kind = next((kind for magic, kind in _KINDS.items() if head.startswith(magic)), None)
        if kind is None:
            raise InputError("This isn't a PNG, PGM, BMP, GIF or JPEG picture.")
        with source.open() as file:
            try:
                self._image = _decoded(kind(file), source.size)
            except GridwaveError:
                raise
            except (*_DAMAGE, Image.DecompressionBombError) as error:
                raise InputError(f"The picture is cut short or damaged: {printable(str(error))}.") from None
        self.shape = self._image.height, self._image.width
        self.depth = head[24] if kind is PngImagePlugin.PngImageFile else 8

    def band(self, rows: slice) -> tuple[NDArray[Any], NDArray[Any] | None]:
        """Colours as (rows, cols, 1 or 3) and opacity or None, all from 0 to 255."""
        part = self._image.crop((0, rows.start, self.shape[1], rows.stop))
        key: Any = self._image.info.get("transparency")
        if part.mode in ("1", "L", "I", "I;16", "RGB"):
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


def _decoded(image: Image.Image, file_size: int) -> Image.Image:
    pixels = image.width * image.height
    if not pixels or pixels > file_size * _DENSEST.get(image.format or "", 1024):
        raise InputError(f"The header claims {image.height:,} × {image.width:,} pixels, which the file can't hold.")
    check_sides(image.size)
    memory.require(pixels * (1 if image.mode in ("1", "L", "P") else 4) + pixels // 8, "This picture")
    image.load()
    turn = _TURNS.get(image.getexif().get(0x0112, 1)) if image.format == "JPEG" else None  # as a camera was held
    return image.transpose(Image.Transpose[turn]) if turn else image


def read_picture(source: Source, threshold: float = 128, invert: bool = False) -> Grid:
    if as_amount(threshold, "threshold") > 255:
        raise InputError(f"threshold is a brightness, from 0 to 255; got {brief(threshold)}.")
    pixels = Pixels(source)

    def is_open(rows: slice) -> planes.Mask:
        colours, opacity = pixels.band(rows)
        # ITU-R 601 luma, in whole weights so that a grey keeps its exact value
        light = colours[..., 0] if colours.shape[2] == 1 else colours @ np.array([299.0, 587, 114]) / 1000
        if opacity is not None:
            light = 255 - (255.0 - light) * opacity / 255
        return light < threshold if invert else light >= threshold

    return assemble(pixels.shape, planes.pack(pixels.shape, is_open), 4)
