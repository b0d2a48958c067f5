"""A recipe for every kind of thing that pickles. To store a release's: python tests/pickles/recipes.py COMMIT

Run that once, under the release itself. What is stored is never rewritten, and a recipe that it names is never changed.
"""

import io
import math
import pickle
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np

import gridwave as gw

PROTOCOLS = [0, 2, 5]

ROWS = ["S.~#.a", ".#~..#", "..#.A.", "#....G"]
OPEN = np.array([[tile != "#" for tile in row] for row in ROWS])
COSTS = np.where(OPEN, np.arange(24).reshape(4, 6) % 7, math.inf)
METRES = (30, 0, 500, 0, -20, 900)
HEIGHTS = np.where(OPEN, np.arange(24).reshape(4, 6) % 5 / 4, math.nan)
VOLUME = np.stack([OPEN, OPEN[::-1], OPEN])
FILES = {
    "flat.pgm": "P2 6 4 255\n254 254 254 0 254 205\n254 0 254 254 254 0\n"
    "254 205 0 254 254 254\n0 254 254 254 254 254\n",
    "flat.yaml": "image: flat.pgm\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
    "level.tmx": """<map orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" tilecount="2"/><layer name="ground" width="6" height="4">
        <data encoding="csv">1,1,1,2,1,1,1,2,1,1,1,2,1,1,2,1,1,1,2,1,1,1,1,1</data></layer>
        <objectgroup name="places"><object id="1" name="chest" x="72" y="40"><point/></object></objectgroup></map>""",
}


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


def in_chunks(array):
    import dask.array as da

    return da.from_array(array, (2, 3, 3)[: array.ndim])


def chunked():
    return gw.distributed.from_cost(in_chunks(np.where(OPEN, COSTS, 99)), charge="mean", nodata=99)


def hilly(**options):
    return gw.Grid.from_heights(HEIGHTS, **options)


def linked():
    return tiled().with_links((0, 0), (3, 4), 2).with_links((2, 0), (0, 4), 0.5, one_way=True)


def fenced():
    return tiled(moves=8).with_fences((0, 0), (1, 0)).with_fences((1, 3), (1, 4), one_way=True)


def volume(**options):
    return gw.Grid(VOLUME, **options)


def loaded(name, **options):
    with tempfile.TemporaryDirectory() as folder:
        for file, content in FILES.items():
            (Path(folder) / file).write_text(content)
        return gw.load(Path(folder) / name, **options)


def corridor(**options):
    return gw.Grid(route_mask(), **options)


def plan(grid):
    return gw.plan_agents(grid, [(0, 0), (0, 2)], [(0, 2), (1, 3)])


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
    # d8f93fc has none of the rest.
    "grid-spacing": lambda: priced(moves="octile", spacing=(2, 3)),
    "grid-sixteen": lambda: priced(moves=16),
    "grid-heights": hilly,
    "grid-friction": lambda: hilly(pace="naismith", friction=COSTS + 1, max_slope=0.02, frame=framed().frame),
    "grid-own-pace": lambda: hilly(pace=np.cosh, spacing=2),
    "grid-move-costs": lambda: gw.Grid.from_move_costs(1 + np.arange(96.0).reshape(4, 6, 4) % 7),
    "grid-links": linked,
    "grid-fences": fenced,
    "grid-block": lambda: gw.inflate(gw.Grid(np.arange(24).reshape(4, 6) != 3), size=(1, 2)),
    "grid-marks": lambda: loaded("level.tmx", walls=[2]),
    "grid-ros": lambda: loaded("flat.yaml"),
    "volume": volume,
    "volume-spacing": lambda: gw.Grid.from_cost(1.5 + VOLUME, moves=26, spacing=(3, 1, 2)),
    "volume-links": lambda: volume(moves=gw.Moves(18, wrap=(True, False, False))).with_links((0, 0, 0), (2, 3, 5), 2),
    "volume-tiles": lambda: gw.Grid.from_tiles([ROWS, ROWS[::-1], ROWS], moves=6),
    "moves-sixteen": lambda: gw.Moves(16),
    "path-traced": lambda: gw.shortest_path(corridor(), (0, 0), (1, 3), method="bfs", trace=True),
    "path-timed": lambda: gw.timed_path(corridor(), (0, 0), (1, 3), depart=3),
    "path-linked": lambda: route(grid=corridor().with_links((0, 1), (1, 2), 0.5)),
    "path-spacing": lambda: route(grid=corridor(spacing=(2, 3))),
    "path-hex": lambda: route(grid=corridor(moves="hex-even-r")),
    "path-wrap": lambda: route(grid=gw.Grid.from_tiles([".##.", "###."], moves=gw.Moves(4, wrap=(False, True)))),
    "path-of-field": lambda: gw.distance_field(corridor(), (0, 0)).path_to((1, 3)),
    "field-labels": lambda: gw.distance_field(tiled(), [(0, 0), (3, 5)], labels=[7, 2]),
    "field-mask": lambda: gw.distance_field(tiled(), OPEN & np.eye(4, 6, dtype=bool)),
    "field-avoid": lambda: gw.distance_field(tiled(), (0, 0), avoid=(0, 1)),
    "field-heights": lambda: gw.distance_field(hilly(spacing=10), (0, 0), toward=True),
    "field-links": lambda: gw.distance_field(linked(), (0, 0)),
    "field-fences": lambda: gw.distance_field(fenced(), (0, 0)),
    "field-rules-links": lambda: gw.distance_field(linked(), (0, 0), rules=R.Turns(1)),
    "solid-field": lambda: gw.distance_field(volume(spacing=(3, 1, 2)), (0, 0, 0)),
    "solid-path": lambda: gw.shortest_path(volume(), (0, 0, 1), (2, 0, 1)),
    "solid-regions": lambda: gw.label(~VOLUME, connectivity=18),
    "solid-islands": lambda: gw.Islands((3, 4, 6), connectivity=26),
    "solid-moves": lambda: gw.Moves(26, corners="allow", metric="length"),
    "regions-spacing": lambda: gw.label(tiled(spacing=(2, 3))),
    "plan": lambda: plan(corridor()),
    "plan-framed": lambda: plan(corridor(frame=gw.Frame(METRES))),
    "picture-ros": lambda: gw.draw(loaded("flat.yaml")),
    "picture-many": lambda: gw.draw(corridor(), path=[route(), None, [(0, 0), (0, 2)]], points=(1, 2)),
    "picture-mask": lambda: gw.draw(tiled(), mask=gw.corridor(tiled(), (0, 0), (3, 5))),
    "picture-traced": lambda: gw.draw(corridor(), path=RECIPES["path-traced"]()),
    "picture-plan": lambda: gw.draw(corridor(), plan=plan(corridor())),
    "picture-volume": lambda: gw.draw(volume(), field=gw.distance_field(volume(), (0, 0, 0))),
    "chunked-heights": lambda: gw.distributed.from_heights(in_chunks(HEIGHTS), friction=COSTS + 1, spacing=10),
    "chunked-framed": lambda: gw.distributed.from_cost(in_chunks(COSTS), moves="octile", frame=gw.Frame(METRES)),
    "lazy-field": lambda: gw.distributed.distance_field(chunked(), (0, 0)),
    "lazy-labels": lambda: gw.distributed.label(in_chunks(~OPEN)),
}


def route_mask():
    return np.array([[1, 1, 1, 0], [0, 0, 1, 1]], bool)


def write_pickles(file):
    with tarfile.open(file, "x:xz") as archive:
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


if __name__ == "__main__":
    (commit,) = sys.argv[1:]
    write_pickles(Path(__file__).parent / f"{commit}.tar.xz")
