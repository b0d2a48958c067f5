"""Each plain algorithm beside the compiled one of the same name."""

import math

import numpy as np
import pytest
from support import as_float, open_cells, pick, random_grid, random_mask, random_sides, seeds

import gridwave as gw
from gridwave import reference, rules
from gridwave.geometry.sight import line_costs
from gridwave.grid.grid import data_of


@seeds(40)
def test_each_path_search(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    free = gw.Grid.from_cost(np.where(grid.passable, rng.integers(0, 2, grid.shape), math.inf))
    octile = gw.Grid(grid.passable, moves="octile")
    start, goal = open_cells(rng, grid, 2)
    for on, method, found in [
        (grid, "dijkstra", reference.dijkstra(grid, start, goal)),
        (grid, "bidirectional", reference.bidirectional(grid, start, goal)),
        (free, "zero_one", reference.zero_one(free, start, goal)),
        (octile, "astar", reference.astar(octile, start, goal, lambda cell: math.dist(cell, goal))),
        (octile, "jps", reference.jps(octile, start, goal)),
    ]:
        path = gw.shortest_path(on, start, goal, method=method)
        assert (path.cost if path else math.inf) == pytest.approx(found[0] if found else math.inf, rel=1e-11), method
        assert not path or path.method == method
    steps = gw.Grid(grid.passable, moves=gw.Moves(pick(rng, [4, 8]), corners=grid.moves.corners))
    path = gw.shortest_path(steps, start, goal)
    assert (path and path.cost) == reference.layered_astar(steps, start, goal)


@seeds(40)
def test_nearest_sources(seed):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng)
    grid = gw.Grid.from_cost(np.where(mask, rng.integers(0, 3, mask.shape), math.inf), moves=pick(rng, [4, 8, "hex"]))
    sources = open_cells(rng, grid, 4)
    field = gw.distance_field(grid, sources)
    assert field.nearest.tolist() == reference.nearest_sources(grid, sources, as_float(field.distance).tolist())


@pytest.mark.parametrize("given", [[], [rules.Turns(1)], [rules.WallBreaks(1, 2)], [rules.Momentum(2, 3)]], ids=str)
@seeds(10)
def test_corridors(seed, given):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng, (6, 7))
    if data_of(grid).fences and "Breaks" in str(given):
        grid = gw.Grid(grid.passable, moves=grid.moves)
    (start, goal), slack = open_cells(rng, grid, 2), pick(rng, [0, 2])
    mask = gw.corridor(grid, start, goal, slack=slack, rules=given)
    assert set(map(tuple, np.argwhere(mask).tolist())) == reference.corridor(grid, start, goal, slack, given)


@seeds(10)
def test_lines_of_sight(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid.from_cost(np.where(rng.random((9, 12)) < 0.1, math.inf, rng.integers(1, 5, (9, 12))))
    grid = grid.with_fences(*random_sides(rng, grid, seed % 2 * 0.05), one_way=seed % 3 == 0)
    starts, ends = open_cells(rng, grid, 80), open_cells(rng, grid, 80)
    expected = [reference.line_cost(grid, *pair) for pair in zip(starts, ends, strict=True)]
    np.testing.assert_allclose(line_costs(data_of(grid), np.array(starts), np.array(ends), priced=True), expected)
    np.testing.assert_array_equal(gw.visible(grid, starts, ends), np.isfinite(expected))


@seeds(10)
def test_measures(seed):
    regions = gw.label(random_mask(np.random.default_rng(seed)))
    for index in range(regions.count):
        plain = reference.measure(regions.labels.tolist(), index + 1)
        for name, table in (
            ("area", "areas"),
            ("box", "boxes"),
            ("centroid", "centroids"),
            ("perimeter", "perimeters"),
        ):
            np.testing.assert_allclose(getattr(regions, table)[index], plain[name])
