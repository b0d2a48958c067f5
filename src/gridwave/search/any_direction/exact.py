"""Exact shortest lines among walls, on a flat map of one cost."""

import math

import numpy as np

from gridwave._kernels.lines import CornerSearch
from gridwave.runtime.slices import FIRST_BUDGET, run
from gridwave.runtime.threads import stable_order
from gridwave.search.ends import Ends
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.result import Path

_MOST_STRETCH = 1e3  # beyond this, rounding could hide what a line gains along a cell's short side


def can_be_exact(query: PathQuery) -> bool:
    graph, costs = query.graph, query.graph.data.costs
    if graph.geometry.moves.corners != "forbid" or not graph.geometry.axis_lengths:
        return False
    height, width, diagonal = graph.geometry.axis_lengths
    is_rectangle = math.isclose(diagonal, math.hypot(height, width), rel_tol=1e-12)
    has_one_cost = not costs or graph.least_cost == costs.greatest > 0
    return is_rectangle and has_one_cost and 1 / _MOST_STRETCH <= height / width <= _MOST_STRETCH


def exact_path(query: PathQuery) -> Path | None:
    graph = query.graph
    assert graph.geometry.axis_lengths
    height, width, _ = graph.geometry.axis_lengths
    unit = width * graph.least_cost
    # The search is led by its goals, and the fewer they are the better.
    is_backward = len(query.goals) > len(query.starts)
    starts, goals = (query.goals, query.starts) if is_backward else (query.starts, query.goals)
    search = CornerSearch(graph.forward, starts, _in_row_order(goals), query.limit / unit, height / width)
    if query.progress is not None or not search.advance(FIRST_BUDGET):  # most searches are over at once
        run(search, graph.cells, query.progress)
    graph.history.effort += search.explored
    if not search.found:
        return None
    points, cells, length = search.route(is_backward)
    return graph.line(points, cells, length * unit, "exact", search.explored)


def _in_row_order(ends: Ends) -> Ends:
    if len(ends) == 1:
        return ends
    cells = np.asarray(ends, np.int64)
    return cells[stable_order(cells[:, 0] << 32 | cells[:, 1])]
