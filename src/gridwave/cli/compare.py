"""gridwave compare"""

from typing import Any

import click

import gridwave as gw
from gridwave.cli import options, output
from gridwave.cli.no_path import report_no_path
from gridwave.cli.query import Query
from gridwave.formats.files import extension
from gridwave.formats.replacing import replacing
from gridwave.render.scene import Scene
from gridwave.search.methods import METHODS, InexactError
from gridwave.search.paths.shortest import fitting_methods

_FORMATS = (".png", ".gif", ".html")


@click.command("compare")
@options.MAP
@options.STARTS
@options.GOALS
@options.SNAP
@click.option(
    "--method", type=click.Choice(METHODS), multiple=True, help="A method to run. By default, every one that fits."
)
@options.MAX_COST
@options.ROOM
@options.out(_FORMATS)
@options.JSON
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, **given: Any) -> int:
    """Run each method on one map, and compare their work."""
    query = Query(map_file, given, out, _FORMATS)
    grid, starts, goals = query.grid, query.starts(), query.goals()
    named, paths = list(dict.fromkeys(given["method"])), []
    for method in named or fitting_methods(grid, starts, goals, rules=query.rules):
        search = {"rules": query.rules, "max_cost": given["max_cost"], "method": method}
        try:
            with output.progress_bar(f"Searching by {method}") as progress:
                # Even a table needs the trace: with one, a method does the work that the textbook's does.
                path = gw.shortest_path(grid, starts, goals, trace=True, progress=progress, **search)
        except InexactError:  # under rules, only running a method shows whether it fits
            if named:
                raise
            continue
        if path is None:
            return report_no_path(query, starts, goals, as_json)
        if path.method != method and not named:  # A* with no bound would be a second Dijkstra
            continue
        if not out:
            path.trace = None
        paths.append(path)
    if query.picture:
        query.picture.check_route(paths[0].cells)
    if out:
        _save(out, [query.scene(path=path, searched=grid) for path in paths])
    ran = {path.method for path in paths}
    unfit = [] if named else [method for method in METHODS if method not in ran]
    if as_json:
        rows = [{name: getattr(path, name) for name in ("method", "cost", "steps", "explored")} for path in paths]
        output.print_json({"found": True, "methods": rows, "unfit": unfit})
    else:
        _print_table(paths, unfit)
    return 0


def _save(out: str, scenes: list[Scene]) -> None:
    from gridwave.render.images import comparison
    from gridwave.render.page import comparison_page

    writers = {".png": comparison.write_png, ".gif": comparison.write_gif, ".html": comparison_page.write_page}
    with replacing(out) as scratch, open(scratch, "wb") as file:
        writers[extension(out)](scenes, file)


def _print_table(paths: list[gw.Path], unfit: list[str]) -> None:
    heading = ["method", "cost", "steps", "cells expanded" if paths[0].states is None else "states expanded"]
    rows = [[path.method, f"{path.cost:.10g}", str(path.steps), f"{path.explored:,}"] for path in paths]
    output.print_table([heading, *rows])
    if any(path.method == "jps" for path in paths):
        print("jps expands only jump points, and scans the cells between them.")
    if unfit:
        print(f"Left out, as they don't fit this problem: {', '.join(unfit)}")
