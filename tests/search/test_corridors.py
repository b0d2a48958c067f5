"""Thin fronts, which run ahead of the queue, and the maps on which jump points could be found again and again."""

import math

import numpy as np
import pytest
from support import open_cells, pick, replay, seeds

import gridwave as gw
from gridwave import reference


def corridors(rng, shape):
    """A serpentine with a few breaches, so that some corridors are entered from both ends."""
    mask = np.ones(shape, bool)
    mask[1::4, :-1] = mask[3::4, 1:] = False
    mask |= rng.random(shape) < pick(rng, [0, 0.003, 0.05])
    return mask if rng.random() < 0.5 else mask.T.copy()


def winding_grid(rng):
    mask = corridors(rng, pick(rng, [(1, 700), (3, 300), (13, 90), (33, 40)]))
    moves = gw.Moves(pick(rng, [4, 4, 8, "octile"]), corners=pick(rng, ["forbid", "one", "allow"]))
    if rng.random() < 0.2 and min(mask.shape) > 2:
        moves = gw.Moves(4, wrap=True)
    costs = pick(rng, [[1], [1, 1.25], [1, 4000, 4000], [0, 1], [0, 2, 3], [1, 37.5, 900, 2800], [1, 1e7]])
    return gw.Grid.from_cost(np.where(mask, rng.choice(costs, mask.shape), np.inf), moves=moves)


@seeds(40)
def test_paths_and_fields_along_corridors_equal_the_reference(seed):
    rng = np.random.default_rng(seed)
    grid = winding_grid(rng)
    cells = open_cells(rng, grid, 6)
    starts, goals = cells[: pick(rng, [1, 1, 3])], cells[3 : pick(rng, [4, 4, 6])]
    field = np.array(reference.dijkstra_field(grid, dict.fromkeys(starts, 0)))
    assert np.allclose(gw.distance_field(grid, starts).distance, field, rtol=1e-11, atol=0)
    best = min(field[goal] for goal in goals)
    near = gw.distance_field(grid, starts, max_cost=best + 0.01).distance
    assert np.array_equal(np.isfinite(near), field <= best + 0.01) or best > 1e6
    for method in ("auto", "dijkstra", "astar", "bidirectional"):
        path = gw.shortest_path(grid, starts, goals, method=method, max_cost=pick(rng, [None, best]))
        assert (path[0] in starts, path[-1] in goals, len(set(path))) == (True, True, len(path))
        assert (path.cost, replay(grid, path)) == pytest.approx((best, best), rel=1e-11, abs=0), method
        assert not best or not gw.shortest_path(grid, starts, goals, method=method, max_cost=best * 0.999)


@seeds(30)
def test_bitboards_walk_a_lone_corridor(seed):
    rng = np.random.default_rng(seed)
    moves = gw.Moves(pick(rng, [4, 8]), corners=pick(rng, ["forbid", "one", "allow"]))
    grid = gw.Grid(corridors(rng, pick(rng, [(61, 70), (5, 5000)])), moves=moves)
    field = gw.distance_field(grid, (0, 0)).distance
    for goal in open_cells(rng, grid, 4):
        path = gw.shortest_path(grid, (0, 0), goal)
        assert (path.cost, path[-1]) == (field[goal], goal)
        assert np.array_equal(field[tuple(path.cells.T)], np.arange(len(path)))
        assert np.abs(np.diff(path.cells, axis=0)).max(initial=0) <= 1
        assert not path.cost or not gw.shortest_path(grid, (0, 0), goal, max_cost=path.cost - 1)


@pytest.mark.parametrize("corners", ["forbid", "one", "allow"])
@seeds(8)
def test_jump_points_between_many_starts_and_goals(seed, corners):
    rng = np.random.default_rng(seed)
    mask = rng.random(pick(rng, [(70, 130), (9, 2500), (1200, 11), (300, 300)])) >= pick(rng, [0, 0.003, 0.05, 0.33])
    grid = gw.Grid(mask, moves=gw.Moves("octile", corners=corners))
    for _ in range(5):
        cells = open_cells(rng, grid, 60)
        starts, goals = cells[: pick(rng, [1, 2, 20])], cells[20 : pick(rng, [21, 22, 25, 60])]
        field = gw.distance_field(grid, starts).distance
        path = gw.shortest_path(grid, starts, goals, method="jps")
        assert (path.cost if path else math.inf) == pytest.approx(min(field[goal] for goal in goals), rel=1e-12)
        if path:
            assert (path[0] in starts, path[-1] in goals) == (True, True)
            assert replay(grid, path) == pytest.approx(path.cost)


@pytest.mark.parametrize("corners", ["forbid", "allow"])
@pytest.mark.parametrize("spacing", [3, 8, 13])
def test_jump_points_among_pillars_are_expanded_about_once(spacing, corners):
    mask = np.ones((600, 600), bool)
    mask[4::spacing, 4::spacing] = mask[590, 1:] = False
    grid = gw.Grid(mask, moves=gw.Moves("octile", corners=corners))
    path = gw.shortest_path(grid, (0, 0), (599, 599), method="jps")
    assert path.cost == pytest.approx(gw.distance_field(grid, (0, 0)).distance[599, 599], rel=1e-12)
    assert path.explored < mask.size * {3: 0.6, 8: 0.25, 13: 0.2}[spacing]
    path = gw.shortest_path(grid, (0, 599), (599, 599), method="jps")
    assert path.cost == pytest.approx(gw.distance_field(grid, (0, 599)).distance[599, 599], rel=1e-12)
    assert path.explored < mask.size * {3: 0.6, 8: 0.25, 13: 0.2}[spacing]


@pytest.mark.parametrize("rules", [None, gw.rules.Turns(1)])
def test_excess_is_the_least_slack_that_takes_in_a_cell(rules):
    search = gw.parse("......#.\n.##...##\n...#....\n........"), (0, 0), (2, 5)
    excess = gw.corridor(*search, excess=True, rules=rules)
    assert excess.min() == 0
    for slack in range(8):
        assert np.array_equal(excess <= slack, gw.corridor(*search, slack=slack, rules=rules))
        limited = gw.corridor(*search, slack=slack, excess=True, rules=rules)
        assert np.array_equal(limited, np.where(excess <= slack, excess, np.inf))
