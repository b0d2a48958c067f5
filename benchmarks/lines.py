"""Exact lines in any direction, beside w9-pathfinding's octile A*."""

import csv
import math
from functools import partial
from itertools import groupby

import maps
import numpy as np
from harness import compare, duration, judge, overall, race
from paths import scenarios, w9_paths

import gridwave as gw


def exact_lines():
    """The queries of any_angle.tsv, per query"""
    loaded = {name: (grid, finder) for name, grid, _, finder in scenarios()}
    _, *table = csv.reader((maps.MOVING_AI.parent / "any_angle.tsv").read_text().splitlines(), delimiter="\t")
    ratios = []
    for name, group in groupby(table, lambda row: row[0]):
        rows, (octile, finder) = list(group), loaded[name]
        grid = gw.Grid(octile.passable, moves="any")
        ends = [(tuple(map(int, row[1:3])), tuple(map(int, row[3:5]))) for row in rows]

        def ours():
            return [gw.shortest_path(grid, start, goal).cost for start, goal in ends]

        assert np.allclose(ours(), [float(row[5]) for row in rows], rtol=0, atol=1e-5)
        ratios.append(compare(name, ours, {"w9 A*": w9_paths(finder, ends)}, least=0.5, rounds=3, calls=len(ends)))
    overall(ratios, 6)


def line_batch():
    """A batch of lines among scattered walls, which suit them worst: two threads over one"""
    mask = maps.noise((512, 512)) > 0.1
    grid = gw.Grid(mask, moves="any")
    starts, goals = np.random.default_rng(maps.SEED).choice(maps.mainland(mask), (2, 200))
    calls = [partial(gw.shortest_paths, grid, starts, goals, workers=workers) for workers in (1, 2)]
    assert calls[0]() == calls[1]()
    one, two = race(*calls, rounds=3)
    judge("10% walls", one / two, goal=1.6, detail=f"{duration(two / len(starts))} a path")


def short_lines():
    """A short line round a wall: the time on a map of 8,000² over that on 250²"""

    def call_on(side):
        middle = side // 2
        grid = gw.Grid(np.ones((side, side), bool), moves="any").with_walls([(middle, middle)])
        ends = (middle, middle - 5), (middle, middle + 5)
        assert math.isclose(gw.shortest_path(grid, *ends).cost, 2 + 2 * math.hypot(4, 1))
        return lambda: [gw.shortest_path(grid, *ends) for _ in range(100)]

    small, large = race(call_on(250), call_on(8000))
    judge("open ground", large / small, most=10, detail=f"{duration(large / 100)} against {duration(small / 100)}")
