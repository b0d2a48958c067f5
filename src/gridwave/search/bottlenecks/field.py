"""The best route to each cell, where a route is only as good as its worst cell or step."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief, option
from gridwave.grid.arrays import allocate, as_flag, as_numbers
from gridwave.grid.cells import CellsLike, first_cell
from gridwave.grid.costs import storage_for
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike, refusal_of_any
from gridwave.grid.sites import SitesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, bands
from gridwave.search.bottlenecks.predecessors import FloodPredecessors
from gridwave.search.bottlenecks.solvers import BottleneckQuery
from gridwave.search.choosing.choice import solve
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.distance import avoiding
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field
from gridwave.search.fields.sources import as_sources
from gridwave.search.graph import SearchGraph, graph_of


@guarded
def bottleneck_field(
    grid: GridLike,
    sources: CellsLike | SitesLike,
    values: ArrayLike | None = None,
    *,
    widest: bool = False,
    toward: bool = False,
    labels: ArrayLike | None = None,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    progress: Progress | None = None,
) -> Field:
    """Every cell's least score from `sources`, where a route scores the greatest of `values` on it, ends included.

    With `widest`, a route scores its least value, the greatest score wins, and unreached cells hold -inf. With no
    `values`, a route scores its dearest step. The scores are the field's `distance`, and its `nearest` is a seeded
    watershed: a cell goes to the source whose flood takes it first, by level and then by steps.
    `sources`, `toward` and `labels` are as for `distance_field`.

    >>> bottleneck_field([[True] * 3] * 2, (0, 0), [[1, 9, 2], [3, 4, 1]]).distance
    array([[1., 9., 4.],
           [3., 4., 4.]])
    """
    graph, widest, toward = graph_of(grid, moves), as_flag(widest, "widest"), as_flag(toward, "toward")
    if graph.goes_any_way:
        raise refusal_of_any("a bottleneck field, which scores cells and the steps between them")
    if widest and values is None:
        raise InputError(f"{option('widest', True)} needs values, such as each cell's clearance.")
    cells, numbers, names, used = as_sources(sources, labels, graph.data)
    graph, used = avoiding(graph, avoid, cells, used, toward)
    seeds, scored = cells.take(used, axis=0), None if values is None else _as_floats(values, graph)
    scores = solve(Job.BOTTLENECK, BottleneckQuery(graph, seeds, scored, widest, toward, progress))
    routes = FloodPredecessors(FieldQuery(graph, seeds, toward=toward), used)
    routes.has_values, routes.widest = values is not None, widest
    return Field(routes.space, scores, cells, routes, numbers, "widest" if widest else "bottleneck", names)


def _as_floats(given: ArrayLike, graph: SearchGraph) -> NDArray[Any]:
    values = as_numbers(given)
    if values.dtype.kind not in "biuf":
        raise InputError(f"values must be an array of numbers; got {brief(given)}.")
    if values.shape != graph.shape:
        raise InputError(f"values must have the grid's shape, {graph.shape}; got the shape {values.shape}.")
    is_ready = values.dtype in (np.float32, np.float64) and values.flags.c_contiguous and values.flags.aligned
    floats = values if is_ready else allocate(values.shape, storage_for(values.dtype), "A copy of these values")
    for rows in bands(values.shape):
        if not is_ready:
            floats[rows] = values[rows]
        if np.isnan(floats[rows].min()) and (missing := np.isnan(floats[rows]) & graph.data.open_band(rows)).any():
            cell = first_cell(missing, rows.start)
            raise InputError(f"values has NaN at the open cell {cell}. Give it a number, or make it a wall.")
    return floats
