"""gridwave field"""

import itertools
from typing import Any

import click
from numpy.typing import NDArray

import gridwave as gw
from gridwave.cli import options, output, values
from gridwave.cli.command_problem import CommandProblem
from gridwave.cli.map_loading import advising_chunks
from gridwave.cli.out_file import check_out
from gridwave.errors import InputError, counted, printable
from gridwave.formats.layers import read_numbers
from gridwave.formats.results.catchments import totals_of
from gridwave.formats.results.descriptions import describe
from gridwave.formats.results.saving import save_traffic
from gridwave.formats.results.targets import FORMATS, PICTURE_FORMATS
from gridwave.grid.grid import data_of
from gridwave.problem.problem import Problem
from gridwave.render.picture import PARTS
from gridwave.render.scene import Scene
from gridwave.search.fields.dtypes import count_reached

_MOST_LAYERS = _MOST_TOTALS = 200


@click.command("field")
@options.MAP
@options.SOURCES
@click.option("--toward", is_flag=True, help="Measure travel to the sources, not from them.")
@click.option("--bottleneck", is_flag=True, help="Score a route by the greatest of the map's values on it.")
@click.option("--widest", is_flag=True, help="With --bottleneck, score it by the least, and find the greatest score.")
@click.option("--dtype", metavar="TYPE", help="The type of the distances, such as int16 or float32.")
@click.option(
    "--part",
    type=click.Choice(PARTS),
    default="distance",
    help="What to show or write. nearest counts the sources from 0: --from, then --from-xy, then --from-tile.",
)
@click.option(
    "--weights", type=values.FILE, metavar="FILE", help="For --part traffic: what each cell sends. By default 1."
)
@click.option("--layers", is_flag=True, help="Print the wave spreading, one distance at a time.")
@click.option("--animate", is_flag=True, help="Play the wave in the terminal.")
@options.WORKERS
@options.out(FORMATS["distance"] + PICTURE_FORMATS)
@click.option(
    "--contours",
    type=values.CONTOURS,
    help="For a .geojson or a picture: bands of distance, at this interval or up to each limit.",
)
@options.JSON
@options.SCHEDULER
@options.PROBLEM
def command(as_json: bool, part: str, **given: Any) -> None:
    """Find every cell's distance from the nearest source."""
    _check_bottleneck_flags(given)
    if given["scheduler"]:
        from gridwave.cli import cluster  # which loads Dask

        cluster.field(as_json, given)
        return
    problem = CommandProblem(given, FORMATS[part] + PICTURE_FORMATS, part)
    data = data_of(problem.grid)
    if part == "flow" and data.heights and not (given["toward"] or data.links):
        raise InputError("The flow leads to the sources, and on slopes the way back takes another time. Add --toward.")
    weights = _weights(given, part, problem.grid)
    sources = problem.places("start")
    if not data.are_open(sources.cells).any():
        raise InputError(f"No source is open: {problem.why_closed('start', sources.cells)}.")
    cells, labels = (sources.by_name(), None) if sources.names else (sources.cells, sources.labels)
    with output.progress_bar("Spreading") as progress, advising_chunks(given["map_file"]):
        search = {"toward": given["toward"], "labels": labels, "progress": progress}
        if given["bottleneck"]:
            search |= {"values": _values_to_score(problem), "widest": given["widest"]}
            field = gw.bottleneck_field(problem.grid, cells, **search)
        else:
            search |= {name: given[name] for name in ("max_cost", "dtype", "workers")}
            field = gw.distance_field(problem.grid, cells, rules=problem.rules, **search)
    flow = {"flow": field.flow} if part == "flow" else {}  # which may be refused, before anything is written
    traffic = {"traffic": field.accumulate(weights)} if part == "traffic" else {}
    totals = totals_of(field, weights) if traffic and (field.names or given["weights"]) else None
    if given["layers"]:
        field.layers()  # which refuses a field of floats, before anything is written
    scene = problem.scene(field=field, part=part, max_cost=given["max_cost"], **traffic)
    if traffic and problem.out.target:
        save_traffic(problem.out.target, field, traffic["traffic"], totals)
    else:
        problem.out.save(scene, field, part=part)
    reached = int(field.reached.sum()) if given["bottleneck"] else count_reached(field.distance)
    if as_json:
        output.print_json(
            {"count": reached} | describe(field) | flow | traffic | ({"totals": totals} if totals else {})
        )
        return
    if given["animate"]:
        output.animate(scene)
    if given["layers"]:
        _print_layers(scene, field)
    elif not problem.out.target:
        output.show(scene, hint=not given["out"])
    output.print_reach(reached, data.open_count, field.farthest, "worst" if given["bottleneck"] else "farthest")
    if totals:
        _print_totals(field, totals)


def _weights(given: options.Options, part: str, grid: gw.Grid) -> Any:
    if given["weights"] is None:
        return 1
    if part != "traffic":
        raise InputError("--weights says what each cell adds to the traffic. It needs --part traffic.")
    weights, files = read_numbers(given["weights"], grid, "weights")
    check_out(given["out"], FORMATS[part] + PICTURE_FORMATS, files)
    return weights


def _print_totals(field: gw.Field, totals: list[float]) -> None:
    named = itertools.islice(zip(field.names or itertools.count(), totals, strict=False), _MOST_TOTALS)
    output.print_table([["source", "total"], *([printable(str(name)), f"{total:.10g}"] for name, total in named)])
    if len(totals) > _MOST_TOTALS:
        print(f"Only the first {_MOST_TOTALS} totals are printed. To see them all, add --json.")


def _print_layers(scene: Scene, field: gw.Field) -> None:
    fits, layers = output.fits(scene), field.layers()
    for distance, cells in enumerate(itertools.islice(layers, _MOST_LAYERS)):
        print(f"Distance {distance}: {counted(len(cells), 'cell')}")
        if fits:
            print(output.drawing(scene, distance), end="\n\n")
    if next(layers, None) is not None:
        print(f"Only the first {_MOST_LAYERS} layers are printed. To watch them all, add --out FILE.gif.")


def _check_bottleneck_flags(given: options.Options) -> None:
    if not given["bottleneck"]:
        if given["widest"]:
            raise InputError("--widest is a kind of bottleneck field. Add --bottleneck.")
        return
    for name in ("max_cost", "dtype", "layers", "center", "scheduler"):
        if given[name] is not None and given[name] is not False:
            raise InputError(f"--bottleneck can't take --{name.replace('_', '-')}, which is for distances.")
    if options.chosen_rules(given):
        raise InputError("--bottleneck can't take rules, such as --keys or --turn-cost.")


def _values_to_score(problem: Problem) -> NDArray[Any]:
    """The map's heights, or else its costs, or else its numbers."""
    data = data_of(problem.drawn)
    if part := data.heights or data.costs:
        return part.values
    if data.tiles and not data.tiles.is_text:
        return data.tiles.values
    raise InputError("--bottleneck scores the map's values, and this map has only walls. Give it some with --costs.")
