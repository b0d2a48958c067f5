"""gridwave matrix"""

from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import gridwave as gw
from gridwave.cli import ends, options, output
from gridwave.cli.places import Places, each_its_own
from gridwave.cli.query import Query
from gridwave.errors import InputError
from gridwave.formats.array_files import save_array
from gridwave.formats.files import extension
from gridwave.formats.tables import save_json
from gridwave.grid.cells import Cell, listed
from gridwave.grid.grid import data_of
from gridwave.runtime.slices import Progress, Reporter

_FORMATS = (".csv", ".json", ".npy")
_MOST_ROWS, _MOST_COLUMNS = 200, 20


@click.command("matrix")
@options.MAP
@options.SOURCES
@options.end("to", "target", "the sources that were given, or else the tile G or E", tiles=True)
@options.SNAP
@options.MAX_COST
@options.ROOM
@options.WORKERS
@options.out(_FORMATS)
@options.JSON
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, **given: Any) -> int:
    """Find the cost from each source to each target."""
    query = Query(map_file, given, out, _FORMATS)
    sources = _rows(query, ends.START, query.sources())
    is_square = query.names(ends.START) and not query.names(ends.GOAL)
    targets = sources if is_square else _rows(query, ends.GOAL, query.targets())
    if query.picture:
        query.picture.check_outside()
    with output.progress_bar("Searching") as progress:
        matrix = _least_costs(query, sources, targets, progress)
    unreachable = int(np.isinf(matrix).sum())
    facts: dict[str, Any] = {"sources": _first_cells(sources), "targets": _first_cells(targets)}
    facts |= {"cost": np.ma.masked_invalid(matrix), "unreachable": unreachable}
    if out and extension(out) == ".json":
        save_json(out, facts)
    elif out:
        save_array(out, matrix)
    if as_json:
        output.print_json(facts)
    else:
        if sources.total <= _MOST_ROWS and targets.total <= _MOST_COLUMNS:
            _print_matrix(facts["sources"], facts["targets"], matrix)
        elif not out:
            print(f"The matrix, {sources.total:,} × {targets.total:,}, is too big to print. Add --out FILE.csv.")
        if unreachable:
            within = "" if given["max_cost"] is None else f" within --max-cost {given['max_cost']}"
            print(f"No path{within} for {unreachable:,} of {output.counted(matrix.size, 'pair')}")
    return 1 if unreachable else 0


def _rows(query: Query, end: tuple[str, str], found: Places | None) -> Places:
    if found is None:
        raise InputError(f"The map marks no target. Pass --to {output.cell_form(query.grid)}.")
    return found if query.names(end) or query.picture else each_its_own(found.cells)


def _least_costs(query: Query, sources: Places, targets: Places, progress: Progress | None) -> NDArray[np.float64]:
    """From each place to each, by their nearest cells. NaN for a place that has no cell."""
    search = {"rules": query.rules, "max_cost": query.given["max_cost"]}
    rows, row_starts = np.unique(sources.labels, return_index=True)
    columns, column_starts = np.unique(targets.labels, return_index=True)
    workers = query.given["workers"]
    if len(rows) == len(sources.cells):
        costs = gw.distance_matrix(
            query.grid, sources.cells, targets.cells, workers=workers, progress=progress, **search
        )
    else:
        costs, reporter = np.full((len(rows), len(targets.cells)), np.inf), Reporter(progress, len(rows))
        for row, cells in enumerate(np.split(sources.cells, row_starts[1:])):
            reporter.update(row)
            if len(open_cells := cells[data_of(query.grid).are_open(cells)]):
                field = gw.distance_field(query.grid, open_cells, dtype=float, workers=workers, **search)
                costs[row] = field.distance[tuple(targets.cells.T)]
        reporter.finish()
    matrix = np.full((sources.total, targets.total), np.nan)
    matrix[np.ix_(rows, columns)] = np.minimum.reduceat(costs, column_starts, axis=1)
    return matrix


def _first_cells(found: Places) -> list[Cell | None]:
    labels, starts = np.unique(found.labels, return_index=True)
    firsts = dict(zip(labels.tolist(), listed(found.cells[starts]), strict=True))
    return [firsts.get(label) for label in range(found.total)]


def _print_matrix(sources: list[Cell | None], targets: list[Cell | None], matrix: NDArray[np.float64]) -> None:
    rows = [["from \\ to", *map(_heading, targets)]]
    for source, costs in zip(sources, matrix.tolist(), strict=True):
        rows.append([_heading(source), *(f"{cost:.10g}" if np.isfinite(cost) else "-" for cost in costs)])
    output.print_table(rows)


def _heading(cell: Cell | None) -> str:
    return "no cell" if cell is None else output.typed(cell)
