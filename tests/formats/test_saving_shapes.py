"""Lines and polygons, as GDAL's OGR reads them back."""

import json

import numpy as np
import pyogrio.raw
import pyproj
import pytest
import shapely

import gridwave as gw

PLACES = {
    "UTM": ((30, 0, 500000, 0, -30, 5000000), "EPSG:32633"),
    "a bare code": ((30, 0, 500000, 0, -30, 5000000), 32633),
    "south up": ((30, 0, 500000, 0, 30, 5000000), "epsg:32633"),
    "rotated": ((24, 18, 500000, 18, -24, 5000000), "EPSG:32633"),
    "Tokyo": ((0.001, 0, 139.7, 0, -0.001, 35.7), "EPSG:4301"),
    "no code": ((900, 0, 1e5, 0, -900, 2e6), "+proj=tmerc +lon_0=140.3 +datum=WGS84"),
    "past 180": ((1, 0, 250, 0, -1, 40), "EPSG:4326"),
    "over 180": ((1, 0, 175.75, 0, -1, 40), "EPSG:4326"),
    "over -180": ((1, 0, -184, 0, -1, 40), "OGC:CRS84"),
    "slanting past 180": ((1, 0.25, 195.1, 0, -1, 40), "EPSG:4326"),
    "slanting over 180": ((1, 0.25, 175, 0, -1, 40), "EPSG:4326"),
    "Fiji over 180": ((0.01, 0, 179.9575, 0, -0.01, -16.7), "EPSG:4720"),
    "NAD27 over 180": ((0.01, 0, 179.9575, 0, -0.01, 52), "EPSG:4267"),
    "NAD83 over -180": ((0.01, 0, -180.0425, 0, -0.01, 52), "EPSG:4269"),
    "grads from Paris": ((0.01, 0, 0.5, 0, -0.01, 52), "EPSG:4807"),
    "0 to 360": ((40, 0, 0, 0, -10, 40), "EPSG:4326"),
    "round the north pole": ((1e5, 0, -4.3e5, 0, -1e5, 3.4e5), "EPSG:3413"),
    "UTM over 180": ((20000, 0, 740000, 0, -20000, 200000), "EPSG:32660"),
}
PLACED = pytest.mark.parametrize("place", PLACES)
TARGETS = pytest.mark.parametrize("crs", [None, 4326])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.geojson"


def read(file):
    about, _, geometries, columns = pyogrio.raw.read(file)
    return about["crs"], shapely.from_wkb(geometries), dict(zip(about["fields"], map(list, columns), strict=True))


def centres_in(crs, grid, cells):
    to_file = pyproj.Transformer.from_crs(grid.frame.crs, crs, always_xy=True)
    x, y = to_file.transform(*grid.frame.to_world(cells).T)
    return shapely.points((x + 180) % 360 - 180 if pyproj.CRS(crs).is_geographic else x, y)


def placed(place, passable):
    transform, crs = PLACES[place]
    return gw.Grid(passable, frame=gw.Frame(transform, crs=crs), moves=gw.Moves(8, metric="steps"))


@PLACED
@TARGETS
def test_each_polygon_is_valid_and_covers_just_its_own_cells(out, place, crs):
    for seed in range(4):
        grid = placed(place, np.random.default_rng(seed).random((7, 9)) < 0.7)
        regions = gw.label(grid, connectivity=4 + 4 * (seed % 2))
        gw.save(out, regions, crs=crs)
        found, shapes, table = read(out)
        assert crs is None or found == "EPSG:4326"
        assert (table["label"], table["cells"]) == (list(range(1, regions.count + 1)), regions.areas.tolist())
        assert set(shapely.is_valid_reason(shapes)) == {"Valid Geometry"}
        centres = centres_in(found, grid, np.argwhere(np.ones(grid.shape)))
        for label, shape in enumerate(shapes, 1):
            assert shapely.covers(shape, centres).tolist() == (regions.labels == label).ravel().tolist()
            assert all(part.exterior.is_ccw and not any(hole.is_ccw for hole in part.interiors) for part in shape.geoms)
            assert not pyproj.CRS(found).is_geographic or np.abs(shape.bounds).max() <= 180


@PLACED
@TARGETS
def test_a_line_runs_through_its_cells_and_never_round_the_world(out, place, crs):
    grid = placed(place, np.ones((2, 9), bool))
    path = gw.shortest_path(grid, (0, 0), (1, 8))
    for result, like in ((path, None), ([path], None), (path.cells, grid)):
        gw.save(out, result, like=like, crs=crs)
        found, (line,), _ = read(out)
        assert shapely.distance(line, centres_in(found, grid, path.cells)).max() < 1e-6
        assert not pyproj.CRS(found).is_geographic or (line.length < 330 and np.abs(line.bounds).max() <= 180)


def test_a_global_maps_two_edges_are_joined(out):
    gw.save(out, gw.Grid(np.ones((1, 3600), bool), frame=gw.Frame((0.1, 0, -0.05, 0, -1, 1), crs=4326)))
    (whole,) = read(out)[1][0].geoms
    assert (whole.bounds, whole.area) == ((-180, 0, 180, 1), pytest.approx(360))


def test_a_step_over_a_wrapped_globes_seam_is_short(out):
    globe = gw.Grid(np.ones((1, 36), bool), frame=gw.Frame((10, 0, -180, 0, -10, 5), crs=4326))
    gw.save(out, gw.shortest_path(globe, (0, 0), (0, 35), moves=gw.Moves(4, wrap=(False, True))))
    assert read(out)[1][0].wkt == "MULTILINESTRING ((-175 0, -180 0), (180 0, 175 0))"


@pytest.mark.parametrize(
    ("contours", "bands"),
    [
        (2, [(0, 2, 3), (2, 4, 2), (4, 6, 1)]),
        ([1, 1.5, 3], [(0, 1, 2), (1.5, 3, 2)]),
        ([3], [(0, 3, 4)]),
    ],
)
def test_bands_include_their_upper_limit_and_leave_out_the_unreached(out, contours, bands):
    grid = gw.parse("......#.")
    field = gw.distance_field(grid, (0, 0))
    for result, like in ((field, None), (np.ma.masked_less(field.distance, 0), grid)):
        gw.save(out, result, like=like, contours=contours)
        _, shapes, table = read(out)
        assert list(zip(table["lower"], table["upper"], table["cells"], strict=True)) == bands
        assert (shapely.area(shapes).tolist(), shapes[0].bounds[:2]) == (table["cells"], (-0.5, -0.5))


def test_bands_of_rounded_and_negative_distances(out):
    gw.save(out, gw.distance_field(gw.Grid.from_cost([[0.1] * 4]), (0, 0)), contours=0.1)
    assert read(out)[2] == {"lower": [0, 0.1, 0.2], "upper": [0.1, 0.2, 0.3], "cells": [2, 1, 1]}
    gw.save(out, gw.distance_field([[True] * 5], (0, 0), initial=-3), contours=2)
    assert read(out)[2] == {"lower": [-3, -2, 0], "upper": [-2, 0, 2], "cells": [2, 2, 1]}


def test_catchments_masks_and_classes(out):
    grid = placed("UTM", [[True, True, True, False, True]])
    gw.save(out, gw.distance_field(grid, [(0, 0), (0, 2)], labels=[0, 70]), part="nearest")
    assert read(out)[2] == {"nearest": [0, 70], "cells": [2, 1], "area": [1800, 900]}
    for result, like in ((grid, None), (grid.passable, grid)):
        gw.save(out, result, like=like, crs=grid.frame.crs)
        assert shapely.area(read(out)[1]).tolist() == [3600]
    gw.save(out, np.ma.masked_equal([[2**40, 0, 0, 5, -1]], 5), like=grid)
    assert read(out)[2]["value"] == [-1, 0, 2**40]
    gw.save(out, np.zeros(grid.shape, bool), like=grid)
    assert json.loads(out.read_text())["features"] == []


def test_a_crs_that_cannot_hold_the_map_is_refused(out):
    regions = gw.label(placed("over 180", np.ones((2, 9), bool)))
    for crs, cause in ((3857, "crosses the edge"), ("+proj=ortho +lon_0=0", "can't be put|outside the area")):
        with pytest.raises(gw.GridwaveError, match=cause):
            gw.save(out, regions, crs=crs)
    twice = gw.Grid(np.ones((2, 9), bool), frame=gw.Frame((100, 0, 0, 0, -1, 40), crs=4326))
    with pytest.raises(gw.GridwaveError, match="round the world twice"):
        gw.save(out, twice)
    assert not out.exists()
