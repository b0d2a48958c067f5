"""The options that several commands share, and the rules that they ask for."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from gridwave import rules
from gridwave.cli import values
from gridwave.errors import InputError
from gridwave.grid.heights import PACES

_Command = TypeVar("_Command", bound=Callable[..., Any])
Options = dict[str, Any]

MAP = click.argument("map_file", metavar="MAP", type=values.FILE)
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
WORKERS = click.option("--workers", type=int, metavar="N", help="How many threads to use.")
SCHEDULER = click.option(
    "--scheduler", metavar="ADDRESS", help="Search a .zarr map in chunks, on this Dask cluster or 'local'."
)

READING_OPTIONS = {
    "moves": {
        "type": values.MOVES,
        "help": "4, 8, octile, 16, any, knight, hex, hex-even-r, hex-odd-q, hex-even-q, or '0,1;1,0'. "
        "In a volume: 6, 18, 26, any, or '1,0,0;0,1,1'.",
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
        "help": "Such as '~=5,T=2', '41=3,other=1', values, one number, or a property.",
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
    "height_unit": {"metavar": "UNIT", "help": "Heights: their unit, such as m or ft."},
    "crs": {"type": values.CRS, "help": "Rasters: the CRS of their x and y, such as 4326."},
    "sep": {
        "type": values.SEPARATOR,
        "help": "Text: a character, tab, space or none.",
    },
    "skip": {"type": click.IntRange(0), "metavar": "N", "help": "Text: how many lines come before the map."},
    "encoding": {"metavar": "NAME", "help": "Text that isn't UTF-8, such as cp1252 or cp437."},
    "threshold": {
        "type": values.NUMBER,
        "help": "Pictures: the least brightness that is open. By default, from the picture.",
    },
    "invert": {"is_flag": True, "default": None, "help": "Pictures: dark is open."},
    "inside": {
        "is_flag": True,
        "default": None,
        "help": "Pictures: close what lies outside the outer wall. By default, only a maze's.",
    },
    "unknown": {"type": click.Choice(["wall", "free"]), "help": "ROS maps: what unknown cells are."},
    "nodata": {"type": values.NUMBER, "help": "Rasters: another value that is a wall."},
    "band": {"type": int, "help": "GeoTIFF: the band to read, from 1."},
    "variable": {"metavar": "NAME", "help": "Zarr: the variable to read, with its coordinates and CRS."},
    "level": {"metavar": "NAME", "help": "LDtk: the level to read."},
    "layer": {"multiple": True, "metavar": "NAME", "help": "Tiled and LDtk: a layer that blocks."},
    "property": {"metavar": "NAME", "help": "Tiled: a property whose tiles block."},
}
_BURNS = {
    "burn": {
        "type": values.BURN,
        "multiple": True,
        "help": "Price the cells of a file's shapes by a number, an attribute or wall. Later ones win.",
    },
}
_LINKS = {
    "link": {
        "type": values.LINK,
        "multiple": True,
        "help": "One step, either way, between two cells. By default it costs 1.",
    },
    "link_tile": {"metavar": "X", "multiple": True, "help": "Link each cell of this tile to every other."},
}
_SEARCH = {
    "snap": {
        "is_flag": True,
        "help": "Move an end that is on a wall to the nearest open cell. "
        "One that only lacks room stays on its own side of the walls.",
    },
    "max_cost": {"type": values.NUMBER, "help": "Search no farther than this."},
    "radius": {"type": values.NUMBER, "help": "Keep this far from walls, in the map's units."},
    "size": {
        "type": values.SIZE,
        "help": "Move a block of this size, by its top left cell.",
    },
    "center": {"is_flag": True, "help": "Price cells by their clearance, to keep to the middle of corridors."},
}
_WRITING: dict[str, Any] = {
    ".geojson": ("out_crs", {"type": values.CRS, "help": "For a .geojson: the CRS to write, such as 4326."}),
    ".zarr": ("out_variable", {"metavar": "NAME", "help": "For a .zarr: write a group with coordinates, for xarray."}),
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
    "facing": {"type": values.FACING, "help": "Which way the start faces: up, down, left, right, or an offset."},
    "conveyors": {"is_flag": True, "help": "Leaving <, >, ^ or v along its arrow is free."},
    "one_way": {"is_flag": True, "help": "As --conveyors, and it is the only way to leave."},
}


def _group(table: dict[str, Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for name, settings in reversed(table.items()):
            command = click.option(f"--{name.replace('_', '-')}" + "/--no-inside" * (name == "inside"), **settings)(
                command
            )
        return command

    return decorate


READING, PROBLEM = (
    _group(READING_OPTIONS | _BURNS | _LINKS),
    _group(_SEARCH | _RULES | READING_OPTIONS | _BURNS | _LINKS),
)
ROOM = _group({name: _SEARCH[name] for name in ("snap", "radius", "size")})


def end(flag: str, noun: str, default: str, *, tiles: bool = False) -> Callable[[_Command], _Command]:
    """The flags that give one end of a search: --from and --from-xy, say, and with `tiles`, --from-tile."""
    table: dict[str, Any] = {
        flag: {
            "type": values.PLACE,
            "multiple": True,
            "help": f"A {noun}: a cell, a tile, a mark, a colour, or a file of sites. By default {default}.",
        },
        f"{flag}_xy": {"type": values.POINT, "multiple": True, "help": f"A {noun}, in the map's own coordinates."},
    }
    if flag == "from":
        table["lonlat"] = {"is_flag": True, "help": "The -xy options are longitude and latitude."}
        table["name"] = {"metavar": "ATTRIBUTE", "help": "The attribute that names each shape of --from and --to."}
    if tiles:
        table[f"{flag}_tile"] = {"metavar": "X", "multiple": True, "help": f"Every cell with this tile is a {noun}."}
    return _group(table)


STARTS, GOALS = end("from", "start", "the tile @ or S"), end("to", "goal", "the tile G or E")
SOURCES = end("from", "source", "the tile @ or S", tiles=True)


def out(formats: tuple[str, ...]) -> Callable[[_Command], _Command]:
    """--out, and the flags that say how to write any of its formats."""
    table = {"out": {"type": values.FILE, "metavar": "FILE", "help": f"Write {' '.join(formats)}."}}
    return _group(table | dict(_WRITING[each] for each in formats if each in _WRITING))


def chosen_rules(options: Options) -> list[rules.Rule]:
    chosen: list[rules.Rule] = []
    facing = options["facing"]
    if facing and options["turn_cost"] is None and not (options["fewest_turns"] or options["runs"]):
        raise InputError("--facing is for a rule that turns: add --turn-cost, --fewest-turns or --runs.")
    if options["breaks"] is not None:
        chosen.append(rules.WallBreaks(options["breaks"]))
    if options["keys"] or options["collect_all"]:
        chosen.append(rules.Keys(collect_all=options["collect_all"]))
    if options["turn_cost"] is not None:
        chosen.append(rules.Turns(options["turn_cost"], facing))
    if options["fewest_turns"]:
        chosen.append(rules.FewestTurns(facing))
    if options["runs"]:
        least, most = options["runs"]
        chosen.append(rules.Momentum(least, most, facing))
    if options["conveyors"] or options["one_way"]:
        chosen.append(rules.Conveyors(options["one_way"]))
    return chosen
