"""Arrays saved like a grid, and fields whose values could be mistaken for nodata."""

import json

import numpy as np
import pytest

import gridwave as gw

PLACE = (10, 0, 100, 0, -10, 220)
GRID = gw.Grid([[True, True, False]], frame=gw.Frame(PLACE, crs="EPSG:32633"))
RASTERS = pytest.mark.parametrize("name", ["out.tif", "out.asc"])


def read_back(path):
    with pytest.importorskip("rasterio").open(path) as raster:
        assert (tuple(raster.transform)[:6], raster.crs) == (PLACE, "EPSG:32633")
        return raster.read(1, masked=True)[0].tolist()


@RASTERS
@pytest.mark.parametrize(
    ("array", "values"),
    [
        ([[True, False, False]], [1, 0, 0]),
        ([[0, -1, -9999]], [0, -1, -9999]),
        ([[-9999, np.nan, np.inf]], [-9999, None, None]),
        (np.ma.masked_equal([[1, 2, 3]], 2), [1, None, 3]),
    ],
)
def test_an_array_is_placed_like_its_grid_and_keeps_its_values(tmp_path, name, array, values):
    gw.save(tmp_path / name, array, like=GRID)
    assert read_back(tmp_path / name) == values
    gw.save(tmp_path / "out.json", array, like=GRID)
    assert json.loads((tmp_path / "out.json").read_text()) == {"values": [values]}


@RASTERS
def test_negative_distances_and_labels(tmp_path, name):
    field = gw.distance_field(GRID, (0, 0), initial=-9999, labels=70)
    gw.save(tmp_path / name, field)
    assert read_back(tmp_path / name) == [-9999, -9989, None]
    gw.save(tmp_path / name, field, part="nearest")
    assert read_back(tmp_path / name) == [70, 70, None]
    gw.save(tmp_path / "out.json", field)
    found = json.loads((tmp_path / "out.json").read_text())
    assert (found["distance"], found["nearest"]) == ([[-9999, -9989, None]], [[70, 70, None]])


@pytest.mark.parametrize(
    ("result", "like", "cause"),
    [
        ([[True] * 3], None, "like=grid"),
        ([[True] * 2], GRID, r"shape, \(1, 3\)"),
        ([["a", "b", "c"]], GRID, "booleans or numbers"),
        (gw.label(GRID), GRID, "own grid"),
    ],
)
def test_what_can_not_be_saved(tmp_path, result, like, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.save(tmp_path / "out.npy", result, like=like)


def test_a_saved_grid_loads_back(tmp_path):
    mask = gw.Grid([[True, False], [True, True]])
    gw.save(tmp_path / "mask.csv", mask)
    with pytest.raises(gw.GridwaveError, match=r"as in a saved mask, pass walls=\[0\]"):
        gw.load(tmp_path / "mask.csv")
    assert gw.load(tmp_path / "mask.csv", walls=[0]).passable.tolist() == mask.passable.tolist()
    gw.save(tmp_path / "mask.json", mask)
    assert gw.load(tmp_path / "mask.json").passable.tolist() == mask.passable.tolist()
    costs = gw.Grid.from_cost([[2, np.inf], [0.5, 1]])
    gw.save(tmp_path / "costs.json", costs)
    assert gw.load(tmp_path / "costs.json", costs="values").cost.tolist() == costs.cost.tolist()
