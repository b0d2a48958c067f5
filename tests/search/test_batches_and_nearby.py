import math

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, random_mask, seeds

import gridwave as gw
from gridwave import reference


@seeds(25)
def test_batches_equal_single_searches(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    sources, targets = ([tuple(rng.integers(grid.shape)) for _ in range(rng.integers(1, 5))] for _ in "ab")
    pairs = [(source, target) for source in sources for target in targets]
    singles = [gw.shortest_path(grid, *pair) for pair in pairs]
    costs = np.reshape([path.cost if path else math.inf for path in singles], (len(sources), -1))
    for workers in (1, 3):
        assert gw.shortest_paths(grid, *map(list, zip(*pairs, strict=True)), workers=workers) == singles
        np.testing.assert_allclose(gw.distance_matrix(grid, sources, targets, workers=workers), costs)


@pytest.mark.parametrize("limit", [None, 30])
def test_lots_of_jump_searches_equal_single_ones(limit):
    rng = np.random.default_rng(0)
    grid = gw.Grid(rng.random((150, 170)) > 0.36, moves="octile", frame=gw.Frame((2, 0, 0, 0, -2, 0)))
    starts, goals = rng.integers(150, size=(2, 700, 2))
    singles = [gw.shortest_path(grid, *pair, max_cost=limit) for pair in zip(starts, goals, strict=True)]
    for workers in (1, 3):
        fresh = gw.Grid(grid.passable, moves="octile", frame=grid.frame)
        assert gw.shortest_paths(fresh, starts, goals, workers=workers, max_cost=limit) == singles
    assert gw.shortest_paths(grid, [], []) == []


def test_empty_and_unequal_batches():
    grid = grid_of("...")
    assert gw.shortest_paths(grid, [], []) == []
    assert gw.distance_matrix(grid, [(0, 0)], []).shape == (1, 0)
    with pytest.raises(ValueError, match="2 starts and 1 goals"):
        gw.shortest_paths(grid, [(0, 0), (0, 1)], [(0, 2)])


def test_approach_takes_the_cheapest_of_a_tie():
    path = gw.approach(grid_of("..../..#./...."), (1, 0), (1, 2))
    assert (path[-1], path.cost) == ((1, 1), 1)
    assert gw.approach(grid_of("#."), (0, 0), (0, 1)) is None


@seeds(30)
def test_approach_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    grid, limit = gw.Grid(random_mask(rng)), pick(rng, [None, 3])
    (start,), goal = open_cells(rng, grid, 1), tuple(rng.integers(grid.shape))
    steps = np.array(reference.bfs_field(grid, [start]))
    gap, whole = min((math.dist(cell, goal), steps[tuple(cell)]) for cell in np.argwhere(steps >= 0))
    path = gw.approach(grid, start, goal, max_cost=limit)
    assert path.cost == min(whole, limit or math.inf)
    onward = np.array(reference.bfs_field(grid, [path[-1]]))
    assert gap in [math.dist(cell, goal) for cell in np.argwhere(onward == whole - path.cost)]


@pytest.mark.parametrize("rules", [None, gw.rules.Turns(0)])
@pytest.mark.parametrize("last_row", ["G.......", "##......"])
@pytest.mark.parametrize(("limit", "end"), [(0, (0, 0)), (6, (0, 6)), (9.5, (2, 7))])
def test_approach_goes_as_far_as_it_can_along_the_best_route(rules, last_row, limit, end):
    grid = grid_of(f"S......./#######./{last_row}")
    path = gw.approach(grid, (0, 0), (2, last_row.count("#") // 2), max_cost=limit, rules=rules)
    assert (path[-1], path.cost) == (end, int(limit))


def test_approach_within_a_limit_fetches_the_key_first():
    path = gw.approach(grid_of("a..S.A.G"), (0, 3), (0, 7), rules=gw.rules.Keys(), max_cost=4)
    assert (path[-1], path.cost, path.states[-1]) == ((0, 1), 4, {"a"})


@pytest.mark.parametrize("moves", [4, "hex"])
def test_approach_to_an_area(moves):
    mask, area = np.ones((30, 30), bool), np.zeros((30, 30), bool)
    mask[:, 15], area[20:, 16:] = False, True
    assert gw.approach(mask, (0, 0), area, moves=moves)[-1] == ((20, 14) if moves == 4 else (19, 14))


def test_corridor_counts_float_ties():
    assert gw.corridor(np.ones((40, 100), bool), (0, 0), (39, 99), moves="octile").sum() == 2440


@seeds(15)
def test_corridor_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid.from_cost(np.where(random_mask(rng, (5, 6)), rng.integers(0, 4, (5, 6)), math.inf))
    (start, goal), slack = open_cells(rng, grid, 2), pick(rng, [0, 1, 3])
    inward = [reference.dijkstra_field(grid, {cell: 0})[goal[0]][goal[1]] for cell in np.ndindex(5, 6)]
    through = np.array(reference.dijkstra_field(grid, {start: 0})) + np.reshape(inward, (5, 6))
    expected = np.isfinite(through) & (through <= through[goal] + slack)
    np.testing.assert_array_equal(gw.corridor(grid, start, goal, slack=slack), expected)
