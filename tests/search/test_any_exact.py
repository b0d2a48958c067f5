"""Exact shortest lines among walls."""

import csv
import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from support import open_cells, pick, seeds

import gridwave as gw
from gridwave import reference
from gridwave._kernels.lines import CornerSearch
from gridwave.search.graph import graph_of

DATA = Path(__file__).parents[3] / "shared" / "data"


def random_walls(rng, shapes):
    """Specks and blocks, which leave corridors, pinches and corners in line."""
    mask = rng.random(pick(rng, shapes)) >= pick(rng, [0, 0.01, 0.05, 0.15, 0.3])
    for _ in range(rng.integers(mask.size // 40 + 1)):
        (top, left), (rows, cols) = rng.integers(mask.shape), rng.integers(1, 5, 2)
        mask[top : top + rows, left : left + cols] = False
    mask[tuple(rng.integers(mask.shape))] = True
    return gw.Grid(mask, moves="any")


def check_route(grid, path):
    assert path.method == "exact"
    assert path.length == pytest.approx(path.cost)
    points = list(map(tuple, path.points.astype(int).tolist()))
    assert (points[0], points[-1]) == (path[0], path[-1])
    assert set(points) <= set(path)
    assert all(reference.is_line_clear(grid, *line) for line in [*pairwise(points), *pairwise(path)])
    assert (np.abs(np.diff(path.cells, axis=0)).max(axis=1) == 1).all()


def cost_of(path):
    return path.cost if path else math.inf


@seeds(40)
def test_lines_are_as_short_as_the_twins(seed):
    rng = np.random.default_rng(seed)
    grid = random_walls(rng, [(1, 1), (1, 9), (9, 1), (2, 12), (6, 7), (11, 10), (20, 5)])
    grid = gw.Grid(grid.passable, moves="any", spacing=pick(rng, [None, (2, 3), (5, 0.5)]))
    for _ in range(3):
        (start,), (goal,) = open_cells(rng, grid, 1), open_cells(rng, grid, 1)
        twin = reference.shortest_line(grid, start, goal)
        assert cost_of(gw.shortest_path(grid, start, goal)) == pytest.approx(twin[0] if twin else math.inf)


@seeds(40)
def test_lines_are_clear_and_reach_what_octile_moves_do_for_no_more(seed):
    rng = np.random.default_rng(seed)
    grid = random_walls(rng, [(30, 30), (3, 64), (5, 128), (12, 190), (70, 9)])
    turned = gw.Grid(grid.passable.T, moves="any")
    (start,), goals = open_cells(rng, grid, 1), open_cells(rng, grid, 12)
    octile = gw.distance_field(grid, start, moves="octile").distance
    paths = gw.shortest_paths(grid, [start] * len(goals), goals, workers=2)
    for goal, path in zip(goals, paths, strict=True):
        assert path == gw.shortest_path(grid, start, goal)
        assert (path is None) == (octile[goal] == math.inf)
        assert cost_of(path) <= octile[goal] + 1e-9
        assert cost_of(path) == pytest.approx(cost_of(gw.shortest_path(turned, goal[::-1], start[::-1])))
    if paths[0]:
        check_route(grid, paths[0])


@seeds(30)
def test_several_ends_give_the_best_pair(seed):
    rng = np.random.default_rng(seed)
    grid = random_walls(rng, [(25, 25), (60, 70), (8, 130)])
    starts, goals = (open_cells(rng, grid, pick(rng, [1, 3, 10, 12])) for _ in range(2))
    best = min(cost_of(gw.shortest_path(grid, start, goal)) for start in starts for goal in goals)
    path = gw.shortest_path(grid, starts, goals)
    assert cost_of(path) == pytest.approx(best)
    if path:
        assert path[0] in starts
        assert path[-1] in goals
        check_route(grid, path)


@seeds(20)
def test_limits_avoided_cells_and_scales(seed):
    rng = np.random.default_rng(seed)
    grid = random_walls(rng, [(20, 20)])
    start, goal, *others = open_cells(rng, grid, 8)
    cost = cost_of(gw.shortest_path(grid, start, goal))
    if 0 < cost < math.inf:
        assert gw.shortest_path(grid, start, goal, max_cost=cost).cost == pytest.approx(cost)
        assert gw.shortest_path(grid, start, goal, max_cost=cost - 1e-4) is None
    scaled = gw.Grid.from_cost(np.where(grid.passable, 3.0, np.inf), moves="any", spacing=(2, 2))
    assert cost_of(gw.shortest_path(scaled, start, goal, max_cost=min(6 * cost, 1e9))) == pytest.approx(6 * cost)
    avoid = [cell for cell in others if cell not in (start, goal)]
    assert gw.shortest_path(grid, start, goal, avoid=avoid) == gw.shortest_path(grid.with_walls(avoid), start, goal)


def test_a_short_line_explores_little_of_a_huge_map():
    grid = gw.Grid(np.ones((3000, 3000), bool), moves="any").with_walls([(1500, 1500)])
    path = gw.shortest_path(grid, (1500, 1495), (1500, 1505))
    assert path.cost == pytest.approx(2 + 2 * math.hypot(4, 1))
    assert path.explored < 200


def test_slices_change_nothing():
    mask = np.random.default_rng(1).random((60, 60)) > 0.1
    mask[0, 0] = mask[59, 59] = True
    grid = gw.Grid(mask, moves="any")
    search = CornerSearch(graph_of(grid, None).forward, [(0, 0)], [(59, 59)], math.inf, 1)
    while not search.advance(1):
        pass
    assert np.array_equal(search.route(False)[0], gw.shortest_path(grid, (0, 0), (59, 59)).points)


@pytest.mark.skipif(not (DATA / "any_angle.tsv").exists(), reason="needs the real maps")
def test_the_known_lengths_on_moving_ai_maps():
    grids = {file.stem: gw.load(file, moves="any") for file in DATA.glob("movingai/*/*.map")}
    _, *rows = csv.reader((DATA / "any_angle.tsv").read_text().splitlines(), delimiter="\t")
    for name, *ends, length in rows:
        row, col, goal_row, goal_col = map(int, ends)
        path = gw.shortest_path(grids[name], (row, col), (goal_row, goal_col))
        assert path.cost == pytest.approx(float(length), rel=0, abs=1e-5), (name, ends)
