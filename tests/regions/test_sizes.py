"""Areas and volumes in the map's units."""

import json

import numpy as np
import pyproj
import pytest

import gridwave as gw


def test_a_volume_and_a_plain_map():
    assert gw.label(gw.Grid(np.ones((2, 3, 5), bool), spacing=(2, 0.5, 3))).sizes.tolist() == [90]
    assert gw.label([[1, 0, 1, 1]]).sizes.tolist() == [1, 2]


def test_the_whole_globe():
    grid = gw.Grid(np.ones((18, 36), bool), frame=gw.Frame((10, 0, -180, 0, -10, 90), crs=4326))
    assert gw.label(grid).sizes == pytest.approx([5.10065621724e14], rel=1e-8)


@pytest.mark.parametrize(
    ("transform", "crs"),
    [((0.01, 0, 10, 0, -0.01, 60), 4326), ((900, 0, 0, 0, -900, 8e6), 3857), ((900, 0, 3e6, 0, -900, 3e6), 3413)],
)
def test_areas_on_the_ground_are_geodesic(tmp_path, transform, crs):
    regions = gw.label(gw.Grid(np.tile([True, False, True, True], (3, 1)), frame=gw.Frame(transform, crs=crs)))
    gw.save(tmp_path / "a.geojson", regions)
    gw.save(tmp_path / "a.json", regions)
    assert json.loads((tmp_path / "a.json").read_text())["sizes"] == pytest.approx(regions.sizes)
    for size, feature in zip(regions.sizes, json.loads((tmp_path / "a.geojson").read_text())["features"], strict=True):
        ring = np.reshape(feature["geometry"]["coordinates"], (-1, 2))
        assert size == pytest.approx(abs(pyproj.Geod(ellps="WGS84").polygon_area_perimeter(*ring.T)[0]), rel=1e-3)
        assert feature["properties"]["area"] == pytest.approx(size)
