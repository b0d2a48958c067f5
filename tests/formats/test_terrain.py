"""Heights and friction from files."""

import json
from pathlib import Path

import numpy as np
import pytest

import gridwave as gw

PLACE = (10, 0, 100, 0, -10, 220)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tif(name, values, *, crs="EPSG:26910", place=PLACE, unit=None, nodata=None):
    rasterio, bands = pytest.importorskip("rasterio"), np.array(values, np.int16, ndmin=3)
    profile = {"crs": crs, "transform": rasterio.Affine(*place), "nodata": nodata, "dtype": "int16"}
    with rasterio.open(name, "w", "GTiff", *bands.shape[::-1], **profile) as raster:
        raster.write(bands)
        if unit:
            raster.units = [unit]
    return name


def times(grid):
    return gw.distance_field(grid, (0, 0)).distance[0].tolist()


@pytest.mark.parametrize("name", ["h.csv", "h.json", "h.npy", "h.asc", "h.tif"])
def test_numbers_in_any_format_are_heights(name):
    heights = [[-2, -1, 7]]
    Path("h.json").write_text(json.dumps(heights))
    if name != "h.json":
        gw.save(name, heights, like=[[True] * 3])
    grid = gw.load(name, pace="naismith", nodata=7)
    assert times(grid) == pytest.approx([0, 6.72, np.inf])
    assert grid.moves == gw.Moves("octile")


@pytest.mark.parametrize(
    ("stated", "metres"),
    [
        ({}, 1),
        ({"unit": "ft"}, 0.3048),
        ({"unit": "Centimetres"}, 0.01),
        ({"crs": "EPSG:26910+6360"}, 1200 / 3937),
        ({"crs": "EPSG:26910+5715"}, -1),  # depths
    ],
)
def test_a_named_pace_takes_heights_in_metres(stated, metres):
    name = tif("h.tif", [[0, 5]], **stated)
    assert times(gw.load(name, pace="tobler"))[1] == pytest.approx(6 * np.exp(3.5 * abs(metres / 2 + 0.05)))
    assert times(gw.load(name, pace=np.abs))[1] == pytest.approx(5)


def test_a_projection_file_gives_the_unit_and_matches_the_frictions_crs():
    gw.save("h.asc", [[0, 5]], like=gw.load(tif("h.tif", [[0, 5]], crs="EPSG:26910+8228")))
    grid = gw.load("h.asc", pace="naismith", friction=tif("f.tif", [[2, 2]]))
    assert times(grid)[1] == pytest.approx(2 * (7.2 + 6 * 5 * 0.3048))


def test_a_strange_unit_gets_a_warning():
    with pytest.warns(UserWarning, match="cubits"):
        gw.load(tif("h.tif", [[0, 5]], unit="cubits"), pace="tobler")


def test_the_moves_apply_to_heights():
    grid = gw.load(tif("h.tif", [[0, 9, 9, 1]]), pace=lambda slopes: 1 + slopes**2, moves=4, wrap=True, max_slope=0.5)
    assert times(grid) == pytest.approx([0, np.inf, np.inf, 10.1])


@pytest.mark.parametrize(
    ("options", "friction"),
    [
        ({}, [1, 2, 3, np.inf, np.inf]),
        ({"costs": {2: 5}}, [1, 5, 1, np.inf, np.inf]),
        ({"walls": [3]}, [1, 1, np.inf, np.inf, np.inf]),
        ({"walls": [2], "costs": "values"}, [1, np.inf, 3, np.inf, np.inf]),
    ],
)
def test_friction_is_values_or_priced_classes(options, friction):
    heights = tif("h.tif", [[3, 2, 0, 0, -1]], nodata=-1)
    for given in (Path(tif("f.tif", [[1, 2, 3, -9, 1]], nodata=-9)), np.ma.masked_less([[1, 2, 3, -9, 1]], 0)):
        assert gw.load(heights, friction=given, **options).cost.tolist() == [friction]


@pytest.mark.parametrize(
    ("values", "stated", "cause"),
    [
        ([[1, 1, 1]], {}, r"another grid.*shape is \(1, 3\)"),
        ([[1, 1]], {"place": (10, 0, 105, 0, -10, 220)}, "another grid.*transform"),
        ([[1, 1]], {"place": (11, 0, 100, 0, -10, 220)}, "another grid.*transform"),
        ([[1, 1]], {"crs": "EPSG:26911"}, "another grid.*CRS is 'EPSG:26911'"),
        ([[1, -1]], {}, "friction.*negative"),
        ([[[1, 1]], [[1, 1]]], {}, "f.tif.*file of its own"),
    ],
)
def test_bad_friction_is_refused_by_its_cause(values, stated, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.load(tif("h.tif", [[0, 5]]), friction=tif("f.tif", values, **stated))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("hill.asc", {"walls": [100]}, "friction raster"),
        ("hill.asc", {"charge": "enter"}, "'charge' doesn't apply to heights"),
        ("hill.asc", {"friction": "absent.tif"}, "the friction, absent.tif"),
        ("flat.pgm", {}, "can't hold heights"),
    ],
)
def test_what_heights_refuse(examples, name, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.load(examples / name, pace="tobler", **options)
