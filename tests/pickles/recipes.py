"""Writes the record of the installed release: python tests/release/record.py COMMIT

Run it once, under the release itself. A record is never rewritten, and a recipe that one names is never changed.
"""

import inspect
import io
import json
import math
import pickle
import sys
import tarfile
from pathlib import Path

import click
import numpy as np

import gridwave as gw
from gridwave.cli import commands

MODULES = ["gridwave", "gridwave.rules", "gridwave.reference", "gridwave.distributed"]
PROTOCOLS = [0, 2, 5]
# The first two are built from private parts, and the third by Python.
NO_CONSTRUCTOR = ["Field", "Picture", "GridwaveError"]
SPECIAL = ["__len__", "__iter__", "__getitem__", "__array__"]

ROWS = ["S.~#.a", ".#~..#", "..#.A.", "#....G"]
OPEN = np.array([[tile != "#" for tile in row] for row in ROWS])
COSTS = np.where(OPEN, np.arange(24).reshape(4, 6) % 7, math.inf)
METRES = (30, 0, 500, 0, -20, 900)


def tiled(**options):
    return gw.Grid.from_tiles(ROWS, **options)


def priced(**options):
    return gw.Grid.from_cost(COSTS + 0.1, **options)


def framed():
    return gw.Grid(OPEN, moves="octile", frame=gw.Frame(METRES, crs="EPSG:32633"))


def route(rules=None, grid=None):
    """The only route of its map, so that no release may choose another."""
    return gw.shortest_path(grid or gw.Grid.from_tiles(["Sa>#", "##A."]), (0, 0), (1, 3), rules=rules)


def islands(connectivity):
    made = gw.Islands((4, 6), connectivity=connectivity)
    made.add_many([(0, 0), (0, 1), (1, 2), (3, 5)])
    return made


def used(thing):
    """A release may pickle what it has cached."""
    if isinstance(thing, gw.Grid):
        gw.shortest_path(thing, (0, 0), (3, 5))
    for name in ("passable", "cost", "tiles", "nearest", "flow", "farthest"):
        getattr(thing, name, None)
    return thing


def chunked():
    import dask.array as da

    return gw.distributed.from_cost(da.from_array(np.where(OPEN, COSTS, 99), (2, 3)), charge="mean", nodata=99)


class Unpicklable(gw.rules.Rule):
    """A field must open without the rule that made it."""

    def __reduce__(self):
        raise TypeError("This rule doesn't pickle.")

    def step(self, state, move):
        return gw.rules.Step(move.there, extra=0.5 * (move.there == "~"))


R = gw.rules
RECIPES = {
    "grid": lambda: gw.Grid(OPEN),
    "grid-wide": lambda: gw.Grid(np.tile(OPEN, (1, 12)), moves=8),
    "grid-float32": lambda: gw.Grid.from_cost(COSTS.astype(np.float32)),
    "grid-float64": priced,
    "grid-mean": lambda: priced(charge="mean", moves="octile"),
    "grid-characters": lambda: tiled(costs={"~": 5}),
    "grid-unicode": lambda: gw.Grid.from_tiles([row.replace("#", "█") for row in ROWS]),
    "grid-numbers": lambda: gw.Grid.from_tiles(np.where(OPEN, COSTS, 9).astype(int), walls=[9], costs="values"),
    "grid-words": lambda: gw.Grid.from_tiles(np.where(OPEN, "grass", "rock"), walls=["rock"], costs={"grass": 2}),
    "grid-frame": lambda: gw.Grid(OPEN, frame=gw.Frame(METRES)),
    "grid-unmeasured": lambda: gw.Grid(OPEN, frame=gw.Frame(METRES, measured=False)),
    "grid-crs": framed,
    "grid-degrees": lambda: priced(frame=gw.Frame((1, 0, 10, 0, -1, 70), crs="EPSG:4326")),
    "grid-hex": lambda: tiled(moves="hex"),
    "grid-hex-columns": lambda: tiled(moves="hex-even-q"),
    "grid-knight": lambda: tiled(moves="knight"),
    "grid-wrap": lambda: tiled(moves=gw.Moves(8, corners="one", metric="length", wrap=(False, True))),
    "grid-offsets": lambda: tiled(moves=[(0, 1), (1, 0), (2, 1)]),
    "grid-edited": lambda: tiled(costs={"~": 5}).with_walls((0, 2)).without_walls((1, 1)).with_cost((3, 3), 0.3),
    "grid-inflated": lambda: gw.inflate(gw.Grid(np.arange(24).reshape(4, 6) != 3), 1),
    "grid-used": lambda: used(tiled(moves="octile")),
    "moves": lambda: gw.Moves(4),
    "moves-octile": lambda: gw.Moves("octile", corners="allow", metric="steps", wrap=True),
    "moves-hex": lambda: gw.Moves("hex-odd-q"),
    "moves-offsets": lambda: gw.Moves([(0, 1), (1, 0), (2, 1)], metric="length"),
    "frame": lambda: gw.Frame(METRES, measured=False),
    "frame-crs": lambda: gw.Frame(METRES, crs="EPSG:32633"),
    "frame-of-grid": lambda: framed().frame,
    "path": route,
    "path-framed": lambda: route(grid=gw.Grid(route_mask(), frame=gw.Frame(METRES, crs="EPSG:32633"))),
    "path-keys": lambda: route(R.Keys()),
    "path-rules": lambda: route([R.WallBreaks(0), R.Turns(0.5), R.Momentum(1, 3), R.FewestTurns(), R.Conveyors()]),
    "field": lambda: gw.distance_field(tiled(), [(0, 0), (3, 5)]),
    "field-costs": lambda: gw.distance_field(priced(), [(0, 0), (3, 5)]),
    "field-toward": lambda: gw.distance_field(priced(), [(0, 0), (3, 5)], toward=True),
    "field-initial": lambda: gw.distance_field(tiled(), [(0, 0), (3, 5)], initial=[3, 0]),
    "field-fractions": lambda: gw.distance_field(tiled(), [(0, 0), (3, 5)], initial=[0.5, 2]),
    "field-max-cost": lambda: gw.distance_field(tiled(), (0, 0), max_cost=3),
    "field-int8": lambda: gw.distance_field(tiled(), (0, 0), dtype=np.int8),
    "field-float32": lambda: gw.distance_field(priced(charge="mean"), (0, 0), dtype=np.float32),
    "field-moves": lambda: gw.distance_field(tiled(), (0, 0), moves="hex"),
    "field-framed": lambda: gw.distance_field(framed(), (0, 0)),
    "field-used": lambda: used(gw.distance_field(tiled(), (0, 0))),
    "field-rules-breaks": lambda: gw.distance_field(tiled(), (0, 0), rules=R.WallBreaks(1)),
    "field-rules-keys": lambda: gw.distance_field(tiled(), (0, 0), rules=[R.Keys(), R.Turns(0.5)], max_cost=8),
    "field-rules-framed": lambda: gw.distance_field(framed(), [(0, 0), (3, 5)], rules=R.Momentum(), initial=[0.7, 0]),
    "field-rules-own": lambda: gw.distance_field(tiled(), (0, 0), rules=Unpicklable()),
    "regions": lambda: gw.label(~OPEN),
    "regions-wrap": lambda: gw.label(~OPEN, connectivity=8, wrap=(True, False)),
    "regions-values": lambda: gw.label(tiled(), by_value=True),
    "regions-framed": lambda: gw.label(framed()),
    "regions-none": lambda: gw.label(np.zeros((4, 6), bool)),
    "islands": lambda: islands(4),
    "islands-8": lambda: islands(8),
    "estimate": lambda: gw.estimate((100, 200), "field", costs=True),
    "picture": lambda: gw.draw(tiled()),
    "picture-path": lambda: gw.draw(tiled(), path=gw.shortest_path(tiled(), (0, 0), (3, 5), method="bfs")),
    "picture-field": lambda: gw.draw(tiled(), field=RECIPES["field"](), part="nearest"),
    "picture-rules": lambda: gw.draw(tiled(), field=RECIPES["field-rules-breaks"]()),
    "picture-regions": lambda: gw.draw(tiled(), regions=RECIPES["regions-values"]()),
    "rule-breaks": lambda: R.WallBreaks(1, 0.5),
    "rule-keys": R.Keys,
    "rule-doors": lambda: R.Keys({"A": "a"}, True),
    "rule-keys-for-grid": lambda: R.Keys(collect_all=True).for_grid(tiled()),
    "rule-locks-for-grid": lambda: R.Keys().for_grid(tiled()),
    "rule-turns": lambda: R.Turns(2, (0, 1)),
    "rule-fewest-turns": R.FewestTurns,
    "rule-momentum": lambda: R.Momentum(1, 2),
    "rule-conveyors": lambda: R.Conveyors(True),
    "step": lambda: R.Step("state", 2, 3, 4, True),
    "move": lambda: R.Move("a", "#", (0, 1), True),
    "chunked": chunked,
}


def route_mask():
    return np.array([[1, 1, 1, 0], [0, 0, 1, 1]], bool)


def parameters(function):
    """Each as [name, kind], and then the repr of its default if it has one."""
    return [
        [name, each.kind.name, *([] if each.default is each.empty else [repr(each.default)])]
        for name, each in inspect.signature(function).parameters.items()
        if name != "self" and not name.startswith("_")
    ]


def signatures():
    """Each public name's parameters, or None if it isn't to be called."""
    found = {}
    for module in MODULES:
        module = __import__(module, fromlist=["__all__"])
        for name in module.__all__:
            thing, full = getattr(module, name), f"{module.__name__}.{name}"
            found[full] = parameters(thing) if callable(thing) and name not in NO_CONSTRUCTOR else None
            for member in dir(thing) if inspect.isclass(thing) else []:
                is_public = not member.startswith("_") or member in SPECIAL
                if is_public and not hasattr(tuple if issubclass(thing, tuple) else Exception, member):
                    value = getattr(thing, member)
                    # A plain value here is a dataclass's default, which the constructor's entry holds.
                    if callable(value) or hasattr(value, "__get__"):
                        found[f"{full}.{member}"] = parameters(value) if callable(value) else None
    return found


def flags():
    """What each command takes, as "path --from", and as "path 0" for an argument."""
    found, context = {}, click.Context(commands)
    for name in ["", *commands.list_commands(context)]:
        given = (commands.get_command(context, name) if name else commands).params
        arguments = [each for each in given if isinstance(each, click.Argument)]
        for each in given:
            facts = {
                "required": each.required,
                "repeats": each.multiple,
                "switch": getattr(each, "is_flag", False),
                "choices": list(map(str, getattr(each.type, "choices", []))),
                "default": each.default if isinstance(each.default, str | int | float) else None,
            }
            for spelling in [arguments.index(each)] if each in arguments else each.opts + each.secondary_opts:
                found[f"{name} {spelling}".strip()] = {key: value for key, value in facts.items() if value}
    return found


def write_pickles(file):
    with tarfile.open(file, "w:xz") as archive:
        for name, recipe in RECIPES.items():
            for protocol in PROTOCOLS:
                try:
                    data = pickle.dumps(recipe(), protocol)
                except TypeError:
                    if protocol:  # protocol 0 alone refuses a class with slots
                        raise
                    continue
                entry = tarfile.TarInfo(f"{name}.{protocol}")
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))


def write_table(file, table):
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    file.write_text(f"{{\n{lines}\n}}\n", encoding="ascii", newline="\n")


if __name__ == "__main__":
    (commit,) = sys.argv[1:]
    folder = Path(__file__).parent / commit
    folder.mkdir()
    write_table(folder / "signatures.json", signatures())
    write_table(folder / "flags.json", flags())
    write_pickles(folder / "pickles.tar.xz")
