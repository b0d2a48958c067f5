"""Judges a fleet's plan. It shares no code with the planner, and takes the legal moves from the plain reference."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from gridwave import reference


def check_plan(grid, starts, goals, plan):
    """Fail unless the plan is legal under the grid's own moves, and says only what is true of itself."""
    cells = np.asarray(plan.cells)
    starts, goals = (np.reshape(ends, (-1, len(grid.shape))) for ends in (starts, goals))
    assert cells.dtype.kind == "i", "cells aren't whole numbers"
    assert cells.shape[1:] == starts.shape, "cells has the wrong shape"
    assert (cells[0] == starts).all(), "wrong starts"
    assert (cells[-1] == goals).all(), "wrong goals"
    steps = _legal_steps(grid)
    _check_moves(grid, cells, steps)
    check_no_collision(grid, cells)

    arrivals = ((cells != goals).any(axis=2) * np.arange(1, len(cells) + 1)[:, None]).max(axis=0)
    assert np.array_equal(plan.arrivals, arrivals), "wrong arrivals"
    assert plan.cost == arrivals.sum(), "wrong cost"
    assert plan.makespan == arrivals.max(initial=0) == len(cells) - 1, "wrong makespan"
    ends = zip(_places(grid, starts), _places(grid, goals), strict=True)
    assert plan.lower_bound == sum(_fewest_steps(steps, *pair) for pair in ends), "wrong lower bound"


def check_no_collision(grid, cells):
    """`cells[tick, traveller]` is a cell."""
    places = _places(grid, cells)
    _check_distinct(places, "share a cell")
    lower, higher = np.minimum(places[:-1], places[1:]), np.maximum(places[:-1], places[1:])
    _check_distinct(lower * grid.passable.size + higher, "swap cells")
    if "hex" in str(grid.moves.kind):
        return
    shape, gaps = np.array(grid.shape), np.abs(cells[1:] - cells[:-1])
    goes_round = np.array(grid.moves.wrap) & (gaps == shape - 1) & (gaps > 1)
    is_diagonal = ((gaps <= 1) | goes_round).all(axis=2) & ((gaps > 0).sum(axis=2) > 1)
    twice_midpoints = np.where(goes_round, 2 * shape - 1, cells[1:] + cells[:-1])
    midpoints = np.ravel_multi_index(tuple(np.moveaxis(twice_midpoints, -1, 0)), 2 * shape)
    _check_distinct(np.where(is_diagonal, midpoints, -1 - np.arange(cells.shape[1])), "cross")


def _check_distinct(keys, fault):
    in_order = np.sort(keys, axis=1)
    for tick, at in np.argwhere(in_order[:, 1:] == in_order[:, :-1])[:1]:
        raise AssertionError(f"agents {np.flatnonzero(keys[tick] == in_order[tick, at])} {fault} at tick {tick}")


def _check_moves(grid, cells, steps):
    assert ((cells >= 0) & (cells < grid.shape)).all(), "a cell is off the map"
    places, size = _places(grid, cells), grid.passable.size
    assert grid.passable.ravel()[places].all(), "a cell is on a wall"
    tails, heads = np.array(steps.nonzero(), np.int64)
    is_legal = (places[:-1] == places[1:]) | np.isin(places[:-1] * size + places[1:], tails * size + heads)
    for tick, agent in np.argwhere(~is_legal)[:1]:
        raise AssertionError(f"no move leads from {cells[tick, agent]} to {cells[tick + 1, agent]}")


def _places(grid, cells):
    return np.ravel_multi_index(tuple(np.moveaxis(np.asarray(cells, np.int64), -1, 0)), grid.shape)


def _legal_steps(grid):
    open_cells = map(tuple, np.argwhere(grid.passable).tolist())
    pairs = [(here, there) for here in open_cells for there, _ in reference.neighbours(grid, here)]
    tails, heads = _places(grid, np.reshape(pairs, (-1, 2, len(grid.shape)))).T.astype(np.int32)
    return sparse.csr_array((np.ones(len(pairs)), (tails, heads)), (grid.passable.size,) * 2)


def _fewest_steps(steps, start, goal):
    came_from, count = csgraph.breadth_first_order(steps, start)[1], 0
    while goal != start:
        goal, count = came_from[goal], count + 1
    return count
