"""The paint bucket: from a picture or a volume in one file, to a filled copy in another."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gridwave.errors import InputError, option
from gridwave.formats.files import extension, naming, open_source
from gridwave.formats.loading import load
from gridwave.formats.pictures.canvases import Canvas, read_canvas, write_canvas
from gridwave.formats.results.saving import save
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.problem.places import given_cell
from gridwave.regions.flooding import flood

_PICTURES = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".pgm", ".ppm", ".webp", ".tif", ".tiff")
_VOLUMES = (".npy", ".tif", ".tiff", ".zarr", ".json", ".csv")


def output_formats(file: str, is_volume: bool) -> tuple[str, ...]:
    """Those that can hold the filled copy of a file. It is an error if the file is of the other kind."""
    if is_volume and extension(file) in _PICTURES and extension(file) not in _VOLUMES:
        raise InputError(
            f"This is a picture, where {option('at')} is ROW,COL. A volume is a TIFF stack, a .npy or a .zarr."
        )
    if not is_volume and extension(file) in (".npy", ".zarr"):
        raise InputError(f"fill takes an array as a volume, where {option('at')} is LAYER,ROW,COL.")
    return _VOLUMES if is_volume else _PICTURES


def fill_volume(file: str, seed: Cell, level: float, out: str, tolerance: float, connectivity: int | None) -> int:
    grid = load(file, stack=True, walls=[])
    seed = given_cell(seed, grid, "at")
    if grid.tiles is None or grid.tiles.dtype.kind not in "iuf":
        raise InputError("fill pours a number into a volume of numbers, and this one holds text.")
    volume = allocate(grid.shape, grid.tiles.dtype, "The filled volume")
    volume[...] = grid.tiles
    if not _can_hold(volume.dtype, level):
        raise InputError(f"{option('color')}: this volume holds {volume.dtype}, which can't be {level:g}.")
    area = flood(volume, seed, connectivity=connectivity or 6, tolerance=tolerance)
    volume[area] = level
    save(out, volume, like=grid)
    return int(np.count_nonzero(area))


def _can_hold(dtype: np.dtype[Any], level: float) -> bool:
    if dtype.kind == "f":
        return not math.isfinite(level) or abs(level) <= float(np.finfo(dtype).max)
    return level.is_integer() and np.iinfo(dtype).min <= level <= np.iinfo(dtype).max


def fill_picture(
    image: str, seed: Cell, colour: tuple[int, ...], out: str, tolerance: float, connectivity: int | None
) -> int:
    with naming("standard input" if image == "-" else image):
        canvas = read_canvas(open_source(image))
    unit = np.iinfo(canvas.pixels.dtype).max // 255  # one level of 255
    area = flood(canvas.seen(), seed, connectivity=connectivity or 4, tolerance=tolerance * unit)
    if canvas.palette:
        canvas, paint = _with_entry_for(canvas, colour)
    else:
        canvas = _with_room_for(canvas, colour)
        paint = [level * unit for level in colour[: canvas.pixels.shape[2]]]
    np.copyto(canvas.pixels, np.array(paint, canvas.pixels.dtype), where=area[..., None])
    write_canvas(out, canvas)
    return int(np.count_nonzero(area))


def _with_room_for(canvas: Canvas, colour: tuple[int, ...]) -> Canvas:
    """In the fewest channels that hold both the picture and the paint."""
    old = canvas.pixels
    has_alpha = old.shape[2] in (2, 4)
    channels = 4 if has_alpha or colour[3] < 255 else 1 if old.shape[2] == 1 and len(set(colour[:3])) == 1 else 3
    if channels == old.shape[2]:
        return canvas
    pixels = allocate((*old.shape[:2], channels), old.dtype, "This picture")
    pixels[..., :3] = old[..., : old.shape[2] - has_alpha]
    pixels[..., 3:] = old[..., -1:] if has_alpha else np.iinfo(old.dtype).max
    return replace(canvas, pixels=pixels)


def _with_entry_for(canvas: Canvas, colour: tuple[int, ...]) -> tuple[Canvas, list[int]]:
    """A raster's classes keep their numbers, so a new colour takes one that no pixel has."""
    entries = [index for index in canvas.palette if index != canvas.nodata]
    used = np.bincount(canvas.pixels.ravel(), minlength=len(canvas.palette))
    fit = [index for index in entries if canvas.palette[index] == colour] or [i for i in entries if not used[i]]
    if not fit or colour[3] < 255:
        raise InputError(f"{option('color')}: this raster's palette has no room for that. Pour a colour that it has.")
    return replace(canvas, palette=canvas.palette | {fit[0]: colour}), fit[:1]
