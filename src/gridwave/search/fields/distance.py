"""Distances from many sources, and the cells that they reach."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError, RangeError
from gridwave.grid import planes
from gridwave.grid.arrays import as_values
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.grid.sites import SitesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.features import Feature
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.ends import as_ends
from gridwave.search.fields.dtypes import as_dtype, greatest_in, reached_in, too_narrow
from gridwave.search.fields.filling import fill
from gridwave.search.fields.predecessors import predecessors_of
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field
from gridwave.search.fields.solvers import workers_for
from gridwave.search.fields.sources import as_sources, open_sources, packed_sources
from gridwave.search.graph import SearchGraph, as_avoided, as_limit, graph_of
from gridwave.search.progress import combined_progress
from gridwave.search.states.predecessors import fill_under_rules
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import RuleTable, rule_table_of


@guarded
def distance_field(
    grid: GridLike,
    sources: CellsLike | SitesLike,
    *,
    initial: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    toward: bool = False,
    dtype: DTypeLike | None = None,
    workers: int | None = None,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Field:
    """Every cell's cheapest cost from the nearest of `sources`, or with `toward=True`, to it.

    `sources` may map names to cells, as `sites` does. `nearest` then indexes the field's `names`.
    `initial` gives each source a starting cost, and `labels` a number for `nearest` to hold: one for all, one
    each, or an array of the grid's shape. Distances are int32 where steps are counted, and else float64;
    `dtype` may be any signed integer or float type that holds them. A large field is shared among `workers` threads
    (by default, one a CPU). It is the same for any number, except that with `moves="any"` the last digits may vary.
    The cells to `avoid` are walls, except for the sources. With `toward`, avoided sources stay open only if all are.

    >>> distance_field([[True, True, True], [True, False, True]], (0, 0)).distance
    array([[ 0,  1,  2],
           [ 1, -1,  3]], dtype=int32)
    """
    graph, limit, wanted = graph_of(grid, moves), as_limit(max_cost), as_dtype(dtype)
    threads = workers_for(graph, workers)
    if initial is labels is avoid is rules is None and (packed := packed_sources(sources, graph.data)):
        with combined_progress(progress, graph.cells) as report:
            query = FieldQuery(
                graph, packed, limit=limit, toward=bool(toward), dtype=wanted, workers=threads, progress=report
            )
            return Field(graph.space, fill(query), packed, predecessors_of(query))
    cells, numbers, names, used = as_sources(sources, labels, graph.data)
    starts = None if initial is None else _as_initial(as_values(initial, cells, graph.shape, "initial"), wanted)
    graph, used = avoiding(graph, avoid, cells, used, toward)
    seeds = cells if len(used) == len(cells) else cells.take(used, axis=0)
    with combined_progress(progress, graph.cells) as report:
        options: dict[str, Any] = {"limit": limit, "toward": bool(toward), "progress": report}
        options["initial"] = None if starts is None else starts[used]
        if rule_table := rule_table_of(graph, rules):
            states = StateQuery(rule_table, as_ends(seeds), indices=used, **options)
            distance, predecessors = fill_under_rules(states, wanted)
            return Field(graph.space, distance, cells, predecessors, numbers, names=names)
        query = FieldQuery(graph, seeds, dtype=wanted, workers=threads, **options)
        return Field(graph.space, fill(query), cells, predecessors_of(query, used), numbers, names=names)


@guarded
def reachable(
    grid: GridLike,
    sources: CellsLike,
    *,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> planes.Mask:
    """A mask of the cells that can be reached from any of `sources`.

    >>> reachable([[True, True, False, True]], (0, 0))
    array([[ True,  True, False, False]])
    """
    graph, limit = graph_of(grid, moves), as_limit(max_cost)
    cells = as_cells(sources, graph.shape, "source")
    graph = graph.avoiding(as_avoided(avoid, graph), cells)
    seeds = cells.take(open_sources(cells, graph.data.are_open(cells)), axis=0)
    with combined_progress(progress, graph.cells) as report:
        return reached_from(graph, rule_table_of(graph, rules), seeds, limit, report)


def reached_from(
    graph: SearchGraph, rule_table: RuleTable | None, sources: CellArray, limit: float, progress: Progress | None
) -> planes.Mask:
    """As `reachable`, for open sources."""
    query = FieldQuery(graph, sources, limit=limit, progress=progress)
    if rule_table or query.limits_sums:  # the job is then a field, whose distances say what is reached
        return reached_in(distances(graph, rule_table, sources, limit, progress=progress))
    reached: planes.Mask = solve(Job.REACH, query)
    return reached


def distances(
    graph: SearchGraph,
    rule_table: RuleTable | None,
    sources: CellArray,
    limit: float,
    *,
    toward: bool = False,
    progress: Progress | None = None,
) -> NDArray[Any]:
    """A field's distances without its routes, from sources that are open."""
    if rule_table:
        query = StateQuery(rule_table, as_ends(sources), limit=limit, progress=progress)
        return fill_under_rules(query, np.dtype(float))[0]
    dtype = np.dtype(float) if Feature.PRICED_LINKS in graph.features else None  # a dear link can overflow int32
    return fill(FieldQuery(graph, sources, limit=limit, toward=toward, dtype=dtype, progress=progress))


def avoiding(
    graph: SearchGraph, avoid: CellsLike | None, sources: CellArray, used: NDArray[np.intp], toward: bool
) -> tuple[SearchGraph, NDArray[np.intp]]:
    """The graph without the cells to avoid, and those of the `used` sources that are still open in it."""
    if avoid is None:
        return graph, used
    starts, goals = (sources[:0], sources) if toward else (sources, None)
    graph = graph.avoiding(as_avoided(avoid, graph), starts, goals)
    return graph, used[graph.data.are_open(sources)[used]]


def _as_initial(costs: NDArray[Any], dtype: np.dtype[Any] | None) -> NDArray[Any]:
    if not np.isfinite(costs).all():
        raise InputError(f"initial must be finite at every source; got {costs[np.isfinite(costs).argmin()]}.")
    if costs.dtype.kind != "f" and max(int(costs.max(initial=0)), -int(costs.min(initial=0))) > 2**52:
        raise RangeError("initial is too large to count steps from exactly; keep it below 2**52.")
    least = float(costs.min(initial=0))
    if least < 0 and dtype is not None and dtype.kind == "i":
        raise InputError(f"A negative initial needs a float dtype: in a field of {dtype}, -1 means unreached.")
    if dtype is not None and -least > greatest_in(dtype):
        raise too_narrow(dtype)
    return costs.astype(np.float64 if costs.dtype.kind == "f" or least < 0 else np.int64)
