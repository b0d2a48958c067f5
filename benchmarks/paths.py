"""Single paths, beside w9-pathfinding, pyastar2d and dijkstra3d."""

import functools
import math

import dijkstra3d
import maps
import numpy as np
import pyastar2d
from harness import compare, duration, judge, overall, race
from w9_pathfinding import envs, pf

import gridwave as gw
from gridwave.formats.text.moving_ai import read_scenario

QUERIES = 200  # from each scenario, evenly spaced


def w9_grid(mask, **options):
    return envs.Grid(np.where(mask, 1.0, -1.0).tolist(), **options)


@functools.cache
def scenarios():
    if not maps.MOVING_AI.is_dir():
        raise SystemExit("The path benchmarks need the Moving AI maps in ../shared/data/movingai.")
    loaded = []
    for file in sorted(maps.MOVING_AI.glob("*/*.scen")):
        queries = read_scenario(file)
        queries = queries[:: len(queries) // QUERIES]
        grid = gw.load(queries[0].map_file)
        diagonals = {"diagonal_movement": envs.DiagonalMovement.only_when_no_obstacle}
        finder = pf.AStar(w9_grid(grid.passable, diagonal_movement_cost_multiplier=math.sqrt(2), **diagonals))
        loaded.append((queries[0].map_file.stem, grid, queries, finder))
    return loaded


def w9_paths(finder, ends):
    flipped = [(start[::-1], goal[::-1]) for start, goal in ends]
    return lambda: [finder.find_path(start, goal) for start, goal in flipped]


def path():
    """The Moving AI scenarios, per query"""
    ratios = []
    for name, grid, queries, finder in scenarios():
        ends = [(query.start, query.goal) for query in queries]

        def ours():
            return [gw.shortest_path(grid, start, goal).cost for start, goal in ends]

        assert np.allclose(ours(), [query.length for query in queries], rtol=0, atol=0.01)
        ratios.append(
            compare(name, ours, {"w9 A*": w9_paths(finder, ends)}, least=4, goal=12, rounds=3, calls=len(ends))
        )
    overall(ratios, 45, 60)


def prepared_path():
    """The same on prepared grids"""
    ratios = []
    for name, grid, queries, finder in scenarios():
        ends, prepared = [(query.start, query.goal) for query in queries], gw.prepare(grid)

        def ours(grid=prepared):
            return [gw.shortest_path(grid, start, goal).cost for start, goal in ends]

        assert np.allclose(ours(), [query.length for query in queries], rtol=0, atol=0.01)
        ratios.append(compare(name, ours, {"w9 A*": w9_paths(finder, ends)}, least=15, rounds=3, calls=len(ends)))
        after, before = race(ours, functools.partial(ours, grid))
        judge("  over the unprepared grid", before / after, least=0.95)  # no slower, but for noise
    overall(ratios, 100)


def prepared_in_vain():
    """Octile paths where landmarks don't pay: prepared over unprepared"""
    rng = np.random.default_rng(maps.SEED)
    for name, walls, reach in (("open ground", 0, 250), ("0.1% walls", 0.001, 250), ("10% walls, near goals", 0.1, 20)):
        grid = gw.Grid(maps.noise((1024, 1024)) >= walls, moves="octile")
        starts = rng.integers(reach, 1024 - reach, (1000, 2))
        goals = starts + rng.integers(-reach, reach, starts.shape)
        ends = list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))

        def costs(grid):
            return [path.cost for pair in ends if (path := gw.shortest_path(grid, *pair))]

        calls = [functools.partial(costs, each) for each in (grid, gw.prepare(grid))]
        assert np.allclose(*(call() for call in calls))
        before, after = race(*calls, rounds=45)
        judge(name, before / after, least=0.95, detail=f"{duration(after / len(ends))} a path")


def smooth():
    """Smoothing each of those paths, as a multiple of the time to find it"""
    for name, grid, queries, _ in scenarios():

        def search():
            return [gw.shortest_path(grid, query.start, query.goal) for query in queries]

        found = search()
        ours, searching = race(lambda: [gw.smooth(grid, path) for path in found], search, rounds=3)
        judge(name, ours / searching, most=3, detail=f"{duration(ours / len(found))} a path")


def edit():
    """The same, with a new wall before each of our queries"""
    ratios = []
    for name, grid, queries, finder in scenarios():
        ends, cells = [(query.start, query.goal) for query in queries], np.argwhere(grid.passable)
        spots = map(tuple, np.random.default_rng(maps.SEED).choice(cells, 50 * len(ends)).tolist())
        walls = [
            next(spot for spot in spots if np.abs(route.cells - spot).max(axis=1).min() > 1)
            for route in gw.shortest_paths(grid, *map(list, zip(*ends, strict=True)))
        ]

        def ours():
            return [gw.shortest_path(grid.with_walls(wall), *pair).cost for wall, pair in zip(walls, ends, strict=True)]

        assert np.allclose(ours(), [query.length for query in queries], rtol=0, atol=0.01)
        ratios.append(compare(name, ours, {"w9 A*": w9_paths(finder, ends)}, rounds=2, calls=len(ends)))
    overall(ratios, 15)


def steps_against_w9(moves, diagonals, other_peers, least):
    ratios = []
    for name, grid, queries, _ in scenarios():
        ends, theirs = [(query.start, query.goal) for query in queries], w9_grid(grid.passable, **diagonals)
        peers = {
            f"w9 {kind.__name__}": w9_paths(kind(theirs), ends) for kind in (pf.AStar, pf.BiAStar, pf.BFS, pf.BiBFS)
        }

        def ours():
            return [gw.shortest_path(grid, *pair, moves=moves) for pair in ends]

        assert list(map(len, ours())) == list(map(len, peers["w9 BFS"]()))
        ratios.append(compare(name, ours, peers | other_peers(grid, ends), least=least, rounds=2, calls=len(ends)))
    return ratios


def four_moves():
    """The Moving AI scenarios with 4 moves, per query"""

    def pyastar(grid, ends):
        weights = np.where(grid.passable, 1, np.inf).astype(np.float32)
        return {"pyastar2d": lambda: [pyastar2d.astar_path(weights, *pair) for pair in ends]}

    overall(steps_against_w9(4, {}, pyastar, least=2), 18)


def eight_moves():
    """The same with 8 moves of one cost"""
    diagonals = {"diagonal_movement": envs.DiagonalMovement.only_when_no_obstacle}
    overall(steps_against_w9(8, diagonals, lambda *_: {}, least=None), 10)


def cost_path():
    """One path with 4 moves, over costs and on a tiny map"""
    weights, ends = maps.terrain((1024, 1024)).astype(np.float32), ((0, 0), (1023, 1023))
    peers = {
        "pyastar2d": lambda: pyastar2d.astar_path(weights, *ends),
        "dijkstra3d": lambda: dijkstra3d.dijkstra(weights, *ends, connectivity=4),
        "dijkstra3d, both ends": lambda: dijkstra3d.dijkstra(weights, *ends, connectivity=4, bidirectional=True),
    }
    route = peers["pyastar2d"]()[1:]
    assert math.isclose(
        gw.shortest_path(gw.Grid.from_cost(weights), *ends).cost, weights[tuple(route.T)].sum(), rel_tol=1e-5
    )
    compare("1024² of costs", lambda: gw.shortest_path(gw.Grid.from_cost(weights), *ends), peers, least=2)

    masks, ends = maps.noise((200, 32, 32)) > 0.2, ((0, 0), (31, 31))
    grids = [gw.Grid(mask) for mask in masks if gw.shortest_path(mask, *ends)][:20]
    tiny = [np.where(grid.passable, 1, np.inf).astype(np.float32) for grid in grids]
    peers = {"pyastar2d": lambda: [pyastar2d.astar_path(weights, *ends) for weights in tiny]}
    assert [len(gw.shortest_path(grid, *ends)) for grid in grids] == list(map(len, peers["pyastar2d"]()))
    compare(
        "32², 20% walls",
        lambda: [gw.shortest_path(grid, *ends) for grid in grids],
        peers,
        least=2,
        calls=20,
    )


def batch():
    """Two workers over one"""
    for name in ("random/random512-10-0", "dao/brc202d", "dao/den520d"):
        queries = read_scenario(maps.MOVING_AI / f"{name}.map.scen")
        queries *= 8000 // len(queries)
        grid, ends = (
            gw.load(queries[0].map_file),
            ([query.start for query in queries], [query.goal for query in queries]),
        )
        assert gw.shortest_paths(grid, *ends, workers=1) == gw.shortest_paths(grid, *ends, workers=2)
        calls = [functools.partial(gw.shortest_paths, grid, *ends, workers=count) for count in (1, 2)]
        one, two = race(*calls, rounds=15)  # since both cores must be quiet at once
        judge(
            f"{len(queries):,} on {name.split('/')[1]}",
            one / two,
            least=None if "den520d" in name else 1.6,  # whose queries take little longer than storing their paths
            goal=1.6,
            detail=f"{duration(two)} against {duration(one)}",
        )


def weighted_path():
    """shortest_path on 1024² cells that cost from 1 to 4, against exact A*: with weight=3, and with too little."""
    grid = gw.Grid.from_cost(np.random.default_rng(28).uniform(1, 4, (1024, 1024)))

    def search(weight):
        return lambda: gw.shortest_path(grid, (0, 0), (1023, 1023), method="astar", weight=weight)

    assert search(3)().cost <= 3 * search(1)().cost
    compare("corner to corner", search(3), {"exact A*": search(1)}, least=10)
    slight, exact = race(search(1.2), search(1))
    judge("weight=1.2's time over exact A*'s", slight / exact, most=4, detail=f"{duration(slight)}, {duration(exact)}")
