"""gridwave path"""

import sys
from functools import partial
from typing import Any

import click

import gridwave as gw
from gridwave.cli import options, output, values
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import InputError, counted, printable
from gridwave.formats.results.targets import FORMATS, PICTURE_FORMATS
from gridwave.formats.results.text_files import axis_names
from gridwave.grid.cells import listed
from gridwave.grid.grid import data_of
from gridwave.render.model.lines import waypoints_length
from gridwave.render.scene import Scene
from gridwave.search.choosing.methods import METHODS

_FORMATS = FORMATS["path"] + PICTURE_FORMATS


@click.command("path")
@options.MAP
@options.STARTS
@options.GOALS
@click.option(
    "--method",
    type=click.Choice(["auto", *METHODS]),
    default="auto",
    help="Each is exact. A picture or --animate then shows what it explored.",
)
@click.option(
    "--weight",
    type=values.NUMBER,
    default=1,
    help="Weighted A*: the path costs at most this many times the best. inf is greedy search.",
)
@click.option("--each", is_flag=True, help="Find a route from every start to its nearest goal.")
@click.option("--smooth", is_flag=True, help="Reduce the path to a few waypoints.")
@click.option("--count", is_flag=True, help="Count the cheapest routes.")
@click.option("--animate", is_flag=True, help="Play the wave, or the search of --method, in the terminal.")
@options.out(_FORMATS)
@options.JSON
@options.PROBLEM
def command(as_json: bool, **given: Any) -> int:
    """Find the shortest path across a map."""
    problem = CommandProblem(given, _FORMATS, "path")
    if given["each"]:
        from gridwave.cli import each_path  # here, to keep start-up quick

        return each_path.run(problem, given, as_json)
    grid = problem.grid
    counts = {"routes": _count_routes(problem)} if given["count"] else {}
    with output.progress_bar("Searching") as progress:
        search = {name: given[name] for name in ("method", "weight", "max_cost")}
        search["trace"] = _shows_search(problem, given, is_played=given["animate"] and not as_json)
        path = gw.shortest_path(grid, problem.starts, problem.goals, rules=problem.rules, progress=progress, **search)
    if path is None:
        return problem.report_no_path(as_json)
    waypoints = gw.smooth(grid, path) if given["smooth"] else None
    scene = problem.scene(path=path, waypoints=waypoints)
    extras = _extras(grid, path, scene, given) | counts
    if problem.out.target:
        from gridwave.formats.results.routes import save_path  # here, to keep start-up quick

        save_path(problem.out.target, path, waypoints, extras)
    else:
        problem.out.save(scene, path)
    if as_json:
        from gridwave.formats.results.descriptions import describe  # here, to keep start-up quick

        output.print_json(describe(path) | extras)
        return 0
    if given["animate"]:
        output.animate(scene)
    output.show(scene, hint=not given["out"])
    _summarise(path, extras)
    return 0


def _count_routes(problem: CommandProblem) -> int:
    if problem.rules or problem.goals is None:
        raise InputError("--count can't take rules, such as --keys or --turn-cost.")
    # A count may have more digits than Python prints by default.
    click.get_current_context().call_on_close(partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
    sys.set_int_max_str_digits(0)
    with output.progress_bar("Counting") as progress:
        return gw.count_paths(problem.grid, problem.starts, problem.goals, progress=progress)


def _shows_search(problem: CommandProblem, given: options.Options, *, is_played: bool) -> bool:
    if given["method"] == "auto" and given["weight"] == 1:
        return is_played and bool(problem.rules)  # under rules, there is no wave of distances to play instead
    return is_played or problem.out.is_picture


def _extras(grid: gw.Grid, path: gw.Path, scene: Scene, given: options.Options) -> dict[str, Any]:
    extras: dict[str, Any] = {}
    if (waypoints := scene.waypoints) is not None:
        extras["waypoints"], extras["waypoints_length"] = waypoints, waypoints_length(scene)
        if grid.frame:
            extras["world_waypoints"] = grid.frame.to_world(waypoints)
    if given["breaks"] is not None:
        extras["broken"] = listed(path.cells[~data_of(grid).are_open(path.cells)])
    if (given["keys"] or given["collect_all"]) and (tiles := data_of(grid).tiles):
        extras["keys"] = {}
        for cell in path:
            if len(tile := str(tiles.at(*cell))) == 1 and tile.islower():
                extras["keys"].setdefault(tile, cell)
    return extras


def _in_moves(path: gw.Path) -> str:
    cost = "" if path.cost == path.steps else f", cost {path.cost:.10g}"
    return f"{path.steps} move{'s' * (path.steps != 1)} from {path[0]} to {path[-1]}{cost}"


def _as_line(path: gw.Path) -> str:
    ends, length = f"from {path[0]} to {path[-1]}", f"{path.length:.6g} {path.space.length_unit}".rstrip()
    if path.method != "exact":
        return f"A line down an eikonal field {ends}, length {length}, cost about {path.cost:.6g}"
    bends = counted(max(len(path.points) - 2, 0), "bend")
    return f"An exact line with {bends} {ends}, length {length}, cost {path.cost:.10g}"


def _summarise(path: gw.Path, extras: dict[str, Any]) -> None:
    print(_in_moves(path) if path.line is None else _as_line(path))
    if "routes" in extras:
        print(counted(extras["routes"], "cheapest route"))
    if extras.get("broken"):
        print("Walls broken at", ", ".join(map(str, extras["broken"])))
    if extras.get("keys"):
        print(
            "Keys picked up:",
            ", ".join(f"{printable(key)} at {cell}" for key, cell in extras["keys"].items()),
        )
    if "waypoints" in extras:
        points = extras.get("world_waypoints", extras["waypoints"]).tolist()
        shown = " ".join(f"({', '.join(f'{part:.10g}' for part in point)})" for point in points[:20])
        kind = "x, y" if "world_waypoints" in extras else ", ".join(axis_names(len(path[0])))
        print(f"{counted(len(points), 'waypoint')} ({kind}): {shown}{' ...' * (len(points) > 20)}")
        print(f"Length through them: {extras['waypoints_length']:.10g} {path.space.length_unit}".rstrip())
