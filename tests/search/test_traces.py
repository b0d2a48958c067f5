"""A traced search expands the cells that its plain twin does, in the same order."""

import math
import pickle

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, random_mask, random_volume, replay, seeds

import gridwave as gw
from gridwave import reference, rules
from gridwave.search.paths.shortest import fitting_methods

TWINS = {
    "bfs": reference.bfs_path,
    "zero_one": reference.zero_one,
    "dijkstra": reference.dijkstra,
    "bidirectional": reference.bidirectional,
    "jps": reference.jps,
}
RULES = [
    [rules.WallBreaks(1)],
    [rules.WallBreaks(2, 3)],
    [rules.Keys()],
    [rules.Turns(2)],
    [rules.FewestTurns()],
    [rules.Momentum(1, 2), rules.Keys()],
    [rules.Turns(1), rules.WallBreaks(1)],
]


def traced(grid, start, goal, method, **options):
    path = gw.shortest_path(grid, start, goal, method=method, trace=True, **options)
    return path, path and list(map(tuple, path.trace.tolist()))


def open_ground_cost(kind, goal, least=1):
    """The heuristic that a textbook gives for these moves."""

    def heuristic(cell):
        gaps = sorted(abs(here - there) for here, there in zip(cell, goal, strict=True))
        by_kind = {4: sum(gaps), 6: sum(gaps), 8: gaps[-1], 26: gaps[-1]}
        return least * by_kind.get(kind, gaps[-1] + (math.sqrt(2) - 1) * gaps[0])

    return heuristic


def plain_grid(rng):
    """One whose steps the kernels and the twins price to the same bit, so that their ties are the same."""
    kind = pick(rng, [4, 8, "octile", "octile", 6, 26])
    mask = random_mask(rng, (3, 4, 5) if kind in (6, 26) else None)
    moves = gw.Moves(kind, corners=pick(rng, ["forbid", "one", "allow"]))
    costs = pick(rng, [None, None, rng.integers(1, 6, mask.shape), rng.integers(0, 2, mask.shape)])
    if costs is None:
        return gw.Grid(mask, moves=moves), kind, 1
    return gw.Grid.from_cost(np.where(mask, costs, math.inf), moves=moves), kind, costs[mask].min()


@seeds(100)
def test_each_method_expands_in_the_order_of_its_twin(seed):
    rng = np.random.default_rng(seed)
    grid, kind, least = plain_grid(rng)
    start, goal = open_cells(rng, grid, 2)
    for method in fitting_methods(grid, start, goal):
        (path, trace), order = traced(grid, start, goal, method), []
        if method == "astar":
            found = reference.astar(grid, start, goal, open_ground_cost(kind, goal, least), order.append)
        else:
            found = TWINS[method](grid, start, goal, order.append)
        assert (path is None) == (found is None)
        if path:
            assert (path.method, path.explored, trace) == (method, len(order), order)


@seeds(150)
def test_a_traced_path_is_cheapest_on_any_grid(seed):
    rng = np.random.default_rng(seed)
    grid = random_volume(rng) if seed % 4 == 0 else random_grid(rng)
    starts, goals = open_cells(rng, grid, pick(rng, [1, 1, 3])), open_cells(rng, grid, pick(rng, [1, 1, 3]))
    options = {"avoid": pick(rng, [None, open_cells(rng, grid, 4)]), "max_cost": pick(rng, [None, None, 6])}
    best = gw.shortest_path(grid, starts, goals, **options)
    for method in ["auto", *fitting_methods(grid, starts, goals)]:
        path, trace = traced(grid, starts, goals, method, **options)
        assert (path is None) == (best is None)
        if path:
            assert (path[0] in starts, path[-1] in goals, type(path.cost)) == (True, True, type(best.cost))
            assert path.cost == pytest.approx(best.cost, rel=1e-9) == replay(grid, path)
            assert path.method == "bidirectional" or (trace[-1] == path[-1] and len(set(trace)) == len(trace))


@seeds(100)
@pytest.mark.parametrize("method", ["dijkstra", "astar"])
def test_under_rules_the_order_is_that_of_the_search_over_states(seed, method):
    rng = np.random.default_rng(seed)
    tiles, kind = rng.choice(list("........##~aA"), rng.integers(2, 9, 2)), pick(rng, [4, 8, "octile"])
    tiles[0, :2], tiles[1, :2] = (".", "~"), ("a", "A")
    grid = gw.Grid.from_tiles(tiles, costs=pick(rng, [None, {"~": 3}]), moves=kind)
    (goal,), chosen, order = open_cells(rng, grid, 1), pick(rng, RULES), []
    path, trace = traced(grid, (0, 0), goal, method, rules=chosen)
    heuristic = open_ground_cost(kind, goal) if path and path.method == "astar" else None
    found = reference.search_states(grid, (0, 0), goal, chosen, heuristic, order.append)
    assert (path is None) == (found is None)
    if path:
        assert (path.cost, path.explored, trace) == (pytest.approx(found[0]), len(order), order)


def test_astar_heads_for_the_goal_where_bfs_spreads():
    grid = gw.Grid(np.ones((9, 9), bool))
    counts = {method: traced(grid, (4, 0), (0, 8), method)[0].explored for method in ("astar", "bfs")}
    assert counts == {"astar": 13, "bfs": 81}


@pytest.mark.parametrize("method", ["bfs", "zero_one", "dijkstra", "astar"])
def test_under_rules_each_method_keeps_its_name(method):
    path, trace = traced(grid_of("....#..../....#...."), (0, 3), (0, 8), method, rules=rules.WallBreaks(1))
    assert (path.method, path.cost, len(trace) == 6) == (method, 5, method == "astar")


def test_astar_with_no_bound_says_that_it_ran_as_dijkstra():
    path, _ = traced(grid_of(".>>."), (0, 0), (0, 3), "astar", rules=rules.Conveyors())
    assert (path.method, path.cost) == ("dijkstra", 1)


def test_a_broken_wall_is_cheaper_than_any_cell_and_astar_allows_for_that():
    grid = gw.Grid.from_tiles([".###.", "....."], costs={".": 10})
    assert traced(grid, (0, 0), (0, 4), "astar", rules=rules.WallBreaks(3))[0].cost == 13


@pytest.mark.parametrize("trace", [False, True])
def test_many_one_way_links_may_enter_one_cell(trace):
    tails = np.argwhere(np.ones((40, 40)))[:-1]
    grid = gw.Grid(np.ones((40, 40), bool)).with_links(tails, np.full_like(tails, 39), 2.5, one_way=True)
    assert gw.shortest_path(grid, (0, 0), (39, 39), method="bidirectional", trace=trace).cost == 2.5


def test_there_is_a_trace_only_if_asked_for_and_it_pickles():
    grid = grid_of("...")
    assert gw.shortest_path(grid, (0, 0), (0, 2)).trace is None
    path, _ = traced(grid, (0, 0), (0, 2), "auto")
    assert (path.method, pickle.loads(pickle.dumps(path)).trace.tolist()) == ("astar", [[0, 0], [0, 1], [0, 2]])


def test_a_trace_leaves_the_type_of_the_cost_alone():
    options = {"rules": rules.Turns(2), "moves": "hex", "method": "astar"}
    plain, followed = (gw.shortest_path(np.ones((4, 4), bool), (0, 0), (0, 1), trace=on, **options) for on in (0, 1))
    assert repr(followed.cost) == repr(plain.cost)
