"""gridwave matrix"""

from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from gridwave.cli import options, output
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import counted, printable
from gridwave.formats.results.arrays import save_array
from gridwave.formats.results.catchments import save_table
from gridwave.grid.moves import goes_any_way
from gridwave.grid.sites import Places
from gridwave.problem.matrix import least_costs
from gridwave.problem.places import first_cells, headings

_FORMATS = (".csv", ".json", ".npy")
_MOST_ROWS, _MOST_COLUMNS = 200, 20
_CORNER = "from \\ to"


@click.command("matrix")
@options.MAP
@options.SOURCES
@options.end("to", "target", "the sources that were given, or else the tile G or E", tiles=True)
@options.WORKERS
@options.out(_FORMATS)
@options.JSON
@options.PROBLEM
def command(as_json: bool, **given: Any) -> int:
    """Find the cost from each source to each target."""
    problem = CommandProblem(given, _FORMATS, "numbers")
    sources = problem.sites("start")
    targets = sources if problem.named["start"] and not problem.named["goal"] else problem.sites("goal")
    with output.progress_bar("Searching") as progress:
        search = {"rules": problem.rules, "max_cost": given["max_cost"], "workers": given["workers"]}
        matrix = least_costs(problem.grid, sources, targets, progress, **search)
    unreachable = int(np.isinf(matrix).sum())
    facts: dict[str, Any] = {"sources": first_cells(sources), "targets": first_cells(targets)}
    facts |= {"cost": np.ma.masked_invalid(matrix), "unreachable": unreachable}
    names = {f"{side}_names": found.names for side, found in (("source", sources), ("target", targets)) if found.names}
    facts |= names
    if names and problem.out.target and problem.out.target.format == ".csv":
        save_table(problem.out.name, [_CORNER, *headings(targets)], headings(sources), matrix)
    elif problem.out.target and not problem.out.saves_facts(facts):
        save_array(problem.out.target, matrix)
    if as_json:
        output.print_json(facts)
    else:
        if sources.total <= _MOST_ROWS and targets.total <= _MOST_COLUMNS:
            _print_matrix(sources, targets, matrix)
        elif not given["out"]:
            print(f"The matrix, {sources.total:,} × {targets.total:,}, is too big to print. Add --out FILE.csv.")
        if goes_any_way(problem.grid.moves):
            print("These costs are read off eikonal fields, so they aren't exact.")
        if unreachable:
            within = "" if given["max_cost"] is None else f" within --max-cost {given['max_cost']}"
            print(f"No path{within} for {unreachable:,} of {counted(matrix.size, 'pair')}")
    return 1 if unreachable else 0


def _print_matrix(sources: Places, targets: Places, matrix: NDArray[np.float64]) -> None:
    rows = [[_CORNER, *headings(targets)]]
    for source, costs in zip(headings(sources), matrix.tolist(), strict=True):
        rows.append([source, *(f"{cost:.10g}" if np.isfinite(cost) else "-" for cost in costs)])
    output.print_table([[printable(str(text)) for text in row] for row in rows])
