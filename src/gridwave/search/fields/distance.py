"""Distances from many sources, and the cells that they reach."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError, RangeError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import as_numbers
from gridwave.grid.cells import CellArray, CellsLike, as_cells, listed
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress
from gridwave.search import plan
from gridwave.search.dtypes import as_dtype, reached_in
from gridwave.search.fields.filling import fill
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field
from gridwave.search.graph import NO_LIMIT, SearchGraph, as_limit, graph_of
from gridwave.search.states.predecessors import fill_under_rules
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import RuleTable, rule_table_of


def distance_field(
    grid: GridLike,
    sources: CellsLike,
    *,
    initial: ArrayLike | None = None,
    toward: bool = False,
    dtype: DTypeLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Field:
    """Every cell's cheapest cost from the nearest of `sources`, or with `toward=True`, to it.

    `initial` gives each source a starting cost. Distances are int32 where steps are counted, and else
    float64; `dtype` may be any signed integer or float type that holds them.

    >>> distance_field([[True, True, True], [True, False, True]], (0, 0)).distance
    array([[ 0,  1,  2],
           [ 1, -1,  3]], dtype=int32)
    """
    graph, limit, wanted = graph_of(grid, moves), as_limit(max_cost), as_dtype(dtype)
    cells = as_cells(sources, graph.shape, "source")
    starts = _as_initial(initial, len(cells))
    used = open_sources(cells, graph.data.are_open(cells))
    seeds = cells if len(used) == len(cells) else cells[used]
    starts = None if starts is None else starts[used]
    if rule_table := rule_table_of(graph, rules):
        if toward:
            raise InputError("toward=True can't be used with rules, since a move depends on the state before it.")
        states = StateQuery(rule_table, listed(seeds), initial=starts, indices=used, limit=limit, progress=progress)
        distance, predecessors = fill_under_rules(states, wanted)
        return Field(distance, cells, predecessors, graph.data.frame)
    query = FieldQuery(graph, seeds, initial=starts, limit=limit, toward=bool(toward), dtype=wanted, progress=progress)
    return Field(fill(query), cells, CellPredecessors(query, used), graph.data.frame)


def reachable(
    grid: GridLike,
    sources: CellsLike,
    *,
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
    seeds = cells[open_sources(cells, graph.data.are_open(cells))]
    return reached_from(graph, rule_table_of(graph, rules), seeds, limit, progress)


def reached_from(
    graph: SearchGraph, rule_table: RuleTable | None, sources: CellArray, limit: float, progress: Progress | None
) -> planes.Mask:
    """As `reachable`, for open sources."""
    if rule_table or not (limit == NO_LIMIT or graph.counts_steps):
        return reached_in(distances(graph, rule_table, sources, limit, progress=progress))
    reached: planes.Mask = plan.solve(plan.Job.REACH, FieldQuery(graph, sources, limit=limit, progress=progress))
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
    """A field's distances alone, for open sources."""
    if rule_table:
        query = StateQuery(rule_table, listed(sources), limit=limit, progress=progress)
        return fill_under_rules(query, np.dtype(float))[0]
    return fill(FieldQuery(graph, sources, limit=limit, toward=toward, progress=progress))


def open_sources(cells: CellArray, is_open: planes.Mask) -> NDArray[np.intp]:
    """The indices of the sources that aren't on walls."""
    used = is_open.nonzero()[0]
    if len(used) < len(cells):
        first = tuple(cells[is_open.argmin()].tolist())
        if not len(used):
            raise InputError(
                f"Every source is on a wall, the first at {first}. --snap (grid.nearest_open) moves one off. "
                "For each cell's distance to a wall, use distance_field(np.ones_like(mask), ~mask)."
            )
        skipped = f"{len(cells) - len(used)} of {len(cells)} sources"
        warnings.warn(f"Skipped {skipped}, for being on a wall; the first is {first}.", stacklevel=3)
    return used


def _as_initial(initial: ArrayLike | None, count: int) -> NDArray[Any] | None:
    if initial is None:
        return None
    costs = as_numbers(initial)
    if costs.dtype.kind not in "iuf" or costs.shape not in ((), (count,)):
        raise InputError(f"initial must be a number, or one for each of {count} sources; got {brief(initial)}.")
    if not (np.isfinite(costs) & (costs >= 0)).all():
        raise InputError(f"initial must be finite and zero or more; got {brief(initial)}.")
    if costs.dtype.kind != "f" and costs.max(initial=0) > 2**52:
        raise RangeError("initial is too large to count steps from exactly; keep it below 2**52.")
    return np.broadcast_to(costs, count).astype(np.float64 if costs.dtype.kind == "f" and count else np.int64)
