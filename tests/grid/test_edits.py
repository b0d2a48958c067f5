"""An edited grid behaves as an equal fresh one, whatever had been worked out about it before."""

import math
import pickle

import numpy as np
import pytest
from support import open_cells, pick, random_grid, random_sides, random_volume, seeds

import gridwave as gw
from gridwave.grid.grid import data_of


def few_prices(rng):
    """A map on which an edit often removes the last cell of some cost, and so changes which kernels fit."""
    cost = np.full((6, 7), pick(rng, [1.0, 0.1]))
    cost[tuple(rng.integers(0, cost.shape, (4, 2)).T)] = rng.choice([0, 0.5, 9, math.inf], 4)
    return gw.Grid.from_cost(cost, moves=pick(rng, [4, 8, "octile"]), charge=pick(rng, ["enter", "mean"]))


def edited(rng, grid):
    cells = rng.integers(0, grid.shape, (pick(rng, [1, 4]), len(grid.shape)))
    if grid.cost is not None and rng.random() < 0.6:
        cells = np.argwhere(grid.cost == pick(rng, np.unique(grid.cost)))
    edits = [
        lambda: grid.with_walls(cells),
        lambda: grid.without_walls(cells),
        lambda: grid.with_cost(cells, pick(rng, [0, 0.1, 1, 1, 9, math.inf])),
        lambda: gw.inflate(grid, pick(rng, [0.04, 0.6]), edge=pick(rng, [False, True])),
        lambda: gw.inflate(grid, size=(1,) * (len(grid.shape) - 1) + (2,)),
        lambda: grid.with_links(cells[0], cells[-1], pick(rng, [0, 1, 2.5])),
        lambda: grid.with_fences(*random_sides(rng, grid, 0.05)) if len(grid.shape) == 2 else grid,
    ]
    return outcome(pick(rng, edits), refused=grid)


def afresh(grid):
    """An equal grid that has never been edited, but for taking the same links and fences."""
    data, options = data_of(grid), {"moves": grid.moves, "frame": grid.frame, "spacing": grid.spacing}
    if data.heights:
        heights = np.where(grid.passable, data.heights.values, math.nan)
        options |= {"pace": data.heights.pace, "max_slope": data.heights.max_slope, "friction": grid.cost}
        fresh = gw.Grid.from_heights(heights, **options)
    elif data.move_costs:
        fresh = gw.Grid.from_move_costs(data.move_costs.values, **options).with_walls(~grid.passable)
    elif data.costs:
        fresh = gw.Grid.from_cost(grid.cost, charge=data.costs.charge, **options)
    else:
        fresh = gw.Grid(grid.passable, **options)
    data_of(fresh).links, data_of(fresh).fences = pickle.loads(pickle.dumps((data.links, data.fences)))
    return fresh


def outcome(call, refused=None):
    try:
        return call()
    except gw.GridwaveError as error:
        return refused or str(error)


def behaviour(grid, start, goal):
    def path(**options):
        found = gw.shortest_path(grid, start, goal, **options)
        return found and (found.cost, list(found), found.method)

    field = gw.distance_field(grid, start)
    methods = "auto", "bfs", "zero_one", "dijkstra", "astar", "bidirectional", "jps"
    return {
        **{method: outcome(lambda method=method: path(method=method)) for method in methods},
        "breaking": outcome(lambda: path(rules=gw.rules.WallBreaks(0))),
        "distance": (field.distance.dtype, field.distance.tolist()),
        "flow": outcome(lambda: field.flow.tolist()),
        "labels": outcome(lambda: gw.label(grid).labels.tolist()),
        "text": repr(grid),
    }


@pytest.mark.parametrize("make", [few_prices, random_grid, random_volume])
@seeds(25)
def test_an_edited_grid_behaves_as_an_equal_fresh_one(make, seed):
    rng = np.random.default_rng(seed)
    grid = make(rng)
    for _ in range(5):  # each round also fills the caches that the next edit must keep true
        if grid.passable.any():
            ends = open_cells(rng, grid, 2)
            assert behaviour(grid, *ends) == behaviour(afresh(grid), *ends)
        grid = edited(rng, grid)
