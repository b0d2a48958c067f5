"""Crowds that step down a field, and the routes that are found with no tree."""

import pickle
import tracemalloc

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, random_volume, replay, seeds

import gridwave as gw
from gridwave import reference
from gridwave.grid.grid import data_of


def listed(cells):
    return [tuple(cell) for cell in np.asarray(cells).tolist()]


def random_field(seed, source_counts=(1, 1, 3)):
    """A grid, and a function that makes the same field afresh."""
    rng = np.random.default_rng(seed)
    grid = random_volume(rng) if seed % 3 == 0 else random_grid(rng)
    sources = open_cells(rng, grid, pick(rng, source_counts))
    initial = pick(rng, [None, None, rng.integers(0, 4, len(sources)), rng.uniform(-3, 3, len(sources))])
    options = {"initial": initial, "max_cost": pick(rng, [None, None, None, 6]), "toward": True}
    return rng, grid, lambda **more: gw.distance_field(grid, sources, **options | more)


def random_units(rng, grid):
    cells = np.argwhere(rng.random(grid.shape) < pick(rng, [0.2, 0.5, 0.9]))
    return listed(rng.permutation(cells))


@pytest.mark.parametrize("order", [1, -1])
def test_a_queue_advances_as_one(order):
    field = gw.distance_field(grid_of("....."), (0, 4))
    assert listed(field.step([(0, 0), (0, 1), (0, 2)][::order], exclusive=True)) == [(0, 1), (0, 2), (0, 3)][::order]


def test_a_tie_goes_to_the_first_listed():
    field = gw.distance_field(grid_of("..."), (0, 1))
    assert listed(field.step([(0, 0), (0, 2)], exclusive=True)) == [(0, 1), (0, 2)]
    assert listed(field.step([(0, 2), (0, 0)], exclusive=True)) == [(0, 1), (0, 0)]


def test_a_unit_goes_round_a_taken_cell_even_by_a_link():
    hall = grid_of("......").with_links((0, 2), (0, 5), cost=1.5).with_links((0, 5), (0, 0), cost=1.5)
    field = gw.distance_field(hall, (0, 0), toward=True)
    assert listed(field.step([(0, 2), (0, 1), (0, 0)], exclusive=True)) == [(0, 5), (0, 1), (0, 0)]


@seeds(150)
def test_a_step_equals_its_twin(seed):
    rng, grid, make = random_field(seed)
    field, units = make(), random_units(rng, grid)
    for _ in range(2):
        moved = listed(field.step(units, exclusive=True))
        assert moved == reference.step_crowd(grid, field.distance, units, listed(field.step(units)))
        assert len(set(moved)) == len(units)
        steps = {(here, there) for here, there in zip(units, moved, strict=True) if here != there}
        assert not any(step[::-1] in steps for step in steps)
        units = moved


@seeds(60)
def test_every_dtype_and_a_pickled_field_give_the_same_step(seed):
    rng, grid, make = random_field(seed)
    units = random_units(rng, grid)
    expected = make().step(units, exclusive=True)
    for dtype in ("int8", "int16", "int32", "int64", "float16", "float32", "float64"):
        try:
            field = make(dtype=dtype)
        except gw.GridwaveError:  # the distances don't fit
            continue
        assert np.array_equal(field.step(units), make().step(units))
        assert np.array_equal(field.step(units, exclusive=True), expected)
    if not callable(data_of(grid).heights and data_of(grid).heights.pace):
        assert np.array_equal(pickle.loads(pickle.dumps(field)).step(units, exclusive=True), expected)


@seeds(150)
def test_steps_paths_and_flow_agree_in_whatever_order_they_are_asked_for(seed):
    rng, grid, make = random_field(seed, [1])
    cells, field, later = np.argwhere(np.ones(grid.shape, bool)), make(), make()
    assert np.array_equal(later.nearest, np.where(later.reached, 0, -1))
    parents = field.step(cells)
    if not data_of(grid).links:
        assert np.array_equal((cells + later.flow.reshape(cells.shape)) % grid.shape, parents)
    assert np.array_equal(later.step(cells), parents)
    for cell in open_cells(rng, grid, 3):
        if path := field.path_from(cell):
            assert list(path) == list(later.path_from(cell))
            assert listed(field.step(path.cells)) == [*list(path)[1:], tuple(field.sources[0])]
            assert replay(grid, path) + field.distance[path[-1]] == pytest.approx(path.cost, abs=1e-9)


@pytest.mark.parametrize("moves", [4, 8, 6, 18, 26])
def test_on_open_ground_routes_are_those_of_a_tree(moves):
    grid = gw.Grid(np.ones((9, 11) if moves in (4, 8) else (5, 7, 6), bool), moves=moves)
    source = tuple(size // 2 for size in grid.shape)
    alone, twice = gw.distance_field(grid, source), gw.distance_field(grid, [source, source])
    if moves != 18:
        assert np.array_equal(alone.flow, twice.flow)
    assert list(alone.path_to((*source[:-1], 0))) == [(*source[:-1], col) for col in range(source[-1], -1, -1)]


def test_a_fresh_fields_step_makes_no_tree():
    field = gw.distance_field(np.ones((1000, 1000), bool), (500, 500))
    tracemalloc.start()
    field.step([(0, 0), (999, 3)], exclusive=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000


def test_no_units_a_mask_and_the_callers_array():
    field, units = gw.distance_field(grid_of("..."), (0, 0)), np.array([(0, 2), (0, 1)])
    assert field.step([], exclusive=True).shape == (0, 2)
    assert listed(field.step(np.array([[False, True, True]]), exclusive=True)) == [(0, 0), (0, 1)]
    field.step(units, exclusive=True)
    assert listed(units) == [(0, 2), (0, 1)]


def test_refusals():
    hall = grid_of("....")
    with pytest.raises(gw.GridwaveError, match=r"Units 0 and 2 share the cell \(0, 3\)"):
        gw.distance_field(hall, (0, 0)).step([(0, 3), (0, 1), (0, 3)], exclusive=True)
    with pytest.raises(gw.GridwaveError, match="toward=True"):
        gw.distance_field(hall.with_fences((0, 1), (0, 0), one_way=True), (0, 0)).step((0, 3), exclusive=True)

    class Anything(gw.rules.Rule):
        def step(self, state, move):
            return gw.rules.Step(state)

    with pytest.raises(gw.GridwaveError, match=r"exclusive.*under rules"):
        gw.distance_field(hall, (0, 0), rules=Anything(), toward=True).step((0, 3), exclusive=True)
