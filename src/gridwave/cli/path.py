"""gridwave path"""

from typing import Any

import click

import gridwave as gw
from gridwave.cli import ends, options, output
from gridwave.errors import InputError, printable
from gridwave.formats.files import Source
from gridwave.formats.saving import PATH_FORMATS, describe, save_path
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.grid import data_of
from gridwave.render.picture import PICTURE_FORMATS
from gridwave.render.scene import Scene
from gridwave.search.plan import METHODS

_FORMATS = PATH_FORMATS + PICTURE_FORMATS


@click.command("path")
@options.MAP
@click.option("--from", "start", type=options.CELL, help="The start; by default the tile @ or S.")
@click.option("--to", "goal", type=options.CELL, multiple=True, help="A goal; by default the tile G or E.")
@click.option("--from-xy", type=options.POINT, help="The start, in the map's own coordinates.")
@click.option("--to-xy", type=options.POINT, multiple=True, help="A goal, in the map's own coordinates.")
@click.option("--snap", is_flag=True, help="Move an end that is on a wall to the nearest open cell.")
@click.option("--method", type=click.Choice(["auto", *METHODS]), default="auto", help="Each is exact.")
@options.MAX_COST
@click.option("--radius", type=options.NUMBER, help="Keep this far from walls, in the map's units.")
@click.option("--smooth", is_flag=True, help="Reduce the path to a few waypoints.")
@click.option("--animate", is_flag=True, help="Play the wave in the terminal.")
@options.out(_FORMATS)
@options.JSON
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, **given: Any) -> int:
    """Find the shortest path across a map."""
    drawn, source = options.load_map(map_file, given)
    output.check_out(out, _FORMATS, source)
    with output.progress_bar("Searching") as progress:
        grid = drawn if given["radius"] is None else gw.inflate(drawn, given["radius"], progress=progress)
        start, goals = _ends(drawn, grid, source, given)
        search = {"rules": options.chosen_rules(given), "method": given["method"], "progress": progress}
        path = gw.shortest_path(grid, start, goals, max_cost=given["max_cost"], **search)
        reason = "" if path else _why_not(drawn, grid, start, goals, given["max_cost"], search)
    if path is None:
        output.print_json({"found": False, "reason": reason}) if as_json else print(f"No path: {reason}.")
        return 1
    waypoints = gw.smooth(grid, path) if given["smooth"] else None
    extras = _extras(grid, path, waypoints, given)
    scene = Scene(drawn, path, waypoints=waypoints, searched=grid, title=output.title_of(source))
    if out and not output.save_picture(out, scene):
        save_path(out, path, waypoints, extras)
    if as_json:
        output.print_json(describe(path) | extras)
        return 0
    if given["animate"]:
        output.animate(scene)
    output.show(scene, hint=not out)
    _summarise(path, extras)
    return 0


def _ends(drawn: gw.Grid, grid: gw.Grid, source: Source, given: options.Options) -> tuple[Cell, list[Cell] | None]:
    if given["start"] and given["from_xy"]:
        raise InputError("A path has one start: pass --from or --from-xy, not both.")
    has_doors = given["keys"] or given["collect_all"]
    starts = ends.given_cells(grid, "--from", *([given[name]] * bool(given[name]) for name in ("start", "from_xy")))
    goals = ends.given_cells(grid, "--to", given["goal"], given["to_xy"])
    for cells, end, needed in ((starts, ends.START, True), (goals, ends.GOAL, not given["collect_all"])):
        if not cells and (cell := ends.default_end(drawn, source, end, has_doors, needed)):
            cells.append(cell)
        if given["snap"]:
            cells[:] = map(grid.nearest_open, cells)
    return starts[0], goals or None


def _why_not(
    drawn: gw.Grid,
    grid: gw.Grid,
    start: Cell,
    goals: list[Cell] | None,
    max_cost: float | None,
    search: dict[str, Any],
) -> str:
    breaks = any(isinstance(rule, gw.rules.WallBreaks) and rule.k for rule in search["rules"])
    for name, cells in (("start", [start]), ("goal", [] if breaks else goals or [])):
        if cells and not any(ends.is_open(grid, cell) for cell in cells):
            where = "within --radius of a wall" if ends.is_open(drawn, cells[0]) else "on a wall"
            return f"the {name} {cells[0]} is {where}; --snap moves it to the nearest open cell"
    if max_cost is not None and (dearer := gw.shortest_path(grid, start, goals, **search)):
        return f"the cheapest costs {dearer.cost:.10g}, which is past the cost limit, --max-cost {max_cost}"
    if goals is None:
        return f"some keys are cut off from the start {start}"
    return f"the goal {goals[0]} is cut off from the start {start}" + " under these rules" * bool(search["rules"])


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
        listed = " ".join(f"({first:.10g}, {second:.10g})" for first, second in points[:20])
        kind = "x, y" if "world_waypoints" in extras else "row, col"
        print(f"{output.counted(len(points), 'waypoint')} ({kind}): {listed}{' ...' * (len(points) > 20)}")
