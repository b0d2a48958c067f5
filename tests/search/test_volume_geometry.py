"""Clearance, inflation and straight lines, in volumes and with a spacing."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from scipy import ndimage

import gridwave as gw
from gridwave import reference
from gridwave.errors import InputError
from gridwave.geometry.clearance import centered
from gridwave.geometry.sight import line_costs
from gridwave.grid.grid import data_of
from gridwave.runtime import slices

SHAPES = [
    (1, 1, 1),
    (1, 1, 70),
    (70, 1, 1),
    (1, 70, 1),
    (7, 8, 9),
    (3, 17, 15),
    (9, 3, 16),
    (2, 65, 33),
    (9, 64),
    (5, 7),
]

each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)


@pytest.fixture(autouse=True)
def small_bands(monkeypatch):
    monkeypatch.setattr(slices, "_BAND_CELLS", 200)


def cases(shape):
    """A mask, sizes, wraps and `edge`, for each way to wrap."""
    chance = np.random.default_rng(shape)
    for wrap, edge in product(product((False, True), repeat=len(shape)), (False, True)):
        mask = np.asarray(chance.random(shape) > chance.choice([0.002, 0.02, 0.3]), order=chance.choice(["C", "F"]))
        yield mask, tuple(chance.choice([0.3, 1, 1, 2.5], len(shape)).tolist()), wrap, edge


def grid_of(mask, sizes, wrap=False):
    return gw.Grid(mask, spacing=sizes, moves=gw.Moves(2 * mask.ndim, wrap=wrap))


def surrounded(mask, wrap, edge):
    """The mask with a lap more, or its edge, at each side; and where the mask is in that."""
    inside = []
    for axis, (side, wraps) in enumerate(zip(mask.shape, wrap, strict=True)):
        margin = side if wraps else int(edge)
        padding = [(margin * (axis == other),) * 2 for other in range(mask.ndim)]
        mask = np.pad(mask, padding, "wrap" if wraps else "constant")
        inside.append(slice(margin, margin + side))
    return mask, tuple(inside)


def scipy_clearance(mask, sizes, wrap, edge):
    wide, inside = surrounded(mask, wrap, edge)
    return np.full(mask.shape, np.inf) if wide.all() else ndimage.distance_transform_edt(wide, sizes)[inside]


@each_shape
def test_clearance_is_scipys(shape, either_kernel):
    for mask, sizes, wrap, edge in cases(shape):
        found = gw.clearance(grid_of(mask, sizes, wrap), edge=edge)
        np.testing.assert_allclose(found, scipy_clearance(mask, sizes, wrap, edge), rtol=1e-12)


@pytest.mark.parametrize("shape", [(2, 150, 130), (40, 300)], ids=str)
@pytest.mark.parametrize("wrap", [False, True])
def test_clearance_is_exact_where_walls_are_near_and_where_they_are_far(shape, wrap, either_kernel):
    mask = np.ones(shape, bool)
    mask[..., :30, :40] = np.random.default_rng(0).random(mask[..., :30, :40].shape) > 0.1
    sizes = (1,) * len(shape)
    expected = scipy_clearance(mask, sizes, (wrap,) * len(shape), False)
    np.testing.assert_array_equal(gw.clearance(grid_of(mask, sizes, wrap)), expected)


@pytest.mark.parametrize("sizes", [(3, 4, 12), (0.5, 2)])
def test_clearance_matches_the_twin(sizes):
    grid = grid_of(np.random.default_rng(1).random((4, 5, 17)[-len(sizes) :]) > 0.1, sizes)
    np.testing.assert_allclose(gw.clearance(grid), reference.clearance(grid))


def test_clearance_of_an_array_and_its_progress():
    mask, reports = np.random.default_rng(2).random((9, 10, 20)) > 0.1, []
    found = gw.clearance(mask, progress=lambda *report: reports.append(report))
    np.testing.assert_array_equal(found, ndimage.distance_transform_edt(mask))
    assert reports[-1][0] == reports[-1][1]
    with pytest.raises(InputError, match="colour picture"):
        gw.clearance(mask[..., :3])


def test_a_centered_route_keeps_to_the_middle():
    shaft = centered(gw.Grid(np.ones((7, 7, 40), bool), spacing=(2, 2, 2)))
    assert shaft.spacing == (2, 2, 2)
    assert [3, 3, 20] in gw.shortest_path(shaft, (0, 0, 0), (0, 0, 39)).cells.tolist()


@each_shape
def test_inflation_blocks_where_a_ball_overlaps_a_wall(shape, either_kernel):
    for (mask, sizes, wrap, edge), radius in zip(cases(shape), [0, 0.5, 1.3, 2.6, 19] * 4, strict=False):
        # Among points half a cell apart, the nearest point of a wall's box is always one.
        wide, inside = surrounded(mask, wrap, edge)
        points = np.zeros([2 * side + 1 for side in wide.shape], bool)
        for corner in product(range(3), repeat=mask.ndim):
            points[tuple(slice(at, at + 2 * side, 2) for at, side in zip(corner, wide.shape, strict=True))] |= ~wide
        room = scipy_clearance(~points, np.divide(sizes, 2), (False,) * mask.ndim, False)
        expected = room[(slice(1, None, 2),) * mask.ndim][inside] > radius * (1 + 1e-9)
        inflated = gw.inflate(grid_of(mask, sizes, wrap), radius, edge=edge)
        np.testing.assert_array_equal(inflated.passable, expected)
        assert inflated.spacing == sizes


@each_shape
def test_inflation_by_a_size_keeps_the_cells_where_a_block_fits(shape):
    chance = np.random.default_rng(3)
    for mask, sizes, wrap, _ in cases(shape):
        size = tuple(chance.integers(1, np.minimum(shape, 3), endpoint=True).tolist())
        wide, inside = surrounded(mask, wrap, True)
        shifted = [np.roll(wide, np.negative(offset), range(mask.ndim)) for offset in np.ndindex(size)]
        found = gw.inflate(grid_of(mask, sizes, wrap), size=size).passable
        np.testing.assert_array_equal(found, np.all(shifted, axis=0)[inside])


def test_a_size_has_a_side_for_each_axis():
    with pytest.raises(InputError, match=r"\(layers, rows, columns\)"):
        gw.inflate(np.ones((5, 5, 5), bool), size=(2, 2))


@pytest.mark.parametrize("shape", [(1, 1, 9), (9, 1, 1), (4, 4, 4), (3, 7, 5), (2, 2, 66)], ids=str)
def test_lines_match_the_twin(shape):
    chance = np.random.default_rng(shape)
    costs = np.where(chance.random(shape) < 0.06, np.inf, chance.integers(1, 9, shape))
    grid = gw.Grid.from_cost(np.asfortranarray(costs), moves=6)
    starts, ends = chance.integers(0, shape, (2, 60, 3))
    expected = [reference.line_cost(grid, *pair) for pair in zip(starts.tolist(), ends.tolist(), strict=True)]
    np.testing.assert_allclose(line_costs(data_of(grid), starts, ends, priced=True), expected)
    np.testing.assert_array_equal(gw.visible(grid, starts, ends), np.isfinite(expected))


@pytest.mark.parametrize("wall", list(np.ndindex(2, 2, 2)), ids=str)
def test_a_line_may_not_touch_an_edge_or_a_corner(wall):
    mask = np.ones((2, 2, 2), bool)
    mask[wall] = False
    seen = gw.visible(gw.Grid(mask, moves=6), (0, 0, 0), [(1, 1, 1), (1, 0, 1)])
    assert seen.tolist() == [False, wall[1] == 1]


def test_a_long_line_is_exact():
    mask = np.ones((3, 3, 300_001), bool)
    mask[1, 0, 75_001] = False  # the line passes into the middle row and layer at column 75,000
    assert gw.visible(gw.Grid(mask), (0, 0, 0), (2, 2, 300_000)).all()
    mask[1, 0, 75_000] = False
    assert not gw.visible(gw.Grid(mask), (0, 0, 0), (2, 2, 300_000)).any()


@pytest.mark.parametrize("sizes", [(1, 1, 1), (3, 4, 12), (0.5, 2)])
def test_a_smoothed_path_is_clear_and_no_dearer(sizes):
    shape = (6, 9, 12)[-len(sizes) :]
    chance = np.random.default_rng(5)
    costs = np.where(chance.random(shape) < 0.1, np.inf, chance.integers(4, 6, shape))
    start, goal = (0,) * len(shape), tuple(side - 1 for side in shape)
    costs[start] = costs[goal] = 4
    grid = gw.Grid.from_cost(costs, spacing=sizes)
    path = gw.shortest_path(grid, start, goal)
    waypoints = gw.smooth(grid, path.cells)

    def cost(cells):
        lines = pairwise(cells.tolist())
        return sum(reference.line_cost(grid, a, b) * math.hypot(*np.subtract(a, b) * sizes) for a, b in lines)

    assert waypoints[[0, -1]].tolist() == [list(start), list(goal)]
    assert len(waypoints) < len(path.cells)
    assert cost(waypoints) < cost(path.cells) < math.inf


def test_smoothing_keeps_a_step_around_a_wrap():
    grid = gw.Grid(np.ones((9, 5, 5), bool), moves=gw.Moves(6, wrap=True))
    path = [(2, 0, 0), (1, 0, 0), (0, 0, 0), (8, 0, 0), (7, 0, 0), (7, 1, 0)]
    assert gw.smooth(grid, path).tolist() == [[2, 0, 0], [0, 0, 0], [8, 0, 0], [7, 1, 0]]
