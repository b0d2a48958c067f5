import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from support import (
    grid_of,
    open_cells,
    pick,
    random_grid,
    random_mask,
    random_moves,
    replay,
    seeds,
    snake,
)

import gridwave as gw
from gridwave import reference
from gridwave.grid.grid import data_of
from gridwave.search.choosing import footprints
from gridwave.search.paths import solvers

METHODS = ["auto", "bfs", "zero_one", "dijkstra", "astar", "bidirectional", "jps"]
ALWAYS_EXACT = ["auto", "dijkstra", "astar", "bidirectional"]
ROOT_TWO = math.sqrt(2)


def cost_of(path):
    return math.inf if path is None else path.cost


def test_worked_maze():
    path = gw.shortest_path(grid_of("S..#./##.#./...../.###./...#G"), (0, 0), (4, 4), method="bfs")
    assert list(path) == [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 3), (2, 4), (3, 4), (4, 4)]
    assert (path.cost, type(path.cost), path.steps, type(path[0][0])) == (8, int, 8, int)


@seeds(80)
def test_bfs_gives_the_textbook_path(seed):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng)
    moves = random_moves(rng, mask.shape)
    steps = gw.Moves(moves.kind or moves.offsets, corners=moves.corners, wrap=moves.wrap, metric="steps")
    grid = gw.Grid(mask, moves=steps)
    start, goal = open_cells(rng, grid, 2)
    path = gw.shortest_path(grid, start, goal, method="bfs")
    assert (path and list(path)) == reference.bfs_path(grid, start, goal)


@seeds(200)
def test_every_method_equals_the_reference(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    start, *goals = open_cells(rng, grid, pick(rng, [2, 2, 4]))
    field = reference.dijkstra_field(grid, {start: 0})
    best = min(field[row][col] for row, col in goals)
    for method in METHODS:
        try:
            path = gw.shortest_path(grid, start, goals, method=method)
        except ValueError as error:
            assert method not in ALWAYS_EXACT and method in str(error)  # noqa: PT017, PT018
            continue
        assert cost_of(path) == pytest.approx(best, rel=1e-11, abs=0), method
        if path:
            assert (path[0], path[-1] in goals, len(set(path))) == (start, True, len(path))
            assert replay(grid, path) == pytest.approx(best, rel=1e-11, abs=0)
            assert gw.shortest_path(grid, start, goals, method=method, max_cost=best)
            assert not best or not gw.shortest_path(grid, start, goals, method=method, max_cost=best * 0.999)


@pytest.mark.parametrize("corners", ["forbid", "one", "allow"])
@seeds(25)
def test_jump_points_across_words_and_long_scans(seed, corners):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(70, 130), (9, 700), (600, 11), (250, 250)])
    mask = rng.random(shape) >= pick(rng, [0.0002, 0.003, 0.05, 0.2, 0.33])
    grid = gw.Grid(mask, moves=gw.Moves("octile", corners=corners))
    start, *goals = open_cells(rng, grid, 25)
    field = gw.distance_field(grid, start).distance
    for goal in goals:
        path = gw.shortest_path(grid, start, goal, method="jps")
        assert cost_of(path) == pytest.approx(field[goal], rel=1e-12)
    assert not path or replay(grid, path) == pytest.approx(path.cost)


@seeds(24)
def test_jump_points_with_landmarks(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random(pick(rng, [(50, 90), (9, 700), (600, 11)])) >= pick(rng, [0.003, 0.05, 0.2, 0.4])
    if seed % 4 == 0:  # pillars, among which very many paths tie
        mask[::3, ::3] = False
    moves = gw.Moves("octile", corners=pick(rng, ["forbid", "one", "allow"]))
    grid = gw.prepare(gw.Grid.from_cost(np.where(mask, pick(rng, [1, 0.3, 70]), math.inf), moves=moves))
    grid = grid.with_walls(rng.random(mask.shape) < pick(rng, [0, 0.03]))
    cells = open_cells(rng, grid, 20)
    starts, goals = cells[:3], cells[3:]
    field = gw.distance_field(grid, starts[0]).distance
    paths = [gw.shortest_path(grid, starts[0], goal, method="jps") for goal in goals]
    assert list(map(cost_of, paths)) == pytest.approx([field[goal] for goal in goals], rel=1e-12)
    assert gw.shortest_paths(grid, starts[:1] * len(goals), goals, workers=1, method="jps") == paths
    for path in filter(None, paths[:3]):
        assert replay(grid, path) == pytest.approx(path.cost)
        assert gw.shortest_path(grid, path[0], path[-1], max_cost=path.cost, method="jps")
        assert not path.cost or not gw.shortest_path(grid, path[0], path[-1], max_cost=path.cost * 0.9999, method="jps")
    nearest = gw.distance_field(grid, starts).distance[tuple(np.transpose(goals[:3]))].min()
    assert cost_of(gw.shortest_path(grid, starts, goals[:3], method="jps")) == pytest.approx(nearest, rel=1e-12)


def test_landmarks_keep_jump_points_out_of_a_dead_end():
    mask = np.random.default_rng(0).random((60, 60)) > 0.1
    mask[5:, 50], mask[:5], mask[-1, [45, 55]] = False, True, True
    plain = gw.Grid(mask, moves="octile")
    ends = (59, 45), (59, 55)
    before, after = (gw.shortest_path(grid, *ends) for grid in (plain, gw.prepare(plain)))
    assert after.cost == before.cost
    assert gw.shortest_paths(gw.prepare(plain), *([end] for end in ends))[0].explored == after.explored
    assert 3 * after.explored < before.explored


@pytest.mark.parametrize("method", ALWAYS_EXACT)
@pytest.mark.parametrize(
    ("grid", "start", "goal", "cost"),
    [
        (grid_of("#.."), (0, 0), (0, 2), math.inf),
        (grid_of("#.."), (0, 0), (0, 0), math.inf),
        (grid_of(".#."), (0, 0), (0, 2), math.inf),
        (grid_of(".#."), (0, 0), (0, 0), 0),
        (grid_of(".#."), (0, 0), [], math.inf),
        (grid_of("..../###."), (0, 0), (1, 3), 4),
        (grid_of("......./######./......."), (0, 0), (2, 0), 14),
        (grid_of(".#/#.", moves="octile"), (0, 0), (1, 1), math.inf),
        (grid_of(".#/#.", moves=gw.Moves("octile", corners="allow")), (0, 0), (1, 1), ROOT_TWO),
        (grid_of("../#.", moves="octile"), (0, 0), (1, 1), 2),
        (grid_of("../#.", moves=gw.Moves("octile", corners="one")), (0, 0), (1, 1), ROOT_TWO),
        (grid_of("..../.##./...."), (1, 0), (1, 3), 5),
        (grid_of("..../.##./....", moves="octile"), (1, 0), (1, 3), 5),
        (
            grid_of("..../.##./....", moves=gw.Moves("octile", corners="one")),
            (1, 0),
            (1, 3),
            1 + 2 * ROOT_TWO,
        ),
        (gw.Grid.from_cost([[1] * 5, [0.1] * 5]), (0, 0), (0, 4), 1.5),
        (gw.Grid.from_cost([[1, 9, 1], [1, 1, 1]]), (0, 0), (0, 2), 4),
        (gw.Grid.from_cost([[1, math.nan, 1], [1, 1, 1]]), (0, 0), (0, 2), 4),
        (gw.Grid.from_cost([[1, -9999, 1], [1, 1, 1]], nodata=-9999), (0, 0), (0, 2), 4),
        (gw.Grid.from_cost(np.full((1, 4), 2**30, np.int32)), (0, 0), (0, 3), 3_221_225_472),
        (gw.Grid.from_cost([[5, 1, 3]]), (0, 0), (0, 2), 4),
        (gw.Grid.from_cost([[5, 1, 3]], charge="mean"), (0, 0), (0, 2), 5),
    ],
)
def test_known_answers(grid, start, goal, cost, method):
    assert cost_of(gw.shortest_path(grid, start, goal, method=method)) == pytest.approx(cost, rel=1e-14)


@pytest.mark.parametrize("method", METHODS[:-1])
def test_a_path_in_open_space_runs_straight(method):
    for rows, cols in ((5, 7), (9, 8), (21, 40)):
        row, grid = rows // 2, gw.Grid(np.ones((rows, cols), bool), moves=8)
        path = gw.shortest_path(grid, (row, 0), (row, cols - 1), method=method)
        assert list(path) == [(row, col) for col in range(cols)]


@pytest.mark.parametrize("moves", [4, 8])
@seeds(10)
def test_a_path_across_open_space_turns_once_at_most(seed, moves):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(np.ones((70, 150), bool), moves=moves)
    start, *goals = open_cells(rng, grid, 2 + seed % 3)
    assert np.diff(gw.shortest_path(grid, start, goals).cells, 2, axis=0).any(axis=1).sum() <= 1


def test_nothing_is_left_from_the_last_search():
    grid = grid_of(".../.#./...")
    assert [gw.shortest_path(grid, *ends).cost for ends in [((0, 0), (2, 2))] * 2 + [((2, 2), (0, 0))]] == [4] * 3


@pytest.mark.parametrize("cost", [[[1, 1e308, 1e308]], [[1e308] * 3]])
def test_a_cost_past_float64_is_an_error(cost):
    with pytest.raises(OverflowError):
        gw.shortest_path(gw.Grid.from_cost(cost), (0, 0), (0, 2))


def test_astar_hands_over_to_bfs_when_it_holds_too_much(monkeypatch):
    grid = gw.Grid(snake(400, 400))
    monkeypatch.setattr(footprints, "ASTAR_BYTES", -1)
    path = gw.shortest_path(grid, (0, 0), (398, 0), method="astar")
    assert (path.method, path.cost) == ("bfs", 200 * 401 - 2)


def test_a_field_that_cannot_be_descended_gives_way_once(monkeypatch):
    cost = np.zeros((200, 200))
    cost[:, 100], cost[0, 1] = 3, 7
    grid, descents = gw.Grid.from_cost(cost), []
    monkeypatch.setattr("gridwave.search.paths.solvers.descend", lambda *_: descents.append(1))
    path = gw.shortest_path(grid, (0, 0), (199, 199))
    assert (path.method, path.cost, len(descents)) == ("bidirectional", 3, 1)


@pytest.mark.parametrize("moves", [4, 8, "octile"])
def test_fresh_queried_and_edited_grids_give_the_same_cells(moves):
    rng = np.random.default_rng(1)
    mask = rng.random((90, 110)) > 0.36
    used = gw.Grid(mask, moves=moves)
    starts, goals = open_cells(rng, used, 150), open_cells(rng, used, 150)
    assert gw.shortest_paths(used, starts, goals) == list(map(partial(gw.shortest_path, used), starts, goals))
    walled = used.with_walls(starts[:9])
    gw.shortest_paths(walled, starts, goals)
    for grid in (used, walled, walled.without_walls(starts[:9])):
        for start, goal in zip(starts, goals, strict=True):
            fresh = gw.Grid(grid.passable, moves=moves)
            assert gw.shortest_path(grid, start, goal) == gw.shortest_path(fresh, start, goal)


@seeds(60)
def test_equal_costs_are_searched_alike_however_they_came_about(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    mask = rng.random(grid.shape) < 0.2
    if (
        grid.cost is None
        or data_of(grid).heights
        or data_of(grid).links
        or data_of(grid).fences
        or not (grid.passable & ~mask).any()
    ):
        grid, mask = gw.Grid.from_cost([[5, 5], [5, 5], [5, 9], [math.inf, 5]]), np.eye(4, 2, dtype=bool)[::-1]
    for edited in (grid.with_walls(mask), grid.without_walls(mask).with_walls(~grid.passable)):
        fresh = gw.Grid.from_cost(edited.cost, charge=data_of(grid).costs.charge, moves=grid.moves, frame=grid.frame)
        start, goal = open_cells(rng, edited, 2)
        assert gw.shortest_path(edited, start, goal) == gw.shortest_path(fresh, start, goal)


def test_inflating_away_the_only_dear_cell_leaves_a_map_of_one_cost():
    grid = gw.inflate(gw.Grid.from_cost([[math.inf, 9, 1, 1]] * 2, moves="octile"), 0.6)
    assert gw.shortest_path(grid, (0, 2), (1, 3), method="jps").cost == ROOT_TWO
    assert gw.distance_field(grid, (0, 2)).flow[0, 3].tolist() == [0, -1]


def test_a_much_queried_grid_refuses_an_unreachable_goal_without_searching(monkeypatch):
    mask = np.ones((200, 200), bool)
    mask[:, 150] = False
    grid = gw.Grid(mask)
    for _ in range(3):
        assert gw.shortest_path(grid, (0, 0), (0, 199)) is None
    assert gw.shortest_path(grid.without_walls((0, 150)), (0, 0), (0, 199)).cost == 199
    monkeypatch.setattr(solvers, "finish", lambda *_, **__: pytest.fail("it searched"))
    assert gw.shortest_path(grid, (5, 5), (9, 160)) is None
    assert gw.shortest_path(grid.with_walls((3, 3)), (5, 5), (9, 160)) is None


def test_eight_threads_share_one_grid():
    rng = np.random.default_rng(2)
    grid = gw.Grid(rng.random((150, 150)) > 0.3, moves="octile")
    start, *goals = open_cells(rng, grid, 400)
    expected = gw.distance_field(gw.Grid(grid.passable, moves="octile"), start).distance
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda goal: gw.shortest_path(grid, start, goal), goals))
    assert [cost_of(path) for path in paths] == pytest.approx([expected[goal] for goal in goals])


def test_a_method_that_does_not_exist_lists_those_that_do():
    with pytest.raises(gw.GridwaveError, match="dijkstra"):
        gw.shortest_path(grid_of(".."), (0, 0), (0, 1), method="dfs")


@pytest.mark.parametrize("share", [0.001, 0.2, 0.45])
@seeds(4)
def test_a_long_path_over_costs_crosses_free_cells(seed, share):
    rng = np.random.default_rng(seed)
    cost = np.where(rng.random((90, 110)) < share, 0, rng.uniform(1, 9, (90, 110)))
    cost[:3, :3] = cost[-2:, -2:] = 0
    grid = gw.Grid.from_cost(cost, charge=("enter", "mean")[seed % 2])
    path = gw.shortest_path(grid, (0, 0), (89, 109))
    assert (path.method, path[0], path[-1], len(set(path))) == ("field", (0, 0), (89, 109), len(path))
    assert replay(grid, path) == pytest.approx(path.cost) == gw.distance_field(grid, (0, 0)).distance[-1, -1]
