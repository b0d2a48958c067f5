import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import ndimage
from support import grid_of, open_cells, pick, random_mask, seeds

import gridwave as gw
from gridwave import reference

SIZES = [(1, 1), (0.05, 0.05), (2, 3)]


def framed(mask, size, **options):
    return gw.Grid(mask, frame=gw.Frame((size[1], 0, 0, 0, -size[0], 0)), **options)


@seeds(40)
def test_clearance_equals_scipy(seed):
    rng = np.random.default_rng(seed)
    mask, size = rng.random(rng.integers(1, 90, 2)) > pick(rng, [0.002, 0.05, 0.6]), pick(rng, SIZES)
    mask.flat[rng.integers(mask.size)] = False
    np.testing.assert_array_equal(gw.clearance(mask), ndimage.distance_transform_edt(mask))
    np.testing.assert_allclose(gw.clearance(framed(mask, size)), ndimage.distance_transform_edt(mask, size))
    fenced = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    np.testing.assert_array_equal(gw.clearance(mask, edge=True), fenced)


def test_clearance_equals_the_reference_and_wraps():
    grid = grid_of("#..../...../...#.")
    np.testing.assert_allclose(gw.clearance(grid), reference.clearance(grid))
    assert gw.clearance(grid_of("#....", moves=gw.Moves(4, wrap=True))).tolist() == [[0, 1, 2, 2, 1]]
    assert np.isinf(gw.clearance(np.ones((2, 3), bool))).all()


@seeds(60)
def test_inflate_blocks_just_the_discs_that_overlap_a_wall(seed):
    rng = np.random.default_rng(seed)
    mask, size = rng.random(rng.integers(1, 14, 2)) > pick(rng, [0, 0.03, 0.1]), pick(rng, SIZES)
    radius, edge, wrap = pick(rng, [0, 0.4, 0.5, 0.75, 1.5, 2.3, 40]) * size[0], seed % 2 == 0, seed % 5 == 0
    around = np.tile(mask, (3, 3)) if wrap else np.pad(mask, 1, constant_values=not edge)
    walls = np.argwhere(~around) - (mask.shape if wrap else 1)
    gaps = np.maximum(np.abs(np.argwhere(mask | True)[:, None] - walls) - 0.5, 0) * size
    expected = np.hypot(*gaps.T).min(axis=0, initial=math.inf) > radius * (1 + 1e-9)
    inflated = gw.inflate(framed(mask, size, moves=gw.Moves(4, wrap=wrap)), radius, edge=edge)
    np.testing.assert_array_equal(inflated.passable.ravel(), expected)


def share_within(start, end, cell):
    """How much of a segment lies in a cell's closed square, exactly; None if they don't touch."""
    low, high = Fraction(0), Fraction(1)
    for a, b, centre in zip(start, end, cell, strict=True):
        if a != b:
            near, far = sorted(Fraction(2 * (centre - a) + side, 2 * (b - a)) for side in (-1, 1))
            low, high = max(low, near), min(high, far)
        elif a != centre:
            return None
    return high - low if low <= high else None


def line_cost(grid, start, end):
    shares = {cell: share_within(start, end, cell) for cell in np.ndindex(grid.shape)}
    touched = {cell: share for cell, share in shares.items() if share is not None}
    assert all(grid.passable[cell] for cell in touched), f"{start} to {end} touches a wall"
    return math.dist(start, end) * sum(float(share) * grid.cost[cell] for cell, share in touched.items())


@seeds(25)
def test_no_shortcut_touches_a_wall_or_costs_more(seed):
    rng = np.random.default_rng(seed)
    cost = np.where(random_mask(rng, (11, 14)), rng.choice([1, 1, 1, 1 + seed % 2 * 4], (11, 14)), math.inf)
    grid = gw.Grid.from_cost(cost, moves=pick(rng, [4, "octile"]))
    cells = list(gw.approach(grid, *open_cells(rng, grid, 2)))
    waypoints = list(map(tuple, gw.smooth(grid, cells).tolist()))
    assert (waypoints[0], waypoints[-1]) == (cells[0], cells[-1])
    for start, end in itertools.pairwise(waypoints):
        stretch = itertools.pairwise(cells[cells.index(start) : cells.index(end) + 1])
        assert line_cost(grid, start, end) <= sum(line_cost(grid, *step) for step in stretch) + 1e-9


def test_smoothing_keeps_a_corner_and_straightens_open_ground():
    assert gw.smooth(grid_of("../#."), [(0, 0), (0, 1), (1, 1)]).tolist() == [[0, 0], [0, 1], [1, 1]]
    grid = gw.Grid(np.ones((300, 500), bool))
    assert gw.smooth(grid, gw.shortest_path(grid, (0, 0), (299, 499))).tolist() == [[0, 0], [299, 499]]


def test_a_big_unit_needs_a_wide_corridor():
    grid = gw.Grid.from_tiles([".....", "#####", ".....", "....."])
    assert np.argwhere(gw.inflate(grid, size=(2, 2)).passable).tolist() == [[2, 0], [2, 1], [2, 2], [2, 3]]
    for options in ({}, {"radius": 1, "size": (1, 1)}, {"size": (0, 1)}, {"size": 2}):
        with pytest.raises(gw.GridwaveError, match="size"):
            gw.inflate(grid, **options)


@seeds(30)
def test_a_block_fits_wherever_all_its_cells_are_open(seed):
    rng = np.random.default_rng(seed)
    mask, wrap = rng.random((9, 70)) > 0.04, (seed % 2 == 0, seed % 3 == 0)
    height, width = rng.integers(1, 8, 2).tolist()
    padded = mask
    for axis, margins in enumerate(([(0, height), (0, 0)], [(0, 0), (0, width)])):
        padded = np.pad(padded, margins, "wrap" if wrap[axis] else "constant")
    expected = [[padded[row : row + height, col : col + width].all() for col in range(70)] for row in range(9)]
    assert gw.inflate(gw.Grid(mask, moves=gw.Moves(4, wrap=wrap)), size=(height, width)).passable.tolist() == expected


def test_smoothing_goes_round_fences_and_keeps_links():
    grid = gw.Grid(np.ones((3, 4), bool)).with_fences([(0, 1), (1, 1)], [(0, 2), (1, 2)])
    waypoints = gw.smooth(grid, gw.shortest_path(grid, (0, 0), (0, 3)))
    assert len(waypoints) > 2
    assert gw.visible(grid, waypoints[:-1], waypoints[1:]).all()
    assert gw.visible(grid, (0, 0), [(0, 1), (0, 3)]).tolist() == [True, False]
    ferry = gw.Grid(np.ones((1, 30), bool)).with_links((0, 2), (0, 27))
    assert gw.smooth(ferry, gw.shortest_path(ferry, (0, 0), (0, 29)))[:, 1].tolist() == [0, 2, 27, 29]
