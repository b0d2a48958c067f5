"""gridwave fill"""

import math
import re
import warnings
from typing import Any

import click
import numpy as np
from PIL import Image, ImageColor

import gridwave as gw
from gridwave.cli import options, out_file, output, values
from gridwave.cli.places import given_cell
from gridwave.errors import InputError
from gridwave.formats.files import Source, extension, naming, read_standard_input
from gridwave.formats.loading import read
from gridwave.formats.pictures.pixels import Pixels
from gridwave.formats.replacing import replacing
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.runtime.slices import bands

_FORMATS = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".pgm", ".ppm", ".webp", ".tif", ".tiff")
_VOLUME_FORMATS = (".npy", ".tif", ".tiff", ".zarr", ".json", ".csv")
_LONGEST_SIDES = {".webp": 16_383, ".jpg": 65_500, ".jpeg": 65_500, ".gif": 65_535}
_SETTINGS: dict[str, Any] = {".jpg": {"quality": 95}, ".jpeg": {"quality": 95}, ".webp": {"lossless": True}}


def _colour(text: str) -> tuple[int, ...]:
    text = "#" + text if re.fullmatch("[0-9a-fA-F]{6}", text) else text
    is_levels = text.replace(",", "").replace(" ", "").isdecimal()
    levels = list(map(int, text.split(","))) if is_levels else list(ImageColor.getrgb(text))
    if len(levels) not in (1, 3, 4) or not all(0 <= level <= 255 for level in levels):
        raise ValueError(text)
    return (*(levels * 3 if len(levels) == 1 else levels), 255)[:4]


_COLOUR = values.Value("COLOR", "a colour such as red, '#ff8800', 255,136,0 or a grey level", _colour)
_LEVEL = values.Value("N", "a number, since --at L,R,C or --stack means a volume", float)


@click.command("fill")
@click.argument("image", type=values.FILE)
@click.option("--at", "seed", type=values.CELL, required=True, help="Where to pour.")
@click.option(
    "--color",
    "--colour",
    "colour",
    metavar="COLOR",
    required=True,
    help="red, '#ff8800' or 255,136,0. In a volume, a number.",
)
@click.option("--tolerance", type=values.NUMBER, default=0, help="How far each channel may differ, of 255.")
@click.option(
    "--connectivity", type=values.CONNECTIVITY, help="8, or in a volume 18 or 26, also leaks through diagonals."
)
@click.option("--stack", is_flag=True, help="The pages of a TIFF are a volume. --at L,R,C says so too.")
@click.option("--out", type=values.NEW_FILE, required=True, metavar="FILE", help="The filled picture.")
@options.JSON
def command(image: str, seed: Cell, colour: str, out: str, as_json: bool, **given: Any) -> None:
    """Pour a colour into a picture, as a paint bucket does, or a number into a volume."""
    if len(seed) == 3 or given["stack"]:
        count, noun = _fill_volume(image, seed, _converted(_LEVEL, colour), out, given), "cell"
    else:
        count, noun = _fill_picture(image, seed, _converted(_COLOUR, colour), out, given), "pixel"
    if as_json:
        output.print_json({"filled": count})
    else:
        print(f"Filled {output.counted(count, noun)}")


def _converted(kind: values.Value, colour: str) -> Any:
    context = click.get_current_context()
    return kind.convert(colour, next(each for each in context.command.params if each.name == "colour"), context)


def _fill_volume(file: str, seed: Cell, level: float, out: str, given: options.Options) -> int:
    if extension(file) in _FORMATS and extension(file) not in _VOLUME_FORMATS:
        raise InputError("This is a picture, where --at is ROW,COL. A volume is a TIFF stack, a .npy or a .zarr.")
    grid, source = read(file, {"stack": True, "walls": []})
    seed = given_cell(seed, grid, "--at")
    out_file.check_out(out, _VOLUME_FORMATS, source, axes=3)
    if grid.tiles is None or grid.tiles.dtype.kind not in "iuf":
        raise InputError("fill pours a number into a volume of numbers, and this one holds text.")
    volume = allocate(grid.shape, grid.tiles.dtype, "The filled volume")
    volume[...] = grid.tiles
    if not _can_hold(volume.dtype, level):
        raise InputError(f"--color: this volume holds {volume.dtype}, which can't be {level:g}.")
    area = gw.flood(volume, seed, connectivity=given["connectivity"] or 6, tolerance=given["tolerance"])
    volume[area] = level
    gw.save(out, volume, like=grid)
    return int(np.count_nonzero(area))


def _can_hold(dtype: np.dtype[Any], level: float) -> bool:
    if dtype.kind == "f":
        return not math.isfinite(level) or abs(level) <= float(np.finfo(dtype).max)
    return level.is_integer() and np.iinfo(dtype).min <= level <= np.iinfo(dtype).max


def _fill_picture(image: str, seed: Cell, colour: tuple[int, ...], out: str, given: options.Options) -> int:
    if extension(image) in (".npy", ".zarr"):
        raise InputError(f"fill takes an array as a volume, where --at is LAYER,ROW,COL; got {output.typed(seed)}.")
    with naming("standard input"):
        source = Source(image, read_standard_input() if image == "-" else None)
    out_file.check_out(out, _FORMATS, source)
    with naming("standard input" if image == "-" else image):
        pixels, paint, unit = _with_room_for(Pixels(source), colour)
    area = gw.flood(pixels, seed, connectivity=given["connectivity"] or 4, tolerance=given["tolerance"] * unit)
    np.copyto(pixels, paint, where=area[..., None])
    filled = Image.fromarray(pixels[..., 0] if len(paint) == 1 else pixels)
    kind = extension(out)
    holds_all = kind in (".png", ".tif", ".tiff")
    if not holds_all and ((filled.mode == "RGBA" and kind != ".webp") or (unit > 1 and kind != ".pgm")):
        raise InputError(f"A {kind} file can't hold this picture's transparency or depth. Save it as .png.")
    if kind in _LONGEST_SIDES and max(filled.size) > _LONGEST_SIDES[kind]:
        raise InputError(f"A {kind} file can't hold more than {_LONGEST_SIDES[kind]:,} pixels a side. Save it as .png.")
    with replacing(out) as scratch:
        filled.save(scratch, **_SETTINGS.get(kind, {}))
    return int(np.count_nonzero(area))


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
