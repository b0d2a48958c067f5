"""The cells on routes that cost the least, or nearly the least."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import allocate, as_amount, as_flag
from gridwave.grid.cells import CellsLike
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.rules.protocol import RulesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, bands
from gridwave.search.choosing.features import Feature
from gridwave.search.ends import open_ends
from gridwave.search.fields.distance import distances
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.graph import NO_LIMIT, SearchGraph, as_limit, graph_of
from gridwave.search.paths.query import PathQuery
from gridwave.search.paths.shortest import find_path, with_ends
from gridwave.search.progress import combined_progress
from gridwave.search.states.dijkstra import costs_through
from gridwave.search.states.query import StateQuery
from gridwave.search.states.rule_table import rule_table_of

# How far an eikonal field may be from the true distances, as a share of them. docs/any-direction.md states the same.
_ON_SQUARES, _ELSEWHERE = 0.015, 0.03
_NEAR_THE_ENDS = 0.4  # of a step, since a field errs by more than those shares near a source


@guarded
def corridor(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike | None,
    *,
    slack: float | None = None,
    excess: bool = False,
    avoid: CellsLike | None = None,
    moves: MovesLike | None = None,
    rules: RulesLike = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> NDArray[Any]:
    """A mask of the cells on some route that costs at most `slack` more than the best, which by default is nothing.

    With `excess`, it is floats: how much more than the best the cheapest route through each cell costs. That is inf
    where there is no such route, and past `slack` if one is given.
    With `moves="any"` it allows for the error of its fields, so it is a little wider, and always holds the best path.

    >>> corridor([[True] * 3] * 2, (0, 0), (0, 2)).astype(int)
    array([[1, 1, 1],
           [0, 0, 0]])
    >>> corridor([[True] * 3] * 2, (0, 0), (0, 2), excess=True)
    array([[0., 0., 0.],
           [2., 2., 2.]])
    """
    excess = as_flag(excess, "excess")
    slack = (np.inf if excess else 0) if slack is None else as_amount(slack, "slack")
    graph, starts, goals = with_ends(graph_of(grid, moves), start, goal, avoid)
    rule_table = rule_table_of(graph, rules)
    cells = allocate(graph.shape, np.float64 if excess else bool, "This corridor", np.inf if excess else 0)
    with combined_progress(progress, graph.cells, stages=3) as report:
        if best := find_path(graph, rule_table, starts, goals, as_limit(max_cost), progress=report):
            limit = min(as_limit(best.cost + slack), as_limit(max_cost))
            if graph.goes_any_way:
                limit = min(_with_error(graph, limit, best.cost / max(best.steps, 1)), NO_LIMIT)
            if rule_table:
                where, through = costs_through(
                    StateQuery(rule_table, starts, goals=goals, limit=limit, progress=report)
                )
                if excess:
                    np.minimum.at(cells, where, through)
                else:
                    cells[where] = True
            elif goals is not None:
                query = PathQuery(graph, starts, open_ends(graph.data, goals), limit, report)
                for rows, through in _through_by_fields(query):
                    cells[rows] = through if excess else through < np.inf
            if excess:
                _subtract_least(cells)
            cells[tuple(best.cells.T)] = 0 if excess else True
    return cells


def _through_by_fields(query: PathQuery) -> Iterator[tuple[slice, NDArray[np.float64]]]:
    """Bands of each cell's cost so far plus its cost to come, with inf past the limit."""
    graph, limit = query.graph, query.limit
    outward = distances(graph, None, np.asarray(query.starts), limit, progress=query.progress)
    inward = distances(graph, None, np.asarray(query.goals), limit, toward=True, progress=query.progress)
    for rows in bands(graph.shape):
        through = np.add(outward[rows], inward[rows], dtype=np.float64)
        through[~(reached_in(outward[rows]) & reached_in(inward[rows]) & (through <= limit))] = np.inf
        yield rows, through


def _subtract_least(through: NDArray[np.float64]) -> None:
    """Sums that differ from the least only by rounding become 0."""
    least = min(float(through.min()), NO_LIMIT)
    for rows in bands(through.shape):
        through[rows] = np.where(through[rows] <= as_limit(least), 0, through[rows] - least)


def _with_error(graph: SearchGraph, cost: float, step: float) -> float:
    """The most that fields may make of a route whose true cost is `cost`, and whose mean step costs `step`."""
    is_square = graph.geometry.step_kind is Feature.OCTILE_STEPS and not graph.prices
    return cost * (1 + (_ON_SQUARES if is_square else _ELSEWHERE)) + _NEAR_THE_ENDS * step
