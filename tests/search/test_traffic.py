"""Field.accumulate."""

import numpy as np
import pytest
from support import open_cells, pick, random_grid, random_mask, random_volume, seeds, snake

import gridwave as gw
from gridwave import reference


def any_direction(rng):
    return gw.Grid(random_mask(rng, pick(rng, [(9, 14), (4, 5, 6)])), moves="any")


@seeds(60)
@pytest.mark.parametrize("make", [random_grid, random_volume, any_direction])
def test_it_sums_along_the_routes_of_step(make, seed):
    rng = np.random.default_rng(seed)
    grid = make(rng)
    sources, limit = open_cells(rng, grid, pick(rng, [1, 1, 4])), pick(rng, [None, None, 6])
    field = gw.distance_field(grid, sources, toward=True, max_cost=limit)
    cells = list(map(tuple, np.argwhere(field.reached).tolist()))
    steps = dict(zip(cells, map(tuple, field.step(cells).tolist()), strict=True))
    whole = rng.integers(-9, 99, grid.shape)
    floats = np.where(field.reached, whole / 4, np.nan)
    for weights, dtype in ((1, np.int32), (whole, np.int32), (whole + 2**32, np.int64), (floats, np.float64)):
        expected = np.zeros(grid.shape, dtype)
        for cell, total in reference.accumulate(steps, np.broadcast_to(weights, grid.shape)).items():
            expected[cell] = total
        np.testing.assert_array_equal(field.accumulate(weights), expected, strict=True)


def test_a_route_may_be_longer_than_a_slice():
    field = gw.distance_field(snake(601, 500), (0, 0))
    assert (field.accumulate() == np.where(field.reached, field.distance.max() + 1 - field.distance, 0)).all()


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, 2, 3], r"weights .* shape, \(1, 3\); got the shape \(3,\)"),
        ([[1, np.nan, 1]], r"weights .* NaN at \(0, 1\)"),
        (np.ma.array([[1, 1, 1]], mask=[[0, 0, 1]]), r"weights .* NaN at \(0, 2\)"),
        (np.inf, "weights must be finite"),
        ("many", "weights must be a number"),
        (2**62, "weights is too large"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.distance_field([[True] * 3], (0, 0)).accumulate(weights)


def test_rules_and_routes_that_lead_the_other_way_are_refused():
    with pytest.raises(gw.GridwaveError, match="accumulate can't take a field under rules"):
        gw.distance_field([[True] * 3], (0, 0), rules=[gw.rules.Turns(1)]).accumulate()
    with pytest.raises(gw.GridwaveError, match="accumulate needs a field with toward=True"):
        gw.distance_field(gw.Grid.from_cost([[1, 2, 3]]), (0, 0)).accumulate()


def test_it_is_drawn_and_saved(tmp_path):
    grid = gw.parse("....#.")
    field = gw.distance_field(grid, (0, 1))
    assert str(gw.draw(grid, field=field, part="traffic")).split() == list("1421#.")
    gw.save(tmp_path / "traffic.npy", field, part="traffic")
    assert np.load(tmp_path / "traffic.npy").tolist() == [[1, 4, 2, 1, 0, 0]]


def wide_grid(rng):
    """Its rows are longer than the runs that are marked at once, and open enough to slide along."""
    mask = rng.random((rng.integers(1, 9), rng.integers(1000, 2300))) >= pick(rng, [0, 0.002, 0.05])
    costs = pick(rng, [1, 1, rng.integers(1, 3, mask.shape), 1 + rng.random(mask.shape)])
    moves = pick(rng, [4, 4, 8, "octile"])
    return (
        gw.Grid(mask, moves=moves)
        if np.isscalar(costs)
        else gw.Grid.from_cost(np.where(mask, costs, np.inf), moves=moves)
    )


def small_grid(rng):
    return random_grid(rng, kinds=[4, 8, "octile", "hex", "hex-odd-q", [(0, 1), (1, 0), (1, 1)]])


def tall_grid(rng):
    """Its routes run far ahead of the scan for leaves."""
    shape, moves = pick(rng, [((20_000, 1), 4), ((700, 40), 4), ((700, 40), 16), ((9, 70, 70), 26)])
    return gw.Grid(rng.random(shape) >= pick(rng, [0, 0.2]) * (shape[1] > 1), moves=moves)


@seeds(20)
@pytest.mark.parametrize("make", [wide_grid, tall_grid])
def test_a_cell_of_a_large_map_has_its_weight_and_its_childrens_sums(make, seed):
    rng = np.random.default_rng(seed)
    grid = make(rng)
    field = gw.distance_field(grid, open_cells(rng, grid, 1), toward=True)
    weights = pick(rng, [1, rng.integers(0, 9, grid.shape), rng.integers(0, 9, grid.shape) / 2])
    traffic, expected, cells = field.accumulate(weights), field.reached * weights, np.argwhere(field.distance > 0)
    cells = cells[field.reached[tuple(cells.T)]]
    np.add.at(expected, tuple(field.step(cells).T), traffic[tuple(cells.T)])
    assert (traffic == expected).all()


@seeds(40)
@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("make", [small_grid, wide_grid])
def test_the_tree_of_a_whole_field_has_the_steps_that_single_cells_take(make, seed):
    rng = np.random.default_rng(seed)
    grid = make(rng)
    field = gw.distance_field(grid, open_cells(rng, grid, 1), toward=True)
    cells = np.argwhere(np.ones(grid.shape))
    before = field.step(cells)
    field.accumulate()  # which grows the tree
    assert (field.step(cells) == before).all()


@seeds(10)
def test_a_bottleneck_field_sums_along_its_steps_too(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(random_mask(rng))
    field = gw.bottleneck_field(grid, open_cells(rng, grid, 2), rng.integers(0, 5, grid.shape), toward=True)
    cells = list(map(tuple, np.argwhere(field.reached).tolist()))
    steps = dict(zip(cells, map(tuple, field.step(cells).tolist()), strict=True))
    traffic = field.accumulate()
    assert {cell: traffic[cell] for cell in cells} == reference.accumulate(steps, dict.fromkeys(cells, 1))
