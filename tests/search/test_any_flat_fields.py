"""Eikonal fields on flat maps: against closed forms, fast marching, and octile moves."""

import numpy as np
import pytest

import gridwave as gw
from gridwave import reference
from gridwave._kernels.fields import Schedule
from gridwave.errors import InputError
from gridwave.runtime.slices import run
from gridwave.search.any_direction.eikonal import eikonal_blocks
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import graph_of

SHAPE, CENTRE = (400, 400), (200, 200)
DOWN, RIGHT = np.indices(SHAPE) - 200.0
FAR = np.hypot(DOWN, RIGHT) > 20
FRAMES = {
    "squares": {},
    "rectangles": {"spacing": (2, 3)},
    "sheared": {"frame": gw.Frame((3, 1, 0, 0.5, -2, 0))},
    "degrees": {"frame": gw.Frame((1e-4, 0, 10, 0, -1e-4, 60), crs="EPSG:4326")},
}


def errors(grid, truth, **options):
    """The worst and the mean, in percent."""
    found = gw.distance_field(grid, CENTRE, moves="any", **options).distance
    error = 100 * np.abs(found[FAR] / truth[FAR] - 1)
    return error.max(), error.mean()


@pytest.mark.parametrize(("spacing", "bars"), [((1, 1), (1.5, 0.3)), ((2, 3), (3, 0.5))])
def test_one_cost_gives_straight_lines(spacing, bars):
    grid = gw.Grid(np.ones(SHAPE, bool), spacing=spacing)
    assert np.less_equal(errors(grid, np.hypot(spacing[0] * DOWN, spacing[1] * RIGHT)), bars).all()


@pytest.mark.parametrize("toward", [False, True])
@pytest.mark.parametrize("charge", ["enter", "mean"])
def test_speed_that_rises_linearly_gives_arcs(charge, toward):
    rise = 1 / 400
    speed = 1 + rise * DOWN
    truth = np.arccosh(1 + rise**2 * (DOWN**2 + RIGHT**2) / (2 * speed)) / rise
    assert np.less_equal(errors(gw.Grid.from_cost(1 / speed, charge=charge), truth, toward=toward), (1.5, 0.3)).all()


def test_sheared_cells_give_straight_lines():
    grid = gw.Grid(np.ones(SHAPE, bool), **FRAMES["sheared"])
    assert np.less_equal(errors(grid, np.hypot(3 * RIGHT + DOWN, 0.5 * RIGHT - 2 * DOWN)), (4, 1)).all()


def time_on_a_plane(slope, bearing):
    """It follows the convex hull of the speeds, since a zigzag can beat a straight line."""
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    speeds = np.exp(-3.5 * np.abs(slope * np.cos(angles - bearing) + 0.05)) / 0.6
    turns = np.cos(angles[:, None] - angles)
    paces = (turns / (turns * speeds).max(axis=1)).max(axis=1)
    return np.hypot(DOWN, RIGHT) * np.interp(np.arctan2(RIGHT, DOWN), angles, paces, period=2 * np.pi)


@pytest.mark.parametrize(("bearing", "toward"), [(0, False), (0.5, False), (2, True)])
def test_walking_on_a_plane(bearing, toward):
    grid = gw.Grid.from_heights(0.2 * (DOWN * np.cos(bearing) + RIGHT * np.sin(bearing)), spacing=1, pace="tobler")
    assert errors(grid, time_on_a_plane(-0.2 if toward else 0.2, bearing), toward=toward)[1] <= 1.5


def random_map(rng, kind, frame, corners):
    shape = tuple(rng.choice([1, 2, 9, 16, 17, 33], 2, p=[0.05, 0.05, 0.35, 0.2, 0.27, 0.08]))
    is_open = rng.random(shape) >= rng.choice([0, 0.1, 0.35])
    is_open[0, 0] = True
    options = {"moves": gw.Moves("any", corners=corners), **FRAMES[frame]}
    if kind == "walls":
        return gw.Grid(is_open, **options)
    costs = np.where(is_open, rng.uniform(1, rng.choice([1.2, 9]), shape), np.inf)
    costs[is_open & (rng.random(shape) < rng.choice([0, 0.2]))] = 0
    if kind == "costs":
        options["charge"] = str(rng.choice(["enter", "mean"]))
        return gw.Grid.from_cost(costs.astype(rng.choice([np.float32, np.float64])), **options)
    options |= {"pace": str(rng.choice(["tobler", "naismith"])), "max_slope": rng.choice([None, 0.2])}
    if frame == "squares":
        options["spacing"] = 2
    heights = np.where(is_open, rng.uniform(0, 3 if frame == "degrees" else 1, shape), np.nan)
    return gw.Grid.from_heights(heights, friction=costs, **options)


@pytest.mark.parametrize("corners", ["forbid", "one", "allow"])
@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("kind", ["walls", "costs", "heights"])
def test_a_field_is_that_of_fast_marching_and_never_above_octile(kind, frame, corners):
    rng = np.random.default_rng(list(f"{kind}{frame}{corners}".encode()))
    for toward in (False, True):
        grid = random_map(rng, kind, frame, corners)
        sources = rng.permutation(np.argwhere(grid.passable))[: rng.integers(1, 4)]
        options = {"initial": rng.uniform(0, 5, len(sources)) * rng.integers(2), "toward": toward}
        found = gw.distance_field(grid, sources, **options).distance
        seeds = dict(zip(map(tuple, sources.tolist()), options["initial"], strict=True))
        np.testing.assert_allclose(found, reference.fast_marching(grid, seeds, toward=toward), rtol=1e-7)

        octile = gw.distance_field(grid, sources, moves=gw.Moves("octile", corners=corners), **options).distance
        assert np.array_equal(np.isfinite(found), np.isfinite(octile))
        assert (found <= octile * (1 + 1e-14)).all()

        limit = 0.61 * found[np.isfinite(found)].max()
        limited = gw.distance_field(grid, sources, max_cost=limit, **options).distance
        np.testing.assert_allclose(limited, np.where(found <= limit, found, np.inf), rtol=1e-7)


@pytest.mark.parametrize("make", [gw.Grid.from_cost, lambda values: gw.Grid.from_heights(values, spacing=5)])
def test_a_field_stops_at_its_goal(make):
    grid, goal = make(np.random.default_rng(0).uniform(1, 2, (150, 150))), (40, 27)
    query, field = FieldQuery(graph_of(grid, "any"), np.array([[3, 5]])), np.full(grid.shape, np.inf)
    run(eikonal_blocks(Schedule(False), query, field, goal)(), field.size, None)
    whole = gw.distance_field(grid, (3, 5), moves="any").distance
    np.testing.assert_allclose(field[whole <= whole[goal]], whole[whole <= whole[goal]], rtol=1e-7)
    assert np.isfinite(field).mean() < 0.5


@pytest.mark.parametrize("cost", [1e-200, 1e-140, 1e140, 1e200])
def test_extreme_costs_lie_between_straight_and_octile(cost):
    found = gw.distance_field(gw.Grid.from_cost(np.full((20, 20), cost)), (0, 0), moves="any").distance
    assert 1 <= found[19, 8] / cost / np.hypot(19, 8) < 1.09


def test_threads_change_only_the_last_digits():
    grid = gw.Grid.from_cost(np.random.default_rng(0).uniform(1, 2, (1500, 1400)), moves="any")
    one, two = (gw.distance_field(grid, (700, 700), workers=count).distance for count in (1, 2))
    np.testing.assert_allclose(one, two, rtol=1e-8)


def test_a_projection_that_distorts_each_cell_is_refused_by_name():
    grid = gw.Grid(np.ones((400, 400), bool), frame=gw.Frame((5000, 0, 1e6, 0, -5000, -1e6), crs="EPSG:3413"))
    with pytest.raises(InputError, match="a projection that distorts"):
        gw.distance_field(grid, (0, 0), moves="any")
