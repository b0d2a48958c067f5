"""Chooses the reader for a file, by its extension or else by its content."""

import inspect
import os
import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Protocol

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.conversions import check_needs_no_converting
from gridwave.formats.files import (
    FilePath,
    Source,
    as_path,
    decode,
    extension,
    naming,
    read_standard_input,
    read_stream,
)
from gridwave.formats.rasters import Raster, array_raster, with_spacing
from gridwave.grid import Grid
from gridwave.grid.data_arrays import is_xarray
from gridwave.grid.grid import says_volume, with_moves
from gridwave.grid.moves import as_moves, changed
from gridwave.grid.tiles import as_number
from gridwave.runtime.memory import guarded

# Each format's module and reader, and its extensions.
_READERS = {
    "text": ("text.read_text", ".csv .tsv"),
    "JSON": ("arrays.read_json", ".json"),
    "NumPy array": ("arrays.read_npy", ".npy"),
    "Zarr array": ("zarr_reading.read_zarr", ".zarr"),
    "xarray": ("xarrays.read_xarray", ""),
    "Moving AI": ("movingai.read_map", ""),
    "voxel map": ("voxels.read_voxels", ".3dmap"),
    "picture": ("pictures.reading.read_picture", ".png .pgm .pbm .ppm .pnm .bmp .gif .jpg .jpeg .webp"),
    "ROS map": ("ros.read_ros", ".yaml .yml"),
    "ESRI ASCII grid": ("ascii_grid.read_ascii_grid", ".asc"),
    "GeoTIFF": ("geotiff.read_geotiff", ".tif .tiff"),
    "TIFF stack": ("tiff_stacks.read_stack", ""),
    "Tiled": ("tiled.reading.read_tiled", ".tmx .tmj"),
    "LDtk": ("ldtk.read_ldtk", ".ldtk .ldtkl"),
}
_MAGIC = {
    "picture": rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|P[1-6]\s+(#|\d)|RIFF....WEBP",
    "NumPy array": rb"\x93NUMPY",
    "GeoTIFF": rb"II[*+]\0|MM\0[*+]",
}
_OPENINGS = {
    "Moving AI": r"type[ \t]+(\w+\s+|\S[^\n]*\n\s*)(height|width)",
    "voxel map": r"voxel([ \t]+\d+){3}",
    "ESRI ASCII grid": r"(ncols|nrows|cellsize|[xy]llc\w+|nodata_value)\s+\S",
    "Tiled": r"<(\?xml|map\s)",
    "JSON": r'\[\s*("|\[[\[\s]*[-\d"tf])|\{\s*"',
    "ROS map": r"(.*\n)?(image|resolution)\s*:",
}
MOVE_OPTIONS = ("moves", "corners", "metric", "wrap")
_SHARED_OPTIONS = (*MOVE_OPTIONS, "spacing")
_VOLUME_FORMATS = ("JSON", "NumPy array", "Zarr array", "xarray", "voxel map", "TIFF stack")
_PICTURE_OPTIONS = ("threshold", "invert", "markers", "inside")
_TERRAIN_OPTIONS = ("pace", "friction", "max_slope")


class Xarray(Protocol):
    """A DataArray or a Dataset."""

    @property
    def coords(self) -> Any: ...


@guarded
def load(path: FilePath | Xarray, **options: Any) -> Grid:
    """Read a map: text, a table, a picture, a Moving AI, ROS, Tiled or LDtk map, or a raster. "-" is stdin.

    `moves`, `corners`, `metric` and `wrap` apply to every format, and so does `spacing`, which replaces the file's
    frame. docs/formats.md lists each one's own options, such as `walls`, `costs`, `threshold` and `layer`.

    A 3-D array or a .3dmap is a volume. With `stack=True`, so are the pages of a TIFF, or three axes of an xarray.

    An xarray in place of the path is a raster, and so is the `variable` of a Dataset or a Zarr store.

    With `pace`, `friction` or `max_slope`, the numbers of a raster, a table or an array are heights, as in
    `Grid.from_heights`. `friction` is a file or an array, and `walls` and `costs` then price its classes.
    """
    return read(path, options)[0]


def read(
    path: FilePath | Xarray,
    options: dict[str, Any],
    *,
    needs_walls: bool = True,
    names: Sequence[str] = (),
    expects_volume: bool = False,
) -> tuple[Grid, Source]:
    """`names` are those of places that will be looked for. In a picture, they can only be colours."""
    source = _source(path)
    source.needs_walls = needs_walls
    given = {name: value for name, value in options.items() if value is not None}
    with naming(_name_of(source)):
        _open(source)
        is_stack = _is_stack(source, given.pop("stack", False))
        source.has_spacing = "spacing" in given
        if "moves" in given:
            source.moves = given["moves"] = as_moves(given["moves"])  # an iterator of offsets is read only once
        source.says_volume = expects_volume or is_stack or says_volume(given.get("moves"), given.get("spacing"))
        if source.format == "GeoTIFF" and source.says_volume:
            source.format = "TIFF stack"
        if _are_markers(names, source, given):
            given["markers"] = list(dict.fromkeys(names))
        if source.format == "GeoTIFF" and given.keys() & _PICTURE_OPTIONS:
            source.format = "picture"
        if given.keys() & _TERRAIN_OPTIONS:
            return _read_terrain(source, given), source
        grid = _call_reader(source, _READERS[source.format][0], given, _SHARED_OPTIONS)
        if is_stack and len(grid.shape) == 2:
            raise InputError(f"stack is for a volume, and this map is 2-D, of shape {grid.shape}.")
        grid = with_spacing(grid, given.get("spacing"))
        return with_moves(grid, *(given.get(name) for name in MOVE_OPTIONS)), source


def _is_stack(source: Source, stack: Any) -> bool:
    if not isinstance(stack, bool | np.bool_):
        raise InputError(f"stack must be True or False; got {brief(stack)}.")
    if stack and source.format not in ("GeoTIFF", *_VOLUME_FORMATS):
        raise InputError(
            f"The option 'stack' doesn't apply to this format ({source.format}). It is for a TIFF or an array."
        )
    return bool(stack)


def _are_markers(names: Sequence[str], source: Source, given: dict[str, Any]) -> bool:
    if source.format not in ("picture", "GeoTIFF") or all(as_number(name) is not None for name in names):
        return False
    if source.format == "picture" or given.keys() & _PICTURE_OPTIONS:
        return True
    from gridwave.formats.pictures.markers import is_colour

    return all(map(is_colour, names)) and not given.keys() - set(_SHARED_OPTIONS)


def _source(path: Any) -> Source:
    return Source("the xarray", array=path, format="xarray") if is_xarray(path) else Source(as_path(path))


def _name_of(source: Source) -> str:
    return "standard input" if source.path == "-" else source.path


def _open(source: Source) -> None:
    if source.array is not None:
        return
    if source.path == "-":
        source.data = read_standard_input()
    elif not os.path.isfile(source.path) and extension(source.path) != ".zarr":
        with source.open() as stream:  # a pipe can be read only once
            source.data = read_stream(stream)
    source.format = _identify(source)


def _read_terrain(source: Source, options: dict[str, Any]) -> Grid:
    from gridwave.formats.terrain import terrain_grid

    if source.says_volume:
        raise InputError("pace, friction and max_slope are for heights, which are 2-D. A volume has none.")
    source.holds = "heights"
    heights = _read_raster(source, options)
    heights.add_nodata(options.get("nodata"))
    friction = _read_friction(options["friction"], source, heights) if "friction" in options else None
    # The moves come first here, since a pace that is a function is asked about each of them.
    moves = changed(as_moves(options.get("moves", "octile")), **{name: options.get(name) for name in MOVE_OPTIONS[1:]})
    chosen = {name: options[name] for name in ("pace", "max_slope", "walls", "costs", "spacing") if name in options}
    return terrain_grid(source, heights, friction, moves=moves, **chosen)


def _read_friction(friction: Any, map_source: Source, heights: Raster) -> Raster:
    if isinstance(friction, int | float | np.number):
        friction = np.broadcast_to(friction, heights.tiles.shape)
    if not isinstance(friction, str | os.PathLike) and not is_xarray(friction):
        return array_raster(friction, "friction")
    source = _source(friction)
    source.holds = "friction"
    with naming(f"the friction, {_name_of(source)}"):
        _open(source)
        if source.format == "Zarr array":
            from gridwave.formats.zarr_reading import open_store

            source.array = open_store(source.path)
        if source.array is None:
            raster = _read_raster(source, {})
        else:
            from gridwave.formats.xarrays import friction_raster

            raster = friction_raster(source.array, heights)
    map_source.companions += [source.path, *source.companions]
    return raster


def _read_raster(source: Source, options: dict[str, Any]) -> Raster:
    module = _READERS[source.format][0].split(".")[0]
    if module not in ("text", "arrays", "ascii_grid", "geotiff", "xarrays", "zarr_reading"):
        raise InputError(
            f"This format ({source.format}) can't hold {source.holds}. "
            "pace, friction and max_slope take a GeoTIFF, an ASCII grid, a table or an array."
        )
    shared = ("walls", "costs", "nodata", *_TERRAIN_OPTIONS, *_SHARED_OPTIONS)
    raster: Raster = _call_reader(source, f"{module}.read_raster", options, shared)
    return raster


def _call_reader(source: Source, name: str, options: dict[str, Any], shared: tuple[str, ...]) -> Any:
    """The `shared` options are allowed, and left to the caller."""
    module, function = name.rsplit(".", 1)
    reader = getattr(import_module(f"gridwave.formats.{module}"), function)
    accepted = list(inspect.signature(reader).parameters)[1:]
    own = {option: value for option, value in options.items() if option not in shared}
    for option in own:
        if option not in accepted:
            what = "heights in this format" if source.holds == "heights" else "this format"
            listed = ", ".join([*accepted, *shared])
            raise InputError(f"The option {option!r} doesn't apply to {what} ({source.format}). It takes {listed}.")
    return reader(source, **own)


def _identify(source: Source) -> str:
    suffix = extension(source.path)
    named = next((name for name, (_, suffixes) in _READERS.items() if suffix in suffixes.split()), None)
    if named == "Zarr array":
        return named
    if suffix in (".scen", ".3dscen"):
        raise InputError("This is a scenario, not a map. Run it with: gridwave scen FILE")
    head = source.head(4096)
    if not head:
        raise InputError("The file is empty.")
    if named in (None, "JSON") and re.match(r'\{\s*"__header__"', _opening(head)):
        return "LDtk"
    if named in (None, "JSON") and re.match(r'\{\s*"values"', _opening(head)):  # as `save` writes an array
        return "JSON"
    if named:
        return "Tiled" if named == "JSON" and _opening(head).startswith("{") else named
    for name, magic in _MAGIC.items():
        if re.match(magic, head, re.DOTALL):
            return name
    check_needs_no_converting(head, suffix)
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
