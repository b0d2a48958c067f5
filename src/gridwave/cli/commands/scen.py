"""gridwave scen"""

import time
from pathlib import Path
from typing import Any

import click

import gridwave as gw
from gridwave.cli import options, output, values
from gridwave.cli.map_loading import load_map
from gridwave.errors import InputError, printable
from gridwave.formats.text.moving_ai import Query, read_scenario
from gridwave.runtime.slices import Reporter
from gridwave.search.choosing.methods import METHODS

_ALLOWANCE = 0.01  # some scenarios give lengths to two decimals
_MOST_LISTED = 10


@click.command("scen")
@click.argument("scenario", metavar="FILE.scen", type=values.FILE)
@click.option("--map", "map_file", type=values.FILE, help="By default, it lies beside the scenario.")
@click.option("--method", type=click.Choice(["auto", *METHODS]), default="auto", help="Each is exact.")
@click.option("--prepare", is_flag=True, help="Find landmarks first, which make paths quicker.")
@options.JSON
@options.READING
def command(scenario: str, map_file: str | None, method: str, prepare: bool, as_json: bool, **given: Any) -> int:
    """Run a Moving AI scenario, a .scen or a .3dscen, and check each length."""
    queries = read_scenario(scenario, map_file)
    seconds, preparing, wrong = 0.0, 0.0, []
    grids: dict[Path, gw.Grid] = {}
    with output.progress_bar("Solving", patience=0) as progress:
        reporter = Reporter(progress, len(queries))
        for index, query in enumerate(queries):
            reporter.update(index)
            if query.map_file not in grids:
                loaded = load_map(given | {"map_file": query.map_file}, expects_volume=len(query.start) == 3)
                check_fit(scenario, query, loaded.grid)  # before the wait
                began = time.perf_counter()
                grids = {query.map_file: gw.prepare(loaded.grid) if prepare else loaded.grid}
                preparing += time.perf_counter() - began
            grid = grids[query.map_file]
            check_fit(scenario, query, grid)
            began = time.perf_counter()
            path = gw.shortest_path(grid, query.start, query.goal, method=method)
            seconds += time.perf_counter() - began
            if path is None or abs(path.cost - query.length) > _ALLOWANCE:
                wrong.append(_mismatch(grid, query, path))
    each = seconds / len(queries)
    if as_json:
        times = {"seconds_per_query": each} | ({"seconds_to_prepare": preparing} if prepare else {})
        output.print_json({"queries": len(queries), **times, "mismatches": wrong})
    else:
        for mismatch in wrong[:_MOST_LISTED]:
            print(f"line {mismatch['line']}: expected {mismatch['expected']:.10g}, but {mismatch['reason']}")
        after = f", after {preparing * 1e3:,.1f} ms to prepare" if prepare else ""
        print(f"{len(queries) - len(wrong):,} of {len(queries):,} lengths match; {each * 1e6:,.1f} µs per query{after}")
    return 1 if wrong else 0


def check_fit(scenario: str, query: Query, grid: gw.Grid) -> None:
    where, (*layers, rows, cols) = f"{printable(scenario)}: line {query.line}", grid.shape
    if len(query.start) != len(grid.shape):
        wanted = "a 2-D map, and this is a volume" if layers else "a volume, and this map is 2-D"
        raise InputError(f"{where} is for {wanted}.")
    if query.shape and query.shape != grid.shape:
        raise InputError(
            f"{where} is for a map {query.shape[1]} wide and {query.shape[0]} high, not {cols} and {rows}."
        )
    if not all(0 <= at < side for end in (query.start, query.goal) for at, side in zip(end, grid.shape, strict=True)):
        sides = f"{cols} wide, {rows} high and {layers[0]} deep" if layers else f"{cols} wide and {rows} high"
        raise InputError(f"{where} has an end off the map, which is {sides}.")


def _mismatch(grid: gw.Grid, query: Query, path: gw.Path | None) -> dict[str, Any]:
    reason = f"found {path.cost:.10g}" if path else "there is no path"
    for name, cell in (("goal", query.goal), ("start", query.start)):
        if not grid.passable[cell]:
            reason = f"the {name} {cell} is on a wall: the scenario may be stale"
    return {
        "line": query.line,
        "expected": query.length,
        "cost": path.cost if path else None,
        "reason": reason,
    }
