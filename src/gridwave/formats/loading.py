"""Chooses the reader for a file, by its extension or else by its content."""

import inspect
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from gridwave.errors import InputError
from gridwave.formats.files import FilePath, Source, as_path, decode, extension, naming
from gridwave.grid import Grid
from gridwave.grid.grid import with_moves

# Each format's module and reader, and its extensions.
_READERS = {
    "text": ("text.read_text", ".csv .tsv"),
    "JSON": ("arrays.read_json", ".json"),
    "NumPy array": ("arrays.read_npy", ".npy"),
    "Zarr array": ("arrays.read_zarr", ".zarr"),
    "Moving AI": ("movingai.read_map", ""),
    "picture": ("pictures.read_picture", ".png .pgm .pbm .ppm .pnm .bmp .gif .jpg .jpeg"),
    "ROS map": ("ros.read_ros", ".yaml .yml"),
    "ESRI ASCII grid": ("ascii_grid.read_ascii_grid", ".asc"),
    "GeoTIFF": ("geotiff.read_geotiff", ".tif .tiff"),
    "Tiled": ("tiled.read_tiled", ".tmx .tmj"),
}
_MAGIC = {
    "picture": rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|P[1-6]\s+(#|\d)",
    "NumPy array": rb"\x93NUMPY",
    "GeoTIFF": rb"II[*+]\0|MM\0[*+]",
}
_OPENINGS = {
    "Moving AI": r"type[ \t]+\w+\s+(height|width)",
    "ESRI ASCII grid": r"(ncols|nrows|cellsize|[xy]llc\w+|nodata_value)\s+\S",
    "Tiled": r"<(\?xml|map\s)",
    "JSON": r'\[\s*("|\[[\[\s]*[-\d"tf])|\{\s*"',
    "ROS map": r"(.*\n)?(image|resolution)\s*:",
}
_MOVE_OPTIONS = ("moves", "corners", "metric", "wrap")


def load(path: FilePath, **options: Any) -> Grid:
    """Read a map: text, a table, a picture, a Moving AI, ROS or Tiled map, or a raster. "-" is standard input.

    `moves`, `corners`, `metric` and `wrap` apply to every format. docs/formats.md lists each one's own
    options, such as `walls`, `costs`, `threshold` and `layer`.
    """
    return read(path, options)[0]


def read(path: FilePath, options: dict[str, Any], *, needs_walls: bool = True) -> tuple[Grid, Source]:
    source = Source(as_path(path), needs_walls=needs_walls)
    with naming("standard input" if source.path == "-" else source.path):
        if source.path == "-":
            source.data = sys.stdin.buffer.read()
        elif not os.path.isfile(source.path) and extension(source.path) != ".zarr":
            source.data = source.head(-1)  # a pipe can be read only once
        source.format = _identify(source)
        own = {name: value for name, value in options.items() if name not in _MOVE_OPTIONS and value is not None}
        grid = _call_reader(source, own)
        return with_moves(grid, *(options.get(name) for name in _MOVE_OPTIONS)), source


def _call_reader(source: Source, options: dict[str, Any]) -> Grid:
    module, function = _READERS[source.format][0].split(".")
    reader: Callable[..., Grid] = getattr(import_module(f"gridwave.formats.{module}"), function)
    accepted = list(inspect.signature(reader).parameters)[1:]
    for name in options:
        if name not in accepted:
            listed = ", ".join([*accepted, *_MOVE_OPTIONS])
            raise InputError(f"The option {name!r} doesn't apply to this format ({source.format}). It takes {listed}.")
    return reader(source, **options)


def _identify(source: Source) -> str:
    suffix = extension(source.path)
    named = next((name for name, (_, suffixes) in _READERS.items() if suffix in suffixes.split()), None)
    if named == "Zarr array":
        return named
    if suffix == ".scen":
        raise InputError("This is a scenario, not a map. Run it with: gridwave scen FILE")
    head = source.head(4096)
    if not head:
        raise InputError("The file is empty.")
    if named:
        return "Tiled" if named == "JSON" and _opening(head).startswith("{") else named
    for name, magic in _MAGIC.items():
        if re.match(magic, head, re.DOTALL):
            return name
    opening = _opening(head)
    for name, pattern in _OPENINGS.items():
        if re.match(pattern, opening, re.DOTALL | re.IGNORECASE):
            return "Tiled" if opening.startswith("{") else name
    return "text"


def _opening(head: bytes) -> str:
    for cut in range(4):  # the head may end in the middle of a character
        try:
            return decode(head[: len(head) - cut]).removeprefix("ï»¿").lstrip()
        except InputError:
            pass
    return ""
