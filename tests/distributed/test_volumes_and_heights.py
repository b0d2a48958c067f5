"""Volumes, frames and heights against the single-machine results. test_stores.py sends each to a real cluster."""

import itertools
import math

import dask
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gridwave as gw

VOLUME, VOLUME_CHUNKS = (6, 7, 8), ((3, 3), (4, 3), (3, 1, 4))
MAP, MAP_CHUNKS = (14, 15), ((5, 1, 8), (7, 8))
CORNERS = ["forbid", "one", "allow"]
METRES = gw.Frame((30, 0, 500_000, 0, -20, 4_000_000))
DEGREES = gw.Frame((0.3, 0, 10, 0, -0.7, 80), crs="EPSG:4326")


@pytest.fixture(autouse=True)
def _in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def caves(seed, share):
    mask = np.random.default_rng(seed).random(VOLUME) < share
    mask[0, 0, 0] = mask[-1, -1, -1] = True
    return mask


def assert_same(found, expected):
    assert found.dtype == expected.dtype
    assert_array_equal(found.compute(), expected)


@pytest.mark.parametrize(
    ("moves", "options"),
    [
        (None, {}),
        (6, {"spacing": 0.1}),
        (gw.Moves(18, corners="one", wrap=(True, False, True)), {}),
        *[(gw.Moves(26, corners=corners), {"spacing": (2.5, 0.7, 1)}) for corners in CORNERS],
    ],
)
def test_a_field_of_a_volume(moves, options):
    mask, sources = caves(1, 0.75), [(5, 6, 7), (0, 0, 0)]
    expected = gw.distance_field(gw.Grid(mask, moves=moves, **options), sources).distance
    found = gw.distributed.distance_field(da.from_array(mask, VOLUME_CHUNKS), sources, moves=moves, **options)
    assert found.chunks == VOLUME_CHUNKS
    assert_same(found, expected)


@pytest.mark.parametrize(
    ("options", "search"),
    [
        ({"moves": 26, "charge": "mean", "spacing": (3, 1, 1)}, {"max_cost": 40}),
        ({"moves": [(2, 0, 0), (-1, 0, 0), (0, 1, 1), (0, -1, 0), (0, 0, -2)]}, {"toward": True}),
    ],
)
def test_a_volume_of_costs(options, search):
    cost = np.where(caves(2, 0.9), np.random.default_rng(2).uniform(1, 9, VOLUME), -1)
    expected = gw.distance_field(gw.Grid.from_cost(cost, nodata=-1, **options), (0, 0, 0), **search).distance
    grid = gw.distributed.from_cost(da.from_array(cost, VOLUME_CHUNKS), nodata=-1, **options)
    assert np.isfinite(expected).sum() > 100
    assert_same(gw.distributed.distance_field(grid, (0, 0, 0), **search), expected)


@pytest.mark.parametrize(("connectivity", "share"), [(None, 0.35), (18, 0.15), (26, 0.12)])
def test_labels_of_a_volume(connectivity, share):
    image = np.where(caves(3, share), 2.5, np.where(caves(4, 0.5), 0, math.nan))
    expected = gw.label(image, connectivity=connectivity)
    assert expected.count > 5
    assert_same(gw.distributed.label(da.from_array(image, VOLUME_CHUNKS), connectivity=connectivity), expected.labels)


@pytest.mark.parametrize("corners", CORNERS)
def test_diagonals_across_the_edges_and_the_corner_of_chunks(corners):
    """Eight chunks meet at one point. Each layer of cubes around such a point has other walls."""
    cubes = [[(0, 0, 0), (1, 1, 1)], [(0, 1, 0), (1, 0, 1)], [(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (0, 1, 0)]]
    cubes += [[(0, 0, 0), (0, 0, 1), (1, 1, 1)], [(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)]]
    cubes += [list(itertools.product((0, 1), repeat=3))]
    cost, moves = np.full((3 * len(cubes) - 1, 2, 2), math.inf), gw.Moves(26, corners=corners)
    for number, cells in enumerate(cubes):
        cost[tuple(np.add(cells, (3 * number, 0, 0)).T)] = 1
    sources = [np.add(cells[0], (3 * number, 0, 0)) for number, cells in enumerate(cubes)]
    chunked = da.from_array(cost, ((1, *[3] * (len(cubes) - 1), 1), 1, 1))
    grid, local = gw.distributed.from_cost(chunked, moves=moves), gw.Grid.from_cost(cost, moves=moves)
    assert_same(gw.distributed.distance_field(grid, sources), gw.distance_field(local, sources).distance)
    assert_same(gw.distributed.label(grid), gw.label(local).labels)
    assert gw.label(local).count == (7 if corners == "allow" else 12)


def hills(side):
    rng = np.random.default_rng(5)
    heights = rng.normal(0, side * 0.3, MAP).astype(np.float32)
    heights[3:9, 6], heights[5, 2] = -9999, math.nan
    return heights, np.where(np.eye(*MAP, 4), math.inf, rng.uniform(1, 3, MAP))


@pytest.mark.parametrize("toward", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"frame": METRES},
        {"spacing": (20, 30), "pace": "naismith", "moves": 16, "max_slope": 0.6},
        {"spacing": 25, "pace": lambda slope: 1 + np.maximum(slope, 0), "moves": gw.Moves(8, corners="one", wrap=True)},
    ],
)
def test_a_field_on_heights(options, toward):
    heights, friction = hills(25)
    local = gw.Grid.from_heights(heights, friction=friction, nodata=-9999, **options)
    chunked = da.from_array(heights, MAP_CHUNKS)
    grid = gw.distributed.from_heights(chunked, friction=da.from_array(friction, 9), nodata=-9999, **options)
    expected, other_way = (gw.distance_field(local, (12, 1), toward=way).distance for way in (toward, not toward))
    assert not np.allclose(expected, other_way)
    assert_same(gw.distributed.distance_field(grid, (12, 1), toward=toward), expected)


def test_sixteen_moves_jump_no_ridge_at_the_edge_of_a_chunk():
    heights = da.from_array(np.array([[0, 0, 50, 0, 0, 0]] * 4), (2, 3))
    grid = gw.distributed.from_heights(heights, spacing=10, max_slope=0.5, moves=16)
    assert np.isinf(gw.distributed.distance_field(grid, (0, 0)).compute()[:, 2:]).all()


def test_in_degrees_a_step_has_the_length_of_its_row():
    heights, moves = hills(20_000)[0], gw.Moves("octile", wrap=(False, True))
    options = {"frame": DEGREES, "moves": moves}
    land, terrain = heights != -9999, {"nodata": -9999, "friction": 2, **options}
    for local, grid in (
        (gw.Grid(land, **options), da.from_array(land, MAP_CHUNKS)),
        (gw.Grid.from_heights(heights, **terrain), gw.distributed.from_heights(da.from_array(heights, 8), **terrain)),
    ):
        found = gw.distributed.distance_field(grid, (12, 1), toward=True, **options)
        assert_allclose(found.compute(), gw.distance_field(local, (12, 1), toward=True).distance, rtol=1e-13)


@pytest.mark.parametrize(("moves", "connectivity"), [("octile", None), ("octile", 4), (gw.Moves(16, wrap=True), None)])
def test_cliffs_part_regions(moves, connectivity):
    heights, options = hills(25)[0], {"nodata": -9999, "max_slope": 0.08, "frame": METRES, "moves": moves}
    expected = gw.label(gw.Grid.from_heights(heights, **options), connectivity=connectivity)
    grid = gw.distributed.from_heights(da.from_array(heights, MAP_CHUNKS), **options)
    assert expected.count > 5
    assert_same(gw.distributed.label(grid, connectivity=connectivity), expected.labels)


PICTURE, FLAT = da.ones((6, 6, 3), dtype=bool), da.ones((6, 6))
field, from_heights = gw.distributed.distance_field, gw.distributed.from_heights


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: field(PICTURE, (0, 0, 0)), "colour picture"),
        (lambda: gw.distributed.label(PICTURE), "colour picture"),
        (lambda: gw.distributed.from_cost(PICTURE * 2), "colour picture"),
        (lambda: field(PICTURE, (0, 0), moves=6), "layer"),
        (lambda: field(PICTURE.T, (0, 0, 0), moves=8), "2-D map"),
        (lambda: field(PICTURE.T, (0, 0, 0), frame=METRES), "spacing"),
        (lambda: gw.distributed.label(PICTURE.T, connectivity=8), "26"),
        (lambda: gw.distributed.label(PICTURE[None]), "2-D or 3-D"),
        (lambda: from_heights(PICTURE.T * 2), "must be 2-D"),
        (lambda: from_heights(FLAT, pace="run"), "pace must be"),
        (lambda: from_heights(FLAT, friction=-1), "negative"),
        (lambda: from_heights(FLAT, friction=FLAT[1:]), "shape of the heights"),
        (lambda: from_heights(FLAT, frame=METRES, spacing=2), "not both"),
        (lambda: from_heights(FLAT, frame=METRES, moves=gw.Moves(8, metric="steps")), "metric='steps'"),
        (lambda: from_heights(FLAT, frame=DEGREES, moves=gw.Moves(8, wrap=True)), "wrap its rows"),
        (lambda: from_heights(da.ones((400, 2)), frame=DEGREES), "pole"),
        (lambda: field(from_heights(FLAT.rechunk(3), friction=1 - 2 * np.eye(6, k=5)), (0, 0)), r"is \(0, 3\)"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        call()
