"""The options that several commands share, and the values that they take."""

import math
import re
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gridwave import rules
from gridwave.cli.links import Link, with_links
from gridwave.cli.places import is_shapes_file
from gridwave.errors import InputError, brief
from gridwave.formats.files import Source, naming
from gridwave.formats.loading import read
from gridwave.grid import Grid
from gridwave.grid.grid import data_of, with_moves
from gridwave.grid.heights import PACES

_Command = TypeVar("_Command", bound=Callable[..., Any])
Options = dict[str, Any]


class Value(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A kind of value, from a function that reads it or raises ValueError."""

    def __init__(self, name: str, expected: str, reader: Callable[[str], Any]) -> None:
        self.name, self._expected, self._reader = name, expected, reader

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._reader(value) if isinstance(value, str) else value
        except (ValueError, KeyError):
            self.fail(f"expected {self._expected}; got {brief(value)}.", param, ctx)


def _by_axis(kind: Callable[[str], Any], between: str = ",", most: int = 3) -> Callable[[str], tuple[Any, ...]]:
    """A reader of two numbers, or of three for a volume."""

    def reader(text: str) -> tuple[Any, ...]:
        parts = re.split(between, text.strip("()[] "))
        if not 2 <= len(parts) <= most:
            raise ValueError(text)
        return tuple(map(kind, parts))

    return reader


def _number(text: str) -> float:
    return int(text) if text.strip().isdecimal() else float(text)


def _seconds(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def _moves(text: str) -> Any:
    return [_by_axis(int)(offset) for offset in re.split("[; ]+", text.strip())] if "," in text else text


def _costs(text: str) -> Any:
    if text == "values" or (len(text) > 1 and re.fullmatch(r"[^\W\d][^=,]*", text)):  # or the name of a property
        return text
    # A tile may itself be "=" or ",", so each entry is matched, not split.
    entries = re.findall(r"(?s)(.[^=]*)=([^,=]+)(?:,|$)", text)
    if ",".join(map("=".join, entries)) != text.removesuffix(",") or not entries:
        raise ValueError(text)
    return {tile.strip() or " ": math.inf if cost.strip() == "wall" else float(cost) for tile, cost in entries}


def _runs(text: str) -> tuple[int, int | None]:
    least, most = text.split(":")
    return int(least or 1), int(most) if most else None


def _link(text: str) -> Link:
    ends = text.split(":")
    cost = _number(ends.pop()) if len(ends) == 3 else 1
    a, b = map(_by_axis(int), ends)
    return Link(a, b, cost)


def _place(text: str) -> tuple[int, ...] | str:
    """Numbers with a comma are always a cell. Anything else is a name, to be looked for on the map."""
    return _by_axis(int)(text) if re.fullmatch(r"[-+.\d\s,()\[\]]*\d[\s,]*,[-+.\d\s,()\[\]]*", text) else text


def _spacing(text: str) -> float | tuple[float, ...]:
    return _by_axis(float, "[,xX×]")(text) if re.search("[,xX×]", text) else float(text)


def _wrap(text: str) -> bool | tuple[bool, ...]:
    """Two flags, or three if the layers wrap. `wrap_for` fits them to a map."""
    if text in ("both", "all"):
        return True
    named = {_AXES[name.strip()] for name in text.split(",")}
    return tuple(axis in named for axis in range(0 if 0 in named else 1, 3))


def wrap_for(wrap: bool | tuple[bool, ...] | None, axes: int) -> bool | tuple[bool, ...] | None:
    if not isinstance(wrap, tuple):
        return wrap
    if len(wrap) > axes:
        raise InputError("--wrap layers is for a volume, and this map is 2-D.")
    return (False,) * (axes - len(wrap)) + wrap


def _contours(text: str) -> float | list[float]:
    return [_number(part) for part in text.rstrip(",").split(",")] if "," in text else _number(text)


CELL = Value("[L,]R,C", "a cell as ROW,COL, or in a volume LAYER,ROW,COL", _by_axis(int))
PLACE = Value("[L,]R,C|NAME", "a cell as ROW,COL, or in a volume LAYER,ROW,COL", _place)
POINT = Value("X,Y", "a point as X,Y", _by_axis(float, most=2))
SHAPE = Value("ROWS,COLS", "a shape such as 2000,3000 or 2000x3000 or 50x200x300", _by_axis(int, "[,xX×]"))
NUMBER = Value("N", "a number", _number)
SECONDS = Value("SECONDS", "a number of seconds, 0 or more", _seconds)
MOVES = Value("KIND", "a kind of moves, or offsets such as '0,1;1,0'", _moves)
CONNECTIVITY = click.Choice([4, 8, 6, 18, 26])
_AXES = {"layers": 0, "rows": 1, "cols": 2, "columns": 2}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "none": ""}

MAP = click.argument("map_file", metavar="MAP", type=click.Path(allow_dash=True, readable=False))
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
MAX_COST = click.option("--max-cost", type=NUMBER, help="Search no farther than this.")
SNAP = click.option("--snap", is_flag=True, help="Move an end that is on a wall to the nearest open cell.")
WORKERS = click.option("--workers", type=int, metavar="N", help="How many threads to use.")
CONTOURS = click.option(
    "--contours",
    type=Value("STEP|A,B,...", "an interval, or limits such as 600,1200,1800", _contours),
    help="For a .geojson: bands of distance, at this interval or up to each of these limits.",
)
OUT_CRS = click.option(
    "--out-crs",
    type=Value("CRS", "", lambda text: int(text) if text.isdecimal() else text),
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
        "type": MOVES,
        "help": "4, 8, octile, 16, knight, hex, hex-even-r, hex-odd-q, hex-even-q, or '0,1;1,0'. "
        "In a volume: 6, 18, 26, or '1,0,0;0,1,1'.",
    },
    "corners": {"type": click.Choice(["forbid", "one", "allow"]), "help": "When a diagonal may pass a wall."},
    "metric": {"type": click.Choice(["steps", "length"]), "help": "Count moves, or measure them."},
    "wrap": {
        "type": Value(
            "[both|rows|cols|layers]", "both, rows or cols; or in a volume all, or such as layers,cols", _wrap
        ),
        "is_flag": False,
        "flag_value": "both",
        "help": "Join opposite edges: all of them, or those of the axes named, as in layers,cols.",
    },
    "spacing": {
        "type": Value("[L,]R,C", "a cell's size along each axis, such as 2,0.5,0.5", _spacing),
        "help": "A cell's size along each axis, in place of the file's own frame or spacing.",
    },
    "stack": {"is_flag": True, "default": None, "help": "TIFFs and arrays: the pages, or three axes, are a volume."},
    "walls": {"metavar": "TILES", "help": "The tiles that block, such as '#T' or 1,54-83."},
    "costs": {
        "type": Value("COSTS", "'~=5,T=2' or values", _costs),
        "help": "Such as '~=5,T=2', values, or a property.",
    },
    "charge": {
        "type": click.Choice(["enter", "mean"]),
        "help": "Pay for the cell entered, or the mean of two.",
    },
    "pace": {"type": click.Choice(PACES), "help": "The values are heights, and costs are seconds of walking."},
    "friction": {
        "type": click.Path(readable=False),
        "metavar": "FILE",
        "help": "Heights: a raster that multiplies the time. --walls and --costs price its classes.",
    },
    "max_slope": {"type": NUMBER, "help": "Heights: the steepest step, as rise over length."},
    "sep": {
        "type": Value("SEP", "", lambda text: _SEPARATORS.get(text, text)),
        "help": "Text: a character, tab, space or none.",
    },
    "threshold": {"type": NUMBER, "help": "Pictures: the least brightness that is open (128)."},
    "invert": {"is_flag": True, "default": None, "help": "Pictures: dark is open."},
    "inside": {"is_flag": True, "default": None, "help": "Pictures: close all that lies outside the maze."},
    "unknown": {"type": click.Choice(["wall", "free"]), "help": "ROS maps: what unknown cells are."},
    "nodata": {"type": NUMBER, "help": "Rasters: another value that is a wall."},
    "band": {"type": int, "help": "GeoTIFF: the band to read, from 1."},
    "variable": {"metavar": "NAME", "help": "Zarr: the variable to read, with its coordinates and CRS."},
    "level": {"metavar": "NAME", "help": "LDtk: the level to read."},
    "layer": {"multiple": True, "metavar": "NAME", "help": "Tiled and LDtk: a layer that blocks."},
    "property": {"metavar": "NAME", "help": "Tiled: a property whose tiles block."},
}
_LINKS = {
    "link": {
        "type": Value("R,C:R,C[:COST]", "two cells and perhaps a cost, such as 0,0:5,9 or 0,0:5,9:2.5", _link),
        "multiple": True,
        "help": "One step, either way, between two cells. By default it costs 1.",
    },
    "link_tile": {"metavar": "X", "multiple": True, "help": "Link each cell of this tile to every other."},
}
_ROOM = {
    "radius": {"type": NUMBER, "help": "Keep this far from walls, in the map's units."},
    "size": {
        "type": Value("[Lx]RxC", "a size such as 2x2, or in a volume 2x2x2", _by_axis(int, "[,xX×]")),
        "help": "Move a block of this size, by its top left cell.",
    },
    "center": {"is_flag": True, "help": "Price cells by their clearance, to keep to the middle of corridors."},
}
_RULES = {
    "breaks": {"type": int, "metavar": "K", "help": "May break through K walls."},
    "keys": {"is_flag": True, "help": "A capital is a door that its lower-case letter opens."},
    "collect_all": {"is_flag": True, "help": "As --keys, and every key must be picked up."},
    "turn_cost": {"type": NUMBER, "help": "The cost of each 90° turned."},
    "fewest_turns": {"is_flag": True, "help": "Of the cheapest paths, take one that turns least."},
    "runs": {
        "type": Value("MIN:MAX", "MIN:MAX, such as 4:10", _runs),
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
            "type": PLACE,
            "multiple": True,
            "help": f"A {noun}: a cell, a tile, a mark, a colour or a .geojson file. By default {default}.",
        },
        f"{flag}_xy": {"type": POINT, "multiple": True, "help": f"A {noun}, in the map's own coordinates."},
    }
    if flag == "from":
        table["lonlat"] = {"is_flag": True, "help": "The -xy options are longitude and latitude."}
    if tiles:
        table[f"{flag}_tile"] = {"metavar": "X", "multiple": True, "help": f"Every cell with this tile is a {noun}."}
    return _group(table)


STARTS, GOALS = end("from", "start", "the tile @ or S"), end("to", "goal", "the tile G or E")
SOURCES = end("from", "source", "the tile @ or S", tiles=True)


def out(formats: tuple[str, ...]) -> Callable[[_Command], _Command]:
    return click.option("--out", type=click.Path(readable=False), metavar="FILE", help=f"Write {' '.join(formats)}.")


def reading_options(options: Options) -> Options:
    return {name: options[name] for name in _READING if options[name] not in (None, ())}


def load_map(map_file: str, options: Options, *, needs_walls: bool = True) -> tuple[Grid, Source]:
    places = [*options.get("from", ()), *options.get("to", ())]
    names = [place for place in places if isinstance(place, str) and not is_shapes_file(place)]
    reading, is_volume = reading_options(options), options.get("connectivity") in (6, 18, 26)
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
