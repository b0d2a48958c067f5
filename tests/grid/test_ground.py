"""Lengths on the ground, where a projection is too far off."""

import pickle

import dask.array as da
import numpy as np
import pyproj
import pytest

import gridwave as gw
from gridwave import distributed, reference

MERCATOR, MOLLWEIDE = ("EPSG:3857", 10, 60), ("ESRI:54009", 85, 28)
IN_FEET = ("+proj=sinu +ellps=WGS84 +units=ft", 100, 50)
SHAPE = (9, 11)
either = pytest.mark.parametrize("place", [MERCATOR, MOLLWEIDE])


def frame_at(crs, east, north, size=100):
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(east, north)
    return gw.Frame((size, 0, x, 0, -size, y), crs=crs)


def open_map(place, size=100, **options):
    return gw.Grid(np.ones(SHAPE, bool), frame=frame_at(*place, size), **{"moves": "octile"} | options)


def geodesic(frame, cell, other):
    crs = pyproj.CRS(frame.crs)
    inverse = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform
    return crs.get_geod().inv(*inverse(*frame.to_world(cell)), *inverse(*frame.to_world(other)))[2]


def test_web_mercator_is_half_as_long_at_60_north():
    path = gw.shortest_path(open_map(MERCATOR), (0, 0), (0, 10))
    assert round(path.cost) == round(path.length) == 501


@pytest.mark.parametrize("size", [100, 50_000])
@pytest.mark.parametrize("place", [MERCATOR, MOLLWEIDE, ("EPSG:4087", 0, 60), ("EPSG:3413", 0, 50), IN_FEET])
def test_each_step_is_a_geodesic(place, size):
    grid, unit = open_map(place, size), 0.3048 if place is IN_FEET else 1
    for down, right in grid.moves.offsets:
        ends = (5, 7), (5 + down, 7 + right)
        path = gw.shortest_path(grid, *ends, moves=gw.Moves([(down, right)], metric="length"))
        assert path.cost * unit == pytest.approx(geodesic(grid.frame, *ends), rel=1e-3)
        assert path.length == pytest.approx(path.cost)


def test_the_whole_map_decides():
    frame = frame_at("EPSG:3857", 0, 0, 100_000)
    small, large = (gw.Grid(np.ones((rows, 2), bool), frame=frame) for rows in (9, 13))
    assert gw.shortest_path(small, (0, 0), (1, 0)).cost == 100_000
    assert gw.shortest_path(large, (0, 0), (1, 0)).cost == pytest.approx(99_318, abs=1)


def terrains(place):
    rng, frame = np.random.default_rng(0), frame_at(*place, 20_000)
    costs = np.where(rng.random(SHAPE) < 0.15, np.inf, rng.uniform(1, 3, SHAPE))
    costs[0, 0] = costs[-1, -1] = 1
    heights = rng.uniform(0, 4000, SHAPE)
    return [
        ("from_cost", costs, {"frame": frame, "moves": 4}),
        ("from_cost", costs, {"frame": frame, "moves": 16, "charge": "mean"}),
        ("from_heights", heights, {"frame": frame, "friction": costs, "max_slope": 0.3}),
        ("from_heights", heights, {"frame": frame, "pace": "naismith", "moves": 16}),
        ("from_heights", heights, {"frame": frame, "pace": np.exp}),
    ]


@pytest.mark.parametrize("place", [MERCATOR, MOLLWEIDE, IN_FEET])
@pytest.mark.parametrize("kind", range(5))
def test_searches_agree_with_their_twin(place, kind):
    constructor, values, options = terrains(place)[kind]
    grid = getattr(gw.Grid, constructor)(values, **options)
    expected = np.array(reference.dijkstra_field(grid, {(0, 0): 0}))
    np.testing.assert_allclose(gw.distance_field(grid, (0, 0)).distance, expected, rtol=1e-9)
    assert gw.shortest_path(grid, (0, 0), (8, 10)).cost == pytest.approx(expected[8, 10])
    assert gw.distance_field(grid, (8, 10), toward=True).distance[0, 0] == pytest.approx(expected[8, 10])
    assert gw.shortest_path(grid, (0, 0), (8, 10), rules=gw.rules.Turns(0)).cost == pytest.approx(expected[8, 10])


@either
def test_chunks_have_the_same_lengths(place):
    grid = open_map(place, 20_000, moves=4)
    chunked = distributed.distance_field(da.ones(SHAPE, dtype=bool, chunks=6), (0, 0), frame=frame_at(*place, 20_000))
    np.testing.assert_allclose(chunked.compute(), gw.distance_field(grid, (0, 0)).distance, rtol=1e-9)


@either
def test_the_way_back_is_as_long(place):
    field = gw.distance_field(open_map(place), (8, 9))
    assert field.path_from((0, 0)).cost == pytest.approx(gw.shortest_path(open_map(place), (0, 0), (8, 9)).cost)


@either
def test_a_slope_is_over_the_ground(place):
    hill = gw.Grid.from_heights([[0, 0], [0, 10]], pace="naismith", frame=frame_at(*place), moves=4)
    run = geodesic(hill.frame, (1, 0), (1, 1))
    assert gw.shortest_path(hill, (1, 0), (1, 1)).cost == pytest.approx(0.72 * run + 60, rel=1e-4)


def test_the_nearest_cell_is_nearest_on_the_ground():
    for cells in ([(2, 3), (2, 7)], [(6, 3), (6, 7)]):
        mask = np.zeros(SHAPE, bool)
        mask[tuple(np.transpose(cells))] = True
        grid = gw.Grid(mask, frame=frame_at(*MOLLWEIDE))
        assert grid.nearest_open((4, 5)) == min(cells, key=lambda cell: geodesic(grid.frame, (4, 5), cell))


def test_no_route_leaves_the_globe():
    world = gw.Grid(np.ones((18, 36), bool), frame=gw.Frame((1e6, 0, -18e6, 0, -1e6, 9e6), crs="ESRI:54009"))
    distance = gw.distance_field(world, (9, 18)).distance
    assert np.isinf(distance[0, 0])
    assert distance[9, 12] == pytest.approx(geodesic(world.frame, (9, 18), (9, 12)), rel=0.01)


@either
def test_what_needs_cells_of_one_size_asks_for_a_spacing(place):
    for job in (gw.clearance, lambda grid: gw.inflate(grid, 150)):
        with pytest.raises(gw.GridwaveError, match=r"off by over 2%.*spacing="):
            job(open_map(place))
    assert gw.clearance(gw.Grid([[False, True]], spacing=100)).tolist() == [[0, 100]]


def test_uneven_columns_cannot_wrap():
    with pytest.raises(gw.GridwaveError, match="wrap="):
        gw.shortest_path(open_map(MOLLWEIDE, moves=gw.Moves(4, wrap=True)), (0, 0), (0, 1))


@either
def test_a_pickle_keeps_the_lengths_that_it_had(place, monkeypatch):
    grid, parts = open_map(place), gw.Frame._parts
    cost = gw.shortest_path(grid, (0, 0), (1, 1)).cost
    assert gw.shortest_path(pickle.loads(pickle.dumps(grid)), (0, 0), (1, 1)).cost == cost
    monkeypatch.setattr(gw.Frame, "_parts", lambda frame: {k: v for k, v in parts(frame).items() if k != "ground"})
    assert gw.shortest_path(pickle.loads(pickle.dumps(grid)), (0, 0), (0, 10)).cost == 1000
