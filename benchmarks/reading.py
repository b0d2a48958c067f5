"""Reading files, and above all small ones that could cost much."""

import json
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import zarr
from harness import duration, growth, judge, race

import gridwave as gw

SIDE, TILE = 1000, 16


def against(name, call, plain, most):
    ours, usual = race(call, plain, rounds=3)
    judge(name, ours / usual, most=most, detail=f"{duration(ours)} against {duration(usual)}")


def peak(call):
    tracemalloc.start()
    call()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def tables():
    """A CSV of 625,000 floats, over the same as an .asc"""
    rows = [[f"{value:.4f}" for value in row] for row in np.random.default_rng(0).uniform(1, 99, (625, 1000)).tolist()]
    plain = "\n".join(map(",".join, rows))
    forms = {
        "plain": plain,
        "decimal commas": plain.replace(",", ";").replace(".", ","),
        "quoted": "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows),
        "empty columns beside it": "\n".join(",".join(["", *row, ""]) for row in rows),
    }
    with tempfile.TemporaryDirectory() as folder:
        asc, csv = Path(folder, "a.asc"), Path(folder, "a.csv")
        asc.write_text("ncols 1000\nnrows 625\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + plain.replace(",", " "))
        raster, table = partial(gw.load, asc), partial(gw.load, csv, costs="values")
        for name, text in forms.items():
            csv.write_text(text)
            assert np.array_equal(table().cost, raster().cost)
            against(name, table, raster, 2)
            judge("  its memory", peak(table) / peak(raster), most=2)


def texts():
    """Text that could take the square of its size: long runs of spaces, and a table with as many tiles as cells"""

    def spaces(share):
        width = int(1_000_000 * share)
        return partial(gw.parse, "\n".join(["[" + "#" * width, *[" " * width + "#"] * 3, "#" + "#" * width]))

    def indented(share):
        rows = ["+--+--+", "|S    |", "+--+  +", "|G    |", "+--+--+"]
        return partial(gw.parse, "\n".join(" " * int(1_000_000 * share) + row for row in rows))

    def lettered(share):
        words = np.random.default_rng(0).uniform(1, 10, (int(250 * share), 250)).round(6).astype(str)
        words[0, 0] = "S"
        return partial(gw.parse, "\n".join(map(",".join, words)), costs="values", walls="5-10")

    for call_at in (spaces, indented, lettered):
        growth(call_at)


def tiled(objects):
    ground = {"type": "tilelayer", "name": "ground", "data": [1] * SIDE**2}
    layers = [ground, {"type": "objectgroup", "name": "things", "objects": objects}]
    return {"width": SIDE, "height": SIDE, "tilewidth": TILE, "tileheight": TILE, "layers": layers}


def ldtk(entities):
    walls = {"__type": "IntGrid", "__cWid": SIDE, "__cHei": SIDE, "intGridCsv": [0] * SIDE**2}
    layers = [walls, {"__type": "Entities", "entityInstances": entities}]
    return {"identifier": "A", "layerInstances": [each | {"__identifier": "a", "__gridSize": TILE} for each in layers]}


def levels():
    """A level of 1000² with large objects, over the same level with none"""
    whole = {"name": "it", "width": SIDE * TILE, "height": SIDE * TILE}
    zigzag = [{"x": 4 * step, "y": step % 2 * SIDE * TILE} for step in range(4000)]
    with tempfile.TemporaryDirectory() as folder:

        def loader(name, document):
            Path(folder, name).write_text(json.dumps(document))
            return partial(gw.load, Path(folder, name), layer="things" if name.endswith(".tmj") else "a")

        for name, objects in (
            ("Tiled, 20 map-sized rectangles", [whole] * 20),
            ("Tiled, 20 map-sized ellipses", [whole | {"ellipse": True}] * 20),
            ("Tiled, a zigzag of 4,000 points", [{"name": "it", "polyline": zigzag}]),
            ("Tiled, the zigzag as a polygon", [{"name": "it", "polygon": zigzag}]),
        ):
            against(name, loader("a.tmj", tiled(objects)), loader("b.tmj", tiled([])), 5)
        rugs = [whole | {"__identifier": "Rug", "__grid": [0, 0]}] * 20
        against("LDtk, 20 map-sized entities", loader("a.ldtk", ldtk(rugs)), loader("b.ldtk", ldtk([])), 5)


def empty_chunks():
    """A Zarr array of 98,000 chunks with no files, over Zarr's own reading of a tenth of it"""
    with tempfile.TemporaryDirectory() as folder:
        array = zarr.create_array(Path(folder, "a.zarr"), shape=(2560, 2448), chunks=(8, 8), dtype="u1")
        against("loading", partial(gw.load, Path(folder, "a.zarr"), walls=[0]), lambda: array[:256], 1)
