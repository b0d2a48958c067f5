"""The routes down an eikonal field: clear, between the right ends, and about as dear as the field says."""

import itertools
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy import ndimage
from support import FRAMES, VOLUMES, open_cells, pick, random_costs, random_mask, replay, seeds, snake

import gridwave as gw
from gridwave import reference


def random_map(rng, is_volume):
    """The suite's masks, costs and frames, less what "any" refuses."""
    mask = random_mask(rng, pick(rng, VOLUMES) if is_volume else None)
    options = {"moves": gw.Moves("any", corners=pick(rng, ["forbid", "forbid", "one", "allow"]))}
    if is_volume:
        options["spacing"] = pick(rng, [(1, 1, 1), (1, 1, 1), (3, 4, 12), (2.5, 1, 1)])
    else:
        options["frame"] = pick(rng, [*FRAMES, gw.Frame((2, 0.5, 0, 0, -1, 0)), None, None, None])
    kind = pick(rng, ["walls", "costs", "costs", "heights"][: 4 - is_volume])
    cost = np.where(mask, random_costs(rng, mask.shape), math.inf)
    if kind == "walls":
        return gw.Grid(mask, **options)
    if kind == "costs":
        return gw.Grid.from_cost(cost, charge=pick(rng, ["enter", "mean"]), **options)
    side = {FRAMES[0]: 0.05, FRAMES[1]: 2, FRAMES[2]: 5e4}.get(options["frame"], 1)
    heights = np.where(mask, rng.normal(0, side * pick(rng, [0, 0.1, 0.5]), mask.shape), math.nan)
    options |= {"pace": pick(rng, ["tobler", "naismith"]), "max_slope": pick(rng, [None, 0.6])}
    return gw.Grid.from_heights(heights, friction=pick(rng, [None, cost]), **options)


def is_clear(mask, a, b):
    """By the definition, in exact fractions: no wall is less than one cell from a point of the line, on every axis."""
    low, high = np.floor(np.minimum(a, b)).astype(int), np.ceil(np.maximum(a, b)).astype(int)
    assert ((low >= 0) & (high < mask.shape)).all()
    for wall in (np.argwhere(~mask[tuple(map(slice, low, high + 1))]) + low).tolist():
        enters, leaves = Fraction(0), Fraction(1)
        for start, end, at in zip(map(Fraction, a), map(Fraction, b), wall, strict=True):
            if start != end:  # or else every cell of the box is that near
                first, last = sorted((at + side - start) / (end - start) for side in (-1, 1))
                enters, leaves = max(enters, first), min(leaves, last)
        if enters < leaves:
            return False
    return True


def is_move(grid, a, b):
    return tuple(b) in dict(reference.neighbours(grid, tuple(map(int, a))))


def along(points, per_cell=8):
    pairs = itertools.pairwise(points)
    parts = [np.linspace(a, b, math.ceil(per_cell * abs(b - a).max()), endpoint=False) for a, b in pairs]
    return np.concatenate([*parts, points[-1:]])


def sampled(values, points):
    return ndimage.map_coordinates(values, points.T, order=1, mode="nearest")


def check_line(grid, path):
    mask, points, cells = grid.passable, path.points, path.cells
    walls = gw.Grid(mask, moves=grid.moves)
    assert np.array_equal(points[[0, -1]], cells[[0, -1]])
    for a, b in itertools.pairwise(points):
        assert (a != b).any()
        assert is_clear(mask, a, b) or (not (a % 1).any() and is_move(walls, a, b))
    replay(walls, cells)
    assert len(set(path)) == len(path)
    assert (abs(cells[:, None] - along(points)).max(axis=2).min(axis=1) <= 0.5 + 1 / 16).all()


def ends_of_steps(field):
    cells = np.argwhere(np.ones(field.distance.shape, bool))
    parents = field.step(cells)
    assert np.array_equal(parents - cells, field.flow.reshape(cells.shape))
    ends = np.ravel_multi_index(tuple(parents.T), field.distance.shape)
    assert (field.distance.ravel()[ends] <= field.distance.ravel()).all()
    tops = ends
    for _ in range(ends.size.bit_length()):
        tops = tops[tops]
    assert np.array_equal(ends[tops], tops), "the steps go round in a circle"
    return tops.reshape(field.distance.shape)


@seeds(120)
@pytest.mark.parametrize("is_volume", [False, True])
def test_routes_are_clear_and_steps_end_at_the_sources(seed, is_volume):
    rng = np.random.default_rng([seed, is_volume])
    grid = random_map(rng, is_volume)
    sources = open_cells(rng, grid, pick(rng, [1, 1, 2, 5]))
    initial = pick(rng, [np.zeros(len(sources)), rng.uniform(-2, 6, len(sources))])
    toward = bool(rng.integers(2))
    field = gw.distance_field(grid, sources, initial=initial, toward=toward, max_cost=pick(rng, [None, None, 9]))
    roots = {cell for cell, start in zip(sources, initial, strict=True) if field.distance[cell] == start}
    route = field.path_from if toward else field.path_to
    paths = {cell: route(cell) for cell in open_cells(rng, grid, 8)}
    for cell, path in paths.items():
        assert (path is not None) == field.reached[cell]
        if path:
            assert path[0 if toward else -1] == cell
            assert path[-1 if toward else 0] in roots
            assert path.cost == field.distance[cell]
            check_line(grid, path)
    assert np.array_equal(field.nearest >= 0, field.reached)
    assert paths == {cell: route(cell) for cell in paths}, "the forest changed a route"
    if toward:
        owners = field.sources[field.nearest[field.reached]]
        assert set(map(tuple, owners.tolist())) == roots
        assert np.array_equal(ends_of_steps(field)[field.reached], np.ravel_multi_index(tuple(owners.T), grid.shape))
        for cell in paths:
            (parent,) = field.step([cell]).tolist()
            assert tuple(parent) == cell or is_move(grid, cell, parent)


@seeds(24)
def test_the_true_cost_along_a_route_is_near_the_fields(seed):
    rng = np.random.default_rng(seed)
    shape, spacing = [((70, 90), (1, 1)), ((70, 90), (2, 3)), ((20, 30, 30), (2, 1, 1))][seed % 3]
    cost = ndimage.gaussian_filter(rng.normal(size=shape), 5)
    cost = np.exp(cost / cost.std() * pick(rng, [0, 0.5]))
    mask = ~ndimage.binary_dilation(rng.random(shape) < pick(rng, [0, 0.005]), iterations=2)
    grid = gw.Grid.from_cost(np.where(mask, cost, math.inf), charge="mean", spacing=spacing, moves="any")
    field = gw.distance_field(grid, open_cells(rng, grid, 1))
    for path in filter(None, map(field.path_to, open_cells(rng, grid, 12))):
        points = along(path.points)
        lengths = np.linalg.norm(np.diff(points, axis=0) * spacing, axis=1)
        assert path.length == pytest.approx(lengths.sum())
        assert 0.92 * path.cost <= lengths @ sampled(cost, (points[1:] + points[:-1]) / 2) <= 1.02 * path.cost


@pytest.mark.parametrize("max_slope", [None, 0.15])
@pytest.mark.parametrize("toward", [False, True])
def test_a_walk_keeps_to_max_slope_and_takes_about_the_fields_time(max_slope, toward):
    rng = np.random.default_rng(0)
    heights = ndimage.gaussian_filter(rng.normal(size=(80, 80)), 8)
    heights *= 0.2 / np.gradient(heights)[0].std()
    grid = gw.Grid.from_heights(heights, pace="tobler", max_slope=max_slope, moves="any")
    field = gw.distance_field(grid, (40, 40), toward=toward)
    paths = list(filter(None, map(field.path_from if toward else field.path_to, open_cells(rng, grid, 40))))
    assert len(paths) > 10
    shares = []
    for path in paths:
        for points in (path.points, along(path.points, 1)):
            lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
            slopes = np.diff(sampled(heights, points)) / lengths
            assert (abs(slopes) <= (max_slope or math.inf) * 1.01).all()
        shares.append(lengths @ (0.6 * np.exp(3.5 * abs(slopes + 0.05))) / path.cost)
    # A route can take any heading, and the field only 32, so on steep ground a route can be the quicker.
    assert max(shares) < (1.05 if max_slope else 1.01)
    assert np.median(shares) > (0.88 if max_slope else 0.96)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((150, 200), {}),
        ((150, 200), {"spacing": (2, 3)}),
        ((150, 200), {"frame": gw.Frame((2, 0.5, 0, 0, -1, 0))}),
        ((30, 40, 50), {"spacing": (2, 1, 1)}),
    ],
)
def test_on_open_ground_routes_are_straight_and_steps_keep_near_them(shape, options):
    rng = np.random.default_rng(0)
    grid = gw.Grid(np.ones(shape, bool), moves="any", **options)
    source, *cells = open_cells(rng, grid, 40)
    field = gw.distance_field(grid, source)
    for cell in cells:
        assert np.array_equal(field.path_from(cell).points, [cell, source])
    walk = [np.array(cells)]
    for _ in range(sum(shape)):
        walk.append(field.step(walk[-1]))
    walk = np.array(walk) - source
    heading = walk[0] / np.linalg.norm(walk[0], axis=1, keepdims=True)
    assert np.linalg.norm(walk - (walk * heading).sum(axis=2, keepdims=True) * heading, axis=2).max() < 5


@pytest.mark.parametrize("shape", [(120, 160), (30, 40, 40)])
def test_nearest_is_where_routes_go_but_on_a_boundary(shape):
    rng = np.random.default_rng(1)
    grid = gw.Grid(np.ones(shape, bool), moves="any")
    sources = rng.integers(5, 25, (4, len(shape)))  # so close that their boundaries run beside long routes
    field = gw.distance_field(grid, sources, initial=[0, 1.5, 0, 3])
    nearest = field.nearest
    is_inside = ndimage.maximum_filter(nearest, 5) == ndimage.minimum_filter(nearest, 5)
    for cell in open_cells(rng, grid, 500):
        assert not is_inside[cell] or field.path_from(cell)[-1] == tuple(sources[nearest[cell]])
    labelled = gw.distance_field(grid, sources, initial=[0, 1.5, 0, 3], labels=[7, 7, 2, 0])
    assert np.array_equal(labelled.nearest, np.array([7, 7, 2, 0])[nearest])


def test_a_route_over_free_ground_ends_and_pays_nothing():
    cost = np.where(snake(21, 30), 0.0, 5.0)
    field = gw.distance_field(gw.Grid.from_cost(cost, moves="any"), (0, 0))
    path = field.path_to((20, 15))
    assert path.cost == 0
    assert not cost[tuple(path.cells.T)].any()


@pytest.mark.parametrize("dtype", [None, np.float32])
def test_a_field_keeps_its_routes_through_a_pickle_and_a_crowd_follows_them(dtype):
    grid = gw.Grid.from_cost(np.random.default_rng(0).uniform(1, 2, (20, 30)), charge="mean", moves="any")
    field = gw.distance_field(grid, [(0, 0), (19, 3)], avoid=[(5, 5), (5, 6)], dtype=dtype)
    copy = pickle.loads(pickle.dumps(field))
    assert copy.path_to((9, 29)) == field.path_to((9, 29))
    assert np.array_equal(copy.nearest, field.nearest)
    assert np.array_equal(copy.step([(9, 9), (3, 20)], exclusive=True), field.step([(9, 9), (3, 20)]))
    path = gw.shortest_path(grid, (0, 0), (9, 29))
    assert path.method == "eikonal"
    check_line(grid, path)
