"""Eikonal fields in volumes: against closed forms, fast marching, and 26 moves."""

import numpy as np
import pytest
from support import pick, random_costs, seeds

import gridwave as gw
from gridwave import reference
from gridwave._kernels import core
from gridwave._kernels.fields import Schedule
from gridwave.runtime.slices import run
from gridwave.search.any_direction.eikonal import eikonal_cubes
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import graph_of

SHAPE, CENTRE = (120, 120, 120), (60, 60, 60)
DEEP, DOWN, RIGHT = np.ogrid[-60:60, -60:60, -60:60]


def radius(spacing=(1, 1, 1)):
    return np.sqrt((spacing[0] * DEEP) ** 2 + (spacing[1] * DOWN) ** 2 + (spacing[2] * RIGHT) ** 2)


def assert_near(grid, truth, worst=3, mean=1.2):
    """In percent, beyond 20 cells from the source."""
    far = (radius() > 20) & grid.passable
    error = 100 * np.abs(gw.distance_field(grid, CENTRE, moves="any").distance[far] / truth[far] - 1)
    assert error.max() <= worst
    assert error.mean() <= mean


@pytest.mark.parametrize("spacing", [(1, 1, 1), (3, 2, 2)])
def test_one_cost_gives_straight_lines(spacing):
    assert_near(gw.Grid(np.ones(SHAPE, bool), spacing=spacing), radius(spacing))


@pytest.mark.parametrize("charge", ["enter", "mean"])
def test_speed_that_rises_linearly_gives_arcs(charge):
    rise = 1 / 120
    speed = 1 + rise * (2 * DEEP + 3 * DOWN + 6 * RIGHT) / 7 / 2
    truth = np.arccosh(1 + (rise / 2 * radius()) ** 2 / (2 * speed)) / (rise / 2)
    assert_near(gw.Grid.from_cost(1 / speed, charge=charge), truth)


@pytest.mark.parametrize("axis", [(1, 2, 3), (1, 1, 0), (7, 3, 2)])
def test_an_oblique_tube_is_straight(axis):
    along = (axis[0] * DEEP + axis[1] * DOWN + axis[2] * RIGHT) / np.linalg.norm(axis)
    grid = gw.Grid(radius() ** 2 - along**2 <= 5**2)
    on_axis = np.outer([-1, 1], axis) * (59 // max(axis)) + CENTRE
    found = gw.distance_field(grid, CENTRE, moves="any").distance[tuple(on_axis.T)]
    np.testing.assert_allclose(found, radius()[tuple(on_axis.T)], rtol=0.02)


def random_problem(rng, shapes):
    shape = tuple(rng.permutation(pick(rng, shapes)))
    is_open = rng.random(shape) >= pick(rng, [0, 0.03, 0.15, 0.5])
    is_open[0, 0, 0] = True
    moves = gw.Moves("any", corners=pick(rng, ["forbid", "one", "allow"]))
    options = {"moves": moves, "spacing": pick(rng, [(1, 1, 1), (3, 4, 12), (2.5, 1, 1)])}
    if rng.random() < 0.25:
        grid = gw.Grid(is_open, **options)
    else:
        costs = np.where(is_open, random_costs(rng, shape), np.inf)
        grid = gw.Grid.from_cost(costs, charge=pick(rng, ["enter", "mean"]), **options)
    sources = rng.permutation(np.argwhere(is_open))[: rng.integers(1, 4)]
    return grid, sources, {"initial": rng.uniform(0, 5, len(sources)) * rng.integers(2), "toward": rng.random() < 0.4}


@seeds(16)
def test_a_field_is_that_of_fast_marching(seed):
    grid, sources, options = random_problem(np.random.default_rng(seed), [(1, 5, 17), (3, 4, 18), (5, 6, 7)])
    starts = dict(zip(map(tuple, sources.tolist()), options["initial"], strict=True))
    expected = reference.fast_marching(grid, starts, toward=options["toward"])
    np.testing.assert_allclose(gw.distance_field(grid, sources, **options).distance, expected, rtol=1e-7)


@seeds(60)
def test_a_field_reaches_what_26_moves_do_and_is_never_dearer(seed):
    shapes = [(1, 1, 1), (1, 1, 40), (2, 17, 33), (16, 16, 16), (17, 20, 32)]
    grid, sources, options = random_problem(np.random.default_rng(seed), shapes)
    found = gw.distance_field(grid, sources, **options).distance
    moves = gw.Moves(26, metric="length", corners=grid.moves.corners)
    by_moves = gw.distance_field(grid, sources, moves=moves, **options).distance
    np.testing.assert_array_equal(np.isfinite(found), np.isfinite(by_moves))
    assert (found <= by_moves * (1 + 2e-9)).all()  # gains of a billionth of a step are ignored

    limit = 0.6137 * found[np.isfinite(found)].max()
    limited = gw.distance_field(grid, sources, max_cost=limit, **options).distance
    np.testing.assert_allclose(limited, np.where(found <= limit, found, np.inf), rtol=1e-7)


@seeds(12)
def test_the_portable_kernel_gives_the_same_bits(seed):
    grid, sources, options = random_problem(np.random.default_rng(seed), [(9, 17, 20)])
    found, before = gw.distance_field(grid, sources, **options).distance, core.vectors_enabled()
    core.enable_vectors(False)
    try:
        np.testing.assert_array_equal(gw.distance_field(grid, sources, **options).distance, found)
    finally:
        core.enable_vectors(before)


def test_a_field_stops_at_its_goal():
    grid, goal = gw.Grid.from_cost(np.random.default_rng(0).uniform(1, 2, (60, 60, 60))), (20, 9, 17)
    query, field = FieldQuery(graph_of(grid, "any"), np.array([[3, 5, 2]])), np.full(grid.shape, np.inf)
    run(eikonal_cubes(Schedule(False), query, field, goal)(), field.size, None)
    whole = gw.distance_field(grid, (3, 5, 2), moves="any").distance
    np.testing.assert_allclose(field[whole <= whole[goal]], whole[whole <= whole[goal]], rtol=1e-7)
    assert np.isfinite(field).mean() < 0.5


@pytest.mark.parametrize("cost", [1e-200, 1e200])
def test_extreme_costs_only_scale_the_field(cost):
    plain, scaled = (gw.Grid.from_cost(np.full((9, 9, 20), each), moves="any") for each in (1.0, cost))
    expected = cost * gw.distance_field(plain, (0, 0, 0)).distance
    np.testing.assert_allclose(gw.distance_field(scaled, (0, 0, 0)).distance, expected, rtol=1e-7)


def test_threads_change_only_the_last_digits():
    grid = gw.Grid.from_cost(np.random.default_rng(0).uniform(1, 1.1, (32, 260, 260)), moves="any")
    one, two = (gw.distance_field(grid, (9, 130, 130), workers=count).distance for count in (1, 2))
    np.testing.assert_allclose(one, two, rtol=1e-8)
