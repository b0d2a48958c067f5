"""Fields that are easily slow: octile ones among walls, float32 ones, and those with an odd cost."""

import maps
import numpy as np
from harness import compare, duration, growth, judge, race
from scipy.sparse import csgraph

import gridwave as gw


def square(share):
    return (round(1451 * share**0.5),) * 2


def spiral(shape):
    rows, cols = np.indices(shape)
    ring = np.minimum.reduce([rows, cols, shape[0] - 1 - rows, shape[1] - 1 - cols])
    return (ring % 2 == 0) ^ ((rows == cols + 1) & (rows < shape[0] // 2))


def comb(shape):
    mask = np.ones(shape, bool)
    mask[1:, 1::2] = False
    return mask


def octile_fields():
    """Octile fields, against SciPy's Dijkstra alone"""
    kinds = {
        "25% walls": (lambda shape: maps.noise(shape) > 0.25, 5),
        "serpentine": (maps.serpentine, 0.8),
        "spiral": (spiral, 0.8),
        "strip": (lambda shape: np.ones((1, shape[0] * shape[1]), bool), 0.8),
        "comb": (comb, 0.8),
        "river": (lambda shape: maps.serpentine((shape[0] // 6, shape[1] // 6)).repeat(6, 0).repeat(6, 1), 0.8),
    }
    for name, (mask_of, bar) in kinds.items():

        def call_at(share):
            grid = gw.Grid(mask_of(square(share)), moves="octile")
            source = maps.centre(grid.passable) if "walls" in name else (0, 0)
            return lambda: (grid, source, gw.distance_field(grid, source).distance)

        ours = call_at(1)
        grid, source, field = ours()
        graph, index = maps.sparse_graph(grid), np.ravel_multi_index(source, grid.shape)
        assert np.allclose(field.ravel(), csgraph.dijkstra(graph, indices=index))
        compare(name, ours, {"SciPy": lambda: csgraph.dijkstra(graph, indices=index)}, least=bar, rounds=3)
        growth(call_at)


def odd_costs():
    """Over the time of the same call on plain costs"""

    def path_with(odd, share):
        cost = maps.terrain(square(share))
        cost[len(cost) // 2, len(cost) // 2] = odd
        grid = gw.Grid.from_cost(cost, moves="octile")
        return lambda: gw.shortest_path(grid, (0, 0), (len(cost) - 1, len(cost) - 1)).cost

    def field_in(dtype, share):
        grid = gw.Grid.from_cost(maps.terrain(square(share)), moves="octile")
        return lambda: gw.distance_field(grid, (0, 0), dtype=dtype).distance[-1, -1]

    cases = {
        "a path, with one free cell": (lambda share: path_with(0, share), path_with(50, 1)),
        "a path, with one very dear cell": (lambda share: path_with(1e9, share), path_with(50, 1)),
        "a float32 field": (lambda share: field_in(np.float32, share), field_in(np.float64, 1)),
    }
    for name, (call_at, plain) in cases.items():
        call = call_at(1)
        assert np.isclose(call(), plain(), rtol=1e-2)
        odd, usual = race(call, plain)
        judge(name, odd / usual, most=2, detail=f"{duration(odd)} against {duration(usual)}")
        growth(call_at)


ROWS = [octile_fields, odd_costs]
