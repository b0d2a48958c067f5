"""gridwave matrix"""

from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import gridwave as gw
from gridwave.cli import ends, options, output
from gridwave.cli.query import Query
from gridwave.errors import InputError
from gridwave.formats.array_files import save_array
from gridwave.formats.files import extension
from gridwave.formats.tables import save_json
from gridwave.grid.cells import CellArray

_FORMATS = (".csv", ".json", ".npy")
_MOST_ROWS, _MOST_COLUMNS = 200, 20


@click.command("matrix")
@options.MAP
@options.SOURCES
@options.end("to", "target", "the sources that were given, or else the tile G or E", tiles=True)
@options.SNAP
@options.MAX_COST
@options.ROOM
@click.option("--workers", type=int, metavar="N", help="How many threads to use.")
@options.out(_FORMATS)
@options.JSON
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, **given: Any) -> int:
    """Find the cost from each source to each target."""
    query = Query(map_file, given, out, _FORMATS)
    sources = query.starts()
    targets = sources if query.names(ends.START) and not query.names(ends.GOAL) else query.goals()
    if targets is None:
        raise InputError("The map marks no target. Pass --to R,C.")
    with output.progress_bar("Searching") as progress:
        search = {name: given[name] for name in ("max_cost", "workers")}
        matrix = gw.distance_matrix(query.grid, sources, targets, rules=query.rules, progress=progress, **search)
    unreachable = int(np.isinf(matrix).sum())
    facts = {"sources": sources, "targets": targets, "cost": np.ma.masked_invalid(matrix), "unreachable": unreachable}
    if out:
        save_json(out, facts) if extension(out) == ".json" else save_array(out, matrix)
    if as_json:
        output.print_json(facts)
    else:
        if len(sources) <= _MOST_ROWS and len(targets) <= _MOST_COLUMNS:
            _print_matrix(sources, targets, matrix)
        elif not out:
            print(f"The matrix, {len(sources):,} × {len(targets):,}, is too big to print. Add --out FILE.csv.")
        if unreachable:
            within = "" if given["max_cost"] is None else f" within --max-cost {given['max_cost']}"
            print(f"No path{within} for {unreachable:,} of {output.counted(matrix.size, 'pair')}")
    return 1 if unreachable else 0


def _print_matrix(sources: CellArray, targets: CellArray, matrix: NDArray[np.float64]) -> None:
    rows = [["from \\ to", *(f"{row},{col}" for row, col in targets.tolist())]]
    for (row, col), costs in zip(sources.tolist(), matrix.tolist(), strict=True):
        rows.append([f"{row},{col}", *("-" if cost == np.inf else f"{cost:.10g}" for cost in costs)])
    output.print_table(rows)
