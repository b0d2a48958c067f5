"""Prepared grids, beside the same grids unprepared."""

from functools import partial

import maps
import numpy as np
from harness import compare, duration, judge, overall, race
from scipy import ndimage

import gridwave as gw
from gridwave.grid.grid import data_of

SHAPE = (1024, 1024)


def smoothed(cells, shape=SHAPE):
    smooth = ndimage.uniform_filter(maps.noise(shape), cells)
    return 1 + 99 * (smooth - smooth.min()) / np.ptp(smooth)


def caves():
    return maps.caves()[: SHAPE[0], : SHAPE[1]]


def cost_grids():
    ground = maps.terrain(SHAPE)
    patches = np.array([1, 2, 5, 10])[np.digitize(ground, np.quantile(ground, [0.25, 0.5, 0.75]))]
    costs = {"noise over 7": smoothed(7), "noise over 31": smoothed(31), "caves": np.where(caves(), patches, np.inf)}
    return {name: gw.Grid.from_cost(cost, moves="octile") for name, cost in costs.items()}


def other_grids():
    maze = maps.maze((601, 603))
    return {
        "heights": gw.Grid.from_heights(maps.terrain((701, 703), 12) / 8),
        "a volume of costs": gw.Grid.from_cost(smoothed(5, (81, 79, 83)), moves=26),
        "the same, with 6 moves": gw.Grid.from_cost(smoothed(5, (81, 79, 83)), moves=6),
        "caves, with a link": gw.Grid(caves()).with_links(*maps.mainland(caves())[[0, -1]]),
        "caves, 4 moves": gw.Grid(caves()),
        "a maze of costs": gw.Grid.from_cost(np.where(maze, smoothed(3, maze.shape), np.inf)),
    }


def against_unprepared(name, grid, least):
    cells = maps.mainland(grid.passable)
    pairs = [tuple(map(tuple, pair)) for pair in np.random.default_rng(maps.SEED).choice(cells, (30, 2)).tolist()]

    def costs(grid):
        return [gw.shortest_path(grid, *pair).cost for pair in pairs]

    ours, theirs = partial(costs, gw.prepare(grid)), partial(costs, grid)
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-11)
    return compare(name, ours, {"unprepared": theirs}, least=least, rounds=3, calls=len(pairs))


def prepared_costs():
    """30 random pairs on octile maps of costs."""
    overall([against_unprepared(name, grid, 1.8) for name, grid in cost_grids().items()], 3)


def prepared_others():
    """No map is slower for being prepared, noise aside."""
    for name, grid in other_grids().items():
        against_unprepared(name, grid, 0.9)


def preparing():
    """Its time in fields, and the memory that it keeps."""
    for name, grid in (cost_grids() | other_grids() | {"caves, octile": gw.Grid(caves(), moves="octile")}).items():
        field = partial(gw.distance_field, grid, maps.centre(grid.passable))
        ours, one = race(partial(gw.prepare, grid), field, rounds=3)
        judge(name, ours / one, most=30, detail=f"{duration(ours)} against {duration(one)}, a field")
        judge("  bytes a cell", data_of(gw.prepare(grid)).landmarks.table.nbytes / grid.passable.size, most=64, unit="")
