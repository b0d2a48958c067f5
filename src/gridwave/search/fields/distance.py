"""Distances from many sources, and the cells that they reach."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave._kernels import core
from gridwave.errors import InputError, RangeError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import as_numbers
from gridwave.grid.cells import CellArray, CellsLike, as_cells
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.slices import Progress
from gridwave.search.components import of_grid
from gridwave.search.dtypes import as_dtype, reached_in
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.result import Field
from gridwave.search.fields.solvers import FieldSolver
from gridwave.search.graph import NO_LIMIT, as_limit, prepare
from gridwave.search.states import dijkstra as state_dijkstra
from gridwave.search.states.rule_table import rule_table_of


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
    grid, graph = prepare(grid, moves)
    cells, limit, wanted = as_cells(sources, graph.shape, "source"), as_limit(max_cost), as_dtype(dtype)
    starts = _as_initial(initial, len(cells))
    used = open_sources(cells, core.get_bits(graph.plane, cells))
    seeds, starts = (
        (cells if len(used) == len(cells) else cells[used]),
        (None if starts is None else starts[used]),
    )
    if rule_table := rule_table_of(grid, graph, rules):
        if toward:
            raise InputError("toward=True can't be used with rules, since a move depends on the state before it.")
        predecessors = state_dijkstra.StatePredecessors(rule_table, seeds, used, starts, limit)
        return Field(predecessors.field(wanted, progress), cells, predecessors, grid.frame)
    predecessors = CellPredecessors(grid, graph.geometry.moves, seeds, used, starts, limit, bool(toward))
    return Field(predecessors.solver.field(wanted, progress), cells, predecessors, grid.frame)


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
    grid, graph = prepare(grid, moves)
    cells, limit = as_cells(sources, graph.shape, "source"), as_limit(max_cost)
    used = open_sources(cells, core.get_bits(graph.plane, cells))
    if rule_table := rule_table_of(grid, graph, rules):
        return reached_in(
            state_dijkstra.StatePredecessors(rule_table, cells[used], used, None, limit).field(
                np.dtype(float), progress
            )
        )
    if limit == NO_LIMIT and graph.geometry.neighbours:
        parts = of_grid(grid, graph.geometry.moves, progress=progress)
        return parts.select(parts.labels_at(cells[used]))
    solver = FieldSolver(graph, cells[used], None, limit, False)
    if limit == NO_LIMIT or graph.is_even:
        steps = None if limit == NO_LIMIT else graph.steps_within(limit)
        return planes.unpack(solver.reached(steps, progress), graph.shape)
    return reached_in(solver.field(None, progress))


def open_sources(cells: CellArray, is_open: planes.Mask) -> NDArray[np.intp]:
    """The indices of the sources that aren't on walls."""
    used = is_open.nonzero()[0]
    if len(used) < len(cells):
        first = tuple(cells[is_open.argmin()].tolist())
        if not len(used):
            raise InputError(
                f"Every source is on a wall, the first at {first}. grid.nearest_open(cell) moves one off. "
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
