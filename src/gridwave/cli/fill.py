"""gridwave fill"""

import re
import sys
import warnings
from typing import Any

import click
import numpy as np
from PIL import Image, ImageColor

import gridwave as gw
from gridwave.cli import options, output
from gridwave.errors import InputError
from gridwave.formats.files import Source, extension, naming, replacing
from gridwave.formats.pixels import Pixels
from gridwave.grid.arrays import allocate
from gridwave.runtime.slices import bands

_FORMATS = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".pgm", ".ppm", ".webp", ".tif", ".tiff")
_SETTINGS: dict[str, Any] = {".jpg": {"quality": 95}, ".jpeg": {"quality": 95}, ".webp": {"lossless": True}}


def _colour(text: str) -> tuple[int, ...]:
    text = "#" + text if re.fullmatch("[0-9a-fA-F]{6}", text) else text
    is_levels = text.replace(",", "").replace(" ", "").isdecimal()
    levels = list(map(int, text.split(","))) if is_levels else list(ImageColor.getrgb(text))
    if len(levels) not in (1, 3, 4) or max(levels) > 255:
        raise ValueError(text)
    return (*(levels * 3 if len(levels) == 1 else levels), 255)[:4]


_COLOUR = options.Value("COLOR", "a colour such as red, '#ff8800', 255,136,0 or a grey level", _colour)


@click.command("fill")
@click.argument("image", type=click.Path(allow_dash=True, readable=False))
@click.option("--at", "seed", type=options.CELL, required=True, help="Where to pour.")
@click.option("--color", "--colour", "colour", type=_COLOUR, required=True, help="red, '#ff8800' or 255,136,0.")
@click.option("--tolerance", type=options.NUMBER, default=0, help="How far each channel may differ, of 255.")
@click.option("--connectivity", type=click.Choice([4, 8]), default=4, help="8 also leaks through diagonals.")
@click.option("--out", type=click.Path(readable=False), required=True, metavar="FILE", help="The filled picture.")
@options.JSON
def command(image: str, seed: tuple[int, int], colour: tuple[int, ...], out: str, as_json: bool, **given: Any) -> None:
    """Pour a colour into a picture, as a paint bucket does."""
    source = Source(image, sys.stdin.buffer.read() if image == "-" else None)
    output.check_out(out, _FORMATS, source)
    with naming(image):
        pixels, paint, unit = _with_room_for(Pixels(source), colour)
    area = gw.flood(pixels, seed, connectivity=given["connectivity"], tolerance=given["tolerance"] * unit)
    np.copyto(pixels, paint, where=area[..., None])
    filled = Image.fromarray(pixels[..., 0] if len(paint) == 1 else pixels)
    kind = extension(out)
    holds_all = kind in (".png", ".tif", ".tiff")
    if not holds_all and ((filled.mode == "RGBA" and kind != ".webp") or (unit > 1 and kind != ".pgm")):
        raise InputError(f"A {kind} file can't hold this picture's transparency or depth. Save it as .png.")
    if kind == ".webp" and max(filled.size) > 16383:
        raise InputError("A .webp file can't hold more than 16,383 pixels a side. Save it as .png.")
    with replacing(out) as scratch:
        filled.save(scratch, **_SETTINGS.get(kind, {}))
    count = int(np.count_nonzero(area))
    output.print_json({"filled": count}) if as_json else print(f"Filled {output.counted(count, 'pixel')}")


def _with_room_for(picture: Pixels, colour: tuple[int, ...]) -> tuple[Any, Any, int]:
    """The pixels and the paint in the fewest channels that lose nothing, and the size of one level of 255."""
    colours, opacity = picture.band(slice(0, 1))
    has_alpha = opacity is not None or colour[3] < 255
    channels = 4 if has_alpha else 1 if colours.shape[2] == 1 and len(set(colour[:3])) == 1 else 3
    unit = 257 if channels == 1 and colours.dtype.kind == "f" else 1
    if picture.depth > 8 and unit == 1:
        warnings.warn("The filled picture has 8 bits a channel, where this one had 16.", stacklevel=1)
    pixels = allocate((*picture.shape, channels), np.uint16 if unit > 1 else np.uint8, "This picture")
    for rows in bands(picture.shape):
        colours, opacity = picture.band(rows)
        pixels[rows, :, :3] = np.rint(colours * unit) if colours.dtype.kind == "f" else colours
        if has_alpha:
            pixels[rows, :, 3] = 255 if opacity is None else opacity
    return pixels, np.array(colour[:channels], pixels.dtype) * unit, unit
