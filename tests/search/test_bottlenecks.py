import itertools
import math
import pickle

import numpy as np
import pytest
from skimage.morphology import reconstruction
from skimage.segmentation import watershed
from support import layouts, open_cells, pick, random_grid, random_mask, random_volume, replay, seeds

import gridwave as gw
from gridwave import reference
from gridwave.grid.grid import data_of
from gridwave.search.bottlenecks.solvers import BottleneckQuery, block_levels, priority_flood
from gridwave.search.graph import graph_of

OPEN = np.ones((2, 3), bool)


def random_values(rng, grid):
    odd = rng.choice([-math.inf, -1, 0, 2, math.inf], grid.shape)
    values = pick(rng, [rng.normal(size=grid.shape), rng.integers(-1, 3, grid.shape).astype(np.float32), odd])
    values[~grid.passable] = math.nan
    return values


def random_problem(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng) if seed % 3 else random_volume(rng)
    values = random_values(rng, grid) if rng.random() < 0.7 else None
    return rng, grid, open_cells(rng, grid, pick(rng, [1, 2, 5])), values, values is not None and rng.random() < 0.5


@seeds(60)
def test_scores_and_floods_are_the_twins(seed):
    _, grid, sources, values, widest = random_problem(seed)
    field = gw.bottleneck_field(grid, sources, values, widest=widest)
    levels, nearest = reference.priority_flood(grid, sources, -values if widest else values)
    np.testing.assert_allclose(field.distance, -levels if widest else levels, rtol=1e-6 * (values is None))
    np.testing.assert_array_equal(field.reached, nearest >= 0)
    if values is not None:  # steps that should tie may round apart
        np.testing.assert_array_equal(field.nearest, nearest)


@seeds(60)
def test_a_route_has_its_score_and_its_source_even_after_pickling(seed):
    rng, grid, sources, values, widest = random_problem(seed)
    toward = bool(seed % 2)
    field = gw.bottleneck_field(grid, sources, values, widest=widest, toward=toward)
    if not callable(getattr(data_of(grid).heights, "pace", None)):  # Python pickles no lambda
        field = pickle.loads(pickle.dumps(field))
    for cell in open_cells(rng, grid, 3):
        path = field.path_from(cell) if toward else field.path_to(cell)
        if toward and seed % 4 == 1:
            outward = gw.bottleneck_field(grid, cell, values, widest=widest).distance
            assert field.distance[cell] == pytest.approx((max if widest else min)(outward[each] for each in sources))
        assert (path is not None) == field.reached[cell]
        if path is not None:
            steps = [replay(grid, pair) for pair in itertools.pairwise(path.cells.tolist())]
            on_it = [0, *steps] if values is None else values[tuple(path.cells.T)]
            assert path.cost == field.distance[cell] == pytest.approx(min(on_it) if widest else max(on_it))
            assert path[-1 if toward else 0] == sources[field.nearest[cell]]


@seeds(60)
def test_blocks_give_the_floods_field(seed):
    rng = np.random.default_rng(seed)
    moves = gw.Moves(pick(rng, [4, 8, "octile"]), corners=pick(rng, ["forbid", "one", "allow"]))
    grid = gw.Grid(random_mask(rng, pick(rng, [None, (47, 61), (31, 32)])), moves=moves)
    sources = np.array(open_cells(rng, grid, 3))
    query = BottleneckQuery(graph_of(grid, None), sources, random_values(rng, grid), bool(seed % 2))
    np.testing.assert_array_equal(block_levels(query), priority_flood(query))


@pytest.mark.parametrize(("shape", "moves"), [((70, 90), 4), ((70, 90), 8), ((9, 11, 13), 6), ((9, 11, 13), 26)])
@pytest.mark.parametrize("widest", [False, True])
def test_it_is_scikit_images_reconstruction(shape, moves, widest):
    rng = np.random.default_rng(moves)
    values, sources = rng.random(shape), rng.random(shape) < 0.003
    cross = np.abs(np.indices((3,) * len(shape)) - 1).sum(axis=0) <= (1 if moves < 8 else 3)
    seed = np.where(sources, values, 0 if widest else 1)
    field = gw.bottleneck_field(gw.Grid(np.ones(shape, bool), moves=moves), sources, values, widest=widest)
    np.testing.assert_array_equal(
        field.distance, reconstruction(seed, values, "dilation" if widest else "erosion", cross)
    )


def test_nearest_is_a_seeded_watershed():
    values, markers = np.random.default_rng(0).random((30, 40)), np.zeros((30, 40), int)
    markers[3, 4], markers[20, 30], markers[25, 5] = 7, 2, 4
    field = gw.bottleneck_field(np.ones(values.shape, bool), markers > 0, values, labels=markers)
    np.testing.assert_array_equal(field.nearest, watershed(values, markers))
    plateau = gw.bottleneck_field([[True] * 7], [(0, 6), (0, 0)], [[0, 5, 5, 5, 5, 5, 1]])
    assert plateau.nearest.tolist() == [[1, 1, 1, 1, 0, 0, 0]]


def test_avoid_moves_and_the_worst_cell():
    values = np.array([[1, 9, 2], [3, 4, 1]])
    assert gw.bottleneck_field(OPEN, (0, 0), values, avoid=[(1, 1)]).distance.tolist() == [[1, 9, 9], [3, math.inf, 9]]
    assert gw.bottleneck_field(OPEN, (0, 1), values, widest=True, moves=8).farthest == ((0, 0), 1)
    assert gw.bottleneck_field(OPEN, (0, 0), values).farthest == ((0, 1), 9)
    for layout in layouts(values) + layouts(values.astype(float)):
        assert gw.bottleneck_field(OPEN, (0, 0), layout).distance.tolist() == [[1, 9, 4], [3, 4, 4]]


def test_traffic_leaves_out_what_a_widest_field_does_not_reach():
    field = gw.bottleneck_field([[True, True, False, True]], (0, 0), [[math.inf, 2, 0, 1]], widest=True)
    assert field.accumulate().tolist() == [[2, 1, 0, 0]]


def test_routes_outlast_the_callers_values():
    values = np.array([[1.0, 9, 2], [3, 4, 1]])
    field = gw.bottleneck_field(gw.Grid.from_cost(values), (0, 0), values)
    values[...] = 0
    assert list(field.path_from((0, 2))) == [(0, 2), (1, 2), (1, 1), (1, 0), (0, 0)]
    with pytest.raises(gw.GridwaveError, match="scores, not distances"):
        field.step([(0, 2)], exclusive=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"values": np.ones((3, 2))}, r"the grid's shape, \(2, 3\); got the shape \(3, 2\)"),
        ({"values": [[0, 0, 0], [0, math.nan, 0]]}, r"NaN at the open cell \(1, 1\)"),
        ({"values": np.ma.masked_equal([[0, 1, 0], [0, 0, 0]], 1)}, r"NaN at the open cell \(0, 1\)"),
        ({"values": [list("abc")] * 2}, "array of numbers"),
        ({"widest": True}, "widest=True needs values"),
        ({"moves": "any"}, "can't take a bottleneck field"),
    ],
)
def test_bad_arguments_are_refused_by_name(options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.bottleneck_field(OPEN, (0, 0), **options)
