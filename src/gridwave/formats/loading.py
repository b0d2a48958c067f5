"""Reads a map: finds its format in the table, checks the options against it, and makes a grid of what is found."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from gridwave.errors import InputError, brief, option, printable
from gridwave.formats.files import FilePath, Source, as_path, naming, open_source
from gridwave.formats.format_table import HEIGHT_OPTIONS, MOVE_OPTIONS, SHARED_OPTIONS, Format, identify, names_a_folder
from gridwave.formats.meaning import Meaning, decide
from gridwave.formats.raster import Raster, table_raster
from gridwave.formats.request import Found, Request
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, Shape
from gridwave.grid.geo.data_arrays import is_xarray
from gridwave.grid.geo.frame import fitted, frame_or_spacing
from gridwave.grid.grid import data_of, from_data, says_volume
from gridwave.grid.moves import Moves, MovesLike, as_moves, changed, moves_or_default
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import CostsLike, WallsLike, as_number, read_tiles
from gridwave.grid.variants import with_moves
from gridwave.runtime.memory import guarded


class Xarray(Protocol):
    """A DataArray or a Dataset."""

    @property
    def coords(self) -> Any: ...


@dataclass(frozen=True)
class Loaded:
    """A map, and what else was learnt in reading it."""

    grid: Grid
    format: str  # only to be shown: what a format implies is in the grid's conventions
    files: tuple[str, ...]  # all that were read, the map's own first. "-" is standard input.
    unknown: int  # how many cells have a state that the file doesn't give
    source: Source
    unburnt: Grid | None = None  # kept if cells are unknown, to tell them from walls that shapes have added

    def colours(self) -> list[str]:
        """A picture's strong colours, by the names that `markers` takes."""
        from gridwave.formats.pictures.markers import colours_seen
        from gridwave.formats.pictures.pixels import Pixels

        return colours_seen(Pixels(self.source))

    def colour_at(self, cell: Cell) -> str | None:
        from gridwave.formats.pictures.markers import colour_names
        from gridwave.formats.pictures.pixels import Pixels

        row, col = cell
        return next(iter(colour_names(Pixels(self.source).on_white(slice(row, row + 1), slice(col, col + 1)))), None)

    def with_open(self, colours: list[str], is_open: Mask) -> Mask:
        """A picture's open cells, with those under markers of these colours."""
        from gridwave.formats.pictures.markers import as_colours, find_markers
        from gridwave.formats.pictures.pixels import Pixels

        opened = is_open.copy()
        find_markers(Pixels(self.source), as_colours(colours), opened)
        return opened


@guarded
def load(path: FilePath | Xarray, **options: Any) -> Grid:
    """Read a map: text, a table, a picture, a Moving AI, ROS, Tiled or LDtk map, or a raster. "-" is stdin.

    `moves`, `corners`, `metric` and `wrap` apply to every format, and so does `spacing`, which replaces the file's
    frame. docs/formats.md lists each one's own options, such as `walls`, `costs`, `threshold` and `layer`.
    Text is UTF-8, unless it has a byte-order mark or `encoding` names another, such as "cp1252".

    A 3-D array or a .3dmap is a volume. With `stack=True`, so are the pages of a TIFF, or three axes of an xarray.

    An xarray in place of the path is a raster, and so is the `variable` of a Dataset or a Zarr store.

    With `pace`, `friction` or `max_slope`, the numbers of a raster, a table or an array are heights, as in
    `Grid.from_heights`. `friction` is an array, or a file on any grid; `walls` and `costs` then price its classes.
    `height_unit`, such as "ft", and `crs`, such as 4326, stand in place of what a raster says of those.
    """
    return read(path, options).grid


@guarded
def parse(
    text: str,
    *,
    walls: WallsLike = None,
    costs: CostsLike = None,
    sep: str | None = None,
    skip: int | None = None,
    moves: MovesLike = 4,
    spacing: Sequence[float] | None = None,
) -> Grid:
    """A grid from text. Cells are packed, or separated by spaces, tabs, commas or semicolons.

    `sep` overrides the guess; "" means packed. `walls` and `costs` are as in `Grid.from_tiles`.
    `skip` is how many lines come before the map. A maze drawn with lines, such as +--+, is read as cells with fences.
    `spacing` is the height and the width of a cell.

    >>> parse('''
    ...     S . #
    ...     . . G
    ... ''').find("G")
    (1, 2)
    """
    if not isinstance(text, str):
        raise InputError(f"parse takes a string; got {brief(text)}. For a list of rows, use Grid.from_tiles.")
    options = {"walls": walls, "costs": costs, "sep": sep, "skip": skip, "moves": moves, "spacing": spacing}
    return _load(_request(Source("the text", held=text), options)).grid


def read(
    path: FilePath | Xarray,
    options: Mapping[str, Any],
    *,
    needs_walls: bool = True,
    names: Sequence[str] = (),
    expects_volume: bool = False,
) -> Loaded:
    """`names` are those of places that will be looked for. In a picture, they can only be colours."""
    with naming(name_of(path)):
        request = _request(_open(path, options.get("encoding")), options, needs_walls, expects_volume)
        return _load(_with_markers(request, names))


def meaning_of(path: FilePath, options: Mapping[str, Any], *, expects_volume: bool = False) -> Meaning:
    """All that `read` would decide about an array, with a store's values left unread."""
    with naming(name_of(path)):
        request = _request(_open(path, options.get("encoding")), options, expects_volume=expects_volume)
        row = identify(request)
        if not isinstance(found := _find(row, request), Meaning):
            raise InputError(f"This format ({row.name}) isn't an array of values.")
        found.check_aligned()
        return found


def name_of(path: Any) -> str:
    return "the xarray" if is_xarray(path) else "standard input" if as_path(path) == "-" else as_path(path)


def _open(path: Any, encoding: str | None) -> Source:
    if is_xarray(path):
        return Source(name_of(path), held=path)
    return Source(as_path(path)) if names_a_folder(as_path(path)) else open_source(as_path(path), encoding)


def _request(
    source: Source, options: Mapping[str, Any], needs_walls: bool = True, expects_volume: bool = False
) -> Request:
    given = {name: value for name, value in options.items() if value is not None}
    if "moves" in given:
        given["moves"] = as_moves(given["moves"])  # an iterator of offsets is read only once
    if not isinstance(stack := given.pop("stack", False), bool | np.bool_):
        raise InputError(f"stack must be True or False; got {brief(stack)}.")
    is_volume = expects_volume or bool(stack) or says_volume(given.get("moves"), given.get("spacing"))
    holds = "heights" if given.keys() & HEIGHT_OPTIONS else "costs"
    if is_volume and holds == "heights":
        raise InputError(f"{_for_heights()} are for heights, which are 2-D. A volume has none.")
    given |= {"stack": True} if stack else {}
    return Request(source, given, holds, is_volume, needs_walls, needs_frame="spacing" not in given)


def _for_heights() -> str:
    return "{}, {}, {} and {}".format(*map(option, HEIGHT_OPTIONS))


def _with_markers(request: Request, names: Sequence[str]) -> Request:
    """A file that may be a picture or a raster is a picture if it is asked for nothing but colours."""
    marked = replace(request, options={**request.options, "markers": list(dict.fromkeys(names))})
    if all(as_number(name) is not None for name in names) or "markers" not in identify(marked).options:
        return request
    from gridwave.formats.pictures.markers import is_colour

    only_colours = all(map(is_colour, names)) and request.options.keys() <= set(SHARED_OPTIONS)
    return marked if only_colours or "markers" in identify(request).options else request


def _load(request: Request) -> Loaded:
    row = identify(request)
    found = _find(row, request)
    found = found.in_memory() if isinstance(found, Meaning) else found
    return Loaded(found.grid, row.name, (request.source.path, *found.files), found.unknown, request.source)


def _find(row: Format, request: Request) -> Meaning | Found:
    """What the reader finds, with the moves and the spacing that were asked for."""
    _check_options(row, request)
    found = row.read(request)
    shape = found.values.shape if isinstance(found, Raster) else found.grid.shape
    if request.has("stack") and len(shape) == 2:
        raise InputError(f"{option('stack', True)} is for a volume, and this map is 2-D, of shape {shape}.")
    default = row.volume_moves if len(shape) == 3 else "octile" if request.holds == "heights" else row.moves
    if len(shape) == 2 and row.is_folder and isinstance(found, Raster) and found.kind != "tiles":
        default = "octile"  # only once a store is open is it known to be a raster
    is_scan = isinstance(found, Raster) and (found.frame or (found.kind != "tiles" and request.has("spacing")))
    if len(shape) == 3 and is_scan:
        default = Moves(26, metric="length")  # 6 moves would make its lengths half as long again
    moves, changes = request.get("moves", default), {name: request.get(name) for name in MOVE_OPTIONS[1:]}
    if isinstance(found, Raster):
        friction = _friction(request, found, shape) if request.has("friction") else None
        return decide(found, request, changed(moves_or_default(moves, shape), **changes), friction)
    data = replace(data_of(found.grid), conventions=found.conventions)
    if request.has("spacing"):
        data = replace(data, frame=fitted(frame_or_spacing(None, request.get("spacing"), shape), shape))
    return replace(found, grid=with_moves(from_data(data), moves, **changes))


def _check_options(row: Format, request: Request) -> None:
    accepted, what = [*row.options, *["stack"] * (row.volume_moves is not None), *SHARED_OPTIONS], "this format"
    if request.holds != "costs":
        if "pace" not in accepted:
            raise InputError(
                f"This format ({row.name}) can't hold {request.holds}. "
                f"{_for_heights()} take a raster, such as a GeoTIFF, a table or an array."
            )
        accepted = [name for name in dict.fromkeys([*accepted, "nodata"]) if name not in ("charge", "stack")]
        what = "heights in this format"
    for name in request.options:
        if name not in accepted:
            listed = ", ".join(accepted)
            raise InputError(f"{printable(option(name))} doesn't apply to {what} ({row.name}). It takes {listed}.")


def read_beside(path: FilePath | Xarray, holds: str, *, needs_frame: bool = True, is_volume: bool = False) -> Raster:
    """A raster that goes with a map. `holds` is one of BESIDE_A_MAP, and its `files` begin with its own."""
    source = _open(path, None)
    request = Request(source, {}, holds, needs_frame=needs_frame)
    if is_volume:  # which readers give only as maps
        request = Request(source, {"stack": True}, needs_walls=False)
    row = identify(request)
    raster = row.read(request) if "pace" in row.options else None
    if not isinstance(raster, Raster) or raster.dtype.kind not in "biuf":
        raise InputError("Its values must be numbers, in a raster such as a GeoTIFF, a table or an array.")
    return replace(raster, files=(source.path, *raster.files))


def _friction(request: Request, heights: Raster, shape: Shape) -> Raster:
    """It is a number, an array, rows of text, a file or an xarray."""
    friction = request.get("friction")
    if isinstance(friction, int | float | np.number):
        friction = np.broadcast_to(friction, shape)
    if isinstance(friction, list) and friction and all(isinstance(row, str) for row in friction):
        return Raster(read_tiles(friction))
    if not isinstance(friction, str | os.PathLike) and not is_xarray(friction):
        return table_raster(friction, "friction")
    with naming(f"the friction, {name_of(friction)}"):
        source = _open(friction, request.get("encoding"))
        # Its coordinates serve only to place it on heights that have a frame.
        request = Request(source, {}, "friction", needs_frame=heights.frame is not None)
        row = identify(request)
        _check_options(row, request)
        raster = row.read(request)
    assert isinstance(raster, Raster)
    return replace(raster, files=(source.path, *raster.files))
