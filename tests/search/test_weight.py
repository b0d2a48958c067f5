"""Weighted A* keeps within its factor, and expands the cells that its plain twin does."""

import math

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, random_mask, random_volume, replay, seeds

import gridwave as gw
from gridwave import reference
from gridwave.errors import InputError

WEIGHTS = [1.01, 1.5, 2, 7, 1e300, math.inf]
TOLL = gw.Grid.from_cost([[1, 9, 1], [1, 1, 1]])


@seeds(30)
def test_it_keeps_within_its_factor_and_finds_what_a_limit_allows(seed):
    rng = np.random.default_rng(seed)
    for _ in range(8):
        grid, weight = pick(rng, [random_grid, random_grid, random_volume])(rng), pick(rng, WEIGHTS)
        starts, goals = (open_cells(rng, grid, pick(rng, [1, 1, 3])) for _ in range(2))
        best = gw.shortest_path(grid, starts, goals)
        if best is None:
            assert gw.shortest_path(grid, starts, goals, weight=weight) is None
            continue
        for limit in (None, best.cost, best.cost * 1.2):
            path = gw.shortest_path(grid, starts, goals, weight=weight, max_cost=limit)
            assert path[0] in starts
            assert path[-1] in goals
            assert replay(grid, path) == pytest.approx(path.cost)
            assert weight == math.inf or path.cost <= best.cost * weight * (1 + 1e-9)
            assert limit is None or path.cost <= limit * (1 + 1e-8)
        assert not best.cost or gw.shortest_path(grid, starts, goals, weight=weight, max_cost=best.cost * 0.99) is None


@seeds(30)
def test_it_expands_what_its_twin_does(seed):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng)
    costs = np.where(mask, rng.integers(1, 5, mask.shape), math.inf)
    grid, weight, trace = gw.Grid.from_cost(costs, moves=4), pick(rng, WEIGHTS), []
    start, goal = open_cells(rng, grid, 2)

    def to_come(cell):
        return costs.min() * (abs(cell[0] - goal[0]) + abs(cell[1] - goal[1]))

    found = reference.astar(grid, start, goal, to_come, trace.append, weight)
    path = gw.shortest_path(grid, start, goal, weight=weight, trace=True)
    assert path == gw.shortest_path(grid, start, goal, weight=weight)
    assert (path and (path.cost, list(path))) == found
    assert path is None or list(map(tuple, path.trace.tolist())) == trace


def test_greedy_search_heads_for_the_goal_unless_the_limit_forbids():
    path = gw.shortest_path(TOLL, (0, 0), (0, 2), weight=math.inf)
    assert (path.cost, path.method, path.explored, path.trace) == (10, "greedy", 3, None)
    assert gw.shortest_path(TOLL, (0, 0), (0, 2), weight=math.inf, max_cost=4).cost == 4
    assert gw.shortest_path(TOLL, (0, 0), (0, 2), weight=1.0, method="dijkstra").cost == 4
    assert "cheapest costs 4" in gw.why_no_path(TOLL, (0, 0), (0, 2), weight=math.inf, max_cost=3)


@pytest.mark.parametrize("call", [gw.shortest_path, gw.why_no_path])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"weight": bad}, "weight= must be a number, 1 or more") for bad in (0.5, math.nan, True, "2", None)),
        ({"weight": 2, "method": "bfs"}, "weight=2 is for A"),
        ({"weight": 2, "rules": gw.rules.WallBreaks(1)}, "weight=2 can't be used with rules"),
        ({"weight": 2, "moves": "any"}, "weight=2"),
    ],
)
def test_refusals_name_the_cause(call, options, cause):
    with pytest.raises(InputError, match=cause):
        call(grid_of("..."), (0, 0), (0, 2), **options)
