"""gridwave field"""

import itertools
from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import cluster, ends, options, output
from gridwave.errors import InputError, brief
from gridwave.formats.files import Source, extension
from gridwave.formats.saving import ARRAY_FORMATS, describe
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.render.picture import PARTS, PICTURE_FORMATS
from gridwave.render.scene import Scene
from gridwave.search.dtypes import count_reached

_FORMATS = ARRAY_FORMATS + PICTURE_FORMATS
_MOST_LAYERS = 200


@click.command("field")
@options.MAP
@click.option("--from", "cells", type=options.CELL, multiple=True, help="A source; by default the tile @ or S.")
@click.option("--from-xy", type=options.POINT, multiple=True, help="A source, in the map's own coordinates.")
@click.option("--from-tile", metavar="X", multiple=True, help="Every cell with this tile is a source.")
@click.option("--snap", is_flag=True, help="Move a source that is on a wall to the nearest open cell.")
@click.option("--toward", is_flag=True, help="Measure travel to the sources, not from them.")
@options.MAX_COST
@click.option("--radius", type=options.NUMBER, help="Keep this far from walls, in the map's units.")
@click.option("--dtype", metavar="TYPE", help="The type of the distances, such as int16 or float32.")
@click.option("--part", type=click.Choice(PARTS), default="distance", help="What to show or write.")
@click.option("--layers", is_flag=True, help="Print the wave spreading, one distance at a time.")
@click.option("--animate", is_flag=True, help="Play the wave in the terminal.")
@options.out(_FORMATS)
@options.JSON
@options.SCHEDULER
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, part: str, **given: Any) -> None:
    """Find every cell's distance from the nearest source."""
    if extension(map_file) == ".zarr" or given["scheduler"]:
        cluster.field(map_file, out, as_json, given)
        return
    drawn, source = options.load_map(map_file, given)
    output.check_out(out, PICTURE_FORMATS if part == "flow" else _FORMATS, source)
    with output.progress_bar("Spreading") as progress:
        grid = drawn if given["radius"] is None else gw.inflate(drawn, given["radius"], progress=progress)
        search = {name: given[name] for name in ("toward", "max_cost", "dtype")}
        sources = _sources(grid, source, given)
        field = gw.distance_field(grid, sources, rules=options.chosen_rules(given), progress=progress, **search)
    if given["layers"]:
        field.layers()  # which refuses a field of floats, before anything is written
    scene = Scene(drawn, field=field, part=part, title=output.title_of(source))
    if out and not output.save_picture(out, scene):
        gw.save(out, field, part=part)
    if as_json:
        output.print_json(describe(field) | ({"flow": field.flow} if part == "flow" else {}))
        return
    if given["animate"]:
        output.animate(scene)
    if given["layers"]:
        _print_layers(scene, field)
    else:
        output.show(scene, hint=not out)
    reached = count_reached(field.distance)
    output.print_reach(reached, data_of(grid).open_count, field.farthest)


def _sources(grid: gw.Grid, source: Source, given: options.Options) -> CellArray:
    cells = ends.given_cells(grid, "--from", given["cells"], given["from_xy"])
    if not cells and not given["from_tile"]:
        start = ends.default_end(grid, source, ends.START, given["keys"] or given["collect_all"])
        cells = [start] if start else []
    found = [np.array(cells, np.int64).reshape(-1, 2), *map(grid.find_all, given["from_tile"])]
    for tile, places in zip(given["from_tile"], found[1:], strict=True):
        if not len(places):
            raise InputError(f"--from-tile: the map has no {brief(tile)}.")
    sources = np.concatenate(found)
    if given["snap"]:
        return np.array([grid.nearest_open(cell) for cell in sources])
    return sources


def _print_layers(scene: Scene, field: gw.Field) -> None:
    fits, layers = output.fits(scene), field.layers()
    for distance, cells in enumerate(itertools.islice(layers, _MOST_LAYERS)):
        print(f"Distance {distance}: {output.counted(len(cells), 'cell')}")
        if fits:
            print(output.drawing(scene, distance), end="\n\n")
    if next(layers, None) is not None:
        print(f"Only the first {_MOST_LAYERS} layers are printed. To watch them all, add --out FILE.gif.")
