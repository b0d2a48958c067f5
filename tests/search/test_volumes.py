"""The public searches in three dimensions. test_kernels.py holds each kernel to the reference there too."""

import itertools
import math
import pickle

import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph
from support import as_float, layouts, open_cells, pick, random_volume, replay, seeds

import gridwave as gw
from gridwave import reference
from gridwave.rules import Conveyors, FewestTurns, Keys, Momentum, Turns, WallBreaks

CUBE = np.ones((2, 2, 2), bool)
ROOM = np.ones((3, 4, 5), bool)


def field_of(grid, *sources):
    return np.array(reference.dijkstra_field(grid, dict.fromkeys(sources, 0)))


@pytest.mark.parametrize(("moves", "cost"), [(6, 3), (18, 2), (26, 1)])
def test_corner_to_corner(moves, cost):
    path = gw.shortest_path(CUBE, (0, 0, 0), (1, 1, 1), moves=moves)
    assert (path.cost, type(path.cost), path.cells.shape) == (cost, int, (cost + 1, 3))


def test_a_spacing_measures_moves():
    grid = gw.Grid(CUBE, moves=26, spacing=(3, 4, 12))
    path = gw.shortest_path(grid, (0, 0, 0), (1, 1, 1))
    assert (path.cost, path.length, grid.spacing, grid.frame) == (13, 13, (3, 4, 12), None)
    assert gw.shortest_path(gw.Grid(CUBE, spacing=(3, 4, 12)), (0, 0, 0), (1, 1, 1)).cost == 19


@pytest.mark.parametrize(
    "build",
    [
        lambda **options: gw.Grid(np.ones((2, 2), bool), **options),
        lambda **options: gw.Grid.from_cost(np.ones((2, 2)), **options),
        lambda **options: gw.Grid.from_tiles(["..", ".."], **options),
        lambda **options: gw.Grid.from_heights(np.ones((2, 2)), pace=np.ones_like, **options),
    ],
)
def test_a_flat_map_takes_a_spacing(build):
    grid = pickle.loads(pickle.dumps(build(moves=8, spacing=(3, 4))))
    assert gw.distance_field(grid, (0, 0)).distance.tolist() == [[0, 4], [3, 5]]
    assert (grid.spacing, grid.frame, build().spacing) == ((3, 4), None, None)


@pytest.mark.parametrize(
    ("walls", "allowed"),
    [
        ([], {"forbid", "one", "allow"}),
        ([(0, 1, 1)], {"one", "allow"}),
        ([(0, 0, 1), (0, 1, 0), (1, 0, 1)], {"one", "allow"}),
        ([(0, 0, 1), (0, 1, 0), (1, 0, 1), (1, 1, 0)], {"allow"}),  # open cells at each end, but no way between them
    ],
)
def test_corner_rules(walls, allowed):
    for corners in ("forbid", "one", "allow"):
        grid = gw.Grid(CUBE, moves=gw.Moves(26, corners=corners)).with_walls(walls)
        path = gw.shortest_path(grid, (0, 0, 0), (1, 1, 1))
        assert (bool(path) and path.steps == 1) == (corners in allowed)


@pytest.mark.usefixtures("either_kernel")
@seeds(18)
def test_fields_equal_scipy(seed):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(1, 1, 40), (15, 16, 17), (33, 7, 18), (8, 31, 9), (17, 17, 33)])
    cost = np.where(rng.random(shape) < pick(rng, [0, 0.3]), math.inf, pick(rng, [1, rng.uniform(1, 9, shape)]))
    cost[0, 0, 0] = 1
    moves, spacing = gw.Moves((6, 18, 26)[seed % 3], corners="allow"), pick(rng, [None, (2, 1, 1.5)])
    cells, edges = np.argwhere(cost < math.inf), []
    for offset in moves.offsets:
        tails = cells[((cells + offset >= 0) & (cells + offset < shape)).all(axis=1)]
        ends = [np.ravel_multi_index(each.T, shape) for each in (tails, tails + offset)]
        edges.append([cost.flat[ends[1]] * (math.hypot(*np.multiply(offset, spacing)) if spacing else 1), *ends])
    weights, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    expected = csgraph.dijkstra(coo_array((weights, (tails, heads)), (cost.size,) * 2), indices=0).reshape(shape)
    for array in layouts(cost)[:3]:
        field = gw.distance_field(gw.Grid.from_cost(array, moves=moves, spacing=spacing), (0, 0, 0))
        np.testing.assert_allclose(field.distance, expected, rtol=1e-12)


@seeds(40)
def test_each_method_is_exact_or_refuses(seed):
    rng = np.random.default_rng(seed)
    grid = random_volume(rng)
    starts, goals = (open_cells(rng, grid, pick(rng, [1, 1, 3])) for _ in range(2))
    best, refused = min(field_of(grid, *starts)[goal] for goal in goals), set()
    for method in ("auto", "bfs", "zero_one", "dijkstra", "astar", "bidirectional", "jps"):
        try:
            path = gw.shortest_path(grid, starts, goals, method=method)
        except gw.GridwaveError:
            refused.add(method)
            continue
        assert (path.cost if path else math.inf) == pytest.approx(best, rel=1e-11)
        assert not path or replay(grid, path) == pytest.approx(best, rel=1e-11)
    assert {"jps"} <= refused <= {"jps", "bfs", "zero_one"}


@seeds(12)
def test_bricks_across_pages(seed):
    rng = np.random.default_rng(seed)
    shape = pick(rng, [(33, 35, 37), (3, 70, 66), (90, 5, 17), (1, 1, 99)])
    grid = gw.Grid(rng.random(shape) >= pick(rng, [0.003, 0.2, 0.5, 0.62, 0.67]), moves=6)
    start, *goals = open_cells(rng, grid, 31)
    field = as_float(gw.distance_field(grid, start).distance)
    paths = [gw.shortest_path(grid, start, goal) for goal in goals]
    assert gw.shortest_paths(grid, [start] * 30, goals, workers=2) == paths
    for goal, path in zip(goals, paths, strict=True):
        assert (path.cost if path else math.inf) == field[goal]
        assert not path or field[tuple(path.cells.T)].tolist() == list(range(len(path)))
    assert not path or replay(grid, path) == path.cost == reference.layered_astar(grid, start, goal)


@seeds(30)
def test_the_parts_of_a_field(seed):
    rng = np.random.default_rng(seed)
    grid = random_volume(rng)
    sources = open_cells(rng, grid, 3)
    field = pickle.loads(pickle.dumps(gw.distance_field(grid, sources, toward=True)))
    distance = as_float(field.distance)
    assert field.farthest[1] == pytest.approx(distance[field.reached].max())
    assert distance[field.farthest[0]] == field.farthest[1]
    for cell in open_cells(rng, grid, 4):
        path = field.path_from(cell)
        assert distance[cell] == pytest.approx(min(field_of(grid, cell)[source] for source in sources))
        if path:
            assert replay(grid, path) == pytest.approx(distance[cell])
            assert path[-1] == sources[field.nearest[cell]]
            assert tuple(field.step(cell)[0]) == path[min(1, path.steps)]
            if "links" not in repr(grid):
                assert tuple((cell + field.flow[cell]) % grid.shape) == path[min(1, path.steps)]
    if field.distance.dtype.kind == "i":
        for steps, cells in enumerate(field.layers()):
            assert cells.tolist() == np.argwhere(distance == steps).tolist()


@seeds(25)
def test_reach_corridors_and_batches(seed):
    rng = np.random.default_rng(seed)
    grid = random_volume(rng)
    starts, goals, avoid = (open_cells(rng, grid, 2) for _ in range(3))
    fields = [field_of(grid, start) for start in starts]
    np.testing.assert_array_equal(gw.reachable(grid, starts[0]), fields[0] < math.inf)
    expected = [[field[goal] for goal in goals] for field in fields]
    np.testing.assert_allclose(gw.distance_matrix(grid, starts, goals), expected, rtol=1e-11)
    costs = [path.cost if path else math.inf for path in gw.shortest_paths(grid, starts, goals)]
    np.testing.assert_allclose(costs, np.diag(expected), rtol=1e-11)
    corridor = gw.corridor(grid, starts[0], goals[0], slack=1.1)
    assert set(map(tuple, np.argwhere(corridor).tolist())) == reference.corridor(grid, starts[0], goals[0], 1.1)
    avoiding = gw.distance_matrix(grid, starts, goals, avoid=avoid + goals)
    for (row, start), (col, goal) in itertools.product(enumerate(starts), enumerate(goals)):
        walled = grid.with_walls(list({*avoid, *goals} - {start, goal}))
        assert avoiding[row, col] == pytest.approx(field_of(walled, start)[goal])


@pytest.mark.parametrize("count", [1, 12])
@seeds(10)
def test_approach_ends_nearest_the_goal(seed, count):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(rng.random((5, 6, 7)) < 0.45, spacing=(2, 1, 1.5))
    (start,), walls = open_cells(rng, grid, 1), rng.permutation(np.argwhere(~grid.passable))[:count]
    reached = np.argwhere(field_of(grid, start) < math.inf)

    def gap(cells):
        return np.linalg.norm((cells[:, None] - walls) * grid.spacing, axis=2).min()

    assert gap(gw.approach(grid, start, walls).cells[-1:]) == pytest.approx(gap(reached))


@seeds(20)
def test_wall_breaks_equal_the_reference(seed):
    rng = np.random.default_rng(seed)
    grid, rules = random_volume(rng), [WallBreaks(1, 0.5)]
    start, goal = open_cells(rng, grid, 2)
    expected = reference.state_field(grid, start, rules)
    field = gw.distance_field(grid, start, rules=rules)
    np.testing.assert_allclose(field.distance, expected, rtol=1e-11)
    path = gw.shortest_path(grid, start, goal, rules=rules)
    assert (path.cost if path else math.inf) == pytest.approx(field.distance[goal])
    assert not path or (path[0], path[-1]) == (start, goal) == (field.path_to(goal)[0], field.path_to(goal)[-1])


def test_rules_read_tiles_in_layers():
    grid = gw.Grid.from_tiles([["SAG", ".##"], ["###", "a##"]], moves=6)
    path = gw.shortest_path(grid, grid.find("S"), grid.find("G"), rules=Keys())
    assert (path.cost, path[2]) == (6, (1, 1, 0))
    assert gw.corridor(grid, (0, 0, 0), (0, 0, 2), rules=Keys()).sum() == 5
    belt = gw.Grid.from_tiles([[">>."], ["..."]], moves=6)
    field = gw.distance_field(belt, (0, 0, 2), rules=Conveyors(), toward=True)
    assert (field.distance[1, 0, 0], field.flow[1, 0, 0].tolist()) == (1, [-1, 0, 0])
    assert field.step((1, 0, 0)).tolist() == [[0, 0, 0]]


@pytest.mark.parametrize("rule", [Turns(1), FewestTurns(), Momentum(2)], ids=repr)
def test_rules_with_a_compass_refuse_by_name(rule):
    with pytest.raises(gw.GridwaveError, match=f"{type(rule).__name__} can't take a volume"):
        gw.shortest_path(ROOM, (0, 0, 0), (1, 1, 1), rules=rule)


def test_edits():
    grid = gw.Grid(np.ones((3, 1, 1), bool), moves=6)
    walled = grid.with_walls((1, 0, 0))
    assert gw.shortest_path(walled, (0, 0, 0), (2, 0, 0)) is None
    assert walled.nearest_open((1, 0, 0)) == (0, 0, 0)
    edited = [
        walled.without_walls((1, 0, 0)),
        walled.with_cost((1, 0, 0), 4),
        walled.with_links((0, 0, 0), (2, 0, 0), 9),
    ]
    paths = [gw.shortest_path(each, (0, 0, 0), (2, 0, 0)) for each in edited]
    assert [(path.cost, path.length) for path in paths] == [(2, 2), (5, 2), (9, 0)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gw.Grid(np.ones((9, 9, 3), bool)), "colour picture"),
        (lambda: gw.Grid.from_cost(np.ones((9, 9, 4))), "colour picture"),
        (lambda: gw.Grid.from_tiles(np.ones((9, 9, 3), np.uint8), walls=[0], moves=8), "colour picture"),
        (lambda: gw.distance_field(np.ones((9, 9, 3), bool), (0, 0)), "colour picture"),
        (lambda: gw.Grid(np.ones((2, 2, 2, 9), bool)), "or 3-D"),
        (lambda: gw.shortest_path(ROOM, (0, 0), (1, 1)), r"\(layer, row, col\).*three numbers"),
        (lambda: gw.distance_field(ROOM, [(0, 0), (1, 1)]), "three numbers"),
        (lambda: gw.shortest_path(ROOM[0], (0, 0, 0), (1, 1)), "2-D, with no layers"),
        (lambda: gw.shortest_path(ROOM, (0, 0, 0), (4, 3, 2)), r"layers run from 0 to 2.*not \(x, y, z\)"),
        (lambda: gw.Grid(ROOM, moves=8), "6, 18 or 26"),
        (lambda: gw.shortest_path(gw.Grid(ROOM), (0, 0, 0), (1, 1, 1), moves=4), "6, 18 or 26"),
        (lambda: gw.Grid(ROOM[0], moves=6), "use moves='hex'"),
        (lambda: gw.Moves([(0, 1), (0, 0, 1)]), "offsets"),
        (lambda: gw.Moves(6, wrap=(True, False)), "three of them"),
        (lambda: gw.Grid(ROOM, spacing=(1, 2)), "one for each axis"),
        (lambda: gw.Grid(ROOM, spacing=(1, 0, 1)), "positive"),
        (lambda: gw.Grid(ROOM, frame=gw.Frame((1, 0, 0, 0, 1, 0))), "spacing"),
        (lambda: gw.Grid(ROOM[0], frame=gw.Frame((1, 0, 0, 0, 1, 0)), spacing=2), "not both"),
        (lambda: gw.Grid(ROOM).with_fences((0, 0, 0), (0, 0, 1)), "with_fences can't take a volume"),
        (lambda: gw.Grid.from_cost(np.where(np.arange(60).reshape(3, 4, 5) == 33, -1, 1)), r"\(1, 2, 3\)"),
        (lambda: gw.estimate((9, 9, 9), "field", heights=True), "no heights"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        call()
