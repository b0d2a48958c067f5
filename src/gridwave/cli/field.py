"""gridwave field"""

import itertools
from typing import Any

import click

import gridwave as gw
from gridwave.cli import cluster, options, out_file, output, values
from gridwave.cli.query import Query
from gridwave.errors import InputError
from gridwave.formats.descriptions import describe
from gridwave.formats.saving import ARRAY_FORMATS, FLOW_FORMATS
from gridwave.grid.grid import data_of
from gridwave.render.picture import PARTS, PICTURE_FORMATS
from gridwave.render.scene import Scene
from gridwave.search.dtypes import count_reached

_FORMATS = ARRAY_FORMATS + PICTURE_FORMATS
_MOST_LAYERS = 200


@click.command("field")
@options.MAP
@options.SOURCES
@options.SNAP
@click.option("--toward", is_flag=True, help="Measure travel to the sources, not from them.")
@options.MAX_COST
@options.ROOM
@click.option("--dtype", type=values.DTYPE, help="The type of the distances, such as int16 or float32.")
@click.option("--part", type=click.Choice(PARTS), default="distance", help="What to show or write.")
@click.option("--layers", is_flag=True, help="Print the wave spreading, one distance at a time.")
@click.option("--animate", is_flag=True, help="Play the wave in the terminal.")
@options.WORKERS
@options.out(_FORMATS)
@options.CONTOURS
@options.OUT_CRS
@options.OUT_VARIABLE
@options.JSON
@options.SCHEDULER
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, part: str, **given: Any) -> None:
    """Find every cell's distance from the nearest source."""
    if given["scheduler"] or cluster.suits_field(map_file, out, given):
        cluster.field(map_file, out, as_json, given)
        return
    query = Query(map_file, given, out, FLOW_FORMATS + PICTURE_FORMATS if part == "flow" else _FORMATS)
    saving = out_file.saving_options(out, given, query.grid, lambda target: target.check_field(part))
    if query.picture:
        query.picture.check_outside()
    data = data_of(query.grid)
    if part == "flow" and data.heights and not (given["toward"] or data.links):
        raise InputError("The flow leads to the sources, and on slopes the way back takes another time. Add --toward.")
    with output.progress_bar("Spreading") as progress:
        search = {name: given[name] for name in ("toward", "max_cost", "dtype", "workers")}
        sources = query.sources()
        search |= {"labels": sources.labels, "rules": query.rules, "progress": progress}
        field = gw.distance_field(query.grid, sources.cells, **search)
    flow = {"flow": field.flow} if part == "flow" else {}  # which may be refused, before anything is written
    if given["layers"]:
        field.layers()  # which refuses a field of floats, before anything is written
    scene = query.scene(field=field, part=part, max_cost=given["max_cost"])
    if out and not out_file.save_picture(out, scene):
        gw.save(out, field, part=part, **saving)
    if as_json:
        output.print_json(describe(field) | flow)
        return
    if given["animate"]:
        output.animate(scene)
    if given["layers"]:
        _print_layers(scene, field)
    else:
        output.show(scene, hint=not out)
    reached = count_reached(field.distance)
    output.print_reach(reached, data.open_count, field.farthest)


def _print_layers(scene: Scene, field: gw.Field) -> None:
    fits, layers = output.fits(scene), field.layers()
    for distance, cells in enumerate(itertools.islice(layers, _MOST_LAYERS)):
        print(f"Distance {distance}: {output.counted(len(cells), 'cell')}")
        if fits:
            print(output.drawing(scene, distance), end="\n\n")
    if next(layers, None) is not None:
        print(f"Only the first {_MOST_LAYERS} layers are printed. To watch them all, add --out FILE.gif.")
