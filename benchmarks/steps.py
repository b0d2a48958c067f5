"""Steps that differ: slopes, move costs, 16 moves, fences, links and cells to avoid."""

import itertools
import tracemalloc

import maps
import numpy as np
from harness import compare, duration, judge, overall, race
from scipy import ndimage, sparse
from scipy.sparse import csgraph

import gridwave as gw

CELL, SOURCE = 30, (1025, 1022)
FRAME = gw.Frame((CELL, 0, 0, 0, -CELL, 0))
OFFSETS = gw.Moves(8).offsets
PACES = {
    "tobler": lambda slope: 0.6 * np.exp(3.5 * np.abs(slope + 0.05)),
    "naismith": lambda slope: 0.72 + slope * np.select([slope >= 0, slope >= -0.2125], [6, 1.9998], -1.9998),
}


def hills(smoothing=22):
    """1,500 m high. On 30 m cells, the mean slope is about 0.25."""
    smooth = ndimage.gaussian_filter(maps.noise(), smoothing)
    return 1500 * (smooth - smooth.min()) / np.ptp(smooth)


def scipy_field(heights, pace):
    numbers, edges = np.arange(heights.size, dtype=np.int32).reshape(heights.shape), []
    for offset in OFFSETS:
        here = tuple(
            slice(max(-step, 0), size - max(step, 0)) for step, size in zip(offset, heights.shape, strict=True)
        )
        there = tuple(slice(line.start + step, line.stop + step) for line, step in zip(here, offset, strict=True))
        length = CELL * np.hypot(*offset)
        times = length * pace((heights[there] - heights[here]) / length)
        edges.append((times.ravel(), numbers[here].ravel(), numbers[there].ravel()))
    times, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_array((times, (tails, heads)), (heights.size,) * 2)
    return csgraph.dijkstra(graph, indices=numbers[SOURCE]).reshape(heights.shape)


def slope():
    """Walking time over hills, octile moves"""
    heights, ratios = hills(), []
    print(f"  the mean slope is {np.hypot(*np.gradient(heights, CELL)).mean():.2f}")
    for name, pace in PACES.items():

        def ours(heights=heights):
            return gw.distance_field(gw.Grid.from_heights(heights, pace=name, frame=FRAME), SOURCE).distance

        assert np.allclose(ours(), scipy_field(heights, pace), rtol=1e-9, atol=0)
        ratios.append(compare(name, ours, {"SciPy": lambda: scipy_field(heights, pace)}, least=15, rounds=2))
        tracemalloc.start()  # NumPy reports its arrays there, and the kernel's own memory is under 1% of them
        size = ours().nbytes
        judge("  peak memory, over the field's", tracemalloc.get_traced_memory()[1] / size, most=4)
        tracemalloc.stop()
    overall(ratios, 20)


def rough_slope():
    """The maps that suit the kernel for slopes worst"""
    for name, heights in (("cliffs: noise smoothed over 2 cells", hills(2)), ("white noise, 30 m", 30 * maps.noise())):
        peers = {"SciPy": lambda: scipy_field(heights, PACES["tobler"])}
        compare(name, lambda: gw.distance_field(gw.Grid.from_heights(heights, frame=FRAME), SOURCE), peers, rounds=1)


def over(name, ours, plain, most):
    slower, quicker = race(ours, plain, rounds=4)
    judge(name, slower / quicker, most=most, detail=f"{duration(slower)} against {duration(quicker)}")


def priced_moves():
    """Fields over terrain, against the time of the octile one"""
    terrain = maps.terrain()
    table = np.stack([terrain * np.hypot(*offset) + 0.4 * terrain * offset[1] for offset in OFFSETS], axis=2)

    def field(moves):
        return gw.distance_field(gw.Grid.from_cost(terrain, charge="mean", moves=moves), SOURCE)

    over("16 moves", lambda: field(16), lambda: field("octile"), 5)
    windy = gw.Grid.from_move_costs(table, moves=8)
    over("a table of move costs, built first", lambda: gw.distance_field(windy, SOURCE), lambda: field("octile"), None)


def with_random_fences(rng, share, one_way=False):
    grid = gw.Grid(np.ones(maps.SHAPE, bool))
    for side in ((0, 1), (1, 0)):
        for is_backward in range(1 + one_way):
            cells = np.argwhere(rng.random(np.subtract(maps.SHAPE, side)) < share)
            grid = grid.with_fences(*((cells + side, cells) if is_backward else (cells, cells + side)), one_way=one_way)
    return grid


def fenced_paths():
    """Paths with 4 moves between 40 random pairs, grids built first, against their time among 25% walls"""
    rng, walled = np.random.default_rng(maps.SEED), gw.Grid(maps.noise() > 0.25)
    for name, one_way in (("fences on 30% of the sides", False), ("one-way fences on 30% of the moves", True)):
        fenced, hub = with_random_fences(rng, 0.3, one_way), maps.centre(walled.passable)
        joined = [gw.distance_field(fenced, hub, toward=toward).reached for toward in (False, True)]
        pairs = rng.choice(np.argwhere(gw.distance_field(walled, hub).reached & joined[0] & joined[1]), (40, 2))
        pairs = [tuple(map(tuple, pair)) for pair in pairs.tolist()]
        for pair in pairs[:5]:
            assert gw.shortest_path(fenced, *pair).cost == gw.shortest_path(fenced, *pair, method="bfs").cost
        ours, plain = (lambda on=on: [gw.shortest_path(on, *pair) for pair in pairs] for on in (fenced, walled))
        over(name, ours, plain, 3)


def fences_and_links():
    """Fields of steps, grids built first, against the time of one among 25% walls"""
    rng, scattered = np.random.default_rng(maps.SEED), maps.noise() > 0.25
    walled, fenced, source = gw.Grid(scattered), with_random_fences(rng, 1 / 3), maps.centre(scattered)
    ends = rng.choice(maps.mainland(scattered), (2, 12))
    grids = {"a dozen links": walled.with_links(*ends), "a dozen links, at 25 each": walled.with_links(*ends, 25)}
    for (name, grid), moves in itertools.product((grids | {"fences on a third of the sides": fenced}).items(), (4, 8)):
        assert gw.distance_field(grid, source, moves=moves).reached.mean() > 0.7
        ours, plain = (lambda on=on: gw.distance_field(on, source, moves=moves) for on in (grid, walled))
        over(f"{name}, {moves} moves", ours, plain, 3)


def avoid():
    """What an array of 200 cells to avoid adds to a short query on 512²"""
    mask = maps.noise((512, 512)) > 0.1
    mask[:30, :30] = True
    others = np.random.default_rng(maps.SEED).integers(30, 512, (200, 2))
    grids = {"4 moves": gw.Grid(mask), "octile": gw.Grid(mask, moves="octile")}
    for name, grid in (grids | {"costs": gw.Grid.from_cost(maps.terrain((512, 512)))}).items():
        calls = (lambda cells=cells: gw.shortest_path(grid, (5, 5), (12, 20), avoid=cells) for cells in (others, None))
        wary, plain = race(*calls)
        judge(name, (wary - plain) * 1e6, most=50, unit=" µs")
