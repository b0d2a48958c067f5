"""Every public call either honours moves="any", or refuses it by name."""

import math
import pickle

import numpy as np
import pytest

import gridwave as gw
from gridwave import reference
from gridwave.errors import InputError

OPEN = np.ones((30, 40), bool)
ROOM = gw.Grid.from_tiles([".......", "...#...", "...#...", "...#..."], moves="any")
ENDS = (3, 0), (3, 6)
ROUND_THE_WALL = 2 + 2 * math.hypot(3, 2)
COSTS = 1 + np.indices(OPEN.shape)[0] / 30

REFUSED = {
    "rules": lambda: gw.shortest_path(ROOM, *ENDS, rules=gw.rules.Turns(1)),
    "rules,": lambda: gw.distance_field(ROOM, (0, 0), rules=gw.rules.WallBreaks(1)),
    "links": lambda: gw.reachable(ROOM.with_links(*ENDS), (0, 0)),
    "fences": lambda: gw.distance_field(gw.Grid(OPEN).with_fences((0, 0), (0, 1)), (0, 0), moves="any"),
    "wrap": lambda: gw.Moves("any", wrap=True),
    "metric": lambda: gw.Moves("any", metric="steps"),
    "move costs": lambda: gw.distance_field(gw.Grid.from_move_costs(np.ones((5, 6, 8)), moves="any"), (0, 0)),
    "with move costs": lambda: gw.estimate((9, 9), "field", moves="any", move_costs=True),
    "states": lambda: gw.estimate((9, 9), "field", moves="any", states=2),
    "pace": lambda: gw.Grid.from_heights(COSTS, pace=lambda slope: 1 + slope**2, moves="any"),
    "timed_path": lambda: gw.timed_path(ROOM, *ENDS),
    "plan_agents": lambda: gw.plan_agents(ROOM, [ENDS[0]], [ENDS[1]]),
    "method='astar'": lambda: gw.shortest_path(ROOM, *ENDS, method="astar"),
    "method='dijkstra'": lambda: gw.shortest_paths(ROOM, [ENDS[0]], [ENDS[1]], method="dijkstra"),
    "trace": lambda: gw.shortest_path(ROOM, *ENDS, trace=True),
    "from cell to cell": lambda: reference.dijkstra(ROOM, *ENDS),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_lines_cannot_honour_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"moves='any' can't take .*{name}"):
        REFUSED[name]()


def test_dask_is_refused_by_name():
    array = pytest.importorskip("dask.array")
    with pytest.raises(InputError, match=r"moves='any' can't take .*Dask"):
        gw.distributed.distance_field(array.ones((8, 8), dtype=bool, chunks=4), (0, 0), moves="any")


@pytest.mark.parametrize(("shape", "twin"), [((20, 20), "octile"), ((7, 7, 7), 26)])
def test_it_reaches_and_labels_what_its_offsets_do(shape, twin):
    mask = np.random.default_rng(1).random(shape) < 0.6
    grid, other, source = gw.Grid(mask, moves="any"), gw.Grid(mask, moves=twin), np.argwhere(mask)[9]
    assert grid.moves.offsets == other.moves.offsets
    np.testing.assert_array_equal(gw.label(grid).labels, gw.label(other).labels)
    np.testing.assert_array_equal(gw.reachable(other, source, moves="any"), gw.reachable(other, source))
    assert pickle.loads(pickle.dumps(grid)).moves == grid.moves


def test_other_moves_have_their_cells_as_points():
    path = gw.shortest_path(ROOM, *ENDS, moves=4)
    assert path.points.dtype == np.float64
    np.testing.assert_array_equal(path.points, path.cells)


@pytest.mark.parametrize(
    ("grid", "method"),
    [
        (gw.Grid(OPEN, moves="any"), "exact"),
        (gw.Grid(OPEN, moves="any", spacing=(2, 3)), "exact"),
        (gw.Grid.from_cost(OPEN * 2.0, moves="any"), "exact"),
        (gw.Grid(OPEN, moves=gw.Moves("any", corners="allow")), "eikonal"),
        (gw.Grid.from_cost(COSTS, moves="any"), "eikonal"),
        (gw.Grid.from_heights(COSTS, moves="any"), "eikonal"),
        (gw.Grid(np.ones((9, 12, 24), bool), moves="any"), "eikonal"),
    ],
)
def test_a_path_says_how_it_was_found_and_survives_a_pickle(grid, method):
    start, goal = (0,) * len(grid.shape), (*(8,) * (len(grid.shape) - 1), 20)
    path = gw.shortest_path(grid, start, goal)
    assert path.method == method
    assert path.points[[0, -1]].tolist() == [list(start), list(goal)]
    assert path.length == pytest.approx(math.hypot(*np.multiply(goal, grid.spacing or 1)), rel=0.04)
    assert (
        path.cost < gw.shortest_path(grid, start, goal, moves=gw.Moves(len(grid.moves.offsets), metric="length")).cost
    )
    assert gw.shortest_path(grid, start, goal, max_cost=path.cost * 0.99) is None
    assert gw.shortest_path(grid, start, goal, max_cost=path.cost).cost == pytest.approx(path.cost)
    assert pickle.loads(pickle.dumps(path)) == path
    field = gw.distance_field(grid, start)
    assert method == "exact" or path.cost == pytest.approx(field.distance[goal], rel=1e-7)
    assert pickle.loads(pickle.dumps(field)).path_to(goal) == field.path_to(goal)


def test_batches_are_exact_and_a_matrix_is_read_off_fields():
    starts, goals = [(0, 0), (3, 5), (29, 1)], [(11, 30), (20, 39), (2, 12)]
    costs = [path.cost for path in gw.shortest_paths(OPEN, starts, goals, moves="any", workers=2)]
    assert costs == pytest.approx(list(map(math.dist, starts, goals)))
    near = gw.distance_matrix(np.ones((300, 300), bool), [(0, 0)], [(5, 12)], moves="any")
    assert near.item() == pytest.approx(13, rel=0.03)
    assert gw.distance_matrix(OPEN, starts, goals, moves="any").diagonal() == pytest.approx(costs, rel=0.015)


def test_a_limit_reaches_a_disc():
    reached, true = gw.reachable(OPEN, (0, 0), moves="any", max_cost=25), np.hypot(*np.indices(OPEN.shape))
    assert reached[true <= 24.6].all()
    assert not reached[true > 25.1].any()


def test_a_corridor_holds_its_route_and_every_cell_that_is_truly_within_the_slack():
    start, goal = (3, 2), (22, 37)
    rows, cols = np.indices(OPEN.shape)
    detour = sum(np.hypot(rows - row, cols - col) for row, col in (start, goal)) - math.dist(start, goal)
    for slack in (0, 2):
        mask = gw.corridor(OPEN, start, goal, slack=slack, moves="any")
        assert mask[detour <= slack].all()
        assert not mask[detour > slack + 1.1].any()
    assert gw.corridor(ROOM, *ENDS)[tuple(gw.shortest_path(ROOM, *ENDS).cells.T)].all()


@pytest.mark.parametrize("seed", range(8))
def test_a_corridor_among_walls_misses_no_cell_of_an_exact_line(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(rng.random((15, 15)) > 0.1, moves="any")
    cells = np.argwhere(grid.passable)
    ends = cells[rng.choice(len(cells), 2, replace=False)]
    legs = [gw.shortest_paths(grid, [end] * len(cells), cells, workers=1) for end in ends]
    through = np.array([[path.cost if path else np.inf for path in leg] for leg in legs]).sum(axis=0)
    for slack in (0, 0.5, 2):
        assert gw.corridor(grid, *ends, slack=slack)[tuple(cells[through <= through.min() + slack].T)].all()


@pytest.mark.parametrize("costs", [OPEN * 1.0, COSTS])
def test_an_approach_stops_at_a_wall_or_at_its_limit(costs):
    grid = gw.Grid.from_cost(costs, moves="any").with_walls([(row, 30) for row in range(30)])
    assert gw.approach(grid, (0, 0), (12, 35))[-1] == (12, 29)
    assert 8 < gw.approach(grid, (0, 0), (12, 35), max_cost=10).cost <= 10


def test_avoided_cells_and_a_body_bend_the_line():
    wall = [(1, 3), (2, 3), (3, 3)]
    assert gw.shortest_path(np.ones((4, 7), bool), *ENDS, moves="any", avoid=wall).cost == pytest.approx(ROUND_THE_WALL)
    wide = gw.inflate(gw.Grid(OPEN, moves="any").with_walls((15, 20)), size=(3, 3))
    assert gw.shortest_path(wide, (14, 0), (14, 37)).cost > 37


def test_smoothing_preparing_and_reasons():
    path = gw.shortest_path(gw.prepare(ROOM), *ENDS)
    assert path.cost == pytest.approx(ROUND_THE_WALL)
    assert gw.smooth(ROOM, path).tolist() == path.points.tolist()
    priced = gw.Grid.from_cost(COSTS, moves="any")
    assert gw.smooth(priced, gw.shortest_path(priced, (0, 0), (9, 30)))[[0, -1]].tolist() == [[0, 0], [9, 30]]
    assert "the cheapest costs 9.211" in gw.why_no_path(ROOM, *ENDS, max_cost=9).lower()
    assert "corners='allow'" in gw.why_no_path(np.eye(2, dtype=bool), (0, 0), (1, 1), moves="any")


@pytest.mark.parametrize("job", ["path", "field", "reachable", "label"])
@pytest.mark.parametrize("shape", [(1000, 1000), (100, 100, 100)])
def test_estimates(shape, job):
    least = 16 if job in ("path", "field") else 8  # bytes a cell, for the costs and a field
    assert gw.estimate(shape, job, moves="any", costs=True).worst >= least * 10**6
