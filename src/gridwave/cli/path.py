"""gridwave path"""

from typing import Any

import click

import gridwave as gw
from gridwave.cli import ends, options, out_file, output
from gridwave.cli.query import Query
from gridwave.errors import printable
from gridwave.formats.descriptions import describe
from gridwave.formats.files import extension
from gridwave.formats.saving import PATH_FORMATS, Target
from gridwave.formats.tables import axis_names
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.render.picture import PICTURE_FORMATS
from gridwave.search.methods import METHODS

_FORMATS = PATH_FORMATS + PICTURE_FORMATS


@click.command("path")
@options.MAP
@options.STARTS
@options.GOALS
@options.SNAP
@click.option(
    "--method",
    type=click.Choice(["auto", *METHODS]),
    default="auto",
    help="Each is exact. A picture or --animate then shows what it explored.",
)
@options.MAX_COST
@options.ROOM
@click.option("--smooth", is_flag=True, help="Reduce the path to a few waypoints.")
@click.option("--animate", is_flag=True, help="Play the wave, or the search of --method, in the terminal.")
@options.out(_FORMATS)
@options.OUT_CRS
@options.JSON
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, **given: Any) -> int:
    """Find the shortest path across a map."""
    query = Query(map_file, given, out, _FORMATS)
    grid, starts, goals = query.grid, query.starts(), query.goals()
    saving = out_file.saving_options(out, given, grid, Target.check_lines)
    with output.progress_bar("Searching") as progress:
        search = {name: given[name] for name in ("method", "max_cost")}
        search["trace"] = _shows_search(query, out, is_played=given["animate"] and not as_json)
        path = gw.shortest_path(grid, starts, goals, rules=query.rules, progress=progress, **search)
    if path is None:
        from gridwave.cli.no_path import report_no_path

        return report_no_path(query, starts, goals, as_json)
    if query.picture:
        query.picture.check_route(path.cells)
    waypoints = gw.smooth(grid, path) if given["smooth"] else None
    extras = _extras(grid, path, waypoints, given)
    scene = query.scene(path=path, waypoints=waypoints, searched=grid)
    if out and not out_file.save_picture(out, scene):
        from gridwave.formats.lines import save_path

        save_path(out, path, waypoints, extras, **saving)
    if as_json:
        output.print_json(describe(path) | extras)
        return 0
    if given["animate"]:
        output.animate(scene)
    output.show(scene, hint=not out)
    _summarise(path, extras)
    return 0


def _shows_search(query: Query, out: str | None, *, is_played: bool) -> bool:
    if query.given["method"] == "auto":
        return is_played and bool(query.rules)  # under which no wave of distances could stand in for it
    return is_played or (out is not None and extension(out) in PICTURE_FORMATS)


def _extras(grid: gw.Grid, path: gw.Path, waypoints: CellArray | None, given: options.Options) -> dict[str, Any]:
    extras: dict[str, Any] = {}
    if waypoints is not None:
        extras["waypoints"] = waypoints
        if grid.frame:
            extras["world_waypoints"] = grid.frame.to_world(waypoints)
    if given["breaks"] is not None:
        extras["broken"] = [cell for cell in path if not ends.is_open(grid, cell)]
    if (given["keys"] or given["collect_all"]) and (tiles := data_of(grid).tiles):
        extras["keys"] = {}
        for cell in path:
            if len(tile := str(tiles.at(*cell))) == 1 and tile.islower():
                extras["keys"].setdefault(tile, cell)
    return extras


def _summarise(path: gw.Path, extras: dict[str, Any]) -> None:
    cost = "" if path.cost == path.steps else f", cost {path.cost:.10g}"
    print(f"{path.steps} move{'s' * (path.steps != 1)} from {path[0]} to {path[-1]}{cost}")
    if extras.get("broken"):
        print("Walls broken at", ", ".join(map(str, extras["broken"])))
    if extras.get("keys"):
        print(
            "Keys picked up:",
            ", ".join(f"{printable(key)} at {cell}" for key, cell in extras["keys"].items()),
        )
    if "waypoints" in extras:
        points = extras.get("world_waypoints", extras["waypoints"]).tolist()
        listed = " ".join(f"({', '.join(f'{part:.10g}' for part in point)})" for point in points[:20])
        kind = "x, y" if "world_waypoints" in extras else ", ".join(axis_names(len(path[0])))
        print(f"{output.counted(len(points), 'waypoint')} ({kind}): {listed}{' ...' * (len(points) > 20)}")
