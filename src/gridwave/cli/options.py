"""The options that several commands share, and the map and the rules that they ask for."""

import math
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gridwave import rules
from gridwave.cli import values
from gridwave.cli.links import with_links
from gridwave.cli.places import is_shapes_file
from gridwave.errors import InputError, brief
from gridwave.formats.files import Source, naming
from gridwave.formats.loading import read
from gridwave.grid import Grid
from gridwave.grid.grid import data_of, with_moves
from gridwave.grid.heights import PACES

_Command = TypeVar("_Command", bound=Callable[..., Any])
Options = dict[str, Any]

MAP = click.argument("map_file", metavar="MAP", type=values.FILE)
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
MAX_COST = click.option("--max-cost", type=values.NUMBER, help="Search no farther than this.")
SNAP = click.option("--snap", is_flag=True, help="Move an end that is on a wall to the nearest open cell.")
WORKERS = click.option("--workers", type=int, metavar="N", help="How many threads to use.")
CONTOURS = click.option(
    "--contours",
    type=values.CONTOURS,
    help="For a .geojson: bands of distance, at this interval or up to each of these limits.",
)
OUT_CRS = click.option(
    "--out-crs",
    type=values.CRS,
    help="For a .geojson: the CRS to write, such as 4326.",
)
OUT_VARIABLE = click.option(
    "--out-variable", metavar="NAME", help="For a .zarr: write a group with coordinates, as xarray does."
)
SCHEDULER = click.option(
    "--scheduler", metavar="ADDRESS", help="The Dask cluster for a .zarr map; by default a local one."
)

_READING = {
    "moves": {
        "type": values.MOVES,
        "help": "4, 8, octile, 16, knight, hex, hex-even-r, hex-odd-q, hex-even-q, or '0,1;1,0'. "
        "In a volume: 6, 18, 26, or '1,0,0;0,1,1'.",
    },
    "corners": {"type": click.Choice(["forbid", "one", "allow"]), "help": "When a diagonal may pass a wall."},
    "metric": {"type": click.Choice(["steps", "length"]), "help": "Count moves, or measure them."},
    "wrap": {
        "type": values.WRAP,
        "is_flag": False,
        "flag_value": "both",
        "help": "Join opposite edges: all of them, or those of the axes named, as in layers,cols.",
    },
    "spacing": {
        "type": values.SPACING,
        "help": "A cell's size along each axis, in place of the file's own frame or spacing.",
    },
    "stack": {"is_flag": True, "default": None, "help": "TIFFs and arrays: the pages, or three axes, are a volume."},
    "walls": {"metavar": "TILES", "help": "The tiles that block, such as '#T' or 1,54-83."},
    "costs": {
        "type": values.COSTS,
        "help": "Such as '~=5,T=2', values, or a property.",
    },
    "charge": {
        "type": click.Choice(["enter", "mean"]),
        "help": "Pay for the cell entered, or the mean of two.",
    },
    "pace": {"type": click.Choice(PACES), "help": "The values are heights, and costs are seconds of walking."},
    "friction": {
        "type": values.FILE,
        "metavar": "FILE",
        "help": "Heights: a raster that multiplies the time. --walls and --costs price its classes.",
    },
    "max_slope": {"type": values.NUMBER, "help": "Heights: the steepest step, as rise over length."},
    "sep": {
        "type": values.SEPARATOR,
        "help": "Text: a character, tab, space or none.",
    },
    "threshold": {"type": values.NUMBER, "help": "Pictures: the least brightness that is open (128)."},
    "invert": {"is_flag": True, "default": None, "help": "Pictures: dark is open."},
    "inside": {"is_flag": True, "default": None, "help": "Pictures: close all that lies outside the maze."},
    "unknown": {"type": click.Choice(["wall", "free"]), "help": "ROS maps: what unknown cells are."},
    "nodata": {"type": values.NUMBER, "help": "Rasters: another value that is a wall."},
    "band": {"type": int, "help": "GeoTIFF: the band to read, from 1."},
    "variable": {"metavar": "NAME", "help": "Zarr: the variable to read, with its coordinates and CRS."},
    "level": {"metavar": "NAME", "help": "LDtk: the level to read."},
    "layer": {"multiple": True, "metavar": "NAME", "help": "Tiled and LDtk: a layer that blocks."},
    "property": {"metavar": "NAME", "help": "Tiled: a property whose tiles block."},
}
_LINKS = {
    "link": {
        "type": values.LINK,
        "multiple": True,
        "help": "One step, either way, between two cells. By default it costs 1.",
    },
    "link_tile": {"metavar": "X", "multiple": True, "help": "Link each cell of this tile to every other."},
}
_ROOM = {
    "radius": {"type": values.NUMBER, "help": "Keep this far from walls, in the map's units."},
    "size": {
        "type": values.SIZE,
        "help": "Move a block of this size, by its top left cell.",
    },
    "center": {"is_flag": True, "help": "Price cells by their clearance, to keep to the middle of corridors."},
}
_RULES = {
    "breaks": {"type": int, "metavar": "K", "help": "May break through K walls."},
    "keys": {"is_flag": True, "help": "A capital is a door that its lower-case letter opens."},
    "collect_all": {"is_flag": True, "help": "As --keys, and every key must be picked up."},
    "turn_cost": {"type": values.NUMBER, "help": "The cost of each 90° turned."},
    "fewest_turns": {"is_flag": True, "help": "Of the cheapest paths, take one that turns least."},
    "runs": {
        "type": values.RUNS,
        "help": "The length of each straight run.",
    },
    "conveyors": {"is_flag": True, "help": "Leaving <, >, ^ or v along its arrow is free."},
    "one_way": {"is_flag": True, "help": "As --conveyors, and it is the only way to leave."},
}


def _group(table: dict[str, Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for name, settings in reversed(table.items()):
            command = click.option(f"--{name.replace('_', '-')}", **settings)(command)
        return command

    return decorate


READING, ROOM, RULES = _group(_READING | _LINKS), _group(_ROOM), _group(_RULES)
MOVING = _group({name: _READING[name] for name in ("moves", "corners", "wrap")} | _LINKS)


def end(flag: str, noun: str, default: str, *, tiles: bool = False) -> Callable[[_Command], _Command]:
    """The flags that give one end of a search: --from and --from-xy, say, and with `tiles`, --from-tile."""
    table: dict[str, Any] = {
        flag: {
            "type": values.PLACE,
            "multiple": True,
            "help": f"A {noun}: a cell, a tile, a mark, a colour or a .geojson file. By default {default}.",
        },
        f"{flag}_xy": {"type": values.POINT, "multiple": True, "help": f"A {noun}, in the map's own coordinates."},
    }
    if flag == "from":
        table["lonlat"] = {"is_flag": True, "help": "The -xy options are longitude and latitude."}
    if tiles:
        table[f"{flag}_tile"] = {"metavar": "X", "multiple": True, "help": f"Every cell with this tile is a {noun}."}
    return _group(table)


STARTS, GOALS = end("from", "start", "the tile @ or S"), end("to", "goal", "the tile G or E")
SOURCES = end("from", "source", "the tile @ or S", tiles=True)


def out(formats: tuple[str, ...]) -> Callable[[_Command], _Command]:
    return click.option("--out", type=values.NEW_FILE, metavar="FILE", help=f"Write {' '.join(formats)}.")


def wrap_for(wrap: bool | tuple[bool, ...] | None, axes: int) -> bool | tuple[bool, ...] | None:
    if not isinstance(wrap, tuple):
        return wrap
    if len(wrap) > axes:
        raise InputError("--wrap layers is for a volume, and this map is 2-D.")
    return (False,) * (axes - len(wrap)) + wrap


def _reading_options(options: Options) -> Options:
    return {name: options[name] for name in _READING if options[name] not in (None, ())}


def load_map(map_file: str, options: Options, *, needs_walls: bool = True) -> tuple[Grid, Source]:
    places = [*options.get("from", ()), *options.get("to", ())]
    names = [place for place in places if isinstance(place, str) and not is_shapes_file(place)]
    reading, is_volume = _reading_options(options), options.get("connectivity") in (6, 18, 26)
    wrap = reading.pop("wrap", None)  # which depends on how many axes the map turns out to have
    grid, source = read(map_file, reading, needs_walls=needs_walls, names=names, expects_volume=is_volume)
    if wrap is not None:
        with naming("standard input" if map_file == "-" else map_file):
            grid = with_moves(grid, None, wrap=wrap_for(wrap, len(grid.shape)))
    source.companions += [place for place in places if isinstance(place, str) and is_shapes_file(place)]
    if options["walls"] and data_of(grid).open_count == math.prod(grid.shape):
        warnings.warn(f"--walls {brief(options['walls'])} matches no tile, so the map has no walls.", stacklevel=1)
    return with_links(grid, options["link"], options["link_tile"]), source


def chosen_rules(options: Options) -> list[rules.Rule]:
    chosen: list[rules.Rule] = []
    if options["breaks"] is not None:
        chosen.append(rules.WallBreaks(options["breaks"]))
    if options["keys"] or options["collect_all"]:
        chosen.append(rules.Keys(collect_all=options["collect_all"]))
    if options["turn_cost"] is not None:
        chosen.append(rules.Turns(options["turn_cost"]))
    if options["fewest_turns"]:
        chosen.append(rules.FewestTurns())
    if options["runs"]:
        chosen.append(rules.Momentum(*options["runs"]))
    if options["conveyors"] or options["one_way"]:
        chosen.append(rules.Conveyors(options["one_way"]))
    return chosen
